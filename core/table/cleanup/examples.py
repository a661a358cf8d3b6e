"""Learning which part of each cell is wanted, from that of one or two.

Many rules give the examples. The column's other cells decide between them: the best rule is a
simple one whose parts look like the examples, and stand between the same neighbours.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby, product
from typing import NamedTuple

from core.errors import BadInput
from core.table.cleanup.parts import LONGEST, Edge, Rule, cut, find_part, find_places, pick
from core.table.cleanup.step import quoted

Span = tuple[int, int]
_Pattern = tuple[str, float]  # and its cost
_MOST_CELLS, _MOST_CHARACTERS = 60, 6000  # that the rules are tried on
_MOST_OCCURRENCES = 3
_REACH = 3  # tokens on each side of an edge
_TOKENS = re.compile(r"\d+|[^\W\d_]+|[^\S\n]+|.", re.DOTALL)
_NUMBERS = re.compile(r"\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}(?!\d))*|" + _TOKENS.pattern, re.DOTALL)

# What a rule costs, in units of the share of cells that it must fit better to be preferred.
_COSTS = {"{number}": 0.008, "{digits}": 0.01, "{word}": 0.012, "{Word}": 0.014, "{mark}": 0.03}
_LITERAL_MARK, _LITERAL_WORD, _LITERAL_DIGITS = 0.004, 0.013, 0.06
_CHECK = -0.006  # a token that only confirms the part's own kind turns wrong values into misfits
_EACH_COUNT, _FROM_THE_END, _NO_PATTERN = 0.02, 0.003, 0.15


class _Example(NamedTuple):
    text: str
    part: str  # as the text has it
    spans: list[Span]


class _Choice(NamedTuple):
    cost: float
    edge: Edge


def learn_rules(
    examples: Sequence[tuple[str, str]],
    cells: Sequence[str],
    pause: Callable[[], object] = lambda: None,
) -> tuple[Rule, ...]:
    """Rules that give each example's part. There are several if the cells are of several forms.

    >>> cells = ["Thomasville, GA 31792", "New York, NY 10001"]
    >>> find_part(learn_rules([(cells[0], "Thomasville")], cells), cells[1])
    'New York'
    """
    left = [_locate(text.strip(), part) for text, part in examples]
    sample, rules = _sample(cells), list[Rule]()
    while left:
        found = [
            best
            for seed in left
            for span in seed.spans
            if (best := _find_rule(seed.text, span, left, sample, pause))
        ]
        if not found:
            raise BadInput("No rule gives all of these parts. Check them, or take one out.")
        rules.append(max(found, key=lambda best: best[0])[1])
        left = [one for one in left if find_part(rules, one.text) is None]
        sample = [text for text in sample if find_part(rules, text) is None]
    return tuple(rules)


def _locate(text: str, typed: str) -> _Example:
    """Letter case and spacing need not be typed as they are. Whole words are preferred."""
    if len(text) > LONGEST:
        raise BadInput(f"Parts are taken only from cells of up to {LONGEST:,} characters.")
    pattern = r"\s+".join(map(re.escape, typed.split()))
    found = [*re.finditer(pattern, text)] or [*re.finditer(pattern, text, re.IGNORECASE)]
    if not (pattern and found):
        raise BadInput(f"{quoted(typed)} is not a part of {quoted(text)}.")
    edges = {0, *(token.end() for token in _TOKENS.finditer(text))}
    found = [one for one in found if edges.issuperset(one.span())] or found
    return _Example(text, found[0][0], [one.span() for one in found[:_MOST_OCCURRENCES]])


def _sample(cells: Sequence[str]) -> list[str]:
    texts = list(dict.fromkeys(text for cell in cells if 0 < len(text := cell.strip()) <= LONGEST))
    size = sum(map(len, texts))
    return texts[:: max(len(texts) // _MOST_CELLS, size // _MOST_CHARACTERS) + 1]


def _find_rule(
    text: str, span: Span, examples: list[_Example], sample: list[str], pause: Callable[[], object]
) -> tuple[tuple[int, float], Rule] | None:
    """The best that gives this span, and no example a wrong part; with its rank."""
    known = [one.text for one in examples]
    texts = [text, *known, *(one for one in sample if one not in known)]
    models = [_describe(text, span)]
    models += [_describe(one.text, one.spans[0]) for one in examples if one.text != text]
    starts, ends = (_find_edges(texts, span, side, pause) for side in (0, 1))

    @cache
    def resemblance(index: int, part: Span | None) -> float:
        look = part and _describe(texts[index], part)
        return max(_compare(model, look) for model in models) if look else 0

    best = None
    for backwards, firsts, seconds in (False, starts, ends), (True, ends, starts):
        anchors: dict[tuple[int | None, ...], _Choice] = {}
        for places, choice in firsts.items():
            for one in _count(choice, places[0], span[backwards]):
                at = tuple(pick(own, one.edge.nth) for own in places)
                anchors[at] = min(anchors.get(at, one), one, key=lambda it: it.cost)
        for (at, first), (places, choice) in product(anchors.items(), seconds.items()):
            pause()
            beyond = [p for p in places[0] if (p < span[1] if backwards else p > span[0])]
            for second in _count(choice, beyond, span[not backwards], nearest_last=backwards):
                parts = (
                    cut(*cell, second.edge.nth, backwards)
                    for cell in zip(texts[1:], at[1:], places[1:], strict=True)
                )
                got = [(one, part) for one, part in zip(examples, parts, strict=False) if part]
                if any(one.text[slice(*part)] != one.part for one, part in got):
                    continue
                fits = [resemblance(n, part) for n, part in enumerate(parts, len(examples) + 1)]
                rank = len(got), sum(fits) / (len(fits) + 1) - first.cost - second.cost
                if got and (best is None or rank > best[0]):
                    edges = (second.edge, first.edge) if backwards else (first.edge, second.edge)
                    best = rank, Rule(*edges, backwards)
    return best


def _find_edges(
    texts: list[str], span: Span, side: int, pause: Callable[[], object]
) -> dict[tuple[tuple[int, ...], ...], _Choice]:
    """For each way in which patterns for one end of the span fall on the texts, the cheapest."""
    text, at = texts[0], span[side]
    befores = _list_patterns(text[:at], True, span[1] - span[0] if side else 0)
    afters = _list_patterns(text[at:], False, 0 if side else span[1] - span[0])
    edges: dict[tuple[tuple[int, ...], ...], _Choice] = {}

    def find_everywhere(before: str, after: str) -> list[set[int]]:
        pause()
        return [set(find_places(before, after, each)) for each in texts]

    lefts_of = [(before, cost, find_everywhere(before, "")) for before, cost in befores]
    rights_of = [(after, cost, find_everywhere("", after)) for after, cost in afters]
    for (before, one, lefts), (after, other, rights) in product(lefts_of, rights_of):
        if at in lefts[0] and at in rights[0]:
            pause()
            places = tuple(tuple(sorted(a & b)) for a, b in zip(lefts, rights, strict=True))
            cost = one + other if before or after else _NO_PATTERN
            if places not in edges or cost < edges[places].cost:
                edges[places] = _Choice(cost, Edge(before, after))
    return edges


def _list_patterns(text: str, is_before: bool, own: int) -> list[_Pattern]:
    """For the text on one side of an edge, of which the nearest `own` characters are the part."""
    patterns = {"": 0.0}
    for tokeniser in (_TOKENS, _NUMBERS):
        tokens = tokeniser.findall(text)[:: -1 if is_before else 1]
        grown = [("", 0.0)]
        for index, token in enumerate([*tokens, ""][:_REACH]):
            bound = "{start}" if is_before else "{end}"
            options = _generalise(token, index == 0 and own > 0) if token else [(bound, 0.002)]
            grown = [
                (word + so_far if is_before else so_far + word, cost + more)
                for so_far, cost in grown
                for word, more in options
            ]
            patterns = dict(grown) | patterns
    nearest = text[-1:] if is_before else text[:1]
    if nearest.isalpha() and unicodedata.east_asian_width(nearest) == "W":  # words have no spaces
        patterns.setdefault(nearest, _LITERAL_WORD)
    return list(patterns.items())


def _generalise(token: str, is_own: bool) -> list[_Pattern]:
    """The patterns that one token fits."""
    literal = token.replace("{", "{{")
    if token[0].isdecimal():
        names = ["{number}", "{digits}"][: 1 + token.isdecimal()]
        options = [(name, _COSTS[name] + (_CHECK - 0.008) * is_own) for name in names]
        if token.isdecimal() and len(token) < 10:
            options.append((f"{{{len(token)} digits}}", 0.025))
        return options
    if token[0].isalnum():
        options = [("{word}", _COSTS["{word}"])]
        options += [("{Word}", _COSTS["{Word}"])] * token[0].isupper()
        if token.isupper() and len(token) > 1:
            options.append(("{CAPITALS}", _CHECK if is_own else _COSTS["{word}"]))
        return options + [(literal, _LITERAL_WORD + 0.02 * is_own)] * (len(token) < 30)
    if token.isspace():
        return [("\n" if token == "\n" else " ", _LITERAL_MARK)]
    if unicodedata.category(token) == "Sc":
        return [("{symbol}", _CHECK if is_own else _LITERAL_MARK)]
    return [(literal, _LITERAL_MARK), ("{mark}", _COSTS["{mark}"])]


def _count(
    choice: _Choice, places: Sequence[int], at: int, nearest_last: bool = False
) -> Iterator[_Choice]:
    """The edge, as the place's number from the first and from the last."""
    index = places.index(at)
    for nth in (index + 1, index - len(places)):
        is_counted = choice.edge.before or choice.edge.after
        cost = (abs(nth) - 1) * (_EACH_COUNT if is_counted else 0.001)
        cost += _FROM_THE_END * ((nth < 0) != nearest_last)
        yield _Choice(choice.cost + cost, Edge(choice.edge.before, choice.edge.after, nth))


