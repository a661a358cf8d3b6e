"""The Site panel: starts, pauses and resumes a crawl, and opens what it finds."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QProgressBar, QWidget

from core.errors import PagelensError
from core.export.report.file import FORMATS as REPORT_FORMATS
from core.export.report.model import Occurrence
from core.export.tables import FORMATS
from core.jobs.crawl.findings import find_issues
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.process import CrawlProcess
from core.jobs.crawl.results import URL_FORMATS, Part, export
from core.jobs.crawl.summary import Summary, summarise
from core.jobs.crawl.tables import open_crawl, options_of
from core.jobs.store import JobStore, is_in_use
from core.net.urls import WEB, host_of, origin_of, start_url
from core.recipes.recipe import Recipe
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.nodes import Selection
from gui.browser.headless import run_headless
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.site.options import OptionsDialog
from gui.window.site.results import Results
from gui.window.tasks import Lane
from gui.window.widgets import (
    GAP,
    EmptyState,
    Message,
    action,
    button,
    button_for,
    column,
    holding,
    label,
    named,
    row,
)

if TYPE_CHECKING:
    from gui.window.site.chart import RateChart

ADVICE = "Press Crawl to list every page and file of a site, and its broken links."
_FORMATS = {"urls": URL_FORMATS, "findings": REPORT_FORMATS}
_EXPORTS: dict[Part, str] = {
    "findings": "&Findings…",
    "urls": "&URLs or Sitemap…",
    "strings": "Visible &Text…",
    "records": "The Recipe's &Records…",
}


class SitePanel(QWidget):
    changed = Signal()  # perhaps `shows_results`

    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._shell = session, shell
        self.summary: Summary | None = None
        self.chart: RateChart | None = None
        self._options: CrawlOptions | None = None  # of the crawl on show
        self._process: CrawlProcess | None = None
        self._sought: Occurrence | None = None
        self._ticks = QTimer(self, interval=300)
        self._ticks.timeout.connect(self._tick)
        self._add_actions()
        self._build()
        self._enable()
        shell.add_panel(self, "Site")
        session.closing.connect(self._close)
        self._session.page_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        """The last crawl comes back after a restart."""
        if self.results.path is None:
            self._reopen("crawl")
        self.results.refresh()
        self.changed.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        self.changed.emit()

    @property
    def shows_results(self) -> bool:
        return self.isVisible() and self._options is not None

    def _reopen(self, setting: str) -> None:
        path = Path(str(self._shell.settings.value(setting, "")))
        if path.is_file() and not is_in_use(path):  # by another window, which shows it
            try:
                with JobStore(path, writing=False) as store:
                    self._show(path, options_of(store))
            except PagelensError as error:
                self.problem.complain(str(error))

    def _add_actions(self) -> None:
        self.start = action(self, "Crawl the &Site", self._start, "tree-structure", "Ctrl+Shift+L")
        self.pause = action(self, "Pause the Crawl", self._pause, "pause")
        self.resume = action(self, "Resume the Crawl", self._resume, "play")
        self.configure = action(
            self, "Crawl Options…", lambda: self.form.open(), "sliders-horizontal"
        )
        self.previous = action(self, "Show the Previous Crawl", self._show_previous)
        self.exports = {
            part: action(self, text, partial(self._export, part)) for part, text in _EXPORTS.items()
        }
        self._export_menu = QMenu("S&ite", self)
        self._export_menu.addActions(list(self.exports.values()))
        self._shell.menu("Export").addMenu(self._export_menu)
        tools = self._shell.menu("Tools")
        tools.addSeparator()
        tools.addActions([self.start, self.pause, self.resume, self.previous, self.configure])

    def _build(self) -> None:
        self.form = OptionsDialog(self, self._shell)
        self.address = named(
            QLineEdit(placeholderText="https://example.com/"), "Address of the site"
        )
        self.address.returnPressed.connect(self.start.trigger)
        self.start_button = button_for(self.start, "Crawl", "primary", "List all URLs of this site")
        self.pause_button = button_for(self.pause, "Pause", tip="Stop, and keep all for later")
        self.resume_button = button_for(self.resume, "Resume", tip="Go on, and retry what failed")
        self.rendered = QCheckBox("Run scripts and find hidden text")
        self.rendered.setToolTip("Open each page in a browser. It finds more, but takes longer")
        self._exporter = action(self, "Export", lambda: None, "export", tip="Export the results")
        self._exporter.setMenu(self._export_menu)
        self.problem = Message()
        self.status = label(role="muted", wrap=True)
        self.hint = button("This site makes its links with scripts: run them", self._render, "link")
        self.progress = named(QProgressBar(textVisible=False), "Progress of the crawl")
        self.results = Results(self._session.tasks)
        self.results.summarised.connect(self._summarised)
        self.results.chosen.connect(self._open)
        self.results.failed.connect(self.problem.complain)
        self._body = column(self.status, self.hint, self.progress, self.results)
        self._empty = EmptyState(holding(self._body), "tree-structure", ADVICE)
        top = row(self.address, self.resume_button, self.pause_button, self.start_button)
        choices = row(self.rendered, None, self.configure, self._exporter)
        self.setLayout(column(top, choices, self.problem, self._empty, margin=GAP))

    def _start(self) -> None:
        self._shell.show_panel(self)
        try:
            options = self.form.options(start_url(self.address.text()), self.rendered.isChecked())
            options = replace(options, browser=self._session.workspace.settings)
            with open_crawl(options, False, self._recipe()) as store:
                path = store.path
            oldest = Path(str(self._shell.settings.value("previous_crawl", "")))
            self._show(path, options)
        except PagelensError as error:
            self.problem.complain(str(error))
            self.address.setFocus()
            return
        if oldest.is_file() and str(oldest) != self._shell.settings.value("previous_crawl"):
            self._session.tasks.run(Lane.FILES, partial(_delete_if_finished, oldest))
        self.address.setModified(False)
        self._resume()

    def _recipe(self) -> Recipe | None:
        from core.recipes.file import load_recipe

        return load_recipe(self.form.recipe_file) if self.form.recipe_file else None

    def _show_previous(self) -> None:
        self._shell.show_panel(self)
        self._reopen("previous_crawl")

    def _render(self) -> None:
        assert self._options
        self.address.setText(self._options.url)
        self.rendered.setChecked(True)
        self._start()

    def _show(self, path: Path, options: CrawlOptions) -> None:
        if last := self.results.path:
            self._shell.settings.setValue("previous_crawl", str(last))
        self.results.watch(path)
        self._options, self.summary = options, None
        self._shell.settings.setValue("crawl", str(path))
        self._shell.settings.sync()  # so that it comes back after a crash, too
        self.status.setText("Starting…")
        self.progress.reset()
        if self.chart:
            self.chart.hide()
        self._empty.show_content(True)
        self._enable()

    def _resume(self) -> None:
        assert self.results.path and self._options
        self.problem.say("")
        self._process = CrawlProcess(self.results.path, self._options, run_headless)
        if self.chart:
            self.chart.restart()
        self._ticks.start()
        self._enable()

    def _pause(self) -> None:
        if self._process:
            self._process.stop()

    def _tick(self) -> None:
        if self._process and not self._process.running:
            self._ticks.stop()
            fault, self._process = self._process.close(), None
            self.problem.complain(fault)
            self.summary = None
            self._enable()
            if not self.isVisible():
                self._session.notified.emit("The crawl has ended: see the Site panel")
        if self.isVisible() or not self._process:
            self.results.refresh()

    def _summarised(self, summary: Summary) -> None:
        assert self._options
        self.summary = summary
        queued, skipped = (summary.results.get(result, 0) for result in ("queued", "skipped"))
        total = sum(summary.results.values()) - skipped
        self.progress.setRange(0, total)
        self.progress.setValue(total - queued)
        state = "Crawling" if self._process else "Paused on" if queued else "Crawled"
        site = host_of(self._options.url)
        self.status.setText(
            f"{state} {site}: {summary.sentence()}. {' '.join(summary.list_remarks())}"
        )
        if self._process:
            self._chart().add(summary.results)
        elif summary.start_fault:
            self.problem.complain(summary.start_fault)
        self._enable()

    def _chart(self) -> RateChart:
        if self.chart is None:
            from gui.window.site.chart import RateChart

            self.chart = RateChart()
            self._shell.theme.changed.connect(self.chart.recolour)
            self._body.insertWidget(self._body.indexOf(self.results), self.chart)
        return self.chart

    def _enable(self) -> None:
        running, summary, options = self._process is not None, self.summary, self._options
        can_resume = not running and bool(summary and (summary.can_resume or not summary.results))
        self.start.setEnabled(not running)
        self.pause.setEnabled(running)
        self.previous.setEnabled(not running and self._shell.settings.contains("previous_crawl"))
        self.resume.setEnabled(can_resume)
        self.progress.setVisible(running or can_resume)
        self.hint.setVisible(not running and bool(summary and summary.needs_rendering))
        self._exporter.setEnabled(options is not None)
        self._export_menu.setEnabled(options is not None)
        self.exports["strings"].setEnabled(bool(options and options.render))
        self.exports["records"].setEnabled(bool(summary and summary.records))
        self.changed.emit()

    def _open(self, place: Occurrence) -> None:
        if not place.page.startswith(WEB):
            self._session.notified.emit("That is not a web address")
            return
        self._sought = place if place.link or place.selector else None
        self._shell.open(place.page)

    def _follow(self, page: PageInfo) -> None:
        if self._sought:
            from core.workspace.queries.locate_issue import locate_issue

            self._session.ask(locate_issue, self._sought, then=self._highlight)
        elif page.is_new and page.url.startswith(WEB) and not self._holds_address:
            self.address.setText(page.url)
            self.address.setCursorPosition(0)

    @property
    def _holds_address(self) -> bool:
        """While the site is crawled, or the user is typing another, browsing leaves it alone."""
        return self._process is not None or self.address.isModified()

    def _highlight(self, found: Selection) -> None:
        self._sought = None
        if found.nodes:
            self._session.set_selection(found, self, scroll=True)
        else:
            self._session.notified.emit("It is not among this page's elements now")

    def _export(self, part: Part) -> None:
        source, options = self.results.path, self._options
        assert source and options

        def write(path: Path) -> None:
            with JobStore(source, writing=False) as store:
                if part == "findings" and path.exists() and not find_issues(store):
                    raise PagelensError(f"There are no findings, so {path} is left as it was.")
                export(store, part, path)

        site = origin_of(options.url)
        formats = _FORMATS.get(part, FORMATS)
        kinds = ";;".join(f"{name} (*{suffix})" for suffix, name in formats.items())
        if path := self._shell.ask_export_path(part, kinds, site):
            self._session.write(path, partial(write, path))

    def _close(self) -> None:
        self._ticks.stop()
        if self._process:
            self._process.close()
        self.results.forget()


def _delete_if_finished(path: Path) -> None:
    with suppress(PagelensError), JobStore(path) as store:  # a command may be running it
        if not summarise(store).can_resume:
            store.delete()
