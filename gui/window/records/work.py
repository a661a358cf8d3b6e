"""Work on large tables, beside the window."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from core.errors import Cancelled
from core.table.cleanup.step import Context
from core.table.table import Record, Row
from core.table.transforms import ColumnSpec
from gui.window.session import Session
from gui.window.tasks import Lane

T = TypeVar("T")
_AT_ONCE = 2000  # rows; more are sorted, filtered and copied off the interface thread
_TURN = 0.01  # seconds


class TableWork:
    """A thread alone is not enough. Qt calls into Python for every cell that it draws, and each
    call would wait its turn for the interpreter. So work stands still while the window is busy."""

    def __init__(self, session: Session) -> None:
        self._session, self._is_closing = session, False
        self._turn = threading.local()
        self.context = Context(pause=self.give_way)
        self.paced = self.context.paced
        session.closing.connect(self._close)
        session.watch(lambda it: it.cleaning.is_current or it.cleaning.task, self._clean)

    def run(
        self, rows: int, job: Callable[[], T], then: Callable[[T], object], channel: str
    ) -> None:
        if rows <= _AT_ONCE:
            then(job())
        else:
            self._session.tasks.run(Lane.TABLES, job, then, channel=channel, harmless=(Cancelled,))

    def arranged(self, records: Sequence[Record], specs: Sequence[ColumnSpec]) -> Iterable[Row]:
        """The rows as they are shown, to be read any number of times."""
        shown, paced = [spec for spec in specs if spec.column.enabled], self.paced

        class Rows:
            def __iter__(self) -> Iterator[Row]:
                return ({c.column.name: c.value(r.values) for c in shown} for r in paced(records))

        return Rows()

    def give_way(self) -> None:
        """Now and then, wait until the window has nothing else to do."""
        is_due = time.monotonic() > getattr(self._turn, "end", 0)
        if is_due and threading.current_thread() is not threading.main_thread():
            self._session.tasks.post((is_idle := threading.Event()).set)
            while not (self._is_closing or is_idle.wait(0.1)):
                pass
            self._turn.end = time.monotonic() + _TURN

    def _clean(self) -> None:
        workspace = self._session.workspace
        cleaning = workspace.cleaning
        task = cleaning.task

        def pause() -> None:
            if self._is_closing or not task.continues(cleaning.task):
                raise Cancelled
            self.give_way()

        if not cleaning.is_current:
            self._session.tasks.run(
                Lane.TABLES,
                lambda: task.run(pause),
                lambda result: workspace.show_cleaned(task, result),
                channel="clean",
                harmless=(Cancelled,),
            )

    def _close(self) -> None:
        self._is_closing = True
