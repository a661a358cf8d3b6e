"""The middle of the window: the page, scaled to fit, under a banner and a find bar."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWebEngineCore import QWebEngineFindTextResult, QWebEnginePage
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from gui.window.start_page import StartPage
from gui.window.tabs.tabs import Tabs
from gui.window.viewport import PageViewport
from gui.window.widgets import GAP, Message, action, button, column, label, row, search_box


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
        self.setVisible(bool(message))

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
    switched = Signal(bool)

    def __init__(self, tabs: Tabs) -> None:
        super().__init__()
        self.setProperty("role", "bar")
        self._tabs = tabs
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
        tabs.for_each(lambda tab: tab.view.guarded.findTextFinished.connect(self._show_count))
        tabs.leaving.connect(self._leave)
        self.hide()

    def enter(self) -> None:
        self.show()
        self.switched.emit(True)
        self.box.setFocus()
        self.box.selectAll()

    def _leave(self) -> None:
        self.box.clear()
        self.hide()
        self.switched.emit(False)
        self._tabs.front.view.setFocus()

    def _find(self, backwards: bool = False) -> None:
        flags = QWebEnginePage.FindFlag.FindBackward if backwards else QWebEnginePage.FindFlag(0)
        self._tabs.front.view.guarded.findText(self.box.text(), flags)

    def _show_count(self, result: QWebEngineFindTextResult) -> None:
        total = result.numberOfMatches()
        found = f"{result.activeMatch()} of {total}" if total else "No matches"
        self.count.setText(found if self.box.text() else "")


class PageArea(QWidget):
    def __init__(self, tabs: Tabs) -> None:
        super().__init__()
        self._tabs = tabs
        self.notice, self.banner, self.find_bar = Banner("bar"), Banner("banner"), FindBar(tabs)
        self.start_page, self.viewport = StartPage(), PageViewport()
        self.find_bar.switched.connect(self.viewport.show_whole)
        tabs.for_each(lambda tab: self.viewport.add(tab.view))
        self._layers = QGridLayout()
        self._layers.addWidget(self.viewport, 0, 0)
        self._layers.addWidget(self.start_page, 0, 0)
        layout = column(self.notice, self.banner, self.find_bar, self._layers, gap=0)
        layout.setStretchFactor(self._layers, 1)
        self.setLayout(layout)
        self._column = layout
        self.setMinimumSize(340, 200)

    def add_header(self, widget: QWidget) -> None:
        self._column.insertWidget(0, widget)

    def float_over_page(self, widget: QWidget) -> None:
        holder = column(widget, margin=2 * GAP)
        place = Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter
        self._layers.addLayout(holder, 0, 0, place)
        widget.stackUnder(self.start_page)

    def show_front(self) -> None:
        """Only that tab takes input, unless a run has it: a stray click would lead that astray."""
        tabs, front = self._tabs, self._tabs.front
        self.start_page.setVisible(front.shows_start)
        self.viewport.show_view(None if front.shows_start else front.view)
        for tab in tabs.all:
            tab.view.setEnabled(tab is front and not (tab.shows_start or tabs.is_busy(tab)))
