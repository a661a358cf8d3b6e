"""The recipe's clean-up steps beside the table, each with what it did."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from core.table.cleanup.cell_steps import Download
from core.table.cleanup.editing import remove_step
from core.table.cleanup.row_steps import DeleteRows
from core.table.cleanup.run import Cleanup
from gui.window.records.cleanup.downloads import FileDownloads
from gui.window.records.cleanup.editor import StepEditor
from gui.window.records.view import RecordsView
from gui.window.session import Session
from gui.window.theme import icon
from gui.window.widgets import action, column, label, named, plain_tip, row


class StepList(QWidget):
    """It is there only while there are steps."""

    def __init__(
        self, session: Session, view: RecordsView, editor: StepEditor, downloads: FileDownloads
    ) -> None:
        super().__init__()
        self._workspace, self._view, self._editor = session.workspace, view, editor
        self._steps: Cleanup = ()  # that are listed
        self.list = named(QListWidget(), "Clean-up steps")
        self.list.setWordWrap(True)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.edit = action(self, "Edit the Step", self._edit, "pencil-simple")
        delete = QKeySequence.StandardKey.Delete
        self.remove = action(self, "Remove the Step", self._remove, "trash", delete)
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.list.addActions([self.edit, self.remove])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.itemActivated.connect(self.edit.trigger)
        self.list.itemClicked.connect(self._show_misfit)
        self.list.currentRowChanged.connect(self._enable)
        self.enter = action(self, "Clean-up &Steps", self.list.setFocus)
        heading = row(label("Clean-up", "heading"), None, self.edit, self.remove, gap=2)
        self.setLayout(column(heading, self.list, downloads.button, gap=2))
        self.setMinimumWidth(150)
        session.watch(lambda it: (it.cleaned, it.columns, it.draft.recipe.cleanup), self._list)

    def _list(self) -> None:
        outcomes, at = self._workspace.outcomes, self.list.currentRow()
        is_whole, steps = self._workspace.cleaning.is_whole, self._workspace.draft.recipe.cleanup
        new = (index for index, step in enumerate(steps) if step not in self._steps)
        at, self._steps = next(new, at), steps
        self.list.clear()
        for outcome in outcomes:
            words = f"{outcome.step}\n{outcome.summary if is_whole else '…'}"
            is_amiss = is_whole and (outcome.misfits or outcome.missing)
            picture = icon("warning", "danger") if is_amiss else icon("check", "muted")
            QListWidgetItem(picture, words, self.list).setToolTip(plain_tip(words))
        self.list.setCurrentRow(min(at, len(steps) - 1))
        self.enter.setVisible(bool(outcomes))
        self.setHidden(not outcomes)
        self._enable()

    def _enable(self) -> None:
        steps, at = self._workspace.draft.recipe.cleanup, self.list.currentRow()
        self.remove.setEnabled(0 <= at < len(steps))
        self.edit.setEnabled(
            self.remove.isEnabled() and not isinstance(steps[at], Download | DeleteRows)
        )

    def _edit(self) -> None:
        at = self.list.currentRow()
        self._editor.open(self._workspace.draft.recipe.cleanup[at], at)

    def _remove(self) -> None:
        steps = self._workspace.draft.recipe.cleanup
        self._workspace.set_cleanup(remove_step(steps, self.list.currentRow()))

    def _show_misfit(self) -> None:
        step = self._workspace.draft.recipe.cleanup[self.list.currentRow()]
        self._view.go_to_misfit(step.shows_misfits_in)
