"""The Collect panel: it turns the list on show, and what the user points at, into a run."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from core.errors import PagelensError
from core.jobs.collect.plan import Plan
from core.recipes.recipe import Collecting, Recipe
from core.table.table import Record, Table
from core.workspace.command import command_for
from core.workspace.queries.nodes import Selected
from gui.window.collect.details import DetailsView, sample_links
from gui.window.collect.logins import Logins
from gui.window.collect.notice import Notice
from gui.window.collect.paging import PagingView
from gui.window.collect.results import ORIGIN, Results
from gui.window.records.panel import RecordsPanel
from gui.window.session import Shown
from gui.window.widgets import GAP, action, button, column, holding, label, row, tool_button

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

_WAITING = "details"  # the origin of a list that is on show while a detail page is open


class CollectPanel(QWidget):
    uses_pointing = True

    def __init__(self, window: MainWindow, records: RecordsPanel) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self._list = Shown(Table([], []), "")  # the last table of another panel
        self._how = Collecting()
        self._taught: Plan | None = None  # the plan that detail fields are being chosen for
        self._is_choosing = False  # a paging control
        self.notice = Notice()
        window.area.layout().insertWidget(0, self.notice)  # type: ignore[union-attr]
        self.paging, self.details = PagingView(self._session), DetailsView(self._session)
        self.results = Results(window, records, self.notice)
        self._add_actions()
        self._build()
        self._connect()
        window.add_panel(self, "Collect")
        self._arrange()

    @property
    def is_pointing(self) -> bool:
        """Whether clicks in Point mode are meant for this panel."""
        return self._is_choosing or self._taught is not None

    def _add_actions(self) -> None:
        window, results = self._window, self.results
        tip = "Gather this list from all of its pages"
        self.collect = action(self, "&Collect", self._collect, "stack-simple", "Ctrl+Return", tip)
        tip = "Add values from the page that each row links to"
        self.add_details = action(self, "Add &Detail Pages", self._teach, "link", "Ctrl+D", tip)
        self.add_details.setIconText("Details")
        self.choose = action(self, "Choose &Paging Control", self._choose_control, "crosshair")
        tip = "Copy the command line that repeats this job, as from cron"
        self.copy = action(self, "Copy as Co&mmand", self._copy, "terminal-window", tip=tip)
        self.copy.setIconText("Copy as command")
        self.limits = action(self, "Limits &and Pace…", results.options.open, "sliders-horizontal")
        self.menu = QMenu("&Collect", window)
        for group in (
            (self.collect, results.stop, results.resume, results.show_rows),
            (self.add_details, self.choose, self.limits),
            (self.copy, Logins(window).clear),
        ):
            self.menu.addActions(group)
            self.menu.addSeparator()
        window.menuBar().insertMenu(window.menu("Tools").menuAction(), self.menu)
        self.details_button = tool_button(self.add_details, with_text=True)
        self.collect_button = tool_button(self.collect, with_text=True)
        window.toolbar.addWidget(self.details_button)
        window.toolbar.addWidget(self.collect_button)

    def _build(self) -> None:
        self.problem = label(role="error", wrap=True)
        self.problem.hide()
        self._go = button("Collect", self._collect, "primary", "Get these values for every row")
        cancel = button("Cancel", self._give_up, tip="Go back to the list")
        heading = row(label("Detail pages", "heading"), None, cancel, self._go)
        self._teaching = holding(column(heading, self.details))
        tools = row(tool_button(self.copy, with_text=True), None, tool_button(self.limits))
        layout = column(self.paging, self.problem, self._teaching, self.results, tools, margin=GAP)
        for tall in (self._teaching, self.results):
            layout.setStretchFactor(tall, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        session, window = self._session, self._window
        session.table_changed.connect(self._take_list)
        session.page_changed.connect(self._page_changed)
        session.page_left.connect(self._arrange)
        session.pointed.connect(self._take_click)
        window.pointing.point.toggled.connect(self._follow_pointing)
        self.paging.changed.connect(self._set_how)
        self.paging.choice_wanted.connect(self._choose_control)
        self.details.page_wanted.connect(window.open)
        self.details.changed.connect(self._arrange)
        self.details.failed.connect(self._complain)
        self.results.changed.connect(self._arrange)
        self.results.wanted.connect(lambda: window.show_panel(self))
        self.results.page_left.connect(self._start_afresh)

    def _take_list(self, shown: Shown) -> None:
        if shown.origin != ORIGIN and self._taught is None:
            self._list = shown
            if shown.origin == "template":
                self._how = self._window.parts["template"].recipe.collect
            self.paging.show_for(shown.table, self._how)
        self._arrange()

    def _page_changed(self) -> None:
        if self._taught:
            self.details.review()
        self._arrange()

    def _start_afresh(self) -> None:
        if self._taught is None:
            self._how = Collecting()
            self._leave_results()

    def _leave_results(self) -> None:
        """Give the Records panel back to the list on the page."""
        if self.results.is_on_show and self._list.origin == "template":
            self._session.show_table(Table([], []), "template")
            self._session.follower.refresh()  # its panel fills the table at the next capture
        elif self.results.is_on_show:
            self._window.parts["structures"].show_table()

    def _set_how(self, how: Collecting) -> None:
        self._how = how
        if self._list.origin == "template":
            self._window.parts["template"].set_collecting(how)
        self._leave_results()
        self.paging.show_for(self._list.table, how)

    def _with_plan(self, then: Callable[[Plan], object]) -> None:
        """The plan of the table on show."""
        self._complain("")
        if self.results.is_on_show and self.results.run:
            then(self.results.run.plan)
        elif (page := self._session.page) and self._list.origin == "template":
            panel = self._window.parts["template"]
            functions = str(panel.recipes.functions_file or "")
            then(Plan(replace(panel.recipe, url=page.url, collect=self._how), functions))
        elif page and (recipe := self._window.parts["structures"].recipe):
            then(Plan(replace(recipe, url=page.url, collect=self._how)))

    def _collect(self) -> None:
        run = self.results.run
        if self._taught:
            self._collect_details(self._taught)
        elif not (run and self.results.is_on_show and self._is_at_end_of(run.table)):
            self._leave_results()
            self._with_plan(lambda plan: self.results.start(plan, is_open=True))
        elif run.receipt.complete:
            self._window.show_panel(self)
            self._session.notified.emit("This list has been collected. Export saves it.")
        else:
            self.results.resume.trigger()

    def _is_at_end_of(self, collected: Table) -> bool:
        """Whether the page still shows the rows that the run read last, or shows none."""
        chosen = self._window.parts["structures"].chosen
        if chosen is None or self._list.origin == "template":
            return True
        last = {str(value) for one in collected.records[-500:] for value in one.values.values()}
        shown = [str(value) for one in chosen.table.records[-3:] for value in one.values.values()]
        return sum(value in last for value in shown) > 0.9 * len(shown)

    def _teach(self) -> None:
        table = self._session.shown.table
        links = sample_links(table)

        def begin(plan: Plan) -> None:
            self._taught = plan
            if not self.results.is_on_show:  # the list stays in view while its page is away
                rows = [Record((), record.values, {}) for record in table.records]
                self._session.show_table(Table(table.columns, rows), _WAITING)
            self._show_list_marks(False)
            self._window.show_panel(self)
            self._window.pointing.switch(True)
            self.details.begin(links, plan.recipe.collect)

        self._with_plan(begin)

    def _collect_details(self, plan: Plan) -> None:
        link, recipe = self.details.link.currentText(), self.details.sample.recipe
        self._how = replace(plan.recipe.collect, link=link, details=Recipe(source=recipe))
        recipe_now = replace(plan.recipe, collect=self._how)
        run = self.results.run
        self._end_teaching()
        if self._list.origin == "template":
            self._window.parts["template"].set_collecting(self._how)
        if run and run.plan is plan:
            self.results.go_on(replace(plan, recipe=recipe_now))
        else:
            plan = replace(plan, recipe=recipe_now, sample_link=self.details.link.currentData())
            self.results.start(plan, is_open=False)

    def _give_up(self) -> None:
        plan = self._taught
        self._end_teaching()
        if plan and not self.results.is_on_show:
            self._window.parts["structures"].show_table()
            self._window.open(plan.recipe.url)

    def _end_teaching(self) -> None:
        self._taught = None
        self._window.pointing.switch(False)
        self._session.draw_placed(ORIGIN, [])
        self._show_list_marks(True)
        self._arrange()

    def _show_list_marks(self, shown: bool) -> None:
        for layer in ("structures", "fields"):
            self._session.show_layer(
                layer, shown and self._window.overlays.switches[layer].isChecked()
            )

    def _choose_control(self) -> None:
        self._leave_results()
        self._window.show_panel(self)
        self._window.pointing.switch(True)
        self._is_choosing = True
        message = "Click the link or button that leads to more of the list."
        self.notice.offer(message, "Cancel", lambda: self._window.pointing.switch(False))

    def _follow_pointing(self, is_on: bool) -> None:
        if self._is_choosing and not is_on:
            self._is_choosing = False
            self.notice.hide()

    def _take_click(self, selection: Selected) -> None:
        if self._taught:
            self.details.take(selection.nodes[0])
        elif self._is_choosing:
            self.paging.take(selection.nodes[0])
            self._window.pointing.switch(False)
        else:
            return
        self._session.adopt(Selected(), self)

    def _copy(self) -> None:
        def copy(plan: Plan) -> None:
            folder = Path(str(self._window.settings.value("folder", Path.home())))
            try:
                line = command_for(plan, self.results.tab_options, folder)
            except PagelensError as error:
                self._complain(str(error))
                return
            QGuiApplication.clipboard().setText(line)
            self._session.notified.emit(f"Copied: {line}")

        self._with_plan(copy)

    def _complain(self, message: str) -> None:
        self.problem.setText(message)
        self.problem.setVisible(bool(message))

    def _arrange(self) -> None:
        page, table = self._session.page, self._session.shown.table
        is_teaching, is_idle = self._taught is not None, not self.results.is_busy
        is_here = page is not None and page.is_live
        has_list = is_idle and bool(table.records) and (is_here or self.results.is_on_show)
        is_free = has_list and not is_teaching
        self.collect.setEnabled(bool(self.details.sample.values) if is_teaching else has_list)
        self._go.setEnabled(self.collect.isEnabled())
        self.add_details.setEnabled(is_free and bool(sample_links(table)))
        self.copy.setEnabled(is_free)
        self.choose.setEnabled(is_free and is_here)
        self.paging.setEnabled(self.choose.isEnabled())
        self.paging.outlook.setVisible(is_idle and not self.results.is_on_show)
        self.paging.setVisible(not is_teaching)
        self.results.setVisible(not is_teaching)
        self._teaching.setVisible(is_teaching)
