"""What is worked out once for a page's tree, and kept for as long as the page is."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property, wraps
from itertools import islice
from typing import Concatenate, ParamSpec, TypeVar, cast

from core.page.snapshot import TEXT, Node
from core.semantics.grid import Grid, table_around
from core.text.page_text import PageText

P = ParamSpec("P")
T = TypeVar("T")
_DEEPEST = 60  # tags in a path


def per_page(
    build: Callable[Concatenate[PageText, P], T],
) -> Callable[Concatenate[PageText, P], T]:
    """Like `functools.cache`, but the page keeps the result, and takes it along when it goes."""

    def get(page_text: PageText, /, *args: P.args, **options: P.kwargs) -> T:
        key = build, *args, *options.items()
        if key not in page_text.indexes:
            page_text.indexes[key] = build(page_text, *args, **options)
        return cast(T, page_text.indexes[key])

    return wraps(build, updated=())(get)


class PageIndex:
    """It covers all nodes, hidden ones too."""

    def __init__(self, page_text: PageText) -> None:
        self.page_text, self.page, self.nodes = page_text, page_text.page, page_text.page.nodes
        self._paths: dict[int, str] = {}
        self._grids: dict[int, Grid] = {}
        self._siblings: Counter[tuple[int, str]] = Counter()  # counted by `position`

    @cached_property
    def by_tag(self) -> dict[str, list[int]]:
        """Ids in document order. A tag that the page lacks has none."""
        found = defaultdict(list)
        for node in self.nodes:
            found[node.tag].append(node.id)
        return found

    def tags_above(self, number: int) -> str:
        """A node's tag path, from its parent upwards."""
        parent = self.nodes[number].parent
        if parent not in self._paths:
            above = islice(self.page.ancestors(self.nodes[number]), _DEEPEST)
            self._paths[parent] = " ".join([node.tag for node in above])
        return self._paths[parent]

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

    def address_of(self, number: int) -> str:
        """The way down to a node, such as "html 1/body 1/ul 2/"; empty for the top document."""
        node = self.nodes[number]
        steps = [node, *self.page.ancestors(node)][-2::-1]
        return "".join(f"{step.tag} {self.position[step.id]}/" for step in steps)

    def node_at(self, address: str) -> int:
        """The node with that address; on a page that has none, the last one on the way to it."""
        number = 0
        for step in address.split("/")[:-1]:
            children = self.nodes[number].children
            fitting = (i for i in children if f"{self.nodes[i].tag} {self.position[i]}" == step)
            if not (child := next(fitting, 0)):
                break
            number = child
        return number

    def grid_of(self, row: Node) -> Grid:
        table = table_around(self.page, row)
        if table.id not in self._grids:
            self._grids[table.id] = Grid(self.page, table)
        return self._grids[table.id]

    @cached_property
    def worded(self) -> list[int]:
        """The visible texts that are more than punctuation."""
        return [i for i, text in enumerate(self.page_text.content) if any(map(str.isalnum, text))]


index_of = per_page(PageIndex)
