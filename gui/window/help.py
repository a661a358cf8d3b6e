"""The Help menu."""

from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMenu, QMessageBox, QWidget

from core.logs import log_path
from gui.window.tasks import Lane, Tasks
from gui.window.widgets import GAP, Message, code_box, column

ABOUT = "See a web page's records and hidden text, and turn them into data."
_SHOWN = 200_000  # bytes, from the end of the log


def add_help_entries(menu: QMenu, window: QWidget, tasks: Tasks) -> None:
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

    menu.addAction("Show &Log", lambda: tasks.run(Lane.FILES, _read_log, show_log))
    menu.addAction("&About Pagelens", show_about)


def _read_log() -> str:
    return log_path().read_bytes()[-_SHOWN:].decode(errors="replace") if log_path().exists() else ""
