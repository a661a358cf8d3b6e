"""The job store: one SQLite file for each long run, written step by step so that it can resume."""

import logging
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from copy import copy
from pathlib import Path
from typing import Any, Self, TypeVar

import msgspec

from core.errors import PagelensError
from core.files import data_folder
from core.jobs.migration import migrate

T = TypeVar("T")

VERSION = 2
_APPLICATION_ID = int.from_bytes(b"PgLn")
_RUNS_KEPT = 3  # of one job, so that a run which forgot --resume does not destroy the last
log = logging.getLogger(__name__)


class JobStore:
    """Named values, and whatever tables a kind of job adds. Use it from one thread at a time.

    Only one writer can have a store open; readers may watch meanwhile.
    """

    def __init__(self, path: Path, *, writing: bool = True) -> None:
        self.path = path
        self.section_number: int | None = None
        with ExitStack() as stack, self._explained():
            if writing:
                stack.enter_context(_sole_use(path))
            self._db = stack.enter_context(closing(_connect(path, "rwc" if writing else "rw")))
            self._prepare(writing)
            self._open_files = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open_files.close()

    def delete(self) -> None:
        """Close the store and remove its files."""
        self.close()
        _remove(self.path)

    def section(self, number: int) -> Self:
        """The same store, with named values of its own. It lasts for as long as this one does."""
        section = copy(self)
        section.section_number = number
        return section

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that is written inside is kept, or none of it. Transactions may nest."""
        if self._db.in_transaction:
            yield self._db
            return
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield self._db

    def add_tables(self, script: str) -> None:
        """Run a script of CREATE ... IF NOT EXISTS statements."""
        with self._explained():
            self._db.executescript(script)

    def query(self, sql: str, *parameters: object) -> Iterator[Any]:
        """The rows of a SELECT, one at a time."""
        with self._explained():
            cursor = self._db.execute(sql, parameters)
            # Not from the cursor itself: a reader that leaves early may outlive the connection.
            while rows := cursor.fetchmany(100):
                yield from rows

    def get(self, name: str, kind: type[T]) -> T | None:
        found = next(self.query("SELECT value FROM settings WHERE name = ?", self._key(name)), None)
        with self._explained():
            return msgspec.json.decode(found[0], type=kind) if found else None

    def put(self, name: str, value: object) -> None:
        with self.transaction() as db:
            cells = self._key(name), msgspec.json.encode(value)
            db.execute("REPLACE INTO settings VALUES (?, ?)", cells)

    def _key(self, name: str) -> str:
        return name if self.section_number is None else f"{self.section_number}/{name}"

    def _prepare(self, writing: bool) -> None:
        (owner,) = self._db.execute("PRAGMA application_id").fetchone()
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if not self._db.execute("SELECT 1 FROM sqlite_schema").fetchone():
            if not writing:  # its writer may be about to fill it
                raise PagelensError(f"{self.path} is empty.")
            self._db.executescript(
                f"""PRAGMA journal_mode = WAL; BEGIN;
                PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {VERSION};
                CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL); COMMIT;"""
            )
        elif owner != _APPLICATION_ID:
            raise PagelensError(f"{self.path} is not a job store.")
        elif version > VERSION:
            raise PagelensError(f"{self.path} was written by a newer Pagelens. Please upgrade.")
        elif version < VERSION:
            with self.transaction():
                migrate(self._db)
                self._db.execute(f"PRAGMA user_version = {VERSION}")
        # With a write-ahead log, a power cut can cost the last steps but never the file.
        self._db.execute("PRAGMA synchronous = NORMAL")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise PagelensError(f"Cannot use the job store {self.path}: {error}.") from error


def open_job(kind: str, is_same: Callable[[JobStore], bool], resume: bool) -> JobStore:
    """The store of a new run or, to resume, that of the job's last run if there is one.

    `is_same` tells from what a store holds whether it is a run of this job. A digest of the job's
    settings would lose its runs whenever a release adds a setting.
    """
    runs = [path for path in stored_runs(kind) if _satisfies(path, is_same)]
    if resume and runs:
        return JobStore(runs[-1])
    for old in runs[: 1 - _RUNS_KEPT]:
        with suppress(PagelensError):  # still running
            JobStore(old).delete()
    return JobStore(_jobs_folder() / f"{kind}-{os.getpid()}-{time.time_ns()}.sqlite")


def stored_runs(kind: str) -> list[Path]:
    """Oldest first."""
    return sorted(_jobs_folder().glob(f"{kind}-*.sqlite"), key=lambda p: p.stem.split("-")[-1])


def is_in_use(path: Path) -> bool:
    """Whether a writer has the store open, in this process or another."""
    try:
        with _sole_use(path):
            return False
    except PagelensError:
        return True
    except sqlite3.Error:  # opening the store names the fault
        return False


def _satisfies(path: Path, test: Callable[[JobStore], bool]) -> bool:
    try:
        with JobStore(path, writing=False) as store:
            return test(store)
    except PagelensError as error:
        log.warning("Passing over a stored run: %s", error)
        return False


def _jobs_folder() -> Path:
    folder = data_folder() / "jobs"
    with suppress(OSError):  # opening a store there names the fault
        folder.mkdir(exist_ok=True)
    return folder


def _connect(path: Path, mode: str, patience: float = 10) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?mode={mode}"
    if not address.startswith("file:///"):  # SQLite wants a share's host as part of the path
        address = address.replace("//", "////", 1)
    return sqlite3.connect(
        address, timeout=patience, uri=True, isolation_level=None, check_same_thread=False
    )


@contextmanager
def _sole_use(path: Path) -> Iterator[None]:
    """Hold a lock that the system itself frees, however this process ends."""
    with closing(_connect(path.with_name(f"{path.name}-lock"), "rwc", patience=0)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise PagelensError("This job is already running elsewhere.") from error
        yield


def _remove(path: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-lock"):
        with suppress(OSError):
            path.with_name(path.name + suffix).unlink()
