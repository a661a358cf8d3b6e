"""The sheets of colour and the pictures that lie under and over a place on the page."""

from __future__ import annotations

from collections import defaultdict

from msgspec import Struct
from msgspec.structs import replace

from core.page.geometry import Box
from core.page.snapshot import DOCUMENT, TEXT, Node
from core.text.visibility.clipping import EVERYWHERE, Space, reach_of, sweep_area
from core.text.visibility.colour import CLEAR, Colour, colour_of, colours_in
from core.text.visibility.scene import BLOCKS, INLINES, OWN_BACKGROUND, Order, Scene
from core.text.visibility.traits import traits_of

PICTURES = frozenset(("img", "canvas", "video", "embed", "object", "image"))
_SHAPES = frozenset(("rect", "circle", "ellipse", "polygon", "path", "use"))
_DARK_CANVAS: Colour = (18, 18, 18, 1)
_BAND, _TALL_BAND = 32, 2048


class Sheet(Struct, frozen=True, gc=False):
    """Something painted that can back text or cover it."""

    node: Node
    box: Box
    order: Order
    space: Space
    colour: Colour
    alpha: float
    sure: bool  # it is that colour all over its box; if not, only pixels can tell
    stops: tuple[Colour, ...] = ()  # of a gradient, if that is all that makes it unsure
    pinned: bool = False
    rounded: bool = False
    filled: bool = False  # opaque all over, though in several colours


