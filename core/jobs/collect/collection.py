"""What a job has gathered, read back from its store as one table."""

from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from core.jobs.cleanup import LIST, PAGE, Cleaner
from core.jobs.collect.plan import Input, Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.rows import RowTable, section_of
from core.jobs.columns import add_column, source_columns
from core.jobs.pages.visits import Visits
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.recipes.recipe import Recipe
from core.table.cleanup.run import clean_columns
from core.table.table import DATA_PREFIX, Column, Row
from core.table.transforms import arrange_row, fit_columns
from core.templates.evidence.model import TemplateSource


class Collection:
    """The rows of a collect job, joined with their detail pages. It can be read many times.

    `fields` and `after` are as the pages gave them; `columns` and iteration have the user's edits.
    """

    def __init__(
        self,
        store: JobStore,
        with_sources: bool = False,
        cleaner: Cleaner | None = None,
        edits: Recipe | None = None,
    ) -> None:
        """With `edits`, that recipe's columns and clean-up apply in place of the stored ones."""
        self._cleaner = cleaner or Cleaner()
        self._table, self._visits = RowTable(store), Visits(store)
        self.plan = store.get("plan", Plan) or Plan()
        if edits:
            self.plan = replace(
                self.plan,
                recipe=replace(self.plan.recipe, columns=edits.columns, cleanup=edits.cleanup),
            )
        self.receipt = store.get("receipt", Receipt) or Receipt()
        state = store.get("shape", ListState) or ListState()
        self.language = state.language
        self.fields = list(state.columns)
        self._inputs = store.get("inputs", list[Input]) or []
        self._input_name = self._add_input_column()
        self._details = {
            c.name: add_column(self.fields, c, "detail_") for c in self._detail_columns()
        }
        self._sources = source_columns(self.fields, with_sources, with_sources)
        self._specs = fit_columns(
            self.plan.recipe.columns, clean_columns(self.fields, self.plan.recipe.cleanup)
        )
        self.columns = [spec.column for spec in self._specs]

    def __iter__(self) -> Iterator[Row]:
        if self.plan.recipe.cleanup:
            return iter(self._cleaned)
        return (arrange_row(row, self._specs) for _, row in self.after(0))

    def account(self, receipt: Receipt) -> Receipt:
        """The job's receipt, with what clean-up has done. Files are downloaded now."""
        details = self.plan.recipe.collect.details
        if not (self.plan.recipe.cleanup or (details and details.cleanup)):
            return receipt
        if self._cleaner.downloader and receipt.ending in ("stopped", "login"):
            self._cleaner.downloader.stopping.set()
        return self._cleaner.account(receipt, self.columns, list(self))

    def find_empty_details(self) -> list[str]:
        """The columns on show that no detail page gave a value for."""
        empty = {s.parts[0]: s for s in self._specs if s.parts[0] in self._details.values()}
        is_read = False
        for _, row in self.after(0) if empty else ():
            empty, is_read = {name: s for name, s in empty.items() if not s.value(row)}, True
        return [spec.column.name for spec in empty.values() if spec.column.enabled and is_read]

    def after(self, row_id: int) -> Iterator[tuple[int, Row]]:
        """The rows that were stored after that one, with their ids."""
        for stored in self._table.after(row_id):
            row = stored.values
            row[PAGE] = stored.url
            if self._input_name:
                if not (section := section_of(stored.id)):  # the list of links, while it is read
                    continue
                row[self._input_name] = self._inputs[section - 1].value
                row[LIST] = str(section)
            if self._details:
                if (found := self._find_details(find_link(self.plan.recipe, row))) is None:
                    continue
                row |= {ours: found.get(theirs) for theirs, ours in self._details.items()}
            yield stored.id, row | dict(zip(self._sources, (stored.url, stored.time), strict=True))

    def count_without_data(self) -> int:
        rows = (stored.values for stored in self._table.after(0))
        return sum(not any(name.startswith(DATA_PREFIX) for name in row) for row in rows)

    def links(self) -> Iterator[str]:
        """The addresses of the rows' detail pages."""
        return filter(
            None, (find_link(self.plan.recipe, stored.values) for stored in self._table.after(0))
        )

    @cached_property
    def _cleaned(self) -> list[Row]:
        rows = (row for _, row in self.after(0))
        return self._cleaner.clean(self.plan.recipe, self.fields, rows, self.language)[1]

    @cached_property
    def _cleaned_details(self) -> dict[str, Row | None]:
        """By link, if the recipe for detail pages has clean-up of its own."""
        details = self.plan.recipe.collect.details
        if not (details and details.cleanup):
            return {}
        read = (replace(one, rows=one.rows[:1]) for one in self._visits.results() if one.rows)
        pages = self._cleaner.clean_pages(details, read)
        return {page.url: next(iter(page.rows), None) for page in pages}

    def _add_input_column(self) -> str:
        """It comes first. Returns its name, which is empty if the recipe has no inputs."""
        inputs = self.plan.recipe.inputs
        if not inputs.kind:
            return ""
        name = add_column(self.fields, Column(inputs.column), "input_")
        self.fields.insert(0, self.fields.pop())
        return name

    def _find_details(self, link: str) -> Row | None:
        """None if clean-up has removed them, and so their row."""
        if link in self._cleaned_details:
            return self._cleaned_details[link]
        return next(iter(self._visits.result(link).rows), {})

    def _detail_columns(self) -> list[Column]:
        details = self.plan.recipe.collect.details
        if not details:
            return []
        columns = self._visits.columns()
        is_arranged = bool(columns) and not details.cleanup
        if not columns and isinstance(details.source, TemplateSource):
            columns = [Column(name) for name in details.source.parsed.names]
        if not is_arranged:
            specs = fit_columns(details.columns, clean_columns(columns, details.cleanup))
            columns = [spec.column for spec in specs]
        return [one for one in columns if one.enabled]


def find_link(recipe: Recipe, row: Row) -> str:
    """To the row's detail page, or "". A web page cannot send the browser to a file."""
    value = row.get(recipe.collect.link)
    link = (value[0] if isinstance(value, list) and value else value) or ""
    allowed = ("http:", "https:", *["file:"] * recipe.url.startswith("file:"))
    return link if isinstance(link, str) and link.startswith(allowed) else ""
