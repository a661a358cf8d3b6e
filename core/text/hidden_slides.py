"""Carousels that hide their other slides in place, and do not move them aside.

A hidden slide is read as its counterpart on show is. If it is not rendered, it also borrows that
one's styles and boxes, which is how and where it will appear.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from core.page.snapshot import TEXT, Node, Snapshot
from core.text.visibility.concealment import Reason
from core.text.visibility.pieces import NOT_TEXT, Visibility
from core.text.visibility.traits import INLINE_TAGS

_IN_PLACE = (Reason.NOT_DISPLAYED, Reason.INVISIBLE, Reason.FADED, Reason.COVERED)
_CAROUSEL = re.compile(r"(?i:carousel|slide(?:r|s|show)?)(?![a-z])")
_OTHER_SWITCH = re.compile(r"(?i:\b(?:tab|tabpanel|pane|page|step)s?\b)")
_HIDING_STYLE = re.compile(
    r"display: ?none|visibility: ?hidden|(?:font-size|opacity): ?0(?![.\d])|(?<!-)color: ?transp"
)
_NAMING = ("class", "id", "aria-roledescription")
_LEVELS = 3  # from a track up to its carousel
_FEWEST = 3  # slides of a carousel that its markup does not name
_ALIKE = 0.5  # the share of their kinds of element that two slides have in common
_MOST_NODES = 300  # around a track, among which its controls are


def declares_hidden(node: Node) -> bool:
    """Whether an element's own attributes hide it, which is all to tell if it is not rendered."""
    return "hidden" in node.attrs or _HIDING_STYLE.search(node.attrs.get("style", "")) is not None


