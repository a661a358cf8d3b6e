"""Runs one analysis over many sources, rendering the next pages while the last is analysed."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, nullcontext
from queue import SimpleQueue
from typing import TypeVar

from core.errors import PageError
from core.jobs.worker import Compute, Worker, in_this_process
from core.page.archive import load_snapshot
from core.page.capture import Capture
from core.page.snapshot import Snapshot
from core.page.source import locate
from core.page.tab import Browser, Tab, TabOptions

T = TypeVar("T")
Analysis = Callable[[Snapshot], T]  # it goes to another process, so it must be picklable
Look = Callable[[Tab], Capture | Snapshot]
# With fewer sources than these, starting another process costs more than it saves.
WORKER_FROM = 4
SECOND_TAB_FROM = 12
AHEAD = 6  # pages that may be under way or waiting to be written


def capture(tab: Tab) -> Capture:
    return tab.capture()


def compute_for(
    sources: Sequence[str], analysis: Analysis[T], look: Look
) -> AbstractContextManager[Compute]:
    """Enter it before the browser starts, so that a worker gets ready on another core."""
    is_worthwhile = len(sources) >= WORKER_FROM and look is capture
    return Worker(analysis) if is_worthwhile else nullcontext(in_this_process)


def analyse_each(
    browser: Browser,
    sources: Sequence[str],
    options: TabOptions,
    analysis: Analysis[T],
    look: Look = capture,
    compute: Compute = in_this_process,
) -> Generator[T | PageError, None, None]:
    """For each source, in order, its result or what went wrong with it."""
    tabs: SimpleQueue[Tab] = SimpleQueue()

    def work(text: str) -> T | PageError:
        try:
            page = _render(tabs, text, look)
            if isinstance(page, Snapshot):  # too slow to send
                return analysis(page)
            result: T = compute(_analyse, analysis, page)
            return result
        except PageError as error:
            return error

    with ExitStack() as stack:
        for _ in range(2 if len(sources) >= SECOND_TAB_FROM else 1):
            tabs.put(stack.enter_context(browser.tab(options)))
        threads = ThreadPoolExecutor(AHEAD)
        stack.callback(threads.shutdown, cancel_futures=True)
        pending: deque[Future[T | PageError]] = deque()
        for source in sources:
            pending.append(threads.submit(work, source))
            if len(pending) == AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _render(tabs: SimpleQueue[Tab], text: str, look: Look) -> Capture | Snapshot:
    source = locate(text)
    if source.path and source.is_snapshot:
        return load_snapshot(source.path)
    tab = tabs.get()
    try:
        tab.open(source.url)
        return look(tab)
    finally:
        tabs.put(tab)


def _analyse(analysis: Analysis[T], page: Capture) -> T:
    return analysis(page.snapshot())
