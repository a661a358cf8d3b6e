"""Matching the strings on screen back to the entries of their string tables."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.text.strings.entries import Entry
from core.text.strings.forms import ANYTHING, NUMBER, UNSPACED, fold, forms, pieces, tidy

ANCHOR = 4  # characters by which a pattern is looked up
MIN_STEM = 4  # characters that must be left of a string that is cut short
WORDS_PER_VALUE = 4  # that a placeholder may stand for, however few words surround it

_HOLE = re.compile(f"[{ANYTHING}{NUMBER}]")
_WORD = re.compile(rf"[{UNSPACED}]{{1,2}}|[^\W\d_]+")
_AFFIX = re.compile(f"{ANYTHING}[a-z]{{1,4}}|[a-zA-Z]{{1,3}}{ANYTHING}")
_NUMERAL = re.compile(r"[-+−]?\d[\d.,' ]*")
_NESTED = re.compile(r"\$t\((?:[\w-]+:)?([\w.-]+)\)|@(?:\.\w+)?:([\w-]+(?:\.[\w-]+)*)")
_PATH = re.compile(r"[\w-]+(?:\.[\w-]+)+")
_MAX_NESTING = 3
_MAX_NESTED = 10_000  # characters


class Match(NamedTuple):
    entries: list[Entry]  # all that fit equally well
    is_source: bool  # the string is in the source language, and is no entry's translation
    cut_short: bool  # the screen shows only a part of the entry, and an ellipsis
    values: list[str]  # of its placeholders, in one letter case
    is_same_case: bool
    blank_twins: list[Entry]  # without a translation, and with this translation as their source

    @property
    def is_blank(self) -> bool:
        return not all(entry.texts for entry in self.entries)

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(entry.key for entry in self.entries))


class _Form(NamedTuple):
    entry: Entry
    is_source: bool
    text: str
    literals: list[str]  # in one letter case: what stands before, between and after placeholders
    whole: bool  # not just one paragraph of the entry


class StringTable:
    """The entries of one language."""

    def __init__(self, entries: Iterable[Entry], language: str = "") -> None:
        self.entries, self.language = list(entries), language
        self._by_key = {entry.key: entry for entry in self.entries}
        self._namespaces = {key.partition(".")[0] for key in self._by_key if _PATH.fullmatch(key)}
        self._plain: dict[str, list[_Form]] = defaultdict(list)
        self._patterns: list[_Form] = []
        for form in (form for entry in self.entries for form in self._forms_of(entry)):
            if len(form.literals) == 1:
                self._plain[form.literals[0]].append(form)
            elif _WORD.search(form.text):  # "{0}: {1}" would match nearly anything
                self._patterns.append(form)
        self._sorted = sorted(self._plain)
        self._anchored = _by_rarest_anchor(self._patterns)

    def match(self, text: str) -> Match | None:
        """The entries that explain a string best."""
        readings = [tidy(text)]
        if "\n" in text:  # a break may also fall inside a word
            readings += [tidy(text.replace("\n", "")), tidy(text.replace("-\n", ""))]
        for find in (self._match_equal, self._match_filled, self._match_shortened):
            for shown in readings:
                if found := find(shown):
                    return _best(found, shown, find == self._match_shortened)
        return None

    def find_key(self, shown: str) -> Entry | None:
        """The entry with this key, which a page may show behind the name of its file."""
        return self._by_key.get(shown) or self._by_key.get(shown.partition(":")[2])

    def has_namespace(self, name: str) -> bool:
        return name in self._namespaces

    def _forms_of(self, entry: Entry) -> Iterator[_Form]:
        for is_source, messages in enumerate((entry.texts, entry.sources)):
            nested = (self._nest(message, bool(is_source)) for message in messages)
            appearances = {form for message in nested for form in forms(message)}
            whole = {tidy(form) for form in appearances}
            parts = {tidy(piece) for form in appearances for piece in pieces(form)}
            for text in sorted((whole | parts) - {""}):
                yield _Form(entry, bool(is_source), text, _HOLE.split(fold(text)), text in whole)

    def _nest(self, message: str, is_source: bool) -> str:
        """With the entries that it takes in by their keys."""

        def look_up(found: re.Match[str]) -> str:
            inner = self._by_key.get(found[1] or found[2], Entry("", (found[0],)))
            return (inner.sources * is_source + inner.texts + inner.sources)[0]

        for _ in range(_MAX_NESTING):
            if len(message) < _MAX_NESTED:
                message = _NESTED.sub(look_up, message)
        return message

    def _match_equal(self, text: str) -> list[_Form]:
        return self._plain.get(fold(text), [])

    def _match_filled(self, text: str) -> list[_Form]:
        folded = fold(text)
        anchors = (gram for size in range(1, ANCHOR + 1) for gram in _grams(folded, size))
        candidates = (form for a in dict.fromkeys(anchors) for form in self._anchored.get(a, ()))
        found = [form for form in candidates if self._fits(form, text, folded)]
        most = max(map(_specificity, found), default=0)
        return [form for form in found if _specificity(form) == most]

    def _fits(self, form: _Form, text: str, folded: str) -> bool:
        if (values := _values(form.literals, folded)) is None:
            return False
        is_affix = _AFFIX.fullmatch(form.text)  # "{0}rd" explains "3rd", but not "Oxford"
        for hole, value in zip(_HOLE.findall(form.text), values, strict=True):
            if (hole == NUMBER or is_affix) and value and not _NUMERAL.fullmatch(value):
                return False
        return all(value in self._plain for value in values) or _are_believable(form, text, values)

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


def _specificity(form: _Form) -> int:
    """Digits do not count: "0 of {0}" and "{0} of {1}" explain a string equally well."""
    return sum(not character.isdigit() for literal in form.literals for character in literal)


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
        values.append(rest[:start].strip())
        rest = rest[start + len(literal) :]
    return [*values, rest.strip()]


def _are_believable(form: _Form, text: str, values: list[str]) -> bool:
    """Whether those are believable values, rather than the rest of some other sentence."""
    own = _WORD.findall(" ".join(form.literals))
    is_framed = any(sign in literal for literal in form.literals for sign in ':,"')
    if len(own) == 1 and not (is_framed or sum(bool(_NUMERAL.fullmatch(v)) for v in values) > 1):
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


def _best(found: list[_Form], text: str, is_shortened: bool) -> Match:
    """Translations come first, then whole entries, blank ones, and those in the same case.

    A blank entry is the likelier cause of a source text on screen than one that is translated,
    and any letter case of it may be, since pages capitalise.
    """

    def is_same_case(form: _Form) -> bool:
        return all(literal in text for literal in _HOLE.split(form.text))

    def rank(form: _Form) -> tuple[bool, ...]:
        is_blank = not form.entry.texts
        return not form.is_source, form.whole, is_blank, is_blank or is_same_case(form)

    top = max(map(rank, found))
    best = sorted((form for form in found if rank(form) == top), key=is_same_case, reverse=True)
    blank = (form for form in found if form.whole and not form.entry.texts)
    twins = (form for form in blank if len(form.literals) == 1 and not best[0].is_source)
    literals = best[0].literals
    return Match(
        list(dict.fromkeys(form.entry for form in best)),
        best[0].is_source,
        is_shortened or text.count("...") > max(form.text.count("...") for form in best),
        (_values(literals, fold(text)) or []) if len(literals) > 1 else [],
        is_same_case(best[0]) or text.isupper(),
        list(dict.fromkeys(form.entry for form in twins)),
    )
