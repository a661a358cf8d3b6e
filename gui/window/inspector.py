"""The Inspector: what the selected node is, whether it can be seen, and a search for nodes."""

from __future__ import annotations

import html
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QLabel, QPlainTextEdit, QTreeWidget, QTreeWidgetItem, QWidget

from core.page.overlays import AnchoredShapes
from core.text.inspection import Details
from core.wording import counted
from core.workspace.queries import nodes as node_queries
from core.workspace.queries.nodes import Selected
from gui.window.theme import colour, series
from gui.window.widgets import (
    GAP,
    Vacancy,
    action,
    button,
    column,
    holding,
    label,
    named,
    plain_tip,
    row,
    search_box,
    set_role,
    tool_button,
)

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

CRUMBS = 7
ADVICE = "Switch to Point and click anything on the page, or search for it above."


class Inspector(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._session = window, window.session
        self.details: Details | None = None
        self._matches: list[int] = []
        self._position = -1

        self.query = search_box("Search by text, CSS or XPath")
        self.found = label(role="muted", wrap=True)
        self.found.hide()
        typing = QTimer(self, singleShot=True, interval=150)
        typing.timeout.connect(self._search)
        self.query.textChanged.connect(lambda: typing.start())
        self.query.returnPressed.connect(lambda: self._visit(1))
        steps = (
            action(self, "Previous match", lambda: self._visit(-1), "caret-up"),
            action(self, "Next match", lambda: self._visit(1), "caret-down"),
        )
        self._vacancy = Vacancy(self._build_details(), "crosshair", ADVICE)
        self.setLayout(
            column(row(self.query, *map(tool_button, steps)), self.found, self._vacancy, margin=GAP)
        )

        window.add_panel(self, "Inspector")
        window.menu("Edit").addActions(
            [
                action(self, "&Search for Nodes", self._enter_search, keys="Ctrl+Shift+F"),
                action(self, "Copy CSS Se&lector", lambda: self._copy("css"), keys="Ctrl+Shift+C"),
                action(self, "Copy &XPath", lambda: self._copy("xpath"), keys="Ctrl+Shift+X"),
            ]
        )
        self._session.selection_changed.connect(self._follow)
        self._session.page_changed.connect(self._search)
        window.theme.changed.connect(lambda: self._follow(self._session.selection))
        self._session.page_left.connect(lambda: self._follow(Selected()))
        self._session.pointed.connect(self._come_forward)

    def _build_details(self) -> QWidget:
        self.trail = named(QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText), "Breadcrumb")
        self.trail.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.trail.linkActivated.connect(lambda number: self._session.select((int(number),), self))
        self.state, self.reason = label(role="heading"), label(role="muted", wrap=True)
        self.size_label = label(role="muted")
        card = QFrame()
        card.setProperty("role", "card")
        card.setLayout(column(row(self.state, None, self.size_label), self.reason, margin=10))
        self.text = named(QPlainTextEdit(readOnly=True, placeholderText="No text"), "Text")
        self.text.setMaximumHeight(110)
        self.attributes = named(QTreeWidget(), "Attributes")
        self.attributes.setRootIsDecorated(False)
        self.attributes.setHeaderLabels(["Attribute", "Value"])
        self.copy_css = button("Copy CSS selector", lambda: self._copy("css"))
        self.copy_xpath = button("Copy XPath", lambda: self._copy("xpath"))
        return holding(
            column(
                self.trail, card, self.text, self.attributes, row(self.copy_css, self.copy_xpath)
            )
        )

    def _come_forward(self) -> None:
        """Unless the panel in front has a use of its own for pointing."""
        if not getattr(self._window.panels.currentWidget(), "uses_pointing", False):
            self._window.show_panel(self)

    def _follow(self, selection: Selected) -> None:
        if selection.nodes:
            self._session.ask(node_queries.details, selection.nodes[0], then=self._show)
        else:
            self.details = None
            self._vacancy.vacate()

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
        self.state.setText(details.state.capitalize())
        set_role(self.state, "error" if details.why else "good")
        self.reason.setVisible(details.why is not None)
        if why := details.why:
            cause = f"Cause: {details.culprit}, {why.property}"
            self.reason.setText(f"{why.reason.capitalize()} ({why.category}).\n{cause}")
        box = details.box
        place = (
            f"{box.width:.0f} × {box.height:.0f} at {box.left:.0f}, {box.top:.0f}"
            if box
            else "No box"
        )
        self.size_label.setText(place)
        self.text.setPlainText(details.text)
        self.attributes.clear()
        for attribute, value in details.attributes.items():
            item = QTreeWidgetItem(self.attributes, [attribute, " ".join(value[:300].split())])
            item.setToolTip(1, plain_tip(value))
        self.copy_css.setToolTip(plain_tip(details.css))
        self.copy_xpath.setToolTip(plain_tip(details.xpath))
        self._vacancy.fill()

    def _copy(self, kind: str) -> None:
        if self.details:
            QGuiApplication.clipboard().setText(path := getattr(self.details, kind))
            self._session.notified.emit(f"Copied {path}")

    def _enter_search(self) -> None:
        self._window.show_panel(self)
        self.query.setFocus()

    def _search(self) -> None:
        query = self.query.text().strip()
        self.found.setVisible(bool(query))
        self._matches = []
        if query:
            self._session.ask(
                node_queries.searched, query, series(1), then=self._list, failed=self._refuse
            )
        else:
            self._session.draw_placed("search", [])

    def _list(self, result: tuple[str, list[int], list[AnchoredShapes]]) -> None:
        kind, self._matches, marks = result
        self._position = -1
        set_role(self.found, "muted")
        advice = " Enter goes to the next." if self._matches else ""
        self.found.setText(
            f"{counted(len(self._matches), 'match', 'matches')}, read as {kind}.{advice}"
        )
        self._session.draw_placed("search", marks if self.query.text().strip() else [])

    def _refuse(self, message: str) -> None:
        set_role(self.found, "error")
        self.found.setText(message)
        self._session.draw_placed("search", [])

    def _visit(self, step: int) -> None:
        if self._matches:
            self._position = (self._position + step) % len(self._matches)
            self.found.setText(f"Match {self._position + 1:,} of {len(self._matches):,}")
            self._session.select((self._matches[self._position],), self)
