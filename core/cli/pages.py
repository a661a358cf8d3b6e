"""The common course of the commands that read pages: sources in, one result for each out."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn, TypeVar

import click

from core.cli.app import Host
from core.cli.output import Output
from core.files import MAX_FILE_BYTES, write_bytes
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task, run_pages
from core.jobs.worker import Worker, in_this_process
from core.page.source import is_file
from core.page.tab import Browser, TabOptions

T = TypeVar("T")

# With fewer sources than these, starting another process or tab costs more than it saves.
_WORKER_FROM = 4
_SECOND_TAB_FROM = 12


def read_sources(
    sources: Sequence[str],
    task: Task,
    profile: bool,
    consume: Callable[[Iterator[PageResult]], T],
    at_end: Callable[[Browser], object] = lambda browser: None,
) -> T:
    """Start a browser, and hand the results to `consume` as they come."""
    is_worthwhile = len(sources) >= _WORKER_FROM and not task.capture
    # The worker starts first, to get ready on another core while the browser does.
    with (
        Worker(task.analyse) if is_worthwhile else nullcontext(in_this_process) as compute,
        standard_input_saved(sources) as openable,
    ):

        def job(browser: Browser) -> T:
            with closing(run_pages(browser, openable, task, compute)) as results:
                consumed = consume(results)
            at_end(browser)
            return consumed

        host: Host = click.get_current_context().obj
        return host.launch(job, profile, needs_network(sources, task.options))


def print_pages(sources: Sequence[str], task: Task, profile: bool, output: Output) -> NoReturn:
    """Write a result for each source, and exit with the status that they add up to."""
    sys.exit(read_sources(sources, task, profile, partial(output.write_pages, sources)))


def tabs_for(sources: Sequence[str]) -> int:
    return 2 if len(sources) >= _SECOND_TAB_FROM else 1


def needs_network(sources: Sequence[str], options: TabOptions) -> bool:
    return options.online or not all(
        s == "-" or s.startswith("file:") or is_file(s) for s in sources
    )


@contextmanager
def standard_input_saved(sources: Sequence[str]) -> Iterator[list[str]]:
    """The sources, with a temporary file in place of "-"."""
    if "-" not in sources:
        yield list(sources)
        return
    with TemporaryDirectory(prefix="pagelens-") as folder:
        page = Path(folder, "stdin.html")
        write_bytes(page, sys.stdin.buffer.read(MAX_FILE_BYTES + 1))
        yield [str(page) if source == "-" else source for source in sources]