class Sheets:
    """Indexed by space and by horizontal band, so that a look-up does not grow with the page."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._bands: defaultdict[tuple[Space, int, int], list[Sheet]] = defaultdict(list)
        self._wide: defaultdict[Space, list[Sheet]] = defaultdict(list)
        self._known: set[Space] = set()
        self._resting: defaultdict[Space | None, list[Space]] = defaultdict(list)
        self._canvases: set[int] = set()
        for node, state in zip(scene.page.nodes, scene.states, strict=True):
            if node.box is None or node.tag == TEXT or state.veil is not None:
                continue
            if node.tag == DOCUMENT:
                self._add_canvas(node)
            elif (
                traits_of(node.style).paints
                or node.tag in PICTURES
                or node.tag in _SHAPES
                or node.port
            ):
                self._add_element(node, node.box)

    def across(self, box: Box, space: Space) -> list[Sheet]:
        """The sheets of one space that cross the middle of a line of text."""
        y, left, right = (box.top + box.bottom) / 2, box.left, box.right
        bands, found = self._bands, []
        for sheets in (
            self._wide.get(space),
            bands.get((space, _TALL_BAND, int(y // _TALL_BAND))),
            bands.get((space, _BAND, int(y // _BAND))),
        ):
            for sheet in sheets or ():
                edge = sheet.box
                if edge.top <= y < edge.bottom and edge.left < right and edge.right > left:
                    found.append(sheet)
        return found

    def outside(self, box: Box, space: Space) -> list[tuple[Sheet, Box]]:
        """Sheets that stay put while a box scrolls, each with the stretch that the box sweeps."""
        found = []
        while space.outer is not None:
            box, space = sweep_area(box, space), space.outer
            if space in self._known:
                found += [(sheet, box) for sheet in self.across(box, space)]
        return found

    def inside(self, box: Box, space: Space) -> list[tuple[Sheet, Box]]:
        """Sheets that scroll past a fixed box, each with the stretch that passes the box."""
        found = []
        for inner in self._known:
            if inner.outer is space and inner.opening.contains(box):
                stretch = reach_of(box, inner.travel)
                found += [(sheet, stretch) for sheet in self.across(stretch, inner)]
        return found

    def resting(self, box: Box, space: Space) -> list[Sheet]:
        """Those of sticky bars from under which no scrolling brings the box out."""
        bars = self._resting.get(space, ())
        return [replace(sheet, pinned=True) for bar in bars for sheet in self.across(box, bar)]

    def passing(self, box: Box, space: Space) -> list[Sheet]:
        """Sheets of other spaces that are at the same spot for now, until something scrolls."""
        return [
            sheet
            for other in self._known
            if other is not space and (other.opening & box).area
            for sheet in self.across(box, other)
        ]

    def _add_canvas(self, document: Node) -> None:
        scene = self._scene
        root, body = scene.canvas_of(document)
        source = root if traits_of(root.style).paints else body
        self._canvases.add(source.id)
        state = scene.states[document.id]
        order, space = (*state.order, OWN_BACKGROUND), state.fixed.space
        box = state.fixed.clip.open if document.id else EVERYWHERE
        sheet = Sheet(root, box, order, space, _DARK_CANVAS, state.alpha, sure=True)
        schemes = root.style.color_scheme.split()
        if schemes[-1:] == ["dark"] and "light" not in schemes:
            self._add(sheet)
        if traits_of(source.style).paints:
            self._add_background(replace(sheet, node=source, order=(*order, 1)))

    def _add_element(self, node: Node, box: Box) -> None:
        if node.style.visibility != "visible" or node.id in self._canvases:
            return
        scene, traits = self._scene, traits_of(node.style)
        state, place = scene.states[node.id], scene.clip_context_of(node)
        has_own_order = state.order != scene.states[node.parent].order
        phase = OWN_BACKGROUND if has_own_order else INLINES if traits.inline else BLOCKS
        order, content = (*state.order, phase, node.id), (*state.order, INLINES, node.id)
        sure = not (state.slanted or state.unpredictable)
        sheet = Sheet(node, box & place.clip.open, order, place.space, CLEAR, state.alpha, False)
        if (reach := traits.frame_reach) is not None:
            wider = Box(box.left - reach, box.top - reach, box.right + reach, box.bottom + reach)
            self._add(replace(sheet, box=wider & place.clip.open))
        if traits.paints:
            self._add_background(replace(sheet, sure=sure, pinned=place.pinned))
        if node.port and has_own_order:  # what scrolls in it may cover what lies beneath it
            self._add(replace(sheet, order=(*order, 0), stops=(CLEAR,)))
        if node.tag in PICTURES:
            self._add(replace(sheet, order=content, pinned=place.pinned))
        elif node.tag in _SHAPES and (fill := node.style.fill) != "none":
            sure &= node.tag == "rect" and "url(" not in fill
            alpha = state.alpha * float(node.style.fill_opacity)
            shape = replace(sheet, order=content, alpha=alpha, sure=sure)
            self._add(replace(shape, colour=colour_of(fill), stops=colours_in(fill)))

    def _add_background(self, area: Sheet) -> None:
        style = area.node.style
        # Of an inline that wraps, the box also holds other text.
        inside = self._scene.page.subtree(area.node) if style.display == "inline" else ()
        sure = area.sure and all(len(inner.lines) < 2 for inner in inside)
        colour, area = traits_of(style).background, replace(area, rounded=traits_of(style).rounded)
        if colour[3] or style.backdrop_filter != "none":
            self._add(replace(area, colour=colour, sure=sure, stops=(colour,)))
        if style.background_image != "none":
            stops = () if "url(" in style.background_image else colours_in(style.background_image)
            is_opaque = min((stop[3] for stop in stops), default=0) * area.alpha == 1
            filled = sure and is_opaque and style.background_size in ("auto", "cover")
            image = replace(area, order=(*area.order, 1), colour=CLEAR, sure=False)
            self._add(replace(image, stops=stops, filled=filled))

    def _add(self, sheet: Sheet) -> None:
        box, space = sheet.box, sheet.space
        if box.width < 2 or box.height < 2:
            return
        if space not in self._known and space.is_resting:
            self._resting[space.outer].append(space)
        self._known.add(space)
        size = _BAND if box.height < _TALL_BAND else _TALL_BAND
        if box.height > _TALL_BAND * 64:
            self._wide[space].append(sheet)
            return
        for band in range(int(box.top // size), int(box.bottom // size) + 1):
            self._bands[space, size, band].append(sheet)
