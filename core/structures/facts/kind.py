"""Whether a page is about a product, is an article, or is about something else.

The signs are those that all pages of one design share, so that they get the same columns.
"""

from collections.abc import Iterable

from core.structures.facts.article import find_author, find_date
from core.structures.facts.lines import Line
from core.structures.facts.model import Kind
from core.structures.facts.price import Signal, buy_buttons, shown_prices
from core.structures.facts.subject import Subject, per_subject

_PARAGRAPH = 120  # letters
_SOME_PROSE, MUCH_PROSE = 200, 1200  # letters in paragraphs
SURE_PRICE, LIKELY_PRICE = 0, -2.5  # scores
_PLAIN_PRICE = 2  # marked up as one, and right by the heading


@per_subject
def find_kind(subject: Subject) -> Kind:
    item, og_type = subject.item, subject.metadata.content("og:type").lower()
    if (item and item.is_product) or "product" in og_type:
        return "product"
    # Shops that are built on blogs declare every page an article.
    if item and item.is_article and has_text(subject) and not _is_for_sale(subject):
        return "article"
    if _offers_something(subject):
        return "product"
    if item:
        return "article" if item.is_article else "page"
    is_signed = has_text(subject) and find_author(subject) and find_date(subject)
    return "article" if og_type == "article" or is_signed else "page"


def has_text(subject: Subject) -> bool:
    above = subject.page.ancestors(subject.heading.block) if subject.heading else ()
    return count_prose(subject) > _SOME_PROSE or any(node.tag == "article" for node in above)


@per_subject
def count_prose(subject: Subject) -> int:
    return letters_of_prose(subject, subject.own_lines)


def letters_of_prose(subject: Subject, lines: Iterable[Line]) -> int:
    counts = (subject.index.plain_letters(line.first, line.end) for line in lines)
    return sum(count for count in counts if count >= _PARAGRAPH)


def own_buttons(subject: Subject) -> list[int]:
    """The texts near the heading that offer to buy."""
    buttons = (subject.lines[at].first for at in buy_buttons(subject))
    return [button for button in buttons if -5 < subject.distance(button) < 80]


def _is_for_sale(subject: Subject) -> bool:
    prices = shown_prices(subject) if own_buttons(subject) else []
    return any(price.signals[Signal.NEAR_BUY] and price.score > _PLAIN_PRICE for price in prices)


def _offers_something(subject: Subject) -> bool:
    prices = (one for one in shown_prices(subject) if not one.signals[Signal.IN_SENTENCE])
    is_likely = own_buttons(subject) or count_prose(subject) < MUCH_PROSE
    return any(price.score > (LIKELY_PRICE if is_likely else SURE_PRICE) for price in prices)
