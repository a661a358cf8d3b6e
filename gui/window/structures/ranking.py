"""The list of structures: for each its size, a preview and why it ranks where it does."""

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from core.structures.detect import Structure
from core.structures.facts.model import PageFacts
from core.table.cells import cell_text
from core.wording import counted
from gui.window.theme import colour, series
from gui.window.views import Index
from gui.window.widgets import GAP, plain_tip

_MAIN = Qt.ItemDataRole.UserRole


class Ranking(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Structures, best first")
        self.setItemDelegate(_Card(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)

    def list(self, structures: list[Structure], current: int) -> None:
        with QSignalBlocker(self):
            scrolled = self.verticalScrollBar().value()
            self.clear()
            for structure in structures:
                table = structure.table
                rows, columns = len(table.records), len(table.enabled_columns)
                size = f"{counted(rows, 'record')}, {counted(columns, 'column')}"
                if isinstance(structure.source, PageFacts):
                    size = f"This page, {counted(columns, 'fact')}"
                why = "; ".join(structure.reasons) or "nothing speaks for or against it"
                lines = [size, _preview(structure), why[0].upper() + why[1:]]
                item = QListWidgetItem("\n".join(lines), self)
                item.setData(_MAIN, structure.main)
                item.setToolTip(plain_tip("\n".join([*lines, f"Score {structure.score:.2f}"])))
            self.setCurrentRow(current)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled if current > 0 else 0)


def _preview(structure: Structure) -> str:
    columns = sorted(
        structure.table.enabled_columns, key=lambda c: (c.name != "title", c.type != "text")
    )
    values = [record.values.get(columns[0].name) for record in structure.table.records[:8]]
    if isinstance(structure.source, PageFacts):
        values = list(structure.table.records[0].values.values())[:2]
    return "  ·  ".join(cell_text(value)[:60] for value in values if value)


class _Card(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 3 * (option.fontMetrics.height() + 2) + 2 * GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        card = option.rect.adjusted(3, 3, -3, 0)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(colour("chosen"))
            painter.drawRoundedRect(card, 5, 5)
        painter.setBrush(QColor(series(index.row())))
        painter.drawRoundedRect(
            QRect(card.left() + GAP, card.top() + GAP, 4, card.height() - 2 * GAP), 2, 2
        )
        height = option.fontMetrics.height() + 2
        line = QRect(
            card.left() + 3 * GAP - 2, card.top() + GAP - 2, card.width() - 4 * GAP, height
        )
        bold = QFont(option.font)
        bold.setWeight(QFont.Weight.DemiBold)
        if index.data(_MAIN):
            _badge(painter, line, bold)
        looks = (bold, "text"), (option.font, "text"), (option.font, "muted")
        for text, (font, tint) in zip(index.data().split("\n"), looks, strict=False):
            painter.setFont(font)
            painter.setPen(colour(tint))
            fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(
                line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute, fitted
            )
            line.translate(0, height)
        painter.restore()


def _badge(painter: QPainter, line: QRect, font: QFont) -> None:
    pill = QRect(line)
    pill.setLeft(line.right() - QFontMetrics(font).horizontalAdvance("Main") - 2 * GAP)
    painter.setBrush(colour("accent"))
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
    painter.setFont(font)
    painter.setPen(colour("on_accent"))
    painter.drawText(pill, Qt.AlignmentFlag.AlignCenter, "Main")
