"""Runs one analysis over many sources, rendering the next page while the last is analysed."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from typing import TypeVar

from core.errors import PageError, PagelensError
from core.jobs.worker import WORKER_DIED, start_worker
from core.page.archive import load_snapshot
from core.page.capture import Capture
from core.page.snapshot import Snapshot
from core.page.source import locate
from core.page.tab import Browser, Tab, TabOptions

T = TypeVar("T")
Analysis = Callable[[Snapshot], T]  # it goes to another process, so it must be picklable
Look = Callable[[Tab], Capture | Snapshot]
POOL_FROM = 4  # sources; for fewer, starting a process costs more than it saves


def capture(tab: Tab) -> Capture:
    return tab.capture()


def analyse_each(
    browser: Browser,
    sources: Sequence[str],
    options: TabOptions,
    analysis: Analysis[T],
    look: Look = capture,
) -> Generator[T | PagelensError, None, None]:
    """For each source, in order, its result or what went wrong with it."""
    with ExitStack() as stack:
        worker = stack.enter_context(start_worker()) if len(sources) >= POOL_FROM else None
        if worker:
            worker.submit(id, analysis)  # it imports the analysis while the first page loads
        tab = stack.enter_context(browser.tab(options))
        pending: deque[Future[T]] = deque()
        for source in sources:
            outcome: Future[T] = Future()
            try:
                page = _render(tab, source, look)
                if worker and isinstance(page, Capture):
                    outcome = worker.submit(_analyse, analysis, page)
                else:
                    outcome.set_result(_analyse(analysis, page))
            except BrokenProcessPool as error:
                outcome.set_exception(error)
                worker = None
            except PageError as error:
                outcome.set_exception(error)
            pending.append(outcome)
            while pending and (pending[0].done() or len(pending) > 8):
                yield _result(pending.popleft())
        yield from map(_result, pending)


def _render(tab: Tab, text: str, look: Look) -> Capture | Snapshot:
    source = locate(text)
    if source.path and source.is_snapshot:
        return load_snapshot(source.path)
    tab.open(source.url)
    return look(tab)


def _analyse(analysis: Analysis[T], page: Capture | Snapshot) -> T:
    return analysis(page.snapshot() if isinstance(page, Capture) else page)


def _result(outcome: Future[T]) -> T | PagelensError:
    try:
        return outcome.result()
    except BrokenProcessPool:
        return PageError(WORKER_DIED)
    except PageError as error:
        return error
