"""Showing a hidden thing in its place, and undoing that."""

from PySide6.QtCore import QObject

from core.workspace.queries import nodes as queries
from gui.browser.tab import WebTab
from gui.window.session import Session
from gui.window.widgets import action


class Reveal(QObject):
    """While it is on, whatever is selected is forced into view, and the results stand still."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        tip = "Show the selected hidden text in its place; switch off to undo"
        self.switch = action(self, "&Reveal", self._apply, "eye", "Ctrl+U", tip, checked=False)
        session.selection_changed.connect(self._follow)
        session.page_left.connect(lambda: self.switch.setChecked(False))
        session.tabs.leaving.connect(self._undo)

    def _undo(self) -> None:
        if self.switch.isChecked():
            self.switch.trigger()

    def _follow(self) -> None:
        if self.switch.isChecked():
            self._apply()

    def _apply(self) -> None:
        session = self._session
        is_on = self.switch.isChecked() and session.page is not None and session.page.is_live
        session.watcher.is_paused = is_on
        if is_on and session.document.selection.nodes:
            session.ask(queries.plan_reveal, session.document.selection.nodes[0], then=self._show)
        else:
            self._show([])

    def _show(self, steps: list[tuple[int, str]]) -> None:
        def reveal(tab: WebTab) -> None:
            tab.everywhere("conceal")
            tab.everywhere("showOverlay", not steps)  # the layout moves under the overlays
            with tab.step() as deadline:
                for handle, role in steps:
                    tab.worlds.call_on(handle, "reveal", deadline, role)

        self._session.in_tab(reveal, failed=self._session.warned.emit, channel="reveal")
