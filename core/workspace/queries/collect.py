"""What the window's Collect panel asks of the worker that holds the page."""

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import Node
from core.recipes.paging import find_paging_for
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
from core.templates.syntax.ast import Template
from core.templates.syntax.editing import rename_field
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.workspace.queries.analysis import PageAnalysis


class Outlook(Struct, frozen=True):
    """What collecting would do from this page."""

    pager: Pager | None
    total: int | None


class Sample(Struct, frozen=True):
    """The recipe for detail pages so far, and what it reads on the one that is open."""

    recipe: TemplateSource = TemplateSource("", "one")
    values: dict[str, str] = {}
    nodes: dict[str, tuple[int, ...]] = {}


def outlook(analysis: PageAnalysis, records: list[tuple[int, ...]], how: Collecting) -> Outlook:
    nodes = _nodes(analysis, records)
    pagers = find_paging_for(analysis.page, [Record(one, {}, {}) for one in records], how).pagers
    totals = (c.total for c in find_totals(analysis.page, nodes, len(records)) if c.sure)
    return Outlook(pagers[0] if pagers else None, next(totals, None))


def control_at(analysis: PageAnalysis, records: list[tuple[int, ...]], number: int) -> str:
    """The text or selector by which the control that was pointed at is found on every page."""
    page, nodes = analysis.page, _nodes(analysis, records)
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


def with_field(analysis: PageAnalysis, sample: Sample, number: int) -> Sample:
    """Add the value that was pointed at; pointing at it again takes it out."""
    node = analysis.page.nodes[number]
    for name, sources in sample.nodes.items():
        if any(analysis.page.nodes[source].contains(number) for source in sources):
            return with_name(analysis, sample, name, "")
    recipe, _ = ClickEditor(sample.recipe, analysis.page_text, {}).add(node, [])
    return _sampled(analysis, sample, parse(recipe.template))


def with_name(analysis: PageAnalysis, sample: Sample, old: str, new: str) -> Sample:
    """Rename a field or, given no new name, remove it."""
    template = parse(sample.recipe.template)
    if not new:
        kept = tuple(line for line in template.lines if old not in Template((line,)).names)
        return _sampled(analysis, sample, replace(template, lines=kept))
    if new != old and new in template.names:
        raise PagelensError(f"There is already a field named “{new}”.")
    return _sampled(analysis, sample, rename_field(template, old, new))


def reviewed(analysis: PageAnalysis, sample: Sample) -> Sample:
    """The sample as it applies to the page that is open now."""
    table = (
        apply_template(sample.recipe, analysis.page_text).table if sample.recipe.template else None
    )
    record = table.records[0] if table and table.records else None
    names = parse(sample.recipe.template).names
    values = {name: cell_text(record and record.values.get(name)) for name in names}
    return Sample(sample.recipe, values, record.sources if record else {})


def _sampled(analysis: PageAnalysis, sample: Sample, template: Template) -> Sample:
    if not template.lines:
        return Sample()
    recipe = replace(sample.recipe, template=print_template(template))
    return reviewed(
        analysis, Sample(replace(add_evidence(recipe, analysis.page_text), expected=None))
    )


def _nodes(analysis: PageAnalysis, records: list[tuple[int, ...]]) -> list[Node]:
    return [analysis.page.nodes[number] for record in records for number in record]
