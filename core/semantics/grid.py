"""HTML tables as grids, with their spans expanded and their headers named."""

import re

from core.page.snapshot import Node, Snapshot
from core.semantics.lexicon import compile_words, fold
from core.semantics.markup import is_bold
from core.text.page_text import PageText

_WIDEST = 1000  # the largest colspan that HTML allows
_TOTAL = compile_words(
    """total totals grand_total subtotal* sub-total* totale totaal totalt sum summe gesamt suma
    razem итого всего 合计 总计 合計 합계 المجموع"""
)


def cells_in(page: Snapshot, row: Node) -> list[Node]:
    nodes = page.nodes
    return [n for i in row.children if (n := nodes[i]).tag in ("td", "th") and n.box is not None]


def is_header_row(page: Snapshot, row: Node) -> bool:
    cells = [cell for cell in cells_in(page, row) if cell.children]
    section = page.nodes[row.parent]
    if section.tag == "thead" or all(cell.tag == "th" for cell in cells):
        return True
    # Or, as word processors and editors write it: a first row of bold words above plain ones.
    if len(cells) < 2 or row.id not in section.children[:2] or not _is_bold_words(page, row):
        return False
    first, *rest = page.elements_in(section)[:2]
    return first is row and bool(rest) and not _is_bold_words(page, rest[0])


def _is_bold_words(page: Snapshot, row: Node) -> bool:
    inner = page.subtree(row)
    texts = [node for node in inner if node.lines and node.text.strip()]
    return (
        len(texts) > 1
        and not any(node.tag in ("a", "img") for node in inner)
        and all(is_bold(text.style) and not re.search(r"\d", text.text) for text in texts)
    )


def is_total_row(page_text: PageText, row: Node) -> bool:
    section = page_text.page.nodes[row.parent]
    if section.tag == "tfoot" or row.id not in section.children[-3:]:
        return section.tag == "tfoot"
    texts = (text for text in page_text.content[row.id : row.end] if text.strip())
    return _TOTAL.fullmatch(fold(next(texts, "")).rstrip(" :")) is not None


def is_header_or_total(page_text: PageText, node: Node) -> bool:
    is_row = node.tag == "tr"
    return is_row and (is_header_row(page_text.page, node) or is_total_row(page_text, node))


def are_like_widths(one: int, other: int) -> bool:
    """Whether rows with so many cells may be of one kind. A note that spans a table is not."""
    return max(one, other) < 2 * min(one, other)


def table_around(page: Snapshot, row: Node) -> Node:
    parent = page.nodes[row.parent]
    return page.nodes[parent.parent] if parent.tag in ("tbody", "thead", "tfoot") else parent


class Grid:
    """For each row, the cell that stands in each column. A spanning cell stands in several."""

    def __init__(self, page: Snapshot, table: Node) -> None:
        self.page = page
        self.rows: dict[int, dict[int, Node]] = {}
        for section in [table, *page.elements_in(table)]:
            self._add([n for n in page.elements_in(section) if n.tag == "tr" and n.box])

    def headers(self, page_text: PageText, first_record: int) -> dict[int, str]:
        """By column: the texts of the header rows above the records, outermost first."""
        above = [row for row in sorted(self.rows) if row < first_record]
        marked = [row for row in above if is_header_row(self.page, self.page.nodes[row])]
        stacks: dict[int, dict[int, str]] = {}
        for row in marked or above[-1:]:
            if len({cell.id for cell in self.rows[row].values()}) > 1:  # else it is a caption
                for column, cell in self.rows[row].items():
                    stacks.setdefault(column, {})[cell.id] = page_text.text(cell)
        return {column: " ".join(texts.values()).strip() for column, texts in stacks.items()}

    def _add(self, rows: list[Node]) -> None:
        hanging: dict[int, tuple[Node, int]] = {}  # by column: a cell, and the row where it ends
        for index, row in enumerate(rows):
            hanging = {column: held for column, held in hanging.items() if held[1] > index}
            column = 0
            for cell in cells_in(self.page, row):
                while column in hanging:
                    column += 1
                until = index + (_span(cell, "rowspan") or len(rows))
                for _ in range(min(_span(cell, "colspan") or 1, _WIDEST)):
                    hanging[column] = cell, until
                    column += 1
            self.rows[row.id] = {column: hanging[column][0] for column in sorted(hanging)}


def _span(cell: Node, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,5})", cell.attrs[name]) if name in cell.attrs else None
    return int(digits[1]) if digits else 1
