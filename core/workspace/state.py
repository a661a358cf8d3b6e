"""What the window holds, and what follows from it: whose table is on show, with which recipe."""

from collections.abc import Hashable
from enum import Enum, auto
from pathlib import Path

from msgspec.structs import replace

from core.jobs.collect.plan import Plan
from core.page.settings import BrowserSettings
from core.recipes.recipe import Recipe, Viewport
from core.recipes.steps import Inputs
from core.structures.facts.model import PageFacts
from core.structures.signature import DetectedList
from core.table.cleanup.run import Cleaned, Outcome, clean_columns, name_columns
from core.table.table import Table
from core.table.transforms import Arrangement, ColumnSpec, fit_columns
from core.workspace.cleaning import Cleaning, CleanupTask
from core.workspace.document import PageDocument
from core.workspace.draft import NO_TEMPLATE, Draft, template_of
from core.workspace.queries.structures import identify
from core.workspace.run import Run, find_detail_links
from core.workspace.start import Start
from core.workspace.tab import TabState


class ActiveSource(Enum):
    LIST = "Detected list"
    TEMPLATE = "Template"
    COLLECTED = "Collected rows"


class Activity(Enum):
    IDLE = auto()
    CHOOSING_PAGER = auto()
    CHOOSING_DETAILS = auto()
    CHOOSING_LINK = auto()
    STEPPING = auto()  # recording steps, or testing them
    COLLECTING = auto()


LIST, TEMPLATE, COLLECTED = ActiveSource
NO_TABLE = Table([], [])


