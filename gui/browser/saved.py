"""What Chromium must be told about a saved page, which has lost its HTTP headers."""

import re
from contextlib import suppress
from pathlib import Path

from core.page.source import SELF_DESCRIBING, looks_like_html

# Chromium acts on this hint without asking any request filter. guards.js mutes it for scripts.
_PRECONNECT = re.compile(rb"""(\brel\s*=\s*(?:["']|&quot;)?[\w\s-]{0,60}?)preconnect""", re.I)
_DECLARES_UTF8 = re.compile(rb"charset\s*=\s*.?utf-8", re.IGNORECASE)


def relabel(path: Path) -> tuple[str, bytes] | None:
    """The content type and bytes to load in place of a file, if it will not do as it is.

    Chromium shows a file without .html as plain text, and misreads UTF-8 that is not declared.
    """
    if path.suffix.lower() in SELF_DESCRIBING or not path.is_file():
        return None
    try:
        original = path.read_bytes()
    except OSError:
        return None
    if not looks_like_html(original[:65536]):
        return None
    has_hints = b"preconnect" in original.lower()
    body = _PRECONNECT.sub(rb"\1offline", original) if has_hints else original
    if not body.isascii() and not _DECLARES_UTF8.search(body[:1024]):
        with suppress(UnicodeDecodeError):
            body.decode()
            return "text/html; charset=utf-8", body
    is_fine = body == original and path.suffix.lower() in (".html", ".htm")
    return None if is_fine else ("text/html", body)
