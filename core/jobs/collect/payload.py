"""What an answer to a list's data request says: its items, its total, and whether more follow."""

import html
import re
from collections.abc import Collection, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from core.errors import ErrorKind, PageError
from core.semantics.notices import LONGEST_NOTICE, Notice, read_notice
from core.structures.pager.total import ReportedTotal

JsonPath = tuple[str | int, ...]

# Keys in lower case, without punctuation.
_TOTAL = re.compile(
    r"total(?:count|items|rows|records|results|elements|entries|hits|size)?|(?:row|item|record|result|odata)s?count"
    r"|records(?:total|filtered)|nbhits|numfound|xtotal(?:count)?|xwptotal"
)
_HAS_MORE = re.compile(r"(?:has|is)?(?:more|next)(?:page|items|results|data)?|moreavailable")
_IS_LAST = re.compile(r"(?:is)?(?:last|end|done|finished)(?:page)?")
_NEXT = re.compile(r"next(?:page|cursor|token|pagetoken|url|pageurl|link|offset)?|odatanextlink")
_ERROR = re.compile(r"errors?|errormessage|exception")
_TAG = re.compile(r"<(script|style)\b.*?</\1>|<[^>]*>", re.DOTALL | re.IGNORECASE)
_DEEPEST = 6


class Payload(Struct, frozen=True):
    is_empty: bool = False
    has_items: bool = False  # neither holds for an answer that could not be made out
    has_more: bool | None = None  # only if it says so
    totals: tuple[int, ...] = ()
    counts: tuple[int, ...] = ()  # which may be of the whole list, or of this batch
    error: PageError | None = None  # though the status was 200

    @property
    def is_last(self) -> bool:
        return self.has_more is False or (self.is_empty and self.has_more is None)

    def find_totals(self, rows: int) -> list[ReportedTotal]:
        """Those that can be the list's, given how many rows it has had."""
        sure = [ReportedTotal(total, True, "data") for total in self.totals if total >= rows]
        return sure + [ReportedTotal(count, False, "data") for count in self.counts if count > rows]


def find_items(body: str, samples: Collection[Collection[str]]) -> JsonPath | None:
    """Where the body holds most of the rows, each given as its texts; None if it does not."""

    def has_rows(text: str) -> bool:
        text = " ".join(html.unescape(text).casefold().split())
        return 2 * sum(any(value in text for value in row) for row in samples) > len(samples)

    if (data := _decode(body)) is None:
        return () if has_rows(body) else None
    holders = [
        (len(value) if isinstance(value, list) else 0, len(path), path)
        for path, value in _walk(data)
        if isinstance(value, list | str) and has_rows(_text_of(value))
    ]
    return (
        max(holders, key=lambda one: one[:2])[2]
        if holders
        else ()
        if has_rows(_text_of(data))
        else None
    )


def read_payload(body: str, headers: dict[str, str], path: JsonPath | None) -> Payload:
    """`path` leads to the items, if earlier answers have shown where they are."""
    if (data := _decode(body)) is None:
        return _read_markup(body)
    facts = [
        (name, int(text)) for name, text in headers.items() if text.isdecimal() and len(text) < 10
    ]
    facts += [
        (str(where[-1]), value)
        for where, value in _walk(data)
        if where and not isinstance(value, list) and not _is_among_items(where, path)
    ]
    named: list[tuple[str, Any]] = [
        (re.sub("[^a-z]", "", key.lower()), value) for key, value in facts
    ]
    flags = [value for key, value in named if isinstance(value, bool) and _HAS_MORE.fullmatch(key)]
    flags += [
        not value for key, value in named if isinstance(value, bool) and _IS_LAST.fullmatch(key)
    ]
    # Some servers name a next cursor even at the end, so only its absence tells.
    onward = [value for key, value in named if _NEXT.fullmatch(key)]
    flags += [False] if onward and not any(onward) else []
    flags += [
        True for value in onward if isinstance(value, str) and value.startswith(("http", "/"))
    ]
    items = _items_at(data, path)
    has_error = any(
        _ERROR.fullmatch(str(w[-1]).lower()) and v for w, v in _walk(data) if len(w) == 1
    )
    has_error |= any(key in ("success", "ok") and value is False for key, value in named)
    if has_error and not items:
        return Payload(error=PageError("The list's data came with an error.", ErrorKind.ERROR_PAGE))
    numbers = [(key, value) for key, value in named if type(value) is int]
    return Payload(
        is_empty=not data or (items is not None and not _text_of(items).strip()),
        has_items=isinstance(items, list) and bool(items),
        has_more=flags[0] if flags else None,
        totals=tuple(value for key, value in numbers if _TOTAL.fullmatch(key)),
        counts=tuple(value for key, value in numbers if key == "count"),
    )


def _read_markup(body: str) -> Payload:
    if re.search(r"type=.?password", body, re.IGNORECASE):
        return Payload(error=PageError("The site asks for a login.", ErrorKind.LOGIN))
    text = " ".join(_TAG.sub(" ", body).split())
    notice = read_notice(text)
    if notice == Notice.FAILURE:
        return Payload(error=PageError(f"The list's data says “{text}”", ErrorKind.ERROR_PAGE))
    is_empty = notice == Notice.NO_RESULTS or (len(text) < 2 and "<img" not in body)
    return Payload(is_empty, has_items=len(text) > LONGEST_NOTICE and "<html" not in body)


def _decode(body: str) -> dict[str, Any] | list[Any] | None:
    try:
        data = msgspec.json.decode(body)
    except (msgspec.DecodeError, RecursionError):
        return None
    return data if isinstance(data, dict | list) else None


def _walk(data: Any) -> Iterator[tuple[JsonPath, Any]]:
    """The values around the items: through objects, and through arrays as short as envelopes."""
    pending: list[tuple[JsonPath, Any]] = [((), data)]
    for path, value in pending:
        yield path, value
        if (
            len(path) < _DEEPEST
            and isinstance(value, dict | list)
            and len(value) <= (200 if isinstance(value, dict) else 3)
        ):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            pending += [((*path, key), member) for key, member in members]


def _is_among_items(where: JsonPath, path: JsonPath | None) -> bool:
    """In an array that does not lead to the items, as each item's own "total" is."""
    return any(
        isinstance(key, int) and where[: at + 1] != (path or ())[: at + 1]
        for at, key in enumerate(where)
    )


def _items_at(data: Any, path: JsonPath | None) -> Any:
    if path is None:
        arrays = [value for _, value in _walk(data) if isinstance(value, list)]
        return max(arrays, key=len, default=None)
    return next((value or [] for where, value in _walk(data) if where == path), None)


def _text_of(value: object) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode() if value else ""
