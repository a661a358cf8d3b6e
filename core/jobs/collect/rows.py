"""The rows of a collect job in its store, each with where and when it was read."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec

from core.jobs.collect.dedupe import DuplicateStatus
from core.jobs.columns import timestamp
from core.jobs.store import JobStore
from core.table.table import Row

_TABLES = """
CREATE TABLE IF NOT EXISTS rows (
    id INTEGER PRIMARY KEY, page INTEGER NOT NULL, verdict INTEGER NOT NULL,
    url TEXT NOT NULL, time TEXT NOT NULL, cells BLOB NOT NULL
);
"""
_CELLS = msgspec.json.Decoder(Row)


class StoredRow(NamedTuple):
    id: int
    page: int
    url: str
    time: str
    values: Row


class RowTable:
    def __init__(self, store: JobStore) -> None:
        self._store = store
        store.add_tables(_TABLES)

    def count(self, least: DuplicateStatus = DuplicateStatus.NEW) -> int:
        return int(
            next(self._store.query("SELECT count(*) FROM rows WHERE verdict >= ?", least))[0]
        )

    def after(self, row_id: int = 0) -> Iterator[StoredRow]:
        query = "SELECT id, page, url, time, cells FROM rows WHERE id > ? ORDER BY id"
        for found, page, url, time, cells in self._store.query(query, row_id):
            yield StoredRow(found, page, url, time, _CELLS.decode(cells))

    def put(
        self, row_id: int | None, values: Row, page: int, status: DuplicateStatus, url: str
    ) -> int:
        """In place of the row with that id, or else at the end."""
        cells = (row_id, page, status, url, timestamp(), msgspec.json.encode(values))
        with self._store.transaction() as db:
            return db.execute("REPLACE INTO rows VALUES (?, ?, ?, ?, ?, ?)", cells).lastrowid or 0

    def update(self, row_id: int, values: Row) -> None:
        with self._store.transaction() as db:
            query = "UPDATE rows SET cells = ? WHERE id = ?"
            db.execute(query, (msgspec.json.encode(values), row_id))

    def delete(self, ids: Iterable[int]) -> None:
        with self._store.transaction() as db:
            db.executemany("DELETE FROM rows WHERE id = ?", zip(ids))

    def delete_equal(self, least: DuplicateStatus) -> int:
        with self._store.transaction() as db:
            return db.execute("DELETE FROM rows WHERE verdict >= ?", (least,)).rowcount
