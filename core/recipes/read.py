"""Reading a page with a recipe. The window, the commands and the jobs all come through here."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.recipes.paging import find_paging_for
from core.recipes.recipe import Recipe, Source
from core.recipes.whole_records import WholeRecords, read_whole_records
from core.structures.columns.build import Schema
from core.structures.detect import find_structures
from core.structures.doubts import Doubts, find_doubts
from core.structures.facts.model import Facts, PageFacts
from core.structures.grids.unread import describe_unread, find_unread_columns
from core.structures.outliers import Outlier
from core.structures.page_data.join import add_page_data
from core.structures.relocate import relocate
from core.structures.settings import Settings
from core.structures.signature import DetectedList, ListSignature
from core.table.table import DATA_PREFIX, Column, Record, Table
from core.table.transforms import arrange, fit_columns
from core.templates.apply import apply_template
from core.templates.evidence.model import TemplateSource
from core.templates.matching.functions import load_functions
from core.templates.matching.matcher import Match
from core.text.page_text import PageText


class Extraction(Struct, frozen=True):
    fields: Table  # as the source gives them
    source: Source  # a detected list takes in what this page has taught
    table: Table = Table([], [])  # with the user's edits to the columns, but no clean-up
    collapsed: list[str] = []  # the columns that are no longer found as they should be
    refound: list[str] = []  # those whose template lines failed, but which their evidence found
    unconfirmed: list[str] = []  # those of them for which nothing but resemblance speaks
    matches: list[Match] = []  # how a template sits on each record
    outliers: list[Outlier] = []  # what a detected list left out
    unread: list[str] = []  # the columns of its grid that the page has not drawn
    doubts: Doubts = Doubts()  # about what it may lack
    facts: Facts | None = None  # their kind and origins, if they are the source
    signature: ListSignature | None = None  # keeps the columns the same at the next look
    wants_panels: bool = True  # what the records fold away would be read

    @property
    def warning(self) -> str:
        """Why the result is suspect, or ""."""
        return " ".join(filter(None, [self.failure, *self.doubts.rows, *self.doubts.columns]))

    @property
    def failure(self) -> str:
        """What was not found, or not for sure; or ""."""
        if changes := describe_changes(self.collapsed, self.unconfirmed, bool(self.table.records)):
            return changes
        lacking = f"The page shows no {'facts' if self.facts else 'list'}."
        return describe_unread(self.unread) if self.table.columns else lacking


def describe_changes(collapsed: list[str], unconfirmed: list[str], has_records: bool) -> str:
    what = "Rarely or never found" if has_records else "No records. Not found"
    troubles = {what: collapsed, "Found in a new place, but unconfirmed": unconfirmed}
    sentences = [f"{why}: {', '.join(names)}." for why, names in troubles.items() if names]
    return " ".join([*sentences, "The page may have changed."]) if sentences else ""


def read_page(
    recipe: Recipe,
    page_text: PageText,
    functions: Path | None = None,
    roots: Sequence[Node] | None = None,
    offer_data: bool = False,
    known: ListSignature | None = None,
) -> Extraction:
    """`functions` is the user's Python file. With `roots`, a template gives a record for each.

    With `offer_data`, the fields of the page's JSON are there to be switched on. `known`
    is the signature that an earlier look at the same list gave.
    """
    if isinstance(source := recipe.source, TemplateSource):
        callables = load_functions(functions, source.parsed)
        if roots is None and source.records == "all":
            whole = read_whole_records(source, page_text, callables, known)
        else:
            whole = WholeRecords(apply_template(source, page_text, roots, callables))
        result = whole.result
        found = Extraction(
            result.table,
            source,
            matches=result.matches,
            unread=whole.unread,
            doubts=whole.doubts,
            signature=whole.signature,
            wants_panels=whole.wants_panels,
        )
        collapsed, refound, unconfirmed = result.collapsed, result.refound, result.unconfirmed
        if recipe.with_facts and source.records == "one":
            found = _add_facts(found, _find_facts(page_text))
    elif isinstance(source, PageFacts):
        facts = _find_facts(page_text)
        found = Extraction(facts.table, source, facts=facts)
        collapsed, refound, unconfirmed = [], [], []
    else:
        source = replace(source, signature=known or source.signature)
        found = _with_doubts(page_text, _read_list(recipe, source, page_text))
        refound, unconfirmed = [], []
        collapsed = [] if found.fields.records else [column.name for column in found.fields.columns]
        found = replace(found, unread=find_unread_columns(page_text, found.fields))
    if offer_data or recipe.wants_data:
        found = replace(found, fields=_add_data(recipe, page_text, found.fields))
    specs, needed = fit_columns(recipe.columns, found.fields.columns), recipe.cleaned_fields
    shown = [spec for spec in specs if spec.column.enabled or needed.intersection(spec.parts)]
    return replace(
        found,
        table=arrange(found.fields, recipe.columns),
        collapsed=[spec.column.name for spec in shown if set(spec.parts) & set(collapsed)],
        refound=[spec.column.name for spec in shown if set(spec.parts) & set(refound)],
        unconfirmed=[spec.column.name for spec in shown if set(spec.parts) & set(unconfirmed)],
    )


def check_functions(recipe: Recipe, functions: Path | None) -> None:
    """Raise before any page loads if a template names a function that the file lacks."""
    for one in (recipe, recipe.collect.details):
        if one and isinstance(one.source, TemplateSource):
            load_functions(functions, one.source.parsed)


def _find_facts(page_text: PageText) -> Facts:
    from core.structures.facts.find import find_facts  # its word lists take time to compile

    return find_facts(page_text)


def _add_facts(found: Extraction, facts: Facts) -> Extraction:
    """A field of the template takes the place of the fact with its name."""
    own, names = found.fields, {column.name for column in found.fields.columns}
    facts = replace(facts, by_name={k: v for k, v in facts.by_name.items() if k not in names})
    records = [*facts.table.records, *own.records]
    values = {name: value for record in records for name, value in record.values.items()}
    sources = {name: nodes for record in records for name, nodes in record.sources.items()}
    joined = [Record((facts.root,), values, sources)] if records else []
    return replace(found, fields=Table([*facts.table.columns, *own.columns], joined), facts=facts)


def _add_data(recipe: Recipe, page_text: PageText, table: Table) -> Table:
    """A field that the recipe names keeps its column, also where this page shows or lacks it."""
    table = add_page_data(page_text, table, recipe.page_data, with_markup=recipe.wants_data)
    used = recipe.cleaned_fields.union(*(spec.parts for spec in recipe.columns))
    named = {name for name in used if name.startswith(DATA_PREFIX)}
    lacking = sorted(named - {column.name for column in table.columns}) if table.columns else []
    return Table(
        [*table.columns, *(Column(name, enabled=False) for name in lacking)], table.records
    )


def _with_doubts(page_text: PageText, found: Extraction) -> Extraction:
    signature = found.source.signature if isinstance(found.source, DetectedList) else None
    schema = signature.schema if signature else Schema()
    doubts = find_doubts(page_text, found.fields, found.outliers, schema)
    return replace(found, doubts=doubts, signature=signature)


def _read_list(recipe: Recipe, source: DetectedList, page_text: PageText) -> Extraction:
    if source.signature:
        table, source, outliers = relocate(page_text, source)
        return Extraction(table, source, outliers=outliers)
    settings = Settings(contents=source.contents, keep_outliers=bool(source.kept))
    for best in find_structures(page_text, settings)[:1]:
        # A list that is too slight to be the page's main one is meant if it has a pager.
        if best.main or find_paging_for(page_text.page, best.table.records, recipe.collect).pagers:
            return Extraction(best.table, best.source, outliers=best.left_out)
    return Extraction(Table([], []), source)
