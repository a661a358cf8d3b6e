"""The Help menu."""

from functools import cache
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QTabWidget, QWidget

from core.logs import log_path
from gui.window.tasks import Lane, Tasks
from gui.window.theme import Theme
from gui.window.widgets import GAP, Message, action, code_box, column

if TYPE_CHECKING:
    from gui.window.manual import Manual

ABOUT = "See a web page's records and hidden text, and turn them into data."
PAGE_BY_PANEL = {
    "Structures": "structures.md",
    "Text": "text.md#in-the-window",
    "Template": "templates.md#in-the-window",
    "Inspector": "inspecting.md",
    "Site": "crawling.md#the-site-panel",
    "Collect": "collecting.md",
}
_SHOWN = 200_000  # bytes, from the end of the log


def add_help_entries(
    menu: QMenu, window: QWidget, tasks: Tasks, theme: Theme, panels: QTabWidget
) -> None:
    @cache
    def make_manual() -> "Manual":
        from gui.window.manual import Manual  # its parser is slow to load

        return Manual(window, theme)

    def show_manual() -> None:
        in_front = panels.tabText(panels.currentIndex()) if panels.isVisible() else ""
        make_manual().open_page(PAGE_BY_PANEL.get(in_front, "tour.md"))

    def show_about() -> None:
        QMessageBox.about(window, "Pagelens", f"Pagelens {version('pagelens')}\n\n{ABOUT}")

    def show_log(text: str) -> None:
        dialog, where = QDialog(window), Message()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Log")
        lines = code_box("Log", text or "Nothing has been logged yet.")
        dialog.setLayout(column(lines, where, margin=GAP))
        where.say(f"From {log_path()}")
        dialog.resize(900, 560)
        dialog.show()
        lines.moveCursor(lines.textCursor().MoveOperation.End)
        lines.moveCursor(lines.textCursor().MoveOperation.StartOfLine)

    menu.addAction(action(window, "&Manual", show_manual, "book-open", "F1"))
    menu.addAction("Show &Log", lambda: tasks.run(Lane.FILES, _read_log, show_log))
    menu.addAction("&About Pagelens", show_about)


def _read_log() -> str:
    return log_path().read_bytes()[-_SHOWN:].decode(errors="replace") if log_path().exists() else ""
