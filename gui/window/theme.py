"""Colours, icons and the style sheet, in light and in dark."""

from functools import cache
from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources

SELECTION = "#2563eb"
# After Okabe and Ito, and Paul Tol: they stay distinct with the common kinds of colour blindness.
SERIES = ("#0077bb", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8877dd", "#999933")
LIGHT = {
    "window": "#f4f5f7",
    "base": "#ffffff",
    "stripe": "#f8f9fb",
    "line": "#dde1e7",
    "hover": "#e9ecf1",
    "text": "#1c2330",
    "muted": "#616b7c",
    "disabled": "#a9b0bc",
    "accent": "#2563eb",
    "on_accent": "#ffffff",
    "chosen": "#dde8fd",
    "danger": "#b42318",
    "danger_soft": "#fdecea",
    "good": "#067647",
}
DARK = {
    "window": "#1b1e24",
    "base": "#23272f",
    "stripe": "#272c35",
    "line": "#373d49",
    "hover": "#303642",
    "text": "#e6e9ef",
    "muted": "#9ca5b5",
    "disabled": "#5d6574",
    "accent": "#6ea0ff",
    "on_accent": "#0e1526",
    "chosen": "#2b3d61",
    "danger": "#ff9b91",
    "danger_soft": "#46272a",
    "good": "#63d3a0",
}
_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window,),
    "base": (_Role.Base, _Role.Button, _Role.ToolTipBase),
    "stripe": (_Role.AlternateBase,),
    "line": (_Role.Mid, _Role.Midlight, _Role.Dark),
    "text": (
        _Role.WindowText,
        _Role.Text,
        _Role.ButtonText,
        _Role.ToolTipText,
        _Role.HighlightedText,
    ),
    "muted": (_Role.PlaceholderText,),
    "accent": (_Role.Accent, _Role.Link),
    "chosen": (_Role.Highlight,),
}
# Icons keep these very objects, so changing them recolours every icon.
_colours = {name: QColor(value) for name, value in LIGHT.items()}


def colour(name: str) -> QColor:
    """One of the keys of LIGHT, in the current theme."""
    return _colours[name]


def series(index: int) -> str:
    """The colour of the structure or field at that position, the same everywhere."""
    return SERIES[index % len(SERIES)]


@cache
def icon(name: str, tint: str = "text") -> QIcon:
    """A Phosphor icon, such as "arrow-left"."""
    import qtawesome

    made: QIcon = qtawesome.icon(
        f"ph.{name}", color=colour(tint), color_disabled=colour("disabled")
    )
    return made


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, choice: str) -> None:
        super().__init__(parent)
        self.choose(choice)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        """ "system", "light" or "dark"."""
        self.choice = choice
        self._apply()

    def _apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = self.choice == "dark" or (self.choice == "system" and system_is_dark)
        values = DARK if is_dark else LIGHT
        icons = (resources.ROOT / "icons").as_posix()
        sheet = Template((resources.ROOT / "window.qss").read_text("utf-8"))
        if (styles := sheet.substitute(values, icons=icons)) == app.styleSheet():
            return
        palette = QPalette(QColor(values["window"]))
        for name, value in values.items():
            _colours[name].setRgba(QColor(value).rgba())
            for role in _PALETTE.get(name, ()):
                palette.setColor(role, _colours[name])
        for role in _PALETTE["text"]:
            palette.setColor(QPalette.ColorGroup.Disabled, role, colour("disabled"))
        if not app.styleSheet():
            app.setStyle("Fusion")
        app.setPalette(palette)
        app.setStyleSheet(styles)
        self.changed.emit()
