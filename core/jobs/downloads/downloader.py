"""Fetching files as a run fetches its pages: at its pace, with its logins and its retries."""

import asyncio
import logging
import mimetypes
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from email.message import Message
from functools import cache
from pathlib import Path
from threading import Event
from typing import NamedTuple, Protocol, runtime_checkable
from urllib.parse import urlsplit
from urllib.request import DataHandler, Request

from core.errors import Cancelled, ErrorKind, PageError, PagelensError
from core.files import MAX_FILE_BYTES, read_bytes
from core.jobs.crawl.fetch import Fetcher, Response
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.robots import Robots
from core.jobs.downloads.folder import DownloadFolder
from core.jobs.receipt import Failure
from core.net.cookies import Cookie, load_cookies, profile_folder
from core.net.private_hosts import may_be_private
from core.net.proxies import Proxies
from core.net.throttle import Throttle
from core.net.urls import WEB, origin_of, resolve
from core.page.source import looks_like_html, path_of
from core.page.tab import Browser, TabOptions
from core.semantics.actions import surely_acts
from core.semantics.urls import site_of

MOST_BYTES = 20_000_000_000  # in one run
_AT_ONCE = 3
_LONGEST = 900  # seconds for one file
_MOST_REFUSALS = 10  # in a row from one host, after which it is left alone
_MOST_HOPS = 8
_PAGE_TYPES = ("text/html", "application/xhtml+xml")
log = logging.getLogger(__name__)


class _File(NamedTuple):
    body: bytes
    content_type: str = ""
    name: str = ""


@runtime_checkable
class _HasCookies(Protocol):
    def list_cookies(self) -> list[Cookie]: ...


@dataclass
class Downloader:
    path: Path
    options: TabOptions
    delay: float | None = None
    login: bool = False  # whether to use the logins made in the window
    crawl: CrawlOptions | None = None  # whose exclusions and regard for robots.txt then hold
    report: Callable[[int, int], object] = lambda done, total: None
    stopping: Event = field(default_factory=Event)
    saved: int = 0  # files that are there, new or not
    failures: list[Failure] = field(default_factory=list)
    cookies: list[Cookie] = field(default_factory=list)  # newer than those logins
    _bytes: int = 0

    def take_over(self, browser: Browser) -> None:
        """From the browser that has read the pages: its session, and whether it was stopped."""
        if browser.stopping.is_set():
            self.stopping.set()
        elif isinstance(browser, _HasCookies):
            try:
                self.cookies = browser.list_cookies()
            except (PageError, Cancelled) as error:
                log.warning("Downloading without the cookies of the run: %s", error)

    def download(self, links: list[str], pages: Collection[str]) -> dict[str, str]:
        """The path for each link that has a file. `pages` are those that the links are from."""
        folder = DownloadFolder(self.path)
        wanted = [link for link in links if not folder.find(link)]
        errors: dict[str, Exception] = {}
        rest: Exception = PageError("Stopped before this file.", ErrorKind.NETWORK)
        if wanted and not self.stopping.is_set():
            rest = asyncio.run(self._run(wanted, pages, folder, errors)) or rest
        paths = {link: path for link in links if (path := folder.find(link))}
        self.saved += len(paths)
        self.failures += [
            Failure.of(link[:2000], errors.get(link, rest)) for link in links if link not in paths
        ]
        return paths

    async def _run(
        self,
        links: list[str],
        pages: Collection[str],
        folder: DownloadFolder,
        errors: dict[str, Exception],
    ) -> Exception | None:
        """What kept it from going on, unless that was the user."""
        source, done = _Source(self, pages), 0

        async def work(waiting: Iterator[str]) -> None:
            nonlocal done
            for link in waiting:
                try:
                    file = await source.read(link)
                except (PagelensError, ValueError, OSError) as error:
                    log.info("No file from %.200s: %s", link, error)
                    errors[link] = error if isinstance(error, PageError) else PageError(str(error))
                else:
                    self._bytes += len(file.body)
                    if self._bytes > MOST_BYTES:
                        raise PagelensError(f"One run downloads {MOST_BYTES // 10**9} GB at most.")
                    await asyncio.to_thread(folder.add, link, *file)
                self.report(done := done + 1, len(links))

        waiting = iter(links)
        pending = workers = {asyncio.create_task(work(waiting)) for _ in range(_AT_ONCE)}
        try:
            while pending and not self.stopping.is_set():
                ended, pending = await asyncio.wait(pending, timeout=0.1)
                for worker in ended:
                    worker.result()
        except PagelensError as error:
            return PageError(str(error), ErrorKind.ANALYSIS)  # the user can mend it, and resume
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await source.fetcher.close()
        return None


