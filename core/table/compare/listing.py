"""A comparison as one table, for the window and for spreadsheets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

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


@dataclass(frozen=True)
class Listing:
    table: Dataset = field(default_factory=Dataset)  # its first column has the verdicts
    verdicts: Sequence[Verdict] = ()
    changed: Sequence[Sequence[str]] = ()  # the columns, for each row
    old_of: dict[str, str] = field(default_factory=dict)  # whose old values each such column has


def list_changes(changes: Changes, with_same: bool = False) -> Listing:
    """A row that is gone has its last values. A column with a change is followed by its old."""
    old, new, matches = changes.old, changes.new, changes.matches
    same = [at for at in matches if at not in changes.changed] if with_same else []
    groups = (
        (Verdict.ADDED, new, changes.added),
        (Verdict.REMOVED, old, changes.removed),
        (Verdict.CHANGED, new, list(changes.changed)),
        (Verdict.NOT_SEEN_BEFORE, new, changes.not_seen_before),
        (Verdict.NOT_REACHED, old, changes.not_reached),
        (Verdict.SAME, new, same),
    )
    verdicts = [verdict for verdict, _, rows in groups for _ in rows]
    places = [at for _, _, rows in groups for at in rows]
    changed = [
        changes.changed[at] if verdict is Verdict.CHANGED else ()
        for verdict, at in zip(verdicts, places, strict=True)
    ]
    names = list_own_columns(new if new.columns else old)
    taken, having = set(names), {name for row in changes.changed.values() for name in row}
    columns: dict[str, Sequence[object]] = {unused_name("change", taken): list(map(str, verdicts))}
    old_of = {}
    for name in names:
        before = old.columns.get(changes.old_names.get(name, name)) or [None] * len(old)
        columns[name] = [
            cells[at]
            for _, run, rows in groups
            if rows and (cells := before if run is old else new.columns[name])
            for at in rows
        ]
        if name in having:
            old_of[beside := unused_name(f"{name}_before", taken)] = name
            columns[beside] = [
                before[matches[at]] if name in row else None
                for at, row in zip(places, changed, strict=True)
            ]
    return Listing(Dataset(columns), verdicts, changed, old_of)
