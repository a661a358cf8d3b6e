"""A proposed repair, with the rows of old and the new ones side by side."""

from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from core.recipes.recipe import Recipe
from core.table.cells import cell_text
from core.table.table import Row
from core.workspace.queries.templates import Proposal, template_of
from gui.window.theme import colour
from gui.window.widgets import GAP, button, column, label, named, plain_tip, row


class RepairCard(QFrame):
    accepted = Signal(Recipe)
    declined = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._recipe: Recipe | None = None
        self.rows = named(QTreeWidget(), "Old and new rows")
        self.rows.setHeaderLabels(["Field", "When saved", "After the repair"])
        self.rows.setRootIsDecorated(False)
        self.rows.setIndentation(0)
        self.rows.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.accept = button("Accept and save", lambda: self.accepted.emit(self._recipe), "primary")
        decline = button("Not now", self.declined.emit, tip="Keep the template as it is")
        heading = label("A repaired template is ready", "heading")
        self.setLayout(column(heading, self.rows, row(None, decline, self.accept), margin=GAP))

    def propose(self, proposal: Proposal) -> None:
        self._recipe = proposal.recipe
        self.accept.setToolTip(plain_tip(template_of(proposal.recipe).template))
        self.rows.clear()
        pairs = zip_longest(proposal.before, proposal.after, fillvalue=Row())
        for number, (old, new) in enumerate(pairs, 1):
            record = QTreeWidgetItem(self.rows, [f"Record {number}"])
            record.setForeground(0, colour("muted"))
            for name in {**old, **new}:
                texts = [name[:30], cell_text(old.get(name)), cell_text(new.get(name))]
                item = QTreeWidgetItem(record, [text[:200] or "—" for text in texts])
                for section, text in enumerate(texts):
                    item.setToolTip(section, plain_tip(text))
                if name not in new:
                    item.setForeground(2, colour("danger"))
        self.rows.expandAll()
