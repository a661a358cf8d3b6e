"""The lists and tables of a page, best first."""

import logging
from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from core.structures.blocks import Block, Group, most, sample
from core.structures.columns.build import Schema, Tabulation
from core.structures.facts.model import PageFacts
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.outliers import Outlier, OutlierReason, find_outliers, tabulate_records
from core.structures.ranking.main_list import why_not_main
from core.structures.ranking.table_signals import find_table_signals
from core.structures.ranking.weights import Signals, list_reasons, score_rank
from core.structures.relocate import choose_group
from core.structures.search.candidates import Candidate, candidate_around, find_candidates
from core.structures.settings import Settings
from core.structures.signature import DetectedList, build_table, describe_kept, make_signature
from core.table.table import Table
from core.text.page_text import PageText

MOST_STRUCTURES = 8
LIKE_CHOSEN = "like the chosen item"
_DEFAULTS = Settings()
log = logging.getLogger(__name__)


class Structure(Struct, frozen=True):
    main: bool
    score: float
    reasons: list[str]  # why it ranks where it does
    table: Table
    outliers: list[Outlier]  # also those that were put back
    # What a recipe needs to give this table, here and on other pages.
    source: DetectedList | PageFacts

    @property
    def left_out(self) -> list[Outlier]:
        if isinstance(self.source, PageFacts):
            return []
        return [outlier for outlier in self.outliers if not self.source.keeps(outlier)]


class _Draft(NamedTuple):
    """A candidate with its fields lined up and its outliers set aside."""

    group: Group
    tabulation: Tabulation
    misfits: dict[Block, OutlierReason]
    signals: Signals


def find_structures(page_text: PageText, settings: Settings = _DEFAULTS) -> list[Structure]:
    index = feature_index_of(page_text)
    candidates = find_candidates(index, settings)
    drafts = (_draft(index, candidate) for candidate in candidates[: 3 * MOST_STRUCTURES])
    wanted = islice((draft for draft in drafts if _is_wanted(draft, settings)), MOST_STRUCTURES)
    ranked = _drop_headers(sorted(wanted, key=lambda draft: -score_rank(draft.signals)))
    groups = [candidate.group for candidate in candidates]
    structures = [_finish(draft, replace(settings, like=None), groups) for draft in ranked]
    if ranked:
        best, objection = structures[0], why_not_main(ranked[0].tabulation, ranked[0].signals)
        reasons = best.reasons + ([f"not the main list: {objection}"] if objection else [])
        structures[0] = replace(best, main=not objection, reasons=reasons)
    for rank, one in enumerate(structures, 1):
        level, count = logging.INFO if rank == 1 else logging.DEBUG, len(one.table.records)
        log.log(level, "List %d: %d records, score %.2f, %s", rank, count, one.score, one.reasons)
    return _drop_duplicates(_put_like_first(structures, index, settings))


def _draft(index: FeatureIndex, candidate: Candidate) -> _Draft:
    tabulation, misfits = tabulate_records(index, candidate.group.blocks, Schema())
    signals = candidate.signals | find_table_signals(tabulation)
    return _Draft(candidate.group, tabulation, misfits, signals)


def _finish(draft: _Draft, settings: Settings, rivals: list[Group]) -> Structure:
    index, group = draft.tabulation.index, draft.group
    outliers = find_outliers(index, group.blocks, draft.misfits)
    source = DetectedList(settings.contents, settings.tolerance, describe_kept(outliers, settings))
    table, schema = build_table(draft.tabulation, outliers, source)
    signature = make_signature(index, group, schema, settings)
    if choose_group(index, rivals, signature) is not group:
        signature = replace(signature, start=index.tree.address_of(group.blocks[0].first))
    score, reasons = score_rank(draft.signals), list_reasons(draft.signals)
    return Structure(
        False, score, reasons, table, [*outliers], replace(source, signature=signature)
    )


def _is_wanted(draft: _Draft, settings: Settings) -> bool:
    rows = draft.tabulation.rows
    links = (any(cell.sort == "url" for cell in row.values()) for row in rows)
    varies = any(one.variety for one in draft.tabulation.stats)
    return (
        varies and len(rows) >= settings.min_records and (not settings.require_link or most(links))
    )


def _drop_headers(drafts: list[_Draft]) -> list[_Draft]:
    """The headers of one list are not another."""
    kept: list[_Draft] = []
    for draft in drafts:
        cells = [cell for one in kept for cell in one.tabulation.layout.headers.cells]
        firsts = (block.first for block in sample(draft.group.blocks))
        if not most(any(cell.contains(first) for cell in cells) for first in firsts):
            kept.append(draft)
    return kept


def _drop_duplicates(structures: list[Structure]) -> list[Structure]:
    """A page may show one list twice, as it does a menu in its header and its footer."""
    seen: dict[str, Structure] = {}
    for one in structures:
        seen.setdefault(repr([list(record.values.values()) for record in one.table.records]), one)
    return [one for one in seen.values() if one.table.enabled_columns]


def _put_like_first(
    structures: list[Structure], index: FeatureIndex, settings: Settings
) -> list[Structure]:
    """The list that the chosen node belongs to, however slight, ahead of the others."""
    if settings.like is None:
        return structures
    chosen = next((one for one in structures if _contains(one, index, settings.like)), None)
    if chosen is None and (candidate := candidate_around(index, settings.like)):
        chosen = _finish(_draft(index, candidate), settings, [candidate.group])
    first = [replace(chosen, reasons=[LIKE_CHOSEN, *chosen.reasons])] if chosen else []
    return first + [one for one in structures if one is not chosen]


def _contains(structure: Structure, index: FeatureIndex, number: int) -> bool:
    records = structure.table.records
    spans = (nodes for one in records for nodes in (one.nodes, *zip(one.parts)))
    return any(nodes[0] <= number < index.nodes[nodes[-1]].end for nodes in spans)
