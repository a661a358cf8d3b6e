"""`pagelens extract`."""

from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from core.cli.batch import Batch, batch_options, run_batch
from core.cli.options import output_options, page_options
from core.cli.pages import Result, run_on_pages
from core.page.selectors import Selectors
from core.page.snapshot import Snapshot
from core.recipes.recipe import Recipe, load
from core.templates.apply import apply_recipe
from core.templates.matching.functions import load_functions
from core.templates.syntax.editing import with_options
from core.templates.syntax.parser import parse
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=FILE)
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option("--root", metavar="CSS", help="Give one record for each element that this selects.")
@click.option("--one/--all", default=None, help="The page's one record, or all.  [default: all]")
@click.option("--min-depth", type=int, metavar="N", help="Short for --option minDepth=N.")
@click.option(
    "--option", "settings", multiple=True, metavar="NAME=VALUE", help="A template option."
)
@click.option("--functions", type=FILE, help="Run this Python file for the template's func types.")
@click.option("--scores", is_flag=True, help="Add each record's score, and the maximum score.")
@output_options
@batch_options
@page_options
def extract(
    file: Path,
    sources: tuple[str, ...],
    root: str | None,
    one: bool | None,
    min_depth: int | None,
    settings: tuple[str, ...],
    functions: Path | None,
    scores: bool,
    batch: Batch | None,
    **run: Any,
) -> None:
    """Apply FILE, a recipe (.toml) or a bare template, to pages.

    Without a SOURCE, a recipe runs on the page that it was made on. If fields are no longer
    found, they are named and the exit status is 3.
    """
    recipe = load(file)
    if not (sources or (batch and batch.urls)):
        sources = (recipe.url,)
    if sources == ("",):
        raise click.UsageError("Give a SOURCE: this file names no page of its own.")
    if settings := (*settings, *([] if min_depth is None else [f"minDepth={min_depth}"])):
        template = with_options(parse(recipe.template), settings)
        recipe = replace(recipe, template=print_template(template))
    if one is not None:
        recipe = replace(recipe, records="one" if one else "all")
    load_functions(functions, parse(recipe.template))  # a mistake there shows before any page loads
    if click.get_current_context().params["viewport"] is None:
        size = recipe.viewport
        run["options"] = replace(run["options"], width=size.width, height=size.height)
    analysis = partial(_extract, recipe=recipe, root=root, functions=functions, scores=scores)
    if batch:
        run_batch(batch, analysis, (recipe, root), sources, **run)
    else:
        run_on_pages(analysis, sources, **run)


def _extract(
    page: Snapshot, recipe: Recipe, root: str | None, functions: Path | None, scores: bool
) -> Result:
    roots = None if root is None else Selectors(page).select(root)
    callables = load_functions(functions, parse(recipe.template))
    found = apply_recipe(recipe, PageText(page), roots, callables)
    rows = found.table.rows()
    document: dict[str, Any] = {"url": page.url, "records": rows}
    if scores:
        document["scores"] = [{"score": m.score, "max_score": m.max_score} for m in found.matches]
    if found.collapsed:
        document["collapsed"] = found.collapsed
    if found.refound:
        document["refound"] = found.refound
    warning = f"--root {root} selects nothing." if roots == [] else found.warning
    note = f"Found in a new place: {', '.join(found.refound)}. " if found.refound else ""
    if (found.collapsed or found.refound) and recipe.evidence:
        note += "Try: pagelens learn SOURCE --repair RECIPE -o NEW.toml"
    return Result(document, found.table.columns, rows, page.language, warning, note)
