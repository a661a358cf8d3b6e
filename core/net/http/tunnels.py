"""Asking a proxy for a way to a server: by CONNECT, SOCKS 4 or SOCKS 5."""

import socket
import struct
from asyncio import IncompleteReadError, StreamReader, StreamWriter
from base64 import b64encode
from collections.abc import Mapping

from core.net.http.reply import Reply
from core.page.passwords import Password, find_password

_SOCKS5_ADDRESS_BYTES = {1: 4, 4: 16}  # by type; a name has its length before it


class ProxyFault(Exception):
    """The proxy gave no way to the server, so nothing is known of the server."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


def format_request(line: str, headers: Mapping[str, str]) -> bytes:
    lines = [f"{line} HTTP/1.1", *(f"{name}: {text}" for name, text in headers.items() if text)]
    if any("\n" in one or "\r" in one for one in lines):
        raise ValueError("A line break in a request")
    return "\r\n".join([*lines, "", ""]).encode()


def basic_login(password: Password | None) -> str:
    if password is None:
        return ""
    return "Basic " + b64encode(f"{password.user}:{password.secret}".encode()).decode()


async def tunnel_by_connect(
    reader: StreamReader, writer: StreamWriter, proxy: str, host: str, port: int
) -> None:
    target = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    headers = {"Host": target, "Proxy-Authorization": basic_login(find_password(proxy))}
    writer.write(format_request(f"CONNECT {target}", headers))
    await (reply := Reply(reader)).read_head()
    if reply.status != 200:
        raise ProxyFault(f"the proxy answered HTTP {reply.status}", reply.status)


async def tunnel_by_socks4(
    reader: StreamReader, writer: StreamWriter, address: str, port: int
) -> None:
    writer.write(struct.pack(">BBH4sx", 4, 1, port, socket.inet_aton(address)))
    if (await _read(reader, 8))[1] != 90:
        raise ProxyFault("the proxy could not reach the host")


async def tunnel_by_socks5(
    reader: StreamReader, writer: StreamWriter, host: str, port: int
) -> None:
    """As in Chromium, the proxy looks the host up, and gets no password."""
    writer.write(b"\5\1\0")
    if await _read(reader, 2) != b"\5\0":
        raise ProxyFault("the proxy wants a password, or does not speak SOCKS 5")
    writer.write(bytes([5, 1, 0, 3, len(host)]) + host.encode() + port.to_bytes(2))
    _, fault, _, kind = await _read(reader, 4)
    if fault:
        raise ProxyFault("the proxy could not reach the host")
    await _read(reader, (_SOCKS5_ADDRESS_BYTES.get(kind) or (await _read(reader, 1))[0]) + 2)


async def _read(reader: StreamReader, size: int) -> bytes:
    try:
        return await reader.readexactly(size)
    except IncompleteReadError:
        raise ProxyFault("the proxy closed the connection") from None
