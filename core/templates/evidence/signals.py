"""The ways in which a text can resemble a field's evidence, or fail to.

Each signal gives a number for every candidate: negative for a trait that is lost, and positive
for something in the candidate's favour. `weights` says what each is worth.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from math import log
from typing import Any

from rapidfuzz.distance import Indel

from core.semantics.labels import COLONS
from core.table.values import kind_of
from core.templates.evidence.agreement import TITLE
from core.templates.evidence.features import SUBJECT, PageFeatures
from core.templates.evidence.model import Evidence
from core.templates.evidence.words import digit_share, essence, meanings, meanings_of_label, shape

Signal = tuple[str, list[float]]
_alike = Indel.normalized_similarity


class Comparison:
    """One field's evidence against some candidates."""

    def __init__(
        self, name: str, known: Evidence, candidates: Sequence[Evidence], features: PageFeatures
    ) -> None:
        self.known, self.candidates, self.features = known, candidates, features
        self.subject = meanings(f"{name} {known.label}")  # what the field is about

    def surroundings(self) -> Iterator[Signal]:
        yield from self._neighbours()
        yield from self._meaning()
        yield from self._declared()
        yield from self._prominence()
        yield from self._place()
        yield from self._markup()

    def value(self) -> Iterator[Signal]:
        example = self.known.example
        kind, digits, form = kind_of(example), digit_share(example), shape(example)
        words, length = _words(example), len(example) + 5

        def each(judge: Callable[[str], float]) -> list[float]:
            return self._each("example", judge)

        if kind in ("price", "date", "url"):  # a bare number could be anything
            yield "kind", each(lambda text: 1 if kind_of(text) == kind else -1)
        yield "length", each(lambda text: -(log((len(text) + 5) / length) ** 2) / 4)
        yield "digits", each(lambda text: -(abs(digit_share(text) - digits) ** 0.5))
        yield "shape", each(lambda text: _alike(shape(text), form) - 1)
        yield "opening", each(lambda text: -(_opening(text) != _opening(example)))
        yield "words", each(lambda text: _overlap(words, _words(text)))

    def _neighbours(self) -> Iterator[Signal]:
        known, subject, key_of = self.known, self.subject, self.features.key_of
        cue = known.label or "".join(known.before[:1])
        follows = [cue in (each.label, *each.before[:1]) for each in self.candidates]
        # If its words are still on the page, the value should be right behind them.
        stands = bool(cue) and cue in self.features.keys
        strays = [-float(stands and not hit) for hit in follows]
        yield "label", [float(bool(known.label) and hit) for hit in follows]
        yield "leaves label" if known.label else "leaves text", strays
        yield "other label", self._each("label", lambda it: -_is_foreign(it, cue, subject))
        yield "texts before", self._each("before", lambda texts: _overlap({*known.before}, texts))
        yield "text after", self._each("after", lambda text: bool(text) and text == known.after)
        # When a value goes, what came after it moves up into its place.
        around = {*known.before, known.after} - {key_of(known.example)}
        if {TITLE, "h1"} & {*known.agrees}:
            around.discard(SUBJECT)
        yield "is a neighbour", self._each("example", lambda text: -(key_of(text) in around))
        if not known.example.endswith(COLONS):
            yield "is a label", self._each("example", lambda text: -text.endswith(COLONS))

    def _meaning(self) -> Iterator[Signal]:
        """Whether the page calls the text what the user, its old label or its old heading did."""
        subject = self.subject
        section = subject | meanings_of_label(self.known.headings)

        def names(*texts: str) -> bool:
            return not subject.isdisjoint(meanings(*texts))

        yield "named label", self._each("before", lambda it: bool(section & meanings_of_label(it)))
        yield "named markup", self._each("names", names)
        yield "named container", self._each("within", lambda it: names(*it.split()[:4]))
        yield "named source", self._each("agrees", lambda it: names(*{*it} - {TITLE}))

    def _declared(self) -> Iterator[Signal]:
        was_titled = TITLE in self.known.agrees
        # Meta tags that repeat the title add nothing to it.
        kinds = ("json-ld", "itemprop") if was_titled else ("json-ld", "itemprop", "meta")
        sources = self.features.agreement.sources.intersection(self.known.agrees)
        data = {name for name in sources if name.startswith(kinds)}
        yield "title", self._each("agrees", lambda names: was_titled and TITLE in names)
        if data:
            yield "data", self._each("agrees", lambda names: -1 if data.isdisjoint(names) else 1)

    def _prominence(self) -> Iterator[Signal]:
        known = self.known
        yield "font size", self._lost("font_size")
        yield "prominence", self._distance("larger", offset=2, most=4)
        yield "look", self._each("look", lambda it: _overlap({*known.look.split()}, it.split()) - 1)
        yield "heading", self._each("rank", lambda rank: -(bool(rank) != bool(known.rank)))

    def _place(self) -> Iterator[Signal]:
        known = self.known
        yield "line part", self._lost("line_part")
        yield "breaks", self._distance("breaks", offset=1, most=2)
        yield "item", self._each("item", lambda item: -(known.item == 1 and item > 1))
        yield "twins", self._distance("twins_before", offset=1, most=1)
        yield "region", self._lost("region")
        yield "left", self._each("left", lambda x: -(min(abs(x - known.left) / 200, 1) ** 0.5))
        yield "top", self._distance("top", offset=300, most=2)

    def _markup(self) -> Iterator[Signal]:
        """Only names that are still on the page can say where the value is not."""
        known, present, tags = self.known, self.features.names, self.known.path.split()
        if own := present.intersection(known.names.split()):
            yield "names", self._each("names", lambda names: -own.isdisjoint(names.split()))
        if around := present.intersection(known.within.split()):
            lost = self._each("within", lambda it: len(around - {*it.split()}))
            yield "container", [-count / len(around) for count in lost]
        yield "path", self._each("path", lambda path: _alike(path.split(), tags) - 1)

    def _each(self, trait: str, judge: Callable[[Any], float]) -> list[float]:
        """Many candidates share a trait, so each of its values is judged once."""
        values = [getattr(candidate, trait) for candidate in self.candidates]
        judged = {value: judge(value) for value in set(values)}
        return [judged[value] for value in values]

    def _lost(self, trait: str) -> list[float]:
        known = getattr(self.known, trait)
        return self._each(trait, lambda value: -(value != known))

    def _distance(self, trait: str, offset: int, most: float) -> list[float]:
        """From 0 to -1, by ratio: the step from 1 to 2 is greater than that from 101 to 102."""
        known = max(getattr(self.known, trait), 0) + offset
        return self._each(trait, lambda n: -min(abs(log((max(n, 0) + offset) / known)) / most, 1))


@lru_cache(maxsize=8192)
def _words(text: str) -> frozenset[str]:
    """Not its numbers: the example's own price may well stand among the related items."""
    return frozenset(filter(str.isalpha, essence(text).split()))


def _opening(text: str) -> tuple[bool, bool]:
    return text[:1].isnumeric(), text[:1].isalnum()


def _is_foreign(label: str, cue: str, subject: frozenset[str]) -> bool:
    return label not in ("", cue) and subject.isdisjoint(meanings(label))


def _overlap(ours: set[str] | frozenset[str], theirs: Collection[str]) -> float:
    return len(ours.intersection(theirs)) / (len(ours.union(theirs)) or 1)
