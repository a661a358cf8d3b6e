"""One look at a page of a list: its rows, and the ways to more of them.

This is the heavy part of collecting. It is a pure function, so it can run in another process.
"""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PageError
from core.jobs.blockers import find_blocker, is_waiting_text, shows_waiting
from core.jobs.collect.overlap import SeenRow, read_keys
from core.jobs.collect.plan import Plan
from core.jobs.collect.scrolling import (
    PlacedRecord,
    Scroll,
    find_scrolls,
    has_holes,
    position_of,
    scroll_across,
)
from core.jobs.error_pages import list_texts
from core.page.capture import Capture
from core.page.geometry import around
from core.page.snapshot import Node, Snapshot
from core.recipes.paging import find_paging_for, nodes_of
from core.recipes.read import describe_changes, read_page
from core.recipes.recipe import Recipe
from core.recipes.whole_records import list_unlabelled, values_opened_on
from core.semantics.disclosures import siblings_after
from core.semantics.index import index_of
from core.semantics.notices import read_notice
from core.structures.doubts import Doubts
from core.structures.folds.declared import opened_on
from core.structures.folds.finding import folds_of
from core.structures.folds.groups import find_closed_groups, name_group
from core.structures.folds.panels import Panel
from core.structures.folds.pressing import find_closed, find_group_opener
from core.structures.folds.records import Records
from core.structures.grids.unread import find_undrawn_columns
from core.structures.pager.controls import is_scripted, tokens_of
from core.structures.pager.locate import Paging, PagingState
from core.structures.pager.position import Surroundings
from core.structures.pager.total import ReportedTotal, find_totals
from core.structures.signature import ListSignature
from core.table.cells import cell_text
from core.table.table import Column, Record, Row
from core.templates.evidence.model import TemplateSource
from core.text.page_text import PageText


class Unopened(Struct, frozen=True):
    """A disclosure that is safe to press, and whose content the document lacks."""

    key: str
    kind: str
    label: str
    target: int  # the handle to click
    places: list[tuple[int, str]]  # handle and address: of the control, its record, the target
    shown: str  # the text of the record and of what follows it


class ListPage(Struct, frozen=True, kw_only=True):
    url: str
    language: str
    document: int  # changes when the tab navigates
    scripted: bool
    signature: ListSignature | None
    texts: list[str]  # the short ones outside the records
    paging: Paging
    blocker: PageError | None = None
    busy: bool = False
    has_holes: bool = False  # a virtualised list has yet to draw some of the rows in sight
    is_framed: bool = False
    holder: str = ""  # names the element around the records; without records, only if it is empty
    columns: list[Column] = []
    rows: list[SeenRow] = []
    collapsed: list[str] = []  # the columns that are no longer found as they should be
    unconfirmed: list[str] = []
    gaps: tuple[str, ...] = ()  # such as a frame that could not be read
    doubts: Doubts = Doubts()
    folds: list[str] = []  # the keys of all in the records
    unopened: list[Unopened] = []
    closed_groups: dict[str, int | None] = {}  # by name: the handle to click, if that is safe
    wants_panels: bool = True  # or else only the rows that those may bring
    scrolls: list[Scroll] = []
    totals: list[ReportedTotal] = []
    unread: list[str] = []  # the columns of a wide grid that are not drawn
    across: Scroll | None = None  # what brings those into view
    declared_columns: int = 0
    unlabelled: list[str] = []  # the fields of a template whose lines name no column

    @property
    def contents(self) -> int:
        """Equal for looks that found the same rows."""
        return hash(repr([row.values for row in self.rows]))

    @property
    def warning(self) -> str:
        return describe_changes(self.collapsed, self.unconfirmed, bool(self.rows))

    @property
    def notice(self) -> bool:
        return any(map(read_notice, self.texts))


class Expectation(Struct, frozen=True):
    """The list as earlier looks found it."""

    signature: ListSignature | None
    paging: PagingState
    holder: str
    panels: dict[str, Panel] = {}  # that were opened on this page
    values: dict[str, Row] = {}  # that a template's lines read in them


