"""The one runner for all that the window does off its own thread."""

import logging
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from typing import TypeVar

from PySide6.QtCore import QObject

from core.logs import explain
from gui.browser.dispatch import Dispatcher

T = TypeVar("T")
Failed = Callable[[str], object]
log = logging.getLogger(__name__)


class Lane(Enum):
    """Each has a thread, and runs its tasks in order. So slow work holds up only its own kind."""

    PAGE = auto()  # hovering, overlays and pictures
    ANALYSIS = auto()
    FILES = auto()
    TABLES = auto()  # sorting and filtering
    COLLECT = auto()


class Tasks(QObject):
    """Every exception is logged, and told to the task's `failed` or else to `warn`."""

    def __init__(self, parent: QObject, warn: Failed) -> None:
        super().__init__(parent)
        self._warn, self._dispatcher = warn, Dispatcher(self)
        self._threads = {lane: ThreadPoolExecutor(1, lane.name) for lane in Lane}
        self._latest: dict[Hashable, object] = {}
        self._is_closed = False

    def run(
        self,
        lane: Lane,
        work: Callable[[], T],
        then: Callable[[T], object] = lambda _: None,
        failed: Failed | None = None,
        channel: Hashable = None,
        harmless: tuple[type[Exception], ...] = (),
    ) -> None:
        """A newer task of its channel replaces it until it starts. `harmless` is only logged."""

        def task() -> None:
            if channel is not None and self._latest.get(channel) is not task:
                return
            try:
                result = work()
            except harmless as error:
                log.debug("A task on the %s lane gave up: %r", lane.name, error)
            except Exception as error:
                message = explain(error)
                self.post(lambda: (failed or self._warn)(message))
            else:
                self.post(lambda: then(result))
            self.post(forget)

        def forget() -> None:
            if self._latest.get(channel) is task:
                del self._latest[channel]

        self._latest[channel] = task
        if not self._is_closed:
            self._threads[lane].submit(task)

    def post(self, call: Callable[[], object]) -> None:
        """Have the window's thread make this call."""

        def guarded() -> None:
            try:
                if not self._is_closed:
                    call()
            except Exception as error:
                self._warn(explain(error))

        self._dispatcher.post(guarded)

    def close(self) -> None:
        """What was to be written or stored still is."""
        self._is_closed = True
        for lane, thread in self._threads.items():
            thread.shutdown(cancel_futures=lane not in (Lane.FILES, Lane.COLLECT))
