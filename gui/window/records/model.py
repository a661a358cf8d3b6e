"""A table for Qt's view. Cells are worked out only when shown, so its size does not matter."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QAbstractTableModel, Qt

from core.table.cells import cell_text
from core.table.table import Record, Row
from core.table.transforms import ColumnSpec
from gui.window.theme import colour
from gui.window.views import ROOT, Index, Role
from gui.window.widgets import plain_tip, swatch

_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LONGEST = 300  # characters; no cell is wide enough for more


class RecordsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.specs: list[ColumnSpec] = []  # the columns on show
        self.misfits: Mapping[str, Mapping[int, str]] = {}  # as clean-up gives them
        self._colours: list[str] = []
        self._records: Sequence[Record] = []
        self._order: Sequence[int] = range(0)  # for each row, the index of its record

    def set_columns(self, specs: list[ColumnSpec], colours: list[str]) -> None:
        if (specs, colours) != (self.specs, self._colours):
            self.beginResetModel()
            self.specs, self._colours = specs, colours
            self.endResetModel()

    def set_rows(self, records: Sequence[Record], order: Sequence[int]) -> None:
        """Rows come and go at the end, which leaves the selection and the scroll bars alone."""
        before, after = len(self._order), len(order)
        if after > before:
            self.beginInsertRows(ROOT, before, after - 1)
        elif after < before:
            self.beginRemoveRows(ROOT, after, before - 1)
        self._records, self._order = records, order
        if after != before:
            self.endInsertRows() if after > before else self.endRemoveRows()
        if after and self.specs:
            self.dataChanged.emit(self.index(0, 0), self.index(after - 1, len(self.specs) - 1))
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, 0)

    def record(self, row: int) -> Record:
        return self._records[self._order[row]]

    def records(self) -> list[Record]:
        return list(map(self._records.__getitem__, self._order))

    def row(self, row: int) -> Row:
        values = self.record(row).values
        return {spec.column.name: spec.value(values) for spec in self.specs}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.specs)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())[:_LONGEST]
        kind = self.specs[index.column()].column.type
        if role == Role.TextAlignmentRole and kind in ("price", "number"):
            return _RIGHT
        if role == Role.ForegroundRole and kind in ("url", "image"):
            return colour("muted")
        if role in (Role.BackgroundRole, Role.ToolTipRole) and self.misfits:
            misfits = self.misfits.get(self.specs[index.column()].parts[0], {})
            if (was := misfits.get(id(self.record(index.row())))) is not None:
                tip = plain_tip(f"A clean-up step could make nothing of this: {was or 'empty'}")
                return tip if role == Role.ToolTipRole else colour("danger_soft")
        if role == Role.ToolTipRole and len(text := self.text(index.row(), index.column())) > 20:
            return plain_tip(text)
        return None

    def text(self, row: int, column: int) -> str:
        return cell_text(self.specs[column].value(self.record(row).values))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation == Qt.Orientation.Vertical:
            is_number = role == Role.DisplayRole and section < len(self._order)
            return self._order[section] + 1 if is_number else None
        if section >= len(self.specs):
            return None
        column = self.specs[section].column
        if role == Role.DisplayRole:
            return column.name
        if role == Role.DecorationRole:
            return swatch(self._colours[section])
        if role == Role.ToolTipRole:
            advice = "Click to sort, double-click to rename, drag to move."
            return plain_tip(f"{column.name} ({column.type})\n{advice}")
        return None
