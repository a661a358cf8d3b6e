"""The Inspector: what the selected node is, whether it can be seen, and a search for nodes."""

import html

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QScrollArea, QSizePolicy, QWidget

from core.page.overlays import AnchoredShapes
from core.text.inspection import Details
from core.wording import counted
from core.workspace.queries import nodes as queries
from core.workspace.queries.nodes import Selection
from gui.window.inspector.scripts import add_script_entries
from gui.window.inspector.selectors import SelectorsView
from gui.window.inspector.tree import DomTreeView
from gui.window.record_data import RecordDataView
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.theme import colour, series
from gui.window.views import add_row, flat_tree
from gui.window.widgets import (
    GAP,
    EmptyState,
    Message,
    action,
    button,
    card,
    column,
    halves,
    holding,
    label,
    named,
    plain_tip,
    row,
    search_box,
    tabs_over,
)

CRUMBS = 4
ADVICE = "Switch to Point and click anything on the page, or choose it above."


class Inspector(QWidget):
    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._shell = session, shell
        self.details: Details | None = None
        self._matches: list[int] = []
        self._position = -1

        self.query = search_box("Search by text, CSS or XPath")
        self.found = Message()
        typing = QTimer(self, singleShot=True, interval=150)
        typing.timeout.connect(self._search)
        self.query.textChanged.connect(lambda: typing.start())
        self.query.returnPressed.connect(lambda: self._visit(1))
        steps = (
            action(self, "Previous match", lambda: self._visit(-1), "caret-up"),
            action(self, "Next match", lambda: self._visit(1), "caret-down"),
        )
        self.tree = DomTreeView(session)
        self.selectors = selectors = SelectorsView(session)
        self._empty = EmptyState(self._build_details(), "crosshair", ADVICE)
        parts = halves(self.tree, self._empty, 46)
        layout = column(row(self.query, *steps), self.found, parts, margin=GAP)
        layout.setStretchFactor(parts, 1)
        self.setLayout(layout)

        shell.add_panel(self, "Inspector")
        shell.menu("Edit").addActions(
            [
                action(self, "&Search for Nodes", self._enter_search, keys="Ctrl+Shift+F"),
                action(self, "Go to the &DOM Tree", self._enter_tree, keys="Ctrl+Shift+D"),
                action(self, "Copy CSS Se&lector", selectors.copy_element, keys="Ctrl+Shift+C"),
                action(self, "Copy Colu&mn Selector", selectors.copy_group, keys="Ctrl+Shift+M"),
                action(self, "Copy &XPath", self._copy_xpath, keys="Ctrl+Shift+X"),
            ]
        )
        add_script_entries(self, session, shell)
        self._session.selection_changed.connect(self._follow)
        self._session.page_changed.connect(self._search)
        shell.theme.changed.connect(lambda: self._follow(self._session.document.selection))
        self._session.page_left.connect(lambda: self._follow(Selection()))

    def _build_details(self) -> QWidget:
        self.trail = named(QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText), "Breadcrumb")
        self.trail.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.trail.linkActivated.connect(lambda number: self._session.select((int(number),), self))
        self.state, self.reason, self.size_label = Message(), Message(), label(role="muted")
        self.state.setWordWrap(False)
        state = card(column(row(self.state, None, self.size_label), self.reason, margin=GAP))
        self.text = named(QPlainTextEdit(readOnly=True, placeholderText="No text"), "Text")
        self.attributes = flat_tree("Attributes", "Attribute", "Value")
        self.copy_xpath = button("Copy XPath", self._copy_xpath, "link")
        self.data = RecordDataView(self._session)
        bar, pages = tabs_over("Show its", {"Text": self.text, "Attributes": self.attributes})
        pages.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        pages.setMinimumHeight(64)
        content = column(row(bar, None, self.copy_xpath), pages, gap=2)
        layout = column(self.trail, state, self.selectors, content, self.data, gap=6)
        layout.setStretchFactor(content, 1)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(holding(layout))
        return scroller

    def _follow(self, selection: Selection) -> None:
        if selection.nodes:
            self._session.ask(queries.inspect, selection.nodes[0], then=self._show)
        else:
            self.details = None
            self._empty.show_content(False)

    def _show(self, details: Details) -> None:
        self.details = details
        *above, (_, name) = details.trail or [(0, "document")]
        style = f"text-decoration: none; color: {colour('accent').name()}"
        links = [
            f'<a href="{number}" style="{style}">{html.escape(step)}</a>'
            for number, step in above[-CRUMBS:]
        ]
        self.trail.setText(
            " › ".join([*["…"][: len(above) > CRUMBS], *links, f"<b>{html.escape(name)}</b>"])
        )
        why, box = details.why, details.box
        self.state.say(details.state.capitalize(), "error" if why else "good")
        cause = f"Cause: {details.culprit}, {why.property}" if why else ""
        self.reason.say(f"{why.reason.capitalize()} ({why.category}).\n{cause}" if why else "")
        size = f"{box.width:.0f} × {box.height:.0f} at {box.left:.0f}, {box.top:.0f}" if box else ""
        self.size_label.setText(size or "No box")
        self.text.setPlainText(details.text)
        self.attributes.clear()
        for pair in details.attributes.items():
            add_row(self.attributes, pair)
        self.copy_xpath.setToolTip(plain_tip(details.xpath))
        self._empty.show_content(True)

    def _copy_xpath(self) -> None:
        if self.details:
            QGuiApplication.clipboard().setText(self.details.xpath)
            self._session.notified.emit(f"Copied {self.details.xpath}")

    def _enter_tree(self) -> None:
        self._shell.show_panel(self)
        self.tree.setFocus()

    def _enter_search(self) -> None:
        self._shell.show_panel(self)
        self.query.setFocus()

    def _search(self) -> None:
        query = self.query.text().strip()
        self._matches = []
        if query:
            self._session.ask(
                queries.search, query, series(1), then=self._list, failed=self._refuse
            )
        else:
            self._refuse("")

    def _list(self, result: tuple[str, list[int], list[AnchoredShapes]]) -> None:
        kind, self._matches, overlays = result
        self._position = -1
        advice = " Enter goes to the next." if self._matches else ""
        self.found.say(
            f"{counted(len(self._matches), 'match', 'matches')}, read as {kind}.{advice}"
        )
        self._session.draw_anchored("search", overlays if self.query.text().strip() else [])

    def _refuse(self, message: str) -> None:
        self.found.complain(message)
        self._session.draw_anchored("search", [])

    def _visit(self, step: int) -> None:
        if self._matches:
            self._position = (self._position + step) % len(self._matches)
            self.found.say(f"Match {self._position + 1:,} of {len(self._matches):,}")
            self._session.select((self._matches[self._position],), self)
