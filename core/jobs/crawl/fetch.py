"""Asking for one URL: politely, again if need be, and without reading more than is of use."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from contextlib import AsyncExitStack
from importlib.metadata import version
from itertools import count
from typing import NamedTuple

from core.errors import ErrorKind, PageError
from core.jobs.crawl.model import FetchResult
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.verdicts import judge_fault, judge_status
from core.net.cookie_jar import CookieJar
from core.net.cookies import Cookie
from core.net.http.client import HttpClient, basic_login, locate_server
from core.net.http.faults import BadReply, HandshakeFault, ProxyFault
from core.net.http.reply import Reply
from core.net.private_hosts import HostResolver
from core.net.proxies import Proxies
from core.net.retry import http_error
from core.net.throttle import Throttle
from core.net.urls import WEB, origin_of, path_of, resolve
from core.page.passwords import Password, find_password

AGENT = "Pagelens"
PRIVATE = "a public site points to a private address"

_MAX_HOPS = 5  # on the way to a robots.txt or a sitemap

# How many bytes of a body of this content type are worth reading; 0 for none.
BodyLimit = Callable[[str], int]


class Response(NamedTuple):
    outcome: FetchResult
    body: bytes = b""
    content_type: str = ""  # with its charset
    refresh: str = ""
    private: bool = False  # it came from a private address
    error: PageError | None = None  # for the retry policy
    disposition: str = ""  # the header that suggests a file's name
    robots_tag: str = ""


class Fetcher:
    """Only ever sends GET: many servers answer HEAD wrongly."""

    def __init__(
        self,
        options: CrawlOptions,
        home: str,
        logins: Iterable[Cookie] = (),
        headers: Mapping[str, str] | None = None,
        longest: float = 0,
    ) -> None:
        """An answer that keeps coming may outlast the timeout, up to `longest` seconds."""
        self._hosts = HostResolver()
        self._client = HttpClient(self._hosts)
        self.throttle = Throttle(options.delay)
        self._timeout, self._longest = options.timeout, max(longest, options.timeout)
        self._proxies = Proxies()
        self._own_jar, self._foreign_jar = CookieJar(logins), CookieJar()
        self._logged_in: set[str] = set()
        self._trial = asyncio.Lock()
        self._answered = {origin_of(home)}  # so that silence there is an outage, and no dead link
        self._headers = {
            "User-Agent": options.browser.user_agent
            or f"{AGENT}/{version('pagelens')} (site crawler)",
            "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            "Accept-Language": options.browser.accept_language,
            **(headers or {}),
        }

    async def close(self) -> None:
        await self._client.close()

    def log_in(self, url: str) -> None:
        """Send the user's logins to this origin. A foreign link is checked without them."""
        self._logged_in.add(origin_of(url))

    async def fetch(self, url: str, trusted: bool, body_limit: BodyLimit) -> Response:
        """One URL, without following its redirect. Only a trusted one may be private."""
        for attempt in count(1):
            try:
                await self.wait_for_turn(url)
            except PageError:
                return Response(FetchResult("throttled", reason="the server asks for a long rest"))
            response = await self._attempt(url, trusted, body_limit)
            if not (
                delay := response.error and self.throttle.back_off(url, response.error, attempt)
            ):
                break
            await asyncio.sleep(delay)
        return response

    async def wait_for_turn(self, url: str) -> None:
        while wait := self.throttle.take_turn(url):
            await asyncio.sleep(wait)

    async def follow(
        self, url: str, trusted: bool, body_limit: BodyLimit, allowed: Callable[[str], bool]
    ) -> tuple[str, Response]:
        """The URL at the end of a few allowed redirects, and its response."""
        response = await self.fetch(url, trusted, body_limit)
        for _ in range(_MAX_HOPS):
            target = response.outcome.redirect
            if not (target.startswith(WEB) and allowed(target)):
                break
            url, response = target, await self.fetch(target, response.private, body_limit)
        return url, response

    async def _attempt(self, url: str, trusted: bool, body_limit: BodyLimit) -> Response:
        """A password is sent once the host has asked for it, and one request at a time tries it."""
        password = find_password(url)
        sent = password if password and password.accepted else None
        response = await self._get(url, trusted, body_limit, sent)
        if response.outcome.status == 401 and password and not sent:
            async with self._trial:
                if password.accepted is not False:
                    response = await self._get(url, trusted, body_limit, password)
                    if status := response.outcome.status:
                        password.note_answer(accepted=status != 401)
        return response

    async def _get(
        self, url: str, trusted: bool, body_limit: BodyLimit, password: Password | None
    ) -> Response:
        url, origin = url.partition("#")[0], origin_of(url)
        proxies = await self._list_proxies(origin, path_of(url))
        jar = self._own_jar if origin in self._logged_in else self._foreign_jar
        identity = {"Authorization": basic_login(password), "Cookie": jar.header_for(url)}
        now = asyncio.get_running_loop().time
        start = now()
        try:
            async with AsyncExitStack() as stack:
                async with asyncio.timeout(self._timeout):
                    private = await self._hosts.is_private(locate_server(origin)[0], any(proxies))
                    if private and not trusted:
                        return Response(FetchResult("skipped", reason=PRIVATE))
                    request = self._client.get(url, self._headers | identity, proxies)
                    reply = await stack.enter_async_context(request)
                self._answered.add(origin)
                self.throttle.note_answer(url, now() - start)
                jar.take(url, reply.fields)
                response = _read_head(url, reply, private)
                outcome = response.outcome
                if outcome.result != "ok" or not (limit := body_limit(outcome.type)):
                    return response
                body = await self._read_body(reply, outcome, limit, start + self._longest)
                return response._replace(body=body)
        except TimeoutError:
            reason = f"no answer within {self._timeout:g} s"
            outcome, may_pass = FetchResult("failed", reason=reason), True
        except (BadReply, HandshakeFault, ProxyFault, OSError, ValueError) as error:
            outcome, may_pass = judge_fault(error, origin in self._answered)
        fault = PageError(outcome.reason, ErrorKind.NETWORK) if may_pass else None
        return Response(outcome, error=fault)

    async def _list_proxies(self, origin: str, path: str) -> list[str]:
        if self._proxies.scripts:
            return await asyncio.to_thread(self._proxies.list_for, origin, path)
        return self._proxies.list_for(origin, path)

    async def _read_body(self, reply: Reply, outcome: FetchResult, limit: int, end: float) -> bytes:
        """The body, unpacked, as far as the limit and the deadlines allow."""
        chunks, size, now = [], 0, asyncio.get_running_loop().time
        try:
            async with asyncio.timeout_at(min(end, now() + self._timeout)) as deadline:
                async for chunk in reply.read_chunks():
                    chunks.append(chunk)
                    if (size := size + len(chunk)) > limit:
                        break
                    if deadline.when() != end and not deadline.expired():
                        deadline.reschedule(min(end, now() + self._timeout))
        except TimeoutError:
            if not size:
                raise
            outcome.cut_short("read in part: the body did not end in time")
        body = b"".join(chunks)
        if size > limit:
            outcome.cut_short(f"read in part: larger than {limit / 2**20:.3g} MB")
        outcome.size = None if outcome.bounded else len(body)
        return body


def _read_head(url: str, reply: Reply, private: bool) -> Response:
    headers = {name: reply.header(name) for name in ("Location", "cf-mitigated")}
    outcome, content_type = judge_status(reply.status, headers), reply.content_type
    outcome.type, outcome.size = content_type.partition(";")[0].strip().lower(), reply.length
    if outcome.result == "redirect":
        outcome.redirect = resolve(url, headers["Location"])
    has_failed = outcome.result in ("throttled", "failed")
    return Response(
        outcome,
        content_type=content_type,
        refresh=reply.header("Refresh"),
        private=private,
        error=http_error(reply.status, reply.header("Retry-After")) if has_failed else None,
        disposition=reply.header("Content-Disposition"),
        robots_tag=reply.join_header("X-Robots-Tag"),
    )
