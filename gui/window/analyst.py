"""The window's line to its worker process, which holds the page and does all heavy thinking."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.errors import PagelensError
from core.jobs.pages import WORKER_DIED, start_worker
from core.jobs.study import consult, take_up
from core.page.capture import Capture
from gui.browser.dispatch import Dispatcher

_PAGE = "page"


class _Question(NamedTuple):
    call: tuple[Any, ...]
    then: Callable[[Any], object]
    failed: Callable[[str], object]


class Analyst(QObject):
    """Asks one question at a time, in order. A stale answer is dropped.

    An answer is stale once the page has changed, or its channel has been asked again.
    """

    busy_changed = Signal(bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._dispatcher = Dispatcher(self)
        self._waiting: dict[Hashable, _Question] = {}
        self._running: tuple[Hashable, _Question] | None = None
        self._is_stale = self._has_page = self._is_closed = False
        self._source: Capture | Path | None = None
        self._retried: _Question | None = None
        self._worker = start_worker()

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    def warm_up(self, *functions: Callable[..., object]) -> None:
        """Have the worker import these functions' modules before they are needed."""
        self._worker.submit(id, (take_up, *functions))

    def take_up(
        self,
        source: Capture | Path,
        is_new: bool,
        selected: tuple[int, ...],
        then: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        self.drop_page()
        self._source = source
        self._waiting[_PAGE] = _Question((take_up, source, is_new, selected), then, failed)
        self._next()

    def drop_page(self) -> None:
        self._waiting.clear()
        self._is_stale, self._has_page, self._source = True, False, None

    def ask(
        self,
        channel: Hashable,
        call: tuple[Any, ...],
        then: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        if not self._has_page:  # whatever node ids it names are of a page that has gone
            return
        if self._running and self._running[0] == channel:
            self._is_stale = True
        self._waiting[channel] = _Question((consult, *call), then, failed)
        self._next()

    def close(self) -> None:
        self._is_closed = True
        for process in list(self._worker._processes.values()):  # public only from Python 3.14
            process.kill()
        self._worker.shutdown(cancel_futures=True)

    def _next(self) -> None:
        if self._running or self._is_closed:
            return
        if self._waiting:
            channel = next(iter(self._waiting))
            self._running = channel, self._waiting.pop(channel)
            self._is_stale = False
            outcome: Future[Any] = Future()
            try:
                outcome = self._worker.submit(*self._running[1].call)
            except BrokenProcessPool as error:
                outcome.set_exception(error)
            outcome.add_done_callback(
                lambda done: self._dispatcher.post(lambda: self._finish(done))
            )
        self.busy_changed.emit(self.is_busy)

    def _finish(self, outcome: Future[Any]) -> None:
        if self._is_closed or self._running is None:
            return
        (channel, question), self._running = self._running, None
        error = outcome.exception()
        try:
            if isinstance(error, BrokenProcessPool):
                self._restart(channel, question)
            elif self._is_stale:
                pass
            elif error is None:
                self._has_page |= channel == _PAGE
                question.then(outcome.result())
            elif isinstance(error, PagelensError):
                question.failed(str(error))
            else:
                question.failed(f"The analysis failed ({type(error).__name__}: {error}).")
        finally:
            self._next()

    def _restart(self, channel: Hashable, question: _Question) -> None:
        """Give a new worker the page and the question; give up on one that kills it twice."""
        self._worker = start_worker()
        if question is self._retried:
            question.failed(WORKER_DIED)
        elif not self._is_stale:
            self._retried = question
            self._waiting = {channel: question} | self._waiting
        if self._has_page and self._source is not None:
            self._worker.submit(take_up, self._source, True, ())
