"""Grids whose records run across their markup: down a table's columns, or along boxed columns."""

import re
from collections.abc import Iterator

from core.page.snapshot import Node
from core.semantics.grid import cells_in, is_header_cell, is_header_row, table_around
from core.semantics.markup import is_bold
from core.structures.blocks import Block, Group, attach_parts, block_of, most
from core.structures.feature_index import FeatureIndex
from core.structures.grids.frozen import is_indexed_column
from core.table.values import kind_of

UPRIGHT = "upright"  # the opener of such records
_MOST_FIELDS = 60  # rows, in a table with its headers down the side
_FEWEST_ROWS = 4  # of boxed columns
_Rows = list[list[Node]]


def upright_groups(index: FeatureIndex, scope: Node) -> Iterator[tuple[Node, Group]]:
    """Each such table, and its records: a cell, with the cells above and below it as parts."""
    tables: dict[int, list[int]] = {}
    for number in index.by_tag["tr"]:
        if scope.id < number < scope.end:
            tables.setdefault(table_around(index.page, index.nodes[number]).id, []).append(number)
    for table, ids in tables.items():
        rows = [index.nodes[number] for number in reversed(ids)]
        if blocks := len(rows) > 1 and (_captioned(index, rows) or _side_headed(index, rows)):
            yield index.nodes[table], Group(blocks, UPRIGHT)
    for number, kids in index.kids.items():
        may_be = len(kids) > 1 and len(index.kids.get(kids[0], ())) > _FEWEST_ROWS
        if may_be and scope.contains(number) and (blocks := _boxed_columns(index, kids)):
            yield index.nodes[number], Group(blocks, UPRIGHT)


def _boxed_columns(index: FeatureIndex, kids: list[int]) -> list[Block]:
    """Boxes side by side, whose children are level with one another and of one kind in each."""
    tops, columns = set(), []
    for number in kids:
        columns.append(cells := index.page.elements_in(index.nodes[number]))
        tops.add(tuple(round(cell.box.top) for cell in cells if cell.box))
        if len(tops) > 1 or len(set(min(tops))) < max(len(cells), _FEWEST_ROWS):
            return []
    if any(index.fields[cell.id] > 1 for cells in columns for cell in cells):
        return []
    if is_indexed_column(index.page, index.nodes[kids[0]]):  # they join as frozen columns do
        return []
    if not _have_own_kinds(index, [cells[1:] for cells in columns]):
        return []
    is_headed = all(_kind(index, cells[0]) in ("words", "") for cells in columns)
    return _read_down(index, [cells[is_headed:] for cells in columns], anchor=0)


def _captioned(index: FeatureIndex, rows: list[Node]) -> list[Block]:
    """A row of pictures, and then the rows of their captions."""
    is_bare = [not index.letters(row.id, row.end) for row in rows]
    if not is_bare[0] or is_bare[1]:
        return []
    bands: list[_Rows] = []
    for row, opens in zip(rows, is_bare, strict=True):
        cells = cells_in(index.page, row)
        if opens:
            bands.append([cells])
        elif len(cells) == len(bands[-1][0]):
            bands[-1].append(cells)
    pictures = sum(index.fields[cell.id] > 0 for cell in bands[0][0])
    heights = {len(band) for band in bands}
    if pictures < max(2, len(bands[0][0]) / 2) or len(heights) > 1 or not 1 < max(heights) <= 5:
        return []
    return [block for band in bands for block in _read_down(index, band, anchor=1)]


def _side_headed(index: FeatureIndex, rows: list[Node]) -> list[Block]:
    """Each row opens with a header and has one kind of value, and some rows have another."""
    if not 3 <= len(rows) <= _MOST_FIELDS or not all(_is_headed(index, row) for row in rows[1:]):
        return []
    table = [cells_in(index.page, row) for row in rows]
    if len({len(cells) for cells in table}) > 1 or len(table[0]) < 3:
        return []
    body = table[is_header_row(index.page, rows[0]) :]
    if not _have_own_kinds(index, [cells[1:] for cells in body]):
        return []
    return _read_down(index, [cells[1:] for cells in table], anchor=0)


def _have_own_kinds(index: FeatureIndex, fields: _Rows) -> bool:
    """Whether nearly each has one kind of value: some words, and some another."""
    kinds = [{_kind(index, cell) for cell in cells} - {""} for cells in fields]
    pure = [min(some) for some in kinds if len(some) == 1]
    return len(pure) >= 0.8 * len(fields) and "words" in pure and len(set(pure)) > 1


def _is_headed(index: FeatureIndex, row: Node) -> bool:
    first, *rest = cells_in(index.page, row) or [row]
    if is_header_cell(first) or first.attrs.get("role") == "rowheader":
        return not any(map(is_header_cell, rest))
    texts = [index.texts_from(cell.id, 1) for cell in (first, *rest[:1])]
    bold = [is_bold(index.nodes[number].style) for some in texts for number in some]
    return bold == [True, False] and not index.links(first.id, first.end)


def _kind(index: FeatureIndex, cell: Node) -> str:
    text = index.page_text.text(cell)
    if not re.search(r"\d", text):
        return "words" if most(map(str.isalpha, text)) else ""
    return "date" if kind_of(text) == "date" else "figure"


def _read_down(index: FeatureIndex, rows: _Rows, anchor: int) -> list[Block]:
    """`anchor` is the row whose cells stand for the records."""
    columns = ([block_of(index, cell.id) for cell in cells] for cells in zip(*rows, strict=True))
    blocks = (attach_parts(column.pop(anchor), column) for column in columns)
    return [block for block in blocks if block.fields]
