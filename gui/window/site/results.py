"""A crawl's findings, tree and table. Its store is read off the interface thread."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from core.errors import PagelensError
from core.jobs.crawl.findings import Referrer
from core.jobs.crawl.results import Summary, summarise
from core.jobs.store import JobStore
from core.workspace.queries import site as site_queries
from gui.browser.dispatch import Dispatcher
from gui.window.site.looks import COLOURS, sign_icon
from gui.window.site.table import UrlTable
from gui.window.site.tree import LiveTree
from gui.window.widgets import Vacancy, column, row, search_box

# Reads the store in the background, and gives what is then to be done on the interface thread.
Reading = Callable[[JobStore], Callable[[], object]]


class Results(QWidget):
    summarised = Signal(Summary)
    chosen = Signal(Referrer)
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.path: Path | None = None
        self._reader = ThreadPoolExecutor(1)
        self._dispatcher = Dispatcher(self)
        self._is_reading = self._is_stale = False
        self.findings = LiveTree("Findings")
        self.tree = LiveTree("The site by path")
        self.table = UrlTable()
        self.search = search_box("Search")
        self.result = QComboBox()
        self.result.setAccessibleName("Result")
        self.result.setToolTip("Show only one kind of result")
        self.result.addItem("Any result", "")
        for result in COLOURS:
            self.result.addItem(sign_icon(result), result.capitalize(), result)
        self._no_findings = Vacancy(self.findings, "check-circle", "No findings.")
        self._lay_out()
        for view in (self.findings, self.tree, self.table):
            view.chosen.connect(self.chosen)
            view.outdated.connect(self.refresh)
        self.search.textChanged.connect(self.refresh)
        self.result.currentIndexChanged.connect(self.refresh)

    def watch(self, path: Path) -> None:
        """Show this crawl in place of the last one."""
        self._forget()
        self.table.rows.store, self.path = JobStore(path, writing=False), path
        self._reader.submit(import_module, "pyqtgraph")  # too slow for the interface thread
        self.refresh()

    def refresh(self) -> None:
        self._is_stale = self._is_reading
        if self.path and not self._is_reading:
            self._is_reading = True
            self._reader.submit(self._read, self.path, self._page_text())

    def finish(self) -> None:
        self._forget()
        self._reader.shutdown(cancel_futures=True)

    def _forget(self) -> None:
        self.table.rows.replace([])
        if store := self.table.rows.store:
            store.close()
        self.table.rows.store = self.path = None
        for tree in (self.findings, self.tree):
            tree.clear()
            tree.opened.clear()

    def _lay_out(self) -> None:
        self.tabs, stack = QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName("Views of the crawl")
        self.tabs.setExpanding(False)
        for title, view in (
            ("Findings", self._no_findings),
            ("Tree", self.tree),
            ("URLs", self.table),
        ):
            self.tabs.addTab(title)
            stack.addWidget(view)
        self.result.hide()
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.currentChanged.connect(lambda: self.result.setVisible(self.table.isVisible()))
        self.tabs.currentChanged.connect(self.refresh)
        self.setLayout(column(self.tabs, row(self.search, self.result), stack))

    def _page_text(self) -> Reading:
        """For the view in front alone."""
        search = self.search.text().strip()
        if self.tabs.currentIndex() == 2:
            wanted = (search, self.result.currentData(), *self.table.order)
            return lambda s: partial(
                self._list, site_queries.site_origin(s), site_queries.url_ids(s, *wanted)
            )
        if self.tabs.currentIndex() == 1:
            folders = set(self.tree.opened)
            return lambda s: partial(
                self.tree.show_lines, site_queries.path_tree(s, search, folders)
            )
        opened = set(self.findings.opened)
        return lambda s: partial(self._show_findings, site_queries.findings_tree(s, search, opened))

    def _read(self, path: Path, page_text: Reading) -> None:
        steps: list[Callable[[], object]]
        try:
            with JobStore(path, writing=False) as store:
                steps = [partial(self.summarised.emit, summarise(store)), page_text(store)]
        except PagelensError as error:
            steps = [partial(self.failed.emit, str(error))]
        self._dispatcher.post(lambda: self._apply(path, steps))

    def _apply(self, path: Path, steps: list[Callable[[], object]]) -> None:
        for step in steps if path == self.path else ():
            step()
        self._is_reading = False
        if self._is_stale:
            self.refresh()

    def _list(self, origin: str, ids: list[int]) -> None:
        self.table.rows.origin = origin
        self.table.rows.replace(ids)

    def _show_findings(self, lines: list[site_queries.TreeRow]) -> None:
        self.findings.show_lines(lines)
        if lines:
            self._no_findings.fill()
        elif self.search.text():
            self._no_findings.vacate("No finding matches the search.")
        else:
            self._no_findings.vacate("No problems found. Tree and URLs list what the site has.")
