"""Values near the heading that have no label, but a telling shape, link or markup."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from urllib.parse import unquote

from core.page.snapshot import Node
from core.semantics.element_values import trim_separators
from core.semantics.lexicon import fold
from core.structures.columns.vocabulary import name_by_content
from core.structures.facts.article import find_author, find_shown_date
from core.structures.facts.lines import Line
from core.structures.facts.model import Fact, Kind, Origin
from core.structures.facts.subject import Subject
from core.structures.facts.words import STREET, WEBSITE

_NAMED = {  # by the words with which markup names them
    "subtitle": ("subtitle", "tagline", "subheadline", "standfirst"),
    "address": ("address", "adr", "addr"),
    "phone": ("phone", "tel", "telephone"),
    "location": ("location", "locality"),
    "venue": ("venue",),
    "company": ("company", "employer"),
    "publisher": ("publisher",),
    "model": ("model",),
    "category": ("category", "categories", "genre", "cuisine"),
}
# A link to a folder of one of these names leads to the page of such a thing.
_FOLDER = re.compile(
    r"[/?&](author|artist|director|publisher|compan(?:y|ie)|employer|team|venue|series|genre"
    r"|cuisine|categor(?:y|ie)|tag)s?[/=][^/]",
    re.IGNORECASE,
)
_OF_ARTICLES = ("category", "tag")
_PARTS = re.compile(r"\s+[|·•▪]\s+")
_PHONE_LEAD = re.compile(r"(?:tel|phone|ph|call|fon|тел)\w*\.? ", re.IGNORECASE)
_POSTAL_TOWN = re.compile(
    r"[^\d:]{2,40} (?:\d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z][A-Z\d])"
    r"|\d{4,5} [^\W\d][^\d:]{1,30}"
)
_ISBN = re.compile(r"ISBN(?:-1[03])? (\d[\d -]{8,15}[\dX])")
_BY = re.compile(
    r"((?:Published|Directed|Produced|Sold|Made|Edited|Hosted|Translated) by) (.{2,60})"
)
_LONGEST = 120  # letters of a line of such values


def find_unlabelled(subject: Subject, kind: Kind) -> Iterator[tuple[str, Fact]]:
    """Each with its name. Where a name comes twice, the first is the surer."""
    if kind == "article":
        linked = ((name, fact) for name, fact in _linked(subject) if name in _OF_ARTICLES)
        yield from linked
        yield from (("category", fact) for fact in [subject.named(*_NAMED["category"])] if fact)
        return
    yield from _contacts(subject)
    yield from _addresses(subject)
    yield from (one for line in subject.near_heading for one in _by_shape(line))
    date = find_shown_date(subject) if kind == "page" else None
    found = {"author": find_author(subject, with_meta=False), "date": date}
    found |= {name: subject.named(*words) for name, words in _NAMED.items()}
    yield from ((name, fact) for name, fact in found.items() if fact and _is_whole(name, fact))
    yield from _linked(subject)


def _is_whole(name: str, fact: Fact) -> bool:
    """An element of several lines holds more than its name says, unless it is an address."""
    return name == "address" or "\n" not in fact.value


def _by_shape(line: Line) -> Iterator[tuple[str, Fact]]:
    for part in _PARTS.split(line.text) if len(line.text) < _LONGEST else ():
        if isbn := _ISBN.fullmatch(part):
            yield "isbn", Fact(isbn[1], line.ids)
        elif by := _BY.fullmatch(part):
            yield by[1].lower().replace(" ", "_"), Fact(by[2], line.ids)
        elif (shape := name_by_content([text := _PHONE_LEAD.sub("", part)])) in ("phone", "email"):
            yield shape, Fact(text, line.ids)
        elif shape == "site" and text.startswith(("www.", "http")):
            yield "website", Fact(text, line.ids)


def _addresses(subject: Subject) -> Iterator[tuple[str, Fact]]:
    """A street, with the town after it or on the next line."""
    lines = subject.near_heading
    for line, below in pairwise([*lines, None]):
        if not line or len(line.text) > _LONGEST or ":" in line.text:
            continue
        for part in filter(_is_street, _PARTS.split(line.text)):
            if below and part == line.text and _POSTAL_TOWN.fullmatch(below.text):
                yield "address", Fact(f"{part}\n{below.text}", line.ids + below.ids)
                yield "street_address", Fact(part, line.ids)
            elif name_by_content([part]) == "address" or _POSTAL_TOWN.search(
                part.partition(",")[2].strip()
            ):
                yield "address", Fact(trim_separators(part), line.ids)


def _is_street(text: str) -> bool:
    return any(map(str.isdigit, text)) and STREET.search(fold(text)) is not None


def _contacts(subject: Subject) -> Iterator[tuple[str, Fact]]:
    """Links that call, write, or say that they lead to the thing's own site."""
    for link in _links(subject):
        scheme, _, target = link.attrs["href"].partition(":")
        text = subject.page_text.text(link)
        if scheme == "tel" and sum(map(str.isdigit, text)) > 5:
            yield "phone", Fact(_PHONE_LEAD.sub("", text), (link.id,))
        elif scheme in ("tel", "mailto") and (target := unquote(target.partition("?")[0])):
            origin = Origin.SHOWN if target == text else Origin.MARKUP
            yield "phone" if scheme == "tel" else "email", Fact(target, (link.id,), origin)
        elif scheme.startswith("http") and len(text) < 30 and WEBSITE.search(fold(text)):
            address = subject.page.resolve(link, link.attrs["href"])
            yield "website", Fact(address, (link.id,), Origin.MARKUP, "url")


def _linked(subject: Subject) -> Iterator[tuple[str, Fact]]:
    """Links named by their folder, such as /genre/drama. Later ones are of other things."""
    by_name: dict[str, list[Node]] = defaultdict(list)
    for link in _links(subject):
        if (folder := _FOLDER.search(link.attrs["href"])) and subject.distance(link.id) >= -1:
            links = by_name[re.sub("ie$", "y", folder[1].lower())]
            if not links or subject.line_at(link.id) - subject.line_at(links[-1].id) < 2:
                links.append(link)
    for name, links in by_name.items():
        texts = list(dict.fromkeys(map(subject.page_text.text, links)))
        if len(texts) < 10 and all(len(text) < 50 for text in texts):
            ids = tuple(link.id for link in links)
            yield "tags" if name == "tag" else name, Fact(texts if texts[1:] else texts[0], ids)


def _links(subject: Subject) -> list[Node]:
    linked = subject.index.linked
    texts = (number for line in subject.near_heading for number in line.ids if linked[number])
    links = {node.id: node for i in texts for node in subject.around(i, 3) if node.tag == "a"}
    return [link for link in links.values() if "href" in link.attrs]
