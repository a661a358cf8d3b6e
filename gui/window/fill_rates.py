"""The columns of the table on show, each with a switch, a sample and a bar for how full it is."""

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from core.table.cells import cell_text
from core.table.table import ColumnType
from core.workspace.state import ActiveSource
from gui.window.session import Session
from gui.window.theme import colour, series
from gui.window.views import Index
from gui.window.widgets import GAP, plain_tip

_BAR = Qt.ItemDataRole.UserRole
_LONGEST = 200  # characters
_SAMPLE = 2000  # records


class FillRates(QTreeWidget):
    def __init__(self, session: Session, source: ActiveSource) -> None:
        """It is empty while another source is active."""
        super().__init__()
        self._workspace, self._source = session.workspace, source
        self.setRootIsDecorated(False)
        self.setAccessibleName("Columns")
        self.setHeaderLabels(["Column", "Sample", "Type", "Filled"])
        self.setItemDelegateForColumn(3, _Bar(self))
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        for section, width in (0, 130), (2, 62), (3, 96):
            self.header().resizeSection(section, width)
        self.itemChanged.connect(self._switch, Qt.ConnectionType.QueuedConnection)
        session.watch(lambda it: (it.source, it.cleaned, it.columns), self._list)

    def _list(self) -> None:
        workspace, records = self._workspace, self._workspace.cleaned.table.records
        arrangement = workspace.columns if workspace.source is self._source else ()
        some = records[:: len(records) // _SAMPLE + 1]
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(arrangement):
                self.takeTopLevelItem(len(arrangement))
            for index, spec in enumerate(arrangement):
                column, item = spec.column, self.topLevelItem(index) or QTreeWidgetItem(self)
                values = [value for r in some if (value := spec.value(r.values)) is not None]
                fill, sample = len(values) / max(len(some), 1), cell_text(values[:1])
                brief = _shorten(sample, column.type)
                for at, text in enumerate((column.name, brief, column.type, f"{fill:.0%}")):
                    item.setText(at, text)
                item.setCheckState(0, Qt.CheckState(2 * column.enabled))
                tint = series(workspace.position_of(spec)) if column.enabled else ""
                item.setData(3, _BAR, [fill, tint])
                item.setToolTip(0, plain_tip(f"{column.name}\nTick to show this column."))
                item.setToolTip(1, plain_tip(sample))

    def _switch(self, item: QTreeWidgetItem) -> None:
        is_ticked = item.checkState(0) == Qt.CheckState.Checked
        self._workspace.switch_column(self.indexOfTopLevelItem(item), is_ticked)


def _shorten(sample: str, kind: ColumnType) -> str:
    """One line. Addresses start alike, so it is their end that tells."""
    if kind in ("url", "image") and "/" in sample.rstrip("/"):
        sample = "…/" + sample.rstrip("/").rpartition("/")[2]
    return " ".join(sample[:_LONGEST].split())


class _Bar(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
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
