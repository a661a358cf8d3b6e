"""A page's elements, indexed for the questions that matching asks."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property, lru_cache
from typing import Any

from core.page.snapshot import TEXT, Node
from core.semantics.grid import Grid, is_header_row, table_around
from core.templates.syntax.ast import ANY_TAG, TEXT_TAG
from core.text.page_text import PageText

Kind = tuple[str, ...]


class Elements:
    def __init__(self, page_text: PageText) -> None:
        self.page_text, self.page, self.nodes = page_text, page_text.page, page_text.page.nodes
        self.depth = [0] * len(self.nodes)
        self._by_tag: dict[str, list[int]] = defaultdict(list)
        self.fits: dict[object, dict[int, Any]] = {}  # what `rules` knows, by line and element
        self._siblings: dict[tuple[int, str], int] = defaultdict(int)  # counted by `position`
        self._within: dict[str, bytearray] = {}
        self._headings: dict[int, dict[int, str]] = {}
        for node in self.nodes[1:]:
            self.depth[node.id] = self.depth[node.parent] + 1
            if node.tag == TEXT:
                self._by_tag[TEXT_TAG].append(node.id)
            elif node.is_element:
                self._by_tag[node.tag].append(node.id)
                self._by_tag[ANY_TAG].append(node.id)

    @property
    def tags(self) -> list[str]:
        """Those on the page, commonest first."""
        tags = self._by_tag.keys() - {ANY_TAG, TEXT_TAG}
        return sorted(tags, key=lambda tag: (-len(self._by_tag[tag]), tag))

    def tagged(self, tag: str) -> list[int]:
        return self._by_tag.get(tag, [])

    @cached_property
    def by_class(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for i in self.tagged(ANY_TAG):
            for name in classes(self.nodes[i]):
                found[name].append(i)
        return dict(found)

    def within(self, selector: str) -> bytearray:
        """By node id: whether it is, or is inside, an element with that tag, classes and id."""
        if selector not in self._within:
            tag, parts = (
                re.split("[.#]", selector)[0].lower(),
                re.findall(r"([.#])([^.#]+)", selector),
            )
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

    def heading(self, cell: Node) -> str:
        """The text of the header cells above a table cell, or ""."""
        table = table_around(self.page, self.nodes[cell.parent])
        if table.id not in self._headings:
            grid = Grid(self.page, table)
            body = [row for row in grid.rows if not is_header_row(self.page, self.nodes[row])]
            texts = grid.headers(self.page_text, min(body)) if body else {}
            self._headings[table.id] = {
                each.id: texts.get(column, "")
                for row in body
                for column, each in reversed(grid.rows[row].items())
            }
        return self._headings[table.id].get(cell.id, "")

    def kind(self, node: Node) -> Kind:
        """Equal for elements that play the same part in different records."""
        parent = self.nodes[node.parent]
        return node.tag, node.attrs.get("class", ""), parent.tag, parent.attrs.get("class", "")

    @cached_property
    def path(self) -> list[int]:
        """For each node, a number that stands for the tags from the document down to it."""
        known: dict[tuple[int, str], int] = {}
        paths = [-1] * len(self.nodes)
        for node in self.nodes[1:]:
            paths[node.id] = known.setdefault((paths[node.parent], node.tag), len(known))
        return paths

    @cached_property
    def position(self) -> list[int]:
        """For each node, its place among the siblings with its tag, from 1. Blanks do not count."""
        counts, positions = self._siblings, [0] * len(self.nodes)
        for node in self.nodes:
            if node.tag != TEXT or node.text.strip():
                counts[node.parent, node.tag] += 1
                positions[node.id] = counts[node.parent, node.tag]
        return positions

    def position_from_end(self, node: Node) -> int:
        """The last is -1."""
        return self.position[node.id] - self._siblings[node.parent, node.tag] - 1

    @cached_property
    def _worded(self) -> list[int]:
        return [i for i, text in enumerate(self.page_text.content) if any(map(str.isalnum, text))]

    def words_before(self, node_id: int) -> Node | None:
        """The nearest visible text before a node that is more than punctuation.

        A table's last column heading comes before its first cell, but says nothing about it.
        """
        at = bisect_left(self._worded, node_id)
        if not at:
            return None
        words = self.nodes[self._worded[at - 1]]
        for above in self.page.ancestors(words):
            if above.contains(node_id):
                break
            if above.tag == "tr" and len(self.page.elements_in(above)) > 1:
                return None
        return words


@lru_cache(maxsize=1)
def elements_of(page_text: PageText) -> Elements:
    """The index is kept while one page is matched again and again, as in the editor."""
    return Elements(page_text)


def classes(node: Node) -> list[str]:
    return list(dict.fromkeys(node.attrs.get("class", "").split()))


def between(ids: list[int], start: int, stop: int) -> list[int]:
    return ids[bisect_left(ids, start) : bisect_left(ids, stop)]
