"""The things that a page declares, as JSON-LD and microdata both describe them."""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from core.page.snapshot import Node
from core.text.page_text import PageText

_PRODUCT = re.compile(r"(?:Individual)?Product(?:Group|Model)?|Car|Vehicle", re.IGNORECASE)
_ARTICLE = re.compile(r"\w*Article|\w*BlogPosting|Report")
_DEEPEST = 6
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_VALUE_ATTRIBUTES = {"link": "href", "img": "src", "time": "datetime", "data": "value"}


class Value(NamedTuple):
    text: str
    node: Node  # of JSON-LD, its script


@dataclass(eq=False)
class Item:
    type: str
    node: Node
    properties: dict[str, list[Value | Item]] = field(default_factory=dict)

    @property
    def is_product(self) -> bool:
        return bool(_PRODUCT.fullmatch(self.type)) or (
            self.type == "Book" and "offers" in self.properties
        )

    @property
    def is_article(self) -> bool:
        return bool(_ARTICLE.fullmatch(self.type))

    def values(self, path: str) -> list[Value]:
        """Those at a path such as "offers.price". A thing stands for its name or its address."""
        name, _, rest = path.partition(".")
        found = []
        for one in self.properties.get(name, ()):
            if isinstance(one, Item):
                found += one.values(rest) if rest else one.values("name") or one.values("url")
            elif not rest:
                found.append(one)
        return found

    def text(self, *paths: str) -> str:
        """The first value at any of the paths, or ""."""
        return next((value.text for path in paths for value in self.values(path)), "")

    def leaves(self, left_out: Collection[str]) -> Iterator[tuple[str, list[Value]]]:
        """Each property with its values. A part that has no name gives its own properties."""
        for name, parts in self.properties.items():
            if name in left_out:
                continue
            if values := self.values(name):
                yield name, values
            elif len(parts) == 1 and isinstance(parts[0], Item):
                yield from parts[0].leaves(left_out)

    def add(self, name: str, part: Value | Item) -> None:
        if isinstance(part, Item) or part.text:
            self.properties.setdefault(name, []).append(part)


def json_items(data: object, script: Node) -> list[Item]:
    tops = (part for part in _read_json(data, script, 0) if isinstance(part, Item))
    return [item for top in tops for item in _with_main_parts(top) if item.type]


def microdata_items(page_text: PageText) -> list[Item]:
    tops: list[Item] = []
    open_items: list[Item] = []
    for node in page_text.page.nodes:
        if "itemprop" not in node.attrs and "itemscope" not in node.attrs:
            continue
        while open_items and not open_items[-1].node.contains(node.id):
            open_items.pop()
        names = node.attrs.get("itemprop", "").split() if open_items else []
        is_item = "itemscope" in node.attrs and len(open_items) < _DEEPEST
        part = Item(_type(node.attrs.get("itemtype")), node) if is_item else None
        for name in names:
            open_items[-1].add(name, part or Value(_read_property(page_text, node), node))
        if part:
            open_items.append(part)
            tops += [] if names else [part]
    return [item for top in tops for item in _with_main_parts(top)]


def _with_main_parts(item: Item) -> list[Item]:
    parts = (part for name in ("@graph", "mainEntity") for part in item.properties.get(name, ()))
    return [item, *(part for part in parts if isinstance(part, Item))]


def _read_json(data: object, script: Node, depth: int) -> Iterator[Value | Item]:
    if depth > _DEEPEST or isinstance(data, bool):
        return
    if isinstance(data, list):
        for one in data:
            yield from _read_json(one, script, depth + 1)
    elif isinstance(data, dict):
        item = Item(_type(data.get("@type")), script)
        for name, value in data.items():
            if name == "@graph" or not name.startswith("@"):
                for part in _read_json(value, script, depth + 1):
                    item.add(name, part)
        yield item
    elif isinstance(data, str | int | float):
        yield Value(" ".join(_MARKUP.sub(" ", html.unescape(str(data))).split()), script)


def _read_property(page_text: PageText, node: Node) -> str:
    given = node.attrs.get("content") or node.attrs.get(_VALUE_ATTRIBUTES.get(node.tag, ""))
    is_short = node.end - node.id < 50
    return " ".join((given or (page_text.text(node, hidden=True) if is_short else "")).split())


def _type(declared: object) -> str:
    first = declared[0] if isinstance(declared, list) and declared else declared
    return re.split("[/:#]", first.strip().rstrip("/"))[-1] if isinstance(first, str) else ""
