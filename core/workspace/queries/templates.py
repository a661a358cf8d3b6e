"""What the Template panel asks of the worker that holds the page."""

from collections import Counter
from urllib.parse import urljoin

from msgspec import Struct
from msgspec.structs import replace

from core.errors import BadInput
from core.jobs.collect.plan import Plan
from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle, anchor_overlays
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.recipes.whole_records import has_unseen_content
from core.structures.facts.model import PageFacts
from core.table.cleanup.editing import find_needed
from core.table.cleanup.run import clean_columns
from core.table.table import DATA_PREFIX, Row, Table
from core.table.transforms import fit_columns
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.interactive import ClickEditor, Edit
from core.templates.induction.repair import add_evidence, repair
from core.templates.induction.tables import differences, template_for
from core.templates.matching.completion import Vocabulary, vocabulary_of
from core.templates.matching.elements import elements_of
from core.templates.matching.explain import LineExplanation, explain
from core.templates.matching.fields import Functions, items_of
from core.templates.matching.functions import load_functions
from core.templates.matching.matcher import Match
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.wording import counted
from core.workspace.draft import template_of
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.facts import make_facts_template
from core.workspace.queries.nodes import MOST_OVERLAYS

_NO_MARKUP = (
    "These records stand together only on the screen, not in the page's markup, so no template "
    "can describe them. Keep the list: it can be collected and saved as a recipe too."
)


class Scored(Struct, frozen=True):
    index: int
    score: int
    max_score: int
    nodes: tuple[int, ...]
    title: str


class Preview(Struct, frozen=True):
    table: Table = Table([], [])
    matched: dict[int, int] = {}  # by line number: on how many records
    weakest_first: list[Scored] = []
    warning: str = ""
    refound: list[str] = []


class Proposal(Struct, frozen=True):
    source: TemplateSource
    before: list[Row]
    after: list[Row]


def preview(analysis: PageAnalysis, plan: Plan) -> Preview:
    found = analysis.extraction = read_page(
        plan.recipe, analysis.page_text, plan.functions_file, offer_data=True
    )
    matched = Counter(
        number
        for match in found.matches
        for number in {each.rule.line.number for each in match.placements if each.delivers}
    )
    scored = [_score(index, match) for index, match in enumerate(found.matches)]
    scored.sort(key=lambda each: each.score)
    return Preview(found.fields, dict(matched), scored, found.warning, found.refound)


def outline_matches(
    analysis: PageAnalysis, colours: dict[str, str], outline: str
) -> list[AnchoredShapes]:
    """Of the last preview: each value in its field's colour and, given one, each record's box."""
    overlays: list[Overlay] = []
    for record in analysis.extraction.fields.records:
        if outline:
            overlays.append(Overlay(record.nodes, outline, OverlayStyle.FAINT))
        fields = {n: name for name in reversed(colours) for n in record.sources.get(name, ())}
        for number, name in fields.items():
            is_picture = analysis.page.nodes[number].tag == "img"
            look = OverlayStyle.FAINT if is_picture else OverlayStyle.FILL
            overlays.append(Overlay((number,), colours[name], look))
    return anchor_overlays(analysis.page, overlays[:MOST_OVERLAYS])


def outline_line(analysis: PageAnalysis, number: int, colour: str) -> list[AnchoredShapes]:
    placed = [each for match in analysis.extraction.matches for each in match.placements]
    ours = [each.node.id for each in placed if each.rule.line.number == number and each.delivers]
    return anchor_overlays(analysis.page, [Overlay((n,), colour) for n in ours[:MOST_OVERLAYS]])


def explain_record(analysis: PageAnalysis, index: int) -> list[LineExplanation]:
    matches = analysis.extraction.matches
    return explain(matches[index]) if index < len(matches) else []


def list_words(analysis: PageAnalysis) -> Vocabulary:
    return vocabulary_of(elements_of(analysis.page_text))


