"""Unpacking a body, never to more than a limit."""

import sys
import zlib
from collections.abc import Sequence

from core.net.http.reply import BadReply

ACCEPTED = "gzip, deflate, br, zstd"


def unpack(body: bytes, encodings: Sequence[bytes], most: int) -> bytes:
    """As much as a partial body gives. An unknown encoding counts as none, as in Chromium."""
    for encoding in reversed(encodings if body else ()):
        if unpacker := _UNPACKERS.get(encoding):
            try:
                body = unpacker(body, most)
            except Exception as error:  # each library has its own
                raise BadReply from error
    return body


def _gunzip(body: bytes, most: int) -> bytes:
    return zlib.decompressobj(wbits=31).decompress(body, most)


def _inflate(body: bytes, most: int) -> bytes:
    try:
        return zlib.decompressobj().decompress(body, most)
    except zlib.error:  # many servers leave out the header
        return zlib.decompressobj(wbits=-15).decompress(body, most)


def _unpack_brotli(body: bytes, most: int) -> bytes:
    import brotli

    return bytes(brotli.Decompressor().process(body, output_buffer_limit=most)[:most])


def _unpack_zstd(body: bytes, most: int) -> bytes:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    unpacked = bytearray()
    while body and len(unpacked) < most:  # frame after frame
        frame = zstd.ZstdDecompressor()
        unpacked += frame.decompress(body, most - len(unpacked))
        body = frame.unused_data
    return bytes(unpacked)


_UNPACKERS = {
    b"gzip": _gunzip,
    b"x-gzip": _gunzip,
    b"deflate": _inflate,
    b"br": _unpack_brotli,
    b"zstd": _unpack_zstd,
}
