"""What a job has gathered, read back from its store as one table."""

from collections.abc import Iterator

from core.jobs.collect.plan import Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.rows import RowTable
from core.jobs.columns import add_column, source_columns
from core.jobs.pages.visits import Visits
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.table.table import DATA_PREFIX, Column, Row
from core.table.transforms import arrange_row, fit_columns
from core.templates.evidence.model import TemplateSource


class Collection:
    """The rows of a collect job, joined with their detail pages. It can be read many times.

    `fields` and `after` are as the pages gave them; `columns` and iteration have the user's edits.
    """

    def __init__(self, store: JobStore, with_sources: bool = False) -> None:
        self._table, self._visits = RowTable(store), Visits(store)
        self.plan = store.get("plan", Plan) or Plan()
        self.receipt = store.get("receipt", Receipt) or Receipt()
        state = store.get("shape", ListState) or ListState()
        self.language = state.language
        self.fields = list(state.columns)
        self._details = {
            c.name: add_column(self.fields, c, "detail_") for c in self._detail_columns()
        }
        self._sources = source_columns(self.fields, with_sources, with_sources)
        self._specs = fit_columns(self.plan.recipe.columns, self.fields)
        self.columns = [spec.column for spec in self._specs]
        self.detail_names = [
            s.column.name for s in self._specs if s.parts[0] in self._details.values()
        ]

    def __iter__(self) -> Iterator[Row]:
        return (arrange_row(row, self._specs) for _, row in self.after(0))

    def after(self, row_id: int) -> Iterator[tuple[int, Row]]:
        """The rows that were stored after that one, with their ids."""
        for stored in self._table.after(row_id):
            row = stored.values
            if self._details:
                found = next(iter(self._visits.result(self._link_of(row)).rows), {})
                row |= {ours: found.get(theirs) for theirs, ours in self._details.items()}
            yield stored.id, row | dict(zip(self._sources, (stored.url, stored.time), strict=True))

    def count_without_data(self) -> int:
        rows = (stored.values for stored in self._table.after(0))
        return sum(not any(name.startswith(DATA_PREFIX) for name in row) for row in rows)

    def links(self) -> Iterator[str]:
        """The addresses of the rows' detail pages."""
        return filter(None, (self._link_of(stored.values) for stored in self._table.after(0)))

    def _link_of(self, row: Row) -> str:
        """A web page cannot send the browser to a file."""
        value = row.get(self.plan.recipe.collect.link)
        link = (value[0] if isinstance(value, list) and value else value) or ""
        allowed = ("http:", "https:", *["file:"] * self.plan.recipe.url.startswith("file:"))
        return link if isinstance(link, str) and link.startswith(allowed) else ""

    def _detail_columns(self) -> list[Column]:
        details = self.plan.recipe.collect.details
        columns = [one for one in self._visits.columns() if one.enabled] if details else []
        if details and not columns and isinstance(details.source, TemplateSource):
            fields = [Column(name) for name in details.source.parsed.names]
            return [spec.column for spec in fit_columns(details.columns, fields)]
        return columns
