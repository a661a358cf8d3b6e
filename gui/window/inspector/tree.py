"""The DOM tree. It holds only the rows that have been opened, and asks for none while hidden."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from core.text.dom_tree import Branch, TreeRow
from core.workspace.queries import inspector as queries
from core.workspace.queries.inspector import Branches
from core.workspace.queries.nodes import Selection
from gui.window.session import Session
from gui.window.theme import colour, icon
from gui.window.views import Index, Role
from gui.window.widgets import named, plain_tip


class TreeItem(QTreeWidgetItem):
    def __init__(self, row: TreeRow) -> None:
        super().__init__([f"{row.name} {row.text}".strip()])
        self.row = row
        if row.has_rows:
            self.setChildIndicatorPolicy(self.ChildIndicatorPolicy.ShowIndicator)
        if row.hidden:
            self.setIcon(0, icon("eye-slash", "danger"))
            self.setToolTip(0, plain_tip(f"Hidden: {row.hidden}"))
            self.setData(0, Role.AccessibleDescriptionRole, f"Hidden: {row.hidden}")


class DomTreeView(QTreeWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._items: dict[Branch, TreeItem] = {}
        self._is_stale = True  # its rows are of another capture, or of another verdict on it
        self._chosen = 0  # the handle of a row that the user went to meanwhile
        named(self, "DOM tree")
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(14, 14))
        self.setItemDelegate(_TwoTones(self))
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.header().setStretchLastSection(False)
        self.itemExpanded.connect(self._open)
        self.itemCollapsed.connect(self._close)
        self.currentItemChanged.connect(self._choose)
        session.selection_changed.connect(self._follow)
        session.page_left.connect(self._empty)
        session.page_changed.connect(self._renew)
        session.watch(lambda it: it.document.hidden_texts, self._renew)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reveal()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.header().setMinimumSectionSize(event.size().width())

    def _empty(self) -> None:
        with QSignalBlocker(self):
            self._chosen = 0
            self._items.clear()
            self.clear()

    def _renew(self) -> None:
        self._is_stale = True
        self._reveal()

    def _follow(self, selection: Selection, sender: object) -> None:
        item = self.currentItem()
        is_there = isinstance(item, TreeItem) and item.row.branch.node in selection.nodes
        if sender is not self or not is_there:
            self._reveal()

    def _reveal(self) -> None:
        if self.isVisible() and self._session.page:
            rows = (
                item.row for item in self._items.values() if self._is_stale and item.isExpanded()
            )
            opened = [row.branch._replace(node=row.handle) for row in rows]
            selected = next(iter(self._session.document.selection.nodes), None)
            self._session.ask(
                queries.reveal_in_tree, selected, opened, self._chosen, then=self._show
            )

    def _show(self, found: Branches) -> None:
        """A page that changes under the user leaves the tree as it was scrolled."""
        bars = self.horizontalScrollBar(), self.verticalScrollBar()
        scrolled, before = [bar.value() for bar in bars], self.currentItem()
        handle = before.row.handle if isinstance(before, TreeItem) else None
        was_stale, was_chosen, self._is_stale = self._is_stale, self._chosen, False
        if was_stale:
            self._empty()
        self._fill(found)
        item = self._items.get(found.current) if found.current else None
        with QSignalBlocker(self):
            self.setCurrentIndex(self.indexFromItem(item) if item else self.rootIndex())
        if was_chosen:
            self._choose(item)
        self.executeDelayedItemsLayout()
        if item and not (was_stale and item.row.handle == handle):
            if not self.viewport().rect().contains(0, self.visualItemRect(item).center().y()):
                self.scrollToItem(item, self.ScrollHint.PositionAtCenter)
            bars[0].setValue(bars[0].value() + self.visualItemRect(item).left() - self.width() // 4)
        else:
            for bar, value in zip(bars, scrolled, strict=True):
                bar.setValue(value)

    def _fill(self, found: Branches) -> None:
        # A branch comes after those that hold it.
        for branch in sorted(
            found.rows, key=lambda it: (it.node, bool(it.stop), it.start - it.stop)
        ):
            parent = self._items.get(branch) if any(branch) else self.invisibleRootItem()
            if parent is None:
                continue
            if not parent.childCount():
                items = {row.branch: TreeItem(row) for row in found.rows[branch]}
                self._items |= items
                parent.addChildren(list(items.values()))
            parent.setExpanded(True)

    def _open(self, item: TreeItem) -> None:
        if self._is_stale:
            self._reveal()
        elif not item.childCount():
            branch = item.row.branch
            self._session.ask(queries.list_branch, branch, then=self._fill, channel=branch)

    def _close(self) -> None:
        if self._is_stale:
            self._reveal()

    def _choose(self, item: TreeItem | None) -> None:
        if item is None or item.row.branch.stop:
            return
        if self._is_stale:  # its id means another node by now
            self._chosen = item.row.handle
            self._reveal()
        else:
            self._session.select((item.row.branch.node,), self)


class _TwoTones(QStyledItemDelegate):
    """A row's name in one colour and its text in another, both as plain text."""

    def __init__(self, view: QTreeWidget) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, style = self._view.itemFromIndex(index), self._view.style()
        assert isinstance(item, TreeItem)
        self.initStyleOption(option, index)
        space = style.subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, self._view)
        option.text = ""
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, self._view)
        row = item.row
        is_faint = row.hidden or row.branch.stop
        painter.save()
        for words, tone in ((row.name and f"{row.name} ", "accent"), (row.text, "text")):
            painter.setPen(colour("muted" if is_faint else tone))
            painter.drawText(space, Qt.AlignmentFlag.AlignVCenter, words)
            space.adjust(option.fontMetrics.horizontalAdvance(words), 0, 0, 0)
        painter.restore()
