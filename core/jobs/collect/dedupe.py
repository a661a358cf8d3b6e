"""Telling rows that paging repeats from rows that really are alike.

Rows of one batch are never compared with each other. Between batches, a row is a repeat if it has
something of its own (a link, a reference number) that has been seen, or if the batch opens with
the run of rows that closed the last one. Other equal rows are kept, marked as doubtful.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from enum import IntEnum

from msgspec import Struct

from core.table.table import Column, Row, Value
from core.table.values import is_relative_time

_REFERENCE = re.compile(r"#?[\w/-]*\d{3}[\w/-]*")
_PARAMETER = re.compile(r"(?<=[?&;#])[^?&;#]+")


class DuplicateStatus(IntEnum):
    NEW = 0
    ALIKE = 1  # equal to some earlier row
    AT_SEAM = 2  # equal to the row before it, or to the row in its place on the last page
    REPEAT = 3


class Memory(Struct, frozen=True):
    """What must be known of the batches so far, besides the keys of their rows."""

    last_batch: list[str] = []
    has_alike_rows: bool = False
    own_column: str | None = None  # its values belong to one row each


class Judgement(Struct, frozen=True):
    keys: list[str]
    verdicts: list[DuplicateStatus]
    fingerprint: str
    seen_before: bool  # the batch as a whole
    memory: Memory


def judge(
    batch: Sequence[Row],
    columns: Sequence[Column],
    memory: Memory,
    is_seen: Callable[[str], bool],
    recycled: bool = False,
) -> Judgement:
    """`recycled` batches are whatever a scroll brought into view, so their edges mean nothing."""
    rows = _comparable(batch, columns)
    keys = [_digest(list(row.values())) for row in rows]
    own = memory.own_column if memory.last_batch else _own_column(rows, columns)
    alike = memory.has_alike_rows or len(set(keys)) < len(keys)
    fingerprint = _fingerprint(rows, keys, own)
    seen_before = (not recycled and keys == memory.last_batch) or (
        len(set(keys)) >= (4 if recycled else 2) and is_seen(fingerprint)
    )
    last = [] if recycled else memory.last_batch
    shared = _shared_run(last, keys)

    def verdict(index: int) -> DuplicateStatus:
        key = keys[index]
        if seen_before or index < shared:
            return DuplicateStatus.REPEAT
        if not is_seen(key):
            return DuplicateStatus.NEW
        if own and rows[index].get(own) and not alike:
            return DuplicateStatus.REPEAT
        at_seam = key in last[index : index + 1] or (index == 0 and key in last[-1:])
        return DuplicateStatus.AT_SEAM if at_seam else DuplicateStatus.ALIKE

    verdicts = list(map(verdict, range(len(keys))))
    return Judgement(keys, verdicts, fingerprint, seen_before, Memory(keys, alike, own))


def _comparable(batch: Sequence[Row], columns: Sequence[Column]) -> list[dict[str, str]]:
    """Rows without what differs from page to page: pictures, ages, and links' session marks."""
    compared = [column for column in columns if column.type != "image"] or columns
    rows: list[dict[str, str]] = [{} for _ in batch]
    for column in compared:
        texts = [_text(row.get(column.name)) for row in batch]
        if column.type == "url":
            texts = _without_common_parameters(texts)
        for row, text in zip(rows, texts, strict=True):
            if text and not is_relative_time(text):
                row[column.name] = text
    return rows


def _text(value: Value) -> str:
    return " ".join(value) if isinstance(value, list) else value or ""


def _without_common_parameters(links: list[str]) -> list[str]:
    """
    >>> _without_common_parameters(["a?id=1&page=2", "a?id=2&page=2"])
    ['a?id=1', 'a?id=2']
    """
    distinct = set(filter(None, links))
    counts = Counter(part for link in distinct for part in set(_PARAMETER.findall(link)))
    common = {part for part, count in counts.items() if count == len(distinct) > 1}
    return [
        _PARAMETER.sub(lambda part: "" if part[0] in common else part[0], link).rstrip("?&;#")
        for link in links
    ]


def _own_column(rows: list[dict[str, str]], columns: Sequence[Column]) -> str | None:
    for column in sorted(columns, key=lambda column: column.type != "url"):
        values = [row[column.name] for row in rows if column.name in row]
        if len(values) < 2 or len(set(values)) < 0.9 * len(rows):
            continue
        if all(value.isdecimal() and len(value) < 20 for value in values):
            numbers = list(map(int, values))  # amounts, unless they run like serial numbers
            if sorted(numbers) in (numbers, numbers[::-1]):
                return column.name
        elif column.type == "url" or (
            column.type == "text" and all(map(_REFERENCE.fullmatch, values))
        ):
            return column.name
    return None


def _fingerprint(rows: list[dict[str, str]], keys: list[str], own: str | None) -> str:
    """Of a whole batch. Where rows have a name of their own, their counters may tick."""
    if own is None or len({row.get(own) for row in rows}) < len(rows):
        return _digest(keys)
    return _digest([(row.get(own), re.sub(r"\d+", "", "".join(row.values()))) for row in rows])


def _shared_run(last: list[str], keys: list[str]) -> int:
    """How many rows open this batch as they closed the last, if too many to be chance."""
    sizes = range(min(len(last), len(keys)), 1, -1)
    runs = (size for size in sizes if last[-size] == keys[0] and last[-size:] == keys[:size])
    return next((size for size in runs if len(set(keys[:size])) > 1), 0)


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=12).hexdigest()
