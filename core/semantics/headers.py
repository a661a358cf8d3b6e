"""The headers of a grid's columns: in its own table, or in whatever lines up above it."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, takewhile

from msgspec import Struct

from core.page.snapshot import Node, Snapshot
from core.semantics.grid import (
    FIGURE,
    ROW_INDEX,
    Grid,
    cells_in,
    find_declared_grid,
    is_header_cell,
    is_header_row,
    is_row,
    read_index,
    table_around,
)
from core.semantics.header_text import THIN, read_header
from core.semantics.index import index_of, per_page
from core.semantics.markup import HEADINGS
from core.table.values import kind_of
from core.text.page_text import PageText
from core.text.visibility.fields import FIELDS

Columns = dict[int, Node]  # a cell of each column, by the column's number
_IN_LINE = 12  # pixels by which a header may stand off its column
_TALLEST = 250  # pixels of what holds a header
_LONGEST = 40  # letters of a header that no markup declares
_MATCHED = 0.75  # of the columns have a cell of the header above them
_MOST_LEVELS, _MOST_SIBLINGS, _MOST_NODES = 9, 3, 200  # that are searched above the first row
_NO_FILTERS = ("checkbox", "submit", "button")  # types of input
_LEADING_FIGURE = re.compile(rf"\W?{FIGURE.pattern}")


class Headers(Struct, frozen=True):
    texts: dict[int, str] = {}  # by column; stacked ones are joined, outermost first
    cells: list[Node] = []  # all of them, also those with no column below


def find_row_headers(page_text: PageText, row: Node) -> Headers:
    """Those of the declared grid that this row of data is in."""
    return _find_grid_headers(page_text, index_of(page_text).grid_of(row), row.id)


@per_page
def _find_grid_headers(page_text: PageText, grid: Grid, first: int) -> Headers:
    page, ids = page_text.page, sorted(grid.rows)
    above = [row for row in ids if row < first and page.nodes[row].tag == "tr"]
    above = [row for row in above if not _is_over_sheet(page_text, page.nodes[row])]
    marked = [row for row in above if _names_columns(page_text, page.nodes[row])]
    marked[1:] = [row for row in marked[1:] if not _may_head_group(page_text, page.nodes[row])]
    # A row that ARIA counts as a later one has only been scrolled out of view.
    worded = [row for row in above if page_text.text(page.nodes[row])]
    plain = [row for row in worded[-1:] if read_index(page.nodes[row], ROW_INDEX) <= 1]
    rows = (grid.rows[row] for row in marked or plain)
    own = _stack(page_text, [row for row in rows if len({c.id for c in row.values()}) > 1])
    if not marked and not any([*own.texts.values()][1:]):
        own = Headers()  # it heads the first group of rows
    if any(own.texts.values()):
        return own
    some = islice((grid.rows[row] for row in ids if row >= first), 5)
    widest = max(some, key=lambda row: len({cell.id for cell in row.values()}), default={})
    found = find_headers_above(page_text, page.nodes[first], widest)
    return found if found.texts else own


def _names_columns(page_text: PageText, row: Node) -> bool:
    page = page_text.page
    is_blank = not (page_text.text(row) or any(map(is_header_cell, cells_in(page, row))))
    return is_header_row(page, row) and not is_blank


def _is_over_sheet(page_text: PageText, row: Node) -> bool:
    """Whether it has the letters of a spreadsheet's columns, above its row 1."""
    is_lettered = is_row(row) and page_text.text(row).split()[:3] == ["A", "B", "C"]
    later = page_text.content[row.end : row.end + _MOST_NODES] if is_lettered else []
    return next(filter(None, map(str.strip, later)), "") == "1"


def _may_head_group(page_text: PageText, row: Node) -> bool:
    """Whether only its first cell says anything, and it is among the rows of data."""
    others = cells_in(page_text.page, row)[1:]
    return page_text.page.nodes[row.parent].tag != "thead" and not any(map(page_text.text, others))


def is_under_headers(page_text: PageText, node: Node) -> bool:
    """Whether it is a row, and a header row names several of its columns."""
    headers = find_row_headers(page_text, node) if is_row(node) else Headers()
    rows = (row for cell in headers.cells[:1] if is_row(row := page_text.page.nodes[cell.parent]))
    is_marked = any(map(is_header_cell, headers.cells)) or any(
        is_header_row(page_text.page, row) for row in rows
    )
    return is_marked and sum(map(bool, headers.texts.values())) > 1


