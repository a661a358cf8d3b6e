"""A whole script for the table that a recipe reads from a page."""

import re
import textwrap
from pathlib import Path
from string import Template
from typing import Literal

from msgspec import Struct

import resources
from core.errors import PagelensError
from core.export.scripts.code import Code, call, literal
from core.export.scripts.fields import write_field
from core.export.scripts.paging import write_next_url
from core.page.selectors import SHADOW
from core.page.snapshot import Node
from core.recipes.paging import find_paging_for, nodes_of
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.semantics.selectors.stable import find_selector
from core.structures.pager.total import find_totals
from core.table.cleanup.cell_steps import Merge
from core.table.table import Record, Table
from core.table.transforms import ColumnSpec, fit_columns
from core.text.page_text import PageText

Framework = Literal["playwright", "scrapy"]
_ONE_PAGE = Code("def next_url(body, count):\n    return None")
_INSTEAD = "Copy as Command gives a command that can."
_CAVEATS = {
    "playwright": "It starts without your logins, and does not scroll.",
    "scrapy": "It reads the HTML as it is sent: without your logins, and before any script runs.",
}


class Script(Struct, frozen=True):
    source: str
    gaps: list[str]  # where it falls short of the table or of the list, as its comments say too


def write_script(
    framework: Framework, recipe: Recipe, page_text: PageText, functions: Path | None = None
) -> Script:
    """If its rows would be wrong, it is only a comment that says why."""
    table = read_page(recipe, page_text, functions).fields
    if not table.records:
        raise PagelensError("This page has no records to write a script for.")
    try:
        return _Writer(framework, recipe, page_text, table).write()
    except _Impossible as error:
        gap = f"No script can be written for this table: {error} {_INSTEAD}"
        return Script(_comment(gap) + "\n", [gap])


class _Impossible(Exception):
    pass


class _Writer:
    def __init__(
        self, framework: Framework, recipe: Recipe, page_text: PageText, table: Table
    ) -> None:
        self._framework, self._recipe, self._page_text = framework, recipe, page_text
        self._page, self._table = page_text.page, table
        self._records: list[Record] = table.records
        self._gaps: list[str] = []

    def write(self) -> Script:
        if self._recipe.has_start:
            raise _Impossible("Steps or inputs lead to its lists.")
        starts = [self._page.nodes[r.nodes[0]] for r in self._records if r.nodes]
        records = self._select_records(starts)
        codes = [self._write_read(), self._write_paging()]
        if self._recipe.collect.details:
            self._gaps.append(f"It does not read the detail pages. {_INSTEAD}")
        if any(not (isinstance(s, Merge) and s.separator == " ") for s in self._recipe.cleanup):
            self._gaps.append(f"It does not do the clean-up. {_INSTEAD}")
        helpers = _find_helpers(self._framework, {name for code in codes for name in code.helpers})
        source = Template(_load(self._framework)).substitute(
            notes="\n".join(map(_comment, [_CAVEATS[self._framework], *self._gaps])),
            url=literal(self._page.frames[starts[0].frame].url),
            records=literal(records),
            functions="\n\n\n".join([*(code.source for code in codes), *helpers]),
            width=self._recipe.viewport.width,
            height=self._recipe.viewport.height,
        )
        return Script(source, self._gaps)

    def _select_records(self, starts: list[Node]) -> str:
        if len(starts) < len(self._records) or not all(node.is_element for node in starts):
            raise _Impossible("its records are not elements, so no selector finds them.")
        if not self._page.frames[starts[0].frame].url.startswith(("http:", "https:", "file:")):
            raise _Impossible("it is in a frame that has no address.")
        if starts[0].in_shadow and self._framework == "scrapy":
            raise _Impossible("it is in a shadow tree, which only a browser builds.")
        selector = find_selector(self._page_text, starts)
        if selector.matches != sorted(node.id for node in starts):
            raise _Impossible("no selector finds just its records.")
        if starts[0].in_shadow:
            self._gaps.append("The records are in a shadow tree. It fails if that is a closed one.")
        return selector.css.replace(SHADOW, " ")  # Playwright's selectors pierce open ones

    def _write_read(self) -> Code:
        specs = fit_columns(self._recipe.columns, self._table.columns)
        codes = {s.column.name: self._write_column(s) for s in specs if s.column.enabled}
        written = {name: code for name, code in codes.items() if code}
        if not written:
            raise _Impossible("no selector gives the values of any of its columns.")
        if missing := [literal(name) for name in codes if name not in written]:
            self._gaps.append(f"Left out, as no selector gives their values: {', '.join(missing)}.")
        lines = [f"        {literal(name)}: {code.source}," for name, code in written.items()]
        source = "\n".join(["def read(record):", "    return {", *lines, "    }"])
        return Code(source, frozenset().union(*(code.helpers for code in written.values())))

    def _write_column(self, spec: ColumnSpec) -> Code | None:
        parts = [write_field(self._page_text, self._records, part) for part in spec.parts]
        if len(codes := list(filter(None, parts))) < len(parts):
            return None
        as_list = [Code("as_list=True")] * (spec.column.type in ("url", "image"))
        return call("merge", *codes, *as_list) if len(codes) > 1 else codes[0]

    def _write_paging(self) -> Code:
        page, records = self._page, self._records
        paging = find_paging_for(page, records, self._recipe.collect)
        if paging.is_later_page:
            self._gaps.append("It starts on a later page. For the whole list, copy on the first.")
        if code := write_next_url(self._page_text, paging):
            return code
        totals = find_totals(page, nodes_of(page, records), len(records))
        is_short = any(one.sure and one.total > len(records) for one in totals)
        goes_on = paging.pagers or paging.later_pages or paging.doubts or is_short
        if self._recipe.collect.paging == "scroll" or (
            goes_on and not paging.is_last and self._recipe.collect.paging != "none"
        ):
            self._gaps.append(
                f"It reads only this page: no plain link leads to the rest of the list. {_INSTEAD}"
            )
        return _ONE_PAGE


def _find_helpers(framework: Framework, called: set[str]) -> list[str]:
    """The source of these functions, and of those that they call."""
    sources = f"{_load(f'{framework}-helpers')}\n\n{_load('helpers')}".strip().split("\n\n\n")
    kept = []
    for source in reversed(sources):  # each calls only earlier ones
        name, *others = re.findall(r"(?<![.\w])(\w+)\(", source)
        if name in called:
            called = called | set(others)
            kept.append(source)
    return kept[::-1]


def _load(name: str) -> str:
    return (resources.ROOT / "scripts" / f"{name}.txt").read_text("utf-8")


def _comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="# ")
