"""One walk down the page that tells how each node is clipped, faded and stacked."""

from __future__ import annotations

from copy import copy
from functools import cached_property

from msgspec import Struct

from core.page.geometry import Box
from core.page.snapshot import DOCUMENT, TEXT, Node, Snapshot
from core.page.style import UNRENDERED, Style
from core.text.visibility import shapes
from core.text.visibility.clipping import (
    EVERYWHERE,
    Clip,
    ClipContext,
    Space,
    inside_overflow,
    is_resting,
    overflow_box,
)
from core.text.visibility.concealment import Category, Concealment, Reason
from core.text.visibility.traits import Traits, traits_of

Order = tuple[int, ...]  # what compares greater is painted later
# The phases in which CSS paints the content of one layer.
OWN_BACKGROUND, BELOW, BLOCKS, FLOATS, INLINES = range(5)
BEHIND = -1  # in a 3D scene, further away than the layer itself
NEARLY_CLEAR = 0.05

_FALLBACK_HOLDERS = ("canvas", "video", "audio", "object", "progress", "meter")
_DEFINITIONS = ("symbol", "mask", "clippath", "pattern", "marker")
# Elements that matter whatever their style is.
_SPECIAL = frozenset((DOCUMENT, "html", "body", "svg"))


class PaintState(Struct, gc=False):
    """The circumstances of an element's content. Plain elements share their parent's."""

    own: ClipContext  # of the element that made this state
    flow: ClipContext
    absolute: ClipContext
    fixed: ClipContext
    owner: int = 0
    veil: Concealment | None = None  # hides all of the content
    alpha: float = 1.0
    fader: int = 0  # the element that last lowered alpha
    blur: float = 0.0
    blurrer: int = 0
    unpredictable: int = 0  # an element whose effect only pixels can tell
    slanted: bool = False
    flipped: bool = False
    text_background: int = 0  # the element whose background fills the letters
    order: Order = ()
    layer_base: Order = ()  # what the order of a layer further down starts with
    context: Order = ()  # the order of the nearest stacking context