def are_of_one_kind(page_text: PageText, one: Node, other: Node) -> bool:
    """Whether the tables of two rows have the same headers, or one goes on without them.

    The first may differ, since it often names its group of rows.
    """
    tables = sorted(table_around(page_text.page, row).id for row in (one, other))
    ours, theirs = (_read_marked_headers(page_text, table)[1:] for table in tables)
    if ours == theirs or (ours and theirs):
        return ours == theirs
    return not _are_set_apart(page_text, *tables) or _have_like_values(page_text, one, other)


def _have_like_values(page_text: PageText, *rows: Node) -> bool:
    """Whether they have dates, prices or numbers, and in the same columns."""
    cells = (cells_in(page_text.page, row) for row in rows)
    ours, theirs = ([kind_of(page_text.text(cell)) for cell in own] for own in cells)
    return ours == theirs and set(ours) != {"text"}


@per_page
def _are_set_apart(page_text: PageText, first: int, second: int) -> bool:
    """Whether the second has another width, and a kind of heading that the first has not."""
    nodes = page_text.page.nodes
    widths = [box.width for at in (first, second) if (box := nodes[at].box)] or [0]

    def list_headings(start: int, end: int) -> set[str]:
        return {node.tag for node in nodes[max(start, end - _MOST_NODES) : end]} & {*HEADINGS}

    own = list_headings(nodes[first].end, second) - list_headings(0, first)
    return max(widths) > 1.1 * min(widths) and bool(own)


def share_headers(page_text: PageText, one: Node, other: Node) -> bool:
    """Whether the tables of two rows both have headers, and the same ones."""
    tables = (table_around(page_text.page, row).id for row in (one, other))
    ours, theirs = (_read_marked_headers(page_text, table) for table in tables)
    return len(ours) > 1 and ours == theirs


@per_page
def _read_marked_headers(page_text: PageText, table: int) -> list[str]:
    page = page_text.page
    rows = (node for node in page.nodes[table : table + _MOST_NODES] if is_row(node))
    own = (row for row in rows if table_around(page, row).id == table)
    marked = takewhile(lambda row: is_header_row(page, row), own)
    cells = max((cells_in(page, row) for row in marked), key=len, default=[])
    return [text.casefold() for cell in cells if (text := read_header(page_text, cell))]


def find_headers_above(
    page_text: PageText, row: Node, columns: Columns, fewest: int = 2
) -> Headers:
    """The strip above the first row that is divided where the columns are.

    Unless its markup calls it a header, it needs `fewest` cells with words.
    """
    page = page_text.page
    columns = {at: cell for at, cell in columns.items() if cell.box and cell.box.width >= THIN}
    options = []
    strips = chain(_strips_above(page_text, row), _declared_strips(page, row)) if columns else ()
    for strip in (one for one in strips if not _is_over_sheet(page_text, one)):
        cells = _cells_of(page, strip)
        is_marked = any(map(is_header_cell, cells)) or page.nodes[strip.parent].tag == "thead"
        needed = 1 if is_row(strip) and row.tag == "tr" else fewest
        least = max(needed, _MATCHED * len(columns))
        if not is_marked and (len(cells) < least or _is_data(page, strip)):
            continue
        matched = sum(any(_is_in_line(c, below) for c in cells) for below in columns.values())
        if matched >= _MATCHED * len(columns):
            texts = [text for cell in cells if (text := read_header(page_text, cell))]
            is_plausible = matched >= _MATCHED * len(texts) and all(
                len(t) <= _LONGEST for t in texts
            )
            if texts and (is_marked or (is_plausible and len(texts) >= needed)):
                merit = is_marked, not is_filter_row(page, cells), matched, -len(cells)
                options.append((merit, strip))
    if not options:
        return Headers()
    (is_marked, *_), best = max(options, key=lambda option: option[0])
    siblings = page.elements_in(page.nodes[best.parent]) if is_marked else []
    levels = [
        n
        for n in siblings
        if (n.end <= row.id or best.id > row.id) and is_row(n) and is_header_row(page, n)
    ]
    stacked = [_cells_of(page, strip) for strip in (levels if best in levels else [best])]
    rows = [_place_over(cells, columns) for cells in stacked if len(cells) > (len(columns) > 1)]
    return Headers(_stack(page_text, rows).texts, [cell for cells in stacked for cell in cells])


def _stack(page_text: PageText, rows: list[Columns]) -> Headers:
    named = [row for row in rows if not is_filter_row(page_text.page, row.values())] or rows[:1]
    stacks: dict[int, dict[int, str]] = {}
    for row in _without_figures(page_text, named):
        for column, cell in row.items():
            stacks.setdefault(column, {})[cell.id] = read_header(page_text, cell)
    texts = {column: " ".join(stack.values()).strip() for column, stack in stacks.items()}
    first, *others = texts.values() or [""]
    if first.isdecimal() and others and not re.search(r"\d", "".join(others)):
        texts[next(iter(texts))] = ""  # the number of rows
    return Headers(texts, [cell for row in rows for cell in row.values()])


