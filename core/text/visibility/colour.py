"""Computed CSS colours as numbers, and how they mix."""

import math
import re
from functools import lru_cache

Colour = tuple[float, float, float, float]  # red, green and blue to 255, alpha to 1
CLEAR: Colour = (0, 0, 0, 0)
WHITE: Colour = (255, 255, 255, 1)
BLACK: Colour = (0, 0, 0, 1)
# The least difference in any channel at which a person still makes out text.
LEGIBLE = 14
_FUNCTION = re.compile(r"\b(rgba?|color|oklab|oklch|lab|lch)\(([^()]*)\)")
_NUMBER = re.compile(r"(?<![\w-])(?:-?[\d.]+(?:e-?\d+)?|none)")


@lru_cache(maxsize=4096)
def colours_in(value: str) -> tuple[Colour, ...]:
    """Every colour in a value such as a gradient or a list of shadows.

    >>> colours_in("rgba(255, 0, 0, 0.5) 0px 0px 2px")
    ((255.0, 0.0, 0.0, 0.5),)
    """
    return tuple(_colour(name, inside) for name, inside in _FUNCTION.findall(value))


def colour_of(value: str) -> Colour:
    return next(iter(colours_in(value)), CLEAR)


def over(top: Colour, under: Colour, alpha: float = 1) -> Colour:
    """One colour painted on an opaque one."""
    share = top[3] * alpha
    rest = 1 - share
    return (
        top[0] * share + under[0] * rest,
        top[1] * share + under[1] * rest,
        top[2] * share + under[2] * rest,
        1,
    )


def contrast(ink: Colour, paper: Colour) -> float:
    return ink[3] * max(abs(ink[0] - paper[0]), abs(ink[1] - paper[1]), abs(ink[2] - paper[2]))


def _colour(name: str, inside: str) -> Colour:
    numbers = [0.0 if word == "none" else float(word) for word in _NUMBER.findall(inside)]
    x, y, z, alpha = [*numbers, 1.0, 1.0, 1.0, 1.0][:4]
    if name.startswith("rgb"):
        return x, y, z, alpha
    if name == "color":  # wide-gamut spaces are near enough to sRGB for telling colours apart
        return x * 255, y * 255, z * 255, alpha
    if name.endswith("ch"):
        y, z = y * math.cos(math.radians(z)), y * math.sin(math.radians(z))
    if not name.startswith("ok"):  # CIE Lab, roughly, on Oklab's scales
        x, y, z = (x + 16) / 116, y / 320, z / 320
    long = (x + 0.3963 * y + 0.2158 * z) ** 3
    middle = (x - 0.1056 * y - 0.0639 * z) ** 3
    short = (x - 0.0895 * y - 1.2915 * z) ** 3
    return (
        _to_srgb(4.0767 * long - 3.3077 * middle + 0.2310 * short),
        _to_srgb(-1.2684 * long + 2.6098 * middle - 0.3414 * short),
        _to_srgb(-0.0042 * long - 0.7034 * middle + 1.7076 * short),
        alpha,
    )


def _to_srgb(linear: float) -> float:
    level = min(max(linear, 0.0), 1.0)
    return 255 * (12.92 * level if level < 0.0031 else 1.055 * math.pow(level, 1 / 2.4) - 0.055)
