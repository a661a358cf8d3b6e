"""Small parts that make all panels look and behave alike."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.window.theme import icon

GAP = 8
W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None  # None stretches


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Always plain text. The roles are "muted", "error", "good", "heading" and "title"."""
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def named(widget: W, name: str) -> W:
    """The widget, with the name that a screen reader gives it."""
    widget.setAccessibleName(name)
    return widget


def set_role(widget: QWidget, role: str) -> None:
    widget.setProperty("role", role)
    widget.style().polish(widget)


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
) -> QAction:
    """With `checked`, a switch."""
    made = QAction(text, parent)
    if icon_name:
        made.setIcon(icon(icon_name))
    if checked is not None:
        made.setCheckable(True)
        made.setChecked(checked)
        made.setIconVisibleInMenu(False)
    made.setShortcut(QKeySequence(keys))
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


def search_box(placeholder: str) -> QLineEdit:
    box = QLineEdit()
    box.setPlaceholderText(placeholder)
    box.setAccessibleName(placeholder)
    box.setClearButtonEnabled(True)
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


def row(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin)


def column(*parts: Part, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Vacancy(QStackedWidget):
    """Shows its content or, while there is none, what to do next."""

    def __init__(self, content: QWidget, icon_name: str, advice: str) -> None:
        super().__init__()
        picture = QToolButton()
        picture.setIcon(icon(icon_name))
        picture.setIconSize(QSize(36, 36))
        picture.setEnabled(False)
        self.advice = label(advice, "muted", wrap=True)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(
            holding(column(None, row(None, picture, None), self.advice, None, margin=2 * GAP))
        )
        self.addWidget(content)

    def fill(self) -> None:
        self.setCurrentIndex(1)

    def vacate(self, advice: str = "") -> None:
        self.advice.setText(advice or self.advice.text())
        self.setCurrentIndex(0)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(GAP)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout
