"""Asking for one URL: politely, again if need be, and without reading more than is of use."""

import asyncio
import os
import socket
from collections.abc import Callable, Mapping
from http.client import responses
from importlib.metadata import version
from itertools import count
from typing import NamedTuple

import aiohttp
from yarl import URL

from core.errors import ErrorKind, PageError
from core.jobs.crawl.model import FetchResult, Result
from core.jobs.crawl.options import CrawlOptions
from core.net.private_hosts import HostResolver
from core.net.retry import BUSY, http_error
from core.net.throttle import Throttle
from core.net.urls import WEB, resolve

AGENT = "Pagelens"
PRIVATE = "a public site points to a private address"

_REDIRECTS = (301, 302, 303, 307, 308)
_DEAD = (400, 404, 410, 414)
_MAX_HEADER_BYTES = 65_536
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


class Fetcher:
    """Only ever sends GET: many servers answer HEAD wrongly."""

    def __init__(self, options: CrawlOptions) -> None:
        self._hosts = HostResolver()
        self.throttle = Throttle(options.delay)
        self._timeout = options.timeout
        start = URL(options.url, encoded=True)
        self._password = start.user and aiohttp.encode_basic_auth(start.user, start.password or "")
        self._password_for = (start.raw_host, {start.port, 443}, {start.scheme, "https"})
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._hosts, limit=0),
            cookie_jar=aiohttp.CookieJar(unsafe=True, quote_cookie=False),
            timeout=aiohttp.ClientTimeout(total=options.timeout),
            headers={
                "User-Agent": f"{AGENT}/{version('pagelens')} (site crawler)",
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            },
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

    def set_cookie(self, header: str, host: str) -> None:
        """Keep a cookie as if that host had sent this Set-Cookie header."""
        self._session.cookie_jar.update_cookies_from_headers([header], URL.build(host=host))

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
        try:
            address = URL(url.partition("#")[0], encoded=True)
            private = await self._hosts.is_private(address.raw_host or "")
            if private and not trusted:
                return Response(FetchResult("skipped", reason=PRIVATE))
            headers = self._authorization(address)
            async with self._session.get(address, allow_redirects=False, headers=headers) as reply:
                return await _read_response(url, reply, body_limit, private)
        except TimeoutError:
            silence = f"no answer within {self._timeout:g} s"
            return _no_response("failed", silence)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return _explain_fault(error)

    def _authorization(self, address: URL) -> dict[str, str]:
        """The password in the start address goes to that host alone, and never with less TLS."""
        host, ports, schemes = self._password_for
        is_start = address.raw_host == host and address.port in ports and address.scheme in schemes
        return {"Authorization": self._password} if self._password and is_start else {}


async def _read_response(
    url: str, reply: aiohttp.ClientResponse, body_limit: BodyLimit, private: bool
) -> Response:
    headers = {name: _text(reply.headers.get(name, "")) for name in _HEADERS}
    outcome = judge_status(reply.status, headers)
    outcome.type = headers["Content-Type"].partition(";")[0].strip().lower()
    length = headers["Content-Length"]
    outcome.size = int(length) if length.isdecimal() and len(length) < 19 else None
    if outcome.result == "redirect":
        outcome.redirect = resolve(url, headers["Location"])
    limit = body_limit(outcome.type) if outcome.result == "ok" else 0
    body = await _read(reply, outcome, limit) if limit else b""
    has_failed = outcome.result in ("throttled", "failed")
    error = http_error(reply.status, headers["Retry-After"]) if has_failed else None
    content_type, refresh = headers["Content-Type"], headers["Refresh"]
    return Response(outcome, body, content_type, refresh, private, error)


_HEADERS = ("Content-Type", "Content-Length", "Location", "Refresh", "Retry-After", "cf-mitigated")


def judge_status(status: int, headers: Mapping[str, str]) -> FetchResult:
    if status in _REDIRECTS and headers.get("Location"):
        return FetchResult("redirect", status)
    if status < 300:
        return FetchResult("ok", status)
    reason = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in _REDIRECTS:
        return FetchResult("broken", status, reason="a redirect without a target")
    if headers.get("cf-mitigated") == "challenge":
        return FetchResult("blocked", status, reason="a check for robots")
    if status in BUSY:
        return FetchResult("throttled", status, reason=reason)
    if status in _DEAD:
        return FetchResult("broken", status, reason=reason)
    if status == 408 or status // 100 in (3, 5):
        return FetchResult("failed", status, reason=reason)
    return FetchResult("blocked", status, reason=reason)


def _text(header: str) -> str:
    """A header, with the bytes that are not UTF-8 percent-encoded, as browsers send them on."""
    if header.isascii():
        return header
    return "".join(f"%{ord(c) - 0xDC00:X}" if "\udc80" <= c <= "\udcff" else c for c in header)


async def _read(reply: aiohttp.ClientResponse, outcome: FetchResult, limit: int) -> bytes:
    """The body, unpacked, as far as the limit and the deadline allow."""
    megabytes = f"{limit / 2**20:.3g} MB"
    if (outcome.size or 0) > limit:
        outcome.cut_short(f"not read: larger than {megabytes}")
        return b""
    chunks, size = [], 0
    try:
        while size <= limit and (chunk := await reply.content.readany()):
            chunks.append(chunk)
            size += len(chunk)
    except TimeoutError:
        if not size:
            raise
        outcome.cut_short("read in part: the body did not end in time")
    if size > limit:
        outcome.cut_short(f"read in part: larger than {megabytes}")
    outcome.size = None if outcome.bounded else size
    return b"".join(chunks)


def _explain_fault(error: Exception) -> Response:
    cause = error.__cause__ if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(error, aiohttp.ClientSSLError):
        why = getattr(cause, "verify_message", "") or "the TLS handshake failed"
        return Response(FetchResult("broken", reason=f"no secure connection: {why}"))
    if isinstance(error, ValueError):
        return Response(FetchResult("broken", reason="a malformed address"))
    if isinstance(cause, socket.gaierror):
        if cause.errno == socket.EAI_AGAIN:
            return _no_response("failed", "the host could not be looked up")
        return Response(FetchResult("broken", reason="unknown host"))
    if isinstance(cause, ConnectionRefusedError):
        return _no_response("broken", "the connection was refused")
    reason = "the answer broke off or was not valid HTTP"
    if isinstance(cause, OSError):
        reason = (os.strerror(cause.errno) if cause.errno else cause.strerror or reason).lower()
    return _no_response("failed", reason)


def _no_response(result: Result, reason: str) -> Response:
    return Response(FetchResult(result, reason=reason), error=PageError(reason, ErrorKind.NETWORK))
