"""`pagelens learn`."""

from pathlib import Path
from typing import Literal

import click
from msgspec.structs import replace

from core.cli.app import Host
from core.cli.options import page_options
from core.cli.pages import standard_input_saved
from core.cli.terminal import emit, say
from core.errors import BadInput, PagelensError
from core.jobs.ordered import analyse_each
from core.page.snapshot import Snapshot
from core.page.tab import Browser, TabOptions
from core.recipes import recipe as recipes
from core.recipes.recipe import Recipe, Viewport
from core.templates.apply import apply_recipe
from core.templates.induction.examples import Learned, learn_from
from core.templates.induction.repair import repair
from core.text.page_text import PageText

FILE = click.Path(dir_okay=False, path_type=Path)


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
@click.argument("source")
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
@click.pass_obj
def learn(
    host: Host,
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
    if output and output.suffix.lower() != recipes.SUFFIX:
        raise BadInput(f"End the name of a recipe in {recipes.SUFFIX}.")
    old = recipes.load(broken) if broken else None
    if old and click.get_current_context().params["viewport"] is None:
        options = replace(options, width=old.viewport.width, height=old.viewport.height)
    records: Literal["all", "one"] | None = None if one is None else "one" if one else "all"

    def study(page: Snapshot) -> Learned:
        page_text = PageText(page)
        return _repaired(old, page_text) if old else learn_from(examples, page_text, records)

    def job(browser: Browser) -> Learned | PagelensError:
        with standard_input_saved([source]) as openable:
            (result,) = analyse_each(browser, openable, options, study)
        return result

    learned = host.launch(job, profile)
    if isinstance(learned, PagelensError):
        raise PagelensError(f"{source}: {learned}")
    recipe = replace(learned.recipe, viewport=Viewport(options.width, options.height))
    recipe = replace(recipe, url="") if source == "-" else recipe
    if output:
        recipes.save(recipe, output)
    else:
        emit(recipes.to_toml(recipe).encode())
    say("\n".join([_summary(recipe), *learned.notes]))
    click.get_current_context().exit(3 if learned.suspect else 0)


def _repaired(old: Recipe, page_text: PageText) -> Learned:
    if not old.evidence:
        raise BadInput("That file has no evidence to repair it by. Learn it again with --field.")
    now = apply_recipe(old, page_text)
    if not (now.refound or now.collapsed):
        return Learned(old, ["It still suits the page, so it is unchanged."], False)
    if (new := repair(old, page_text)) is None:
        names = ", ".join(now.collapsed or now.refound)
        raise PagelensError(f"Found no repair for {names}. Learn the recipe again with --field.")
    filled = new.expected.filled if new.expected else {}
    lost = [name for name in old.evidence if not filled.get(name)]
    return Learned(new, [f"{name}: not found on this page." for name in lost], bool(lost))


def _summary(recipe: Recipe) -> str:
    count = recipe.expected.records if recipe.expected else 0
    what = "the page's one record" if recipe.records == "one" else f"a list of {count} records"
    lines = "".join(f"\n  {line}" for line in recipe.template.splitlines())
    return f"This template reads {what}:{lines}"
