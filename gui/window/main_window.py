"""The main window: it lays the parts out, and is the shell that panels plug into."""

import re
from pathlib import Path
from typing import cast

from msgspec.structs import replace
from PySide6.QtCore import QByteArray, QSize, QStandardPaths, Qt
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWebEngineCore import QWebEngineProfile
from PySide6.QtWidgets import (
    QFileDialog,
    QMainWindow,
    QMenu,
    QTabWidget,
    QToolBar,
    QToolButton,
    QWidget,
)

import resources
from core.errors import PagelensError
from core.page.source import stem_of, strip_quotes, take_password
from core.page.tab import TabOptions
from core.recipes.file import SUFFIX
from core.workspace.queries.nodes import Selection
from gui.browser.view import PageView
from gui.window.changes.panel import ChangesPanel
from gui.window.collect.panel import CollectPanel
from gui.window.docks import Docks
from gui.window.downloads import Downloads
from gui.window.export_button import ExportButton
from gui.window.help import add_help_entries
from gui.window.inspector.panel import Inspector
from gui.window.navigation import Navigation
from gui.window.page_area import PageArea
from gui.window.pictures import Pictures
from gui.window.pointing import Pointing
from gui.window.preferences import Preferences, load_settings, open_settings
from gui.window.prompts import Prompts
from gui.window.recipes import RecipeCommands
from gui.window.records.panel import RecordsPanel
from gui.window.session import Session
from gui.window.shell import OnPoint
from gui.window.site.panel import SitePanel
from gui.window.status import Status
from gui.window.structures.panel import StructuresPanel
from gui.window.structures.signpost import Signpost
from gui.window.tabs.bar import TabStrip
from gui.window.template.panel import TemplatePanel
from gui.window.text.panel import TextPanel
from gui.window.theme import Theme
from gui.window.view_menu import add_view_entries
from gui.window.widgets import action, named, tool_button

MENUS = ("&File", "&Edit", "&View", "&Go", "&Collect", "&Tools", "&Help")


