"""Gathering evidence for a recipe's fields, and checking a later result against it."""

from collections.abc import Sequence

from msgspec.structs import replace

from core.table.table import Record, Table
from core.templates.evidence.columns import column_evidence, is_unchanged
from core.templates.evidence.locate import Column, locate_in_list, locate_on_page, resolve_conflicts
from core.templates.evidence.locator import FieldLocator, known_locators, locators_for
from core.templates.evidence.model import Evidence, TemplateSource
from core.templates.matching.matcher import Match
from core.templates.syntax.ast import Template
from core.templates.syntax.parser import parse
from core.text.page_text import PageText

_FEWEST_FIELDS = 0.3  # of those that the page used to have
_FEWEST_CELLS = 0.4  # of those that the records used to have


def gather_evidence(source: TemplateSource, page_text: PageText, table: Table) -> TemplateSource:
    """The recipe with evidence for each field, given the table that it makes of this page.

    Evidence stays as long as its lines do, so that a recipe never learns from its own guesses.
    """
    evidence = {}
    for name, field in locators_for(parse(source.template), page_text).items():
        old = source.evidence.get(name)
        if old and old.template == field.wording:
            evidence[name] = old
        elif new := _gather(field, table.records, source):
            evidence[name] = replace(new, template=field.wording, layout=field.features.layout)
    return replace(source, evidence=evidence)


def _gather(field: FieldLocator, records: list[Record], source: TemplateSource) -> Evidence | None:
    if source.records == "all":
        return column_evidence(field, records)
    candidate = field.candidate_in(records[0]) if records else None
    return field.features.describe(candidate) if candidate else None


def verify(
    source: TemplateSource,
    template: Template,
    page_text: PageText,
    table: Table,
    matches: Sequence[Match],
) -> tuple[Table, list[str]]:
    """The table without doubtful values and with lost ones; and the fields found again."""
    fields, records = known_locators(template, source.evidence, page_text), table.records
    shares = source.expected.filled if source.expected else {}
    if source.records == "all":
        fields = [f for f in fields if not is_unchanged(f, records, shares.get(f.name, 0))]
        found = {field.name: locate_in_list(field, records) for field in fields}
    else:
        records = records or [Record((), {}, {})]
        found = _locate_all(fields, records[0], matches)
    if not fields:
        return table, []
    trusted = [
        field for name, field in locators_for(template, page_text).items() if name not in found
    ]
    taken = [
        candidate
        for field in trusted
        for record in records
        if (candidate := field.candidate_in(record))
    ]
    found = resolve_conflicts(found, taken)
    records = apply_matches(records, fields, found)
    if source.records == "one":
        records = [_around_values(record) for record in records]
    elif not _is_the_list(records, shares):
        return Table(table.columns, []), []
    refound = [name for name in found if any(f and not f.by_template for f in found[name])]
    return Table(table.columns, records), refound


def apply_matches(
    records: Sequence[Record], fields: Sequence[FieldLocator], found: dict[str, Column]
) -> list[Record]:
    """Records that have no value left are dropped."""
    for field in fields:
        records = [
            record
            if each and each.by_template
            else field.filled(record, each.candidates if each else [])
            for record, each in zip(records, found[field.name], strict=True)
        ]
    return [record for record in records if record.values]


def _locate_all(
    fields: list[FieldLocator], record: Record, matches: Sequence[Match]
) -> dict[str, Column]:
    firm = {
        name
        for match in matches
        for each in match.filled
        if each.fit and len(each.fit.held) == len(each.rule.line.hints)
        for name in each.fit.values
    }
    found = {field.name: locate_on_page(field, record, field.name in firm) for field in fields}
    # A page with hardly any of the fields is of another kind, such as an error page.
    is_other = sum(map(bool, found.values())) < _FEWEST_FIELDS * len(found)
    return {
        name: [None if is_other and each and not each.by_template else each]
        for name, each in found.items()
    }


def _around_values(record: Record) -> Record:
    return replace(record, nodes=tuple(dict.fromkeys(ids[0] for ids in record.sources.values())))


def _is_the_list(records: Sequence[Record], shares: dict[str, float]) -> bool:
    """Records with few of the usual fields are something else that the template fell back on."""
    cells = sum(name in shares for record in records for name in record.values)
    return cells >= _FEWEST_CELLS * sum(shares.values()) * len(records)
