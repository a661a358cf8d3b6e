"""The table's place. For a saved job's run it has two tabs: the rows, and what has changed."""

from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from core.table.compare.changes import Comparing
from core.table.compare.listing import Listing
from core.workspace.comparison import Comparison, Request, compare_run, export_changes
from core.workspace.run import Run
from core.workspace.state import COLLECTED, Activity
from core.workspace.workspace import Workspace
from gui.window.changes.menus import ComparisonMenus
from gui.window.changes.view import ChangesView
from gui.window.session import Session
from gui.window.shell import TABLE_KINDS, Shell
from gui.window.tasks import Lane
from gui.window.theme import icon
from gui.window.widgets import (
    GAP,
    EmptyState,
    Message,
    action,
    column,
    holding,
    label,
    named,
    row,
    tool_button,
)

_ROWS, _CHANGES = range(2)


class ChangesPanel(QWidget):
    def __init__(self, session: Session, shell: Shell, records: QWidget) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self.comparison: Comparison | None = None
        self._run: Run | None = None  # that the comparison is of
        self._since: Path | None = None
        self._asked: object = None
        self._add_actions()
        self._build(records)
        session.watch(_describe_input, self._compare)
        session.watch(lambda it: it.source, self._show)

    @property
    def is_on_show(self) -> bool:
        return self._pages.currentIndex() == _CHANGES

    def _add_actions(self) -> None:
        self.menus = ComparisonMenus(self, self._choose_run, self._choose)
        self.switch = action(
            self, "&Show the Changes", self._flip, keys="Ctrl+Shift+G", checked=False
        )
        tip = "List the rows that have not changed too"
        self.with_same = action(
            self, "With &Unchanged Rows", self._compare, "rows", tip=tip, checked=False
        )
        self.export = action(self, "&Changes…", self._export, "export")
        self._shell.menu("Export").addAction(self.export)
        self._menu = self._shell.menu("View").addMenu("C&hanges")
        self._menu.addActions([self.switch, self.with_same])
        for menu, picture, tip in (
            (self.menus.since, "clock-counter-clockwise", "Choose the run to compare with"),
            (self.menus.key, "key", "Choose the columns by which a row is known in both runs"),
            (self.menus.ignore, "eye-slash", "Choose columns whose changes do not count"),
        ):
            menu.setIcon(icon(picture))
            self._menu.addMenu(menu).setToolTip(tip)

    def _build(self, records: QWidget) -> None:
        self.tabs = named(QTabBar(expanding=False), "Show the run as")
        self.tabs.addTab("Rows")
        self.tabs.addTab("Changes")
        self.tabs.currentChanged.connect(self._show)
        self.tally, self.notes = label(role="heading"), Message()
        self.tally.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        menus = self.menus.since, self.menus.key, self.menus.ignore
        choices = (tool_button(menu.menuAction(), True) for menu in menus)
        self._tools = holding(row(*choices, self.with_same, gap=2))
        strip = row(self.tabs, self.tally, self._tools)
        strip.setStretch(1, 1)
        strip.setContentsMargins(GAP, 0, GAP, 0)
        self._strip = holding(strip)
        self.view = ChangesView(self._session)
        self._empty = EmptyState(self.view, "check-circle", "Nothing has changed.")
        page = column(self.notes, self._empty, gap=GAP // 2)
        page.setContentsMargins(GAP, GAP // 2, GAP, GAP)
        self._pages = QStackedWidget()
        self._pages.addWidget(records)
        self._pages.addWidget(holding(page))
        self.setLayout(column(self._strip, self._pages, gap=0))
        self.setMinimumWidth(records.minimumWidth())

    def _compare(self) -> None:
        run, self._asked = self._workspace.run, object()
        if run is not self._run or not _describe_input(self._workspace):
            self._run, self._since, self.comparison = None, None, None
            self.view.show_listing(Listing())
        if run and run.job and run.path and _describe_input(self._workspace):
            with_same = self.with_same.isChecked()
            request = Request(run.job, run.path, run.plan, run.receipt.rows, self._since, with_same)
            done, failed = partial(self._take, self._asked, run), partial(self._fail, self._asked)
            self._session.tasks.run(Lane.TABLES, partial(compare_run, request), done, failed, self)
            self.tally.setText("Comparing…")
        self._show()

    def _take(self, asked: object, run: Run, comparison: Comparison | None) -> None:
        if asked is not self._asked or comparison is None:
            return
        is_new, self._run, self.comparison = self._run is None, run, comparison
        self.view.show_listing(comparison.listing)
        self.menus.show(comparison, comparison.request.job.comparing)
        self._empty.show_content(comparison.listing.verdicts)
        self.tally.setText(comparison.tally.capitalize())
        self.notes.say(" ".join(comparison.notes))
        if comparison.since is comparison.baselines[0]:
            run.changes = comparison.tally
        if is_new:
            self.tabs.setCurrentIndex(_CHANGES if comparison.count else _ROWS)
        self._show()
        self._session.changed.emit()

    def _fail(self, asked: object, message: str) -> None:
        if asked is self._asked:
            self.tally.setText("")
            self._session.warned.emit(f"Cannot compare this run with the last. {message}")

    def _show(self) -> None:
        applies = self._workspace.source is COLLECTED and self.comparison is not None
        self._strip.setVisible(applies)
        self._pages.setCurrentIndex(self.tabs.currentIndex() if applies else _ROWS)
        self._tools.setVisible(self.is_on_show)
        self.switch.setChecked(self.is_on_show)
        for entry in (self._menu.menuAction(), self.export, self.switch):
            entry.setVisible(applies)

    def _flip(self) -> None:
        self.tabs.setCurrentIndex(_ROWS if self.is_on_show else _CHANGES)

    def _choose_run(self, path: Path) -> None:
        self._since = path
        self._compare()

    def _choose(self, how: Comparing) -> None:
        if (run := self._run) and run.job and self.comparison:
            run.job = replace(run.job, comparing=how)
            self.menus.show(self.comparison, how)
            self._session.changed.emit()

    def _export(self) -> None:
        if comparison := self.comparison:
            stem = f"{comparison.request.job.stem}-changes"
            if path := self._shell.ask_save_path("Export the changes", stem, TABLE_KINDS):
                writer = partial(export_changes, comparison, path)
                self._session.write(path, writer, what=f"the changes ({comparison.tally})")


def _describe_input(workspace: Workspace) -> object:
    """All that a comparison depends on; None while there is none to make."""
    run = workspace.run
    is_wanted = workspace.source is COLLECTED or workspace.run_tab is not None
    if not (run and run.job and is_wanted) or workspace.activity is Activity.COLLECTING:
        return None
    has_result = run.receipt.complete or run.receipt.rows
    return (run, run.job.name, run.job.comparing, run.draft.edits) if has_result else None
