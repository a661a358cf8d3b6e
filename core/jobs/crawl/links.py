"""Finding the links in HTML and in style sheets, as a server sends them."""

import re

from lxml import etree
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
from core.jobs.crawl.markup import Markup, read_label
from core.jobs.crawl.model import Document
from core.net.urls import resolve

_CHARSET = re.compile(rb'@charset "([\w-]+)";')
_IDS = etree.XPath("descendant-or-self::*/@id", smart_strings=False)
_STYLES = etree.XPath("descendant-or-self::*/@style", smart_strings=False)
_CONTROLS = etree.XPath("descendant::*[@onclick or @data-href]")
_TAGS = (*RESOURCES, "style", "base", "title", "h1", "select")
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
    html = (
        body.decode(errors="replace")
        if encoding == "utf-8"
        else html_to_unicode(content_type, body)[1]
    )
    page = _Reader(html, heeds_nofollow)
    page.found.add(refresh_address(refresh), "link")
    page.found.add_robots_rule(robots_tag)
    links, readers = [], [(page, base := page.resolve_base(url))]
    for reader, around in readers:
        links += reader.found.resolve_all(around, encoding)
        for html in reader.inner_documents[: _MOST_NESTED - len(readers)]:
            readers.append((inner := _Reader(html, heeds_nofollow), inner.resolve_base(around)))
    return Document(
        links,
        page.title,
        page.scripted,
        page.heading,
        page.found.canonical and resolve(base, page.found.canonical, encoding),
        page.found.ids,
        page.found.resolve_fragments(base, encoding),
        page.markup,
    )


def read_css(url: str, content_type: str, body: bytes) -> Document:
    if "charset" not in content_type.lower() and (declared := _CHARSET.match(body)):
        name = declared[1].decode()
        content_type += "" if name.lower().startswith("utf") else f"; charset={name}"
    found = Addresses()
    found.add_style(html_to_unicode(content_type, body)[1])
    return Document(found.resolve_all(url))


class _Reader:
    """What one document names, without those in its attributes."""

    def __init__(self, html: str, heeds_nofollow: bool) -> None:
        self.markup = Markup(source := html.encode(errors="replace"))
        self.found = Addresses(heeds_nofollow)
        self.title = self.heading = self._base = ""
        self.scripted = False
        self.inner_documents: list[str] = []
        self._scripts: list[str] = []
        root = self.markup.root
        source = source.lower()  # a look at it saves most pages two walks of their tree
        has_controls = b"onclick" in source or b"data-href" in source
        self._controls: list[etree._Element] = _CONTROLS(root) if has_controls else []
        self.found.ids.update(filter(None, _IDS(root)))
        for anchor in root.iter(ANCHORS):
            self._read_anchor(anchor)
        for element in root.iter(_TAGS):
            self._read_element(element)
        for style in _STYLES(root) if b"url(" in source or b"image-set(" in source else ():
            self.found.add_style(style)
        self._read_controls()

    def resolve_base(self, url: str) -> str:
        return base if self._base and "://" in (base := resolve(url, self._base)) else url

    def _read_anchor(self, anchor: etree._Element) -> None:
        attributes = dict(anchor.items())
        if name := attributes.get("name"):
            self.found.ids.add(name)
        if href := attributes.get("href") or attributes.get("xlink:href"):
            is_known = href.partition("#")[0] in self.found.settled
            self.found.add_anchor(href, attributes, "" if is_known else read_label(anchor))
            if ":" in href and find_handler({"href": href}):
                self._controls.append(anchor)

    def _read_element(self, element: etree._Element) -> None:
        if attributes := dict(element.items()):
            self.found.add_element(str(element.tag), attributes)
        match element.tag:
            case "script":
                self.scripted = True
                self._scripts.append(element.text or "")
            case "style":
                self.found.add_style(element.text or "")
            case "title" if not self.title and next(element.iterancestors("svg"), None) is None:
                self.title = shorten(element.text or "")
            case "h1" if not self.heading:
                self.heading = shorten(read_label(element))
            case "base":
                self._base = self._base or attributes.get("href", "")
            case "iframe" if "srcdoc" in attributes:
                self.inner_documents.append(attributes["srcdoc"])
            case "select" if "location" in attributes.get("onchange", ""):  # a jump menu
                for option in element.iter("option"):
                    if is_address(address := option.get("value", "")):
                        self.found.add_link(address, {}, read_label(option))

    def _read_controls(self) -> None:
        has_listeners = any("click" in script for script in self._scripts)
        scripts = Scripts(self._scripts if self._controls or has_listeners else [])
        handlers = [(find_handler(dict(one.items())), one) for one in self._controls]
        for element in self.markup.root.iter("*") if scripts.listeners else ():
            classes = (f".{name}" for name in element.get("class", "").split())
            codes = map(scripts.listeners.get, (element.get("id", ""), *classes))
            handlers += [(code, element) for code in codes if code]
        for code, element in handlers:
            control = Control(code, dict(element.items()), read_label(element))
            self.found.add_control(control, scripts)
