"""How the lists are reached. It is out of sight until the user asks for steps or for inputs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from core.recipes.steps import InputKind, Inputs
from core.wording import counted
from core.workspace.start import Steps
from core.workspace.state import Activity
from gui.window.collect.inputs import InputsView
from gui.window.collect.steps import StepsView
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.widgets import action, button, column, holding, label, plain_tip, row

_KINDS: dict[InputKind, str] = {
    "terms": "&Search Term…",
    "urls": "&Address…",
    "options": "&Option of a Drop-down…",
    "links": "&Link of a List…",
}


class StartView(QWidget):
    def __init__(self, session: Session, shell: Shell, come_forward: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._come_forward = come_forward
        self.steps = StepsView(session, shell, self._remove)
        self.inputs = InputsView(session, shell, self._remove)
        self.steps.record.triggered.connect(come_forward)
        menu = QMenu("Collect &for Each", self)
        for kind, words in _KINDS.items():
            menu.addAction(action(self, words, partial(self._begin, kind)))
        self.for_each = menu.menuAction()
        self.origin, self.summary = label(role="muted"), label(role="muted")
        for line in (self.origin, self.summary):
            line.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._here = button("Start here", self._start_here, "link", "Start at the page on show")
        self.edit = button("Edit", self._workspace.leave_run, "link")
        self._where, self._folded = (
            holding(row(self.origin, self._here)),
            holding(row(self.summary, self.edit)),
        )
        for line, holder in ((self.origin, self._where), (self.summary, self._folded)):
            holder.layout().setStretchFactor(line, 1)  # type: ignore[union-attr]
        self.setLayout(column(self._folded, self._where, self.steps, self.inputs))
        session.changed.connect(self._show)
        self._show()

    def may_run(self, then: Callable[[], object]) -> bool:
        """If not, the user is told what it lacks, or is shown the steps of a recipe from a file."""
        start = self._workspace.tab.start
        if start is None or (start.is_reviewed and not start.lack):
            return True

        def agree() -> None:
            start.is_reviewed = True
            self._shell.notice.hide()
            then()

        self._come_forward()
        if start.lack:
            self.inputs.message.complain(start.lack)
        else:
            steps = counted(len(start.steps), "step")
            message = f"This recipe acts on the page. Read its {steps} in the Collect panel first."
            self._shell.notice.offer(message, "Run the steps", agree)
        return False

    def _begin(self, kind: InputKind) -> None:
        start = self._workspace.tab.start
        if start is None or start.inputs.kind != kind:
            self._remove(inputs=Inputs(kind))
        self._workspace.leave_run()
        self._come_forward()
        self.inputs.begin()

    def _remove(self, steps: Steps | None = None, inputs: Inputs | None = None) -> None:
        """Change the start, and offer a way back if that costs the user any work."""
        workspace, old = self._workspace, self._workspace.tab.start
        before = (old.steps, old.inputs, old.url) if old else ((), Inputs(), "")
        workspace.edit_start(steps, inputs)

        def undo() -> None:
            self._shell.notice.hide()
            workspace.edit_start(*before)

        if steps is not None and len(steps) < len(before[0]):
            lost = counted(len(before[0]) - len(steps), "step")
        elif inputs is not None and before[1].values:
            lost = before[1].count(len(before[1].values))
        else:
            return
        self._shell.notice.offer(f"Removed {lost}.", "Undo", undo)

    def _start_here(self) -> None:
        if page := self._session.page:
            self._workspace.edit_start(url=page.url)

    def _show(self) -> None:
        workspace, start, page = self._workspace, self._workspace.tab.start, self._session.page
        self.for_each.setEnabled(workspace.activity is Activity.IDLE)
        is_recording = workspace.activity is Activity.STEPPING
        self.setVisible(bool(start and (start.is_set or is_recording)))
        if start is None:
            return
        is_open, inputs = workspace.held is None, start.inputs
        self._folded.setVisible(not is_open)
        self.edit.setEnabled(workspace.activity is Activity.IDLE)
        said = [counted(len(start.steps), "step")] * bool(start.steps)
        self.summary.setText(
            ", ".join(said + [f"for each {inputs.noun}"] * bool(inputs.kind)).capitalize()
        )
        self._where.setVisible(is_open and inputs.kind != "urls")
        self.origin.setText(f"Starts at {_shorten(start.url)}")
        self.origin.setToolTip(plain_tip(start.url))
        self._here.setVisible(bool(page and page.url != start.url and not start.steps))
        self.steps.setVisible(is_open and bool(start.steps or is_recording))
        self.inputs.setVisible(is_open and bool(inputs.kind))


def _shorten(url: str) -> str:
    address = url.partition("://")[2]
    return address if len(address) < 40 else f"…{address[-38:]}"
