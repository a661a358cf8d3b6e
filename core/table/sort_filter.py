"""Sorting and filtering the rows of a table."""

import re
from collections.abc import Callable, Iterable, Sequence

from core.table.table import Record, Value
from core.table.transforms import ColumnSpec
from core.table.values.dates import date_reader
from core.table.values.numbers import amount_reader

_DIGITS = re.compile(r"\d+")
_SAMPLE = 1000  # values, from which a column's conventions are learned


def filter_records(records: Iterable[Record], shown: Sequence[ColumnSpec], query: str) -> list[int]:
    """The indexes of the records that have every word of the query in some shown column."""
    words = query.casefold().split()
    parts = [part for choice in shown for part in choice.parts]

    def matches(record: Record) -> bool:
        text = "\n".join([_text(record.values.get(part)) for part in parts]).casefold()
        return all(word in text for word in words)

    return [index for index, record in enumerate(records) if not words or matches(record)]


def sort_records(
    records: Sequence[Record],
    indexes: list[int],
    by: ColumnSpec,
    descending: bool,
    language: str,
    paced: Callable[[Iterable[int]], Iterable[int]] = iter,
) -> list[int]:
    """Prices, numbers and dates go by their value. Empty cells come last either way."""
    texts = {at: text for at in paced(indexes) if (text := _text(by.value(records[at].values)))}
    read = _reader(by.column.type, list(texts.values())[:_SAMPLE], by.column.language or language)
    keys = {at: key for at in paced(texts) if (key := read(texts[at])) is not None}
    unread = {at: _natural(texts[at]) for at in paced(texts) if at not in keys}
    return [
        *sorted(keys, key=keys.__getitem__, reverse=descending),
        *sorted(unread, key=unread.__getitem__, reverse=descending),
        *(at for at in indexes if at not in texts),
    ]


def _reader(kind: str, texts: list[str], language: str) -> Callable[[str], str | float | None]:
    if kind == "date":
        date_of = date_reader(texts, language)
        return lambda text: day.isoformat() + text if (day := date_of(text)) else None
    if kind in ("price", "number"):
        amount_of = amount_reader(texts, language)
        return lambda text: float(amount.number) if (amount := amount_of(text)) else None
    return _natural


def _natural(text: str) -> str:
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), text[:200].casefold())


def _text(value: Value) -> str:
    return value if isinstance(value, str) else " ".join(value or ())
