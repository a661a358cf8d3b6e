"""What a crawl found that someone should look at, and on which pages."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from core.export.report.kinds import Kind
from core.export.report.model import Occurrence
from core.jobs.crawl.model import UNCHECKED, Entry
from core.jobs.crawl.tables import entries, entry_of
from core.jobs.store import JobStore


class Issue(NamedTuple):
    """A finding without its occurrences, which may be as many as the site has pages."""

    kind: Kind
    subject: str  # a URL or a text
    detail: str
    key: str = ""
    file: str = ""
    url_id: int = -1


def find_issues(store: JobStore) -> list[Issue]:
    """A finding that repeats on many pages comes once. The worst kinds come first."""
    order = list(Kind)
    return sorted(_list_issues(store), key=lambda issue: order.index(issue.kind))


def _list_issues(store: JobStore) -> Iterator[Issue]:
    for entry in entries(store, "result = 'broken'"):
        kind = Kind.SOFT_404 if entry.outcome.mark == "soft 404" else Kind.BROKEN_LINK
        yield Issue(kind, entry.url, entry.outcome.reason, url_id=entry.id)
    seen = """SELECT kind, subject, detail, key, file FROM findings
        GROUP BY 1, 2, 3, 4, 5 ORDER BY min(rowid)"""
    yield from (Issue(Kind(kind), *rest) for kind, *rest in store.query(seen))
    hidden = "SELECT DISTINCT text, hidden_because FROM texts WHERE hidden_because != ''"
    yield from (Issue(Kind.HIDDEN_TEXT, text, reason) for text, reason in store.query(hidden))
    yield from _redirect_chains(store)
    for entry in entries(store, "result IN (?, ?, ?)", *UNCHECKED):
        detail = f"{entry.outcome.result}: {entry.outcome.reason}"
        yield Issue(Kind.NOT_CHECKED, entry.url, detail, url_id=entry.id)
    for kind, condition in (Kind.CUT_SHORT, "bounded"), (Kind.SAMPLED, "mark = 'sampled'"):
        sql = f"SELECT url, reason, min(id), count(*) FROM urls WHERE {condition} GROUP BY reason"
        for url, reason, url_id, count in store.query(sql):
            more = f" (and {count - 1:,} more)" if count > 1 else ""
            yield Issue(kind, url, reason + more, url_id=url_id)


def find_occurrences(store: JobStore, issue: Issue, most: int | None = None) -> list[Occurrence]:
    if issue.url_id >= 0:
        return list(islice(links_to(store, issue.url_id, issue.subject), most))
    if issue.kind is Kind.HIDDEN_TEXT:
        sql = """SELECT url, text, '', selector FROM texts JOIN urls ON id = page
            WHERE text = ? AND hidden_because = ? AND hidden_because != '' GROUP BY page"""
        rows = store.query(sql, issue.subject, issue.detail)
    else:
        sql = """SELECT page, text, link, selector FROM findings WHERE page != ''
            AND (kind, subject, detail, key, file) = (?, ?, ?, ?, ?) ORDER BY rowid"""
        rows = store.query(sql, *issue[:5])
    return [Occurrence(*row) for row in islice(rows, most)]


def links_to(store: JobStore, url_id: int, url: str) -> Iterator[Occurrence]:
    """The pages that lead to a URL, also those that do so through redirects and variants."""
    sql = """SELECT id, url, via, text FROM links JOIN urls ON id = source WHERE target = ?
        UNION ALL SELECT id, url, 'redirect', '' FROM urls
        WHERE same_as = ? AND same_as != '' AND result = 'skipped'"""
    pending, seen = [(url_id, url)], {url_id}
    while pending:
        target, address = pending.pop()
        for source, page, via, text in store.query(sql, target, address):
            if via != "redirect":
                yield Occurrence(page, text, address)
            elif source not in seen:
                seen.add(source)
                pending.append((source, page))


def _redirect_chains(store: JobStore) -> Iterator[Issue]:
    """Two or more redirects in a row, from each URL that a page or the user named."""
    sql = """SELECT target, urls.* FROM urls JOIN links ON source = id
        WHERE redirect != '' AND via = 'redirect' ORDER BY id"""
    steps: dict[int, tuple[Entry, int]] = {}
    for target, *row in store.query(sql):
        entry = entry_of(tuple(row))
        steps[entry.id] = (entry, target)
    linked = "SELECT 1 FROM links WHERE target = ? AND via != 'redirect' LIMIT 1"
    for first, target in steps.values():
        chain = {first.id: first}
        while target in steps and target not in chain:
            chain[target], target = steps[target]
        is_chain = len(chain) > 1 and all(e.outcome.result == "redirect" for e in chain.values())
        if is_chain and (first.id == 0 or any(store.query(linked, first.id))):
            route = " → ".join(entry.outcome.redirect for entry in chain.values())
            detail = f"{len(chain)} redirects: {route}"
            yield Issue(Kind.REDIRECT_CHAIN, first.url, detail, url_id=first.id)
