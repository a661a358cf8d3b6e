"""The Records panel. It shows whichever table the session has, as the user has arranged it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QTabBar, QWidget

from core.export.documents import as_json
from core.export.tables import clipboard_text
from core.table.table import Record, Table
from core.table.transforms import Arrangement, ColumnSpec, arrange, switch_column
from core.wording import counted
from core.workspace.queries.nodes import Selected
from gui.window.records.columns import ColumnCommands
from gui.window.records.edits import Edits
from gui.window.records.model import RecordsModel
from gui.window.records.view import RecordsView
from gui.window.session import Shown
from gui.window.theme import series
from gui.window.widgets import (
    GAP,
    Vacancy,
    action,
    column,
    label,
    named,
    row,
    search_box,
    tool_button,
)

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

T = TypeVar("T")
ADVICE = "No records yet. Choose a list under Structures, or switch to Point and click an item."
MOST_AS_JSON = 200
_AT_ONCE = 2000  # rows; more are sorted, filtered and copied off the interface thread
_Key = QKeySequence.StandardKey


class RecordsPanel(QWidget):
    rearranged = Signal()  # the columns on show have changed

    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.arrangement: Arrangement = ()  # of all columns, also the hidden ones
        self.edits = Edits()
        self.topics: dict[str, Hashable] = {}  # by origin: which list it is showing
        self._edits: dict[Hashable, Edits] = {}
        self._wanted: list[Record] | None = None  # the records that are being put in order
        self._build()
        self._add_actions()
        self._lay_out()
        window.records_dock.setWidget(self)
        self._session.table_changed.connect(self._take)
        self._session.selection_changed.connect(self._follow)
        self._show_columns()

    def table(self) -> Table:
        """What is on show: arranged, filtered and sorted."""
        columns = self._session.shown.table.columns
        return arrange(Table(columns, self.model.records()), self.edits.made and self.arrangement)

    def edits_of(self, origin: str) -> Edits:
        return self._edits.get((origin, self.topics.get(origin))) or Edits()

    def colour_of(self, choice: ColumnSpec) -> str:
        names = [column.name for column in self._session.shown.table.columns]
        return series(next(names.index(part) for part in choice.parts if part in names))

    def rearrange(self, arrangement: Arrangement) -> None:
        self._edit(partial(self.edits.change, self.arrangement, arrangement))

    def switch(self, index: int, enabled: bool) -> None:
        self.rearrange(switch_column(self.arrangement, index, enabled))

    def _build(self) -> None:
        self.model = RecordsModel()
        self.view = RecordsView(self.model)
        self.view.resorted.connect(self._show_rows)
        self.view.selectionModel().currentChanged.connect(self._jump)
        self.json = named(QPlainTextEdit(readOnly=True), "Records as JSON")
        self.json.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.json.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.forms = named(QTabBar(expanding=False), "Show the records as")
        self._pages = QStackedWidget()
        for title, page in ("Table", self.view), ("JSON", self.json):
            self.forms.addTab(title)
            self._pages.addWidget(page)
        self.forms.currentChanged.connect(self._show_form)
        self.filter = search_box("Filter the records")
        self.filter.setMaximumWidth(240)
        self.filter.textChanged.connect(self._show_rows)
        self.count = label(role="muted")

    def _add_actions(self) -> None:
        self.commands = ColumnCommands(self, self._session.warned.emit)
        undo, redo = (lambda: self._edit(self.edits.undo)), (lambda: self._edit(self.edits.redo))
        self.undo = action(self, "&Undo Column Change", undo, "arrow-counter-clockwise", _Key.Undo)
        self.redo = action(self, "&Redo Column Change", redo, "arrow-clockwise", _Key.Redo)
        tip = "Copy the selected cells, or else all records"
        self.copy = action(self, "&Copy Records", self._copy, "copy", _Key.Copy, tip)
        self.copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.view.addActions([self.copy, self.commands.menu.menuAction()])
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        edit = self._window.menu("Edit")
        entries = [self.undo, self.redo, self.copy, self.commands.menu.menuAction()]
        entries.append(action(self, "F&ilter Records", self.filter.setFocus, keys="Ctrl+Alt+F"))
        first = edit.actions()[0]
        edit.insertActions(first, entries)
        edit.insertSeparator(first)
        self._window.menu("View").addAction(
            action(self, "Records as &JSON or Table", self._flip_form, keys="Ctrl+J")
        )

    def _lay_out(self) -> None:
        columns = action(self, "Columns", lambda: None, "columns", tip="Choose the columns to show")
        columns.setMenu(self.commands.switches)
        buttons = row(
            tool_button(columns, True), *map(tool_button, (self.undo, self.redo, self.copy))
        )
        buttons.setSpacing(2)
        self._vacancy = Vacancy(self._pages, "table", ADVICE)
        layout = column(row(self.forms, self.filter, self.count, None, buttons), self._vacancy)
        layout.setContentsMargins(GAP, GAP // 2, GAP, GAP)
        layout.setSpacing(GAP // 2)
        self.setLayout(layout)

    def _take(self, shown: Shown) -> None:
        topic = shown.origin, self.topics.get(shown.origin)
        if topic not in self._edits or not (shown.table.records or topic[1]):
            is_template = shown.origin == "template"
            self._edits[topic] = Edits(self._edit_template if is_template else None)
        if self._edits[topic] is not self.edits and shown.table.records:
            self.view.start_afresh()
            with QSignalBlocker(self.filter):
                self.filter.clear()
        self.edits = self._edits[topic]
        if shown.origin == "template":
            self.edits.made = self._window.parts["template"].recipe.columns
        elif shown.origin == "collect" and not self.edits.undoable:
            run = self._window.parts["collect"].results.run
            self.edits.made = run.plan.recipe.columns if run else ()
        self._show_columns()

    def _edit_template(self, *change: object) -> None:
        self._window.parts["template"].set_columns(*change)

    def _edit(self, change: Callable[[], None]) -> None:
        change()
        self._show_columns()

    def _show_columns(self) -> None:
        before = self.arrangement
        self.arrangement = self.edits.of(self._session.shown.table.columns)
        shown = [choice for choice in self.arrangement if choice.column.enabled]
        self.model.set_columns(shown, list(map(self.colour_of, shown)))
        self._show_rows()
        self.undo.setEnabled(bool(self.edits.undoable))
        self.redo.setEnabled(bool(self.edits.redoable))
        self.commands.enable()
        self._window.status.count_columns(len(shown))
        if self.arrangement != before:
            self.rearranged.emit()

    def _show_rows(self) -> None:
        records, choices = self._session.shown.table.records, self.model.choices
        query, (sorted_by, descending) = self.filter.text().strip(), self.view.sorted_by()
        if not (query or sorted_by):
            self._wanted = None
            self._rows_are(records, range(len(records)))
            return
        language = self._session.page.language if self._session.page else ""
        self._wanted = wanted = list(records)  # as they are now, while more may be arriving

        def order() -> list[int]:
            from core.table.sort_filter import filter_records, sort_records

            found = filter_records(wanted, choices, query)
            return (
                sort_records(wanted, found, sorted_by, descending, language) if sorted_by else found
            )

        def show(found: list[int]) -> None:
            if self._wanted is wanted:
                self._rows_are(wanted, found)

        self._work(len(records), order, show, "order")

    def _work(
        self, rows: int, job: Callable[[], T], then: Callable[[T], object], channel: str
    ) -> None:
        if rows <= _AT_ONCE:
            then(job())
        else:
            self._session.in_tab(lambda _: job(), then, channel=channel)

    def _rows_are(self, records: Sequence[Record], order: Sequence[int]) -> None:
        with QSignalBlocker(self.view.selectionModel()):  # only the user moves the selection
            self.model.set_rows(records, order)
        total = counted(len(records), "record")
        self.count.setText("" if len(order) == len(records) else f"{len(order):,} of {total}")
        self.copy.setEnabled(bool(order))
        if order and self.model.choices:
            self._vacancy.fill()
            self.view.size_columns()
        elif order:
            self._vacancy.vacate("Every column is hidden. Choose some under Columns.")
        else:
            self._vacancy.vacate("No record matches. Clear the filter." if records else ADVICE)
        self._show_form()

    def _flip_form(self) -> None:
        self.forms.setCurrentIndex(1 - self.forms.currentIndex())

    def _show_form(self) -> None:
        self._pages.setCurrentIndex(self.forms.currentIndex())
        if self._pages.currentWidget() is self.json:
            count = self.model.rowCount()
            text = as_json([self.model.row(at) for at in range(min(count, MOST_AS_JSON))]).decode()
            if count > MOST_AS_JSON:
                text += f"\nThe first {MOST_AS_JSON} of {count:,} records. Export gives them all."
            if text != self.json.toPlainText():
                self.json.setPlainText(text)

    def _copy(self) -> None:
        rows, sections = self.view.selected()
        choices = [self.model.choices[at] for at in sections] or self.model.choices
        records = [self.model.record(at) for at in rows] or self.model.records()
        is_whole = len(records) == self.model.rowCount() > 1
        is_json = self._pages.currentWidget() is self.json

        def text() -> str:
            cells = [{c.column.name: c.value(record.values) for c in choices} for record in records]
            if is_json:
                return as_json(cells).decode()
            return clipboard_text([c.column for c in choices], cells, is_whole).removesuffix("\r\n")

        def put(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._session.notified.emit(f"Copied {counted(len(records), 'record')}")

        self._work(len(records), text, put, "copy")

    def _jump(self, current: QModelIndex) -> None:
        if current.isValid():
            record, choice = self.model.record(current.row()), self.model.choices[current.column()]
            sources = tuple(node for part in choice.parts for node in record.sources.get(part, ()))
            if record.nodes:
                self._session.select(sources or record.nodes, self)

    def _follow(self, selection: Selected, origin: object) -> None:
        if origin in (self, self._session) or not selection.nodes:
            return
        if self._session.shown.origin == "collect":  # its rows are of other pages
            return
        depth = {node: steps for steps, node in enumerate(selection.lineage)}
        holders = (
            (depth[node], at)
            for at, record in enumerate(self.model.records())
            for node in record.nodes
            if node in depth
        )
        if innermost := min(holders, default=None):
            self._select(innermost[1], selection)

    def _select(self, at: int, selection: Selected) -> None:
        """The cell that was read from the selected node, or else the whole row."""
        record, first = self.model.record(at), selection.nodes[0]
        sections = [
            section
            for section, choice in enumerate(self.model.choices)
            if any(
                first <= n < selection.end for p in choice.parts for n in record.sources.get(p, ())
            )
        ]
        is_cell = bool(sections) and first not in record.nodes
        self.view.go_to(at, sections[0] if is_cell else 0, whole_row=not is_cell)
