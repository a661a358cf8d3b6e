"""A page's facts: what kind of thing it is about, and the fields of that kind and of its own."""

import logging
import re
from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from core.semantics.index import per_page
from core.semantics.lexicon import essence
from core.structures.columns.vocabulary import as_name
from core.structures.facts.article import find_author, find_date
from core.structures.facts.content import main_content
from core.structures.facts.kind import find_kind, has_text
from core.structures.facts.lines import paragraphs
from core.structures.facts.model import Fact, Facts, Kind, Origin
from core.structures.facts.name import find_heading, find_name
from core.structures.facts.pairs.find import find_pairs
from core.structures.facts.pairs.pair import Pair
from core.structures.facts.price.find import find_prices
from core.structures.facts.product import (
    find_brand,
    find_description,
    find_pictures,
)
from core.structures.facts.sku import find_sku
from core.structures.facts.stock import find_availability
from core.structures.facts.subject import Subject, subject_of
from core.structures.facts.unlabelled import find_unlabelled
from core.table.values import kind_of
from core.text.page_text import PageText

_MOST_FACTS = 120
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
        pairs = [pair for pair in pairs if not _is_in_prose(subject, kind, pair, prose)]
    if description := facts.get("description"):  # its heading is no further label
        pairs = [pair for pair in pairs if pair.fact.nodes != description.nodes]
    for label, fact in pairs:
        name = as_name(label)  # a product's "availability" has only the two values
        _add(facts, name + "_2" * ((kind, name) == ("product", "availability")), fact)
    labelled = {number for _, fact in pairs for number in fact.nodes}
    unlabelled = (one for one in find_unlabelled(subject, kind) if _is_news(*one, labelled))
    for name, fact in chain(unlabelled, _declared_facts(subject)):
        facts.setdefault(name, fact)
    log.info("The page is about one %s, and has %d facts", kind, len(facts))
    root = next(iter(subject.index.tree.by_tag.get("body", ())), 0)
    return Facts(kind, dict(list(facts.items())[:_MOST_FACTS]), root)


def _usual_facts(subject: Subject, kind: Kind, pairs: list[Pair]) -> dict[str, Fact | None]:
    is_text = kind == "article" or (kind == "page" and has_text(subject))
    body = paragraphs(lines) if is_text and (lines := main_content(subject.page_text)) else None
    if kind == "article":
        return {
            "headline": find_heading(subject),
            "author": find_author(subject),
            "date": find_date(subject),
            "body": body,
        }
    if kind == "page":
        return {"name": find_name(subject), "description": find_description(subject), "body": body}
    return {
        "name": find_name(subject),
        **find_prices(subject),
        "sku": find_sku(subject, pairs),
        "brand": find_brand(subject, pairs),
        "availability": find_availability(subject),
        "images": find_pictures(subject),
        "description": find_description(subject),
    }


def _is_in_prose(subject: Subject, kind: Kind, pair: Pair, prose: set[int]) -> bool:
    line = subject.lines[subject.line_at(pair.fact.nodes[0])]
    is_running = line.block.tag in ("p", "li") and len(line.text) > 100
    is_section = kind == "article" and isinstance(pair.fact.value, list)
    return line.first in prose and (is_running or is_section)


def _add(facts: dict[str, Fact], name: str, fact: Fact) -> None:
    """A label that is taken, by another value, is numbered."""
    if name in facts and essence(str(facts[name].value)) != essence(str(fact.value)):
        name += "_2"
    if name:
        facts.setdefault(name, fact)


def _is_news(name: str, fact: Fact, labelled: set[int]) -> bool:
    """A date that has a label, such as "Born", is not also the page's date."""
    return name != "date" or labelled.isdisjoint(fact.nodes)


def _declared_facts(subject: Subject) -> Iterator[tuple[str, Fact]]:
    for item in filter(None, (*subject.accounts, subject.topic)):
        for path, values in item.leaves(_NOT_FACTS):
            texts, nodes = [one.text for one in values], tuple(one.node.id for one in values)
            fact = Fact(texts if len(texts) > 1 else texts[0], nodes, Origin(item.syntax))
            fact = replace(fact, type="date") if kind_of(texts[0]) == "date" else fact
            yield as_name(re.sub("(?<=[a-z])(?=[A-Z])", " ", path)), subject.as_shown(fact) or fact
