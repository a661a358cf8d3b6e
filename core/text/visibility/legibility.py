"""Whether text stands out from what is painted under it and shows through what is over it."""

import re
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from core.page.geometry import Box
from core.page.snapshot import TEXT, Node
from core.page.style import pixels
from core.page.tab import Scroll
from core.text.visibility.clipping import Space
from core.text.visibility.colour import LEGIBLE, WHITE, Colour, contrast, over
from core.text.visibility.concealment import Category, Concealment, Reason
from core.text.visibility.ink import BLUR_PER_EM, SVG_TEXT, Ink, ink_of, with_background
from core.text.visibility.paint import Sheet, Sheets
from core.text.visibility.scene import INLINES, Order, PaintState, Scene

_ORDER = attrgetter("order")


class LegibilityResult(Struct, frozen=True, gc=False):
    hidden: Concealment | None = None
    if_illegible: Concealment | None = None  # what hides the text if pixels say that something does
    uneven: bool = False  # it may differ from word to word
    scroll: Scroll | None = None  # that it takes to picture the text


CLEARLY_VISIBLE = LegibilityResult()


class Legibility:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sheets = Sheets(scene)

    def judge(self, node: Node, box: Box, colour: str = "") -> LegibilityResult:
        """Of the part of a node's text that lies in one line or word, and may have a colour."""
        nodes, state = self._scene.page.nodes, self._scene.states[node.id]
        element = node if node.tag != TEXT else nodes[node.parent]
        ink = self._ink(node, element, state, colour)
        if not (ink.colours or ink.unknown):
            return LegibilityResult(_ink_fault(Reason.TRANSPARENT, element))
        if state.blur and state.blur > BLUR_PER_EM * pixels(node.style.font_size):
            return LegibilityResult(_effect(Reason.BLURRED, nodes[state.blurrer]))

        order, core = (*state.order, INLINES, node.id, 1), _core(box)
        under, above, uneven = self._sheets_at(node, core, state, order)
        strength, is_unsure = _strength(ink.colours, under, state, node)
        if strength < LEGIBLE:
            # Fixed and sticky text is read against whatever scrolls beneath it.
            passing = self._sheets.passing(core, state.flow.space)
            under += [_as_unsure(sheet) for sheet in passing if sheet.order < order]
            strength, is_unsure = _strength(ink.colours, under, state, node)

        if_illegible = None
        if state.unpredictable:
            strength, if_illegible = 255, _effect(Reason.MASKED, nodes[state.unpredictable])
        elif is_unsure or (strength < LEGIBLE and ink.unknown):
            strength, if_illegible = 255, _ink_fault(Reason.SAME_COLOUR, element)
        elif strength / state.alpha < LEGIBLE:
            return LegibilityResult(_ink_fault(Reason.SAME_COLOUR, element), uneven=uneven)
        elif strength < LEGIBLE:
            return LegibilityResult(_effect(Reason.FADED, nodes[state.fader]), uneven=uneven)

        for sheet in sorted(above, key=_ORDER):
            if sheet.filled:
                return LegibilityResult(_blame_cover(sheet, state), uneven=uneven)
            if not sheet.sure:
                if_illegible = _blame_cover(sheet, state)
            elif (strength := strength * _transmission(sheet, node)) < LEGIBLE:
                return LegibilityResult(_blame_cover(sheet, state), uneven=uneven)
        scroll = self._scroll_to(box, state.flow.space) if if_illegible else None
        spot = core.moved(-scroll.across, -scroll.down) if scroll else core
        if if_illegible and not self._is_on_show(spot, state, order, above):
            if_illegible = None
        return (
            LegibilityResult(None, if_illegible, uneven, scroll)
            if if_illegible or uneven
            else CLEARLY_VISIBLE
        )

    def why_inkless(self, node: Node) -> Concealment | None:
        """What can be told of a text wherever it lies."""
        element = node if node.tag != TEXT else self._scene.page.nodes[node.parent]
        ink = self._ink(node, element, self._scene.states[node.id])
        return None if ink.colours or ink.unknown else _ink_fault(Reason.TRANSPARENT, element)

    def _sheets_at(
        self, node: Node, core: Box, state: PaintState, order: Order
    ) -> tuple[list[Sheet], list[Sheet], bool]:
        """Those under the text, those over it, and whether one of them ends in its middle."""
        sheets, space = self._sheets, state.flow.space
        found = [(sheet, core) for sheet in sheets.across(core, space)] + sheets.outside(
            core, space
        )
        found += [(sheet, core) for sheet in sheets.resting(core, space) if sheet.order > order]
        if state.flow.pinned:
            found += sheets.inside(core, space)
        under: list[Sheet] = []
        above: list[Sheet] = []
        patches, uneven = [], False
        for sheet, stretch in found:
            if sheet.box.contains(stretch):
                is_cornered = sheet.rounded and not sheet.node.contains(node.id)
                (under if sheet.order < order else above).append(
                    _as_unsure(sheet) if is_cornered else sheet
                )
                continue
            uneven |= sheet.space is space
            if sheet.order < order:
                under.append(_as_unsure(sheet))
            elif sheet.space is space:
                patches.append(sheet)
        if patches and sum((patch.box & core).area for patch in patches) > 0.7 * core.area:
            above.append(_as_unsure(patches[0]))
        return under, above, uneven

    def _scroll_to(self, box: Box, space: Space) -> Scroll | None:
        """What brings a box to the middle of its pane, clear of bars, in steps that many share."""
        opening, travel = space.opening, space.travel
        if space.node <= 0 or opening.contains(box):
            return None
        across, down = (
            0.0,
            _step(box.top + box.bottom - opening.top - opening.bottom, opening.height),
        )
        if box.left < opening.left or box.right > opening.right:
            across = _step(box.left + box.right - opening.left - opening.right, opening.width)
        return Scroll(
            self._scene.page.nodes[space.node].handle,
            round(min(max(across, -travel.right), -travel.left)),
            round(min(max(down, -travel.bottom), -travel.top)),
        )

    def _is_on_show(self, box: Box, state: PaintState, order: Order, above: list[Sheet]) -> bool:
        """Whether a picture of the page would be fair to a text at this spot."""
        space = state.flow.space
        if state.text_background or box.left < 0:  # the picture without text would still show it
            return False
        for sheet in self._sheets.passing(box, space):
            if sheet.order > order and not any(
                cover.node.contains(sheet.node.id) for cover in above
            ):
                return False
        while space.outer is not None:
            if space.node > 0 and not space.opening.contains(box):
                return False
            space = space.outer
        return True

    def _ink(self, node: Node, element: Node, state: PaintState, colour: str = "") -> Ink:
        ink = ink_of(
            replace(node.style, color=colour) if colour else node.style, element.tag in SVG_TEXT
        )
        if state.text_background:
            return with_background(ink, self._scene.page.nodes[state.text_background].style)
        return ink


