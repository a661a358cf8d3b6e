"""What the Site panel shows of a crawl. The database does the work, so size hardly matters."""

from collections.abc import Collection, Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

import msgspec

from core.export.report.kinds import LEGENDS
from core.export.report.model import Occurrence
from core.jobs.crawl.findings import Issue, find_issues, find_occurrences
from core.jobs.crawl.tables import home_of
from core.jobs.store import JobStore
from core.net.urls import WEB, origin_of
from core.wording import counted

MOST_LINES = 300  # under one line of a tree; the table and the exports have all
SORT_KEYS = {
    "URL": "url",
    "Status": "status IS NULL, status, result",
    "Title": "title COLLATE NOCASE",
    "Type": "type",
    "Size": "size",
    "Depth": "depth",
    "Note": "reason, redirect",
}
_MATCHES = "instr(lower(url || ' ' || title || ' ' || type || ' ' || reason), lower(?))"


class TreeRow(NamedTuple):
    """A line of a tree."""

    key: str
    name: str
    note: str = ""
    sign: str = ""  # a result, a kind of finding, or "folder"
    place: Occurrence | None = None  # what a double click opens
    children: "list[TreeRow] | None" = None  # empty until it is opened; None if it has none


def site_origin(store: JobStore) -> str:
    """Where the start address led, which the panel leaves out of the site's own URLs."""
    return origin_of(home_of(store))


def short(url: str, origin: str) -> str:
    return unquote(url.removeprefix(origin) if url.startswith(f"{origin}/") else url)


def url_ids(store: JobStore, search: str, result: str, sort: str, descending: bool) -> list[int]:
    """The rows of the table. Without a column to sort by, they are in order of discovery."""
    keys = SORT_KEYS.get(sort, "id").split(", ")
    order = ", ".join(f"{key} DESC" if descending else key for key in keys)
    sql = f"""SELECT json_group_array(id) FROM (
        SELECT id FROM urls WHERE {_MATCHES} AND ? IN ('', result) ORDER BY {order}, id)"""
    return msgspec.json.decode(next(store.query(sql, search, result))[0], type=list[int])


def findings_tree(store: JobStore, search: str, opened: Collection[str]) -> list[TreeRow]:
    origin, search = site_origin(store), search.casefold()
    wanted = (f for f in find_issues(store) if search in f"{f.subject} {f.detail}".casefold())
    lines = []
    for kind, group in groupby(wanted, lambda finding: finding.kind):
        found = list(group)
        children = [_finding_line(store, f, origin, opened) for f in found[:MOST_LINES]]
        children += _more(kind, len(found) > MOST_LINES)
        lines.append(TreeRow(kind, LEGENDS[kind].title, f"{len(found):,}", kind, None, children))
    return lines


def _finding_line(store: JobStore, finding: Issue, origin: str, opened: Collection[str]) -> TreeRow:
    key = f"{finding.kind} {finding.subject} {finding.detail if finding.url_id < 0 else ''}"
    is_address = LEGENDS[finding.kind].subject == "Address"
    name = short(finding.subject, origin) if is_address else finding.subject
    note = finding.detail.replace(f"{origin}/", "/").removeprefix("HTTP ")
    holders = find_occurrences(store, finding, MOST_LINES + 1 if key in opened else 1)
    if not holders:
        return TreeRow(key, name, note, place=Occurrence(finding.subject, ""))
    children = [
        TreeRow(
            f"{key} {p.page} {p.link}", f"on {short(p.page, origin)}", p.selector or p.text, "", p
        )
        for p in holders[:MOST_LINES]
    ]
    return TreeRow(
        key, name, note, "", holders[0], children + _more(key, len(holders) > MOST_LINES)
    )


def path_tree(store: JobStore, search: str, opened: Collection[str]) -> list[TreeRow]:
    """The site's own folders, and after them the other hosts."""
    home = f"{site_origin(store)}/"
    own = TreeRow(home, home, "", "folder", None, list(_folder(store, home, search, opened)))
    schemes = WEB if "others" in opened else ()
    hosts = [line for scheme in schemes for line in _folder(store, scheme, search, opened)]
    others = [line for line in hosts if line.key != home]
    return [own, TreeRow("others", "Other hosts", "", "folder", None, others)]


def _folder(store: JobStore, path: str, search: str, opened: Collection[str]) -> Iterator[TreeRow]:
    sql = f"""WITH
        inside AS (SELECT substr(url, ?1) AS rest, result, status FROM urls
                   WHERE substr(url, 1, ?1 - 1) = ?2 AND {_MATCHES}),
        cut AS (SELECT *, substr(rest, 1, instr(rest, '/')) AS folder FROM inside)
        SELECT iif(folder = '' OR instr(folder, '?'), rest, folder) AS name,
               count(*), sum(result = 'broken'), result, coalesce(status, result)
        FROM cut GROUP BY name ORDER BY name != '', name NOT LIKE '%/', name
        LIMIT {MOST_LINES + 1}"""
    rows = list(store.query(sql, len(path) + 1, path, search))
    for name, count, broken, result, status in rows[:MOST_LINES]:
        url = path + name
        if name.endswith("/") and "?" not in name:
            children = list(_folder(store, url, search, opened)) if url in opened else []
            note = counted(count, "URL") + f", {broken:,} broken" * bool(broken)
            yield TreeRow(url, unquote(name[:-1]) or "/", note, "folder", None, children)
        else:
            yield TreeRow(f"{url} ", unquote(name) or "/", str(status), result, Occurrence(url, ""))
    yield from _more(path, len(rows) > MOST_LINES)


def _more(key: str, needed: bool) -> list[TreeRow]:
    return [TreeRow(f"{key} more", "… and more: search, or export them all")] * needed
