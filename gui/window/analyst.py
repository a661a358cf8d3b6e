"""The window's line to its worker process, which holds the page and does all heavy thinking."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.errors import PagelensError
from core.jobs.worker import WORKER_DIED, start_worker
from core.page.capture import Capture
from core.workspace.queries.analysis import PageInfo, consult, take_up
from gui.browser.dispatch import Dispatcher

_PAGE = object()  # the channel on which pages are handed over


class _Question(NamedTuple):
    call: tuple[Any, ...]
    then: Callable[[Any], object]
    failed: Callable[[str], object]


class _Page(NamedTuple):
    number: int
    source: Capture | Path


class Analyst(QObject):
    """Asks one question at a time, in order.

    An answer is dropped once the document has been left, or its channel has been asked again. A
    new capture of the same document waits until every question about the last one is answered.
    """

    page_changed = Signal(PageInfo)
    page_failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject, selected: Callable[[], tuple[int, ...]]) -> None:
        super().__init__(parent)
        self._selected = selected
        self._dispatcher = Dispatcher(self)
        self._waiting: dict[Hashable, _Question] = {}
        self._running: tuple[Hashable, _Question] | None = None
        self._is_stale = self._is_closed = self._has_retried = False
        self._numbers = count()
        self._page: _Page | None = None
        self._next_page: _Page | None = None
        self._worker = start_worker()

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def warm_up(self, *functions: Callable[..., object]) -> None:
        """Have the worker import these functions' modules before they are needed."""
        self._worker.submit(id, (take_up, *functions))

    def take_up(self, source: Capture | Path) -> None:
        self._next_page = _Page(next(self._numbers), source)
        self._next()

    def drop_page(self) -> None:
        self._waiting.clear()
        self._is_stale, self._page, self._next_page = True, None, None

    def ask(
        self,
        channel: Hashable,
        call: tuple[Any, ...],
        then: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        if self._page is None:  # whatever node ids it names are of a page that has gone
            return
        if self._running and self._running[0] == channel:
            self._is_stale = True
        self._waiting[channel] = _Question((consult, self._page.number, *call), then, failed)
        self._next()

    def close(self) -> None:
        self._is_closed = True
        for process in list(self._worker._processes.values()):  # public only from Python 3.14
            process.kill()
        self._worker.shutdown(cancel_futures=True)

    def _hand_over(self, page: _Page) -> _Question:
        def studied(info: PageInfo) -> None:
            if not self._waiting:  # or else it is handed over again, after them
                self._page = page
                forget()
                self.page_changed.emit(info)

        def failed(message: str) -> None:
            forget()
            self.page_failed.emit(message)

        def forget() -> None:
            if self._next_page is page:
                self._next_page = None

        follows = self._page.number if self._page else None
        return _Question((take_up, *page, follows, self._selected()), studied, failed)

    def _next(self) -> None:
        if self._running or self._is_closed:
            return
        if self._waiting:
            channel = next(iter(self._waiting))
            self._start(channel, self._waiting.pop(channel))
        elif self._next_page:
            self._start(_PAGE, self._hand_over(self._next_page))
        self.busy_changed.emit(self.is_busy)

    def _start(self, channel: Hashable, question: _Question) -> None:
        self._running, self._is_stale = (channel, question), False
        outcome: Future[Any] = Future()
        try:
            outcome = self._worker.submit(*question.call)
        except BrokenProcessPool as error:
            outcome.set_exception(error)
        outcome.add_done_callback(lambda done: self._dispatcher.post(lambda: self._finish(done)))

    def _finish(self, outcome: Future[Any]) -> None:
        if self._is_closed or self._running is None:
            return
        channel, question = self._running
        error = outcome.exception()
        if isinstance(error, BrokenProcessPool):
            self._restart()
            if not (self._is_stale or self._has_retried):  # give up on what kills it twice
                self._has_retried = True
                self._start(channel, question)
                return
        self._has_retried = False
        try:
            if self._is_stale:
                pass
            elif error is None:
                question.then(outcome.result())
            else:
                question.failed(_in_words(error))
        finally:
            self._running = None
            self._next()

    def _restart(self) -> None:
        self._worker = start_worker()
        if self._page:
            self._worker.submit(take_up, *self._page, None, ())


def _in_words(error: BaseException) -> str:
    if isinstance(error, BrokenProcessPool):
        return WORKER_DIED
    if isinstance(error, PagelensError):
        return str(error)
    return f"The analysis failed ({type(error).__name__}: {error})."
