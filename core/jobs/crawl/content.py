"""Which bodies are worth reading, and the links in them. The content type decides."""

import re

from core.jobs.crawl.fetch import Answer
from core.jobs.crawl.links import Document, read_css, read_html, refresh_address
from core.jobs.crawl.model import PAGE_TYPES, Link, Via
from core.jobs.crawl.sitemaps import MAX_SITEMAP_BYTES, read_sitemap, unpacked
from core.net.urls import resolve

MAX_PAGE_BYTES = 20 * 2**20

_XML_TYPES = ("application/xml", "text/xml")
_MAX_UNTYPED_BYTES = 2 * 2**20
_MARKUP = re.compile(rb"\W*<(?:!doctype html|html|head|body|script|title|div|h1|p|a|!--)", re.I)


def bytes_wanted(role: Via, content_type: str) -> int:
    if content_type in (*PAGE_TYPES, "text/css"):
        return MAX_PAGE_BYTES
    if role == "sitemap" or content_type in _XML_TYPES:
        return MAX_SITEMAP_BYTES
    return 0 if content_type else _MAX_UNTYPED_BYTES


def read_answer(url: str, role: Via, answer: Answer) -> Document:
    """The links in a body. The outcome learns of a type that was sniffed, or a limit met."""
    outcome, body = answer.outcome, answer.body
    if not outcome.type and _MARKUP.match(body):
        outcome.type = "text/html"
    if outcome.type == "text/css":
        return read_css(url, answer.content_type, body)
    if outcome.type in PAGE_TYPES and not (role == "sitemap" and b"<loc>" in body):
        document = read_html(url, answer.content_type, body)
        if (address := refresh_address(answer.refresh)) and (target := resolve(url, address)):
            document.links.append(Link(target, "link"))
        return document
    if len(body := unpacked(body)) > MAX_SITEMAP_BYTES:
        outcome.bounded, outcome.reason = True, "read in part: larger than a sitemap may be"
    return Document(read_sitemap(url, body))
