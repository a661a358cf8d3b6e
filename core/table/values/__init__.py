"""What kind of value a string is, in any language and script."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from core.table.table import ColumnType
from core.table.values.amount_grammar import parse_amount, search_price
from core.table.values.date_grammar import RELATIVE, is_date

_LONGEST = 60  # longer strings are prose, unless they are addresses
_MARKS = dict.fromkeys(
    map(ord, "\u061c\u200b\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069")
)
_SEPARATORS = str.maketrans("٫٬，．", ". ,.")
_URL = re.compile(r"(?:https?://|www\.)\S+", re.IGNORECASE)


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
    text = western_digits(text)
    if written := parse_amount(text):
        return "price" if written.is_price else "number"
    return "date" if is_date(text) else "text"


def is_relative_time(text: str) -> bool:
    """Whether it is a date like "5 minutes ago", which changes by itself."""
    return len(text) <= _LONGEST and bool(RELATIVE.fullmatch(plain(text)))


def find_price(text: str) -> str | None:
    """The first price within a short text.

    >>> find_price("from £12.50 a night")
    '£12.50'
    """
    found = search_price(western_digits(text[: 4 * _LONGEST]))
    return found.text if found else None


def kind_of_column(texts: Iterable[str]) -> ColumnType:
    """The kind of most of the values. A few may differ, as "Sold out" does among prices."""
    kinds: Counter[ColumnType] = Counter(
        "price" if kind == "text" and len(text) < 30 and find_price(text) else kind
        for text in texts
        if text and (kind := kind_of(text))
    )
    kind, count = kinds.most_common(1)[0] if kinds else ("text", 0)
    return kind if count >= 0.7 * kinds.total() else "text"
