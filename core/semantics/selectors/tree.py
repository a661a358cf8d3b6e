"""The elements that one `querySelectorAll` can reach, indexed for trying many selectors."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from core.page.snapshot import Node, Snapshot
from core.semantics.index import per_page
from core.semantics.names import find_hashed_prefixes
from core.semantics.selectors.conditions import Condition, escape, list_simple_selectors
from core.text.page_text import PageText

Ids = NDArray[np.intp]  # in ascending order


def as_ids(numbers: Iterable[int]) -> Ids:
    return np.unique(np.fromiter(numbers, np.intp))


class ElementTree:
    """One frame's document, or else its shadow trees. A slotted element is its host's child."""

    def __init__(self, page: Snapshot, frame: int, in_shadow: bool) -> None:
        self.page = page
        nodes = page.subtree(page.nodes[page.frames[frame].root])
        own = [n for n in nodes if n.is_element and (n.frame, n.in_shadow) == (frame, in_shadow)]
        self.everything = as_ids(node.id for node in own)
        self.children: dict[int, list[int]] = defaultdict(list)
        self._parents = np.full(len(page.nodes), -1)
        self._previous = np.full(len(page.nodes), -1)
        self._next = np.full(len(page.nodes), -1)
        self._ends = np.array([node.end for node in page.nodes])
        self._positions: dict[int, tuple[str, ...]] = {}
        self._found: dict[frozenset[Condition], Ids] = {}
        # In lower case, since a page in quirks mode ignores the case of its classes.
        self._index: dict[str, list[int]] = defaultdict(list)
        for node in own:
            outer = page.nodes[node.parent]
            while outer.in_shadow and not in_shadow:
                outer = page.nodes[outer.parent]
            self.children[outer.id].append(node.id)
            self._index[escape(node.tag)].append(node.id)
            for simple, _, _ in list_simple_selectors(node) if node.attrs else ():
                self._index[simple.lower()].append(node.id)
        for parent, children in self.children.items():
            self._place(page.nodes[parent], children, in_shadow)
        classes = {name for node in own for name in node.attrs.get("class", "").split()}
        self.hashed_prefixes = find_hashed_prefixes(classes)

    def lineage(self, node: Node) -> Iterator[Node]:
        """The element and those around it, innermost first."""
        yield node
        while (parent := self._parents[node.id]) >= 0:
            yield (node := self.page.nodes[parent])

    def following(self, node: Node) -> Iterator[Node]:
        """The element and its later siblings."""
        yield node
        while (number := self._next[node.id]) >= 0:
            yield (node := self.page.nodes[number])

    def previous(self, node: Node) -> Node | None:
        return self.page.nodes[number] if (number := self._previous[node.id]) >= 0 else None

    def first_descendants(self, node: Node, most: int) -> list[Node]:
        first = int(np.searchsorted(self.everything, node.id)) + 1
        return [self.page.nodes[n] for n in self.everything[first : first + most] if n < node.end]

    def positions(self, node: Node) -> tuple[str, ...]:
        """As :nth-child, as :nth-of-type, and perhaps as :last-child."""
        return self._positions[node.id]

    def match(self, compound: frozenset[Condition]) -> Ids:
        if compound not in self._found:
            if len(compound) == 1:
                found = self._match_one(*compound)
            else:
                parts = sorted((self.match(frozenset([one])) for one in compound), key=len)
                found = parts[0] if parts else self.everything
                for part in parts[1:]:
                    found = found[among(found, part)]
            self._found[compound] = found
        return self._found[compound]

    def inside(self, inner: Ids, outer: Ids, directly: bool) -> Ids:
        """Those of `inner` that are children, or else descendants, of one of `outer`."""
        if directly or not len(outer):
            return inner[among(self._parents[inner], outer)]
        before = np.searchsorted(outer, inner) - 1
        reach = np.maximum.accumulate(self._ends[outer])
        return inner[(before >= 0) & (reach[before] > inner)]

    def _match_one(self, condition: Condition) -> Ids:
        everything, simple = self.everything, condition.simple
        if condition.relation == "is":
            if simple.startswith("[class*="):
                stem, nodes = simple.split('"')[1], self.page.nodes
                return as_ids(n for n in self._index["[class]"] if stem in nodes[n].attrs["class"])
            return as_ids(self._index.get(simple.lower(), ()))
        others = self.match(frozenset([Condition(simple)]))
        if condition.relation == "has":
            first, end = (
                np.searchsorted(others, at) for at in (everything + 1, self._ends[everything])
            )
            return everything[first < end]
        if condition.relation == "after":
            return everything[among(self._previous[everything], others)]
        return everything[~among(everything, others)]

    def _place(self, parent: Node, children: list[int], in_shadow: bool) -> None:
        if parent.is_element and parent.in_shadow == in_shadow:
            self._parents[children] = parent.id
        self._previous[children[1:]] = children[:-1]
        self._next[children[:-1]] = children[1:]
        seen: Counter[str] = Counter()
        for place, number in enumerate(children, 1):
            seen[tag := self.page.nodes[number].tag] += 1
            positions = self._positions[number] = (
                f":nth-child({place})" if place > 1 else ":first-child",
                f":nth-of-type({seen[tag]})",
                *[":last-child"] * (place == len(children)),
            )
            for position in positions:
                self._index[position].append(number)


def among(numbers: Ids, others: Ids) -> NDArray[np.bool_]:
    if not len(others):
        return np.zeros(len(numbers), bool)
    return np.equal(others.take(np.searchsorted(others, numbers), mode="clip"), numbers)


def tree_of(page_text: PageText, node: Node) -> ElementTree:
    return _build_tree(page_text, node.frame, node.in_shadow)


@per_page
def _build_tree(page_text: PageText, frame: int, in_shadow: bool) -> ElementTree:
    return ElementTree(page_text.page, frame, in_shadow)
