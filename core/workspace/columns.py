"""Column edits, as a recipe takes them."""

from typing import TypeVar

from msgspec.structs import replace

from core.recipes.recipe import Recipe
from core.table.transforms import Arrangement
from core.templates.evidence.model import TemplateSource
from core.templates.syntax.editing import rename_field
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template

T = TypeVar("T")


def rename_source_field(recipe: Recipe, old: str, new: str) -> Recipe:
    """The recipe with a field of its template under another name, wherever that is used."""
    source = recipe.source
    assert isinstance(source, TemplateSource)

    def rekey(by_field: dict[str, T]) -> dict[str, T]:
        return {new if name == old else name: value for name, value in by_field.items()}

    if expected := source.expected:
        sample = list(map(rekey, expected.sample))
        expected = replace(expected, filled=rekey(expected.filled), sample=sample)
    template = print_template(rename_field(parse(source.template), old, new))
    columns = (
        replace(spec, parts=tuple(new if part == old else part for part in spec.parts))
        for spec in recipe.columns
    )
    return replace(
        recipe,
        source=replace(source, template=template, expected=expected),
        columns=tuple(columns),
        collect=replace(recipe.collect, link=new) if recipe.collect.link == old else recipe.collect,
    )


def apply_columns(recipe: Recipe, columns: Arrangement) -> Recipe:
    """A template's field takes its column's name, so that the two never read differently."""
    recipe = replace(recipe, columns=columns)
    for spec in columns:
        if isinstance(recipe.source, TemplateSource) and len(spec.parts) == 1:
            names = parse(recipe.source.template).names
            if spec.parts[0] in names and spec.column.name not in names:
                recipe = rename_source_field(recipe, spec.parts[0], spec.column.name)
    return recipe
