"""The ways in which a text can resemble a field's evidence, or fail to.

Each signal gives a number for every candidate. Most run from -1, for a trait that is lost, to 0;
a few run from 0 to 1, for something in a candidate's favour. `weights` says what each is worth.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import log
from typing import Any

from rapidfuzz.distance import Indel

from core.templates.hints import label_key
from core.templates.learning.declared import TITLE
from core.templates.learning.evidence import Evidence
from core.templates.learning.survey import COLONS, Survey
from core.templates.learning.words import digit_share, essence, meanings, shape
from core.text.values import kind_of

Signal = tuple[str, list[float]]
_PASSAGE = 15  # candidates
_alike = Indel.normalized_similarity


class Comparison:
    """One field's evidence against a line-up of candidates, in the order of the page."""

    def __init__(
        self, name: str, known: Evidence, candidates: Sequence[Evidence], survey: Survey
    ) -> None:
        self.name, self.known, self.candidates, self.survey = name, known, candidates, survey

    def signals(self) -> Iterator[Signal]:
        yield from self._value()
        yield from self._neighbours()
        yield from self._meaning()
        yield from self._declared()
        yield from self._prominence()
        yield from self._place()
        yield from self._markup()

    def _each(self, trait: str, judge: Callable[[Any], float]) -> list[float]:
        """Many candidates share a trait, so each of its values is judged once."""
        values = [getattr(candidate, trait) for candidate in self.candidates]
        judged = {value: judge(value) for value in set(values)}
        return [judged[value] for value in values]

    def _lost(self, trait: str) -> list[float]:
        known = getattr(self.known, trait)
        return [-(getattr(candidate, trait) != known) for candidate in self.candidates]

    def _value(self) -> Iterator[Signal]:
        example = self.known.example
        kind, digits, form = kind_of(example), digit_share(example), shape(example)
        words, labels = set(essence(example).split()), example.endswith(COLONS)
        yield "kind", self._each("example", lambda text: -(kind_of(text) != kind))
        yield "length", self._lengths
        yield (
            "digits",
            self._each("example", lambda text: -(abs(digit_share(text) - digits) ** 0.5)),
        )
        yield "shape", self._each("example", lambda text: _alike(shape(text), form) - 1)
        yield "opening", self._each("example", lambda text: -(_opening(text) != _opening(example)))
        yield "ending", self._each("example", lambda text: -(_ending(text) != _ending(example)))
        shared = self._each("example", lambda text: _overlap(words, essence(text).split()))
        yield "same words", [share * (len(words) > 3) for share in shared]
        yield "same word", [share * (len(words) <= 3) for share in shared]
        yield "not a label", self._each("example", lambda text: -(text.endswith(COLONS) > labels))

    @cached_property
    def _lengths(self) -> list[float]:
        length = len(self.known.example) + 5
        return self._each("example", lambda text: -(log((len(text) + 5) / length) ** 2) / 4)

    def _neighbours(self) -> Iterator[Signal]:
        known = self.known
        cue = known.label or next(iter(known.before), "")
        follows = [cue in (each.label, *each.before[:1]) for each in self.candidates]
        yield "label", [bool(known.label) * hit for hit in follows]
        yield "text before", [(not known.label) * hit for hit in follows]
        # Its words are still on the page, so the value should be right behind them.
        stands = cue in self.survey.keys
        yield "leaves label", [-(stands and bool(known.label) and not hit) for hit in follows]
        yield "leaves text", [-(stands and not known.label and not hit) for hit in follows]
        yield (
            "other label",
            [
                -(bool(each.label) and not hit and not meanings(each.label) & self._subject)
                for each, hit in zip(self.candidates, follows, strict=True)
            ],
        )
        yield "texts before", self._each("before", lambda texts: _overlap({*known.before}, texts))
        yield "text after", self._each("after", lambda text: bool(text) and text == known.after)
        # When a value goes, what came after it moves up into its place.
        around = {*known.before, known.after, *known.headings} - {label_key(known.example[-40:])}
        yield "neighbour", self._each("example", lambda text: -(label_key(text[-40:]) in around))
        passed = known.after in self.survey.keys and known.after not in known.before
        yield "too late", self._each("before", lambda texts: -(passed and known.after in texts))

    @cached_property
    def _subject(self) -> frozenset[str]:
        """What the field is about, going by its name and its label."""
        return meanings(f"{self.name} {self.known.label}") - meanings("first")

    def _meaning(self) -> Iterator[Signal]:
        known, subject = self.known, self._subject
        section = subject | meanings(" ".join(h for h in known.headings[:1] if h.count(" ") < 3))

        def names(words: frozenset[str], text: str) -> bool:
            return text.count(" ") < 3 and not words.isdisjoint(meanings(text))

        yield "named label", self._each("before", lambda texts: names(section, "".join(texts[:1])))
        yield "named markup", self._each("names", lambda own: not subject.isdisjoint(meanings(own)))
        yield (
            "named container",
            self._each("within", lambda around: not subject.isdisjoint(_near(around))),
        )
        under = self._each("headings", lambda above: any(names(section, text) for text in above))
        yield "named section", under
        yield "opens section", self._first_of_runs(under)
        yield (
            "opens passage",
            self._first_of_runs(self._after_name(lambda text: names(section, text))),
        )
        yield "not its name", self._each("example", lambda text: -names(section, text))

    def _after_name(self, names: Callable[[str], bool]) -> list[float]:
        """The candidates soon after a line that names the field, as a heading would."""
        marks, left = [], 0
        for each, named in zip(
            self.candidates,
            self._each("before", lambda texts: names("".join(texts[:1]))),
            strict=True,
        ):
            left = _PASSAGE if named and not each.region else left - 1
            marks.append(float(left > 0))
        return marks

    def _first_of_runs(self, inside: list[float]) -> list[float]:
        """The first candidate of each section that is laid out as the value was."""
        known, marks, taken = self.known, [], False
        for each, within, length in zip(self.candidates, inside, self._lengths, strict=True):
            suits = (each.item, each.line_part, each.role) == (
                known.item,
                known.line_part,
                known.role,
            )
            marks.append(bool(within) and suits and length > -1 and not taken)
            taken = bool(within) and (taken or marks[-1])
        return list(map(float, marks))

    def _declared(self) -> Iterator[Signal]:
        sources = set(self.known.agrees) & self.survey.declared.names
        data = {name for name in sources if name.startswith(("json-ld", "itemprop"))}
        was_titled, others = TITLE in self.known.agrees, sources - data - {TITLE}
        yield "title", self._each("agrees", lambda names: was_titled and TITLE in names)
        yield "title differs", self._each("agrees", lambda names: -(was_titled != (TITLE in names)))
        yield "meta", self._each("agrees", lambda names: _share(others, names))
        yield "data", self._each("agrees", lambda names: _share(data, names))
        yield (
            "data differs",
            self._each("agrees", lambda names: -(bool(data) and data.isdisjoint(names))),
        )

    def _prominence(self) -> Iterator[Signal]:
        known = self.known
        look, larger = set(known.look.split()), log(known.larger + 2)
        yield "font size", self._lost("font_size")
        yield "prominence", self._each("larger", lambda count: -abs(log(count + 2) - larger) / 4)
        yield "look", self._each("look", lambda other: _overlap(look, other.split()) - 1)
        is_heading = known.role in ("h1", "heading")
        yield (
            "heading",
            self._each("role", lambda role: -((role in ("h1", "heading")) != is_heading)),
        )
        yield "role", self._lost("role")

    def _place(self) -> Iterator[Signal]:
        known = self.known
        twins, top = log(known.twins_before + 1), log(max(known.top, 0) + 300)
        yield "line part", self._lost("line_part")
        yield (
            "breaks",
            self._each("breaks", lambda count: -min(abs(log((count + 1) / (known.breaks + 1))), 2)),
        )
        yield "listed", self._each("item", lambda item: -(bool(item) != bool(known.item)))
        yield "item", self._each("item", lambda item: -(known.item == 1 and item > 1))
        yield (
            "twins",
            self._each("twins_before", lambda count: -min(abs(log(count + 1) - twins), 1)),
        )
        yield "region", self._lost("region")
        yield (
            "left",
            self._each("left", lambda left: -(min(abs(left - known.left) / 200, 1) ** 0.5)),
        )
        yield "top", self._each("top", lambda y: -min(abs(log(max(y, 0) + 300) - top), 2) / 2)

    def _markup(self) -> Iterator[Signal]:
        known, present = self.known, self.survey.names
        own, around = set(known.names.split()) & present, set(known.within.split()) & present
        words, tags = meanings(known.names) | _near(known.within), known.path.split()
        yield "names", self._each("names", lambda names: _share(own, names.split()))
        yield (
            "leaves names",
            self._each("names", lambda names: -(bool(own) and own.isdisjoint(names.split()))),
        )
        yield (
            "container",
            self._each("within", lambda names: _share(around, names.split()) - bool(around)),
        )
        yield (
            "like names",
            [
                _overlap(words, meanings(each.names) | _near(each.within))
                for each in self.candidates
            ],
        )
        yield "path", self._each("path", lambda path: _alike(path.split(), tags) - 1)
        yield "same path", self._lost("path")
        yield "tag", self._each("path", lambda path: -(path.split()[-1:] != tags[-1:]))


def _opening(text: str) -> tuple[bool, bool]:
    return text[:1].isnumeric(), text[:1].isalnum()


def _ending(text: str) -> str:
    return "" if text[-1:].isalnum() or text.endswith(")") else text[-1:]


def _share(wanted: set[str], found: Sequence[str]) -> float:
    return len(wanted.intersection(found)) / len(wanted) if wanted else 0


def _overlap(ours: set[str] | frozenset[str], theirs: Sequence[str] | frozenset[str]) -> float:
    return len(ours.intersection(theirs)) / (len(ours.union(theirs)) or 1)


def _near(within: str) -> frozenset[str]:
    """The words in the names of the nearest containers."""
    return meanings(" ".join(within.split()[:4]))
