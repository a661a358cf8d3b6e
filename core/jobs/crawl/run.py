"""A crawl: a few workers take URLs from the frontier, visit them and hand back what they find."""

import asyncio
import logging
import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from core.errors import Cancelled, PagelensError
from core.jobs.crawl.frontier import Frontier
from core.jobs.crawl.model import FetchResult, Visit
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.review import review_crawl
from core.jobs.crawl.tables import home_of
from core.jobs.crawl.visit import Render, Visitor
from core.jobs.store import JobStore
from core.logs import explain

if TYPE_CHECKING:
    from core.localisation.check import Check

BATCH_SECONDS = 0.2  # the most work that a kill can cost
_FAILURES_IN_A_ROW = 3
_NO_SERVICE = ("failed", "throttled")
log = logging.getLogger(__name__)

Progress = Callable[[int, int], object]  # how many URLs are done, and of how many


class Crawl:
    def __init__(self, store: JobStore, options: CrawlOptions) -> None:
        self._store, self._options = store, options
        self.frontier = Frontier(store, options)
        self._news = asyncio.Event()
        self._failures, self._is_down = 0, False

    def run(
        self,
        stopping: Callable[[], bool],
        report: Progress,
        render: Render | None = None,
        check: "Check | None" = None,
    ) -> None:
        """Crawl until all is done or `stopping()`. The store then holds the results so far."""
        end = time.monotonic() + (self._options.time_limit or math.inf)
        self._visitor = Visitor(self._store, self._options, self.frontier, render)
        with suppress(Cancelled):  # the browser noticed the stop first
            asyncio.run(self._run(lambda: stopping() or time.monotonic() > end, report))
        self.frontier.flush()
        self._store.put("is_down", self._is_down)
        self._store.put("is_late", time.monotonic() > end)
        review_crawl(self._store, check)

    async def _run(self, stopping: Callable[[], bool], report: Progress) -> None:
        workers = [asyncio.create_task(self._work()) for _ in range(self._options.concurrency)]
        pending = set(workers)
        try:
            while pending and not (stopping() or self._is_down):
                ended, pending = await asyncio.wait(pending, timeout=BATCH_SECONDS)
                for worker in ended:
                    worker.result()
                self.frontier.flush()
                report(self.frontier.done, self.frontier.admitted)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await self._visitor.close()

    async def _work(self) -> None:
        while not self._is_down and ((entry := self.frontier.take()) or self.frontier.busy):
            if entry:
                try:
                    visit = await self._visitor.visit(entry)
                except PagelensError:  # a stop, a bad pattern, a full disk
                    raise
                except Exception as error:
                    visit = Visit(FetchResult("failed", reason=explain(error)))
                self.frontier.finish(entry, visit)
                self._news.set()
                if self.frontier.scope.is_own(entry.url):
                    await self._watch_for_outage(entry.outcome)
            else:
                self._news.clear()
                await self._news.wait()

    async def _watch_for_outage(self, outcome: FetchResult) -> None:
        """After some failures in a row, the start page tells an outage from faulty pages."""
        self._failures = self._failures + 1 if outcome.result in _NO_SERVICE else 0
        if self._failures == _FAILURES_IN_A_ROW:
            self.frontier.flush()
            home = await self._visitor.fetcher.fetch(home_of(self._store), True, lambda _: 0)
            self._failures = 0
            if home.outcome.result in _NO_SERVICE:
                log.info("Stopping, since the start page fails too: %s", home.outcome.reason)
                self._is_down = True
