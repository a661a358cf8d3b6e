"""The table of changes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QTableView

from core.export.tables import clipboard_text
from core.table.compare.listing import Listing
from core.table.table import Column
from gui.window.changes.model import ChangesModel
from gui.window.session import Session
from gui.window.tasks import Lane
from gui.window.views import AddressCells, set_up_table
from gui.window.widgets import GAP, action

_WIDEST, _WIDEST_LINK = 260, 170  # pixels
_ROWS_MEASURED = 30


class ChangesView(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.changes = session, ChangesModel()
        self.setModel(self.changes)
        set_up_table(self, "Changes")
        self.setItemDelegate(AddressCells(self))
        self.copy = action(self, "&Copy", self._copy, "copy", QKeySequence.StandardKey.Copy)
        self.copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(self.copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def show_listing(self, listing: Listing) -> None:
        self.changes.show(listing)
        measure, count = self.fontMetrics().horizontalAdvance, self.changes.rowCount()
        rows = range(0, count, count // _ROWS_MEASURED + 1)
        for section, name in enumerate(listing.table.columns):
            texts = [name, *(self.changes.text(row, section)[:80] for row in rows)]
            most = _WIDEST_LINK if any("://" in text for text in texts) else _WIDEST
            room = 3 * GAP if section else 6 * GAP  # for the sign
            self.setColumnWidth(section, min(max(map(measure, texts)), most) + room)

    def _copy(self) -> None:
        table, selection = self.changes.listing.table, self.selectionModel().selection()
        ranges = [selection.at(index) for index in range(selection.count())]
        rows = sorted({at for one in ranges for at in range(one.top(), one.bottom() + 1)})

        def write() -> str:
            columns = [Column(name) for name in table.columns]
            return clipboard_text(columns, table.rows(rows or range(len(table))))

        self._session.tasks.run(Lane.TABLES, write, QGuiApplication.clipboard().setText)
