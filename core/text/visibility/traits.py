"""What a computed style means for seeing things, worked out once for each distinct style."""

import math
import re
from functools import lru_cache

from msgspec import Struct

from core.page.style import Style, pixels
from core.text.visibility.colour import Colour, colour_of, colours_in

# For elements without a style, because they are not rendered.
INLINE_TAGS = frozenset(
    "#text a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark q s samp "  # noqa: SIM905
    "slot small span strike strong sub sup time tt u var wbr".split()
)
_NOT_CLIPPING = ("inline", "table-row", "table-row-group", "table-header-group", "contents")
_HARMLESS_FILTERS = re.compile(r"(opacity|blur|grayscale|sepia)\((?:[^()]|\([^()]*\))*\)")


class Traits(Struct, frozen=True, gc=False):
    plain: bool  # it changes nothing about how its content is seen
    alpha: float
    blur: float
    masked_out: bool
    unpredictable: bool  # only rendered pixels can tell what it does to its content
    slanted: bool  # its box is larger than what it paints
    flips: bool
    depth: int  # pixels towards the viewer
    holds_fixed: bool  # a containing block for fixed elements
    stacks: bool  # a stacking context
    overflow: bool
    contains_paint: bool
    background: Colour
    paints: bool
    text_background: bool  # its background shows only through its text
    frame_reach: float | None  # how far beyond its box a thick border or shadow paints
    rounded: bool  # enough for a word to lie in a corner that is cut off
    inline: bool
    arranges: bool  # a flex or grid container, whose children paint as units


@lru_cache(maxsize=16384)
def traits_of(style: Style) -> Traits:
    alpha = float(style.opacity) * math.prod(_amounts("opacity", style.filter), start=1.0)
    mask = colours_in(style.mask_image) if "url(" not in style.mask_image else ()
    moves = {style.transform, style.translate, style.rotate, style.scale} != {"none"}
    contains_paint = re.search("paint|strict|content", style.contain) is not None
    holds_fixed = (
        (moves and style.display != "inline")
        or contains_paint
        or "layout" in style.contain
        or {style.filter, style.backdrop_filter, style.perspective} != {"none"}
        or style.transform_style != "flat"
        or re.search("transform|filter|perspective", style.will_change) is not None
    )
    unpredictable = (
        style.mask_image != "none"
        or style.mix_blend_mode != "normal"
        or not style.clip_path.startswith(("none", "inset"))
        or _HARMLESS_FILTERS.sub("", style.filter).strip() not in ("", "none")
    )
    radius = style.border_top_left_radius.split()[0]
    stacks = (
        holds_fixed
        or unpredictable
        or alpha < 1
        or style.clip_path != "none"
        or style.isolation != "auto"
        or "opacity" in style.will_change
        or style.position in ("fixed", "sticky")
        or (style.position != "static" and style.z_index != "auto")
    )
    overflow = {style.overflow_x, style.overflow_y} != {"visible"}
    background = colour_of(style.background_color)
    reach = _frame_reach(style)
    paints = (
        background[3] > 0
        or reach is not None
        or {style.background_image, style.backdrop_filter} != {"none"}
    )
    text_background = paints and "text" in style.background_clip
    matrix = _matrix(style.transform)
    return Traits(
        plain=not (stacks or overflow or text_background)
        and style.position == "static"
        and style.float == "none"
        and style.content_visibility != "hidden"
        and style.backface_visibility == "visible"
        and not style.display.startswith("inline-"),
        alpha=alpha,
        blur=sum(_amounts("blur", style.filter)),
        masked_out=bool(mask) and all(colour[3] < 0.02 for colour in mask),
        unpredictable=unpredictable or (overflow and radius.endswith("%")),
        slanted=abs(matrix[1]) + abs(matrix[4]) > 0.01 or style.rotate not in ("none", "0deg"),
        flips=(matrix[10] < 0) != _turns_over(style.rotate),
        depth=round(matrix[14] + sum(map(pixels, style.translate.split()[2:]))),
        holds_fixed=holds_fixed,
        stacks=stacks,
        overflow=overflow and style.display not in _NOT_CLIPPING,
        contains_paint=contains_paint and style.display not in _NOT_CLIPPING,
        background=background,
        paints=paints and not text_background,
        text_background=text_background,
        frame_reach=reach,
        rounded=radius.endswith("%") or pixels(radius) >= 40,
        inline=style.display.startswith(("inline", "contents", "ruby", "math")),
        arranges=style.display.endswith(("flex", "grid")),
    )


def _amounts(function: str, filters: str) -> list[float]:
    return [float(amount) for amount in re.findall(rf"{function}\(([\d.e-]+?)(?:px)?\)", filters)]


def _matrix(transform: str) -> list[float]:
    """The sixteen numbers of matrix3d()."""
    numbers = [float(word) for word in re.findall(r"(?<=[( ])-?[\d.]+(?:e[-+]?\d+)?", transform)]
    if len(numbers) == 16:
        return numbers
    a, b, c, d, x, y = numbers if len(numbers) == 6 else (1, 0, 0, 1, 0, 0)
    return [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, x, y, 0, 1]


def _turns_over(rotate: str) -> bool:
    turn = re.fullmatch(r"[xy] (-?[\d.]+)deg", rotate)
    return turn is not None and math.cos(math.radians(float(turn[1]))) < 0


def _frame_reach(style: Style) -> float | None:
    """None unless a border or shadow is thick enough to act as a sheet of colour."""
    spread = max(map(float, re.findall(r"(?:\S+px ){3}([\d.]+)px", style.box_shadow)), default=0)
    border = max(pixels(style.border_left_width), pixels(style.border_top_width))
    return spread if max(spread, border) >= 12 else None
