"""New lines for a template whose page has changed."""

from itertools import product
from statistics import fmean

from msgspec.structs import replace

from core.structures.detect import find_structures
from core.table.table import Column, Record, Table
from core.templates.apply import TemplateResult, add_expected, apply_template
from core.templates.evidence.locate import FieldMatches, locate_in_list, resolve_conflicts
from core.templates.evidence.locator import FieldLocator, known_locators
from core.templates.evidence.model import TemplateSource
from core.templates.evidence.verification import fill_records, gather_evidence
from core.templates.induction.accessors import accessor_for
from core.templates.induction.lines import list_line, margin_line
from core.templates.induction.tables import differences, template_for
from core.templates.matching.fields import Functions
from core.templates.matching.search import Search
from core.templates.matching.tabulate import tabulate
from core.templates.syntax.ast import Template
from core.templates.syntax.editing import without_field
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

_LEAST_WORTH = 0.05  # for each record, on average
_TRIED = 2  # lists, from which a template is written and tested


def repair(
    source: TemplateSource, page_text: PageText, functions: Functions | None = None
) -> TemplateSource | None:
    """The source with lines that suit this page. None if it needs none, or none can be found."""
    now, old = apply_template(source, page_text, functions=functions), source.parsed
    if not (now.refound or now.collapsed):
        return None
    fields = known_locators(source, page_text)
    is_list = source.records == "all"
    new = _for_list(old, fields, now, page_text) if is_list else _for_single(old, fields, now)
    if new is None or print_template(new) == print_template(old):
        return None
    return add_evidence(replace(source, template=print_template(new)), page_text, functions)


def add_evidence(
    source: TemplateSource, page_text: PageText, functions: Functions | None = None
) -> TemplateSource:
    """The source, knowing from this page what its fields and a good run look like."""
    table = apply_template(source, page_text, functions=functions).table
    return gather_evidence(add_expected(source, table, page_text.page.url), page_text, table)


def _for_single(template: Template, fields: list[FieldLocator], now: TemplateResult) -> Template:
    """New lines for the fields that were found elsewhere. The other lines stay.

    A value that does not show gets none: the evidence goes on finding it, and says so.
    """
    for field, record in product(fields, now.table.records):
        if field.name in now.refound and (candidate := field.candidate_in(record)):
            page_text = field.features.page_text
            if field.line.text and not (field.line.hidden or page_text.present[candidate.node.id]):
                continue
            accessor = accessor_for(candidate, field.line, field.name, page_text)
            if field.listed:
                last = field.features.nodes[record.sources[field.name][-1]]
                line = list_line(accessor, last, page_text)
            else:
                line = margin_line(accessor, page_text)
            kept = without_field(template, field.name, keep_first=False)
            template = replace(kept, lines=(*kept.lines, line))
    return template


def _for_list(
    old: Template, fields: list[FieldLocator], now: TemplateResult, page_text: PageText
) -> Template | None:
    """From the template's own records or one of the page's lists: whichever gives most."""
    options = [(now.table.records, _worth(_locate(now.table.records, fields)))]
    for structure in find_structures(page_text):
        records = [Record(record.nodes, {}, {}) for record in structure.table.records]
        found = _locate(records, fields)
        options.append((fill_records(records, fields, found), _worth(found)))
    best, most = None, 0.0
    for records, worth in sorted(options, key=lambda option: -option[1])[:_TRIED]:
        names = [name for name in old.names if any(name in r.values for r in records)]
        if worth > max(most, _LEAST_WORTH * len(records)) and 2 * len(names) >= len(old.names):
            wanted = Table([Column(name) for name in names], records)
            new = template_for(page_text, wanted)
            wrong = differences(wanted, tabulate(new, Search(new, page_text).everywhere()))
            if (left := worth * (1 - wrong / sum(len(r.values) for r in records))) > most:
                best, most = new, left
    if best is None:
        return None
    lost = [f"# Not found any more: {name}" for name in old.names if name not in best.names]
    return replace(best, options=old.options, below=(*old.below, *lost))


def _locate(records: list[Record], fields: list[FieldLocator]) -> FieldMatches:
    return resolve_conflicts({field.name: locate_in_list(field, records) for field in fields})


def _worth(found: FieldMatches) -> float:
    """Full and certain records count for much more than many poor ones, such as menu entries."""
    rows = zip(*found.values(), strict=True)
    return sum(fmean([each.confidence if each else 0 for each in row]) ** 3 for row in rows)
