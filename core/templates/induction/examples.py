"""A template from example values."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.semantics.grid import is_data_cell
from core.semantics.labels import column_header
from core.structures.detect import Structure, find_structures
from core.table.table import Column, Record, Table
from core.templates.apply import apply_template
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.model import TemplateSource
from core.templates.induction.counterparts import copy_column, fill_counterparts
from core.templates.induction.lines import margin_line, record_line
from core.templates.induction.occurrences import Occurrence, find_occurrences
from core.templates.induction.repair import add_evidence
from core.templates.induction.tables import template_for
from core.templates.matching.elements import elements_of
from core.templates.matching.fields import items_of
from core.templates.syntax.ast import Template
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

_Occurrences = dict[str, list[Occurrence]]  # by field, the likeliest first
_Placed = dict[str, tuple[Occurrence, Record]]  # each example, with the record that it is in


class LearnedTemplate(Struct, frozen=True):
    source: TemplateSource
    notes: list[str]  # what the user should know about it
    suspect: bool


def learn_from(
    examples: Mapping[str, str], page_text: PageText, records: Literal["all", "one"] | None = None
) -> LearnedTemplate:
    """Values from a list give a template for all of its records, others one for this record."""
    return learn_from_occurrences(_all_occurrences(examples, page_text), page_text, records)


def learn_from_occurrences(
    found: _Occurrences, page_text: PageText, records: Literal["all", "one"] | None
) -> LearnedTemplate:
    """Each field has the places where its value may stand, the likeliest first."""
    listed = None if records == "one" else _list_of(found, page_text, insist=records == "all")
    if listed:
        chosen = {name: occurrence for name, (occurrence, _) in listed[1].items()}
        template = _list_template(*listed, page_text)
    elif records == "all":
        raise PagelensError("The values are not in the records of one list. Try --one.")
    else:
        chosen = _distinct(found)
        lines = (margin_line(each.accessor(name), page_text) for name, each in chosen.items())
        template = Template(tuple(lines))
    source = TemplateSource(print_template(template), "all" if listed else "one")
    table = apply_template(source, page_text).table
    notes = [
        f"{name}: the value is only in hidden text, so the template reads hidden text for it."
        for name, occurrence in chosen.items()
        if occurrence.hidden
    ]
    missed = [
        f"{name}: the template does not give “{each.candidate.value}” back. Please check its line."
        for name, each in chosen.items()
        if not any(each.candidate.value in items_of(row.get(name)) for row in table.rows())
    ]
    return LearnedTemplate(add_evidence(source, page_text), notes + missed, bool(missed))


def _all_occurrences(examples: Mapping[str, str], page_text: PageText) -> _Occurrences:
    """One error names every value that is missing."""
    found, errors = {}, []
    for name, value in examples.items():
        try:
            found[name] = find_occurrences(name, value, page_text)
        except PagelensError as error:
            errors.append(str(error))
    if errors:
        raise PagelensError("\n".join(errors))
    return found


def _distinct(found: _Occurrences) -> dict[str, Occurrence]:
    """Two fields with the same value take two places, if there are two."""
    chosen: dict[str, Occurrence] = {}
    for name, options in found.items():
        chosen[name] = next((each for each in options if each not in chosen.values()), options[0])
    return chosen


def _list_of(
    found: _Occurrences, page_text: PageText, insist: bool
) -> tuple[Table, _Placed] | None:
    """The list that the examples are taken from."""
    if not insist and any(_is_page_subject(options[0]) for options in found.values()):
        return None
    for structure in find_structures(page_text):
        placed = _place(found, structure.table.records, page_text.page.nodes)
        if placed and (insist or _reads_as_list(structure, placed, found)):
            return structure.table, placed
    return None


def _is_page_subject(occurrence: Occurrence) -> bool:
    seen, titles = occurrence.seen, occurrence.features.elements.tagged("h1")
    return "title start" in seen.agrees or (seen.rank == 1 and len(titles) < 3)


def _place(found: _Occurrences, records: list[Record], nodes: list[Node]) -> _Placed | None:
    """From one record if possible; an optional field may need an example from another."""
    inside: dict[int, _Occurrences] = defaultdict(dict)
    for (at, record), (name, options) in product(enumerate(records), found.items()):
        roots = [nodes[i] for i in record.nodes]
        if held := [
            o for o in options if any(root.contains(o.candidate.node.id) for root in roots)
        ]:
            inside[at][name] = held
    placed: _Placed = {}
    for at in sorted(inside, key=lambda at: -len(inside[at])):
        placed = {
            name: (each, records[at]) for name, each in _distinct(inside[at]).items()
        } | placed
    return {name: placed[name] for name in found} if len(placed) == len(found) else None


def _reads_as_list(structure: Structure, placed: _Placed, found: _Occurrences) -> bool:
    """Not so a detail page's table of facts, or its related items that happen to share a value."""
    values = {each.candidate.value for each, _ in placed.values()}
    for each, _ in placed.values():
        features, label, cell = each.features, each.seen.label, each.candidate.outer
        is_own_label = label and features.keys.count(label) == 1
        is_header = is_data_cell(cell) and column_header(features.page_text, cell)
        if is_own_label and not is_header and features.text_before(each.candidate) not in values:
            return False
    markups = {each.features.markup(each.candidate) for each, _ in placed.values()}
    together = len({record.nodes for _, record in placed.values()}) == 1
    likeliest = all(each is found[name][0] for name, (each, _) in placed.items())
    if len(placed) > 1:  # like values from several records are the rows of one thing's facts
        return together or (structure.main and len(markups) == len(placed))
    return structure.main and likeliest


def _list_template(table: Table, placed: _Placed, page_text: PageText) -> Template:
    elements, columns, hidden = elements_of(page_text), [], []
    records = [Record(record.nodes, {}, {}) for record in table.records]
    for name, (each, home) in placed.items():
        if each.hidden:
            hidden.append(
                record_line(each.accessor(name), elements.nodes[home.nodes[0]], page_text)
            )
            continue
        columns.append(Column(name))
        if column := _column_of(each.candidate, home, elements.nodes):
            records = copy_column(records, name, table, column, elements)
        else:
            records = fill_counterparts(records, each.accessor(name), elements)
    first, *others = template_for(page_text, Table(columns, records)).lines
    return Template((replace(first, children=(*first.children, *hidden)), *others))


def _column_of(candidate: Candidate, record: Record, nodes: list[Node]) -> str:
    """The detected column that has the example, or ""."""
    found = (
        column
        for column, sources in record.sources.items()
        if candidate.value in items_of(record.values.get(column))
        if any(candidate.outer.contains(i) or nodes[i].contains(candidate.node.id) for i in sources)
    )
    return next(found, "")
