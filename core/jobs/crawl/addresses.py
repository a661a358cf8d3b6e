"""The addresses that one document names, and the places in it that others may name."""

import re
from collections import defaultdict
from collections.abc import Mapping

from core.jobs.crawl.handlers import Control, Scripts, is_address
from core.jobs.crawl.model import Link, Via
from core.net.urls import resolver
from core.semantics.actions import Action, find_link_action

MAX_TEXT = 200  # characters kept of a title or a link's text
ANCHORS = ("a", "area")
RESOURCES = {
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
    "link": ("href", "imagesrcset"),
    "meta": (),
} | dict.fromkeys(("body", "table", "thead", "tbody", "tr", "td", "th"), ("background",))

_RANKS: tuple[Via, ...] = ("form", "nofollow", "link", "action")  # of two links, the later counts
_CONTROL_ATTRIBUTES = ("on", "data-", "role", "aria-controls", "aria-expanded", "@", "x-", "v-")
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


class Addresses:
    """Most repeat, so they are merged before they are resolved."""

    def __init__(self, heeds_nofollow: bool = False) -> None:
        self.settled: set[str] = set()  # of which another link can tell nothing new
        self.fragments: defaultdict[str, set[str]] = defaultdict(set)  # by address
        self.ids: set[str] = set()
        self.canonical = ""
        self._heeds_nofollow, self._follows_none = heeds_nofollow, False
        self._links: dict[str, tuple[Via, str]] = {}
        self._others: dict[str, tuple[Via, str]] = {}

    def add_anchor(self, href: str, attributes: Mapping[str, str], text: str) -> None:
        address, _, fragment = href.strip().partition("#")
        # A script may use the fragment of a control for anything.
        if fragment and (address or not any(n.startswith(_CONTROL_ATTRIBUTES) for n in attributes)):
            self.fragments[address].add(fragment)
        if fragment.startswith(("/", "!")):  # a route, if scripts run
            address = href
        if address and address not in self.settled:
            self.add_link(address, attributes, text)

    def add_link(self, address: str, attributes: Mapping[str, str], text: str) -> None:
        get = attributes.get
        text = shorten(text) or shorten(get("aria-label") or get("title") or get("alt") or "")
        action = find_link_action(address, text, attributes.items())
        via: Via = "form" if action is Action.METHOD else "action" if action else "link"
        if self._heeds_nofollow and not action and "nofollow" in get("rel", "").lower():
            via = "nofollow"
        if known := self._links.get(address):
            via = max(via, known[0], key=_RANKS.index)
        self._links[address] = (via, text)
        if text and via in ("link", "action"):
            self.settled.add(address)

    def add_control(self, control: Control, scripts: Scripts) -> None:
        """What a click on it would open counts as a link, under the same rules on actions."""
        code, attributes, label = control
        label = label or attributes.get("value", "")
        found = list(scripts.find_addresses(code))
        if is_address(declared := attributes.get("data-href", "")):
            found.append((declared, code))
        for address, whole in found:
            self.add_anchor(address, {**attributes, "onclick": whole}, label)

    def add_element(self, tag: str, attributes: Mapping[str, str]) -> None:
        """Any element's id and style, and what it loads."""
        get = attributes.get
        if name := get("id"):
            self.ids.add(name)
        if tag == "a" and (name := get("name")):
            self.ids.add(name)
        if "(" in get("style", ""):
            self.add_style(attributes["style"])
        via: Via = "resource"
        if tag == "meta" and get("http-equiv", "").lower() == "refresh":
            self.add(refresh_address(get("content", "")), "link")
        elif tag == "meta" and get("name", "").lower() == "robots":
            self.add_robots_rule(get("content", ""))
        elif tag == "link" and not _LOADED.search(relation := get("rel", "").lower()):
            if relation and _HINTS.issuperset(relation.split()):
                return
            via = "link"
            self.canonical = get("href", "") if relation == "canonical" else self.canonical
        for name in RESOURCES.get(tag, ()):
            if value := get(name):
                for address in _SRCSET.findall(value) if name.endswith("srcset") else [value]:
                    self.add(address, via, shorten(get("alt", "")) if tag == "img" else "")

    def add_robots_rule(self, rule: str) -> None:
        is_ban = not {"nofollow", "none"}.isdisjoint(map(str.strip, rule.lower().split(",")))
        self._follows_none |= is_ban and self._heeds_nofollow

    def add_style(self, css: str) -> None:
        for found in _CSS.finditer(css):
            if found["wanted"]:
                address = next(filter(None, found.groups()[1:]), "")
                self.add(_CSS_ESCAPE.sub(_unescape, address), "resource")

    def add(self, address: str, via: Via, text: str = "") -> None:
        if address.lstrip()[:1] not in "#":
            self._others[address] = (via, text)

    def resolve_all(self, base: str, encoding: str = "utf-8", routes: bool = False) -> list[Link]:
        resolve = resolver(base, encoding, routes)
        return [
            Link(url, "nofollow" if self._follows_none and via == "link" else via, text)
            for address, (via, text) in (*self._links.items(), *self._others.items())
            if (url := resolve(address))
        ]

    def resolve_fragments(self, base: str, encoding: str = "utf-8") -> dict[str, set[str]]:
        resolve, by_url = resolver(base, encoding, False), defaultdict[str, set[str]](set)
        for address, names in self.fragments.items():
            by_url[resolve(address)] |= names
        return by_url


def find_handler(attributes: Mapping[str, str]) -> str:
    code, href = attributes.get("onclick", ""), attributes.get("href", "")
    return f"{code};{href}" if ":" in href and href.lstrip()[:11].lower() == "javascript:" else code


def refresh_address(instruction: str) -> str:
    """The address in a Refresh header or meta element, such as "5; url=next.html"."""
    found = _REFRESH.match(instruction)
    return next(filter(None, found.groups()), "") if found else ""


def shorten(text: str) -> str:
    return " ".join(text.split())[:MAX_TEXT]


def _unescape(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[2]
