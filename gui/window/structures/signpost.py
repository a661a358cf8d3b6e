"""The button over the page that leads to the chosen list while that is out of sight."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton

from core.wording import counted
from core.workspace.state import LIST
from gui.browser import overlay
from gui.window.session import Session
from gui.window.viewport import PageViewport

_LAYER = "structures"


class Signpost(QPushButton):
    """It goes once the list has been seen: whoever scrolls away after that knows where it is."""

    def __init__(self, session: Session, viewport: PageViewport) -> None:
        super().__init__()
        self._session, self._viewport = session, viewport
        self._is_seen = False
        self.setProperty("role", "primary")
        self.clicked.connect(self.go)
        self._ticks = QTimer(self, interval=400)
        self._ticks.timeout.connect(self._look)
        session.drawn.connect(lambda layer: self._look() if layer == _LAYER else None)
        session.watch(lambda it: (id(it.document), it.document.chosen, it.source), self._reset)

    def go(self) -> None:
        document = self._session.document
        if document.structure and document.has_current_lists:
            self._session.select(document.structure.table.records[0].nodes, self)

    def _reset(self) -> None:
        self._is_seen = False
        self._ticks.stop()
        self.hide()

    def _look(self) -> None:
        if not self._is_seen and self._session.document.overlays.get(_LAYER):
            test = partial(overlay.is_out_of_sight, layer=_LAYER, band=self._viewport.in_sight)
            self._session.in_tab(test, self._offer, channel=self)

    def _offer(self, is_away: bool) -> None:
        workspace = self._session.workspace
        records = workspace.table.records if workspace.source is LIST and is_away else []
        self._is_seen = not is_away
        self.setText(f"Scroll to the {counted(len(records), 'record')}")
        self.setVisible(bool(records))
        (self._ticks.start if records else self._ticks.stop)()
