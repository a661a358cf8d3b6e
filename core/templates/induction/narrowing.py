"""A template for some of a list's columns, with the lines of others where it needs them."""

from functools import cache

from msgspec.structs import replace

from core.table.table import Column, Table
from core.table.transforms import unused_name
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.tables import differences, template_for
from core.templates.syntax.ast import Template, TemplateLine, rewrite
from core.templates.syntax.editing import without_field
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

_MOST_OTHERS = 12  # columns that are tried


def template_within(page_text: PageText, wanted: Table, whole: Table) -> Template:
    """`whole` has the same records. Its other columns may tell them from look-alikes, or claim an
    element that would else stand in for a missing value."""

    @cache
    def count_errors(template: Template) -> int:
        source = TemplateSource(print_template(template))
        return differences(wanted, apply_template(source, page_text).table)

    plain = template_for(page_text, wanted)
    if not count_errors(plain):
        return plain
    widened = _with_other_columns(wanted, whole)
    template = template_for(page_text, widened)
    for name in reversed([column.name for column in widened.columns[len(wanted.columns) :]]):
        unnamed = (_unname(template, name, required) for required in (False, True))
        template = min(without_field(template, name), *unnamed, key=count_errors)
    return min(plain, template, key=count_errors)


def _with_other_columns(wanted: Table, whole: Table) -> Table:
    def list_sources(table: Table, name: str) -> list[tuple[int, ...]]:
        return [record.sources.get(name, ()) for record in table.records]

    known = [list_sources(wanted, column.name) for column in wanted.columns]
    columns, records = [*wanted.columns], wanted.records
    for column in whole.enabled_columns[:_MOST_OTHERS]:
        if (sources := list_sources(whole, column.name)) not in known:
            name = unused_name(column.name, {one.name for one in columns})
            values = (record.values.get(column.name) for record in whole.records)
            cells = zip(records, values, sources, strict=True)
            records = [record.with_value(name, value, own) for record, value, own in cells]
            columns.append(Column(name))
    return Table(columns, records)


def _unname(template: Template, name: str, required: bool) -> Template:
    def change(line: TemplateLine) -> TemplateLine:
        if name not in line.names:
            return line
        line = line.without(name)
        if line.names or line.children:
            return line
        bare = TemplateLine(line.tag, line.hints, anywhere=line.anywhere)
        return replace(bare, strict=line.strict or required, required=required)

    return replace(template, lines=rewrite(template.lines, change))
