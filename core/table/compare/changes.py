"""The rows that were added, removed and changed, and those of which that cannot be said."""

import logging
from collections import defaultdict
from collections.abc import Sized
from dataclasses import dataclass, field
from functools import cache

from msgspec import Struct

from core.errors import BadInput
from core.table.compare.columns import (
    ColumnPair,
    add_rare_columns,
    find_pair,
    fold_name,
    list_own_columns,
    pair_columns,
)
from core.table.compare.keys import find_key
from core.table.compare.matching import match_rows
from core.table.dataset import Dataset
from core.wording import counted

log = logging.getLogger(__name__)


class Comparing(Struct, frozen=True, omit_defaults=True):
    """What the user has decided."""

    key: tuple[str, ...] = ()  # empty to find it
    ignore: tuple[str, ...] = ()


@dataclass
class Changes:
    """Rows go by their index in their own run."""

    old: Dataset
    new: Dataset
    key: list[str] = field(default_factory=list)  # empty if only equal rows can be matched
    old_names: dict[str, str] = field(default_factory=dict)  # of the columns that both have
    matches: dict[int, int] = field(default_factory=dict)  # the old row of each new one
    changed: dict[int, list[str]] = field(default_factory=dict)  # the columns, by new row
    added: list[int] = field(default_factory=list)
    removed: list[int] = field(default_factory=list)
    not_seen_before: list[int] = field(default_factory=list)  # by an incomplete old run
    not_reached: list[int] = field(default_factory=list)  # by an incomplete new run
    ignored: list[str] = field(default_factory=list)  # columns whose differences do not count
    notes: list[str] = field(default_factory=list)

    @property
    def count(self) -> int:
        return sum(map(len, self._rows_by_kind.values()))

    @property
    def tally(self) -> str:
        parts = [f"{len(rows):,} {kind}" for kind, rows in self._rows_by_kind.items() if rows]
        return ", ".join(parts) or "no changes"

    @property
    def _rows_by_kind(self) -> dict[str, Sized]:
        return {
            "added": self.added,
            "removed": self.removed,
            "changed": self.changed,
            "not seen before": self.not_seen_before,
            "not reached": self.not_reached,
        }


def compare_runs(old: Dataset, new: Dataset, how: Comparing | None = None) -> Changes:
    if not set(map(fold_name, old.columns)).isdisjoint(map(fold_name, new.columns)):
        old, new = add_rare_columns(old, new), add_rare_columns(new, old)
    changes, how = Changes(old, new), how or Comparing()
    if old.columns and new.columns:  # JSON without records has no columns either
        _compare_rows(changes, how)
    matched = set(changes.matches.values())
    gone = [at for at in range(len(old)) if at not in matched]
    come = [at for at in range(len(new)) if at not in changes.matches]
    (changes.not_reached if new.is_complete is False else changes.removed).extend(gone)
    (changes.not_seen_before if old.is_complete is False else changes.added).extend(come)
    if changes.not_reached:
        changes.notes.append("The newer run is incomplete, so rows that it lacks may still exist.")
    if changes.not_seen_before:
        changes.notes.append("The older run is incomplete, so rows that it lacks may not be new.")
    return changes


def _compare_rows(changes: Changes, how: Comparing) -> None:
    pairs, only_old, only_new = pair_columns(changes.old, changes.new)
    if not pairs:
        raise BadInput(
            "The two have no column in common. The older has "
            f"{', '.join(list_own_columns(changes.old))}; the newer has {', '.join(only_new)}."
        )
    for names, run in ((only_old, "older"), (only_new, "newer")):
        if names:
            changes.notes.append(f"Only in the {run} run, so not compared: {', '.join(names)}.")
    ignored = [find_pair(n, pairs) for n in how.ignore if n not in (*only_old, *only_new)]
    candidates = [pair for pair in pairs if pair not in ignored]
    key = tuple(find_pair(name, pairs) for name in how.key) or find_key(candidates or pairs)
    compared = [pair for pair in candidates if pair.is_comparable and not pair.is_about_run]
    changes.key = [pair.name for pair in key]
    changes.old_names = {pair.name: pair.old_name for pair in pairs}
    changes.ignored = [pair.name for pair in pairs if pair not in compared]
    changes.matches = match_rows(key, compared or pairs)
    log.info("The key is %s; it matches %d rows", changes.key, len(changes.matches))
    if not key and max(len(changes.old), len(changes.new)) > len(changes.matches):
        changes.notes.append(
            "No column tells the rows apart, so one that changed counts as removed and added."
        )
    changed = defaultdict(list)
    for pair in compared:
        for at in _find_changed_cells(pair, changes):
            changed[at].append(pair.name)
    changes.changed = dict(sorted(changed.items()))


def _find_changed_cells(pair: ColumnPair, changes: Changes) -> list[int]:
    old, new, is_same = pair.old, pair.new, cache(pair.is_same)
    cells = {at: (old[was], new[at]) for at, was in changes.matches.items() if old[was] != new[at]}
    if cells and pair.changes_by_itself(list(cells.values()), len(changes.matches)):
        changes.ignored.append(pair.name)
        changes.notes.append(f"{pair.name} seems to change by itself, so it is not compared.")
        return []
    # An incomplete run may have failed to read a row's detail page.
    doubted = [
        side for side, run in enumerate((changes.old, changes.new)) if run.is_complete is False
    ]
    if doubted and (
        unread := [at for at, two in cells.items() if not all(two[s] for s in doubted)]
    ):
        count = counted(len(unread), "cell")
        changes.notes.append(
            f"Empty in an incomplete run, so not compared: {count} of {pair.name}."
        )
        for at in unread:
            del cells[at]
    return [at for at, two in cells.items() if not is_same(*two)]
