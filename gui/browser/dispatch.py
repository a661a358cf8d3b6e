"""Handing work to Qt's thread from the threads that run jobs."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal, Slot

T = TypeVar("T")


class Dispatcher(QObject):
    """Create it on Qt's thread; call it from any other."""

    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._posted.connect(self._run, Qt.ConnectionType.QueuedConnection)

    def post(self, action: Callable[[], object]) -> None:
        self._posted.emit(action)

    def call(self, action: Callable[[], T], timeout: float = 60) -> T:
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(action())
            except Exception as error:
                outcome.set_exception(error)

        self.post(run)
        return outcome.result(timeout)

    @Slot(object)
    def _run(self, action: Callable[[], object]) -> None:
        action()
