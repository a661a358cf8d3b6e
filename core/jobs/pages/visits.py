"""A list of URLs in a job's store, and what reading each one gave."""

from collections.abc import Iterable, Iterator

import msgspec

from core.jobs.haste import CHANGED_LATE
from core.jobs.pages.result import PageResult, join_columns
from core.jobs.receipt import Failure
from core.jobs.store import JobStore
from core.table.table import Column

_TABLES = """
CREATE TABLE IF NOT EXISTS visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, error TEXT, outcome BLOB
);
"""


_RESULT, _FAILURE = msgspec.json.Decoder(PageResult), msgspec.json.Decoder(Failure)


class Visits:
    def __init__(self, store: JobStore) -> None:
        self._store = store
        store.add_tables(_TABLES)

    def review_haste(self) -> bool:
        """Whether a run may take pages early. If the last one was wrong to, all are read again."""
        if any(one.warning == CHANGED_LATE for one in self.results()):
            with self._store.transaction() as db:
                db.execute("UPDATE visits SET outcome = NULL")
                self._store.put("shuns_haste", True)
        return not self._store.get("shuns_haste", bool)

    def plan(self, urls: Iterable[str]) -> list[str]:
        """Add the URLs. Returns those still to do, and then those that failed or were suspect."""
        with self._store.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO visits (url) VALUES (?)", zip(list(urls)))
        query = """SELECT url FROM visits WHERE outcome IS NULL
            OR json_extract(CAST(outcome AS TEXT), '$.warning') > ''
            ORDER BY coalesce(error, outcome) IS NOT NULL, id"""
        return [url for (url,) in self._store.query(query)]

    def add(self, url: str) -> bool:
        """Whether it is new."""
        with self._store.transaction() as db:
            return db.execute("INSERT OR IGNORE INTO visits (url) VALUES (?)", (url,)).rowcount > 0

    def urls(self) -> list[str]:
        return [url for (url,) in self._store.query("SELECT url FROM visits ORDER BY id")]

    def clear(self) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM visits")

    def record(self, result: PageResult) -> None:
        encoded = msgspec.json.encode(result.failure or result)
        with self._store.transaction() as db:
            cells = (encoded, None) if result.failure else (None, encoded)
            db.execute(
                "UPDATE visits SET error = ?, outcome = ? WHERE url = ?", (*cells, result.url)
            )

    def result(self, url: str) -> PageResult:
        """A page that has not been read yet counts as failed."""
        query = "SELECT outcome, error FROM visits WHERE url = ?"
        outcome, error = next(self._store.query(query, url), (None, None))
        failure = _FAILURE.decode(error) if error else Failure(url, "Stopped before this page.")
        return _RESULT.decode(outcome) if outcome else PageResult(url=url, failure=failure)

    def results(self) -> Iterator[PageResult]:
        """Of the pages that were read, in the order of the list."""
        query = "SELECT outcome FROM visits WHERE outcome IS NOT NULL ORDER BY id"
        return (_RESULT.decode(found) for (found,) in self._store.query(query))

    def warnings(self) -> list[str]:
        return [f"{one.url}: {one.warning}" for one in self.results() if one.warning]

    def columns(self) -> list[Column]:
        return join_columns(self.results())

    def failures(self) -> list[Failure]:
        query = "SELECT error FROM visits WHERE error IS NOT NULL ORDER BY id"
        return [_FAILURE.decode(found) for (found,) in self._store.query(query)]

    def done(self) -> int:
        return int(next(self._store.query("SELECT count(outcome) FROM visits"))[0])
