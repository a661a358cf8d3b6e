"""All that a panel may ask of the window around it."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from core.export.tables import FORMATS
from core.workspace.queries.nodes import Selection
from gui.window.page_area import Banner
from gui.window.preferences import Preferences
from gui.window.theme import Theme

OnPoint = Callable[[Selection], object]
TABLE_KINDS = ";;".join(f"{name} (*{suffix})" for suffix, name in FORMATS.items())


class Shell(Protocol):
    settings: QSettings
    theme: Theme
    preferences: Preferences
    notice: Banner  # over the page: what is waiting for the user
    point: QAction  # the switch of Point mode

    def menu(self, name: str) -> QMenu:
        """One of the menu bar, or "Export"."""

    def add_tool(self, tool: QAction) -> QToolButton: ...

    def add_panel(self, panel: QWidget, title: str, on_point: OnPoint | None = None) -> None:
        """While it is in front, clicks in Point mode go to `on_point` or else to the Inspector."""

    def show_panel(self, panel: QWidget) -> None: ...

    def show_inspector(self) -> None: ...

    def show_start(self, start: bool) -> None: ...

    def open(self, source: str) -> None: ...

    def ask_files(self, title: str, kinds: str, several: bool = False) -> list[Path]: ...

    def ask_folder(self, title: str) -> Path | None: ...

    def ask_download_path(self, name: str) -> Path | None: ...

    def ask_save_path(self, title: str, stem: str, kinds: str) -> Path | None: ...

    def ask_export_path(self, what: str, kinds: str, url: str = "") -> Path | None:
        """The file is named after that page, or else after the one on show."""
