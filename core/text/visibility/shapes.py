"""The rectangles that `clip` and `clip-path` leave of a box."""

import math
import re

from core.page.geometry import Box

_TERM = re.compile(r"(-?) ?([\d.]+(?:e[-+]?\d+)?)(px|%)")
_WORD = re.compile(r"\w+\([^()]*\)|[^\s,]+")


def clip_rect(value: str, box: Box) -> Box:
    """
    >>> clip_rect("rect(0px, 5px, auto, 1px)", Box(10, 10, 30, 30))
    Box(left=11.0, top=10.0, right=15.0, bottom=30)
    """
    sides = zip(_WORD.findall(value[5:-1]), (0, box.width, box.height, 0), strict=True)
    top, right, bottom, left = (
        full if side == "auto" else _length(side, 0) for side, full in sides
    )
    return Box(left, top, right, bottom).moved(box.left, box.top)


def clip_path_bounds(value: str, box: Box) -> Box:
    """The box around a basic shape; the whole box for a shape that is not understood."""
    name, _, rest = value.partition("(")
    inside = rest.rpartition(")")[0]
    if name == "inset":
        sides = _WORD.findall(inside.partition("round")[0])
        top, right, bottom, left = [*sides, sides[1]] if len(sides) == 3 else (sides * 4)[:4]
        return Box(
            box.left + _length(left, box.width),
            box.top + _length(top, box.height),
            box.right - _length(right, box.width),
            box.bottom - _length(bottom, box.height),
        )
    if name in ("circle", "ellipse"):
        return _round_bounds(inside, box)
    if name == "polygon":
        return _polygon_bounds(inside, box)
    return box


def _length(value: str, whole: float) -> float:
    """Pixels, a percentage, or the calc() sum of both."""
    return sum(
        float(sign + number) * (whole / 100 if unit == "%" else 1)
        for sign, number, unit in _TERM.findall(value)
    )


def _round_bounds(inside: str, box: Box) -> Box:
    size, _, centre = f" {inside}".partition(" at ")
    radii = _WORD.findall(size)
    if not radii or "side" in size:
        return box
    x, y = [*_WORD.findall(centre), "50%", "50%"][:2]
    if len(radii) == 1:
        across = down = _length(radii[0], math.hypot(box.width, box.height) / math.sqrt(2))
    else:
        across, down = _length(radii[0], box.width), _length(radii[1], box.height)
    middle = box.left + _length(x, box.width), box.top + _length(y, box.height)
    return Box(-across, -down, across, down).moved(*middle)


def _polygon_bounds(inside: str, box: Box) -> Box:
    words = [
        word
        for word in _WORD.findall(inside.rpartition("round")[0] or inside)
        if _TERM.search(word)
    ]
    xs = [_length(word, box.width) for word in words[0::2]]
    ys = [_length(word, box.height) for word in words[1::2]]
    if len(ys) < 3:
        return Box(box.left, box.top, box.left, box.top)
    return Box(min(xs), min(ys), max(xs), max(ys)).moved(box.left, box.top)
