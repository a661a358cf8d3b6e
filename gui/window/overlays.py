"""The switches for what is drawn over the page, and the marks of hidden things."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMenu

from core.page.overlays import AnchoredShapes
from core.workspace.queries import nodes as node_queries
from gui.window.theme import icon
from gui.window.widgets import action, tool_button

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

LAYERS = {
    "structures": "&Structures",
    "fields": "&Fields",
    "hidden": "&Hidden Nodes",
    "matches": "&Template Matches",
}


class Overlays(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        menu = QMenu("&Overlays", window)
        menu.setIcon(icon("stack"))
        menu.menuAction().setToolTip("Choose what is drawn over the page")
        self.switches = {}
        for number, (layer, text) in enumerate(LAYERS.items(), 1):
            shown = bool(window.settings.value(f"overlays/{layer}", True, bool))
            switch = action(
                self, text, partial(self._switch, layer), keys=f"Alt+{number}", checked=shown
            )
            menu.addAction(switch)
            self.switches[layer] = switch
            self._session.show_layer(layer, shown)
        window.menu("View").addMenu(menu)
        window.toolbar.addWidget(tool_button(menu.menuAction(), with_text=True))
        # Queued, so that the table is asked for first.
        self._session.page_changed.connect(self.mark_hidden, Qt.ConnectionType.QueuedConnection)

    def mark_hidden(self) -> None:
        self._session.ask(node_queries.hidden_overview, then=self._show_hidden)

    def _show_hidden(self, overview: tuple[int, list[AnchoredShapes]]) -> None:
        self._window.status.count_hidden(overview[0])
        self._session.draw_placed("hidden", overview[1])

    def _switch(self, layer: str) -> None:
        shown = self.switches[layer].isChecked()
        self._window.settings.setValue(f"overlays/{layer}", shown)
        self._session.show_layer(layer, shown)
