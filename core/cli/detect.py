"""`pagelens detect`."""

from functools import partial
from pathlib import Path
from typing import Any, get_args

import click
from msgspec.structs import replace

from core.cli.options import output_options, page_options, sources_argument
from core.cli.output import Output
from core.cli.pages import print_pages, tabs_for
from core.errors import PageError
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task
from core.page.snapshot import Snapshot
from core.page.tab import TabOptions
from core.structures.contents import parts_of
from core.structures.detect import Structure, describe_gaps, find_structures
from core.structures.settings import Contents, Settings
from core.table.table import Table
from core.text.page_text import PageText

_DEFAULTS = Settings()


@click.command()
@sources_argument
@click.option(
    "--min-records",
    type=click.IntRange(2),
    default=_DEFAULTS.min_records,
    metavar="N",
    help="Ignore lists with fewer records.",
)
@click.option(
    "--min-size",
    type=click.FloatRange(0),
    default=_DEFAULTS.min_size,
    metavar="PERCENT",
    help="Ignore lists that cover less of one screen.",
)
@click.option(
    "--tolerance",
    type=click.FloatRange(0),
    default=_DEFAULTS.tolerance,
    metavar="PIXELS",
    help="How far the edges of records may be out of line.",
)
@click.option("--require-link", is_flag=True, help="Ignore lists whose records have no links.")
@click.option("--root", metavar="CSS", help="Search only in the first element that this selects.")
@click.option("--like", metavar="CSS", help="Put first the items that are like this element.")
@click.option("--keep-outliers", is_flag=True, help="Keep adverts, pagers and headers as records.")
@click.option("--all-columns", is_flag=True, help="Also give the columns that start switched off.")
@click.option(
    "--contents",
    type=click.Choice(get_args(Contents)),
    default=_DEFAULTS.contents,
    help="Add each record's full text, or its links, images and texts in reading order.",
)
@output_options
@page_options
def detect(
    sources: tuple[str, ...],
    root: str | None,
    like: str | None,
    all_columns: bool,
    output: Path | None,
    out_dir: Path | None,
    options: TabOptions,
    profile: bool,
    **settings: Any,
) -> None:
    """Find a page's lists and tables, with no rules.

    JSON holds all of them, best first. The other formats hold the first.
    """
    analyse = partial(_detect, Settings(**settings), root, like, all_columns)
    print_pages(
        sources, Task(analyse, options, tabs_for(sources)), profile, Output(output, out_dir)
    )


def _detect(
    settings: Settings, root: str | None, like: str | None, everything: bool, page_text: PageText
) -> PageResult:
    page = page_text.page
    if root:
        settings = replace(settings, within=_selected(page, root))
    if like:
        settings = replace(settings, like=_selected(page, like))
    structures = find_structures(page_text, settings)
    if everything:
        structures = [replace(one, table=_all_enabled(one.table)) for one in structures]
    described = [_described(page_text, one, settings.contents) for one in structures]
    document = {"url": page.url, "title": page.title, "structures": described}
    first = structures[0].table if structures else Table([], [])
    warning = describe_gaps(page_text, structures[0]) if structures else ""
    return PageResult(
        document=document,
        columns=first.enabled_columns,
        rows=first.rows(),
        warning=warning,
    )


def _selected(page: Snapshot, css: str) -> int:
    from core.page.selectors import Selectors

    found = Selectors(page).select(css)
    if not found:
        raise PageError(f"Nothing on the page matches {css}.")
    return found[0].id


def _all_enabled(table: Table) -> Table:
    return Table([replace(column, enabled=True) for column in table.columns], table.records)


def _described(page_text: PageText, structure: Structure, contents: Contents) -> dict[str, Any]:
    table = structure.table
    rows: list[dict[str, Any]] = list(table.rows())
    if contents == "parts":  # a cell can only hold them as texts, but JSON has objects
        for row, parts in zip(rows, parts_of(page_text, table), strict=True):
            row[table.columns[-1].name] = parts
    return {
        "main": structure.main,
        "score": round(structure.score, 3),
        "reasons": structure.reasons,
        "columns": [{"name": column.name, "type": column.type} for column in table.enabled_columns],
        "records": rows,
        "outliers": [{"reason": one.reason, "text": one.text} for one in structure.outliers],
    }
