"""The colours in which a text's letters are drawn."""

import re
from functools import lru_cache

from msgspec import Struct

from core.page.style import Style, pixels
from core.text.visibility.colour import LEGIBLE, Colour, colour_of, colours_in

SVG_TEXT = ("text", "tspan", "textpath")
BLUR_PER_EM = 0.2  # more than this and letters run into one another


class Ink(Struct, frozen=True, gc=False):
    colours: tuple[Colour, ...]
    unknown: bool = False  # something else may draw them too, such as an outline or a picture


@lru_cache(maxsize=16384)
def ink_of(style: Style, is_svg: bool) -> Ink:
    if is_svg:
        red, green, blue, alpha = colour_of(style.fill)
        colours = [(red, green, blue, alpha * float(style.fill_opacity))]
        unknown = style.stroke != "none" or "url(" in style.fill
    else:
        colours = [colour_of(style.color)]
        unknown = pixels(style.text_stroke_width) > 0
    reach = BLUR_PER_EM * 2 * pixels(style.font_size)  # a shadow's radius is twice its deviation
    radii = re.findall(r"([\d.]+)px(?:,|$)", style.text_shadow)
    shadows = zip(colours_in(style.text_shadow), radii, strict=False)
    colours += [colour for colour, radius in shadows if float(radius) <= reach]
    return Ink(_solid(colours), unknown)


def with_background(ink: Ink, style: Style) -> Ink:
    """The ink of letters that a background fills, through `background-clip: text`."""
    colours = [*ink.colours, colour_of(style.background_color), *colours_in(style.background_image)]
    return Ink(_solid(colours), ink.unknown or "url(" in style.background_image)


def _solid(colours: list[Colour]) -> tuple[Colour, ...]:
    return tuple(colour for colour in colours if colour[3] * 255 >= LEGIBLE)
