"""A recipe from example values, or from one that no longer suits its page."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from core.errors import PagelensError
from core.recipes.read import read_page
from core.recipes.recipe import Recipe
from core.recipes.whole_records import NO_LINE
from core.table.transforms import fit_columns
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.induction.examples import learn_from
from core.templates.induction.repair import repair
from core.templates.syntax.editing import with_options
from core.templates.syntax.printer import print_template
from core.text.page_text import PageText

Records = Literal["all", "one"] | None


class LearnedRecipe(NamedTuple):
    recipe: Recipe
    notes: list[str]  # what the user should know about it
    suspect: bool


def learn_recipe(
    examples: Mapping[str, str], page_text: PageText, records: Records
) -> LearnedRecipe:
    learned, names = learn_from(examples, page_text, records), list(examples)
    source = _without_rest(learned.source, page_text)
    recipe = Recipe(url=page_text.page.url, source=source)
    if learned.source.parsed.names != names:  # lines follow the page, columns the user
        columns = apply_template(learned.source, page_text).table.columns
        recipe = replace(
            recipe, columns=fit_columns((), sorted(columns, key=lambda c: names.index(c.name)))
        )
    return LearnedRecipe(recipe, [_summarise(source), *learned.notes], learned.suspect)


def repair_recipe(recipe: Recipe, old: TemplateSource, page_text: PageText) -> LearnedRecipe:
    now = apply_template(old, page_text)
    if not (now.refound or now.collapsed):
        return LearnedRecipe(
            recipe, [_summarise(old), "It still suits the page, so it is unchanged."], False
        )
    if (new := repair(old, page_text)) is None:
        names = ", ".join(now.collapsed or now.refound)
        raise PagelensError(f"Found no repair for {names}. Learn the recipe again with --field.")
    filled = new.expected.filled if new.expected else {}
    doubts = [f"{name}: not found on this page." for name in old.evidence if not filled.get(name)]
    doubts += [
        f"{name}: nothing confirms its new place. Check its line." for name in now.unconfirmed
    ]
    recipe = replace(recipe, source=new, url=recipe.url and page_text.page.url)
    return LearnedRecipe(recipe, [_summarise(new), *doubts], bool(doubts))


def _without_rest(source: TemplateSource, page_text: PageText) -> TemplateSource:
    """The examples name all that is wanted, so what else the records have is no doubt."""
    doubts = read_page(Recipe(source=source), page_text).doubts.columns
    if not any(doubt.startswith(NO_LINE) for doubt in doubts):
        return source
    return replace(source, template=print_template(with_options(source.parsed, ["rest=skip"])))


def _summarise(source: TemplateSource) -> str:
    count = source.expected.records if source.expected else 0
    what = "the page's one record" if source.records == "one" else f"a list of {count} records"
    return "\n  ".join([f"This template reads {what}:", *source.template.splitlines()])
