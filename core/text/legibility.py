"""Whether text stands out from what is painted under it and shows through what is over it."""

import re
from operator import attrgetter

from msgspec import Struct

from core.page.geometry import Box
from core.page.snapshot import Node
from core.page.style import Style, pixels
from core.text.colour import BLACK, LEGIBLE, WHITE, Colour, colour_of, colours_in, contrast, over
from core.text.concealment import Category, Concealment, Reason
from core.text.paint import Sheet, Sheets
from core.text.scene import INLINES, Scene, Setting

_SVG_TEXT = ("text", "tspan", "textpath")
_ORDER = attrgetter("order")
_UNKNOWN_INK = (WHITE, BLACK)  # one of them stands out from anything
BLUR_PER_EM = 0.2  # more than this and letters run into one another


class Verdict(Struct, frozen=True, gc=False):
    hidden: Concealment | None = None
    doubt: Concealment | None = None  # what hides the text if pixels say that something does
    uneven: bool = False  # it may differ from word to word


CLEARLY_VISIBLE = Verdict()


class Legibility:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._sheets = Sheets(scene)
        self._inks: dict[tuple[Style, bool], tuple[Colour, ...]] = {}

    def judge(self, node: Node, box: Box) -> Verdict:
        """Of the part of a node's text that lies in one line or word."""
        nodes, setting = self._scene.page.nodes, self._scene.settings[node.id]
        element = node if node.tag != "#text" else nodes[node.parent]
        if not (inks := self._ink(node, element, setting)):
            return Verdict(_ink_fault(Reason.TRANSPARENT, element))
        if setting.blur > BLUR_PER_EM * pixels(node.style.font_size):
            return Verdict(_effect(Reason.BLURRED, nodes[setting.blurrer]))

        order, space = (*setting.order, INLINES, node.id, 1), setting.flow.space
        core = _core(box)
        spots = [(sheet, core) for sheet in self._sheets.across(core, space)]
        spots += self._sheets.outside(core, space)
        under, above, uneven = [], [], False
        for sheet, stretch in spots:
            is_whole = sheet.box.holds(stretch)
            if sheet.order < order:
                under.append(sheet if is_whole else _unsure(sheet))
            elif is_whole:
                above.append(sheet)
            uneven |= not is_whole and sheet.space is space

        strength, picture = _strength(inks, under, setting, node)
        if strength < LEGIBLE:
            # Fixed and sticky text is read against whatever scrolls beneath it.
            passing = [s for s in self._sheets.passing(core, space) if s.order < order]
            under += [_unsure(sheet) for sheet in passing if all(sheet is not u for u in under)]
            strength, picture = _strength(inks, under, setting, node)
        doubt = None
        if picture or setting.unpredictable:
            doubt = _ink_fault(Reason.SAME_COLOUR, element)
            if setting.unpredictable:
                doubt = _effect(Reason.MASKED, nodes[setting.unpredictable])
            strength = 255 * setting.alpha
        elif strength < LEGIBLE:
            faint = _ink_fault(Reason.SAME_COLOUR, element)
            if strength / setting.alpha >= LEGIBLE:
                faint = _effect(Reason.FADED, nodes[setting.fader])
            return Verdict(faint, uneven=uneven)

        for sheet in sorted(above, key=_ORDER):
            if not sheet.sure:
                doubt = _covered(sheet, setting)
            elif (strength := strength * _transmission(sheet, node)) < LEGIBLE:
                return Verdict(_covered(sheet, setting), uneven=uneven)
        if doubt and not self._is_on_show(core, setting, order, above):
            doubt = None
        return Verdict(None, doubt, uneven) if doubt or uneven else CLEARLY_VISIBLE

    def _is_on_show(
        self, box: Box, setting: Setting, order: tuple[int, ...], above: list[Sheet]
    ) -> bool:
        """Whether a picture of the page, scrolled as it is now, would be fair to this text."""
        space = setting.flow.space
        while space.outer is not None:
            if space.node > 0 and not space.opening.holds(box):
                return False
            space = space.outer
        return box.left >= 0 and not any(
            sheet.order > order and all(sheet is not other for other in above)
            for sheet in self._sheets.passing(box, setting.flow.space)
        )

    def _ink(self, node: Node, element: Node, setting: Setting) -> tuple[Colour, ...]:
        if setting.text_background or (node is element and not node.text):  # or a placeholder
            return _UNKNOWN_INK
        key = node.style, element.tag in _SVG_TEXT
        if (inks := self._inks.get(key)) is None:
            inks = self._inks[key] = _inks(node.style, key[1])
        return inks


def _inks(style: Style, is_svg: bool) -> tuple[Colour, ...]:
    if is_svg and "url(" in style.fill + style.stroke:
        return _UNKNOWN_INK
    if is_svg:
        *fill, alpha = colour_of(style.fill)
        inks = [(fill[0], fill[1], fill[2], alpha * float(style.fill_opacity))]
        inks.append(colour_of(style.stroke))
    else:
        inks = [colour_of(style.color)]
        if pixels(style.text_stroke_width):
            inks += _UNKNOWN_INK
    reach = BLUR_PER_EM * 2 * pixels(style.font_size)  # a shadow's radius is twice its deviation
    radii = re.findall(r"([\d.]+)px(?:,|$)", style.text_shadow)
    shadows = zip(colours_in(style.text_shadow), radii, strict=False)
    inks += [colour for colour, radius in shadows if float(radius) <= reach]
    return tuple(ink for ink in inks if ink[3] * 255 >= LEGIBLE)


def _strength(
    inks: tuple[Colour, ...], under: list[Sheet], setting: Setting, node: Node
) -> tuple[float, bool]:
    """How far the ink stands out, and whether an unknown picture beneath leaves that in doubt."""
    paper = WHITE
    others: list[Colour] | None = []  # what else the paper may be, here and there; None: anything
    for sheet in sorted(under, key=_ORDER) if len(under) > 1 else under:
        # A background fades together with its own text, which keeps the two as they were.
        alpha = 1 if sheet.node.holds(node.id) and sheet.node.tag != "rect" else sheet.alpha
        if sheet.sure:
            paper = over(sheet.colour, paper, alpha)
            if sheet.colour[3] * alpha > 0.99:
                others = []
            elif others:
                others = [over(sheet.colour, other, alpha) for other in others]
        elif others is not None:
            others = others + [over(stop, paper, alpha) for stop in sheet.stops]
            others = others if sheet.stops else None
    strengths = [
        max([contrast(ink, colour) for ink in inks]) * setting.alpha
        for colour in (paper, *(others or ()))
    ]
    is_mixed = min(strengths) < LEGIBLE <= max(strengths)
    return min(strengths), (others is None or is_mixed) and inks is not _UNKNOWN_INK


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


def _unsure(sheet: Sheet) -> Sheet:
    stops = (sheet.colour,) if sheet.sure else sheet.stops
    return Sheet(
        sheet.node, sheet.box, sheet.order, sheet.space, sheet.colour, sheet.alpha, False, stops
    )


def _ink_fault(reason: Reason, element: Node) -> Concealment:
    style = element.style
    property = f"fill: {style.fill}" if element.tag in _SVG_TEXT else f"color: {style.color}"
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


def _covered(sheet: Sheet, setting: Setting) -> Concealment:
    node = sheet.node
    is_dialog = (sheet.pinned and not setting.flow.pinned) or node.tag in ("dialog", "::backdrop")
    reason = Reason.BEHIND_DIALOG if is_dialog else Reason.COVERED
    property = f"background: {node.style.background_color}" if sheet.sure else "a picture"
    return Concealment(reason, Category.COVERED, node.id, property)
