"""The columns that a grid has but has not drawn, as wide ones only draw what is in view."""

from itertools import islice, takewhile

from msgspec import Struct

from core.page.snapshot import Node, Snapshot
from core.semantics.grid import cells_in, find_declared_grid, is_cell, read_index
from core.semantics.header_text import THIN, read_header
from core.semantics.headers import Columns
from core.structures.blocks import block_of, join_blocks, sample
from core.structures.feature_index import feature_index_of
from core.structures.grids.frozen import find_scroller, join_frozen
from core.structures.grids.layout import Layout, lay_out
from core.table.table import Table
from core.text.page_text import PageText

_FILLED = 0.8  # of the view
_ROOM = 120  # pixels beyond the drawn columns, from which they are kept for more


class UndrawnColumns(Struct, frozen=True):
    names: list[str]  # their headers, or else words that count them
    declared: int  # all the columns, by ARIA; or 0
    scroller: Node | None  # what brings them into view, if they can be told apart then
    moving_share: float  # of its width, that no sticky column covers


def find_unread_columns(page_text: PageText, table: Table) -> list[str]:
    found = find_undrawn_columns(page_text, table)
    return found.names if found else []


def describe_unread(names: list[str]) -> str:
    """A warning, or "" if there are none."""
    return f"The grid has columns that were not read: {', '.join(names)}." if names else ""


def find_undrawn_columns(page_text: PageText, table: Table) -> UndrawnColumns | None:
    page, index = page_text.page, feature_index_of(page_text)
    if not table.records:
        return None
    first = page.nodes[table.records[0].nodes[0]]
    if first.style.position != "absolute" and any(len(one.nodes) > 1 for one in table.records):
        return None
    pieces = (first, *(page.nodes[part] for part in table.records[0].parts))
    scroller = next(filter(None, (find_scroller(page, piece) for piece in pieces)), None)
    grid = find_declared_grid(page, first)
    declared = read_index(grid, "aria-colcount") if grid else 0
    if not (declared or scroller):
        return None
    blocks = [join_blocks([block_of(index, n) for n in one.nodes]) for one in table.records]
    layout = lay_out(index, join_frozen(index, blocks) or blocks)
    filled = {at: cell for at, cell in layout.columns.items() if not _is_blank(page, layout, at)}
    drawn = filled | {at: c for at, c in layout.columns.items() if is_cell(c) and "role" in c.attrs}
    hidden = sum(cell.box is None and "aria-colindex" in cell.attrs for cell in page.subtree(first))
    count = declared - max(len(drawn), len(cells_in(page, first)) * (not scroller)) - hidden
    is_grid = layout.headers.texts or len(blocks[0].nodes) > 1
    has_room = is_grid and scroller and _has_room(page, first, scroller, filled)
    has_room = has_room or (scroller and _has_headers_beyond(page_text, layout))
    if not drawn or not (count > 0 if declared else has_room):
        return None
    known = " ".join(layout.headers.texts.values())
    headers = dict.fromkeys(read_header(page_text, cell) for cell in layout.headers.cells)
    names = [header for header in headers if header not in known]
    if len(names) < count or not names:
        names.append(f"{f'{count - len(names)} more' if declared else 'those'} out of view")
    are_told_apart = layout.headers.texts or all("aria-colindex" in c.attrs for c in drawn.values())
    sticky = _width_of({at: c for at, c in drawn.items() if c.style.position == "sticky"})
    share = 1 - sticky / scroller.box.width if scroller and scroller.box else 1
    return UndrawnColumns(names, declared, scroller if are_told_apart else None, max(share, 0.25))


def _is_blank(page: Snapshot, layout: Layout, column: int) -> bool:
    cells = (row[column] for row in sample(layout.rows) if column in row)
    inner = (page.nodes[number] for cell in cells for number in cell.children)
    has_content = any(node.is_element or node.text.strip() for node in inner)
    return not (has_content or layout.headers.texts.get(column))


def _has_room(page: Snapshot, row: Node, scroller: Node, drawn: Columns) -> bool:
    """Whether the drawn columns fill the view, and their rows are wider still."""
    boxes = [cell.box for cell in drawn.values() if cell.box]
    if not (boxes and scroller.box):
        return False
    is_sticky = any(cell.style.position == "sticky" for cell in drawn.values())
    span = max(box.right for box in boxes) - min(box.left for box in boxes)
    taken = _width_of(drawn) if is_sticky else span
    around = takewhile(lambda node: node is not scroller, (row, *page.ancestors(row)))
    width = max((node.box.width for node in islice(around, 4) if node.box), default=0)
    view = scroller.box.width
    return width > view + 1 and _FILLED * view < taken < width - _ROOM


def _has_headers_beyond(page_text: PageText, layout: Layout) -> bool:
    edge = max((cell.box.right for cell in layout.columns.values() if cell.box), default=0)
    beyond = (cell for cell in layout.headers.cells if cell.box and cell.box.left > edge - THIN)
    return any(read_header(page_text, cell) for cell in beyond)


def _width_of(columns: Columns) -> float:
    return sum({cell.id: cell.box.width for cell in columns.values() if cell.box}.values())
