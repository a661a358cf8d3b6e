"""The recipe that is being worked on, and its files: Open, Save, the recent ones and autosave."""

from __future__ import annotations

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError, json
from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QMenu

from core.errors import PagelensError
from core.files import data_folder, read_text
from core.page.source import stem_of
from core.recipes.file import SUFFIX, from_toml, load_recipe, save_recipe
from core.recipes.recipe import Recipe, Viewport
from core.templates.evidence.model import TemplateSource
from core.templates.syntax.parser import parse
from core.workspace.queries import templates as template_queries
from core.workspace.queries.templates import Work, template_of
from gui.window.widgets import action

if TYPE_CHECKING:
    from gui.window.main_window import MainWindow

EMPTY = Recipe(source=TemplateSource(""))
KINDS = f"Recipe (*{SUFFIX})"
MAX_RECENT = 10
AUTOSAVE_MILLISECONDS = 500


class Recipes(QObject):
    changed = Signal()  # the recipe, or whether it is saved
    opened = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session, self._settings = window, window.session, window.settings
        self.current = self.saved = EMPTY
        self.path: Path | None = None
        self.functions_file: Path | None = None  # never stored: opening a recipe runs no code
        self._draft = data_folder() / f"autosave{SUFFIX}"
        self._autosave = QTimer(self, singleShot=True, interval=AUTOSAVE_MILLISECONDS)
        self._autosave.timeout.connect(self._save_draft)
        window.closing.connect(lambda: self._save_draft() if self._autosave.isActive() else None)
        window.navigation.openers[SUFFIX] = self.open
        self._add_actions()
        self._restore_draft()

    @property
    def work(self) -> Work:
        return Work(self.current, self.functions_file)

    @property
    def is_edited(self) -> bool:
        return template_of(self.current).template != template_of(self.saved).template

    def change(self, recipe: Recipe) -> None:
        if recipe != self.current:
            self.current = recipe
            self._announce()

    def start(self, recipe: Recipe = EMPTY, path: Path | None = None) -> None:
        """Work on another recipe. Undo in the editor still brings the last template back."""
        self.current, self.saved, self.path = recipe, recipe if path else EMPTY, path
        self._announce()

    def open(self, path: Path) -> None:
        try:
            recipe = load_recipe(path)
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return
        is_recipe = path.suffix.lower() == SUFFIX  # a bare template is not overwritten with one
        self.start(recipe, path.absolute() if is_recipe else None)
        self._remember(path.absolute())
        if is_recipe:
            self._window.area.stage.set_viewport_size(
                (recipe.viewport.width, recipe.viewport.height)
            )
        if recipe.url and Path(recipe.url).suffix.lower() != SUFFIX:
            # A cached copy would hide the very change that the user has come to look at.
            profile, visit = self._window.profile, partial(self._window.open, recipe.url)
            profile.clearHttpCacheCompleted.connect(visit, Qt.ConnectionType.SingleShotConnection)
            profile.clearHttpCache()
        elif self._session.page is None:
            self._window.show_start(False)
        self.opened.emit()

    def save(self, choose: bool = False) -> None:
        try:
            parse(template_of(self.current).template, "Not saved. The template")
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return
        if not (path := self.path if self.path and not choose else self._ask_path()):
            return
        page, is_edited = self._session.page, self.is_edited
        size, url = Viewport(*self._window.area.stage.viewport_size), page.url if page else ""
        recipe = replace(self.current, viewport=size, url=self.current.url or url)
        # First at once, so that nothing is lost; then again with what the page has to teach.
        if self._write(recipe, path):
            self._teach(is_edited)

    def _teach(self, is_edited: bool) -> None:
        asked, path = self.saved, self.path

        def write(recipe: Recipe) -> None:
            if path and self.saved is asked:
                self._write(recipe, path, keep_current=self.current != asked)

        self._session.ask(
            template_queries.to_save, replace(self.work, recipe=asked), is_edited, then=write
        )

    def _write(self, recipe: Recipe, path: Path, keep_current: bool = False) -> bool:
        try:
            save_recipe(recipe, path)
        except PagelensError as error:
            self._session.warned.emit(str(error))
            return False
        self.saved, self.path = recipe, path
        self.current = self.current if keep_current else recipe
        self._remember(path)
        self._announce()
        self._session.notified.emit(f"Saved {path}")
        return True

    def _add_actions(self) -> None:
        self.new = action(self, "&New Recipe", self.start, "file-plus", "Ctrl+N")
        self.opening = action(self, "Open Re&cipe…", self._choose, "folder-open", "Ctrl+Shift+O")
        tip = "Save the template as a recipe, to run it again"
        self.saving = action(self, "&Save Recipe", self.save, "floppy-disk", "Ctrl+S", tip)
        self.saving_as = action(
            self, "Save Recipe &As…", partial(self.save, True), keys="Ctrl+Shift+S"
        )
        self.recent = QMenu("Recen&t Recipes", self._window)
        menu = self._window.menu("File")
        menu.addSeparator()
        menu.addActions(
            [self.new, self.opening, self.recent.menuAction(), self.saving, self.saving_as]
        )
        self._list_recent()

    def _announce(self) -> None:
        for entry in (self.saving, self.saving_as):
            entry.setEnabled(bool(template_of(self.current).template.strip()))
        self._autosave.start()
        self.changed.emit()

    def _choose(self) -> None:
        for path in self._window.ask_files("Open a recipe", f"{KINDS};;Any template (*)"):
            self.open(path)

    def _ask_path(self) -> Path | None:
        page = self._session.page
        stem = self.path.stem if self.path else stem_of(page.url) if page else "recipe"
        return self._window.ask_save_path("Save the recipe", stem, KINDS)

    def _recent_paths(self) -> list[str]:
        try:
            return json.decode(str(self._settings.value("recent_recipes", "[]")), type=list[str])
        except DecodeError:
            return []

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([str(path), *self._recent_paths()]))[:MAX_RECENT]
        self._settings.setValue("recent_recipes", json.encode(paths).decode())
        self._list_recent()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in map(Path, self._recent_paths()):
            text = f"{path.name} – {path.parent.name}".replace("&", "&&")
            self.recent.addAction(text, partial(self.open, path))
        self.recent.setEnabled(not self.recent.isEmpty())

    def _save_draft(self) -> None:
        try:
            save_recipe(self.current, self._draft)
        except PagelensError as error:
            self._session.notified.emit(f"Autosave failed. {error}")

    def _restore_draft(self) -> None:
        """Work that was not saved comes back without its file, which may have changed since."""
        try:
            if self._draft.exists():
                self.current = from_toml(read_text(self._draft), str(self._draft))
        except PagelensError as error:
            QTimer.singleShot(0, self, partial(self._session.warned.emit, str(error)))
        for path in map(Path, self._recent_paths()[:1]):
            with suppress(PagelensError):
                if path.suffix.lower() == SUFFIX and load_recipe(path) == self.current:
                    self.saved, self.path = self.current, path
        self._announce()
        self._autosave.stop()
