"""The selectors for the selected element and for its column, each with its number of matches."""

from collections.abc import Callable

from PySide6.QtGui import QFontDatabase, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from core.wording import counted
from core.workspace.draft import template_of
from core.workspace.queries import inspector as queries
from core.workspace.queries.inspector import Named
from gui.window.session import Session
from gui.window.widgets import Message, action, column, label, named, plain_tip, row, tool_button


class SelectorRow(QWidget):
    def __init__(self, name: str, copy: Callable[[], object]) -> None:
        super().__init__()
        self.title, self.count = label(role="muted"), Message()
        self.title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.count.setWordWrap(False)
        self.css = named(QLineEdit(readOnly=True), name)
        self.css.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.button = tool_button(action(self, f"Copy {name}", copy, "copy"))
        heading = row(self.title, self.count)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, row(self.css, self.button, gap=2), gap=2))

    def show_selector(self, found: Named | None) -> None:
        self.setVisible(found is not None)
        if found:
            self.title.setText(found.title + ", in its frame" * bool(found.frame))
            self.title.setToolTip(plain_tip(found.frame) if found.frame else "")
            self.count.say(_count(found), "muted" if found.matches == found.wanted else "error")
            self.css.setText(found.css)
            self.css.setCursorPosition(0)
            self.css.setToolTip(plain_tip(found.css))


class SelectorsView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.element = SelectorRow("CSS selector", self.copy_element)
        self.group = SelectorRow("column selector", self.copy_group)
        self.setLayout(column(self.element, self.group, gap=4))
        session.selection_changed.connect(self._refresh)
        session.watch(lambda it: (id(it.table), it.columns), self._refresh)

    def copy_element(self) -> None:
        self._ask(lambda found: self._copy(found[:1], "Select an element first."))

    def copy_group(self) -> None:
        self._ask(lambda found: self._copy(found[1:], "Select a cell of the table first."))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if self.isVisible():
            self._ask(self._show, self)

    def _ask(self, then: Callable[[list[Named]], object], channel: object = None) -> None:
        workspace = self._session.workspace
        if not (nodes := workspace.document.selection.nodes):
            then([])
            return
        is_list = not template_of(workspace.draft.recipe).template
        table = workspace.document.chosen if is_list else None, workspace.draft.recipe.columns
        self._session.ask(queries.name_selection, nodes[0], *table, then=then, channel=channel)

    def _show(self, found: list[Named]) -> None:
        for view, one in zip((self.element, self.group), (*found, None, None), strict=False):
            view.show_selector(one)

    def _copy(self, found: list[Named], advice: str) -> None:
        if found:
            QGuiApplication.clipboard().setText(found[0].css)
        self._session.notified.emit(
            f"Copied {found[0].css} ({_count(found[0])})" if found else advice
        )


def _count(found: Named) -> str:
    count = counted(found.matches, "match", "matches")
    return count if found.matches == found.wanted else f"{count}, but {found.wanted:,} are meant"