def read_list_page(capture: Capture, plan: Plan, expected: Expectation) -> ListPage:
    page, recipe = capture.snapshot(), plan.recipe
    page_text = PageText(page)
    page = page_text.page  # where hidden slides have their places
    opened_on(page_text).update(expected.panels)
    values_opened_on(page_text).update(expected.values)
    found = read_page(
        recipe, page_text, plan.functions_file, None, plan.offers_data, expected.signature
    )
    records = _in_visual_order(page, found.fields.records)
    real = [one for one in records if not _is_placeholder(page_text, one)]
    nodes = nodes_of(page, (one.record for one in records))
    basics = ListPage(
        url=page.url,
        language=page.language,
        document=page.nodes[0].handle,
        scripted=is_scripted(page),
        signature=found.signature,
        texts=list_texts(page, nodes),
        paging=find_paging_for(
            page, (one.record for one in records), recipe.collect, expected.paging
        ),
        blocker=find_blocker(page),
        gaps=page.notes.gaps,
    )
    if not real:
        holders = (node for node in page.nodes if _name_holder(node) == expected.holder)
        is_vacant = any(
            not any(inner.text.strip() for inner in page.subtree(one)) for one in holders
        )
        busy = bool(records) or any(shows_waiting(page, node) for node in page.nodes)
        return replace(basics, busy=busy, holder=expected.holder * is_vacant)
    place = Surroundings(page, nodes)
    scrolls = find_scrolls(place, real, found.fields.columns)
    keys = read_keys([one.node for one in real])
    undrawn = find_undrawn_columns(page_text, found.fields) if found.unread else None
    listed = tuple(record.nodes for record in found.fields.records if _is_list(recipe))
    declared = folds_of(page_text, listed).declared.values()
    return replace(
        basics,
        doubts=found.doubts,
        folds=[fold.key for some in declared for fold in some],
        unopened=list(_find_unopened(page_text, listed)),
        closed_groups=dict(_list_closed_groups(page_text, listed)),
        wants_panels=found.wants_panels,
        busy=len(real) < len(records) or _is_busy(place),
        has_holes=has_holes(place, real),
        is_framed=nodes[0].frame > 0,
        holder=_name_holder(place.holder),
        columns=found.fields.columns,
        rows=[
            SeenRow(one.record.values, one.node.handle, position_of(one, scrolls), own)
            for one, own in zip(real, keys, strict=True)
        ],
        collapsed=found.collapsed,
        unconfirmed=found.unconfirmed,
        unread=found.unread,
        across=scroll_across(undrawn) if undrawn and basics.scripted else None,
        declared_columns=undrawn.declared if undrawn else 0,
        unlabelled=list_unlabelled(recipe.source),
        scrolls=scrolls,
        totals=find_totals(page, nodes, len(real)),
    )


def _is_list(recipe: Recipe) -> bool:
    source = recipe.source
    return source.records == "all" if isinstance(source, TemplateSource) else True


def _find_unopened(page_text: PageText, records: Records) -> Iterator[Unopened]:
    page, address_of = page_text.page, index_of(page_text).address_of
    for fold, target, label, _ in find_closed(page_text, records):
        if target and fold.control:
            first, last = (page.nodes[records[fold.record][at]] for at in (0, -1))
            end = next(siblings_after(page, last), last).end
            places = [(one.handle, address_of(one.id)) for one in (fold.control, last, target)]
            shown = page_text.text_between(first.id, end)
            yield Unopened(fold.key, fold.kind, label, target.handle, places, shown)


def _list_closed_groups(page_text: PageText, records: Records) -> Iterator[tuple[str, int | None]]:
    names = Counter[str]()
    for control in find_closed_groups(page_text, records):
        names[name := name_group(page_text, control)] += 1
        opener = find_group_opener(page_text, control)
        yield f"{name} {names[name]}", opener.handle if opener else None


def _name_holder(node: Node) -> str:
    return f"{node.tag}#{node.attrs.get('id', '')}.{node.attrs.get('class', '')}"


def _in_visual_order(page: Snapshot, records: list[Record]) -> list[PlacedRecord]:
    """Lists that recycle their elements move them about, so the tree's order means nothing."""
    placed = [
        PlacedRecord(record, page.nodes[record.nodes[0]], box)
        for record in records
        if (box := around(node.box for n in record.nodes for node in _outermost(page, n)))
    ]
    is_column = len({round(one.box.left) for one in placed}) == 1
    if is_column or all(one.node.style.position == "absolute" for one in placed):
        sign = -1 if placed and placed[0].node.style.direction == "rtl" else 1
        placed.sort(key=lambda one: (round(one.box.top), sign * one.box.left))
    return placed


def _outermost(page: Snapshot, number: int) -> list[Node]:
    node = page.nodes[number]
    return [node] if node.box else page.subtree(node)


def _is_placeholder(page_text: PageText, placed: PlacedRecord) -> bool:
    if "skeleton" in tokens_of(placed.node):
        return True
    texts = [cell_text(value) for value in placed.record.values.values() if value]
    texts = texts or [page_text.text(placed.node)]  # its columns may all be out of view
    return all(not re.search(r"\w", text) or is_waiting_text(text) for text in texts)


def _is_busy(place: Surroundings) -> bool:
    page, holder = place.page, place.holder
    if any(node.style.opacity != "1" for node in (holder, page.nodes[holder.parent])):
        return True
    return any(shows_waiting(page, node) and place.is_beside(node) for node in page.nodes)
