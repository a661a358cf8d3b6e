"""From what a user types or drops to something that can be opened."""

import os
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote
from urllib.request import url2pathname

from ada_url import URL, check_url
from msgspec import Struct

from core.errors import PageError
from core.files import MAX_FILE_BYTES
from core.page.archive import SUFFIX
from core.page.passwords import Password, keep_password

ARCHIVES = (".mhtml", ".mht")
# Chromium knows these by their extension. Any other page is given to it as HTML.
SELF_DESCRIBING = (*ARCHIVES, ".xhtml", ".xht", ".svg", ".xml")
_FILE_ENDINGS = (*SELF_DESCRIBING, ".html", ".htm", ".toml", ".txt", ".json", ".pdf", SUFFIX)
_HOST = re.compile(r"(localhost|\[[\da-f:]+\]|[\w-]+(\.[\w-]+)+\.?|[\w-]+(?=:\d))(:\d+)?", re.I)
_USER_INFO = re.compile(  # also with a / or # that should have been escaped, or without a scheme
    r"\s*(?:(https?://)([^/?#]*|[^/?#:\[]*:[^\d/].*?)|(?!mailto:)()([\w.@-]{2,}:[^/\\\s]+))@", re.I
)
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]|con(in|out)\$) *(\.|$)", re.I)
_WITHOUT_TLS = re.compile(r"localhost\b|\[|[\d.]+(:|$)|.*:(?!443$)\d+$", re.I)


class Source(Struct, frozen=True):
    url: str
    path: Path | None = None

    @property
    def is_snapshot(self) -> bool:
        return self.path is not None and self.path.suffix.lower() == SUFFIX


def locate(text: str) -> Source:
    """A file if there is one of that name, else a web address.

    >>> locate("example.org/shop").url
    'https://example.org/shop'
    """
    text = take_password(strip_quotes(text))
    if text.lower().startswith("file:"):
        return Source(_normalise(text), _check_file(path_of(text)))
    if re.match(r"https?://", text, re.IGNORECASE):
        return Source(_normalise(text))
    if scheme := re.match(r"([a-z][a-z\d+.-]+)://|(javascript|data|about|mailto):", text, re.I):
        raise PageError(f"Pagelens opens web addresses and files, not {scheme[0]} addresses.")
    host = re.split("[/?#]", text)[0]
    is_host = _HOST.fullmatch(host) and not host.lower().endswith(_FILE_ENDINGS)
    if is_host and not is_file(text):
        return Source(_normalise(f"{'http' if _WITHOUT_TLS.match(host) else 'https'}://{text}"))
    path = _check_file(Path(os.path.expanduser(text)))  # noqa: PTH111 (pathlib raises on ~nobody)
    return Source(path.absolute().as_uri(), path)


def strip_quotes(text: str) -> str:
    """Explorer's "Copy as path" adds them."""
    text = text.strip()
    return text[1:-1] if re.fullmatch('"[^"]+"', text) and not is_file(text) else text


def take_password(text: str) -> str:
    """The address without its name and password, which are kept for when its host asks."""
    if "@" not in text or not (found := _USER_INFO.match(text)) or is_file(text):
        return text
    scheme, user_info = (part for part in found.groups() if part is not None)
    address = scheme + text[found.end() :]
    user, _, secret = user_info.partition(":")
    with suppress(PageError):  # whoever opens the address reports that
        if user_info and (source := locate(address)).path is None:
            keep_password(source.url, Password(unquote(user), unquote(secret)))
    return address


def is_file(text: str) -> bool:
    return os.path.isfile(text)  # noqa: PTH113 (pathlib raises on a very long URL)


def path_of(file_url: str) -> Path:
    url = URL(file_url)
    if url.hostname and os.name == "nt":  # a network share
        return Path(f"//{url.hostname}{unquote(url.pathname)}")
    return Path(url2pathname(url.pathname))


def stem_of(text: str) -> str:
    """A name for the results of a source, safe in any file system.

    >>> stem_of("pages/shop.html"), stem_of("https://example.org/")
    ('shop', 'example.org')
    """
    if text == "-":
        return "stdin"
    url = URL(text) if "://" in text and check_url(text) else None
    stem = (Path(unquote(url.pathname)).stem or url.hostname) if url else Path(text).stem
    stem = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", stem)[:60].strip(". ") or "page"
    return f"_{stem}" if os.name == "nt" and _DEVICE.match(stem) else stem


def looks_like_html(start: bytes) -> bool:
    text = start.replace(b"\0", b"") if start[:2] in (b"\xff\xfe", b"\xfe\xff") else start
    is_other = b"\0" in text[:1024] or text.lstrip().startswith((b"%PDF", b"{", b"["))
    return not is_other and re.search(rb"<[a-zA-Z!?]", text) is not None


def _normalise(url: str) -> str:
    try:
        return str(URL(url).href)
    except ValueError as error:
        raise PageError("This is not a valid address.") from error


def _check_file(path: Path) -> Path:
    try:
        if path.is_dir():  # Windows would call that a lack of permission
            raise PageError("This is a folder, not a page.")
        with path.open("rb") as stream:
            start = stream.read(65536)
        size = path.stat().st_size
    except FileNotFoundError as error:
        raise PageError("There is no such file.") from error
    except (OSError, ValueError) as error:
        raise PageError(f"Cannot read the file: {getattr(error, 'strerror', error)}.") from error
    if size > MAX_FILE_BYTES:
        raise PageError(f"The file is larger than the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if not start.strip():
        raise PageError("The file is empty.")
    if path.suffix.lower() not in (SUFFIX, *ARCHIVES) and not looks_like_html(start):
        raise PageError("The file is not an HTML page.")
    return path
