"""The changes for Qt's view. Each kind has a colour, a sign and a word."""

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont

from core.table.cells import cell_text
from core.table.compare.listing import Listing, Verdict
from gui.window.theme import colour, icon
from gui.window.views import ROOT, Index, Role
from gui.window.widgets import plain_tip

_LONGEST = 300  # characters
_AMBER = QColor("#e69f00")
_FAINT, _STRONG = 30, 85  # of 255; they lie over the theme's own background
_SIGNS = {
    Verdict.ADDED: ("plus", "good"),
    Verdict.REMOVED: ("minus", "danger"),
    Verdict.CHANGED: ("pencil-simple", "text"),
    Verdict.NOT_SEEN_BEFORE: ("question", "muted"),
    Verdict.NOT_REACHED: ("question", "muted"),
    Verdict.SAME: ("equals", "disabled"),
}


class ChangesModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.listing = Listing()
        self._names: list[str] = []

    def show(self, listing: Listing) -> None:
        self.beginResetModel()
        self.listing, self._names = listing, list(listing.table.columns)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.listing.verdicts)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._names)

    def text(self, row: int, section: int) -> str:
        """The first cell names the changed columns, which may be out of view."""
        text = cell_text(self.listing.table.columns[self._names[section]][row])
        changed = self.listing.changed[row]
        return f"{text}: {', '.join(changed)}" if changed and not section else text

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, section = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.text(row, section)[:_LONGEST]
        if role == Role.ToolTipRole and len(text := self.text(row, section)) > 20:
            return plain_tip(text)
        name, verdict = self._names[section], self.listing.verdicts[row]
        is_new_value = name in self.listing.changed[row]
        is_old_value = self.listing.old_of.get(name) in self.listing.changed[row]
        if role == Role.DecorationRole and not section:
            return icon(*_SIGNS[verdict])
        if role == Role.BackgroundRole and verdict is not Verdict.SAME:
            tint = QColor(_AMBER if verdict is Verdict.CHANGED else colour(_SIGNS[verdict][1]))
            tint.setAlpha(_STRONG if is_new_value else _FAINT)
            return tint
        if role == Role.FontRole:
            font = QFont()
            font.setBold(is_new_value)
            font.setStrikeOut(is_old_value or (verdict is Verdict.REMOVED and section > 0))
            return font
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        is_name = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self._names[section] if is_name and section < len(self._names) else None
