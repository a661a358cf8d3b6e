"""What a job has gathered, read back from its store as one table."""

from collections.abc import Iterator

from core.jobs.collect.plan import Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.rows import RowTable
from core.jobs.columns import add_column, source_columns
from core.jobs.pages.visits import Visits
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.table.table import Column, Row
from core.templates.syntax.parser import parse


class Collection:
    """The rows of a collect job, joined with their detail pages. It can be read many times."""

    def __init__(self, store: JobStore, with_sources: bool = False) -> None:
        self._table, self._visits = RowTable(store), Visits(store)
        self.plan = store.get("plan", Plan) or Plan("")
        self.receipt = store.get("receipt", Receipt) or Receipt()
        shape = store.get("shape", ListState) or ListState()
        self.language = shape.language
        self.columns = list(shape.columns)
        self._details = {
            column.name: add_column(self.columns, column, "detail_")
            for column in self._detail_columns()
        }
        self.detail_names = list(self._details.values())
        self._sources = source_columns(self.columns) if with_sources else None

    def __iter__(self) -> Iterator[Row]:
        return (row for _, row in self.after(0))

    def after(self, row_id: int) -> Iterator[tuple[int, Row]]:
        """The rows that were stored after that one, with their ids."""
        for stored in self._table.after(row_id):
            row = stored.values
            if self._details and (outcome := self._visits.outcome(self.link_of(row))):
                found = outcome.rows[0] if outcome.rows else {}
                row |= {ours: found.get(theirs) for theirs, ours in self._details.items()}
            if self._sources:
                row |= zip(self._sources, (stored.url, stored.time), strict=True)
            yield stored.id, row

    def link_of(self, row: Row) -> str:
        """The address of a row's detail page. A web page cannot send the browser to a file."""
        value = row.get(self.plan.how.link)
        link = (value[0] if isinstance(value, list) and value else value) or ""
        allowed = ("file:",) if self.plan.url.startswith("file:") else ()
        return (
            link if isinstance(link, str) and link.startswith(("http:", "https:", *allowed)) else ""
        )

    def _detail_columns(self) -> list[Column]:
        recipe = self.plan.how.details
        if recipe is None:
            return []
        return self._visits.columns() or list(map(Column, parse(recipe.template).names))
