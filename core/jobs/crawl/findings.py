"""What a crawl found that someone should look at, and on which pages."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from core.jobs.crawl.model import UNCHECKED, Entry
from core.jobs.crawl.tables import entries, entry_of
from core.jobs.store import JobStore

Kind = Literal["broken link", "hidden text", "redirect chain", "not checked", "cut short"]


class Issue(NamedTuple):
    kind: Kind
    subject: str  # a URL, or the hidden text
    detail: str
    url_id: int = -1


class Referrer(NamedTuple):
    """Where a finding is: a page, and on it a link or a hidden text."""

    page: str
    text: str
    link: str = ""  # the address as the page gives it, before any redirect
    selector: str = ""


def find_issues(store: JobStore) -> Iterator[Issue]:
    """A finding that repeats on many pages comes once. The worst kinds come first."""
    for entry in entries(store, "result = 'broken'"):
        yield Issue("broken link", entry.url, entry.outcome.reason, entry.id)
    hidden = "SELECT DISTINCT text, hidden_because FROM texts WHERE hidden_because != ''"
    yield from (Issue("hidden text", text, reason) for text, reason in store.query(hidden))
    yield from _redirect_chains(store)
    for entry in entries(store, "result IN (?, ?, ?)", *UNCHECKED):
        detail = f"{entry.outcome.result}: {entry.outcome.reason}"
        yield Issue("not checked", entry.url, detail, entry.id)
    cuts = "SELECT url, reason, min(id), count(*) FROM urls WHERE bounded GROUP BY reason"
    for url, reason, url_id, count in store.query(cuts):
        more = f" (and {count - 1:,} more)" if count > 1 else ""
        yield Issue("cut short", url, reason + more, url_id)


def find_referrers(store: JobStore, issue: Issue, most: int | None = None) -> list[Referrer]:
    if issue.kind != "hidden text":
        return list(islice(links_to(store, issue.url_id, issue.subject), most))
    sql = """SELECT url, text, '', selector FROM texts JOIN urls ON id = page
        WHERE text = ? AND hidden_because = ? AND hidden_because != '' GROUP BY page"""
    return [Referrer(*row) for row in islice(store.query(sql, issue.subject, issue.detail), most)]


def links_to(store: JobStore, url_id: int, url: str) -> Iterator[Referrer]:
    """The pages that lead to a URL, also those that do so through redirects."""
    sql = "SELECT id, url, via, text FROM links JOIN urls ON id = source WHERE target = ?"
    pending, seen = [(url_id, url)], {url_id}
    while pending:
        target, address = pending.pop()
        for source, page, via, text in store.query(sql, target):
            if via != "redirect":
                yield Referrer(page, text, address)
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
            yield Issue("redirect chain", first.url, f"{len(chain)} redirects: {route}", first.id)
