"""Choosing, on one detail page, the values that every row is to get from its own."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QComboBox, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from core.page.overlays import Overlay, OverlayStyle
from core.recipes.recipe import Collecting
from core.table.table import Table
from core.workspace.queries import collect as collect_queries
from core.workspace.queries.collect import Sample
from core.workspace.queries.templates import template_of
from gui.window.session import Session
from gui.window.theme import series
from gui.window.widgets import (
    Vacancy,
    action,
    column,
    label,
    named,
    plain_tip,
    row,
    swatch,
    tool_button,
)

ADVICE = "Click each value on this page that you want for every row."


def sample_links(table: Table) -> dict[str, str]:
    """For each column of links, its first address. Those that differ from row to row come first."""
    links = {
        column.name: [
            link
            for record in table.records[:50]
            if isinstance(link := record.values.get(column.name), str)
            and link.startswith(("http:", "https:", "file:"))
        ]
        for column in table.columns
        if column.type == "url" and column.enabled
    }
    names = sorted(filter(links.get, links), key=lambda name: -len(set(links[name])))
    return {name: links[name][0] for name in names}


class DetailsView(QWidget):
    changed = Signal()
    page_wanted = Signal(str)
    failed = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sample = Sample()
        self._waiting: list[tuple[Any, ...]] = []  # each change builds on the one before
        self.link = named(QComboBox(), "Column of links to the detail pages")
        self.link.activated.connect(self._open_sample)
        self.fields = named(QTreeWidget(), "Detail fields")
        self.fields.setRootIsDecorated(False)
        self.fields.setHeaderLabels(["Column", "Value on this page"])
        self.fields.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.fields.header().setMinimumSectionSize(110)
        self.fields.itemDoubleClicked.connect(lambda item: self.fields.editItem(item, 0))
        self.fields.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.fields.itemChanged.connect(lambda item: self._rename(item, item.text(0).strip()))
        self.rename = action(self, "Rename", self._edit, "pencil-simple", "F2", "Rename the field")
        delete = QKeySequence.StandardKey.Delete
        self.remove = action(self, "Remove", self._remove, "trash", delete, "Remove the field")
        for edit in (self.rename, self.remove):
            edit.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.fields.addAction(edit)
        self._vacancy = Vacancy(self.fields, "crosshair", ADVICE)
        top = row(label("Links in"), self.link, None, *map(tool_button, self.fields.actions()))
        self.setLayout(column(top, self._vacancy))

    def begin(self, links: dict[str, str], how: Collecting) -> None:
        self.link.clear()
        for name, address in links.items():
            self.link.addItem(name, address)
        self.link.setCurrentIndex(max(self.link.findText(how.link), 0))
        self._show(Sample(template_of(how.details)) if how.details else Sample())
        self._open_sample()

    def review(self) -> None:
        """The page has changed, and with it any question that was waiting has gone."""
        self._waiting.clear()
        self._change(collect_queries.reviewed)

    def take(self, node: int) -> None:
        self._change(collect_queries.with_field, node)

    def _open_sample(self) -> None:
        self.page_wanted.emit(self.link.currentData())

    def _edit(self) -> None:
        if item := self.fields.currentItem():
            self.fields.editItem(item, 0)

    def _remove(self) -> None:
        if item := self.fields.currentItem():
            self._rename(item, "")

    def _rename(self, item: QTreeWidgetItem, name: str) -> None:
        self._change(collect_queries.with_name, item.data(0, Qt.ItemDataRole.UserRole), name)

    def _change(self, *question: Any) -> None:
        self._waiting.append(question)
        if len(self._waiting) == 1:
            self._ask()

    def _ask(self) -> None:
        def done(sample: Sample, fault: str = "") -> None:
            del self._waiting[:1]
            self._show(sample)
            self.failed.emit(fault)
            if self._waiting:
                self._ask()

        function, *args = self._waiting[0]
        self._session.ask(
            function, self.sample, *args, then=done, failed=lambda why: done(self.sample, why)
        )

    def _show(self, sample: Sample) -> None:
        self.sample = sample
        self.fields.clear()
        marks = []
        for index, (name, value) in enumerate(sample.values.items()):
            item = QTreeWidgetItem([name, value])
            item.setData(0, Qt.ItemDataRole.UserRole, name)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setIcon(0, swatch(series(index)))
            item.setToolTip(1, plain_tip(value))
            self.fields.addTopLevelItem(item)
            if nodes := sample.nodes.get(name):
                marks.append(Overlay(nodes, series(index), OverlayStyle.BRIGHT))
        self._session.draw("collect", marks)
        self._vacancy.fill() if sample.values else self._vacancy.vacate()
        for edit in (self.rename, self.remove):
            edit.setEnabled(bool(sample.values))
        self.changed.emit()
