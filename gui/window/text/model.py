"""Strings as the rows of a view."""

from functools import cache
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from core.text.hidden_overlays import COLOURS
from core.text.report import TextItem
from core.text.visibility.concealment import Category
from gui.window.theme import colour
from gui.window.widgets import plain_tip, swatch

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_swatch = cache(swatch)
_ROOT = QModelIndex()


class FindingsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[TextItem] = []

    def show(self, rows: list[TextItem]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return 2

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return ("Text", "Note")[section] if is_title else None

    def data(self, index: _Index, role: int = 0) -> Any:
        finding, is_note = self.rows[index.row()], index.column() == 1
        if role == _Role.DisplayRole:
            return _note(finding) if is_note else finding.text[:300]
        if role == _Role.ToolTipRole:
            return plain_tip(_story(finding) if is_note else finding.text)
        if role == _Role.DecorationRole and is_note and finding.category:
            return _swatch(COLOURS[Category(finding.category)])
        if role == _Role.ForegroundRole and (is_note or finding.reason):
            return colour("danger" if is_note and finding.keys == [] else "muted")
        return None


def _note(finding: TextItem) -> str:
    notes = [finding.reason, "" if finding.kind == "text" else finding.kind]
    if finding.keys is not None:
        notes.append(", ".join(finding.keys) or "unmatched")
    if finding.truncated:
        notes.append("truncated")
    if len(finding.pages) > 1:
        notes.append(f"on {len(finding.pages)} pages")
    return " · ".join(filter(None, notes))


def _story(finding: TextItem) -> str:
    cause = f"{finding.category.capitalize()}: {finding.element} has {finding.property}"
    frame = f"In frame {finding.frame}"
    lines = [_note(finding), finding.reason and cause, finding.frame and frame, finding.selector]
    return "\n".join(filter(None, [*lines, *finding.pages[:10]]))
