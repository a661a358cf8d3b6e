"""Which bodies are worth reading, and the links in them. The content type decides."""

import re
from functools import partial

from core.jobs.crawl.fetch import Response
from core.jobs.crawl.links import read_css, read_html
from core.jobs.crawl.model import PAGE_TYPES, Document, Via
from core.jobs.crawl.readers import Readers
from core.jobs.crawl.sitemaps import MAX_SITEMAP_BYTES, read_sitemap, unpack

MAX_PAGE_BYTES = 20 * 2**20

_XML_TYPES = ("application/xml", "text/xml")
_MAX_UNTYPED_BYTES = 2 * 2**20
_MARKUP = re.compile(rb"\W*<(?:!doctype html|html|head|body|script|title|div|h1|p|a|!--)", re.I)


def body_limit_for(role: Via, content_type: str) -> int:
    if content_type in (*PAGE_TYPES, "text/css"):
        return MAX_PAGE_BYTES
    if role == "sitemap" or content_type in _XML_TYPES:
        return MAX_SITEMAP_BYTES
    return 0 if content_type else _MAX_UNTYPED_BYTES


async def read_links(
    url: str, role: Via, response: Response, readers: Readers, nofollow: bool = False
) -> Document:
    """The links in a body. The outcome learns of a type that was sniffed, or a limit met."""
    outcome, body = response.outcome, response.body
    if not outcome.type and _MARKUP.match(body):
        outcome.type = "text/html"
    if outcome.type == "text/css":
        return read_css(url, response.content_type, body)
    if outcome.type in PAGE_TYPES and not (role == "sitemap" and b"<loc>" in body):
        headers = response.refresh, response.robots_tag
        read = partial(read_html, url, response.content_type, body, *headers, nofollow)
        return await readers.read(len(body), read)
    if len(body := unpack(body)) > MAX_SITEMAP_BYTES:
        outcome.cut_short("read in part: larger than a sitemap may be")
    return Document(read_sitemap(url, body, with_feeds=role == "sitemap"))
