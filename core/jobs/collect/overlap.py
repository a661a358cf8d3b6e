"""Which rows of a list were already there before the last scroll or click."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from core.page.snapshot import Node
from core.semantics.grid import ROW_INDEX
from core.table.table import Column, Row, identifying_columns

_LONGEST_KEY = 100
_CLOCK = re.compile(r"\d+:\d\d:\d\d|\b\d+ ?(?:ms|s|sec\w*|sek\w*|seg\w*|сек\w*|秒)(?!\w)", re.I)


class SeenRow(Struct, frozen=True):
    """A record as one look at the page found it."""

    values: Row
    handle: int
    top: float  # along the scrolled content, so scrolling does not change it
    keys: dict[str, str] = {}  # the attributes that may name the row, or only its element


class Overlap(NamedTuple):
    earlier: dict[int, int]  # for each row that was already there, its index in the earlier look
    recycled: bool  # rows left as others came, as in a virtualised list
    key: str = ""  # the attribute that has proved to name the rows


def read_keys(rows: Sequence[Node]) -> list[dict[str, str]]:
    """Of each row, the attributes in which all of them differ."""
    names = [
        name
        for name in sorted(rows[0].attrs, key=lambda name: name != ROW_INDEX)
        if name not in ("class", "style")
        and len({row.attrs.get(name, "")[:_LONGEST_KEY] for row in rows} - {""}) == len(rows)
    ]
    return [{name: row.attrs[name][:_LONGEST_KEY] for name in names} for row in rows]


def find_overlap(
    before: Sequence[SeenRow], now: Sequence[SeenRow], columns: Sequence[Column], scrolled: bool
) -> Overlap:
    """After a click the list is either extended or replaced. Scrolling may also slide it."""
    old, new = _keys(before, now, columns)
    if scrolled or len(now) > len(before):
        _recognise_changed(before, now, old, new)
    for name in now[0].keys if scrolled and before and now else ():
        if (earlier := _match_by_key(before, now, old, new, name)) is not None:
            return Overlap(earlier, len(earlier) < len(before), name)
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


def _match_by_key(
    before: Sequence[SeenRow], now: Sequence[SeenRow], old: list[str], new: list[str], name: str
) -> dict[int, int] | None:
    """None unless the attribute goes with the rows, and not with the elements that show them."""
    if name not in before[0].keys:
        return None
    places = {row.keys[name]: at for at, row in enumerate(before)}
    earlier = {at: places[row.keys[name]] for at, row in enumerate(now) if row.keys[name] in places}
    changed = ((was, at) for at, was in earlier.items() if old[was] != new[at])
    if not all(_are_compatible(before[was].values, now[at].values) for was, at in changed):
        return None
    if name == ROW_INDEX:
        return earlier
    have_stayed = all(abs(before[was].top - now[at].top) < 3 for at, was in earlier.items())
    stood = {(round(row.top), key) for row, key in zip(before, old, strict=True)}
    is_renamed = any(
        (round(now[at].top), new[at]) in stood for at in range(len(now)) if at not in earlier
    )
    is_proven = have_stayed or len({new[at] for at in earlier}) > 3
    return earlier if earlier and is_proven and not is_renamed else None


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
    """An element that kept its place and most of its values is the same row, filled in further.

    So is any that only shows less or more in that place, as a row under a sticky header does.
    """
    places = {(row.handle, round(row.top)): index for index, row in enumerate(before)}
    tops = {round(row.top): index for index, row in enumerate(before)}
    for row, key in zip(now, new, strict=True):
        index = places.get((row.handle, round(row.top)))
        if index is None and len(tops) == len(before):
            index = tops.get(round(row.top))
            if index is not None and not _are_compatible(before[index].values, row.values):
                continue
        if index is not None and old[index] != key:
            values = before[index].values
            same = sum(row.values.get(name) == value for name, value in values.items())
            if 2 * same >= len(values):
                old[index] = key


def _are_compatible(one: Row, other: Row) -> bool:
    """Whether either has all the values of the other."""
    fewer, more = sorted((one, other), key=len)
    return all(more.get(name) == value for name, value in fewer.items())


def _paired(old: list[str], new: list[str]) -> dict[int, int]:
    waiting: dict[str, list[int]] = {}
    for index, key in reversed(list(enumerate(old))):
        waiting.setdefault(key, []).append(index)
    return {index: waiting[key].pop() for index, key in enumerate(new) if waiting.get(key)}
