"""A comparison as one table, for the window and for spreadsheets."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from core.table.compare.changes import Changes
from core.table.compare.columns import list_own_columns
from core.table.dataset import Dataset
from core.table.transforms import unused_name


class Verdict(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"
    NOT_SEEN_BEFORE = "not seen before"
    NOT_REACHED = "not reached"
    SAME = "same"


class Change(NamedTuple):
    verdict: Verdict
    old: int | None  # its row in each run
    new: int | None


def list_changes(changes: Changes, with_same: bool = False) -> list[Change]:
    matches, changed = changes.matches, changes.changed
    same = (at for at in matches if at not in changed) if with_same else ()
    return [
        *(Change(Verdict.ADDED, None, at) for at in changes.added),
        *(Change(Verdict.REMOVED, at, None) for at in changes.removed),
        *(Change(Verdict.CHANGED, matches[at], at) for at in changed),
        *(Change(Verdict.NOT_SEEN_BEFORE, None, at) for at in changes.not_seen_before),
        *(Change(Verdict.NOT_REACHED, at, None) for at in changes.not_reached),
        *(Change(Verdict.SAME, matches[at], at) for at in same),
    ]


def list_names(changes: Changes) -> list[str]:
    return list_own_columns(changes.new if changes.new.columns else changes.old)


def get_cell(changes: Changes, change: Change, name: str) -> object:
    """As it is now or, for a row that is gone, as it was."""
    if change.new is not None:
        return changes.new.columns[name][change.new]
    cells = changes.old.columns.get(changes.old_names.get(name, name))
    return None if cells is None or change.old is None else cells[change.old]


def is_changed(changes: Changes, change: Change, name: str) -> bool:
    return change.new is not None and name in changes.changed.get(change.new, ())


def get_old_cell(changes: Changes, change: Change, name: str) -> object:
    return get_cell(changes, change._replace(new=None), name)


def tabulate_changes(changes: Changes, listed: Sequence[Change]) -> Dataset:
    """Each column that has a change is followed by one of its old values."""
    names = list_names(changes)
    taken, changed = set(names), {name for row in changes.changed.values() for name in row}
    columns: dict[str, Sequence[object]] = {
        unused_name("change", taken): [one.verdict.value for one in listed]
    }
    for name in names:
        columns[name] = [get_cell(changes, one, name) for one in listed]
        if name in changed:
            columns[unused_name(f"old_{name}", taken)] = [
                get_old_cell(changes, one, name) if is_changed(changes, one, name) else None
                for one in listed
            ]
    return Dataset(columns)
