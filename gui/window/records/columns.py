"""Renaming, hiding, moving and merging columns: from the header, from menus and by keys."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, QRect, QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu

from core.errors import BadInput
from core.table.transforms import (
    Arrangement,
    merge_columns,
    move_column,
    rename_column,
    switch_column,
)
from gui.window.widgets import action, named

if TYPE_CHECKING:
    from gui.window.records.panel import RecordsPanel


class ColumnCommands(QObject):
    """They act on the column of the current cell."""

    def __init__(self, panel: RecordsPanel, complain: Callable[[str], object]) -> None:
        super().__init__(panel)
        self._panel, self._view, self._complain = panel, panel.view, complain
        self._header = header = panel.view.horizontalHeader()
        self.rename = action(self, "&Rename…", self._start_renaming, "pencil-simple", "F2")
        self.hide = action(self, "&Hide", self._hide, "eye-slash", "Ctrl+H")
        self.left = action(self, "Move &Left", partial(self._step, -1), "arrow-left", "Ctrl+[")
        self.right = action(self, "Move Ri&ght", partial(self._step, 1), "arrow-right", "Ctrl+]")
        self.menu = QMenu("Col&umn", panel)
        self.menu.addActions([self.rename, self.hide, self.left, self.right])
        self.merging = self.menu.addMenu("&Merge With")
        self.merging.aboutToShow.connect(self._offer_merges)
        self.menu.addSeparator()
        for text, order in ("&Ascending", 0), ("&Descending", 1):
            self.menu.addAction(action(self, f"Sort {text}", partial(self._sort, order)))
        self.switches = QMenu("Sho&w Columns", panel)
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
        self.menu.setEnabled(bool(self._panel.arrangement))
        for entry in (self.rename, self.hide, self.left, self.right):
            entry.setEnabled(bool(self._panel.model.choices))
        self.merging.setEnabled(len(self._panel.model.choices) > 1 and not self._panel.edits.maker)

    @property
    def _current(self) -> int:
        return max(self._view.currentIndex().column(), 0)

    def _position(self, section: int) -> int:
        """Of a column on show, among all columns."""
        return self._panel.arrangement.index(self._panel.model.choices[section])

    def _change(self, arrangement: Arrangement, section: int) -> None:
        row = max(self._view.currentIndex().row(), 0)
        self._panel.rearrange(arrangement)
        self._view.go_to(row, min(section, len(self._panel.model.choices) - 1))

    def _hide(self) -> None:
        section = self._current
        self._change(
            switch_column(self._panel.arrangement, self._position(section), False), section
        )

    def _step(self, step: int) -> None:
        if 0 <= self._current + step < len(self._panel.model.choices):
            self._move(self._current, self._current + step)

    def _dragged(self, section: int, start: int, stop: int) -> None:
        with QSignalBlocker(self._header):  # the model will do the moving
            self._header.moveSection(stop, start)
        self._move(start, stop)

    def _move(self, section: int, to: int) -> None:
        self._change(move_column(self._panel.arrangement, *map(self._position, (section, to))), to)

    def _sort(self, order: int) -> None:
        self._header.setSortIndicator(self._current, Qt.SortOrder(order))

    def _offer_merges(self) -> None:
        self.merging.clear()
        for other, choice in enumerate(self._panel.model.choices):
            if other != self._current:
                self.merging.addAction(_literal(choice.column.name), partial(self._merge, other))

    def _merge(self, other: int) -> None:
        section = self._current
        both = [self._position(section), self._position(other)]
        self._change(merge_columns(self._panel.arrangement, both), section - (other < section))

    def _offer_switches(self) -> None:
        self.switches.clear()
        for index, choice in enumerate(self._panel.arrangement):
            flip = partial(self._panel.switch, index, not choice.column.enabled)
            text, checked = _literal(choice.column.name), choice.column.enabled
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
        self.editor.setText(self._panel.model.choices[section].column.name)
        self.editor.selectAll()
        self.editor.show()
        self.editor.setFocus()

    def _finish_renaming(self) -> None:
        section = self._renaming
        self._stop_renaming()
        if section is not None and section < len(self._panel.model.choices):
            try:
                position, name = self._position(section), self.editor.text()
                self._change(rename_column(self._panel.arrangement, position, name), section)
            except BadInput as error:
                self._complain(str(error))

    def _stop_renaming(self) -> None:
        self._renaming = None
        self.editor.hide()
        self._view.setFocus()


def _literal(name: str) -> str:
    return name.replace("&", "&&")
