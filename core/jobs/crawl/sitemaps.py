"""Reading sitemaps: XML, indexes of them, plain lists and gzip."""

import io
import zlib
from contextlib import suppress

from lxml import etree

from core.jobs.crawl.model import Link, Via
from core.net.urls import WEB, resolve

MAX_SITEMAP_BYTES = 50 * 2**20  # the protocol's own limit

_GZIP = b"\x1f\x8b"
_KINDS: dict[str, Via] = {"url": "listed", "sitemap": "sitemap", "image": "resource"}


def unpack(body: bytes) -> bytes:
    """The body without gzip. It is one byte over the limit if there is more than that."""
    if not body.startswith(_GZIP):
        return body
    try:
        return zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES + 1)
    except zlib.error:
        return b""


def read_sitemap(url: str, body: bytes) -> list[Link]:
    """What a sitemap names, as far as it can be read; nothing if it is not a sitemap."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith(b"http"):
        lines = (line.strip() for line in body.decode(errors="replace").splitlines())
        return [Link(resolve(url, line), "listed") for line in lines if line.startswith(WEB)]
    links = []
    events = etree.iterparse(io.BytesIO(body), recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            if (parent := element.getparent()) is None:
                break
            via = _KINDS.get(_name(parent)) if _name(element) == "loc" else None
            if via and element.text and (target := resolve(url, element.text)):
                links.append(Link(target, via))
            if element.getprevious() is not None:  # read already: the tree stays small
                del parent[0]
    return links


def _name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]
