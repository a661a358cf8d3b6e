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
_STORED = "id, page, url, time, cells"
_SECTION = 2**32  # ids
_CELLS = msgspec.json.Decoder(Row)


class StoredRow(NamedTuple):
    id: int
    page: int
    url: str
    time: str
    values: Row


def section_of(row_id: int) -> int:
    return row_id // _SECTION


class RowTable:
    """The rows of a store's section, or of all. Each section has its own range of ids."""

    def __init__(self, store: JobStore) -> None:
        self._store, number = store, store.section_number
        self._floor = (number or 0) * _SECTION
        self._below = "TRUE" if number is None else f"id < {self._floor + _SECTION}"
        self._within = f"id > {self._floor} AND {self._below}"
        store.add_tables(_TABLES)

    def count(self, least: DuplicateStatus = DuplicateStatus.NEW) -> int:
        query = f"SELECT count(*) FROM rows WHERE verdict >= ? AND {self._within}"
        return int(next(self._store.query(query, least))[0])

    def after(self, row_id: int = 0) -> Iterator[StoredRow]:
        query = f"SELECT {_STORED} FROM rows WHERE id > ? AND {self._below} ORDER BY id"
        for found, page, url, time, cells in self._store.query(query, max(row_id, self._floor)):
            yield StoredRow(found, page, url, time, _CELLS.decode(cells))

    def put(
        self, row_id: int | None, values: Row, page: int, status: DuplicateStatus, url: str
    ) -> int:
        """In place of the row with that id, or else at the end."""
        with self._store.transaction() as db:
            if row_id is None:
                (last,) = db.execute(f"SELECT max(id) FROM rows WHERE {self._within}").fetchone()
                row_id = int(last or self._floor) + 1
            cells = (row_id, page, status, url, timestamp(), msgspec.json.encode(values))
            db.execute("REPLACE INTO rows VALUES (?, ?, ?, ?, ?, ?)", cells)
            return row_id

    def update(self, row_id: int, values: Row) -> None:
        with self._store.transaction() as db:
            query = "UPDATE rows SET cells = ? WHERE id = ?"
            db.execute(query, (msgspec.json.encode(values), row_id))

    def delete(self, ids: Iterable[int]) -> None:
        with self._store.transaction() as db:
            db.executemany("DELETE FROM rows WHERE id = ?", zip(ids))

    def delete_equal(self, least: DuplicateStatus) -> int:
        with self._store.transaction() as db:
            query = f"DELETE FROM rows WHERE verdict >= ? AND {self._within}"
            return db.execute(query, (least,)).rowcount
