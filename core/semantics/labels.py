"""What labels a value: words with a colon, a term, a bold lead, or the header of its column."""

import re
from bisect import bisect_left
from functools import lru_cache

from core.page.snapshot import Node
from core.semantics.grid import Grid, is_header_row
from core.semantics.index import index_of, per_page
from core.semantics.markup import is_bold
from core.text.page_text import PageText

COLONS = (":", "：")
TERMS = frozenset(("dt", "th"))
LONGEST_LABEL = 40
AROUND_LABEL = " :：.-–—*#"
_LEADING = re.compile(r"([^\W\d][^:：\d]{0,24})(?:: |：)\S")


@lru_cache(maxsize=4096)
def label_key(text: str) -> str:
    """Labels are equal whatever their letter case, spacing and closing punctuation."""
    return " ".join(text.casefold().split()).strip(AROUND_LABEL)


def as_label(text: str) -> str:
    """The text without its colon; empty if it is too long for a label."""
    label = " ".join(text.split()).rstrip(" :：")
    return label if len(label) <= LONGEST_LABEL else ""


def leading_label(text: str) -> str:
    """
    >>> leading_label("Weight: 12 kg"), leading_label("12:30")
    ('Weight', '')
    """
    found = (":" in text or "：" in text) and _LEADING.match(text)
    return found[1].strip() if found else ""


def is_term(page_text: PageText, term: Node, outer: Node, value: Node, opens_line: bool) -> bool:
    """Whether words with no colon have a cell of their own before a value, or lead to it in bold.

    `term` and `outer` are the smallest and the largest element that hold only those words.
    """
    page, stands_out = page_text.page, is_bold(term.style) and not is_bold(value.style)
    holder = page.nodes[outer.parent]
    if not holder.contains(value.id) or page_text.text(term)[:1].isdigit():
        return False
    if outer.tag == "td":
        cells = [cell for cell in page.elements_in(holder) if page_text.present[cell.id]]
        return stands_out or (len(cells) == 2 and cells[0] is outer)
    is_link = any(node.tag == "a" for node in [term, *page.ancestors(term)][:3])
    return outer.tag in (*TERMS, "label") or (stands_out and opens_line and not is_link)


def words_before(page_text: PageText, number: int) -> Node | None:
    """The nearest visible text before a node that is more than punctuation.

    A table's last column header comes before its first cell, but says nothing about it.
    """
    page, worded = page_text.page, index_of(page_text).worded
    if not (at := bisect_left(worded, number)):
        return None
    words = page.nodes[worded[at - 1]]
    rows = (up for up in page.ancestors(words) if up.tag == "tr" and not up.contains(number))
    return None if any(len(page.elements_in(row)) > 1 for row in rows) else words


def column_header(page_text: PageText, cell: Node) -> str:
    """The text of the header cells above a table's cell, or ""."""
    grid = index_of(page_text).grid_of(page_text.page.nodes[cell.parent])
    return _headers_by_cell(page_text, grid).get(cell.id, "")


@per_page
def _headers_by_cell(page_text: PageText, grid: Grid) -> dict[int, str]:
    body = [row for row in grid.rows if not is_header_row(grid.page, grid.page.nodes[row])]
    texts = grid.headers(page_text, min(body)) if body else {}
    cells = (pair for row in body for pair in reversed(grid.rows[row].items()))
    return {cell.id: texts.get(column, "") for column, cell in cells}
