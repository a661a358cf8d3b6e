"""What has changed, as JSON or as a table with each old value beside the new."""

from collections.abc import Callable, Iterator
from pathlib import Path

from core.export.tables import format_of, write_json_lists, write_table
from core.files import replacing
from core.table.compare.changes import Changes
from core.table.compare.listing import list_changes
from core.table.table import Column


def write_changes(path: Path, changes: Changes, with_same: bool = False) -> None:
    """Also if there are none: the last run's file would pass for this one's."""
    if (suffix := format_of(path)) == ".json":
        with replacing(path) as stream:
            write_changes_as_json(stream.write, changes)
        return
    dataset = list_changes(changes, with_same).table
    if suffix == ".sqlite":
        from core.export.database import write_database

        write_database(path, dataset, list(dataset.columns), "changes")  # a log: each is a row
    else:
        columns = [Column(name) for name in dataset.columns]
        write_table(path, columns, dataset.rows(range(len(dataset))), typed=False)


def write_changes_as_json(write: Callable[[bytes], object], changes: Changes) -> None:
    old, new, key = changes.old, changes.new, changes.key
    lists = {
        "added": new.rows(changes.added),
        "removed": old.rows(changes.removed),
        "changed": _describe_changed(changes),
        "not_seen_before": new.rows(changes.not_seen_before),
        "not_reached": old.rows(changes.not_reached),
    }
    about = {
        "key": key[0] if len(key) == 1 else key or None,
        "unchanged": len(changes.matches) - len(changes.changed),
        "ignored": changes.ignored,
        "notes": changes.notes,
    }
    write_json_lists(write, lists, about)


def _describe_changed(changes: Changes) -> Iterator[dict[str, object]]:
    key, places = changes.key, list(changes.changed)
    before = changes.old.rows([changes.matches[at] for at in places])
    for columns, old, new in zip(
        changes.changed.values(), before, changes.new.rows(places), strict=True
    ):
        value = new[key[0]] if len(key) == 1 else [new[name] for name in key]
        yield {"key": value, "columns": columns, "old": old, "new": new}
