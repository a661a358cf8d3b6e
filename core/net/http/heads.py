"""Mending the slips in an answer's head that Chromium overlooks and aiohttp refuses."""

import re

import aiohttp
from aiohttp.client_proto import ResponseHandler
from aiohttp.connector import Connection
from aiohttp.http import HttpProcessingError

MAX_HEAD_BYTES = 2**18  # as in Chromium
_END = re.compile(rb"[^\r\n]\r*\n\r?\n")
_STATUS = re.compile(rb"(?is).{0,4}?http(?:/(1\.0))?\S*[ \t]*(\d{3})?")
_FOLD = re.compile(rb"\r?\n[ \t]+")
_FIELD = re.compile(rb"(?m)^([\w!#$%&'*+.^`|~-]+)[ \t]*:([^\r\n]*)")


def mend_head(head: bytes) -> tuple[bytes, int | None]:
    r"""The head without its faulty lines, and the length of the body if that is what ends it.

    >>> mend_head(b"http/1.0 200\nAge : 1\njust words\nContent-Length: 5, 5\n\n")
    (b'HTTP/1.0 200 \r\nage:1\r\ncontent-length:5\r\n\r\n', 5)
    """
    if not (status := _STATUS.match(head)):
        return head, None
    lines, lengths, is_chunked = [], set[bytes](), False
    for spelt, value in _FIELD.findall(_FOLD.sub(b" ", head)):
        name, value = spelt.lower(), value.strip()
        if name == b"content-length":
            lengths.update(part.strip() for part in value.split(b","))
        elif name == b"transfer-encoding":
            is_chunked |= b"chunked" in value.lower()
        elif name == b"content-encoding":  # aiohttp unpacks by the last line
            lines += [name + b":" + part.strip() for part in value.split(b",")]
        else:
            lines.append(name + b":" + value)
    sizes = [] if is_chunked else [int(one) for one in lengths if one.isdigit() and len(one) < 19]
    lines += [b"transfer-encoding:chunked"] * is_chunked
    lines += [
        b"content-length:%d" % size for size in sizes
    ]  # aiohttp refuses two, as Chromium does
    first = b"HTTP/%s %s " % (status[1] or b"1.1", status[2] or b"200")
    return b"\r\n".join([first, *lines, b"", b""]), min(sizes, default=None)


class MendingRequest(aiohttp.ClientRequest):
    async def send(self, conn: Connection) -> aiohttp.ClientResponse:
        if conn.protocol is not None:  # aiohttp has no hook between the socket and its parser
            vars(conn.protocol)["data_received"] = _Mender(conn.protocol).receive
        return await super().send(conn)


class _Mender:
    """It hands one answer on to aiohttp."""

    def __init__(self, protocol: ResponseHandler) -> None:
        self._protocol = protocol
        self._head: bytes | None = b""  # so far; None once the body has begun
        self._missing: int | None = None  # bytes of the body

    def receive(self, data: bytes) -> None:
        while self._head is not None and data:
            data = self._receive_head(self._head, data)
        if self._head is None:
            body = data[: self._missing]
            self._missing = self._missing and self._missing - len(body)
            ResponseHandler.data_received(self._protocol, body)
            if len(body) < len(data):  # the rest must not pass for the next answer
                self._hang_up()

    def _receive_head(self, earlier: bytes, data: bytes) -> bytes:
        """Returns what follows it."""
        self._head = data = earlier + data
        if not (end := _END.search(data, max(len(earlier) - 4, 0), MAX_HEAD_BYTES)):
            if len(data) > MAX_HEAD_BYTES:
                self._protocol.set_exception(HttpProcessingError(message="The head is too long."))
                self._hang_up()
            return b""
        head, self._missing = mend_head(data[: end.end()])
        is_interim = head[9:10] == b"1"
        self._head = b"" if is_interim else None
        ResponseHandler.data_received(self._protocol, head)
        return data[end.end() :]

    def _hang_up(self) -> None:
        self._protocol.force_close()
        if self._protocol.transport:
            self._protocol.transport.close()
