"""Finding the links in HTML and in style sheets, as a server sends them."""

import re
from collections.abc import Mapping
from html import unescape

from w3lib.encoding import html_encoding, html_to_unicode

from core.jobs.crawl.addresses import (
    ANCHORS,
    RESOURCES,
    Addresses,
    find_handler,
    refresh_address,
    shorten,
)
from core.jobs.crawl.handlers import Control, Scripts, is_address
from core.jobs.crawl.markup import START_TAG, TOKEN, parse_attributes, read_label
from core.jobs.crawl.model import Document
from core.net.urls import resolve

_CHARSET = re.compile(rb'@charset "([\w-]+)";')
_NAMES_SOMETHING = re.compile(r"(?i)\b(?:id|onclick|background|data-href)\s*=|url\(")
_STRUCTURAL = {"template", "svg", "select", "option", "base", "h1", "iframe", "script", "style"}
_STRUCTURAL |= {"title", "/template", "/svg", "/select"}
_MOST_NESTED = 100  # documents within attributes of one page


def read_html(
    url: str,
    content_type: str,
    body: bytes,
    refresh: str = "",
    robots_tag: str = "",
    heeds_nofollow: bool = False,
) -> Document:
    """`refresh` and `robots_tag` are headers."""
    encoding = html_encoding(content_type, body, url=url)
    is_usual = encoding == "utf-8"
    html = body.decode(errors="replace") if is_usual else html_to_unicode(content_type, body)[1]
    page = _Reader(html, heeds_nofollow)
    page.found.add(refresh_address(refresh), "link")
    page.found.add_robots_rule(robots_tag)
    links, readers = [], [(page, base := page.resolve_base(url))]
    for reader, around in readers:
        links += reader.found.resolve_all(around, encoding)
        for markup in reader.inner_documents[: _MOST_NESTED - len(readers)]:
            readers.append((inner := _Reader(markup, heeds_nofollow), inner.resolve_base(around)))
    return Document(
        links,
        page.title,
        page.scripted,
        page.heading,
        page.found.canonical and resolve(base, page.found.canonical, encoding),
        page.found.ids,
        page.found.resolve_fragments(base, encoding),
        html,
    )


def read_css(url: str, content_type: str, body: bytes) -> Document:
    if "charset" not in content_type.lower() and (declared := _CHARSET.match(body)):
        name = declared[1].decode()
        content_type += "" if name.lower().startswith("utf") else f"; charset={name}"
    found = Addresses()
    found.add_style(html_to_unicode(content_type, body)[1])
    return Document(found.resolve_all(url))


class _Reader:
    """One pass over a page's markup."""

    def __init__(self, html: str, heeds_nofollow: bool) -> None:
        self.found = Addresses(heeds_nofollow)
        self.title = self.heading = self._base = ""
        self.scripted = self._is_in_jump_menu = False
        self.inner_documents: list[str] = []
        self._html = html
        self._templates: list[bool] = []  # for each open one, whether it is inert
        self._drawings = 0  # that are open
        self._scripts: list[str] = []
        self._controls: list[Control] = []
        self._read()
        self._read_controls()

    def resolve_base(self, url: str) -> str:
        return base if self._base and "://" in (base := resolve(url, self._base)) else url

    def _read(self) -> None:
        found, html, is_inert = self.found, self._html, False
        for token in TOKEN.finditer(html):
            if (kind := token.lastgroup) in ("attributes", "content"):
                self._read_tag(token["name"].lower(), token, is_inert)
                is_inert = True in self._templates
            elif is_inert or kind is None:
                continue
            elif kind == "id":
                found.ids.add(token["id"])
            else:
                address, fragment = token.group("href", "fragment")
                if fragment:
                    found.fragments[address].add(fragment)
                if address and address not in found.settled:
                    label = read_label(html, token.end(), "a")
                    if label.strip() and not address.startswith("javascript:"):
                        found.add_link(address, {}, label)
                    else:
                        self._read_element("a", parse_attributes(token[0][2:-1]), token)

    def _read_tag(self, name: str, token: re.Match[str], is_inert: bool) -> None:
        text = token["attributes"]
        if name == "template":
            self._templates.append("shadowroot" not in text.lower())
        elif name == "/template":
            del self._templates[-1:]
        elif not is_inert and (
            name in _STRUCTURAL
            or name in ANCHORS
            or name in RESOURCES
            or _NAMES_SOMETHING.search(text)
        ):
            self._read_element(name, parse_attributes(text), token)

    def _read_element(self, name: str, attributes: Mapping[str, str], token: re.Match[str]) -> None:
        self.found.add_element(name, attributes)
        if (code := find_handler(attributes)) or "data-href" in attributes:
            self._controls.append(Control(code, attributes, self._label(name, token)))
        match name:
            case "a" | "area" if href := attributes.get("href") or attributes.get("xlink:href"):
                is_known = href.partition("#")[0] in self.found.settled
                self.found.add_anchor(
                    href, attributes, "" if is_known else self._label(name, token)
                )
            case "script":
                self.scripted = True
                self._scripts.append(token["content"] or "")
            case "style":
                self.found.add_style(token["content"] or "")
            case "title" if not (self.title or self._drawings):
                self.title = shorten(unescape(token["content"] or ""))
            case "h1" if not self.heading:
                self.heading = shorten(self._label(name, token))
            case "base":
                self._base = self._base or attributes.get("href", "")
            case "iframe" if "srcdoc" in attributes:
                self.inner_documents.append(attributes["srcdoc"])
            case "svg" | "/svg" if not token[0].endswith("/>"):
                self._drawings = max(self._drawings + (1 if name == "svg" else -1), 0)
            case "select" | "/select":
                self._is_in_jump_menu = "location" in attributes.get("onchange", "")
            case "option" if self._is_in_jump_menu and is_address(attributes.get("value", "")):
                self.found.add_link(attributes["value"], {}, self._label(name, token))

    def _read_controls(self) -> None:
        scripts = Scripts(self._scripts if self._controls or self._has_listeners() else [])
        for tag in START_TAG.finditer(self._html) if scripts.listeners else ():
            attributes = parse_attributes(tag["attributes"])
            classes = (f".{name}" for name in attributes.get("class", "").split())
            for code in filter(
                None, map(scripts.listeners.get, (attributes.get("id", ""), *classes))
            ):
                self._controls.append(Control(code, attributes, self._label(tag["name"], tag)))
        for control in self._controls:
            self.found.add_control(control, scripts)

    def _has_listeners(self) -> bool:
        return any("click" in script for script in self._scripts)

    def _label(self, name: str, token: re.Match[str]) -> str:
        is_empty = name in ("area", "input", "img")
        return "" if is_empty else read_label(self._html, token.end(), name)
