"""What a server's answer says, as a browser would take it."""

import re
import zlib
from collections.abc import AsyncIterator

import aiohttp

from core.net.http.faults import BadReply, translating_faults

_UNPACKED = {"gzip", "deflate", "br", "zstd"}  # by aiohttp, which undoes only the last packing
_ENCODINGS = {*_UNPACKED, "x-gzip"}  # others count as none, as in Chromium
_CHUNK_BYTES = 2**20
_MEDIA_TYPE = re.compile(r'(?:"[^"]*"|[^,])+')


class Reply:
    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self.status, self.fields = response.status, response.raw_headers
        self._headers, self._content = response.headers, response.content

    def header(self, name: str) -> str:
        """Its first value. Bytes that are not UTF-8 are percent-encoded, as browsers send them."""
        return _escape(self._headers.get(name, "").strip())

    def join_header(self, name: str) -> str:
        """All lines of that name."""
        return _escape(",".join(self._headers.getall(name, ())))

    @property
    def content_type(self) -> str:
        """Of several, the last. It keeps the charset that an equal one before it had."""
        chosen = ""
        for found in _MEDIA_TYPE.findall(self.join_header("Content-Type")):
            kind = found.strip()
            if "/" in kind.partition(";")[0] and kind != "*/*" and not chosen.startswith(kind):
                chosen = kind
        return chosen

    @property
    def length(self) -> int | None:
        """Of the body as it is sent, if the head tells."""
        text = self.header("Content-Length")
        return int(text) if text.isdecimal() and len(text) < 19 else None

    async def read_chunks(self) -> AsyncIterator[bytes]:
        """The body, unpacked a little at a time."""
        names = self.join_header("Content-Encoding").lower().split(",")
        left = names[:-1] if names[-1] in _UNPACKED else names
        is_packed = _ENCODINGS.issuperset(names) and bool(left)
        if is_packed and left not in (["gzip"], ["x-gzip"]):
            raise BadReply
        gunzip = zlib.decompressobj(wbits=31) if is_packed else None
        while chunk := await self._read():
            if gunzip is None:
                yield chunk
                continue
            try:
                while not gunzip.eof and (part := gunzip.decompress(chunk, _CHUNK_BYTES)):
                    yield part
                    chunk = gunzip.unconsumed_tail
            except zlib.error as error:
                raise BadReply from error

    async def _read(self) -> bytes:
        with translating_faults():
            return await self._content.readany()


def _escape(text: str) -> str:
    if text.isascii():
        return text
    return "".join(f"%{ord(c) - 0xDC00:X}" if "\udc80" <= c <= "\udcff" else c for c in text)
