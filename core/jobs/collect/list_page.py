"""One look at a page of a list: its rows, and the ways to more of them.

This is the heavy part of collecting. It is a pure function, so it can run in another process.
"""

import re
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PageError
from core.jobs.blockers import find_blocker, is_waiting_text, shows_waiting
from core.jobs.collect.overlap import SeenRow
from core.jobs.collect.plan import Plan
from core.page.capture import Capture
from core.page.geometry import Box, around
from core.page.snapshot import Node, Snapshot
from core.recipes.paging import find_paging_for, nodes_of
from core.recipes.read import read_page
from core.structures.pager.controls import is_scripted, tokens_of
from core.structures.pager.locate import Paging, PagingState
from core.structures.pager.position import Surroundings
from core.structures.pager.total import ReportedTotal, find_totals
from core.structures.signature import DetectedList, ListSignature
from core.table.cells import cell_text
from core.table.table import Column, Record
from core.text.page_text import PageText

_STEP = 0.75  # screens; it leaves an overlap even if only the visible rows exist
TO_THE_END = 1e5


class Scroll(NamedTuple):
    handle: int
    screens: float  # as far as it can go without passing a row unseen
    from_top: float


class ListPage(Struct, frozen=True, kw_only=True):
    url: str
    title: str
    language: str
    document: int  # changes when the tab navigates
    scripted: bool
    known: ListSignature | None
    blocker: PageError | None = None
    busy: bool = False
    has_holes: bool = False  # a virtualised list has yet to draw some of the rows in sight
    columns: list[Column] = []
    rows: list[SeenRow] = []
    warning: str = ""
    paging: Paging = Paging()
    scrolls: list[Scroll] = []
    claims: list[ReportedTotal] = []


class _Placed(NamedTuple):
    record: Record
    node: Node
    box: Box


def survey(
    capture: Capture, plan: Plan, known: ListSignature | None, trail: PagingState
) -> ListPage:
    """`known` is the list as earlier looks found it."""
    page = capture.snapshot()
    recipe = plan.recipe
    if known and isinstance(recipe.source, DetectedList):
        recipe = replace(recipe, source=replace(recipe.source, signature=known))
    found = read_page(recipe, PageText(page), plan.functions_file)
    table, warning = found.fields, found.warning
    known = found.source.signature if isinstance(found.source, DetectedList) else None
    records = _in_visual_order(page, table.records)
    real = [one for one in records if not _is_placeholder(one)]
    basics = ListPage(
        url=page.url,
        title=page.title,
        language=page.language,
        document=page.nodes[0].handle,
        scripted=is_scripted(page),
        known=known,
        blocker=find_blocker(page),
    )
    if not real:
        return replace(basics, busy=bool(records) or any(map(shows_waiting, page.nodes)))
    nodes = nodes_of(page, (one.record for one in records))
    place = Surroundings(page, nodes)
    scrollers = place.scrollers()
    offset = sum(box.port.scroll_y for box in scrollers[:-1] if box.port)
    return replace(
        basics,
        busy=len(real) < len(records) or _is_busy(place),
        has_holes=_has_holes(scrollers[0], place, real),
        columns=table.columns,
        rows=[SeenRow(one.record.values, one.node.handle, one.box.top + offset) for one in real],
        warning=warning,
        paging=find_paging_for(page, (one.record for one in records), recipe.collect, trail),
        scrolls=[_scroll(box, place, real, table.columns) for box in scrollers],
        claims=find_totals(page, nodes, len(real)),
    )


def _in_visual_order(page: Snapshot, records: list[Record]) -> list[_Placed]:
    """Lists that recycle their elements move them about, so the tree's order means nothing."""
    placed = [
        _Placed(record, page.nodes[record.nodes[0]], box)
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


def _is_placeholder(placed: _Placed) -> bool:
    if "skeleton" in tokens_of(placed.node):
        return True
    texts = [cell_text(value) for value in placed.record.values.values() if value]
    return all(not re.search(r"\w", text) or is_waiting_text(text) for text in texts)


def _is_busy(place: Surroundings) -> bool:
    page, holder = place.page, place.holder
    if any(node.style.opacity != "1" for node in (holder, page.nodes[holder.parent])):
        return True
    return any(shows_waiting(node) and place.is_beside(node) for node in page.nodes)


def _has_holes(scroller: Node, place: Surroundings, records: list[_Placed]) -> bool:
    """Whether room that is kept for rows, and is in sight, lies empty below the last one."""
    assert scroller.port
    last, room = records[-1], place.holder.box
    if last.node.style.position != "absolute" or room is None:
        return False
    bottom = _top_of(scroller) + scroller.port.box.height
    is_kept_for_rows = (
        room.bottom - last.box.bottom > scroller.port.box.height / 2
        and room.height > scroller.port.box.height + 1
    )
    return is_kept_for_rows and bottom - last.box.bottom > 2 * last.box.height


def _top_of(scroller: Node) -> float:
    assert scroller.port
    return scroller.port.scroll_y if scroller.parent < 0 else scroller.port.box.top


def _scroll(
    scroller: Node, place: Surroundings, records: list[_Placed], columns: list[Column]
) -> Scroll:
    """Up to the list's last rows; on to the very end once the list is behind."""
    assert scroller.port
    port = scroller.port
    top = _top_of(scroller)
    height = max(min(port.box.height, place.page.height), 1)
    if max(records[-1].box.bottom, place.holder.box.bottom if place.holder.box else 0) < top:
        return Scroll(scroller.handle, TO_THE_END, port.scroll_y)
    # Pictures that load only when seen must be passed screen by screen.
    pictures = [column.name for column in columns if column.type == "image"]
    stops = (
        one
        for one in records
        if one.box.top > top + height and not all(map(one.record.values.get, pictures))
    )
    target = next(stops, None) or records[max(len(records) - 2, 0)]
    return Scroll(scroller.handle, max((target.box.top - top) / height, _STEP), port.scroll_y)
