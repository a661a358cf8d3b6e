"""The page's main content: a switch that lists only that, and copying it as Markdown."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from core.workspace.queries import facts as queries
from gui.window.session import Session
from gui.window.widgets import action


class MainContent:
    def __init__(self, session: Session, parent: QWidget, refresh: Callable[[], object]) -> None:
        self._session = session
        tip = "List only the heading and the main content"
        self.switch = action(parent, "Main Content &Only", refresh, "article", "", tip, False)
        self.copy = action(parent, "Copy Main Content as Mar&kdown", self._ask, "copy")
        session.watch(lambda it: it.document.page is None, self._enable)
        self._enable()

    def _enable(self) -> None:
        self.copy.setEnabled(self._session.page is not None)

    def _ask(self) -> None:
        self._session.ask(queries.write_markdown, then=self._copy)

    def _copy(self, markdown: str) -> None:
        if markdown:
            QGuiApplication.clipboard().setText(markdown)
            self._session.notified.emit("Copied the main content as Markdown")
        else:
            self._session.warned.emit("This page has no main content.")
