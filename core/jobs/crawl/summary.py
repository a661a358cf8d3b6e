"""A crawl's results in figures, and in a few sentences."""

from collections import Counter
from typing import NamedTuple

from core.export.report.kinds import Kind
from core.jobs.crawl.model import PAGE_TYPES, UNSAFE
from core.jobs.crawl.options import MAX_CRAWL_DELAY
from core.jobs.crawl.tables import entries
from core.jobs.store import JobStore
from core.wording import counted

_ACTIONS = "skipped as possible actions"
_CAUSES = f"""SELECT CASE
        WHEN result = 'queued' THEN 'still queued'
        WHEN result = 'blocked' THEN 'blocked'
        WHEN result != 'skipped' THEN 'without a usable answer'
        WHEN role IN {UNSAFE} THEN '{_ACTIONS}'
        WHEN mark = 'sampled' THEN 'in families that were sampled'
        WHEN bounded THEN 'cut short by a limit'
        ELSE reason END, count(*)
    FROM urls WHERE result NOT IN ('ok', 'redirect', 'broken') AND same_as = '' AND url GLOB 'http*'
    GROUP BY 1 ORDER BY 2 DESC"""


class Summary(NamedTuple):
    results: dict[str, int]
    pages: int
    bounded: int
    unchecked: dict[str, int]  # how many web addresses, by the cause
    hidden_texts: int
    missing_anchors: int
    records: int
    variants: int
    crawl_delay: float  # that robots.txt asks for
    needs_rendering: bool
    is_down: bool  # the crawl stopped because the server did
    is_late: bool  # or because its time was up
    start_fault: str  # why not even the first page could be read

    @property
    def can_resume(self) -> bool:
        return any(map(self.results.get, ("queued", "throttled", "failed")))

    @property
    def complete(self) -> bool:
        return not (self.can_resume or self.bounded)

    def sentence(self) -> str:
        parts = [counted(sum(self.results.values()), "URL"), counted(self.pages, "page")]
        parts += [counted(self.records, "record")] * bool(self.records)
        parts += [f"{self.results.get('broken', 0):,} broken"] * ("broken" in self.results)
        parts += [counted(self.missing_anchors, "missing anchor")] * bool(self.missing_anchors)
        parts += [f"{self.hidden_texts:,} with hidden text"] * bool(self.hidden_texts)
        return ", ".join(parts)

    def list_remarks(self) -> list[str]:
        """What was left out, and why. The first is always there."""
        total = sum(self.unchecked.values())
        causes = ", ".join(f"{count:,} {cause}" for cause, count in self.unchecked.items())
        remarks = {
            f"{counted(total, 'link was', 'links were')} not checked: {causes}.": total,
            "Every link was checked.": not total,
            f"{counted(self.variants, 'address differs', 'addresses differ')} from a checked one "
            "only in a return address, a tracking code or the order of parameters.": self.variants,
            "The server stopped answering.": self.is_down,
            "The time limit was reached.": self.is_late and self.results.get("queued"),
            describe_delay(self.crawl_delay): self.crawl_delay >= 1,
        }
        return [remark for remark, applies in remarks.items() if applies]


def describe_delay(seconds: float) -> str:
    capped = f", and gets {MAX_CRAWL_DELAY} s" * (seconds > MAX_CRAWL_DELAY)
    return f"robots.txt asks for {seconds:g} s between requests{capped}."


def summarise(store: JobStore) -> Summary:
    results: Counter[str] = Counter()
    pages = bounded = variants = 0
    sql = """SELECT result, type IN (?, ?), count(*), sum(bounded), sum(same_as != '')
        FROM urls GROUP BY 1, 2"""
    for result, is_page, count, cut, folded in store.query(sql, *PAGE_TYPES):
        results[result] += count
        pages += count if is_page and result == "ok" else 0
        variants += folded if result == "skipped" else 0
        bounded += cut
    sql = """SELECT (SELECT count(DISTINCT page) FROM texts WHERE hidden_because != ''),
        (SELECT count(DISTINCT subject) FROM findings WHERE kind = ?),
        (SELECT count(*) FROM records)"""
    hidden, anchors, records = next(store.query(sql, Kind.MISSING_ANCHOR))
    start = next(entries(store, "depth = 0 AND result NOT IN ('ok', 'redirect', 'queued')"), None)
    return Summary(
        dict(results),
        pages,
        bounded,
        dict(store.query(_CAUSES)),
        hidden,
        anchors,
        records,
        variants,
        store.get("crawl_delay", float) or 0,
        bool(store.get("needs_rendering", bool)),
        bool(store.get("is_down", bool)),
        bool(store.get("is_late", bool)),
        f"Cannot crawl {start.url}: {start.outcome.reason}." if start else "",
    )
