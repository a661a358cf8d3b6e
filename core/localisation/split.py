"""Splitting a string such as a breadcrumb into the entries that it is made of."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from core.text.strings.tables import Match, StringTable

MAX_CUTS = 200
_NEAR, _FAR = 6, 40  # cuts that a part may span; more if both its ends are firm ones
_SIGN = r"[^\w\s]"
# Punctuation at the edge of a word or without spaces around it, and a number that stands alone.
_LOOSE = re.compile(
    rf"{_SIGN}(?={_SIGN}*(?:\s|$))|(?<!\w){_SIGN}|[›»|、。，：！？（）]|(?<![\w.,-])\d+(?:[.,]\d+)*"
)
_FIRM = re.compile(r"(?<=[.!?:;])\s|(?<=[。！？])|\n|\s[-–—]\s|[›»|·•/>()]")
_CHUNK = re.compile(r"[\n()（）：›»|·•]|:(?=\s|$)|\s[-–—/]\s")
_SEPARATOR = re.compile(r"[›»|·•]|\s[-–—/>]\s|[.!?:]\s|(?:^|\s)\(")


class Span(NamedTuple):
    start: int
    stop: int
    match: Match | None


def split_string(table: StringTable, text: str, joints: tuple[int, ...] = ()) -> list[Span]:
    """The parts, without the punctuation between them. `joints` are where its nodes begin."""
    whole = table.match(text)
    if whole and whole.is_source and not whole.is_blank:  # "Town:" may be a blank "Town"
        bare = table.match(text.rstrip(" \xa0:*"))
        whole = bare if bare and bare.is_blank else whole
    if whole and not any(map(_SEPARATOR.search, whole.values)):
        return [Span(0, len(text), whole)]
    firm = {0, len(text), *joints, *(at for found in _FIRM.finditer(text) for at in found.span())}
    cuts = sorted(firm.union(at for found in _LOOSE.finditer(text) for at in found.span()))
    matched = _cover(table, text, cuts, firm) if len(cuts) <= MAX_CUTS else []
    spans = _with_leftovers(text, matched) if matched else []
    return spans if _is_believable(text, spans) else [Span(0, len(text), whole)]


def strip_data(
    text: str, span: Span, joints: tuple[int, ...], is_data: Callable[[str], bool]
) -> Span | None:
    """What is left of "Shelf: 12" or "Oak (3)" without the data at its ends, if anything is."""
    breaks = (at for found in _CHUNK.finditer(text, span.start, span.stop) for at in found.span())
    cuts = sorted(
        {span.start, span.stop, *breaks, *(at for at in joints if span.start < at < span.stop)}
    )
    worded = [
        (start, stop) for start, stop in pairwise(cuts) if not is_data(text[start:stop].strip())
    ]
    if not worded or is_data(text[span.start : span.stop]):
        return None
    start, stop = worded[0][0], worded[-1][1]
    is_in_brackets = text.count("(", start, stop) > text.count(")", start, stop)
    return _trim(text, start, span.stop if is_in_brackets else stop, None)


def count_letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def has_word(text: str) -> bool:
    """One letter is a word only in a script such as Chinese."""
    letters = [character for character in text if character.isalpha()]
    return len(letters) > 1 or any(letter.lower() == letter.upper() for letter in letters)


def _cover(table: StringTable, text: str, cuts: list[int], firm: set[int]) -> list[Span]:
    """The matches that together explain the most letters, in the fewest parts."""
    best: list[tuple[float, tuple[Span, ...]]] = [(0, ())]
    for end, stop in enumerate(cuts[1:], 1):
        choices = [best[-1]]
        for first in range(max(0, end - _FAR), end):
            start = cuts[first]
            if (
                end - first > _NEAR
                and not (start in firm and stop in firm)
                and end - first < len(cuts) - 1
            ):
                continue
            part = text[start:stop]
            if has_word(part) and (match := table.match(part.strip())):
                filled = " ".join(match.values)
                gain = (
                    count_letters(part)
                    - count_letters(filled)
                    - 3 * len(_SEPARATOR.findall(filled))
                    - 0.5
                )
                # Of two that explain the same letters, the one with its own punctuation is meant.
                gain += len(part.strip().replace(filled, "")) / 1000 - len(filled) / 2000
                score, before = best[first]
                choices.append((score + gain, (*before, _trim(text, start, stop, match))))
        best.append(max(choices, key=lambda choice: choice[0]))
    return list(best[-1][1])


def _trim(text: str, start: int, stop: int, match: Match | None) -> Span:
    part = text[start:stop]
    return Span(stop - len(part.lstrip()), start + len(part.rstrip()), match)


def _with_leftovers(text: str, matched: list[Span]) -> list[Span]:
    """What lies between the matches is split further at the signs that set items apart."""
    spans = list(matched)
    ends = [0, *(at for span in matched for at in span[:2]), len(text)]
    for start, stop in zip(ends[::2], ends[1::2], strict=True):
        for item in re.compile(r"(?:(?!\s[/>]\s)[^›»|·•\n])+").finditer(text, start, stop):
            if core := re.compile(r"\w(?:.*\w)?").search(text, *item.span()):
                spans.append(Span(*core.span(), None))
    return sorted(spans, key=lambda span: span.start)


def _is_believable(text: str, spans: list[Span]) -> bool:
    """A sentence is not made of entries just because a word or two of it are."""
    explained = sum(count_letters(text[span.start : span.stop]) for span in spans if span.match)
    for one, other in pairwise(spans):
        loose = other if one.match else one
        is_prose = not loose.match and len(text[loose.start : loose.stop].split()) > 2
        is_set_apart = _FIRM.search(text[one.stop - 1 : other.start + 1])
        if is_prose and not is_set_apart and 2 * explained < count_letters(text):
            return False
    return bool(spans)
