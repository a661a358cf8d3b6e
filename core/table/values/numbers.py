"""Numbers and prices read from text, right or not at all.

What one value leaves open, such as its decimal mark or the meaning of its brackets, is decided
for the whole column.
"""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from core.table.values import western_digits
from core.table.values.amount_grammar import POWERS, Written, parse_amount, search_price
from core.table.values.locales import decimal_mark_in, magnitudes_in

_LONGEST = 240
_EXACT_DIGITS = 15  # spreadsheets and most JSON readers round longer numbers
_CODES = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₩": "KRW", "₴": "UAH",
    "₫": "VND", "฿": "THB", "US$": "USD", "US $": "USD", "AU $": "AUD", "R$": "BRL", "zł": "PLN",
    "Kč": "CZK", "Ft": "HUF", "円": "JPY", "원": "KRW", "грн": "UAH", "Rp": "IDR",
}  # fmt: skip
# No one prices in thousandths of these, so "£48,500" needs no further evidence.
_GROUPED_BY = {
    ",": ("GBP", "$", "USD", "JPY", "¥", "INR", "KRW", "IDR", "VND"),
    ".": ("JPY", "KRW", "IDR", "VND", "CLP"),
}
_IN_THOUSANDTHS = ("BHD", "IQD", "JOD", "KWD", "OMR", "TND")
# Around a price, these make it one end of a range, a bound, a difference or a part of a number.
_CHANGES_BEFORE = re.compile(r"\d|[<>≤≥±×△▲▼(]\s*$|(?:^|:)\W*[-−–] $|\bminus $", re.IGNORECASE)
_CHANGES_AFTER = re.compile(
    r"^[-+−–…]|^ ?(?:[⁰¹²³⁴-⁹¼-¾⅐-⅞%]|[cd]r\b|\w*illi[oa]|[mb]il[hjló]|L\b)", re.I
)


class Amount(NamedTuple):
    number: Decimal
    currency: str | None = None  # the ISO code where the symbol leaves no doubt, else as shown


def amount_reader(texts: Iterable[str], language: str = "") -> Callable[[str], Amount | None]:
    """A reader for the numbers or prices of one column. What stays ambiguous gives None.

    >>> amount_reader(["1.299 €", "4,50 €"])("1.299 €")
    Amount(number=Decimal('1299'), currency='EUR')
    """
    conventions = _Conventions(language)
    for text in texts:
        if written := _amount_in(text, language):
            conventions.learn(written)
    return lambda text: (written := _amount_in(text, language)) and conventions.read(written)


class _Conventions:
    """How one column writes its amounts."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._marks: set[str] = set()  # the decimal marks that its values prove
        self._reversals: set[str] = set()  # "" for the values without one
        self._magnitudes: set[str] = set()
        self._has_rounded = False  # as "1.2K" is
        self._is_like_fuel = True  # every price is like "1.799"

    def learn(self, written: Written) -> None:
        self._marks.update(_proven_mark(written))
        if written.digits.strip("0.,"):
            self._reversals.add(written.reversal.upper())
        if written.magnitude:
            self._magnitudes.add(written.magnitude.lower())
            self._has_rounded |= not written.digits.isdigit()
        self._is_like_fuel &= bool(re.fullmatch(r"\d[.,]\d(?!00)\d\d", written.digits))

    def read(self, written: Written) -> Amount | None:
        if written.reversal.lower() == "cr" and self._magnitudes & {"lakh", "lakhs", "lac", "lacs"}:
            written = written._replace(reversal="", magnitude="crore")
        number, power, sign = self._number(written), self._power(written), self._sign(written)
        if number is None or power is None or sign is None or written.has_exponent:
            return None
        if power:
            number = Decimal(f"{number.scaleb(power):f}")
        return Amount(sign * number, _currency(written))

    def _number(self, written: Written) -> Decimal | None:
        """None also for a code with leading zeros."""
        mark = self._decimal_mark(written)
        if not mark or written.digits.count(mark) > 1 or re.match(r"0\d", written.digits):
            return None
        whole, _, fraction = written.digits.partition(mark)
        whole = re.sub(r"\D", "", whole)
        if len(whole + fraction) > _EXACT_DIGITS or not f"0{fraction}".isdigit():
            return None
        return Decimal(f"{whole}.{fraction}")

    def _decimal_mark(self, written: Written) -> str | None:
        if not re.search("[.,]", written.digits):
            return "."
        if proven := _proven_mark(written):
            return proven
        if self._marks:
            return min(self._marks) if len(self._marks) == 1 else None
        mark = decimal_mark_in(self._language)
        # A price with three decimals is rarer than a page that misstates its language.
        is_odd = written.is_price and not written.magnitude and mark and mark in written.digits
        is_usual = self._is_like_fuel or written.currency in _IN_THOUSANDTHS
        return None if is_odd and not is_usual else mark

    def _power(self, written: Written) -> int | None:
        if not (word := written.magnitude.lower()):
            return 0
        # A lone capital may be a code, as in "4K" and "3M", unless the column rounds or scales.
        is_scaled = self._has_rounded or len(self._magnitudes) > 1
        if written.magnitude in ("K", "M", "B") and not (written.is_price or is_scaled):
            return None
        # "Billion" is a thousand times as much in German, and "B" only a thousand in Turkish.
        powers = {POWERS.get(word, 0), *magnitudes_in(self._language).get(word, ())} - {0}
        return powers.pop() if len(powers) == 1 else None

    def _sign(self, written: Written) -> int | None:
        """A mark reverses an amount only against others without it: all of "(3)", "(12)" may be
        counts. Between credits and debits, banks and their books disagree."""
        if not written.reversal:
            return -1 if written.is_negative else 1
        in_rupees = written.currency.rstrip(".") in ("₹", "Rs", "INR")
        may_be_crore = written.reversal in ("Cr", "cr", "CR" * in_rupees)
        is_clear = "" in self._reversals and not self._reversals >= {"CR", "DR"}
        return -1 if is_clear and not may_be_crore else None


def _amount_in(text: str, language: str) -> Written | None:
    """The whole text, or else its one price, as in "from £12 a night" and "€2 / 100 g"."""
    if len(text) > _LONGEST or re.search(r"\d\s*\n\s*\d", text):  # two lines are two numbers
        return None
    text = western_digits(text)
    if whole := parse_amount(text):
        return whole
    if not (price := search_price(text)) or _CHANGES_BEFORE.search(price.before):
        return None
    rest = re.split(r"/|\bper ", price.after)[0]
    if re.search(r"\d", rest) or _CHANGES_AFTER.search(rest):
        return None
    if price.written.magnitude and price.text[-2] == " " and rest:  # "£5 M size"
        return None
    words = f"{rest.lower().replace('.', '').strip()} "
    is_scaled = rest and any(words.startswith(f"{word} ") for word in magnitudes_in(language))
    return None if is_scaled else price.written


def _currency(written: Written) -> str | None:
    return _CODES.get(written.currency, written.currency) or None


def _proven_mark(written: Written) -> str:
    """The decimal mark that this one number proves, if any: "1,234" proves nothing."""
    marks: list[str] = re.findall("[.,]", written.digits)
    if not marks:
        return ""
    last, other = marks[-1], "," if marks[-1] == "." else "."
    if marks.count(last) > 1:
        return other if re.search(r"[.,]\d{3}$", written.digits) else last
    before, after = written.digits.split(last)
    if len(after) != 3 or not re.fullmatch(r"[1-9]\d{0,2}", before):
        return last
    return other if _currency(written) in _GROUPED_BY[last] and not written.magnitude else ""
