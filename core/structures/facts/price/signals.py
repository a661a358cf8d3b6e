"""What speaks for and against an amount being the price: its own signs, then its neighbours'."""

import re
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, unique
from itertools import combinations, pairwise
from math import log2
from typing import NamedTuple

from core.page.snapshot import Node
from core.page.style import pixels
from core.structures.facts import words
from core.structures.facts.lines import FIGURE
from core.structures.facts.model import Fact, Origin
from core.structures.facts.price.amounts import Mention, is_named_price
from core.structures.facts.subject import Subject, words_in_names
from core.table.values import kind_of
from core.table.values.numbers import Amount

_FORMER_NAMES = frozenset(
    "old was strike strikethrough striked crossed compare rrp msrp before previous original "  # noqa: SIM905
    "former through uvp retail list market".split()
)
_OTHER_NAMES = frozenset(
    "shipping delivery save saving savings installment installments instalment credit monthly "  # noqa: SIM905
    "minicart subtotal bonus coupon ecotax tier warranty".split()
)
_PRESENT_NAMES = frozenset(("sale", "special", "current", "final", "now", "new", "actual", "our"))
_PER_UNIT = re.compile(
    r"\W*(?:/|per|pro|por|le|za|за) ?(?:\d+ ?)?(?:kg|kilo\w*|g|l|ml|lit\w+|m|m2|lb|oz|кг|л)\b"
)
_TIMES = re.compile(r"\d ?[x×](?: \w{2,3})?$")  # "10x de", before an instalment
_PERCENT = re.compile(r"(\d\d?(?:[.,]\d+)?) ?%|% ?(\d\d?)")
_QUALIFIED = 0.6  # the degree of a label that says more than "price"
_NEIGHBOURS = 5  # lines
_LINE_HEIGHT = 20  # pixels
_MOST_TAX = Decimal("1.28")


@unique
class Signal(Enum):
    """Its words, and the points that it adds."""

    DECLARED = "the amount that the page declares", 4
    NAMED = "marked up as a price", 2
    LABELLED = "labelled as a price", 1
    PRESENT = "called the present price", 0.7
    REPEATED = "repeated elsewhere", 1
    LARGE = "in large type", 1.5  # per doubling
    FIRST = "the first that may be the price, after the heading", 0.8
    NEAR_BUY = "near the button that buys", 1
    AFTER_FORMER = "lower than a former price just beside it", 1.3
    FAR = "far from the heading", -0.8  # per doubling
    ABOVE = "above the heading", -1.5
    BARE = "without a currency", -1
    IN_SENTENCE = "within a sentence", -1.5
    OF_SOMETHING = "labelled as something else", -1.2
    SMALL = "a fraction of an amount near it", -1.2
    FORMER = "called a former price", -4
    STRUCK = "struck out", -2
    OTHER = "a saving, a fee or an instalment", -3
    NET = "before tax, beside the price with tax", -4
    PER_UNIT = "the price of a measure", -2
    OUTSIDE = "in a menu, sidebar or dialog", -3
    IN_COLUMN = "one of many that are set alike", -4
    SUGGESTED = "of another product", -7

    def __init__(self, words: str, points: float) -> None:
        self.words, self.points = words, points


_NOT_THE_PRICE = (Signal.OTHER, Signal.NET, Signal.PER_UNIT)


class Price(NamedTuple):
    mention: Mention
    amount: Amount | None
    line: int
    signals: dict[Signal, float]

    @property
    def number(self) -> Decimal:
        """For comparing. Where the decimal mark is in doubt, three last digits are thousands."""
        digits = re.sub(r"\D", "", self.mention.text)
        return abs(self.amount.number) if self.amount else Decimal(digits)

    @property
    def score(self) -> float:
        return sum(signal.points * degree for signal, degree in self.signals.items())

    @property
    def fact(self) -> Fact:
        return Fact(self.mention.text, self.mention.ids, Origin.SHOWN, "price")

    def has(self, *signals: Signal) -> bool:
        return any(self.signals.get(signal) for signal in signals)


