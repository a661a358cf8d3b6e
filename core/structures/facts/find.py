"""A page's facts: what kind of thing it is about, and the fields of that kind and of its own."""

import logging
import re
from collections.abc import Iterator

from msgspec.structs import replace

from core.semantics.index import per_page
from core.semantics.lexicon import essence
from core.structures.columns.vocabulary import as_name, name_by_content
from core.structures.facts.article import find_author, find_date
from core.structures.facts.content import main_content
from core.structures.facts.kind import find_kind, has_text
from core.structures.facts.lines import paragraphs
from core.structures.facts.model import Fact, Facts, Kind, Origin
from core.structures.facts.pairs import Pair, find_pairs
from core.structures.facts.price import find_prices
from core.structures.facts.product import (
    find_availability,
    find_brand,
    find_description,
    find_pictures,
)
from core.structures.facts.sku import find_sku
from core.structures.facts.subject import Subject, subject_of
from core.table.values import kind_of
from core.text.page_text import PageText

_MOST_FACTS = 120
_NAMED = {  # by the words with which markup names them
    "address": ("address", "adr", "addr"),
    "phone": ("phone", "tel", "telephone"),
    "location": ("location", "locality"),
    "company": ("company", "employer"),
    "category": ("category", "categories", "genre", "cuisine"),
}
# Declared properties that are about the page, or that other facts already give.
_NOT_FACTS = frozenset(
    "name headline description image url offers author datePublished articleBody brand sku review "  # noqa: SIM905
    "mainEntityOfPage potentialAction sameAs logo thumbnailUrl isPartOf comment text price "
    "priceCurrency availability itemListElement isRelatedTo isSimilarTo hasPart speakable".split()
)
log = logging.getLogger(__name__)


@per_page
def find_facts(page_text: PageText) -> Facts:
    subject = subject_of(page_text)
    kind, pairs = find_kind(subject), find_pairs(subject)
    facts = {name: fact for name, fact in _usual_facts(subject, kind, pairs).items() if fact}
    if body := facts.get("body"):  # in running text, a colon follows a speaker and not a label
        prose = set(body.nodes)
        pairs = [pair for pair in pairs if not _is_in_prose(subject, pair, prose)]
    for label, fact in pairs:
        _add(facts, as_name(label), fact)
    for name, fact in _further_facts(subject, kind):
        facts.setdefault(name, fact)
    log.info("The page is about one %s, and has %d facts", kind, len(facts))
    root = next(iter(subject.index.tree.by_tag.get("body", ())), 0)
    return Facts(kind, dict(list(facts.items())[:_MOST_FACTS]), root)


def _usual_facts(subject: Subject, kind: Kind, pairs: list[Pair]) -> dict[str, Fact | None]:
    heading = subject.heading
    name = Fact(heading.text, heading.ids) if heading else None
    name = name or subject.declared("headline", "name", meta="og:title")
    is_text = kind == "article" or (kind == "page" and has_text(subject))
    body = paragraphs(lines) if is_text and (lines := main_content(subject.page_text)) else None
    if kind == "article":
        return {
            "headline": name,
            "author": find_author(subject),
            "date": find_date(subject),
            "body": body,
        }
    if kind == "page":
        return {"name": name, "description": find_description(subject), "body": body}
    return {
        "name": name,
        **find_prices(subject),
        "sku": find_sku(subject, pairs),
        "brand": find_brand(subject, pairs),
        "availability": find_availability(subject),
        "images": find_pictures(subject),
        "description": find_description(subject),
    }


def _is_in_prose(subject: Subject, pair: Pair, prose: set[int]) -> bool:
    line = subject.lines[subject.line_at(pair.fact.nodes[0])]
    return line.first in prose and line.block.tag == "p" and len(line.text) > 100


def _add(facts: dict[str, Fact], name: str, fact: Fact) -> None:
    """A label that is taken, by another value, is numbered."""
    if name in facts and essence(str(facts[name].value)) != essence(str(fact.value)):
        name += "_2"
    if name:
        facts.setdefault(name, fact)


def _further_facts(subject: Subject, kind: Kind) -> Iterator[tuple[str, Fact]]:
    """Those without a label: named by their look or their markup, or only declared."""
    if kind != "article":
        for line in subject.near_heading:
            if (shape := name_by_content([line.text])) in ("phone", "email", "address"):
                yield shape, Fact(line.text, line.ids)
        if author := find_author(subject, with_meta=False):
            yield "author", author
        for name, words in _NAMED.items():
            if named := subject.named(*words):
                yield name, named
    for item in subject.accounts:
        for path, values in item.leaves(_NOT_FACTS):
            texts, nodes = [one.text for one in values], tuple(one.node.id for one in values)
            fact = Fact(texts if len(texts) > 1 else texts[0], nodes, Origin(item.syntax))
            fact = replace(fact, type="date") if kind_of(texts[0]) == "date" else fact
            yield as_name(re.sub("(?<=[a-z])(?=[A-Z])", " ", path)), subject.as_shown(fact) or fact
