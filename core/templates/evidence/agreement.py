"""The values that a page declares about itself: its title, meta tags, microdata and JSON-LD."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator

from core.page.snapshot import Node
from core.table.values import kind_of
from core.templates.evidence.words import essence
from core.templates.matching.elements import Elements
from core.templates.syntax.ast import ANY_TAG

TITLE = "title"
_TITLE_PARTS = re.compile(r"\s[-|–—·•»:]+\s|:\s|\s?\|\s?")
_ENOUGH_TEXT = 100  # characters; a declared description is often cut short
_MOST_VALUES = 2000  # of one block of JSON-LD


class Declared:
    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self._sources: dict[str, list[str]] = defaultdict(list)  # by value
        self._title = f" {essence(elements.page.title)} "
        self._title_words = set(self._title.split())
        self.names: set[str] = set()
        self.subjects: set[str] = set()  # what the page is about, as it is written
        for source, value in self._all():
            # A source that recurs belongs to a list, and only its first value is the page's own.
            if source not in self.names and (key := _key(value)):
                self.names.add(source)
                self._sources[key].append(source)
                self.subjects.update([value] if source in ("title start", "h1") else [])

    def agreeing(self, text: str) -> tuple[str, ...]:
        """The names of the sources that give this value."""
        key = _key(text)
        words = key.split()
        # A heading and the title are often worded a little differently.
        is_close = len(words) > 3 and len(self._title_words.intersection(words)) >= 0.8 * len(words)
        in_title = is_close or (len(key) > 2 and f" {key} " in self._title)
        return (*([TITLE] if in_title else []), *self._sources.get(key, ()))

    def _all(self) -> Iterator[tuple[str, str]]:
        elements, nodes = self._elements, self._elements.nodes
        if self._title.strip():
            self.names.add(TITLE)
            yield "title start", _TITLE_PARTS.split(elements.page.title)[0]
        for node in (nodes[i] for i in elements.tagged(ANY_TAG)):
            attrs = node.attrs
            if "itemprop" in attrs:
                value = attrs.get("content") or elements.page_text.text(node)
                yield f"itemprop {attrs['itemprop']}", value
            elif node.tag == "meta" and (name := attrs.get("property") or attrs.get("name")):
                yield f"meta {name.lower()}", attrs.get("content", "")
            elif node.tag == "script" and "ld+json" in attrs.get("type", ""):
                yield from _linked_data("".join(nodes[i].text for i in node.children))
            elif node.tag == "h1":
                yield "h1", elements.page_text.text(node)
            elif _is_breadcrumb(node):
                links = [inner for inner in elements.page.subtree(node) if inner.tag == "a"]
                texts = [text for link in links if (text := elements.page_text.text(link))]
                ancestors = [text for text in texts if f" {essence(text)} " not in self._title]
                yield from (("breadcrumb", text) for text in ancestors[-1:])


def _key(text: str) -> str:
    """Data has 1299.5 where people read $1,299.50."""
    number = re.search(r"\d[\d.,' ]*\d|\d", text[:30])
    if number and kind_of(text) in ("price", "number"):
        return re.sub(r"[.,]00?$|(?<=[.,]\d)0$|\D", "", number[0])
    return essence(text[:_ENOUGH_TEXT])


def _is_breadcrumb(node: Node) -> bool:
    attrs = node.attrs
    names = f"{attrs.get('class')} {attrs.get('id')} {attrs.get('aria-label')}"
    return node.tag != "body" and "breadcrumb" in names.lower()


def _linked_data(source: str) -> Iterator[tuple[str, str]]:
    """Each value under a name such as "json-ld Offer.price", in the order of the source."""
    try:
        pending: list[tuple[str, object]] = [("", json.loads(source, strict=False))]
    except (ValueError, RecursionError):
        return
    for _ in range(_MOST_VALUES):
        if not pending:
            return
        name, value = pending.pop()
        if isinstance(value, dict):
            kind = value.get("@type")
            owner = kind if isinstance(kind, str) else name
            pending += [(f"{owner}.{k}", v) for k, v in reversed(value.items()) if k != "@type"]
        elif isinstance(value, list):
            pending += [(name, item) for item in reversed(value)]
        elif isinstance(value, str | int | float):
            yield f"json-ld {name}", html.unescape(str(value))
