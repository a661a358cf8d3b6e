"""A list of URLs in a job's store, and what reading each one gave."""

from collections.abc import Iterable, Iterator

import msgspec
from msgspec import Struct

from core.jobs.receipt import Failure
from core.jobs.store import JobStore
from core.table.table import Column, Row

_TABLES = """
CREATE TABLE IF NOT EXISTS visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL UNIQUE, error TEXT, outcome BLOB
);
"""


class Outcome(Struct, frozen=True, omit_defaults=True):
    url: str
    time: str
    error: str = ""
    columns: list[Column] = []
    rows: list[Row] = []
    warning: str = ""
    language: str = ""


_OUTCOME = msgspec.json.Decoder(Outcome)


class Visits:
    def __init__(self, store: JobStore) -> None:
        self._store = store
        store.add_tables(_TABLES)

    def plan(self, urls: Iterable[str]) -> list[str]:
        """Add the URLs. Returns all that are still to do, and after them those that failed."""
        with self._store.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO visits (url) VALUES (?)", zip(list(urls)))
        query = "SELECT url FROM visits WHERE outcome IS NULL ORDER BY error IS NOT NULL, id"
        return [url for (url,) in self._store.query(query)]

    def clear(self) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM visits")

    def record(self, outcome: Outcome) -> None:
        result = None if outcome.error else msgspec.json.encode(outcome)
        with self._store.transaction() as db:
            query = "UPDATE visits SET error = ?, outcome = ? WHERE url = ?"
            db.execute(query, (outcome.error or None, result, outcome.url))

    def outcome(self, url: str) -> Outcome | None:
        query = "SELECT outcome FROM visits WHERE url = ? AND outcome IS NOT NULL"
        return next((_OUTCOME.decode(found) for (found,) in self._store.query(query, url)), None)

    def outcomes(self) -> Iterator[Outcome]:
        """Of the pages that were read, in the order of the list."""
        query = "SELECT outcome FROM visits WHERE outcome IS NOT NULL ORDER BY id"
        return (_OUTCOME.decode(found) for (found,) in self._store.query(query))

    def columns(self) -> list[Column]:
        """A column takes its type from the first page on which it has a value."""
        columns: dict[str, Column] = {}
        settled: set[str] = set()
        for outcome in self.outcomes():
            for column in outcome.columns:
                if column.name not in settled:
                    columns[column.name] = column
                    if any(row.get(column.name) for row in outcome.rows):
                        settled.add(column.name)
            if len(settled) == len(columns) > 0:
                break
        return list(columns.values())

    def failures(self) -> list[Failure]:
        query = "SELECT url, error FROM visits WHERE error IS NOT NULL ORDER BY id"
        return [Failure(*found) for found in self._store.query(query)]

    def total(self) -> int:
        return int(next(self._store.query("SELECT count(*) FROM visits"))[0])

    def done(self) -> int:
        return int(next(self._store.query("SELECT count(outcome) FROM visits"))[0])
