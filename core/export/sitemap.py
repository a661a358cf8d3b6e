"""URLs as a sitemap or as a plain list."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote, urljoin

from core.files import replacing

FORMATS = {".txt": "URL list", ".xml": "Sitemap"}
MAX_URLS = 50_000  # in one sitemap, by its protocol
MAX_BYTES = 50_000_000
_MARKUP_BYTES = 25  # around one URL


def write_url_list(path: Path, urls: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(f"{url}\n".encode() for url in urls)


def write_sitemap(path: Path, urls: Sequence[str]) -> None:
    """A sitemap is for one host, and has limits. If several are needed, `path` is their index."""
    parts = list(_split(urls))
    if len(parts) <= 1:
        _write(path, "urlset", "url", urls)
        return
    addresses = []
    for number, some in enumerate(parts, 1):
        part = path.with_stem(f"{path.stem}-{number}")
        _write(part, "urlset", "url", some)
        addresses.append(urljoin(some[0], f"/{quote(part.name)}"))
    _write(path, "sitemapindex", "sitemap", addresses)


def _split(urls: Iterable[str]) -> Iterator[list[str]]:
    by_origin = defaultdict(list)
    for url in urls:
        by_origin[tuple(url.split("/", 3)[:3])].append(url)
    for own in by_origin.values():
        part, size = list[str](), 0
        for url in own:
            length = len(escape(url).encode()) + _MARKUP_BYTES
            if len(part) == MAX_URLS or size + length > MAX_BYTES:
                yield part
                part, size = [], 0
            part.append(url)
            size += length
        yield part


def _write(path: Path, root: str, item: str, urls: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.write(f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'.encode())
        stream.writelines(f"  <{item}><loc>{escape(u)}</loc></{item}>\n".encode() for u in urls)
        stream.write(f"</{root}>\n".encode())
