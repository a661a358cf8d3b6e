"""The sheets of colour and the pictures that lie under and over a place on the page."""

from __future__ import annotations

from collections import defaultdict

from msgspec import Struct

from core.page.geometry import Box
from core.page.snapshot import DOCUMENT, TEXT, Node
from core.text.visibility.clipping import EVERYWHERE, Space, swept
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
        self._canvases: set[int] = set()
        for node, setting in zip(scene.page.nodes, scene.settings, strict=True):
            if node.box is None or node.tag == TEXT or setting.veil is not None:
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
            box, space = swept(box, space), space.outer
            if space in self._known:
                found += [(sheet, box) for sheet in self.across(box, space)]
        return found

    def inside(self, box: Box, space: Space) -> list[tuple[Sheet, Box]]:
        """Sheets that scroll past a fixed box, each with the stretch that passes the box."""
        found = []
        for inner in self._known:
            if inner.outer is space and inner.opening.contains(box):
                far = inner.travel
                stretch = Box(
                    box.left - far.right,
                    box.top - far.bottom,
                    box.right - far.left,
                    box.bottom - far.top,
                )
                found += [(sheet, stretch) for sheet in self.across(stretch, inner)]
        return found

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
        setting = scene.settings[document.id]
        order, space = (*setting.order, OWN_BACKGROUND), setting.fixed.space
        box = setting.fixed.clip.open if document.id else EVERYWHERE
        if (
            root.style.color_scheme.split()[-1:] == ["dark"]
            and "light" not in root.style.color_scheme
        ):
            self._add(Sheet(root, box, order, space, _DARK_CANVAS, setting.alpha, sure=True))
        if traits_of(source.style).paints:
            self._add_background(source, box, (*order, 1), space, setting.alpha, False, True)

    def _add_element(self, node: Node, box: Box) -> None:
        if node.style.visibility != "visible" or node.id in self._canvases:
            return
        scene, traits = self._scene, traits_of(node.style)
        setting, place = scene.settings[node.id], scene.place_of(node)
        has_own_order = setting.order != scene.settings[node.parent].order
        phase = OWN_BACKGROUND if has_own_order else INLINES if traits.inline else BLOCKS
        order, content = (*setting.order, phase, node.id), (*setting.order, INLINES, node.id)
        seen, space, alpha = box & place.clip.open, place.space, setting.alpha
        sure = not (setting.slanted or setting.unpredictable)
        if (reach := traits.frame_reach) is not None:
            wider = Box(box.left - reach, box.top - reach, box.right + reach, box.bottom + reach)
            self._add(Sheet(node, wider & place.clip.open, order, space, CLEAR, alpha, sure=False))
        if traits.paints:
            self._add_background(node, seen, order, space, alpha, place.pinned, sure)
        if node.port and has_own_order:  # what scrolls in it may cover what lies beneath it
            self._add(Sheet(node, seen, (*order, 0), space, CLEAR, alpha, False, (CLEAR,)))
        if node.tag in PICTURES:
            self._add(Sheet(node, seen, content, space, CLEAR, alpha, False, (), place.pinned))
        elif node.tag in _SHAPES and node.style.fill != "none":
            sure &= node.tag == "rect" and "url(" not in node.style.fill
            alpha *= float(node.style.fill_opacity)
            fill = colours_in(node.style.fill)
            self._add(
                Sheet(node, seen, content, space, colour_of(node.style.fill), alpha, sure, fill)
            )

    def _add_background(
        self,
        node: Node,
        box: Box,
        order: Order,
        space: Space,
        alpha: float,
        pinned: bool,
        sure: bool,
    ) -> None:
        style = node.style
        # Of an inline that wraps, the box also holds other text.
        sure &= style.display != "inline" or all(
            len(inner.lines) < 2 for inner in self._scene.page.subtree(node)
        )
        colour, rounded = traits_of(style).background, traits_of(style).rounded
        if colour[3] or style.backdrop_filter != "none":
            self._add(
                Sheet(node, box, order, space, colour, alpha, sure, (colour,), pinned, rounded)
            )
        if style.background_image != "none":
            stops = () if "url(" in style.background_image else colours_in(style.background_image)
            filled = (
                sure
                and style.background_size in ("auto", "cover")
                and min((c[3] for c in stops), default=0) * alpha == 1
            )
            self._add(
                Sheet(
                    node,
                    box,
                    (*order, 1),
                    space,
                    CLEAR,
                    alpha,
                    False,
                    stops,
                    pinned,
                    traits_of(style).rounded,
                    filled,
                )
            )

    def _add(self, sheet: Sheet) -> None:
        box, space = sheet.box, sheet.space
        if box.width < 2 or box.height < 2:
            return
        self._known.add(space)
        size = _BAND if box.height < _TALL_BAND else _TALL_BAND
        if box.height > _TALL_BAND * 64:
            self._wide[space].append(sheet)
            return
        for band in range(int(box.top // size), int(box.bottom // size) + 1):
            self._bands[space, size, band].append(sheet)