class _Source:
    """A page's links get no more than the page itself had: its site's logins, and its network."""

    def __init__(self, how: Downloader, pages: Collection[str]) -> None:
        origins = sorted({origin_of(url) for page in pages if (url := _web_address(page))})
        self._origins, self._sites = set(origins), set(map(site_of, origins))
        self._folders = {path_of(p).resolve().parent for p in pages if p.startswith("file:")}
        self._is_online = bool(origins) or how.options.online
        self._is_inside = cache(lambda: all(map(_may_be_private, origins)))
        self._refusals: dict[str, list[PageError]] = {}
        self.fetcher = Fetcher(
            CrawlOptions("", timeout=how.options.timeout, browser=how.options.settings),
            f"{origins[0]}/" if origins else "http://localhost/",
            [*(load_cookies(profile_folder()) if how.login else ()), *how.cookies],
            {"Accept": "*/*"} | ({"Referer": f"{origins[0]}/"} if len(origins) == 1 else {}),
            _LONGEST,
        )
        self.fetcher.throttle = Throttle(how.delay)
        self._robots = Robots(self.fetcher, bool(how.crawl and how.crawl.robots), _is_harmless)
        self._excluded = [re.compile(one) for one in (how.crawl.exclude if how.crawl else ())]

    async def read(self, link: str) -> _File:
        if link.startswith("data:"):
            answer = DataHandler().data_open(Request(link))
            return _check(_File(answer.read(), answer.headers.get_content_type()))
        if link.startswith("file:"):
            return _check(self._read_file(path_of(link)))
        if not (url := _web_address(link)):
            raise PageError("That is no address of a file.")
        if not self._is_online:
            raise PageError("A saved page reaches no host, unless it is opened with --online.")
        refusals = self._refusals.setdefault(origin_of(url), [])
        if len(refusals) >= _MOST_REFUSALS:
            raise PageError(f"Not tried, after {len(refusals)} failures there.", ErrorKind.NETWORK)
        try:
            file = await self._follow(url)
        except PageError as error:
            refusals += [error] * (error.kind == ErrorKind.NETWORK or error.status in (401, 429))
            raise
        refusals.clear()
        return _check(file)

    async def _follow(self, url: str) -> _File:
        may_go_inside = True
        for _ in range(_MOST_HOPS):
            if surely_acts(url):
                raise PageError("Not opened: the link may change something.", ErrorKind.UNSAFE)
            if site_of(url) in self._sites:
                self.fetcher.log_in(url)
            trusted = origin_of(url) in self._origins or (may_go_inside and self._is_inside())
            if any(pattern.search(url) for pattern in self._excluded):
                raise PageError("Not opened: the crawl excludes it.")
            if refusal := await self._robots.check(url, trusted):
                return _take_file(Response(refusal))
            response = await self.fetcher.fetch(url, trusted, lambda _: MAX_FILE_BYTES)
            if not (url := response.outcome.redirect).startswith(WEB):
                return _take_file(response)
            may_go_inside = response.private
        raise PageError("It leads through too many redirects.")

    def _read_file(self, path: Path) -> _File:
        """A saved page may show any picture, but has no claim on files outside its own folder."""
        if not self._folders:
            raise PageError("A web page cannot lead to a file of this machine.", ErrorKind.UNSAFE)
        path = path.resolve()
        kind = mimetypes.guess_type(path)[0] or ""
        if not (kind.startswith("image/") or self._folders.intersection(path.parents)):
            raise PageError("Not copied: it is outside the saved page's folder.", ErrorKind.UNSAFE)
        if not path.is_file():
            raise PageError("There is no such file.")
        return _File(read_bytes(path), kind)


def _take_file(response: Response) -> _File:
    outcome = response.outcome
    if outcome.result != "ok" or outcome.bounded or outcome.status == 206:
        reason = outcome.reason or "the answer was not the file"
        kind = ErrorKind.NETWORK if response.error else ErrorKind.UNREADABLE
        kind = ErrorKind.HTTP if (outcome.status or 0) >= 400 else kind
        raise PageError(f"Not saved: {reason}.", kind, outcome.status)
    header = Message()
    header["Content-Disposition"] = response.disposition
    return _File(response.body, outcome.type, header.get_filename(""))


def _check(file: _File) -> _File:
    """A login or an error page often comes in a file's place, as if all were well."""
    start = file.body[:200].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if start.startswith((b"<!doctype html", b"<html")) or (
        file.content_type in _PAGE_TYPES and looks_like_html(file.body[:1024])
    ):
        raise PageError("Not saved: it is a web page, not a file. It may need a login.")
    if not file.body:
        raise PageError("Not saved: the file is empty.")
    return file


def _is_harmless(url: str) -> bool:
    return not surely_acts(url)


def _web_address(text: str) -> str:
    return url if (url := resolve(text, text)).startswith(WEB) else ""


def _may_be_private(origin: str) -> bool:
    return may_be_private(urlsplit(origin).hostname or "", bool(Proxies().find(origin)))
