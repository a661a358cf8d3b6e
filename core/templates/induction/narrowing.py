"""A template for some of a list's columns, with the lines of others where it needs them."""

from functools import cache

from msgspec.structs import replace

from core.table.table import Table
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
    pairs = list(zip(whole.records, wanted.records, strict=True))
    names = [column.name for column in wanted.columns]
    others = {
        f"{column.name} ": column  # a name that no field has
        for column in whole.enabled_columns[:_MOST_OTHERS]
        if not any(
            all(theirs.sources.get(column.name) == ours.sources.get(name) for theirs, ours in pairs)
            for name in names
        )
    }
    records = list(wanted.records)
    for name, column in others.items():
        for at, theirs in enumerate(whole.records):
            value, sources = theirs.values.get(column.name), theirs.sources.get(column.name, ())
            records[at] = records[at].with_value(name, value, sources)
    columns = [*wanted.columns, *(replace(column, name=name) for name, column in others.items())]
    template = template_for(page_text, Table(columns, records))
    for name in reversed(others):
        options = [without_field(template, name), _unname(template, name, False)]
        options += [_unname(template, name, True)]
        template = min(options, key=count_errors)
    return min(plain, template, key=count_errors)


def _unname(template: Template, name: str, required: bool) -> Template:
    def change(line: TemplateLine) -> TemplateLine:
        if name not in line.names:
            return line
        text = None if line.text and line.text.name == name else line.text
        attributes = tuple(field for field in line.attributes if field.name != name)
        line = replace(line, text=text, attributes=attributes)
        if line.names or line.children:
            return line
        bare = TemplateLine(line.tag, line.hints, anywhere=line.anywhere)
        return replace(bare, strict=line.strict or required, required=required)

    return replace(template, lines=rewrite(template.lines, change))
