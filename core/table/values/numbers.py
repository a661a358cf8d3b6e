"""Numbers and prices read from text, with the separators decided for a whole column."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import NamedTuple

from core.table.values import CURRENCY, DIGITS, SIGN, find_price, western_digits
from core.table.values.locales import decimal_mark_in

_NUMBER = re.compile(
    rf"(?:(?<!\w)(?P<sign>{SIGN}))?(?:{CURRENCY} ?(?P<late>{SIGN})?)?(?P<digits>{DIGITS})"
)
_CURRENCY = re.compile(CURRENCY)
_CENTS_AFTER_SYMBOL = re.compile(rf"(\d) ?({CURRENCY})(\d\d)$")  # 12€99
_MAGNITUDE = re.compile(
    r"[kKmMB]\b| ?(?:[kKM]|mn|bn|Mio|Mrd|[mb]illion\w*|lakh|crore|тыс|млн)\b| ?[万萬億亿만천]"
)
_EXACT_DIGITS = 15  # spreadsheets and most JSON readers round longer numbers
_CODES = {
    "€": "EUR", "£": "GBP", "₹": "INR", "₽": "RUB", "₺": "TRY", "₪": "ILS", "₩": "KRW", "₴": "UAH",
    "₫": "VND", "฿": "THB", "US$": "USD", "R$": "BRL", "zł": "PLN", "Kč": "CZK", "Ft": "HUF",
    "円": "JPY", "원": "KRW", "грн": "UAH",
}  # fmt: skip
# No one prices in thousandths of these, so "£48,500" needs no further evidence.
_WITHOUT_THOUSANDTHS = {
    ("GBP", ","),
    ("$", ","),
    ("USD", ","),
    ("JPY", ","),
    ("¥", ","),
    ("INR", ","),
}


class Amount(NamedTuple):
    number: Decimal
    currency: str | None = None  # the ISO code where the symbol leaves no doubt, else as shown


class _Written(NamedTuple):
    sign: str
    digits: str
    currency: str | None


def amount_reader(texts: Iterable[str], language: str = "") -> Callable[[str], Amount | None]:
    """A reader for the numbers or prices of one column. What stays ambiguous gives None.

    >>> amount_reader(["1.299 €", "4,50 €"])("1.299 €")
    Amount(number=Decimal('1299'), currency='EUR')
    """
    marks = {mark for text in texts if (one := _number_in(text)) and (mark := _proven_mark(one))}
    usual = next(iter(marks)) if len(marks) == 1 else None if marks else decimal_mark_in(language)

    def read(text: str) -> Amount | None:
        written = _number_in(text)
        if written is None:
            return None
        mark = (_proven_mark(written) or usual) if re.search("[.,]", written.digits) else "."
        if mark is None:
            return None
        digits = re.sub(rf"[^\d{mark}]", "", written.digits).replace(mark, ".")
        if len(digits.replace(".", "")) > _EXACT_DIGITS:
            return None
        return Amount(Decimal(written.sign + digits), written.currency)

    return read


def _number_in(text: str) -> _Written | None:
    """The one number of a text; None for a range, a code with leading zeros, or "2.5M"."""
    text = _CENTS_AFTER_SYMBOL.sub(r"\1,\3 \2", western_digits(text))
    text = re.sub(rf"^({SIGN}) ", r"\1", text)
    found = _NUMBER.search(text)
    if not found:
        return None
    rest, price = text[found.end() :], find_price(text)
    if price:
        rest = rest.partition("/")[0]  # "€2 / 100 g" is one price
    if re.search(r"\d", rest) or _MAGNITUDE.match(rest) or re.match(r"0\d", found["digits"]):
        return None
    # Ledgers write a debt as "($5)" or "5-".
    negative = (found["sign"] or found["late"] or "+") != "+" or text == f"({price})" or rest == "-"
    symbol = _CURRENCY.search(price or "")
    currency = _CODES.get(symbol[0], symbol[0]) if symbol else None
    return _Written("-" if negative else "", found["digits"], currency)


def _proven_mark(written: _Written) -> str | None:
    """The decimal mark that this one number proves, if any: "1,234" proves nothing."""
    marks: list[str] = re.findall("[.,]", written.digits)
    if not marks:
        return None
    last, other = marks[-1], "," if marks[-1] == "." else "."
    if marks.count(last) > 1:
        return other
    before, after = written.digits.split(last)
    if len(after) != 3 or not re.fullmatch(r"[1-9]\d{0,2}", before):
        return last
    return other if (written.currency, last) in _WITHOUT_THOUSANDTHS else None
