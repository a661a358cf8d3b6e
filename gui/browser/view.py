"""The widget that shows the page, and keeps the mouse from it in Point mode."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QChildEvent, QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWebEngineCore import QWebEnginePage, QWebEngineProfile, QWebEngineScript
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
_FOCUS = "(({ x, y }) => `${x} ${y}`)(document.activeElement.getBoundingClientRect())"
_PRESSES = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
_CLICK_SECONDS = 60  # a server may take so long to make the file that a click asked for
_Action = QWebEnginePage.WebAction


class PageView(QWebEngineView):
    hovered = Signal(QPointF)  # in CSS pixels of the viewport
    pointed = Signal(QPointF)
    inspected = Signal(QPointF)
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
        self._click_expiry = 0.0
        self.urlChanged.connect(self.take_click)  # it was meant for the last page

    def note_click(self) -> None:
        self._click_expiry = time.monotonic() + _CLICK_SECONDS

    def take_click(self) -> bool:
        """Whether the user has lately clicked on this page. Each click counts once."""
        expiry, self._click_expiry = self._click_expiry, 0.0
        return time.monotonic() < expiry

    def freeze(self, frozen: bool) -> None:
        """Show a still picture while the page is scrolled or repainted to examine it."""
        if frozen:
            self._still.setPixmap(self.grab())
            self._still.setGeometry(self.rect())
            self._still.raise_()
        self._still.setVisible(frozen)

    def locate_focus(self, then: Callable[[QPointF], object]) -> None:
        def tell(place: str) -> None:
            if place:
                then(QPointF(*map(float, place.split())))

        self.guarded.runJavaScript(_FOCUS, QWebEngineScript.ScriptWorldId.ApplicationWorld, tell)

    def childEvent(self, event: QChildEvent) -> None:
        # Input goes to a child widget, which Qt replaces on a navigation to another site.
        if event.added() and event.child().isWidgetType():
            event.child().installEventFilter(self)
        super().childEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QWheelEvent):
            return self._turn_wheel(event)
        if isinstance(event, QKeyEvent) and watched is self.focusProxy() and self._follow(event):
            return True
        if not self.pointing and self.isEnabled() and _is_click(event):
            self.note_click()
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
        target, point = self.lastContextMenuRequest(), QPointF(event.pos()) / self.zoomFactor()
        link, media, is_field = target.linkUrl(), target.mediaUrl(), target.isContentEditable()
        is_plain = link.isEmpty() and media.isEmpty() and not (is_field or target.selectedText())
        for text, action, applies in (
            ("Open Link in New &Tab", _Action.OpenLinkInNewTab, not link.isEmpty()),
            ("&Save Link As…", _Action.DownloadLinkToDisk, link.scheme() in ("http", "https")),
            ("Copy &Link Address", _Action.CopyLinkToClipboard, not link.isEmpty()),
            ("Copy Image &Address", _Action.CopyImageUrlToClipboard, not media.isEmpty()),
            ("C&ut", _Action.Cut, is_field and target.selectedText()),
            ("&Copy", _Action.Copy, target.selectedText()),
            ("&Paste", _Action.Paste, is_field),
            ("&Back", _Action.Back, is_plain),
            ("&Forward", _Action.Forward, is_plain),
            ("&Reload", _Action.Reload, is_plain),
        ):
            if applies:
                entry = menu.addAction(text, partial(self._choose, action))
                entry.setEnabled(self.pageAction(action).isEnabled())
        menu.addSeparator()
        menu.addAction("&Inspect", lambda: self.inspected.emit(point))
        menu.popup(event.globalPos())

    def _choose(self, action: _Action) -> None:
        self.note_click()
        self.triggerPageAction(action)

    def _turn_wheel(self, event: QWheelEvent) -> bool:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoomed.emit(1 if event.angleDelta().y() > 0 else -1)
            return True
        return self.pan(-(event.pixelDelta().y() or event.angleDelta().y() // 2))

    def _follow(self, event: QKeyEvent) -> bool:
        """Pan to where a key leads. True if that is all that the key should do."""
        key, proxy = Qt.Key(event.key()), self.focusProxy()
        is_typing = proxy and proxy.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        if event.type() != QEvent.Type.KeyPress or key not in _PAGING or is_typing:
            return False
        has_moved = self.pan(_PAGING[key] * self.height())
        return has_moved and key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)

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


def _is_click(event: QEvent) -> bool:
    if isinstance(event, QKeyEvent):
        return event.type() == QEvent.Type.KeyPress and event.key() in _PRESSES
    return event.type() == QEvent.Type.MouseButtonPress
