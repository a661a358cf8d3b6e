"""Recording the strings of every screen. Switching it off pauses; only Discard ends it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from core.export.findings import write_findings
from core.text.filters import Recording
from core.text.report import TextItem
from core.wording import counted
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.widgets import GAP, action, button, label, row

EXPORT_KINDS = "JSON (*.json);;Excel workbook (*.xlsx);;CSV (*.csv);;Plain text (*.txt)"


class Recorder(QFrame):
    """As a widget, it tells of a paused recording."""

    def __init__(self, session: Session, shell: Shell, refresh: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._shell, self._refresh = session, shell, refresh
        self._recording = Recording()
        text, tip = (
            "Record &While I Browse",
            "Gather the distinct strings of every screen you visit",
        )
        self.switch = action(self, text, self._switch, "record", "", tip, False, "Record")
        self.export = action(self, "Recorded Te&xt…", self._export)
        self.discard = action(self, "&Discard the Recording", self._discard)
        self.count = label()
        buttons = button("Export", self._export, "link"), button("Discard", self._discard, "link")
        self.setProperty("role", "card")
        self.setLayout(row(self.count, None, *buttons, margin=GAP))
        self._show()

    def add(self, url: str, items: list[TextItem]) -> list[TextItem]:
        """Gives all that has been recorded."""
        self._recording.add(url, items)
        self._show()
        return self._recording.findings

    def _switch(self) -> None:
        news = "Recording. Browse on, and export when you are done."
        self._session.notified.emit(news if self.switch.isChecked() else "")
        self._show()
        self._refresh()

    def _discard(self) -> None:
        self._recording = Recording()
        self._show()
        self._refresh()

    def _export(self) -> None:
        items = self._recording.findings
        url = items[0].pages[0]
        if path := self._shell.ask_export_path("text", EXPORT_KINDS, url):
            writer = partial(write_findings, path, url, "", items)
            self._session.write(path, writer, what=counted(len(items), "string"))

    def _show(self) -> None:
        count = len(self._recording.findings)
        self.count.setText(f"{counted(count, 'string')} recorded")
        self.setVisible(count > 0 and not self.switch.isChecked())
        for entry in (self.export, self.discard):
            entry.setEnabled(count > 0)
