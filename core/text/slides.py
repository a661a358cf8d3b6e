"""What waits beside an opening until a script slides it in: a carousel's slides, a grid's cells."""

from itertools import pairwise, takewhile

from core.page.snapshot import Node, Snapshot
from core.text.visibility.concealment import Concealment, Reason
from core.text.visibility.pieces import Visibility

_FEWEST = 3
_OUT_OF_VIEW = (Reason.CLIPPED, Reason.OFF_SCREEN)


class Slides:
    def __init__(self, page: Snapshot, visibility: Visibility) -> None:
        self._page = page
        self.waiting: set[int] = set()  # the slides that are mostly out of view
        self._slides: dict[int, Node] = {}  # by each node in them
        seen: set[int] = set()
        for number, pieces in visibility.pieces.items():
            hidden = pieces[-1].hidden or pieces[0].hidden
            if hidden and hidden.reason in _OUT_OF_VIEW:
                for track in takewhile(
                    lambda n: n.id not in seen, page.ancestors(page.nodes[number])
                ):
                    seen.add(track.id)
                    if len(track.children) >= _FEWEST:
                        self._add(track)

    def spares(self, node: Node, hidden: Concealment) -> bool:
        """Whether the node is hidden only because its slide is not in view."""
        slide = self._slides.get(node.id)
        if not (slide and slide.box and node.box and (slide.box & node.box).area):
            return False
        is_cut_inside = hidden.reason == Reason.CLIPPED and slide.contains(hidden.culprit)
        return hidden.reason in _OUT_OF_VIEW and not is_cut_inside

    def _add(self, track: Node) -> None:
        """Its children are slides if they stand in one row that passes an opening."""
        around = (n for n in (track, *self._page.ancestors(track)) if n.is_element)
        view = next((n.box for n in around if n.style.overflow_x != "visible"), None)
        children = self._page.elements_in(track)
        slides = [(n, n.box) for n in children if n.box and n.box.width >= 10]
        slides.sort(key=lambda pair: pair[1].left)
        if view is None or len(slides) < _FEWEST:
            return
        shown = [
            node for node, box in slides if 2 * (box & view).width > min(box.width, view.width)
        ]
        is_row = all(
            one.tag == other.tag
            and other.style.display != "inline"
            and a.left < b.left < a.right + max(a.width, 50)
            and max(a.top, view.top) < min(b.bottom, view.bottom)
            for (one, a), (other, b) in pairwise(slides)
        )
        if not (is_row and 0 < len(shown) < len(slides)):
            return
        nodes = [node for node, _ in slides]
        is_only_row = view.height < 2 * slides[0][1].height and track.tag != "tr"
        for slide in self._without_copies(nodes, shown) if is_only_row else nodes:
            self._slides |= dict.fromkeys(range(slide.id, slide.end), slide)
            if slide not in shown:
                self.waiting.add(slide.id)

    def _without_copies(self, slides: list[Node], shown: list[Node]) -> list[Node]:
        """A carousel that runs in a loop repeats its ends."""
        start, originals = slides.index(shown[0]), dict[tuple[str, ...], Node]()
        for slide in slides[start:] + slides[:start]:
            inner = self._page.subtree(slide)
            contents = (one.text.strip() or one.attrs.get("href", "") for one in inner)
            originals.setdefault(tuple(filter(None, contents)), slide)
        return list(originals.values())