class WorkspaceState:
    def __init__(self) -> None:
        self.tab = TabState()  # in front
        self.activity = Activity.IDLE
        self.viewport = Viewport()
        self.settings = BrowserSettings()
        self.functions_file: Path | None = None  # never stored: opening a recipe runs no code
        self.hidden_layers: set[str] = set()
        self.template_draft = Draft(Recipe(source=NO_TEMPLATE))
        self.valid_template = NO_TEMPLATE  # as it last was without mistakes
        self.replaced: Draft | None = None  # unsaved work that gave way to another recipe
        self.run: Run | None = None
        self.run_tab: TabState | None = None  # where it is going, or last went
        self._list_draft = Draft(Recipe())
        self._lists: dict[tuple[str, Hashable], Draft] = {}  # by site, and by list
        self._starts: list[Start] = []  # the one used last comes last
        self._preferred = LIST
        self._cleaning = Cleaning()

    @property
    def document(self) -> PageDocument:
        return self.tab.document

    @property
    def held(self) -> Run | None:
        return self.tab.held

    @property
    def busy_tab(self) -> TabState | None:
        """The one that a run is driving."""
        return self.run_tab if self.activity is Activity.COLLECTING else None

    @property
    def is_choosing(self) -> bool:
        return self.activity in (
            Activity.CHOOSING_PAGER,
            Activity.CHOOSING_DETAILS,
            Activity.CHOOSING_LINK,
        )

    @property
    def source(self) -> ActiveSource:
        if self.held and self.held is self.run:
            return COLLECTED
        has_template = template_of(self.template_draft.recipe).template.strip()
        return self._preferred if has_template else LIST

    @property
    def source_name(self) -> str:
        is_facts = self.source is LIST and isinstance(self.draft.recipe.source, PageFacts)
        return "This page" if is_facts else self.source.value

    @property
    def draft(self) -> Draft:
        if self.held:
            return self.held.draft
        return self.template_draft if self.source is TEMPLATE else self._list_draft

    @property
    def planned_draft(self) -> Draft:
        """With steps or inputs, that of the list that they lead to, wherever that is."""
        start = self.tab.start
        is_led = start and start.is_set and self.source is LIST and not self.held
        return start.draft if start and is_led else self.draft

    @property
    def plan(self) -> Plan:
        """What gives the table on show. Save, Collect and Copy as Command all take this one."""
        if self.held:
            return self.held.plan
        recipe, page = self.planned_draft.recipe, self.document.page
        source = self.valid_template if self.source is TEMPLATE else recipe.source
        url = page.url if page else recipe.url
        setting = {"viewport": self.viewport, "language": self.settings.locale}
        recipe = replace(recipe, url=url, source=source, steps=(), inputs=Inputs(), **setting)
        if (start := self.tab.start) and start.is_set:
            recipe = start.apply(recipe)
        return Plan(recipe, str(self.functions_file or ""))

    @property
    def template_plan(self) -> Plan:
        """The template as it is typed, whichever table is on show."""
        return Plan(self.template_draft.recipe, str(self.functions_file or ""))

    @property
    def table(self) -> Table:
        """As its source gives it; `cleaned` and `columns` have the user's edits."""
        if self.held:
            return self.held.table
        if self.source is TEMPLATE:
            return self.document.preview.table
        return self.document.structure.table if self.document.structure else NO_TABLE

    @property
    def columns(self) -> Arrangement:
        recipe = self.draft.recipe
        return fit_columns(recipe.columns, clean_columns(self.table.columns, recipe.cleanup))

    @property
    def cleaning(self) -> Cleaning:
        draft, owner = self.draft, self.held or self.document
        steps = draft.recipe.cleanup
        self._cleaning.want(CleanupTask(owner, self.table, steps, self.language, draft.files))
        return self._cleaning

    @property
    def cleaned(self) -> Cleaned:
        """For a moment after an edit, a large table has only its first rows here."""
        return self.cleaning.result

    @property
    def outcomes(self) -> list[Outcome]:
        """Of the clean-up steps, in words with the names that columns have now."""
        name = name_columns(self.draft.recipe.columns)
        pairs = zip(self.draft.recipe.cleanup, self.cleaned.outcomes, strict=True)
        return [
            replace(one, step=step.describe(name), missing=name(one.missing)) for step, one in pairs
        ]

    @property
    def taken_names(self) -> frozenset[str]:
        """Of all fields and columns, also those that this table lacks."""
        specs = (*self.draft.recipe.columns, *self.columns)
        return frozenset(name for spec in specs for name in (spec.column.name, *spec.parts))

    @property
    def language(self) -> str:
        page = self.document.page
        return self.held.language if self.held else page.language if page else ""

    @property
    def pinned_lists(self) -> list[DetectedList | PageFacts]:
        """The lists of this site that a recipe describes; the one used last comes last.

        Every page has some facts, so a recipe for those counts only on its own page.
        """
        drafts = (draft for (site, _), draft in self._lists.items() if site == self.document.site)
        url = self.document.page.url if self.document.page else ""
        return [
            source
            for recipe in (draft.recipe for draft in drafts if draft.is_pinned)
            if isinstance(source := recipe.source, DetectedList)
            or (isinstance(source, PageFacts) and recipe.url in ("", url))
        ]

    @property
    def has_lost_list(self) -> bool:
        """Whether this is the page of a saved recipe, and lacks that recipe's list."""
        page, lists = self.document.page, self.document.lists
        recipes = (draft.saved for draft in self._lists.values() if draft.saved)
        here = (one for one in recipes if page and one.url == page.url and not one.has_start)
        wanted = {identify(one.source) for one in here}
        found = {None, *(identify(one.source) for one in lists.structures)}
        return self.document.has_current_lists and not wanted <= found

    @property
    def detail_links(self) -> dict[str, tuple[str, str]]:
        return find_detail_links(self.table, self.columns)

    def position_of(self, spec: ColumnSpec) -> int:
        """Among the source's fields. It decides the column's colour, wherever that is moved."""
        names = [column.name for column in self.table.columns]
        names += [column.name for column in self.cleaned.table.columns if column.name not in names]
        return next(names.index(part) for part in spec.parts if part in names)

    def shows_layer(self, layer: str) -> bool:
        owner = {"fields": LIST, "matches": TEMPLATE, "line": TEMPLATE}.get(layer)
        is_about_list = owner is not None or layer == "structures"
        if is_about_list and self.activity is Activity.CHOOSING_DETAILS:
            return False
        if layer == "details":
            return self.activity is Activity.CHOOSING_DETAILS
        return layer not in self.hidden_layers and owner in (None, self.source)
