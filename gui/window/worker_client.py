"""The window's line to the worker process, which holds the page and does all heavy analysis."""

from collections.abc import Callable, Hashable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from core.page.capture import Capture
from core.workspace.queries.analysis import Analyses, PageInfo, PageSource
from core.workspace.worker import PageWorker
from gui.window.tasks import Failed, Lane, Tasks


class Query(NamedTuple):
    call: tuple[Any, ...]  # a function and its arguments
    then: Callable[[Any], object]
    failed: Failed


class WorkerClient(QObject):
    """Sends one query at a time, in order.

    An answer is dropped once the document has been left, or its channel has been asked again. A
    new capture of the same document waits until every query about the last one is answered.
    """

    page_loaded = Signal(PageInfo)
    page_failed = Signal(str)
    busy_changed = Signal(bool)

    def __init__(self, tasks: Tasks, selected: Callable[[], tuple[int, ...]]) -> None:
        super().__init__(tasks)
        self._tasks, self._selected, self._worker = tasks, selected, PageWorker()
        self._waiting: dict[Hashable, Query] = {}
        self._channel: Hashable = None  # of the query that is running
        self._is_stale = self.is_suspended = False
        self._numbers = count()
        self.page: PageSource | None = None
        self._next_page: PageSource | None = None

    @property
    def is_busy(self) -> bool:
        return self._channel is not None

    def load(self, content: Capture | Path) -> None:
        self._next_page = PageSource(next(self._numbers), content)
        self._send_next()

    def drop_page(self) -> None:
        self._waiting.clear()
        self._is_stale, self.page, self._next_page = True, None, None

    def suspend(self) -> None:
        """Its tab has gone behind another, whose panels would take the answers for their own."""
        self._waiting.clear()
        self._is_stale = self.is_suspended = True

    def resume(self) -> None:
        self.is_suspended = False
        self._send_next()

    def ask(self, channel: Hashable, query: Query) -> None:
        if self.page:  # or else the node ids that it names are of a page that has gone
            self._is_stale |= channel == self._channel
            call = Analyses.query, self.page.number, *query.call
            self._waiting[channel] = query._replace(call=call)
            self._send_next()

    def close(self) -> None:
        self.suspend()
        self.drop_page()
        self._worker.close()

    def _hand_over(self, page: PageSource) -> Query:
        def end(tell: Callable[[Any], object], news: object) -> None:
            if self._next_page is page:
                self._next_page = None
            tell(news)

        def loaded(info: PageInfo) -> None:
            if not self._waiting:  # or else it is handed over again, after them
                self.page = page
                end(self.page_loaded.emit, info)

        call = Analyses.load, page, self.page.number if self.page else None, self._selected()
        return Query(call, loaded, partial(end, self.page_failed.emit))

    def _send_next(self) -> None:
        if self.is_suspended:
            return
        if self._waiting and not self.is_busy:
            channel = next(iter(self._waiting))
            self._send(channel, self._waiting.pop(channel))
        elif self._next_page and not self.is_busy:
            self._send(Analyses.load, self._hand_over(self._next_page))
        self.busy_changed.emit(self.is_busy)

    def _send(self, channel: Hashable, query: Query) -> None:
        self._channel, self._is_stale = channel, False
        then, failed = partial(self._finish, query.then), partial(self._finish, query.failed)
        work = partial(self._worker.call, self.page, *query.call)
        self._tasks.run(Lane.ANALYSIS, work, then, failed)

    def _finish(self, handler: Callable[[Any], object], outcome: object) -> None:
        try:
            if not self._is_stale:
                handler(outcome)
        finally:
            self._channel = None
            self._send_next()
