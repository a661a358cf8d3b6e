"""The window's logins: kept for commands, and cleared on request."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from gui.browser.logins import LoginKeeper, forget_site_storage
from gui.window.widgets import action

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

_QUESTION = "Remove all cookies and whatever else sites have stored? You will be logged out."
_Button = QMessageBox.StandardButton


class Logins(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._session = window.session
        self._keeper = LoginKeeper(window.profile)
        self._keeper.failed.connect(self._session.warned)
        question = QMessageBox(
            QMessageBox.Icon.NoIcon, "Clear Logins", _QUESTION, _Button.Cancel, window
        )
        question.addButton("Clear", QMessageBox.ButtonRole.AcceptRole).clicked.connect(self._clear)
        self.clear = action(self, "C&lear Logins…", question.open, "sign-out")
        window.closing.connect(self._keeper.save)

    def _clear(self) -> None:
        self._keeper.forget()
        self._session.in_tab(
            forget_site_storage,
            lambda _: self._session.notified.emit("Logins cleared."),
            self._session.warned.emit,
        )
