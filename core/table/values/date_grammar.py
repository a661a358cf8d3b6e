"""The one grammar by which dates are recognised and read. It takes plain text, Western digits."""

import json
import re
from contextlib import suppress
from datetime import date
from functools import cache

from resources import ROOT

ORDERS = ("dMy", "Mdy", "yMd")
_YEARS = range(1300, 2600)  # with those of the Persian and the Buddhist calendar
_WORD = re.compile(r"[^\s\d.,،/()'-]{3,}")
_MONTH = "(?-i:[Ⅰ-Ⅻ])"  # which stands in for the month's name
_DAY = r"(?:[0-2]?\d|3[01])(?:st|nd|rd|th|er|º)?"
_GAP = r"[ .,/-]{0,3}(?:del? |of )?"
_WHOLE = (
    r"(?:\d{4}|\d\d?)(?P<mark>[-/.]) ?\d\d?(?P=mark) ?(?:\d{4}|\d\d?)"
    r"|\d{4} ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
    rf"|(?:{_DAY}{_GAP}{_MONTH}|{_MONTH}{_GAP}{_DAY}\b){_GAP}\d{{4}}|\d{{4}}\. {_MONTH}{_GAP}{_DAY}"
)
_PARTIAL = (
    rf"{_DAY}{_GAP}{_MONTH}(?:{_GAP}'?\d\d)?|{_MONTH}{_GAP}(?:{_DAY}|(?:1[5-9]|2[01])\d\d)"
    r"|\d\d? ?[月월] ?\d\d? ?[日일]|\d{4} ?[年년] ?\d\d? ?[月월]"
)
_TIME = r"\d\d?[:.h]\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]\.?m\.?|uhr)? ?(?:z|[a-z]{1,2}[cmsde]t|utc)?"
_BEFORE = r"(?:[^\s\d,]{1,13}[,،] |(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.? )?"  # the weekday
_AFTER = (
    r"\.?(?: ?(?:г|р|r|года)\.?| ?[(（].[)）])?"
    rf"(?:(?:t|,? (?:\S{{1,3}} )?){_TIME}(?:[-+]\d\d:?\d\d)?)?"
)
_LEAD = rf"(?:(?-i:on|am|le|el|il|op|em) |{_TIME}, )?"
_DATE = re.compile(rf"{_LEAD}{_BEFORE}(?:(?P<whole>{_WHOLE})|{_PARTIAL}){_AFTER}", re.IGNORECASE)
_WITHIN = re.compile(rf"(?<![\d:])(?:{_WHOLE})(?![\d:])", re.IGNORECASE)
_VERSION = re.compile(r"\d[-.]\d\d?[-.]\d\d?|\d\d[-.](?:\d[-.]\d\d?|\d\d[-.]\d)")
_SPAN = r"(?:\d+|an?|one|une?|una|eine[mr]) ?[^\s\d]{1,10}"
RELATIVE = re.compile(
    rf"{_SPAN} (?:ago|fa|geleden|sedan|siden|temu|назад|önce)|(?:vor|il y a|hace|há|منذ) {_SPAN}"
    r"|\d+ ?\w{1,3} ?[前전]|today|yesterday",
    re.IGNORECASE,
)


def is_date(text: str) -> bool:
    """Whether all of it is a day of the calendar, a day or year with its month, or a time ago."""
    text = text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text
    if RELATIVE.fullmatch(text):
        return True
    found = re.search(r"\d", text) and _DATE.fullmatch(_mark_months(text, {}))
    if found and found["whole"]:
        return bool(_parse(found["whole"])) and not _VERSION.fullmatch(text)
    # With only one number, a rare abbreviation is more likely a word, as in "Gen 3".
    return bool(found) and _month_names()["rare"].keys().isdisjoint(_WORD.findall(text.casefold()))


def find_date(text: str, own_months: dict[str, int]) -> dict[str, date]:
    """What the text's one whole date is in each possible order. The page's own month names win."""
    text = _mark_months(text, own_months)
    found = [match[0] for match in _WITHIN.finditer(text)]
    if len(found) != 1:
        return {}
    rest = re.sub(r"\d\d?:\d\d.*", "", text.replace(found[0], ""))
    is_range = re.search(_MONTH, found[0]) and re.search(r"\d", rest)  # as "9–12 May 2024" is
    return {} if is_range else _parse(found[0])


def _parse(whole: str) -> dict[str, date]:
    numbers, name = re.findall(r"\d+", whole), re.search(_MONTH, whole)
    if name:
        day, year = sorted(numbers, key=len)
        numbers = [year, str(ord(name[0]) - ord("Ⅰ") + 1), day]
    readings = {}
    for order in ORDERS:
        y, month, day = (numbers[order.index(part)] for part in "yMd")
        century = 0 if len(y) != 2 else 2000 if int(y) < 69 else 1900  # as POSIX reads them
        with suppress(ValueError):
            if century + int(y) in _YEARS:
                readings[order] = date(century + int(y), int(month), int(day))
    return readings


def _mark_months(text: str, own: dict[str, int]) -> str:
    def mark(word: re.Match[str]) -> str:
        name, names = word[0].casefold(), _month_names()
        month = own.get(name) or names["common"].get(name) or names["rare"].get(name)
        return chr(ord("Ⅰ") + month - 1) if month else word[0]

    return _WORD.sub(mark, text)


@cache
def _month_names() -> dict[str, dict[str, int]]:
    """Babel's, written out by `tests.table.month_names`, since loading so many takes it 0.1 s."""
    return dict(json.loads((ROOT / "month_names.json").read_bytes()))
