"""Which control will turn the page: shown, marked on the page, and open to the user's choice."""

from msgspec.structs import replace
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from core.page.overlays import Overlay, OverlayStyle
from core.recipes.recipe import Collecting
from core.table.table import Table
from core.wording import counted
from core.workspace.queries import collect as collect_queries
from core.workspace.queries.collect import Outlook
from gui.window.session import Session
from gui.window.widgets import button, column, label, named, row

MARK = "#067647"
_WAYS = {"auto": "Automatic", "scroll": "Scroll only", "none": "This page only"}


class PagingView(QWidget):
    changed = Signal(object)  # the new Collecting
    choice_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._how, self._records = Collecting(), list[tuple[int, ...]]()
        self.outlook = label(wrap=True)
        self.way = named(QComboBox(), "Paging")
        for key, words in _WAYS.items():
            self.way.addItem(words, key)
        self.way.activated.connect(self._choose_way)
        tip = "Point at the link or button that leads to more of the list"
        self.choose = button("Choose control", self.choice_wanted.emit, tip=tip)
        self.setLayout(column(self.outlook, row(label("Paging"), self.way, self.choose, None)))

    def show_for(self, table: Table, how: Collecting) -> None:
        self._how, self._records = how, [record.nodes for record in table.records]
        self.way.setCurrentIndex(self.way.findData(how.paging))
        self.way.setItemText(0, "Chosen control" if how.next else _WAYS["auto"])
        if self._records:
            self._session.ask(collect_queries.outlook, self._records, how, then=self._show)
        else:
            self.outlook.setText("Open a page that shows a list.")
            self._session.draw_placed("collect", [])

    def take(self, node: int) -> None:
        def chosen(control: str) -> None:
            self.changed.emit(replace(self._how, paging="auto", next=control))

        self._session.ask(collect_queries.control_at, self._records, node, then=chosen)

    def _choose_way(self) -> None:
        self.changed.emit(replace(self._how, paging=self.way.currentData(), next=""))

    def _show(self, outlook: Outlook) -> None:
        rows = counted(outlook.total or len(self._records), "row")
        rows = f"{len(self._records):,} of {rows}" if outlook.total else rows
        self.outlook.setText(f"{rows} on this page. {self._way_on(outlook)}")
        pager = outlook.pager
        marks = (
            [Overlay((pager.node,), MARK, OverlayStyle.BRIGHT, "Collect presses this")]
            if pager
            else []
        )
        self._session.draw("collect", marks)

    def _way_on(self, outlook: Outlook) -> str:
        if self._how.paging == "none":
            return "Collect stays on it."
        if outlook.pager is None:
            lacking = "The chosen control is not here. " if self._how.next else ""
            return f"{lacking}Collect scrolls to see whether more come."
        if outlook.pager.kind == "number":
            return "Collect follows the page numbers."
        name = f"“{outlook.pager.label[:40]}”" if outlook.pager.label else "the marked control"
        return f"Collect presses {name} until the list ends."
