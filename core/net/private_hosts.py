"""Telling public hosts from private ones, so that no public one steers a request inwards."""

import asyncio
import socket
import time
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

AddressInfo = tuple[int, int, int, str, tuple[Any, ...]]  # as `getaddrinfo` gives it

_REMEMBERED_SECONDS = 30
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


class HostResolver:
    """A resolver under which a host that was public once never turns private."""

    def __init__(self) -> None:
        self._recent: dict[tuple[str, int, int], tuple[float, Sequence[AddressInfo]]] = {}
        self._private: dict[str, asyncio.Task[bool]] = {}

    async def is_private(self, host: str, is_proxied: bool = False) -> bool:
        if host not in self._private:
            self._private[host] = asyncio.create_task(self._look_up(host, is_proxied))
        try:
            return await asyncio.shield(self._private[host])  # others may wait for it too
        except OSError:
            self._private.pop(host, None)  # the next attempt asks again
            raise

    async def resolve(self, host: str, port: int, family: int = 0) -> list[AddressInfo]:
        private = await self.is_private(host)
        until, found = self._recent.get((host, port, family), (0, ()))
        if until < time.monotonic():
            found = await _find_addresses(host, port, family)
            self._recent[host, port, family] = time.monotonic() + _REMEMBERED_SECONDS, found
        if usable := [address for address in found if private or is_public(address[4][0])]:
            return usable
        raise OSError(None, "the host's name has come to stand for a private address")

    async def _look_up(self, host: str, is_proxied: bool) -> bool:
        with suppress(ValueError):  # it is a name
            return not is_public(str(ip_address(host)))
        if is_proxied:  # the proxy may pick any of its addresses
            return await asyncio.to_thread(may_be_private, host, is_proxied)
        return not any(is_public(address[4][0]) for address in await _find_addresses(host, 0, 0))


async def _find_addresses(host: str, port: int, family: int) -> Sequence[AddressInfo]:
    loop = asyncio.get_running_loop()
    return await loop.getaddrinfo(host, port, family=family, type=socket.SOCK_STREAM)
