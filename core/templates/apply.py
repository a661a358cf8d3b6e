"""Applying a template to a page: matching it, and checking the result against its evidence."""

from collections.abc import Sequence
from math import lgamma, log
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.table.table import Row, Table
from core.templates.evidence.locate import FieldMatches
from core.templates.evidence.model import Expected, TemplateSource
from core.templates.evidence.verification import verify
from core.templates.matching.fields import Functions
from core.templates.matching.matcher import Match
from core.templates.matching.search import Search
from core.templates.matching.tabulate import tabulate
from core.templates.syntax.ast import TemplateLine, rewrite, walk
from core.text.page_text import PageText

_SAMPLE = 5


class TemplateResult(Struct, frozen=True):
    table: Table
    collapsed: list[str]  # the fields that are no longer found as they should be
    matches: list[Match]  # how the template sits on each record
    refound: list[str]  # the fields whose lines failed, but which their evidence found
    unconfirmed: list[str]  # those of them that only resemble what they were


def apply_template(
    source: TemplateSource,
    page_text: PageText,
    roots: Sequence[Node] | None = None,
    functions: Functions | None = None,
) -> TemplateResult:
    """With `roots`, one record for each of them; else the template finds its own."""
    search = Search(source.parsed, page_text, functions)
    if roots is not None:
        matches = search.at_roots(roots)
    else:
        matches = search.best() if source.records == "one" else search.everywhere()
    table, found = tabulate(source.parsed, matches), FieldMatches()
    if source.evidence and (roots is None or source.records == "all"):
        records, found = verify(source, page_text, table.records, matches)
        table = replace(table, records=records)
    moved = {
        name: [m.is_confirmed for m in found[name] if m and not m.by_template] for name in found
    }
    refound = [name for name in found if moved[name]]
    unconfirmed = [name for name in refound if fmean(moved[name]) <= 0.5]
    collapsed = _find_collapsed(source, table, page_text)
    return TemplateResult(table, collapsed, matches, refound, unconfirmed)


def apply_in_view(
    source: TemplateSource, page_text: PageText, functions: Functions | None = None
) -> TemplateResult:
    """On a grid that draws only some of its columns. Rows that fill no field here count too.

    A line whose column is out of view must not make do with another, nor may its evidence.
    """

    def tighten(line: TemplateLine) -> TemplateLine:
        return replace(line, strict=line.strict or bool(line.hints), required=False)

    lines = (replace(top, children=rewrite(top.children, tighten)) for top in source.parsed.lines)
    template = replace(source.parsed, lines=tuple(lines))
    found = Search(template, page_text, functions).everywhere(empty_too=True)
    needed = {name for line in walk(source.parsed.lines) if line.required for name in line.names}
    needed &= {name for match in found for each in match.filled for name in each.values}
    matches = [
        match
        for match in found
        if needed <= {name for each in match.filled for name in each.values}
        if match.filled or page_text.text(match.root)
    ]
    table = tabulate(template, matches)
    return TemplateResult(table, _find_collapsed(source, table, page_text), matches, [], [])


def add_expected(source: TemplateSource, table: Table, url: str) -> TemplateSource:
    """The source, remembering this table as what a good run looks like."""
    filled = {column.name: round(table.fill_rate(column.name), 2) for column in table.columns}
    sample: list[Row] = [{k: v for k, v in row.items() if v} for row in table.rows()[:_SAMPLE]]
    return replace(source, expected=Expected(len(table.records), filled, sample, url))


def _find_collapsed(source: TemplateSource, table: Table, page_text: PageText) -> list[str]:
    names = [column.name for column in table.columns]
    count, expected = len(table.records), source.expected
    # Other pages of a list may be short, but the template's own page should stay much the same.
    shrunk = expected and page_text.page.url == expected.url and count * 4 < expected.records
    if shrunk or not any(record.values for record in table.records):
        return names
    known = expected.filled if expected else {}
    optional = {name for line in walk(source.parsed.lines) if line.strict for name in line.names}
    rare = {name for name in known if _too_few(table.fill_rate(name), count, known[name])}
    never = {name for name in names if count >= 3 and not table.fill_rate(name)}
    return [name for name in names if name in rare | (never - optional - known.keys())]


def _too_few(share: float, count: int, usual: float) -> bool:
    """Whether a field that most records had is now too rare for chance to explain it."""
    if usual < 0.5 or share > usual / 2:
        return False
    usual, hits = min(usual, 0.995), round(share * count)
    ways = lgamma(count + 1) - lgamma(hits + 1) - lgamma(count - hits + 1)
    return ways + hits * log(usual) + (count - hits) * log(1 - usual) < log(0.01)
