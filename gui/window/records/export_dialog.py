"""Before a spreadsheet is written: the typed columns that it will get, each of which may go."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QWidget

from core.table.cells import cell_text
from core.table.typed import TypedColumn
from gui.window.widgets import GAP, column, label, named

_ADVICE = (
    "These columns are added beside the text as shown, so that a spreadsheet can sort and "
    "calculate with them. Untick any that you do not want."
)
_Role = QDialogButtonBox.ButtonRole


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        path: Path,
        added: Sequence[TypedColumn],
        unwanted: set[str],
        export: Callable[[], object],
    ) -> None:
        """`unwanted` has the names that start unticked; it is updated before `export` is called."""
        super().__init__(parent)
        self.setWindowTitle(f"Export to {path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._unwanted, self._export = unwanted, export
        self.list = named(QTreeWidget(), "Added columns")
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels(["Added column", "For example", "Read from"])
        self.items = [self._add_item(one) for one in added]
        for section in range(2):
            self.list.resizeColumnToContents(section)
            self.list.setColumnWidth(section, self.list.columnWidth(section) + 2 * GAP)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Export", _Role.AcceptRole).setDefault(True)
        self.without = buttons.addButton("Export &Without Them", _Role.ActionRole)
        self.without.clicked.connect(self._accept_without)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.accepted.connect(self._finish)
        self.setLayout(column(label(_ADVICE, wrap=True), self.list, buttons, margin=2 * GAP))
        self.resize(540, 320)

    def _add_item(self, one: TypedColumn) -> QTreeWidgetItem:
        texts = [one.name, cell_text(one.read(one.example)), cell_text(one.example[one.source])]
        item = QTreeWidgetItem(self.list, texts)
        item.setCheckState(0, Qt.CheckState(2 * (one.name not in self._unwanted)))
        return item

    def _accept_without(self) -> None:
        for item in self.items:
            item.setCheckState(0, Qt.CheckState.Unchecked)
        self.accept()

    def _finish(self) -> None:
        for item in self.items:
            self._unwanted.discard(item.text(0))
            if item.checkState(0) != Qt.CheckState.Checked:
                self._unwanted.add(item.text(0))
        self._export()
