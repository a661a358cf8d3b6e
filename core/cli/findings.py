"""The options of the commands that write a report."""

from collections.abc import Iterable
from pathlib import Path

import click

from core.cli.options import FILE, Command
from core.cli.output import Output
from core.cli.terminal import say
from core.export.report.file import format_of
from core.export.report.kinds import Kind, parse_kinds

FOUND = 4  # the exit status when there is a finding of a kind that --fail-on names


def findings_options(command: Command) -> Command:
    """The command receives `findings`, a path that can be written, and `fail_on`, a set."""
    command = click.option(
        "--fail-on",
        multiple=True,
        metavar="KINDS",
        callback=lambda _context, _option, names: parse_kinds(names),
        help=f"Exit with {FOUND} on such findings: errors, warnings, or kinds such as soft-404.",
    )(command)
    return click.option(
        "--findings",
        type=FILE,
        callback=lambda _context, _option, path: path and _check_writable(path),
        help="Write the report here: .html, .xlsx, .csv, .json or .jsonl.",
    )(command)


strings_option = click.option(
    "--strings",
    "tables",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Check the text against this string table, or a folder of them. May be repeated.",
)


def judge_findings(found: Iterable[Kind], fail_on: frozenset[Kind], status: int) -> int:
    """The exit status, given the one that the command would have without --fail-on."""
    if failing := fail_on.intersection(found):
        say(f"Failing on {', '.join(kind.slug for kind in Kind if kind in failing)}.")
        return FOUND
    return status


def _check_writable(path: Path) -> Path:
    Output(path, text_suffix=format_of(path))
    return path
