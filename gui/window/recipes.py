"""The commands on whole recipes: New, Open, Save and Make Template, and autosave."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from core.errors import PagelensError
from core.files import data_folder, read_text
from core.page.source import stem_of
from core.recipes.file import SUFFIX, from_toml, load_recipe, save_recipe
from core.recipes.recipe import Recipe
from core.templates.syntax.parser import parse
from core.workspace.document import site_of
from core.workspace.draft import NO_TEMPLATE, Draft, template_of
from core.workspace.queries import templates as queries
from core.workspace.state import LIST
from gui.window.recent import RecentMenu
from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tasks import Lane
from gui.window.widgets import action

KINDS = f"Recipe (*{SUFFIX})"
AUTOSAVE_MILLISECONDS = 500


class RecipeCommands(QObject):
    opened = Signal(Draft, str)  # it is being worked on now; with news about it, if any

    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__(session)
        self._session, self._shell, self._workspace = session, shell, session.workspace
        self._template_file = data_folder() / f"autosave{SUFFIX}"
        self._list_file = data_folder() / f"autosave-list{SUFFIX}"
        self._add_actions()
        self._restore_template()
        self._kept = {self._template_file: self._workspace.template_draft.recipe}
        self._unkept: dict[Path, Recipe] = {}
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._timer.timeout.connect(self._autosave)
        session.closing.connect(self._autosave)
        session.watch(
            lambda it: (it.template_draft.recipe, it.planned_draft.recipe), self._note_changes
        )
        session.changed.connect(self._enable)
        self._enable()

    def open(self, path: Path) -> None:
        try:
            recipe = load_recipe(path := path.absolute())
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return
        is_recipe = path.suffix.lower() == SUFFIX  # a bare template is not overwritten with one
        if is_recipe:
            self._workspace.set_viewport(recipe.viewport)
            self._use_language(recipe.language)
        is_own_file = is_recipe and path != self._list_file
        self._begin(Draft(recipe, path, recipe) if is_own_file else Draft(recipe))
        self._remember(path)

    def save(self, choose: bool = False) -> None:
        """First at once, so that nothing is lost; then again with what the page has to teach."""
        workspace = self._workspace
        draft, plan = workspace.planned_draft, workspace.plan
        try:
            parse(template_of(draft.recipe).template, "Not saved. The template")
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return
        stem = draft.path.stem if draft.path else stem_of(plan.recipe.url or "recipe")
        ask_path = partial(self._shell.ask_save_path, "Save the recipe", stem, KINDS)
        if not (path := draft.path if draft.path and not choose else ask_path()):
            return
        is_fixed = workspace.held or plan.recipe.has_start
        url = plan.recipe.url if is_fixed else draft.recipe.url or plan.recipe.url
        recipe, is_edited = replace(plan.recipe, url=url), draft.has_new_template

        def write_again(taught: Recipe) -> None:
            if draft.saved is recipe:
                self._write(draft, taught, path, is_current=draft.recipe == recipe)

        is_at_home = not workspace.held or site_of(url) == workspace.document.site
        if self._write(draft, recipe, path) and template_of(recipe).template and is_at_home:
            plan = replace(plan, recipe=recipe)
            self._session.ask(queries.learn_evidence, plan, is_edited, then=write_again)

    def _add_actions(self) -> None:
        file, settings = self._shell.menu("File"), self._shell.settings
        self.new = action(self, "&New Recipe", self._begin, "file-plus", "Ctrl+N")
        self.opening = action(self, "Open Re&cipe…", self._choose, "folder-open", "Ctrl+Shift+O")
        self._recent = RecentMenu(
            file, "Recen&t Recipes", settings, "recent_recipes", lambda at: self.open(Path(at))
        )
        self._back = action(self, "&Back to the Unsaved Recipe", self._go_back)
        tip = "Save what gives the table on show, to run it again"
        self.saving = action(self, "&Save Recipe", self.save, "floppy-disk", "Ctrl+S", tip)
        save_as = partial(self.save, True)
        self._saving_as = action(self, "Save Recipe &As…", save_as, keys="Ctrl+Shift+S")
        file.addSeparator()
        file.addActions([self.new, self.opening, self._recent.menuAction(), self._back])
        file.addActions([self.saving, self._saving_as])
        tip = "Turn the chosen list into a template, to edit line by line"
        self.make_template = action(
            self, "&Make Template", self._make, "magic-wand", "Ctrl+M", tip, short="Make template"
        )
        tip = "Run a Python file whose functions a template names, as in {isbn:func:is_isbn}"
        functions = action(self, "Load Template F&unctions…", self._choose_functions, tip=tip)
        self._shell.menu("Tools").addActions([self.make_template, functions])

    def _enable(self) -> None:
        workspace = self._workspace
        has_work = workspace.source is not LIST or bool(workspace.table.records)
        for entry in (self.saving, self._saving_as):
            entry.setEnabled(has_work or workspace.plan.recipe.has_start)
        self._back.setEnabled(workspace.replaced is not None)
        is_idle = not workspace.is_choosing and workspace.tab is not workspace.busy_tab
        self.make_template.setEnabled(is_idle and workspace.document.structure is not None)

    def _begin(self, draft: Draft | None = None, news: str = "") -> None:
        draft = draft or Draft(Recipe(source=NO_TEMPLATE))
        self._workspace.open_draft(draft)
        url = "" if news and draft.recipe.has_start else draft.recipe.url  # just made, on its list
        if url and Path(url).suffix.lower() != SUFFIX:
            # A cached copy would hide the very change that the user has come to look at.
            profile, visit = self._session.tabs.profile, partial(self._shell.open, url)
            profile.clearHttpCacheCompleted.connect(visit, Qt.ConnectionType.SingleShotConnection)
            profile.clearHttpCache()
        self._shell.show_start(False)
        self.opened.emit(draft, news)

    def _use_language(self, language: str) -> None:
        settings = self._workspace.settings
        if language not in ("", settings.locale):
            self._workspace.set_settings(replace(settings, language=language))
            self._session.notified.emit(
                f"Pages are now asked for in {language}, as the recipe says"
            )

    def _go_back(self) -> None:
        self._begin(self._workspace.replaced)

    def _make(self) -> None:
        def begin(made: tuple[Recipe, str]) -> None:
            draft = Draft(made[0])
            draft.rename_fields()
            self._begin(draft, made[1])
            self._session.notified.emit("")

        self._workspace.activate(LIST)
        self._session.notified.emit("Writing the template…")
        recipe, table = self._workspace.plan.recipe, self._workspace.table
        self._session.ask(queries.make_template, recipe, table, then=begin)

    def _choose(self) -> None:
        for path in self._shell.ask_files("Open a recipe", f"{KINDS};;Any template (*)"):
            self.open(path)

    def _choose_functions(self) -> None:
        for path in self._shell.ask_files("Run a file of functions", "Python (*.py)"):
            self._workspace.load_functions(path)

    def _write(self, draft: Draft, recipe: Recipe, path: Path, is_current: bool = True) -> bool:
        try:
            save_recipe(recipe, path)
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return False
        self._workspace.mark_saved(draft, recipe, path, is_current)
        self._remember(path)
        self._session.recovered.emit()
        self._session.notified.emit(f"Saved {path}")
        return True

    def _remember(self, path: Path) -> None:
        title = f"{path.name} – {path.parent.name}"
        self._recent.remember(
            str(path), "The last edited list" if path == self._list_file else title
        )

    def _note_changes(self) -> None:
        workspace, draft = self._workspace, self._workspace.planned_draft
        self._unkept[self._template_file] = workspace.template_draft.recipe
        if draft.has_list_edits and not draft.is_saved and workspace.plan.recipe.url:
            self._unkept[self._list_file] = workspace.plan.recipe
        self._timer.start()

    def _autosave(self) -> None:
        for path, recipe in self._unkept.items():
            if recipe != self._kept.get(path):
                self._session.tasks.run(Lane.FILES, partial(save_recipe, recipe, path))
                if path == self._list_file:
                    self._remember(path)
        self._kept |= self._unkept

    def _restore_template(self) -> None:
        """Work that was not saved comes back without its file, which may have changed since."""
        file = self._template_file
        try:
            draft = Draft(from_toml(read_text(file), str(file))) if file.exists() else None
        except PagelensError as error:
            draft = None
            QTimer.singleShot(0, self, partial(self._session.warned.emit, str(error)))
        if draft:
            for path in (Path(address) for address, _ in self._recent.entries[:2]):
                with suppress(PagelensError):
                    if path.suffix.lower() == SUFFIX and load_recipe(path) == draft.recipe:
                        draft.saved, draft.path = draft.recipe, path
                        break
            self._workspace.open_draft(draft)
            self._workspace.prefer(LIST)
