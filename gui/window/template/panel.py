"""The Template panel. Table and overlay follow the editor; a click on the page edits for you."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from core.templates.evidence.model import TemplateSource
from core.templates.induction.interactive import Edit
from core.templates.syntax.ast import walk
from core.templates.syntax.parser import parse, parse_leniently
from core.wording import counted
from core.workspace.draft import Draft, template_of
from core.workspace.queries import templates as queries
from core.workspace.queries.templates import Preview, Proposal
from core.workspace.state import TEMPLATE
from core.workspace.workspace import Workspace
from gui.window.recipes import RecipeCommands
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.template.clicks import Clicks
from gui.window.template.editor import Badge, Editor
from gui.window.template.repair import RepairCard
from gui.window.template.scores import Scores
from gui.window.theme import SELECTION, series
from gui.window.widgets import (
    GAP,
    EmptyState,
    Message,
    choice_box,
    column,
    halves,
    holding,
    label,
    row,
    tool_button,
)

ADVICE = "Make a template from the detected list, or switch to Point and click a value."
NO_RECORDS = "No record matches. Check the first line: it names the element around one record."


class TemplatePanel(QWidget):
    def __init__(self, session: Session, shell: Shell, recipes: RecipeCommands) -> None:
        super().__init__()
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._recipes = recipes
        self._news = "", ""  # about the last change that was made for the user, and its template
        self._is_declined = False  # a repair, for this page
        self._build()
        shell.add_panel(self, "Template", self.clicks.take)
        shell.theme.changed.connect(self.editor.restyle)
        recipes.opened.connect(self._come_forward)
        self.editor.cursorPositionChanged.connect(self._light_line)
        self.scope.activated.connect(lambda: self._edit(records=self.scope.currentData()))
        self.scores.line_chosen.connect(self.editor.go_to)
        self.repair.accepted.connect(self._accept)
        self.repair.declined.connect(self._decline)
        session.page_changed.connect(self._list_words)
        session.page_left.connect(self._forget_page)
        session.watch(lambda it: (it.template_plan, it.template_draft.saved), self._show_draft)
        session.watch(_inputs_of_preview, self._refresh)
        self.editor.textChanged.connect(lambda: self._edit(template=self.editor.toPlainText()))

    def showEvent(self, event: QShowEvent) -> None:
        workspace = self._workspace
        (workspace.activate if self._source.template else workspace.prefer)(TEMPLATE)
        self._list_words()

    @property
    def _source(self) -> TemplateSource:
        return template_of(self._workspace.template_draft.recipe)

    def _build(self) -> None:
        recipes, self.name = self._recipes, label(role="heading")
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        tip = "A list has many records; a detail page has one"
        self.scope = choice_box(
            "Records on a page", {"all": "All records", "one": "One record"}, tip
        )
        top = row(self.name, self.scope, row(recipes.new, recipes.opening, recipes.saving, gap=2))
        top.setStretch(0, 1)
        self.editor, self.message = Editor(), Message()
        self._from_list = tool_button(recipes.make_template, True)
        self.clicks = Clicks(self._session, self._shell, self._learn, self.message.complain)
        self.scores, self.repair = Scores(self._session), RepairCard()
        self._empty, self._lower = EmptyState(self.scores, "crosshair", ADVICE), QStackedWidget()
        self._lower.addWidget(self._empty)
        self._lower.addWidget(self.repair)
        upper = holding(column(self.editor, self.message, self._from_list))
        self.setLayout(column(top, self.clicks, halves(upper, self._lower, 45), margin=GAP))

    def _come_forward(self, draft: Draft, news: str) -> None:
        if draft is self._workspace.template_draft:
            self._news = news, self._source.template
            self._shell.show_panel(self)

    def _edit(self, **changes: Any) -> None:
        self._workspace.edit_template(replace(self._source, **changes))

    def _learn(self, edit: Edit) -> None:
        self._news = edit[1], edit[0].template
        self._workspace.edit_template(edit[0])

    def _accept(self, source: TemplateSource) -> None:
        self._learn((source, "Repaired. Undo in the editor brings the old template back."))
        self._recipes.save()

    def _decline(self) -> None:
        self._is_declined = True
        self._propose(None)

    def _list_words(self) -> None:
        if self.isVisible():
            self._session.ask(queries.list_words, then=partial(setattr, self.editor, "vocabulary"))

    def _show_draft(self) -> None:
        draft, source = self._workspace.template_draft, self._source
        self.editor.replace_text(source.template)
        self._from_list.setVisible(not source.template)
        self.scope.setCurrentIndex(self.scope.findData(source.records))
        self.name.setText(
            (draft.path.stem if draft.path else "New recipe") + " •" * (not draft.is_saved)
        )
        template, problems = parse_leniently(source.template)
        self.editor.show_problems(problems)
        if problems:  # the last good result stays
            self.message.complain(str(problems[0]).replace("line", "Line", 1))
            self._propose(None)
        else:
            self.clicks.offer(template.names, source.records)

    def _refresh(self) -> None:
        workspace = self._workspace
        if self._session.page and workspace.source is TEMPLATE and not workspace.held:
            failed = self.message.complain
            self._session.ask(queries.preview, workspace.plan, then=self._show, failed=failed)
        else:
            self._show(Preview())

    def _show(self, preview: Preview) -> None:
        self._workspace.show_preview(preview)
        source, is_tried = self._workspace.valid_template, bool(preview.table.columns)
        lines = parse(source.template).lines
        colours = {each.name: series(at) for at, each in enumerate(preview.table.columns)}
        if is_tried:
            outline = SELECTION if source.records == "all" else ""
            self._session.draw_query("matches", queries.outline_matches, colours, outline)
        badges = {
            line.number: Badge(
                colours.get(next(iter(line.names), ""), ""), preview.matched.get(line.number, 0)
            )
            for line in walk(lines)
        }
        self.editor.show_badges(badges if self._session.page else {}, colours)
        self.scores.show_records(preview.weakest_first)
        advice = NO_RECORDS if lines and self._session.page else ""
        self._empty.show_content(preview.weakest_first, advice)
        self._light_line()
        self._judge(preview, bool(lines))

    def _judge(self, preview: Preview, has_lines: bool) -> None:
        """Say how it went and, if a saved recipe no longer suits its page, look for a repair."""
        workspace = self._workspace
        moved = f"Found elsewhere than the template says: {', '.join(preview.refound)}."
        trouble = preview.warning or (moved if preview.refound else "")
        if trouble and self._source.expected and not workspace.template_draft.has_new_template:
            self.message.complain(trouble)
            if not self._is_declined:
                self._session.ask(queries.propose_repair, workspace.plan, then=self._propose)
            return
        self._propose(None)
        if self.editor.problems:
            return
        news = self._news[0] if self._news[1] == self._source.template else ""
        found = f"{counted(len(preview.table.records), 'record')}. {news}"
        text = found if self._session.page else "Open a page to try the template on."
        self.message.say(text if has_lines else "")

    def _propose(self, proposal: Proposal | None) -> None:
        if proposal and not self._workspace.template_draft.has_new_template:
            self.repair.propose(proposal)
            self._lower.setCurrentWidget(self.repair)
        else:
            self._lower.setCurrentWidget(self._empty)

    def _light_line(self) -> None:
        number = self.editor.line_number
        if (badge := self.editor.badges.get(number)) and not self.editor.problems:
            self._session.draw_query(
                "line", queries.outline_line, number, badge.colour or SELECTION
            )
        else:
            self._session.draw_anchored("line", [])

    def _forget_page(self) -> None:
        self._is_declined, self._news = False, ("", "")


def _inputs_of_preview(workspace: Workspace) -> object:
    """It is read again when a mistake is mended too, to take the complaint away."""
    draft = workspace.template_draft
    is_on_show = workspace.source is TEMPLATE and not workspace.held
    typed = draft, draft.recipe.source, draft.saved
    return is_on_show, workspace.document.page, workspace.functions_file, typed