class _Look(NamedTuple):
    """A part and its neighbours, by the kinds of their characters."""

    before: str  # the nearest first
    shape: str
    after: str
    size: int


def _describe(text: str, span: Span) -> _Look:
    start, end = span
    before, after = _shape(text[max(start - 40, 0) : start]), _shape(text[end : end + 40])
    return _Look(f"{before[::-1]}^", _shape(text[start:end]), f"{after}^", end - start)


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
    """Up to 1. Below 0 if the cell would be better left as a misfit."""
    score = 1.0
    for ours, theirs, own in (
        (model.before, look.before, look.shape[0]),
        (model.after, look.after, look.shape[-1]),
    ):
        score -= _compare_neighbours(ours, theirs, own)
    kinds, strange = set(model.shape), set(look.shape) - set(model.shape)
    separators = {side.strip()[0] for side in (model.before, model.after)} - set("a9^")
    score -= 0.8 * len(strange & separators)
    score -= 0.6 * len((kinds - set(look.shape)) & set("a9")) + 0.5 * len(strange & set("a9"))
    score -= 0.05 * len(strange) + 0.15 * len(kinds - set(look.shape) - set("a9 .,"))
    score -= 0.15 * (model.shape[0] != look.shape[0]) + 0.15 * (model.shape[-1] != look.shape[-1])
    score -= 0.04 * (model.shape != look.shape)
    return score - 0.08 * abs(model.size - look.size) / max(model.size, look.size)


def _compare_neighbours(ours: str, theirs: str, own: str) -> float:
    """What it costs that a part has other neighbours on one side than the example has."""
    if theirs[0] == own and own in "a9" and ours[0] not in "a9":
        return 1.0  # it cuts a word
    if own == "9" and re.match("[.,]9", theirs) and not re.match("[.,]9", ours):
        return 0.8  # or a number
    one, other = ours.replace(" ", ""), theirs.replace(" ", "")
    if one[0] != other[0]:
        return 0.15 if "^" in (one[0], other[0]) and other[0] not in "a9" else 0.35
    return 0.1 * (ours[0] != theirs[0]) + 0.03 * (one[1:2] != other[1:2])
