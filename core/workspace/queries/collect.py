"""What the window's Collect panel asks of the worker that holds the page."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import TEXT
from core.recipes.paging import find_paging_for, nodes_of
from core.recipes.read import read_page
from core.recipes.recipe import Collecting, Recipe
from core.structures.facts.model import PageFacts
from core.structures.pager.controls import controls_outside
from core.structures.pager.locate import Pager
from core.structures.pager.numbers import find_bars
from core.structures.pager.total import find_totals
from core.table.cells import cell_text
from core.table.table import Record
from core.table.transforms import (
    Arrangement,
    fit_columns,
    rename_column,
    switch_column,
    unused_name,
)
from core.templates.evidence.model import TemplateSource
from core.templates.induction.interactive import ClickEditor
from core.templates.induction.repair import add_evidence
from core.templates.matching.fields import Functions
from core.templates.matching.functions import load_functions
from core.templates.syntax.ast import Template
from core.templates.syntax.editing import rename_field
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.facts import propose_columns, read_facts


class Outlook(Struct, frozen=True):
    """What collecting would do from this page."""

    pager: Pager | None
    total: int | None
    is_later_page: bool


class Sample(Struct, frozen=True):
    """What is to be read from detail pages so far, and what that gives on the one that is open."""

    source: TemplateSource = TemplateSource("", "one")
    functions_file: Path | None = None
    values: dict[str, str] = {}
    nodes: dict[str, tuple[int, ...]] = {}
    facts: Arrangement | None = None  # the edits to the page's facts, if those are read too
    listed: tuple[str, ...] | None = None  # the values of the page's row, until facts are proposed

    @property
    def recipe(self) -> Recipe:
        if self.facts is None:
            return Recipe(source=self.source)
        if not self.source.template.strip():
            return Recipe(source=PageFacts(), columns=self.facts)
        return Recipe(source=self.source, columns=self.facts, with_facts=True)

    @property
    def functions(self) -> Functions:
        return load_functions(self.functions_file, parse(self.source.template))


def sample_of(details: Recipe | None, listed: tuple[str, ...]) -> Sample:
    """What a recipe reads from its detail pages; for one without, facts are to be proposed."""
    if details is None:
        return Sample(listed=listed)
    if isinstance(details.source, TemplateSource):
        return Sample(details.source, facts=details.columns if details.with_facts else None)
    return Sample(facts=details.columns if isinstance(details.source, PageFacts) else None)


def look_ahead(analysis: PageAnalysis, records: list[Record], how: Collecting) -> Outlook:
    page = analysis.page
    paging = find_paging_for(page, records, how)
    totals = (c.total for c in find_totals(page, nodes_of(page, records), len(records)) if c.sure)
    return Outlook(next(iter(paging.pagers), None), next(totals, None), paging.is_later_page)


def describe_control(analysis: PageAnalysis, records: list[Record], number: int) -> str:
    """The text or selector by which the control that was pointed at is found on every page."""
    page, nodes = analysis.page, nodes_of(analysis.page, records)
    if any(node.contains(number) for node in nodes):
        raise PagelensError("That is part of a record. Click what leads to more of the list.")
    controls = list(controls_outside(page, nodes))
    for bar in find_bars(page, nodes, controls, 1):
        if any(entry.control.node.contains(number) for entry in bar.entries):
            return analysis.selectors.css(bar.node)
    control = next((one for one in controls if one.node.contains(number)), None)
    if control is None:
        return analysis.selectors.css(page.nodes[number])
    namesakes = [one for one in controls if one.label == control.label]
    is_telling = all(one is control or (one.href and one.href == control.href) for one in namesakes)
    is_lasting = control.label and not any(map(str.isdigit, control.label))
    return control.label if is_telling and is_lasting else analysis.selectors.css(control.node)


def toggle_field(analysis: PageAnalysis, sample: Sample, number: int) -> Sample:
    """Add the value that was pointed at; pointing at it again takes it out."""
    node = analysis.page.nodes[number]
    for name, sources in sample.nodes.items():
        held = (analysis.page.nodes[source] for source in sources)
        if any(one.contains(number) or (one.tag == TEXT and one.parent == number) for one in held):
            return rename(analysis, sample, name, "")
    editor = ClickEditor(sample.source, analysis.page_text, sample.functions)
    template = parse(editor.add(node, [])[0].template)
    facts = [spec for spec in sample.facts or () if spec.column.enabled]
    taken = {name for spec in facts for name in (spec.column.name, *spec.parts)}
    for name in taken.intersection(template.names):
        template = rename_field(template, name, unused_name(name, {*taken, *template.names}))
    return _resample(analysis, sample, template)


def rename(analysis: PageAnalysis, sample: Sample, old: str, new: str) -> Sample:
    """Rename a field or, given no new name, remove it."""
    template, facts = parse(sample.source.template), sample.facts or ()
    if new != old and new in sample.values:
        raise PagelensError(f"There is already a field named “{new}”.")
    if old not in template.names:
        at = [spec.column.name for spec in facts].index(old)
        facts = rename_column(facts, at, new) if new else switch_column(facts, at, False)
        return read_sample(analysis, replace(sample, facts=facts))
    if not new:
        kept = tuple(line for line in template.lines if old not in Template((line,)).names)
        return _resample(analysis, sample, replace(template, lines=kept))
    return _resample(analysis, sample, rename_field(template, old, new))


def read_sample(analysis: PageAnalysis, sample: Sample) -> Sample:
    """The sample as it applies to the page that is open now."""
    if sample.listed is not None:
        sample = replace(sample, facts=propose_columns(analysis, sample.listed), listed=None)
    names = parse(sample.source.template).names
    if sample.facts is None and not names:
        return Sample(functions_file=sample.functions_file)
    if sample.facts is not None:  # a field of the template takes the place of a fact
        known = read_facts(analysis).table.columns
        kept = [one for one in sample.facts if one.parts[0] not in names]
        new = fit_columns((), [c for c in known if all(c.name not in one.parts for one in kept)])
        specs = (one for one in (*kept, *new) if one.parts[0] not in names)
        sample = replace(sample, facts=tuple(specs))
    table = read_page(sample.recipe, analysis.page_text, sample.functions_file).table
    record = table.records[0] if table.records else Record((), {}, {})
    shown = [column.name for column in table.enabled_columns]
    values = {name: cell_text(record.values.get(name)) for name in shown}
    nodes = {name: record.sources[name] for name in shown if name in record.sources}
    return replace(sample, values=values, nodes=nodes)


def _resample(analysis: PageAnalysis, sample: Sample, template: Template) -> Sample:
    source = replace(sample.source, template=print_template(template))
    if template.lines:
        source = replace(add_evidence(source, analysis.page_text, sample.functions), expected=None)
    return read_sample(analysis, replace(sample, source=source))
