"""What a header cell says."""

import re

from core.page.snapshot import Node
from core.semantics.element_values import caption_of_button, name_of_icon
from core.semantics.grid import (
    is_header_cell,
)
from core.semantics.markup import COUNT_BADGE
from core.text.page_text import PageText
from core.text.visibility.concealment import Reason
from core.text.visibility.fields import FIELDS

THIN = 10  # pixels; a narrower box is a resize handle or a filler
_ICON_NODES = 6


def read_header(page_text: PageText, cell: Node) -> str:
    """Its words, without filter fields, and without sort marks that are drawn as icons."""
    nodes, spans, start, number = page_text.page.nodes, [], cell.id, cell.id + 1
    while number < cell.end:
        node = nodes[number]
        is_unsaid = node.tag[0] == ":" or node.attrs.get("aria-hidden") == "true"
        if node.tag in FIELDS or is_unsaid or _is_mark(page_text, cell, node):
            spans.append((start, number))
            start = number = node.end
        else:
            number += 1
    texts = [_read_span(page_text, cell, *span) for span in [*spans, (start, cell.end)]]
    fields = [node for node in page_text.page.subtree(cell) if node.tag in FIELDS]
    if text := " ".join(filter(None, texts)):
        return text
    return caption_of_button(fields[0]) if fields else _read_bare(page_text, cell)


def _is_mark(page_text: PageText, cell: Node, node: Node) -> bool:
    """A count in a badge, or a footnote's number. A unit's power is part of the header."""
    if node.tag != "sup" and not COUNT_BADGE.search(node.attrs.get("class", "")):
        return False
    before = page_text.text_between(cell.id, node.id)
    follows_word = re.search(r"[^\W\d]{3}$" if node.tag == "sup" else r"\w", before)
    return bool(follows_word) and page_text.text(node).strip("()[]").isdecimal()


def _read_bare(page_text: PageText, cell: Node) -> str:
    """A header that is only an icon goes by the icon's name, unless that is a button.

    One with no height only sets its column's width, for a header that stands elsewhere.
    """
    is_drawn = is_header_cell(cell) and not (cell.box and cell.box.height < THIN)
    inner = page_text.page.subtree(cell)[:_ICON_NODES] if is_drawn else []
    has_control = any(
        node.tag in ("button", "label") or "aria-checked" in node.attrs for node in inner
    )
    # What follows a colon is help for screen readers, such as how to sort.
    names = (name_of_icon(page_text, node).partition(": ")[0] for node in inner if not has_control)
    return page_text.text(cell) or next(filter(None, names), "")


def _read_span(page_text: PageText, cell: Node, first: int, end: int) -> str:
    """Words that have scrolled under a frozen column, or out of view, count too."""
    pieces = page_text.visibility.pieces
    worded = [n.id for n in page_text.page.nodes[first:end] if n.id in pieces and n.text.strip()]
    hidden = [piece.hidden for number in worded for piece in pieces[number]]
    are_passed = (
        one.reason == Reason.COVERED or (one.reason == Reason.CLIPPED and one.culprit < cell.parent)
        for one in filter(None, hidden)
    )
    is_whole = all(are_passed) or (len(worded) == 1 and None in hidden)
    return page_text.text_between(first, end, hidden=is_whole)
