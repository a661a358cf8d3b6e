"""Matching the strings on screen back to the keys of their resource files."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from core.text.strings.files import Entry, read_entries
from core.text.strings.forms import ANYTHING, NUMBER, UNSPACED, fold, forms, pieces, tidy

ANCHOR = 4  # characters by which a pattern is looked up
MIN_STEM = 4  # characters that must be left of a string that is cut short
WORDS_PER_VALUE = 4  # that a placeholder may stand for, however few words surround it

_HOLE = re.compile(f"[{ANYTHING}{NUMBER}]")
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_]+")
_NUMERAL = re.compile(r"[-+−]?\d[\d.,' ]*")


class Match(NamedTuple):
    keys: list[str]  # all that fit equally well; none if the string is in no table
    cut_short: bool  # the screen shows only a part of the entry, and an ellipsis


class _Form(NamedTuple):
    key: str
    text: str
    literals: list[str]  # in one letter case: what stands before, between and after placeholders
    whole: bool  # not just one paragraph of the entry


def load_strings(paths: Sequence[Path]) -> "StringTable":
    return StringTable(entry for path in paths for entry in read_entries(path))


class StringTable:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._plain: dict[str, list[_Form]] = defaultdict(list)
        self._patterns: list[_Form] = []
        for form in (form for entry in entries for form in _forms_of(entry)):
            if len(form.literals) == 1:
                self._plain[form.literals[0]].append(form)
            elif _WORD.search(form.text):  # "{0}: {1}" would match nearly anything
                self._patterns.append(form)
        self._sorted = sorted(self._plain)
        self._anchored = _by_rarest_anchor(self._patterns)

    def match(self, text: str) -> Match:
        """The keys that explain a string best."""
        readings = [tidy(text)]
        if "\n" in text:  # a break may also fall inside a word
            readings += [tidy(text.replace("\n", "")), tidy(text.replace("-\n", ""))]
        for find in (self._match_equal, self._match_filled, self._match_shortened):
            for page_text in readings:
                if found := find(page_text):
                    cut_short = page_text.count("...") > max(f.text.count("...") for f in found)
                    return Match(
                        _best_keys(found, page_text), cut_short or find == self._match_shortened
                    )
        return Match([], False)

    def _match_equal(self, text: str) -> list[_Form]:
        return self._plain.get(fold(text), [])

    def _match_filled(self, text: str) -> list[_Form]:
        folded = fold(text)
        anchors = (gram for size in range(1, ANCHOR + 1) for gram in _grams(folded, size))
        candidates = (form for a in dict.fromkeys(anchors) for form in self._anchored.get(a, ()))
        found = [form for form in candidates if _fits(form, text, _values(form.literals, folded))]
        most = max((sum(map(len, form.literals)) for form in found), default=0)
        return [form for form in found if sum(map(len, form.literals)) == most]

    def _match_shortened(self, text: str) -> list[_Form]:
        stem, ellipsis, tail = (part.strip() for part in fold(text).rpartition("..."))
        if not ellipsis or len(stem) < MIN_STEM:
            return []
        first, last = (bisect_left(self._sorted, bound) for bound in (stem, stem + "\U0010ffff"))
        longer = [
            s for s in self._sorted[first:last] if s[len(stem) :].endswith(tail) and s != stem
        ]
        if longer or tail:
            return [form for string in longer for form in self._plain[string]]
        return [form for form in self._patterns if _begins(form.literals, stem)]


def _forms_of(entry: Entry) -> Iterator[_Form]:
    appearances = forms(entry.text)
    whole = {tidy(form) for form in appearances}
    for text in sorted(whole | {tidy(piece) for form in appearances for piece in pieces(form)}):
        if text:
            yield _Form(entry.key, text, _HOLE.split(fold(text)), text in whole)


def _grams(text: str, size: int) -> Iterator[str]:
    return (text[start : start + size] for start in range(len(text) - size + 1))


def _by_rarest_anchor(patterns: list[_Form]) -> dict[str, list[_Form]]:
    """Each pattern under a few of its characters, so that a string meets few patterns."""
    longest = [max(form.literals, key=len) for form in patterns]
    anchors = [list(_grams(literal, min(ANCHOR, len(literal)))) for literal in longest]
    counts = Counter(anchor for choices in anchors for anchor in choices)
    index = defaultdict(list)
    for form, choices in zip(patterns, anchors, strict=True):
        index[min(choices, key=counts.__getitem__)].append(form)
    return index


def _values(literals: list[str], text: str) -> list[str] | None:
    """What the text has in place of each placeholder. One pass: nothing backtracks."""
    head, *middle, tail = literals
    if not (text.startswith(head) and text[len(head) :].endswith(tail)):
        return None
    rest, values = text[len(head) : len(text) - len(tail)], []
    for literal in middle:
        if (start := rest.find(literal)) < 0:
            return None
        values.append(rest[:start])
        rest = rest[start + len(literal) :]
    return [*values, rest]


def _fits(form: _Form, text: str, values: list[str] | None) -> bool:
    """Whether those are believable values, rather than the rest of some other sentence."""
    if values is None:
        return False
    for hole, value in zip(_HOLE.findall(form.text), values, strict=True):
        if hole == NUMBER and value and not _NUMERAL.fullmatch(value):
            return False
    own = _WORD.findall(" ".join(form.literals))
    if len(own) == 1 and not any(":" in s or "," in s or '"' in s for s in form.literals):
        # "Order {0}" explains "Order 1048" and "Order B-7", but not "Order history".
        others = [word for word in text.split() if fold(word) != own[0]]
        if any(word.isalpha() and word.islower() for word in others):
            return False
    return len(_WORD.findall(" ".join(values))) <= WORDS_PER_VALUE * len(values) + 2 * len(own)


def _begins(literals: list[str], stem: str) -> bool:
    """Whether a pattern can begin with the stem, and accounts for at least half of it."""
    if not stem.startswith(literals[0]):
        return literals[0].startswith(stem)
    rest, explained = stem[len(literals[0]) :], len(literals[0])
    for literal in filter(None, literals[1:]):
        if (start := rest.find(literal)) < 0:
            sizes = range(min(len(literal), len(rest)), -1, -1)
            explained += next(size for size in sizes if rest.endswith(literal[:size]))
            return explained * 2 >= len(stem)
        rest, explained = rest[start + len(literal) :], explained + len(literal)
    return not literals[-1] and explained * 2 >= len(stem)


def _best_keys(found: list[_Form], text: str) -> list[str]:
    """Whole entries come before paragraphs, and the same letter case before another."""
    ranks = [(form.whole, all(s in text for s in _HOLE.split(form.text))) for form in found]
    best = max(ranks)
    return list(dict.fromkeys(f.key for f, rank in zip(found, ranks, strict=True) if rank == best))
