"""A page's text as data: what a record may hold, and how neighbouring texts join up."""

import re
from functools import cached_property

from core.page.snapshot import TEXT, Node, Snapshot
from core.page.style import pixels
from core.table.values import find_price
from core.text.hidden_slides import HiddenSlides
from core.text.slides import Slides
from core.text.visibility.concealment import Concealment
from core.text.visibility.fields import FIELDS
from core.text.visibility.pieces import Visibility, strip_undrawn
from core.text.visibility.traits import INLINE_TAGS, traits_of

WORD_GAP = 0.15  # of an em; any less and two boxes read as one word
_CENTS = re.compile(r"\d{3}\D{0,5}")  # with the digit before them, and perhaps a currency
_HAS_CENTS = re.compile(r"[.,]\d\d$")
_RAISABLE = re.compile(r" ?[-−+]?[0-9][0-9,]*\)? ?")
_RAISED = str.maketrans("0123456789-−+)", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺⁾")
_SPACES = re.compile(r"\s+")


class PageText:
    """Build it once for a snapshot, and hand it to everything that reads the page.

    Hidden text is left out, unless it is merely cut short, behind a dialog or on another slide.
    Letter case is that of the source, before `text-transform`.
    """

    def __init__(self, page: Snapshot) -> None:
        self.visibility = Visibility(page)
        self.slides = Slides(page, self.visibility)
        self.hidden_slides = HiddenSlides(page, self.visibility)
        self.page = self.hidden_slides.page
        self.indexes: dict[object, object] = {}  # what `semantics.index.per_page` keeps
        # By node id: the text of a text node, of generated content or of a form field. White
        # space is collapsed, but a space at either end is kept. Empty if hidden.
        self.content = [""] * len(page.nodes)
        for number, pieces in self.visibility.pieces.items():
            node = page.nodes[number]
            kept = [p.text for p in pieces if p.hidden is None or self._spares(node, p.hidden)]
            if kept and node.tag not in ("::marker", "::first-letter"):
                whole = len(kept) == len(pieces) and node.tag == TEXT
                self.content[number] = _SPACES.sub(
                    " ", strip_undrawn(node.text if whole else "".join(kept))
                )

    @cached_property
    def present(self) -> list[bool]:
        """By node id: whether the node, or something inside it, is on show."""
        nodes, content, why_hidden = self.page.nodes, self.content, self.visibility.why_hidden
        present = [False] * len(nodes)
        for node in reversed(nodes):
            if not present[node.id]:
                if content[node.id]:
                    present[node.id] = not content[node.id].isspace()
                elif node.tag != TEXT and node.box is not None:
                    hidden = why_hidden(node)
                    present[node.id] = hidden is None or self._spares(node, hidden)
            if present[node.id] and node.parent >= 0:
                present[node.parent] = True
        return present

    def _spares(self, node: Node, hidden: Concealment) -> bool:
        is_on_slide = node.id in self.hidden_slides.nodes or self.slides.spares(node, hidden)
        return is_on_slide or hidden.spares_content()

    def text(self, node: Node, hidden: bool = False) -> str:
        """The whole text of a node, on one line; with `hidden`, also what is concealed."""
        return self.text_between(node.id, node.end, hidden)

    def text_between(self, first: int, end: int, hidden: bool = False) -> str:
        """The text of the nodes from id `first` up to, but without, `end`."""
        nodes, pieces = self.page.nodes, self.visibility.pieces
        parts: list[str] = []
        previous: Node | None = None
        for number in range(first, end):
            text = self.content[number]
            if hidden and number in pieces and nodes[number].tag[0] != ":":
                text = strip_undrawn(nodes[number].text or pieces[number][0].text)
            if not text:
                continue
            node = nodes[number]
            if previous and not (text[0].isspace() or parts[-1][-1].isspace()):
                parts.append(joint := self._joint(previous, node, parts))
                if not joint:
                    parts[-2], text = self._raise_digits(previous, node, parts[-2], text)
            parts.append(text)
            previous = node
        return " ".join("".join(parts).split())

    def _joint(self, before: Node, after: Node, parts: list[str]) -> str:
        """Small cents need no decimal mark on the page, but without one $12.99 would be $1299."""
        if not self.touch(before, after):
            return " "
        is_smaller = pixels(after.style.font_size) < pixels(before.style.font_size)
        if not (is_smaller and _CENTS.fullmatch(parts[-1][-1] + self.content[after.id])):
            return ""
        whole = "".join(parts[-3:])[-20:]
        rest = "".join(self.content[after.id : after.id + 5])[:12]
        is_price = find_price(whole + self.content[after.id]) or find_price(whole + rest)
        if not is_price or _HAS_CENTS.search(whole):
            return ""
        return "," if "." in whole[-5:] else "."

    def _raise_digits(self, before: Node, after: Node, left: str, right: str) -> tuple[str, str]:
        """A footnote's number or an exponent is no further digit of the number beside it."""
        if left[-1].isdigit() and _RAISABLE.fullmatch(right) and self._is_raised(after, before):
            return left, right.translate(_RAISED)
        if right[0].isdigit() and _RAISABLE.fullmatch(left) and self._is_raised(before, after):
            return left.translate(_RAISED), right
        return left, right

    def _is_raised(self, text: Node, beside: Node) -> bool:
        if not (text.lines and beside.lines):
            return self.page.nodes[text.parent].tag == "sup"
        own, other = text.lines[0].box, beside.lines[0].box
        return own.top + own.bottom < other.top + other.bottom - 0.25 * other.height

    def touch(self, before: Node, after: Node) -> bool:
        """Whether two texts, with no white space between them, read as one word."""
        if before.tag in FIELDS or after.tag in FIELDS:
            return False
        broken = self.break_between(before, after)
        if not (before.lines and after.lines):
            return broken is None
        one, other = before.lines[-1].box, after.lines[0].box
        if min(one.bottom, other.bottom) - max(one.top, other.top) < 0.3 * min(
            one.height, other.height
        ):
            return broken is None and not self._is_boxed(before, after)  # a word that wraps
        gap = max(other.left - one.right, one.left - other.right)
        is_close = -other.height < gap < WORD_GAP * pixels(after.style.font_size)
        return is_close and not (broken and broken.style.display == "table-cell")

    def break_between(self, before: Node, after: Node) -> Node | None:
        """A block or <br> that ends or starts between two texts, in document order."""
        nodes = self.page.nodes
        outer = before
        while not outer.contains(after.id):
            if is_block(outer):
                return outer
            outer = nodes[outer.parent]
        for node in nodes[before.end : after.id + 1]:
            is_shown = node.box is not None or after.box is None
            in_flow = node.style.position not in ("absolute", "fixed") or node.contains(after.id)
            if is_shown and in_flow and (node.tag == "br" or is_block(node)):
                return node
        return None

    def _is_boxed(self, before: Node, after: Node) -> bool:
        """Whether either text is in an inline box of its own, such as a tag or a badge."""
        parents = (self.page.nodes[node.parent] for node in (before, after))
        return before.parent != after.parent and any(
            parent.style.display.startswith("inline-") or parent.tag == "a" for parent in parents
        )


def is_block(node: Node) -> bool:
    """Whether a node sets its content apart from the text around it."""
    if node.tag in (TEXT, "::first-letter"):
        return False
    if node.style.display == "none":
        return node.tag not in INLINE_TAGS
    return not traits_of(node.style).inline
