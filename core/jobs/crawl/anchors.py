"""Links to a place on a page that the page does not have."""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import groupby
from operator import itemgetter
from urllib.parse import unquote

from core.export.report.kinds import Kind
from core.export.report.model import Finding, Occurrence
from core.jobs.store import JobStore

# The top of any page; a route, or other state for a script; a directive for the browser.
_NO_PLACE = re.compile(r"(?i)top|[/!?].*|.*=.*|", re.DOTALL)


def list_missing(fragments: Iterable[str], ids: Set[str]) -> list[str]:
    """A browser tries a fragment as it is written, and then decoded."""
    return [
        fragment
        for fragment in fragments
        if fragment not in ids
        and (name := fragment.partition(":~:")[0].strip()) not in ids
        and unquote(name) not in ids
        and not _NO_PLACE.fullmatch(name)
    ]


def find_missing_anchors(store: JobStore) -> Iterator[Finding]:
    """One for each page and link. Those within a page are known by their fragment alone."""
    sql = """SELECT target, source, (SELECT url FROM urls WHERE id = source), names
        FROM fragments ORDER BY target"""
    for target, links in groupby(store.query(sql), itemgetter(0)):
        if not (page := _find_page(store, target)):
            continue
        url, ids, is_sure = page
        for _, source, holder, names in links:
            for name in list_missing(sorted(names.split("\n")), ids):
                place = Occurrence(holder, link=f"{url}#{name}")
                subject = f"#{name}" if source == target else place.link
                detail = "the page has no such id" + (
                    "" if is_sure else ", unless a script adds it"
                )
                yield Finding(Kind.MISSING_ANCHOR, subject, detail, [place])


def _find_page(store: JobStore, url_id: int) -> tuple[str, set[str], bool] | None:
    """A URL, and the ids of the page that it leads to, if that was read whole."""
    sql = """WITH RECURSIVE way(id) AS (
            VALUES (?1)
            UNION SELECT target FROM way CROSS JOIN links ON source = id AND via = 'redirect'
        ) SELECT (SELECT url FROM urls WHERE id = ?1), ids, is_sure
        FROM way CROSS JOIN anchors ON page = id"""
    rows = list(store.query(sql, url_id))
    return next(((url, set(ids.split("\n")), is_sure) for url, ids, is_sure in rows), None)
