"""Strings as the rows of a view."""

from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt

from core.text.hidden_overlays import COLOURS
from core.text.report import Status, TextItem
from core.text.visibility.concealment import Category
from gui.window.theme import colour
from gui.window.views import ROOT, Index, Role
from gui.window.widgets import plain_tip, swatch

_swatch = cache(swatch)


class StringsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[TextItem] = []

    def show(self, rows: list[TextItem]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("Text", "Note")[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        item, is_note = self.rows[index.row()], index.column() == 1
        if role == Role.DisplayRole:
            return _note(item) if is_note else item.text[:300]
        if role == Role.ToolTipRole:
            return plain_tip(_story(item) if is_note else item.text)
        if role == Role.DecorationRole and is_note and item.category:
            return _swatch(COLOURS[Category(item.category)])
        if role == Role.ForegroundRole and (is_note or item.reason):
            return colour("danger" if is_note and item.needs_fixing() else "muted")
        return None


def _note(item: TextItem) -> str:
    notes = [item.reason, "" if item.kind == "text" else item.kind]
    notes += item.problems
    if item.status:
        deciding = [key for part in item.parts if part.status is item.status for key in part.keys]
        keys = ", ".join(deciding if item.parts else item.keys or ())
        notes += [keys] if item.status is Status.TRANSLATED else [item.status, keys]
    if item.truncated and not item.problems:
        notes.append("truncated")
    if len(item.pages) > 1:
        notes.append(f"on {len(item.pages)} pages")
    return " · ".join(filter(None, notes))


def _story(item: TextItem) -> str:
    cause = f"{item.category.capitalize()}: {item.element} has {item.property}"
    frame = f"In frame {item.frame}"
    lines = [_note(item), item.reason and cause, item.frame and frame, item.selector]
    parts = (f"“{part.text}” is {part.status}" for part in item.parts)
    return "\n".join(filter(None, [*lines, *parts, *item.pages[:10]]))
