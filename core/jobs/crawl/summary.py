"""A crawl's results in figures, and in a sentence."""

from collections import Counter
from typing import NamedTuple

from core.jobs.crawl.model import PAGE_TYPES, UNSAFE
from core.jobs.crawl.tables import entries
from core.jobs.store import JobStore
from core.wording import counted


class Summary(NamedTuple):
    results: dict[str, int]
    pages: int
    bounded: int
    hidden_texts: int
    records: int
    actions: int  # URLs left alone, since they may change something
    needs_rendering: bool
    is_down: bool  # the crawl stopped because the server did
    start_fault: str  # why not even the first page could be read

    @property
    def unchecked(self) -> int:
        return self.results.get("throttled", 0) + self.results.get("failed", 0)

    @property
    def can_resume(self) -> bool:
        return bool(self.results.get("queued") or self.unchecked)

    @property
    def complete(self) -> bool:
        return not (self.can_resume or self.bounded)

    def sentence(self) -> str:
        counts = {
            "broken": self.results.get("broken"),
            "with hidden text": self.hidden_texts,
            "blocked": self.results.get("blocked"),
            "skipped as possible actions": self.actions,
            "not checked": self.unchecked,
            "cut short by a limit": self.bounded,
            "still queued": self.results.get("queued"),
        }
        parts = [counted(sum(self.results.values()), "URL"), counted(self.pages, "page")]
        parts += [counted(self.records, "record")] * bool(self.records)
        parts += [f"{count:,} {what}" for what, count in counts.items() if count]
        return ", ".join(parts) + ". The server stopped answering" * self.is_down


def summarise(store: JobStore) -> Summary:
    results: Counter[str] = Counter()
    pages = bounded = 0
    sql = "SELECT result, type IN (?, ?), count(*), sum(bounded) FROM urls GROUP BY 1, 2"
    for result, is_page, count, cut in store.query(sql, *PAGE_TYPES):
        results[result] += count
        pages += count if is_page and result == "ok" else 0
        bounded += cut
    sql = """SELECT (SELECT count(DISTINCT page) FROM texts WHERE hidden_because != ''),
        (SELECT count(*) FROM records),
        (SELECT count(*) FROM urls WHERE result = 'skipped' AND role IN (?, ?))"""
    hidden, records, actions = next(store.query(sql, *UNSAFE))
    start = next(entries(store, "depth = 0 AND result NOT IN ('ok', 'redirect', 'queued')"), None)
    fault = f"Cannot crawl {start.url}: {start.outcome.reason}." if start else ""
    scripted, is_down = (bool(store.get(name, bool)) for name in ("needs_rendering", "is_down"))
    return Summary(
        dict(results), pages, bounded, hidden, records, actions, scripted, is_down, fault
    )
