"""The widget that shows the page, and keeps the mouse from it in Point mode."""

from collections.abc import Callable

from PySide6.QtCore import QChildEvent, QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QLabel, QMenu

from gui.browser.page import GuardedPage

_ARROWS = {
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Escape: "out",
}
_PAGING = {Qt.Key.Key_PageDown: 1, Qt.Key.Key_End: 1, Qt.Key.Key_PageUp: -1, Qt.Key.Key_Home: -1}
_Action = QWebEnginePage.WebAction


class PageView(QWebEngineView):
    hovered = Signal(QPointF)  # in CSS pixels of the viewport
    pointed = Signal(QPointF)
    stepped = Signal(str)
    left = Signal()
    zoomed = Signal(int)

    def __init__(self, profile: QWebEngineProfile, online: bool) -> None:
        super().__init__()
        self.pointing = False
        self.pan: Callable[[int], bool] = lambda _: False  # by so many pixels; whether it moved
        self.guarded = GuardedPage(profile, self, online)
        self.setPage(self.guarded)
        self.setAcceptDrops(False)  # the window opens what is dropped
        self.setAccessibleName("Page")
        self._still = QLabel(self)
        self._still.hide()

    def freeze(self, frozen: bool) -> None:
        """Show a still picture while the page is scrolled or repainted to examine it."""
        if frozen:
            self._still.setPixmap(self.grab())
            self._still.setGeometry(self.rect())
            self._still.raise_()
        self._still.setVisible(frozen)

    def childEvent(self, event: QChildEvent) -> None:
        # Input goes to a child widget, which Qt replaces on a navigation to another site.
        if event.added() and event.child().isWidgetType():
            event.child().installEventFilter(self)
        super().childEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            return self._turn_wheel(event)
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self._follow_paging(Qt.Key(event.key()))
        if not self.pointing or watched is not self.focusProxy():
            return False
        if isinstance(event, QMouseEvent):
            self._point(event)
            return True
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if direction := _ARROWS.get(Qt.Key(event.key())):
                self.stepped.emit(direction)
            return event.key() not in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Tab)
        if event.type() == QEvent.Type.Leave:
            self.left.emit()
        return event.type() == QEvent.Type.KeyRelease

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        point = QPointF(event.pos()) / self.zoomFactor()
        menu.addAction("Inspect", lambda: self.pointed.emit(point))
        menu.addSeparator()
        for action in (_Action.Copy, _Action.Paste, _Action.Back, _Action.Forward, _Action.Reload):
            menu.addAction(self.pageAction(action))
        menu.popup(event.globalPos())

    def _turn_wheel(self, event: QWheelEvent) -> bool:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(1 if event.angleDelta().y() > 0 else -1)
            return True
        return self.pan(-(event.pixelDelta().y() or event.angleDelta().y() // 2))

    def _follow_paging(self, key: Qt.Key) -> None:
        """Keys that lead to an end of the page lead to that end of its viewport too."""
        proxy = self.focusProxy()
        is_typing = proxy and proxy.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        if key in _PAGING and not is_typing:
            self.pan(_PAGING[key] * self.height())

    def _point(self, event: QMouseEvent) -> None:
        point = event.position() / self.zoomFactor()
        if event.type() == QEvent.Type.MouseMove:
            self.hovered.emit(point)
        elif (
            event.type() == QEvent.Type.MouseButtonPress
            and event.button() == Qt.MouseButton.LeftButton
        ):
            self.setFocus()
            self.pointed.emit(point)