class HiddenSlides:
    def __init__(self, page: Snapshot, visibility: Visibility) -> None:
        self._page, self._visibility = page, visibility
        self.nodes: dict[int, Node] = {}  # by id: what the slides will show
        self.unread: list[Node] = []  # what may be slides, but is not surely
        for track, hidden in self._find_hidden().items():
            if track not in self.nodes:
                self._add_track(page.nodes[track], hidden)

    @property
    def page(self) -> Snapshot:
        """The page, with the styles and boxes that slides have borrowed."""
        page, own = self._page, self.nodes
        return replace(page, nodes=[own.get(n.id, n) for n in page.nodes]) if own else page

    def has_empty_slides(self, slide: Node) -> bool:
        """Whether it is in a carousel that fills its other slides only as they come into view."""
        if slide.parent < 0 or not self._is_named(slide):
            return False
        others = self._page.elements_in(self._page.nodes[slide.parent])
        empty = (
            one for one in others if one.attrs.get("class") and not self._page.elements_in(one)
        )
        return any(
            not one.box and _is_kin(one, slide) and not contents_of(self._page, one)
            for one in empty
        )

    def _find_hidden(self) -> dict[int, set[int]]:
        """By their parent: the elements that hide a text in place."""
        nodes, found = self._page.nodes, defaultdict(set)
        for number, pieces in self._visibility.pieces.items():
            if (hidden := pieces[0].hidden) and hidden.reason in _IN_PLACE and not hidden.by_pixels:
                node = nodes[hidden.culprit]
                if hidden.reason == Reason.COVERED:
                    node = nodes[number]
                    while node.parent > 0 and not nodes[node.parent].contains(hidden.culprit):
                        node = nodes[node.parent]
                if node.is_element and node.end - node.id > 2 and not self._shows_text(node):
                    found[node.parent].add(node.id)
        return found

    def _add_track(self, track: Node, hidden: set[int]) -> None:
        children = self._page.elements_in(track)
        first = self._page.nodes[min(hidden)]
        shown = [one for one in children if _is_kin(one, first) and self._shows_text(one)]
        slides = [one for one in children if one.id in hidden and shown and _is_kin(one, shown[0])]
        if not slides:
            return
        model = shown[0]
        is_sure = self._is_named(model) or self._acts_as_carousel(shown, slides)
        if is_sure is None:
            return
        seen, parts = {contents_of(self._page, one) for one in shown}, self._parts_of(model)
        for slide in slides:
            if (contents := contents_of(self._page, slide)) in seen:
                continue  # a carousel that runs in a loop repeats its ends
            seen.add(contents)
            own = self._parts_of(slide)
            is_alike = len(own & parts) >= _ALIKE * len(own | parts)
            if is_sure and is_alike:
                self._reveal(slide, model)
            elif is_sure or is_alike:
                self.unread.append(slide)

    def _is_named(self, slide: Node) -> bool:
        line = (slide, *islice(self._page.ancestors(slide), _LEVELS + 1))
        names = (node.attrs.get(key, "") for node in line for key in _NAMING)
        return any(map(_CAROUSEL.search, names))

    def _acts_as_carousel(self, shown: list[Node], hidden: list[Node]) -> bool | None:
        """None for tabs, pages and what a filter has taken out; False if nothing tells."""
        model, count = shown[0], len(hidden) + 1
        names = " ".join(model.attrs.get(key, "") for key in ("class", "role")).replace("_", " ")
        if len(shown) > 1 or count < _FEWEST or _OTHER_SWITCH.search(names):
            return None
        worded, bare = Counter[int](), Counter[int]()
        for node in self._around([model, *hidden]):
            if self._shows_words(node):
                worded[node.parent] += 1
            elif node.tag == "button" or node.clickable or node.style.cursor == "pointer":
                bare[node.parent] += node.tag != "input" and node.attrs.get("href", "#")[:1] == "#"
        if count in worded.values():
            return None  # each has its label
        is_stacked = model.box and all(
            one.box and 2 * (one.box & model.box).area > model.box.area for one in hidden
        )
        return bool(is_stacked) or not {2, count}.isdisjoint(bare.values())  # arrows, or dots

    def _around(self, slides: list[Node]) -> Iterator[Node]:
        """The elements on show beside a track, and in it beside its slides."""
        nodes, skipped = self._page.nodes, {slide.id for slide in slides}
        track = frame = nodes[slides[0].parent]
        for frame in islice(self._page.ancestors(track), _LEVELS):
            if len(frame.children) > 1:
                break
        number = max(frame.id, track.id - _MOST_NODES)
        while number < min(frame.end, track.end + _MOST_NODES):
            node = nodes[number]
            number = node.end if number in skipped else number + 1
            if node.is_element and node.box and node.id not in skipped:
                yield node

    def _reveal(self, slide: Node, model: Node) -> None:
        nodes, is_rendered = self._page.nodes, slide.box is not None
        waiting: list[tuple[Node, Node | None]] = [(slide, model)]
        while waiting:
            node, twin = waiting.pop()
            self.nodes[node.id] = node if is_rendered else self._dress(node, twin)
            children = [nodes[number] for number in node.children]
            for child, other in zip(children, self._pair(children, twin), strict=True):
                if self._will_show(child, other, slide):
                    waiting.append((child, other))

    def _pair(self, children: list[Node], twin: Node | None) -> Iterator[Node | None]:
        """For each, the child of the twin that plays its part."""
        others: dict[tuple[str, str], list[Node]] = defaultdict(list)
        for other in (self._page.nodes[number] for number in (twin.children if twin else ())):
            if not other.text.isspace():
                others[_part_of(other)].append(other)
        for child in children:
            alike = [] if child.text.isspace() else others[_part_of(child)]
            yield alike.pop(0) if len(alike) > 1 else next(iter(alike), None)

    def _will_show(self, node: Node, twin: Node | None, slide: Node) -> bool:
        if node.tag in NOT_TEXT or (slide.box and node.style.display == "none"):
            return False
        if twin is None:
            is_faded = node.is_element and node.style.opacity == "0"
            is_invisible = node.box and node.style.visibility != slide.style.visibility
            return not (declares_hidden(node) or is_faded or is_invisible)
        if pieces := self._visibility.pieces.get(twin.id):
            return any(not one.hidden or one.hidden.spares_content() for one in pieces)
        is_shown = twin.style.display != "none" and not self._visibility.why_hidden(twin)
        return is_shown and (slide.box is not None or not declares_hidden(node))

    def _dress(self, node: Node, twin: Node | None) -> Node:
        if twin:
            return replace(node, style=twin.style, box=twin.box)
        parent = self.nodes[node.parent]
        display = "inline" if node.tag in INLINE_TAGS else "block"
        style = parent.style if node.tag == TEXT else replace(parent.style, display=display)
        return replace(node, style=style, box=parent.box)

    def _shows_text(self, node: Node) -> bool:
        return node.style.display != "none" and any(map(str.strip, self._shown_texts(node)))

    def _shows_words(self, node: Node) -> bool:
        return any(any(map(str.isalnum, text)) for text in self._shown_texts(node))

    def _shown_texts(self, node: Node) -> Iterator[str]:
        pieces = self._visibility.pieces
        inner = (one for number in range(node.id, node.end) for one in pieces.get(number, ()))
        return (one.text for one in inner if not one.hidden or one.hidden.spares_content())

    def _parts_of(self, slide: Node) -> set[tuple[str, str]]:
        return {_part_of(node) for node in self._page.subtree(slide)[1:] if node.is_element}


def contents_of(page: Snapshot, slide: Node) -> tuple[str, ...]:
    """Equal for a slide and its copy."""
    inner = (node for node in page.subtree(slide) if node.tag[0] != ":")
    return tuple(filter(None, (one.text.strip() or one.attrs.get("href", "") for one in inner)))


def _part_of(node: Node) -> tuple[str, str]:
    return node.tag, node.attrs.get("class", "").strip().partition(" ")[0]


def _is_kin(one: Node, other: Node) -> bool:
    """The slide on show may have a class more, or its hidden ones may."""
    own, others = (set(node.attrs.get("class", "").split()) for node in (one, other))
    return one.tag == other.tag and (not own.isdisjoint(others) or not (own and others))
