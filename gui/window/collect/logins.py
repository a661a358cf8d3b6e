"""The window's logins: kept for commands, and cleared on request."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox, QWidget

from core.page.tab import TabOptions
from gui.browser.headless import HeadlessBrowser
from gui.browser.logins import LoginKeeper, forget_site_storage
from gui.window.session import Session
from gui.window.tasks import Lane
from gui.window.widgets import action

_QUESTION = "Remove all cookies and whatever else sites have stored? You will be logged out."
_Button = QMessageBox.StandardButton


class Logins(QObject):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._keeper = LoginKeeper(session.tabs.profile)
        self._keeper.failed.connect(self._session.warned)
        question = QMessageBox(
            QMessageBox.Icon.NoIcon, "Clear Logins", _QUESTION, _Button.Cancel, parent
        )
        question.addButton("Clear", QMessageBox.ButtonRole.AcceptRole).clicked.connect(self._clear)
        self.clear = action(self, "C&lear Logins…", question.open, "sign-out")
        session.closing.connect(self._keeper.save)

    def _clear(self) -> None:
        self._keeper.forget()
        browser = HeadlessBrowser(self._session.tabs.profile)  # a saved page has another profile

        def forget() -> None:
            with browser.tab(TabOptions()) as tab:
                forget_site_storage(tab)

        self._session.tasks.run(
            Lane.PAGE,
            forget,
            lambda _: self._session.notified.emit("Logins cleared."),
            self._session.warned.emit,
        )
