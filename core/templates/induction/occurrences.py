"""Where an example value stands on a page, and which of those places a person means."""

import re
from collections.abc import Iterator
from math import log

from msgspec import Struct
from rapidfuzz import fuzz, process

from core.errors import PagelensError
from core.templates.evidence.candidates import UNSEEN_TAGS, Spot
from core.templates.evidence.features import COLONS, Survey, survey_of
from core.templates.evidence.metadata import TITLE
from core.templates.evidence.model import Evidence
from core.templates.evidence.words import essence, meanings, meanings_of_label
from core.templates.matching.fields import attribute_value
from core.templates.syntax.ast import ANY_TAG, AttributeField, TemplateLine, TextField
from core.text.page_text import PageText

_ATTRIBUTES = ("href", "src", "content", "datetime", "title", "alt", "aria-label", "value")
_ASIDE = 60  # characters beside a value; with more, it is a passing mention in prose


class Occurrence(Struct, frozen=True):
    spot: Spot
    hidden: bool = False
    attribute: str = ""
    partial: bool = False  # it is cut out of a longer text

    def line(self, name: str) -> TemplateLine:
        """What kind of field it is."""
        if self.attribute:
            return TemplateLine(ANY_TAG, attributes=(AttributeField(name, self.attribute),))
        return TemplateLine(ANY_TAG, text=TextField(name), hidden=self.hidden)


def occurrences(name: str, value: str, page_text: PageText) -> list[Occurrence]:
    """The likeliest first. Hidden text counts only if nothing on show has the value."""
    value = " ".join(value.split())
    if not essence(value):
        raise PagelensError(f"{name}: “{value}” has no letter or digit. Give a fuller example.")
    for found in _searches(value, page_text):
        if found:
            survey = survey_of(page_text, found[0].hidden)
            return sorted(found, key=lambda each: -_appeal(name, each, survey))
    texts = [spot.value for spot in survey_of(page_text, True).texts.spots]
    nearest = process.extractOne(value, texts, scorer=fuzz.ratio, processor=str.casefold)
    hint = f"The nearest text is “{nearest[0][:200]}”." if nearest else "The page has no text."
    raise PagelensError(f"{name}: “{value}” is not on the page. {hint}")


def _searches(value: str, page_text: PageText) -> Iterator[list[Occurrence]]:
    shown = survey_of(page_text, False)
    parts = _parts(value, shown, _ASIDE)
    in_attributes = list(_in_attributes(value, shown))
    links = [each for each in in_attributes if each.attribute in ("href", "src")]
    yield _whole(value, shown) + [each for each in parts if each.spot.lead.endswith(COLONS)] + links
    yield _loosely(value, shown)
    yield parts
    yield in_attributes
    everything = survey_of(page_text, True)
    yield _whole(value, everything) or _loosely(value, everything)
    yield _parts(value, shown)
    yield _parts(value, everything)


def _whole(value: str, survey: Survey) -> list[Occurrence]:
    return [Occurrence(s, survey.texts.hidden) for s in survey.texts.spots if s.value == value]


def _loosely(value: str, survey: Survey) -> list[Occurrence]:
    """As people copy it: in the letter case on screen, or with other quotes and dashes."""
    key = essence(value).replace(" ", "")
    return [
        Occurrence(spot, survey.texts.hidden)
        for spot in survey.texts.spots
        if abs(len(spot.value) - len(value)) < 10 and essence(spot.value).replace(" ", "") == key
    ]


def _parts(value: str, survey: Survey, aside: int | None = None) -> list[Occurrence]:
    """In the smallest texts that hold the value, but not as a part of a word or a number."""
    pattern = re.compile(rf"(?<![a-z\d])(?<!\d[.,]){re.escape(value)}(?![a-z\d]|[.,]\d)", re.I)
    found: list[Occurrence] = []
    smaller = len(survey.texts.ids)
    for spot in reversed(survey.texts.spots):
        if spot.stop <= smaller and (hit := pattern.search(spot.value)):
            smaller = spot.first
            if 0 < len(spot.value) - len(value) <= (aside or len(spot.value)):
                found.append(Occurrence(spot.narrowed(hit[0]), survey.texts.hidden, partial=True))
    return found[::-1]


def _in_attributes(value: str, survey: Survey) -> Iterator[Occurrence]:
    """An address may be given as it is written in the markup, or in full."""
    page_text = survey.page_text
    for node in (survey.nodes[i] for i in survey.elements.tagged(ANY_TAG)):
        if node.attrs and (page_text.present[node.id] or node.tag in UNSEEN_TAGS):
            for name in dict.fromkeys((*_ATTRIBUTES, *node.attrs)):
                read = attribute_value(node, name, page_text)
                is_data = name in _ATTRIBUTES or name.startswith("data-")
                if read and is_data and value in (read, node.attrs.get(name)):
                    yield Occurrence(
                        Spot(node, node, *survey.texts.span(node), read), attribute=name
                    )
                    break


def _appeal(name: str, occurrence: Occurrence, survey: Survey) -> float:
    """People mean the value that is labelled or stands out, not a mention or a menu entry."""
    seen = survey.describe(occurrence.spot)
    wants_address = re.search("url|link|href", name, re.IGNORECASE)
    return (
        _is_named(meanings(name), seen)
        + _stands_out(seen)
        - _is_aside(seen)
        - 3 * occurrence.partial
        + bool(occurrence.attribute) * (10 if wants_address else -10)
        - 0.8 * log(occurrence.spot.first + 20)
    )


def _is_named(subject: frozenset[str], seen: Evidence) -> float:
    return (
        4 * bool(subject & meanings_of_label(seen.before))
        + 2 * bool(subject & meanings_of_label(seen.headings))
        + 2 * bool(subject & meanings(seen.names, *seen.within.split()[:2]))
        + 2 * bool(seen.label)
        + 0.5 * bool(seen.names)
    )


def _stands_out(seen: Evidence) -> float:
    is_title = seen.rank > 1 and TITLE in seen.agrees
    return 4 * (seen.rank == 1) + 2 * is_title + 2 / log(seen.larger + 3)


def _is_aside(seen: Evidence) -> float:
    return (
        {"": 0, "breadcrumb": 2}.get(seen.region, 4)
        + 5 * ("line-through" in seen.look)
        + 1.5 * (seen.line_part == "middle" and not seen.label)
        + 0.5 * log(seen.twins_before + 1)
    )
