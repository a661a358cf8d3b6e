"""The price that a buyer pays, among all the amounts on a page."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, unique
from itertools import pairwise
from math import log2
from typing import NamedTuple

from core.page.snapshot import Node
from core.page.style import pixels
from core.semantics.lexicon import fold
from core.semantics.metadata import value_key
from core.structures.facts.model import Fact, Origin
from core.structures.facts.subject import Subject, leads_away, per_subject, words_in_names
from core.structures.facts.words import BUY, FORMER_PRICE, OTHER_AMOUNT
from core.table.values import find_price, kind_of, western_digits
from core.table.values.numbers import Amount, amount_reader

_PATHS = ("offers.price", "offers.lowPrice", "offers.priceSpecification.price", "price")
_META = "product:sale_price:amount product:price:amount og:price:amount"
_FORMER_NAMES = frozenset(
    "old was strike strikethrough striked crossed compare rrp msrp before previous original "  # noqa: SIM905
    "former through uvp retail".split()
)
_OTHER_NAMES = frozenset(
    "shipping delivery save saving savings installment installments credit monthly minicart "  # noqa: SIM905
    "subtotal bonus coupon".split()
)
_PRESENT_NAMES = frozenset(("sale", "special", "current", "final", "now", "new", "actual", "our"))
_PER_UNIT = re.compile(r"(?:/|per|pro|por|le) ?(?:kg|kilo|l|lit\w+|m|m2|lb|oz|кг|л)\b")
_FIGURE = re.compile(r"\d")
_UNSPACED = re.compile("(?![元円원万萬만])[\u3040-\u9fff\uac00-\ud7af]")  # words that touch a price
_COLUMN = 4  # different amounts
_LONGEST = 80  # letters of a text that states a price
log = logging.getLogger(__name__)


@unique
class Signal(Enum):
    """Its words, and the points that it adds."""

    DECLARED = "the amount that the page declares", 4
    NAMED = "marked up as a price", 2
    PRESENT = "marked up as the present price", 0.7
    LARGE = "in large type", 1.5  # per doubling
    NEAR_BUY = "near the button that buys", 1
    AFTER_FORMER = "lower than a price just beside it", 1
    FAR = "far from the heading", -0.8  # per doubling
    ABOVE = "above the heading", -1.5
    IN_SENTENCE = "within a sentence", -1.5
    FORMER = "a former price", -4
    OTHER = "a saving, a fee or an instalment", -3
    PER_UNIT = "the price of a measure", -2
    OUTSIDE = "in a menu, sidebar or dialog", -3
    IN_COLUMN = "one of many that are set alike", -5
    SUGGESTED = "of another product", -7

    def __init__(self, words: str, points: float) -> None:
        self.words, self.points = words, points


class Price(NamedTuple):
    text: str
    ids: tuple[int, ...]
    amount: Amount | None
    signals: dict[Signal, float]

    @property
    def score(self) -> float:
        return sum(signal.points * degree for signal, degree in self.signals.items())

    @property
    def fact(self) -> Fact:
        return Fact(self.text, self.ids, Origin.SHOWN, "price")


_LEAST_SCORE = -3.5


def find_prices(subject: Subject) -> dict[str, Fact | None]:
    """The price, the old price and the currency."""
    declared = _declared_price(subject)
    shown = shown_prices(subject)
    best = max(shown, key=lambda price: price.score, default=None)
    if best and best.score < (-1 if declared else _LEAST_SCORE):
        best = None
    currency = subject.declared(
        "offers.priceCurrency", "priceCurrency", meta="product:price:currency og:price:currency"
    )
    if not best:
        return {"price": declared, "old_price": None, "currency": declared and currency}
    log.info("The price is %s: %s", best.text, [s.words for s, on in best.signals.items() if on])
    symbol = best.amount and best.amount.currency
    if symbol and (not currency or re.fullmatch("[A-Z]{3}", symbol)):
        currency = Fact(symbol, best.ids)
    former = (p for p in shown if p.signals[Signal.FORMER] and _is_reduced(subject, p, best))
    return {
        "price": best.fact,
        "old_price": next((p.fact for p in former), None),
        "currency": currency,
    }


@per_subject
def shown_prices(subject: Subject) -> list[Price]:
    declared = _declared_price(subject)
    key = value_key(str(declared.value)) if declared else ""
    found = list(_find_amounts(subject, key))
    read = amount_reader((text for text, _ in found), subject.page.language)
    suggested, buttons = _suggested(subject, [ids[0] for _, ids in found]), buy_buttons(subject)
    prices, alike = [], defaultdict(set)
    for text, ids in found:
        alike[_look(subject, ids[0])].add(text)
    for text, ids in found:
        at = subject.line_at(ids[0])
        signals = _find_signals(subject, text, ids)
        signals[Signal.DECLARED] = value_key(text) == key
        signals[Signal.IN_COLUMN] = len(alike[_look(subject, ids[0])]) >= _COLUMN
        signals[Signal.SUGGESTED] = ids[0] in suggested or subject.is_teaser(ids[0])
        signals[Signal.NEAR_BUY] = any(-3 <= button - at <= 12 for button in buttons[:20])
        prices.append(Price(text, ids, read(text), signals))
    for one, other in pairwise(prices):
        for high, low in ((one, other), (other, one)):
            if _is_reduced(subject, high, low) and not low.signals[Signal.OTHER]:
                is_pair = high.signals[Signal.FORMER] or _are_side_by_side(subject, one, other)
                low.signals[Signal.AFTER_FORMER] = is_pair
    return prices


@per_subject
def buy_buttons(subject: Subject) -> list[int]:
    """The positions of the lines that offer to buy."""
    lines = (
        line for line in subject.own_lines if len(line.text) < 40 and BUY.search(fold(line.text))
    )
    return [subject.line_at(line.first) for line in lines if not subject.is_teaser(line.first)]


def _look(subject: Subject, number: int) -> tuple[str, ...]:
    classes = (node.attrs.get("class", "") for node in subject.around(number, 2))
    return subject.index.tree.tags_above(number), *classes


def _declared_price(subject: Subject) -> Fact | None:
    fact = subject.declared(*_PATHS, meta=_META) or subject.marked("price")
    if not fact or not re.search("[1-9]", text := str(fact.value)):
        return None
    text = find_price(text) or text
    text = re.sub(r"^(\d+\.\d\d)0+$", r"\1", text) if not re.search(r"\.\d{3}$", text) else text
    return Fact(text, fact.nodes, fact.origin, "price")


def _is_reduced(subject: Subject, high: Price, low: Price) -> bool:
    is_beside = abs(subject.line_at(high.ids[0]) - subject.line_at(low.ids[0])) <= 4
    return bool(is_beside and high.amount and low.amount and high.amount.number > low.amount.number)


def _are_side_by_side(subject: Subject, one: Price, other: Price) -> bool:
    """With no words between, and near enough in amount for one to be the other reduced."""
    numbers = sorted(price.amount.number for price in (one, other) if price.amount)
    between = subject.page_text.text_between(one.ids[-1] + 1, other.ids[0])
    return not re.search(r"[^\W\d]{3}|[-–]$", between) and numbers[-1] < 4 * numbers[0]


def _find_amounts(subject: Subject, declared: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each price, from the smallest element that has all of it: sign, figures and cents."""
    page_text, taken = subject.page_text, 0
    for number in subject.index.texts:
        own = page_text.content[number].strip()
        if number < taken or len(own) > _LONGEST or not _FIGURE.search(own):
            continue
        node, text = subject.nodes[number], find_price(_UNSPACED.sub(" ", own))
        ids: tuple[int, ...] = (number,)
        for above in subject.around(number, 4):
            if subject.index.letters(above.id, above.end) > len(own) + 16:
                break
            whole = _join_cents(page_text.text(above))
            wider = find_price(_UNSPACED.sub(" ", whole))
            if wider and _completes(wider, text or western_digits(own)):
                node, text = above, wider
        if not text and kind_of(own) == "number" and "%" not in own:
            is_named = any("price" in words_in_names(above) for above in subject.around(number, 2))
            text = own if is_named or (value_key(own) == declared and len(own) > 1) else None
        if text and re.search("[1-9]", text):
            ids = tuple(i for i in range(node.id, node.end) if page_text.content[i].strip())
            taken = node.end if len(ids) < 5 and page_text.text(node) == text else 0
            yield text, ids if taken else (number,)


