"""The Records panel: the table on show, with the user's edits, to filter, sort, copy and export."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QSplitter, QWidget

from core.export.documents import as_json
from core.export.tables import SPREADSHEETS, clipboard_text, write_table
from core.jobs.cleanup import add_outcomes
from core.jobs.receipt import fill_rates
from core.table.table import Record, Table
from core.table.transforms import arrange
from core.table.typed import TypedColumn, typed_columns
from core.wording import counted
from core.workspace.queries.nodes import Selection
from core.workspace.state import COLLECTED, Activity
from gui.window.records.cleanup.commands import CleanupCommands
from gui.window.records.columns import ColumnCommands
from gui.window.records.export_dialog import ExportDialog
from gui.window.records.model import RecordsModel
from gui.window.records.view import RecordsView
from gui.window.records.work import TableWork
from gui.window.session import Session
from gui.window.shell import TABLE_KINDS, Shell
from gui.window.theme import series
from gui.window.widgets import (
    GAP,
    EmptyState,
    action,
    code_box,
    column,
    label,
    row,
    search_box,
    tabs_over,
    tool_button,
)

ADVICE = "No records yet. Choose a list under Structures, or switch to Point and click an item."
MOST_AS_JSON = 200
_Key = QKeySequence.StandardKey


class RecordsPanel(QWidget):
    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._wanted: list[Record] | None = None  # the records that are being put in order
        self._unwanted: set[str] = set()  # typed columns that the user chose not to export
        self._is_settled = True  # the model has all the rows that it should
        self._waiting: Callable[[], object] | None = None  # for that
        self._work = TableWork(session)
        self._build()
        self._add_actions()
        self._lay_out()
        session.selection_changed.connect(self._follow)
        session.watch(lambda it: (it.source, it.draft, it.held), self._start_afresh)
        session.watch(lambda it: (it.cleaned, it.columns, it.draft.undoable), self._show_columns)

    def table(self) -> Table:
        """What is on show: arranged, filtered and sorted."""
        fields = Table(self._workspace.cleaned.table.columns, self.model.records())
        return arrange(fields, self._workspace.draft.recipe.columns)

    def _build(self) -> None:
        self.model = RecordsModel()
        self.view = RecordsView(self.model)
        self.view.resorted.connect(self._show_rows)
        self.view.selectionModel().currentChanged.connect(self._jump)
        self.json = code_box("Records as JSON")
        forms = {"Table": self.view, "JSON": self.json}
        self.forms, self._pages = tabs_over("Show the records as", forms)
        self.forms.currentChanged.connect(self._show_form)
        self.filter = search_box("Filter the records")
        self.filter.setMaximumWidth(240)
        self.filter.textChanged.connect(self._show_rows)
        self.source, self.count = label(role="heading"), label(role="muted")

    def _add_actions(self) -> None:
        self.cleanup = CleanupCommands(
            self._session, self._shell, self.view, self.model, self._work
        )
        self.commands = ColumnCommands(self._session, self.view, self.model, self.cleanup)
        undo, redo = self._workspace.undo, self._workspace.redo
        self.undo = action(self, "&Undo Table Edit", undo, "arrow-counter-clockwise", _Key.Undo)
        self.redo = action(self, "&Redo Table Edit", redo, "arrow-clockwise", _Key.Redo)
        tip = "Copy the selected cells, or else all records"
        self.copy = action(
            self, "&Copy Records", partial(self._when_settled, self._copy), "copy", _Key.Copy, tip
        )
        self.copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.view.addActions([self.copy, self.cleanup.delete, self.commands.menu.menuAction()])
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tip = "Save the records for Excel, or as CSV or JSON"
        self.export = action(
            self,
            "&Records…",
            partial(self._when_settled, self._export),
            "export",
            tip=tip,
            short="Export",
        )
        self._shell.menu("Export").addAction(self.export)
        edit = self._shell.menu("Edit")
        edit.addActions([self.undo, self.redo, self.copy, self.cleanup.delete])
        edit.addActions([self.commands.menu.menuAction(), self.cleanup.steps.enter])
        edit.addActions([self.cleanup.downloads.go, self.cleanup.downloads.move])
        edit.addAction(action(self, "F&ilter Records", self.filter.setFocus, keys="Ctrl+K"))
        edit.addSeparator()
        flip = action(self, "Records as &JSON or Table", self._flip_form, keys="Ctrl+J")
        self._shell.menu("View").addAction(flip)

    def _lay_out(self) -> None:
        columns = action(self, "Columns", lambda: None, "columns", tip="Choose the columns to show")
        columns.setMenu(self.commands.switches)
        buttons = row(tool_button(columns, True), self.undo, self.redo, self.copy, gap=2)
        self._empty = EmptyState(self._pages, "table", ADVICE)
        top = row(self.source, self.forms, self.filter, self.count, None, buttons)
        sides = QSplitter(childrenCollapsible=False, handleWidth=GAP)
        for stretch, side in (1, self._empty), (0, self.cleanup.steps):
            sides.addWidget(side)
            sides.setStretchFactor(sides.count() - 1, stretch)
        sides.setSizes([600, 230])
        layout = column(top, self.cleanup.editor, sides, gap=GAP // 2)
        layout.setStretchFactor(sides, 1)
        layout.setContentsMargins(GAP, GAP // 2, GAP, GAP)
        self.setLayout(layout)

    def _start_afresh(self) -> None:
        """Another table: neither the last one's order nor its filter applies."""
        self.view.start_afresh()
        self._waiting = None
        with QSignalBlocker(self.filter):
            self.filter.clear()
        self._show_columns()

    def _show_columns(self) -> None:
        workspace = self._workspace
        shown = [spec for spec in workspace.columns if spec.column.enabled]
        self.model.set_columns(shown, [series(workspace.position_of(spec)) for spec in shown])
        self._show_rows()
        self.source.setText(workspace.source_name)
        self.undo.setEnabled(bool(workspace.draft.undoable))
        self.redo.setEnabled(bool(workspace.draft.redoable))
        self.export.setEnabled(bool(workspace.table.records))
        self.commands.enable()
        self.cleanup.enable()

    def _show_rows(self) -> None:
        cleaning, specs = self._workspace.cleaning, self.model.specs
        records, self._is_settled = cleaning.result.table.records, False
        if not cleaning.is_whole and self.view.rowAt(0) > len(records) // 2 > 0:
            self._wanted = None
            self.count.setText("Cleaning up…")  # the user's place is worth more than a preview
            return
        query, (sorted_by, descending) = self.filter.text().strip(), self.view.sorted_by()
        if not (query or sorted_by):
            self._wanted = None
            self._list_rows(records, range(len(records)))
            return
        language = self._workspace.language
        self._wanted = wanted = list(records)

        def order() -> list[int]:
            from core.table.sort_filter import filter_records, sort_records

            found = filter_records(self._work.paced(wanted), specs, query)
            if sorted_by:
                return sort_records(
                    wanted, found, sorted_by, descending, language, self._work.paced
                )
            return found

        def show(found: list[int]) -> None:
            if self._wanted is wanted:
                self._list_rows(wanted, found)

        self._work.run(len(records), order, show, "order")

    def _list_rows(self, records: Sequence[Record], order: Sequence[int]) -> None:
        cleaning = self._workspace.cleaning
        self.model.misfits = cleaning.result.misfits
        with QSignalBlocker(self.view.selectionModel()):  # only the user moves the selection
            self.model.set_rows(records, order)
        total = counted(len(records), "record")
        count = "" if len(order) == len(records) else f"{len(order):,} of {total}"
        self.count.setText(count if cleaning.is_whole else "The first rows; the rest follow…")
        self.copy.setEnabled(bool(order))
        hidden = "Every column is hidden. Choose some under Columns."
        advice = hidden if order else "No record matches. Clear the filter." if records else ""
        if self._workspace.table.records and not records:
            advice = "Clean-up leaves no rows." if cleaning.is_whole else "Cleaning up…"
        self._empty.show_content(order and self.model.specs, advice)
        if order:
            self.view.size_columns()
        self._show_form()
        self._is_settled = cleaning.is_whole
        if self._waiting and self._is_settled:
            waiting, self._waiting = self._waiting, None
            self._session.tasks.post(waiting)

    def _when_settled(self, run: Callable[[], object]) -> None:
        is_growing = self._workspace.activity is Activity.COLLECTING
        if self._is_settled and (self._workspace.cleaning.is_current or is_growing):
            run()
        else:
            self._waiting = partial(self._when_settled, run)
            self._session.notified.emit("One moment: the table is being brought up to date")

    def _flip_form(self) -> None:
        self.forms.setCurrentIndex(1 - self.forms.currentIndex())

    def _show_form(self) -> None:
        if self._pages.currentWidget() is self.json:
            count = self.model.rowCount()
            text = as_json([self.model.row(at) for at in range(min(count, MOST_AS_JSON))]).decode()
            if count > MOST_AS_JSON:
                text += f"\nThe first {MOST_AS_JSON} of {count:,} records. Export gives them all."
            if text != self.json.toPlainText():
                self.json.setPlainText(text)

    def _copy(self) -> None:
        rows, sections = self.view.selected()
        specs = [self.model.specs[at] for at in sections] or self.model.specs
        records = [self.model.record(at) for at in rows] or self.model.records()
        is_whole = len(records) == self.model.rowCount() > 1
        is_json = self._pages.currentWidget() is self.json

        def text() -> str:
            cells = self._work.arranged(records, specs)
            if is_json:
                return as_json(list(cells)).decode()
            return clipboard_text([c.column for c in specs], cells, is_whole).removesuffix("\r\n")

        def put(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._session.notified.emit(f"Copied {counted(len(records), 'record')}")

        self._work.run(len(records), text, put, "copy")

    def _export(self) -> None:
        workspace, url = self._workspace, self._workspace.plan.recipe.url
        about: dict[str, object] = {"url": url}
        run = copy(workspace.run) if workspace.source is COLLECTED else None
        table, specs = (
            Table(workspace.cleaned.table.columns, self.model.records()),
            workspace.columns,
        )
        cleaned, outcomes = workspace.cleaned.table, workspace.outcomes
        columns, rows = [spec.column for spec in specs], self._work.arranged(table.records, specs)
        language, is_empty = workspace.language, not (table.records and self.model.specs)
        key = run.job.comparing.key if run and run.job else ()

        if not (path := self._shell.ask_export_path("records", TABLE_KINDS, url)):
            return

        def write(without: frozenset[str]) -> None:
            if run:
                rates = fill_rates(columns, self._work.arranged(cleaned.records, specs))
                about["receipt"] = add_outcomes(replace(run.receipt, fill_rates=rates), outcomes)
            write_table(
                path, columns, rows, without=without, language=language, about=about, key=key
            )

        def save() -> None:
            writer = partial(write, frozenset(self._unwanted))
            self._session.write_records(path, writer, len(table.records), is_empty)

        def find_added() -> list[TypedColumn]:
            return typed_columns([one for one in columns if one.enabled], rows, language)

        def confirm(added: list[TypedColumn]) -> None:
            if added:
                ExportDialog(self, path, added, self._unwanted, save).open()
            else:
                save()

        if path.suffix.lower() in SPREADSHEETS:
            self._work.run(len(table.records), find_added, confirm, f"export {path}")
        else:
            save()

    def _jump(self, current: QModelIndex) -> None:
        if current.isValid():
            record, spec = self.model.record(current.row()), self.model.specs[current.column()]
            sources = tuple(node for part in spec.parts for node in record.sources.get(part, ()))
            if record.nodes:
                self._session.select(sources or record.nodes, self)

    def _follow(self, selection: Selection, sender: object) -> None:
        # The rows of a run are of other pages.
        if sender in (self, self._session) or not selection.nodes or self._workspace.held:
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

    def _select(self, at: int, selection: Selection) -> None:
        """The cell that was read from the selected node, or else the whole row."""
        record, first = self.model.record(at), selection.nodes[0]
        sections = [
            section
            for section, spec in enumerate(self.model.specs)
            if any(
                first <= n < selection.end for p in spec.parts for n in record.sources.get(p, ())
            )
        ]
        is_cell = bool(sections) and first not in record.nodes
        self.view.go_to(at, sections[0] if is_cell else 0, whole_row=not is_cell)
