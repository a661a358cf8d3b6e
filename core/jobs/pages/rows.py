"""What a batch of URLs has given, read back from its store as one table."""

from collections.abc import Iterator

from core.jobs.columns import source_columns
from core.jobs.pages.visits import Outcome, Visits
from core.jobs.receipt import Receipt, fill_rates
from core.table.table import Row
from core.wording import counted


class BatchRows:
    """The rows of a batch of URLs, in the order of the list. It can be read many times."""

    def __init__(self, visits: Visits, with_time: bool) -> None:
        self._visits = visits
        self.columns = visits.columns()
        self._sources = source_columns(self.columns)
        if not with_time:
            self.columns.pop()
        self.language = next(visits.outcomes(), Outcome("", "")).language

    def __iter__(self) -> Iterator[Row]:
        for outcome in self._visits.outcomes():
            source = dict(zip(self._sources, (outcome.url, outcome.time), strict=True))
            yield from (row | source for row in outcome.rows)

    def receipt(self) -> Receipt:
        visits = self._visits
        failures, done = visits.failures(), visits.done()
        warnings = [f"{one.url}: {one.warning}" for one in visits.outcomes() if one.warning]
        left = visits.total() - done - len(failures)
        return Receipt(
            complete=not (left or failures or warnings),
            ending="stopped" if left else "end",
            reason=f"Stopped with {counted(left, 'page')} to go." if left else "All were tried.",
            pages=done,
            rows=sum(1 for _ in self),
            fill_rates=fill_rates(self.columns, self),
            failures=failures,
            warnings=warnings,
        )
