"""Choosing, on one detail page, the values that every row is to get from its own."""

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from core.page.overlays import Overlay, OverlayStyle
from core.recipes.recipe import Collecting, Recipe
from core.table.cells import cell_text
from core.workspace.draft import Draft
from core.workspace.queries import collect as queries
from core.workspace.queries.collect import Sample, sample_of
from gui.window.session import ClickQueue, Session
from gui.window.shell import Shell
from gui.window.theme import series
from gui.window.views import Role, add_row, flat_tree
from gui.window.widgets import EmptyState, Message, action, choice_box, column, label, row, swatch

ADVICE = "Click each value on this page that you want for every row."
HINT = "Click a value on the page to add it, or to take it out."
_LONGEST = 300  # characters of a value on show


class DetailsView(QWidget):
    changed = Signal()

    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self.sample = Sample()
        self._draft: Draft | None = None  # that the sample was made for
        self.queue = ClickQueue(session, lambda: self.sample, self._show, self._refuse)
        self.link, self.problem = choice_box("Column of links to the detail pages"), Message()
        self.link.activated.connect(lambda: shell.open(self.sample_link))
        self.fields = flat_tree("Detail fields", "Column", "Value on this page")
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
        self._empty = EmptyState(self.fields, "crosshair", ADVICE)
        top = row(label("Links in"), self.link, None, self.rename, self.remove)
        self.setLayout(column(top, self.problem, self._empty, label(HINT, "muted", True)))

    @property
    def sample_link(self) -> str:
        return self._workspace.detail_links[self.link.currentData()][1]

    def begin(self) -> None:
        """Fields that were chosen for this list before come back, even after Cancel."""
        workspace, how = self._workspace, self._workspace.plan.recipe.collect
        self.link.clear()
        for field, (name, _) in workspace.detail_links.items():
            self.link.addItem(name, field)
        self.link.setCurrentIndex(max(self.link.findData(how.link), 0))
        is_same = workspace.draft is self._draft and self.sample.values
        sample = self.sample if is_same else sample_of(how.details, self._listed_values())
        self._draft = workspace.draft
        self._show(replace(sample, functions_file=workspace.functions_file, values={}, nodes={}))
        self._shell.open(self.sample_link)

    def add_to(self, how: Collecting) -> Collecting:
        """With no field left, the detail pages are dropped."""
        if not self.sample.values:
            return replace(how, link="", details=None)
        chosen, details = self.sample.recipe, how.details or Recipe()
        columns = chosen.columns or details.columns
        details = replace(
            details, source=chosen.source, columns=columns, with_facts=chosen.with_facts
        )
        return replace(how, link=self.link.currentData(), details=details)

    def _listed_values(self) -> tuple[str, ...]:
        """What the list already says of the page that is about to open."""
        field, table = self.link.currentData(), self._workspace.table
        row = next(one.values for one in table.records if one.values.get(field) == self.sample_link)
        shown = (spec for spec in self._workspace.columns if spec.column.enabled)
        return tuple(cell_text(spec.value(row)) for spec in shown)

    def _edit(self) -> None:
        if item := self.fields.currentItem():
            self.fields.editItem(item, 0)

    def _remove(self) -> None:
        if item := self.fields.currentItem():
            self._rename(item, "")

    def _rename(self, item: QTreeWidgetItem, name: str) -> None:
        self.queue.add(queries.rename, item.data(0, Role.UserRole), name)

    def _refuse(self, fault: str) -> None:
        self._show(self.sample)
        self.problem.complain(fault)

    def _show(self, sample: Sample) -> None:
        self.sample, overlays = sample, []
        with QSignalBlocker(self.fields):
            self.fields.clear()
            for index, (name, value) in enumerate(sample.values.items()):
                item = add_row(self.fields, (name, " ".join(value.split())[:_LONGEST]))
                item.setData(0, Role.UserRole, name)
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
                item.setIcon(0, swatch(series(index)))
                if nodes := sample.nodes.get(name):
                    overlays.append(Overlay(nodes, series(index), OverlayStyle.BRIGHT))
        self._session.draw("details", overlays)
        self.problem.say("")
        self._empty.show_content(sample.values)
        for edit in (self.rename, self.remove):
            edit.setEnabled(bool(sample.values))
        self.changed.emit()
