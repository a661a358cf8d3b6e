"""What to scroll, and how far, to get through a list without passing a row unseen."""

from collections.abc import Sequence
from typing import NamedTuple

from core.page.capture import SCROLLING
from core.page.geometry import Box
from core.page.snapshot import Node
from core.semantics.grid import find_declared_grid, is_row, read_index
from core.structures.grids.frozen import GRID_LEVELS
from core.structures.grids.unread import UndrawnColumns
from core.structures.pager.position import Surroundings
from core.table.table import Column, Record

STEP = 0.75  # screens; it leaves an overlap even if only the visible rows exist
TO_THE_END = 1e5
_HEADER_ROWS = 1  # that a grid counts among its rows


class Scroll(NamedTuple):
    handle: int
    screens: float  # as far as it can safely go
    offset: float  # from its start
    sideways: bool = False
    is_inner: bool = True  # not the top document, in whose coordinates all boxes are
    is_wheeled: bool = False  # a script moves it, perhaps


class PlacedRecord(NamedTuple):
    record: Record
    node: Node
    box: Box


def find_scrolls(
    place: Surroundings, records: list[PlacedRecord], columns: list[Column]
) -> list[Scroll]:
    """Innermost first."""
    scrolls = [_scroll_down(box, place, records, columns) for box in place.scrollers()]
    if len(scrolls) == 1 and (opening := _find_wheeled(place, records)):
        return [Scroll(opening.handle, STEP, 0, is_wheeled=True), *scrolls]
    first, last = records[0].box, records[-1].box
    if abs(last.left - first.left) > abs(last.top - first.top):
        for node in (place.holder, *place.page.ancestors(place.holder)):
            port, is_scrollable = node.port, node.style.overflow_x in SCROLLING or node.parent < 0
            if port and is_scrollable and port.content_width > port.box.width + first.width:
                return [Scroll(node.handle, STEP, port.scroll_x, True, node.parent >= 0), *scrolls]
    return scrolls


def _find_wheeled(place: Surroundings, records: list[PlacedRecord]) -> Node | None:
    """The opening of a grid that has more rows than it draws, and only imitates scrolling."""
    grid = find_declared_grid(place.page, place.holder)
    if grid is None and not is_row(records[0].node):
        return None
    branch = [place.holder, *place.page.ancestors(place.holder)]
    inside = [up for up in branch if up.id >= grid.id] if grid else branch[:GRID_LEVELS]
    opening = next((up for up in inside if up.style.overflow_y in ("hidden", "clip")), None)
    if opening is None or (view := opening.box) is None:
        return None
    room = max((up.box.height for up in inside[: inside.index(opening)] if up.box), default=0)
    has_more = grid and read_index(grid, "aria-rowcount") > len(records) + _HEADER_ROWS
    rows = place.box  # which fit, if the grid has pages
    fits = view.top - 1 <= rows.top and rows.bottom <= view.bottom + 1
    return (
        opening if (has_more and not fits) or room > view.height + records[0].box.height else None
    )


def scroll_across(columns: UndrawnColumns) -> Scroll | None:
    if (node := columns.scroller) is None:
        return None
    screens, offset = STEP * columns.moving_share, node.port.scroll_x if node.port else 0
    return Scroll(node.handle, screens, offset, sideways=True, is_wheeled=not node.port)


def position_of(record: PlacedRecord, scrolls: Sequence[Scroll]) -> float:
    """Along the scrolled content, so that scrolling does not change it."""
    sideways = scrolls[0].sideways
    offset = sum(one.offset for one in scrolls if one.is_inner and one.sideways == sideways)
    return abs(record.box.left + offset) if sideways else record.box.top + offset


def has_holes(place: Surroundings, records: list[PlacedRecord]) -> bool:
    """Whether room that is kept for rows, and is in sight, lies empty below the last one."""
    scroller, last, room = place.scrollers()[0], records[-1], place.holder.box
    assert scroller.port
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


def _scroll_down(
    scroller: Node, place: Surroundings, records: list[PlacedRecord], columns: list[Column]
) -> Scroll:
    """Up to the list's last rows; on to the very end once the list is behind."""
    assert scroller.port
    port, top = scroller.port, _top_of(scroller)
    height = max(min(port.box.height, place.page.height), 1)
    # Pictures that load only when seen must be passed screen by screen.
    pictures = [column.name for column in columns if column.type == "image"]
    stops = (
        one
        for one in records
        if one.box.top > top + height and not all(map(one.record.values.get, pictures))
    )
    target = next(stops, None) or records[max(len(records) - 2, 0)]
    is_behind = (
        max(records[-1].box.bottom, place.holder.box.bottom if place.holder.box else 0) < top
    )
    screens = TO_THE_END if is_behind else max((target.box.top - top) / height, STEP)
    return Scroll(scroller.handle, screens, port.scroll_y, is_inner=scroller.parent >= 0)
