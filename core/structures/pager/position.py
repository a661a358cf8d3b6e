"""Where things stand in relation to a list: beside it, or within something else."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import takewhile

from msgspec.structs import replace

from core.page.capture import SCROLLING
from core.page.geometry import Box, around
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.semantics.markup import HEADINGS
from core.semantics.regions import Region, regions_of
from core.structures.pager.controls import Control, is_scripted, is_shown, text_in, tokens_of
from core.structures.pager.lexicon import ACTIONS, BACK, NEXT, OF, PAGE, RESULTS
from core.structures.pager.weights import Signals, weigh

_WIDGETS = {Region.DIALOG, Region.CAROUSEL, Region.CALENDAR, Region.FILTERS, Region.BREADCRUMB}
_PAGING = {"pager", "pagination", "paging", "paginate", "paginator", "pagenav", "pagenavi", "pages"}
_BAR_HEIGHT = 130  # pixels; a taller box is more than a pager
_LINE_HEIGHT = 60  # a lower box has no content of its own
_NEAR, _FAR = 160, 660  # from the list
_COUNTER = re.compile(rf"\d ?(?:/|{OF.pattern}) ?\d")  # "2 / 7", "1–10 of 34"


class Surroundings:
    def __init__(self, page: Snapshot, records: Sequence[Node]) -> None:
        self.page = page
        parents = {record.parent for record in records[1:]}
        if len(records) > 3 and len(parents) == 1 and records[0].parent not in parents:
            records = records[1:]  # a featured record stands apart from its list and the pager
        self._first, self._last = min(r.id for r in records), max(r.end for r in records) - 1
        self.holder = next(up for up in page.ancestors(records[0]) if self.holds_list(up))
        self._boxes = [record.box for record in records if record.box and record.box.area]
        self.box = self._whole = around(record.box for record in records) or Box(0, 0, 0, 0)
        for scroller in self.scrollers()[:-1]:
            if scroller.port and (self.box & scroller.port.box).area:
                self.box &= scroller.port.box
        self._headings = [node for node in page.nodes if node.tag in HEADINGS and is_shown(node)]
        self._find_enclosure = cache(lambda number: _find_enclosure(page, page.nodes[number]))
        self._read_loose = cache(self._read_loose_text)  # all links of a menu share their bar

    @cached_property
    def subject(self) -> str:
        """What the markup and the last heading before it call the list."""
        page, first = self.page, self.page.nodes[self._first]
        headings = [text_in(page, node) for node in self._headings if node.id < first.id]
        names = (word for node in (first, *page.ancestors(first))[:4] for word in tokens_of(node))
        has_picture = any(node.tag == "img" for node in page.subtree(first))
        pictures = ["images photos pictures fotos bilder"] * has_picture
        return fold(" ".join([*names, *headings[-1:], *pictures]))

    def scrollers(self) -> list[Node]:
        """What can be scrolled to move the list, innermost first; the top document comes last."""

        def scrolls(node: Node) -> bool:
            overflows = node.port and node.port.content_height > node.port.box.height + 1
            return bool(overflows) and (not node.is_element or node.style.overflow_y in SCROLLING)

        branch = (self.holder, *self.page.ancestors(self.holder))
        return [node for node in branch if scrolls(node) or (node.port and node.parent < 0)]

    def find_signals(self, node: Node, has_numbers: bool = False) -> Signals:
        """What in a node's place speaks against its being this list's; nothing if right below.

        Unlike a lone button, a pager with page numbers may well come after "Related searches".
        """
        if (box := node.box) is None:
            return {"in another widget": 1}
        within = {self._find_enclosure(up.id) for up in self.branch_of(node)}
        is_pager = self.is_in_named_pager(node)
        seen = self._whole if self.scrollers()[0].contains(node.id) else self.box
        gap = max(box.top - seen.bottom, seen.top - box.bottom)
        span = around([self.box, self.holder.box]) or self.box
        is_aside = box.right < span.left or span.right < box.left
        is_level = self.box.top < box.top and box.bottom < self.box.bottom
        is_detached = not is_pager and ("content" in within or not has_numbers)
        between = (one.box for one in self._headings if self._last < one.id < node.id)
        return {
            "in another widget": "widget" in within or self._turns_slides(node),
            "in a roomy pager" if is_pager else "among other content": "content" in within,
            "under another heading": is_detached
            and any(b and b.top >= self.box.bottom for b in between),
            "far away": min(max(gap - _NEAR, 0) / (_FAR - _NEAR), 1),
            "above the list": box.bottom <= self.box.top,
            "in a side column" if is_level else "off to one side": is_aside,
        }

    def _turns_slides(self, node: Node) -> bool:
        """A carousel's arrows and dots only show records that have been read with the rest."""
        if not (self._carousel and self._carousel.contains(node.id)):
            return False
        return all(one.attrs.get("href", "#")[:1] == "#" for one in self.page.subtree(node))

    @cached_property
    def _carousel(self) -> Node | None:
        """The frame around records that lie on top of one another, or wait to one side."""
        line = (self.holder, *self.page.ancestors(self.holder))[:4]
        above, boxes = [(up, up.box) for up in line if up.box], self._boxes
        views = (box for up, box in above if up.style.overflow_x in ("hidden", "clip"))
        are_aside = any(b.left >= v.right or b.right <= v.left for v in views for b in boxes)
        if not (above and boxes and (are_aside or 2 * len(set(boxes)) <= len(boxes))):
            return None
        slides = self.page.elements_in(self.holder)
        if any(one.tag == "div" and not (one.box or self.page.elements_in(one)) for one in slides):
            return None  # its slides are filled as it turns
        tallest = max(self._whole.height, above[0][1].height) + _BAR_HEIGHT
        return next((up for up, box in reversed(above) if box.height <= tallest), None)

    def is_beside(self, node: Node) -> bool:
        return weigh(self.find_signals(node)) > -1

    def is_after(self, node: Node) -> bool:
        below = node.box is not None and node.box.top >= self.box.bottom - 2
        return below or (node.id > self._last and self.holder.contains(node.id))

    def is_in_named_pager(self, node: Node) -> bool:
        return any(
            _PAGING & {*tokens_of(up), *up.attrs.get("aria-label", "").lower().split()}
            for up in self.branch_of(node)[:4]
        )

    def bar_of(self, node: Node) -> Node:
        """The strip that a control shares with its fellows."""
        branch = self.branch_of(node)[:4]
        strips = takewhile(lambda up: not up.box or up.box.height <= _BAR_HEIGHT, branch[1:])
        return [self.page.nodes[node.parent], *strips][-1]

    def find_row(self, control: Control, controls: Sequence[Control]) -> list[Control]:
        """The controls of its bar that are in line with it, in the order of reading."""
        bar, box = self.bar_of(control.node), control.box
        row = [c for c in controls if bar.contains(c.node.id)]
        row = [c for c in row if c.box.top < box.bottom and box.top < c.box.bottom]
        return sorted(row, key=lambda c: c.box.left, reverse=bar.style.direction == "rtl")

    def is_switched_off(self, control: Control, controls: Sequence[Control]) -> bool:
        """Among real links, a word that leads nowhere is one that is switched off."""
        node = control.node
        here = self.page.frames[node.frame].url
        is_inert = not (
            node.clickable or node.style.cursor == "pointer" or node.tag in ("button", "input")
        )
        has_links = any(one.href not in ("", here) for one in self.find_row(control, controls))
        return control.disabled or (is_inert and (has_links or not is_scripted(self.page)))

    def has_counter(self, node: Node) -> bool:
        return bool(_COUNTER.search(self._read_bar(node)))

    def has_caption(self, node: Node) -> bool:
        """Whether its bar has words of its own that are not about pages, such as "Bedrooms"."""
        loose = self._read_bar(node)
        is_about_pages = any(words.search(loose) for words in (PAGE, NEXT, BACK, RESULTS))
        return bool(
            ACTIONS.search(loose) or (re.search(r"[^\W\d]{2}", loose) and not is_about_pages)
        )

    def _read_bar(self, node: Node) -> str:
        """The folded text of its bar, but for that of controls."""
        return self._read_loose(self.bar_of(node).id)

    def _read_loose_text(self, number: int) -> str:
        bar, nodes = self.page.nodes[number], self.page.nodes
        texts = [] if bar.contains(self._first) else self.page.subtree(bar)
        shown = (one for one in texts if one.tag == TEXT and is_shown(one))
        loose = (one for one in shown if not _is_pressable(self.page, nodes[one.parent]))
        return fold(" ".join(word for one in loose for word in one.text.split()))

    def holds_list(self, node: Node) -> bool:
        return node.contains(self._first) and node.contains(self._last)

    def branch_of(self, node: Node) -> list[Node]:
        """The node and its ancestors, short of the first that also holds the list."""
        return [node, *takewhile(lambda up: not self.holds_list(up), self.page.ancestors(node))]


