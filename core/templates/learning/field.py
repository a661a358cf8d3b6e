"""One of a template's fields on one page: its candidates, and how each of them scores."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from core.structures.table import Record
from core.templates.fields import items_of
from core.templates.hints import names_element
from core.templates.language import Line, Template
from core.templates.learning.evidence import Evidence
from core.templates.learning.signals import Comparison, Signal
from core.templates.learning.spots import Spot
from core.templates.learning.survey import Survey, survey_of
from core.templates.learning.weights import WEIGHTS
from core.templates.printer import print_line
from core.text.reading import Reading


class Field(Struct, frozen=True):
    name: str
    line: Line
    listed: bool  # it has several values
    wording: str  # of the lines that lead to it
    survey: Survey
    known: Evidence = Evidence()

    def spot_in(self, record: Record) -> Spot | None:
        """Where a record's value was read; of several, the first."""
        items, sources = items_of(record.values.get(self.name)), record.sources.get(self.name)
        if not (items and sources):
            return None
        node, texts = self.survey.nodes[sources[0]], self.survey.texts
        if self.line.text and self.line.text.name == self.name:
            return texts.spot(node, items[0])
        return Spot(node, node, *texts.span(node), items[0])

    def line_up(self, start: int, end: int, given: Spot | None) -> list[Spot]:
        """The spots between two node ids that are worth comparing, the template's among them."""
        length, label = len(self.known.example), self.known.label
        spots = [
            spot
            for whole in self.survey.texts.spots_for(self.line, self.name, start, end)
            if length / 12 <= len((spot := whole.without_label(label)).value) <= 40 + 8 * length
            if not (given and spot.place == given.place)
        ]
        return sorted([*spots, given], key=lambda spot: spot.first) if given else spots

    def signals(self, candidates: Sequence[Evidence], picked: Sequence[int]) -> Iterator[Signal]:
        """`picked` has the index of the candidate that the template found with all its hints."""
        is_picked = [float(index in picked) for index in range(len(candidates))]
        is_named = any(hint.kind == "label" or names_element(hint) for hint in self.line.hints)
        yield "base", [1] * len(candidates)
        yield "picked", is_picked
        yield "picked by name", [mark * is_named for mark in is_picked]
        yield from Comparison(self.name, self.known, candidates, self.survey).signals()

    def scores(self, candidates: Sequence[Evidence], picked: Sequence[int]) -> list[float]:
        scores, familiarity = [0.0] * len(candidates), self.familiarity
        for signal, values in self.signals(candidates, picked):
            same, changed = WEIGHTS[signal]
            weight = changed + (same - changed) * familiarity
            scores = [score + weight * value for score, value in zip(scores, values, strict=True)]
        return scores

    def filled(self, record: Record, spots: Sequence[Spot]) -> Record:
        """The record with these as the field's value, or without the field."""
        values = {name: value for name, value in record.values.items() if name != self.name}
        sources = {name: ids for name, ids in record.sources.items() if name != self.name}
        if spots:
            values[self.name] = [spot.value for spot in spots] if self.listed else spots[0].value
            sources[self.name] = tuple(spot.node.id for spot in spots)
        return Record(record.nodes, values, sources)

    @property
    def familiarity(self) -> float:
        """1 if the site's markup is as it was, and 0 if it is new.

        Pages of one site share most of their class names, and a redesign keeps half or fewer.
        """
        kept = [name in self.survey.names for name in self.known.page_names.split()]
        share = sum(kept) / len(kept) if kept else self.survey.name_sample == ""
        return min(max((share - 0.55) / 0.3, 0), 1)


def fields_of(template: Template, reading: Reading) -> dict[str, Field]:
    """Those that evidence can speak for: only the user's own code can judge a `func` field."""
    fields: dict[str, Field] = {}
    for chain in _chains(template.lines):
        line, wording = chain[-1], " > ".join(map(print_line, chain))
        listed = any(each.repeated for each in chain)
        for name in () if line.text and line.text.type == "func" else line.names:
            both = f"{fields[name].wording} | {wording}" if name in fields else wording
            fields[name] = Field(name, line, listed, both, survey_of(reading, line.hidden))
    return fields


def known_fields(
    template: Template, evidence: Mapping[str, Evidence], reading: Reading
) -> list[Field]:
    """The fields whose lines have not been edited since their evidence was gathered."""
    return [
        Field(name, field.line, field.listed, field.wording, field.survey, evidence[name])
        for name, field in fields_of(template, reading).items()
        if name in evidence and evidence[name].template == field.wording
    ]


def _chains(lines: tuple[Line, ...], above: tuple[Line, ...] = ()) -> Iterator[tuple[Line, ...]]:
    for line in lines:
        yield (*above, line)
        yield from _chains(line.children, (*above, line))
