"""Bounds on the parts of a site that never end."""

import re
from collections import Counter
from urllib.parse import unquote

from core.jobs.crawl.model import UNLINKED, Entry
from core.net.urls import path_of

MAX_URL_LENGTH = 2_000
MAX_DEPTH = 1_000
MAX_REDIRECTS = 20  # as in browsers
MAX_REPEATS = 3  # of one folder name in a path
MAX_CALENDAR_STEPS = 36
MAX_FILTER_COMBINATIONS = 5_000  # of three or more parameters, on one path
MAX_COPIES = 5  # of one page under different tokens

_YEAR = r"(?:1[89]|2[01])\d\d"
_MONTH = r"(?:0?[1-9]|1[0-2])"
_CALENDAR = re.compile(
    rf"[/=_-]{_YEAR}[-/_]{_MONTH}(?:[-/_]\d\d?)?/?(?:\.\w+)?(?:$|[?&])"
    rf"|[/=]\d\d?[-/.]\d\d?[-/.]{_YEAR}(?!\d)"
    r"|[?&](?:\w*[_-])?(?:year|month|week|day|date)=-?\d"
    r"|[/=]calend[ae]r[^a-z]*+(?:(?:[a-z]++=|day|week|month|year)[^a-z]*+)*+(?:(?<=\d)|(?<=\d/))$",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"\b(?=[a-z]*\d)[a-z\d]{12,}|\b[\da-f]{8}-[\da-f-]{27}", re.IGNORECASE)
_NOT_WORDS = re.compile(rb"<[^<>]*>|\b[a-zA-Z]*+\d\w*")


def is_calendar(url: str) -> bool:
    """Whether the URL names a date and nothing after it, unlike a dated article."""
    return len(url) <= MAX_URL_LENGTH and bool(_CALENDAR.search(unquote(url)))


def has_token(url: str) -> bool:
    return bool(_TOKEN.search(url[:MAX_URL_LENGTH]))


class Traps:
    def __init__(self) -> None:
        self._combinations: Counter[str] = Counter()
        self._copies: Counter[int] = Counter()

    def skip_reason(self, entry: Entry) -> str:
        """Why the URL looks like one of an endless series, or "". Ask once for each."""
        if len(entry.url) > MAX_URL_LENGTH:
            return f"longer than {MAX_URL_LENGTH:,} characters"
        if entry.redirects > MAX_REDIRECTS:
            return f"more than {MAX_REDIRECTS} redirects in a row"
        if entry.calendar_steps > MAX_CALENDAR_STEPS:
            return f"an endless calendar: more than {MAX_CALENDAR_STEPS} steps from date to date"
        if entry.depth % UNLINKED > MAX_DEPTH:
            return f"an endless series: more than {MAX_DEPTH:,} links deep"
        path, _, query = path_of(entry.url).partition("?")
        folders = [name for name in path.split("/") if not name.isdigit()]
        if len(folders) - len(set(folders)) >= MAX_REPEATS and (
            max(Counter(folders[1:]).values()) > MAX_REPEATS
        ):
            return "an endless path: its folders repeat"
        if query.count("&") >= 2:
            self._combinations[page := entry.url.partition("?")[0]] += 1
            if self._combinations[page] > MAX_FILTER_COMBINATIONS:
                return f"more than {MAX_FILTER_COMBINATIONS:,} queries for one page"
        return ""

    def is_copy(self, url: str, body: bytes) -> bool:
        """Whether the same words keep coming under URLs that differ only in a random token.

        That is how a session id of an unknown name shows.
        """
        plain, tokens = _TOKEN.subn("", url)
        if not tokens:
            return False
        self._copies[key := hash((plain, _NOT_WORDS.sub(b"", body)))] += 1
        return self._copies[key] > MAX_COPIES
