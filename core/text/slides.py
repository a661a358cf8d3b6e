"""What waits outside an opening until a script slides it in.

Such are the slides of a carousel, the headers and frozen columns that follow a grid's body, and the
rows of a list that imitates scrolling.
"""

import re
from functools import cached_property
from itertools import islice, pairwise, takewhile

from core.page.capture import SCROLLING
from core.page.geometry import Box
from core.page.snapshot import Node, Snapshot
from core.text.hidden_slides import contents_of
from core.text.visibility.concealment import Concealment, Reason
from core.text.visibility.pieces import Visibility

_FEWEST = 3
_THIN = 10  # pixels; a narrower box is a handle or a filler
_TOUCH = 3
_MOVING = re.compile("scroll|carousel|slider", re.IGNORECASE)
_OUT_OF_VIEW = (Reason.CLIPPED, Reason.OFF_SCREEN)


class Slides:
    def __init__(self, page: Snapshot, visibility: Visibility) -> None:
        self._page = page
        self.waiting: set[int] = set()  # the slides of carousels that are mostly out of view
        self._slides: dict[int, Node] = {}  # by each node in them
        seen: set[int] = set()
        for number, pieces in visibility.pieces.items():
            if any(piece.hidden and piece.hidden.reason in _OUT_OF_VIEW for piece in pieces):
                above = page.ancestors(page.nodes[number])
                for track in takewhile(lambda node: node.id not in seen, above):
                    seen.add(track.id)
                    for slide in self._find_slides(track):
                        self._slides |= dict.fromkeys(range(slide.id, slide.end), slide)

    def spares(self, node: Node, hidden: Concealment) -> bool:
        """Whether the node is hidden only because its slide is not in view."""
        slide = self._slides.get(node.id)
        if not (slide and slide.box and node.box and (slide.box & node.box).area):
            return False
        is_cut_inside = hidden.reason == Reason.CLIPPED and slide.contains(hidden.culprit)
        return hidden.reason in _OUT_OF_VIEW and not is_cut_inside

    def is_at_edge(self, node: Node, cut: Concealment) -> bool:
        """Whether the node is cut only because its slide is partly out of view."""
        slide = self._slides.get(node.id)
        return slide is not None and not slide.contains(cut.culprit)

    def _find_slides(self, track: Node) -> list[Node]:
        children = self._page.elements_in(track)
        boxed = [(node, node.box) for node in children if node.box and node.box.width >= _THIN]
        if len(boxed) < _FEWEST or (view := self._find_opening(track)) is None:
            return []
        if len({round(box.left) for _, box in boxed}) == 1:
            is_moved = self._follows_scroller(track, view) or self._imitates_scrolling(boxed, view)
            return children if is_moved else []
        boxed.sort(key=lambda pair: pair[1].left)
        shown = [node for node, box in boxed if 2 * (box & view).width > min(box.width, view.width)]
        is_row = all(
            one.tag == other.tag
            and other.style.display != "inline"
            and a.left < b.left < a.right + max(a.width, 50)
            and max(a.top, view.top) < min(b.bottom, view.bottom)
            for (one, a), (other, b) in pairwise(boxed)
        )
        if not (is_row and shown):
            return []
        slides = [node for node, _ in boxed]
        if view.height < 2 * boxed[0][1].height and track.tag != "tr":  # the only row in view
            slides = self._without_copies(slides, shown[0])
        self.waiting |= {slide.id for slide in slides} - {slide.id for slide in shown}
        return slides

    def _find_opening(self, track: Node) -> Box | None:
        """What the elements around it leave in view, up to one that the user can scroll."""
        view = None
        for node in (track, *self._page.ancestors(track)):
            sides = {node.style.overflow_x, node.style.overflow_y}
            if not node.is_element or sides <= set(SCROLLING):
                break
            if node.box and sides != {"visible"}:
                view = node.box & (view or node.box)
        return view

    def _follows_scroller(self, track: Node, view: Box) -> bool:
        """Whether it is level with a box that scrolls up and down, and at one of its sides."""
        return any(
            abs(box.top - view.top) <= _TOUCH
            and min(abs(a - b) for a in (box.left, box.right) for b in (view.left, view.right))
            <= _TOUCH
            for node in self._scrollers
            if (box := node.box) and not (node.contains(track.id) or track.contains(node.id))
        )

    def _imitates_scrolling(self, rows: list[tuple[Node, Box]], view: Box) -> bool:
        """Whether like rows run on past the opening, and are a grid's or are said to move."""
        are_in_view = {view.top < box.bottom and box.top < view.bottom for _, box in rows}
        if len(are_in_view) < 2 or not view.area or len({node.tag for node, _ in rows}) > 1:
            return False
        first = rows[0][0]
        above = list(islice(self._page.ancestors(first), 3))
        near = [*above, *self._page.elements_in(above[1])]
        names = (node.attrs.get(key, "") for node in near for key in ("class", "role"))
        return first.attrs.get("role") == "row" or any(map(_MOVING.search, names))

    @cached_property
    def _scrollers(self) -> list[Node]:
        return [n for n in self._page.nodes if n.port and n.style.overflow_y in SCROLLING]

    def _without_copies(self, slides: list[Node], first: Node) -> list[Node]:
        """A carousel that runs in a loop repeats its ends."""
        start, originals = slides.index(first), dict[tuple[str, ...], Node]()
        for slide in slides[start:] + slides[:start]:
            originals.setdefault(contents_of(self._page, slide), slide)
        return list(originals.values())
