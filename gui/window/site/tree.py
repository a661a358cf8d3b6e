"""A tree that takes new lines while the user has it open, selected and scrolled."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from core.export.report.model import Occurrence
from core.workspace.queries.site import TreeRow
from gui.window.site.looks import sign_icon
from gui.window.widgets import plain_tip

_Policy = QTreeWidgetItem.ChildIndicatorPolicy


class _Item(QTreeWidgetItem):
    line = TreeRow("", "")


class LiveTree(QTreeWidget):
    chosen = Signal(Occurrence)
    outdated = Signal()  # a line was opened, so its children are wanted

    def __init__(self, name: str) -> None:
        super().__init__(columnCount=2)
        self.opened: set[str] = set()
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().resizeSection(1, 140)
        self.itemExpanded.connect(self._open)
        self.itemCollapsed.connect(lambda item: self.opened.discard(item.line.key))
        self.itemActivated.connect(self._activate)
        self.setExpandsOnDoubleClick(False)

    def show_lines(self, lines: list[TreeRow]) -> None:
        pending = [(self.invisibleRootItem(), lines)]
        while pending:
            parent, lines = pending.pop()
            for item, line in zip(self._items_for(parent, lines), lines, strict=True):
                is_new = not item.line.key
                if line[:-1] != item.line[:-1]:
                    self._dress(item, line)
                if is_new and item.parent() is None and line.key != "others":
                    item.setExpanded(True)
                if item.isExpanded():
                    pending.append((item, line.children or []))

    def _items_for(self, parent: QTreeWidgetItem, lines: list[TreeRow]) -> list[_Item]:
        """An item under the parent for each line: the one that it had before, if any."""
        children = (parent.child(index) for index in range(parent.childCount()))
        known = {child.line.key: child for child in children if isinstance(child, _Item)}
        for key in known.keys() - {line.key for line in lines}:
            parent.removeChild(known[key])
        items = [known.get(line.key) or _Item() for line in lines]
        for index, item in enumerate(items):
            if not item.line.key:
                parent.insertChild(index, item)
        return items

    def _dress(self, item: _Item, line: TreeRow) -> None:
        item.line = line
        item.setText(0, line.name)
        item.setText(1, line.note)
        item.setIcon(0, sign_icon(line.sign))
        for index in (0, 1):
            item.setToolTip(index, plain_tip(f"{line.name}\n{line.note}".strip()))
        has_children = line.children is not None
        item.setChildIndicatorPolicy(
            _Policy.ShowIndicator if has_children else _Policy.DontShowIndicator
        )
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

    def _open(self, item: _Item) -> None:
        self.opened.add(item.line.key)
        self.outdated.emit()

    def _activate(self, item: _Item) -> None:
        if item.line.place:
            self.chosen.emit(item.line.place)
        else:
            item.setExpanded(not item.isExpanded())
