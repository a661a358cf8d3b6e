"""The lists and tables of a page, best first."""

from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from core.structures.blocks import Block, Group
from core.structures.columns.build import Schema, Tabulation
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.main_list import table_factors, why_not_main
from core.structures.outliers import Outlier, find_neighbours, outlier_of, tabulate_records
from core.structures.search.candidates import Candidate, candidate_around, find_candidates
from core.structures.search.ranking import Factor, product, reasons_in
from core.structures.search.zones import Zones
from core.structures.settings import Settings
from core.structures.signature import (
    DetectedList,
    KeptOutlier,
    build_table,
    describe_kept,
    make_signature,
)
from core.table.table import Table
from core.text.page_text import PageText

MOST_STRUCTURES = 8
LIKE_CHOSEN = "like the chosen item"
_DEFAULTS = Settings()


class Structure(Struct, frozen=True):
    main: bool
    score: float
    reasons: list[str]  # why it ranks where it does
    table: Table
    outliers: list[Outlier]  # also those that were put back
    source: DetectedList  # what a recipe needs to give this table, here and on other pages

    @property
    def left_out(self) -> list[Outlier]:
        return [outlier for outlier in self.outliers if not self.source.keeps(outlier)]


class _Draft(NamedTuple):
    """A candidate with its fields lined up and its outliers set aside."""

    group: Group
    tabulation: Tabulation
    odd: list[tuple[Block, str]]
    factors: list[Factor]


def find_structures(page_text: PageText, settings: Settings = _DEFAULTS) -> list[Structure]:
    index = feature_index_of(page_text)
    zones = Zones(index)
    candidates = find_candidates(index, zones, settings)
    drafts = (_draft(index, candidate) for candidate in candidates[: 3 * MOST_STRUCTURES])
    wanted = islice((draft for draft in drafts if _is_wanted(draft, settings)), MOST_STRUCTURES)
    ranked = sorted(wanted, key=lambda draft: -product(draft.factors))
    structures = [_finish(draft, settings) for draft in ranked]
    if ranked:
        objection = why_not_main(ranked[0].tabulation, zones, ranked[0].factors)
        reasons = structures[0].reasons + ([f"not the main list: {objection}"] if objection else [])
        structures[0] = replace(structures[0], main=not objection, reasons=reasons)
    if settings.like is not None:
        return _with_like_first(structures, index, zones, settings)
    return _drop_duplicates(structures)


def _draft(index: FeatureIndex, candidate: Candidate) -> _Draft:
    blocks = candidate.group.blocks
    tabulation, unfit = tabulate_records(index, blocks, Schema())
    group = replace(candidate.group, blocks=list(tabulation.blocks))
    odd = unfit + find_neighbours(index, blocks)
    return _Draft(group, tabulation, odd, candidate.factors + table_factors(tabulation))


def _finish(draft: _Draft, settings: Settings) -> Structure:
    index = draft.tabulation.index
    outliers = [outlier_of(index, block, reason) for block, reason in draft.odd]
    kept = (
        (KeptOutlier(),) if settings.keep_outliers else describe_kept(outliers, settings.put_back)
    )
    source = DetectedList(settings.contents, settings.tolerance, kept)
    table, schema = build_table(draft.tabulation, draft.odd, source)
    return Structure(
        main=False,
        score=product(draft.factors),
        reasons=reasons_in(draft.factors),
        table=table,
        outliers=sorted(outliers, key=lambda outlier: outlier.nodes),
        source=replace(source, signature=make_signature(index, draft.group, schema)),
    )


def _is_wanted(draft: _Draft, settings: Settings) -> bool:
    rows = draft.tabulation.rows
    linked = sum(any(cell.sort == "url" for cell in row.values()) for row in rows)
    is_linked = not settings.require_link or 2 * linked > len(rows)
    varies = any(one.variety for one in draft.tabulation.stats)
    return is_linked and varies and len(rows) >= settings.min_records


def _drop_duplicates(structures: list[Structure]) -> list[Structure]:
    """A page may show one list twice, as it does a menu in its header and its footer."""
    seen: dict[str, Structure] = {}
    for one in structures:
        seen.setdefault(repr([list(record.values.values()) for record in one.table.records]), one)
    return [one for one in seen.values() if one.table.enabled_columns]


def _with_like_first(
    structures: list[Structure], index: FeatureIndex, zones: Zones, settings: Settings
) -> list[Structure]:
    """The list that the chosen node belongs to, however slight, ahead of the others."""
    assert settings.like is not None
    chosen = next((one for one in structures if _contains(one, index, settings.like)), None)
    if chosen is None and (candidate := candidate_around(index, zones, settings.like)):
        chosen = _finish(_draft(index, candidate), settings)
    if chosen is None:
        return _drop_duplicates(structures)
    others = [one for one in structures if one is not chosen]
    return _drop_duplicates([replace(chosen, reasons=[LIKE_CHOSEN, *chosen.reasons]), *others])


def _contains(structure: Structure, index: FeatureIndex, number: int) -> bool:
    spans = (record.nodes for record in structure.table.records)
    return any(nodes[0] <= number < index.nodes[nodes[-1]].end for nodes in spans)
