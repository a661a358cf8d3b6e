"""Estimates where each word of a line is, since the snapshot has boxes for whole lines only."""

import re
from itertools import accumulate
from unicodedata import bidirectional, east_asian_width

from core.page.geometry import Box
from core.page.snapshot import TextBox

_UNSPACED = (
    "\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef"  # scripts in which any character may end a line
)
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)\s*")


def words_of(line: TextBox, text: str) -> list[TextBox]:
    box, part = line.box, text[line.start : line.stop]
    if box.height > box.width:  # upright or turned, so positions along it are unknown
        return [line]
    edges = list(accumulate(map(character_width, part), initial=0.0))
    scale = box.width / (edges[-1] or 1)
    strong = (kind for kind in map(bidirectional, part) if kind in ("L", "R", "AL"))
    is_backwards = next(strong, "L") != "L"
    words = []
    for word in _WORD.finditer(part):
        near, far = edges[word.start()] * scale, edges[word.end()] * scale
        left, right = (
            (box.right - far, box.right - near)
            if is_backwards
            else (box.left + near, box.left + far)
        )
        place = Box(left, box.top, right, box.bottom)
        words.append(TextBox(place, line.start + word.start(), line.start + word.end()))
    return words or [line]


def character_width(character: str) -> float:
    """In ems, for a typical proportional font."""
    if character in " iljtfr.,:;'!|I()-":
        return 0.3
    if character in "mwMW" or east_asian_width(character) in "WF":
        return 0.9
    return 0.68 if character.isupper() else 0.55
