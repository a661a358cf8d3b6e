"""The bar in which one step is set up. The table itself is its preview."""

from collections.abc import Callable
from copy import copy
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from core.errors import BadInput
from core.table.cleanup.cell_steps import Download, TakePart
from core.table.cleanup.editing import add_step, list_cells, take_top
from core.table.cleanup.run import AnyStep, clean, name_columns
from core.table.cleanup.step import Context, texts_of
from core.workspace.draft import Draft, Edits
from gui.window.records.cleanup.example_form import ExampleForm
from gui.window.records.cleanup.forms import FORMS, Form, Target
from gui.window.records.model import RecordsModel
from gui.window.records.view import RecordsView
from gui.window.records.work import TableWork
from gui.window.session import Session
from gui.window.widgets import GAP, Message, button, column, row

_PREVIEW_ROWS = 7  # that the panel grows to show, with the header
_EXAMPLE_ADVICE = "If a row comes out wrong, click it and type its part too."


class StepEditor(QFrame):
    """What is typed goes into the recipe at once, as one edit that Cancel takes back."""

    wants_another = Signal(str)  # part, of this field

    def __init__(
        self, session: Session, view: RecordsView, model: RecordsModel, work: TableWork
    ) -> None:
        super().__init__()
        self._session, self._workspace, self._work = session, session.workspace, work
        self._view, self._model = view, model
        self.form: Form[Any] | None = None
        self._draft: Draft | None = None  # that is being edited
        self._before = self._workspace.draft  # a copy of it
        self._written: Edits | None = None  # what the editor has last made of it
        self._index: int | None = None  # of the step, unless it is new
        self._step: AnyStep | None = None  # as it is in the recipe now
        self._fault = ""
        self._when_ready: Callable[[], object] | None = None  # for a key that came too early
        self.news = Message()
        self.news.setWordWrap(False)
        self.news.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.misfit = button("Show", self._show_misfit, "link", "Go to a cell that did not fit")
        tip = "Apply, and take another part of the same column"
        self.another = button("Next Part", self._take_another, tip=tip)
        self.apply = button("Apply", self._apply, "primary")
        self._top = row(button("Cancel", self.cancel), self.another, self.apply)
        bottom = row(self.news, self.misfit)
        bottom.setStretch(0, 1)
        self.setProperty("role", "card")
        self.setLayout(layout := column(self._top, bottom, gap=2))
        layout.setContentsMargins(GAP, GAP // 2, GAP // 2, GAP // 2)
        self.hide()
        view.clicked.connect(self._take_row)
        view.selectionModel().currentRowChanged.connect(self._show_row)
        session.changed.connect(self._follow)

    def open(self, step: AnyStep, index: int | None = None) -> None:
        """A new step, or the one at that index."""
        self.close_form()
        workspace, target = self._workspace, self._find_target(step, index)
        self._draft, self._before, self._index = workspace.draft, copy(workspace.draft), index
        self._written, self._step = workspace.draft.edits, None
        if isinstance(step, TakePart):
            self.form = ExampleForm(step, target, self._session.tasks, self._work)
            self.form.show_cell(next(iter(target.cells), ""))
            self._show_row()
        else:
            self.form = FORMS.get(type(step), Form)(step, target)
        self._top.insertWidget(0, self.form, 1)
        self.another.setVisible(isinstance(step, TakePart))
        self.form.changed.connect(self._preview)
        self._view.setMinimumHeight(
            _PREVIEW_ROWS * self._view.verticalHeader().defaultSectionSize()
        )
        self.show()
        self._preview()
        (self.form if self.form.focusProxy() else self.apply).setFocus()

    def cancel(self) -> None:
        draft, is_mine = self._draft, self._draft and self._draft.edits == self._written
        self.close_form()
        if draft and is_mine:
            draft.restore(self._before)
            self._session.changed.emit()

    def close_form(self) -> None:
        """What it has put into the recipe stays."""
        if self.form:
            has_focus = self.isAncestorOf(self.window().focusWidget())
            self.form.changed.disconnect()
            self.form.hide()
            self.form.deleteLater()
            self.form = self._draft = self._when_ready = None
            self.hide()
            self._view.setMinimumHeight(0)
            if has_focus:
                self._view.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter, focus = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter), self.focusWidget()
        if is_enter and isinstance(focus, QPushButton) and not focus.menu():
            focus.click()
        elif is_enter:
            is_shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._take_another() if is_shifted and self.another.isVisible() else self._apply()
        elif event.key() == Qt.Key.Key_Escape:
            self.cancel()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._view.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _find_target(self, step: AnyStep, index: int | None) -> Target:
        workspace, steps = self._workspace, self._workspace.draft.recipe.cleanup
        table, specs = workspace.cleaned.table, workspace.columns
        if index is not None:
            top = take_top(workspace.table, steps)
            table = clean(top, steps[:index], Context(workspace.language)).table
        paths = {name for one in steps if isinstance(one, Download) for name in one.adds}
        return Target(
            name_columns(specs)(step.reads[0]),
            list_cells(table.records, step.reads[0]),
            workspace.language,
            tuple(spec for spec in specs if spec.column.enabled and spec.parts[0] not in paths),
            workspace.taken_names,
            index is None,
        )

    def _preview(self) -> None:
        assert self.form
        try:
            self._step, self._fault = self.form.read(), ""
        except BadInput as error:  # the last preview stays, so that typing makes nothing jump
            self._fault = str(error)
        steps, at = self._before.recipe.cleanup, self._index
        if self._step and at is None:
            steps = add_step(steps, self._step, self._before.recipe.columns)
        elif self._step and at is not None:
            steps = (*steps[:at], self._step, *steps[at + 1 :])
        self._view.forget_widths(self._step.adds if self._step else ())
        self._written = None
        self._workspace.set_cleanup(steps, instead_of=self._before)
        self._written = self._workspace.draft.edits
        self._follow()
        if self._step and self._step.adds:
            self._view.reveal(self._step.adds[0])
        if (then := self._when_ready) and not self.form.is_busy:
            self._when_ready = None
            then()

    def _follow(self) -> None:
        workspace = self._workspace
        if not self.form or self._written is None:
            return
        if workspace.draft is not self._draft:
            self.cancel()
        elif workspace.draft.edits != self._written:  # the user has gone on to another edit
            self.close_form()
        else:
            self._report()

    def _report(self) -> None:
        workspace, steps = self._workspace, self._workspace.draft.recipe.cleanup
        at = next((at for at, step in enumerate(steps) if step is self._step), self._index)
        outcome = workspace.cleaned.outcomes[at] if self._step and at is not None else None
        advice = _EXAMPLE_ADVICE * isinstance(self.form, ExampleForm)
        if self._fault:
            self.news.complain(self._fault)
        elif outcome:
            scope = "" if workspace.cleaning.is_whole else " in the first rows"
            words = f"{outcome.summary[0].upper()}{outcome.summary[1:]}{scope}. {advice}"
            self.news.say(words, "error" if outcome.misfits else "muted")
        else:
            self.news.say("The table shows the result as you type.")
        self.misfit.setVisible(bool(outcome and outcome.misfits and not self._fault))
        for control in (self.apply, self.another):
            control.setEnabled(bool(self._step) and not self._fault)

    def _apply(self) -> None:
        if self.form and self.form.is_busy:
            self._when_ready = self._apply
        elif self.apply.isEnabled():
            self.close_form()

    def _take_another(self) -> None:
        if self.form and self.form.is_busy:
            self._when_ready = self._take_another
        elif self._step and self.another.isEnabled():
            self.wants_another.emit(self._step.reads[0])

    def _show_misfit(self) -> None:
        if self._step and self._view.go_to_misfit(self._step.shows_misfits_in):
            self._take_row()

    def _show_row(self) -> None:
        at = self._view.currentIndex().row()
        if isinstance(self.form, ExampleForm) and at >= 0:
            value = self._model.record(at).values.get(self.form.step.field)
            self.form.show_cell(next(iter(texts_of(value)), ""))

    def _take_row(self) -> None:
        self._show_row()
        if isinstance(self.form, ExampleForm):
            self.form.setFocus()
