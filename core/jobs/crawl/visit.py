"""One URL of a crawl: asking for it, reading it, and what that tells."""

import asyncio
from collections.abc import Callable
from functools import partial

import msgspec

from core.errors import PageError
from core.jobs.crawl.content import body_limit_for, read_links
from core.jobs.crawl.fetch import Fetcher, Response
from core.jobs.crawl.frontier import Frontier
from core.jobs.crawl.model import (
    PAGE_TYPES,
    Document,
    Entry,
    FetchResult,
    Link,
    RenderedPage,
    Via,
    Visit,
)
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.readers import Readers
from core.jobs.crawl.robots import Robots
from core.jobs.crawl.soft_errors import SoftErrors, find_notice, is_topic
from core.jobs.crawl.tables import home_of
from core.jobs.crawl.traps import has_token
from core.jobs.store import JobStore
from core.net.cookies import load_cookies, profile_folder
from core.net.retry import is_transient
from core.net.urls import WEB, origin_of, resolve

Render = Callable[[str, bool], RenderedPage]  # a URL, and whether its host is private


class Visitor:
    def __init__(
        self, store: JobStore, options: CrawlOptions, frontier: Frontier, render: Render | None
    ) -> None:
        self._store, self._options, self._frontier = store, options, frontier
        self._scope, self._render_page = frontier.scope, render
        self._cookies = load_cookies(profile_folder()) if options.login else []
        self.fetcher = Fetcher(options, home_of(store), self._cookies)
        note_delay = partial(store.put, "crawl_delay")
        self._robots = Robots(self.fetcher, options.robots, frontier.is_harmless, note_delay)
        self._soft_errors = SoftErrors(self._open_page)
        self._one_tab = asyncio.Lock()
        self._searched: set[str] = set()
        self._readers = Readers()

    async def close(self) -> None:
        self._readers.close()
        await self.fetcher.close()

    async def visit(self, entry: Entry) -> Visit:
        url, is_own = entry.url, self._scope.is_own(entry.url)
        if is_own and self._cookies:
            self.fetcher.log_in(url)
        if refusal := await self._robots.check(url, entry.trusted):
            return Visit(refusal)
        body_limit = partial(body_limit_for, entry.role) if is_own else lambda _: 0
        response = await self.fetcher.fetch(url, entry.trusted, body_limit)
        outcome, document = response.outcome, Document([])
        if is_own and outcome.result == "ok":
            await self._find_sitemaps(url, response.private)
        if response.body:
            document = await read_links(
                url, entry.role, response, self._readers, self._options.nofollow
            )
        is_checked = is_own and entry.depth and entry.role != "sitemap"
        if is_checked and (document.markup or outcome.redirect):
            if how := await self._soft_errors.find_substitute(entry, outcome.redirect, document):
                outcome.reject(how)
                document = Document([], document.title)  # its relative links would never end
            elif notice := document.markup and find_notice(_asked_as(entry), document):
                outcome.reject(f"the page says “{notice}”")
        if outcome.type in PAGE_TYPES and outcome.result == "ok" and response.body:
            document = await self._read_page(entry, response, document)
        outcome.title = document.title
        outcome.same_as = "" if document.canonical == url else document.canonical
        if is_own and not self._scope.is_inside(entry):
            document = document._replace(links=[], fragments={})
        return Visit(outcome, document, response.private)

    async def _read_page(self, entry: Entry, response: Response, source: Document) -> Document:
        if self._render_page and not response.outcome.bounded and self._scope.is_inside(entry):
            return await self._render(self._render_page, entry, response, source)
        if entry.depth == 0:
            self._store.put("needs_rendering", self._needs_rendering(entry.url, source))
        return self._drop_token_links(entry.url, response.body, source, response.outcome)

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
                await self.fetcher.wait_for_turn(entry.url)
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
        if page.notice and entry.depth and not is_topic(_asked_as(entry), page.notice):
            outcome.reject(f"the page says “{page.notice}”")
        else:
            self._keep(entry, page)
        live = page.document
        both = source._replace(
            links=live.links + source.links,
            title=live.title or source.title,
            scripted=False,  # they have run
            ids=live.ids | source.ids,
            fragments=live.fragments,
            lines=[text for text, *_ in page.texts],
        )
        return self._drop_token_links(entry.url, " ".join(both.lines).encode(), both, outcome)

    def _keep(self, entry: Entry, page: RenderedPage) -> None:
        write, encode = self._frontier.write_later, msgspec.msgpack.encode
        write("texts", [(entry.id, *text) for text in page.texts])
        write("records", [(entry.id, record) for record in page.records])
        write("pictures", [(name, encode(picture)) for name, picture in page.pictures.items()])
        write("screens", [(entry.id, page.screen)] * bool(page.screen))
        if page.records:
            self._store.put("columns", page.columns)

    def _needs_rendering(self, url: str, start: Document) -> bool:
        """Whether the start page has scripts, and no link onwards without them."""
        onwards = (link.url for link in start.links if link.via == "link" and link.text)
        return start.scripted and not any(
            other != url and other.startswith(WEB) and self._scope.is_own(other)
            for other in onwards
        )

    async def _open_page(self, url: str, trusted: bool) -> tuple[str, Document] | None:
        if self._scope.is_excluded(url) or await self._robots.check(url, trusted):
            return None
        found, response = await self._follow(url, trusted, "link")
        if not response.body:
            return None
        document = await read_links(found, "link", response, self._readers)
        return (found, document) if document.markup else None

    async def _follow(self, url: str, trusted: bool, role: Via) -> tuple[str, Response]:
        def is_allowed(target: str) -> bool:
            is_wanted = self._scope.is_own(target) and not self._scope.is_excluded(target)
            return is_wanted and self._frontier.is_harmless(target)

        return await self.fetcher.follow(url, trusted, partial(body_limit_for, role), is_allowed)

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
        found, response = await self._follow(guess, private, "sitemap")
        links = (await read_links(found, "sitemap", response, self._readers)).links
        if any(link.via in ("listed", "sitemap") for link in links):
            self._frontier.add_found(found, response.outcome, links, response.private)


def _asked_as(entry: Entry) -> str:
    """Its URL, if a link has named that. An error page that a redirect leads to has no topic."""
    return "" if entry.redirects else entry.url
