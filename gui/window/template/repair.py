"""A proposed repair, with the rows of old and the new ones side by side."""

from itertools import zip_longest

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHeaderView

from core.table.cells import cell_text
from core.table.table import Row
from core.templates.evidence.model import TemplateSource
from core.workspace.queries.templates import Proposal
from gui.window.theme import colour
from gui.window.views import add_row, flat_tree
from gui.window.widgets import GAP, button, column, label, plain_tip, row


class RepairCard(QFrame):
    accepted = Signal(TemplateSource)
    declined = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._source: TemplateSource | None = None
        self.rows = flat_tree("Old and new rows", "Field", "When saved", "After the repair")
        self.rows.setIndentation(0)
        self.rows.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.rows.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.rows.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.accept = button("Accept and save", lambda: self.accepted.emit(self._source), "primary")
        decline = button("Not now", self.declined.emit, tip="Keep the template as it is")
        heading = label("A repaired template is ready", "heading")
        self.setLayout(column(heading, self.rows, row(None, decline, self.accept), margin=GAP))

    def propose(self, proposal: Proposal) -> None:
        self._source = proposal.source
        self.accept.setToolTip(plain_tip(proposal.source.template))
        self.rows.clear()
        pairs = zip_longest(proposal.before, proposal.after, fillvalue=Row())
        for number, (old, new) in enumerate(pairs, 1):
            record = add_row(self.rows, [f"Record {number}"])
            record.setForeground(0, colour("muted"))
            for name in {**old, **new}:
                texts = [name[:30], cell_text(old.get(name)), cell_text(new.get(name))]
                item = add_row(record, [text or "—" for text in texts])
                if name not in new:
                    item.setForeground(2, colour("danger"))
        self.rows.expandAll()
