"""`pagelens facts`."""

from functools import partial
from pathlib import Path

import click

from core.cli.options import output_options, page_options, sources_argument, typed_option
from core.cli.output import Output
from core.cli.pages import print_pages, tabs_for
from core.jobs.pages.extract import extract_page
from core.jobs.pages.runner import Task
from core.page.tab import TabOptions
from core.recipes.recipe import Recipe
from core.structures.facts.model import PageFacts


@click.command()
@sources_argument
@output_options
@typed_option
@page_options
def facts(
    sources: tuple[str, ...],
    output: Path | None,
    out_dir: Path | None,
    typed: bool | None,
    options: TabOptions,
    profile: bool,
) -> None:
    """Give one record for each page: a product, an article, or whatever else it is about."""
    analyse = partial(extract_page, Recipe(source=PageFacts()), None)
    task = Task(analyse, options, tabs_for(sources), expects_records=True)
    print_pages(sources, task, profile, Output(output, out_dir, typed))