def find_stand_in(page: Snapshot, controls: Sequence[Control], signature: str) -> list[Node]:
    """For a list without records, an empty one right above the control with this signature."""
    for control in (one for one in reversed(controls) if one.signature == signature):
        branch = [control.node, *page.ancestors(control.node)][:-1]
        if not any(_find_enclosure(page, up) == "widget" for up in branch[:4]):
            strips = takewhile(lambda up: not up.box or up.box.height <= _BAR_HEIGHT, branch[1:4])
            holder = page.nodes[[control.node, *strips][-1].parent]
            top = control.box.top - 1
            line = Box(0, top, page.extent.right, top)
            return [replace(holder, parent=holder.id, end=holder.id + 1, box=line)]
    return []


def _is_pressable(page: Snapshot, node: Node) -> bool:
    is_choice = any(one.attrs.get("type") == "checkbox" for one in page.elements_in(node))
    return is_choice or node.tag in ("a", "button") or node.style.cursor == "pointer"


def _find_enclosure(page: Snapshot, node: Node) -> str:
    """Whether a box is a "widget", or has "content" that probably has controls of its own."""
    regions = set(regions_of(node, tokens_of(node)))
    if regions & _WIDGETS or "aria-roledescription" in node.attrs or node.style.opacity == "0":
        return "widget"
    if node.box is None or node.box.height <= _LINE_HEIGHT:
        return ""
    inside = [part for part in page.subtree(node) if is_shown(part)]
    tall = [(one, one.box) for one in inside if one.box and one.box.height > _LINE_HEIGHT]
    if any(one.port and one.port.content_width > 1.3 * one.port.box.width for one, _ in tall):
        return "widget"  # it slides sideways
    cards = [(one.parent, round(b.top), round(b.width), round(b.height)) for one, b in tall]
    has_cards = len(set(cards)) < len(cards) or any(one.tag == "img" for one, _ in tall)
    sentences = sum(part.tag == TEXT and len(part.text.split()) > 2 for part in inside)
    is_wordy = sentences >= 3 or any(part.tag in HEADINGS for part in inside)
    return "content" if has_cards or (is_wordy and node.box.height > _BAR_HEIGHT) else ""
