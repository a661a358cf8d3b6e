"""The Structures panel. It asks the worker for the page's lists, and shows the chosen one."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QListWidgetItem, QWidget

from core.structures.detect import LIKE_CHOSEN
from core.structures.facts.model import PageFacts
from core.structures.signature import DetectedList
from core.workspace.draft import Draft
from core.workspace.queries import structures as queries
from core.workspace.queries.nodes import Selection
from core.workspace.queries.structures import Detected, PlotPoint
from core.workspace.state import LIST
from gui.window.recipes import RecipeCommands
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.structures.details import Details
from gui.window.structures.ranking import Ranking
from gui.window.theme import series
from gui.window.widgets import (
    GAP,
    EmptyState,
    Message,
    action,
    button,
    card,
    column,
    halves,
    label,
    row,
    tool_button,
)

ADVICE = "Open a page, and its lists and tables appear here."
NOTHING = "No list found. Switch to Point and click one item, or loosen the options below."
LOST = "The recipe's list is not on this page. The page may have changed."
_LARGE_PAGE = 1000  # nodes, from which the main list is shown before the others are found


class StructuresPanel(QWidget):
    def __init__(self, session: Session, shell: Shell, recipes: RecipeCommands) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._like: Selection | None = None
        self._within: Selection | None = None
        tip = "Find the list that the selected item belongs to"
        self.find_like = action(
            self, "Find Items &Like This", self._find_like, "copy-simple", "Ctrl+Shift+K", tip
        )
        shell.menu("Tools").addAction(self.find_like)
        self._build(recipes)
        shell.add_panel(self, "Structures", lambda _: self.offer.show())
        shell.theme.changed.connect(self._highlight)
        recipes.opened.connect(self._show_recipe)
        session.page_changed.connect(self._detect)
        session.page_left.connect(self._forget_page)
        session.selection_changed.connect(self._follow)
        session.watch(lambda it: (id(it.document.lists), not it.document.page), self._list)
        session.watch(lambda it: (id(it.document.lists), it.document.chosen), self._show_chosen)
        session.watch(lambda it: it.source is LIST and (id(it.table), it.columns), self._tint)
        self._forget_page()

    def showEvent(self, event: QShowEvent) -> None:
        self._workspace.prefer(LIST)

    def _build(self, recipes: RecipeCommands) -> None:
        self.ranking = Ranking()
        self.ranking.currentRowChanged.connect(self._choose)
        self.ranking.itemClicked.connect(self._bring_into_view)
        self.ranking.itemActivated.connect(self._bring_into_view)
        self._empty = EmptyState(self.ranking, "list-dashes", ADVICE)
        self.summary, self.problem, self.gaps = label(role="muted"), Message(), Message()
        tip = self.find_like.toolTip()
        self.like_button = button("Find items like this", self._find_like, "primary", tip)
        inspect = button("Inspect", self._shell.show_inspector)
        self.offer = card(row(self.like_button, None, inspect, margin=GAP))
        details = self.details = Details(self._session)
        details.outliers.itemChanged.connect(self._keep_outlier)
        details.outliers.currentRowChanged.connect(self._select_outlier)
        details.controls.changed.connect(self._detect)
        details.controls.within.toggled.connect(self._start_from_selection)
        details.currentChanged.connect(self._show_plot)
        details.picked.connect(self._pick)
        tools = row(self.summary, None, tool_button(recipes.make_template, True), recipes.saving)
        body = halves(self._empty, details, 40)
        self.setLayout(column(tools, self.problem, self.gaps, self.offer, body, margin=GAP))

    def _forget_page(self) -> None:
        self._like, self._within = self._session.document.lists.like, None
        self._follow(Selection(), self)

    def _show_recipe(self, draft: Draft) -> None:
        if isinstance(source := draft.recipe.source, DetectedList | PageFacts):
            self._shell.show_panel(self)
            if isinstance(source, DetectedList):
                self.details.controls.show_source(source)
            self._detect()

    def _detect(self) -> None:
        wishes = self.details.controls.settings, self._like, self._within
        pinned, show = self._workspace.pinned_lists, self._workspace.show_lists
        ask_all = partial(self._session.ask, queries.detect_lists, *wishes, pinned, then=show)
        document = self._session.document
        is_large = document.page is not None and document.page.nodes >= _LARGE_PAGE
        if not is_large or pinned or self._like or self._within or document.lists.structures:
            ask_all()
            return

        def show_main(found: Detected | None) -> None:
            if found:
                show(found)
            ask_all()

        channel = queries.detect_lists  # so that a later wish replaces this one
        self._session.ask(queries.detect_main_list, wishes[0], then=show_main, channel=channel)

    def _list(self) -> None:
        document, found = self._session.document, self._session.document.lists
        self.ranking.list(found.structures, document.chosen)
        self.summary.setText(_summarise(found))
        self.problem.complain(LOST if self._workspace.has_lost_list else "")
        advice = NOTHING if document.has_current_lists else "Looking for lists…"
        self._empty.show_content(found.structures, advice if document.page else ADVICE)
        self._show_plot()

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._workspace.choose_list(index)
            self._workspace.activate(LIST)

    def _show_chosen(self) -> None:
        document = self._session.document
        self.details.list_outliers(document.structure)
        self._highlight()
        if not document.structure:
            self.gaps.say("")
        if document.has_current_lists:
            chosen = document.chosen
            self._session.ask(queries.describe_list_gaps, chosen, then=self.gaps.say)
            self._session.draw_query("structures", queries.outline_list, chosen, series(chosen))

    def _tint(self) -> None:
        workspace, document = self._workspace, self._session.document
        if workspace.source is LIST and document.has_current_lists:
            colours = {
                part: series(workspace.position_of(spec))
                for spec in workspace.columns
                for part in spec.parts
                if spec.column.enabled and spec.column.type not in ("url", "image")
            }
            self._session.draw_query("fields", queries.tint_fields, document.chosen, colours)

    def _keep_outlier(self, _: QListWidgetItem) -> None:
        if chosen := self._session.document.structure:
            item, ticked = self.details.outliers.item, Qt.CheckState.Checked
            kept = (
                one for at, one in enumerate(chosen.outliers) if item(at).checkState() == ticked
            )
            self._workspace.keep_outliers({outlier.nodes[0] for outlier in kept})
            self._detect()

    def _select_outlier(self, index: int) -> None:
        document = self._session.document
        if document.structure and index >= 0 and document.has_current_lists:
            self._session.select(document.structure.outliers[index].nodes, self)

    def _bring_into_view(self) -> None:
        document = self._session.document
        if document.structure and document.has_current_lists:
            self._workspace.activate(LIST)
            self._session.select(document.structure.table.records[0].nodes, self)

    def _find_like(self) -> None:
        self._like, self._within = self._session.document.selection, None
        self._follow(self._like, self)
        self._shell.show_panel(self)
        self._workspace.activate(LIST)
        self._detect()

    def _start_from_selection(self, wanted: bool) -> None:
        self._within = self._session.document.selection if wanted else None
        self._detect()

    def _follow(self, selection: Selection, sender: object) -> None:
        self.find_like.setEnabled(bool(selection.nodes))
        with QSignalBlocker(switch := self.details.controls.within):
            switch.setChecked(self._within is not None)
        switch.setEnabled(switch.isChecked() or bool(selection.nodes))
        if not selection.nodes or sender not in (None, self._session):
            self.offer.hide()
        self._highlight()

    def _show_plot(self) -> None:
        if plot := self.details.plot:
            plot.plot([])
            if self._session.document.has_current_lists:
                self._highlight()
                self._session.ask(queries.plot_blocks, then=plot.plot)

    def _highlight(self) -> None:
        if plot := self.details.plot:
            plot.highlight(self._session.document.chosen, self._session.document.selection.lineage)

    def _pick(self, point: PlotPoint) -> None:
        self.ranking.setCurrentRow(point.structure)
        self._session.select(point.nodes, self)


def _summarise(found: Detected) -> str:
    structures = found.structures
    if found.like and not (structures and LIKE_CHOSEN in structures[0].reasons):
        return "Nothing else is like that item"
    if any(one.main or isinstance(one.source, PageFacts) for one in structures):
        return "Best first"
    return "This page has no main list" if structures else ""