def _without_figures(page_text: PageText, rows: list[Columns]) -> list[Columns]:
    """Totals and averages among the headers change by the day, and another row may do alone."""
    if len(rows) == 1:
        return rows
    texts = [[read_header(page_text, cell) for cell in row.values()] for row in rows]
    has_figures = [
        3 * sum(map(bool, map(_LEADING_FIGURE.match, some))) >= len(some) for some in texts
    ]
    worded = [some for some, figures in zip(texts, has_figures, strict=True) if not figures]
    if not any(len(set(some)) == len(some) for some in worded):
        return rows
    return [row for row, figures in zip(rows, has_figures, strict=True) if not figures]


def is_filter_row(page: Snapshot, cells: Iterable[Node]) -> bool:
    fields = [
        any(
            node.tag in FIELDS and node.box and node.attrs.get("type") not in _NO_FILTERS
            for node in page.subtree(cell)
        )
        for cell in cells
    ]
    return 2 * sum(fields) >= len(fields)


def _is_data(page: Snapshot, strip: Node) -> bool:
    """Whether it is one of the rows of another table."""
    siblings = page.elements_in(page.nodes[strip.parent]) if is_row(strip) else []
    return sum(is_row(one) and bool(one.box and one.box.height) for one in siblings) > 1


def _strips_above(page_text: PageText, row: Node) -> Iterator[Node]:
    """Nearest first. What is tall is no header: it stands beside the rows, or ends the search."""
    page, present = page_text.page, page_text.present
    for inner in islice([row, *page.ancestors(row)][:-1], _MOST_LEVELS):
        siblings = page.nodes[inner.parent].children
        at, top = siblings.index(inner.id), inner.box.top + _IN_LINE if inner.box else -math.inf
        after = (page.nodes[i] for i in siblings[at + 1 : at + 9] if inner is not row)
        for node in after:  # a header may come later in the tree, so as to be drawn on top
            if node.box and node.box.top < top and node.box.height <= _TALLEST:
                yield from (n for n in page.subtree(node) if present[n.id] and is_row(n))
        before = (page.nodes[siblings[i]] for i in range(at - 1, -1, -1))
        for node in islice((n for n in before if present[n.id] and n.children), _MOST_SIBLINGS):
            is_tall = node.box is not None and node.box.height > _TALLEST
            if is_tall and node.box and inner.box and node.box.bottom > top:
                continue
            start = max(node.id, node.end - _MOST_NODES) if is_tall else node.id
            inside = reversed(page.nodes[start : node.end])
            yield from (n for n in inside if present[n.id] and n.children)
            if is_tall:
                return


def _declared_strips(page: Snapshot, row: Node) -> Iterator[Node]:
    """Those that open the row's ARIA grid, however deep its groups and batches put the row."""
    if grid := find_declared_grid(page, row):
        start = page.nodes[grid.id : min(row.id, grid.id + _MOST_NODES)]
        yield from (n for n in start if n.end <= row.id and is_row(n) and is_header_row(page, n))


def _cells_of(page: Snapshot, strip: Node) -> list[Node]:
    cells = (is_row(strip) and cells_in(page, strip)) or page.elements_in(strip)
    boxed = (cell for cell in cells if cell.style.display != "inline")
    return [cell for cell in boxed if cell.box and cell.box.width >= THIN]


def _is_in_line(header: Node, cell: Node) -> bool:
    assert header.box
    assert cell.box
    if "aria-colindex" in header.attrs and "aria-colindex" in cell.attrs:
        return read_index(header, "aria-colindex") == read_index(cell, "aria-colindex")
    inset, room = header.box.left - cell.box.left, cell.box.width - header.box.width
    is_padded = is_header_cell(header) and 0 < inset <= room < header.box.width
    return is_padded or abs(inset) < _IN_LINE


def _place_over(headers: list[Node], columns: Columns) -> Columns:
    """For each column, the header that starts where it does, or else the one that spans it."""
    placed = {}
    for at, cell in columns.items():
        assert cell.box
        middle, right = cell.box.left + cell.box.width / 2, cell.box.right
        over = [one for one in headers if _is_in_line(one, cell)]
        over = over or [one for one in headers if one.box and one.box.left < middle < one.box.right]
        if over:
            placed[at] = min(over, key=lambda one: abs(one.box.right - right) if one.box else 0)
    return placed
