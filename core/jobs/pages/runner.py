"""Reading many pages in the same way, several at a time. One bad page never stops the rest."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue

from msgspec import Struct

from core.errors import PageError
from core.jobs.blockers import gate_on, was_diverted
from core.jobs.columns import timestamp
from core.jobs.pages.visits import Outcome
from core.jobs.worker import Compute, in_this_process
from core.net.throttle import Pace
from core.page.archive import load_snapshot
from core.page.capture import Capture
from core.page.snapshot import Snapshot
from core.page.source import locate
from core.page.tab import Browser, Tab, TabOptions
from core.table.table import Column, Row

TABS = 3


class Found(Struct, frozen=True):
    columns: list[Column]
    rows: list[Row]
    warning: str = ""  # why they are suspect


Read = Callable[[Snapshot], Found]  # it goes to other processes, so it must be picklable


class Task(Struct, frozen=True):
    read: Read
    options: TabOptions
    tabs: int = TABS
    delay: float | None = None


def read_pages(
    browser: Browser, urls: Sequence[str], task: Task, compute: Compute = in_this_process
) -> Generator[Outcome, None, None]:
    """An outcome for each URL, as each is finished."""
    waiting = deque(urls)
    finished: SimpleQueue[Outcome | Future[None]] = SimpleQueue()
    pace = Pace(task.delay, browser.stopping)

    def work() -> None:
        with browser.tab(task.options) as tab:
            while (url := _take(waiting)) is not None:
                finished.put(_visit(tab, url, task.read, pace, compute))

    working = min(task.tabs, len(urls))
    with ThreadPoolExecutor(task.tabs) as threads:
        for _ in range(working):
            threads.submit(work).add_done_callback(finished.put)
        try:
            while working:
                if isinstance(result := finished.get(), Outcome):
                    yield result
                else:
                    working -= 1
                    result.result()
        finally:
            waiting.clear()


def _take(waiting: deque[str]) -> str | None:
    try:
        return waiting.popleft()
    except IndexError:
        return None


def _visit(tab: Tab, url: str, read: Read, pace: Pace, compute: Compute) -> Outcome:
    try:
        source = locate(url)
        if source.path and source.is_snapshot:
            return _outcome(url, read, load_snapshot(source.path))
        pace.wait_for_turn(source.url)
        tab.open(source.url)
        return compute(_outcome, url, read, tab.capture())
    except PageError as error:
        return Outcome(url, timestamp(), str(error))


def _outcome(url: str, read: Read, taken: Capture | Snapshot) -> Outcome:
    page = taken.snapshot() if isinstance(taken, Capture) else taken
    found = read(page)
    has_values = any(any(row.values()) for row in found.rows)
    if (not has_values or was_diverted(url, page.url)) and (gate := gate_on(page)):
        raise PageError(gate)
    return Outcome(url, timestamp(), "", found.columns, found.rows, found.warning, page.language)
