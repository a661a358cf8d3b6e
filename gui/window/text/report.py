"""File > Export > Localisation Report: of the recording or, without one, of the page on show."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from core.export.report.file import FORMATS, write_report
from core.wording import counted
from core.workspace.queries import strings as queries
from gui.browser.tab import WebTab
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.text.recorder import Recorder
from gui.window.text.tables import StringTables
from gui.window.widgets import action

if TYPE_CHECKING:
    from core.localisation.check import Check
    from core.localisation.screen import Screen

_KINDS = ";;".join(f"{name} (*{suffix})" for suffix, name in FORMATS.items())


class ReportExport(QObject):
    def __init__(
        self, session: Session, shell: Shell, tables: StringTables, recorder: Recorder
    ) -> None:
        super().__init__(recorder)
        self._session, self._shell, self._tables, self._recorder = session, shell, tables, recorder
        tip = "Each untranslated or ill-fitting string once, with its key and a picture"
        self.action = action(self, "&Localisation Report…", self._export, tip=tip)
        tables.report_wanted.connect(self._export)

    def _export(self) -> None:
        from core.localisation.check import Check

        check, screens = self._tables.check or Check([]), self._recorder.screens
        page = self._session.page
        if not (url := screens[0].url if screens else page.url if page else ""):
            self._session.warned.emit("Open a page, or record some, to get a report.")
        elif path := self._shell.ask_export_path("localisation", _KINDS, url):
            if screens:
                self._write(path, check, screens)
            else:
                self._survey(check, lambda screen: self._write(path, check, [screen]))

    def _survey(self, check: Check, then: Callable[[Screen], None]) -> None:
        from core.localisation.pictures import Photographer

        session = self._session

        def illustrate(screen: Screen) -> None:
            def work(tab: WebTab) -> Screen:
                with session.examining(tab):
                    return Photographer(check).illustrate(tab, screen)

            if session.page and session.page.is_live:
                session.in_tab(work, then, session.warned.emit)
            else:
                then(screen)

        session.ask(queries.survey_page, then=illustrate)

    def _write(self, path: Path, check: Check, screens: list[Screen]) -> None:
        from core.localisation.review import review_screens

        def write() -> None:
            write_report(path, review_screens(check, lambda: screens, screens[0].url))

        self._session.write(path, write, what=f"the report on {counted(len(screens), 'page')}")