def find_signals(subject: Subject, mention: Mention) -> dict[Signal, float]:
    text, ids = mention.text, mention.ids
    around = list(subject.around(ids[0], 4))
    names = {word for node in around for word in words_in_names(node)}
    close = (node for node in around if _has_only(subject, node, text))
    own_names = {word for node in close for word in words_in_names(node)}
    label, after = _label_of(mention), _words_after(mention)
    size = max(pixels(subject.nodes[i].style.font_size) for i in ids)
    distance = _distance(subject, ids[0])
    is_price = bool(words.PRICE.search(label))
    is_present = bool(
        words.PRESENT_PRICE.search(label) or (is_price and words.SAVING.search(label))
    )
    is_struck = any(map(_is_struck, around))
    is_former = is_struck or (
        not is_present and bool(words.FORMER_PRICE.search(label) or words.FORMER_PRICE.match(after))
    )
    is_other = not names.isdisjoint(_OTHER_NAMES) or text[0] in "-−" or label.endswith("+")
    is_other |= bool(_TIMES.search(mention.before or mention.above))
    is_other |= bool(words.OTHER_AMOUNT.search(said := f"{label} {after}"))
    is_other |= bool(words.SAVING.search(said)) and not is_present
    is_labelled = is_price or is_present
    # After a dash, it is the upper end of a range.
    is_worded = (mention.before or mention.has_term) and re.search(r"[^\W\d]{3}|^[-–]$", label)
    return {
        Signal.NAMED: any(map(is_named_price, around)),
        Signal.LABELLED: (is_labelled and not (is_former or is_other))
        * (1 if is_present or words.PRICE.fullmatch(label.strip(" :")) else _QUALIFIED),
        Signal.PRESENT: is_present or not own_names.isdisjoint(_PRESENT_NAMES),
        Signal.LARGE: max(-0.5, min(1.2, log2(max(size, 1) / 16))),
        Signal.FAR: log2(1 + abs(distance) / 4),
        Signal.ABOVE: min(1, max(0, 1 - distance) / 4) if distance < 0 else 0,
        Signal.BARE: kind_of(text) == "number",
        Signal.IN_SENTENCE: len(mention.before) + len(mention.after) > 30,
        Signal.OF_SOMETHING: bool(is_worded)
        and not (is_labelled or is_former or is_other or _tax_in(mention)),
        Signal.FORMER: is_former or 0.5 * (not own_names.isdisjoint(_FORMER_NAMES)),
        Signal.STRUCK: is_struck,
        Signal.PER_UNIT: bool(_PER_UNIT.match(mention.after)),
        Signal.OTHER: is_other,
        Signal.OUTSIDE: not subject.is_own(ids[0]),
    }


def compare_neighbours(subject: Subject, prices: list[Price]) -> None:
    """Add what the arithmetic of neighbouring amounts tells, in whatever language."""
    own = [price for price in prices if not price.has(Signal.SUGGESTED)]
    for at, price in enumerate(own):
        near = [one for one in own[at + 1 : at + 4] if are_neighbours(subject, price, one)]
        for other in near:
            low, high = sorted((price, other), key=lambda one: one.number)
            if _is_net(low, high):
                low.signals[Signal.NET] = 1
                high.signals[Signal.DECLARED] = low.has(Signal.DECLARED) or high.has(
                    Signal.DECLARED
                )
            elif _is_cut_by_percent(subject, high, low):
                _mark_reduction(high, low)
        for high, low, saving in _subtractions(price, near):
            _mark_reduction(high, low)
            saving.signals[Signal.OTHER] = 1
    for one, other in pairwise(own):
        low, high = sorted((one, other), key=lambda one: one.number)
        if low.number < high.number and are_neighbours(subject, low, high):
            is_pair = high.has(Signal.FORMER) or _are_side_by_side(subject, one, other)
            # Of two kinds of price in unknown words, the usual one comes first.
            is_pair |= high is one and {p.signals[Signal.LABELLED] for p in (low, high)} == {
                _QUALIFIED
            }
            if is_pair and not low.has(*_NOT_THE_PRICE, Signal.FORMER):
                low.signals.setdefault(Signal.AFTER_FORMER, 1)
    for at, price in enumerate(own):  # a "regular price" is the price, unless there is a lower one
        near = [one for one in own[max(at - 3, 0) : at + 4] if one.number < price.number]
        if not price.has(Signal.STRUCK) and all(one.has(*_NOT_THE_PRICE) for one in near):
            price.signals[Signal.FORMER] /= 3
    _rank_plain(subject, [one for one in own if not one.has(Signal.FORMER, *_NOT_THE_PRICE)])


def _rank_plain(subject: Subject, prices: list[Price]) -> None:
    """Of amounts that nothing else tells apart, a fee is small and the price comes early."""
    own = [price for price in prices if not price.has(Signal.OUTSIDE)]
    for at, price in enumerate(own):
        price.signals[Signal.SMALL] = any(
            4 * price.number < one.number
            and abs(one.line - price.line) < 12
            and one.has(Signal.NAMED) >= price.has(Signal.NAMED)
            and not one.has(Signal.BARE, Signal.IN_COLUMN)
            and not all(subject.lines[p.line].block.tag == "td" for p in (one, price))  # sizes
            for one in own[max(at - 3, 0) : at + 4]
        )
    likely = (one for one in own if not one.has(Signal.OF_SOMETHING, Signal.BARE, Signal.SMALL))
    if first := next((one for one in likely if subject.distance(one.mention.ids[0]) >= 0), None):
        first.signals[Signal.FIRST] = 1


