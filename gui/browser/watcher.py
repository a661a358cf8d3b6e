"""Keeps up with the page in the window: captures it after each navigation and each change."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from threading import Event, Lock, Thread

from PySide6.QtCore import QObject, QTimer, Signal

from core.errors import Cancelled
from core.logs import explain
from core.page.responses import ResponseReader
from core.page.tab import TabOptions
from gui.browser import faults, readiness
from gui.browser.devtools import ProtocolError
from gui.browser.dispatch import Dispatcher
from gui.browser.readiness import Status
from gui.browser.tab import WebTab
from gui.browser.view import PageView

IDLE_POLL = 0.25
FIRST_LOOK = 1.0  # seconds after which a page that is still loading is captured anyway
RESTLESS = 3.0  # and one that never stops changing
UNRESPONSIVE = 1.5
THAW_DELAY = 50  # milliseconds, for a drawn frame to get from Chromium to the screen


class PageWatcher(QObject):
    captured = Signal(object, bool)  # the Capture, and whether it is of a new document
    arrived = Signal(str)  # a new document is there, though not yet ready
    failed = Signal(str)

    def __init__(self, view: PageView, options: TabOptions) -> None:
        super().__init__(view)
        self.tab = WebTab(
            view.guarded, options, Event(), ("page", "sweep", "controls", "overlay", "reveal")
        )
        self.is_paused = False  # changes are ignored, as while hidden text is revealed
        self._view, self._responses = view, ResponseReader(self.tab)
        self._dispatcher = Dispatcher(self)
        self._wake, self._closed, self._tab_lock = Event(), Event(), Lock()
        self._wanted, self._wish_lock = "", Lock()
        self._document = self._arrival = self._captured_at = self._cost = 0.0
        self._asked_at: float | None = None
        self._changes: list[int] | None = None  # as of the last capture of this document
        self._is_new = True
        self._reported = ""
        self._thaw = QTimer(self, singleShot=True, interval=THAW_DELAY)
        self._thaw.timeout.connect(lambda: view.freeze(False))
        view.loadFinished.connect(self._wake.set)
        view.urlChanged.connect(self._wake.set)
        self._thread = Thread(target=self._watch, daemon=True)
        self._thread.start()

    def open(self, url: str) -> None:
        with self._wish_lock:  # or the interruption could hit the load that it makes way for
            self._wanted = url
            self.interrupt()

    def interrupt(self) -> None:
        """Stop waiting for the page. One that is stuck in a script is closed."""
        connection, asked = self.tab.connection, self._asked_at
        if (
            asked
            and time.monotonic() - asked > UNRESPONSIVE
            and not connection.network.awaits_server()
        ):
            connection.kill_renderer(faults.FROZEN)
        connection.stopping.set()
        self._wake.set()

    def refresh(self) -> None:
        """Capture again, though the page may not have changed."""
        if self._changes is not None:
            self._changes = []

    @contextmanager
    def borrow(self) -> Iterator[WebTab]:
        """The tab, for a job in another thread; the page is not watched meanwhile."""
        with self._tab_lock:
            self.tab.connection.stopping.clear()
            yield self.tab

    @contextmanager
    def frozen(self) -> Iterator[None]:
        """The user sees a still picture meanwhile, and nothing is captured."""
        with self.tab.worlds.turn:
            shown: Future[str] = Future()
            self._dispatcher.post(lambda: self._freeze(shown))
            try:
                with self.tab.step() as deadline:
                    self.tab.connection.wait(shown, deadline)
                yield
                self.tab.everywhere("nextFrame")  # or else the changed page would show for a moment
            finally:
                self._dispatcher.post(self._thaw.start)

    def close(self) -> None:
        self._closed.set()
        self.tab.connection.stopping.set()
        self._wake.set()
        self._thread.join(2)
        self.tab.connection.close()

    def _freeze(self, shown: Future[str]) -> None:
        if not self._thaw.isActive():  # else the last picture is still there
            self._view.freeze(True)
        self._thaw.stop()
        shown.set_result("")

    def _watch(self) -> None:
        self._wake.wait()  # for a first page: a slow start-up would pass for a frozen one
        while not self._closed.is_set():
            self._wake.wait(
                readiness.POLL if self._changes is None and self._document else IDLE_POLL
            )
            self._wake.clear()
            if self._closed.is_set() or not self._tab_lock.acquire(blocking=False):
                continue
            try:
                with suppress(Cancelled, ProtocolError):
                    self._step()
            except Exception as error:  # whatever it was, the next page must still open
                self._report(error)
            finally:
                self._asked_at = None
                self._tab_lock.release()

    def _step(self) -> None:
        with self._wish_lock:
            self.tab.connection.stopping.clear()
            url, self._wanted = self._wanted, ""
        if url:
            self._reported = ""
            self.tab.begin(url)
        self._asked_at = time.monotonic()
        with self.tab.step() as deadline:
            frames = readiness.statuses(self.tab.worlds, deadline)
        self._asked_at = None
        top = frames[0]
        if top.url == "about:blank":
            return
        if top.born != self._document:
            self._arrive(top)
        if self._is_due(frames):
            self._capture(frames)

    def _arrive(self, top: Status) -> None:
        self._document, self._arrival = top.born, time.monotonic()
        self._changes, self._is_new, self.is_paused, self._reported = None, True, False, ""
        self.arrived.emit(top.url)
        if error := readiness.error_of(top, self.tab.connection):
            self._report(error)

    def _is_due(self, frames: list[Status]) -> bool:
        now, quiet = time.monotonic(), min(frame.quiet for frame in frames)
        if self._changes is None:
            is_loaded = all(frame.stage == "complete" for frame in frames)
            is_still = quiet >= readiness.QUIET or not any(frame.scripted for frame in frames)
            return (is_loaded and is_still) or now - self._arrival > FIRST_LOOK
        waited = now - self._captured_at
        if self.is_paused or self._changes == self._count_changes(frames):
            return False
        return waited > 5 * self._cost and (quiet > IDLE_POLL or waited > RESTLESS)

    def _capture(self, frames: list[Status]) -> None:
        start = time.monotonic()
        if self._is_new and any(frame.scripted for frame in frames):
            with self.frozen():
                self.tab.sweep()
        self._changes = self._count_changes(frames)
        self.captured.emit(self._responses.attach(self.tab.capture()), self._is_new)
        self._is_new, self._captured_at = False, time.monotonic()
        self._cost = self._captured_at - start

    def _count_changes(self, frames: list[Status]) -> list[int]:
        """A frame that fails, or never comes, changes no document."""
        return [self.tab.is_awaiting_frame(), *(frame.changes for frame in frames)]

    def _report(self, error: Exception) -> None:
        """Once, though it recurs at every poll."""
        if repr(error) != self._reported:
            self._reported = repr(error)
            self.failed.emit(explain(error))
