"""The choice among a page's amounts, and between what it shows and what it declares."""

import logging
import re
from collections import Counter, defaultdict

from core.semantics.metadata import value_key
from core.structures.facts.model import Fact
from core.structures.facts.price.amounts import Mention, find_mentions
from core.structures.facts.price.signals import (
    Price,
    Signal,
    are_neighbours,
    compare_neighbours,
    find_signals,
)
from core.structures.facts.stock import buy_buttons
from core.structures.facts.subject import Subject, per_subject
from core.structures.facts.teasers import leads_away
from core.table.values import find_price
from core.table.values.numbers import amount_reader

_PATHS = (
    "offers.price",
    "offers.lowPrice",
    "offers.priceSpecification.price",
    "offers.offers.price",
    "price",
    "hasVariant.offers.price",
)
_CURRENCY_PATHS = [re.sub(r"\w+$", "priceCurrency", path) for path in _PATHS]
_META = "product:sale_price:amount product:price:amount og:price:amount"
_Look = tuple[str, ...]
_COLUMN = 4  # different amounts
_LEAST_SCORE = -3.5
_LEAST_OVER_DECLARED = -1  # the score with which a shown price displaces a declared one
log = logging.getLogger(__name__)


def find_prices(subject: Subject) -> dict[str, Fact | None]:
    """The price, the old price and the currency."""
    declared, shown = _declared_price(subject), shown_prices(subject)
    best = max(shown, key=lambda price: price.score, default=None)
    currency = subject.declared(*_CURRENCY_PATHS, meta="product:price:currency og:price:currency")
    if not best or not _is_credible(best, has_declared=declared is not None):
        return {"price": declared, "old_price": None, "currency": declared and currency}
    reasons = [signal.words for signal, degree in best.signals.items() if degree]
    log.info("The price is %s: %s", best.mention.text, reasons)
    symbol = best.amount and best.amount.currency
    if symbol and (not currency or re.fullmatch("[A-Z]{3}", symbol)):
        currency = Fact(symbol, best.mention.ids)
    return {"price": best.fact, "old_price": _old_price(subject, best), "currency": currency}


@per_subject
def shown_prices(subject: Subject) -> list[Price]:
    declared = _declared_price(subject)
    key = value_key(str(declared.value)) if declared else ""
    found = [one for one in find_mentions(subject, key) if re.search("[1-9]", one.text)]
    read = amount_reader((one.text for one in found), subject.page.language)
    suggested = _suggested(subject, [one.ids[0] for one in found])
    buttons = [subject.line_at(number) for number in buy_buttons(subject)[:20]]
    looks, alike = (
        [_look(subject, one.ids[0]) for one in found],
        defaultdict[_Look, dict[str, None]](dict),
    )
    for one, look in zip(found, looks, strict=True):
        alike[look][one.text] = None
    repeated = _repeated(subject, [one for one in found if one.ids[0] not in suggested])
    prices = []
    for one, look in zip(found, looks, strict=True):
        at, signals = subject.line_at(one.ids[0]), find_signals(subject, one)
        signals[Signal.DECLARED] = value_key(one.text) == key
        signals[Signal.REPEATED] = value_key(one.text) in repeated
        if len(alike[look]) >= _COLUMN and not signals[Signal.LABELLED]:
            # A table of prices by quantity or size begins with the one that applies.
            signals[Signal.IN_COLUMN] = 0.4 if one.text == next(iter(alike[look])) else 1
        signals[Signal.SUGGESTED] = one.ids[0] in suggested
        signals[Signal.NEAR_BUY] = any(-3 <= button - at <= 12 for button in buttons)
        prices.append(Price(one, read(one.text), at, signals))
    compare_neighbours(subject, prices)
    return prices


def _is_credible(price: Price, has_declared: bool) -> bool:
    """A fee is not the price just because the page shows no other amount."""
    if price.has(Signal.OTHER) and not price.has(Signal.DECLARED, Signal.NAMED):
        return False
    return price.score >= (_LEAST_OVER_DECLARED if has_declared else _LEAST_SCORE)


def _old_price(subject: Subject, price: Price) -> Fact | None:
    """The nearest former one. Of two, the lower is the shop's and the higher the maker's."""
    former = (
        one
        for one in shown_prices(subject)
        if one.has(Signal.FORMER) and not one.has(Signal.SUGGESTED, Signal.OTHER, Signal.NET)
        if one.number > price.number and are_neighbours(subject, one, price)
    )
    nearest = min(former, key=lambda one: (abs(one.line - price.line), one.number), default=None)
    return nearest.fact if nearest else None


def _repeated(subject: Subject, mentions: list[Mention]) -> set[str]:
    """The keys of the amounts that the page shows twice, or also has in its title or markup."""
    counts = Counter(value_key(one.text) for one in mentions)
    about = (subject.page.title, *map(subject.metadata.content, ("description", "og:description")))
    counts.update(value_key(price) for text in about if (price := find_price(text)))
    counts.update(
        {
            value_key(node.attrs.get("value", "") if name == "name" else value)
            for node in (subject.nodes if mentions else ())
            for name, value in node.attrs.items()
            if "price" in (value if name == "name" else name)
        }
    )
    return {key for key, count in counts.items() if count > 1}


def _look(subject: Subject, number: int) -> _Look:
    classes = (node.attrs.get("class", "") for node in subject.around(number, 2))
    return subject.index.tree.tags_above(number), *classes


def _declared_price(subject: Subject) -> Fact | None:
    fact = subject.declared(*_PATHS, meta=_META) or subject.marked("price")
    if not fact or not re.search("[1-9]", text := str(fact.value)):
        return None
    text = find_price(text) or text
    text = re.sub(r"^(\d+\.\d\d)0+$", r"\1", text) if not re.search(r"\.\d{3}$", text) else text
    return Fact(text, fact.nodes, fact.origin, "price")


def _suggested(subject: Subject, numbers: list[int]) -> set[int]:
    """Those in a teaser or a link, or in one of several like boxes with a link and a name."""
    index, alike = subject.index, defaultdict(set)
    for number in numbers:
        for box in subject.around(number, 7):
            if index.linked_letters(box.id, box.end) > 8 or (
                index.links(box.id, box.end) and index.shape[box.id] & index.bit("picture")
            ):
                alike[box.parent, box.tag, box.attrs.get("class", "")[:8]].add(box.id)
    cards = {box for boxes in alike.values() if len(boxes) > 1 for box in boxes}
    return {
        number
        for number in numbers
        if subject.is_teaser(number)
        or any(box.id in cards or leads_away(box) for box in subject.around(number, 7))
    }
