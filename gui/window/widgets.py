"""Small parts that make all panels look and behave alike."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QColor, QFontDatabase, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.window.keys import shortcut_for
from gui.window.theme import icon

GAP = 8
W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | QAction | None  # an action becomes a button, and None stretches


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text. The roles are "muted", "error", "good", "heading" and "title"."""
    made = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    return made


def named(widget: W, name: str) -> W:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def plain_tip(text: str) -> str:
    """Page text for a tooltip, which Qt would otherwise take for HTML if it looked like it."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text[:1000])}</p>"


def action(
    parent: QObject,
    text: str,
    run: Callable[[], object],
    icon_name: str = "",
    keys: str | QKeySequence.StandardKey = "",
    tip: str = "",
    checked: bool | None = None,
    short: str = "",
) -> QAction:
    """With `checked`, a switch. `short` is its text on a button."""
    made = QAction(text, parent)
    made.setIconText(short)
    if icon_name:
        made.setIcon(icon(icon_name))
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
        made.setIconVisibleInMenu(False)
    made.setShortcut(shortcut_for(keys))
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip((tip or made.iconText()) + (f" ({shortcut})" if shortcut else ""))
    made.triggered.connect(lambda: run())
    return made


def tool_button(what: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(what)
    button.setIconSize(QSize(18, 18))
    button.setAccessibleName(what.iconText())
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if what.menu():
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def button(text: str, run: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    """The roles are "primary" and "link"."""
    made = QPushButton(text)
    made.setProperty("role", role)
    made.setToolTip(tip)
    made.clicked.connect(lambda: run())
    return made


def button_for(what: QAction, text: str, role: str = "", tip: str = "") -> QPushButton:
    """A button that is there only while the action is possible."""
    made = button(text, what.trigger, role, tip)
    what.enabledChanged.connect(made.setVisible)
    return made


def choice_box(name: str, choices: dict[str, str] | None = None, tip: str = "") -> QComboBox:
    """`choices` has the words for each value."""
    box = named(QComboBox(), name)
    box.setToolTip(tip)
    for value, words in (choices or {}).items():
        box.addItem(words, value)
    return box


def code_box(name: str, text: str = "") -> QPlainTextEdit:
    """Read-only, in a fixed-width font."""
    box = named(QPlainTextEdit(text, readOnly=True), name)
    box.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    return box


def tabs_over(name: str, pages: Mapping[str, QWidget]) -> tuple[QTabBar, QStackedWidget]:
    """A bar and its pages, to be laid out apart."""
    bar, stack = named(QTabBar(expanding=False), name), QStackedWidget()
    for title, page in pages.items():
        bar.addTab(title)
        stack.addWidget(page)
    bar.currentChanged.connect(stack.setCurrentIndex)
    return bar, stack


def search_box(placeholder: str) -> QLineEdit:
    box = named(QLineEdit(placeholderText=placeholder, clearButtonEnabled=True), placeholder)
    box.addAction(icon("magnifying-glass", "muted"), QLineEdit.ActionPosition.LeadingPosition)
    return box


def swatch(colour: str) -> QIcon:
    """A dot in the colour that something has on the page."""
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawEllipse(7, 7, 18, 18)
    dot = QIcon(picture)
    dot.addPixmap(picture, QIcon.Mode.Selected)
    return dot


def row(*parts: Part, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _fill(QHBoxLayout(), parts, margin, gap)


def column(*parts: Part, margin: int = 0, gap: int = GAP) -> QBoxLayout:
    return _fill(QVBoxLayout(), parts, margin, gap)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(layout: QLayout) -> QFrame:
    frame = QFrame()
    frame.setProperty("role", "card")
    frame.setLayout(layout)
    return frame


def halves(upper: QWidget, lower: QWidget, share: int) -> QSplitter:
    """`share` is the upper one's, in per cent."""
    splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
    splitter.addWidget(upper)
    splitter.addWidget(lower)
    splitter.setSizes([10 * share, 10 * (100 - share)])
    return splitter


class Message(QLabel):
    """A line of plain text that takes no room while it is empty."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.hide()

    def say(self, text: str, role: str = "muted") -> None:
        self.setText(text[:1000])
        self.setVisible(bool(text))
        if self.property("role") != role:
            self.setProperty("role", role)
            self.style().polish(self)

    def complain(self, text: str) -> None:
        self.say(text, "error")


class EmptyState(QStackedWidget):
    """Shows its content or, while there is none, what to do next."""

    def __init__(self, content: QWidget, icon_name: str, advice: str) -> None:
        super().__init__()
        picture = QToolButton()
        picture.setIcon(icon(icon_name))
        picture.setIconSize(QSize(36, 36))
        picture.setEnabled(False)
        self._usual, self.advice = advice, label(advice, "muted", wrap=True)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = column(None, row(None, picture, None), self.advice, None, margin=2 * GAP)
        self.addWidget(holding(middle))
        self.addWidget(content)

    def show_content(self, content: object, advice: str = "") -> None:
        self.advice.setText(advice or self._usual)
        self.setCurrentIndex(bool(content))


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, gap: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(tool_button(part) if isinstance(part, QAction) else part)
    return layout
