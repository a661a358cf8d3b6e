"""What kind of value a string is, in any language and script."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from core.table.table import ColumnType
from core.table.values.date_grammar import RELATIVE, is_date

_LONGEST = 60  # longer strings are prose, unless they are addresses
_MARKS = dict.fromkeys(
    map(ord, "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
)
_SEPARATORS = str.maketrans("٫٬，．", ". ,.")

SIGN = "[-+−–]"
DIGITS = (
    r"(?:\d{1,3}(?:[ ,.'’٬]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}|\d+)(?:[.,٫]\d+)?"  # also 12,34,567
    r"|[.,]\d+"
)
_CODES = (
    "AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK DZD EGP EUR GBP GEL GHS HKD HUF IDR "
    "ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LKR MAD MXN MYR NGN NOK NZD OMR PEN PHP PKR PLN "
    "QAR RMB RON RSD RUB SAR SEK SGD THB TND TRY TWD UAH USD UYU VND ZAR"
)
_CURRENCY_WORDS = (
    r"kr|zł|Kč|Ft|lei|TL|Rs|Rp|RM|Fr|KSh|S/|đ|лв|руб|р|грн|дин|円|元|원|บาท|रु|ש[\"״]ח|ر\. ?[سقع]"
    r"|د\. ?[إكبمتأا]|ج\. ?م|ريال|ریال|درهم|دينار|جنيه|تومان|(?i:euros?|dollars?)"
)
CURRENCY = (
    rf"(?:[A-Z]{{0,3}}[$¢£¥֏؋৳฿៛\u20a0-\u20c0﷼＄￡￥￦]|{_CODES.replace(' ', '|')}"
    rf"|(?:{_CURRENCY_WORDS})\.?)"
)
_AMOUNT = rf"(?:{DIGITS})(?:[.,:][-–—]{{1,2}})?"  # "12,-" is a round twelve
_PRICE = (
    rf"{SIGN}? ?(?:{CURRENCY} ?{SIGN}?{_AMOUNT}(?: ?{CURRENCY})?|{_AMOUNT} ?{CURRENCY}(?:\d\d)?)"
    rf"|R ?{_AMOUNT}[.,]\d\d|(?:{DIGITS})[,:][-–]"
)

_NUMBER = re.compile(rf"{SIGN}?(?:{DIGITS})(?: ?[%٪])?")
_WHOLE_PRICE = re.compile(_PRICE)
_URL = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)
_PRICE_INSIDE = re.compile(rf"(?<![A-Za-z\d])(?:{_PRICE})(?![^\W\d])")


def plain(text: str) -> str:
    """The text with single ordinary spaces and without direction marks."""
    return " ".join((text if text.isascii() else text.translate(_MARKS)).split())


def western_digits(text: str) -> str:
    """
    >>> western_digits("١٢٫٥")
    '12.5'
    """
    text = plain(text)
    if text.isascii():
        return text
    return re.sub(r"\d", lambda digit: str(int(digit[0])), text).translate(_SEPARATORS)


@lru_cache(maxsize=8192)
def kind_of(text: str) -> ColumnType:
    """What the whole string is: "price", "number", "date", "url" or "text".

    >>> [kind_of(text) for text in ("1.299,00 €", "−4.5", "3 mars 2024", "3 for 2")]
    ['price', 'number', 'date', 'text']
    """
    if _URL.fullmatch(text.strip()):
        return "url"
    if len(text) > _LONGEST:
        return "text"
    text = plain(text)
    if _NUMBER.fullmatch(text):
        return "number"
    if _WHOLE_PRICE.fullmatch(text):
        return "price"
    return "date" if is_date(western_digits(text)) else "text"


def is_relative_time(text: str) -> bool:
    """Whether it is a date like "5 minutes ago", which changes by itself."""
    return len(text) <= _LONGEST and bool(RELATIVE.fullmatch(plain(text)))


def find_price(text: str) -> str | None:
    """The first price within a short text.

    >>> find_price("from £12.50 a night")
    '£12.50'
    """
    found = _PRICE_INSIDE.search(plain(text[: 4 * _LONGEST]))
    return found[0].strip() if found else None


def kind_of_column(texts: Iterable[str]) -> ColumnType:
    """The kind of most of the values. A few may differ, as "Sold out" does among prices."""
    kinds: Counter[ColumnType] = Counter(
        "price" if kind == "text" and len(text) < 30 and find_price(text) else kind
        for text in texts
        if text and (kind := kind_of(text))
    )
    kind, count = kinds.most_common(1)[0] if kinds else ("text", 0)
    return kind if count >= 0.7 * kinds.total() else "text"
