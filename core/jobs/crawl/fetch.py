"""Asking for one URL: politely, again if need be, and without reading more than is of use."""

import asyncio
import os
import socket
from collections import defaultdict
from collections.abc import Callable
from importlib.metadata import version
from typing import NamedTuple

import aiohttp
from yarl import URL

from core.jobs.crawl.model import Outcome
from core.jobs.crawl.options import CrawlOptions
from core.net.private_hosts import Addresses
from core.net.retry import ATTEMPTS, MAX_WAIT, Pace, back_off, judge
from core.net.urls import WEB, host_of, resolve

AGENT = "Pagelens"
PRIVATE = "a public site points to a private address"

_MAX_HEADER_BYTES = 65_536
_MAX_HOPS = 5  # on the way to a robots.txt or a sitemap

# How many bytes of a body of this content type are worth reading; 0 for none.
Appetite = Callable[[str], int]


class Answer(NamedTuple):
    outcome: Outcome
    body: bytes = b""
    content_type: str = ""  # with its charset
    refresh: str = ""
    retry_after: str | None = None
    private: bool = False  # it came from a private address
    final: bool = True  # asking again would not help


class Fetcher:
    """Only ever sends GET: many servers answer HEAD wrongly."""

    def __init__(self, options: CrawlOptions) -> None:
        self.addresses = Addresses()
        self.paces: dict[str, Pace] = defaultdict(lambda: Pace(options.delay))
        self._timeout = options.timeout
        start = URL(options.url, encoded=True)
        self._password = start.user and aiohttp.encode_basic_auth(start.user, start.password or "")
        self._password_for = (start.raw_host, {start.port, 443}, {start.scheme, "https"})
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self.addresses, limit=0),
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

    async def fetch(self, url: str, trusted: bool, appetite: Appetite) -> Answer:
        """One URL, without following its redirect. Only a trusted one may be private."""
        pace = self.paces[host_of(url)]
        for attempt in range(1, ATTEMPTS + 1):
            if not await pace.turn():
                return Answer(Outcome("throttled", reason="the server asks for a long rest"))
            answer = await self._attempt(url, trusted, appetite)
            if answer.final:
                break
            wait = back_off(attempt, answer.retry_after)
            if answer.outcome.result == "throttled":
                pace.hold(wait)
            if attempt == ATTEMPTS or wait > MAX_WAIT:
                break
            await asyncio.sleep(wait)
        return answer

    async def follow(
        self, url: str, trusted: bool, appetite: Appetite, allowed: Callable[[str], bool]
    ) -> tuple[str, Answer]:
        """The URL at the end of a few allowed redirects, and its answer."""
        answer = await self.fetch(url, trusted, appetite)
        for _ in range(_MAX_HOPS):
            target = answer.outcome.redirect
            if not (target.startswith(WEB) and allowed(target)):
                break
            url, answer = target, await self.fetch(target, answer.private, appetite)
        return url, answer

    async def _attempt(self, url: str, trusted: bool, appetite: Appetite) -> Answer:
        try:
            address = URL(url.partition("#")[0], encoded=True)
            private = await self.addresses.is_private(address.raw_host or "")
            if private and not trusted:
                return Answer(Outcome("skipped", reason=PRIVATE))
            headers = self._authorization(address)
            async with self._session.get(address, allow_redirects=False, headers=headers) as reply:
                return await _answer(url, reply, appetite, private)
        except TimeoutError:
            silence = f"no answer within {self._timeout:g} s"
            return Answer(Outcome("failed", reason=silence), final=False)
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return _fault(error)

    def _authorization(self, address: URL) -> dict[str, str]:
        """The password in the start address goes to that host alone, and never with less TLS."""
        host, ports, schemes = self._password_for
        is_start = address.raw_host == host and address.port in ports and address.scheme in schemes
        return {"Authorization": self._password} if self._password and is_start else {}


async def _answer(
    url: str, reply: aiohttp.ClientResponse, appetite: Appetite, private: bool
) -> Answer:
    headers = {name: _text(reply.headers.get(name, "")) for name in _HEADERS}
    outcome = judge(reply.status, headers)
    outcome.type = headers["Content-Type"].partition(";")[0].strip().lower()
    length = headers["Content-Length"]
    outcome.size = int(length) if length.isdecimal() and len(length) < 19 else None
    if outcome.result == "redirect":
        outcome.redirect = resolve(url, headers["Location"])
    limit = appetite(outcome.type) if outcome.result == "ok" else 0
    body = await _read(reply, outcome, limit) if limit else b""
    final = outcome.result not in ("throttled", "failed")
    content_type, refresh = headers["Content-Type"], headers["Refresh"]
    return Answer(outcome, body, content_type, refresh, headers["Retry-After"], private, final)


_HEADERS = ("Content-Type", "Content-Length", "Location", "Refresh", "Retry-After", "cf-mitigated")


def _text(header: str) -> str:
    """A header, with the bytes that are not UTF-8 percent-encoded, as browsers send them on."""
    if header.isascii():
        return header
    return "".join(f"%{ord(c) - 0xDC00:X}" if "\udc80" <= c <= "\udcff" else c for c in header)


async def _read(reply: aiohttp.ClientResponse, outcome: Outcome, limit: int) -> bytes:
    """The body, unpacked, as far as the limit and the deadline allow."""
    megabytes = f"{limit / 2**20:.3g} MB"
    if (outcome.size or 0) > limit:
        outcome.bounded, outcome.reason = True, f"not read: larger than {megabytes}"
        return b""
    chunks, size = [], 0
    try:
        while size <= limit and (chunk := await reply.content.readany()):
            chunks.append(chunk)
            size += len(chunk)
    except TimeoutError:
        if not size:
            raise
        outcome.bounded, outcome.reason = True, "read in part: the body did not end in time"
    if size > limit:
        outcome.bounded, outcome.reason = True, f"read in part: larger than {megabytes}"
    outcome.size = None if outcome.bounded else size
    return b"".join(chunks)


def _fault(error: Exception) -> Answer:
    cause = error.__cause__ if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(error, aiohttp.ClientSSLError):
        why = getattr(cause, "verify_message", "") or "the TLS handshake failed"
        return Answer(Outcome("broken", reason=f"no secure connection: {why}"))
    if isinstance(error, ValueError):
        return Answer(Outcome("broken", reason="a malformed address"))
    if isinstance(cause, socket.gaierror):
        if cause.errno == socket.EAI_AGAIN:
            return Answer(Outcome("failed", reason="the host could not be looked up"), final=False)
        return Answer(Outcome("broken", reason="unknown host"))
    if isinstance(cause, ConnectionRefusedError):
        return Answer(Outcome("broken", reason="the connection was refused"), final=False)
    reason = "the answer broke off or was not valid HTTP"
    if isinstance(cause, OSError):
        reason = (os.strerror(cause.errno) if cause.errno else cause.strerror or reason).lower()
    return Answer(Outcome("failed", reason=reason), final=False)