def make_template(analysis: PageAnalysis, recipe: Recipe, table: Table) -> tuple[Recipe, str]:
    """The recipe of a detected list, with a template for the fields that it uses."""
    if isinstance(recipe.source, PageFacts):
        return make_facts_template(analysis, recipe, table)
    every = fit_columns(recipe.columns, clean_columns(table.columns, recipe.cleanup))
    specs = find_needed(every, recipe.cleanup, recipe.collect.link)
    used = {part for spec in specs for part in spec.parts if not part.startswith(DATA_PREFIX)}
    table = Table(
        [replace(c, enabled=True) for c in table.columns if c.name in used], table.records
    )
    template = template_for(analysis.page_text, table)
    # No line can be written for what is not drawn yet. Columns that are off have to stay so.
    if has_unseen_content(analysis.page_text, table):
        template = replace(template, options=replace(template.options, rest="read"))
        specs = every
    source = TemplateSource(print_template(template))
    news = "This gives the same table as the detected list."
    found = apply_template(source, analysis.page_text).table
    wrong, more = differences(table, found), len(found.records) - len(table.records)
    if 2 * wrong > len(table.records) * len(table.columns) and more > len(table.records):
        raise BadInput(_NO_MARKUP)
    if more > 0 and wrong == more * len(table.columns):
        news = f"This gives the detected list, and {counted(more, 'record')} that it left out."
    elif wrong:
        cells = counted(len(table.records) * len(table.columns), "cell")
        news = f"This differs from the detected list in {wrong:,} of {cells}."
    return Recipe(
        source=source, columns=specs, cleanup=recipe.cleanup, collect=recipe.collect
    ), news


def add_at(analysis: PageAnalysis, plan: Plan, number: int) -> Edit:
    return _editor(analysis, plan).add(analysis.page.nodes[number], analysis.default_structures)


def correct_at(analysis: PageAnalysis, plan: Plan, number: int, name: str) -> Edit:
    return _editor(analysis, plan).correct(name, analysis.page.nodes[number])


def leave_out_at(analysis: PageAnalysis, plan: Plan, number: int) -> Edit:
    return _editor(analysis, plan).leave_out(analysis.page.nodes[number])


def learn_evidence(analysis: PageAnalysis, plan: Plan, is_edited: bool) -> Recipe:
    """The recipe with what this page teaches, unless it is plainly not at home here."""
    recipe, url = plan.recipe, analysis.page.url
    now = read_page(recipe, analysis.page_text, plan.functions_file)
    if not now.table.records or (not is_edited and (now.collapsed or now.refound)):
        return recipe
    # On a later page of the same site, the recipe keeps the page that it starts from.
    is_same_site = recipe.url and urljoin(recipe.url, "/") == urljoin(url, "/")
    source = add_evidence(template_of(recipe), analysis.page_text, _load_functions(plan))
    return replace(recipe, url=recipe.url if is_same_site else url, source=source)


def propose_repair(analysis: PageAnalysis, plan: Plan) -> Proposal | None:
    old = template_of(plan.recipe)
    if (new := repair(old, analysis.page_text, _load_functions(plan))) is None or not new.expected:
        return None
    order = [name for spec in plan.recipe.columns for name in spec.parts]
    before, after = (
        [{name: row[name] for name in order if name in row} | row for row in sample]
        for sample in (old.expected.sample if old.expected else [], new.expected.sample)
    )
    return Proposal(new, before, after)


def _load_functions(plan: Plan) -> Functions:
    return load_functions(plan.functions_file, parse(template_of(plan.recipe).template))


def _editor(analysis: PageAnalysis, plan: Plan) -> ClickEditor:
    return ClickEditor(template_of(plan.recipe), analysis.page_text, _load_functions(plan))


def _score(index: int, match: Match) -> Scored:
    fits = [(each.rule.line, each.fit) for each in match.filled if not each.rule.line.above]
    values = (fit.values.get(line.text.name) for line, fit in fits if line.text and fit)
    texts = [" ".join(items_of(value)) for value in values if value]
    title = max(texts, key=lambda text: sum(map(str.isalpha, text)) > 3, default="")
    nodes = tuple(each.node.id for each in match.top)
    return Scored(index, match.score, match.max_score, nodes, title[:100])
