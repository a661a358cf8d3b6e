"""A collect job in a thread of its own: in the page on show, with details in hidden tabs."""

import time
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QEventLoop, QObject, Signal
from PySide6.QtWebEngineCore import QWebEngineProfile

from core.errors import PagelensError
from core.jobs.collect.collection import Collection
from core.jobs.collect.job import CollectJob
from core.jobs.collect.plan import Limits, Plan
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.jobs.worker import Worker
from core.page.tab import TabOptions
from core.table.table import Record, Table
from gui.browser.dispatch import Dispatcher
from gui.browser.follower import LOADS_PER_CLEAN_UP, Follower
from gui.browser.headless import HeadlessBrowser

T = TypeVar("T")
_SHOW_EVERY = 0.3  # seconds


class Run(QObject):
    """One job, from its first page over any number of stops and resumptions."""

    progressed = Signal()  # `table` and `receipt` have changed
    ended = Signal(str)  # with the fault, if there was one

    def __init__(
        self, store: JobStore, follower: Follower, profile: QWebEngineProfile, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._store, self._follower = store, follower
        self._hidden = HeadlessBrowser(profile)
        self._dispatcher = Dispatcher(self)
        self._job: CollectJob | None = None
        self._worker: Worker | None = None
        self._last_row = 0
        self._next_showing = 0.0
        self.is_busy = False
        self.plan = store.get("plan", Plan) or Plan()
        self.table = Table([], [])
        self.receipt = Receipt()
        self.language = ""

    @property
    def path(self) -> Path:
        return self._store.path

    def start(self, plan: Plan, limits: Limits, options: TabOptions, is_open: bool) -> None:
        """With `is_open` the page on show is the list: at its start, or where it was stopped."""
        self.plan = plan
        self._hidden.stopping.clear()
        self._in_thread(lambda: self._collect(limits, options, is_open))

    def load(self) -> None:
        """Show what an earlier run has stored."""
        self._in_thread(lambda: None)

    def stop(self) -> None:
        if self.is_busy:
            self._hidden.stopping.set()
            self._follower.tab.connection.stopping.set()

    def close(self) -> None:
        if self.is_busy:
            # The thread needs this one's events to close its tabs.
            waiting = QEventLoop()
            self.ended.connect(waiting.quit)
            self.stop()
            waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self._store.close()
        self.deleteLater()

    def _in_thread(self, work: Callable[[], object]) -> None:
        def run() -> None:
            fault = "The job stopped unexpectedly."
            try:
                try:
                    work()
                finally:
                    self._show(None, whole=True)
                fault = ""
            except PagelensError as error:
                fault = str(error)
            finally:
                self._dispatcher.post(lambda: self._end(fault))

        self.is_busy = True
        Thread(target=run, daemon=True).start()

    def _collect(self, limits: Limits, options: TabOptions, is_open: bool) -> None:
        with Worker() as self._worker:
            if self._job is None or (self._job.plan, self._job.limits) != (self.plan, limits):
                is_open &= self._job is None
                self._job = CollectJob(self._store, self.plan, limits, self._report, self._compute)
            with self._follower.lent() as tab:
                if self._hidden.stopping.is_set():  # Stop came before the tab was ours
                    tab.connection.stopping.set()
                self._job.walk_list(tab, tab.connection.stopping, is_open)
            self._job.read_details(self._hidden, options)

    def _compute(self, function: Callable[..., T], /, *args: object) -> T:
        assert self._worker
        return self._worker(function, *args)

    def _report(self, receipt: Receipt) -> None:
        if receipt.pages % LOADS_PER_CLEAN_UP == 0 and not receipt.detail_pages:
            # The renderer keeps megabytes of each page that it has left, until it is told not to.
            self._follower.tab.connection.send("HeapProfiler.collectGarbage")
        if (began := time.monotonic()) >= self._next_showing:
            self._show(receipt, whole=receipt.detail_pages > 0)
            self._next_showing = began + max(_SHOW_EVERY, 10 * (time.monotonic() - began))

    def _show(self, receipt: Receipt | None, whole: bool) -> None:
        """Hand the interface the rows that it lacks or, since rows can change, all of them."""
        rows, records = Collection(self._store, with_sources=True), []
        # Where and when a row was read is there for whoever switches these columns on.
        columns = rows.fields[:-2] + [replace(one, enabled=False) for one in rows.fields[-2:]]
        self._last_row = 0 if whole else self._last_row
        for self._last_row, values in rows.after(self._last_row):  # noqa: B020
            records.append(Record((), values, {}))

        def take() -> None:
            kept = [] if whole else self.table.records
            kept += records
            self.table, self.receipt = Table(columns, kept), receipt or rows.receipt
            self.language = rows.language
            self.progressed.emit()

        self._dispatcher.post(take)

    def _end(self, fault: str) -> None:
        self.is_busy = False
        self.ended.emit(fault)
