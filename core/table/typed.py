"""Typed values, in columns of their own beside the text as shown."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from core.table.table import Column
from core.table.values.dates import date_reader
from core.table.values.numbers import amount_reader

AnyRow = Mapping[str, object]


class _Companion(NamedTuple):
    """A further column whose values are read from another's text."""

    name: str
    read: Callable[[str], Decimal | date | str | None]


def with_typed_values(
    columns: Sequence[Column], rows: Iterable[AnyRow], language: str
) -> tuple[list[str], Iterator[AnyRow]]:
    """Names and rows with `price_number`, `price_currency` or `date_iso` after their sources.

    `rows` is read more than once, since a column's conventions come from all of its values.
    """
    taken = {column.name for column in columns}
    companions = {
        column.name: [
            companion._replace(name=_unused(f"{column.name}_{companion.name}", taken))
            for companion in _companions(column, rows, column.language or language)
        ]
        for column in columns
    }

    def extended(row: AnyRow) -> AnyRow:
        cells: dict[str, object] = {}
        for name, extras in companions.items():
            text = cells[name] = row.get(name)
            for extra in extras:
                cells[extra.name] = extra.read(text) if isinstance(text, str) else None
        return cells

    return list(extended({})), map(extended, rows)


def _companions(column: Column, rows: Iterable[AnyRow], language: str) -> list[_Companion]:
    def texts() -> Iterator[str]:
        return (text for row in rows if isinstance(text := row.get(column.name), str))

    companions = []
    if column.type == "date":
        companions.append(_Companion("iso", date_reader(texts(), language)))
    elif column.type in ("price", "number"):
        read = lru_cache(maxsize=1)(amount_reader(texts(), language))  # asked twice in a row
        companions.append(_Companion("number", lambda text: (a := read(text)) and a.number))
        if column.type == "price":
            companions.append(_Companion("currency", lambda text: (a := read(text)) and a.currency))
    return companions


def _unused(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "_"
    taken.add(name)
    return name
