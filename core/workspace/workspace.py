"""The window's model: every change that the user, a page or a run makes to its state."""

from collections.abc import Callable
from copy import copy
from pathlib import Path

from msgspec.structs import replace

from core.jobs.downloads.folder import DownloadFolder
from core.page.settings import BrowserSettings
from core.recipes.recipe import Collecting, Recipe, Viewport
from core.recipes.steps import Inputs
from core.structures.settings import Settings
from core.structures.signature import DetectedList, describe_kept
from core.table.cleanup.run import Cleaned, Cleanup
from core.table.table import Record, Table
from core.table.transforms import Arrangement, ColumnSpec, arrange, switch_column
from core.templates.evidence.model import TemplateSource
from core.templates.syntax.parser import parse_leniently
from core.workspace.cleaning import CleanupTask
from core.workspace.document import PageDocument, site_of
from core.workspace.draft import Draft, template_of
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.nodes import Selection
from core.workspace.queries.structures import Detected, identify
from core.workspace.queries.templates import Preview
from core.workspace.run import Run, RunPage
from core.workspace.start import Start, Steps, place_of
from core.workspace.state import (
    COLLECTED,
    LIST,
    NO_TABLE,
    TEMPLATE,
    ActiveSource,
    Activity,
    WorkspaceState,
)
from core.workspace.tab import TabState


