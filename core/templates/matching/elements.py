"""A page's elements, indexed for the questions that matching asks."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container
from functools import cached_property
from itertools import filterfalse
from typing import Any

from core.page.snapshot import TEXT, Node
from core.semantics.index import index_of, per_page
from core.semantics.labels import label_key, list_labels
from core.structures.feature_index import feature_index_of
from core.structures.grids.spanning import list_rows_aside
from core.templates.syntax.ast import ANY_TAG, ASIDE, TEXT_TAG, Hint, TemplateLine
from core.text.page_text import PageText

Kind = tuple[str, ...]
UNSEEN_TAGS = ("meta", "link")  # never on show, but their attributes are data


class Elements:
    def __init__(self, page_text: PageText) -> None:
        self.page_text, self.page, self.nodes = page_text, page_text.page, page_text.page.nodes
        self.depth = [0] * len(self.nodes)
        self.index = index_of(page_text)
        self.fits: dict[object, dict[int, Any]] = {}  # what `rules` knows, by line and element
        self._within: dict[str, bytearray] = {}
        self._labels: dict[bool, dict[int, set[str]]] = {False: {}, True: {}}
        for node in self.nodes[1:]:
            self.depth[node.id] = self.depth[node.parent] + 1

    def tagged(self, tag: str) -> list[int]:
        """The ids of the nodes that a template's tag stands for."""
        if tag == ANY_TAG:
            return self._all
        return self.index.by_tag.get(TEXT if tag == TEXT_TAG else tag, [])

    def find(self, tag: str, start: int, stop: int) -> list[Node]:
        return [self.nodes[i] for i in between(self.tagged(tag), start, stop)]

    @cached_property
    def _all(self) -> list[int]:
        return [node.id for node in self.nodes if node.is_element]

    @cached_property
    def by_class(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for i in self.tagged(ANY_TAG):
            for name in classes(self.nodes[i]):
                found[name].append(i)
        return dict(found)

    def satisfies(self, node: Node, hint: Hint, line: TemplateLine) -> bool:
        match hint.kind:
            case "class":
                return hint.name in node.attrs.get("class", "").split()
            case "id":
                return node.attrs.get("id") == hint.name
            case "attribute":
                value = node.attrs.get(hint.name, node.attrs.get(hint.name.lower()))
                return value is not None and hint.value in ("", value, *value.split())
            case "in":
                return bool(self.within(hint.name)[node.parent])
            case "not":
                return not self.within(hint.name)[node.id]
            case "nth":
                return int(hint.name) in (
                    self.position(node),
                    self.index.position_from_end(node),
                )
        return bool(self.labelled([node.id], hint.name, line.whole))

    def labelled(self, ids: list[int], label: str, whole: bool) -> list[int]:
        """Those with that label. Each line of a wide table asks about every cell."""
        known, key = self._labels[whole], label_key(label)
        for i in filterfalse(known.__contains__, ids):
            known[i] = list_labels(self.page_text, self.nodes[i], whole)
        return [i for i in ids if key in known[i]]

    def within(self, selector: str) -> bytearray:
        """By node id: whether it is, or is inside, an element with that tag, classes and id."""
        if selector == ASIDE and selector not in self._within:
            marked = self._within[selector] = bytearray(len(self.nodes))
            for row in list_rows_aside(feature_index_of(self.page_text)):
                marked[row.id : row.end] = b"\1" * (row.end - row.id)
        if selector not in self._within:
            tag = re.split("[.#]", selector)[0].lower()
            parts = re.findall(r"([.#])([^.#]+)", selector)
            named = (self.by_class.get(name, []) for mark, name in parts if mark == ".")
            marked = self._within[selector] = bytearray(len(self.nodes))
            for node in (self.nodes[i] for i in next(named, self.tagged(tag or ANY_TAG))):
                if (
                    not marked[node.id]
                    and tag in ("", node.tag)
                    and all(
                        name in node.attrs.get("class" if mark == "." else "id", "").split()
                        for mark, name in parts
                    )
                ):
                    marked[node.id : node.end] = b"\1" * (node.end - node.id)
        return self._within[selector]

    def owner(self, number: int, known: Container[int]) -> int:
        """The id of the nearest known node at or around this one; else its own."""
        around = (each.id for each in self.page.ancestors(self.nodes[number]))
        return number if number in known else next((i for i in around if i in known), number)

    def kind(self, node: Node) -> Kind:
        """Equal for elements that play the same part in different records."""
        parent = self.nodes[node.parent]
        return node.tag, node.attrs.get("class", ""), parent.tag, parent.attrs.get("class", "")

    def path(self, node: Node) -> tuple[str, str]:
        return node.tag, self.index.tags_above(node.id)

    def position(self, node: Node) -> int:
        return self.index.position[node.id]


elements_of = per_page(Elements)


def classes(node: Node) -> list[str]:
    return list(dict.fromkeys(node.attrs.get("class", "").split()))


def between(ids: list[int], start: int, stop: int) -> list[int]:
    return ids[bisect_left(ids, start) : bisect_left(ids, stop)]
