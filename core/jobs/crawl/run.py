"""A crawl: a few workers take URLs from the frontier, visit them and hand back what they find."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ada_url import URL

from core.errors import Cancelled, PageError
from core.jobs.crawl.content import bytes_wanted, read_answer
from core.jobs.crawl.fetch import Answer, Fetcher
from core.jobs.crawl.frontier import Frontier
from core.jobs.crawl.links import Document
from core.jobs.crawl.model import PAGE_TYPES, Entry, Link, Outcome, Via
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.robots import Robots
from core.jobs.crawl.traps import has_token
from core.jobs.store import JobStore
from core.net.cookies import load_cookies, profile_folder
from core.net.urls import WEB, origin_of, resolve

if TYPE_CHECKING:
    from core.jobs.crawl.render import Renderer

BATCH_SECONDS = 0.2  # the most work that a kill can cost
_PARSERS = 2  # lxml parses without the interpreter's lock


class Progress(NamedTuple):
    done: int
    total: int


def crawl(
    store: JobStore,
    options: CrawlOptions,
    stopping: Callable[[], bool],
    report: Callable[[Progress], object] = lambda _: None,
    renderer: "Renderer | None" = None,
) -> None:
    """Crawl until all is done or `stopping()`. The store then holds the results so far."""

    async def run() -> None:
        await _Crawl(store, options, renderer).run(stopping, report)

    asyncio.run(run())


class _Crawl:
    def __init__(self, store: JobStore, options: CrawlOptions, renderer: "Renderer | None") -> None:
        self._store, self._options, self._renderer = store, options, renderer
        self._cookies = load_cookies(profile_folder()) if options.login else []
        self._frontier = Frontier(store, options)
        self._fetcher = Fetcher(options)
        self._robots = Robots(self._fetcher, options.robots, self._is_harmless)
        self._parsers = ThreadPoolExecutor(_PARSERS)
        self._one_tab = asyncio.Lock()
        self._entered: set[str] = set()  # origins
        self._surveyed: set[str] = set()
        self._news = asyncio.Event()

    async def run(self, stopping: Callable[[], bool], report: Callable[[Progress], object]) -> None:
        workers = [asyncio.create_task(self._work()) for _ in range(self._options.concurrency)]
        pending = set(workers)
        try:
            while pending and not stopping():
                ended, pending = await asyncio.wait(pending, timeout=BATCH_SECONDS)
                for worker in ended:
                    worker.result()
                self._frontier.flush()
                report(Progress(self._frontier.done, self._frontier.admitted))
        except Cancelled:
            pass  # the browser noticed the stop first
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await self._fetcher.close()
            self._parsers.shutdown(cancel_futures=True)
        self._frontier.flush()

    async def _work(self) -> None:
        while (entry := self._frontier.take()) or self._frontier.busy:
            if entry:
                await self._visit(entry)
                self._news.set()
            else:
                self._news.clear()
                await self._news.wait()

    async def _visit(self, entry: Entry) -> None:
        url, frontier = entry.url, self._frontier
        is_own = frontier.scope.is_own(url)
        if is_own and self._cookies and origin_of(url) not in self._entered:
            self._log_in(url)
        if refusal := await self._robots.objection(url, entry.trusted):
            frontier.finish(entry, refusal, [], private=False)
            return
        appetite = partial(bytes_wanted, entry.role) if is_own else lambda _: 0
        answer = await self._fetcher.fetch(url, entry.trusted, appetite)
        outcome = answer.outcome
        if is_own and outcome.result == "ok":
            await self._survey(url, answer.private)
        document = await self._read(entry, answer) if answer.body else Document([])
        outcome.title = document.title
        frontier.finish(entry, outcome, document.links, answer.private)

    def _log_in(self, url: str) -> None:
        """Hand over the cookies of this host alone: a foreign link is checked without a login."""
        self._entered.add(origin_of(url))
        host = URL(url).hostname
        for cookie in self._cookies:
            if host == cookie.domain or (
                cookie.domain[:1] == "." and f".{host}".endswith(cookie.domain)
            ):
                header = f"{cookie.name}={cookie.value}; Path={cookie.path}"
                self._fetcher.set_cookie(header + "; Secure" * cookie.secure, host)

    async def _read(self, entry: Entry, answer: Answer) -> Document:
        document = await self._parse(entry.url, entry.role, answer)
        if answer.outcome.type not in PAGE_TYPES:
            return document
        if self._renderer and not answer.outcome.bounded:
            return await self._render(self._renderer, entry, answer, document)
        if entry.depth == 0:
            self._store.put("needs_rendering", self._needs_rendering(entry.url, document))
        return self._unless_copy(entry.url, answer.body, document, answer.outcome)

    def _unless_copy(self, url: str, text: bytes, document: Document, outcome: Outcome) -> Document:
        """The document; if it keeps coming back under new tokens, without the links to more."""
        if not self._frontier.traps.is_copy(url, text):
            return document
        kept = [k for k in document.links if k.url in self._frontier or not has_token(k.url)]
        if len(kept) < len(document.links):
            outcome.bounded = True
            outcome.reason = "links not followed: one page under ever new addresses"
        return document._replace(links=kept)

    async def _render(
        self, renderer: "Renderer", entry: Entry, answer: Answer, source: Document
    ) -> Document:
        outcome = answer.outcome
        try:
            async with self._one_tab:
                await self._fetcher.wait_for_turn(entry.url)
                page = await asyncio.to_thread(
                    renderer.render, entry.url, answer.private, self._is_harmless
                )
        except PageError as error:
            outcome.bounded, outcome.reason = True, f"not rendered: {error}"
            return source
        if page.doubt:
            outcome.bounded, outcome.reason = True, page.doubt
        self._frontier.write_later("texts", [(entry.id, *text) for text in page.texts])
        self._frontier.write_later("records", [(entry.id, record) for record in page.records])
        if page.records:
            self._store.put("columns", list(renderer.columns.values()))
        both = Document(page.document.links + source.links, page.document.title or source.title)
        shown = " ".join(text for text, *_ in page.texts).encode()
        return self._unless_copy(entry.url, shown, both, outcome)

    async def _parse(self, url: str, role: Via, answer: Answer) -> Document:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._parsers, read_answer, url, role, answer)

    def _needs_rendering(self, url: str, start: Document) -> bool:
        """Whether the start page has scripts, and no link onwards without them."""
        onwards = (link.url for link in start.links if link.via == "link" and link.text)
        is_own = self._frontier.scope.is_own
        return start.scripted and not any(
            other != url and other.startswith(WEB) and is_own(other) for other in onwards
        )

    async def _survey(self, url: str, private: bool) -> None:
        """Once for each origin, find the sitemaps: in robots.txt, or else in the usual place."""
        origin = origin_of(url)
        if origin in self._surveyed or self._options.depth is not None:
            return
        self._surveyed.add(origin)
        robots = await self._robots.file_for(url, private)
        named = [Link(u, "sitemap") for name in robots.rules.sitemaps if (u := resolve(url, name))]
        if robots.answer.outcome.result == "ok" and robots.answer.outcome.type not in PAGE_TYPES:
            self._frontier.add_found(f"{origin}/robots.txt", robots.answer.outcome, named, private)
        guess = f"{origin}/sitemap.xml"
        if named or guess in self._frontier or await self._robots.objection(guess, private):
            return
        found, answer = await self._fetcher.follow(
            guess,
            private,
            partial(bytes_wanted, "sitemap"),
            lambda target: self._frontier.scope.is_own(target) and self._is_harmless(target),
        )
        links = (await self._parse(found, "sitemap", answer)).links
        if any(link.via in ("listed", "sitemap") for link in links):
            self._frontier.add_found(found, answer.outcome, links, answer.private)

    def _is_harmless(self, url: str) -> bool:
        return not self._frontier.scope.find_action(url, self._frontier.role_of(url))
