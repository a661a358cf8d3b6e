"""The columns of the chosen structure, each with a switch and a bar for how full it is."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from core.table.table import Record
from core.table.transforms import Arrangement, ColumnSpec
from gui.window.theme import colour
from gui.window.widgets import GAP, plain_tip

_BAR = Qt.ItemDataRole.UserRole
_SAMPLE = 2000  # records


class FillRates(QTreeWidget):
    switched = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setAccessibleName("Columns")
        self.setHeaderLabels(["Column", "Type", "Filled"])
        self.setItemDelegateForColumn(2, _Bar(self))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 70)
        self.header().resizeSection(2, 150)
        self.itemChanged.connect(self._switch, Qt.ConnectionType.QueuedConnection)

    def list(
        self,
        arrangement: Arrangement,
        records: list[Record],
        colour_of: Callable[[ColumnSpec], str],
    ) -> None:
        some = records[:: len(records) // _SAMPLE + 1]
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(arrangement):
                self.takeTopLevelItem(len(arrangement))
            for index, choice in enumerate(arrangement):
                column, item = choice.column, self.topLevelItem(index) or QTreeWidgetItem(self)
                fill = sum(choice.value(r.values) is not None for r in some) / max(len(some), 1)
                for at, text in enumerate((column.name, column.type, f"{fill:.0%}")):
                    item.setText(at, text)
                item.setCheckState(0, Qt.CheckState(2 * column.enabled))
                item.setData(2, _BAR, [fill, colour_of(choice) if column.enabled else ""])
                item.setToolTip(0, plain_tip(f"{column.name}\nTick to show this column."))

    def _switch(self, item: QTreeWidgetItem) -> None:
        is_ticked = item.checkState(0) == Qt.CheckState.Checked
        self.switched.emit(self.indexOfTopLevelItem(item), is_ticked)


class _Bar(QStyledItemDelegate):
    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        option.displayAlignment = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        super().paint(painter, option, index)
        fill, tint = index.data(_BAR)
        cell = option.rect
        width = cell.width() - option.fontMetrics.horizontalAdvance("100%") - 3 * GAP
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        for share, brush in (
            (1, colour("hover")),
            (fill, QColor(tint) if tint else colour("disabled")),
        ):
            painter.setBrush(brush)
            painter.drawRoundedRect(
                QRectF(cell.left() + GAP, cell.center().y() - 2, width * share, 6), 3, 3
            )
        painter.restore()