def are_neighbours(subject: Subject, one: Price, other: Price) -> bool:
    """A few lines apart, on the same side of the heading."""
    sides = {subject.distance(price.mention.ids[0]) < 0 for price in (one, other)}
    return abs(one.line - other.line) <= _NEIGHBOURS and len(sides) == 1


def _mark_reduction(high: Price, low: Price) -> None:
    high.signals[Signal.FORMER] = max(high.signals[Signal.FORMER], 0.5)
    low.signals[Signal.AFTER_FORMER] = 2


def _subtractions(first: Price, near: list[Price]) -> Iterator[tuple[Price, Price, Price]]:
    """A former price, the price and the saving. A sum that comes last is a total."""
    for three in ((first, *two) for two in combinations(near, 2)):
        saving, low, high = sorted(three, key=lambda one: one.number)
        if saving.number + low.number != high.number or high is three[-1] or high.has(Signal.OTHER):
            continue
        said = (f"{one.mention.before or one.mention.above} {one.mention.after}" for one in three)
        if not any(words.TAX.search(text) or words.OTHER_AMOUNT.search(text) for text in said):
            yield (high, saving, low) if low.has(Signal.OTHER) else (high, low, saving)


def _is_cut_by_percent(subject: Subject, high: Price, low: Price) -> bool:
    """A price on a condition, such as a way of paying, is not what every buyer pays."""
    if low.has(Signal.OTHER, Signal.OF_SOMETHING) or _tax_in(high.mention) or not high.number:
        return False
    lines = subject.lines[max(min(high.line, low.line) - 1, 0) : max(high.line, low.line) + 2]
    texts = " | ".join(line.text for line in lines if len(line.text) < 80)
    cuts = (float((one or other).replace(",", ".")) for one, other in _PERCENT.findall(texts))
    return any(cut > 2 and abs(100 * float(1 - low.number / high.number) - cut) < 1 for cut in cuts)


def _is_net(low: Price, high: Price) -> bool:
    taxes = _tax_in(low.mention), _tax_in(high.mention)
    is_reduced = high.has(Signal.STRUCK) or taxes[0] == taxes[1]
    is_said = taxes[0] == "net" or (taxes == ("", "gross") and not high.has(Signal.OTHER))
    return is_said and not is_reduced and low.number < high.number <= low.number * _MOST_TAX


def _tax_in(mention: Mention) -> str:
    said = f"{mention.before or mention.above} {mention.after[:20]}"
    return "net" if words.NET.search(said) else "gross" if words.TAX.search(said) else ""


def _are_side_by_side(subject: Subject, one: Price, other: Price) -> bool:
    """With nothing between, and near enough in amount for one to be the other reduced."""
    low, high = sorted((one.number, other.number))
    between = subject.page_text.text_between(one.mention.ids[-1] + 1, other.mention.ids[0])
    between = _PERCENT.sub("", f"{one.mention.after} {between} {other.mention.before}")
    is_range = (
        re.fullmatch(r"\s*(?:[-–—~]\s*)+", between) and "%" not in subject.lines[one.line].text
    )
    return not (re.search(r"[^\W\d]{3}|\d", between) or is_range) and high < 4 * low


def _label_of(mention: Mention) -> str:
    """The words before it, as far back as the last figure that is no percentage."""
    label = _PERCENT.sub("", mention.before or mention.above)
    return (label if mention.has_term else FIGURE.split(label)[-1])[-40:].strip()


def _words_after(mention: Mention) -> str:
    """The first few, unless they lead to another figure or promise something free."""
    first = re.split(r"[&+,|]", mention.after)[0]
    if FIGURE.search(first[:16]) and not first.startswith("/"):
        return ""
    return "" if words.FREE.search(first[:30]) else " ".join(first.strip(" (*").split()[:4])[:20]


def _distance(subject: Subject, number: int) -> float:
    """In lines from the heading. On the screen, it may stand nearer than in the markup."""
    lines, box = subject.distance(number), subject.nodes[number].box
    heading = subject.heading and subject.nodes[subject.heading.first].box
    if not (box and heading and box.left > heading.left + 100):
        return lines
    return min(lines, (box.top - heading.top) / _LINE_HEIGHT + 4, key=abs)


def _has_only(subject: Subject, node: Node, text: str) -> bool:
    """Whether it holds a single amount and little else, so that its name is that amount's."""
    if subject.index.letters(node.id, node.end) >= len(text) + 25:
        return False
    return len(re.findall(r"\d[\d.,]*(?: \d[\d.,]*)*", subject.page_text.text(node))) == 1


def _is_struck(node: Node) -> bool:
    return "line-through" in node.style.text_decoration_line
