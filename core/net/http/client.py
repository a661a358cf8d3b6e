"""Connections to servers, straight or through proxies, and kept for the next request."""

import asyncio
import logging
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohappyeyeballs import start_connection

from core.net.http import trust, tunnels
from core.net.http.reply import CHUNK_BYTES, BadReply, Reply
from core.net.http.tunnels import ProxyFault, basic_login, format_request
from core.net.private_hosts import HostResolver
from core.net.proxies import DIRECT
from core.net.urls import WEB, host_of, origin_of, path_of, resolve
from core.page.passwords import find_password

_MOST_IDLE = 64
_WORTH_DRAINING = 2**16  # bytes of an unwanted body, to keep its connection
_DRAIN_SECONDS = 0.1
_PORTS = {"http": 80, "https": 443}
_SOCKS_PORT = 1080
log = logging.getLogger(__name__)


class _Connection(NamedTuple):
    origin: str
    proxy: str
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def close(self) -> None:
        self.writer.transport.abort()


class HttpClient:
    """It follows no redirect and sets no deadline."""

    def __init__(self, hosts: HostResolver) -> None:
        self._hosts = hosts
        self._idle: list[_Connection] = []
        self._repairs: dict[str, asyncio.Task[bool]] = {}

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @asynccontextmanager
    async def get(
        self, url: str, headers: Mapping[str, str], proxies: Sequence[str]
    ) -> AsyncIterator[Reply]:
        """A resolved URL, through the first of the proxies that can be reached."""
        origin, reply = origin_of(url), None
        if connection := self._take_idle(origin, proxies):
            with suppress(BadReply, OSError):  # the server has closed it meanwhile
                reply = await _ask(connection, url, headers)
        if not (connection and reply):
            connection = await self._connect(origin, proxies)
            reply = await _ask(connection, url, headers)
        is_reusable = False
        try:
            yield reply
            is_reusable = reply.keeps_alive and (reply.is_read or await _drain(reply))
        finally:
            if is_reusable:
                self._idle.append(connection)
            else:
                connection.close()
            if len(self._idle) > _MOST_IDLE:
                self._idle.pop(0).close()

    def _take_idle(self, origin: str, proxies: Sequence[str]) -> _Connection | None:
        for index in reversed(range(len(self._idle))):
            if self._idle[index].origin == origin and self._idle[index].proxy in proxies:
                return self._idle.pop(index)
        return None

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        return trust.create_context()

    async def _connect(self, origin: str, proxies: Sequence[str]) -> _Connection:
        try:
            return await self._open(origin, proxies, lambda: self._tls)
        except ssl.SSLCertVerificationError as error:
            if getattr(error, "verify_code", None) != trust.UNKNOWN_ISSUER:
                raise
            if origin not in self._repairs:
                self._repairs[origin] = asyncio.create_task(self._fetch_issuer(origin, proxies))
            if not await asyncio.shield(self._repairs[origin]):
                raise
        return await self._open(origin, proxies, lambda: self._tls)

    async def _fetch_issuer(self, origin: str, proxies: Sequence[str]) -> bool:
        """Browsers fetch the intermediate certificate that a server leaves out."""
        with suppress(OSError, ValueError, BadReply, ProxyFault, trust.HandshakeFault):
            async with asyncio.timeout(10):
                blind = await self._open(origin, proxies, trust.create_blind_context)
                certificate = blind.writer.get_extra_info("ssl_object").getpeercert(True)
                blind.close()
                url = resolve(origin, trust.find_issuer_address(certificate) or "about:")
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

    async def _open(
        self, origin: str, proxies: Sequence[str], tls: Callable[[], ssl.SSLContext]
    ) -> _Connection:
        host, port = locate_server(origin)
        connection = await self._reach_first(origin, proxies)
        _, proxy, reader, writer = connection
        try:
            if proxy.startswith("socks4"):
                found = await self._hosts.resolve(host, port, socket.AF_INET)
                await tunnels.tunnel_by_socks4(reader, writer, str(found[0][4][0]), port)
            elif proxy.startswith("socks"):
                await tunnels.tunnel_by_socks5(reader, writer, host, port)
            elif proxy and origin.startswith("https:"):
                await tunnels.tunnel_by_connect(reader, writer, proxy, host, port)
            if origin.startswith("https:"):
                await writer.start_tls(tls(), server_hostname=host.rstrip("."))
        except BaseException as error:
            connection.close()
            if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.CertificateError):
                raise trust.HandshakeFault from error
            raise
        return connection

    async def _reach_first(self, origin: str, proxies: Sequence[str]) -> _Connection:
        for proxy in proxies:
            try:
                return _Connection(origin, proxy, *await self._reach(origin, proxy))
            except OSError as error:
                if proxy == DIRECT:
                    raise
                log.info("The proxy %s cannot be reached: %s", proxy, error)
        raise ProxyFault("the proxy cannot be reached")

    async def _reach(
        self, origin: str, proxy: str
    ) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        host, port = locate_server(proxy or origin)
        found = await self._hosts.resolve(host, port)
        sock = await start_connection(found, happy_eyeballs_delay=0.25)
        tls = self._tls if proxy.startswith("https:") else None
        return await asyncio.open_connection(
            sock=sock, limit=CHUNK_BYTES, ssl=tls, server_hostname=host if tls else None
        )


@lru_cache(maxsize=1000)
def locate_server(origin: str) -> tuple[str, int]:
    url = urlsplit(origin)
    return url.hostname or "", _PORTS.get(url.scheme, _SOCKS_PORT) if url.port is None else url.port


async def _ask(connection: _Connection, url: str, headers: Mapping[str, str]) -> Reply:
    target, headers = path_of(url), {"Host": host_of(url), **headers}
    if connection.proxy.startswith("http") and url.startswith("http:"):
        target = url
        headers["Proxy-Authorization"] = basic_login(find_password(connection.proxy))
    try:
        connection.writer.write(format_request(f"GET {target}", headers))
        await (reply := Reply(connection.reader)).read_head()
    except BaseException:
        connection.close()
        raise
    return reply


async def _drain(reply: Reply) -> bool:
    """Whether a body that nobody wanted was short, and is out of the way."""
    if not reply.is_begun and (reply.length or 0) <= _WORTH_DRAINING:
        with suppress(OSError, BadReply):
            async with asyncio.timeout(_DRAIN_SECONDS):
                await _read_at_most(reply, _WORTH_DRAINING)
    return reply.is_read


async def _read_at_most(reply: Reply, most: int) -> bytes:
    body = b""
    async for chunk in reply.read_chunks():
        if len(body := body + chunk) > most:
            break
    return body
