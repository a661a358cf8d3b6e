"""What the Template panel asks of the worker that holds the page."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from msgspec import Struct
from msgspec.structs import replace

from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle, anchor_overlays
from core.recipes.read import Extraction, read_page
from core.recipes.recipe import Recipe
from core.structures.detect import find_structures
from core.table.table import Row, Table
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

if TYPE_CHECKING:
    from core.workspace.queries.analysis import PageAnalysis

MOST_MARKS = 5000


def template_of(recipe: Recipe) -> TemplateSource:
    assert isinstance(recipe.source, TemplateSource)
    return recipe.source


class Work(Struct, frozen=True):
    recipe: Recipe
    functions_file: Path | None = None

    @property
    def source(self) -> TemplateSource:
        return template_of(self.recipe)

    @property
    def functions(self) -> Functions:
        return load_functions(self.functions_file, parse(self.source.template))


class Scored(Struct, frozen=True):
    index: int
    score: int
    max_score: int
    nodes: tuple[int, ...]
    title: str


class Preview(Struct, frozen=True):
    table: Table
    matched: dict[int, int] = {}  # by line number: on how many records
    weakest_first: list[Scored] = []
    warning: str = ""
    refound: list[str] = []


class Proposal(Struct, frozen=True):
    recipe: Recipe
    before: list[Row]
    after: list[Row]


def preview(analysis: PageAnalysis, work: Work) -> Preview:
    found = read_page(work.recipe, analysis.page_text, work.functions_file)
    analysis.kept["extraction"], analysis.kept["work"] = found, work
    matched = Counter(
        number
        for match in found.matches
        for number in {each.rule.line.number for each in match.placements if each.delivers}
    )
    scored = [_scored(index, match) for index, match in enumerate(found.matches)]
    scored.sort(key=lambda each: each.score)
    return Preview(found.fields, dict(matched), scored, found.warning, found.refound)


def marks(analysis: PageAnalysis, colours: dict[str, str], outline: str) -> list[AnchoredShapes]:
    """Of the last preview: a faint box for each record, and each value in its field's colour."""
    found: list[Overlay] = []
    extraction = _last(analysis)
    for record in extraction.fields.records:
        if analysis.kept["work"].source.records == "all":
            found.append(Overlay(record.nodes, outline, OverlayStyle.FAINT))
        fields = {n: name for name in reversed(colours) for n in record.sources.get(name, ())}
        for number, name in fields.items():
            look = (
                OverlayStyle.FILL
                if analysis.page.nodes[number].tag != "img"
                else OverlayStyle.FAINT
            )
            found.append(Overlay((number,), colours[name], look))
    return anchor_overlays(analysis.page, found[:MOST_MARKS])


def line_marks(analysis: PageAnalysis, number: int, colour: str) -> list[AnchoredShapes]:
    placed = [each for match in _last(analysis).matches for each in match.placements]
    ours = [each.node.id for each in placed if each.rule.line.number == number and each.delivers]
    return anchor_overlays(analysis.page, [Overlay((node,), colour) for node in ours[:MOST_MARKS]])


def verdicts(analysis: PageAnalysis, index: int) -> list[LineExplanation]:
    matches = _last(analysis).matches
    return explain(matches[index]) if index < len(matches) else []


def vocabulary(analysis: PageAnalysis) -> Vocabulary:
    return vocabulary_of(elements_of(analysis.page_text))


def from_table(analysis: PageAnalysis, table: Table) -> Edit:
    template = template_for(analysis.page_text, table)
    recipe = TemplateSource(print_template(template))
    if wrong := differences(table, apply_template(recipe, analysis.page_text).table):
        cells = counted(len(table.records) * len(table.enabled_columns), "cell")
        return recipe, f"This differs from the detected list in {wrong:,} of {cells}."
    return recipe, "This gives the same table as the detected list."


def add_at(analysis: PageAnalysis, work: Work, number: int) -> Edit:
    if "lists" not in analysis.kept:
        analysis.kept["lists"] = find_structures(analysis.page_text)
    return _teacher(analysis, work).add(analysis.page.nodes[number], analysis.kept["lists"])


def correct_at(analysis: PageAnalysis, work: Work, number: int, name: str) -> Edit:
    return _teacher(analysis, work).correct(name, analysis.page.nodes[number])


def leave_out_at(analysis: PageAnalysis, work: Work, number: int) -> Edit:
    return _teacher(analysis, work).leave_out(analysis.page.nodes[number])


def to_save(analysis: PageAnalysis, work: Work, is_edited: bool) -> Recipe:
    """The recipe with what this page teaches, unless it is plainly not at home here."""
    recipe, page = work.recipe, analysis.page
    now = read_page(recipe, analysis.page_text, work.functions_file)
    if not now.table.records or (not is_edited and (now.collapsed or now.refound)):
        return recipe
    # On a later page of the same site, the recipe keeps the page that it starts from.
    is_same_site = recipe.url and urljoin(recipe.url, "/") == urljoin(page.url, "/")
    source = add_evidence(work.source, analysis.page_text, work.functions)
    return replace(recipe, url=recipe.url if is_same_site else page.url, source=source)


def proposal(analysis: PageAnalysis, work: Work) -> Proposal | None:
    old = work.source
    if (new := repair(old, analysis.page_text, work.functions)) is None or new.expected is None:
        return None
    before = old.expected.sample if old.expected else []
    specs = work.recipe.columns  # fields are listed in the order of the table
    names = [name for spec in specs for name in spec.parts]
    rows = [
        [{name: row[name] for name in names if name in row} | row for row in sample]
        for sample in (before, new.expected.sample)
    ]
    return Proposal(replace(work.recipe, source=new), *rows)


def _teacher(analysis: PageAnalysis, work: Work) -> ClickEditor:
    return ClickEditor(work.source, analysis.page_text, work.functions)


def _last(analysis: PageAnalysis) -> Extraction:
    found: Extraction = analysis.kept.get("extraction") or Extraction(
        Table([], []), TemplateSource("")
    )
    return found


def _scored(index: int, match: Match) -> Scored:
    fits = [(each.rule.line, each.fit) for each in match.filled if not each.rule.line.above]
    values = (fit.values.get(line.text.name) for line, fit in fits if line.text and fit)
    texts = [" ".join(items_of(value)) for value in values if value]
    title = max(texts, key=lambda text: sum(map(str.isalpha, text)) > 3, default="")
    nodes = tuple(each.node.id for each in match.top)
    return Scored(index, match.score, match.max_score, nodes, title[:100])
