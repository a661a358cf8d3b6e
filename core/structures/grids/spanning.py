"""Rows with a single cell that reaches over a table's columns: headings, remarks and notes."""

from typing import NamedTuple

from core.page.snapshot import TEXT, Node
from core.page.style import pixels
from core.semantics.grid import (
    FIGURE,
    Grid,
    cells_in,
    is_header_or_total,
    is_header_row,
    is_row,
    span_of,
)
from core.semantics.index import per_page
from core.semantics.markup import is_bold
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.table.values import kind_of
from core.text.page_text import PageText

_WIDE = 3  # columns, from which a row with one value is unlike the others
_LEADING = 2  # columns, in one of which a heading stands


class _Look(NamedTuple):
    column: int
    size: float
    is_bold: bool
    rest: tuple[str, ...]
    indent: float

    def outweighs(self, other: "_Look") -> bool:
        return self.size > other.size or self.is_bold > other.is_bold


def find_spanning_cell(index: FeatureIndex, row: Node) -> Node | None:
    """The cell that is all that a row says, if it reaches over columns or heads the next rows."""
    if not is_row(row):
        return None
    cell, *others = [one for one in cells_in(index.page, row) if index.fields[one.id]] or [row]
    if others:
        return None
    is_spanning = span_of(cell, "colspan") > 1
    return cell if is_spanning or is_heading_row(index, row) else None


def list_rows_aside(index: FeatureIndex) -> list[Node]:
    """The page's rows that are headers, repeat one, head a group, sum it up, add a note or
    leave a gap."""
    page, page_text = index.page, index.page_text

    def is_aside(row: Node) -> bool:
        inner = (node for cell in cells_in(page, row) for node in page.subtree(cell)[1:])
        is_gap = not index.fields[row.id] and all(n.tag in (TEXT, "br", "font") for n in inner)
        return is_gap or is_header_or_total(page_text, row) or bool(find_spanning_cell(index, row))

    return [row for row in index.nodes if is_row(row) and is_aside(row)]


def is_heading_row(index: FeatureIndex, row: Node) -> bool:
    """Whether it heads a group with one cell, and leaves the others empty in place of a span."""
    is_scant = is_row(row) and 0 < index.fields[row.id] < _WIDE
    return is_scant and row.id in _find_heading_rows(index.page_text, index.tree.grid_of(row))


@per_page
def _find_heading_rows(page_text: PageText, grid: Grid) -> set[int]:
    """They look unlike all full rows: weightier, or like one that comes before them all.

    Also the notes that a blank row parts from the table's end.
    """
    index, page = feature_index_of(page_text), page_text.page
    lone: dict[int, _Look] = {}
    full: dict[int, list[_Look]] = {}
    blank: list[int] = []
    for number, columns in grid.rows.items():
        row = index.nodes[number]
        filled = {cell.id: at for at, cell in reversed(columns.items()) if index.fields[cell.id]}
        looks = [_look_of(index, row, columns[at], at) for at in filled.values() if at < _LEADING]
        if not filled:
            blank.append(number)
        elif len(filled) > 1 and not is_header_or_total(page_text, row):
            full[number] = looks
        elif len(filled) == len(looks) == 1 and index.width_of(row) >= _WIDE:
            lone |= {number: looks[0]} if index.nodes[row.parent].tag != "thead" else {}
    if len({look.indent for look in lone.values()}) > 1:
        lone = {at: look._replace(indent=0) for at, look in lone.items()}
        full = {at: [look._replace(indent=0) for look in looks] for at, looks in full.items()}
    usual, first, last = set[_Look]().union(*full.values()), min(full, default=0), max([0, *full])
    leading = {look for number, look in lone.items() if number < first} - usual

    def heads(row: Node, look: _Look) -> bool:
        below = [other for other in usual if other.column == look.column]
        stands_out = look in leading or (bool(below) and all(map(look.outweighs, below)))
        text = page_text.text(row)
        is_worded = kind_of(text) not in ("price", "number") or not FIGURE.search(text)
        return is_worded and is_plain(index, row) and (stands_out or is_header_row(page, row))

    end = next((at for at in blank if at > last > 0), len(index.nodes))
    headings = {at for at, look in lone.items() if at < last and heads(index.nodes[at], look)}
    return headings | {at for at in lone if at > end}


def _look_of(index: FeatureIndex, row: Node, cell: Node, column: int) -> _Look:
    style = index.first_text(cell.id).style
    rest = cell.tag, style.font_style, row.style.background_color, cell.style.background_color
    # The rows of a tree are records at any depth.
    is_tree = "aria-level" in row.attrs or "aria-expanded" in row.attrs
    indent = 0 if is_tree else pixels(cell.style.padding_left)
    return _Look(column, pixels(style.font_size), is_bold(style), rest, indent)


def is_plain(index: FeatureIndex, row: Node) -> bool:
    """Whether a row says something, and is not mostly a link, as an advert or a tool is."""
    return 2 * index.linked_letters(row.id, row.end) < index.letters(row.id, row.end)
