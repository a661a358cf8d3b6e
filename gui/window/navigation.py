"""Opening pages: the address bar, its buttons, files, and the list of recent pages."""

import html
from pathlib import Path

from PySide6.QtCore import QDir, QObject, QTemporaryDir, QUrl
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWebEngineCore import QWebEnginePage
from PySide6.QtWidgets import QLineEdit, QToolBar

import resources
from core.files import write_bytes
from core.page.archive import SUFFIX, load_picture
from core.page.capture import Capture
from core.page.source import locate
from core.recipes.recipe import Viewport
from core.workspace.queries.analysis import PageInfo
from gui.window.recent import RecentMenu
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tabs.tab import BrowserTab
from gui.window.theme import icon
from gui.window.widgets import action, named

FILE_KINDS = f"Pages and recipes (*.html *.htm *.xhtml *.mhtml *.mht *{SUFFIX} *.toml);;All (*)"
_Web = QWebEnginePage.WebAction


class Navigation(QObject):
    def __init__(self, session: Session, shell: Shell, toolbar: QToolBar) -> None:
        super().__init__(session)
        self._session, self._shell, self._tabs = session, shell, session.tabs
        self._history: dict[_Web, QAction] = {}
        self._stand_ins: dict[str, Path] = {}  # the snapshot behind each picture page
        self._pictures = QTemporaryDir()
        self.address = named(QLineEdit(placeholderText="Web address or file"), "Address")
        self.address.addAction(icon("globe", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.address.returnPressed.connect(lambda: shell.open(self.address.text()))
        self._add_actions(toolbar)
        self._tabs.for_each(self._follow)
        session.page_changed.connect(self._remember)
        self._tabs.switched.connect(self._switch)
        self._tabs.changed.connect(self._enable)
        session.watch(lambda it: it.busy_tab, self._enable)

    def open(self, text: str) -> None:
        """Open an address, a saved page or a snapshot."""
        source = locate(text)
        url = self._make_stand_in(source.path) if source.path and source.is_snapshot else source.url
        self._go_to(url)

    def _go_to(self, url: str) -> None:
        tab = self._tabs.make_room(url)
        tab.opener = None
        self._session.workspace.go_elsewhere()
        self._shell.show_start(False)
        tab.view.setFocus()
        self.address.setModified(False)
        self._show_address(url)
        tab.watcher.open(url)

    def _add_actions(self, toolbar: QToolBar) -> None:
        shell, file, go = self._shell, self._shell.menu("File"), self._shell.menu("Go")
        back = self._history_action("&Back", _Web.Back, "arrow-left", "Alt+Left")
        forward = self._history_action("&Forward", _Web.Forward, "arrow-right", "Alt+Right")
        self.reload = action(self, "&Reload", self._reload, "arrow-clockwise", "F5")
        self.stop = action(self, "&Stop", self._stop, "x", "Shift+Esc")
        self.reload.setShortcuts([self.reload.shortcut(), QKeySequence("Ctrl+R")])
        text, tip = "Let Saved Pages Go &Online", "Otherwise they make no network request"
        is_online = self._session.tab_options.online
        self.online = action(self, text, self._switch_network, tip=tip, checked=is_online)
        for place in (toolbar, go):
            place.addActions([back, forward, self.reload, self.stop])
        toolbar.addWidget(self.address)
        file.addAction(action(self, "&Open…", self._choose_file, "folder-open", "Ctrl+O"))
        file.addAction(action(self, "Open &Address", self._edit_address, "globe", "Ctrl+L"))
        self.recent = RecentMenu(file, "Open &Recent", shell.settings, "recent_pages", shell.open)
        file.addMenu(self.recent)
        go.addAction(
            action(self, "Start &Page", lambda: shell.show_start(True), "house", "Alt+Home")
        )
        go.addSeparator()
        go.addAction(self.online)

    def _history_action(self, text: str, web: _Web, icon_name: str, keys: str) -> QAction:
        def go() -> None:
            tab = self._tabs.front
            if web == _Web.Back and not tab.view.pageAction(web).isEnabled():
                *earlier, url = tab.earlier
                self._go_to(url)
                self._tabs.front.earlier = earlier
                self._enable()
                return
            self._shell.show_start(False)
            self._session.workspace.go_elsewhere()
            self._session.watcher.interrupt()
            self._session.view.triggerPageAction(web)

        self._history[web] = action(self, text, go, icon_name, keys)
        return self._history[web]

    def _follow(self, tab: BrowserTab) -> None:
        tab.watcher.captured.connect(lambda capture, is_new: self._load(tab, capture, is_new))
        tab.view.urlChanged.connect(lambda: self._show_own_address(tab))
        for web in self._history:
            tab.view.pageAction(web).enabledChanged.connect(self._enable)

    def _switch(self) -> None:
        self.address.setModified(False)
        self._show_own_address(self._tabs.front)

    def _show_own_address(self, tab: BrowserTab) -> None:
        if tab is self._tabs.front:
            self._show_address(tab.view.url().toString())

    def _make_stand_in(self, snapshot: Path) -> str:
        """A page that shows the picture of a saved snapshot, for overlays to be drawn on."""
        page = Path(self._pictures.path(), f"{len(self._stand_ins)}.html")
        picture = page.with_suffix(".png")
        write_bytes(picture, load_picture(snapshot))
        markup = f'<!doctype html><meta charset="utf-8"><title>{html.escape(snapshot.name)}</title>'
        markup += f'<body style="margin:0"><img alt="" src="{picture.name}">'
        write_bytes(page, markup.encode())
        self._stand_ins[page.as_uri()] = snapshot
        return page.as_uri()

    def _load(self, tab: BrowserTab, capture: Capture, is_new: bool) -> None:
        snapshot = self._stand_ins.get(tab.view.url().toEncoded().toStdString())
        if not tab.is_closed and (snapshot is None or is_new):
            tab.worker.load(snapshot or capture)

    def _remember(self, page: PageInfo) -> None:
        if page.is_new and not page.is_live:
            self._session.workspace.set_viewport(Viewport(*page.viewport))
        is_own = page.url.startswith(("chrome-error:", resources.EXAMPLES.as_uri()))
        if page.is_new and not is_own and (address := self.address.text()):
            self.recent.remember(address, page.title)

    def _show_address(self, url: str) -> None:
        if self.address.hasFocus() and self.address.isModified():
            return
        shown = QUrl(url)
        text = (
            QDir.toNativeSeparators(shown.toLocalFile())
            if shown.isLocalFile()
            else shown.toDisplayString()
        )
        self.address.setText(str(self._stand_ins.get(url, "" if url == "about:blank" else text)))
        self.address.setCursorPosition(0)

    def _enable(self) -> None:
        tab = self._tabs.front
        is_free = not self._tabs.is_busy(tab)
        for web, entry in self._history.items():
            has_earlier = web == _Web.Back and bool(tab.earlier)
            entry.setEnabled(is_free and (has_earlier or tab.view.pageAction(web).isEnabled()))
        self.stop.setVisible(is_free and tab.is_loading)
        self.reload.setVisible(not self.stop.isVisible())
        self.reload.setEnabled(is_free)

    def _reload(self) -> None:
        if not self._tabs.suits(url := self._session.view.url().toEncoded().toStdString()):
            self._go_to(url)
            del self._tabs.front.earlier[-1:]
            return
        self._session.watcher.interrupt()
        self._session.view.reload()

    def _stop(self) -> None:
        self._session.watcher.interrupt()
        self._session.view.stop()

    def _switch_network(self) -> None:
        self._tabs.set_online(self.online.isChecked())
        if self._session.view.url().isLocalFile() and self.reload.isEnabled():
            self._reload()

    def _edit_address(self) -> None:
        self.address.setFocus()
        self.address.selectAll()

    def _choose_file(self) -> None:
        for path in self._shell.ask_files("Open", FILE_KINDS)[:1]:
            self._shell.open(str(path))
