"""The steps on the page: recording them, and the list in which they are edited and tested."""

import time
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QInputDialog, QListWidget, QListWidgetItem, QWidget

from core.errors import PagelensError
from core.net.throttle import Throttle
from core.recipes.steps import Inputs, Step
from core.workspace.queries.analysis import PageInfo
from core.workspace.start import Steps, add_step, move_step, vary_step
from core.workspace.state import Activity
from gui.browser.recording import Recording
from gui.browser.watcher import PageWatcher
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.theme import icon
from gui.window.widgets import Message, action, column, label, named, plain_tip, row, tool_button

RECORDING = "Recording. Do on the page what brings up the list."
LOGIN = "A login is never recorded. Log in first: Pagelens keeps the session."
_MOST_SHOWN = 7  # steps without scrolling


class StepsView(QWidget):
    def __init__(self, session: Session, shell: Shell, remove: Callable[[Steps], object]) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._remove = remove
        self._recording: Recording | None = None
        self._tested: PageWatcher | None = None
        self.list, self.message = named(QListWidget(), "Steps"), Message()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(14, 14))
        self.list.itemActivated.connect(lambda: self.edit.trigger())
        self.list.currentRowChanged.connect(self._enable)
        self._add_actions()
        top = row(
            label("Steps", "heading"),
            None,
            *(tool_button(one, True) for one in (self.record, self.test)),
        )
        tools = row(
            tool_button(self.vary, True), None, self.edit, self.up, self.down, self.delete, gap=0
        )
        self.setLayout(column(top, self.list, tools, self.message, gap=4))
        session.watch(lambda it: self._steps, self._show)
        session.changed.connect(self._enable)
        session.page_changed.connect(self._follow_page)
        session.tabs.leaving.connect(self.stop)
        shell.notice.dismissed.connect(self.stop)

    def stop(self) -> None:
        if self._tested:
            self._tested.tab.connection.stopping.set()
        if recording := self._recording:
            self._recording = None
            self._session.tasks.run(Lane.PAGE, recording.stop)
            self._shell.notice.hide()
            self._workspace.begin(Activity.IDLE)

    @property
    def _steps(self) -> Steps:
        return start.steps if (start := self._workspace.tab.start) else ()

    def _add_actions(self) -> None:
        tip = "Record what you type, choose and click before the list appears"
        self.record = action(
            self, "Record &Steps", self._switch, "record", "", tip, False, "Record"
        )
        self.test = action(
            self, "Test", self._test, "play", tip="Open the start page and do the steps"
        )
        tip = "Do this step once for each search term, or for each option"
        self.vary = action(self, "Varies", self._vary, "list-bullets", tip=tip, checked=False)
        self.edit = action(self, "Edit the value", self._edit, "pencil-simple", "F2")
        self.up = action(self, "Move up", partial(self._move, -1), "arrow-up", "Alt+Up")
        self.down = action(self, "Move down", partial(self._move, 1), "arrow-down", "Alt+Down")
        self.delete = action(self, "Remove", self._delete, "trash", QKeySequence.StandardKey.Delete)
        for edit in (self.edit, self.up, self.down, self.delete):
            edit.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.list.addAction(edit)

    # Recording.

    def _switch(self) -> None:
        if self._recording or not (page := self._session.page):
            self.stop()
            return

        def tell(_: object) -> None:
            if self._recording is recording:
                self._shell.notice.offer(RECORDING, "Done", self.stop)

        def fail(fault: str) -> None:
            self.stop()
            self._session.warned.emit(fault)

        self._workspace.edit_start(url=None if self._steps else page.url)
        self._shell.point.setChecked(False)
        self._recording = recording = Recording(self._session.watcher.tab.connection, self._take)
        self._workspace.begin(Activity.STEPPING)
        self._session.in_tab(
            lambda tab: recording.start(time.monotonic() + tab.options.timeout), tell, fail
        )

    def _follow_page(self, page: PageInfo) -> None:
        """Until the first step, the user is still on the way to the start page."""
        if self._recording and not self._steps:
            self._workspace.edit_start(url=page.url)

    def _take(self, step: Step | None) -> None:
        if step is None:
            self.message.say(LOGIN)
        elif self._recording:
            self._workspace.edit_start(add_step(self._steps, step))
            self.list.setCurrentRow(len(self._steps) - 1)

    # Testing.

    def _test(self) -> None:
        if self._tested:
            self.stop()
            return
        start, session = self._workspace.tab.start, self._session
        assert start
        start.is_reviewed, steps = True, start.steps  # they are on show beside the button
        url, values = start.apply(start.draft.recipe).url, start.inputs.values
        term = values[0] if values and start.inputs.kind == "terms" else None
        self._tested = watcher = session.tabs.make_room(url).watcher
        timeout = session.tab_options.timeout

        def run() -> None:
            from core.jobs.collect.inputs.stepper import Stepper

            with watcher.borrow() as tab:
                stepper = Stepper(tab, Throttle(0, tab.connection.stopping), timeout)
                stepper.open(url)
                for index, step in enumerate(steps):
                    try:
                        stepper.do(step, term or step.value)
                    except PagelensError:
                        session.tasks.post(partial(self._mark, index, False))
                        raise
                    session.tasks.post(partial(self._mark, index, True))

        def end(fault: str) -> None:
            self._tested = None
            watcher.refresh()
            self.message.say(fault or "All the steps worked.", "error" if fault else "good")
            self._workspace.begin(Activity.IDLE)

        self._show()
        self.message.say("Testing…")
        self._workspace.begin(Activity.STEPPING)
        session.tasks.run(Lane.COLLECT, run, lambda _: end(""), end)

    def _mark(self, index: int, has_worked: bool) -> None:
        if item := self.list.item(index):
            item.setIcon(icon("check", "good") if has_worked else icon("warning", "danger"))

    # Editing.

    def _vary(self) -> None:
        start, index = self._workspace.tab.start, self.list.currentRow()
        assert start
        step = start.steps[index]
        if step.varies:
            self._workspace.edit_start(vary_step(start.steps, None), Inputs())
            return
        terms = start.inputs.values if start.inputs.kind == "terms" else ()
        typed = Inputs("terms", terms or (step.value,) * bool(step.value))
        self._workspace.edit_start(
            vary_step(start.steps, index), typed if step.action == "type" else Inputs("options")
        )

    def _edit(self) -> None:
        steps, index = self._steps, self.list.currentRow()
        verb = f"{steps[index].action.capitalize()}:"
        value, is_given = QInputDialog.getText(self, "Edit the step", verb, text=steps[index].value)
        if is_given and steps == self._steps:
            self._workspace.edit_start(
                (*steps[:index], replace(steps[index], value=value), *steps[index + 1 :])
            )

    def _move(self, by: int) -> None:
        index = self.list.currentRow()
        self._workspace.edit_start(move_step(self._steps, index, index + by))
        self.list.setCurrentRow(index + by)

    def _delete(self) -> None:
        steps, index = self._steps, self.list.currentRow()
        self._remove((*steps[:index], *steps[index + 1 :]))

    def _show(self) -> None:
        steps, index = self._steps, self.list.currentRow()
        self.list.clear()
        self.message.say("")
        for number, step in enumerate(steps, 1):
            QListWidgetItem(
                icon("minus", "muted"), f"{number}. {step.sentence}", self.list
            ).setToolTip(plain_tip(step.sentence))
        self.list.setCurrentRow(min(max(index, 0), len(steps) - 1))
        line = self.list.sizeHintForRow(0) if steps else 2 * self.fontMetrics().height()
        self.list.setFixedHeight(line * min(max(len(steps), 1), _MOST_SHOWN) + 8)
        self._enable()

    def _enable(self) -> None:
        steps, index, page = self._steps, self.list.currentRow(), self._session.page
        is_idle = self._workspace.activity is Activity.IDLE
        step = steps[index] if is_idle and 0 <= index < len(steps) else None
        self.record.setEnabled(bool(self._recording or (is_idle and page and page.is_live)))
        self.record.setChecked(bool(self._recording))
        self.test.setEnabled(bool(self._tested or (is_idle and steps)))
        self.test.setText("Stop" if self._tested else "Test")
        self.vary.setEnabled(bool(step and step.has_value))
        self.vary.setChecked(bool(step and step.varies))
        self.edit.setEnabled(bool(step and step.has_value and not step.varies))
        self.up.setEnabled(bool(step) and index > 0)
        self.down.setEnabled(bool(step) and index < len(steps) - 1)
        self.delete.setEnabled(bool(step))