class MainWindow(QMainWindow):
    def __init__(self, profile: QWebEngineProfile, options: TabOptions) -> None:
        super().__init__()
        self.setWindowTitle("Pagelens")
        self.setWindowIcon(QIcon(str(resources.ROOT / "icon.svg")))
        self.setAcceptDrops(True)
        self.settings = open_settings()
        self.profile = profile
        options = replace(options, settings=load_settings(self.settings))
        self.session = Session(profile, options, self)
        self.theme = Theme(self, str(self.settings.value("theme", "system")))
        self._menus = {title[1:]: self.menuBar().addMenu(title) for title in MENUS}
        self._menus["Export"] = QMenu("&Export", self)
        self._on_point: dict[QWidget, OnPoint | None] = {}
        self._lay_out()
        self._add_shell_parts()
        self._connect_parts()
        self._add_panels()
        self._add_last_entries()
        self._restore_layout()
        self.show_start(True)

    @property
    def view(self) -> PageView:
        return self.session.view

    def open(self, source: str) -> None:
        """An address, or a file of any kind that the window knows."""
        self.area.banner.hide()
        try:
            source = take_password(strip_quotes(source))
            if source.lower().endswith(SUFFIX) and "://" not in source:
                self.recipes.open(Path(source).expanduser())
            elif source:
                self.navigation.open(source)
        except PagelensError as error:
            self.session.warned.emit(f"{source}: {error}")

    def menu(self, name: str) -> QMenu:
        return self._menus[name]

    def add_tool(self, tool: QAction) -> QToolButton:
        self.toolbar.addWidget(button := tool_button(tool, with_text=True))
        return button

    def add_panel(self, panel: QWidget, title: str, on_point: OnPoint | None = None) -> None:
        self.panels.addTab(panel, title)
        self._on_point[panel], keys = on_point, f"Ctrl+{self.panels.count()}"
        self._panel_menu.addAction(action(self, title, lambda: self.show_panel(panel), keys=keys))

    def show_panel(self, panel: QWidget) -> None:
        self.panels.setCurrentWidget(panel)
        self.docks.show_side()

    def show_inspector(self) -> None:
        self.show_panel(self.inspector)

    def show_start(self, start: bool) -> None:
        """The start page has the window to itself."""
        self.session.tabs.front.shows_start = start
        self._show_tab()
        self.session.tabs.changed.emit()

    def _show_tab(self) -> None:
        start = self.session.tabs.front.shows_start
        self.area.show_front()
        self.docks.offer(not start)
        if start:
            self.area.start_page.list_recent(self.navigation.recent.entries)
            self.navigation.address.setFocus()

    def ask_export_path(self, what: str, kinds: str, url: str = "") -> Path | None:
        url = url or (self.session.page.url if self.session.page else "")
        stem = stem_of(url) if url else "page"
        return self.ask_save_path(f"Export {what}", f"{stem}-{what}", kinds)

    def ask_save_path(self, title: str, stem: str, kinds: str) -> Path | None:
        """`kinds` is a Qt name filter. The file gets the extension of the kind that is chosen."""
        dialog = self._file_dialog(title, kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)

        def use_kind(kind: str) -> None:
            dialog.setDefaultSuffix(re.findall(r"\*\.(\w+)", kind)[0])

        use_kind(kinds)
        dialog.filterSelected.connect(use_kind)
        dialog.selectFile(f"{stem}.{dialog.defaultSuffix()}")
        return next(iter(self._chosen_in(dialog)), None)

    def ask_download_path(self, name: str) -> Path | None:
        usual = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DownloadLocation)
        dialog = QFileDialog(self, "Save the Download", str(self.settings.value("folder", usual)))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(name)
        return next(iter(self._chosen_in(dialog)), None)

    def ask_files(self, title: str, kinds: str, several: bool = False) -> list[Path]:
        dialog = self._file_dialog(title, kinds)
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFiles if several else modes.ExistingFile)
        return self._chosen_in(dialog)

    def ask_folder(self, title: str) -> Path | None:
        dialog = self._file_dialog(title, "")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        return next(iter(self._chosen_in(dialog)), None)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        url = event.mimeData().urls()[0]
        self.open(url.toLocalFile() or url.toString())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.docks.shrink(event.oldSize(), event.size())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.close()
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("layout", self.saveState())
        self.settings.setValue("panel", self.panels.currentIndex())
        self.settings.sync()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        self.toolbar = QToolBar("Toolbar", self, movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("toolbar")
        self.addToolBar(self.toolbar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.area = PageArea(self.session.tabs)
        self.setCentralWidget(self.area)
        self.status = Status(self.session)
        self.setStatusBar(self.status)
        self.panels = named(QTabWidget(), "Panels")
        self.docks = Docks(self)
        self.docks.side.setWidget(self.panels)

    def _add_shell_parts(self) -> None:
        session, area, view = self.session, self.area, self.menu("View")
        self.navigation = Navigation(session, self, self.toolbar)
        self.toolbar.addSeparator()
        self.pointing = Pointing(session)
        self.point, self.notice = self.pointing.point, area.notice
        for mode in (self.pointing.browse, self.point):
            self.add_tool(mode)
            view.addAction(mode)
        add_view_entries(session, self, area.viewport)
        self.toolbar.addSeparator()
        self._panel_menu = view.addMenu("Pa&nel")
        view.addActions(list(self.docks.switches.values()))
        self.recipes = RecipeCommands(session, self)
        self.signpost = Signpost(session, area.viewport)
        area.float_over_page(self.signpost)
        view.addAction(action(self, "Scroll to the &List", self.signpost.go, keys="Ctrl+G"))
        self.tab_strip = TabStrip(session, self)
        area.add_header(self.tab_strip)
        self.prompts, self.downloads = Prompts(session.tabs, self), Downloads(session, self)
        self.preferences = Preferences(session, self.settings, self)

    def _connect_parts(self) -> None:
        session, area = self.session, self.area
        area.start_page.chosen.connect(self.open)
        session.warned.connect(area.banner.warn)
        session.recovered.connect(lambda: area.banner.warn(session.tabs.front.fault))
        area.banner.dismissed.connect(lambda: session.tabs.front.set_fault(""))
        session.page_left.connect(area.viewport.rewind)
        session.scrolled_to.connect(area.viewport.reveal)
        session.tabs.changed.connect(self._show_title)
        session.tabs.switched.connect(self._enter_tab)
        session.watch(lambda it: it.busy_tab, area.show_front)
        self.pointing.inspected.connect(self.show_inspector)
        session.pointed.connect(self._route_click)

    def _add_panels(self) -> None:
        """In the order of their tabs and menu entries. Each plugs itself in."""
        session, keys = self.session, QKeySequence.StandardKey.Find
        self.records = RecordsPanel(session, self)
        self.records.setMinimumWidth(520)  # its row of tools would ask for more
        self.changes = ChangesPanel(session, self, self.records)
        self.docks.table.setWidget(self.changes)
        find = action(self, "&Find in Page", self.area.find_bar.enter, "magnifying-glass", keys)
        self.menu("Edit").addAction(find)
        self.structures = StructuresPanel(session, self, self.recipes)
        self.text = TextPanel(session, self)
        self.template = TemplatePanel(session, self, self.recipes)
        self.inspector = Inspector(session, self)
        self.site = SitePanel(session, self)
        self.collect = CollectPanel(session, self, self.area.start_page.jobs)
        self.jobs = self.collect.jobs

    def _add_last_entries(self) -> None:
        file, pictures = self.menu("File"), Pictures(self.session, self)
        self.export = ExportButton(self.records.export, self.changes, self.site)
        self.addAction(self.export.defaultAction())
        self.toolbar.addWidget(self.export)
        self.menu("Export").addAction(pictures.picture)
        file.addSeparator()
        file.addActions([self.menu("Export").menuAction(), pictures.snapshot])
        self.menu("Edit").addSeparator()
        self.menu("Edit").addAction(self.preferences.entry)
        file.addAction(self.downloads.cancel)
        file.addSeparator()
        file.addAction(action(self, "&Quit", self.close, keys="Ctrl+Q"))
        add_help_entries(self.menu("Help"), self, self.session.tasks, self.theme, self.panels)

    def _enter_tab(self) -> None:
        self._show_tab()
        self.view.setFocus()

    def _show_title(self) -> None:
        tab = self.session.tabs.front
        self.setWindowTitle("Pagelens" if tab.shows_start else f"{tab.title[:200]} – Pagelens")

    def _route_click(self, selection: Selection) -> None:
        if not self.session.workspace.is_choosing:  # or else Collect is waiting for it
            on_point = self._on_point[self.panels.currentWidget()]
            if on_point is None:
                self.show_inspector()
            elif not self.docks.side.isHidden():
                on_point(selection)

    def _restore_layout(self) -> None:
        self.docks.set_first_sizes()
        if isinstance(geometry := self.settings.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        if isinstance(layout := self.settings.value("layout"), QByteArray):
            self.restoreState(layout)
        self.panels.setCurrentIndex(cast(int, self.settings.value("panel", 0, int)))

    def _file_dialog(self, title: str, kinds: str) -> QFileDialog:
        return QFileDialog(self, title, str(self.settings.value("folder", Path.cwd())), kinds)

    def _chosen_in(self, dialog: QFileDialog) -> list[Path]:
        paths = [Path(name) for name in (dialog.selectedFiles() if dialog.exec() else ())]
        dialog.deleteLater()
        if paths:
            self.settings.setValue("folder", str(paths[0].parent))
        return paths
