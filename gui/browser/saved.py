"""What Chromium must be told about a saved page, which has lost its HTTP headers."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from core.page.source import ARCHIVES, SELF_DESCRIBING, looks_like_html

_DECLARES_UTF8 = re.compile(rb"charset\s*=\s*.?utf-8", re.IGNORECASE)
_BOUNDARY = re.compile(rb"""\bboundary\s*=\s*(?:"([^"]+)"|([^\s;]+))""", re.IGNORECASE)


class Replacement(NamedTuple):
    content_type: str
    body: bytes
    was_cut_short: bool = False


def relabel(path: Path) -> Replacement | None:
    """What to load in place of a file, if it will not do as it is.

    Chromium shows a file without .html as plain text, and misreads UTF-8 that is not declared.
    """
    is_archive = path.suffix.lower() in ARCHIVES
    if (path.suffix.lower() in SELF_DESCRIBING and not is_archive) or not path.is_file():
        return None
    try:
        original = path.read_bytes()
    except OSError:
        return None
    if is_archive:
        return _mend_archive(original)
    if not looks_like_html(original[:65536]):
        return None
    if not original.isascii() and not _DECLARES_UTF8.search(original[:1024]):
        with suppress(UnicodeDecodeError):
            original.decode()
            return Replacement("text/html; charset=utf-8", original)
    return None if path.suffix.lower() in (".html", ".htm") else Replacement("text/html", original)


def _mend_archive(original: bytes) -> Replacement | None:
    """Chromium shows an empty page for MHTML with bare line feeds, or without its last line."""
    body = original.removeprefix(b"\xef\xbb\xbf")
    if not body.partition(b"\n")[0].endswith(b"\r"):
        body = re.sub(rb"\r?\n", b"\r\n", body)
    found = _BOUNDARY.search(body.partition(b"\r\n\r\n")[0])
    boundary = b"--" + (found[1] or found[2]) if found else b""
    is_cut_short = bool(boundary) and boundary + b"--" not in body
    if is_cut_short:
        before, _, last = body.rpartition(boundary)
        # Half of a header or of a picture would spoil the whole; half of a text is still text.
        head, blank_line, _ = last.partition(b"\r\n\r\n")
        is_usable = blank_line and b"base64" not in head.lower()
        body = (body + b"\r\n" if is_usable else before) + boundary + b"--\r\n"
    return None if body == original else Replacement("multipart/related", body, is_cut_short)
