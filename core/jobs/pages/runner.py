"""The one runner for many pages. Whatever goes wrong with a page is that page's failure."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, nullcontext
from itertools import islice
from queue import SimpleQueue
from threading import Semaphore

from msgspec import Struct
from msgspec.structs import replace

from core.errors import Cancelled, PageError
from core.jobs.columns import timestamp
from core.jobs.error_pages import find_substitute
from core.jobs.haste import Approach, Haste
from core.jobs.pages.result import PageResult
from core.jobs.receipt import Failure
from core.jobs.worker import Compute, in_this_process
from core.net.throttle import Throttle
from core.page.archive import load_snapshot
from core.page.capture import Capture
from core.page.passwords import trying_alone
from core.page.responses import ResponseReader
from core.page.source import Source, locate
from core.page.tab import Browser, Tab, TabOptions
from core.text.page_text import PageText

TABS = 3
_AHEAD = 4  # pages that may be loaded and waiting for their analysis
_MOST_HELD = 30  # results that wait for an earlier, slower one


class Task(Struct, frozen=True):
    """It goes to other processes, so its functions must be picklable."""

    analyse: Callable[[PageText], PageResult]
    options: TabOptions
    tabs: int = TABS
    delay: float | None = None
    capture: Callable[[Tab], PageText] | None = None  # in place of a plain capture
    illustrate: Callable[[Tab, PageResult], PageResult] | None = None  # while the page is on show
    with_data: bool = False  # a plain capture carries the JSON that the page fetched
    expects_records: bool = False  # so a page that stands in for the one asked for is a failure
    is_long_run: bool = False  # failed pages are retried, and results come as they are ready
    may_hurry: bool = True  # in a long run


def run_pages(
    browser: Browser,
    sources: Iterable[str],
    task: Task,
    compute: Compute = in_this_process,
    throttle: Throttle | None = None,
    room: Semaphore | None = None,
) -> Generator[PageResult, None, None]:
    """A result for each source. The next pages load while the last ones are analysed.

    In a long run, `room` limits the documents that servers are working on to fewer than the tabs.
    """
    turns = throttle or Throttle(task.delay, browser.stopping)
    tabs: SimpleQueue[Tab] = SimpleQueue()
    haste = Haste(trials=TABS, is_off=not task.may_hurry)

    def attempt(source: Source) -> PageResult:
        if source.path and source.is_snapshot:
            return _analyse(task, source, PageText(load_snapshot(source.path)))
        with take_tab(source.url) as tab:
            if task.is_long_run and not (source.path or task.capture or task.illustrate):
                return hurry(tab, source)
            turns.wait_for_turn(source.url)
            tab.skip_pictures(False)
            tab.open(source.url)
            page = capture(tab)
            if task.illustrate:
                return task.illustrate(tab, _analyse(task, source, page))
        is_parsed = isinstance(page, PageText)  # and so too slow to send
        return (in_this_process if is_parsed else compute)(_analyse, task, source, page)

    @contextmanager
    def take_tab(url: str) -> Iterator[Tab]:
        tab = tabs.get()
        try:
            yield tab
            turns.note_answer(url, tab.document_request().seconds)
        finally:
            tabs.put(tab)

    def hurry(tab: Tab, source: Source) -> PageResult:
        def go() -> None:
            with room or nullcontext():
                turns.wait_for_turn(source.url)
                tab.request(source.url)()

        def look() -> PageResult:
            try:
                return compute(_analyse, task, source, capture(tab))
            except PageError:  # what is wrong with it shows once it has settled
                return PageResult()

        def wait() -> PageResult:
            tab.settle()
            tab.sweep()
            return compute(_analyse, task, source, capture(tab))

        way = Approach(go, look, wait, lambda it: it.rows, _is_whole)
        with trying_alone(source.url):
            result = haste.read(tab, way)
        return replace(result, warning=haste.take_doubt() or result.warning)

    def capture(tab: Tab) -> Capture | PageText:
        if task.capture:
            return task.capture(tab)
        return ResponseReader(tab).attach(tab.capture()) if task.with_data else tab.capture()

    def visit(text: str) -> PageResult:
        try:
            source = locate(text)
            is_retried = task.is_long_run and source.path is None
            result = (
                turns.retry(source.url, lambda: attempt(source)) if is_retried else attempt(source)
            )
        except Cancelled:
            raise
        except Exception as error:
            result = PageResult(failure=Failure.of(text, error))
        return replace(result, url=text, time=timestamp())

    with ExitStack() as stack:
        waiting = iter(sources)
        first = list(islice(waiting, task.tabs + (_AHEAD if task.is_long_run else _MOST_HELD)))
        for _ in first[: task.tabs]:
            tabs.put(stack.enter_context(browser.tab(task.options)))
        threads = stack.enter_context(ThreadPoolExecutor(task.tabs + _AHEAD))
        stack.callback(threads.shutdown, cancel_futures=True)
        pending: list[Future[PageResult]] = [threads.submit(visit, text) for text in first]
        while pending:
            ready = (
                wait(pending, return_when=FIRST_COMPLETED).done if task.is_long_run else pending[:1]
            )
            for future in ready:
                pending.remove(future)
                yield future.result()
                pending += [threads.submit(visit, text) for text in islice(waiting, 1)]


def _is_whole(result: PageResult) -> bool:
    names = (column.name for column in result.columns if column.enabled)
    has_all = all(any(row.get(name) for row in result.rows) for name in names)
    return result.has_values and has_all and not (result.warning or result.is_slight)


def _analyse(task: Task, source: Source, taken: Capture | PageText) -> PageResult:
    page_text = PageText(taken.snapshot()) if isinstance(taken, Capture) else taken
    page, result = page_text.page, task.analyse(page_text)
    if task.expects_records and not source.path:
        # One field that is found proves little: an error page has a heading too.
        has_all = bool(result.rows) and len(result.rows[0]) > 1 and all(result.rows[0].values())
        has_any, has_all = (
            result.has_values and not result.is_slight,
            has_all and not result.is_inferred,
        )
        if error := find_substitute(source.url, page_text, has_any, has_all):
            raise error
    warning = " ".join(filter(None, [result.warning, *page.notes.gaps]))
    return replace(result, language=page.language, warning=warning)
