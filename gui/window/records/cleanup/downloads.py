"""Downloading a column's files in the window, into a folder that the user has chosen."""

from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from core.jobs.cleanup import PAGE
from core.jobs.downloads.folder import DownloadFolder
from core.jobs.receipt import Failure
from core.table.cleanup.cell_steps import Download
from core.table.cleanup.step import texts_of
from core.wording import counted
from core.workspace.state import Activity
from gui.window.records.work import TableWork
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.widgets import action, button

_QUESTION = "This recipe downloads files. Where should they go?"


class FileDownloads(QObject):
    """They start on request, and after each run. A recipe never brings a folder along."""

    def __init__(self, session: Session, shell: Shell, work: TableWork, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._work, self._parent = work, parent
        self._stopping: Event | None = None  # of the downloads that are going
        self._was_collecting = False
        self.go = action(self, "Download the &Missing Files", self._start_or_stop)
        self.move = action(self, "Download into Another &Folder…", self._move)
        self.button = button("", self.go.trigger)
        session.closing.connect(self._stop)
        session.watch(lambda it: it.activity is Activity.COLLECTING, self._follow_run)
        session.watch(lambda it: (it.cleaned, it.activity), self._show)

    @property
    def is_going(self) -> bool:
        return self._stopping is not None

    def choose_folder(self) -> bool:
        start = str(self._shell.settings.value("folder", Path.cwd()))
        dialog = QFileDialog(self._parent, "Choose a folder for the files", start)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        chosen = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        if chosen:
            self._workspace.set_files(self._workspace.draft, DownloadFolder(Path(chosen[0]), False))
        return bool(chosen)

    def start(self) -> None:
        if self._shell.notice.message.text() == _QUESTION:
            self._shell.notice.hide()
        is_free = self._workspace.activity is not Activity.COLLECTING
        if is_free and (self._workspace.draft.files or self.choose_folder()):
            self._stop()
            self._download()

    def _download(self) -> None:
        from core.jobs.downloads.downloader import Downloader  # it takes long to load

        session, workspace, draft = self._session, self._workspace, self._workspace.draft
        assert draft.files
        task, page, path = workspace.cleaning.task, workspace.plan.recipe.url, draft.files.path
        options = session.tab_options
        delay = self._shell.preferences.limits.read(options.timeout).delay
        self._stopping = stopping = Event()

        def report(done: int, total: int) -> None:
            if done % (total // 200 + 1) == 0:
                news = f"Downloading: {done:,} of {counted(total, 'file')}"
                session.tasks.post(partial(session.notified.emit, news))

        downloader = Downloader(path, options, delay, True, report=report, stopping=stopping)

        def download() -> DownloadFolder:
            fields = [step.field for step in task.steps if isinstance(step, Download)]
            records = task.run(self._work.give_way).table.records
            cells = (one.values.get(name) for one in self._work.paced(records) for name in fields)
            links = dict.fromkeys(link for cell in cells for link in texts_of(cell) if link)
            pages = {str(one.values.get(PAGE) or page) for one in self._work.paced(records)}
            downloader.download(list(links), pages)
            return DownloadFolder(path)

        def end(folder: DownloadFolder | None) -> None:
            if self._stopping is stopping:
                self._stopping = None
            if folder and draft.files and draft.files.path == path:
                workspace.set_files(draft, folder)
                session.notified.emit(f"{counted(downloader.saved, 'file')} in {path}")
                self._tell([] if stopping.is_set() else downloader.failures)
            self._show()

        def fail(fault: str) -> None:
            end(None)
            session.warned.emit(fault)

        session.recovered.emit()
        session.tasks.run(Lane.COLLECT, download, end, fail)  # so never beside a run's requests
        self._show()

    def _tell(self, failures: list[Failure]) -> None:
        for first in failures[:1]:
            what = f"{counted(len(failures), 'file')} could not be downloaded"
            self._session.warned.emit(f"{what}. {first.url[:200]}: {first.error}")

    def _start_or_stop(self) -> None:
        self._stop() if self.is_going else self.start()

    def _move(self) -> None:
        if self.choose_folder():
            self.start()

    def _stop(self) -> None:
        if self._stopping:
            self._stopping.set()

    def _follow_run(self) -> None:
        workspace, run = self._workspace, self._workspace.held
        has_ended = self._was_collecting and run and run.receipt.ending not in ("stopped", "login")
        self._was_collecting = workspace.activity is Activity.COLLECTING
        if self._was_collecting:
            self._stop()
        elif has_ended and self._count_missing() is not None and workspace.draft.files:
            self.start()
        elif has_ended and self._count_missing() is not None:
            self._shell.notice.offer(_QUESTION, "Choose a Folder…", self.start)

    def _count_missing(self) -> int | None:
        """Cells without their files; None if the recipe downloads nothing."""
        steps = zip(self._workspace.draft.recipe.cleanup, self._workspace.outcomes, strict=True)
        counts = [outcome.misfits for step, outcome in steps if isinstance(step, Download)]
        return sum(counts) if counts else None

    def _show(self) -> None:
        missing = self._count_missing()
        self.go.setText("Stop &Downloading" if self.is_going else "Download the &Missing Files")
        self.go.setVisible(self.is_going or bool(missing))
        self.go.setEnabled(self._workspace.activity is not Activity.COLLECTING)
        self.move.setVisible(missing is not None)
        self.button.setText(self.go.iconText())
        self.button.setEnabled(self.go.isEnabled())
        self.button.setHidden(not (self.is_going or missing))
