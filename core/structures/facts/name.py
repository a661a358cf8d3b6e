"""The thing's name: its heading, without what the site adds to that."""

import re

from core.semantics.markup import HEADINGS
from core.semantics.regions import Region
from core.structures.facts.model import Fact
from core.structures.facts.subject import Subject

_QUALIFIER = re.compile(r" \([^()]+\)")
_NEAR = 25  # lines


def find_heading(subject: Subject) -> Fact | None:
    heading = subject.heading
    shown = heading and Fact(heading.text, heading.ids)
    return shown or subject.declared("headline", "name", meta="og:title")


def find_name(subject: Subject) -> Fact | None:
    """ "Leith (town)" or "Leith Review" is "Leith", if the page also calls it that."""
    if not (heading := subject.heading):
        return find_heading(subject)
    first = subject.page_text.content[heading.first].strip()
    rest, title = heading.text.removeprefix(first), subject.page.title
    if rest.startswith((" (", " :", ":")) and first in title and heading.text not in title:
        return Fact(first, heading.ids[:1])
    at, content = -subject.distance(0), subject.page_text.content
    callings: dict[str, list[int]] = {}
    for line in subject.lines[max(at - _NEAR, 0) : at + _NEAR]:
        is_title = line.block.tag in (*HEADINGS, "caption") and subject.is_own(line.first)
        if is_title or subject.zones.hint(line.first) == Region.BREADCRUMB:
            text = line.text if is_title else content[line.ids[-1]].strip(" >»›/")
            if text and heading.text.startswith(f"{text} "):
                callings.setdefault(text, []).append(line.first if is_title else line.ids[-1])
    for text, nodes in callings.items():
        rest = heading.text.removeprefix(text)
        if _QUALIFIER.fullmatch(rest) or (len(nodes) > 1 and rest[1:].isalpha()):
            return Fact(text, (nodes[-1],))
    return find_heading(subject)
