"""Finding the links in HTML, in rendered pages and in style sheets."""

import re
from collections.abc import Callable

from lxml import etree
from w3lib.encoding import html_encoding, html_to_unicode

from core.jobs.crawl.model import Document, Link, Via
from core.net.urls import resolve, resolver
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.actions import Action, find_link_action

MAX_TEXT = 200  # characters kept of a title or a link's text

Attributes = Callable[[str], str | None]

_ANCHORS = ("a", "area")
_RESOURCES = {
    "img": ("src", "srcset"),
    "source": ("src", "srcset"),
    "script": ("src",),
    "iframe": ("src",),
    "frame": ("src",),
    "embed": ("src",),
    "object": ("data",),
    "video": ("src", "poster"),
    "audio": ("src",),
    "track": ("src",),
    "input": ("src",),
    "image": ("href", "xlink:href"),
    "use": ("href", "xlink:href"),
    "body": ("background",),
    "link": ("href", "imagesrcset"),
    "meta": (),
}
_OTHER_TAGS = (*_RESOURCES, "style", "base", "title")
_CONTAINER = re.compile(
    rf"<(?!(?:{'|'.join(_ANCHORS + _OTHER_TAGS)}|textarea)\b)[a-z][\w:-]*".encode(), re.IGNORECASE
)
_STYLES = etree.XPath("descendant-or-self::*/@style", smart_strings=False)
_RANKS: tuple[Via, ...] = (
    "form",
    "link",
    "action",
)  # of two links to one address, the later counts
_HINTS = {"preconnect", "dns-prefetch", "pingback", "profile", "edituri"}  # nothing to GET there
_LOADED = re.compile("stylesheet|icon|preload|manifest")
_REFRESH = re.compile(r"""\s*[\d.]+[\s;,]+(?:url\s*=\s*)?(?:'([^']*)|"([^"]*)|(.+))""", re.I)
_SRCSET = re.compile(r"([^\s,](?:\S*[^\s,])?)(?:,|\s[^,]*|$)")
_CSS_STRING = r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')"""
_CSS = re.compile(
    rf"""/\*.*?(?:\*/|\Z) | @namespace[^;]*
    | (?P<wanted> \burl\(\s*+(?:{_CSS_STRING}|((?:[^\s()"'\\]|\\.)*+)\s*\))
                | (?:@import|image-set\(|(?<=\dx),)\s*+{_CSS_STRING} )
    | {_CSS_STRING}""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_CSS_ESCAPE = re.compile(r"\\(?:(0{0,2}[0-9a-c]?[0-9a-f]{1,3})\s?|(.))", re.IGNORECASE)


class _Addresses:
    """The addresses of one document. Most repeat, so they are merged before they are resolved."""

    def __init__(self) -> None:
        self.anchors: dict[str, tuple[Via, str]] = {}
        self.settled: set[str] = set()  # of which another anchor can tell nothing new
        self.others: dict[str, tuple[Via, str]] = {}
        self.base = ""
        self.title = ""
        self.scripted = False
        self.inner_documents: list[str] = []

    def anchor(self, address: str, attributes: dict[str, str], text: str) -> None:
        get = attributes.get
        text = _shorten(text) or _shorten(get("aria-label") or get("title") or get("alt") or "")
        action = find_link_action(address, text, attributes.items())
        via: Via = "form" if action is Action.METHOD else "action" if action else "link"
        if known := self.anchors.get(address):
            via = max(via, known[0], key=_RANKS.index)
        self.anchors[address] = (via, text)
        if text and via != "form":
            self.settled.add(address)

    def element(self, tag: str, get: Attributes) -> None:
        via: Via = "resource"
        if tag == "meta" and (get("http-equiv") or "").lower() == "refresh":
            self.add(refresh_address(get("content") or ""), "link")
        elif tag == "link" and not _LOADED.search(relation := (get("rel") or "").lower()):
            if relation in _HINTS:
                return
            via = "link"
        for name in _RESOURCES[tag]:
            if value := get(name):
                for address in _SRCSET.findall(value) if name.endswith("srcset") else [value]:
                    self.add(address, via, _shorten(get("alt") or "") if tag == "img" else "")

    def style(self, css: str) -> None:
        for found in _CSS.finditer(css):
            if found["wanted"]:
                address = next(filter(None, found.groups()[1:]), "")
                self.add(_CSS_ESCAPE.sub(_unescape, address), "resource")

    def add(self, address: str, via: Via, text: str = "") -> None:
        if address.lstrip()[:1] not in "#":
            self.others[address] = (via, text)

    def resolve_all(self, base: str, encoding: str = "utf-8", routes: bool = False) -> list[Link]:
        resolve = resolver(base, encoding, routes)
        return [
            Link(url, via, text)
            for address, (via, text) in (*self.anchors.items(), *self.others.items())
            if (url := resolve(address))
        ]


def read_html(url: str, content_type: str, body: bytes) -> Document:
    encoding = html_encoding(content_type, body, url=url)
    page = _find_in(
        body if encoding == "utf-8" else html_to_unicode(content_type, body)[1].encode()
    )
    links, pending = [], [(page, url)]
    while pending:
        found, base = pending.pop()
        if found.base and "://" in (declared := resolve(base, found.base)):
            base = declared
        links += found.resolve_all(base, encoding)
        pending += [(_find_in(markup.encode()), base) for markup in found.inner_documents]
    return Document(links, page.title, page.scripted)


def read_css(url: str, content_type: str, body: bytes) -> Document:
    found = _Addresses()
    found.style(html_to_unicode(content_type, body)[1])
    return Document(found.resolve_all(url))


def read_snapshot(snapshot: Snapshot) -> Document:
    """The links as they are once scripts have run, in all frames and shadow roots."""
    found = [_Addresses() for _ in snapshot.frames]
    for node in snapshot.nodes:
        _note_node(found[node.frame], snapshot, node)
    links = [
        link
        for frame, addresses in zip(snapshot.frames, found, strict=True)
        for link in addresses.resolve_all(frame.base_url, routes=True)
    ]
    return Document(links, _shorten(snapshot.title))


def links_at(snapshot: Snapshot, node: Node) -> list[str]:
    """The URLs that one element names."""
    _note_node(found := _Addresses(), snapshot, node)
    base = snapshot.frames[node.frame].base_url
    return [link.url for link in found.resolve_all(base, routes=True)]


def refresh_address(instruction: str) -> str:
    """The address in a Refresh header or meta element, such as "5; url=next.html"."""
    found = _REFRESH.match(instruction)
    return next(filter(None, found.groups()), "") if found else ""


def _find_in(markup: bytes) -> _Addresses:
    found = _Addresses()
    for top in _parse(markup):
        for anchor in top.iter(_ANCHORS):
            address = (anchor.get(b"href") or anchor.get(b"xlink:href") or "").partition("#")[0]
            if address and address not in found.settled:
                found.anchor(address, dict(anchor.items()), _element_text(anchor))
        for element in top.iter(_OTHER_TAGS):
            _note(found, element)
        for style in _STYLES(top) if b"url(" in markup else ():
            found.style(style)
    return found


def _parse(markup: bytes) -> list[etree._Element]:
    """The root and what stands after </html>, which belongs to the page too."""
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, collect_ids=False)
    root = etree.fromstring(markup, parser)
    if parser.error_log.filter_from_fatals():
        # lxml gives up 2,048 levels deep, where unclosed tags soon lead. A <br> has no levels.
        root = etree.fromstring(_CONTAINER.sub(b"<br ", markup), parser)
    return [] if root is None else [root, *root.itersiblings("*")]


def _note(found: _Addresses, element: etree._Element) -> None:
    match tag := str(element.tag):
        case "style":
            found.style(element.text or "")
        case "base":
            found.base = found.base or element.get("href", "")
        case "title":
            if not found.title and next(element.iterancestors("svg"), None) is None:
                found.title = _shorten(element.text or "")
        case "iframe" if markup := element.get("srcdoc"):
            found.inner_documents.append(markup)
        case _:
            found.scripted |= tag == "script"
            found.element(tag, element.get)


def _note_node(found: _Addresses, snapshot: Snapshot, node: Node) -> None:
    if node.tag in _ANCHORS and (address := node.attrs.get("href")):
        if address not in found.settled:
            found.anchor(address, node.attrs, _node_text(snapshot, node))
    elif node.tag in _RESOURCES:
        found.element(node.tag, node.attrs.get)
    if style := node.attrs.get("style"):
        found.style(style)


def _element_text(anchor: etree._Element) -> str:
    if not len(anchor):
        return anchor.text or ""
    text = etree.tostring(anchor, method="text", encoding="unicode", with_tail=False)
    return text.strip() or next((image.get("alt", "") for image in anchor.iter("img")), "")


def _node_text(snapshot: Snapshot, anchor: Node) -> str:
    inside = snapshot.subtree(anchor)
    text = "".join(node.text for node in inside if node.tag == TEXT)
    return text.strip() or next((n.attrs.get("alt", "") for n in inside if n.tag == "img"), "")


def _shorten(text: str) -> str:
    return " ".join(text.split())[:MAX_TEXT]


def _unescape(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[2]
