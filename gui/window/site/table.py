"""The table of a crawl's URLs. It holds only their ids, and reads the rows that are on screen."""

from contextlib import suppress

from PySide6.QtCore import QAbstractTableModel, QLocale, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QTableView

from core.errors import PagelensError
from core.export.report.model import Occurrence
from core.jobs.crawl.model import UNLINKED, Entry
from core.jobs.crawl.tables import entries
from core.jobs.store import JobStore
from core.workspace.queries.site import SORT_KEYS, short
from gui.window.site.looks import sign_icon
from gui.window.views import ROOT, Index, Role, set_up_table
from gui.window.widgets import plain_tip

COLUMNS = list(SORT_KEYS)
_WIDTHS = (200, 84, 200, 100, 76, 64, 260)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.ids: list[int] = []
        self.store: JobStore | None = None
        self.origin = ""
        self._read: dict[int, Entry] = {}

    def replace(self, ids: list[int]) -> None:
        """What was selected stays selected, wherever it moves."""
        self.layoutAboutToBeChanged.emit()
        for old in self.persistentIndexList():
            moved = ROOT
            with suppress(ValueError):
                moved = self.createIndex(ids.index(self.ids[old.row()]), old.column())
            self.changePersistentIndex(old, moved)
        self.ids, self._read = ids, {}
        self.layoutChanged.emit()

    def entry(self, index: Index) -> Entry | None:
        number = self.ids[index.row()]
        if number not in self._read and self.store:
            with suppress(PagelensError):  # the panel reports a damaged store
                self._read |= {entry.id: entry for entry in entries(self.store, "id = ?", number)}
        return self._read.get(number)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(COLUMNS)

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        is_name = side == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return COLUMNS[section] if is_name else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role > Role.ToolTipRole or (entry := self.entry(index)) is None:
            return None
        name = COLUMNS[index.column()]
        if role == Role.DecorationRole:
            return sign_icon(entry.outcome.result) if name == "Status" else None
        text = self._text(entry, name)
        return plain_tip(text) if role == Role.ToolTipRole and text else text

    def _text(self, entry: Entry, name: str) -> str:
        outcome = entry.outcome
        match name:
            case "URL":
                return short(entry.url, self.origin)
            case "Status":
                return str(outcome.status or outcome.result)
            case "Size":
                return "" if outcome.size is None else QLocale().formattedDataSize(outcome.size, 1)
            case "Depth":
                return str(entry.depth) if entry.depth < UNLINKED else "sitemap"
            case "Note":
                return outcome.reason or (outcome.redirect and f"→ {outcome.redirect}")
        return outcome.title if name == "Title" else outcome.type


class UrlTable(QTableView):
    chosen = Signal(Occurrence)
    outdated = Signal()  # the user asked for another order

    def __init__(self) -> None:
        super().__init__()
        self.rows = _Model(self)
        self.setModel(self.rows)
        set_up_table(self, "URLs of the site", sortable=True)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.sortIndicatorChanged.connect(lambda: self.outdated.emit())
        for section, width in enumerate(_WIDTHS):
            header.resizeSection(section, width)
        self.activated.connect(self._activate)

    @property
    def order(self) -> tuple[str, bool]:
        """The column to sort by, if any, and whether downwards."""
        header = self.horizontalHeader()
        if (section := header.sortIndicatorSection()) < 0:
            return "", False
        return COLUMNS[section], header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder

    def _activate(self, index: QModelIndex) -> None:
        if entry := self.rows.entry(index):
            self.chosen.emit(Occurrence(entry.url, ""))
