"""The Template panel. Table and overlay follow the editor; a click on the page edits for you."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy, QSplitter, QStackedWidget, QWidget

from core.recipes.recipe import Collecting, Recipe
from core.table.table import Table
from core.table.transforms import Arrangement, fit_columns
from core.templates.induction.interactive import Edit
from core.templates.syntax.ast import Template, walk
from core.templates.syntax.parser import parse_leniently
from core.wording import counted
from core.workspace.columns import apply_columns
from core.workspace.queries import templates as template_queries
from core.workspace.queries.templates import Preview, Proposal, template_of
from gui.window.session import Shown
from gui.window.template.clicks import Clicks
from gui.window.template.editor import Badge, Editor
from gui.window.template.recipes import EMPTY, Recipes
from gui.window.template.repair import RepairCard
from gui.window.template.scores import Scores
from gui.window.theme import SELECTION, series
from gui.window.widgets import (
    GAP,
    Vacancy,
    action,
    column,
    holding,
    label,
    named,
    row,
    set_role,
    tool_button,
)

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow
    from gui.window.structures.panel import StructuresPanel

ORIGIN = "template"
ADVICE = "Make a template from the detected list, or switch to Point and click a value."
NO_RECORDS = "No record matches. Check the first line: it names the element around one record."
_NOTHING = Preview(Table([], []))


class TemplatePanel(QWidget):
    uses_pointing = True

    def __init__(self, window: MainWindow, structures: StructuresPanel) -> None:
        super().__init__()
        self._window, self._session, self._structures = window, window.session, structures
        self.recipes = Recipes(window)
        self.preview = _NOTHING
        self._template = Template()  # the last that had no mistakes
        self._good = EMPTY  # and its recipe
        self._news = ""  # about the last change that was made for the user
        self._is_declined = False  # a repair, for this page
        self._is_adopting = False
        self._build()
        window.add_panel(self, "Template")
        tip = "Run a Python file whose functions the template names, as in {isbn:func:is_isbn}"
        window.menu("Tools").addAction(
            action(self, "Load Template F&unctions…", self._choose_functions, tip=tip)
        )
        self._connect()
        self._take_recipe()

    @property
    def recipe(self) -> Recipe:
        """What the table shows: the recipe as it last was without mistakes."""
        return replace(self._good, collect=self.recipes.current.collect)

    def set_collecting(self, collecting: Collecting) -> None:
        self.recipes.change(replace(self.recipes.current, collect=collecting))

    def set_columns(self, columns: Arrangement) -> None:
        if not self.editor.problems:
            self.recipes.change(apply_columns(self.recipes.current, columns))

    def adopt(self, table: Table) -> None:
        """Start a recipe that gives this table."""

        def start(taught: Edit) -> None:
            self._is_adopting = False
            self.recipes.start(
                Recipe(source=taught[0], columns=fit_columns((), table.enabled_columns))
            )
            self._news = taught[1]

        def fail(message: str) -> None:
            self._is_adopting = False
            self._complain(message)

        self._window.show_panel(self)
        self._is_adopting = True
        self._say("Writing the template…")
        self._session.ask(template_queries.from_table, table, then=start, failed=fail)

    def showEvent(self, event: QShowEvent) -> None:
        self._study_page()

    def _build(self) -> None:
        self.name = label(role="heading")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.scope = named(QComboBox(), "Records on a page")
        self.scope.addItem("All records", "all")
        self.scope.addItem("One record", "one")
        self.scope.setToolTip("A list has many records; a detail page has one")
        files = row(
            *map(tool_button, (self.recipes.new, self.recipes.opening, self.recipes.saving))
        )
        files.setSpacing(2)
        top = row(self.name, self.scope, files)
        top.setStretch(0, 1)
        self.editor, self.message = Editor(), label(wrap=True)
        self._from_list = tool_button(self._structures.make_template, True)
        self.clicks = Clicks(self._window, self.recipes)
        self.scores, self.repair = Scores(self._session), RepairCard()
        self._vacancy = Vacancy(self.scores, "crosshair", ADVICE)
        self._lower = QStackedWidget()
        self._lower.addWidget(self._vacancy)
        self._lower.addWidget(self.repair)
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(holding(column(self.editor, self.message, self._from_list)))
        halves.addWidget(self._lower)
        halves.setSizes([450, 550])
        self.setLayout(column(top, self.clicks, halves, margin=GAP))

    def _connect(self) -> None:
        self.editor.textChanged.connect(lambda: self._edit(template=self.editor.toPlainText()))
        self.editor.cursorPositionChanged.connect(self._light_line)
        self.scope.activated.connect(lambda: self._edit(records=self.scope.currentData()))
        self.recipes.changed.connect(self._take_recipe)
        self.recipes.opened.connect(lambda: self._window.show_panel(self))
        self.clicks.taught.connect(self._learn)
        self.clicks.failed.connect(self._complain)
        self.scores.line_chosen.connect(self.editor.go_to)
        self.repair.accepted.connect(self._accept)
        self.repair.declined.connect(self._decline)
        self._session.page_changed.connect(self._study_page)
        self._session.page_left.connect(self._leave_page)
        self._session.table_changed.connect(self._yield_marks)
        self._window.theme.changed.connect(self.editor.restyle)

    def _edit(self, **changes: Any) -> None:
        source = replace(self.recipes.work.source, **changes)
        self.recipes.change(replace(self.recipes.current, source=source))

    def _learn(self, taught: Edit) -> None:
        self.recipes.change(replace(self.recipes.current, source=taught[0]))
        self._news = taught[1]

    def _accept(self, recipe: Recipe) -> None:
        self._learn(
            (template_of(recipe), "Repaired. Undo in the editor brings the old template back.")
        )
        self.recipes.save()

    def _choose_functions(self) -> None:
        for path in self._window.ask_files("Run a file of functions", "Python (*.py)"):
            self.recipes.functions_file = path
            self._refresh()

    def _take_recipe(self) -> None:
        recipe, path = self.recipes.current, self.recipes.path
        self.editor.replace_text(template_of(recipe).template)
        self._from_list.setVisible(not template_of(recipe).template)
        self.scope.setCurrentIndex(self.scope.findData(template_of(recipe).records))
        unsaved = " •" if recipe != self.recipes.saved else ""
        self.name.setText((path.stem if path else "New recipe") + unsaved)
        template, problems = parse_leniently(template_of(recipe).template)
        self.editor.show_problems(problems)
        if problems:  # the last good result stays
            self._complain(str(problems[0]).replace("line", "Line", 1))
            self._propose(None)
            return
        self._news = (
            self._news if template_of(recipe).template == template_of(self._good).template else ""
        )
        self._template, self._good = template, recipe
        self.clicks.offer(template.names, template_of(recipe).records)
        self._refresh()

    @property
    def _has_table(self) -> bool:
        return self.isVisible() or self._session.shown.origin == ORIGIN

    def _study_page(self) -> None:
        self._refresh()
        if self.isVisible():
            self._session.ask(
                template_queries.vocabulary, then=partial(setattr, self.editor, "vocabulary")
            )

    def _refresh(self) -> None:
        if self._session.page is None:
            self._show(_NOTHING)
        elif self._has_table:
            work = replace(self.recipes.work, recipe=self._good)
            self._session.ask(
                template_queries.preview, work, then=self._show, failed=self._complain
            )

    def _show(self, preview: Preview) -> None:
        self.preview, lines = preview, self._template.lines
        colours = {each.name: series(at) for at, each in enumerate(preview.table.columns)}
        if lines and self._has_table:
            self._session.show_table(preview.table, ORIGIN)
            then = partial(self._session.draw_placed, "matches")
            self._session.ask(template_queries.marks, colours, SELECTION, then=then)
        elif self._session.shown.origin == ORIGIN:
            self._structures.show_table()
        badges = {
            line.number: Badge(
                colours.get(next(iter(line.names), ""), ""), preview.matched.get(line.number, 0)
            )
            for line in walk(lines)
        }
        self.editor.show_badges(badges if self._session.page else {}, colours)
        self.scores.show_records(preview.weakest_first)
        if preview.weakest_first:
            self._vacancy.fill()
        else:
            self._vacancy.vacate(NO_RECORDS if lines and self._session.page else ADVICE)
        self._light_line()
        self._judge(preview)

    def _judge(self, preview: Preview) -> None:
        """Say how it went and, if a saved recipe no longer suits its page, look for a repair."""
        moved = f"Found elsewhere than the template says: {', '.join(preview.refound)}."
        trouble = preview.warning or (moved if preview.refound else "")
        if trouble and template_of(self._good).expected and not self.recipes.is_edited:
            self._complain(trouble)
            if not self._is_declined:
                self._session.ask(template_queries.proposal, self.recipes.work, then=self._propose)
            return
        self._propose(None)
        if self.editor.problems or self._is_adopting:
            return
        if self._template.lines and self._session.page:
            self._say(f"{counted(len(preview.table.records), 'record')}. {self._news}")
        else:
            self._say("Open a page to try the template on." if self._template.lines else "")

    def _propose(self, proposal: Proposal | None) -> None:
        if proposal and not self.recipes.is_edited:
            self.repair.propose(proposal)
            self._lower.setCurrentWidget(self.repair)
        else:
            self._lower.setCurrentWidget(self._vacancy)

    def _decline(self) -> None:
        self._is_declined = True
        self._propose(None)

    def _leave_page(self) -> None:
        self._is_adopting = False
        self._is_declined, self._news = False, ""
        self._show(_NOTHING)

    def _light_line(self) -> None:
        badge, then = (
            self.editor.badges.get(self.editor.line_number),
            partial(self._session.draw_placed, "line"),
        )
        if badge and self._session.shown.origin == ORIGIN and not self.editor.problems:
            number, colour = self.editor.line_number, badge.colour or SELECTION
            self._session.ask(template_queries.line_marks, number, colour, then=then)
        else:
            then([])

    def _yield_marks(self, shown: Shown) -> None:
        if shown.origin != ORIGIN:
            for layer in ("matches", "line"):
                self._session.draw_placed(layer, [])

    def _say(self, text: str, role: str = "muted") -> None:
        self.message.setText(text[:400])
        self.message.setVisible(bool(text))
        if self.message.property("role") != role:
            set_role(self.message, role)

    def _complain(self, text: str) -> None:
        self._say(text, "error")
