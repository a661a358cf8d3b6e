"""`pagelens learn`."""

import sys
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from core.cli.options import FILE, for_recipe, page_options
from core.cli.pages import read_sources
from core.cli.terminal import emit, say
from core.errors import BadInput, PagelensError
from core.files import write_bytes
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task
from core.page.source import take_password
from core.page.tab import TabOptions
from core.recipes.file import SUFFIX, load_recipe, to_toml
from core.recipes.learn import Records, learn_recipe, repair_recipe
from core.recipes.recipe import Recipe, Viewport
from core.templates.evidence.model import TemplateSource
from core.text.page_text import PageText


def _examples(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    examples = {}
    for pair in pairs:
        name, _equals, value = (part.strip() for part in pair.partition("="))
        if not (name and value):
            raise click.BadParameter(f"write NAME=VALUE, as in price=£14.00, not “{pair}”.")
        if name in examples:
            raise click.BadParameter(f"“{name}” is given twice. One example is enough.")
        examples[name] = value
    return examples


@click.command()
@click.argument("source", type=take_password)
@click.option(
    "--field",
    "examples",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_examples,
    help="A field, with its value as the page shows it. May be repeated.",
)
@click.option(
    "--one/--all",
    default=None,
    help="Learn the page's one record, or a list.  [default: whichever the values are from]",
)
@click.option("--repair", "broken", type=FILE, help="Fit this recipe to the changed page instead.")
@click.option("-o", "--output", type=FILE, help="Write the recipe to this .toml file.")
@page_options
def learn(
    source: str,
    examples: dict[str, str],
    one: bool | None,
    broken: Path | None,
    output: Path | None,
    options: TabOptions,
    profile: bool,
) -> None:
    """Learn a recipe from example values.

    Values from one record of a list give a recipe for all of its records. Values from a detail
    page give a recipe for one record, to run on other pages of that kind.
    """
    if bool(examples) == bool(broken):
        raise click.UsageError("Give either example values with --field, or --repair.")
    if output and output.suffix.lower() != SUFFIX:
        raise BadInput(f"End the name of a recipe in {SUFFIX}.")
    old = load_recipe(broken) if broken else Recipe()
    options = for_recipe(options, old)
    old = replace(
        old, viewport=Viewport(options.width, options.height), language=options.settings.locale
    )
    if broken and not (isinstance(old.source, TemplateSource) and old.source.evidence):
        raise BadInput("That file has no evidence to repair it by. Learn it again with --field.")
    records: Records = None if one is None else "one" if one else "all"
    task = Task(partial(_learn, old, examples, records, source != "-"), options)
    result = read_sources([source], task, profile, next)
    if result.failure:
        raise PagelensError(f"{source}: {result.failure.error}")
    recipe = str(result.document).encode()
    write_bytes(output, recipe) if output else emit(recipe)
    say(result.note)
    sys.exit(3 if result.warning else 0)


def _learn(
    old: Recipe, examples: dict[str, str], records: Records, keep_url: bool, page_text: PageText
) -> PageResult:
    if isinstance(old.source, TemplateSource):
        recipe, notes, suspect = repair_recipe(old, old.source, page_text)
    else:
        recipe, notes, suspect = learn_recipe(examples, page_text, records)
    recipe = replace(
        recipe, viewport=old.viewport, language=old.language, url=recipe.url if keep_url else ""
    )
    note = "\n".join([*notes, *page_text.page.notes.gaps])
    return PageResult(document=to_toml(recipe), note=note, warning=notes[-1] * suspect)
