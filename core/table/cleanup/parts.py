"""Rules that say where a part of a text starts and ends, and finding the part by them."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

Pattern = Annotated[str, Meta(max_length=200)]
LONGEST = 10_000  # characters of a cell that are searched
_NUMBER = r"\d++(?:[.,'’]\d++|[ \xa0\u202f]\d{3}(?!\d))*+"
_LETTER = r"[\p{L}\p{M}]"
# Each stands for a whole run, so a search never tries one run in several ways.
CLASSES = {
    "{start}": r"\A",
    "{end}": r"\Z",
    "{digits}": r"(?<!\d)\d++(?!\d)",
    "{number}": rf"(?<!\d[.,'’]?)(?!(?<=\d[ \xa0\u202f])\d{{3}}(?!\d))(?=\d){_NUMBER}"
    r"(?![.,'’]?\d|[ \xa0\u202f]\d{3}(?!\d))",
    "{word}": rf"(?<!{_LETTER}){_LETTER}++(?!{_LETTER})",
    "{Word}": rf"(?<!{_LETTER})(?=\p{{Lu}}){_LETTER}++(?!{_LETTER})",
    "{CAPITALS}": rf"(?<!{_LETTER})\p{{Lu}}{{2,}}+(?!{_LETTER})",
    "{symbol}": r"\p{Sc}",
    "{mark}": r"[^\w\s]",
    " ": r"(?<![^\S\n])[^\S\n]++(?![^\S\n])",
}
_TOKEN = re.compile(r"\{\w+\}|\{(\d) digits\}|\{\{|.", re.DOTALL)


class Edge(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A place between two characters. Its patterns are text, with CLASSES; {{ is a brace."""

    before: Pattern = ""
    after: Pattern = ""
    nth: int = 1  # among such places; -1 is the last


class Rule(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The end is sought after the start or, if `backwards`, the start before the end."""

    start: Edge
    end: Edge
    backwards: bool = False
    allows_letters: bool = True  # in the part


def find_part(rules: Sequence[Rule], text: str) -> str | None:
    """By the first rule that fits.

    >>> find_part([Rule(Edge(before=", "), Edge(after=" {digits}"))], "Thomasville, GA 31792")
    'GA'
    """
    for rule in rules if len(text := text.strip()) <= LONGEST else ():
        first, second = (rule.end, rule.start) if rule.backwards else (rule.start, rule.end)
        anchor = pick(find_places(first.before, first.after, text), first.nth)
        places = find_places(second.before, second.after, text) if anchor is not None else []
        span = cut(text, anchor, places, second.nth, rule.backwards)
        if span and (rule.allows_letters or not any(map(str.isalpha, text[slice(*span)]))):
            return text[slice(*span)]
    return None


def find_places(before: str, after: str, text: str) -> list[int]:
    return _compile(before, after)(text)


def pick(places: Sequence[int], nth: int) -> int | None:
    return places[nth - (nth > 0)] if 0 < abs(nth) <= len(places) else None


def cut(
    text: str, anchor: int | None, places: Sequence[int], nth: int, backwards: bool
) -> tuple[int, int] | None:
    """From the anchor to one of the places on its far side, without spaces at the ends."""
    if anchor is None:
        return None
    beyond = [at for at in places if (at < anchor if backwards else at > anchor)]
    if (other := pick(beyond, nth)) is None:
        return None
    start, end = sorted((anchor, other))
    part = text[start:end]
    start += len(part) - len(part.lstrip())
    return (start, start + size) if (size := len(part.strip())) else None


@lru_cache(maxsize=1024)
def _compile(before: str, after: str) -> Callable[[str], list[int]]:
    import regex  # it can look behind by any length

    pattern = regex.compile(f"(?<={_translate(before)})(?={_translate(after)})")
    return lambda text: [found.start() for found in pattern.finditer(text, concurrent=False)]


def _translate(pattern: str) -> str:
    return "".join(
        rf"(?<!\d)\d{{{token[1]}}}(?!\d)"
        if token[1]
        else CLASSES.get(token[0]) or re.escape(token[0].replace("{{", "{"))
        for token in _TOKEN.finditer(pattern)
    )
