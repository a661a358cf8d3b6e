"""`pagelens collect`."""

from pathlib import Path
from typing import Literal

import click
from msgspec.structs import replace

from core.cli.app import Host
from core.cli.options import page_options
from core.cli.pages import standard_input_saved
from core.cli.runs import check_output, deliver, progress_line, run_options
from core.errors import BadInput, PageError
from core.jobs.collect.collection import Collection
from core.jobs.collect.job import KIND, CollectJob
from core.jobs.collect.plan import Limits, Plan
from core.jobs.store import open_job
from core.page.source import locate
from core.page.tab import TabOptions
from core.recipes import recipe as recipes
from core.recipes.recipe import Collecting

FILE = click.Path(dir_okay=False, path_type=Path)
COUNT = click.IntRange(1)
USUAL = Limits()


@click.command()
@click.argument("start", metavar="SOURCE|RECIPE")
@click.argument("source", required=False)
@click.option("-o", "--output", type=FILE, help="Write to this file: .json, .jsonl, .csv or .xlsx.")
@click.option("--next", "control", metavar="TEXT|CSS", help="The paging control, if not found.")
@click.option(
    "--paging",
    type=click.Choice(["auto", "scroll", "none"]),
    help="With scroll, nothing is clicked; with none, only this page is read.",
)
@click.option("--details", type=FILE, help="A recipe or template for each row's detail page.")
@click.option("--link", metavar="COLUMN", help="The links to the detail pages.  [default: url]")
@click.option("--functions", type=FILE, help="Run this Python file for the template's func types.")
@click.option("--max-pages", type=COUNT, default=USUAL.pages, metavar="N", help="Limit on pages.")
@click.option("--max-rows", type=COUNT, default=USUAL.rows, metavar="N", help="Limit on rows.")
@click.option(
    "--max-time",
    type=click.FloatRange(0, min_open=True),
    default=USUAL.seconds,
    metavar="SECONDS",
    help="Limit on time.",
)
@run_options
@page_options
@click.pass_context
def collect(
    context: click.Context,
    /,
    start: str,
    source: str | None,
    output: Path | None,
    control: str | None,
    paging: Literal["auto", "scroll", "none"] | None,
    details: Path | None,
    link: str | None,
    functions: Path | None,
    max_pages: int,
    max_rows: int,
    max_time: float,
    resume: bool,
    delay: float | None,
    typed: bool | None,
    with_source: bool,
    options: TabOptions,
    profile: bool,
) -> None:
    """Gather a page's main list, or a recipe's records, over all the pages of the list.

    A recipe starts on the page that it was made on, or on the SOURCE that follows it. Rows are
    stored as they come, so --resume can finish a run that was stopped or killed. An incomplete
    run exits with 3.
    """
    host: Host = context.obj
    check_output(output)
    recipe = recipes.load(Path(start)) if source or _is_recipe(start) else None
    source = source or (recipe.url if recipe else start)
    if not source:
        raise click.UsageError("Give a SOURCE: this file names no page of its own.")
    if recipe and context.params["viewport"] is None:
        options = replace(options, width=recipe.viewport.width, height=recipe.viewport.height)
    how = _overridden(recipe.collect if recipe else Collecting(), paging, control, link, details)
    limits = Limits(max_pages, max_rows, max_time, delay, options.timeout)
    with standard_input_saved([source]) as (saved,):
        plan = Plan(_address(saved), recipe, how=how, functions=str(functions or ""))
        with open_job(KIND, plan, resume) as store:
            with progress_line() as show:
                job = CollectJob(store, plan, limits, lambda receipt: show(receipt.tally))
                receipt = host.launch(lambda browser: job.run(browser, options), profile)
            rows = Collection(store, with_source)
            status = deliver(output, rows.columns, rows, receipt, typed, rows.language)
            if status != 3:
                store.delete()
    context.exit(status)


def _is_recipe(start: str) -> bool:
    return start.lower().endswith(recipes.SUFFIX) and "://" not in start


def _overridden(
    how: Collecting,
    paging: Literal["auto", "scroll", "none"] | None,
    control: str | None,
    link: str | None,
    details: Path | None,
) -> Collecting:
    recipe = recipes.load(details) if details else how.details
    if link and not recipe:
        raise click.UsageError("--link needs --details, to say what to read from those pages.")
    link = link or how.link or ("url" if recipe else "")
    return Collecting(
        paging or ("auto" if control else how.paging), control or how.next, link, recipe
    )


def _address(text: str) -> str:
    try:
        source = locate(text)
    except PageError as error:
        raise PageError(f"{text}: {error}") from error
    if source.is_snapshot:
        raise BadInput("A snapshot has no other pages to go to. Use detect or extract on it.")
    return source.url
