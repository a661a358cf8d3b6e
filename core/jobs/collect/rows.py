"""The rows of a collect job in its store, each with where and when it was read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from core.jobs.collect.dedupe import DuplicateStatus
from core.jobs.columns import timestamp
from core.jobs.store import JobStore
from core.table.table import Row

_TABLES = """
CREATE TABLE IF NOT EXISTS rows (
    id INTEGER PRIMARY KEY, page INTEGER NOT NULL, key TEXT NOT NULL, verdict INTEGER NOT NULL,
    url TEXT NOT NULL, time TEXT NOT NULL, cells BLOB NOT NULL
);
CREATE TABLE IF NOT EXISTS seen (key TEXT PRIMARY KEY, batch INTEGER NOT NULL) WITHOUT ROWID;
"""
_CELLS = msgspec.json.Decoder(Row)


class StoredRow(NamedTuple):
    id: int
    url: str
    time: str
    values: Row


class RowTable:
    def __init__(self, store: JobStore) -> None:
        self._store = store
        store.add_tables(_TABLES)

    def count(self) -> int:
        return int(next(self._store.query("SELECT count(*) FROM rows"))[0])

    def after(self, row_id: int = 0) -> Iterator[StoredRow]:
        query = "SELECT id, url, time, cells FROM rows WHERE id > ? ORDER BY id"
        for found, url, time, cells in self._store.query(query, row_id):
            yield StoredRow(found, url, time, _CELLS.decode(cells))

    def keys_after(self, row_id: int) -> list[tuple[str, int]]:
        return list(self._store.query("SELECT key, id FROM rows WHERE id > ? ORDER BY id", row_id))

    def add(self, values: Row, page: int, key: str, verdict: DuplicateStatus, url: str) -> int:
        cells = (page, key, verdict, url, timestamp(), msgspec.json.encode(values))
        with self._store.transaction() as db:
            added = db.execute("INSERT INTO rows VALUES (NULL, ?, ?, ?, ?, ?, ?)", cells)
            return added.lastrowid or 0

    def update(self, row_id: int, values: Row) -> None:
        with self._store.transaction() as db:
            query = "UPDATE rows SET cells = ? WHERE id = ?"
            db.execute(query, (msgspec.json.encode(values), row_id))

    def is_seen(self, key: str) -> bool:
        return any(self._store.query("SELECT 1 FROM seen WHERE key = ?", key))

    def mark_seen(self, keys: Sequence[str], batch: int) -> None:
        with self._store.transaction() as db:
            db.executemany("INSERT OR IGNORE INTO seen VALUES (?, ?)", ((k, batch) for k in keys))

    def unsee_after(self, batch: int) -> None:
        with self._store.transaction() as db:
            db.execute("DELETE FROM seen WHERE batch > ?", (batch,))

    def drop_doubtful(self, turns: int | None, claimed: int | None) -> int:
        """Settle the rows that equal earlier ones, once the whole list is known.

        They are repeats if the site's total leaves no room for them or, failing a total, if each
        of the `turns` of the page brought one at its seam. Returns how many were dropped.
        """
        with self._store.transaction() as db:
            for least in (DuplicateStatus.AT_SEAM, DuplicateStatus.ALIKE):
                query = "SELECT count(*), count(DISTINCT page) FROM rows WHERE verdict >= ?"
                doubtful, pages = db.execute(query, (least,)).fetchone()
                is_habit = least == DuplicateStatus.AT_SEAM and turns == pages >= 2
                if is_habit if claimed is None else self.count() - doubtful == claimed:
                    return db.execute("DELETE FROM rows WHERE verdict >= ?", (least,)).rowcount
        return 0
