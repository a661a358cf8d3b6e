"""A recipe as it is being worked on: its file, and the history of its columns and clean-up."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from core.jobs.downloads.folder import DownloadFolder
from core.recipes.recipe import Collecting, Recipe
from core.structures.signature import DetectedList
from core.table.cleanup.editing import follow_steps
from core.table.cleanup.run import Cleanup
from core.table.table import Table
from core.table.transforms import Arrangement
from core.templates.evidence.model import TemplateSource
from core.templates.syntax.editing import rename_field
from core.templates.syntax.parser import parse_leniently
from core.templates.syntax.printer import print_template

T = TypeVar("T")
NO_TEMPLATE = TemplateSource("")


def template_of(recipe: Recipe | None) -> TemplateSource:
    return recipe.source if recipe and isinstance(recipe.source, TemplateSource) else NO_TEMPLATE


class Edits(NamedTuple):
    """The part of a recipe that is made in the table, and undone there."""

    columns: Arrangement
    cleanup: Cleanup


@dataclass(eq=False)
class Draft:
    recipe: Recipe
    path: Path | None = None
    saved: Recipe | None = None  # what that file holds
    is_pinned: bool = False  # its list is read as the recipe has it, not as detection finds it
    undoable: tuple[Edits, ...] = ()
    redoable: tuple[Edits, ...] = ()
    files: DownloadFolder | None = None  # as the user has chosen; no recipe stores it

    @property
    def edits(self) -> Edits:
        return Edits(self.recipe.columns, self.recipe.cleanup)

    @property
    def is_saved(self) -> bool:
        """Or else holds no work."""
        has_work = self.has_list_edits or template_of(self.recipe).template.strip()
        return self.recipe == self.saved or not has_work

    @property
    def has_new_template(self) -> bool:
        return template_of(self.recipe).template != template_of(self.saved).template

    @property
    def has_list_edits(self) -> bool:
        recipe, source = self.recipe, self.recipe.source
        is_set_up = any(self.edits) or recipe.has_start or recipe.collect != Collecting()
        has_kept = isinstance(source, DetectedList) and bool(source.kept)
        return has_kept or (is_set_up and not isinstance(source, TemplateSource))

    def edit_columns(self, before: Arrangement, after: Arrangement) -> None:
        """Edits to columns that this table lacks, such as those of detail pages, stay in place."""
        self._edit(before, Edits(self._with_absent(after), self.recipe.cleanup))

    def edit_cleanup(self, before: Arrangement, table: Table, steps: Cleanup) -> None:
        columns = follow_steps(self._with_absent(before), table, self.recipe.cleanup, steps)
        self._edit(before, Edits(columns, steps))

    def restore(self, earlier: "Draft") -> None:
        """Take back the edits since that copy was made, leaving no trace."""
        self._take(earlier.edits)
        self.undoable, self.redoable = earlier.undoable, earlier.redoable

    def undo(self) -> None:
        self.redoable = (*self.redoable, self.edits)
        self._take(self.undoable[-1])
        self.undoable = self.undoable[:-1]

    def redo(self) -> None:
        self.undoable = (*self.undoable, self.edits)
        self._take(self.redoable[-1])
        self.redoable = self.redoable[:-1]

    def rename_fields(self) -> dict[str, str]:
        """Give a template's fields their columns' names. Returns the new names, by the old."""
        renamed = {}
        for spec in self.recipe.columns:
            template, problems = parse_leniently(template_of(self.recipe).template)
            (old, *merged), new = spec.parts, spec.column.name
            taken = {*template.names, *(name for step in self.recipe.cleanup for name in step.adds)}
            if old in template.names and not (new in taken or merged or problems):
                self._rename_field(old, new, print_template(rename_field(template, old, new)))
                renamed[old] = new
        return renamed

    def _edit(self, before: Arrangement, after: Edits) -> None:
        self.undoable = (*self.undoable, Edits(self._with_absent(before), self.recipe.cleanup))
        self.redoable = ()
        self._take(after)

    def _take(self, edits: Edits) -> None:
        self.recipe = replace(self.recipe, columns=edits.columns, cleanup=edits.cleanup)

    def _with_absent(self, shown: Arrangement) -> Arrangement:
        fields, specs = {part for spec in shown for part in spec.parts}, list(shown)
        names = {spec.column.name for spec in shown}
        for index, spec in enumerate(self.recipe.columns):
            if fields.isdisjoint(spec.parts) and spec.column.name not in names:
                specs.insert(index, spec)
        return tuple(specs)

    def _rename_field(self, old: str, new: str, template: str) -> None:
        def rename(name: str) -> str:
            return new if name == old else name

        def rekey(by_field: dict[str, T]) -> dict[str, T]:
            return {rename(name): value for name, value in by_field.items()}

        def repoint(edits: Edits) -> Edits:
            specs = (replace(spec, parts=tuple(map(rename, spec.parts))) for spec in edits.columns)
            return Edits(tuple(specs), tuple(step.rename(rename) for step in edits.cleanup))

        recipe, source = self.recipe, template_of(self.recipe)
        if expected := source.expected:
            sample = list(map(rekey, expected.sample))
            expected = replace(expected, filled=rekey(expected.filled), sample=sample)
        self.recipe = replace(
            recipe,
            source=replace(source, template=template, expected=expected),
            collect=replace(recipe.collect, link=rename(recipe.collect.link)),
        )
        self._take(repoint(self.edits))
        self.undoable = tuple(map(repoint, self.undoable))
        self.redoable = tuple(map(repoint, self.redoable))
