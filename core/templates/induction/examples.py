"""A recipe from example values."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PagelensError
from core.structures.detect import Structure, find_structures
from core.table.table import Column, Record, Table
from core.templates.apply import apply_template
from core.templates.evidence.columns import like_cells
from core.templates.evidence.features import features_of
from core.templates.evidence.locator import FieldLocator
from core.templates.evidence.model import TemplateSource
from core.templates.induction.counterparts import contains_node
from core.templates.induction.lines import line_in, line_to_candidate, way_to_read
from core.templates.induction.occurrences import Occurrence, find_occurrences
from core.templates.induction.repair import add_evidence
from core.templates.induction.tables import template_for
from core.templates.matching.elements import elements_of
from core.templates.matching.fields import items_of
from core.templates.syntax.ast import Template
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

Assignments = dict[str, tuple[Occurrence, Record]]  # each example, with the record that it is in


class LearnedTemplate(Struct, frozen=True):
    source: TemplateSource
    notes: list[str]  # what the user should know about it
    suspect: bool


def learn_from(
    examples: Mapping[str, str], page_text: PageText, records: Literal["all", "one"] | None = None
) -> LearnedTemplate:
    """Values from a list give a recipe for all of its records, and others one for this record."""
    found = _all_occurrences(examples, page_text)
    listed = None if records == "one" else _list_of(found, page_text, insist=records == "all")
    if listed:
        chosen = {name: occurrence for name, (occurrence, _) in listed[1].items()}
        template = _list_template(*listed, page_text)
    elif records == "all":
        raise PagelensError("The values are not in the records of one list. Try --one.")
    else:
        chosen = _distinct(found)
        template = _single_template(chosen, page_text)
    text = print_template(template)
    source = TemplateSource(text, "all" if listed else "one")
    table = apply_template(source, page_text).table
    notes = [
        f"{name}: the value is only in hidden text, so the recipe reads hidden text for it."
        for name, occurrence in chosen.items()
        if occurrence.hidden
    ]
    missed = [
        f"{name}: the template does not give “{each.candidate.value}” back. Please check its line."
        for name, each in chosen.items()
        if not any(each.candidate.value in items_of(row.get(name)) for row in table.rows())
    ]
    return LearnedTemplate(add_evidence(source, page_text), notes + missed, bool(missed))


def _all_occurrences(
    examples: Mapping[str, str], page_text: PageText
) -> dict[str, list[Occurrence]]:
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


def _distinct(found: dict[str, list[Occurrence]]) -> dict[str, Occurrence]:
    """Two fields with the same value take two places, if there are two."""
    chosen: dict[str, Occurrence] = {}
    for name, options in found.items():
        chosen[name] = next((each for each in options if each not in chosen.values()), options[0])
    return chosen


def _single_template(chosen: dict[str, Occurrence], page_text: PageText) -> Template:
    lines = (
        line_to_candidate(
            each.line(name), name, each.candidate, features_of(page_text, each.hidden)
        )
        for name, each in chosen.items()
    )
    return Template(tuple(lines))


def _list_of(
    found: dict[str, list[Occurrence]], page_text: PageText, insist: bool
) -> tuple[Table, Assignments] | None:
    """The list that the examples are taken from."""
    if not insist and any(_is_page_subject(options[0], page_text) for options in found.values()):
        return None
    for structure in find_structures(page_text):
        placed = _assign_records(found, structure.table.records, page_text)
        if placed and (insist or _reads_as_list(structure, placed, found, page_text)):
            return structure.table, placed
    return None


def _is_page_subject(occurrence: Occurrence, page_text: PageText) -> bool:
    features = features_of(page_text, occurrence.hidden)
    seen = features.describe(occurrence.candidate)
    return "title start" in seen.agrees or (
        seen.rank == 1 and len(features.elements.tagged("h1")) < 3
    )


def _assign_records(
    found: dict[str, list[Occurrence]], records: list[Record], page_text: PageText
) -> Assignments | None:
    """From one record if possible; an optional field may need an example from another."""
    elements = elements_of(page_text)
    inside = [
        {
            name: held
            for name, options in found.items()
            if (held := [o for o in options if contains_node(record, o.candidate.node, elements)])
        }
        for record in records
    ]
    placed: Assignments = {}
    for some, record in sorted(zip(inside, records, strict=True), key=lambda pair: -len(pair[0])):
        placed = {name: (each, record) for name, each in _distinct(some).items()} | placed
    return {name: placed[name] for name in found} if len(placed) == len(found) else None


def _reads_as_list(
    structure: Structure,
    placed: Assignments,
    found: dict[str, list[Occurrence]],
    page_text: PageText,
) -> bool:
    """Not so a detail page's table of facts, or its related items that happen to share a value."""
    values = {occurrence.candidate.value for occurrence, _ in placed.values()}
    for occurrence, _ in placed.values():
        features = features_of(page_text, occurrence.hidden)
        label, before = (
            features.describe(occurrence.candidate).label,
            features.text_before(occurrence.candidate),
        )
        is_own_label = label and features.keys.count(label) == 1 and before not in values
        cell = occurrence.candidate.outer
        if is_own_label and not (cell.tag == "td" and features.elements.heading(cell)):
            return False
    markups = {
        features_of(page_text, each.hidden).markup(each.candidate) for each, _ in placed.values()
    }
    together = len({record.nodes for _, record in placed.values()}) == 1
    likeliest = all(occurrence is found[name][0] for name, (occurrence, _) in placed.items())
    if len(placed) > 1:  # like values from several records are the rows of one thing's facts
        return together or (structure.main and len(markups) == len(placed))
    return structure.main and likeliest


def _list_template(table: Table, placed: Assignments, page_text: PageText) -> Template:
    shown = {name: pair for name, pair in placed.items() if not pair[0].hidden}
    records = [Record(record.nodes, {}, {}) for record in table.records]
    for name, (occurrence, home) in shown.items():
        records = _with_column(name, occurrence, home, table, records, page_text)
    first, *others = template_for(page_text, Table(list(map(Column, shown)), records)).lines
    hidden = [
        line_in(
            page_text.page.nodes[home.nodes[0]], each.line(name), name, each.candidate, page_text
        )
        for name, (each, home) in placed.items()
        if each.hidden
    ]
    return Template((replace(first, children=(*first.children, *hidden)), *others))


def _with_column(
    name: str,
    occurrence: Occurrence,
    home: Record,
    table: Table,
    records: list[Record],
    page_text: PageText,
) -> list[Record]:
    """The detected column that has the example, or else what stands in the example's place."""
    candidate, features = occurrence.candidate, features_of(page_text, False)
    for column, value in home.values.items():
        sources = home.sources.get(column, ())
        is_there = any(
            candidate.outer.contains(i) or features.nodes[i].contains(candidate.node.id)
            for i in sources
        )
        if is_there and candidate.value in items_of(value):
            return [
                Record(
                    ours.nodes,
                    ours.values | {name: theirs.values.get(column)},
                    ours.sources | {name: theirs.sources.get(column, ())},
                )
                for ours, theirs in zip(records, table.records, strict=True)
            ]
    line, _ = way_to_read(occurrence.line(name), name, candidate, page_text)
    field = FieldLocator(name, line, False, "", features, features.describe(candidate))
    cells = like_cells(field, candidate, home, records)
    return [field.filled(r, [cell] if cell else []) for r, cell in zip(records, cells, strict=True)]
