"""`pagelens collect`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

import click
from msgspec.structs import replace

from core.cli.app import Host
from core.cli.cleanup import files_option, make_cleaner
from core.cli.compare import key_option
from core.cli.inputs import input_options, merge_inputs
from core.cli.options import (
    FILE,
    for_recipe,
    functions_option,
    page_data_option,
    page_options,
    run_options,
)
from core.cli.output import Output
from core.cli.pages import needs_network, standard_input_saved
from core.cli.saved_runs import saving_run
from core.cli.terminal import progress_line
from core.errors import BadInput, PageError
from core.jobs.cleanup import Cleaner
from core.jobs.collect.collection import Collection
from core.jobs.collect.job import CollectJob, open_collect
from core.jobs.collect.plan import Limits, Plan
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.jobs.worker import Worker, in_this_process
from core.page.source import locate, take_password
from core.page.tab import Browser, TabOptions
from core.recipes.file import SUFFIX, load_recipe
from core.recipes.read import check_functions
from core.recipes.recipe import Collecting, Recipe
from core.recipes.steps import Inputs
from core.structures.facts.model import PageFacts

COUNT = click.IntRange(1)
USUAL = Limits()


@click.command()
@click.argument("start", metavar="SOURCE|RECIPE", required=False, type=take_password)
@click.argument("source", required=False, type=take_password)
@click.option(
    "-o", "--output", type=FILE, help="Write to this file: .json, .jsonl, .csv, .xlsx or .sqlite."
)
@click.option("--next", "control", metavar="TEXT|CSS", help="The paging control, if not found.")
@click.option(
    "--paging",
    type=click.Choice(["auto", "scroll", "none"]),
    help="With scroll, nothing is clicked; with none, only this page is read.",
)
@click.option("--from-here", is_flag=True, help="Do not go back to the list's first page.")
@input_options
@click.option("--details", type=FILE, help="A recipe or template for each row's detail page.")
@click.option("--facts", is_flag=True, help="Add the facts of each row's detail page.")
@click.option("--link", metavar="COLUMN", help="The links to the detail pages.  [default: url]")
@click.option("--save", metavar="NAME", help="Keep this as a job, for the run command.")
@key_option
@files_option
@page_data_option
@functions_option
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
@click.pass_obj
def collect(
    host: Host,
    start: str | None,
    source: str | None,
    output: Path | None,
    control: str | None,
    paging: Literal["auto", "scroll", "none"] | None,
    from_here: bool,
    inputs: Inputs,
    details: Path | None,
    facts: bool,
    link: str | None,
    save: str | None,
    key: tuple[str, ...],
    files_folder: Path | None,
    page_data: bool,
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
    writer = Output(output, typed=typed, key=key)
    if key and save is None and not writer.is_database:
        raise click.UsageError("--key is for a job that is saved, or for output to SQLite.")
    if save is not None and "-" in (start, source):
        raise click.UsageError("A job cannot read standard input again. Save the page as a file.")
    recipe = _find_recipe(start, source, inputs)
    options = for_recipe(options, recipe)
    recipe = replace(recipe, language=options.settings.language)
    how = _override(recipe, paging, control, link, _detail_recipe(details, facts))
    how = replace(how, start="here") if from_here else how
    recipe = replace(recipe, page_data=True) if page_data else recipe
    limits = Limits(max_pages, max_rows, max_time, delay, options.timeout)
    with standard_input_saved([recipe.url]) as (saved,):
        url = saved if recipe.inputs.kind == "urls" else locate_start(saved)  # each fails by name
        plan = Plan(replace(recipe, url=url, collect=how), str(functions or ""))
        check_functions(plan.recipe, functions)
        cleaner = make_cleaner(plan.recipe, files_folder, output, options, delay, profile)
        with (
            open_collect(plan, resume)
            if save is None
            else saving_run(save, plan, limits, options, profile, key, files_folder, resume)
        ) as store:
            status = gather(
                host, store, plan, limits, options, profile, writer, cleaner, with_source
            )
            if status != 3 and save is None:
                store.delete()
    sys.exit(status)


def gather(
    host: Host,
    store: JobStore,
    plan: Plan,
    limits: Limits,
    options: TabOptions,
    profile: bool,
    writer: Output,
    cleaner: Cleaner,
    with_source: bool,
) -> int:
    """Run the plan and write its rows. Returns the exit status."""
    recipe = plan.recipe
    starts = recipe.inputs.values if recipe.inputs.kind == "urls" else [recipe.url]
    network = needs_network(starts, options) or recipe.collect.details is not None
    # A list's pages come one after another, so only detail pages gain by more processes.
    worker = Worker(CollectJob) if recipe.collect.details else nullcontext(in_this_process)
    with worker as compute, progress_line() as show:

        def report(receipt: Receipt) -> None:
            is_at_input = recipe.inputs.kind and not receipt.detail_pages
            show(f"{receipt.reason}: {receipt.tally}" if is_at_input else receipt.tally)

        job = CollectJob(store, plan, limits, report, compute)

        def run(browser: Browser) -> Receipt:
            receipt = job.run(browser, options)
            cleaner.take_over(browser)
            return receipt

        receipt = host.launch(run, profile, network)
    rows = Collection(store, with_source, cleaner=cleaner)
    return writer.write_run(rows.columns, rows, rows.account(receipt), rows.language)


def _find_recipe(start: str | None, source: str | None, inputs: Inputs) -> Recipe:
    """With its address and its inputs. A SOURCE beside a list of addresses is one of them."""
    if start is None and inputs.kind != "urls":
        raise click.UsageError("Give a SOURCE or a RECIPE, or addresses with --urls.")
    is_file = start is not None and (source or _is_recipe(start))
    recipe, source = (load_recipe(Path(start or "")), source) if is_file else (Recipe(), start)
    if inputs.kind == "urls" and source:
        inputs = replace(inputs, values=(source, *inputs.values))
    inputs = merge_inputs(inputs, recipe.inputs)
    if not (
        url := inputs.values[0] if inputs.kind == "urls" and inputs.values else source or recipe.url
    ):
        raise click.UsageError("Give a SOURCE: this file names no page of its own.")
    return replace(recipe, url=url, inputs=inputs)


def _is_recipe(start: str) -> bool:
    return start.lower().endswith(SUFFIX) and "://" not in start


def _detail_recipe(file: Path | None, facts: bool) -> Recipe | None:
    if file and facts:
        raise click.UsageError("Give either --details or --facts, not both.")
    return load_recipe(file) if file else Recipe(source=PageFacts()) if facts else None


def _override(
    recipe: Recipe,
    paging: Literal["auto", "scroll", "none"] | None,
    control: str | None,
    link: str | None,
    details: Recipe | None,
) -> Collecting:
    how = recipe.collect
    detail_recipe = details or how.details
    if link and not detail_recipe:
        raise click.UsageError(
            "--link needs --details or --facts, to say what to read from those pages."
        )
    link = next((spec.parts[0] for spec in recipe.columns if spec.column.name == link), link)
    link = link or how.link or ("url" if detail_recipe else "")
    paging = paging or ("auto" if control else how.paging)
    return replace(how, paging=paging, next=control or how.next, link=link, details=detail_recipe)


def locate_start(text: str) -> str:
    try:
        source = locate(text)
    except PageError as error:
        raise PageError(f"{text}: {error}") from error
    if source.is_snapshot:
        raise BadInput("A snapshot has no other pages to go to. Use detect or extract on it.")
    return source.url
