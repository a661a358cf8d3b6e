"""Gathering evidence for a recipe's fields, and checking a later result against it."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.structures.table import Record, Table
from core.templates.language import Template
from core.templates.learning.columns import column_evidence, find_columns
from core.templates.learning.evidence import Evidence
from core.templates.learning.finding import Field, fields_of, known_fields
from core.templates.learning.single import find_all
from core.templates.learning.spots import Spot
from core.templates.matcher import Match
from core.templates.parser import parse
from core.templates.recipe import Recipe
from core.text.reading import Reading

_NEARLY_ALWAYS = 0.9


def with_evidence(recipe: Recipe, reading: Reading, table: Table) -> Recipe:
    """The recipe with evidence for each field, given the table that it makes of this page.

    Evidence stays as long as its lines do, so that a recipe never learns from its own guesses.
    """
    evidence = {}
    for name, field in fields_of(parse(recipe.template), reading).items():
        old = recipe.evidence.get(name)
        if old and old.template == field.wording:
            evidence[name] = old
        elif new := _gather(field, table.records, recipe):
            sample = field.survey.name_sample
            evidence[name] = replace(new, template=field.wording, page_names=sample)
    return replace(recipe, evidence=evidence)


def _gather(field: Field, records: list[Record], recipe: Recipe) -> Evidence | None:
    if recipe.records == "all":
        return column_evidence(field, records)
    spot = field.spot_in(records[0]) if records else None
    return field.survey.describe(spot) if spot else None


def verified(
    recipe: Recipe, template: Template, reading: Reading, table: Table, matches: Sequence[Match]
) -> tuple[Table, list[str]]:
    """The table without doubtful values and with those that the template lost; and their fields."""
    fields = known_fields(template, recipe.evidence, reading)
    if recipe.records == "all":
        records, refound = verified_list(fields, table.records, recipe)
    else:
        records, refound = _verified_single(fields, table.records, matches)
    return Table(table.columns, records), [name for name in template.names if name in refound]


def verified_list(
    fields: Sequence[Field], records: list[Record], recipe: Recipe
) -> tuple[list[Record], list[str]]:
    filled = recipe.expected.filled if recipe.expected else {}
    optional = [field.name for field in fields if filled.get(field.name, 0) < _NEARLY_ALWAYS]
    found = {each.field.name: each.cells for each in find_columns(fields, records, optional)}
    for field in fields:
        cells = found.get(field.name, [[]] * len(records))
        if cells is not None:
            records = [with_cell(r, field, cell) for r, cell in zip(records, cells, strict=True)]
    return records, [name for name, cells in found.items() if cells]


def _verified_single(
    fields: Sequence[Field], records: list[Record], matches: Sequence[Match]
) -> tuple[list[Record], list[str]]:
    record = records[0] if records else Record((), {}, {})
    firm = {
        name
        for match in matches
        for each in match.filled
        if each.fit and len(each.fit.held) == len(each.rule.line.hints)
        for name in each.fit.values
    }
    found = {each.field.name: each for each in find_all(fields, record, firm)}
    for field in fields:
        finding = found.get(field.name)
        if not (finding and finding.by_template):
            record = with_cell(record, field, finding.spots if finding else [])
    nodes = tuple(dict.fromkeys(ids[0] for ids in record.sources.values()))
    refound = [name for name, each in found.items() if not each.by_template]
    return [replace(record, nodes=nodes)] if nodes else [], refound


def with_cell(record: Record, field: Field, spots: list[Spot]) -> Record:
    name = field.name
    values = {other: value for other, value in record.values.items() if other != name}
    sources = {other: ids for other, ids in record.sources.items() if other != name}
    if spots:
        values[name] = [spot.value for spot in spots] if field.listed else spots[0].value
        sources[name] = tuple(spot.node.id for spot in spots)
    return Record(record.nodes, values, sources)
