"""An article's author and date."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from core.semantics.element_values import trim_separators
from core.structures.facts.lines import Line
from core.structures.facts.model import Fact, Origin
from core.structures.facts.subject import Subject
from core.table.values import kind_of
from core.table.values.dates import date_reader

_BY = re.compile(r"(?i:(?:written |posted )?by|von|par|por|door|автор):? +(?=[^\Wa-z\d])")
_AFTER_NAME = re.compile(r" [|·•/–—-] | on |,? \w+\.? \d|,? \d")
_DATE_LEAD = re.compile(
    r"^(?:(?:first )?published|posted|date|veröffentlicht|publié|publicado|pubblicato|gepubliceerd"
    r"|опубликовано)(?: (?:on|am|le|el|em|il|op))?:? +",
    re.IGNORECASE,
)
_NEAR = 12  # lines


def find_author(subject: Subject, with_meta: bool = True) -> Fact | None:
    """The byline's name. A declared one stands unless the byline names someone else."""
    # Outside articles, the meta tag names whoever made the site.
    declared = subject.declared("author", meta="author article:author" * with_meta)
    if declared and kind_of(str(declared.value)) == "url":
        declared = None
    declared = subject.as_shown(declared)
    if declared and declared.origin == Origin.SHOWN:
        return declared
    for line in subject.near_heading[:_NEAR]:
        if len(line.text) < 120 and (by := _BY.match(line.text)):
            return Fact(_name_in(_byline(subject, line)[by.end() :]), line.ids)
    named = None if declared else subject.named("author", "byline")
    if named and isinstance(named.value, list):
        named = replace(named, value=named.value[0])
    return (
        replace(named, value=_name_in(str(named.value).partition("\n")[0])) if named else declared
    )


def _byline(subject: Subject, line: Line) -> str:
    """Up to a date or a count that only its element parts from the names."""
    content = subject.page_text.content
    ends = (i for i in line.ids[2:] if re.match(r" ?\d|.*:", content[i]))
    return subject.page_text.text_between(line.first, next(ends, line.end))


def _name_in(byline: str) -> str:
    """
    >>> _name_in("By Ann Lee | 3 May 2026"), _name_in("Ann Lee, May 3")
    ('Ann Lee', 'Ann Lee')
    """
    return trim_separators(_AFTER_NAME.split(_BY.sub("", byline, count=1))[0])


def find_date(subject: Subject) -> Fact | None:
    """The day of publication: as shown by the heading, if that is a whole date."""
    declared = subject.declared("datePublished", meta="article:published_time date pubdate")
    shown = list(_shown_dates(subject))
    agreeing = (fact for day, fact in shown if declared and str(declared.value).startswith(day))
    found = next(agreeing, shown[0][1] if shown else declared)
    return found and replace(found, type="date")


def find_shown_date(subject: Subject) -> Fact | None:
    return next((fact for _, fact in _shown_dates(subject)), None)


def _shown_dates(subject: Subject) -> Iterator[tuple[str, Fact]]:
    content = subject.page_text.content
    for line in subject.near_heading[:_NEAR]:
        whole = ((text, line.ids) for text in re.split(" [|·•] ", line.text[:200]))
        for text, ids in (*whole, *((content[i], (i,)) for i in line.ids[:8])):
            text = trim_separators(_DATE_LEAD.sub("", text.strip()))
            if kind_of(text) == "date" and (
                day := date_reader([text], subject.page.language)(text)
            ):
                yield day.isoformat(), Fact(text, ids, type="date")