class Scene:
    def __init__(self, page: Snapshot) -> None:
        self.page = page
        outside = ClipContext(Clip(EVERYWHERE), Space(-1))
        self._outside = PaintState(outside, outside, outside, outside)
        self.states: list[PaintState] = []
        self._walk()

    def clip_context_of(self, node: Node) -> ClipContext:
        """Where a node's own box is, as opposed to its content."""
        state = self.states[node.id]
        return state.own if state.owner == node.id else state.flow

    def canvas_of(self, document: Node) -> tuple[Node, Node]:
        """The root element and the body, whose background and overflow go to the viewport."""
        root = next(iter(self.page.elements_in(document)), document)
        return root, next((n for n in self.page.elements_in(root) if n.tag == "body"), root)

    def _walk(self) -> None:
        nodes, states = self.page.nodes, self.states
        states.append(self._document(nodes[0], self._outside))
        for node in nodes[1:]:
            state, parent, tag = states[node.parent], nodes[node.parent], node.tag
            if node.style.position != "static" and _is_in_top_layer(node):
                state = states[self.page.frames[node.frame].root]
            if state.veil is not None:
                pass
            elif tag == DOCUMENT:
                state = self._document(node, state)
            elif node.style is UNRENDERED or node.style.display == "none":
                state = _with_veil(state, node, _why_unrendered(node, parent))
            elif parent.tag == "details" and "open" not in parent.attrs and tag != "summary":
                state = state if tag[0] == ":" else _with_veil(state, node, _why_closed(parent))
            elif tag != TEXT and node.box is not None:
                traits = traits_of(node.style)
                if veil := self._never_painted(node, parent):
                    state = _with_veil(state, node, veil)
                elif not traits.plain or tag in _SPECIAL or traits_of(parent.style).arranges:
                    state = self._element(node, node.box, traits, state)
            states.append(state)

    def _never_painted(self, node: Node, parent: Node) -> Concealment | None:
        """Of elements that have a box all the same."""
        if node.style.display == "table-cell" and node.box and node.box.width == 0:
            return Concealment(Reason.INVISIBLE, Category.INTERFACE, node.id, "a collapsed column")
        is_definition = node.tag in _DEFINITIONS or parent.tag == "defs"
        if is_definition and f"#{node.attrs.get('id')}" not in self._drawn_definitions:
            return Concealment(
                Reason.NOT_DISPLAYED, Category.INTERFACE, node.id, "an SVG definition"
            )
        return None

    @cached_property
    def _drawn_definitions(self) -> set[str]:
        """The SVG definitions that a <use> draws."""
        uses = (node.attrs for node in self.page.nodes if node.tag == "use" and node.box)
        return {attrs.get("href") or attrs.get("xlink:href", "") for attrs in uses}

    def _document(self, node: Node, outer: PaintState) -> PaintState:
        nodes = self.page.nodes
        owner = nodes[max(node.parent, 0)]
        if owner.style.visibility != "visible" or node.box is None:
            return _with_veil(outer, node, why_invisible(self.page, owner))
        root, body = self.canvas_of(node)
        style = (root if traits_of(root.style).overflow else body).style
        is_locked = owner.attrs.get("scrolling", "").lower() in ("no", "off", "noscroll")
        x, y = (
            "hidden" if is_locked else value.replace("visible", "auto")
            for value in (style.overflow_x, style.overflow_y)
        )
        # Only the writing direction of the body, not its flex flow, reaches the viewport.
        flow = Style(direction=body.style.direction, writing_mode=body.style.writing_mode)
        state = copy(outer)
        state.owner, state.own = node.id, outer.flow
        viewport = outer.flow.within(node.box, owner.id, "width and height")
        state.fixed = ClipContext(viewport.clip, viewport.space, pinned=True)
        state.flow = state.absolute = inside_overflow(outer.flow, node, node.box, x, y, flow)
        state.order = state.layer_base = state.context = (*outer.order, INLINES, node.id)
        return state

    def _element(self, node: Node, box: Box, traits: Traits, outer: PaintState) -> PaintState:
        style = node.style
        state = copy(outer)
        state.owner = node.id
        self._clip(node, box, traits, state)
        self._stack(node, traits, state)
        if traits.alpha < 1:
            state.alpha, state.fader = outer.alpha * traits.alpha, node.id
        if traits.blur:
            state.blur, state.blurrer = outer.blur + traits.blur, node.id
        # The box of an <svg> within another is that of its content, not of its viewport.
        if traits.unpredictable or (
            node.tag == "svg" and self.page.nodes[node.parent].tag in ("svg", "g")
        ):
            state.unpredictable = node.id
        state.slanted |= traits.slanted
        if traits.text_background:
            state.text_background = node.id
        flipped = outer.flipped != traits.flips
        state.flipped = flipped and style.transform_style != "flat"
        state.veil = _veil(node, traits, state.alpha, flipped)
        return state

    def _clip(self, node: Node, box: Box, traits: Traits, state: PaintState) -> None:
        style, position = node.style, node.style.position
        place = {"absolute": state.absolute, "fixed": state.fixed}.get(position, state.flow)
        if position == "sticky":
            space = Space(node.id, place.space, is_resting=is_resting(box, place.space))
            place = ClipContext(place.clip, space, place.pinned)
        cuts = []  # unlike overflow, these reach descendants in any containing block
        if style.clip != "auto" and position in ("absolute", "fixed"):
            cuts.append((shapes.clip_rect(style.clip, box), f"clip: {style.clip}"))
        if style.clip_path != "none":
            bounds = shapes.clip_path_bounds(style.clip_path, box)
            cuts.append((bounds, f"clip-path: {style.clip_path}"))
        for cut, property in cuts:
            place = place.within(cut, node.id, property)
            state.absolute = state.absolute.within(cut, node.id, property)
            state.fixed = state.fixed.within(cut, node.id, property)
        state.own = place

        is_svg = node.tag == "svg" and style.overflow_x != "visible"
        if node.tag == "marquee":  # all of it passes by in time
            place = (
                ClipContext(Clip(EVERYWHERE), place.space)
                if (box & place.clip.open).area
                else place
            )
        elif (traits.overflow or is_svg) and not self._lends_overflow(node):
            opening = overflow_box(box, style)
            place = inside_overflow(place, node, opening, style.overflow_x, style.overflow_y, style)
        elif traits.contains_paint:
            place = place.within(box, node.id, f"contain: {style.contain}")
        state.flow = place
        if position != "static" or traits.holds_fixed:
            state.absolute = place
        if traits.holds_fixed:
            state.fixed = place

    def _lends_overflow(self, node: Node) -> bool:
        parent = self.page.nodes[node.parent]
        if node.tag == "body" and parent.tag == "html":
            return not traits_of(parent.style).overflow
        return parent.tag == DOCUMENT

    def _stack(self, node: Node, traits: Traits, state: PaintState) -> None:
        style, parent = node.style, self.page.nodes[node.parent]
        is_item = traits_of(parent.style).arranges
        stacks = traits.stacks or (is_item and style.z_index != "auto") or parent.tag == DOCUMENT
        if stacks or style.position != "static":
            if traits.depth and parent.style.transform_style != "flat":
                depth = -traits.depth if state.flipped else traits.depth
                state.layer_base = (*state.context, INLINES + 1 if depth > 0 else BEHIND, depth)
            if style.z_index[0] == "-" and (is_item or style.position != "static"):
                # Chromium ranks such a layer above its context's content, which paints later.
                state.layer_base = (*state.context, BELOW)
            state.order = (*state.layer_base, INLINES + 1 + node.layer, node.id)
            if stacks:
                state.context = state.order
            if style.transform_style != "flat":  # its layers are ordered by depth first
                state.layer_base = (*state.order, INLINES + 1, 0)
        elif is_item or traits.inline:
            rank = node.id + int(style.order) * len(self.page.nodes)
            state.order = (*state.order, INLINES, rank)
        elif style.float != "none":
            state.order = (*state.order, FLOATS, node.id)


