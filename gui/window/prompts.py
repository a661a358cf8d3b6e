"""What pages and servers ask of the user: confirmations, text, passwords and certificates."""

import math
import time

from PySide6.QtNetwork import QSslCertificate
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLineEdit, QWidget

from core.page.passwords import Password
from gui.window.tabs.tab import BrowserTab
from gui.window.tabs.tabs import Tabs
from gui.window.widgets import GAP, choice_box, column, label, named

_GRACE = 15  # seconds that a page gets to go on after an answer
_Button = QDialogButtonBox.StandardButton


class Prompts:
    """The `Attendant` of every tab. It answers for the one in front, unless a run has that."""

    def __init__(self, tabs: Tabs, window: QWidget) -> None:
        self._tabs, self._window = tabs, window
        self.busy_until = 0.0
        self._asked: set[str] = set()  # sites that have shown a dialog
        self._muted: set[QWebEnginePage] = set()  # until their next load
        tabs.for_each(self._attend)

    def answers_logins(self, page: QWebEnginePage) -> bool:
        tab = self._tabs.front
        return page is tab.view.guarded and not self._tabs.is_busy(tab)

    def answers_dialogs(self, page: QWebEnginePage) -> bool:
        is_free = self.busy_until != math.inf and page not in self._muted
        return is_free and self.answers_logins(page) and not self._tabs.front.view.pointing

    def confirm(self, site: str, message: str) -> bool:
        return self._relay(site, message)

    def prompt(self, site: str, message: str, default: str) -> str | None:
        field = named(QLineEdit(default), "Your answer")
        field.selectAll()
        return field.text() if self._relay(site, message, field) else None

    def ask_password(self, place: str, warning: str) -> Password | None:
        user = named(QLineEdit(placeholderText="User name"), "User name")
        secret = named(QLineEdit(placeholderText="Password"), "Password")
        secret.setEchoMode(QLineEdit.EchoMode.Password)
        note = label(warning, "error") if warning else label("It is kept until you quit.", "muted")
        if self._ask("Log In", f"{place} asks for a password", user, secret, note):
            return Password(user.text(), secret.text())
        return None

    def choose_certificate(
        self, site: str, choices: list[QSslCertificate]
    ) -> QSslCertificate | None:
        box = choice_box("Certificate")
        for one in choices:
            until = one.expiryDate().toString("yyyy-MM-dd")
            box.addItem(f"{one.subjectDisplayName()}, from {one.issuerDisplayName()}, to {until}")
        is_chosen = self._ask("Choose a Certificate", f"{site} asks who you are", box)
        return choices[box.currentIndex()] if is_chosen else None

    def _attend(self, tab: BrowserTab) -> None:
        page = tab.view.guarded
        page.attendant = self
        page.loadStarted.connect(lambda: self._muted.discard(page))

    def _relay(self, site: str, message: str, *fields: QWidget) -> bool:
        """A page that asks in a loop must not lock the window."""
        page, mute = self._tabs.front.view.guarded, QCheckBox("Let this page ask no more")
        parts = label(message[:1500], wrap=True), *fields, *[mute] * (site in self._asked)
        self._asked.add(site)
        is_accepted = self._ask("The Page Asks", f"{site or 'This page'} asks", *parts)
        if mute.isChecked():
            self._muted.add(page)
        return is_accepted

    def _ask(self, title: str, heading: str, *parts: QWidget) -> bool:
        dialog, buttons = QDialog(self._window), QDialogButtonBox(_Button.Ok | _Button.Cancel)
        dialog.setWindowTitle(title)
        dialog.setMinimumWidth(420)
        dialog.setLayout(column(label(heading, "heading", True), *parts, buttons, margin=2 * GAP))
        buttons.accepted.connect(dialog.accept)
        buttons.rejected.connect(dialog.reject)
        before, self.busy_until = self.busy_until, math.inf
        try:
            return bool(dialog.exec())
        finally:
            self.busy_until = max(before, time.monotonic() + _GRACE)
            dialog.deleteLater()
