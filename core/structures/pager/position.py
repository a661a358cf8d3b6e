"""Where things stand in relation to a list: beside it, or within something else."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import takewhile

from core.page.capture import SCROLLING
from core.page.geometry import Box, around
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS
from core.structures.pager.controls import is_shown, text_in, tokens_of
from core.structures.pager.lexicon import ACTIONS, BACK, NEXT, PAGE, RESULTS
from core.table.values import western_digits

NEVER = 100.0
_OTHER_WIDGETS = {
    "carousel", "slider", "slideshow", "swiper", "slick", "splide", "glide", "owl", "flickity",
    "calendar", "datepicker", "lightbox", "cookie", "cookies", "consent", "gdpr", "cmp", "modal",
    "facet", "facets", "breadcrumb", "breadcrumbs",
}  # fmt: skip
_PAGING = {"pager", "pagination", "paging", "paginate", "paginator", "pagenav", "pagenavi", "pages"}
_OTHER_ROLES = ("dialog", "alertdialog", "menubar")
_BAR_HEIGHT = 130  # pixels; a taller box is more than a pager
_COUNTER = re.compile(r"\d+ ?(?:[-–—/]|[^\W\d]{1,4}) ?\d+")  # "2 / 7", "1–10 of 34"


class Surroundings:
    def __init__(self, page: Snapshot, records: Sequence[Node]) -> None:
        self.page = page
        self._first, self._last = min(r.id for r in records), max(r.id for r in records)
        self.holder = next(up for up in page.ancestors(records[0]) if self._holds_list(up))
        self.box = around(record.box for record in records) or Box(0, 0, 0, 0)
        for scroller in self.scrollers()[:-1]:
            if scroller.port and (self.box & scroller.port.box).area:
                self.box &= scroller.port.box
        self._doubt_within = cache(self._doubt_within_uncached)

    @cached_property
    def subject(self) -> str:
        """What the markup and the last heading before it call the list."""
        page, first = self.page, self.page.nodes[self._first]
        headings = [node for node in page.nodes[: self._first] if node.tag in HEADINGS]
        names = (word for node in (first, *page.ancestors(first))[:4] for word in tokens_of(node))
        return fold(" ".join([*names, *(text_in(page, node) for node in headings[-1:])]))

    def url_at(self, node: Node) -> str:
        return self.page.frames[node.frame].url

    def scrollers(self) -> list[Node]:
        """What can be scrolled to move the list, innermost first; the top document comes last."""
        return [
            node
            for node in (self.holder, *self.page.ancestors(self.holder))
            if node.port
            and (
                node.parent < 0
                or (
                    node.port.content_height > node.port.box.height + 1
                    and (not node.is_element or node.style.overflow_y in SCROLLING)
                )
            )
        ]

    def doubt(self, node: Node) -> float:
        """How far a control's place speaks against its being this list's: 0 if right below it."""
        if node.box is None:
            return NEVER
        within = max((self._doubt_within(up.id) for up in self._own_branch(node)), default=0.0)
        if 0 < within < NEVER and self.is_in_named_pager(node):
            within = 1.0
        gap = max(node.box.top - self.box.bottom, self.box.top - node.box.bottom, 0)
        span = around([self.box, self.holder.box]) or self.box
        aside = max(span.left - node.box.right, node.box.left - span.right, 0)
        is_level = self.box.top < node.box.top and node.box.bottom < self.box.bottom
        return (
            within
            + min(max(gap - 160, 0) / 200, 2.5)
            + (0.4 if node.box.bottom <= self.box.top else 0)
            + (0 if not aside else 3 if is_level else 0.5)
        )

    def is_after(self, node: Node) -> bool:
        below = node.box is not None and node.box.top >= self.box.bottom - 2
        return below or (node.id > self._last and self.holder.contains(node.id))

    def is_in_named_pager(self, node: Node) -> bool:
        return any(
            _PAGING & {*tokens_of(up), *up.attrs.get("aria-label", "").lower().split()}
            for up in self._own_branch(node)[:4]
        )

    def bar_of(self, node: Node) -> Node:
        """The strip that a control shares with its fellows."""
        branch = self._own_branch(node)[:4]
        strips = takewhile(lambda up: not up.box or up.box.height <= _BAR_HEIGHT, branch[1:])
        return [self.page.nodes[node.parent], *strips][-1]

    def are_neighbours(self, node: Node, other: Node) -> bool:
        if not (node.box and other.box):
            return False
        in_line = node.box.top < other.box.bottom and other.box.top < node.box.bottom
        return in_line and self.bar_of(node).contains(other.id)

    def has_counter(self, node: Node) -> bool:
        bar = self.bar_of(node)
        text = "" if bar.contains(self._first) else text_in(self.page, bar)
        return bool(_COUNTER.search(western_digits(text)))

    def has_caption(self, node: Node) -> bool:
        """Whether its bar has words of its own that are not about pages, such as "Bedrooms"."""
        bar = self.bar_of(node)
        texts = [] if bar.contains(self._first) else self.page.subtree(bar)
        loose = " ".join(
            text.text
            for text in texts
            if text.tag == TEXT and is_shown(text) and text.style.cursor != "pointer"
            if self.page.nodes[text.parent].tag not in ("a", "button")
        )
        loose = fold(loose)
        is_about_pages = not ACTIONS.search(loose) and any(
            words.search(loose) for words in (PAGE, NEXT, BACK, RESULTS)
        )
        return bool(re.search(r"[^\W\d]{2}", loose)) and not is_about_pages

    def has_number_between(self, one: Node, other: Node) -> bool:
        start, stop = sorted((one.id, other.id))
        return any(re.search(r"\d", node.text) for node in self.page.nodes[start:stop])

    def is_right_to_left(self, node: Node) -> bool:
        return self.page.nodes[node.parent].style.direction == "rtl"

    def along_line(self, box: Box, node: Node) -> float:
        """A position that grows in the direction of reading around that node."""
        return -box.left if self.is_right_to_left(node) else box.left

    def _holds_list(self, node: Node) -> bool:
        return node.contains(self._first) and node.contains(self._last)

    def _own_branch(self, node: Node) -> list[Node]:
        """The node and its ancestors, short of the first that also holds the list."""
        outside = takewhile(lambda up: not self._holds_list(up), self.page.ancestors(node))
        return [node, *outside]

    def _doubt_within_uncached(self, holder: int) -> float:
        node = self.page.nodes[holder]
        if (
            node.tag == "dialog"
            or node.attrs.get("role") in _OTHER_ROLES
            or "aria-roledescription" in node.attrs
            or node.style.opacity == "0"
            or not _OTHER_WIDGETS.isdisjoint(tokens_of(node))
        ):
            return NEVER
        if node.box is None or node.box.height <= 60:
            return 0.0
        inside = [part for part in self.page.subtree(node) if is_shown(part)]
        if any(map(_slides_sideways, inside)):
            return NEVER
        # A box with pictures or text of its own probably has controls of its own.
        pictures = sum(part.tag == "img" and part.box.height > 50 for part in inside if part.box)
        texts = sum(part.tag == TEXT and len(part.text.strip()) > 12 for part in inside)
        has_heading = any(part.tag in ("h2", "h3", "h4") for part in inside)
        is_wordy = (texts >= 3 or has_heading) and node.box.height > _BAR_HEIGHT
        return 4.0 if pictures or is_wordy or _has_cards(inside) else 0.0


def _has_cards(nodes: list[Node]) -> bool:
    """Whether tall boxes of one size stand side by side."""
    places = {
        (node.parent, round(box.top), round(box.width), round(box.height), box.left)
        for node in nodes
        if (box := node.box) and node.is_element and box.height > 50 and box.width > 80
    }
    return len({place[:4] for place in places}) < len(places)


def _slides_sideways(node: Node) -> bool:
    port = node.port
    return bool(port and port.box.height > 50 and port.content_width > 1.3 * port.box.width)
