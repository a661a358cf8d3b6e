"""Renaming, hiding and moving columns: from the header, from menus and by keys."""

from functools import partial

from PySide6.QtCore import QObject, QPoint, QRect, QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from core.errors import BadInput
from core.table.transforms import (
    Arrangement,
    move_column,
    rename_column,
    switch_column,
)
from gui.window.records.cleanup.commands import CleanupCommands
from gui.window.records.model import RecordsModel
from gui.window.records.view import RecordsView
from gui.window.session import Session
from gui.window.widgets import action, named


class ColumnCommands(QObject):
    """They act on the column of the current cell."""

    def __init__(
        self, session: Session, view: RecordsView, model: RecordsModel, cleanup: CleanupCommands
    ) -> None:
        super().__init__(view)
        self._workspace, self._warn = session.workspace, session.warned.emit
        self._view, self._model = view, model
        self._header = header = view.horizontalHeader()
        self.rename = action(self, "&Rename…", self._start_renaming, "pencil-simple", "F2")
        self.hide = action(self, "&Hide", self._hide, "eye-slash", "Ctrl+H")
        self.left = action(self, "Move &Left", partial(self._step, -1), "arrow-left", "Ctrl+[")
        self.right = action(self, "Move Ri&ght", partial(self._step, 1), "arrow-right", "Ctrl+]")
        self.menu = QMenu("Col&umn", view)
        self.menu.addActions([self.rename, self.hide, self.left, self.right])
        for group in (cleanup.on_cells, cleanup.on_rows):
            self.menu.addSeparator()
            self.menu.addActions(group)
        self.menu.aboutToShow.connect(cleanup.enable)
        self.menu.addSeparator()
        for text, order in ("&Ascending", 0), ("&Descending", 1):
            self.menu.addAction(action(self, f"Sort {text}", partial(self._sort, order)))
        self.switches = QMenu("Sho&w Columns", view)
        self.switches.aboutToShow.connect(self._offer_switches)
        self.menu.addSeparator()
        self.menu.addMenu(self.switches)

        self.editor = named(QLineEdit(header), "Column name")
        self.editor.hide()
        self.editor.setStyleSheet("padding: 0 4px; border-radius: 0")
        self.editor.editingFinished.connect(self._finish_renaming)
        escape = QShortcut(QKeySequence("Esc"), self.editor, self._stop_renaming)
        escape.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._renaming: int | None = None

        header.setSectionsMovable(True)
        header.sectionMoved.connect(self._dragged)
        header.sectionDoubleClicked.connect(self._start_renaming)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._pop_up)

    def enable(self) -> None:
        self.menu.setEnabled(bool(self._workspace.columns))
        for entry in (self.rename, self.hide, self.left, self.right):
            entry.setEnabled(bool(self._model.specs))

    @property
    def _current(self) -> int:
        return max(self._view.currentIndex().column(), 0)

    def _position(self, section: int) -> int:
        """Of a column on show, among all columns."""
        return self._workspace.columns.index(self._model.specs[section])

    def _change(self, arrangement: Arrangement, section: int) -> None:
        row = max(self._view.currentIndex().row(), 0)
        self._workspace.set_columns(arrangement)
        self._view.go_to(row, min(section, len(self._model.specs) - 1))

    def _hide(self) -> None:
        section = self._current
        self._change(
            switch_column(self._workspace.columns, self._position(section), False), section
        )

    def _step(self, step: int) -> None:
        if 0 <= self._current + step < len(self._model.specs):
            self._move(self._current, self._current + step)

    def _dragged(self, section: int, start: int, stop: int) -> None:
        with QSignalBlocker(self._header):  # the model will do the moving
            self._header.moveSection(stop, start)
        self._move(start, stop)

    def _move(self, section: int, to: int) -> None:
        self._change(move_column(self._workspace.columns, *map(self._position, (section, to))), to)

    def _sort(self, order: int) -> None:
        self._header.setSortIndicator(self._current, Qt.SortOrder(order))

    def _offer_switches(self) -> None:
        self.switches.clear()
        for index, spec in enumerate(self._workspace.columns):
            flip = partial(self._workspace.switch_column, index, not spec.column.enabled)
            text, checked = spec.column.name.replace("&", "&&"), spec.column.enabled
            self.switches.addAction(action(self.switches, text, flip, checked=checked))

    def _pop_up(self, point: QPoint) -> None:
        if (section := self._header.logicalIndexAt(point)) >= 0:
            self._view.go_to(max(self._view.rowAt(0), 0), section)
        self.menu.popup(self._header.mapToGlobal(point))

    def _start_renaming(self, section: int | None = None) -> None:
        if section is not None:
            self._view.undo_sorting()  # the first of the two clicks
        self._renaming = section = self._current if section is None else section
        header = self._header
        left, width = header.sectionViewportPosition(section), header.sectionSize(section)
        self.editor.setGeometry(QRect(left, 0, max(width, 120), header.height()))
        self.editor.setText(self._model.specs[section].column.name)
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def _finish_renaming(self) -> None:
        section = self._renaming
        self._stop_renaming()
        if section is not None and section < len(self._model.specs):
            try:
                position, name = self._position(section), self.editor.text()
                self._change(rename_column(self._workspace.columns, position, name), section)
            except BadInput as error:
                self._warn(str(error))

    def _stop_renaming(self) -> None:
        self._renaming = None
        self.editor.hide()
        self._view.setFocus()
