"""The table's view. It keeps each column's width, and the sorting, while columns come and go."""

from collections.abc import Sequence
from itertools import chain

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QTableView

from core.table.transforms import ColumnSpec
from gui.window.records.model import RecordsModel
from gui.window.views import AddressCells, set_up_table
from gui.window.widgets import GAP

_WIDEST = {"url": 190, "image": 150}  # pixels
_Parts = tuple[str, ...]  # they stand for a column, whatever it is called and wherever it is
_Sorting = tuple[_Parts, Qt.SortOrder]
_UNSORTED: _Sorting = (), Qt.SortOrder.AscendingOrder


class RecordsView(QTableView):
    resorted = Signal()

    def __init__(self, model: RecordsModel) -> None:
        super().__init__()
        self._model = model
        self._widths: dict[_Parts, int] = {}
        self._sorting = self._sorting_before = _UNSORTED
        self.setModel(model)
        set_up_table(self, "Records", by_row=False, sortable=True)
        self.setItemDelegate(AddressCells(self))
        self.setStyleSheet("QTableView::item { padding: 0 5px }")
        header = self.horizontalHeader()
        header.sectionPressed.disconnect()  # a click sorts; it does not select the column too
        header.sectionEntered.disconnect()
        header.sortIndicatorChanged.connect(self._sort)
        header.sectionResized.connect(self._keep_width)
        model.modelAboutToBeReset.connect(self._keep_place)
        model.modelReset.connect(self._return_to_place)
        model.modelReset.connect(self._show_sorting)
        self._show_sorting()

    def sorted_by(self) -> tuple[ColumnSpec | None, bool]:
        """The column, and whether the order is descending."""
        parts, order = self._sorting
        column = next((spec for spec in self._model.specs if spec.parts == parts), None)
        return column, order == Qt.SortOrder.DescendingOrder

    def undo_sorting(self) -> None:
        self._sorting = self._sorting_before
        self._show_sorting()
        self.resorted.emit()

    def start_afresh(self) -> None:
        self._sorting = _UNSORTED
        self._widths.clear()
        self.selectionModel().reset()
        self._show_sorting()
        self.scrollToTop()

    def size_columns(self) -> None:
        for section, spec in enumerate(self._model.specs):
            self.setColumnWidth(section, self._widths.get(spec.parts) or self._fitting(section))

    def forget_widths(self, fields: Sequence[str]) -> None:
        for field in fields:
            self._widths.pop((field,), None)

    def reveal(self, field: str) -> None:
        """Scroll sideways only."""
        if (section := self._find_section(field)) is not None:
            top = self.verticalScrollBar().value()
            self.scrollTo(self._model.index(max(self.rowAt(0), 0), section))
            self.verticalScrollBar().setValue(top)

    def go_to_misfit(self, field: str) -> bool:
        """The next one in that field, if there is any."""
        model, section = self._model, self._find_section(field)
        misfits, start = model.misfits.get(field), self.currentIndex().row() + 1
        if misfits and section is not None:
            for at in chain(range(start, model.rowCount()), range(start)):
                if id(model.record(at)) in misfits:
                    self.go_to(at, section)
                    return True
        return False

    def go_to(self, row: int, section: int, whole_row: bool = False) -> None:
        """Select a cell, without that counting as the user's choice."""
        selection, index = self.selectionModel(), self._model.index(row, section)
        flags = selection.SelectionFlag
        with QSignalBlocker(selection):
            extent = flags.Rows if whole_row else flags.NoUpdate
            selection.setCurrentIndex(index, flags.ClearAndSelect | extent)
        self.scrollTo(index)
        self.viewport().update()

    def selected(self) -> tuple[list[int], list[int]]:
        """The rows and the columns that have a selected cell."""
        selection = self.selectionModel().selection()
        ranges = [selection.at(index) for index in range(selection.count())]
        rows = {at for one in ranges for at in range(one.top(), one.bottom() + 1)}
        sections = {at for one in ranges for at in range(one.left(), one.right() + 1)}
        return sorted(rows), sorted(sections)

    def _find_section(self, field: str) -> int | None:
        return next((at for at, one in enumerate(self._model.specs) if field in one.parts), None)

    def _fitting(self, section: int) -> int:
        measure, column = self.fontMetrics().horizontalAdvance, self._model.specs[section].column
        rows = range(min(self._model.rowCount(), 30))
        widest = max(measure(self._model.text(row, section)[:80]) for row in rows)
        cells = min(widest, _WIDEST.get(column.type, 300)) + 3 * GAP
        return max(cells, measure(column.name[:30]) + 7 * GAP)

    def _keep_place(self) -> None:
        current = self.currentIndex()
        field = self._model.specs[current.column()].parts[0] if current.isValid() else ""
        self._place = current.row(), field

    def _return_to_place(self) -> None:
        """Other columns have come, and the user is still at the same cell."""
        row, field = self._place
        if (section := self._find_section(field)) is not None:
            selection = self.selectionModel()
            with QSignalBlocker(selection):
                index = self._model.index(row, section)
                selection.setCurrentIndex(index, selection.SelectionFlag.ClearAndSelect)

    def _keep_width(self, section: int, _: int, width: int) -> None:
        if width and section < len(self._model.specs):
            self._widths[self._model.specs[section].parts] = width

    def _sort(self, section: int, order: Qt.SortOrder) -> None:
        self._sorting_before = self._sorting
        self._sorting = (self._model.specs[section].parts, order) if section >= 0 else _UNSORTED
        self.resorted.emit()

    def _show_sorting(self) -> None:
        column, _ = self.sorted_by()
        section = self._model.specs.index(column) if column else -1
        with QSignalBlocker(self.horizontalHeader()):
            self.horizontalHeader().setSortIndicator(section, self._sorting[1])
