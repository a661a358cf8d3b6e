"""The inputs of a run over many lists: terms or addresses, a drop-down, or a list of links."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QInputDialog, QMenu, QPlainTextEdit, QPushButton, QSizePolicy, QWidget

from core.errors import BadInput
from core.jobs.pages.url_list import load_urls, parse_urls
from core.jobs.pages.value_list import WhichColumn, load_terms, tidy_terms
from core.page.controls import PageControl, Role
from core.recipes.steps import Inputs
from core.table.cleanup.run import clean_columns
from core.table.transforms import ColumnSpec, fit_columns
from core.workspace.cleaning import CleanupTask
from core.workspace.queries.links import describe_links
from core.workspace.queries.nodes import Selection
from core.workspace.state import Activity
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.widgets import (
    Message,
    action,
    button,
    choice_box,
    column,
    holding,
    label,
    named,
    row,
)

_FILES = "Text or table (*.txt *.csv *.tsv *.xlsx *.json *.jsonl *.sqlite);;Any file (*)"
_PASTED = "The list"


class InputsView(QWidget):
    def __init__(
        self, session: Session, shell: Shell, remove: Callable[[None, Inputs], object]
    ) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._written: tuple[str, ...] = ()  # what the text says
        self.heading, self.message = label(role="heading"), Message()
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "One on each line")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 14)
        self.text.textChanged.connect(self._read_text)
        self.from_file = button("From a file…", self._choose_file)
        self.from_column, self.columns = QPushButton("From a column"), QMenu(self)
        self.from_column.setMenu(self.columns)
        self.columns.aboutToShow.connect(self._list_columns)
        self._listed = holding(
            column(self.text, row(self.from_file, self.from_column, None), gap=6)
        )
        self.control, self._control_name = choice_box("Control on the page"), label()
        self.control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.control.activated.connect(lambda: self._set(control=self.control.currentData()))
        chooser = row(self._control_name, self.control)
        chooser.setStretchFactor(self.control, 1)
        self._chooser = holding(chooser)
        self.point = button("Point at a link", self._ask_for_link)
        self.remove = action(self, "Collect one list only", partial(remove, None, Inputs()), "x")
        parts = self._listed, self._chooser, row(self.point, None), self.message
        self.setLayout(column(row(self.heading, None, self.remove), *parts, gap=6))
        session.watch(lambda it: (self._inputs, it.tab.start and it.tab.start.varied), self._show)
        session.page_changed.connect(self._list_controls)
        session.pointed.connect(self._take_link)
        shell.point.toggled.connect(self._stop_pointing)
        shell.notice.dismissed.connect(self._stop_pointing)

    def begin(self) -> None:
        if self._inputs.kind == "links":
            self._ask_for_link()
        else:
            (self.control if self._inputs.kind == "options" else self.text).setFocus()

    @property
    def _inputs(self) -> Inputs:
        return start.inputs if (start := self._workspace.tab.start) else Inputs()

    def _set(self, **changes: object) -> None:
        self._workspace.edit_start(inputs=replace(self._inputs, **changes))

    def _show(self) -> None:
        inputs, start = self._inputs, self._workspace.tab.start
        is_by_step = bool(start and start.varied)
        self.heading.setText(f"For each {inputs.noun}")
        self._listed.setVisible(inputs.kind in ("terms", "urls"))
        self.text.setPlaceholderText(f"Type or paste one {inputs.noun} on each line")
        self._chooser.setVisible(inputs.kind in ("terms", "options") and not is_by_step)
        self._control_name.setText("Search box" if inputs.kind == "terms" else "Drop-down")
        self.point.setVisible(inputs.kind == "links")
        if inputs.values != self._written:
            with QSignalBlocker(self.text):
                self.text.setPlainText("\n".join(inputs.values))
            self._written = inputs.values
        self._tell(
            [f"The list of links that has “{inputs.control}”."]
            * (inputs.kind == "links" and bool(inputs.control))
        )
        self._list_controls()

    def _tell(self, notes: list[str]) -> None:
        inputs = self._inputs
        count = [f"{inputs.count(len(inputs.values))}."] * bool(inputs.values)
        self.message.say(" ".join(count + notes))

    # Terms and addresses.

    def _read_text(self) -> None:
        text, notes = self.text.toPlainText(), list[str]()
        try:
            if self._inputs.kind == "terms" or not text.strip():
                values = tidy_terms(text.split("\n"), _PASTED, notes.append)
            else:
                values = parse_urls(text, _PASTED, notes.append)
        except BadInput as error:
            values, notes = [], [str(error)]
        self._written = tuple(values)
        self._set(values=self._written)
        self._tell(notes)

    def _add(self, values: list[str], notes: list[str]) -> None:
        """After what is there, and as one edit that Ctrl+Z takes back."""
        if values:
            self.text.appendPlainText("\n".join(values))
        self._tell(notes or ["That column is empty."] * (not values))

    def _choose_file(self) -> None:
        for path in self._shell.ask_files(f"One {self._inputs.noun} on each line", _FILES):
            self._load(path, "")

    def _load(self, path: Path, name: str) -> None:
        load, notes = load_terms if self._inputs.kind == "terms" else load_urls, list[str]()

        def read() -> list[str] | WhichColumn:
            try:
                return load(path, name, notes.append)
            except WhichColumn as question:
                return question

        def take(found: list[str] | WhichColumn) -> None:
            if isinstance(found, list):
                self._add(found, [note.replace(str(path), path.name) for note in notes])
                return
            chosen, is_chosen = QInputDialog.getItem(
                self, path.name, "Which column?", found.names, 0, False
            )
            if is_chosen:
                self._load(path, chosen)

        self._session.tasks.run(Lane.FILES, read, take, self.message.complain)

    def _list_columns(self) -> None:
        """Those of the table on show, and of the last run's."""
        self.columns.clear()
        workspace, wants_urls = self._workspace, self._inputs.kind == "urls"
        tables = [("This page", workspace.table, workspace.draft.recipe, workspace.language)]
        if run := workspace.run:
            tables.append(("Collected rows", run.table, run.draft.recipe, run.language))
        for title, table, recipe, language in tables:
            task = CleanupTask(self, table, recipe.cleanup, language, None)
            for spec in fit_columns(recipe.columns, clean_columns(table.columns, recipe.cleanup)):
                kind = spec.column.type
                if spec.column.enabled and kind != "image" and wants_urls == (kind == "url"):
                    words = f"{title}: {spec.column.name}".replace("&", "&&")
                    self.columns.addAction(words, partial(self._take_column, task, spec))
        if self.columns.isEmpty():
            self.columns.addAction("No table has such a column").setEnabled(False)

    def _take_column(self, task: CleanupTask, spec: ColumnSpec) -> None:
        def read() -> list[str]:
            cells = (spec.value(record.values) for record in task.run().table.records)
            values = (one for cell in cells for one in (cell if isinstance(cell, list) else [cell]))
            return list(dict.fromkeys(" ".join(one.split()) for one in values if one))

        self._session.tasks.run(Lane.FILES, read, lambda values: self._add(values, []))

    # Controls on the page.

    def _list_controls(self) -> None:
        page, kind = self._session.page, self._inputs.kind
        if kind not in ("terms", "options") or self._workspace.activity is not Activity.IDLE:
            return
        roles: list[Role] = ["field" if kind == "terms" else "dropdown"]
        if page and page.is_live:
            self._session.in_tab(lambda tab: tab.list_controls(roles), self._offer, channel=self)
        else:
            self._offer([])

    def _offer(self, controls: list[PageControl]) -> None:
        inputs = self._inputs
        names = [one.target.label or one.target.name for one in controls if one.is_shown]
        first = (
            "Automatic"
            if inputs.kind == "terms"
            else "Choose one…"
            if names
            else "The page has none"
        )
        choices = {"": first} | {name: name for name in (inputs.control, *names) if name}
        if list(choices.values()) != [
            self.control.itemText(at) for at in range(self.control.count())
        ]:
            self.control.clear()
            for name, words in choices.items():
                self.control.addItem(words, name)
        self.control.setCurrentIndex(self.control.findData(inputs.control))

    def _ask_for_link(self) -> None:
        self._shell.point.setChecked(True)
        self._workspace.begin(Activity.CHOOSING_LINK)
        message = "Click one of the links that each lead to a list."
        self._shell.notice.offer(message, "Cancel", self._stop_pointing)

    def _stop_pointing(self) -> None:
        if self._workspace.activity is Activity.CHOOSING_LINK:
            self._workspace.begin(Activity.IDLE)
            self._shell.notice.hide()
            self._shell.point.setChecked(False)

    def _take_link(self, selection: Selection) -> None:
        def take(found: tuple[str, list[str]]) -> None:
            name, links = found
            start, page = self._workspace.tab.start, self._session.page
            url = page.url if page and not (start and start.steps) else None
            self._stop_pointing()
            self._workspace.edit_start(inputs=Inputs("links", control=name), url=url)
            shown = ", ".join(links[:4]) + ", …" * (len(links) > 4)
            self._tell([f"{self._inputs.count(len(links))} on this page: {shown}"])

        if self._workspace.activity is Activity.CHOOSING_LINK:
            self._session.ask(
                describe_links, selection.nodes[0], then=take, failed=self.message.complain
            )
            self._session.set_selection(Selection(), self)
