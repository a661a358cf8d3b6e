"""The numbers and dates of a field, for the steps that convert or compare them."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from functools import cache
from typing import TypeVar

from core.table.cleanup.step import WorkingCopy, texts_of
from core.table.table import Record
from core.table.values import western_digits
from core.table.values.amount_grammar import DIGITS, POWERS, parse_amount
from core.table.values.dates import date_reader
from core.table.values.locales import magnitudes_in
from core.table.values.numbers import amount_reader

T = TypeVar("T")
Reader = Callable[[Iterable[str], str], Callable[[str], T | None]]
# No sign, bound or fraction may stand among the words, since it would change the number.
_WORDS = r"(?:[^\W\d_¼-¾⅐-⅞]|[ :,.()/°%#★])*?"
_AMONG_WORDS = (
    rf"{_WORDS}(?P<number>(?:(?<!\w)[-−])?(?<![.,])(?:{DIGITS})|(?<=[^\W\d]\.)\d+)"
    rf"(?P<word> ?[^\W\d_¼-¾⅐-⅞]+)?{_WORDS}"
)
_LONGEST = 80


def number_reader(texts: Iterable[str], language: str) -> Callable[[str], Decimal | None]:
    """As `amount_reader`, but also for the one number among words.

    >>> read = number_reader(["1,234 reviews", "1.2K views"], "en")
    >>> read("1,234 reviews"), read("1.2K views"), read("3 of 5")
    (Decimal('1234'), Decimal('1200'), None)
    """
    read = amount_reader((_isolate_number(text, language) for text in texts), language)
    return lambda text: (amount := read(_isolate_number(text, language))) and amount.number


def read_field(
    copy: WorkingCopy, name: str, reader: Reader[T]
) -> Callable[[Record, str], T | None]:
    """Conventions are learned from the whole column, for each language apart."""
    own = next(column.language for column in copy.columns if column.name == name)
    language = own or copy.context.language

    def language_of(record: Record) -> str:
        return language if isinstance(language, str) else language(record.values)

    @cache
    def reader_in(code: str) -> Callable[[str], T | None]:
        values = (record.values.get(name) for record in copy if language_of(record) == code)
        return reader((text for value in values for text in texts_of(value)), code)

    return lambda record, text: reader_in(language_of(record))(text)


def _isolate_number(text: str, language: str) -> str:
    if len(text) > _LONGEST or "\n" in text or parse_amount(plain := western_digits(text)):
        return text
    if not (found := re.fullmatch(_AMONG_WORDS, plain)):
        return text
    number, word = found["number"], (found["word"] or "").strip()
    unspaced = (word[:size] for size in (2, 1) if word[:1] > "\u2e80" and word[:size] in POWERS)
    scaled = number + next(unspaced, found["word"] or "")
    if parse_amount(scaled):
        return scaled
    may_scale = len(word) > 2 and (
        word.lower() in POWERS or word.lower() in magnitudes_in(language)
    )
    return text if may_scale else number


READERS: dict[str, Reader[Decimal | date]] = {
    "number": number_reader,
    "price": number_reader,
    "date": date_reader,
}