def _completes(whole: str, part: str) -> bool:
    """Whether it adds a currency or cents, and no figure that merely stands beside it.

    >>> [_completes(whole, "$20") for whole in ("$20.99", "$202", "$20 $60")]
    [True, False, False]
    """
    before, found, after = whole.partition(part)
    is_cents = re.match(r"[.,]\d\d|[€$£]\d\d$", after) and not _FIGURE.search(before)
    return bool(found) and whole != part and bool(is_cents or not _FIGURE.search(before + after))


def _join_cents(text: str) -> str:
    """
    >>> _join_cents("€ 12 ,99"), _join_cents("12. 99 €")
    ('€ 12,99', '12.99 €')
    """
    return re.sub(r"(?<=\d) ?([.,]) ?(?=\d\d(?!\d))", r"\1", text)


def _find_signals(subject: Subject, text: str, ids: tuple[int, ...]) -> dict[Signal, float]:
    around = list(subject.around(ids[0], 4))
    letters = subject.index.letters
    close = [node for node in around if letters(node.id, node.end) < len(text) + 25]
    names = {word for node in around for word in words_in_names(node)}
    own_names = {word for node in close if _has_one(subject, node) for word in words_in_names(node)}
    line, distance = subject.lines[subject.line_at(ids[0])], subject.distance(ids[0])
    before, after = _words_beside(subject, text, ids)
    size = max(pixels(subject.nodes[i].style.font_size) for i in ids)
    is_former = any(map(_is_struck, around)) or FORMER_PRICE.search(before) is not None
    return {
        Signal.NAMED: any("price" in word for word in names),
        Signal.PRESENT: bool(own_names & _PRESENT_NAMES),
        Signal.LARGE: max(-0.5, min(1.2, log2(max(size, 1) / 16))),
        Signal.FAR: log2(1 + abs(distance) / 4),
        Signal.ABOVE: distance < 0,
        Signal.IN_SENTENCE: len(line.text) > len(text) + 30,
        Signal.FORMER: is_former or 0.5 * bool(own_names & _FORMER_NAMES),
        Signal.PER_UNIT: bool(_PER_UNIT.match(after)),
        Signal.OTHER: bool(names & _OTHER_NAMES or OTHER_AMOUNT.search(f"{before} {after}"))
        or text[0] in "-−",
        Signal.OUTSIDE: not subject.is_own(ids[0]),
    }


