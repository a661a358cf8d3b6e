"""The lists and tables of a page, best first."""

import logging
from bisect import insort
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.structures.blocks import Block, Group, most, sample
from core.structures.columns.build import Schema, Tabulation
from core.structures.doubts import find_doubts
from core.structures.facts.model import PageFacts
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.folds.finding import folds_of
from core.structures.grids.spanning import find_spanning_cell
from core.structures.grids.unread import describe_unread, find_unread_columns
from core.structures.outliers import Outlier, OutlierReason, find_outliers, tabulate_records
from core.structures.ranking.main_list import why_not_main
from core.structures.ranking.table_signals import find_table_signals
from core.structures.ranking.weights import MOST_TABLE_GAIN, Signals, list_reasons, score_rank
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


class Detection:
    """A page's structures, each worked out only when it is asked for."""

    def __init__(self, page_text: PageText, settings: Settings = _DEFAULTS) -> None:
        self.settings, self._index = settings, feature_index_of(page_text)
        self._found: list[Structure] = []
        self._rest = self._find_all()

    def take(self, count: int = MOST_STRUCTURES) -> list[Structure]:
        """The best ones."""
        wanted = count if self.settings.like is None else MOST_STRUCTURES
        try:
            self._found += islice(self._rest, max(wanted - len(self._found), 0))
        except Exception:
            self._found, self._rest = [], self._find_all()  # or the next call would find too few
            raise
        if self.settings.like is None:
            return self._found[:count]
        return list(_drop_duplicates(_put_like_first(self._found, self._index, self.settings)))

    def _find_all(self) -> Iterator[Structure]:
        found = _finish_all(self._index, replace(self.settings, like=None))
        return _drop_duplicates(found) if self.settings.like is None else found


def find_structures(page_text: PageText, settings: Settings = _DEFAULTS) -> list[Structure]:
    return Detection(page_text, settings).take()


def describe_gaps(page_text: PageText, structure: Structure) -> str:
    """What a list may lack, or "". Only a main one is held to have all that looks like it."""
    source, table = structure.source, structure.table
    if isinstance(source, PageFacts) or not source.signature:
        return ""
    unread = describe_unread(find_unread_columns(page_text, table))
    sentences = [f"{unread} A collect scrolls to them."] if unread else []
    if structure.main:
        doubts = find_doubts(page_text, table, structure.left_out, source.signature.schema)
        sentences += [*doubts.rows, *doubts.columns]
    return " ".join(sentences)


def _finish_all(index: FeatureIndex, settings: Settings) -> Iterator[Structure]:
    candidates = find_candidates(index, settings)
    groups = [candidate.group for candidate in candidates]
    drafts = _draft_in_order(index, candidates[: 3 * MOST_STRUCTURES], settings)
    for rank, draft in enumerate(_drop_headers(drafts), 1):
        one = _finish(draft, settings, groups)
        if rank == 1:
            objection = why_not_main(draft.tabulation, draft.signals)
            reasons = one.reasons + ([f"not the main list: {objection}"] if objection else [])
            one = replace(one, main=not objection, reasons=reasons)
        level, count = logging.INFO if rank == 1 else logging.DEBUG, len(one.table.records)
        log.log(level, "List %d: %d records, score %.2f, %s", rank, count, one.score, one.reasons)
        yield one


def _draft_in_order(
    index: FeatureIndex, candidates: list[Candidate], settings: Settings
) -> Iterator[_Draft]:
    """Best first, and each as soon as no candidate that is left could overtake it."""
    waiting: list[_Draft] = []
    count, drafted = 0, set[tuple[int, ...]]()
    for at, candidate in enumerate(candidates):
        limit = MOST_TABLE_GAIN * max(one.score for one in candidates[at:])
        while waiting and score_rank(waiting[0].signals) > limit:
            yield waiting.pop(0)
        if most(block.nodes in drafted for block in candidate.group.blocks):
            continue  # an accordion has taken them in
        draft = _draft(index, candidate)
        drafted.update(block.nodes for block in draft.tabulation.blocks)
        if _is_wanted(draft, settings):
            insort(waiting, draft, key=lambda one: -score_rank(one.signals))
            if (count := count + 1) == MOST_STRUCTURES:
                break
    yield from waiting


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
    records, kinds = tuple(record.nodes for record in table.records), schema.folded.kinds
    folds = folds_of(index.page_text, records).choose(kinds) if outliers else []
    read = {root for fold in folds for root in fold.roots}
    listed = [one for one in outliers if one.nodes[0] not in read]
    return Structure(False, score, reasons, table, listed, replace(source, signature=signature))


def _is_wanted(draft: _Draft, settings: Settings) -> bool:
    rows = draft.tabulation.rows
    links = (any(cell.sort == "url" for cell in row.values()) for row in rows)
    varies = any(one.variety for one in draft.tabulation.stats)
    return (
        varies and len(rows) >= settings.min_records and (not settings.require_link or most(links))
    )


def _drop_headers(drafts: Iterable[_Draft]) -> Iterator[_Draft]:
    """The headers of one list are not another, nor are the rows that span its table."""
    cells: list[Node] = []
    bodies: set[int] = set()

    def is_taken(index: FeatureIndex, node: Node) -> bool:
        is_between = node.parent in bodies and find_spanning_cell(index, node)
        return bool(is_between) or any(cell.contains(node.id) for cell in cells)

    for draft in drafts:
        index = draft.tabulation.index
        firsts = [index.nodes[block.first] for block in sample(draft.group.blocks)]
        if not most(is_taken(index, first) for first in firsts):
            cells += draft.tabulation.layout.headers.cells
            bodies.update(first.parent for first in firsts)
            yield draft


def _drop_duplicates(structures: Iterable[Structure]) -> Iterator[Structure]:
    """A page may show one list twice, as it does a menu in its header and its footer."""
    seen: set[str] = set()
    for one in structures:
        contents = repr([list(record.values.values()) for record in one.table.records])
        if contents not in seen and one.table.enabled_columns:
            yield one
        seen.add(contents)


def _put_like_first(
    structures: list[Structure], index: FeatureIndex, settings: Settings
) -> list[Structure]:
    """The list that the chosen node belongs to, however slight, ahead of the others."""
    if settings.like is None:
        return structures
    around = (one for one in structures if _contains(one, index, settings.like))
    chosen = max(around, key=lambda one: one.table.records[0].nodes[0], default=None)  # innermost
    if chosen is None and (candidate := candidate_around(index, settings.like)):
        chosen = _finish(_draft(index, candidate), settings, [candidate.group])
    first = [replace(chosen, reasons=[LIKE_CHOSEN, *chosen.reasons])] if chosen else []
    return first + [one for one in structures if one is not chosen]


def _contains(structure: Structure, index: FeatureIndex, number: int) -> bool:
    records = structure.table.records
    spans = (nodes for one in records for nodes in (one.nodes, *zip(one.parts)))
    return any(nodes[0] <= number < index.nodes[nodes[-1]].end for nodes in spans)
