"""Rows in a SQLite database, updated by key. Nothing is deleted, and no other table is touched."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from core.errors import PagelensError
from core.table.cells import cell_text
from core.table.compare.columns import ColumnPair, find_pair, list_own_columns
from core.table.compare.keys import find_own_key
from core.table.compare.matching import match_rows
from core.table.dataset import Dataset
from core.table.transforms import unused_name

VERSION = 1
RECORDS, LAST_SEEN = "records", "last_seen"
# The file's own version and application id are its owner's, so ours is in a table.
_CATALOGUE = """CREATE TABLE IF NOT EXISTS pagelens_tables (
    name TEXT PRIMARY KEY, version INTEGER NOT NULL, columns TEXT NOT NULL, key TEXT NOT NULL,
    written TEXT NOT NULL, complete INTEGER
)"""


class _Entry(NamedTuple):
    """A table that an export has made, and what the last one wrote to it."""

    name: str
    version: int = VERSION
    columns: str = "[]"
    key: str = "[]"  # as the user chose it
    written: str = ""
    complete: int | None = None

    @property
    def names(self) -> list[str]:
        return msgspec.json.decode(self.columns, type=list[str])


def write_database(path: Path, dataset: Dataset, key: Sequence[str], table: str = RECORDS) -> None:
    """Into the table that earlier exports of this list went to, or else a new one."""
    is_new = not path.exists()
    try:
        with _connect(path, "Cannot write") as db:
            db.execute("BEGIN IMMEDIATE")
            if dataset.columns:
                _update(db, *_with_sql_names(dataset, key), table)
            db.execute("COMMIT")
    except BaseException:
        if is_new and path.is_file() and not path.stat().st_size:
            path.unlink()
        raise


def read_database(path: Path) -> Dataset:
    """The rows of the last export, without those that only earlier ones had."""
    if not path.is_file():
        raise PagelensError(f"Cannot read {path}: there is no such file.")
    with _connect(path, "Cannot read") as db:
        if not (entries := _list_entries(db, path.name)):
            raise PagelensError(f"{path} holds no table that Pagelens has exported.")
        entry = min(entries, key=lambda one: not one.name.startswith(RECORDS))
        present = _list_columns(db, entry.name)
        names = [present[name.lower()] for name in entry.names if name.lower() in present]
        latest = f"WHERE {LAST_SEEN} IS NULL OR {LAST_SEEN} >= ?" if LAST_SEEN in present else ""
        dataset = _select(db, entry.name, names, latest, *[entry.written] * bool(latest))[1]
    return replace(dataset, is_complete=None if entry.complete is None else bool(entry.complete))


def _update(db: sqlite3.Connection, dataset: Dataset, key: list[str], stem: str) -> None:
    names, now = list(dataset.columns), datetime.now(UTC).isoformat(timespec="microseconds")
    entry = _prepare_table(db, dataset, stem)
    chosen = [n for n in msgspec.json.decode(entry.key, type=list[str]) if n in dataset.columns]
    ids, stored = _select(db, entry.name, names)
    matches = _match(stored, dataset, key or chosen)
    rows = list(zip(*(map(_to_sql, cells) for cells in dataset.columns.values()), strict=True))
    quoted, table = list(map(_quote, names)), _quote(entry.name)
    # An incomplete run may have failed to read a row's detail page.
    value = "coalesce(?, {})" if dataset.is_complete is False else "?"
    settings = ", ".join(f"{name} = {value.format(name)}" for name in quoted)
    db.executemany(
        f"UPDATE OR ABORT {table} SET {settings}, {LAST_SEEN} = ? WHERE _rowid_ = ?",
        ((*rows[at], now, ids[was]) for at, was in matches.items()),
    )
    db.executemany(
        f"INSERT OR ABORT INTO {table} ({', '.join(quoted)}, {LAST_SEEN}) "
        f"VALUES ({'?, ' * len(names)}?)",
        ((*row, now) for at, row in enumerate(rows) if at not in matches),
    )
    columns, kept = (msgspec.json.encode(one).decode() for one in (names, key or chosen))
    entry = _Entry(entry.name, VERSION, columns, kept, now, dataset.is_complete)
    db.execute("REPLACE INTO pagelens_tables VALUES (?, ?, ?, ?, ?, ?)", entry)


def _match(stored: Dataset, dataset: Dataset, key: list[str]) -> dict[int, int]:
    pairs = [ColumnPair(name, name, stored, dataset) for name in list_own_columns(dataset)]
    chosen = tuple(find_pair(name, pairs) for name in key)
    if not (len(stored) and len(dataset)):
        return {}
    # A column that the table has only now is empty in all of its rows.
    known = [pair for pair in pairs if any(pair.old)] or pairs
    compared = [pair for pair in known if not pair.is_about_run] or known
    return match_rows(chosen or find_own_key(known), compared)


def _prepare_table(db: sqlite3.Connection, dataset: Dataset, stem: str) -> _Entry:
    def is_of_this_list(entry: _Entry) -> bool:
        ours, theirs = ({name.lower() for name in one} for one in (dataset.columns, entry.names))
        return entry.name.startswith(stem) and len(ours & theirs) > 0.7 * min(
            map(len, (ours, theirs))
        )

    entry = next(filter(is_of_this_list, _list_entries(db, "The database")), None)
    db.execute(_CATALOGUE)
    types = {name: _choose_type(cells) for name, cells in dataset.columns.items()} | {
        LAST_SEEN: "TEXT"
    }
    if entry is None:
        taken = {name.lower() for (name,) in db.execute("SELECT name FROM sqlite_schema")}
        entry = _Entry(unused_name(stem, taken))
        columns = ", ".join(f"{_quote(name)} {kind}" for name, kind in types.items())
        db.execute(f"CREATE TABLE {_quote(entry.name)} ({columns})")
    present = _list_columns(db, entry.name)
    for name, kind in types.items():
        if name.lower() not in present:
            db.execute(f"ALTER TABLE {_quote(entry.name)} ADD COLUMN {_quote(name)} {kind}")
    return entry


def _list_entries(db: sqlite3.Connection, origin: str) -> list[_Entry]:
    """The last written comes first."""
    if not _list_columns(db, "pagelens_tables"):
        return []
    if (db.execute("SELECT max(version) FROM pagelens_tables").fetchone()[0] or 0) > VERSION:
        raise PagelensError(f"{origin} was written by a newer Pagelens. Please upgrade.")
    query = f"SELECT {', '.join(_Entry._fields)} FROM pagelens_tables ORDER BY written DESC"
    return [_Entry(*row) for row in db.execute(query).fetchall() if _list_columns(db, row[0])]


def _list_columns(db: sqlite3.Connection, table: str) -> dict[str, str]:
    """By their names in lower case. None if there is no such table."""
    return {n.lower(): n for (n,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}


def _select(
    db: sqlite3.Connection, table: str, names: list[str], where: str = "", *parameters: str
) -> tuple[Sequence[int], Dataset]:
    query = f"SELECT {', '.join(['_rowid_', *map(_quote, names)])} FROM {_quote(table)} {where}"
    rows = db.execute(query, parameters).fetchall()
    ids, *columns = zip(*rows, strict=True) if rows else [()] * (len(names) + 1)
    cells: dict[str, Sequence[object]] = dict(zip(names, columns, strict=True))
    numeric = (name for name in names if {int, float} & set(map(type, cells[name])))
    return ids, Dataset(cells, retyped=frozenset(numeric))


def _with_sql_names(dataset: Dataset, key: Sequence[str]) -> tuple[Dataset, list[str]]:
    """To SQLite, "Price" and "price" are one column."""
    taken = {LAST_SEEN, "_rowid_"}
    names = {n: n + unused_name(n.lower(), taken)[len(n.lower()) :] for n in dataset.columns}
    columns = {names[name]: cells for name, cells in dataset.columns.items()}
    return Dataset(columns, dataset.is_complete), [names.get(name, name) for name in key]


def _choose_type(cells: Sequence[object]) -> str:
    return "NUMERIC" if set(map(type, cells)) & {int, float, Decimal} else "TEXT"


def _to_sql(cell: Any) -> object:
    if cell is None or type(cell) in (str, int, float):
        return cell
    return float(cell) if isinstance(cell, Decimal) else cell_text(cell) or None


def _quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@contextmanager
def _connect(path: Path, complaint: str) -> Iterator[sqlite3.Connection]:
    """What is not committed by the end is rolled back."""
    try:
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as db:
            yield db
    except (sqlite3.Error, msgspec.DecodeError) as error:
        raise PagelensError(f"{complaint} {path}: {error}.") from error
