"""A table for Qt's view. Cells are worked out only when shown, so its size does not matter."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from core.table.cells import cell_text
from core.table.table import Record, Row
from core.table.transforms import ColumnSpec
from gui.window.theme import colour
from gui.window.widgets import plain_tip, swatch

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST = 300  # characters; no cell is wide enough for more


class RecordsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.choices: list[ColumnSpec] = []  # the columns on show
        self._colours: list[str] = []
        self._records: Sequence[Record] = []
        self._order: Sequence[int] = range(0)  # for each row, the index of its record

    def set_columns(self, choices: list[ColumnSpec], colours: list[str]) -> None:
        if (choices, colours) != (self.choices, self._colours):
            self.beginResetModel()
            self.choices, self._colours = choices, colours
            self.endResetModel()

    def set_rows(self, records: Sequence[Record], order: Sequence[int]) -> None:
        """Rows come and go at the end, which leaves the selection and the scroll bars alone."""
        before, after = len(self._order), len(order)
        if after > before:
            self.beginInsertRows(_ROOT, before, after - 1)
        elif after < before:
            self.beginRemoveRows(_ROOT, after, before - 1)
        self._records, self._order = records, order
        if after != before:
            self.endInsertRows() if after > before else self.endRemoveRows()
        if after and self.choices:
            self.dataChanged.emit(self.index(0, 0), self.index(after - 1, len(self.choices) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, 0)

    def record(self, row: int) -> Record:
        return self._records[self._order[row]]

    def records(self) -> list[Record]:
        return [self._records[index] for index in self._order]

    def row(self, row: int) -> Row:
        values = self.record(row).values
        return {choice.column.name: choice.value(values) for choice in self.choices}

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.choices)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.DisplayRole:
            return self.text(index.row(), index.column())[:_LONGEST]
        kind = self.choices[index.column()].column.type
        if role == _Role.TextAlignmentRole and kind in ("price", "number"):
            return _RIGHT
        if role == _Role.ForegroundRole and kind in ("url", "image"):
            return colour("muted")
        if role == _Role.ToolTipRole and len(text := self.text(index.row(), index.column())) > 20:
            return plain_tip(text)
        return None

    def text(self, row: int, column: int) -> str:
        return cell_text(self.choices[column].value(self.record(row).values))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            is_number = role == _Role.DisplayRole and section < len(self._order)
            return self._order[section] + 1 if is_number else None
        if section >= len(self.choices):
            return None
        column = self.choices[section].column
        if role == _Role.DisplayRole:
            return column.name
        if role == _Role.DecorationRole:
            return swatch(self._colours[section])
        if role == _Role.ToolTipRole:
            advice = "Click to sort, double-click to rename, drag to move."
            return plain_tip(f"{column.name} ({column.type})\n{advice}")
        return None
