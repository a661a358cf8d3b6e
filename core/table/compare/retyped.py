"""What a spreadsheet makes of a text that looks like a number or a date: 7 of "007"."""

import re
from collections.abc import Hashable
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from core.table.values import western_digits
from core.table.values.date_grammar import find_date

_NUMBER = re.compile(
    r"(?P<before>[-−+(]?[^\w\s.,(-]?[-−]? ?)(?P<digits>\d[\d.,' ]{0,40}?|[.,]\d+)"
    r"(?P<exponent>[eE][-+]?\d{1,3})? ?(?P<after>[^\w\s.,)]?\)?)"
)
_PLAIN = re.compile(r"[$£€]?(\d{1,40}(?:[.,]\d\d?)?)", re.ASCII)
_TWO_WORDS = re.compile(r"[^\W\d]{3} [^\W\d]")
_GROUPED = re.compile(r"\d*|[1-9]\d{0,2}(?:[.,' ]\d\d\d?)*[.,' ]\d{3}")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?(?: ?([ap])m)?$", re.IGNORECASE)
_SHORT_YEAR = re.compile(r"^(\d\d?[- ][^\W\d]+[- ])(\d\d)$")
_DIGIT, _DIGITS = re.compile(r"\d"), re.compile(r"\d+")
_DAY_ZERO = date(1899, 12, 30)
_UNIT = re.compile(r"[^\w\s.,'()%+−-]")
_LONGEST = 45
_EXACT_DIGITS = 15


def is_same_value(old: str, new: str, is_retyped: bool = True) -> bool:
    """Unless a spreadsheet has had them, only another notation counts: 1.10 is then not 1.1.

    >>> is_same_value("1,299.50", "1299,5"), is_same_value("01/02/2026", "02/01/2026")
    (True, False)
    """
    if (one := _read_plain(old)) is not None and (other := _read_plain(new)) is not None:
        if one != other:  # the usual case, so it has to be quick
            return is_retyped and (_is_cut(old, new) or _is_cut(new, old))
        if is_retyped and old[0].isdecimal():
            return True
    elif not (read_values(old) and read_values(new)):
        return False
    if _DIGITS.sub("0", old) == _DIGITS.sub("0", new):
        if not is_retyped:
            return False
        if _DIGIT.sub("0", old) == _DIGIT.sub("0", new):
            return False
    if read_values(old).isdisjoint(read_values(new)):
        return _is_short_for(old, new) or _is_short_for(new, old)
    # A cell's format may hold the currency.
    return len({*_UNIT.findall(old + new)} - {"/", ":"}) < 2


@lru_cache(maxsize=20_000)
def read_values(text: str) -> frozenset[Hashable]:
    """All that it may stand for, since the spreadsheet's language is not known."""
    if (number := _read_plain(text)) is not None:
        return frozenset([number])
    if len(text) > _LONGEST or _TWO_WORDS.search(text):
        return frozenset()
    if text.lower() in ("true", "false"):
        return frozenset([text.lower()])
    text = western_digits(text)
    return frozenset(_read_numbers(text) or _read_moments(text))


def _read_plain(text: str) -> Decimal | None:
    """A number that means the same in every language."""
    return Decimal(found[1].replace(",", ".")) if (found := _PLAIN.fullmatch(text)) else None


def _read_numbers(text: str) -> list[Decimal]:
    if not (found := _NUMBER.fullmatch(text)):
        return []
    numbers, digits = [], found["digits"]
    for mark in ".,":
        whole, _, fraction = digits.partition(mark)
        if _GROUPED.fullmatch(whole) and (fraction.isdecimal() or not fraction):
            whole = re.sub(r"\D", "", whole)
            numbers.append(Decimal(f"{whole or 0}.{fraction}{found['exponent'] or ''}"))
    sign = -1 if re.search("[-−(]", found["before"]) else 1
    return [sign * number / (100 if "%" in text else 1) for number in numbers]


def _read_moments(text: str) -> list[Hashable]:
    clock = 0, 0, 0
    if found := _CLOCK.search(text):
        hour = int(found[1]) % 12 + 12 * (found[4] in "pP") if found[4] else int(found[1])
        clock, text = (hour, int(found[2]), int(found[3] or 0)), text[: found.start()].rstrip(" T")
        if not text:
            return [clock]
    if len(re.findall(r"[^\W\d]+|\d+", text)) != 3:  # a spreadsheet leaves anything else alone
        return []
    return [(day, clock) for day in find_date(_SHORT_YEAR.sub(r"\g<1>20\2", text), {}).values()]


def _is_cut(exact: str, kept: str) -> bool:
    """A spreadsheet keeps 15 digits of a number, and makes zeros of the rest."""
    is_long = len(exact) > _EXACT_DIGITS and exact.isdecimal()
    return is_long and kept == exact[:_EXACT_DIGITS].ljust(len(exact), "0")


def _is_short_for(exact: str, short: str) -> bool:
    """As 1.23457E+12 is for a bar code, and 46145 for a day."""
    if len(short) == 5 and short.isdecimal():
        return (_DAY_ZERO + timedelta(int(short)), (0, 0, 0)) in read_values(exact)
    if not exact.isdecimal() or not (found := re.fullmatch(r"\d(?:[.,](\d+))?[eE]\+\d+", short)):
        return False
    return Decimal(f"{Decimal(exact):.{len(found[1] or '')}E}") in read_values(short)
