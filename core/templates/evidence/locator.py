"""One of a template's fields on one page: its candidates, and how each of them scores."""

from collections.abc import Iterator, Sequence
from math import log
from operator import mul
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from core.semantics.metadata import value_key
from core.table.table import Record
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.features import PageFeatures, features_of
from core.templates.evidence.model import Evidence, TemplateSource
from core.templates.evidence.signals import Comparison, Signal
from core.templates.evidence.weights import WEIGHTS
from core.templates.evidence.words import Topic
from core.templates.matching.fields import items_of
from core.templates.syntax.ast import Template, TemplateLine
from core.templates.syntax.printer import print_line
from core.text.page_text import PageText

# The index of the candidate that the template found with all its hints, if any. None in a list.
Picked = Sequence[int] | None


class FieldLocator(Struct, frozen=True):
    name: str
    line: TemplateLine
    listed: bool  # it has several values
    wording: str  # of the lines that lead to it
    features: PageFeatures
    known: Evidence = Evidence()

    def candidate_in(self, record: Record) -> Candidate | None:
        """Where a record's value was read; of a list, the first."""
        items, sources = items_of(record.values.get(self.name)), record.sources.get(self.name)
        if not (items and sources):
            return None
        node, texts = self.features.nodes[sources[0]], self.features.texts
        if self.line.text and self.line.text.name == self.name:
            while not (self.listed or node.contains(max(sources))):  # joined from several texts
                node = self.features.nodes[node.parent]
            return texts.candidate(node, items[0] if self.listed else " ".join(items))
        return Candidate(node, node, *texts.span(node), items[0])

    def list_candidates(self, start: int, end: int, given: Candidate | None) -> list[Candidate]:
        """Those between two node ids that are worth comparing, the template's among them."""
        known, topic = self.known, Topic(self.name, self.known.label)
        length = len(known.example)

        def is_label(words: str) -> bool:
            return words == known.label or (": " not in known.example and topic.is_named_by(words))

        found = [
            each
            for whole in self.features.texts.candidates_for(self.line, self.name, start, end)
            if length / 12 <= len((each := whole.without_label(is_label)).value) <= 40 + 8 * length
            if not (given and each.key == given.key)
        ]
        return sorted([*found, given], key=lambda each: each.first) if given else found

    def signals(self, candidates: Sequence[Evidence], picked: Picked) -> Iterator[Signal]:
        yield "base", [1] * len(candidates)
        if picked is not None:
            # Among more texts, more are alike by chance.
            yield "crowd", [-log((len(self.features.keys) + 20) / 300)] * len(candidates)
            yield "picked", [index in picked for index in range(len(candidates))]
        comparison = Comparison(self.name, self.known, candidates, self.features)
        yield from comparison.surroundings()
        if self.known.fact and picked is not None and self.familiarity < 1:  # facts take time
            key = self.features.facts.get(self.known.fact)
            yield "fact", [value_key(each.example) == key for each in candidates]
        # What the site still marks or labels as the price is the price, even if it is "Sold out".
        # A label is less sure: without its value, it stands before some other text.
        is_marked = self.line.tag == "h1" or any(hint.names_element for hint in self.line.hints)
        is_labelled = any(hint.kind == "label" for hint in self.line.hints)
        excused = self.familiarity * (1 if is_marked else 0.5 * is_labelled)
        for signal, values in comparison.value():
            for index in picked or ():
                values[index] *= 1 - excused
            yield signal, values

    def scores(self, candidates: Sequence[Evidence], picked: Picked) -> list[float]:
        scores, shares = [0.0] * len(candidates), self.regimes
        for signal, values in self.signals(candidates, picked):
            weight = sum(map(mul, WEIGHTS[signal], shares))
            scores = [score + weight * value for score, value in zip(scores, values, strict=True)]
        return scores

    def confirms(self, seen: Evidence) -> bool:
        return Comparison(self.name, self.known, [], self.features).confirms(seen)

    def refutes(self, seen: Evidence) -> bool:
        return Comparison(self.name, self.known, [], self.features).refutes(seen)

    def fill(self, record: Record, items: Sequence[Candidate]) -> Record:
        """The record with these as the field's value, or without the field."""
        texts = [each.value for each in items]
        value = (texts if self.listed else texts[0]) if texts else None
        return record.with_value(self.name, value, tuple(each.node.id for each in items))

    @property
    def familiarity(self) -> float:
        """1 if the markup is as it was, and 0 if that of the site or of this part of it is new.

        The pages of one site share most of their names, and a redesign keeps half or fewer.
        """
        if not self.known.layout:
            return not self.features.layout
        site, part = (self._share_kept(names) for names in (self.known.layout, self.known.within))
        return _ramp(site, 0.55, 0.85) * _ramp(part, 0.3, 0.8)

    @property
    def regimes(self) -> tuple[float, float, float]:
        """How far the page is as it was, has new markup under the old looks, and is redesigned."""
        same, frame = self.familiarity, self.known.frame.split()
        same *= 1 if self.known.layout else 0.5  # without names, new markup does not show
        shares = [each in self.features.looks for each in frame]
        kept = _ramp(fmean(shares), 0.2, 0.5) if frame else 0.2  # earlier releases kept none
        return same, (1 - same) * kept, (1 - same) * (1 - kept)

    @property
    def is_redesigned(self) -> bool:
        return self.regimes[2] >= 0.5

    def _share_kept(self, names: str) -> float:
        return fmean([name in self.features.names for name in names.split()] or [1])


def _ramp(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)


def locators_for(template: Template, page_text: PageText) -> dict[str, FieldLocator]:
    """Those that evidence can speak for: not what code judges, nor what lies outside a record."""
    fields: dict[str, FieldLocator] = {}
    for chain in _chains(template.lines):
        line, wording = chain[-1], " > ".join(map(print_line, chain))
        listed = any(each.repeated for each in chain) and not line.joined
        is_judged = line.text_type == "func"
        for name in () if is_judged or any(each.is_outside for each in chain) else line.names:
            both = f"{fields[name].wording} | {wording}" if name in fields else wording
            features = features_of(page_text, line.hidden)
            fields[name] = FieldLocator(name, line, listed, both, features)
    return fields


def known_locators(source: TemplateSource, page_text: PageText) -> list[FieldLocator]:
    """For the fields whose lines have not been edited since their evidence was gathered."""
    return [
        replace(field, known=known)
        for name, field in locators_for(source.parsed, page_text).items()
        if (known := source.evidence.get(name)) and known.template == field.wording
    ]


def _chains(
    lines: tuple[TemplateLine, ...], above: tuple[TemplateLine, ...] = ()
) -> Iterator[tuple[TemplateLine, ...]]:
    for line in lines:
        yield (*above, line)
        yield from _chains(line.children, (*above, line))
