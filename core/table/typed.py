"""Typed values, in columns of their own beside the text as shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple, TypeVar

from core.table.table import Column
from core.table.values.dates import date_reader
from core.table.values.numbers import amount_reader

T = TypeVar("T")
AnyRow = Mapping[str, object]
Language = str | Callable[[AnyRow], str]  # of all rows, or of each
_Reader = Callable[[AnyRow], Decimal | date | str | None]


class TypedColumn(NamedTuple):
    """A further column whose values are read from another's text."""

    name: str
    source: str  # the name of that other
    read: _Reader
    example: AnyRow  # the first row that has a value for it


def typed_columns(
    columns: Sequence[Column], rows: Iterable[AnyRow], language: Language
) -> list[TypedColumn]:
    """Such as `price_number`, `price_currency` and `date_iso`; none that would stay empty.

    `rows` is read more than once, since a column's conventions come from all of its values.
    """
    taken, added = {column.name for column in columns}, []
    for column in columns:
        for suffix, read in _readers(column, rows, column.language or language).items():
            if example := next((row for row in rows if read(row) is not None), None):
                name = _unused(f"{column.name}_{suffix}", taken)
                added.append(TypedColumn(name, column.name, read, example))
    return added


def with_typed_values(
    columns: Sequence[Column], added: Sequence[TypedColumn], rows: Iterable[AnyRow]
) -> tuple[list[str], Iterator[AnyRow]]:
    """Names and rows of just these columns, each typed one after its source."""
    following = {c.name: [one for one in added if one.source == c.name] for c in columns}

    def extended(row: AnyRow) -> AnyRow:
        cells: dict[str, object] = {}
        for name, extras in following.items():
            cells[name] = row.get(name)
            for extra in extras:
                cells[extra.name] = extra.read(row)
        return cells

    return list(extended({})), map(extended, rows)


def _readers(column: Column, rows: Iterable[AnyRow], language: Language) -> dict[str, _Reader]:
    """By the suffix of each column that they fill."""
    if column.type == "date":
        return {"iso": _row_reader(date_reader, column.name, rows, language)}
    if column.type not in ("price", "number"):
        return {}
    amount = _row_reader(amount_reader, column.name, rows, language)
    readers: dict[str, _Reader] = {"number": lambda row: (found := amount(row)) and found.number}
    if column.type == "price":
        readers["currency"] = lambda row: (found := amount(row)) and found.currency
    return readers


def _row_reader(
    reader: Callable[[Iterable[str], str], Callable[[str], T | None]],
    name: str,
    rows: Iterable[AnyRow],
    language: Language,
) -> Callable[[AnyRow], T | None]:
    """Languages write numbers and dates differently, so each has a reader of its own."""

    def language_of(row: AnyRow) -> str:
        return language if isinstance(language, str) else language(row)

    @cache
    def reader_in(own: str) -> Callable[[str], T | None]:
        values = (row.get(name) for row in rows if language_of(row) == own)
        texts = (value for value in values if isinstance(value, str))
        return lru_cache(maxsize=1)(reader(texts, own))  # an amount is asked for twice in a row

    def read(row: AnyRow) -> T | None:
        text = row.get(name)
        return reader_in(language_of(row))(text) if isinstance(text, str) else None

    return read


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name