def _step(twice_the_way: float, size: float) -> float:
    """The way, rounded to halves of the size."""
    return round(twice_the_way / size) * size / 2


def _strength(
    inks: tuple[Colour, ...], under: list[Sheet], state: PaintState, node: Node
) -> tuple[float, bool]:
    """How far the ink stands out, and whether an unknown picture beneath leaves that in doubt."""
    paper = WHITE
    others: list[Colour] | None = []  # what else the paper may be, here and there; None: anything
    for sheet in sorted(under, key=_ORDER) if len(under) > 1 else under:
        # A background fades together with its own text, which keeps the two as they were.
        alpha = 1 if sheet.node.contains(node.id) and sheet.node.tag != "rect" else sheet.alpha
        if sheet.sure:
            paper = over(sheet.colour, paper, alpha)
            if sheet.colour[3] * alpha > 0.99:
                others = []
            elif others:
                others = [over(sheet.colour, other, alpha) for other in others]
        elif sheet.filled:
            paper, *others = sheet.stops
        elif others is not None:
            others = others + [over(stop, paper, alpha) for stop in sheet.stops]
            others = others if sheet.stops else None
    strengths = [
        max([contrast(ink, colour) for ink in inks], default=0) * state.alpha
        for colour in (paper, *(others or ()))
    ]
    is_mixed = min(strengths) < LEGIBLE <= max(strengths)
    return min(strengths), others is None or is_mixed


def _transmission(sheet: Sheet, text: Node) -> float:
    """The share of the text's contrast that comes through a sheet above it."""
    blur = re.search(r"blur\(([\d.]+)px", sheet.node.style.backdrop_filter)
    if blur and float(blur[1]) > BLUR_PER_EM * pixels(text.style.font_size):
        return 0
    return 1 - sheet.colour[3] * sheet.alpha


def _core(box: Box) -> Box:
    """The middle of a line box, where the ink is."""
    across, down = min(box.width * 0.2, box.height), box.height * 0.3
    return Box(box.left + across, box.top + down, box.right - across, box.bottom - down)


def _as_unsure(sheet: Sheet) -> Sheet:
    return replace(sheet, sure=False, filled=False)


def _ink_fault(reason: Reason, element: Node) -> Concealment:
    style = element.style
    property = f"fill: {style.fill}" if element.tag in SVG_TEXT else f"color: {style.color}"
    return Concealment(reason, Category.SUSPICIOUS, element.id, property)


def _effect(reason: Reason, element: Node) -> Concealment:
    style = element.style
    effects = {
        "mask-image": style.mask_image,
        "clip-path": style.clip_path,
        "filter": style.filter,
        "mix-blend-mode": style.mix_blend_mode,
        "opacity": style.opacity,
    }
    name = next((k for k, v in effects.items() if v not in ("none", "normal")), "opacity")
    category = Category.INTERFACE if reason is Reason.BLURRED else Category.SUSPICIOUS
    return Concealment(reason, category, element.id, f"{name}: {effects[name][:80]}")


def _blame_cover(sheet: Sheet, state: PaintState) -> Concealment:
    node = sheet.node
    is_dialog = (sheet.pinned and not state.flow.pinned) or node.tag in ("dialog", "::backdrop")
    reason = Reason.BEHIND_DIALOG if is_dialog else Reason.COVERED
    property = f"background: {node.style.background_color}" if sheet.sure else "a picture"
    return Concealment(reason, Category.COVERED, node.id, property)
