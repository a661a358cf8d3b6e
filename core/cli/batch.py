"""`extract` over many URLs: in parallel, stored as it goes, here or on a cluster."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
from msgspec import Struct

from core.cli.app import Host
from core.cli.options import Command
from core.cli.pages import Result
from core.cli.runs import check_output, deliver, progress_line, run_options
from core.errors import BadInput, Cancelled
from core.files import read_text
from core.jobs.ordered import Analysis
from core.jobs.pages.rows import BatchRows
from core.jobs.pages.runner import TABS, Found, Task, read_pages
from core.jobs.pages.url_list import read_urls
from core.jobs.pages.visits import Outcome, Visits
from core.jobs.store import open_job
from core.jobs.worker import Worker
from core.page.snapshot import Snapshot
from core.page.tab import Browser, TabOptions


class Batch(Struct, frozen=True):
    urls: Path | None = None
    scheduler: str | None = None
    tabs: int = TABS
    resume: bool = False
    delay: float | None = None
    typed: bool | None = None
    with_source: bool = False


def batch_options(command: Command) -> Command:
    """The command receives `batch`, which is None unless one of these options is given."""

    @click.option(
        "--urls",
        type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
        help="Read the pages that this file lists, into one table.",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Read them on this Dask cluster.")
    @click.option("--tabs", type=click.IntRange(1, 32), default=TABS, help="Pages read at once.")
    @run_options
    @wraps(command)
    def with_batch(*args: Any, **given: Any) -> Any:
        batch = Batch(**{name: given.pop(name) for name in Batch.__struct_fields__})
        return command(*args, batch=None if batch == Batch() else batch, **given)

    return with_batch


def run_batch(
    batch: Batch,
    analysis: Analysis[Result],
    identity: object,
    sources: Sequence[str],
    options: TabOptions,
    profile: bool,
    output: Path | None,
    out_dir: Path | None,
) -> None:
    """`identity` is all that decides what is read from a page; a run resumes only its like."""
    context = click.get_current_context()
    host: Host = context.obj
    if out_dir:
        raise BadInput("A list of URLs gives one table. Use --output in place of --out-dir.")
    if profile and batch.scheduler:
        raise BadInput("--profile cannot go with --scheduler: logins never leave this machine.")
    check_output(output)
    urls = [*sources, *_listed(batch.urls)]
    task = Task(partial(_read, analysis), options, batch.tabs, batch.delay)
    with open_job("extract", (identity, urls), batch.resume) as store:
        visits = Visits(store)
        waiting = visits.plan(urls)
        with progress_line() as show:
            record = partial(_record, visits, len(waiting), show)

            def here(browser: Browser) -> None:
                with Worker() as worker:
                    record(read_pages(browser, waiting, task, worker))

            if batch.scheduler:
                from core.jobs.pages.cluster import read_pages_on_cluster

                record(read_pages_on_cluster(batch.scheduler, host.launch, waiting, task))
            else:
                host.launch(here, profile)
        rows = BatchRows(visits, batch.with_source)
        receipt = rows.receipt()
        status = deliver(output, rows.columns, rows, receipt, batch.typed, rows.language)
        if status != 3:
            store.delete()
    context.exit(status)


def _listed(path: Path | None) -> list[str]:
    if path is None:
        return []
    if str(path) == "-":
        return read_urls(sys.stdin.buffer.read().decode("utf-8-sig", "replace"), "Standard input")
    return read_urls(read_text(path), str(path))


def _read(analysis: Analysis[Result], page: Snapshot) -> Found:
    result = analysis(page)
    return Found(list(result.columns), list(result.rows), result.warning)


def _record(
    visits: Visits,
    total: int,
    show: Callable[[str], None],
    outcomes: Generator[Outcome, None, None],
) -> None:
    with closing(outcomes), suppress(Cancelled, KeyboardInterrupt):  # the receipt tells of it
        for count, outcome in enumerate(outcomes, 1):
            visits.record(outcome)
            show(f"{count:,} of {total:,} pages")
