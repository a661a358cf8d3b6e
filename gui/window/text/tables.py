"""The string tables that are loaded, and the language in which they are used."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFrame

from core.wording import counted
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.widgets import GAP, action, button, column, label, named, plain_tip, row

if TYPE_CHECKING:
    from core.localisation.check import Check


class StringTables(QFrame):
    """As a widget, it is on show while there are any."""

    report_wanted = Signal()

    def __init__(self, session: Session, shell: Shell, changed: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._shell, self._changed = session, shell, changed
        self._paths: list[Path] = []  # only the files' lane touches them
        self.check: Check | None = None
        text, tip = "Load &String Tables…", "Check the text against an application's string tables"
        self.add_files = action(self, text, self._ask_files, "translate", tip=tip, short="Strings")
        self.add_folder = action(self, "Load a &Folder of String Tables…", self._ask_folder)
        self.unload = action(self, "U&nload the String Tables", self._unload)
        self.count = label()
        self.language = named(QComboBox(), "Language of the string tables")
        self.language.activated.connect(self._choose_language)
        links = (
            button("Add Folder", self._ask_folder, "link"),
            button("Unload", self._unload, "link"),
        )
        self.report = button("Report…", self.report_wanted.emit)
        self.setProperty("role", "card")
        second = row(self.language, self.report)
        second.setStretch(0, 1)
        self.setLayout(column(row(self.count, None, *links), second, margin=GAP))
        self._show()

    def load(self, paths: list[Path]) -> None:
        """Beside those that are loaded, which are read afresh."""

        def read() -> Check:
            from core.localisation.check import Check

            check = Check([*filter(Path.exists, self._paths), *paths])
            self._paths = check.files.paths
            return check

        self._session.tasks.run(Lane.FILES, read, self._use)

    def name_guess(self, language: str) -> None:
        from core.text.strings.languages import describe_language

        if language and self.check and self.check.language is None:
            self.language.setItemText(0, f"As on the page: {describe_language(language)}")

    def _use(self, check: Check | None) -> None:
        chosen = self.language.currentData()
        if check and chosen in check.files.languages:
            check.language = chosen
        self.check = check
        self._session.recovered.emit()
        self._show()
        self._changed()

    def _ask_files(self) -> None:
        from core.text.strings.formats import READERS

        kinds = f"String tables ({' '.join(f'*{suffix}' for suffix in READERS)})"
        if paths := self._shell.ask_files("Load string tables", kinds, several=True):
            self.load(paths)

    def _ask_folder(self) -> None:
        if folder := self._shell.ask_folder("Load a folder of string tables"):
            self.load([folder])

    def _unload(self) -> None:
        self._session.tasks.run(Lane.FILES, lambda: self._paths.clear(), self._use)

    def _choose_language(self) -> None:
        if self.check:
            self.check.language = self.language.currentData()
            self._changed()

    def _show(self) -> None:
        self.setVisible(self.check is not None)
        self.unload.setEnabled(self.check is not None)
        self.language.clear()
        if self.check is None:
            return
        from core.text.strings.languages import describe_language

        files = self.check.files
        self.count.setText(counted(len(files), "string table"))
        self.count.setToolTip(plain_tip("\n".join(map(str, files.paths[:20]))))
        self.language.addItem("In the language of the page", None)
        for name, tag in sorted((describe_language(tag), tag) for tag in files.languages):
            self.language.addItem(name, tag)
        self.language.setCurrentIndex(max(0, self.language.findData(self.check.language)))
        self.language.setVisible(bool(files.languages))
