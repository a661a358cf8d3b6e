"""What the window's Collect panel asks of the worker that holds the page."""

from msgspec import Struct
from msgspec.structs import replace

from core.errors import PagelensError
from core.export.cells import cell_text
from core.jobs.collect.survey import paging_for
from core.jobs.window.study import Study
from core.page.snapshot import Node
from core.structures.finding import find_structures
from core.structures.following import Known, follow
from core.structures.pager.controls import controls_outside
from core.structures.pager.finding import Pager
from core.structures.pager.numbers import find_bars
from core.structures.pager.total import find_claims
from core.templates.editing import renamed
from core.templates.extraction import apply_recipe
from core.templates.induction.tables import template_for
from core.templates.language import Template
from core.templates.learning.repair import taught
from core.templates.parser import parse
from core.templates.printer import print_template
from core.templates.recipe import Collecting, Recipe
from core.templates.teaching import Teacher


class Outlook(Struct, frozen=True):
    """What collecting would do from this page."""

    pager: Pager | None
    total: int | None


class Sample(Struct, frozen=True):
    """The recipe for detail pages so far, and what it reads on the one that is open."""

    recipe: Recipe = Recipe(template="", records="one")
    values: dict[str, str] = {}
    nodes: dict[str, tuple[int, ...]] = {}


def outlook(study: Study, records: list[tuple[int, ...]], how: Collecting) -> Outlook:
    nodes = _nodes(study, records)
    pagers = paging_for(study.page, nodes, how).pagers
    totals = (c.total for c in find_claims(study.page, nodes, len(records)) if c.sure)
    return Outlook(pagers[0] if pagers else None, next(totals, None))


def control_at(study: Study, records: list[tuple[int, ...]], number: int) -> str:
    """The text or selector by which the control that was pointed at is found on every page."""
    page, nodes = study.page, _nodes(study, records)
    if any(node.holds(number) for node in nodes):
        raise PagelensError("That is part of a record. Click what leads to more of the list.")
    controls = list(controls_outside(page, nodes))
    for bar in find_bars(page, nodes, controls, 1):
        if any(entry.control.node.holds(number) for entry in bar.entries):
            return study.selectors.css(bar.node)
    control = next((one for one in controls if one.node.holds(number)), None)
    if control is None:
        return study.selectors.css(page.nodes[number])
    namesakes = [one for one in controls if one.label == control.label]
    is_telling = all(one is control or (one.href and one.href == control.href) for one in namesakes)
    is_lasting = control.label and not any(map(str.isdigit, control.label))
    return control.label if is_telling and is_lasting else study.selectors.css(control.node)


def recipe_for(study: Study, known: Known) -> Recipe | None:
    """A recipe with which a command reads this list; None if it would do so untold."""
    structures = find_structures(study.reading)
    if structures and structures[0].main and structures[0].known == known:
        return None
    table, _ = follow(study.reading, known)
    template = print_template(template_for(study.reading, table))
    return Recipe(template=template, columns=table.enabled_columns)


def with_field(study: Study, sample: Sample, number: int) -> Sample:
    """Add the value that was pointed at; pointing at it again takes it out."""
    node = study.page.nodes[number]
    for name, sources in sample.nodes.items():
        if any(study.page.nodes[source].holds(number) for source in sources):
            return with_name(study, sample, name, "")
    recipe, _ = Teacher(sample.recipe, study.reading, {}).add(node, [])
    return _sampled(study, sample, parse(recipe.template))


def with_name(study: Study, sample: Sample, old: str, new: str) -> Sample:
    """Rename a field or, given no new name, remove it."""
    template = parse(sample.recipe.template)
    if not new:
        kept = tuple(line for line in template.lines if old not in Template((line,)).names)
        return _sampled(study, sample, replace(template, lines=kept))
    if new != old and new in template.names:
        raise PagelensError(f"There is already a field named “{new}”.")
    return _sampled(study, sample, renamed(template, old, new))


def reviewed(study: Study, sample: Sample) -> Sample:
    """The sample as it applies to the page that is open now."""
    table = apply_recipe(sample.recipe, study.reading).table if sample.recipe.template else None
    record = table.records[0] if table and table.records else None
    names = parse(sample.recipe.template).names
    values = {name: cell_text(record and record.values.get(name)) for name in names}
    return Sample(sample.recipe, values, record.sources if record else {})


def _sampled(study: Study, sample: Sample, template: Template) -> Sample:
    if not template.lines:
        return Sample()
    recipe = replace(sample.recipe, template=print_template(template))
    return reviewed(study, Sample(replace(taught(recipe, study.reading), expected=None)))


def _nodes(study: Study, records: list[tuple[int, ...]]) -> list[Node]:
    return [study.page.nodes[number] for record in records for number in record]
