"""Reading sitemaps: XML, indexes of them, feeds, plain lists and gzip."""

import io
import re
import zlib
from contextlib import suppress
from typing import Any

from core.jobs.crawl.model import Link, Via
from core.net.urls import WEB, resolve

MAX_SITEMAP_BYTES = 50 * 2**20  # the protocol's own limit

_GZIP = b"\x1f\x8b"
# After a bare ampersand, lxml's recovery would drop the correct ones too.
_BARE_AMPERSAND = re.compile(
    rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#\w+;|(?:amp|[lg]t|quot|apos);)", re.S
)
_KINDS: dict[str, Via] = {"url": "listed", "sitemap": "sitemap", "image": "resource"}


def unpack(body: bytes) -> bytes:
    """The body without gzip. It is one byte over the limit if there is more than that."""
    if not body.startswith(_GZIP):
        return body
    try:
        return zlib.decompressobj(wbits=31).decompress(body, MAX_SITEMAP_BYTES + 1)
    except zlib.error:
        return b""


def read_sitemap(url: str, body: bytes, with_feeds: bool = False) -> list[Link]:
    """What a sitemap names, as far as it can be read; nothing if it is not a sitemap."""
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not body.startswith((b"<", b"\xff\xfe", b"\xfe\xff")):
        lines = (line.strip() for line in body.decode(errors="replace").splitlines())
        return [Link(resolve(url, line), "listed") for line in lines if line.startswith(WEB)]
    links = []
    if body.startswith(b"<"):
        body = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", body)
    from lxml import etree  # late: most crawls meet no XML

    events = etree.iterparse(io.BytesIO(body), recover=True, resolve_entities=False)
    with suppress(etree.XMLSyntaxError):
        for _, element in events:
            if (parent := element.getparent()) is None:
                break
            via = _KINDS.get(_name(parent)) if _name(element) == "loc" else None
            address = element.text
            if with_feeds and _name(element) == "link" and _name(parent) in ("item", "entry"):
                via = "listed" if element.get("rel", "alternate") == "alternate" else None
                address = element.get("href", address)
            if via and address and (target := resolve(url, address)):
                links.append(Link(target, via))
            if element.getprevious() is not None:  # read already: the tree stays small
                del parent[0]
    return links


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
