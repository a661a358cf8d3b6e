"""The ways in which a text can resemble a field's evidence, or fail to.

Each signal gives a number for every candidate: negative for a trait that is lost, and positive
for something in the candidate's favour. `weights` says what each is worth.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from math import log
from typing import Any

from rapidfuzz.distance import Indel

from core.semantics.labels import COLONS, leading_label
from core.semantics.lexicon import essence
from core.table.values import kind_of
from core.templates.evidence.agreement import TITLE, TITLE_END
from core.templates.evidence.features import SUBJECT, PageFeatures
from core.templates.evidence.model import Evidence
from core.templates.evidence.words import (
    Topic,
    digit_share,
    meanings,
    meanings_of_label,
    one_end,
    shape,
)

Signal = tuple[str, list[float]]
_SUBJECTS = {"h1", "title start", "meta og:title"}
_SITE_NAMES = {"meta og:site_name", TITLE_END}
_TRAIL = "breadcrumb"
_NUMBERED = re.compile(r"([^\W\d]{2,12}) (\d\d?)")
_KINDS = ("price", "date", "url")  # a bare number could be anything
_CONTROLS = {"button", "select", "summary", "th", "dt"}
_alike = Indel.normalized_similarity


class Comparison:
    """One field's evidence against some candidates."""

    def __init__(
        self, name: str, known: Evidence, candidates: Sequence[Evidence], features: PageFeatures
    ) -> None:
        self.known, self.candidates, self.features = known, candidates, features
        self.topic = Topic(name, known.label)
        self.is_called_title = meanings(name) == meanings(TITLE)
        is_title = TITLE in known.agrees and (known.rank or self.is_called_title)
        self.is_subject = bool(is_title or _SUBJECTS.intersection(known.agrees))
        # Meta tags that repeat the title add nothing to it.
        # Of the many things that microdata calls a name, the first is often not the page's.
        kinds = ("json-ld",) + ("itemprop",) * (not self.is_subject)
        kinds += ("meta",) * (TITLE not in known.agrees)
        sources = features.agreement.sources.intersection(known.agrees)
        self.data = {source for source in sources if source.startswith(kinds)}

    def confirms(self, seen: Evidence) -> bool:
        """Whether the page itself says that this is the field. Resemblance does not count."""
        known, topic = self.known, self.topic
        # What runs over more lines has the field's label without being it.
        if self.refutes(seen) or (seen.breaks and not known.breaks):
            return False
        if self.is_subject and _SUBJECTS.isdisjoint(seen.agrees) and seen.twins_before:
            return False  # one of the many things that are called a name or a title
        # A trail of links names many a category, but not the one that stood elsewhere.
        sources = [each for each in seen.agrees if each != _TRAIL or _TRAIL in known.agrees]
        return bool(
            topic.is_named_by(_label_of(seen))
            or topic.is_in(seen.names)
            or self._is_named_in(sources)
            or self.data.intersection(seen.agrees)
            or (self.is_subject and _SUBJECTS.intersection(seen.agrees))
            or (_heads_list(known) and self._heads_section(seen))
            or (known.caption and seen.caption == known.caption)
            or (known.after and (seen.before[:1], seen.after) == (known.before[:1], known.after))
        )

    def refutes(self, seen: Evidence) -> bool:
        """Whether it has moved up into the field's place: after a gap, or as a later item."""
        known = self.known
        key_of = self.features.key_of
        beside = {*known.before[:1], known.after} - {key_of(known.example), SUBJECT, ""}
        return (
            bool(seen.follows_blank and known.follows_blank is False)
            or (self._is_first and self._number_of(seen) > 1)
            or (key_of(seen.example) in beside and self.data.isdisjoint(seen.agrees))
        )

    @property
    def _is_first(self) -> bool:
        """Of a list of like values. An item with a label is known by that, wherever it stands."""
        label = self.known.label or self.known.caption
        return self._number_of(self.known) == 1 and not (label and not _NUMBERED.fullmatch(label))

    def _number_of(self, seen: Evidence) -> int:
        """The number in a label of the field, as in "Step 2"; or else its place in a list."""
        for label in (_label_of(seen), *seen.headings[:1]):
            if (found := _NUMBERED.fullmatch(label)) and self.topic.is_named_by(found[1]):
                return int(found[2])
        return seen.item

    def surroundings(self) -> Iterator[Signal]:
        yield from self._labels()
        yield from self._neighbours()
        yield from self._meaning()
        yield from self._declared()
        yield from self._prominence()
        yield from self._place()
        yield from self._markup()

    def value(self) -> Iterator[Signal]:
        example = one_end(self.known.example)
        kind, digits, form = kind_of(example), digit_share(example), shape(example)
        words, length = _words(example), len(example) + 5

        def each(judge: Callable[[str], float]) -> list[float]:
            return self._each("example", lambda text: judge(one_end(text)))

        if kind in _KINDS:
            yield "kind", each(lambda text: 1 if kind_of(text) == kind else -1)
        else:
            yield "other kind", each(lambda text: -(kind_of(text) in _KINDS))
        yield "length", each(lambda text: -(log((len(text) + 5) / length) ** 2) / 4)
        yield "digits", each(lambda text: -(abs(digit_share(text) - digits) ** 0.5))
        yield "shape", each(lambda text: _alike(shape(text), form) - 1)
        yield "opening", each(lambda text: -(_opening(text) != _opening(example)))
        yield "ending", each(lambda text: -(_is_sentence(text) != _is_sentence(example)))
        yield "words", each(lambda text: _overlap(words, _words(text)))

    def _labels(self) -> Iterator[Signal]:
        known, topic = self.known, self.topic
        own = {known.label or "".join(known.before[:1]), known.caption} - {""}

        def is_foreign(label: str) -> bool:
            return bool(label) and label not in own and not topic.is_named_by(label)

        def stray(seen: Evidence) -> float:
            label = _label_of(seen)
            nearest = () if known.label and label else seen.before[:1]
            if not own.isdisjoint([label, *nearest]):
                return 0
            return -1 if known.label or own.isdisjoint(seen.before) else -0.5

        strays = list(map(stray, self.candidates))
        # If its words are still on the page, the value should be right beside them.
        if not own.isdisjoint(self.features.keys):
            yield "leaves label" if known.label else "leaves text", strays
        if known.label:
            yield "loses label", strays
        yield "other label", self._each("label", lambda label: -is_foreign(label))
        captions = {known.label, known.caption} - {""}
        yield "caption", self._each("caption", lambda caption: caption in captions)
        yield "other caption", self._each("caption", lambda caption: -is_foreign(caption))
        if not known.example.endswith(COLONS):
            yield "is a label", self._each("example", lambda text: -text.endswith(COLONS))
        if not leading_label(known.example):
            yield "has a label", self._each("example", lambda text: -bool(leading_label(text)))

    def _neighbours(self) -> Iterator[Signal]:
        known, key_of = self.known, self.features.key_of
        yield "texts before", self._each("before", lambda texts: _overlap({*known.before}, texts))
        yield "text after", self._each("after", lambda text: bool(text) and text == known.after)
        # When a value goes, what came after it moves up into its place.
        around = {*known.before, known.after} - {key_of(known.example), ""}
        if {TITLE, "h1"} & {*known.agrees}:
            around.discard(SUBJECT)
        yield "is a neighbour", self._each("example", lambda text: -(key_of(text) in around))
        others = tuple(text for text in around if text not in known.example.casefold())
        yield "has a neighbour", self._each("example", lambda it: -it.casefold().startswith(others))
        if known.follows_blank is False:
            yield "follows blank", self._each("follows_blank", lambda follows: -follows)

    def _meaning(self) -> Iterator[Signal]:
        """Whether the page calls the text what the user or its old label did."""
        topic, known = self.topic, self.known
        labels = [(_label_of(each), "".join(each.before[:1])) for each in self.candidates]
        naming: dict[str, list[float]] = {
            "named label": [topic.is_named_by(label) for label, _ in labels],
            "named before": [not label and topic.is_named_by(text) for label, text in labels],
            "named markup": self._each("names", topic.is_in),
            "named container": self._each("within", lambda it: topic.is_in(*it.split()[:4])),
            "named source": self._each("agrees", self._is_named_in),
        }
        yield from naming.items()
        # These tend to come together, and the second says less than the first.
        yield "named again", [min(1 - sum(each), 0) for each in zip(*naming.values(), strict=True)]
        if _heads_list(known):
            yield "heads list", [self._heads_section(each) for each in self.candidates]

    def _declared(self) -> Iterator[Signal]:
        data, site = self.data, _SITE_NAMES if _SITE_NAMES.isdisjoint(self.known.agrees) else set()
        if TITLE in self.known.agrees:
            yield "title", self._each("agrees", lambda it: TITLE in it and site.isdisjoint(it))
        elif self.is_called_title:
            yield "main heading", self._each("agrees", lambda it: "h1" in it and TITLE in it)
        if self.is_subject:
            yield "subject", self._each("agrees", lambda sources: -_SUBJECTS.isdisjoint(sources))
        yield "site name", self._each("agrees", lambda sources: site.isdisjoint(sources) - 1)
        if data:
            yield "data", self._each("agrees", lambda it: -1 if data.isdisjoint(it) else 1)

    def _is_named_in(self, sources: Sequence[str]) -> bool:
        """Too many sources are called a name or a title for that to say which is the page's."""
        return not self.is_subject and self.topic.is_in(
            *{*sources} - {TITLE, "title start", TITLE_END}
        )

    def _heads_section(self, seen: Evidence) -> bool:
        """Whether it is the first of a list under the field's old heading, or one that names it."""
        old = meanings(*{*self.known.headings[:1]} - {SUBJECT})
        above = {*seen.headings, *seen.before[:1]} - {SUBJECT}
        is_under = any(old & meanings_of_label([it]) or self.topic.is_named_by(it) for it in above)
        return is_under and _heads_list(seen)

    def _prominence(self) -> Iterator[Signal]:
        known = self.known
        yield "font size", self._lost("font_size")
        yield "prominence", self._distance("larger", offset=2, most=4)
        yield "look", self._each("look", lambda it: _overlap({*known.look.split()}, it.split()) - 1)
        yield "struck out", self._lost("look", lambda look: "line-through" in look)
        if not self.is_subject:
            yield "heading", self._lost("rank", bool)

    def _place(self) -> Iterator[Signal]:
        known = self.known
        yield "line start", self._lost("line_part", lambda part: part in ("all", "start"))
        yield "line end", self._lost("line_part", lambda part: part in ("all", "end"))
        if known.line_part == "all":
            yield "fragment", [-_is_fragment(each) for each in self.candidates]
        breaks = list(zip(self.candidates, self._distance("breaks", 1, 2), strict=True))
        yield "breaks", [lost * (each.breaks > known.breaks) for each, lost in breaks]
        yield "fewer breaks", [lost * (each.breaks < known.breaks) for each, lost in breaks]
        if known.pieces == 1:  # a line with a bold word or a link in it is still one value
            pieces = list(zip(self.candidates, self._lost("pieces"), strict=True))
            yield "pieces", [lost * (not _is_one_line(each)) for each, lost in pieces]
            yield "marked up", [lost * _is_one_line(each) for each, lost in pieces]
        if self._is_first:
            yield "item", [-(self._number_of(each) > 1) for each in self.candidates]
        if known.in_teaser is False:
            yield "teaser", self._lost("in_teaser")
        twins = self._distance("twins_before", offset=1, most=1)
        yield "twins" if known.twins_before else "first twin", twins
        if known.twins_after is not None:
            yield "repeats", self._lost("twins_after", lambda count: count > 1)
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
        yield "control", self._lost("path", lambda path: _CONTROLS.isdisjoint(path.split()[-3:]))
        yield "link", self._lost("path", lambda path: "a" in path.split()[-3:])
        yield "path", self._each("path", lambda path: _alike(path.split(), tags) - 1)

    def _each(self, trait: str, judge: Callable[[Any], float]) -> list[float]:
        """Many candidates share a trait, so each of its values is judged once."""
        values = [getattr(candidate, trait) for candidate in self.candidates]
        judged = {value: judge(value) for value in set(values)}
        return [judged[value] for value in values]

    def _lost(self, trait: str, part: Callable[[Any], object] = lambda value: value) -> list[float]:
        known = part(getattr(self.known, trait))
        return self._each(trait, lambda value: -(part(value) != known))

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


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!", "?"))


def _label_of(seen: Evidence) -> str:
    """A heading labels the text that comes right after it."""
    heading = seen.headings[0] if seen.headings and seen.headings[:1] == seen.before[:1] else ""
    return seen.label or seen.caption or heading


def _is_one_line(seen: Evidence) -> bool:
    return seen.line_part == "all" and not seen.breaks


def _is_fragment(seen: Evidence) -> bool:
    """A part of a line, which is not set off by a label."""
    return seen.line_part != "all" and not seen.label


def _heads_list(seen: Evidence) -> bool:
    return not seen.twins_before and bool(seen.twins_after)


def _overlap(ours: set[str] | frozenset[str], theirs: Collection[str]) -> float:
    return len(ours.intersection(theirs)) / (len(ours.union(theirs)) or 1)
