"""The window's runs: starting, stopping and resuming one, and its receipt."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from core.errors import BLOCKERS, PagelensError
from core.jobs.collect.plan import Limits
from core.jobs.receipt import FINISHED
from core.jobs.store import JobStore, is_in_use
from core.wording import counted
from core.workspace.history import JOB, open_run
from core.workspace.job_runs import rejoin_job
from core.workspace.run import Run, RunPage
from core.workspace.state import COLLECTED, Activity
from gui.window.collect.controller import CollectController
from gui.window.collect.earlier import EarlierRuns
from gui.window.collect.receipt import ReceiptView
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.widgets import EmptyState, action, button_for, column, row

ADVICE = (
    "Press Collect to gather the list from all of its pages. "
    "For many searches in one table, see the Collect menu."
)


class Results(QWidget):
    def __init__(self, session: Session, shell: Shell, come_forward: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._come_forward = come_forward
        self._controller: CollectController | None = None
        self._store: JobStore | None = None
        self.stop = action(self, "S&top Collecting", self._stop, "stop", "Ctrl+.")
        self.resume = action(self, "&Resume", self._resume, "play", "Ctrl+Shift+R")
        self.show_rows = action(self, "Show the Collected R&ows", self._show_rows, "table")
        self.earlier = EarlierRuns(self, self.show_earlier).menuAction()
        self.stop_button = button_for(self.stop, "Stop", tip="Stop, and keep the rows so far")
        self.resume_button = button_for(self.resume, "Resume", "primary", "Get what is missing")
        rows_button = button_for(self.show_rows, "Show these rows")
        self.buttons = row(self.stop_button, self.resume_button, rows_button, None)
        self.receipt = ReceiptView(session, self.buttons)
        self._empty = EmptyState(self.receipt, "stack-simple", ADVICE)
        self.setLayout(column(self._empty))
        session.closing.connect(self._close)
        shell.notice.dismissed.connect(self._give_up_login)
        session.watch(lambda it: it.run and it.run.draft.edits, self._keep_edits)
        session.watch(lambda it: it.run and it.run.is_exported, self._keep_exported)
        session.watch(lambda it: (it.activity, it.source, it.run and it.run.receipt), self._show)
        session.watch(lambda it: it.held and it.outcomes, self._show)
        if unfinished := self._unfinished:
            message = f"Collecting {unfinished} was left unfinished."
            shell.notice.offer(message, "Resume", self._resume)

    def start(self, run: Run, is_open: bool, limits: Limits | None = None) -> None:
        """A new run, or the last one again; `is_open` if the page on show is where it goes on."""
        last = self._workspace.run
        if run is not last and not self._open(open_run, run):
            return
        assert self._controller
        session, shell = self._session, self._shell
        shell.notice.hide()
        if last and last is not run and last.table.records and not (last.is_exported or last.job):
            rows = counted(len(last.table.records), "row")
            session.notified.emit(f"The last run's {rows}: see Collect > Show an Earlier Run")
        session.recovered.emit()
        shell.point.setChecked(False)
        shell.show_start(False)
        shell.settings.setValue("collect/unfinished", run.plan.recipe.url)
        shell.settings.sync()
        if not is_open:
            session.tabs.make_room(run.plan.recipe.url)
        self._workspace.start_run(run)
        session.leave_page()
        limits = limits or shell.preferences.limits.read(session.tab_options.timeout)
        self._controller.start(limits, is_open, self._end)
        self._come_forward()

    def showEvent(self, event: QShowEvent) -> None:
        self._reopen()

    @property
    def _last_store(self) -> Path | None:
        """That of the run from before a restart, unless another window has it."""
        path = Path(str(self._shell.settings.value("collect/store", "")))
        return path if path.is_file() and not is_in_use(path) else None

    @property
    def _unfinished(self) -> str:
        url = str(self._shell.settings.value("collect/unfinished", ""))
        return url if url and self._last_store else ""

    def _reopen(self) -> None:
        if self._controller is None and (path := self._last_store):
            self._open(partial(JobStore, path))

    def _open(self, open_store: Callable[[], JobStore], run: Run | None = None) -> bool:
        try:
            store = open_store()
            job_name = store.get(JOB, str)
            controller = CollectController(self._session, store, run)
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return False
        self._close()
        self._controller, self._store, controller.run.path = controller, store, store.path
        if job_name:
            rejoin_job(controller.run, job_name)
        if self._shell.settings.value("collect/store") != str(controller.path):
            self._shell.settings.remove("collect/unfinished")  # that was about another run
        self._shell.settings.setValue("collect/store", str(controller.path))
        if run is None:
            self._workspace.show_run(controller.run)
        return True

    def show_earlier(self, path: Path) -> None:
        is_open = self._controller and self._controller.path == path
        if is_open or self._open(partial(JobStore, path)):
            self._show_rows()

    def keep(self, name: str, value: object) -> None:
        """In the store of the run."""
        if self._store:
            self._session.tasks.run(Lane.COLLECT, partial(self._store.put, name, value))

    def _stop(self) -> None:
        if self._controller:
            self._controller.stop()

    def _resume(self) -> None:
        self._shell.notice.hide()
        self._reopen()
        if (run := self._workspace.run) and self._workspace.activity is Activity.IDLE:
            tabs, tab = self._session.tabs, self._session.tabs.of_run
            if tab and run.page is not RunPage.OTHER:
                tabs.show(tab)
            elif not tabs.front.is_blank:  # the user's page stays
                tabs.open()
            self.start(run, tabs.front is tab and run.is_stopped_in_tab)

    def _show_rows(self) -> None:
        self._shell.show_start(False)
        self._come_forward()
        self._workspace.activate(COLLECTED)

    def _keep_edits(self) -> None:
        if self._controller:
            self._controller.keep_edits(self._controller.run.draft.edits)

    def _keep_exported(self) -> None:
        if self._controller:
            self._controller.keep_exported()

    def _end(self, fault: str) -> None:
        assert self._controller
        run, receipt = self._controller.run, self._controller.run.receipt
        tabs, tab = self._session.tabs, self._session.tabs.of_run
        assert tab
        tab.watcher.refresh()
        if fault or receipt.ending not in ("running", "stopped", "login"):
            self._shell.settings.remove("collect/unfinished")
        self._workspace.end_run(fault)
        if tab is not tabs.front:
            verdict = "complete" if receipt.complete and not fault else "incomplete"
            self._session.notified.emit(f"Collecting has ended, {verdict}: {receipt.tally}")
        if run.page is RunPage.LOGIN:
            tabs.show(tab)
            advice = "Get past that on the page, then press Resume."
            self._shell.notice.offer(f"{receipt.reason} {advice}", "Resume", self._resume)
            if blocked := next((one.url for one in receipt.failures if one.kind in BLOCKERS), ""):
                self._shell.open(blocked)  # a detail page, which was in a hidden tab

    def _give_up_login(self) -> None:
        if (run := self._workspace.run) and run.page is RunPage.LOGIN:
            run.page = RunPage.OTHER

    def _show(self) -> None:
        workspace, run = self._workspace, self._workspace.run
        is_idle = workspace.activity is Activity.IDLE
        self.stop.setEnabled(workspace.activity is Activity.COLLECTING)
        self.resume.setEnabled(
            is_idle and (run.receipt.can_resume if run else bool(self._unfinished))
        )
        self.show_rows.setEnabled(
            not workspace.is_choosing and bool(run and run.receipt.rows) and not workspace.held
        )
        self.earlier.setEnabled(is_idle)
        self._empty.show_content(run)
        if run:
            self.resume_button.setText("Retry" if run.receipt.ending in FINISHED else "Resume")
            self.receipt.show_run(run, self.stop.isEnabled(), workspace.source is COLLECTED)

    def _close(self) -> None:
        if self._controller:
            self._controller.close()
