"""How much a part of a cell is like an example's: in itself, and in what stands around it."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

Span = tuple[int, int]
_AROUND = 60  # characters on each side
_NEAREST_WORD = re.compile(r"[\W_]{0,4}[^\W\d_]+")
_SHARED = 0.6  # of the cells, for a word to be a landmark
_EDGE = "\0"  # of the cell

# What each difference costs. A part that is left with less than 0 is worse than none.
_PERFECT = 0.7
_CUT_WORD, _CUT_NUMBER = 1.0, 0.8
_NO_LANDMARK = 0.6, 0.45  # before and after, since a label mostly comes first
_OTHER_NEIGHBOUR, _ENDS_EARLY, _OTHER_SPACING, _OTHER_SIDE = 0.45, 0.15, 0.1, 0.06
_HOLDS_SEPARATOR = 0.45
_LACKS_KIND, _EXTRA_KIND, _LACKS_MARK, _EXTRA_MARK = 0.4, 0.15, 0.1, 0.02
_LACKS_CAPITALS = 0.3
_OTHER_END, _OTHER_SHAPE, _OTHER_SIZE, _OTHER_CASE = 0.06, 0.02, 0.04, 0.1


class _Look(NamedTuple):
    """A part by the kinds of its characters. Both sides run away from it."""

    shape: str
    sides: tuple[str, str]
    size: int
    is_lower: bool  # its first letter
    is_upper: bool  # all of them


class Likeness:
    def __init__(self, text: str, span: Span, column: Sequence[str]) -> None:
        self._look = _describe(text, span)
        others = [cell for cell in column if cell != text]
        before, after = _find_sides(text, span)
        self._landmarks = (
            _find_landmark(before, [cell[::-1] for cell in others]),
            _find_landmark(after, others),
        )

    def rate(self, text: str, span: Span) -> float:
        """Below 0 if the cell would be better left as a misfit."""
        sides = zip(_find_sides(text, span), self._landmarks, _NO_LANDMARK, strict=True)
        lacking = sum(cost for side, landmark, cost in sides if not side.startswith(landmark))
        return _compare(self._look, _describe(text, span)) - lacking


def is_unspaced(character: str) -> bool:
    """Whether it is a letter of a script that has no spaces between its words."""
    return character.isalpha() and unicodedata.east_asian_width(character) == "W"


def _find_landmark(side: str, cells: list[str]) -> str:
    """The word next to the part, as "Size: " is, if it is in most cells."""
    word = found[0] if (found := _NEAREST_WORD.match(side)) else ""
    if is_unspaced(word[:1]):
        word = word[0]
    return word if sum(word in cell for cell in cells) >= max(_SHARED * len(cells), 1) else ""


def _find_sides(text: str, span: Span) -> tuple[str, str]:
    return text[max(span[0] - _AROUND, 0) : span[0]][::-1], text[span[1] : span[1] + _AROUND]


def _describe(text: str, span: Span) -> _Look:
    part, (before, after) = text[slice(*span)], _find_sides(text, span)
    shape = re.sub("9(?:[.,'’]9)+", "9", _shape(part))
    return _Look(
        shape,
        (_shape(before) + _EDGE, _shape(after) + _EDGE),
        len(part),
        part[0].islower(),
        part.isupper(),
    )


@lru_cache(maxsize=4096)
def _shape(text: str) -> str:
    """
    >>> _shape("New York, NY 10001")
    'a a, a 9'
    """
    return "".join(kind for kind, _ in groupby(map(_kind, text)))


@cache
def _kind(character: str) -> str:
    category = unicodedata.category(character)
    if character.isspace():
        return "\n" if character == "\n" else " "
    return {"L": "a", "M": "a", "N": "9"}.get(category[0]) or {"Sc": "$"}.get(category, character)


@lru_cache(maxsize=4096)
def _compare(model: _Look, look: _Look) -> float:
    ends = look.shape[0], look.shape[-1]
    cost = sum(map(_compare_sides, model.sides, look.sides, ends))
    lacking, extra = set(model.shape) - set(look.shape), set(look.shape) - set(model.shape)
    separators = {side.lstrip(" ")[0] for side in model.sides} - set("a9")
    cost += _HOLDS_SEPARATOR * len(extra & separators)
    cost += sum(_LACKS_KIND if kind in "a9" else _LACKS_MARK for kind in lacking - set(" .,"))
    cost += sum(_EXTRA_KIND if kind in "a9" else _EXTRA_MARK for kind in extra)
    cost += _LACKS_KIND * (model.shape == "9" and "a" in extra)
    cost += _OTHER_END * ((model.shape[0] != ends[0]) + (model.shape[-1] != ends[1]))
    cost += _OTHER_SHAPE * (model.shape != look.shape)
    cost += _OTHER_CASE * (look.is_lower and not model.is_lower)
    cost += _LACKS_CAPITALS * (
        model.is_upper and model.size > 1 and "a" in look.shape and not look.is_upper
    )
    return _PERFECT - cost - _OTHER_SIZE * abs(model.size - look.size) / max(model.size, look.size)


def _compare_sides(ours: str, theirs: str, own: str) -> float:
    """`own` is the kind of the part's nearest character."""
    if theirs[0] in "a9_" and own in "a9" and ours[0] not in "a9_":
        return _CUT_WORD
    if own == "9" and re.match("[.,]9", theirs) and not re.match("[.,]9", ours):
        return _CUT_NUMBER
    one, other = (side.lstrip(" ")[0] for side in (ours, theirs))
    if one != other:
        return _ENDS_EARLY + _OTHER_SIDE if other == _EDGE else _OTHER_NEIGHBOUR
    return _OTHER_SPACING * (ours[0] != theirs[0]) + _OTHER_SIDE * (
        _outline(ours) != _outline(theirs)
    )


def _outline(side: str) -> str:
    """The same for one word or several, and for any number."""
    return re.sub("9(?:[.,]9)+", "9", re.sub("a(?:[ '’-]a)+", "a", side))
