"""What the window's Collect panel asks of the worker that holds the page."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PagelensError
from core.recipes.paging import find_paging_for, nodes_of
from core.recipes.recipe import Collecting
from core.structures.pager.controls import controls_outside
from core.structures.pager.locate import Pager
from core.structures.pager.numbers import find_bars
from core.structures.pager.total import find_totals
from core.table.cells import cell_text
from core.table.table import Record
from core.templates.apply import apply_template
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


class Outlook(Struct, frozen=True):
    """What collecting would do from this page."""

    pager: Pager | None
    total: int | None
    is_later_page: bool


class Sample(Struct, frozen=True):
    """The template for detail pages so far, and what it reads on the one that is open."""

    source: TemplateSource = TemplateSource("", "one")
    functions_file: Path | None = None
    values: dict[str, str] = {}
    nodes: dict[str, tuple[int, ...]] = {}

    @property
    def functions(self) -> Functions:
        return load_functions(self.functions_file, parse(self.source.template))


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
    for name, sources in sample.nodes.items():
        if any(analysis.page.nodes[source].contains(number) for source in sources):
            return rename(analysis, sample, name, "")
    editor = ClickEditor(sample.source, analysis.page_text, sample.functions)
    source, _ = editor.add(analysis.page.nodes[number], [])
    return _resample(analysis, sample, parse(source.template))


def rename(analysis: PageAnalysis, sample: Sample, old: str, new: str) -> Sample:
    """Rename a field or, given no new name, remove it."""
    template = parse(sample.source.template)
    if not new:
        kept = tuple(line for line in template.lines if old not in Template((line,)).names)
        return _resample(analysis, sample, replace(template, lines=kept))
    if new != old and new in template.names:
        raise PagelensError(f"There is already a field named “{new}”.")
    return _resample(analysis, sample, rename_field(template, old, new))


def read_sample(analysis: PageAnalysis, sample: Sample) -> Sample:
    """The sample as it applies to the page that is open now."""
    if not (names := parse(sample.source.template).names):
        return Sample(functions_file=sample.functions_file)
    table = apply_template(sample.source, analysis.page_text, functions=sample.functions).table
    record = table.records[0] if table.records else Record((), {}, {})
    values = {name: cell_text(record.values.get(name)) for name in names}
    return replace(sample, values=values, nodes=record.sources)


def _resample(analysis: PageAnalysis, sample: Sample, template: Template) -> Sample:
    source = replace(sample.source, template=print_template(template))
    if template.lines:
        source = replace(add_evidence(source, analysis.page_text, sample.functions), expected=None)
    return read_sample(analysis, replace(sample, source=source))
