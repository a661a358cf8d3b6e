"""A crawl's findings, tree and table. Its store is read off the interface thread."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.export.report.model import Occurrence
from core.jobs.crawl.summary import Summary, summarise
from core.jobs.store import JobStore
from core.workspace.queries import site as queries
from gui.window.site.looks import COLOURS, sign_icon
from gui.window.site.table import UrlTable
from gui.window.site.tree import LiveTree
from gui.window.tasks import Lane, Tasks
from gui.window.widgets import EmptyState, choice_box, column, row, search_box, tabs_over

# Reads the store in the background, and gives what is then to be done on the interface thread.
ViewQuery = Callable[[JobStore], Callable[[], object]]


class Results(QWidget):
    summarised = Signal(Summary)
    chosen = Signal(Occurrence)
    failed = Signal(str)

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self.path: Path | None = None
        self._tasks = tasks
        self.findings = LiveTree("Findings")
        self.tree = LiveTree("The site by path")
        self.table = UrlTable()
        self.search = search_box("Search")
        self.result = choice_box("Result", {"": "Any result"}, "Show only one kind of result")
        for result in COLOURS:
            self.result.addItem(sign_icon(result), result.capitalize(), result)
        self._no_findings = EmptyState(self.findings, "check-circle", "No findings.")
        self._lay_out()
        for view in (self.findings, self.tree, self.table):
            view.chosen.connect(self.chosen)
            view.outdated.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.result.currentIndexChanged.connect(self.refresh)

    def watch(self, path: Path) -> None:
        """Show this crawl in place of the last one."""
        self.forget()
        self.table.rows.store, self.path = JobStore(path, writing=False), path
        self._tasks.run(
            Lane.TABLES, partial(import_module, "pyqtgraph")
        )  # too slow for this thread
        self.refresh()

    def refresh(self) -> None:
        def read(path: Path, query: ViewQuery) -> Callable[[], object]:
            with JobStore(path, writing=False) as store:
                return partial(self._apply, path, summarise(store), query(store))

        if self.path:
            work = partial(read, self.path, self._query_view())
            self._tasks.run(Lane.TABLES, work, lambda apply: apply(), self.failed.emit, self)

    def forget(self) -> None:
        self.table.rows.replace([])
        if store := self.table.rows.store:
            store.close()
        self.table.rows.store = self.path = None
        for tree in (self.findings, self.tree):
            tree.clear()
            tree.opened.clear()

    def _lay_out(self) -> None:
        views = {"Findings": self._no_findings, "Tree": self.tree, "URLs": self.table}
        self.tabs, stack = tabs_over("Views of the crawl", views)
        self.result.hide()
        self.tabs.currentChanged.connect(
            lambda: self.result.setVisible(stack.currentWidget() is self.table)
        )
        self.tabs.currentChanged.connect(self.refresh)
        self.setLayout(column(self.tabs, row(self.search, self.result), stack))

    def _query_view(self) -> ViewQuery:
        """For the view in front alone."""
        search = self.search.text().strip()
        if self.tabs.currentIndex() == 2:
            wanted = (search, self.result.currentData(), *self.table.order)
            return lambda s: partial(
                self._list, queries.site_origin(s), queries.url_ids(s, *wanted)
            )
        if self.tabs.currentIndex() == 1:
            folders = set(self.tree.opened)
            return lambda s: partial(self.tree.show_lines, queries.path_tree(s, search, folders))
        opened = set(self.findings.opened)
        return lambda s: partial(self._show_findings, queries.findings_tree(s, search, opened))

    def _apply(self, path: Path, summary: Summary, show: Callable[[], object]) -> None:
        if path == self.path:
            self.summarised.emit(summary)
            show()

    def _list(self, origin: str, ids: list[int]) -> None:
        self.table.rows.origin = origin
        self.table.rows.replace(ids)

    def _show_findings(self, lines: list[queries.TreeRow]) -> None:
        self.findings.show_lines(lines)
        nothing = "No problems found. Tree and URLs list what the site has."
        advice = "No finding matches the search." if self.search.text() else nothing
        self._no_findings.show_content(lines, advice)
