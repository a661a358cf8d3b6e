"""Learning which part of each cell is wanted, from that of one or two.

Many rules give the examples. The column's other cells decide between them: the best rule is a
simple one whose parts look like the examples, and stand between the same neighbours.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from core.errors import BadInput
from core.table.cleanup.parts import LONGEST, Edge, Rule, cut, find_part, find_places, pick
from core.table.cleanup.resemblance import Likeness, Span, is_unspaced
from core.table.cleanup.step import quoted

_Pattern = tuple[str, float]  # and its cost
_MOST_CELLS, _MOST_CHARACTERS = 60, 6000  # that the rules are tried on
_MOST_OCCURRENCES = 3
_FEW = 4
_REACH = 3  # tokens on each side of an edge
_TOKENS = re.compile(r"\d+|[^\W\d_]+|[^\S\n]+|.", re.DOTALL)
_NUMBERS = re.compile(r"\d+(?:[.,'’]\d+|[ \xa0\u202f]\d{3}(?!\d))*|" + _TOKENS.pattern, re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")
_WITHIN_WORD = re.compile(r"\d\d|[^\W\d]{2}")

# What a rule costs, in units of the share of cells that it must fit better to be preferred.
_COSTS = {"{number}": 0.008, "{digits}": 0.01, "{word}": 0.012, "{Word}": 0.014, "{mark}": 0.03}
_LITERAL_MARK, _LITERAL_WORD = 0.004, 0.008
_CHECK = -0.006  # a token that only confirms the part's own kind turns wrong values into misfits
_EACH_RULE = 0.02
_DOUBT = 2  # cells that are added to the count, so that a few weigh less against the costs
_LABEL = 0.02  # taken off for a label before the part that every cell has
_OWN_WORD = 0.015  # words vary more than what stands around them
_EACH_COUNT, _FROM_THE_END, _BACKWARDS, _NO_PATTERN = 0.012, 0.003, 0.002, 0.15


class _Example(NamedTuple):
    text: str
    part: str  # as the text has it
    spans: list[Span]


class _Choice(NamedTuple):
    cost: float
    edge: Edge


class _Found(NamedTuple):
    rule: Rule
    examples: int  # that it gives
    score: float


def learn_rules(
    examples: Sequence[tuple[str, str]],
    cells: Sequence[str],
    pause: Callable[[], object] = lambda: None,
) -> tuple[Rule, ...]:
    """Rules that give each example's part. There are several if the cells are of several forms.

    An empty part says that its cell has none.

    >>> cells = ["Thomasville, GA 31792", "New York, NY 10001"]
    >>> find_part(learn_rules([(cells[0], "Thomasville")], cells), cells[1])
    'New York'
    """
    located, sample = [_locate(text.strip(), part) for text, part in examples], _sample(cells)
    if (best := _find_rules(located, sample, len(sample) + _DOUBT, pause)) is None:
        raise BadInput("No rule gives all of these parts. Check them, or take one out.")
    return best[1]


def _find_rules(
    examples: list[_Example], sample: list[str], scale: int, pause: Callable[[], object]
) -> tuple[float, tuple[Rule, ...]] | None:
    """One rule for as many examples as can be, or else the best rule, and others for the rest."""
    if not any(one.part for one in examples):
        return 0, ()
    found = [
        one
        for seed in examples
        for span in seed.spans
        for one in _list_rules(seed.text, span, examples, sample, scale, pause)
    ]
    found.sort(key=lambda one: -one.score)
    widest = sorted(found, key=lambda one: -one.examples)[:1]
    tried = dict.fromkeys(widest + found[: len(examples) <= _FEW])
    lists = []
    for best in tried:
        parts = {
            text: find_part([best.rule], text) for text in (*sample, *(e.text for e in examples))
        }
        rule = replace(
            best.rule, allows_letters=any(_LETTER.search(p or "") for p in parts.values())
        )
        left = [one for one in examples if parts[one.text] is None]
        if rest := _find_rules(
            left, [text for text in sample if parts[text] is None], scale, pause
        ):
            lists.append((best.score + rest[0] - _EACH_RULE, (rule, *rest[1])))
    return max(lists, key=lambda one: one[0], default=None)


def _locate(text: str, typed: str) -> _Example:
    """Letter case and spacing need not be typed as they are. Whole words are preferred."""
    if len(text) > LONGEST:
        raise BadInput(f"Parts are taken only from cells of up to {LONGEST:,} characters.")
    pattern = r"\s+".join(map(re.escape, typed.split()))
    found = [*re.finditer(pattern, text)] or [*re.finditer(pattern, text, re.IGNORECASE)]
    if not pattern:
        return _Example(text, "", [])
    if not found:
        raise BadInput(f"{quoted(typed)} is not a part of {quoted(text)}.")
    edges = {0, *(token.end() for token in _TOKENS.finditer(text))}
    found = [one for one in found if edges.issuperset(one.span())] or found
    return _Example(text, found[0][0], [one.span() for one in found[:_MOST_OCCURRENCES]])


def _sample(cells: Sequence[str]) -> list[str]:
    texts = list(dict.fromkeys(text for cell in cells if 0 < len(text := cell.strip()) <= LONGEST))
    size = sum(map(len, texts))
    return texts[:: max(len(texts) // _MOST_CELLS, size // _MOST_CHARACTERS) + 1]


def _list_rules(
    text: str,
    span: Span,
    examples: list[_Example],
    sample: list[str],
    scale: int,
    pause: Callable[[], object],
) -> list[_Found]:
    """Rules that give this span and no example a wrong part: the best for each number of them."""
    known = [one.text for one in examples]
    texts = [text, *known, *(one for one in sample if one not in known)]
    models = [Likeness(text, span, texts)]
    models += [
        Likeness(one.text, one.spans[0], texts) for one in examples if one.part and one.text != text
    ]
    starts, ends = (_find_edges(texts, span, side, pause) for side in (0, 1))

    @cache
    def resemblance(index: int, part: Span | None) -> float:
        return max(model.rate(texts[index], part) for model in models) if part else 0

    best: dict[int, _Found] = {}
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
                fit = sum(resemblance(n, part) for n, part in enumerate(parts, len(examples) + 1))
                score = fit / scale - first.cost - second.cost - _BACKWARDS * backwards
                if got and (len(got) not in best or score > best[len(got)].score):
                    edges = (second.edge, first.edge) if backwards else (first.edge, second.edge)
                    best[len(got)] = _Found(Rule(*edges, backwards), len(got), score)
    return list(best.values())


def _find_edges(
    texts: list[str], span: Span, side: int, pause: Callable[[], object]
) -> dict[tuple[tuple[int, ...], ...], _Choice]:
    """For each way in which patterns for one end of the span fall on the texts, the cheapest."""
    text, at = texts[0], span[side]
    befores = _list_patterns(text[:at], True, span[1] - span[0] if side else 0)
    afters = _list_patterns(text[at:], False, 0 if side else span[1] - span[0])
    edges: dict[tuple[tuple[int, ...], ...], _Choice] = {}

    is_within_word = (
        bool(at) and _WITHIN_WORD.fullmatch(text[at - 1 : at + 1]) and not is_unspaced(text[at])
    )
    may_count = is_within_word or len(set(map(len, texts))) == 1  # characters, that is

    def find_everywhere(before: str, after: str) -> list[set[int]]:
        pause()
        return [set(find_places(before, after, each)) for each in texts]

    lefts_of = [(before, cost, find_everywhere(before, "")) for before, cost in befores]
    rights_of = [(after, cost, find_everywhere("", after)) for after, cost in afters]
    for (before, one, lefts), (after, other, rights) in product(lefts_of, rights_of):
        if at in lefts[0] and at in rights[0] and (before or after or may_count):
            pause()
            places = tuple(tuple(sorted(a & b)) for a, b in zip(lefts, rights, strict=True))
            cost = one + other if before or after else _NO_PATTERN
            if (before, after) == ("", " {number}") and not text[at - 1].isdecimal():
                cost = _LITERAL_MARK / 2  # a name of more words is likelier than one with digits
            if not side and len(texts) > _FEW and all(places) and _is_label(before):
                cost -= _LABEL
            if places not in edges or cost < edges[places].cost:
                edges[places] = _Choice(cost, Edge(before, after))
    return edges


def _is_label(pattern: str) -> bool:
    """A word with a capital may be a value that just this page's cells share."""
    literal = re.sub(r"\{.*?\}", "", pattern)
    return bool(_LETTER.search(literal)) and (literal.islower() or ":" in literal)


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
    if is_unspaced(nearest):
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
        options = [(name, cost + _OWN_WORD * is_own) for name, cost in options]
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
