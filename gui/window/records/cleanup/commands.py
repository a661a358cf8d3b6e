"""The clean-up entries of the column's menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from core.errors import BadInput
from core.table.cleanup.cell_steps import (
    ChangeType,
    Download,
    FillDown,
    Merge,
    Replace,
    Split,
    TakePart,
    Trim,
)
from core.table.cleanup.editing import add_step, describe_deletion, list_cells, propose_separator
from core.table.cleanup.row_steps import DeleteRows, DropDuplicates, KeepRows
from core.table.cleanup.run import AnyStep, name_columns
from core.table.transforms import ColumnSpec, unused_name
from gui.window.records.cleanup.downloads import FileDownloads
from gui.window.records.cleanup.editor import StepEditor
from gui.window.records.cleanup.step_list import StepList
from gui.window.records.model import RecordsModel
from gui.window.records.view import RecordsView
from gui.window.records.work import TableWork
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.widgets import action


class CleanupCommands(QObject):
    """They act on the column of the current cell."""

    def __init__(
        self,
        session: Session,
        shell: Shell,
        view: RecordsView,
        model: RecordsModel,
        work: TableWork,
    ) -> None:
        super().__init__(view)
        self._session, self._workspace, self._work = session, session.workspace, work
        self._view, self._model = view, model
        self.editor = StepEditor(session, view, model, work)
        self.editor.wants_another.connect(self._take_part)
        self.downloads = FileDownloads(session, shell, work, view)
        self.steps = StepList(session, view, self.editor, self.downloads)
        self.merging = QMenu("&Merge With", view)
        self.merging.aboutToShow.connect(self._offer_merges)
        self._download = self._entry("Dow&nload Files…", self._add_download, "download-simple")
        self.on_cells = [
            self._entry("Split by &Example…", self._take_part, "magic-wand", "Ctrl+Shift+E"),
            self._entry("&Split at a Separator…", self._split, "scissors"),
            self.merging.menuAction(),
            self._entry("Re&place…", lambda field: self.editor.open(Replace(field, ""))),
            self._entry("&Trim…", lambda field: self.editor.open(Trim(field))),
            self._entry("Change T&ype…", self._change_type),
            self._entry("&Fill Down", lambda field: self._add(FillDown(field))),
            self._download,
        ]
        self.on_rows = [
            self._entry("&Keep Rows Where…", self._keep_rows, "funnel"),
            self._entry("Dr&op Duplicates…", lambda f: self.editor.open(DropDuplicates((f,)))),
        ]
        delete = QKeySequence.StandardKey.Delete
        self.delete = action(self, "&Delete Rows", self._delete_rows, "trash", delete)
        self.delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        view.selectionModel().currentColumnChanged.connect(self.enable)

    def enable(self) -> None:
        """Paths are filled in last, so no step can read them."""
        spec = self._spec if self._model.specs else None
        is_usable = spec is not None and spec in self._list_usable()
        for entry in (*self.on_cells, *self.on_rows):
            entry.setEnabled(is_usable)
        self.merging.setEnabled(is_usable and len(self._list_usable()) > 1)
        self._download.setEnabled(is_usable and bool(spec and spec.column.type in ("url", "image")))
        self.delete.setEnabled(bool(self._list_usable()))

    @property
    def _spec(self) -> ColumnSpec:
        return self._model.specs[max(self._view.currentIndex().column(), 0)]

    def _list_usable(self) -> list[ColumnSpec]:
        steps = self._workspace.draft.recipe.cleanup
        paths = {step.into for step in steps if isinstance(step, Download)}
        return [spec for spec in self._model.specs if spec.parts[0] not in paths]

    def _entry(
        self, text: str, run: Callable[[str], object], icon_name: str = "", keys: str = ""
    ) -> QAction:
        return action(self, text, lambda: run(self._spec.parts[0]), icon_name, keys)

    def _add(self, step: AnyStep) -> None:
        workspace = self._workspace
        workspace.set_cleanup(add_step(workspace.draft.recipe.cleanup, step, workspace.columns))

    def _name_after(self, field: str, suffix: str) -> str:
        name = name_columns(self._workspace.columns)(field)
        return unused_name(f"{name}_{suffix}", set(self._workspace.taken_names))

    def _take_part(self, field: str) -> None:
        self.editor.open(TakePart(field, self._name_after(field, "part"), ()))

    def _split(self, field: str) -> None:
        cells = list_cells(self._workspace.cleaned.table.records, field)
        self.editor.open(Split(field, propose_separator(cells), ()))

    def _change_type(self, field: str) -> None:
        kind = self._spec.column.type
        self.editor.open(ChangeType(field, "number" if kind in ("text", "price") else kind))

    def _keep_rows(self, field: str) -> None:
        is_ordered = self._spec.column.type in ("number", "price", "date")
        self.editor.open(
            KeepRows(field, "is at least", "0") if is_ordered else KeepRows(field, "contains")
        )

    def _offer_merges(self) -> None:
        self.merging.clear()
        for other in self._list_usable():
            if other != self._spec:
                merge = partial(self.editor.open, Merge((self._spec.parts[0], other.parts[0])))
                self.merging.addAction(other.column.name.replace("&", "&&"), merge)

    def _add_download(self, field: str) -> None:
        steps = self._workspace.draft.recipe.cleanup
        if self.downloads.choose_folder():
            if not any(isinstance(step, Download) and step.field == field for step in steps):
                self._add(Download(field, self._name_after(field, "file")))
            self.downloads.start()

    def _delete_rows(self) -> None:
        workspace, draft = self._workspace, self._workspace.draft
        chosen = [self._model.record(at) for at in self._view.selected()[0]]
        table, shown, edits = workspace.cleaned.table, (*self._list_usable(),), draft.edits

        def describe() -> DeleteRows:
            return describe_deletion(table, chosen, shown, self._work.context)

        def add(step: DeleteRows) -> None:
            if workspace.draft is draft and draft.edits == edits:
                self._view.clearSelection()
                self._add(step)

        try:
            if not chosen:
                raise BadInput("Select a cell in each row that is to be deleted.")
            if not workspace.cleaning.is_whole:
                raise BadInput("The table is still being cleaned up. Try again in a moment.")
            self._work.run(len(table.records), describe, add, "delete")
        except BadInput as error:
            self._session.warned.emit(str(error))
