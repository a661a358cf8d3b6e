"""A new template for a recipe whose page has changed."""

from msgspec.structs import replace

from core.structures.finding import find_structures
from core.structures.table import Column, Record, Table
from core.templates.editing import without_field
from core.templates.extraction import Extraction, apply_recipe, expecting
from core.templates.fields import Functions, items_of
from core.templates.induction.tables import template_for
from core.templates.language import Template
from core.templates.learning.columns import find_columns
from core.templates.learning.finding import Field, known_fields
from core.templates.learning.lines import line_to_spot
from core.templates.learning.verification import with_cell, with_evidence
from core.templates.parser import parse
from core.templates.printer import print_template
from core.templates.recipe import Recipe
from core.text.reading import Reading


def repair(recipe: Recipe, reading: Reading, functions: Functions | None = None) -> Recipe | None:
    """The recipe with lines that suit this page. None if it needs none, or none can be found."""
    now, old = apply_recipe(recipe, reading, functions=functions), parse(recipe.template)
    if not (now.refound or now.collapsed):
        return None
    fields = known_fields(old, recipe.evidence, reading)
    if recipe.records == "one":
        new = _for_single(old, fields, now)
    else:
        new = _for_list(old, fields, now, reading)
    if new is None or print_template(new) == print_template(old):
        return None
    order = [column.name for column in now.table.columns if column.name in new.names]
    columns = {column.name: column for column in now.table.columns}
    repaired = replace(recipe, template=print_template(new), columns=[columns[n] for n in order])
    return taught(replace(repaired, url=recipe.url and reading.page.url), reading, functions)


def taught(recipe: Recipe, reading: Reading, functions: Functions | None = None) -> Recipe:
    """The recipe, knowing from this page what its fields and a good run look like."""
    table = apply_recipe(recipe, reading, functions=functions).table
    return with_evidence(expecting(recipe, table), reading, table)


def _for_single(template: Template, fields: list[Field], now: Extraction) -> Template:
    """New lines for the fields that were found elsewhere. The other lines stay."""
    for field in fields:
        if field.name in now.refound and (spot := field.spot_in(record := now.table.records[0])):
            last = field.survey.nodes[record.sources[field.name][-1]]
            line = line_to_spot(
                field.line, field.name, spot, field.survey, last if field.listed else None
            )
            kept = without_field(template, field.name, keep_first=False)
            template = replace(kept, lines=(*kept.lines, line))
    return template


def _for_list(
    old: Template, fields: list[Field], now: Extraction, reading: Reading
) -> Template | None:
    """Of the template's own records and the page's lists, those in which most fields are found."""
    tables = [now.table, *(_refilled(each.table, fields) for each in find_structures(reading))]
    best = max(tables, key=lambda table: (len(_filled(table)), _cells(table)))
    names = [name for name in old.names if name in _filled(best)]
    if len(names) * 2 < len(old.names) or not names:
        return None
    new = template_for(reading, Table([Column(name) for name in names], best.records))
    lost = [f"# Not found any more: {name}" for name in old.names if name not in new.names]
    return replace(new, options=old.options, below=(*old.below, *lost))


def _refilled(table: Table, fields: list[Field]) -> Table:
    """A detected list's records, with the recipe's fields in place of its columns."""
    records = [Record(record.nodes, {}, {}) for record in table.records]
    for found in find_columns(fields, records, optional=()):
        records = [
            with_cell(record, found.field, cell)
            for record, cell in zip(records, found.cells or [], strict=True)
        ]
    return Table([], records)


def _filled(table: Table) -> set[str]:
    return {name for record in table.records for name in record.values}


def _cells(table: Table) -> int:
    return sum(bool(items_of(value)) for r in table.records for value in r.values.values())
