"""Telling public hosts from private ones, so that no public one steers a request inwards."""

import asyncio
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from aiohttp.abc import AbstractResolver, ResolveResult
from aiohttp.helpers import is_ip_address
from aiohttp.resolver import ThreadedResolver

_NAT64 = ip_network("64:ff9b::/96")
_LOCAL_DOMAINS = (".localhost", ".local", ".internal", ".intranet", ".lan", ".corp", ".home.arpa")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):  # it may be an IPv4 address in disguise
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not ip.is_multicast


def may_be_private(host: str, is_proxied: bool) -> bool:
    """For a client that looks the host up by itself, as the browser does. It blocks."""
    try:
        return not all(is_public(str(found[4][0])) for found in socket.getaddrinfo(host, None))
    except (OSError, ValueError):
        return not is_proxied or _is_local_name(host)


def _is_local_name(host: str) -> bool:
    """All that can be told of a host that only a proxy can look up."""
    return "." not in host.rstrip(".") or host.rstrip(".").endswith(_LOCAL_DOMAINS)


class HostResolver(AbstractResolver):
    """A resolver under which a host that was public once never turns private."""

    def __init__(self) -> None:
        self._resolver = ThreadedResolver()
        self._private: dict[str, asyncio.Task[bool]] = {}

    async def is_private(self, host: str, is_proxied: bool = False) -> bool:
        if host not in self._private:
            self._private[host] = asyncio.create_task(self._look_up(host, is_proxied))
        try:
            return await self._private[host]
        except OSError:
            self._private.pop(host, None)  # the next attempt asks again
            raise

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        private = await self.is_private(host)
        found = await self._resolver.resolve(host, port, family)
        if usable := [address for address in found if private or is_public(address["host"])]:
            return usable
        raise OSError(None, "the host's name has come to stand for a private address")

    async def close(self) -> None:
        await self._resolver.close()

    async def _look_up(self, host: str, is_proxied: bool) -> bool:
        if is_ip_address(host):
            return not is_public(host)
        if is_proxied:  # the proxy may pick any of its addresses
            return await asyncio.to_thread(may_be_private, host, is_proxied)
        found = await self._resolver.resolve(host, 0, socket.AF_UNSPEC)
        return not any(is_public(address["host"]) for address in found)
