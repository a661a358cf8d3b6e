"""Telling rows that paging repeats from rows that really are alike.

Rows of one batch are never compared with each other. Between batches, a row is dropped only on
proof: it has something of its own (a link, a reference number) that has been seen, or its whole
batch has come before. Other equal rows are kept and marked, for the site's total to settle.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Container, Sequence
from enum import IntEnum

from msgspec import Struct

from core.table.table import Column, Row, Value, identifying_columns
from core.table.values import is_relative_time

_REFERENCE = re.compile(r"#?[\w/-]*\d{3}[\w/-]*")
_PARAMETER = re.compile(r"(?<=[?&;#])[^?&;#]+")


class DuplicateStatus(IntEnum):
    NEW = 0
    ALIKE = 1  # equal to some earlier row
    AT_SEAM = 2  # equal to rows just before it, or to the row in its place on the last page
    REPEAT = 3


class Memory(Struct, frozen=True):
    """What must be known of the batches so far, besides the keys of their rows."""

    last_batch: list[str] = []
    has_alike_rows: bool = False
    own_column: str | None = None  # its values belong to one row each


class Judgement(Struct, frozen=True):
    keys: list[str]
    identities: list[str]  # each row's own value, if the list has such a column
    statuses: list[DuplicateStatus]
    fingerprint: str  # of the batch as a whole
    overlaps: bool  # it opens with a run of rows that closed the last one, and they are kept
    memory: Memory


def judge(
    batch: Sequence[Row],
    columns: Sequence[Column],
    memory: Memory,
    seen: Container[str],
    recycled: bool = False,
) -> Judgement:
    """`recycled` batches are whatever a scroll brought into view, so their edges mean nothing."""
    rows = _comparable(batch, columns)
    keys = [_digest(sorted(row.items())) for row in rows]
    own = memory.own_column if memory.last_batch else _own_column(rows, columns)
    identities = [row.get(own or "", "") for row in rows]
    alike = memory.has_alike_rows or len(set(keys)) < len(keys)
    fingerprint = _fingerprint(rows, keys, own)
    has_come_before = (not recycled and keys == memory.last_batch) or (
        len(set(keys)) >= (4 if recycled else 2) and fingerprint in seen
    )
    last = [] if recycled else memory.last_batch
    shared = _shared_run(last, keys)

    def status(index: int) -> DuplicateStatus:
        key = keys[index]
        if has_come_before or (key in seen and identities[index] and not alike):
            return DuplicateStatus.REPEAT
        if key not in seen:
            return DuplicateStatus.NEW
        at_seam = (
            index < shared or key in last[index : index + 1] or (index == 0 and key in last[-1:])
        )
        return DuplicateStatus.AT_SEAM if at_seam else DuplicateStatus.ALIKE

    statuses = list(map(status, range(len(keys))))
    overlaps = DuplicateStatus.AT_SEAM in statuses[:shared]
    return Judgement(keys, identities, statuses, fingerprint, overlaps, Memory(keys, alike, own))


def _comparable(batch: Sequence[Row], columns: Sequence[Column]) -> list[dict[str, str]]:
    """Rows without what differs from page to page: pictures, ages, and links' session marks."""
    rows: list[dict[str, str]] = [{} for _ in batch]
    for column in identifying_columns(columns):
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
