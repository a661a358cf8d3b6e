"""Estimates where each word of a line is, since the snapshot has boxes for whole lines only."""

import re
from functools import lru_cache
from itertools import accumulate
from unicodedata import bidirectional, combining, east_asian_width

from core.page.geometry import Box
from core.page.snapshot import TextBox

_UNSPACED = (
    "\u0e00-\u0eff\u2e80-\u9fff\uff00-\uffef"  # scripts in which any character may end a line
)
_MONOSPACED = (0.55, 0.6, 0.602)  # the ems by which such fonts advance
_WIDTHS = {  # in ems, midway between the common proportional fonts
    character: width
    for characters, width in (
        ("il'|", 0.24), ("j .,:;!I", 0.28), ("tf/()[]-", 0.32), ("r\"", 0.36), ("sczJ", 0.49),
        ("vxyk", 0.52), ("LFT", 0.58), ("w", 0.75), ("OQGDHNU&", 0.73), ("mM%", 0.86),
        ("W@—…", 0.97),
    )
    for character in characters
}  # fmt: skip
_WORD = re.compile(rf"\s*(?:[{_UNSPACED}]|[^\s{_UNSPACED}]+)\s*")


def words_of(line: TextBox, text: str, font_size: float) -> list[TextBox]:
    box, part = line.box, text[line.start : line.stop]
    if box.height > box.width:  # upright or turned, so positions along it are unknown
        return [line]
    advance = box.width / ((len(part) * font_size) or 1)
    is_monospaced = any(abs(advance - usual) < 0.002 for usual in _MONOSPACED)
    widths = [1.0] * len(part) if is_monospaced else map(character_width, part)
    edges = list(accumulate(widths, initial=0.0))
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


@lru_cache(4096)
def character_width(character: str) -> float:
    """In ems, for a typical proportional font."""
    if width := _WIDTHS.get(character):
        return width
    if east_asian_width(character) in "WF":
        return 1.0
    return 0.0 if combining(character) else 0.66 if character.isupper() else 0.56
