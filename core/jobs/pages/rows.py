"""A list of URLs as a stored job, and what it has given as one table."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from core.jobs.cleanup import Cleaner
from core.jobs.columns import source_columns
from core.jobs.pages.visits import Visits
from core.jobs.receipt import Receipt, fill_rates
from core.jobs.store import JobStore, open_job
from core.recipes.recipe import Recipe
from core.table.table import Row
from core.wording import counted


class Reader(Struct, frozen=True):
    """All that decides what a page gives."""

    recipe: Recipe
    root: str | None


def open_url_list(reader: Reader, urls: Sequence[str], resume: bool) -> JobStore:
    def is_same(store: JobStore) -> bool:
        # Format 1 did not store the reader, so there the URLs alone must tell.
        stored = store.get("reader", Reader) or reader
        return stored == reader and Visits(store).urls() == list(dict.fromkeys(urls))

    store = open_job("extract", is_same, resume)
    store.put("reader", reader)
    return store


class UrlListRows:
    """The rows of all pages, in the order of the list. It can be read many times."""

    def __init__(self, visits: Visits, with_time: bool, recipe: Recipe, cleaner: Cleaner) -> None:
        self._visits, self._cleaner = visits, cleaner
        self._cleaned = cleaner.clean_pages(recipe, visits.results()) if recipe.cleanup else []
        self.columns = list(self._cleaned[0].columns) if self._cleaned else visits.columns()
        self._sources = source_columns(self.columns, True, with_time)

    def __iter__(self) -> Iterator[Row]:
        for result in self._cleaned or self._visits.results():
            source = dict(zip(self._sources, (result.url, result.time), strict=True))
            yield from (row | source for row in result.rows)

    def receipt(self) -> Receipt:
        visits = self._visits
        failures, warnings, done = visits.failures(), visits.warnings(), visits.done()
        warnings += _tell_of_pagers(visits)
        left = len(visits.urls()) - done - len(failures)
        receipt = Receipt(
            complete=not (left or failures or warnings),
            ending="stopped" if left else "end",
            reason=f"Stopped with {counted(left, 'page')} to go." if left else "All were tried.",
            pages=done,
            rows=sum(len(result.rows) for result in visits.results()),
            fill_rates=fill_rates(self.columns, self),
            failures=failures,
            warnings=warnings,
        )
        return (
            self._cleaner.account(receipt, self.columns, list(self)) if self._cleaned else receipt
        )


def _tell_of_pagers(visits: Visits) -> list[str]:
    """Unless the list of URLs has their next pages too."""
    listed = {url.partition("://")[2] or url for url in visits.urls()}
    cut_short = [
        one.url
        for one in visits.results()
        if one.next_page is not None and one.next_page.partition("://")[2] not in listed
    ]
    return [
        f"The list goes on behind a pager on {counted(len(cut_short), 'page')}, such as {url}. "
        "To follow pagers, use collect --urls."
        for url in cut_short[:1]
    ]
