"""GET with aiohttp, by the ways that the browser would take and with the trust that it has."""

import asyncio
import logging
import socket
import ssl
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlsplit

import aiohttp
import aiohttp_socks
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from core.net.http import trust
from core.net.http.faults import BadReply, HandshakeFault, ProxyFault, translating_faults
from core.net.http.heads import MAX_HEAD_BYTES, MendingRequest
from core.net.http.reply import Reply
from core.net.private_hosts import HostResolver
from core.net.urls import WEB, host_of, origin_of, resolve
from core.page.passwords import Password, find_password

_PORTS = {"http": 80, "https": 443}
_SOCKS_PORT = 1080
_SOCKS = {"socks4": aiohttp_socks.ProxyType.SOCKS4, "socks5": aiohttp_socks.ProxyType.SOCKS5}
log = logging.getLogger(__name__)


class HttpClient:
    """It follows no redirect and sets no deadline."""

    def __init__(self, hosts: HostResolver) -> None:
        self._hosts = hosts
        self._sessions: dict[str, aiohttp.ClientSession] = {}  # by proxy
        self._repairs: dict[str, asyncio.Task[bool]] = {}

    async def close(self) -> None:
        for repair in self._repairs.values():
            repair.cancel()
        while self._sessions:
            await self._sessions.popitem()[1].close()

    @asynccontextmanager
    async def get(
        self, url: str, headers: Mapping[str, str], proxies: Sequence[str]
    ) -> AsyncIterator[Reply]:
        """A resolved URL, through the first of the proxies that can be reached."""
        try:
            response = await self._ask(url, headers, proxies)
        except ssl.SSLCertVerificationError as error:
            if getattr(error, "verify_code", None) != trust.UNKNOWN_ISSUER:
                raise
            if (origin := origin_of(url)) not in self._repairs:
                self._repairs[origin] = asyncio.create_task(self._fetch_issuer(origin, proxies))
            if not await asyncio.shield(self._repairs[origin]):
                raise
            response = await self._ask(url, headers, proxies)
        async with response:
            yield Reply(response)

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return trust.create_context()

    async def _fetch_issuer(self, origin: str, proxies: Sequence[str]) -> bool:
        """Browsers fetch the intermediate certificate that a server leaves out."""
        shown: list[bytes] = []
        faults = OSError, ValueError, BadReply, ProxyFault, HandshakeFault
        with suppress(*faults):
            async with asyncio.timeout(10):
                with suppress(*faults):
                    await self._ask(f"{origin}/", {}, proxies, trust.create_peeking_context(shown))
                url = resolve(origin, trust.find_issuer_address(b"".join(shown)) or "about:")
                if url.startswith(WEB) and await self._may_lead(origin, url, proxies):
                    log.info("%s sends no whole chain, so asking %s", origin, url)
                    async with self.get(url, {}, proxies) as reply:
                        issuer = await _read_at_most(reply, trust.MAX_CERTIFICATE_BYTES)
                    return trust.add_intermediate(self._tls, issuer)
        return False

    async def _may_lead(self, origin: str, url: str, proxies: Sequence[str]) -> bool:
        """No public host leads to a private one."""
        hosts = (locate_server(one)[0] for one in (origin, origin_of(url)))
        source, target = [await self._hosts.is_private(host, any(proxies)) for host in hosts]
        return source or not target

    async def _ask(
        self,
        url: str,
        headers: Mapping[str, str],
        proxies: Sequence[str],
        tls: ssl.SSLContext | None = None,
    ) -> aiohttp.ClientResponse:
        with translating_faults():
            for proxy in proxies:
                try:
                    return await self._ask_through(proxy, url, dict(headers), tls)
                except aiohttp_socks.ProxyConnectionError as error:
                    log.info("The proxy %s cannot be reached: %s", proxy, error)
                except aiohttp.ClientConnectorError as error:
                    if not proxy or (error.host, error.port) != locate_server(proxy):
                        raise
                    log.info("The proxy %s cannot be reached: %s", proxy, error)
        raise ProxyFault("the proxy cannot be reached")

    async def _ask_through(
        self, proxy: str, url: str, headers: dict[str, str], tls: ssl.SSLContext | None
    ) -> aiohttp.ClientResponse:
        address, is_secure = URL(url, encoded=True), url.startswith("https:")
        route: dict[str, Any] = {}
        if is_secure or proxy.startswith("https:"):
            route["ssl"] = tls or self._tls
        if proxy.startswith("socks4"):  # it takes an address, which must be the checked one
            host, port = locate_server(origin_of(url))
            found = await self._hosts.resolve(host, port, socket.AF_INET)
            address, headers["Host"] = address.with_host(found[0][4][0]), host_of(url)
            route["server_hostname"] = host
        elif proxy.startswith("http"):
            route["proxy"] = proxy
            if login := basic_login(find_password(proxy)):
                for_proxy = route.setdefault("proxy_headers", {}) if is_secure else headers
                for_proxy["Proxy-Authorization"] = login
        if proxy not in self._sessions:
            self._sessions[proxy] = self._create_session(proxy)
        sent = {name: text for name, text in headers.items() if text}
        return await self._sessions[proxy].get(
            address, headers=sent, allow_redirects=False, **route
        )

    def _create_session(self, proxy: str) -> aiohttp.ClientSession:
        connector: aiohttp.TCPConnector
        if kind := _SOCKS.get(proxy.partition(":")[0]):
            connector = aiohttp_socks.ProxyConnector(*locate_server(proxy), kind, limit=0)
        else:
            connector = aiohttp.TCPConnector(resolver=_Resolver(self._hosts), limit=0)
        return aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),  # its own alters values
            timeout=aiohttp.ClientTimeout(),
            request_class=MendingRequest,
            max_line_size=MAX_HEAD_BYTES,
            max_field_size=MAX_HEAD_BYTES,
            max_headers=MAX_HEAD_BYTES,
        )


class _Resolver(AbstractResolver):
    """Lets aiohttp connect only to the addresses that were checked."""

    def __init__(self, hosts: HostResolver) -> None:
        self._hosts = hosts

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        return [
            ResolveResult(hostname=host, host=at[0], port=port, family=kind, proto=proto, flags=0)
            for kind, _, proto, _, at in await self._hosts.resolve(host, port, family)
        ]

    async def close(self) -> None:
        pass


@lru_cache(maxsize=1000)
def locate_server(origin: str) -> tuple[str, int]:
    url = urlsplit(origin)
    return url.hostname or "", _PORTS.get(url.scheme, _SOCKS_PORT) if url.port is None else url.port


def basic_login(password: Password | None) -> str:
    return aiohttp.encode_basic_auth(password.user, password.secret) if password else ""


async def _read_at_most(reply: Reply, most: int) -> bytes:
    body = b""
    async for chunk in reply.read_chunks():
        if len(body := body + chunk) > most:
            break
    return body