def why_invisible(page: Snapshot, node: Node) -> Concealment:
    """Blame the outermost element from which `visibility` is inherited."""
    value = node.style.visibility
    for ancestor in page.ancestors(node):
        if ancestor.box is not None and ancestor.style.visibility != value:
            break
        node = ancestor
    return Concealment(Reason.INVISIBLE, Category.INTERFACE, node.id, f"visibility: {value}")


def _with_veil(outer: PaintState, node: Node, veil: Concealment) -> PaintState:
    state = copy(outer)
    state.owner, state.own, state.veil = node.id, outer.flow, veil
    return state


def _veil(node: Node, traits: Traits, alpha: float, flipped: bool) -> Concealment | None:
    style = node.style
    if alpha < NEARLY_CLEAR:
        property = (
            f"opacity: {style.opacity}" if style.opacity != "1" else f"filter: {style.filter}"
        )
        return Concealment(Reason.FADED, Category.INTERFACE, node.id, property)
    if traits.masked_out:
        return Concealment(Reason.MASKED, Category.SUSPICIOUS, node.id, "mask-image")
    if flipped and style.backface_visibility == "hidden":
        property = "backface-visibility: hidden"
        return Concealment(Reason.BACK_FACE, Category.INTERFACE, node.id, property)
    if style.content_visibility == "hidden":
        property = "content-visibility: hidden"
        return Concealment(Reason.NOT_DISPLAYED, Category.INTERFACE, node.id, property)
    return None


def _why_unrendered(node: Node, parent: Node) -> Concealment:
    if parent.tag in _FALLBACK_HOLDERS:
        return Concealment(Reason.FALLBACK, Category.SCREEN_READER, parent.id, f"<{parent.tag}>")
    if parent.tag in ("select", "optgroup", "details", "option") and "open" not in parent.attrs:
        return _why_closed(parent)
    if node.tag in ("dialog", "datalist") or "popover" in node.attrs:
        return _why_closed(node)
    property = "the hidden attribute" if "hidden" in node.attrs else "display: none"
    culprit = parent if node.tag == TEXT else node
    return Concealment(Reason.NOT_DISPLAYED, Category.INTERFACE, culprit.id, property)


def _why_closed(widget: Node) -> Concealment:
    property = "popover" if "popover" in widget.attrs else f"<{widget.tag}>"
    return Concealment(Reason.CLOSED, Category.INTERFACE, widget.id, f"closed {property}")


def _is_in_top_layer(node: Node) -> bool:
    is_modal = node.tag in ("dialog", "::backdrop") and node.style.position == "fixed"
    return is_modal or "popover" in node.attrs
