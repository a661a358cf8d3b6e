"""Point mode: hovering outlines a node, a click selects it, and the arrow keys move on from it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPointF, Qt, Signal, SignalInstance

from core.page.overlays import AnchoredShapes
from core.workspace.queries import nodes as queries
from core.workspace.queries.nodes import Selection
from gui.browser import overlay
from gui.window.session import Session
from gui.window.tabs.tab import BrowserTab
from gui.window.theme import SELECTION
from gui.window.widgets import action

HitPoint = tuple[int, float, float]  # a node's handle, and the point in the page


class Pointing(QObject):
    inspected = Signal(Selection)  # from the context menu

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._is_hovering = False
        tip = "Point: a click selects a thing and does not trigger it"
        self.point = action(self, "&Point", lambda: None, "crosshair", "Ctrl+P", tip, checked=False)
        tip = "Browse: the page works as usual"
        self.browse = action(
            self, "&Browse", lambda: self.switch(False), "cursor", "Ctrl+B", tip, True
        )
        self.point.toggled.connect(self.switch)
        session.tabs.for_each(self._follow)
        session.tabs.leaving.connect(self._leave)
        session.tabs.switched.connect(self._apply)

    def switch(self, pointing: bool) -> None:
        self.point.setChecked(pointing)
        self.browse.setChecked(not pointing)
        self._apply()
        if pointing:
            self._session.notified.emit("Click anything on the page. Arrow keys move; Esc leaves.")
        else:
            self._leave()

    def step(self, direction: str) -> None:
        if direction == "out":
            self.switch(False)
        elif nodes := self._session.document.selection.nodes:
            self._leave()
            choose = partial(self._session.set_selection, scroll=True)
            self._session.ask(queries.select_neighbour, nodes[0], direction, then=choose)

    def _follow(self, tab: BrowserTab) -> None:
        tab.view.hovered.connect(self._hover)
        tab.view.left.connect(self._leave)
        tab.view.pointed.connect(lambda point: self._pick(point, self._session.pointed))
        tab.view.inspected.connect(lambda point: self._pick(point, self.inspected))
        tab.view.stepped.connect(self.step)

    def _apply(self) -> None:
        view, pointing = self._session.view, self.point.isChecked()
        view.pointing = pointing
        if proxy := view.focusProxy():
            proxy.setCursor(Qt.CursorShape.CrossCursor if pointing else Qt.CursorShape.ArrowCursor)

    def _hover(self, point: QPointF) -> None:
        def outline(hit: HitPoint) -> None:
            self._session.ask(queries.outline_at, SELECTION, *hit, then=show)

        def show(groups: list[AnchoredShapes]) -> None:
            self._session.draw_anchored("hover", groups if self._is_hovering else [])

        self._is_hovering = True
        self._locate(point, outline, "hover")

    def _leave(self) -> None:
        self._is_hovering = False
        self._session.draw_anchored("hover", [])

    def _pick(self, point: QPointF, news: SignalInstance) -> None:
        def find(hit: HitPoint) -> None:
            self._session.ask(queries.select_at, *hit, then=choose)

        def choose(selection: Selection) -> None:
            self._session.set_selection(selection)
            news.emit(selection)

        self._locate(point, find, "pick")

    def _locate(self, point: QPointF, then: Callable[[HitPoint], object], channel: str) -> None:
        hit = partial(overlay.node_under, x=point.x(), y=point.y())
        self._session.in_tab(hit, then, channel=(self, channel))
