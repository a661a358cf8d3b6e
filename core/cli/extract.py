"""`pagelens extract`."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from core.cli.cleanup import files_option, make_cleaner, tell_of_cleanup
from core.cli.inputs import LIST_FILE, column_option
from core.cli.options import (
    FILE,
    expand_sources,
    for_recipe,
    functions_option,
    output_options,
    page_data_option,
    page_options,
    run_options,
)
from core.cli.output import Output
from core.cli.pages import print_pages, read_sources, tabs_for
from core.cli.terminal import progress_line, say
from core.errors import BadInput, Cancelled
from core.jobs.cleanup import Cleaner
from core.jobs.pages.extract import extract_page
from core.jobs.pages.result import PageResult
from core.jobs.pages.rows import Reader, UrlListRows, open_url_list
from core.jobs.pages.runner import TABS, Task
from core.jobs.pages.url_list import load_urls
from core.jobs.pages.visits import Visits
from core.page.source import take_password
from core.page.tab import TabOptions
from core.recipes.file import load_recipe
from core.recipes.read import check_functions
from core.recipes.recipe import Recipe
from core.templates.evidence.model import TemplateSource
from core.templates.syntax.editing import with_options
from core.templates.syntax.printer import print_template


@click.command()
@click.argument("file", type=FILE)
@click.argument(
    "sources", metavar="[SOURCE]...", nargs=-1, type=take_password, callback=expand_sources
)
@click.option("--root", metavar="CSS", help="Give one record for each element that this selects.")
@click.option("--one/--all", default=None, help="The page's one record, or all.  [default: all]")
@click.option("--min-depth", type=int, metavar="N", help="Short for --option minDepth=N.")
@click.option(
    "--option", "settings", multiple=True, metavar="NAME=VALUE", help="A template option."
)
@page_data_option
@functions_option
@click.option("--scores", is_flag=True, help="Add each record's score, and the maximum score.")
@output_options
@files_option
@click.option("--urls", type=LIST_FILE, help="Read the pages that this file lists, into one table.")
@column_option
@click.option("--scheduler", metavar="ADDRESS", help="Read them on this Dask cluster.")
@click.option(
    "--tabs", type=click.IntRange(1, 32), help=f"Pages read at once.  [default: up to {TABS}]"
)
@run_options
@page_options
def extract(
    file: Path,
    sources: tuple[str, ...],
    root: str | None,
    one: bool | None,
    min_depth: int | None,
    settings: tuple[str, ...],
    page_data: bool,
    functions: Path | None,
    scores: bool,
    output: Path | None,
    out_dir: Path | None,
    files_folder: Path | None,
    urls: Path | None,
    column: str,
    scheduler: str | None,
    tabs: int | None,
    resume: bool,
    delay: float | None,
    typed: bool | None,
    with_source: bool,
    options: TabOptions,
    profile: bool,
) -> None:
    """Apply FILE, a recipe (.toml) or a bare template, to pages.

    Without a SOURCE, a recipe runs on the page that it was made on. If fields are no longer
    found, they are named and the exit status is 3.
    """
    settings += () if min_depth is None else (f"minDepth={min_depth}",)
    recipe = _override(load_recipe(file), settings, one, is_for_template=bool(root or scores))
    recipe = replace(recipe, page_data=True) if page_data else recipe
    recipe_alone = replace(recipe, collect=Recipe().collect)  # without its detail pages
    check_functions(recipe_alone, functions)
    if urls and out_dir:
        raise BadInput("A list of URLs gives one table. Use --output in place of --out-dir.")
    if profile and scheduler:
        raise BadInput("--profile cannot go with --scheduler: logins never leave this machine.")
    if options.settings.proxy and scheduler:
        raise BadInput("--proxy cannot go with --scheduler. Set https_proxy for the workers.")
    options = for_recipe(options, recipe)
    recipe = replace(recipe, language=options.settings.language)
    pages = [*sources, *load_urls(urls, column, say)] if urls else list(sources) or [recipe.url]
    if recipe.has_start and not (sources or urls):
        raise BadInput(f"{file} has steps or inputs that lead to its list. Run it with collect.")
    if pages == [""]:
        raise click.UsageError("Give a SOURCE: this file names no page of its own.")
    writer = Output(output, out_dir, typed, with_source)
    cleaner = make_cleaner(recipe_alone, files_folder, output, options, delay, profile)
    task = Task(
        partial(extract_page, recipe, functions, root=root, scores=scores, finds_pager=bool(urls)),
        options,
        tabs or (TABS if urls else tabs_for(pages)),
        delay,
        with_data=recipe.wants_data,
        expects_records=True,
        is_long_run=bool(urls or resume or scheduler),
    )

    def write_pages(results: Iterable[PageResult]) -> int:
        if not recipe.cleanup:
            return writer.write_pages(pages, results)
        status = writer.write_pages(pages, cleaner.clean_pages(recipe, results))
        is_sound = tell_of_cleanup(cleaner)
        return status or (0 if is_sound else 3)

    if not task.is_long_run and recipe.cleanup:
        sys.exit(write_pages(read_sources(pages, task, profile, list, cleaner.take_over)))
    if not task.is_long_run:
        print_pages(pages, task, profile, writer)
    with open_url_list(Reader(recipe, root), pages, resume) as store:
        _visit(visits := Visits(store), pages, task, profile, scheduler, cleaner)
        if urls:
            rows = UrlListRows(visits, with_source, recipe, cleaner)
            status = writer.write_run(rows.columns, rows, rows.receipt())
        else:
            status = write_pages(map(visits.result, pages))
        if status != 3:
            store.delete()
    sys.exit(status)


def _override(
    recipe: Recipe, settings: Sequence[str], one: bool | None, is_for_template: bool
) -> Recipe:
    if not isinstance(source := recipe.source, TemplateSource):
        if settings or one is not None or is_for_template:
            raise BadInput("That option is for templates, and this recipe has none.")
        return recipe
    if settings:
        source = replace(source, template=print_template(with_options(source.parsed, settings)))
    records = source.records if one is None else "one" if one else "all"
    return replace(recipe, source=replace(source, records=records))


def _visit(
    visits: Visits,
    pages: list[str],
    task: Task,
    profile: bool,
    scheduler: str | None,
    cleaner: Cleaner,
) -> None:
    task = replace(task, may_hurry=visits.review_haste())
    waiting = visits.plan(pages)
    with progress_line() as show:

        def record(results: Iterable[PageResult]) -> None:
            with suppress(Cancelled, KeyboardInterrupt):  # the receipt tells of it
                for count, result in enumerate(results, 1):
                    visits.record(result)
                    show(f"{count:,} of {len(waiting):,} pages")

        if scheduler:
            from core.jobs.pages.cluster import run_pages_on_cluster

            launch = click.get_current_context().obj.launch
            with closing(run_pages_on_cluster(scheduler, launch, waiting, task)) as results:
                record(results)
        else:
            read_sources(waiting, task, profile, record, cleaner.take_over)
