"""URLs as a sitemap or as a plain list."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote, urljoin

from core.files import replacing

FORMATS = {".txt": "URL list", ".xml": "Sitemap"}
MAX_URLS = 50_000  # in one sitemap, by its protocol


def write_url_list(path: Path, urls: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.writelines(f"{url}\n".encode() for url in urls)


def write_sitemap(path: Path, urls: Sequence[str]) -> None:
    """Too many URLs for one file go into numbered files beside it, and `path` is their index."""
    if len(urls) <= MAX_URLS:
        _write(path, "urlset", "url", urls)
        return
    parts = []
    for number, start in enumerate(range(0, len(urls), MAX_URLS), 1):
        part = path.with_stem(f"{path.stem}-{number}")
        _write(part, "urlset", "url", urls[start : start + MAX_URLS])
        parts.append(urljoin(urls[0], f"/{quote(part.name)}"))
    _write(path, "sitemapindex", "sitemap", parts)


def _write(path: Path, root: str, item: str, urls: Iterable[str]) -> None:
    with replacing(path) as stream:
        stream.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        stream.write(f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'.encode())
        stream.writelines(f"  <{item}><loc>{escape(u)}</loc></{item}>\n".encode() for u in urls)
        stream.write(f"</{root}>\n".encode())
