"""File > Export."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMenu

from core.errors import PageError
from core.export.tables import FORMATS, write_table
from core.files import write_bytes
from core.page.archive import SUFFIX
from core.page.source import stem_of
from core.workspace.queries import nodes as node_queries
from gui.browser.tab import WebTab
from gui.window.widgets import action, tool_button

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

TABLE_KINDS = ";;".join(f"{name} (*{suffix})" for suffix, name in FORMATS.items())
JSON_KIND = "JSON (*.json)"


class Exporting(QObject):
    """Panels add their own entries to `menu`."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        tip = "Save the records for Excel, or as CSV or JSON"
        self.records = action(self, "&Records…", self._records, "export", "Ctrl+E", tip)
        self.records.setIconText("Export")
        self.picture = action(self, "&Picture with Overlays…", self._picture, "image")
        self.snapshot = action(self, "Save S&napshot…", self._snapshot, "camera")
        self.menu = QMenu("&Export", window)
        self.menu.addAction(self.records)
        for signal in (
            self._session.table_changed,
            self._session.page_changed,
            self._session.page_left,
        ):
            signal.connect(self._enable)
        self._enable()

    def finish(self) -> None:
        """Take the last places in the menu and the toolbar, once the panels have taken theirs."""
        self.menu.addAction(self.picture)
        self._window.menu("File").addSeparator()
        self._window.menu("File").addMenu(self.menu)
        self._window.menu("File").addAction(self.snapshot)
        self._window.toolbar.addWidget(tool_button(self.records, with_text=True))

    def ask_path(self, what: str, kinds: str) -> Path | None:
        """Where to export `what`, such as "records"; the page lends its name to the file."""
        stem = stem_of(self._session.page.url) if self._session.page else "page"
        return self._window.ask_save_path(f"Export {what}", f"{stem}-{what}", kinds)

    def write(self, path: Path, writer: Callable[[], object]) -> None:
        """Write a file off the interface thread, and say how that went."""
        self._session.in_tab(
            lambda _: writer(), lambda _: self.done(path), self._session.warned.emit
        )

    def done(self, path: Path) -> None:
        self._session.notified.emit(f"Saved {path}")

    def _enable(self) -> None:
        self.records.setEnabled(bool(self._session.shown.table.records))
        for entry in (self.picture, self.snapshot):
            entry.setEnabled(self._session.page is not None)

    def _records(self) -> None:
        export, page = self._session.shown.export, self._session.page
        table = self._window.parts["records"].table()

        def write_rows(path: Path) -> None:
            language, about = (page.language, {"url": page.url}) if page else ("", {})
            write_table(path, table.columns, table.rows(), language=language, about=about)

        if path := self.ask_path("records", TABLE_KINDS):
            self.write(path, lambda: (export or write_rows)(path))

    def _picture(self) -> None:
        if path := self.ask_path("picture", "PNG picture (*.png)"):
            self.write(
                path, lambda: write_bytes(path, self._photograph(self._session.follower.tab, True))
            )

    def _snapshot(self) -> None:
        def save(picture: bytes) -> None:
            self._session.ask(
                node_queries.write_snapshot, path, picture, then=lambda _: self.done(path)
            )

        if chosen := self.ask_path("snapshot", f"Pagelens snapshot (*{SUFFIX})"):
            path = chosen
            self._session.in_tab(
                lambda tab: self._photograph(tab, False), save, self._session.warned.emit
            )

    def _photograph(self, tab: WebTab, with_overlays: bool) -> bytes:
        if (page := self._session.page) is None:
            raise PageError("The page has gone.")
        with self._session.examining(with_overlays):
            return tab.picture(page.extent)
