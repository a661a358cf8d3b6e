"""Numbers that are drawn digit by digit, each in a box of its own, as rolling counters are."""

import re
from collections.abc import Iterator

from core.page.snapshot import Node
from core.page.style import pixels
from core.text.visibility.pieces import Piece, Visibility, is_blank

_MAX_NODES = 1500  # a wheel has ten digits or more, in several elements each
_TILE_GAP = 0.4  # of an em
_FIGURE = re.compile(r"\s*[\d.,]\s*")
_CONTROLS = ("a", "button", "label", "td", "th", "li")


def is_counter(visibility: Visibility, box: Node) -> bool:
    """Whether it shows a number in several boxes, and either rolls or is part of a line."""
    is_inline = box.style.display.startswith("inline-")
    if not (is_inline or box.style.display == "flex") or not _shows_a_number(visibility, box):
        return False
    return is_inline or _rolls(visibility, box)


def are_tiles(visibility: Visibility, before: Node, after: Node) -> bool:
    """Whether two figures are of one number, though their boxes set them a little apart.

    Two alone may be a score, and 1 2 3 are pages or steps, unless each rolls in its box.
    """
    if not (_shows_a_figure(visibility, before) and _shows_a_figure(visibility, after)):
        return False
    page = visibility.page
    row = next(outer for outer in page.ancestors(before) if outer.contains(after.id))
    one, other = (
        next(page.nodes[i] for i in row.children if page.nodes[i].contains(text.id))
        for text in (before, after)
    )
    if not (one.box and other.box and one.is_element and other.is_element):
        return False
    if abs(other.box.left - one.box.right) > _TILE_GAP * pixels(after.style.font_size):
        return False
    if _rolls(visibility, one) or _rolls(visibility, other):
        return _shows_a_number(visibility, one) and _shows_a_number(visibility, other)
    if not _shows_a_number(visibility, row):
        return False
    digits = "".join(piece.text.strip() for piece in _pieces_in(visibility, row))
    return len(digits) > 2 and digits not in "0123456789"


def _shows_a_number(visibility: Visibility, box: Node) -> bool:
    """And nothing else, on one line, and not as something to choose from."""
    if box.end - box.id > _MAX_NODES:
        return False
    shown = []
    for piece in _pieces_in(visibility, box):
        if piece.hidden is None and piece.box:
            if any(map(str.isalpha, piece.text)):
                return False
            shown.append(piece.box)
    if not shown or max(one.top for one in shown) >= min(one.bottom for one in shown):
        return False
    inner = visibility.page.subtree(box)
    return not any(node.tag in _CONTROLS or (node.clickable and node is not box) for node in inner)


def _rolls(visibility: Visibility, box: Node) -> bool:
    pieces = _pieces_in(visibility, box) if box.end - box.id <= _MAX_NODES else ()
    return any(piece.hidden and _FIGURE.fullmatch(piece.text.strip()[:1]) for piece in pieces)


def _shows_a_figure(visibility: Visibility, text: Node) -> bool:
    shown = (piece.text for piece in visibility.pieces[text.id] if piece.hidden is None)
    return _FIGURE.fullmatch("".join(shown)) is not None


def _pieces_in(visibility: Visibility, box: Node) -> Iterator[Piece]:
    for number in range(box.id, box.end):
        for piece in visibility.pieces.get(number, ()):
            if not is_blank(piece.text):
                yield piece
