"""What the window asks of the worker about a page's facts. Their engine loads only there."""

from collections.abc import Collection

from core.errors import PagelensError
from core.page.snapshot import Node
from core.recipes.paging import find_paging_for
from core.recipes.read import read_page
from core.recipes.recipe import Collecting, Recipe
from core.semantics.lexicon import essence
from core.structures.detect import Structure
from core.structures.facts.model import Facts, Origin, PageFacts
from core.table.cells import cell_text
from core.table.cleanup.editing import find_needed
from core.table.cleanup.run import clean_columns
from core.table.table import Record, Table
from core.table.transforms import Arrangement, fit_columns, switch_column
from core.templates.induction.examples import learn_from_occurrences
from core.templates.induction.occurrences import Occurrence, find_occurrences
from core.workspace.queries.analysis import PageAnalysis

_ABOUT = {"product": "a product", "article": "an article", "page": "about one thing"}
_BY_CHANCE = 3  # letters: values that are no longer may be equal by chance
_PAIR = 2  # columns: a list that is no wider may be the page's labels and values


def read_facts(analysis: PageAnalysis) -> Facts:
    facts = read_page(Recipe(source=PageFacts()), analysis.page_text).facts
    assert facts
    return facts


def add_this_page(
    analysis: PageAnalysis, lists: list[Structure], is_wanted: bool
) -> list[Structure]:
    """The page's facts come first, unless a list has a better claim to the page."""
    best = lists[0] if lists else None
    if best and best.main and not is_wanted and not _may_be_one_thing(analysis):
        return lists
    facts = read_facts(analysis)
    if not facts.by_name or (facts.is_slight and not is_wanted):
        return lists
    this_page = Structure(False, 0, [_ABOUT[facts.kind]], facts.table, [], PageFacts())
    if is_wanted or not (best and _has_better_claim(analysis, best, facts)):
        return [this_page, *lists]
    return lists if facts.kind == "page" else [*lists, this_page]


def _may_be_one_thing(analysis: PageAnalysis) -> bool:
    from core.structures.facts.kind import find_kind
    from core.structures.facts.subject import subject_of

    return find_kind(subject_of(analysis.page_text)) != "page"


def _has_better_claim(analysis: PageAnalysis, best: Structure, facts: Facts) -> bool:
    """It is the main list; or the facts are of no known kind, and it has pages or holds them."""
    if best.main or facts.kind != "page":
        return best.main
    records, nodes = best.table.records, analysis.page.nodes
    start, end = records[0].nodes[0], nodes[records[-1].nodes[-1]].end
    labelled = [fact for fact in facts.by_name.values() if fact.origin == Origin.LABELLED]
    holds_most = 2 * sum(start <= fact.nodes[0] < end for fact in labelled) > len(labelled)
    return (holds_most and len(best.table.enabled_columns) > _PAIR) or bool(
        find_paging_for(analysis.page, records, Collecting()).pagers
    )


def make_facts_template(analysis: PageAnalysis, recipe: Recipe, table: Table) -> tuple[Recipe, str]:
    """A template for the ticked facts, as far as the page shows them as they stand."""
    steps, made = recipe.cleanup, {name for step in recipe.cleanup for name in step.adds}
    specs = find_needed(fit_columns(recipe.columns, clean_columns(table.columns, steps)), steps)
    names = (part for spec in specs for part in spec.parts if part not in made)
    found = {name: some for name in names if (some := _places(analysis, table.records[0], name))}
    if not found:
        raise PagelensError("Tick a fact that the page shows, and then make the template.")
    learned = learn_from_occurrences(found, analysis.page_text, "one")
    kept = tuple(spec for spec in specs if made.union(found).issuperset(spec.parts))
    news = ["This reads the ticked facts.", *learned.notes]
    if lost := [spec.column.name for spec in specs if spec not in kept]:
        news.append(f"Left out, since no one place on the page has them: {', '.join(lost)}.")
    if cut := [name for name in found if _is_cut_short(table.records[0], name, found[name][0])]:
        news.append(f"Only the first of several is read for: {', '.join(cut)}.")
    return Recipe(source=learned.source, columns=kept, cleanup=steps), " ".join(news)


def _places(analysis: PageAnalysis, record: Record, name: str) -> list[Occurrence]:
    """Those at the fact's own node: the same value elsewhere may be another fact."""
    value, source = record.values[name] or "", analysis.page.nodes[record.sources[name][0]]
    examples = [" ".join(value), value[0]] if isinstance(value, list) else [value]
    found = (_occurrences(analysis, name, " ".join(one.split()), source) for one in examples)
    return next(filter(None, found), [])


def _is_cut_short(record: Record, name: str, place: Occurrence) -> bool:
    value = record.values[name]
    return isinstance(value, list) and len(value) > 1 and place.candidate.value == value[0]


def _occurrences(analysis: PageAnalysis, name: str, example: str, source: Node) -> list[Occurrence]:
    try:
        found = find_occurrences(name, example, analysis.page_text)
    except PagelensError:
        return []
    return [
        one
        for one in found
        if one.candidate.value == example
        if one.candidate.outer.contains(source.id) or source.contains(one.candidate.node.id)
    ]


def propose_columns(analysis: PageAnalysis, listed: Collection[str]) -> Arrangement | None:
    """The page's facts as columns, with those off that repeat a value of the list's row."""
    if (facts := read_facts(analysis)).is_slight:
        return None
    known = {key for key in map(_letters, listed) if len(key) > _BY_CHANCE}
    specs = fit_columns((), facts.table.columns)
    for at, fact in enumerate(facts.by_name.values()):
        if _letters(cell_text(fact.value)) in known:
            specs = switch_column(specs, at, False)
    return specs


def _letters(text: str) -> str:
    """ "InStock" repeats "In stock"."""
    return essence(text).replace(" ", "")


def write_markdown(analysis: PageAnalysis) -> str:
    from core.export.markdown import as_markdown
    from core.structures.facts.content import main_lines

    return as_markdown(analysis.checked_text, main_lines(analysis.checked_text))
