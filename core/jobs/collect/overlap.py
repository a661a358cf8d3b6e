"""Which rows of a list were already there before the last scroll or click."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from core.table.table import Column, Row, identifying_columns

_CLOCK = re.compile(r"\d+:\d\d:\d\d|\b\d+ ?(?:ms|s|sec\w*|sek\w*|seg\w*|сек\w*|秒)(?!\w)", re.I)


class SeenRow(Struct, frozen=True):
    """A record as one look at the page found it."""

    values: Row
    handle: int
    top: float  # along the scrolled content, so scrolling does not change it


class Overlap(NamedTuple):
    earlier: dict[int, int]  # for each row that was already there, its index in the earlier look
    recycled: bool  # rows left as others came, as in a virtualised list


def find_overlap(
    before: Sequence[SeenRow], now: Sequence[SeenRow], columns: Sequence[Column], scrolled: bool
) -> Overlap:
    """After a click the list is either extended or replaced. Scrolling may also slide it."""
    old, new = _keys(before, now, columns)
    if scrolled or len(now) > len(before):
        _recognise_changed(before, now, old, new)
    shifts = [
        shift
        for shift in (range(len(old)) if scrolled else (0,))
        if old[shift : shift + 1] == new[:1] and old[shift:] == new[: len(old) - shift]
    ]
    if before and now and shifts:
        # Among rows that are alike, only their place tells how far the list has moved.
        shift = min(shifts, key=lambda one: abs(before[one].top - now[0].top))
        return Overlap({index: shift + index for index in range(len(old) - shift)}, shift > 0)
    kept = (Counter(old) & Counter(new)).total()
    if scrolled or (2 * kept > len(old) and len(new) > len(old)):
        return Overlap(_paired(old, new), recycled=2 * kept < len(old))
    return Overlap({}, recycled=False)


def _keys(
    before: Sequence[SeenRow], now: Sequence[SeenRow], columns: Sequence[Column]
) -> tuple[list[str], list[str]]:
    """Rows as strings: without pictures, which load late, and if possible without clocks."""
    names = [column.name for column in identifying_columns(columns)]
    old, new = (
        [str([row.values.get(name) for name in names]) for row in rows] for rows in (before, now)
    )
    still = [_CLOCK.sub("", key) for key in new]
    if 2 * len(set(still)) <= len(set(new)):  # the times are what tells these rows apart
        return old, new
    return [_CLOCK.sub("", key) for key in old], still


def _recognise_changed(
    before: Sequence[SeenRow], now: Sequence[SeenRow], old: list[str], new: list[str]
) -> None:
    """An element that kept its place and most of its values is the same row, filled in further."""
    places = {(row.handle, round(row.top)): index for index, row in enumerate(before)}
    for row, key in zip(now, new, strict=True):
        index = places.get((row.handle, round(row.top)))
        if index is not None and old[index] != key:
            values = before[index].values
            same = sum(row.values.get(name) == value for name, value in values.items())
            if 2 * same >= len(values):
                old[index] = key


def _paired(old: list[str], new: list[str]) -> dict[int, int]:
    waiting: dict[str, list[int]] = {}
    for index, key in reversed(list(enumerate(old))):
        waiting.setdefault(key, []).append(index)
    return {index: waiting[key].pop() for index, key in enumerate(new) if waiting.get(key)}
