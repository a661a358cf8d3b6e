"""Point mode: hovering outlines a node, a click selects it, and the arrow keys move on from it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPointF, Qt

from core.page.overlays import AnchoredShapes
from core.workspace.queries import nodes as node_queries
from core.workspace.queries.nodes import Selected
from gui.browser import overlay
from gui.window.theme import SELECTION
from gui.window.widgets import action, tool_button

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

Spot = tuple[int, float, float]


class Pointing(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._view, self._session = window.view, window.session
        self._is_hovering = False
        tip = "Point: a click selects a thing and does not trigger it"
        self.point = action(self, "&Point", lambda: None, "crosshair", "Ctrl+P", tip, checked=False)
        tip = "Browse: the page works as usual"
        self.browse = action(
            self, "&Browse", lambda: self.switch(False), "cursor", "Ctrl+B", tip, True
        )
        self.point.toggled.connect(self.switch)
        for mode in (self.browse, self.point):
            window.toolbar.addWidget(tool_button(mode, with_text=True))
            window.menu("View").addAction(mode)
        self._view.hovered.connect(self._hover)
        self._view.left.connect(self._leave)
        self._view.pointed.connect(self._pick)
        self._view.stepped.connect(self.step)

    def switch(self, pointing: bool) -> None:
        self._view.pointing = pointing
        self.point.setChecked(pointing)
        self.browse.setChecked(not pointing)
        if proxy := self._view.focusProxy():
            proxy.setCursor(Qt.CursorShape.CrossCursor if pointing else Qt.CursorShape.ArrowCursor)
        if pointing:
            self._session.notified.emit("Click anything on the page. Arrow keys move; Esc leaves.")
        else:
            self._leave()

    def step(self, direction: str) -> None:
        if direction == "out":
            self.switch(False)
        elif nodes := self._session.selection.nodes:
            self._leave()
            self._session.ask(
                node_queries.stepped,
                nodes[0],
                direction,
                then=lambda it: self._session.adopt(it, None, True),
            )

    def _hover(self, point: QPointF) -> None:
        def outline(spot: Spot) -> None:
            self._session.ask(node_queries.outline_at, SELECTION, *spot, then=show)

        def show(groups: list[AnchoredShapes]) -> None:
            self._session.draw_placed("hover", groups if self._is_hovering else [])

        self._is_hovering = True
        self._locate(point, outline, "hover")

    def _leave(self) -> None:
        self._is_hovering = False
        self._session.draw_placed("hover", [])

    def _pick(self, point: QPointF) -> None:
        def choose(selection: Selected) -> None:
            self._session.adopt(selection)
            self._session.pointed.emit(selection)

        self._locate(
            point,
            lambda spot: self._session.ask(node_queries.pointed_at, *spot, then=choose),
            "pick",
        )

    def _locate(self, point: QPointF, then: Callable[[Spot], object], channel: str) -> None:
        self._session.in_tab(
            lambda tab: overlay.node_under(tab, point.x(), point.y()), then, channel=channel
        )
