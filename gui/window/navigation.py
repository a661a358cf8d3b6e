"""Opening pages: the address bar, its buttons, files, and the list of recent pages."""

from __future__ import annotations

import html
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError, json
from PySide6.QtCore import QObject, QTemporaryDir, QUrl, Signal
from PySide6.QtGui import QAction
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWidgets import QLineEdit

import resources
from core.errors import PagelensError
from core.files import write_bytes
from core.page.archive import SUFFIX, load_picture
from core.page.capture import Capture
from core.page.source import locate
from core.workspace.queries.analysis import PageInfo
from gui.window.theme import icon
from gui.window.widgets import action, named

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

FILE_KINDS = f"Pages and recipes (*.html *.htm *.xhtml *.mhtml *.mht *{SUFFIX} *.toml);;All (*)"
MAX_RECENT = 10
_Web = QWebEnginePage.WebAction


class Navigation(QObject):
    loading_changed = Signal(bool)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._view, self._session = window, window.view, window.session
        self.openers: dict[str, Callable[[Path], object]] = {}  # for other files, by suffix
        self._stand_ins: dict[str, Path] = {}  # the snapshot behind each picture page
        self._pictures = QTemporaryDir()
        self.address = named(QLineEdit(placeholderText="Web address or file"), "Address")
        self.address.addAction(icon("globe", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.address.returnPressed.connect(lambda: self.open(self.address.text()))
        self._add_actions()
        self._connect()
        self._list_recent()

    def open(self, text: str) -> None:
        """Open an address or a file."""
        if not (text := text.strip()):
            return
        self._window.area.banner.hide()
        try:
            if opener := self.openers.get(Path(text).suffix.lower() if "://" not in text else ""):
                opener(Path(text).expanduser())
                return
            source = locate(text)
            url = self._stand_in(source.path) if source.path and source.is_snapshot else source.url
        except PagelensError as error:
            self._session.warned.emit(f"{text}: {error}")
            return
        self._window.show_start(False)
        self._view.setFocus()
        self.address.setModified(False)
        self._show_address(url)
        self._session.follower.open(url)

    def _add_actions(self) -> None:
        window = self._window
        self.back = self._history_action("&Back", _Web.Back, "arrow-left", "Alt+Left")
        self.forward = self._history_action("&Forward", _Web.Forward, "arrow-right", "Alt+Right")
        self.reload = action(self, "&Reload", self._reload, "arrow-clockwise", "F5")
        self.stop = action(self, "&Stop", self._stop, "x", "Shift+Esc")
        self.stop.setVisible(False)
        self.online = action(
            self,
            "Let Saved Pages Go &Online",
            self._switch_network,
            tip="Saved pages make no network request unless this is on",
            checked=self._view.guarded.request_filter.online,
        )
        buttons = [self.back, self.forward, self.reload, self.stop]
        window.toolbar.addActions(buttons)
        window.toolbar.addWidget(self.address)
        window.menu("File").addActions(
            [
                action(self, "&Open…", self._choose_file, "folder-open", "Ctrl+O"),
                action(self, "Open &Address", self._edit_address, "globe", "Ctrl+L"),
            ]
        )
        self._recent_menu = window.menu("File").addMenu("Open &Recent")
        home = action(self, "Start &Page", lambda: window.show_start(True), "house", "Alt+Home")
        window.menu("Go").addActions([*buttons, home])
        window.menu("Go").addSeparator()
        window.menu("Go").addAction(self.online)

    def _history_action(self, text: str, web: _Web, icon_name: str, keys: str) -> QAction:
        own = self._view.pageAction(web)

        def go() -> None:
            self._window.show_start(False)
            self._session.follower.interrupt()
            own.trigger()

        made = action(self, text, go, icon_name, keys)
        made.setEnabled(False)
        own.enabledChanged.connect(made.setEnabled)
        return made

    def _connect(self) -> None:
        follower, session = self._session.follower, self._session
        follower.arrived.connect(self._arrive)
        follower.captured.connect(self._take_up)
        follower.failed.connect(session.warned)
        self._view.guarded.refused.connect(session.warned)
        self._view.urlChanged.connect(lambda url: self._show_address(url.toString()))
        self._view.loadStarted.connect(lambda: self._set_loading(True))
        self._view.loadFinished.connect(lambda: self._set_loading(False))
        self._window.area.start_page.chosen.connect(self.open)
        session.page_changed.connect(self._studied)

    def _stand_in(self, snapshot: Path) -> str:
        """A page that shows the picture of a saved snapshot, for overlays to be drawn on."""
        page = Path(self._pictures.path(), f"{len(self._stand_ins)}.html")
        picture = page.with_suffix(".png")
        write_bytes(picture, load_picture(snapshot))
        markup = f'<!doctype html><meta charset="utf-8"><title>{html.escape(snapshot.name)}</title>'
        write_bytes(
            page, f'{markup}<body style="margin:0"><img alt="" src="{picture.name}">'.encode()
        )
        self._stand_ins[page.as_uri()] = snapshot
        return page.as_uri()

    def _arrive(self) -> None:
        self._window.area.banner.hide()
        self._session.leave_page()

    def _take_up(self, capture: Capture, is_new: bool) -> None:
        snapshot = self._stand_ins.get(self._view.url().toEncoded().toStdString())
        if snapshot is None or is_new:
            self._session.analyst.take_up(snapshot or capture)

    def _studied(self, page: PageInfo) -> None:
        self._window.setWindowTitle(f"{page.title or page.url} – Pagelens"[:200])
        if not page.is_new:
            return
        if not page.is_live:
            self._window.area.stage.set_viewport_size(page.viewport)
        address = self.address.text()
        if address and not page.url.startswith(("chrome-error:", resources.EXAMPLES.as_uri())):
            others = [entry for entry in self._recent() if entry[0] != address]
            recent = [(address, page.title), *others][:MAX_RECENT]
            self._window.settings.setValue("recent_pages", json.encode(recent).decode())
            self._list_recent()

    def _recent(self) -> list[tuple[str, str]]:
        try:
            return json.decode(
                str(self._window.settings.value("recent_pages", "[]")), type=list[tuple[str, str]]
            )
        except DecodeError:
            return []

    def _list_recent(self) -> None:
        recent = self._recent()
        self._window.area.start_page.list_recent(recent)
        self._recent_menu.clear()
        self._recent_menu.setEnabled(bool(recent))
        for address, title in recent:
            text = (title or address)[:70].replace("&", "&&")
            self._recent_menu.addAction(text, partial(self.open, address))

    def _show_address(self, url: str) -> None:
        if self.address.hasFocus() and self.address.isModified():
            return
        shown = QUrl(url)
        text = shown.toLocalFile() if shown.isLocalFile() else shown.toDisplayString()
        self.address.setText(str(self._stand_ins.get(url, "" if url == "about:blank" else text)))
        self.address.setCursorPosition(0)

    def _set_loading(self, loading: bool) -> None:
        self.stop.setVisible(loading)
        self.reload.setVisible(not loading)
        self.loading_changed.emit(loading)

    def _reload(self) -> None:
        self._session.follower.interrupt()
        self._view.reload()

    def _stop(self) -> None:
        self._session.follower.interrupt()
        self._view.stop()

    def _switch_network(self) -> None:
        self._view.guarded.request_filter.online = self.online.isChecked()
        if self._view.url().isLocalFile():
            self._reload()

    def _edit_address(self) -> None:
        self.address.setFocus()
        self.address.selectAll()

    def _choose_file(self) -> None:
        for path in self._window.ask_files("Open", FILE_KINDS)[:1]:
            self.open(str(path))
