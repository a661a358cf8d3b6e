"""Soft 404s: a page for what does not exist, sent as if all were well."""

import asyncio
import logging
import os
import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from core.jobs.crawl.model import Document, Entry
from core.net.urls import origin_of, path_of
from core.semantics.notices import Notice, read_error_heading, read_notice

_MOST_PROBES = 20  # one for each folder at the top of the site
_SHORT = 200  # characters of main text
_FRONT_PAGE = re.compile(r"(?i)(?:index|default|home|start|main)(?:\.\w+)?|[a-z]{2}(?:[-_]\w\w)?|")
_TOPIC = re.compile(r"(?i)(?<!\d)4(?:04|10)(?!\d)|error|not.?found|missing")
_FILE = re.compile(r"(?i)\.(?:css|m?js|png|jpe?g|gif|svg|webp|avif|ico|woff2?|pdf|zip)$")
_CHANGING = re.compile(r"\d{4}|\d:\d\d|\d\.\d\d\d")
_TITLE_PARTS = re.compile(r" [-–—|·:»]+ ")
log = logging.getLogger(__name__)

# Follows a URL's redirects to a page, if the crawl may: that page's URL, and what it holds.
OpenPage = Callable[[str, bool], Awaitable[tuple[str, Document] | None]]


class _Missing(NamedTuple):
    """What a folder answers for a name that cannot exist."""

    redirect: str
    document: Document
    lines: list[str]  # without those that repeat the name


class SoftErrors:
    def __init__(self, open_page: OpenPage) -> None:
        self._open_page = open_page
        self._probes: dict[str, asyncio.Task[_Missing | None]] = {}

    async def find_substitute(self, entry: Entry, redirect: str, document: Document) -> str:
        """How the answer equals that for an address that was made up; "" if it does not."""
        page = entry.url.partition("?")[0]
        name = unquote(page.rstrip("/").rpartition("/")[2]) if path_of(page) != "/" else ""
        if not (missing := await self._probe_near(page, entry.trusted)):
            return ""
        if redirect:
            is_same = redirect.partition("?")[0] == missing.redirect
            is_alias = _FRONT_PAGE.fullmatch(name) or missing.redirect in (page, f"{page}/")
            return "it redirects where unknown addresses do" * (is_same and not is_alias)
        if entry.role == "resource" and _FILE.search(name):
            return "the server sends a web page in place of the file"
        if document.title != missing.document.title or page == missing.redirect:
            return ""
        lines = _read_steady_lines(document, name)
        is_shell = document.scripted and len("".join(lines)) < _SHORT  # scripts will fill it
        is_original = (
            _FRONT_PAGE.fullmatch(name)
            or page == missing.document.canonical
            or self._probes.get(page.rstrip("/") + "/")
        )
        if any(_says_missing(line) and line in missing.lines for line in lines) or (
            lines and lines == missing.lines and not (is_shell or is_original)
        ):
            return "the server sends the same page for any unknown address"
        return ""

    async def _probe_near(self, page: str, trusted: bool) -> _Missing | None:
        top, slash, _ = path_of(page)[1:].partition("/")
        folder = f"{origin_of(page)}/{top}/" if slash else f"{origin_of(page)}/"
        if folder not in self._probes and len(self._probes) >= _MOST_PROBES:
            folder = f"{origin_of(page)}/"
        if folder not in self._probes:
            self._probes[folder] = asyncio.create_task(self._probe(folder, trusted))
        return await self._probes[folder]

    async def _probe(self, folder: str, trusted: bool) -> _Missing | None:
        name = f"pagelens-probe-{os.urandom(4).hex()}"
        if not (found := await self._open_page(folder + name, trusted)):
            return None
        url, document = found
        is_made_to_order = name[-8:] in document.title + document.heading
        is_login = document.markup and document.markup.asks_for_password
        if (is_made_to_order or is_login) and not find_notice("", document):
            return None  # such as the page of a tag, or a login
        log.info("%s answers with a page for an address that does not exist", folder)
        redirect = "" if name in url.partition("?")[0] else url.partition("?")[0]
        return _Missing(redirect, document, _read_steady_lines(document, name))


def find_notice(url: str, document: Document) -> str:
    """The words with which a page says that it is missing, unless that is its topic."""
    title = _TITLE_PARTS.split(document.title)
    found = next(filter(_is_error_heading, (document.heading, title[0], title[-1])), "")
    is_named = document.heading and document.heading in document.title
    if not (found or is_named) and document.markup and not document.markup.has_prose:
        lines = document.read_source_lines(is_main=True)
        if len("".join(lines)) <= _SHORT:
            found = next(filter(_says_missing, lines[:3]), "")
    return found if found and not is_topic(url, found) else ""


def is_topic(url: str, notice: str) -> bool:
    """Whether the address is that of a page about such errors, or of one with this very name."""
    address = unquote(url.partition("://")[2].partition("/")[2]).lower()
    words = re.findall(r"\w+", notice.lower())
    return bool(_TOPIC.search(address)) or all(word in address for word in words)


@lru_cache(maxsize=100)  # a title mostly repeats the heading, and the site's name
def _is_error_heading(text: str) -> bool:
    return read_error_heading(text) is Notice.NOT_FOUND


def _says_missing(line: str) -> bool:
    return read_notice(line) is Notice.NOT_FOUND


def _read_steady_lines(document: Document, name: str) -> list[str]:
    lines = document.read_source_lines(is_main=True)
    return [line for line in lines if f"/{name}" not in line and not _CHANGING.search(line)]