class Workspace(WorkspaceState):
    """Each method calls `on_change` once the state is consistent again."""

    def __init__(self, on_change: Callable[[], object] = lambda: None) -> None:
        super().__init__()
        self._on_change = on_change

    def activate(self, source: ActiveSource) -> None:
        """The rows of a run stay on show while it is set up or going."""
        if source is not COLLECTED:
            self._preferred = source
        if self.activity is not Activity.CHOOSING_DETAILS and self.tab is not self.busy_tab:
            self.tab.held = self.run if source is COLLECTED else None
        self._on_change()

    def prefer(self, source: ActiveSource) -> None:
        """As `activate`, but collected rows stay on show."""
        self._preferred = source
        self._on_change()

    def leave_run(self) -> None:
        self.activate(self._preferred)

    def set_viewport(self, viewport: Viewport) -> None:
        self.viewport = viewport
        self._on_change()

    def set_settings(self, settings: BrowserSettings) -> None:
        self.settings = settings
        self._on_change()

    def switch_layer(self, layer: str) -> None:
        self.hidden_layers ^= {layer}
        self._on_change()

    def load_functions(self, path: Path) -> None:
        self.functions_file = path
        if run := self.run:  # which may have failed for lack of them
            run.started_with = replace(run.started_with, functions=str(path))
        self._on_change()

    # The page.

    def show_tab(self, tab: TabState) -> None:
        """Detail fields may be chosen in any tab, so their list goes along."""
        if self.activity is Activity.CHOOSING_DETAILS:
            held, self.tab.held = self.tab.held, self.run if self.source is COLLECTED else None
            tab.held = held
        elif tab.held is not self.run:
            tab.held = None
        self.tab = tab
        self.choose_list(tab.document.chosen)

    def leave_page(self, tab: TabState | None = None) -> None:
        (tab or self.tab).document = PageDocument()
        self._on_change()

    def go_elsewhere(self) -> None:
        """The next page is the user's, though the one that a run left may not have come yet."""
        self.tab.is_catching_up = False
        if self.run and self.run_tab is self.tab and self.run.page is RunPage.AWAITED:
            self.run.page = RunPage.OTHER

    def show_page(self, page: PageInfo) -> None:
        if page.is_new:
            self.tab.document = PageDocument()
        elif self.source is not TEMPLATE:
            self.document.preview = Preview()
        self.document.page, self.document.selection = page, Selection(page.kept)
        if self.activity is Activity.STEPPING and self.tab.start:
            self.tab.start.places.add(place_of(page.url))
        elif page.is_new and not (
            self.run and self.held is self.run and self.run.page is RunPage.AWAITED
        ):
            self.tab.start = next((s for s in reversed(self._starts) if s.covers(page.url)), None)
        was_catching_up, self.tab.is_catching_up = self.tab.is_catching_up, False
        if self.run_tab is not self.tab:
            if page.is_new and self.run and not was_catching_up:
                self.leave_run()
        elif (run := self.run) and self.activity is not Activity.COLLECTING:
            if run.page is RunPage.AWAITED:
                run.page = RunPage.AS_LEFT
            elif page.is_new and run.page is not RunPage.LOGIN:
                run.page = RunPage.OTHER
                self.leave_run()
        self._on_change()

    def show_lists(self, found: Detected) -> None:
        """The chosen list stays so while its page changes. A new page starts on a pinned one."""
        before = self.document.lists
        wanted = [self._list_draft.recipe.source] if before.structures else self.pinned_lists
        keys = [identify(one.source) for one in found.structures]
        same = (keys.index(key) for key in map(identify, reversed(wanted)) if key in keys)
        self.document.lists = found
        self.choose_list(next(same, 0) if found.like == before.like else 0)

    def choose_list(self, index: int) -> None:
        """It gets the edits that were made to it on any page of the site."""
        self.document.chosen, site = index, self.document.site
        if (chosen := self.document.structure) and self.activity is not Activity.CHOOSING_DETAILS:
            # A recipe that names no list is for the site's main one.
            unnamed = self._lists.pop((site, None), None) if chosen.main else None
            key = site, identify(chosen.source)
            draft = unnamed or self._lists.pop(key, None) or Draft(Recipe())
            draft.recipe = replace(draft.recipe, source=chosen.source)
            self._list_draft = self._lists[key] = draft
            self._aim_start()
        self._on_change()

    def show_preview(self, preview: Preview) -> None:
        self.document.preview = preview
        self._on_change()

    # The recipe.

    def open_draft(self, draft: Draft) -> None:
        """Work on another recipe. What it replaces, if unsaved, can be opened again."""
        old: Draft | None
        if draft.recipe.url:
            known = self.tab.start
            is_reviewed = bool(known and known.is_reviewed and known.steps == draft.recipe.steps)
            self._take_start(Start.of(draft.recipe, draft, is_reviewed))
        if isinstance(source := draft.recipe.source, TemplateSource):
            old, self.template_draft = self.template_draft, draft
            self.document.preview = Preview()
            self._check_template()
        else:
            key = site_of(draft.recipe.url) or self.document.site, identify(source)
            old, draft.is_pinned = self._lists.pop(key, None), True
            self._list_draft = self._lists[key] = draft
            self.document.lists = Detected()
        if old and not old.is_saved:
            self.replaced = old
        elif draft is self.replaced:
            self.replaced = None
        self.activate(TEMPLATE if draft is self.template_draft else LIST)

    def edit_template(self, source: TemplateSource) -> None:
        draft = self.template_draft
        if source != draft.recipe.source:
            self._detach_run(copy(draft))
            draft.recipe = replace(draft.recipe, source=source)
            self._check_template()
            self.activate(TEMPLATE)

    def keep_outliers(self, first_nodes: set[int]) -> None:
        """Of the chosen list's outliers, these are records: here, and on the site's other pages."""
        if (chosen := self.document.structure) and isinstance(chosen.source, DetectedList):
            kept = describe_kept(chosen.outliers, Settings(put_back=frozenset(first_nodes)))
            source = replace(chosen.source, kept=kept)
            self._list_draft.recipe = replace(self._list_draft.recipe, source=source)
            self._list_draft.is_pinned = True
            self.activate(LIST)

    def set_columns(self, columns: Arrangement) -> None:
        if columns != (before := self.columns):
            self._edit_columns(lambda draft: draft.edit_columns(before, columns))

    def switch_column(self, index: int, enabled: bool) -> None:
        if 0 <= index < len(columns := self.columns):
            self.set_columns(switch_column(columns, index, enabled))

    def set_cleanup(self, steps: Cleanup, instead_of: Draft | None = None) -> None:
        """`instead_of` is a copy of the draft; this takes the place of the edits since then."""
        if instead_of:
            self.draft.restore(instead_of)
        if steps != self.draft.recipe.cleanup:
            self.draft.edit_cleanup(self.columns, self.table, steps)
        self._on_change()

    def show_cleaned(self, task: CleanupTask, result: Cleaned) -> None:
        self.cleaning.take(task, result)
        self._on_change()

    def set_files(self, draft: Draft, folder: DownloadFolder) -> None:
        draft.files = folder
        self._on_change()

    def undo(self) -> None:
        self._edit_columns(Draft.undo)

    def redo(self) -> None:
        self._edit_columns(Draft.redo)

    def set_collecting(self, how: Collecting) -> None:
        self.draft.recipe = replace(self.draft.recipe, collect=how)
        if run := self.held:
            run.started_with = replace(run.plan, recipe=replace(run.plan.recipe, collect=how))
        self._on_change()

    def edit_start(
        self, steps: Steps | None = None, inputs: Inputs | None = None, url: str | None = None
    ) -> None:
        """What is not given stays. A start that had nothing in it begins at the page on show."""
        start, page = self.tab.start, self.document.page
        if not start or not (start.is_set or self.activity is Activity.STEPPING):
            start = self._take_start(Start(page.url if page else ""))
            self._aim_start()
        start.edit(steps, inputs, url)
        start.write_to(self.template_draft if self.source is TEMPLATE else start.draft)
        self.leave_run()

    def _take_start(self, start: Start) -> Start:
        self._starts = [*(one for one in self._starts if one.url != start.url), start]
        self.tab.start = start
        return start

    def _aim_start(self) -> None:
        """At the list on show."""
        start, page, chosen = self.tab.start, self.document.page, self.document.structure
        if start and page and chosen and start.may_lead_to(chosen.source, page.url):
            start.draft = self._list_draft
            if start.is_set:
                start.write_to(start.draft)

    def mark_saved(self, draft: Draft, recipe: Recipe, path: Path, is_current: bool = True) -> None:
        """`is_current` unless the draft has been edited since that recipe was taken from it."""
        draft.path, draft.saved, draft.is_pinned = path, recipe, True
        if is_current:
            draft.recipe = recipe
        self._check_template()
        self._on_change()

    def _edit_columns(self, edit: Callable[[Draft], None]) -> None:
        draft, before = self.draft, copy(self.draft)
        edit(draft)
        if self.source is TEMPLATE and not self.held and (names := draft.rename_fields()):
            table = self.table  # renamed too, so that no column jumps until it is read again
            specs = (
                ColumnSpec(replace(one, name=names.get(one.name, one.name)), (one.name,))
                for one in table.columns
            )
            self.document.preview = replace(self.document.preview, table=arrange(table, (*specs,)))
            self._detach_run(before)
            self._check_template()
        self._on_change()

    def _check_template(self) -> None:
        source = template_of(self.template_draft.recipe)
        if not parse_leniently(source.template)[1]:
            self.valid_template = source

    def _detach_run(self, snapshot: Draft) -> None:
        """Collected rows keep the recipe that gave them when its template changes."""
        if self.run and self.run.draft is self.template_draft:
            self.run.draft, snapshot.path = snapshot, None

    # Runs.

    def begin(self, activity: Activity) -> None:
        """While detail fields are chosen, the list stays in view though its page is away."""
        if activity is Activity.CHOOSING_DETAILS and not self.held:
            rows = [Record((), record.values, {}) for record in self.table.records]
            table = Table(self.table.columns, rows)
            self.tab.held = Run(self.plan, self.draft, table, language=self.language)
        elif self.held is not self.run:
            self.tab.held = None
        self.activity = activity
        self._on_change()

    def start_run(self, run: Run) -> None:
        """Begin it, or go on with it."""
        if run is not self.run:
            run.table = NO_TABLE
        self.run = self.tab.held = run
        start, recipe = self.tab.start, run.plan.recipe
        if recipe.has_start and not (start and start.apply(recipe) == recipe):  # as of a saved job
            self._take_start(Start.of(recipe, run.draft, is_reviewed=True))
        self.run_tab = self.tab
        run.fault, run.page, run.is_exported = "", RunPage.OTHER, False
        self.begin(Activity.COLLECTING)

    def show_run(self, run: Run) -> None:
        """One from the store."""
        self.tab.held = run if self.source is COLLECTED else self.held
        self.run, self.run_tab = run, None
        self._on_change()

    def mark_exported(self, run: Run, table: Table) -> None:
        """Unless it has gone on since that `table` was taken from it."""
        is_going = run is self.run and self.activity is Activity.COLLECTING
        run.is_exported = run.table is table and not is_going
        self._on_change()

    def end_run(self, fault: str = "") -> None:
        assert self.run
        is_login = self.run.receipt.ending == "login" and not fault
        self.run.fault, self.run.page = fault, RunPage.LOGIN if is_login else RunPage.AWAITED
        if self.run_tab:
            self.run_tab.is_catching_up = True
        self.begin(Activity.IDLE)
