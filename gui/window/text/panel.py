"""The Text panel: every string of the page, visible or hidden, to search, filter and export."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence, QShowEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QHeaderView, QTableView, QWidget

from core.export.findings import write_findings
from core.export.tables import defuse
from core.text.filters import TO_FIX, filter_items
from core.text.pixel_check import ProbeResults, Probes, run_probes
from core.text.report import TextItem
from core.wording import counted
from core.workspace.queries import nodes as queries
from core.workspace.queries.nodes import Selection
from core.workspace.queries.strings import Listing, list_strings
from gui.browser.tab import WebTab
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.text.content import MainContent
from gui.window.text.model import StringsModel
from gui.window.text.recorder import EXPORT_KINDS, Recorder
from gui.window.text.report import ReportExport
from gui.window.text.reveal import Reveal
from gui.window.text.tables import StringTables
from gui.window.views import set_up_table
from gui.window.widgets import (
    GAP,
    EmptyState,
    action,
    column,
    label,
    named,
    row,
    search_box,
    tool_button,
)

EVERYTHING = {
    "visibility": "Visible and hidden",
    "class": "Any class",
    "reason": "Any reason",
    "frame": "Any frame",
    "status": "Any status",
}
ADVICE = "Open a page to list its visible and hidden text."


class TextPanel(QWidget):
    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._shell = session, shell
        self._items: list[TextItem] = []
        self._elements: list[int] = []  # of each item; none while a recording is on show
        self._positions: list[int] = []  # of the rows, among the items
        self._is_stale = self._is_swept = False
        self._add_actions()
        self._build()
        shell.add_panel(self, "Text")
        self._session.page_changed.connect(self._refresh)
        self._session.page_left.connect(self._clear)
        self._session.selection_changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._refresh()

    def _use_tables(self) -> None:
        self._wanted_status = TO_FIX if self.tables.check else ""
        self.filters["status"].setCurrentIndex(0)
        self._shell.show_panel(self)
        self._refresh()

    def _add_actions(self) -> None:
        self.reveal = Reveal(self._session, self)
        self.tables = StringTables(self._session, self._shell, self._use_tables)
        self.recorder = Recorder(self._session, self._shell, self.tables, self._refresh)
        self.report = ReportExport(self._session, self._shell, self.tables, self.recorder)
        self.record, self.strings = self.recorder.switch, self.tables.add_files
        tip = "List alt, title and aria-label texts too"
        self.labels = action(
            self, "List Alt Texts and &Labels", self._refresh, "tag", "", tip, False
        )
        self.content = MainContent(self._session, self, self._refresh)
        self.copy = action(self, "Copy", self._copy, "copy", QKeySequence.StandardKey.Copy)
        self.copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.export = action(
            self, "&Text…", self._export, "export", tip="Export the strings that are listed"
        )
        self._shell.menu("Export").addActions(
            [self.export, self.recorder.export, self.report.action]
        )
        tools = self._shell.menu("Tools")
        tools.addSeparator()
        tools.addActions([self.reveal.switch, self.record, self.recorder.discard])
        tools.addActions([self.strings, self.tables.add_folder, self.tables.unload])
        tools.addActions([self.labels, self.content.switch, self.content.copy])
        self._wanted_status = ""

    def _build(self) -> None:
        self.search = search_box("Search the text")
        self.search.textChanged.connect(self._filter)
        self.filters: dict[str, QComboBox] = {}
        grid = QGridLayout()
        for index, name in enumerate(EVERYTHING):
            box = self.filters[name] = named(QComboBox(), f"Filter by {name}")
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.activated.connect(self._filter)
            grid.addWidget(box, index // 2, index % 2, 1, 2 if name == "status" else 1)
        self.model = StringsModel()
        self.table = set_up_table(QTableView(), "Strings")
        self.table.setModel(self.model)
        self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.setColumnWidth(1, 165)
        self.table.addActions([self.copy, self.content.copy, self.reveal.switch])
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.selectionModel().currentRowChanged.connect(self._jump)
        self.count = label(role="muted")
        self._empty = EmptyState(self.table, "text-aa", ADVICE)
        worded = [
            tool_button(each, with_text=True)
            for each in (self.reveal.switch, self.record, self.strings)
        ]
        tools = row(*worded, None, self.labels, self.export, gap=2)
        search = row(self.search, self.content.switch, gap=2)
        self.setLayout(
            column(
                tools, self.tables, self.recorder, search, grid, self._empty, self.count, margin=GAP
            )
        )
        self._filter()

    def _refresh(self) -> None:
        self._is_stale = not (self.isVisible() or self.record.isChecked())
        if not self._is_stale:
            self._ask(self._show)
            if self._session.page and self._session.page.is_live:
                self._session.in_tab(self._sweep, channel="sweep")
                self._session.ask(queries.list_probes, then=self._check_pixels)

    def _ask(self, then: Callable[[Listing], None]) -> None:
        """The page's strings or, while they are recorded, those of all pages; with statuses."""
        check, is_recorded = self.tables.check, self.record.isChecked()

        def judge(found: Listing) -> None:
            screen, page = found.screen, self._session.page
            recording = self.recorder.add(found.items, screen) if is_recorded and screen else None
            if recording:
                found = Listing([], list(recording.items.values()))
            if check is None or screen is None:
                then(found)
                return

            def work() -> tuple[list[TextItem], str]:
                if recording:
                    language = check.choose_language(recording.screens.values())
                    return recording.list_items(check), language
                judge = check.judge_for(screen)
                return judge.mark_items(found.items, screen), judge.table.language

            def done(judged: tuple[list[TextItem], str]) -> None:
                if page is self._session.page and check is self.tables.check:
                    self.tables.name_guess(judged[1])
                    then(found._replace(items=judged[0]))

            self._session.tasks.run(Lane.TABLES, work, done, channel=then)

        wishes = (
            self.labels.isChecked(),
            self.content.switch.isChecked(),
            bool(check or is_recorded),
        )
        self._session.ask(list_strings, *wishes, then=judge, channel=then)

    def _sweep(self, tab: WebTab) -> None:
        if not self._is_swept:
            self._is_swept = True
            with self._session.examining(tab, with_overlays=True):
                tab.everywhere("sweep", True, tab.options.timeout / 2)

    def _check_pixels(self, open_and_known: tuple[Probes, ProbeResults]) -> None:
        session, (asked, known) = self._session, open_and_known

        def probe(tab: WebTab) -> ProbeResults:
            with session.examining(tab):
                return run_probes(tab, asked, known)

        def learned(_: None) -> None:
            self._ask(self._show)
            session.outline_hidden()

        if asked.skipped:  # the page then changes, and is captured again
            session.in_tab(lambda tab: tab.lay_out(asked.skipped), channel="lay out")
        if asked.probes or asked.hosts:
            session.in_tab(
                probe,
                lambda it: session.ask(queries.learn_from_pixels, it, then=learned),
                channel="ink",
            )

    def _show(self, found: Listing) -> None:
        self._elements, self._items = found.elements, found.items
        scrolled = self.table.verticalScrollBar().value()
        self._filter()
        self.table.verticalScrollBar().setValue(scrolled)
        self._follow(self._session.document.selection, None)

    def _clear(self) -> None:
        self._is_swept = False
        if not self.record.isChecked():
            self._elements, self._items = [], []
            self._filter()

    def _chosen(self) -> dict[str, str]:
        return {name: box.currentData() or "" for name, box in self.filters.items()}

    def _filter(self) -> None:
        chosen = self._chosen()
        if self._wanted_status and any(item.needs_fixing() for item in self._items):
            chosen["status"], self._wanted_status = self._wanted_status, ""
        self._positions, counts = filter_items(self._items, self.search.text(), chosen)
        for name, box in self.filters.items():
            _offer(box, EVERYTHING[name], counts[name], chosen[name])
        self.filters["status"].setVisible(self.tables.check is not None)
        self.model.show([self._items[position] for position in self._positions])
        total, shown = counted(len(self._items), "string"), len(self._positions)
        self.count.setText(total if shown == len(self._items) else f"{shown:,} of {total}")
        advice = "Nothing matches. Clear the search or a filter." if self._items else ""
        if self.content.switch.isChecked() and self._session.page and not self._items:
            advice = "This page has no main content. Switch off Main Content Only."
        self._empty.show_content(shown, advice)

    def _jump(self, current: QModelIndex) -> None:
        if current.isValid() and self._elements:
            self._session.select((self._elements[self._positions[current.row()]],), self)

    def _follow(self, selection: Selection, sender: object) -> None:
        if sender is self or not (selection.nodes and self._elements):
            return
        elements = [self._elements[position] for position in self._positions]
        inside = (
            r for r, element in enumerate(elements) if selection.nodes[0] <= element < selection.end
        )
        around = (elements.index(outer) for outer in selection.lineage[:3] if outer in elements)
        if (found := next(inside, next(around, None))) is not None:
            with QSignalBlocker(self.table.selectionModel()):
                self.table.selectRow(found)
            self.table.scrollTo(self.model.index(found, 0))
            self.table.viewport().update()

    def _copy(self) -> None:
        rows = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        chosen = [self.model.rows[index] for index in rows] or self.model.rows
        QGuiApplication.clipboard().setText("\n".join(defuse(item.text) for item in chosen))
        self._session.notified.emit(f"Copied {counted(len(chosen), 'string')}")

    def _export(self) -> None:
        page = self._session.page
        if page is None or not (path := self._shell.ask_export_path("text", EXPORT_KINDS)):
            return

        def write(items: list[TextItem]) -> None:
            writer = partial(write_findings, path, page.url, page.title, items)
            self._session.write(path, writer, not items, counted(len(items), "string"))

        if self._is_stale:
            self._ask(lambda found: write(found.items))
        else:
            write(self.model.rows)


def _offer(box: QComboBox, everything: str, counts: Counter[str], chosen: str) -> None:
    box.clear()
    box.addItem(everything, "")
    for value in dict.fromkeys([*(value for value, _ in counts.most_common()), chosen]):
        if value:
            box.addItem(f"{value[0].upper()}{value[1:60]} ({counts[value]:,})", value)
    box.setCurrentIndex(box.findData(chosen))
    box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 2 * GAP)
