"""Dates read from text, with the order of day and month decided for a whole column."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import lru_cache

from core.table.values import western_digits
from core.table.values.date_grammar import ORDERS, find_date
from core.table.values.locales import date_order_in, month_names_in

_YEARS = range(1500, 2400)  # others belong to another calendar


def date_reader(texts: Iterable[str], language: str = "") -> Callable[[str], date | None]:
    """A reader for the dates of one column. What stays ambiguous, or is relative, gives None.

    >>> date_reader(["03/04/2024", "25/12/2024"])("03/04/2024")
    datetime.date(2024, 4, 3)
    """
    orders = set(ORDERS)
    for text in texts:
        # A date that starts with a full year, or names its month, says nothing about the others.
        if (readings := _readings(text, language)) and set(readings) != {"yMd"}:
            orders &= set(readings)
    if len(orders) > 1:
        local = date_order_in(language)
        # Two-digit years come first only where the language has them there.
        orders = {local} if local and local in orders else orders - {"yMd"}

    def read(text: str) -> date | None:
        readings = _readings(text, language)
        days = set(readings.values())
        if len(days) > 1:
            days = {day for order, day in readings.items() if order in orders}
        return days.pop() if len(days) == 1 else None

    return read


@lru_cache(maxsize=4096)
def _readings(text: str, language: str) -> dict[str, date]:
    readings = find_date(western_digits(text), month_names_in(language))
    return {order: day for order, day in readings.items() if day.year in _YEARS}
