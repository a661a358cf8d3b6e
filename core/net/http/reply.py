"""A server's answer: its head, and its body as it comes."""

import re
from asyncio import IncompleteReadError, LimitOverrunError, StreamReader
from collections.abc import AsyncIterator

MAX_HEAD_BYTES = 256 * 2**10  # as in Chromium
CHUNK_BYTES = 2**20

_STATUS = re.compile(rb".{0,4}?HTTP(?:/(\d)(?:\.(\d))?)?\S*[ \t]*(\d{0,3})", re.IGNORECASE)
_CHUNK_SIZE = re.compile(rb"([\da-fA-F]{1,15})[ \t]*(?:;.*)?\r?\n")
_MEDIA_TYPE = re.compile(r'(?:"[^"]*"|[^,])+')


class BadReply(Exception):
    """It broke off, or is not HTTP."""


class Reply:
    def __init__(self, reader: StreamReader) -> None:
        self.status = 0
        self.fields: list[tuple[bytes, bytes]] = []  # with names in lower case
        self.is_begun = self.is_read = False  # the body
        self._reader, self._is_old = reader, False
        self._values: dict[bytes, list[bytes]] = {}

    async def read_head(self) -> None:
        """Interim answers are passed over, and so is any line that is no header."""
        room = MAX_HEAD_BYTES
        while self.status < 200:
            lines: list[bytes] = []
            while (line := await self._read_line()).strip(b"\r\n") or not lines:
                if (room := room - len(line)) < 0:
                    raise BadReply
                if lines or line.strip():
                    lines.append(line)
                if len(lines) == 1:
                    self._take_status(line)
        for line in lines[1:]:
            name, colon, value = line.partition(b":")
            if line.startswith((b" ", b"\t")) and self.fields:
                name, value = self.fields.pop()
                self.fields.append((name, value + b" " + line.strip()))
            elif colon:
                self.fields.append((name.strip().lower(), value.strip()))
        for name, value in self.fields:
            self._values.setdefault(name, []).append(value)

    def header(self, name: str) -> str:
        """Its first value. Bytes that are not UTF-8 are percent-encoded, as browsers send them."""
        return _as_text(self._values.get(name.lower().encode(), [b""])[0])

    def list_header(self, name: bytes) -> list[bytes]:
        """The items of all lines of that name, in lower case."""
        values = self._values.get(name, ())
        return [item.strip() for value in values for item in value.lower().split(b",")]

    @property
    def content_type(self) -> str:
        """Of several, the last. It keeps the charset that an equal one before it had."""
        chosen = ""
        for found in _MEDIA_TYPE.findall(
            _as_text(b",".join(self._values.get(b"content-type", ())))
        ):
            kind = found.strip()
            if "/" in kind.partition(";")[0] and kind != "*/*" and not chosen.startswith(kind):
                chosen = kind
        return chosen

    @property
    def length(self) -> int | None:
        """Of the body as it is sent, if the head tells."""
        if self._is_chunked:
            return None
        if len(given := set(self.list_header(b"content-length"))) > 1:
            raise BadReply
        return next((int(text) for text in given if text.isdigit() and len(text) < 19), None)

    @property
    def keeps_alive(self) -> bool:
        wishes = self.list_header(b"connection") + self.list_header(b"proxy-connection")
        is_wanted = b"keep-alive" in wishes if self._is_old else b"close" not in wishes
        return is_wanted and (self._is_chunked or self.length is not None)

    async def read_chunks(self) -> AsyncIterator[bytes]:
        """The body, still packed."""
        self.is_begun = True
        if self.status in (204, 205, 304):
            left: int | None = 0
        else:
            left = await self._read_chunk_size() if self._is_chunked else self.length
        while left != 0:
            if not (data := await self._reader.read(min(left or CHUNK_BYTES, CHUNK_BYTES))):
                if left is None:
                    break
                raise BadReply
            yield data
            if left is not None and not (left := left - len(data)) and self._is_chunked:
                await self._read_line()
                left = await self._read_chunk_size()
        self.is_read = True

    @property
    def _is_chunked(self) -> bool:
        return not self._is_old and b"chunked" in self.list_header(b"transfer-encoding")

    def _take_status(self, line: bytes) -> None:
        if not (found := _STATUS.match(line)):
            raise BadReply
        self._is_old = (found[1] or b"1", found[2] or b"0") < (b"1", b"1")
        self.status = int(found[3] or 200)

    async def _read_chunk_size(self) -> int:
        if not (found := _CHUNK_SIZE.fullmatch(await self._read_line())):
            raise BadReply
        size = int(found[1], 16)
        while not size and (await self._read_line()).strip():
            pass  # trailers
        return size

    async def _read_line(self) -> bytes:
        try:
            return await self._reader.readuntil(b"\n")
        except (IncompleteReadError, LimitOverrunError) as error:
            raise BadReply from error


def _as_text(value: bytes) -> str:
    text = value.decode(errors="surrogateescape")
    if text.isascii():
        return text
    return "".join(f"%{ord(c) - 0xDC00:X}" if "\udc80" <= c <= "\udcff" else c for c in text)
