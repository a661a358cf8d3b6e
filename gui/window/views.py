"""Tables and lists with columns, made alike in every panel."""

from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QTreeWidget,
    QTreeWidgetItem,
)

from gui.window.widgets import named, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
V = TypeVar("V", bound=QTableView)


class AddressCells(QStyledItemDelegate):
    """Addresses start alike, so it is their start that gives way."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.text.startswith(("http://", "https://", "file://")):
            option.textElideMode = Qt.TextElideMode.ElideLeft


def set_up_table(view: V, name: str, by_row: bool = True, sortable: bool = False) -> V:
    """`by_row` makes it a list: whole rows are selected, and it has no grid or row numbers."""
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setAlternatingRowColors(sortable)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    rows, header = view.verticalHeader(), view.horizontalHeader()
    rows.setDefaultSectionSize(view.fontMetrics().height() + 9)
    rows.setHighlightSections(False)
    header.setHighlightSections(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    header.setSortIndicatorShown(sortable)
    header.setSortIndicatorClearable(True)
    if by_row:
        view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        view.setShowGrid(False)
        rows.hide()
    return named(view, name)


def flat_tree(name: str, *headers: str) -> QTreeWidget:
    tree = named(QTreeWidget(), name)
    tree.setRootIsDecorated(False)
    tree.setHeaderLabels(headers)
    return tree


def add_row(parent: QTreeWidget | QTreeWidgetItem, texts: Sequence[str]) -> QTreeWidgetItem:
    """Page text, cut to a line; the tooltips have more."""
    item = QTreeWidgetItem(parent, [" ".join(text[:300].split()) for text in texts])
    for section, text in enumerate(texts):
        item.setToolTip(section, plain_tip(text))
    return item
