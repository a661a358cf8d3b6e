"""Whether a page is about a product, is an article, or is about something else.

The signs are those that all pages of one design share, so that they get the same columns.
"""

from collections.abc import Iterable

from core.structures.facts.article import find_author, find_date
from core.structures.facts.lines import Line
from core.structures.facts.model import Kind
from core.structures.facts.price.find import shown_prices
from core.structures.facts.price.signals import Price, Signal
from core.structures.facts.stock import own_buttons
from core.structures.facts.subject import Subject, per_subject

_PARAGRAPH = 120  # letters
_SOME_PROSE, MUCH_PROSE = 200, 1200  # letters in paragraphs
SURE_PRICE, LIKELY_PRICE = 0.8, -2.5  # scores
_BY_THE_HEADING = 12  # lines
_PLAIN_PRICE = 3  # marked up as one, and right by the heading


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
    return count_prose(subject) > _SOME_PROSE or bool(subject.article)


@per_subject
def count_prose(subject: Subject) -> int:
    return letters_of_prose(subject, subject.own_lines)


def letters_of_prose(subject: Subject, lines: Iterable[Line]) -> int:
    counts = (subject.index.plain_letters(line.first, line.end) for line in lines)
    return sum(count for count in counts if count >= _PARAGRAPH)


def _is_for_sale(subject: Subject) -> bool:
    prices = shown_prices(subject) if own_buttons(subject) else []
    return any(price.signals[Signal.NEAR_BUY] and price.score > _PLAIN_PRICE for price in prices)


def _offers_something(subject: Subject) -> bool:
    """Entries of any kind state amounts: a ship's cost, a college's fees."""
    has_button = bool(own_buttons(subject))
    least = LIKELY_PRICE if has_button or count_prose(subject) < MUCH_PROSE else SURE_PRICE
    return any(
        has_button or _looks_like_offer(subject, price)
        for price in shown_prices(subject)
        if price.score > least and not price.has(Signal.IN_SENTENCE)
    )


def _looks_like_offer(subject: Subject, price: Price) -> bool:
    if price.has(Signal.IN_COLUMN):
        return False
    if price.has(Signal.NAMED, Signal.DECLARED):
        return not price.has(Signal.BARE) or price.has(Signal.DECLARED, Signal.LABELLED)
    reach = _BY_THE_HEADING * (3 if price.has(Signal.AFTER_FORMER, Signal.LABELLED) else 1)
    is_near = abs(subject.distance(price.mention.ids[0])) <= reach
    return is_near and not price.has(Signal.OF_SOMETHING, Signal.BARE, Signal.OTHER)
