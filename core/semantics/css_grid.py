"""Tables that a CSS grid lays out, with no element for a row and no markup for the headers."""

from itertools import groupby, islice

from core.page.snapshot import Node
from core.semantics.grid import is_header_cell
from core.semantics.header_text import THIN, read_header
from core.semantics.index import per_page
from core.semantics.markup import is_bold
from core.text.page_text import PageText

_LONGEST, _MOST_NODES = 40, 6  # letters and nodes of a header


def find_css_header(page_text: PageText, cell: Node) -> str:
    """The one above a cell, or ""."""
    if not (box := cell.box) or page_text.page.nodes[cell.parent].style.display != "grid":
        return ""
    headers = list_css_headers(page_text, cell.parent)
    over = (one for one in headers if one.box and abs(one.box.left - box.left) < THIN)
    return next((read_header(page_text, one) for one in over if headers[-1].end <= cell.id), "")


@per_page
def list_css_headers(page_text: PageText, grid: int) -> list[Node]:
    """Its first line, if that is short and bold words, unlike the next of several cells."""
    page = page_text.page
    cells = page.elements_in(page.nodes[grid]) if page.nodes[grid].style.display == "grid" else []
    tops = groupby((one for one in cells if one.box), lambda one: one.box and one.box.top // THIN)
    lines = [*islice((line for _, group in tops if len(line := [*group]) > 1), 2)]

    def is_header(cell: Node) -> bool:
        is_short = cell.end - cell.id <= _MOST_NODES and len(page_text.text(cell)) <= _LONGEST
        return is_short and (is_header_cell(cell) or is_bold(page.nodes[cell.end - 1].style))

    return lines[0] if [all(map(is_header, line)) for line in lines] == [True, False] else []
