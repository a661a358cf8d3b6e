"""Which control will turn the page: shown, marked on the page, and open to the user's choice."""

from msgspec.structs import replace
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from core.page.overlays import Overlay, OverlayStyle
from core.recipes.recipe import Collecting
from core.wording import counted
from core.workspace.queries import collect as queries
from core.workspace.queries.collect import Outlook
from core.workspace.state import LIST
from gui.window.session import Session
from gui.window.widgets import Message, button, choice_box, column, label, row

GREEN = "#067647"
_WAYS = {"auto": "Automatic", "scroll": "Scroll only", "none": "This page only"}


class PagingView(QWidget):
    def __init__(self, session: Session, choose: QAction) -> None:
        super().__init__()
        self._session, self._workspace = session, session.workspace
        self.outlook, self.way = Message(), choice_box("Paging", _WAYS)
        self.way.activated.connect(lambda: self._set(paging=self.way.currentData(), next=""))
        tip = "Point at the link or button that leads to more of the list"
        chooser = button("Choose control", choose.trigger, tip=tip)
        self.setLayout(column(self.outlook, row(label("Paging"), self.way, chooser, None)))
        session.watch(lambda it: (it.held or id(it.table), self._how), self._look_ahead)

    def take(self, node: int) -> None:
        def choose(control: str) -> None:
            self._set(paging="auto", next=control)

        records = self._workspace.table.records
        self._session.ask(queries.describe_control, records, node, then=choose)

    @property
    def _how(self) -> Collecting:
        return self._workspace.plan.recipe.collect

    def _set(self, **changes: str) -> None:
        self._workspace.leave_run()
        self._workspace.set_collecting(replace(self._how, **changes))

    def _look_ahead(self) -> None:
        workspace, how, records = self._workspace, self._how, self._workspace.table.records
        self.way.setCurrentIndex(self.way.findData(how.paging))
        self.way.setItemText(0, "Chosen control" if how.next else _WAYS["auto"])
        if workspace.held or not records:
            self.outlook.say("" if workspace.held else "Open a page that shows a list.", "")
            self._session.draw_anchored("pager", [])
        elif workspace.source is not LIST or workspace.document.has_current_lists:
            self.outlook.say(f"{counted(len(records), 'row')} on this page.", "")
            self._session.ask(queries.look_ahead, records, how, then=self._show)

    def _show(self, outlook: Outlook) -> None:
        if self._workspace.held:
            return
        count = len(self._workspace.table.records)
        rows = counted(outlook.total or count, "row")
        rows = f"{count:,} of {rows}" if outlook.total else rows
        self.outlook.say(f"{rows} on this page. {self._describe(outlook)}", "")
        nodes = (outlook.pager.node,) if outlook.pager else ()
        overlay = Overlay(nodes, GREEN, OverlayStyle.BRIGHT, "Collect presses this")
        self._session.draw("pager", [overlay] if nodes else [])

    def _describe(self, outlook: Outlook) -> str:
        if self._how.paging == "none":
            return "Collect stays on it."
        if outlook.pager is None:
            lacking = "The chosen control is not here. " if self._how.next else ""
            return f"{lacking}Collect scrolls to see whether more come."
        if outlook.pager.kind in ("number", "box"):
            return "Collect follows the page numbers."
        name = f"“{outlook.pager.label[:40]}”" if outlook.pager.label else "the marked control"
        return f"Collect presses {name} until the list ends."
