"""The Preferences dialog: how Pagelens presents itself to sites, and how fast it collects."""

import logging

from msgspec.structs import asdict
from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from core.errors import BadInput
from core.files import data_folder
from core.page.settings import BrowserSettings, parse_settings, system_language
from gui.window.limits import LimitsForm
from gui.window.session import Session
from gui.window.widgets import GAP, Message, action, label

_Button = QDialogButtonBox.StandardButton
log = logging.getLogger(__name__)


def open_settings() -> QSettings:
    return QSettings(str(data_folder() / "window.ini"), QSettings.Format.IniFormat)


def load_settings(stored: QSettings) -> BrowserSettings:
    names = BrowserSettings.__struct_fields__
    try:
        return parse_settings(**{name: str(stored.value(f"browser/{name}", "")) for name in names})
    except BadInput as error:
        log.warning("Passing over the stored preferences: %s", error)
        return BrowserSettings()


class Preferences(QDialog):
    def __init__(self, session: Session, stored: QSettings, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Preferences")
        self.setMinimumWidth(520)
        self._session, self._stored = session, stored
        self._proxy_in_use = session.workspace.settings.proxy
        self.entry = action(self, "&Preferences…", self.open, "gear", "Ctrl+,")
        self.entry.setMenuRole(QAction.MenuRole.PreferencesRole)
        self.language = QLineEdit(placeholderText=f"{system_language()}, the system's")
        self.language.setToolTip("A code such as de or pt-BR. Recipes keep it")
        self.user_agent = QLineEdit(placeholderText="The browser's own")
        self.proxy = QLineEdit(placeholderText="The system's, or HOST:PORT")
        self.problem = Message()
        self._lay_out()
        self.rejected.connect(self.limits.revert)
        session.watch(lambda it: (it.settings, it.busy_tab), self._apply)

    def showEvent(self, event: QShowEvent) -> None:
        for name, value in asdict(self._session.workspace.settings).items():
            getattr(self, name).setText(value)
        self.problem.say("")
        super().showEvent(event)

    def accept(self) -> None:
        try:
            chosen = parse_settings(self.language.text(), self.proxy.text(), self.user_agent.text())
        except BadInput as error:
            self.problem.complain(str(error))
            return
        for name, value in asdict(chosen).items():
            self._stored.setValue(f"browser/{name}", value)
        self.limits.keep()
        if chosen.proxy != self._proxy_in_use:
            self._session.warned.emit("Start Pagelens again for the new proxy to take effect.")
        elif chosen != self._session.workspace.settings:
            self._session.notified.emit("The preferences hold from the next page on.")
        self._session.workspace.set_settings(chosen)
        super().accept()

    def _lay_out(self) -> None:
        form = QFormLayout(self)
        form.setContentsMargins(*[2 * GAP] * 4)
        form.addRow(label("Browser", "heading"))
        form.addRow("&Language", self.language)
        form.addRow("&User agent", self.user_agent)
        form.addRow("Pro&xy", self.proxy)
        form.addRow("", label("A proxy holds from the next start.", "muted"))
        form.addRow(label("Collecting", "heading"))
        self.limits = LimitsForm(form, self._stored)
        buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow(self.problem)
        form.addRow(buttons)

    def _apply(self) -> None:
        """A run keeps the settings that it began with."""
        tabs, settings = self._session.tabs, self._session.workspace.settings
        for tab in tabs.all:
            if not tabs.is_busy(tab) and tab.watcher.tab.options.settings != settings:
                tab.watcher.tab.apply_settings(settings)
