"""`pagelens compare`."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from core.cli.terminal import emit, say
from core.errors import BadInput
from core.export.changes import write_changes, write_changes_as_json
from core.export.reading import read_table
from core.export.tables import format_of
from core.table.compare.changes import Changes, Comparing, compare_runs

_FILE = click.Path(dir_okay=False, path_type=Path)  # that of `options` would load the page's parts
key_option = click.option(
    "--key",
    multiple=True,
    metavar="COLUMN",
    help="Know rows by this column; repeat it for several.  [default: found]",
)
ignore_option = click.option(
    "--ignore", multiple=True, metavar="COLUMN", help="Do not compare this column; repeatable."
)


@click.command()
@click.argument("old", type=_FILE)
@click.argument("new", type=_FILE)
@key_option
@ignore_option
@click.option("-o", "--output", type=_FILE, help="Write the changes to this file, in any format.")
def compare(
    old: Path, new: Path, key: tuple[str, ...], ignore: tuple[str, ...], output: Path | None
) -> None:
    """List the rows that were added, removed and changed between two exports.

    Each is a .json, .jsonl, .csv, .xlsx or .sqlite file. If its run was incomplete, the rows that
    it lacks are listed apart, and the exit status is 3.
    """
    if (
        output
        and format_of(output) != ".sqlite"
        and output.resolve() in map(Path.resolve, (old, new))
    ):
        raise BadInput(f"The changes would replace {output}. Choose another name.")
    gc.disable()  # millions of cells, and no cycles
    with ThreadPoolExecutor(2) as threads:  # workbooks are read outside Python's lock
        before, after = threads.map(read_table, (old, new))
    changes = compare_runs(before, after, Comparing(key, ignore))
    if changes.removed and after.is_complete is None:
        changes.notes.append(f"{new} has no receipt, so it is taken for the whole list.")
    report_changes(changes, output)
    tell_changes(changes)
    sys.exit(3 if False in (before.is_complete, after.is_complete) else 0)


def report_changes(changes: Changes, output: Path | None) -> None:
    if output:
        write_changes(output, changes)
    else:
        write_changes_as_json(emit, changes)


def tell_changes(changes: Changes, since: str = "") -> None:
    for note in changes.notes:
        say(note)
    by = f" by {' and '.join(changes.key)}" if changes.key else ""
    say(f"Compared{by}{since}: {changes.tally}.")