def _has_one(subject: Subject, node: Node) -> bool:
    """Whether it holds a single amount, so that its name is that amount's."""
    return len(re.findall(r"\d[\d.,]*(?: \d[\d.,]*)*", subject.page_text.text(node))) == 1


def _words_beside(subject: Subject, text: str, ids: tuple[int, ...]) -> tuple[str, str]:
    """Folded, and as far as the next figure. A short line above may be the label."""
    at = subject.line_at(ids[0])
    line = subject.lines[at]
    lead = subject.page_text.text_between(line.first, ids[0])
    start, _, rest = subject.page_text.text_between(ids[0], line.end).partition(text)
    before = f"{lead} {start if rest or len(ids) == 1 else ''}".strip()
    if not before and at and len((above := subject.lines[at - 1]).text) < 25:
        is_label = above.text.endswith(":") or subject.nodes[line.block.parent].contains(
            above.first
        )
        before = above.text if is_label and not _FIGURE.search(above.text) else ""
    after = "" if find_price(rest) else rest.strip()[:12]
    return fold(_FIGURE.split(before)[-1][-30:]), fold(after)


def _is_struck(node: Node) -> bool:
    return "line-through" in node.style.text_decoration_line


def _suggested(subject: Subject, numbers: list[int]) -> set[int]:
    """Those in a link, or in one of several like boxes that each have a link and a name."""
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
        if any(box.id in cards or leads_away(box) for box in subject.around(number, 7))
    }
