"""What a page declares about itself in meta tags, microdata, RDFa and JSON-LD."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.index import index_of, per_page
from core.semantics.items import Item, json_items, marked_items
from core.semantics.lexicon import essence
from core.table.values import kind_of
from core.text.page_text import PageText

_TITLE_PARTS = re.compile(r"\s[-|–—·•»:]+\s|:\s|\s?\|\s?")
_ONE_THING = re.compile(r"Product|Recipe|JobPosting|\w*Article|BlogPosting")
_ENOUGH_TEXT = 100  # characters; a declared description is often cut short
_MOST_VALUES = 2000  # of one block of JSON-LD


class Declaration(NamedTuple):
    source: str  # as recipes store it: "meta og:title", "itemprop price", "json-ld Offer.price"
    value: str
    node: Node


class Metadata:
    """Each list is in the order of the page."""

    def __init__(self, page_text: PageText) -> None:
        self._page_text, self._nodes = page_text, page_text.page.nodes
        self.title_start = _TITLE_PARTS.split(page_text.page.title)[0]  # before the site's name

    @cached_property
    def meta(self) -> list[Declaration]:
        return [
            Declaration(f"meta {name.lower()}", node.attrs.get("content", ""), node)
            for node in self._tagged("meta")
            if (name := node.attrs.get("property") or node.attrs.get("name"))
        ]

    @cached_property
    def microdata(self) -> list[Declaration]:
        text = self._page_text.text
        return [
            Declaration(f"itemprop {name}", node.attrs.get("content") or text(node), node)
            for node in self._nodes
            if (name := node.attrs.get("itemprop"))
        ]

    @cached_property
    def json_ld(self) -> list[Declaration]:
        return [
            Declaration(f"json-ld {name}", value, script)
            for script, data in self._json_blocks
            for name, value in _flatten(data)
        ]

    @cached_property
    def items(self) -> list[Item]:
        """The things that it tells of, in any syntax, without those that are part of another."""
        in_json = (item for script, data in self._json_blocks for item in json_items(data, script))
        return [*in_json, *marked_items(self._page_text)]

    def tag(self, name: str) -> Declaration | None:
        """The first meta tag of that name that says anything."""
        return self._meta_by_source.get(f"meta {name}")

    def content(self, name: str) -> str:
        return found.value if (found := self.tag(name)) else ""

    @cached_property
    def is_about_one_thing(self) -> bool:
        """By its own account, which many a list page gets wrong."""
        kinds = (each.value for each in self.meta if each.source == "meta og:type")
        types = (each.value for each in self.json_ld if each.source.endswith(".@type"))
        things = sum(bool(_ONE_THING.fullmatch(name)) for name in types)
        return things == 1 or any(kind.startswith(("article", "product")) for kind in kinds)

    @cached_property
    def _meta_by_source(self) -> dict[str, Declaration]:
        return {each.source: each for each in reversed(self.meta) if each.value.strip()}

    @cached_property
    def _json_blocks(self) -> list[tuple[Node, object]]:
        blocks = []
        for script in self._tagged("script"):
            if "ld+json" in script.attrs.get("type", ""):
                source = "".join(self._nodes[i].text for i in script.children)
                with suppress(ValueError, RecursionError):
                    blocks.append((script, json.loads(source, strict=False)))
        return blocks

    def _tagged(self, tag: str) -> list[Node]:
        return [self._nodes[i] for i in index_of(self._page_text).by_tag.get(tag, ())]


metadata_of = per_page(Metadata)


def _flatten(data: object) -> Iterator[tuple[str, str]]:
    """Each value of a JSON-LD block, under a name such as "Offer.price"."""
    pending = [("", data)]
    for _ in range(_MOST_VALUES):
        if not pending:
            return
        name, value = pending.pop()
        if isinstance(value, dict):
            owner = kind if isinstance(kind := value.get("@type"), str) else name
            pending += [(f"{owner}.{key}", item) for key, item in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(name, item) for item in reversed(value)]
        elif isinstance(value, str | int | float):
            yield name, html.unescape(str(value))


def value_key(text: str) -> str:
    """Data has 1299.5 where people read $1,299.50."""
    number = re.search(r"\d[\d.,' ]*\d|\d", text[:30])
    if number and kind_of(text) in ("price", "number"):
        return re.sub(r"[.,]00?$|(?<=[.,]\d)0$|\D", "", number[0])
    return essence(text[:_ENOUGH_TEXT])
