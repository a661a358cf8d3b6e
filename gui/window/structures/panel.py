"""The Structures panel. It asks the worker for the page's lists, and shows the chosen one."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QListWidgetItem, QSplitter, QWidget

from core.page.overlays import AnchoredShapes
from core.recipes.recipe import Recipe
from core.structures.detect import LIKE_CHOSEN, Structure
from core.structures.settings import Settings
from core.table.table import Table
from core.table.transforms import arrange
from core.workspace.queries import structures as structure_queries
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.nodes import Selected
from core.workspace.queries.structures import Detected, PlotPoint
from gui.window.records.panel import RecordsPanel
from gui.window.structures.details import Details
from gui.window.structures.ranking import Ranking
from gui.window.theme import series
from gui.window.widgets import (
    GAP,
    Vacancy,
    action,
    button,
    column,
    label,
    row,
    tool_button,
)

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

ORIGIN = "structures"
ADVICE = "Open a page, and its lists and tables appear here."
NOTHING = "No list found. Switch to Point and click one item, or loosen the options below."
_NO_TABLE = Table([], [])


class StructuresPanel(QWidget):
    uses_pointing = True

    def __init__(self, window: MainWindow, records: RecordsPanel) -> None:
        super().__init__()
        self._window, self._session, self._records = window, window.session, records
        self.found = Detected()
        self._settings = Settings()
        self._handles: dict[int, int] = {}  # they find the settings' nodes when the page changes
        self._is_current = False  # whether the node ids in `found` are those of the session's page
        self._has_fields = False  # whether the fields that are marked on the page are ours
        self._add_actions()
        self._build()
        window.add_panel(self, "Structures")
        self._session.analyst.warm_up(structure_queries.detected)
        self._session.page_changed.connect(self._page_changed)
        self._session.page_left.connect(self._clear)
        self._session.selection_changed.connect(self._follow)
        self._session.pointed.connect(self._offer)
        self._session.table_changed.connect(self._show_columns)
        records.rearranged.connect(self._show_columns)
        window.theme.changed.connect(self._highlight)

    @property
    def chosen(self) -> Structure | None:
        index = self.ranking.currentRow()
        return self.found.structures[index] if index >= 0 else None

    @property
    def recipe(self) -> Recipe | None:
        """The chosen list with the user's changes to its columns, to be found on other pages."""
        made = self._records.edits_of(ORIGIN).made
        return Recipe(source=self.chosen.source, columns=made) if self.chosen else None

    def show_table(self) -> None:
        """Put the chosen list in the Records panel."""
        chosen, page = self.chosen, self._session.page
        if chosen and page:  # its columns stay as the user has them on the site's other pages
            self._records.topics[ORIGIN] = urlsplit(page.url).netloc, _identity(chosen)
        self._session.show_table(chosen.table if chosen else _NO_TABLE, ORIGIN)

    def showEvent(self, event: QShowEvent) -> None:
        if self._session.shown.origin == "template":
            self.show_table()

    def _add_actions(self) -> None:
        tip = "Find the list that the selected item belongs to"
        self.find_like = action(
            self, "Find Items &Like This", self._find_like, "copy-simple", "Ctrl+Shift+K", tip
        )
        self.find_like.setEnabled(False)
        tip = "Turn the chosen list into a template, to save as a recipe"
        self.make_template = action(
            self, "&Make Template", self._make_template, "magic-wand", "Ctrl+M", tip
        )
        self.make_template.setIconText("Make template")
        self.make_template.setEnabled(False)
        self._window.menu("Tools").addActions([self.find_like, self.make_template])

    def _build(self) -> None:
        self.ranking = Ranking()
        self.ranking.currentRowChanged.connect(self._choose)
        self.ranking.itemClicked.connect(self._bring_into_view)
        self.ranking.itemActivated.connect(self._bring_into_view)
        self._vacancy = Vacancy(self.ranking, "list-dashes", ADVICE)
        self.summary = label(role="muted")
        self.like_button = button(
            "Find items like this", self._find_like, "primary", self.find_like.toolTip()
        )
        inspect = button(
            "Inspect", lambda: self._window.show_panel(self._window.parts["inspector"])
        )
        self.offer = QFrame()
        self.offer.hide()
        self.offer.setProperty("role", "card")
        self.offer.setLayout(row(self.like_button, None, inspect, margin=GAP))
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self._vacancy)
        halves.addWidget(self._build_details())
        halves.setSizes([400, 600])
        tools = row(self.summary, None, tool_button(self.make_template, with_text=True))
        self.setLayout(column(tools, self.offer, halves, margin=GAP))

    def _build_details(self) -> QWidget:
        details = self.details = Details()
        details.fill_rates.switched.connect(self._switch_column)
        details.outliers.itemChanged.connect(self._put_back)
        details.outliers.currentRowChanged.connect(self._select_outlier)
        details.controls.changed.connect(self._detect)
        details.controls.within.toggled.connect(self._start_from_selection)
        details.currentChanged.connect(self._show_plot)
        details.picked.connect(self._pick)
        return details

    def _page_changed(self, page: PageInfo) -> None:
        self._is_current = False
        if page.is_new:
            self._clear()
        self._detect()

    def _clear(self) -> None:
        self._settings, self._handles, self._is_current = Settings(), {}, False
        self.offer.hide()
        self._show(Detected())
        self._vacancy.vacate("Looking for lists…" if self._session.page else ADVICE)

    def _detect(self) -> None:
        self._settings = self.details.controls.applied_to(self._settings)
        handles = None if self._is_current else self._handles
        self._session.ask(structure_queries.detected, self._settings, handles, then=self._detected)

    def _detected(self, found: Detected) -> None:
        self._settings, self._handles, self._is_current = found.settings, found.handles, True
        self._show(found)

    def _show(self, found: Detected) -> None:
        structures, like = found.structures, found.settings.like
        wanted = self.chosen and like == self.found.settings.like and _identity(self.chosen)
        self.found = found
        same = (at for at, one in enumerate(structures) if _identity(one) == wanted)
        self.ranking.list(structures, next(same, 0))
        self.summary.setText(_summary(found))
        if structures:
            self._vacancy.fill()
        else:
            self._vacancy.vacate(NOTHING)
        self._offer_within()
        shown = self._session.shown
        is_free = shown.origin == ORIGIN or not shown.table.records
        self._show_chosen(is_free or (shown.origin == "template" and self.isVisible()))
        self._show_plot()

    def _offer_within(self) -> None:
        switch, is_on = self.details.controls.within, self._settings.within > 0
        with QSignalBlocker(switch):
            switch.setChecked(is_on)
        switch.setEnabled(is_on or bool(self._session.selection.nodes))

    def _choose(self) -> None:
        self._show_chosen(take_table=True)
        self._highlight()

    def _show_chosen(self, take_table: bool) -> None:
        if take_table:
            self.show_table()
        self.make_template.setEnabled(self.chosen is not None)
        self.details.list_outliers(
            self.chosen.outliers if self.chosen else [], self._settings.put_back
        )
        if self._is_current:
            colours = [series(index) for index in range(len(self.found.structures))]
            self._draw("structures", structure_queries.structure_marks, colours)

    def _show_columns(self) -> None:
        is_ours = self._session.shown.origin == ORIGIN
        arrangement = self._records.arrangement if is_ours else ()
        records = self._session.shown.table.records
        self.details.fill_rates.list(arrangement, records, self._records.colour_of)
        colours = {
            part: self._records.colour_of(choice)
            for choice in arrangement
            for part in choice.parts
            if choice.column.enabled and choice.column.type not in ("url", "image")
        }
        if self._is_current and (is_ours or self._has_fields):
            self._draw("fields", structure_queries.field_marks, colours)
        self._has_fields = is_ours

    def _draw(
        self, layer: str, function: Callable[..., list[AnchoredShapes]], colours: object
    ) -> None:
        then = partial(self._session.draw_placed, layer)
        self._session.ask(function, self.ranking.currentRow(), colours, then=then)

    def _switch_column(self, index: int, enabled: bool) -> None:
        if 0 <= index < len(self._records.arrangement):
            self._records.switch(index, enabled)

    def _put_back(self, item: QListWidgetItem) -> None:
        if self.chosen and self._is_current:
            first = self.chosen.outliers[self.details.outliers.row(item)].nodes[0]
            self._settings = replace(self._settings, put_back=self._settings.put_back ^ {first})
            self._detect()

    def _select_outlier(self, index: int) -> None:
        if self.chosen and index >= 0 and self._is_current:
            self._session.select(self.chosen.outliers[index].nodes, self)

    def _bring_into_view(self) -> None:
        if self.chosen and self._is_current:
            self.show_table()
            self._session.select(self.chosen.table.records[0].nodes, self)

    def _offer(self) -> None:
        collect = self._window.parts.get("collect")
        self.offer.setVisible(not (collect and collect.is_pointing))

    def _find_like(self) -> None:
        if node := self._selected_node():
            self._settings = replace(self._settings, like=node, within=0)
            self.offer.hide()
            self._window.show_panel(self)
            self.show_table()
            self._detect()

    def _start_from_selection(self, wanted: bool) -> None:
        self._settings = replace(self._settings, within=self._selected_node() if wanted else 0)
        self._detect()

    def _selected_node(self) -> int:
        """For the settings; 0 if there is none."""
        selection = self._session.selection
        self._handles = self._handles | dict.fromkeys(selection.nodes[:1], selection.handle)
        return selection.nodes[0] if selection.nodes else 0

    def _make_template(self) -> None:
        if self.chosen:
            table = arrange(self.chosen.table, self._records.edits_of(ORIGIN).made)
            self._window.parts["template"].adopt(table)

    def _follow(self, selection: Selected, origin: object) -> None:
        self.find_like.setEnabled(bool(selection.nodes))
        self._offer_within()
        if origin not in (None, self._session):
            self.offer.hide()
        self._highlight()

    def _show_plot(self) -> None:
        if plot := self.details.plot:
            plot.plot([])
            if self._is_current:
                self._highlight()
                self._session.ask(structure_queries.spots, then=plot.plot)

    def _highlight(self) -> None:
        if plot := self.details.plot:
            plot.highlight(self.ranking.currentRow(), self._session.selection.lineage)

    def _pick(self, spot: PlotPoint) -> None:
        self.ranking.setCurrentRow(spot.structure)
        self._session.select(spot.nodes, self)


def _summary(found: Detected) -> str:
    structures = found.structures
    if found.settings.like and not (structures and LIKE_CHOSEN in structures[0].reasons):
        return "Nothing else is like that item"
    if any(one.main for one in structures):
        return "Best first"
    return "This page has no main list" if structures else ""


def _identity(structure: Structure) -> tuple[object, ...]:
    """Equal for the same list when the page has changed, or on its next page."""
    first = structure.table.columns[:2]
    signature = structure.source.signature
    assert signature
    return signature.paths[0], signature.marks[:3], *(column.name for column in first)
