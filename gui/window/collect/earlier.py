"""The menu of earlier runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QMessageBox, QWidget

from core.workspace.history import delete_runs, list_runs

_QUESTION = "Delete the rows of all earlier runs, also those that were never exported?"


class EarlierRuns(QMenu):
    def __init__(self, parent: QWidget, show: Callable[[Path], object]) -> None:
        super().__init__("Show an &Earlier Run", parent)
        self._show = show
        cancel = QMessageBox.StandardButton.Cancel
        self._question = QMessageBox(QMessageBox.Icon.NoIcon, "Delete", _QUESTION, cancel, parent)
        delete = self._question.addButton("Delete", QMessageBox.ButtonRole.AcceptRole)
        delete.clicked.connect(lambda: delete_runs())
        self.aboutToShow.connect(self._list)

    def _list(self) -> None:
        self.clear()
        runs = list_runs()
        for run in runs:
            self.addAction(run.title.replace("&", "&&"), partial(self._show, run.path))
        if runs:
            self.addSeparator()
            self.addAction("Delete Them All…", self._question.open)
        else:
            self.addAction("There is no other run").setEnabled(False)
