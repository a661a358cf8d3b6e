"""Applying a recipe to a page. The window, the commands and the jobs all come through here."""

from collections.abc import Sequence
from math import lgamma, log

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.recipes.recipe import Expected, Recipe
from core.table.table import Row, Table
from core.templates.evidence.verification import verified
from core.templates.matching.fields import Functions
from core.templates.matching.matcher import Match
from core.templates.matching.search import Search
from core.templates.matching.tabulate import tabulate
from core.templates.syntax.ast import Template, walk
from core.templates.syntax.parser import parse
from core.text.page_text import PageText

_SAMPLE = 5


class Extraction(Struct, frozen=True):
    table: Table
    collapsed: list[str]  # the fields that are no longer found as they should be
    matches: list[Match]  # how the template sits on each record
    refound: list[str]  # the fields whose lines failed, but which their evidence found

    @property
    def warning(self) -> str:
        """Why the result is suspect, or ""."""
        if not self.collapsed:
            return ""
        what = "Rarely or never found" if self.table.records else "No records. Not found"
        return f"{what}: {', '.join(self.collapsed)}. The page may have changed."


def apply_recipe(
    recipe: Recipe,
    page_text: PageText,
    roots: Sequence[Node] | None = None,
    functions: Functions | None = None,
) -> Extraction:
    """With `roots`, one record for each of them; else the template finds its own."""
    template = parse(recipe.template)
    search = Search(template, page_text, functions)
    if roots is not None:
        matches = search.at_roots(roots)
    else:
        matches = search.best() if recipe.records == "one" else search.everywhere()
    table, refound = tabulate(template, matches, recipe.columns), list[str]()
    if recipe.evidence and (roots is None or recipe.records == "all"):
        table, refound = verified(recipe, template, page_text, table, matches)
    return Extraction(table, collapsed_fields(recipe, template, table, page_text), matches, refound)


def expecting(recipe: Recipe, table: Table) -> Recipe:
    """The recipe, remembering this table as what a good run looks like."""
    filled = {column.name: round(_fill(table, column.name), 2) for column in table.columns}
    sample: list[Row] = [{k: v for k, v in row.items() if v} for row in table.rows()[:_SAMPLE]]
    return replace(recipe, expected=Expected(len(table.records), filled, sample))


def collapsed_fields(
    recipe: Recipe, template: Template, table: Table, page_text: PageText
) -> list[str]:
    names = [column.name for column in table.enabled_columns]
    count, expected = len(table.records), recipe.expected
    # Other pages of a list may be short, but the recipe's own page should stay much the same.
    shrunk = expected and page_text.page.url == recipe.url and count * 4 < expected.records
    if shrunk or not any(record.values for record in table.records):
        return names
    known = expected.filled if expected else {}
    optional = {name for line in walk(template.lines) if line.strict for name in line.names}
    return [
        name
        for name in names
        if (
            _too_few(_fill(table, name), count, known[name])
            if name in known
            else count >= 3 and not _fill(table, name) and name not in optional
        )
    ]


def _too_few(share: float, count: int, usual: float) -> bool:
    """Whether a field that most records had is now too rare for chance to explain it."""
    if usual < 0.5 or share > usual / 2:
        return False
    usual, hits = min(usual, 0.995), round(share * count)
    ways = lgamma(count + 1) - lgamma(hits + 1) - lgamma(count - hits + 1)
    return ways + hits * log(usual) + (count - hits) * log(1 - usual) < log(0.01)


def _fill(table: Table, name: str) -> float:
    filled = sum(record.values.get(name) is not None for record in table.records)
    return filled / (len(table.records) or 1)
