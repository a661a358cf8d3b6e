"""A collect job on a thread of its own: in one of the tabs, helped by hidden ones."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QEventLoop

from core.jobs.collect.collection import Collection
from core.jobs.collect.job import CollectJob
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.tab_ring import TabRing
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.jobs.worker import Worker
from core.page.tab import TabOptions
from core.table.table import Record, Table
from core.workspace.draft import Draft, Edits
from core.workspace.history import EXPORTED
from core.workspace.run import Run
from core.workspace.state import Activity
from gui.browser.headless import HeadlessBrowser
from gui.window.session import Session
from gui.window.tasks import Lane

T = TypeVar("T")
_SHOW_EVERY = 0.3  # seconds


class CollectController:
    """One job, over any number of stops and resumptions. Only its lane touches the store."""

    def __init__(self, session: Session, store: JobStore, run: Run | None) -> None:
        """Without a `run`, it is the one that the store holds."""
        self._session, self._store, self._watcher = session, store, session.watcher
        self._queue = partial(session.tasks.run, Lane.COLLECT)
        self._hidden = HeadlessBrowser(session.tabs.profile)
        self._job: CollectJob | None = None
        self._ring: TabRing | None = None
        self._worker: Worker | None = None
        self._last_row, self._next_showing = 0, 0.0
        self.path, plan = store.path, store.get("plan", Plan) or Plan()
        self.run = run or Run(plan, Draft(plan.recipe), is_exported=bool(store.get(EXPORTED, bool)))
        if run is None:
            self._queue(self._publish)

    def start(self, limits: Limits, is_open: bool, then: Callable[[str], object]) -> None:
        """With `is_open` the page on show is the list: at its start, or where it was stopped.

        `then` gets the fault, if there was one.
        """
        self._hidden.stopping.clear()
        plan = replace(self.run.plan, offers_data=True)
        options, self._watcher = self._session.tab_options, self._session.watcher
        settings = replace(options.settings, language=plan.recipe.language)
        options = replace(options, settings=settings.or_language(options.settings.language))
        self._watcher.tab.apply_settings(options.settings)
        work = partial(self._collect, plan, limits, options, is_open)
        self._queue(work, lambda _: then(""), then)

    def stop(self) -> None:
        self._hidden.stopping.set()
        self._watcher.tab.connection.stopping.set()

    def keep_edits(self, edits: Edits) -> None:
        def store() -> None:
            if plan := self._store.get("plan", Plan):
                recipe = replace(plan.recipe, columns=edits.columns, cleanup=edits.cleanup)
                self._store.put("plan", replace(plan, recipe=recipe))

        self._queue(store, channel=self)

    def keep_exported(self) -> None:
        self._queue(partial(self._store.put, EXPORTED, self.run.is_exported))

    def close(self) -> None:
        if self._session.workspace.activity is Activity.COLLECTING:
            waiting = QEventLoop()  # the job needs this thread's events to close its tabs
            self.stop()
            self._queue(lambda: None, lambda _: waiting.quit())
            waiting.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        self._queue(self._store.close)

    def _collect(self, plan: Plan, limits: Limits, options: TabOptions, is_open: bool) -> None:
        try:
            with Worker() as self._worker:
                job = self._job
                if not (job and job.plan.is_same_job(plan) and job.limits == limits):
                    is_open &= job is None
                    job = self._job = CollectJob(
                        self._store, plan, limits, self._report, self._compute
                    )
                job.run(self._hidden, options, partial(self._walk, job, options, is_open))
        finally:
            self._publish()

    def _walk(self, job: CollectJob, options: TabOptions, is_open: bool) -> None:
        with self._watcher.borrow() as tab:
            if self._hidden.stopping.is_set():  # Stop came before the tab was ours
                tab.connection.stopping.set()
            if not (is_open and self._ring):
                self._ring = TabRing(tab, partial(self._hidden.tab, options))
            with closing(self._ring) as ring:
                try:
                    job.walk_list(ring, tab.connection.stopping, is_open)
                finally:
                    ring.bring_home()

    def _compute(self, function: Callable[..., T], /, *args: object) -> T:
        assert self._worker
        return self._worker(function, *args)

    def _report(self, receipt: Receipt) -> None:
        if (began := time.monotonic()) >= self._next_showing:
            self._publish(receipt, whole=receipt.detail_pages > 0)
            self._next_showing = began + max(_SHOW_EVERY, 10 * (time.monotonic() - began))

    def _publish(self, receipt: Receipt | None = None, whole: bool = True) -> None:
        """Hand the window the rows that it lacks or, since rows can change, all of them."""
        rows, records, run = Collection(self._store), [], self.run
        self._last_row = 0 if whole else self._last_row
        for self._last_row, values in rows.after(self._last_row):  # noqa: B020
            records.append(Record((), values, {}))

        def take() -> None:
            run.table = Table(rows.fields, records if whole else run.table.records + records)
            run.receipt, run.language = receipt or rows.receipt, rows.language
            self._session.changed.emit()

        self._session.tasks.post(take)
