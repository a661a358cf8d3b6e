"""The things that a page declares, as JSON-LD, microdata and RDFa all describe them."""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from core.page.snapshot import Node
from core.text.page_text import PageText

Syntax = Literal["json-ld", "microdata", "rdfa"]
_PRODUCT = re.compile(r"(?:Individual)?Product(?:Group|Model)?|Car|Vehicle", re.IGNORECASE)
_ARTICLE = re.compile(r"\w*Article|\w*BlogPosting|Report")
_DEEPEST = 6
_REFERRING = frozenset(("author", "brand", "manufacturer", "offers", "image"))
_MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
_VALUE_ATTRIBUTES = {"link": "href", "img": "src", "time": "datetime", "data": "value"}
# Other vocabularies tell of the page's pictures and templates, or are read as meta tags.
_SCHEMA_TERM = re.compile(r"(?:schema:|s:|v:|https?://(?:www\.)?schema\.org/)?(\w+)")


class Value(NamedTuple):
    text: str
    node: Node  # of JSON-LD, its script


@dataclass(eq=False)
class Item:
    type: str
    node: Node
    syntax: Syntax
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
    graph = data.get("@graph") if isinstance(data, dict) else data
    entries = (one for one in graph if isinstance(one, dict)) if isinstance(graph, list) else ()
    known = {one["@id"]: one for one in entries if isinstance(one.get("@id"), str)}
    tops = (part for part in _read_json(data, script, 0, known) if isinstance(part, Item))
    return [item for top in tops for item in _with_main_parts(top) if item.type]


def marked_items(page_text: PageText) -> list[Item]:
    """Those of microdata, then those of RDFa."""
    return [
        *_read_marks(page_text, "microdata", _microdata_marks),
        *_read_marks(page_text, "rdfa", _rdfa_marks),
    ]


class _Marks(NamedTuple):
    properties: list[str]  # of the item around the element
    type: str | None  # if the element starts an item


def _microdata_marks(attrs: dict[str, str]) -> _Marks | None:
    if "itemscope" in attrs:
        return _Marks(attrs.get("itemprop", "").split(), _type(attrs.get("itemtype")))
    return _Marks(attrs["itemprop"].split(), None) if "itemprop" in attrs else None


def _rdfa_marks(attrs: dict[str, str]) -> _Marks | None:
    if "typeof" in attrs and (types := _schema_terms(attrs["typeof"])):
        return _Marks(_schema_terms(attrs.get("property") or attrs.get("rel", "")), types[0])
    return _Marks(_schema_terms(attrs["property"]), None) if "property" in attrs else None


def _schema_terms(names: str) -> list[str]:
    """
    >>> _schema_terms("dc:title schema:name https://schema.org/headline og:title")
    ['name', 'headline']
    """
    return [found[1] for name in names.split() if (found := _SCHEMA_TERM.fullmatch(name))]


def _read_marks(
    page_text: PageText, syntax: Syntax, marks_in: Callable[[dict[str, str]], _Marks | None]
) -> list[Item]:
    tops: list[Item] = []
    open_items: list[Item] = []
    for node in page_text.page.nodes:
        if not (node.attrs and (marks := marks_in(node.attrs))):
            continue
        while open_items and not open_items[-1].node.contains(node.id):
            open_items.pop()
        names = marks.properties if open_items else []
        is_item = marks.type is not None and len(open_items) < _DEEPEST
        part = Item(marks.type or "", node, syntax) if is_item else None
        if part and not names and open_items and part.type.endswith("Offer"):
            names = ["offers"]  # many pages nest it and do not say what it is to the product
        for name in names:
            open_items[-1].add(name, part or Value(_read_property(page_text, node), node))
        if part:
            open_items.append(part)
            tops += [] if names else [part]
    return [item for top in tops for item in _with_main_parts(top)]


def _with_main_parts(item: Item) -> list[Item]:
    parts = (part for name in ("@graph", "mainEntity") for part in item.properties.get(name, ()))
    return [item, *(part for part in parts if isinstance(part, Item))]


def _read_json(
    data: object, script: Node, depth: int, known: dict[str, Any]
) -> Iterator[Value | Item]:
    """`known` has the things that others may refer to by their id."""
    if depth > _DEEPEST or isinstance(data, bool):
        return
    if isinstance(data, list):
        for one in data:
            yield from _read_json(one, script, depth + 1, known)
    elif isinstance(data, dict) and "@value" in data:
        yield from _read_json(data["@value"], script, depth + 1, known)
    elif isinstance(data, dict):
        item = Item(_type(data.get("@type")), script, "json-ld")
        for name, value in data.items():
            if name == "@graph" or not name.startswith("@"):
                is_reference = name in _REFERRING and isinstance(value, dict) and len(value) == 1
                meant = known.get(str(value.get("@id")), value) if is_reference else value
                for part in _read_json(meant, script, depth + 1, known if meant is value else {}):
                    item.add(name, part)
        yield item
    elif isinstance(data, str | int | float):
        yield Value(" ".join(_MARKUP.sub(" ", html.unescape(str(data))).split()), script)


def _read_property(page_text: PageText, node: Node) -> str:
    names = ("content", _VALUE_ATTRIBUTES.get(node.tag, ""), "resource")
    given = next(filter(None, map(node.attrs.get, names)), "")
    is_short = node.end - node.id < 50
    return " ".join((given or (page_text.text(node, hidden=True) if is_short else "")).split())


def _type(declared: object) -> str:
    first = declared[0] if isinstance(declared, list) and declared else declared
    return re.split("[/:#]", first.strip().rstrip("/"))[-1] if isinstance(first, str) else ""
