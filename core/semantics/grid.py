"""Grids as markup declares them, by HTML tags or by ARIA roles, with their spans expanded."""

import re

from core.page.snapshot import Node, Snapshot
from core.semantics.lexicon import compile_words, fold
from core.semantics.markup import is_bold
from core.text.page_text import PageText

GRID_ROLES = ("grid", "treegrid", "table")
ROW_INDEX = "aria-rowindex"
_CELL_ROLES = ("gridcell", "cell", "columnheader", "rowheader")
_SECTIONS = ("tbody", "thead", "tfoot")
FIGURE = re.compile(r"(?<!\d)(?!(?:19|20)\d\d(?![\d.,]))\d")  # but not a year
_TOP, _MOST_NODES = 12, 600  # children of a table, and nodes, among which its header is looked for
_TOP_NODES = 60  # of a table, among which its header starts
_WIDEST = 1000  # the largest colspan that HTML allows
_TOTAL = compile_words(
    """total totals grand_total subtotal* sub-total* totale totaal totalt sum summe gesamt suma
    razem итого всего 合计 总计 合計 합계 المجموع"""
)


def is_row(node: Node) -> bool:
    return node.tag == "tr" or node.attrs.get("role") == "row"


def is_cell(node: Node) -> bool:
    return node.tag in ("td", "th") or node.attrs.get("role") in _CELL_ROLES


def is_header_cell(node: Node) -> bool:
    return node.tag == "th" or node.attrs.get("role") == "columnheader"


def is_data_cell(node: Node) -> bool:
    return node.tag == "td" or node.attrs.get("role") in ("gridcell", "cell")


def read_index(node: Node, name: str) -> int:
    """An ARIA index or count; 0 if it is missing, or the -1 that stands for unknown."""
    value = node.attrs.get(name, "").strip()
    return int(value) if re.fullmatch(r"[0-9]{1,9}", value) else 0


def cells_in(page: Snapshot, row: Node) -> list[Node]:
    """ARIA allows wrappers between a row and its cells."""
    nodes, cells, number = page.nodes, [], row.id + 1
    while number < row.end:
        node = nodes[number]
        if is_cell(node) and node.box is not None:
            cells.append(node)
        number = node.end if row.tag == "tr" or is_cell(node) or is_row(node) else number + 1
    return cells


def is_header_row(page: Snapshot, row: Node) -> bool:
    cells = [cell for cell in cells_in(page, row) if cell.children]
    section = page.nodes[row.parent]
    if row.tag != "tr":
        return 2 * sum(map(is_header_cell, cells)) > len(cells)
    if section.tag == "thead" or all(map(is_header_cell, cells)):
        return section.tag == "thead" or len(cells) != 1 or not _heads_own_row(page, cells[0])
    return len(cells) > 1 and row.id in section.children[:_TOP] and _is_unmarked_header(page, row)


def _heads_own_row(page: Snapshot, header: Node) -> bool:
    """Whether it is all that a row has whose values are missing."""
    row = page.nodes[header.parent]
    tags = [cell.tag for cell in page.elements_in(row)]
    if tags != ["th", "td"]:
        return tags.count("td") > 1
    near = page.nodes[max(row.id - _TOP_NODES, row.parent) : row.end + _TOP_NODES]
    others = (page.elements_in(one) for one in near if one.parent == row.parent)
    return any([cell.tag for cell in cells if cell.children] == tags for cells in others)


def _is_unmarked_header(page: Snapshot, row: Node) -> bool:
    """Words with at most a title before them: bold above plain ones, or plain above figures."""
    if not _is_words(page, row):
        return False
    table = table_around(page, row)
    near = (node for node in page.nodes[table.id : row.end + _MOST_NODES] if node.tag == "tr")
    full = [one for one in near if table_around(page, one) is table and _list_texts(page, one)[1:]]
    above, below = [one for one in full if one.id < row.id], [o for o in full if o.id > row.id]
    # A header is followed by another only where it spans columns.
    if not all(any(span_of(c, "colspan") > 1 for c in cells_in(page, one)) for one in above):
        return False
    if _is_bold(page, row):
        return not all(_is_bold(page, one) and _is_words(page, one) for one in below[:2])
    return not above and _heads_figures(page, row, below)


def _heads_figures(page: Snapshot, row: Node, below: list[Node]) -> bool:
    """Whether several of its words have nothing but figures under them."""

    def read(line: Node) -> list[str]:
        texts = (_list_texts(page, cell) for cell in cells_in(page, line))
        return ["".join(text.text for text in some) for some in texts]

    words = read(row)
    lines = [line for line in map(read, below) if len(line) == len(words) and line != words]
    columns = ([*filter(None, column)] for word, *column in zip(words, *lines, strict=True) if word)
    return sum(bool(some) and all(map(FIGURE.search, some)) for some in columns) > 1


