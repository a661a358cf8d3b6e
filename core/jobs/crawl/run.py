"""A crawl: a few workers take URLs from the frontier, visit them and hand back what they find."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import msgspec

from core.errors import Cancelled, PageError, PagelensError
from core.export.report.model import Finding
from core.jobs.crawl.content import body_limit_for, read_links
from core.jobs.crawl.fetch import Fetcher, Response
from core.jobs.crawl.frontier import Frontier
from core.jobs.crawl.model import PAGE_TYPES, Document, Entry, FetchResult, Link, RenderedPage, Via
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.robots import Robots
from core.jobs.crawl.tables import home_of
from core.jobs.crawl.traps import has_token
from core.jobs.store import JobStore
from core.logs import explain
from core.net.cookies import load_cookies, profile_folder
from core.net.retry import is_transient
from core.net.urls import WEB, origin_of, resolve

BATCH_SECONDS = 0.2  # the most work that a kill can cost
_PARSERS = 2  # lxml parses without the interpreter's lock
_FAILURES_IN_A_ROW = 3
_NO_SERVICE = ("failed", "throttled")
log = logging.getLogger(__name__)

Report = Callable[[int, int], object]  # how many URLs are done, and of how many
Render = Callable[[str, bool], RenderedPage]  # a URL, and whether its host is private


class Crawl:
    def __init__(self, store: JobStore, options: CrawlOptions) -> None:
        self._store, self._options = store, options
        self._cookies = load_cookies(profile_folder()) if options.login else []
        self._frontier = Frontier(store, options)
        self._parsers = ThreadPoolExecutor(_PARSERS)
        self._one_tab = asyncio.Lock()
        self._searched: set[str] = set()
        self._news = asyncio.Event()
        self._failures, self._is_down = 0, False

    def run(
        self, stopping: Callable[[], bool], report: Report, render: Render | None = None
    ) -> None:
        """Crawl until all is done or `stopping()`. The store then holds the results so far."""
        self._render_page = render
        with suppress(Cancelled):  # the browser noticed the stop first
            asyncio.run(self._run(stopping, report))
        self._frontier.flush()
        self._store.put("is_down", self._is_down)

    def is_harmless(self, url: str, role: Via = "link") -> bool:
        return not self._frontier.find_action(url, role)

    async def _run(self, stopping: Callable[[], bool], report: Report) -> None:
        self._fetcher = Fetcher(self._options, home_of(self._store), self._cookies)
        self._robots = Robots(self._fetcher, self._options.robots, self.is_harmless)
        workers = [asyncio.create_task(self._work()) for _ in range(self._options.concurrency)]
        pending = set(workers)
        try:
            while pending and not (stopping() or self._is_down):
                ended, pending = await asyncio.wait(pending, timeout=BATCH_SECONDS)
                for worker in ended:
                    worker.result()
                self._frontier.flush()
                report(self._frontier.done, self._frontier.admitted)
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await self._fetcher.close()
            self._parsers.shutdown(cancel_futures=True)

    async def _work(self) -> None:
        while not self._is_down and ((entry := self._frontier.take()) or self._frontier.busy):
            if entry:
                try:
                    found = await self._visit(entry)
                except PagelensError:  # a stop, a bad pattern, a full disk
                    raise
                except Exception as error:
                    found = FetchResult("failed", reason=explain(error)), [], False
                self._frontier.finish(entry, *found)
                self._news.set()
                if self._frontier.scope.is_own(entry.url):
                    await self._watch_for_outage(entry.outcome)
            else:
                self._news.clear()
                await self._news.wait()

    async def _watch_for_outage(self, outcome: FetchResult) -> None:
        """After some failures in a row, the start page tells an outage from faulty pages."""
        self._failures = self._failures + 1 if outcome.result in _NO_SERVICE else 0
        if self._failures == _FAILURES_IN_A_ROW:
            self._frontier.flush()
            home = await self._fetcher.fetch(home_of(self._store), True, lambda _: 0)
            self._failures = 0
            if home.outcome.result in _NO_SERVICE:
                log.info("Stopping, since the start page fails too: %s", home.outcome.reason)
                self._is_down = True

    async def _visit(self, entry: Entry) -> tuple[FetchResult, list[Link], bool]:
        """What became of a URL, its links, and whether its host is private."""
        url, is_own = entry.url, self._frontier.scope.is_own(entry.url)
        if is_own and self._cookies:
            self._fetcher.log_in(url)
        if refusal := await self._robots.check(url, entry.trusted):
            return refusal, [], False
        body_limit = partial(body_limit_for, entry.role) if is_own else lambda _: 0
        response = await self._fetcher.fetch(url, entry.trusted, body_limit)
        if is_own and response.outcome.result == "ok":
            await self._find_sitemaps(url, response.private)
        document = await self._read(entry, response) if response.body else Document([])
        response.outcome.title = document.title
        return response.outcome, document.links, response.private

    async def _read(self, entry: Entry, response: Response) -> Document:
        document = await self._parse(entry.url, entry.role, response)
        if response.outcome.type not in PAGE_TYPES:
            return document
        if self._render_page and not response.outcome.bounded:
            return await self._render(self._render_page, entry, response, document)
        if entry.depth == 0:
            self._store.put("needs_rendering", self._needs_rendering(entry.url, document))
        return self._drop_token_links(entry.url, response.body, document, response.outcome)

    def _drop_token_links(
        self, url: str, text: bytes, document: Document, outcome: FetchResult
    ) -> Document:
        """The document; if it keeps coming back under new tokens, without the links to more."""
        if not self._frontier.traps.is_copy(url, text):
            return document
        kept = [k for k in document.links if k.url in self._frontier or not has_token(k.url)]
        if len(kept) < len(document.links):
            outcome.cut_short("links not followed: one page under ever new addresses")
        return document._replace(links=kept)

    async def _render(
        self, render: Render, entry: Entry, response: Response, source: Document
    ) -> Document:
        outcome = response.outcome
        try:
            async with self._one_tab:
                await self._fetcher.wait_for_turn(entry.url)
                page = await asyncio.to_thread(render, entry.url, response.private)
        except PageError as error:
            outcome.reason = f"not rendered: {error}"
            if is_transient(error.kind, error.status):
                outcome.result = "failed"  # so that a resumed crawl asks again
            else:
                outcome.bounded = True
            return source
        if page.warning:
            outcome.cut_short(page.warning)
        self._frontier.write_later("texts", [(entry.id, *text) for text in page.texts])
        self._frontier.write_later("records", [(entry.id, record) for record in page.records])
        self._store_findings(entry, page.findings)
        if page.records:
            self._store.put("columns", page.columns)
        both = Document(page.document.links + source.links, page.document.title or source.title)
        shown = " ".join(text for text, *_ in page.texts).encode()
        return self._drop_token_links(entry.url, shown, both, outcome)

    def _store_findings(self, entry: Entry, findings: list[Finding]) -> None:
        for found in findings:
            about = (entry.id, found.kind, found.subject, found.detail, found.key, found.file)
            rows = [(*about, place.text, place.selector) for place in found.occurrences]
            self._frontier.write_later("findings", rows)
            if found.picture:
                picture = msgspec.msgpack.encode(found.picture)
                self._frontier.write_later("pictures", [(found.identity, picture)])

    async def _parse(self, url: str, role: Via, response: Response) -> Document:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._parsers, read_links, url, role, response)

    def _needs_rendering(self, url: str, start: Document) -> bool:
        """Whether the start page has scripts, and no link onwards without them."""
        onwards = (link.url for link in start.links if link.via == "link" and link.text)
        is_own = self._frontier.scope.is_own
        return start.scripted and not any(
            other != url and other.startswith(WEB) and is_own(other) for other in onwards
        )

    async def _find_sitemaps(self, url: str, private: bool) -> None:
        """Once for each origin, find the sitemaps: in robots.txt, or else in the usual place."""
        origin = origin_of(url)
        if origin in self._searched or self._options.depth is not None:
            return
        self._searched.add(origin)
        robots = await self._robots.file_for(url, private)
        named = [Link(u, "sitemap") for name in robots.rules.sitemaps if (u := resolve(url, name))]
        if robots.outcome.result == "ok" and robots.outcome.type not in PAGE_TYPES:
            self._frontier.add_found(f"{origin}/robots.txt", robots.outcome, named, private)
        guess = f"{origin}/sitemap.xml"
        if named or guess in self._frontier or await self._robots.check(guess, private):
            return
        found, response = await self._fetcher.follow(
            guess,
            private,
            partial(body_limit_for, "sitemap"),
            lambda target: self._frontier.scope.is_own(target) and self.is_harmless(target),
        )
        links = (await self._parse(found, "sitemap", response)).links
        if any(link.via in ("listed", "sitemap") for link in links):
            self._frontier.add_found(found, response.outcome, links, response.private)
