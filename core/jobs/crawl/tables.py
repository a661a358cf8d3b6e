"""Opening a crawl's store, and the rows of its URLs."""

import sqlite3
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import astuple, replace

from core.errors import BadInput, PagelensError
from core.jobs.crawl.model import Entry, FetchResult
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.schema import SCHEMA
from core.jobs.crawl.scope import compile_patterns
from core.jobs.store import JobStore, open_job

if TYPE_CHECKING:  # a plain crawl starts without loading either engine
    from core.recipes.recipe import Recipe

KIND = "crawl"

_PACE = ("concurrency", "delay", "timeout", "time_limit")
_ROWS_AT_ONCE = 200
_OUTCOME_FIELDS = len(FetchResult.__struct_fields__)


def open_crawl(options: CrawlOptions, resume: bool, recipe: "Recipe | None" = None) -> JobStore:
    """The store of a new crawl, or that of the last one of the same site with the same scope."""
    patterns = [*options.include, *options.exclude, *options.allow, options.recipe_pages]
    compile_patterns(list(filter(None, patterns)))  # a bad one is refused before anything is stored
    for name in options.strings:
        if not Path(name).exists():
            raise BadInput(f"There is no string table or folder {name}.")

    def is_same(other: JobStore) -> bool:
        pace = {name: getattr(options, name) for name in _PACE}
        old = options_of(other)
        browser = replace(options.browser, language=old.browser.language)  # it changes the pages
        return replace(old, browser=browser, **pace) == options and recipe_of(other) == recipe

    store = open_job(KIND, is_same, resume)
    store.add_tables(SCHEMA)
    store.put("options", options)
    store.put("recipe", recipe)
    return store


def recipe_of(store: JobStore) -> "Recipe | None":
    if store.get("recipe", object) is None:
        return None
    from core.recipes.recipe import Recipe

    return store.get("recipe", Recipe)


def options_of(store: JobStore) -> CrawlOptions:
    if (options := store.get("options", CrawlOptions)) is None:
        raise PagelensError(f"{store.path} holds no crawl.")
    return options


def home_of(store: JobStore) -> str:
    """The URL that the start address has led to."""
    sql = """SELECT url FROM urls WHERE depth = 0 AND url GLOB 'http*://*'
        ORDER BY result = 'redirect', id DESC"""
    return next((url for (url,) in list(store.query(sql))), options_of(store).url)


def insert(db: sqlite3.Connection, table: str, rows: list[tuple[Any, ...]]) -> None:
    """Many rows to a statement: `executemany` would wait for the interpreter's lock after each."""
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        marks = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        db.execute(f"INSERT INTO {table} VALUES {marks}", list(chain.from_iterable(some)))


def url_row(entry: Entry) -> tuple[Any, ...]:
    return (*astuple(entry)[:-1], *astuple(entry.outcome))


def entry_of(row: tuple[Any, ...]) -> Entry:
    """From a whole row of `urls`."""
    fields: list[Any] = [*row[:-_OUTCOME_FIELDS], FetchResult(*row[-_OUTCOME_FIELDS:])]
    return Entry(*fields)


def entries(store: JobStore, where: str = "TRUE", *parameters: object) -> Iterator[Entry]:
    return map(entry_of, store.query(f"SELECT * FROM urls WHERE {where} ORDER BY id", *parameters))
