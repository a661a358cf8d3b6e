"""An article's author and date."""

import re

from msgspec.structs import replace

from core.semantics.element_values import trim_separators
from core.structures.facts.model import Fact, Origin
from core.structures.facts.subject import Subject
from core.table.values import kind_of
from core.table.values.dates import date_reader

_BY = re.compile(r"(?i:(?:written |posted )?by|von|par|por|door|автор):? +(?=[^\Wa-z\d])")
_AFTER_NAME = re.compile(r" [|·•/–—-] | on |,? \w+\.? \d|,? \d")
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
            return Fact(_name_in(line.text[by.end() :]), line.ids)
    named = None if declared else subject.named("author", "byline")
    return replace(named, value=_name_in(str(named.value))) if named else declared


def _name_in(byline: str) -> str:
    """
    >>> _name_in("By Ann Lee | 3 May 2026"), _name_in("Ann Lee, May 3")
    ('Ann Lee', 'Ann Lee')
    """
    return trim_separators(_AFTER_NAME.split(_BY.sub("", byline, count=1))[0])


def find_date(subject: Subject) -> Fact | None:
    """The day of publication: as shown by the heading, if that is a whole date."""
    declared = subject.declared("datePublished", meta="article:published_time date pubdate")
    content, shown = subject.page_text.content, []
    for line in subject.near_heading[:_NEAR]:
        for text, ids in ((line.text, line.ids), *((content[i], (i,)) for i in line.ids[:8])):
            text = trim_separators(text.strip())
            if kind_of(text) == "date" and (
                day := date_reader([text], subject.page.language)(text)
            ):
                shown.append((day.isoformat(), Fact(text, ids, type="date")))
    agreeing = (fact for day, fact in shown if declared and str(declared.value).startswith(day))
    found = next(agreeing, shown[0][1] if shown else declared)
    return found and replace(found, type="date")
