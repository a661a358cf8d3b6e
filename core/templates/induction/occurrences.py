"""Where an example value stands on a page, and which of those places a person means."""

import re
from collections.abc import Iterator
from itertools import islice
from math import log

from msgspec import Struct
from rapidfuzz import fuzz, process

from core.errors import PagelensError
from core.semantics.labels import COLONS
from core.semantics.lexicon import essence
from core.templates.evidence.agreement import TITLE
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.features import PageFeatures, features_of
from core.templates.evidence.model import Evidence
from core.templates.evidence.words import meanings, meanings_of_label
from core.templates.induction.accessors import Accessor, accessor_for
from core.templates.syntax.ast import attribute_line, text_line
from core.text.page_text import PageText

_ATTRIBUTES = ("href", "src", "content", "datetime", "title", "alt", "aria-label", "value")
_CHOICES = 5  # links in a row, from which they are a menu
_ASIDE = 60  # characters beside a value; with more, it is a passing mention in prose


class Occurrence(Struct, frozen=True):
    candidate: Candidate
    features: PageFeatures
    attribute: str = ""
    partial: bool = False  # it is cut out of a longer text

    @property
    def hidden(self) -> bool:
        return self.features.texts.hidden

    @property
    def seen(self) -> Evidence:
        return self.features.describe(self.candidate)

    def accessor(self, name: str) -> Accessor:
        if self.attribute:
            return attribute_line(name, self.attribute), self.candidate.node
        line = text_line(name, hidden=self.hidden)
        return accessor_for(self.candidate, line, name, self.features.page_text)


def find_occurrences(name: str, value: str, page_text: PageText) -> list[Occurrence]:
    """The likeliest first. Hidden text counts only if nothing on show has the value."""
    value = " ".join(value.split())
    if not essence(value):
        raise PagelensError(f"{name}: “{value}” has no letter or digit. Give a fuller example.")
    if found := next(filter(None, _search(value, page_text)), None):
        return sorted(found, key=lambda each: -_appeal(name, each))
    texts = [candidate.value for candidate in features_of(page_text, True).texts.candidates]
    nearest = process.extractOne(value, texts, scorer=fuzz.ratio, processor=str.casefold)
    hint = f"The nearest text is “{nearest[0][:200]}”." if nearest else "The page has no text."
    raise PagelensError(f"{name}: “{value}” is not on the page. {hint}")


def _search(value: str, page_text: PageText) -> Iterator[list[Occurrence]]:
    """Ever less exactly."""
    shown = features_of(page_text, False)
    parts, in_attributes = _parts(value, shown, _ASIDE), list(_in_attributes(value, shown))
    labelled = [each for each in parts if each.candidate.lead.endswith(COLONS)]
    links = [each for each in in_attributes if each.attribute in ("href", "src")]
    yield _whole(value, shown) + labelled + links
    yield _loosely(value, shown) or parts or in_attributes
    everything = features_of(page_text, True)
    yield _whole(value, everything) or _loosely(value, everything)
    yield _parts(value, shown) or _parts(value, everything)


def _whole(value: str, features: PageFeatures) -> list[Occurrence]:
    return [Occurrence(each, features) for each in features.texts.candidates if each.value == value]


def _loosely(value: str, features: PageFeatures) -> list[Occurrence]:
    """As people copy it: in the letter case on screen, or with other quotes and dashes."""
    key = essence(value).replace(" ", "")
    return [
        Occurrence(each, features)
        for each in features.texts.candidates
        if abs(len(each.value) - len(value)) < 10 and essence(each.value).replace(" ", "") == key
    ]


def _parts(value: str, features: PageFeatures, aside: int | None = None) -> list[Occurrence]:
    """In the smallest texts that hold the value, but not as a part of a word or a number."""
    pattern = re.compile(rf"(?<![a-z\d])(?<!\d[.,]){re.escape(value)}(?![a-z\d]|[.,]\d)", re.I)
    found: list[Occurrence] = []
    smaller = len(features.texts.ids)
    for each in reversed(features.texts.candidates):
        if each.stop <= smaller and (hit := pattern.search(each.value)):
            smaller = each.first
            if 0 < len(each.value) - len(value) <= (aside or len(each.value)):
                found.append(Occurrence(each.narrow(hit[0]), features, partial=True))
    return found[::-1]


def _in_attributes(value: str, features: PageFeatures) -> Iterator[Occurrence]:
    """An address may be given as it is written in the markup, or in full."""
    for node in (node for node in features.nodes if node.attrs):
        own = (name for name in node.attrs if name.startswith("data-"))
        for name in (*_ATTRIBUTES, *own):
            each = features.texts.attribute(node, name)
            if each and value in (each.value, node.attrs.get(name)):
                yield Occurrence(each, features, name)
                break


def _appeal(name: str, occurrence: Occurrence) -> float:
    """People mean the value that is labelled or stands out, not a mention or a menu entry."""
    wants_address = re.search("url|link|href", name, re.IGNORECASE)
    return (
        _is_named(meanings(name), occurrence.seen, _is_a_choice(occurrence))
        + _stands_out(occurrence.seen)
        - _is_aside(occurrence.seen)
        - 3 * occurrence.partial
        + bool(occurrence.attribute) * (10 if wants_address else -10)
        - 0.8 * log(occurrence.candidate.first + 20)
    )


def _is_a_choice(occurrence: Occurrence) -> bool:
    """Whether it opens a row of links, as after "Choose a city:"."""
    texts, first = occurrence.features.texts, occurrence.candidate.first
    end = texts.span(occurrence.features.nodes[occurrence.candidate.outer.parent])[1]
    worded = (at for at in range(first, end) if any(map(str.isalnum, texts.strings[at])))
    return sum(map(texts.is_link, islice(worded, _CHOICES))) == _CHOICES


def _is_named(subject: frozenset[str], seen: Evidence, is_a_choice: bool) -> float:
    label = "" if is_a_choice else seen.label
    is_in_list = is_a_choice or ((seen.twins_after or 0) > 1 and not label)  # as in a menu
    return (
        (2 if is_in_list else 4) * bool(subject & meanings_of_label(seen.before))
        + 2 * bool(subject & meanings_of_label(seen.headings))
        + 2 * bool(subject & meanings(seen.names, *seen.within.split()[:2]))
        + 1 * bool(subject & meanings(seen.names))
        + 2 * bool(label)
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
