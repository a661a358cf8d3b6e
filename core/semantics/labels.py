"""What labels a value: words with a colon, a term, a bold lead, or the header of its column."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import islice

from core.page.snapshot import TEXT, Node
from core.semantics.css_grid import find_css_header
from core.semantics.grid import Grid, cells_in, is_cell, is_data_cell, is_header_row, is_row
from core.semantics.headers import find_row_headers
from core.semantics.icon_labels import read_icon_label
from core.semantics.index import index_of, per_page
from core.semantics.markup import is_bold
from core.semantics.tiers import cut_into_tiers, is_tiered, join_tiers, read_tier_headers
from core.text.page_text import PageText

COLONS = (":", "：")
TERMS = frozenset(("dt", "th"))
LONGEST_LABEL = 40
AROUND_LABEL = " :：.-–—*#"
_COLON, _MOST_COLONS = re.compile(r" ?[:：]"), 3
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
    if is_data_cell(outer):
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
    rows = (up for up in page.ancestors(words) if is_row(up) and not up.contains(number))
    return None if any(len(page.elements_in(row)) > 1 for row in rows) else words


def label_of(page_text: PageText, node: Node) -> str:
    """The words that plainly label a node: a header above it or a term before it; or ""."""
    headers = {*_list_column_headers(page_text, node)}
    if len(headers) == 1 and (header := headers.pop()):
        return as_label(header)
    inner = next(filter(None, map(str.strip, page_text.content[node.id : node.end])), "")
    if node.is_element and inner.endswith(COLONS):
        return as_label(inner)
    before = words_before(page_text, node.id)
    text = page_text.content[before.id].strip() if before else ""
    is_marked = before and page_text.page.nodes[before.parent].tag in TERMS
    return as_label(text) if is_marked or text.endswith(COLONS) else ""


def list_labels(page_text: PageText, node: Node, whole: bool) -> set[str]:
    """The keys of the words that come just before the node's text, open it, or head its column.

    An icon's name counts too. With `whole`, its text includes that of its descendants.
    """
    content, labels = page_text.content, set[str]()
    inside = range(node.id, node.end) if whole or node.tag == TEXT else node.children
    first = next((i for i in inside if content[i].strip()), None)
    is_header = node.tag == "th" and is_header_row(
        page_text.page, page_text.page.nodes[node.parent]
    )
    if not is_header and (before := words_before(page_text, node.id if first is None else first)):
        holder = page_text.page.nodes[before.parent]
        whole_text = page_text.text(holder) if holder.end <= node.id else content[before.id]
        labels |= {label_key(content[before.id]), label_key(whole_text)}
    labels.update(map(label_key, _list_column_headers(page_text, node)))
    if first is not None or node.tag == "a":
        icon = read_icon_label(page_text, page_text.page.nodes[first or node.id])
        labels |= {label_key(icon)} - {""}
    if first is not None:
        own = label_key(content[first])
        labels.update(own[: colon.start()] for colon in islice(_COLON.finditer(own), _MOST_COLONS))
        has_value = any(content[i].strip(AROUND_LABEL) for i in inside if i > first)
        (labels.add if has_value else labels.discard)(own)  # or else this is the label itself
    return labels


def column_header(page_text: PageText, cell: Node) -> str:
    """The text of the header cells above a table's cell, or ""."""
    return next(iter(_list_column_headers(page_text, cell)), "")


def _list_column_headers(page_text: PageText, cell: Node) -> list[str]:
    """One for each column that it spans."""
    if not (row := is_cell(cell) and next(filter(is_row, page_text.page.ancestors(cell)), None)):
        return [*filter(None, [find_css_header(page_text, cell)])]
    headers = _headers_by_cell(page_text, index_of(page_text).grid_of(row))
    return [*headers.get(cell.id, {}).values()]


@per_page
def _headers_by_cell(page_text: PageText, grid: Grid) -> dict[int, dict[int, str]]:
    page, rows = grid.page, [grid.page.nodes[number] for number in sorted(grid.rows)]
    # A title or a blank row may come before the headers.
    full = (row for row in rows if sum(bool(page_text.text(c)) for c in cells_in(page, row)) > 1)
    top = next(full, None)
    rows = rows[rows.index(top) :] if top and is_header_row(page, top) else rows
    if not (body := [row for row in rows if not is_header_row(page, row)]):
        return {}
    if is_tiered(page_text, body[0]):
        texts = read_tier_headers(page_text, body[0]).texts
        records = [join_tiers(page_text, run) for run in cut_into_tiers(page_text, body)]
    else:
        texts = find_row_headers(page_text, body[0]).texts
        records = [grid.rows[row.id] for row in body]
    headers: dict[int, dict[int, str]] = defaultdict(dict)
    for column, cell in (pair for record in records for pair in record.items()):
        headers[cell.id][column] = texts.get(column, "")
    return headers
