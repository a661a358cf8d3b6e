"""Asking for one URL: politely, again if need be, and without reading more than is of use."""

import asyncio
import os
import socket
import ssl
import sys
from collections.abc import Callable, Iterable, Mapping
from http.client import responses
from importlib.metadata import version
from itertools import count
from typing import NamedTuple

import aiohttp
from yarl import URL

from core.errors import ErrorKind, PageError
from core.jobs.crawl.model import FetchResult, Result
from core.jobs.crawl.options import CrawlOptions
from core.net.cookie_jar import CookieJar
from core.net.cookies import Cookie
from core.net.private_hosts import HostResolver
from core.net.proxies import Proxies
from core.net.retry import BUSY, PASSWORD_ADVICE, http_error
from core.net.throttle import Throttle
from core.net.urls import WEB, origin_of, resolve
from core.page.passwords import Password, find_password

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
    disposition: str = ""  # the header that suggests a file's name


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
        self.throttle = Throttle(options.delay)
        self._timeout = options.timeout
        self._proxies = Proxies()
        self._own_jar, self._foreign_jar = CookieJar(logins), CookieJar()
        self._logged_in: set[str] = set()
        self._trial = asyncio.Lock()
        self._answered = {origin_of(home)}  # so that silence there is an outage, and no dead link
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(resolver=self._hosts, limit=0, ssl=_trust_as_browser()),
            cookie_jar=aiohttp.DummyCookieJar(),  # its own alters values
            timeout=aiohttp.ClientTimeout(
                max(longest, options.timeout),
                sock_connect=options.timeout if longest else None,
                sock_read=options.timeout if longest else None,
            ),
            headers={
                "User-Agent": options.browser.user_agent
                or f"{AGENT}/{version('pagelens')} (site crawler)",
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
                "Accept-Language": options.browser.accept_language,
                **(headers or {}),
            },
            max_line_size=_MAX_HEADER_BYTES,
            max_field_size=_MAX_HEADER_BYTES,
        )

    async def close(self) -> None:
        await self._session.close()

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
        proxy = self._proxies.find(origin := origin_of(url))
        jar = self._own_jar if origin in self._logged_in else self._foreign_jar
        try:
            address = URL(url.partition("#")[0], encoded=True)
            private = await self._hosts.is_private(address.raw_host or "", bool(proxy))
            if private and not trusted:
                return Response(FetchResult("skipped", reason=PRIVATE))
            async with self._session.get(
                address,
                allow_redirects=False,
                headers=_identify(password, jar.header_for(url)),
                proxy=proxy and _with_password(proxy),
            ) as reply:
                self._answered.add(origin)
                jar.take(url, reply.raw_headers)
                return await _read_response(url, reply, body_limit, private)
        except TimeoutError:
            return _no_response("failed", f"no answer within {self._timeout:g} s")
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return _explain_fault(error, origin in self._answered)


def _trust_as_browser() -> ssl.SSLContext | bool:
    """By the system's own verdict where it gives one, and without Python 3.13's stricter rules."""
    if sys.platform in ("win32", "darwin"):
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if sys.version_info >= (3, 13):
        context = ssl.create_default_context()
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        return context
    return True


def _identify(password: Password | None, cookies: str) -> dict[str, str]:
    login = aiohttp.encode_basic_auth(password.user, password.secret) if password else ""
    return {name: text for name, text in (("Authorization", login), ("Cookie", cookies)) if text}


def _with_password(proxy: str) -> URL:
    password = find_password(proxy)
    return (
        URL(proxy).with_user(password.user).with_password(password.secret)
        if password
        else URL(proxy)
    )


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
    disposition = _text(reply.headers.get("Content-Disposition", ""))
    return Response(outcome, body, content_type, refresh, private, error, disposition)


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
    if status in PASSWORD_ADVICE:
        return FetchResult("blocked", status, reason=f"{reason}: {PASSWORD_ADVICE[status]}")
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


def _explain_fault(error: Exception, has_answered: bool) -> Response:
    """A host that has answered before is down for now, whatever the fault."""
    dead: Result = "failed" if has_answered else "broken"
    if isinstance(error, aiohttp.ClientHttpProxyError):
        if error.status == 407:
            return Response(judge_status(407, {}))
        return _no_response("failed", f"the proxy answered HTTP {error.status}")
    if isinstance(error, aiohttp.ClientProxyConnectionError):
        return _no_response("failed", "the proxy cannot be reached")
    cause = error.__cause__ if isinstance(error, aiohttp.ClientConnectorError) else error
    if isinstance(error, aiohttp.ClientSSLError):
        why = getattr(cause, "verify_message", "") or "the TLS handshake failed"
        return Response(FetchResult(dead, reason=f"no secure connection: {why}"))
    if isinstance(error, ValueError):
        return Response(FetchResult("broken", reason="a malformed address"))
    if isinstance(cause, socket.gaierror):
        if cause.errno == socket.EAI_AGAIN:
            return _no_response("failed", "the host could not be looked up")
        return Response(FetchResult(dead, reason="unknown host"))
    if isinstance(cause, ConnectionRefusedError):
        return _no_response(dead, "the connection was refused")
    reason = "the answer broke off or was not valid HTTP"
    if cause and isinstance(cause.__cause__, OSError):  # aiohttp's copy has only its number
        cause = cause.__cause__
    if isinstance(cause, ssl.SSLError):
        reason = "the secure connection broke off"
    elif isinstance(cause, OSError):
        has_errno = cause.errno and not getattr(cause, "winerror", None)  # there it is mostly 22
        words = os.strerror(cause.errno or 0) if has_errno else cause.strerror
        reason = (words or reason).lower().rstrip(".")
    return _no_response("failed", reason)


def _no_response(result: Result, reason: str) -> Response:
    return Response(FetchResult(result, reason=reason), error=PageError(reason, ErrorKind.NETWORK))
