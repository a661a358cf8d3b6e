"""Small changes to a template that leave the rest of it as it was."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from core.errors import BadInput
from core.recipes.recipe import Expected, Recipe
from core.table.table import Column
from core.templates.syntax.ast import Template, TemplateLine, rewrite
from core.templates.syntax.line_parser import Mistake
from core.templates.syntax.parser import parse, set_option
from core.templates.syntax.printer import print_template

T = TypeVar("T")


def with_line(template: Template, old: TemplateLine, new: TemplateLine) -> Template:
    """With one line of a parsed template, and all below it, replaced."""
    lines = rewrite(template.lines, lambda line: new if line.number == old.number else line)
    return replace(template, lines=lines)


def rename_field(template: Template, old: str, new: str) -> Template:
    def rename(line: TemplateLine) -> TemplateLine:
        text = replace(line.text, name=new) if line.text and line.text.name == old else line.text
        fields = (replace(f, name=new) if f.name == old else f for f in line.attributes)
        return replace(line, text=text, attributes=tuple(fields))

    return replace(template, lines=rewrite(template.lines, rename))


def with_columns(recipe: Recipe, columns: list[Column], renames: dict[str, str]) -> Recipe:
    """The recipe with these column settings, and its fields under their new names."""
    template, expected = parse(recipe.template), recipe.expected
    for old, new in renames.items():
        template = rename_field(template, old, new)

    def rekeyed(by_field: dict[str, T]) -> dict[str, T]:
        return {renames.get(name, name): value for name, value in by_field.items()}

    return replace(
        recipe,
        template=print_template(template) if renames else recipe.template,
        columns=columns,
        collect=replace(recipe.collect, link=renames.get(recipe.collect.link, recipe.collect.link)),
        expected=expected
        and Expected(expected.records, rekeyed(expected.filled), [*map(rekeyed, expected.sample)]),
    )


def without_field(template: Template, name: str, keep_first: bool = True) -> Template:
    """Lines that only served the field go too. `keep_first` spares the line that finds records."""

    def strip(line: TemplateLine, spare: bool = False) -> TemplateLine | None:
        children = tuple(kept for child in line.children if (kept := strip(child)))
        served = name in line.names or len(children) < len(line.children)
        line = replace(
            line,
            text=None if line.text and line.text.name == name else line.text,
            attributes=tuple(field for field in line.attributes if field.name != name),
            children=children,
        )
        return None if served and not (spare or line.names or children) else line

    lines = (strip(line, keep_first and not at) for at, line in enumerate(template.lines))
    return replace(template, lines=tuple(line for line in lines if line))


def not_requiring(template: Template) -> Template:
    lines = rewrite(template.lines, lambda line: replace(line, required=False))
    return replace(template, lines=lines)


def with_options(template: Template, settings: Iterable[str]) -> Template:
    """After settings such as "minDepth=5"."""
    for setting in settings:
        try:
            template = replace(template, options=set_option(template.options, setting))
        except Mistake as mistake:
            raise BadInput(f"{mistake.message} {mistake.suggestion}") from None
    return template
