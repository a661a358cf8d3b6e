"""The middle of the window: the page, scaled to fit, under a banner and a find bar."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWebEngineCore import QWebEngineFindTextResult, QWebEnginePage
from PySide6.QtWidgets import QFrame, QScrollArea, QStackedWidget, QWidget

from core.recipes.recipe import Viewport
from gui.browser.view import PageView
from gui.window.start_page import StartPage
from gui.window.widgets import GAP, Message, action, button, column, label, row, search_box

ZOOMS = (0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)
SCALES = (0.25, 5.0)  # all that Chromium allows


class PageViewport(QScrollArea):
    """Keeps the page's width in CSS pixels, so that neither panels nor zoom change its layout."""

    def __init__(self, view: PageView) -> None:
        super().__init__()
        self._view = view
        self._css_width = Viewport().width
        self.zoom = 1.0  # of the scale at which the page just fits
        self.setWidget(view)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.zoomed.connect(self.step_zoom)
        view.urlChanged.connect(self._fit)

    def set_width(self, css_width: int) -> None:
        self._css_width = css_width
        self._fit()

    def step_zoom(self, steps: int) -> None:
        """Zoom in or out by so many steps; with none, fit the page again."""
        index = ZOOMS.index(self.zoom) + steps if steps else ZOOMS.index(1)
        self.zoom = ZOOMS[min(max(index, 0), len(ZOOMS) - 1)]
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        room, css_width = self.viewport().size(), self._css_width
        scale = min(room.width() / css_width, 1.0) * self.zoom
        width = round(min(max(scale, SCALES[0]), SCALES[1]) * css_width)
        self._view.resize(width, room.height())
        self._view.setZoomFactor(width / css_width)


class Banner(QFrame):
    """A fault, or what is waiting for the user with the button that goes on."""

    dismissed = Signal()

    def __init__(self, role: str) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._go: Callable[[], object] = self.hide
        self.message, self.button = Message(), button("", lambda: self._go(), "primary")
        self._otherwise: Callable[[], object] = self.hide
        self.other_button = button("", lambda: self._otherwise())
        self.dismissed.connect(self.hide)
        dismiss = action(self, "Dismiss", self.dismissed.emit, "x")
        layout = row(self.message, self.other_button, self.button, dismiss)
        layout.setStretch(0, 1)
        layout.setContentsMargins(12, 4, 4, 4)
        self.setLayout(layout)
        self.hide()

    def warn(self, message: str) -> None:
        self.message.complain(message[:600])
        self.button.hide()
        self.other_button.hide()
        self.show()

    def offer(self, message: str, verb: str, go: Callable[[], object]) -> None:
        self.message.say(message, "")
        self.button.setText(verb)
        self.other_button.hide()
        self._go = go
        self.show()

    def offer_also(self, verb: str, go: Callable[[], object]) -> None:
        self.other_button.setText(verb)
        self.other_button.show()
        self._otherwise = go


class FindBar(QFrame):
    def __init__(self, view: PageView) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._view = view
        self.box = search_box("Find in page")
        self.count = label(role="muted")
        self.box.textChanged.connect(lambda: self._find())
        self.box.returnPressed.connect(self._find)
        buttons = (
            action(self, "Previous match", lambda: self._find(True), "caret-up", "Shift+F3"),
            action(self, "Next match", self._find, "caret-down", "F3"),
            action(self, "Close", self._leave, "x", "Esc"),
        )
        buttons[-1].setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.addAction(buttons[-1])
        self.setLayout(row(self.box, self.count, None, *buttons, margin=GAP // 2))
        view.guarded.findTextFinished.connect(self._show_count)
        self.hide()

    def enter(self) -> None:
        self.show()
        self.box.setFocus()
        self.box.selectAll()

    def _leave(self) -> None:
        self.box.clear()
        self.hide()
        self._view.setFocus()

    def _find(self, backwards: bool = False) -> None:
        flags = QWebEnginePage.FindFlag.FindBackward if backwards else QWebEnginePage.FindFlag(0)
        self._view.guarded.findText(self.box.text(), flags)

    def _show_count(self, result: QWebEngineFindTextResult) -> None:
        total = result.numberOfMatches()
        found = f"{result.activeMatch()} of {total}" if total else "No matches"
        self.count.setText(found if self.box.text() else "")


class PageArea(QWidget):
    def __init__(self, view: PageView) -> None:
        super().__init__()
        self.notice, self.banner, self.find_bar = Banner("bar"), Banner("banner"), FindBar(view)
        self.start_page, self.viewport = StartPage(), PageViewport(view)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.start_page)
        self._stack.addWidget(self.viewport)
        layout = column(self.notice, self.banner, self.find_bar, self._stack, gap=0)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self.setMinimumSize(340, 200)

    def show_start(self, start: bool) -> None:
        self._stack.setCurrentWidget(self.start_page if start else self.viewport)
