"""Saved jobs: saving the run on show as one, running one again, and keeping it up to date."""

from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QInputDialog, QMenu, QMessageBox, QWidget

from core.errors import PagelensError
from core.jobs.saved import SavedJob, check_name, find_job, is_same_name, load_job, save_job
from core.table.compare.changes import Comparing
from core.workspace.command import SHELL, build_job_command
from core.workspace.history import CHANGES, JOB
from core.workspace.job_runs import (
    RUNS_KEPT,
    JobHistory,
    delete_job,
    list_histories,
    make_draft,
    prune_runs,
)
from core.workspace.run import Run
from core.workspace.state import Activity
from gui.window.collect.results import Results
from gui.window.job_list import JobEntry, JobList
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.widgets import action, button_for

T = TypeVar("T")
_ADVICE = (
    f"A saved job is on the start page, to run again. Its last {RUNS_KEPT} runs are\n"
    "kept, and each new one shows what has changed.\n\nName:"
)


class SavedJobs(QObject):
    def __init__(self, session: Session, shell: Shell, results: Results, listed: JobList) -> None:
        super().__init__(results)
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._results, self._listed = results, listed
        self._entries: list[JobEntry] = []
        self._followed: tuple[Run | None, SavedJob | None] = None, None
        self._is_starting = False
        self._add_actions()
        listed.wanted.connect(self._refresh)
        shell.menu("Collect").aboutToShow.connect(self._refresh)
        session.watch(
            lambda it: it.run and (it.run, it.run.job, it.run.draft.recipe, _folder_of(it.run)),
            self._follow,
        )
        session.watch(lambda it: it.run and (it.run.changes, it.activity), self._keep_result)
        session.changed.connect(self._enable)
        self._enable()

    def _add_actions(self) -> None:
        self.save = action(self, "Save as &Job…", self._ask_name, "bookmark-simple", "Ctrl+Shift+J")
        self.again = action(
            self, "Run Agai&n", self._repeat, "arrows-clockwise", "Ctrl+Shift+Return"
        )
        self.menu = QMenu("Sa&ved Jobs", self._results)
        self.menu.setEnabled(False)
        self._shell.menu("Collect").addActions([self.save, self.again, self.menu.menuAction()])
        tip = "Keep this run under a name, to run it again and see what has changed"
        self.save_button = button_for(self.save, "Save as job…", tip=tip)
        self.again_button = button_for(self.again, "Run again")
        for button in (self.save_button, self.again_button):
            self._results.buttons.insertWidget(self._results.buttons.count() - 1, button)

    def _enable(self) -> None:
        run, is_idle = self._workspace.run, self._workspace.activity is Activity.IDLE
        is_saved = bool(run and run.job and run.job.plan.is_same_job(run.plan))
        has_result = bool(run and (run.receipt.rows or run.receipt.complete))
        self.save.setEnabled(is_idle and has_result)
        self.save_button.setVisible(self.save.isEnabled() and not is_saved)
        self.again.setEnabled(is_idle and is_saved)
        for entry in self._entries:
            entry.menu.setEnabled(is_idle)
            entry.run_again.setEnabled(is_idle)

    # Saving.

    def _ask_name(self) -> None:
        run, page = self._workspace.run, self._session.page
        assert run
        dialog = QInputDialog(self._results)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Save as Job")
        dialog.setLabelText(_ADVICE)
        dialog.setOkButtonText("Save")
        title = page.title[:60] if page and self._workspace.held else ""
        dialog.setTextValue(run.job.name if run.job else title)
        dialog.textValueSelected.connect(partial(self._attempt, partial(self._name, run)))
        dialog.open()

    def _name(self, run: Run, typed: str) -> None:
        save = partial(self._attempt, partial(self._save, run), name := check_name(typed))
        if find_job(name) and not (run.job and is_same_name(run.job.name, name)):
            question = f"There is a job named “{name}”. Should it run this one in future?"
            _confirm(self._results, question, "Replace", save)
        else:
            save()

    def _save(self, run: Run, name: str) -> None:
        options, is_file = self._session.tab_options, run.plan.recipe.url.startswith("file:")
        before = run.job or find_job(name)
        job = SavedJob(
            name=name,
            plan=run.plan,
            limits=self._shell.preferences.limits.read(options.timeout),
            comparing=before.comparing if before else Comparing(),
            profile=not is_file,
            online=is_file and options.online,
            files=_folder_of(run),
        )
        save_job(job)
        run.job, run.draft = job, copy(run.draft)  # or edits to the page's list would be the job's
        self._session.changed.emit()
        self._session.recovered.emit()
        self._session.notified.emit(f"Saved the job “{name}”. It is on the start page.")

    def _follow(self) -> None:
        """A job's runs share its columns, clean-up and key, so an edit to one is the job's."""
        (last, last_job), run = self._followed, self._workspace.run
        job = run.job if run else None
        self._followed = run, job
        if run and job and (run is not last or not last_job or job.name != last_job.name):
            self._results.keep(JOB, job.name)
            self._session.tasks.run(Lane.COLLECT, partial(prune_runs, job.name))
            self._refresh()
        elif run and job:
            if job.plan.is_same_job(run.plan):
                run.job = job = replace(job, plan=run.plan, files=_folder_of(run))
            self._followed = run, job
            if job != last_job:
                self._session.tasks.run(Lane.FILES, partial(save_job, job))

    def _keep_result(self) -> None:
        if (run := self._workspace.run) and run.job:
            if run.changes:
                self._results.keep(CHANGES, run.changes)
            self._refresh()

    # Running again.

    def _repeat(self) -> None:
        if (run := self._workspace.run) and run.job:
            self._run_again(run.job.name)

    def _run_again(self, name: str) -> None:
        """A cached copy of the page would hide the very change that is asked for."""

        def start(job: SavedJob) -> None:
            self._is_starting = False
            if self._workspace.activity is Activity.IDLE:
                tabs, left = self._session.tabs, self._workspace.run
                if not (tabs.front.is_blank or (left and self._workspace.held is left)):
                    tabs.open()  # the user's page stays
                self._workspace.set_viewport(job.plan.recipe.viewport)
                run = Run(job.plan, make_draft(job), job=job)
                self._results.start(run, is_open=False, limits=job.limits)

        def clear_cache(job: SavedJob) -> None:
            if not self._is_starting:
                self._is_starting, profile = True, self._session.tabs.profile
                once = Qt.ConnectionType.SingleShotConnection
                profile.clearHttpCacheCompleted.connect(partial(self._attempt, start, job), once)
                profile.clearHttpCache()

        self._session.tasks.run(Lane.FILES, partial(load_job, name), clear_cache)

    # The list.

    def _refresh(self) -> None:
        """On the lane that writes to the stores, so after what has been written."""
        self._session.tasks.run(Lane.COLLECT, list_histories, self._list, channel=self)

    def _list(self, histories: list[JobHistory]) -> None:
        if histories != [entry.history for entry in self._entries]:
            for entry in self._entries:
                self.menu.removeAction(entry.menu.menuAction())
                entry.menu.deleteLater()
            self._entries = list(map(self._add_entry, histories))
            self.menu.setEnabled(bool(histories))
            self._enable()
            self._listed.list_jobs(self._entries)

    def _add_entry(self, history: JobHistory) -> JobEntry:
        job, runs = history
        menu = self.menu.addMenu(job.name.replace("&", "&&"))
        again = menu.addAction("&Run Again", partial(self._run_again, job.name))
        menu.addAction("Copy as &Command", partial(self.copy_command, job))
        menu.addSeparator()
        shown = [menu.addAction(run.title, partial(self._show_run, run.path)) for run in runs]
        menu.addSeparator()
        question = f"Delete the job “{job.name}”, and the rows of all its runs?"
        delete = partial(self._delete, job.name)
        menu.addAction("&Delete…", partial(_confirm, self._results, question, "Delete", delete))
        return JobEntry(history, again, shown[0] if shown else None, menu)

    def _show_run(self, path: Path) -> None:
        if self._workspace.activity is Activity.IDLE:
            self._results.show_earlier(path)

    def copy_command(self, job: SavedJob) -> None:
        folder = Path(str(self._shell.settings.value("folder", Path.home())))
        line = build_job_command(job, folder, self._session.tab_options.settings)
        QGuiApplication.clipboard().setText(line)
        self._session.notified.emit(f"Copied for {SHELL}: {line}")

    def _delete(self, name: str) -> None:
        if (run := self._workspace.run) and run.job and is_same_name(run.job.name, name):
            run.job = None
            self._results.keep(JOB, "")  # it is open, so it stays as an earlier run
            self._session.changed.emit()
        self._session.tasks.run(Lane.COLLECT, partial(delete_job, name), lambda _: self._refresh())

    def _attempt(self, work: Callable[[T], object], argument: T) -> None:
        try:
            work(argument)
        except PagelensError as error:
            self._session.warned.emit(str(error))


def _folder_of(run: Run) -> str:
    return str(run.draft.files.path) if run.draft.files else ""


def _confirm(parent: QWidget, question: str, verb: str, go: Callable[[], object]) -> None:
    box = QMessageBox(
        QMessageBox.Icon.NoIcon, verb, question, QMessageBox.StandardButton.Cancel, parent
    )
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(verb, QMessageBox.ButtonRole.AcceptRole).clicked.connect(lambda: go())
    box.open()
