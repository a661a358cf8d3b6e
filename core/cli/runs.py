"""What the long runs share: `collect`, and `extract` over a list of URLs."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from core.cli.options import Command
from core.cli.terminal import emit, say
from core.errors import PagelensError
from core.export.tables import format_of, shaped, write_json, write_table
from core.jobs.receipt import Receipt
from core.table.table import Column, Row

_FAILURES_TOLD = 10


def run_options(command: Command) -> Command:
    options = (
        click.option("--resume", is_flag=True, help="Go on with this job's unfinished run."),
        click.option(
            "--delay",
            type=click.FloatRange(0, 3600),
            metavar="SECONDS",
            help="Time between requests to a host.  [default: 1; 0 for this machine]",
        ),
        click.option(
            "--typed/--no-typed",
            default=None,
            help="Add numbers, currencies and ISO dates.  [default: in CSV and XLSX]",
        ),
        click.option("--with-source", is_flag=True, help="Add each row's source URL and time."),
    )
    for option in reversed(options):
        command = option(command)
    return command


def check_output(output: Path | None) -> None:
    """Refuse now what would fail after hours of work."""
    if output:
        format_of(output)
        if not output.absolute().parent.is_dir():
            raise PagelensError(f"Cannot write {output}: there is no such folder.")


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that updates one line of a terminal. Elsewhere, as in cron, it is quiet."""
    if not sys.stderr.isatty():
        yield lambda text: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("Opening the page") as status:
        yield lambda text: status.update(Text(text))


def deliver(
    output: Path | None,
    columns: Sequence[Column],
    rows: Iterable[Row],
    receipt: Receipt,
    typed: bool | None,
    language: str,
) -> int:
    """Write the rows, tell the receipt, and return the exit status."""
    about = {"receipt": receipt}
    if not (receipt.rows or receipt.complete):
        pass  # an earlier run's file is worth more than an empty one
    elif output:
        try:
            write_table(output, columns, rows, typed=typed, language=language, about=about)
        except PagelensError as error:
            raise PagelensError(f"{error} The rows are kept: add --resume to get them.") from error
    else:
        write_json(emit, shaped(columns, rows, bool(typed), language)[1], about)
    for failure in receipt.failures[:_FAILURES_TOLD]:
        say(f"{failure.url}: {failure.error}")
    for line in (*receipt.warnings[:_FAILURES_TOLD], f"{receipt.tally}. {receipt.reason}"):
        say(line)
    if receipt.ending == "login":
        say("Get past that page once in the window, then add --profile.")
    if receipt.rows and not receipt.complete:
        say("The run is incomplete. Add --resume to go on with it.")
    return 0 if receipt.complete else 3 if receipt.rows else 1
