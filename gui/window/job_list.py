"""The saved jobs on the start page, each with its last result."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from core.workspace.job_runs import JobHistory
from gui.window.widgets import GAP, action, button, card, column, label, named, row, tool_button


class JobEntry(NamedTuple):
    history: JobHistory
    run_again: QAction
    show_last: QAction | None
    menu: QMenu


class JobList(QWidget):
    """Without jobs it is empty, but not hidden, so that it can tell when they are wanted."""

    wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._heading, self._cards = label("Saved jobs", "heading"), column()
        self._heading.hide()
        self._layout = column(self._heading, self._cards)
        self.setLayout(self._layout)
        self.buttons: dict[str, QPushButton] = {}  # Run again, by the job's name
        self.results: dict[str, str] = {}

    def list_jobs(self, entries: Sequence[JobEntry]) -> None:
        while (item := self._cards.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        self.buttons, self.results = {}, {}
        self._heading.setVisible(bool(entries))
        self._layout.setContentsMargins(0, 0, 0, 2 * GAP * bool(entries))
        for entry in entries:
            self._cards.addWidget(self._card(entry))

    def showEvent(self, event: QShowEvent) -> None:
        self.wanted.emit()

    def _card(self, entry: JobEntry) -> QWidget:
        job, runs = entry.history
        text = self.fontMetrics().elidedText(job.name, Qt.TextElideMode.ElideRight, 400)
        name = button(
            text.replace("&", "&&"),
            (entry.show_last or entry.run_again).trigger,
            "link",
            "Show its last run",
        )
        name.setEnabled(entry.show_last is not None)
        self.results[job.name] = runs[0].title if runs else "No run is stored."
        is_well = not runs or runs[0].is_complete
        result = label(self.results[job.name], "muted" if is_well else "error", wrap=True)
        result.setIndent(5)
        again = named(button("Run again", entry.run_again.trigger), f"Run {job.name} again")
        again.setEnabled(entry.run_again.isEnabled())
        entry.run_again.enabledChanged.connect(again.setEnabled)
        self.buttons[job.name] = again
        more = action(again, "More", lambda: None, "dots-three")
        more.setMenu(entry.menu)
        layout = row(column(row(name, None), result, gap=0), again, tool_button(more), margin=GAP)
        layout.setStretch(0, 1)
        return card(layout)
