"""Recording the strings of every screen. Switching it off pauses; only Discard ends it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame

from core.export.findings import write_findings
from core.text.report import TextItem
from core.wording import counted
from gui.browser.tab import WebTab
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.text.tables import StringTables
from gui.window.widgets import GAP, action, button, label, row

if TYPE_CHECKING:
    from core.localisation.recording import Recording
    from core.localisation.screen import Screen, ScreenString

EXPORT_KINDS = "JSON (*.json);;Excel workbook (*.xlsx);;CSV (*.csv);;Plain text (*.txt)"


class Recorder(QFrame):
    """As a widget, it tells of a paused recording."""

    def __init__(
        self, session: Session, shell: Shell, tables: StringTables, refresh: Callable[[], object]
    ) -> None:
        super().__init__()
        self._session, self._shell, self._refresh = session, shell, refresh
        self._tables, self._departures = tables, 0
        self._recording: Recording | None = None
        session.page_left.connect(self._count_departure)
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

    @property
    def screens(self) -> list[Screen]:
        return list(self._recording.screens.values()) if self._recording else []

    def add(self, items: list[TextItem], screen: Screen) -> Recording:
        """Gives all that has been recorded."""
        from core.localisation.recording import Recording

        recording = self._recording = self._recording or Recording()
        recording.add(items, screen)
        if self._session.page and self._session.page.is_live:
            self._take_pictures(recording, screen)
        self._show()
        return recording.freeze()

    def _take_pictures(self, recording: Recording, screen: Screen) -> None:
        """Now, since the screen will be gone by the time that a table finds fault with it."""
        from core.localisation.pictures import take_pictures

        departures, wanted = self._departures, recording.find_unpictured(screen)

        def take(tab: WebTab) -> list[ScreenString]:
            with self._session.examining(tab):
                return list(take_pictures(tab, screen, wanted).values())

        def keep(pictured: list[ScreenString]) -> None:
            if departures == self._departures:  # or else they may be of the next page
                recording.add_pictures(screen, pictured)

        if wanted:
            self._session.in_tab(take, keep, channel="string pictures")

    def _count_departure(self) -> None:
        self._departures += 1

    def _switch(self) -> None:
        news = "Recording. Browse on, and export when you are done."
        self._session.notified.emit(news if self.switch.isChecked() else "")
        self._show()
        self._refresh()

    def _discard(self) -> None:
        self._recording = None
        self._show()
        self._refresh()

    def _export(self) -> None:
        if self._recording is None:
            return
        recording, check, url = self._recording.freeze(), self._tables.check, self.screens[0].url
        if path := self._shell.ask_export_path("text", EXPORT_KINDS, url):
            self._session.write(
                path,
                lambda: write_findings(path, url, "", recording.list_items(check)),
                what=counted(len(recording.items), "string"),
            )

    def _show(self) -> None:
        count = len(self._recording.items) if self._recording else 0
        self.count.setText(f"{counted(count, 'string')} recorded")
        self.setVisible(count > 0 and not self.switch.isChecked())
        for entry in (self.export, self.discard):
            entry.setEnabled(count > 0)
