"""A crawl's results: as rows and as files."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from core.errors import PagelensError
from core.export import sitemap, tables
from core.export.report.file import write_report
from core.jobs.cleanup import LIST, PAGE, Cleaner
from core.jobs.crawl.findings import find_issues
from core.jobs.crawl.model import LANGUAGE, PAGE_TYPES, UNLINKED
from core.jobs.crawl.report import build_report
from core.jobs.crawl.scope import Scope
from core.jobs.crawl.summary import summarise
from core.jobs.crawl.tables import entries, home_of, options_of, recipe_of
from core.jobs.store import JobStore
from core.table.table import Column
from core.table.typed import AnyRow

Part = Literal["urls", "findings", "strings", "records"]

URL_FORMATS = tables.FORMATS | sitemap.FORMATS

_ITEMS_PER_CELL = 10  # of the pages that lead to a URL; a spreadsheet's cell has a limit
_IN_SITEMAP = f"""type IN {PAGE_TYPES} AND url NOT LIKE '%#%'
    AND same_as NOT IN (SELECT url FROM urls WHERE result = 'ok' AND same_as = '')"""
_NAMES = {
    "urls": "url status result type size depth title redirect reason links linked_from hidden_text"
    " same_as",
    "strings": "text pages found_on",
}


class NothingFound(PagelensError):
    """An earlier run's file is worth more than an empty one."""


def export(store: JobStore, part: Part, path: Path, cleaner: Cleaner | None = None) -> None:
    """Write one part of the results, in the format that the file's name asks for."""
    if path.is_file() and path.stat().st_size and _is_empty(store, part, path):
        raise NothingFound(f"Nothing was found, so {path} is left as it was.")
    if part == "urls" and path.suffix.lower() == ".txt":
        sitemap.write_url_list(path, _own_urls(store, "TRUE"))
    elif part == "urls" and path.suffix.lower() == ".xml":
        sitemap.write_sitemap(path, _own_urls(store, _IN_SITEMAP))
    elif part == "findings":
        write_report(path, build_report(store), summarise(store).results)
    elif part == "records":
        _write_records(store, path, cleaner or Cleaner())
    else:
        rows = {"urls": url_rows, "strings": _string_rows}[part](store)
        if tables.format_of(path) in tables.SPREADSHEETS:
            rows = map(_flatten, rows)
        summary = summarise(store)
        about = {"summary": {**summary.results, "complete": summary.complete}}
        columns = [Column(name) for name in _NAMES[part].split()]
        tables.write_table(path, columns, rows, typed=False, about=about)


def _is_empty(store: JobStore, part: Part, path: Path) -> bool:
    if part == "findings":  # none at all is an answer, if the whole site was seen
        return summarise(store).can_resume and not find_issues(store)
    if part == "urls":
        return not _own_urls(store, _IN_SITEMAP if path.suffix.lower() == ".xml" else "TRUE")
    rows = "records" if part == "records" else "texts WHERE hidden_because = ''"
    return not any(store.query(f"SELECT 1 FROM {rows} LIMIT 1"))


def url_rows(store: JobStore) -> Iterator[AnyRow]:
    addresses = dict(store.query("SELECT id, url FROM urls"))
    links = store.query("SELECT target, source, text FROM links ORDER BY target")
    link = next(links, None)
    hidden = defaultdict(list)
    for page, text in store.query("SELECT page, text FROM texts WHERE hidden_because != ''"):
        hidden[page].append(text)
    for entry in entries(store):
        outcome, sources = entry.outcome, []
        while link and link[0] == entry.id:  # both come in the order of ids
            sources.append({"url": addresses[link[1]], "text": link[2]})
            link = next(links, None)
        yield {
            "url": entry.url,
            "status": outcome.status,
            "result": outcome.result,
            "type": outcome.type or None,
            "size": outcome.size,
            "depth": entry.depth if entry.depth < UNLINKED else None,
            "title": outcome.title or None,
            "redirect": outcome.redirect or None,
            "reason": outcome.reason or None,
            "links": len(sources),
            "linked_from": sources,
            "hidden_text": hidden.get(entry.id),
            "same_as": outcome.same_as or None,
        }


def _string_rows(store: JobStore) -> Iterator[AnyRow]:
    sql = """SELECT text, json_group_array(DISTINCT url) FROM texts JOIN urls ON id = page
        WHERE hidden_because = '' GROUP BY text ORDER BY min(texts.rowid)"""
    for text, listed in store.query(sql):
        pages = msgspec.json.decode(listed)
        yield {"text": text, "pages": len(pages), "found_on": pages}


def _write_records(store: JobStore, path: Path, cleaner: Cleaner) -> None:
    """Pages of different languages write numbers and dates differently, so each is typed apart."""

    def language(row: AnyRow) -> str:
        return str(row.get(LANGUAGE, ""))

    columns = store.get("columns", list[Column]) or []
    sql = "SELECT url, record FROM records JOIN urls ON id = page ORDER BY page, records.rowid"
    rows = [
        {"page_url": url, PAGE: url, LIST: url} | msgspec.json.decode(record)
        for url, record in store.query(sql)
    ]
    if (recipe := recipe_of(store)) and recipe.cleanup:
        columns, rows = cleaner.clean(recipe, columns, rows, language)
        if not rows and path.is_file() and path.stat().st_size:
            raise NothingFound(f"Clean-up left no rows, so {path} is left as it was.")
    tables.write_table(path, [Column("page_url", "url"), *columns], rows, language=language)


def _flatten(row: AnyRow) -> AnyRow:
    """The row with the first few items of each list, as text."""

    def shown(item: str | dict[str, str]) -> str:
        if isinstance(item, str):
            return item
        return f"{item['url']} ({item['text']})" if item["text"] else item["url"]

    return {
        name: [shown(item) for item in value[:_ITEMS_PER_CELL]]
        if isinstance(value, list)
        else value
        for name, value in row.items()
    }


def _own_urls(store: JobStore, condition: str) -> list[str]:
    """The site's own URLs that work."""
    scope = Scope(options_of(store))
    scope.move_to(home_of(store))
    served = entries(store, f"result = 'ok' AND {condition}")
    return [entry.url for entry in served if scope.is_own(entry.url) and scope.is_inside(entry)]
