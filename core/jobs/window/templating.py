"""What the Template panel asks of the worker that holds the page."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from msgspec import Struct
from msgspec.structs import replace

from core.page.marks import Carried, Look, Mark, carry
from core.structures.finding import find_structures
from core.structures.table import Row, Table
from core.templates.completion import Vocabulary, vocabulary_of
from core.templates.elements import elements_of
from core.templates.explaining import Verdict, explain
from core.templates.extraction import Extraction, apply_recipe
from core.templates.fields import Functions, items_of
from core.templates.functions import load_functions
from core.templates.induction.tables import differences, template_for
from core.templates.learning.repair import repair, taught
from core.templates.matcher import Match
from core.templates.parser import parse
from core.templates.printer import print_template
from core.templates.recipe import Recipe
from core.templates.teaching import Taught, Teacher
from core.wording import counted

if TYPE_CHECKING:
    from core.jobs.window.study import Study

MOST_MARKS = 5000


class Work(Struct, frozen=True):
    recipe: Recipe
    functions_file: Path | None = None

    @property
    def functions(self) -> Functions:
        return load_functions(self.functions_file, parse(self.recipe.template))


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


def preview(study: Study, work: Work) -> Preview:
    found = apply_recipe(work.recipe, study.reading, functions=work.functions)
    study.kept["extraction"], study.kept["work"] = found, work
    matched = Counter(
        number
        for match in found.matches
        for number in {each.rule.line.number for each in match.placements if each.delivers}
    )
    scored = [_scored(index, match) for index, match in enumerate(found.matches)]
    scored.sort(key=lambda each: each.score)
    return Preview(found.table, dict(matched), scored, found.warning, found.refound)


def marks(study: Study, colours: dict[str, str], outline: str) -> list[Carried]:
    """Of the last preview: a faint box for each record, and each value in its field's colour."""
    found: list[Mark] = []
    extraction = _last(study)
    for record in extraction.table.records:
        if study.kept["work"].recipe.records == "all":
            found.append(Mark(record.nodes, outline, Look.FAINT))
        fields = {n: name for name in reversed(colours) for n in record.sources.get(name, ())}
        for number, name in fields.items():
            look = Look.FILL if study.page.nodes[number].tag != "img" else Look.FAINT
            found.append(Mark((number,), colours[name], look))
    return carry(study.page, found[:MOST_MARKS])


def line_marks(study: Study, number: int, colour: str) -> list[Carried]:
    placed = [each for match in _last(study).matches for each in match.placements]
    ours = [each.node.id for each in placed if each.rule.line.number == number and each.delivers]
    return carry(study.page, [Mark((node,), colour) for node in ours[:MOST_MARKS]])


def verdicts(study: Study, index: int) -> list[Verdict]:
    matches = _last(study).matches
    return explain(matches[index]) if index < len(matches) else []


def vocabulary(study: Study) -> Vocabulary:
    return vocabulary_of(elements_of(study.reading))


def from_table(study: Study, table: Table) -> Taught:
    template = template_for(study.reading, table)
    columns = [column for column in table.enabled_columns if column.name in template.names]
    recipe = Recipe(template=print_template(template), columns=columns)
    if wrong := differences(table, apply_recipe(recipe, study.reading).table):
        cells = counted(len(table.records) * len(table.enabled_columns), "cell")
        return recipe, f"This differs from the detected list in {wrong:,} of {cells}."
    return recipe, "This gives the same table as the detected list."


def add_at(study: Study, work: Work, number: int) -> Taught:
    if "lists" not in study.kept:
        study.kept["lists"] = find_structures(study.reading)
    return _teacher(study, work).add(study.page.nodes[number], study.kept["lists"])


def correct_at(study: Study, work: Work, number: int, name: str) -> Taught:
    return _teacher(study, work).correct(name, study.page.nodes[number])


def leave_out_at(study: Study, work: Work, number: int) -> Taught:
    return _teacher(study, work).leave_out(study.page.nodes[number])


def to_save(study: Study, work: Work, is_edited: bool) -> Recipe:
    """The recipe with what this page teaches, unless it is plainly not at home here."""
    recipe, page = work.recipe, study.page
    now = apply_recipe(recipe, study.reading, functions=work.functions)
    if not now.table.records or (not is_edited and (now.collapsed or now.refound)):
        return recipe
    # On a later page of the same site, the recipe keeps the page that it starts from.
    is_same_site = recipe.url and urljoin(recipe.url, "/") == urljoin(page.url, "/")
    recipe = replace(
        recipe, url=recipe.url if is_same_site else page.url, columns=now.table.columns
    )
    return taught(recipe, study.reading, work.functions)


def proposal(study: Study, work: Work) -> Proposal | None:
    old = work.recipe
    if (new := repair(old, study.reading, work.functions)) is None or new.expected is None:
        return None
    return Proposal(new, old.expected.sample if old.expected else [], new.expected.sample)


def _teacher(study: Study, work: Work) -> Teacher:
    return Teacher(work.recipe, study.reading, work.functions)


def _last(study: Study) -> Extraction:
    found: Extraction = study.kept.get("extraction") or Extraction(Table([], []), [], [], [])
    return found


def _scored(index: int, match: Match) -> Scored:
    fits = [(each.rule.line, each.fit) for each in match.filled if not each.rule.line.above]
    values = (fit.values.get(line.text.name) for line, fit in fits if line.text and fit)
    texts = [" ".join(items_of(value)) for value in values if value]
    title = max(texts, key=lambda text: sum(map(str.isalpha, text)) > 3, default="")
    nodes = tuple(each.node.id for each in match.top)
    return Scored(index, match.score, match.max_score, nodes, title[:100])
