"""Where an example value stands on a page, and which of those places a person means."""

import re
from collections.abc import Iterator
from math import log

from msgspec import Struct
from rapidfuzz import fuzz, process

from core.errors import PagelensError
from core.templates.evidence.agreement import TITLE
from core.templates.evidence.candidates import UNSEEN_TAGS, Candidate
from core.templates.evidence.features import COLONS, PageFeatures, features_of
from core.templates.evidence.model import Evidence
from core.templates.evidence.words import essence, meanings, meanings_of_label
from core.templates.matching.fields import attribute_value
from core.templates.syntax.ast import ANY_TAG, AttributeField, TemplateLine, TextField
from core.text.page_text import PageText

_ATTRIBUTES = ("href", "src", "content", "datetime", "title", "alt", "aria-label", "value")
_ASIDE = 60  # characters beside a value; with more, it is a passing mention in prose


class Occurrence(Struct, frozen=True):
    candidate: Candidate
    hidden: bool = False
    attribute: str = ""
    partial: bool = False  # it is cut out of a longer text

    def line(self, name: str) -> TemplateLine:
        """What kind of field it is."""
        if self.attribute:
            return TemplateLine(ANY_TAG, attributes=(AttributeField(name, self.attribute),))
        return TemplateLine(ANY_TAG, text=TextField(name), hidden=self.hidden)


def find_occurrences(name: str, value: str, page_text: PageText) -> list[Occurrence]:
    """The likeliest first. Hidden text counts only if nothing on show has the value."""
    value = " ".join(value.split())
    if not essence(value):
        raise PagelensError(f"{name}: “{value}” has no letter or digit. Give a fuller example.")
    for found in _searches(value, page_text):
        if found:
            features = features_of(page_text, found[0].hidden)
            return sorted(found, key=lambda each: -_appeal(name, each, features))
    texts = [candidate.value for candidate in features_of(page_text, True).texts.candidates]
    nearest = process.extractOne(value, texts, scorer=fuzz.ratio, processor=str.casefold)
    hint = f"The nearest text is “{nearest[0][:200]}”." if nearest else "The page has no text."
    raise PagelensError(f"{name}: “{value}” is not on the page. {hint}")


def _searches(value: str, page_text: PageText) -> Iterator[list[Occurrence]]:
    shown = features_of(page_text, False)
    parts = _parts(value, shown, _ASIDE)
    in_attributes = list(_in_attributes(value, shown))
    links = [each for each in in_attributes if each.attribute in ("href", "src")]
    yield (
        _whole(value, shown)
        + [each for each in parts if each.candidate.lead.endswith(COLONS)]
        + links
    )
    yield _loosely(value, shown)
    yield parts
    yield in_attributes
    everything = features_of(page_text, True)
    yield _whole(value, everything) or _loosely(value, everything)
    yield _parts(value, shown)
    yield _parts(value, everything)


def _whole(value: str, features: PageFeatures) -> list[Occurrence]:
    return [
        Occurrence(s, features.texts.hidden) for s in features.texts.candidates if s.value == value
    ]


def _loosely(value: str, features: PageFeatures) -> list[Occurrence]:
    """As people copy it: in the letter case on screen, or with other quotes and dashes."""
    key = essence(value).replace(" ", "")
    return [
        Occurrence(candidate, features.texts.hidden)
        for candidate in features.texts.candidates
        if abs(len(candidate.value) - len(value)) < 10
        and essence(candidate.value).replace(" ", "") == key
    ]


def _parts(value: str, features: PageFeatures, aside: int | None = None) -> list[Occurrence]:
    """In the smallest texts that hold the value, but not as a part of a word or a number."""
    pattern = re.compile(rf"(?<![a-z\d])(?<!\d[.,]){re.escape(value)}(?![a-z\d]|[.,]\d)", re.I)
    found: list[Occurrence] = []
    smaller = len(features.texts.ids)
    for candidate in reversed(features.texts.candidates):
        if candidate.stop <= smaller and (hit := pattern.search(candidate.value)):
            smaller = candidate.first
            if 0 < len(candidate.value) - len(value) <= (aside or len(candidate.value)):
                found.append(
                    Occurrence(candidate.narrow(hit[0]), features.texts.hidden, partial=True)
                )
    return found[::-1]


def _in_attributes(value: str, features: PageFeatures) -> Iterator[Occurrence]:
    """An address may be given as it is written in the markup, or in full."""
    page_text = features.page_text
    for node in (features.nodes[i] for i in features.elements.tagged(ANY_TAG)):
        if node.attrs and (page_text.present[node.id] or node.tag in UNSEEN_TAGS):
            for name in dict.fromkeys((*_ATTRIBUTES, *node.attrs)):
                read = attribute_value(node, name, page_text)
                is_data = name in _ATTRIBUTES or name.startswith("data-")
                if read and is_data and value in (read, node.attrs.get(name)):
                    yield Occurrence(
                        Candidate(node, node, *features.texts.span(node), read), attribute=name
                    )
                    break


def _appeal(name: str, occurrence: Occurrence, features: PageFeatures) -> float:
    """People mean the value that is labelled or stands out, not a mention or a menu entry."""
    seen = features.describe(occurrence.candidate)
    wants_address = re.search("url|link|href", name, re.IGNORECASE)
    return (
        _is_named(meanings(name), seen)
        + _stands_out(seen)
        - _is_aside(seen)
        - 3 * occurrence.partial
        + bool(occurrence.attribute) * (10 if wants_address else -10)
        - 0.8 * log(occurrence.candidate.first + 20)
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
