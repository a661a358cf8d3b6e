"""The side panels and the table beside the page, and how much of the window each gets."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from gui.window.widgets import action

_Area = Qt.DockWidgetArea
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_SIDE_WIDTH = 410
_SIDE_SHARE, _TABLE_SHARE = 0.36, 0.3  # of the window, at most, once that has shrunk


def fit_window(screen: QSize) -> QSize:
    """The first window's size. Its frame and a task bar need room that Qt may not know of yet."""
    return QSize(1480, 940).boundedTo(screen - QSize(40, 90))


class Docks:
    def __init__(self, window: QMainWindow) -> None:
        self._window, self._are_offered = window, False
        self.switches: dict[QDockWidget, QAction] = {}
        self.side = self._add("Side Panels", _Area.RightDockWidgetArea, "F9")
        self.table = self._add("Records", _Area.BottomDockWidgetArea, "F10")
        window.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)

    def offer(self, are_offered: bool) -> None:
        """Show those that are switched on, or none."""
        self._are_offered = are_offered
        for dock, switch in self.switches.items():
            dock.setVisible(are_offered and switch.isChecked())

    def show_side(self) -> None:
        self.switches[self.side].setChecked(True)
        self.side.show()

    def set_first_sizes(self) -> None:
        window = self._window
        window.resize(fit_window(window.screen().availableSize()))
        window.resizeDocks([self.side], [_SIDE_WIDTH], _ACROSS)
        window.resizeDocks([self.table], [int(window.height() * _TABLE_SHARE)], _DOWN)

    def shrink(self, before: QSize, size: QSize) -> None:
        """With the window, which would otherwise take all that it loses from the page."""
        width, height = int(size.width() * _SIDE_SHARE), int(size.height() * _TABLE_SHARE)
        if size.width() < before.width() and self.side.width() > width:
            self._window.resizeDocks([self.side], [width], _ACROSS)
        if size.height() < before.height() and self.table.height() > height:
            self._window.resizeDocks([self.table], [height], _DOWN)

    def _add(self, title: str, area: Qt.DockWidgetArea, keys: str) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        dock.setObjectName(title)
        dock.setTitleBarWidget(QWidget())
        self._window.addDockWidget(area, dock)
        self.switches[dock] = action(dock, title, lambda: None, keys=keys, checked=True)
        self.switches[dock].toggled.connect(lambda: self.offer(self._are_offered))
        return dock
