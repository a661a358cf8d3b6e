"""The Collect panel: it turns the recipe on show, and what the user points at, into a run."""

from functools import partial
from pathlib import Path
from typing import Literal

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QScrollArea, QWidget

from core.errors import PagelensError
from core.workspace.command import SHELL, build_command
from core.workspace.queries import collect as queries
from core.workspace.queries.nodes import Selection
from core.workspace.run import Run
from core.workspace.state import COLLECTED, Activity
from gui.window.collect.details import DetailsView
from gui.window.collect.logins import Logins
from gui.window.collect.paging import PagingView
from gui.window.collect.results import Results
from gui.window.collect.saved import SavedJobs
from gui.window.collect.start import StartView
from gui.window.job_list import JobList
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.widgets import GAP, action, button, column, holding, label, row, tool_button

_WHERE = "This is not the first page of the list. Where should collecting start?"


class CollectPanel(QWidget):
    def __init__(self, session: Session, shell: Shell, listed: JobList) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self.results = Results(session, shell, partial(shell.show_panel, self))
        self.start = StartView(session, shell, partial(shell.show_panel, self))
        self._add_actions()
        self.jobs = SavedJobs(session, shell, self.results, listed)
        self._build()
        shell.add_panel(self, "Collect")
        shell.point.toggled.connect(self._stop_choosing)
        shell.notice.dismissed.connect(self._stop_choosing)
        session.page_changed.connect(self._read_sample)
        session.page_left.connect(self._withdraw_question)
        session.pointed.connect(self._take_click)
        session.changed.connect(self._enable)
        self.details.changed.connect(self._enable)
        self._enable()

    def _add_actions(self) -> None:
        shell, results = self._shell, self.results
        tip = "Gather this list from all of its pages"
        self.collect = action(self, "&Collect", self._collect, "stack-simple", "Ctrl+Return", tip)
        tip = "Add values from the page that each row links to"
        self.add_details = action(
            self, "Add &Detail Pages", self._choose_details, "link", "Ctrl+D", tip, short="Details"
        )
        self.choose = action(self, "Choose &Paging Control", self._choose_control, "crosshair")
        tip, short = "Copy the command line that repeats this job, as from cron", "Copy as command"
        self.copy = action(
            self, "Copy as Co&mmand", self._copy, "terminal-window", tip=tip, short=short
        )
        self.limits = action(
            self, "Limits &and Pace…", shell.preferences.open, "sliders-horizontal"
        )
        for group in (
            (self.collect, results.stop, results.resume, results.show_rows, results.earlier),
            (self.start.for_each, self.start.steps.record),
            (self.add_details, self.choose, self.limits),
            (self.copy, Logins(self._session, self).clear),
        ):
            shell.menu("Collect").addActions(group)
            shell.menu("Collect").addSeparator()
        self.details_button = shell.add_tool(self.add_details)
        self.collect_button = shell.add_tool(self.collect)

    def _build(self) -> None:
        self.paging = PagingView(self._session, self.choose)
        self.details = DetailsView(self._session, self._shell)
        self._go = button("Collect", self._collect, "primary", "Get these values for every row")
        cancel = button("Cancel", self._cancel_details, tip="Go back to the list")
        heading = row(label("Detail pages", "heading"), None, cancel, self._go)
        self._choosing = holding(column(heading, self.details))
        tools = row(tool_button(self.copy, with_text=True), None, self.limits)
        layout = column(self.start, self.paging, self._choosing, self.results)
        for tall in (self._choosing, self.results):
            layout.setStretchFactor(tall, 1)
        scroller = QScrollArea(widgetResizable=True)  # steps, inputs and a receipt may not all fit
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setWidget(holding(layout))
        self.setLayout(column(scroller, tools, margin=GAP))

    def _collect(self) -> None:
        workspace, shown = self._workspace, self._session.document.structure
        run = workspace.held
        if run and workspace.activity is Activity.CHOOSING_DETAILS:
            if run is not workspace.run:
                run.started_with = replace(run.started_with, sample_link=self.details.sample_link)
            workspace.set_collecting(self.details.add_to(run.plan.recipe.collect))
            self.results.start(run, is_open=False)
        elif run is None and workspace.plan.recipe.has_start:
            if self.start.may_run(self._collect):
                self.results.start(Run(workspace.plan, workspace.planned_draft), is_open=False)
        elif run is None or (
            shown and not run.plan.recipe.has_start and not run.ends_with(shown.table)
        ):
            workspace.leave_run()
            how, records = workspace.plan.recipe.collect, workspace.table.records
            # On a channel of its own: the paging view asks the same whenever the page changes.
            self._session.ask(queries.look_ahead, records, how, then=self._begin, channel=self)
        elif run.receipt.can_resume:
            self.results.resume.trigger()
        else:
            self._shell.show_panel(self)
            self._session.notified.emit("This list has been collected. Export saves it.")

    def _begin(self, outlook: queries.Outlook) -> None:
        if not outlook.is_later_page:
            self._start("first")
            return
        self._shell.notice.offer(_WHERE, "At the first page", partial(self._start, "first"))
        self._shell.notice.offer_also("Here", partial(self._start, "here"))

    def _withdraw_question(self) -> None:
        """It was about the page that has been left."""
        if self._shell.notice.message.text() == _WHERE:
            self._shell.notice.hide()

    def _start(self, start: Literal["first", "here"]) -> None:
        workspace = self._workspace
        self._shell.notice.hide()
        if self.collect.isEnabled():  # the user may have left the list meanwhile
            workspace.set_collecting(replace(workspace.plan.recipe.collect, start=start))
            self.results.start(Run(workspace.plan, workspace.draft), is_open=True)

    def _choose_details(self) -> None:
        self._workspace.begin(Activity.CHOOSING_DETAILS)
        self._shell.show_panel(self)
        self._shell.point.setChecked(True)
        self.details.begin()

    def _read_sample(self) -> None:
        if self._workspace.activity is Activity.CHOOSING_DETAILS:
            self.details.queue.add(queries.read_sample)

    def _cancel_details(self) -> None:
        url = self._workspace.plan.recipe.url
        self._workspace.begin(Activity.IDLE)
        self._shell.point.setChecked(False)
        if self._workspace.source is not COLLECTED:
            self._shell.open(url)

    def _choose_control(self) -> None:
        self._workspace.leave_run()
        self._shell.show_panel(self)
        self._shell.point.setChecked(True)
        self._workspace.begin(Activity.CHOOSING_PAGER)
        message = "Click the link or button that leads to more of the list."
        self._shell.notice.offer(message, "Cancel", self._stop_choosing)

    def _stop_choosing(self) -> None:
        if self._workspace.activity is Activity.CHOOSING_PAGER:
            self._workspace.begin(Activity.IDLE)
            self._shell.notice.hide()
            self._shell.point.setChecked(False)

    def _take_click(self, selection: Selection) -> None:
        if self._workspace.activity is Activity.CHOOSING_DETAILS:
            self.details.queue.add(queries.toggle_field, selection.nodes[0])
        elif self._workspace.activity is Activity.CHOOSING_PAGER:
            self.paging.take(selection.nodes[0])
            self._stop_choosing()
        else:
            return
        self._session.set_selection(Selection(), self)

    def _copy(self) -> None:
        if (run := self._workspace.held) and run.job and run.job.plan.is_same_job(run.plan):
            self.jobs.copy_command(run.job)
            return
        folder = Path(str(self._shell.settings.value("folder", Path.home())))
        try:
            options = self._session.tab_options
            plan, files = self._workspace.plan, self._workspace.draft.files
            line = build_command(
                plan, options.online, folder, options.settings, files.path if files else None
            )
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return
        QGuiApplication.clipboard().setText(line)
        self._session.notified.emit(f"Copied for {SHELL}: {line}")

    def _enable(self) -> None:
        workspace, page = self._workspace, self._session.page
        is_choosing = workspace.activity is Activity.CHOOSING_DETAILS
        is_idle = workspace.activity in (Activity.IDLE, Activity.CHOOSING_PAGER)
        is_here = page is not None and page.is_live
        has_list = is_idle and bool(workspace.table.records and (is_here or workspace.held))
        has_fields = bool(self.details.sample.values or workspace.plan.recipe.collect.details)
        has_job = has_list or (is_idle and workspace.plan.recipe.has_start)
        for control in (self.collect, self._go):
            control.setEnabled(has_fields if is_choosing else has_job)
        self.add_details.setEnabled(has_list and bool(workspace.detail_links))
        self.copy.setEnabled(has_job)
        self.choose.setEnabled(has_list and is_here)
        self.paging.setEnabled(has_list and is_here)
        self.paging.setVisible(not is_choosing)
        self.results.setVisible(not is_choosing)
        self._choosing.setVisible(is_choosing)
