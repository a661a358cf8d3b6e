"""The window's last run: starting, stopping and resuming it, and showing what it has."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from core.errors import PagelensError
from core.export.tables import write_table
from core.jobs.collect.plan import Plan
from core.jobs.receipt import FINISHED
from core.jobs.store import JobStore, open_job
from core.page.tab import TabOptions
from core.table.table import Table
from core.workspace.queries.analysis import PageInfo
from gui.browser.dispatch import Dispatcher
from gui.window.collect.notice import Notice
from gui.window.collect.options import OptionsDialog
from gui.window.collect.receipt import ReceiptView
from gui.window.collect.run import Run
from gui.window.overlays import LAYERS
from gui.window.records.panel import RecordsPanel
from gui.window.widgets import Vacancy, action, button, column

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

ORIGIN = "collect"
ADVICE = "Press Collect to gather the list from all of its pages."


class Results(QWidget):
    changed = Signal()  # a run has started or ended
    wanted = Signal()  # the user should be looking at this
    page_left = Signal()  # the user has gone on to another page

    def __init__(self, window: MainWindow, records: RecordsPanel, notice: Notice) -> None:
        super().__init__()
        self._window, self._session, self._notice = window, window.session, notice
        self._records = records
        self._dispatcher = Dispatcher(self)
        self.run: Run | None = None
        self.options = OptionsDialog(self, window.settings)
        self._is_live = False  # the run is collecting, not merely being loaded
        self._awaits_own_page = False  # the next page is the one that the run has left open
        self._stopped_here = False  # and that is still as the run left it
        self.stop = action(self, "S&top Collecting", self._stop, "stop", "Ctrl+.")
        self.resume = action(self, "&Resume", self._resume, "play", "Ctrl+Shift+R")
        self.show_rows = action(self, "Show the Collected R&ows", self._recall, "table")
        self.receipt = ReceiptView()
        self.stop_button = button("Stop", self._stop, tip="Stop, and keep the rows so far")
        self.resume_button = button("Resume", self._resume, "primary", "Get what is missing")
        self._rows_button = button("Show these rows", self._recall)
        for part in (self.stop_button, self.resume_button, self._rows_button):
            self.receipt.buttons.addWidget(part)
        self.receipt.buttons.addStretch()
        self.receipt.fill_rates.switched.connect(self._records.switch)
        self._vacancy = Vacancy(self.receipt, "stack-simple", ADVICE)
        self.setLayout(column(self._vacancy))
        self._session.page_changed.connect(self._follow)
        self._session.table_changed.connect(self._arrange)
        self._records.rearranged.connect(self._arrange)
        window.closing.connect(self._close)
        self._arrange()
        if unfinished := window.settings.value("collect/unfinished"):
            notice.offer(f"Collecting {unfinished} was left unfinished.", "Resume", self._resume)

    @property
    def is_busy(self) -> bool:
        return self.run is not None and self.run.is_busy

    @property
    def is_on_show(self) -> bool:
        return self._session.shown.origin == ORIGIN

    @property
    def tab_options(self) -> TabOptions:
        width, height = self._window.area.stage.viewport_size
        options, online = (
            self._session.follower.tab.options,
            self._window.navigation.online.isChecked(),
        )
        return replace(options, width=width, height=height, online=online)

    def start(self, plan: Plan, is_open: bool) -> None:
        """A new run; `is_open` if the page on show is where it starts."""
        self._close()
        if self._open(lambda: open_job("window", lambda _: True, resume=False)):
            self._session.show_table(Table([], []), ORIGIN)
            self.go_on(plan, is_open)

    def go_on(self, plan: Plan, is_open: bool = False) -> None:
        """Continue the last run, perhaps with other detail pages in its plan."""
        assert self.run
        self._notice.hide()
        self._window.pointing.switch(False)
        self._window.show_start(False)
        self._window.view.setEnabled(False)  # a stray click would lead the run astray
        self._window.settings.setValue("collect/unfinished", plan.recipe.url)
        self._window.settings.sync()
        for layer in (*LAYERS, "selection", ORIGIN):
            self._session.draw_placed(layer, [])
        self._session.leave_page()
        self._awaits_own_page, self._stopped_here, self._is_live = True, False, True
        options = self.tab_options
        self.run.start(plan, self.options.limits(options.timeout), options, is_open)
        self.receipt.show_progress(self.run.receipt)
        self._vacancy.fill()
        self._window.status.set_busy(ORIGIN, True)
        self._arrange()
        self.wanted.emit()

    def showEvent(self, event: QShowEvent) -> None:
        if self.run is None and self._reopen() and self.run:
            self.run.load()

    def _reopen(self) -> bool:
        """The run from before a restart."""
        path = Path(str(self._window.settings.value("collect/store", "")))
        return path.is_file() and self._open(lambda: JobStore(path))

    def _open(self, store: Callable[[], JobStore]) -> bool:
        try:
            self.run = Run(store(), self._session.follower, self._window.profile, self)
        except PagelensError as error:
            self._vacancy.vacate(str(error))
            self.wanted.emit()
            return False
        self._window.settings.setValue("collect/store", str(self.run.path))
        self.run.progressed.connect(self._progress)
        self.run.ended.connect(self._end)
        return True

    def _stop(self) -> None:
        if self.run:
            self._stopped_here = True
            self.run.stop()

    def _resume(self) -> None:
        self._notice.hide()
        if (self.run or self._reopen()) and self.run and not self.is_busy:
            self.go_on(self.run.plan, is_open=self._stopped_here)

    def _recall(self) -> None:
        self._window.show_start(False)
        self.wanted.emit()
        self._show_table()

    def _show_table(self) -> None:
        if self.run:
            self._session.show_table(self.run.table, ORIGIN, partial(self._export, self.run))

    def _export(self, run: Run, path: Path) -> None:
        """Runs off the interface thread. The page on show may no longer be the list's."""
        table = self._dispatcher.call(self._records.table)
        about = {"url": run.plan.recipe.url, "receipt": run.receipt}
        write_table(path, table.columns, table.rows(), language=run.language, about=about)

    def _progress(self) -> None:
        if self.run and self._is_live:
            self._show_table()
            self.receipt.show_progress(self.run.receipt)

    def _end(self, fault: str) -> None:
        if self.run is None:
            return
        receipt = self.run.receipt
        self._window.view.setEnabled(True)
        self._window.status.set_busy(ORIGIN, False)
        self._session.follower.refresh()
        self._vacancy.fill()
        self.receipt.show_outcome(receipt, fault)
        self._arrange()
        if receipt.ending not in ("running", "stopped", "login"):
            self._window.settings.remove("collect/unfinished")
        if receipt.ending == "login" and self._is_live:
            advice = "Get past that on the page, then press Resume."
            self._notice.offer(f"{receipt.reason} {advice}", "Resume", self._resume)
            if gated := next((f.url for f in receipt.failures if f.error == receipt.reason), ""):
                self._window.open(gated)  # a detail page, which was in a hidden tab
        self._is_live = False

    def _follow(self, page: PageInfo) -> None:
        if self.is_busy or self._awaits_own_page:
            self._awaits_own_page = False
        elif page.is_new:
            self._stopped_here = False
            is_logging_in = self._notice.isVisible() and self.is_on_show
            if not is_logging_in:
                self.page_left.emit()

    def _arrange(self) -> None:
        receipt = self.run.receipt if self.run else None
        has_run = self.run is not None or self._window.settings.contains("collect/unfinished")
        can_resume = has_run and not self.is_busy and not (receipt and receipt.complete)
        is_retry = receipt and receipt.ending in FINISHED
        self.resume_button.setText("Retry" if is_retry else "Resume")
        for entry, twin, is_possible in (
            (self.stop, self.stop_button, self.is_busy),
            (self.resume, self.resume_button, can_resume),
            (
                self.show_rows,
                self._rows_button,
                bool(receipt and receipt.rows) and not self.is_on_show,
            ),
        ):
            entry.setEnabled(is_possible)
            twin.setVisible(is_possible)
        arrangement = self._records.arrangement if self.is_on_show else ()
        records = self._session.shown.table.records
        self.receipt.fill_rates.setVisible(bool(arrangement))
        self.receipt.fill_rates.list(arrangement, records, self._records.colour_of)
        self.changed.emit()

    def _close(self) -> None:
        run, self.run = self.run, None
        if run:
            run.close()
