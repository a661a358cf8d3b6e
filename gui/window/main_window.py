"""The main window: it lays the parts out and gives panels the places to plug into."""

import re
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar, cast

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QKeySequence,
)
from PySide6.QtWebEngineCore import QWebEngineProfile
from PySide6.QtWidgets import (
    QDockWidget,
    QFileDialog,
    QMainWindow,
    QMenu,
    QMessageBox,
    QTabWidget,
    QToolBar,
    QWidget,
)

import resources
from core.files import data_folder
from core.page.tab import VIEWPORTS, TabOptions
from gui.browser.follower import Follower
from gui.browser.view import PageView
from gui.window.exporting import Exporting
from gui.window.navigation import Navigation
from gui.window.overlays import Overlays
from gui.window.page_area import PageArea
from gui.window.panels import install_panels
from gui.window.pointing import Pointing
from gui.window.session import Session
from gui.window.status import Status
from gui.window.theme import Theme
from gui.window.widgets import action, named

T = TypeVar("T")
MENUS = ("&File", "&Edit", "&View", "&Go", "&Tools", "&Help")
_Area = Qt.DockWidgetArea
_Key = QKeySequence.StandardKey


class MainWindow(QMainWindow):
    closing = Signal()  # the last chance to save work and stop jobs

    def __init__(self, profile: QWebEngineProfile, options: TabOptions) -> None:
        super().__init__()
        self.setWindowTitle("Pagelens")
        self.setWindowIcon(QIcon(str(resources.ROOT / "icon.svg")))
        self.setAcceptDrops(True)
        self.profile = profile
        self.settings = QSettings(
            str(data_folder() / "window.ini"), QSettings.Format.IniFormat, self
        )
        self.view = PageView(profile, options.online)
        self.session = Session(Follower(self.view, options), self)
        self.theme = Theme(self, str(self.settings.value("theme", "system")))
        self._menus = {title[1:]: self.menuBar().addMenu(title) for title in MENUS}
        self._lay_out()

        self.navigation = Navigation(self)
        self.toolbar.addSeparator()
        self.pointing = Pointing(self)
        self.overlays = Overlays(self)
        self.toolbar.addSeparator()
        self.exporting = Exporting(self)
        self._add_view_entries()
        self.parts = install_panels(self)
        self.exporting.finish()
        self._add_last_entries()

        self.session.warned.connect(self.area.banner.say)
        self.navigation.loading_changed.connect(partial(self.status.set_busy, "loading"))
        self._restore_layout()
        self.show_start(True)

    def open(self, source: str) -> None:
        self.navigation.open(source)

    def menu(self, name: str) -> QMenu:
        """ "File", "Edit", "View", "Go", "Tools" or "Help"."""
        return self._menus[name]

    def add_panel(self, panel: QWidget, title: str) -> None:
        """A tab beside the page. Only the one in front `isVisible()`; the rest may put work off."""
        self.panels.addTab(panel, title)
        keys = f"Ctrl+{self.panels.count()}"
        self._panel_menu.addAction(action(self, title, lambda: self.show_panel(panel), keys=keys))

    def show_panel(self, panel: QWidget) -> None:
        self.panels.setCurrentWidget(panel)
        self.side_dock.show()

    def show_start(self, start: bool) -> None:
        """The start page has the window to itself."""
        self.area.show_start(start)
        self.side_dock.setVisible(not start and self._dock_switches[0].isChecked())
        self.records_dock.setVisible(not start and self._dock_switches[1].isChecked())
        if start:
            self.navigation.address.setFocus()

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

    def ask_files(self, title: str, kinds: str, several: bool = False) -> list[Path]:
        dialog = self._file_dialog(title, kinds)
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFiles if several else modes.ExistingFile)
        return self._chosen_in(dialog)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasUrls())

    def dropEvent(self, event: QDropEvent) -> None:
        url = event.mimeData().urls()[0]
        self.open(url.toLocalFile() or url.toString())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
        self.settings.setValue("geometry", self.saveGeometry())
        self.settings.setValue("layout", self.saveState())
        self.settings.setValue("panel", self.panels.currentIndex())
        self.settings.sync()
        self.session.close()
        super().closeEvent(event)

    def _lay_out(self) -> None:
        self.toolbar = QToolBar("Toolbar", self, movable=False, iconSize=QSize(18, 18))
        self.toolbar.setObjectName("toolbar")
        self.addToolBar(self.toolbar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.area = PageArea(self.view)
        self.setCentralWidget(self.area)
        self.status = Status(self.session)
        self.setStatusBar(self.status)
        self.panels = named(QTabWidget(), "Panels")
        self.side_dock = self._dock("Side Panels", _Area.RightDockWidgetArea)
        self.side_dock.setWidget(self.panels)
        self.records_dock = self._dock("Records", _Area.BottomDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)

    def _dock(self, title: str, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setTitleBarWidget(QWidget())
        self.addDockWidget(area, dock)
        return dock

    def _add_view_entries(self) -> None:
        view, stage = self.menu("View"), self.area.stage
        self.menu("Edit").addAction(
            action(self, "&Find in Page", self.area.find_bar.enter, "magnifying-glass", _Key.Find)
        )
        view.addSeparator()
        view.addAction(action(self, "Zoom &In", lambda: stage.step_zoom(1), keys=_Key.ZoomIn))
        view.addAction(action(self, "Zoom O&ut", lambda: stage.step_zoom(-1), keys=_Key.ZoomOut))
        view.addAction(action(self, "&Fit to Window", lambda: stage.step_zoom(0), keys="Ctrl+0"))
        sizes = {f"{name.title()} ({size[0]} px)": size for name, size in VIEWPORTS.items()}
        self._add_choices(
            "Page &Width", sizes, lambda: stage.viewport_size, stage.set_viewport_size
        )
        view.addSeparator()
        self._panel_menu = view.addMenu("Pa&nel")
        docks = (self.side_dock, "F9"), (self.records_dock, "F10")
        self._dock_switches = [self._dock_switch(dock, keys) for dock, keys in docks]
        view.addActions(self._dock_switches)
        themes = {"Follow the System": "system", "Light": "light", "Dark": "dark"}
        self._add_choices("&Theme", themes, lambda: self.theme.choice, self._choose_theme)

    def _dock_switch(self, dock: QDockWidget, keys: str) -> QAction:
        switch = action(
            self,
            dock.windowTitle(),
            lambda: dock.setVisible(switch.isChecked()),
            keys=keys,
            checked=True,
        )
        return switch

    def _add_choices(
        self,
        title: str,
        values: dict[str, T],
        current: Callable[[], T],
        choose: Callable[[T], None],
    ) -> None:
        menu, group = self.menu("View").addMenu(title), QActionGroup(self)
        for text, value in values.items():
            entry = group.addAction(action(self, text, partial(choose, value), checked=False))
            menu.addAction(entry)
            menu.aboutToShow.connect(lambda e=entry, v=value: e.setChecked(v == current()))

    def _choose_theme(self, choice: str) -> None:
        self.settings.setValue("theme", choice)
        self.theme.choose(choice)

    def _add_last_entries(self) -> None:
        about = "See a web page's records and hidden text, and turn them into data."
        self.menu("File").addSeparator()
        self.menu("File").addAction(action(self, "&Quit", self.close, keys="Ctrl+Q"))
        self.menu("Help").addAction(
            "&About Pagelens",
            lambda: QMessageBox.about(
                self, "Pagelens", f"Pagelens {version('pagelens')}\n\n{about}"
            ),
        )

    def _restore_layout(self) -> None:
        self.resize(QSize(1480, 940).boundedTo(self.screen().availableSize()))
        self.resizeDocks([self.side_dock], [410], Qt.Orientation.Horizontal)
        self.resizeDocks([self.records_dock], [self.height() * 3 // 10], Qt.Orientation.Vertical)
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