def _list_texts(page: Snapshot, row: Node) -> list[Node]:
    return [node for node in page.subtree(row) if node.lines and node.text.strip()]


def _is_bold(page: Snapshot, row: Node) -> bool:
    return all(is_bold(text.style) for text in _list_texts(page, row))


def _is_words(page: Snapshot, row: Node) -> bool:
    texts = _list_texts(page, row)
    return (
        len(texts) > 1
        and not any(FIGURE.search(text.text) for text in texts)
        and not any(node.tag in ("a", "img", "input") for node in page.subtree(row))
    )


def is_total_row(page_text: PageText, row: Node) -> bool:
    page = page_text.page
    section = page.nodes[row.parent]
    first = next(filter(str.strip, page_text.content[row.id : row.end]), "").strip()
    if section.tag == "tfoot" or not _TOTAL.match(fold(first[:40])):
        return section.tag == "tfoot"
    cells, texts = cells_in(page, row), _list_texts(page, row)
    has_gap = any(span_of(cell, "colspan") > 1 or not page_text.text(cell) for cell in cells)
    stands_out = bool(texts) and is_bold(texts[0].style)
    if not names_total(first):  # as in "Total for May", or "Total Recall"
        return has_gap and len(texts) > 1 and all(is_bold(text.style) for text in texts)
    words = (one.text.strip() for one in texts[1:])
    has_name = any(len(word) > 3 and not FIGURE.search(word) for word in words)
    is_in_place = row.id in section.children[-3:] or first[:3].lower() == "sub"
    return (stands_out or not has_name) and (is_in_place or (has_gap and len(texts) > 1))


def names_total(text: str) -> bool:
    return _TOTAL.fullmatch(fold(text).rstrip(" :")) is not None


def is_header_or_total(page_text: PageText, node: Node) -> bool:
    return is_row(node) and (says_headers(page_text, node) or is_total_row(page_text, node))


def says_headers(page_text: PageText, row: Node) -> bool:
    """Whether it is a header row, or repeats one, as at the top of each printed page."""
    page = page_text.page
    if is_header_row(page, row):
        return True
    first = next(filter(str.strip, page_text.content[row.id : row.end]), "")
    top = range(start := table_around(page, row).id, min(start + _TOP_NODES, row.id))
    if first not in page_text.content[top.start : top.stop]:
        return False
    alike = (one for at in top if is_row(one := page.nodes[at]) and one.end <= row.id)
    return any(
        page_text.text(one) == page_text.text(row) and is_header_row(page, one) for one in alike
    )


def are_like_widths(one: int, other: int) -> bool:
    """Whether rows with so many cells may be of one kind. A note that spans a table is not."""
    return max(one, other) < 2 * min(one, other)


def table_around(page: Snapshot, row: Node) -> Node:
    """The element whose rows share their columns with this one."""
    parent = page.nodes[row.parent]
    return page.nodes[parent.parent] if parent.tag in _SECTIONS else parent


def find_declared_grid(page: Snapshot, node: Node) -> Node | None:
    """The nearest element that ARIA calls a grid or a table. It may hold several `Grid`s."""
    return next((up for up in page.ancestors(node) if up.attrs.get("role") in GRID_ROLES), None)


class Grid:
    """For each row, the cell that stands in each column. A spanning cell stands in several."""

    def __init__(self, page: Snapshot, table: Node) -> None:
        self.page = page
        self.rows: dict[int, dict[int, Node]] = {}
        for section in [table, *page.elements_in(table)]:
            self._add([n for n in page.elements_in(section) if is_row(n) and _is_drawn(n)])

    def _add(self, rows: list[Node]) -> None:
        hanging: dict[int, tuple[Node, int]] = {}  # by column: a cell, and the row where it ends
        for index, row in enumerate(rows):
            hanging = {column: held for column, held in hanging.items() if held[1] > index}
            column = 0
            for cell in cells_in(self.page, row):
                while column in hanging:
                    column += 1
                until = index + (span_of(cell, "rowspan") or len(rows))
                for _ in range(min(span_of(cell, "colspan") or 1, _WIDEST)):
                    hanging[column] = cell, until
                    column += 1
            self.rows[row.id] = {column: hanging[column][0] for column in sorted(hanging)}


def _is_drawn(row: Node) -> bool:
    return row.box is not None or row.style.display == "contents"


def span_of(cell: Node, name: str) -> int:
    value = cell.attrs.get(name) or cell.attrs.get(f"aria-{name}")
    digits = re.match(r"\s*([0-9]{1,5})", value) if value else None
    return int(digits[1]) if digits else 1
