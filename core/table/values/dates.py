"""Dates read from text, with the order of day and month decided for a whole column."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from functools import lru_cache

from core.table.values import western_digits
from core.table.values.locales import date_order_in, month_names_in

_THREE_NUMBERS = re.compile(r"(?<![\d:])(\d{1,4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d{1,4})(?![\d:])")
_TIME = re.compile(r"\d\d?:\d\d.*")
_ORDERS = ("dMy", "Mdy", "yMd")
_YEARS = range(1500, 2400)  # others belong to another calendar
_LONGEST = 80


def date_reader(texts: Iterable[str], language: str = "") -> Callable[[str], date | None]:
    """A reader for the dates of one column. What stays ambiguous, or is relative, gives None.

    >>> date_reader(["03/04/2024", "25/12/2024"])("03/04/2024")
    datetime.date(2024, 4, 3)
    """
    orders = set(_ORDERS)
    for text in texts:
        # A date that starts with a full year says nothing about the others.
        if (readings := _readings(text)) and set(readings) != {"yMd"}:
            orders &= set(readings)
    if len(orders) > 1:
        local = date_order_in(language)
        # Two-digit years come first only where the language has them there.
        orders = {local} if local and local in orders else orders - {"yMd"}

    def read(text: str) -> date | None:
        readings = _readings(text)
        if readings is None:
            return _date_in_words(text, language) if len(text) <= _LONGEST else None
        days = set(readings.values())
        if len(days) > 1:
            days = {day for order, day in readings.items() if order in orders}
        return days.pop() if len(days) == 1 else None

    return read


@lru_cache(maxsize=4096)
def _readings(text: str) -> dict[str, date] | None:
    """The date that three numbers make in each possible order; None if there are not three."""
    found = _THREE_NUMBERS.findall(western_digits(text))
    if not found:
        return None
    readings = {}
    for order in _ORDERS if len(found) == 1 else ():
        parts = dict(zip(order, found[0], strict=True))
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year += 2000 if year < 69 else 1900  # as POSIX reads them
        try:
            if year in _YEARS:
                readings[order] = date(year, int(parts["M"]), int(parts["d"]))
        except ValueError:
            continue
    return readings


@lru_cache(maxsize=4096)
def _date_in_words(text: str, language: str) -> date | None:
    text = _TIME.sub("", western_digits(text))
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    if len(numbers) != 2 or numbers[1] not in _YEARS:
        return None
    day, year = numbers
    words = re.findall(r"[^\s\d.,/()-]+", text.casefold())
    months = _months_among(words, language)
    try:
        return date(year, months[-1], day) if months else None  # a first "mar" is a Tuesday
    except ValueError:
        return None


def _months_among(words: list[str], language: str) -> list[int]:
    """By the page's own language if it knows one of the words, else by a widely read one."""
    for tag in (language, "en", "de", "fr", "es", "pt", "it", "nl", "ru", "pl", "tr", "ar"):
        names = month_names_in(tag)
        if months := [names[word] for word in words if word in names]:
            return months
    return []
