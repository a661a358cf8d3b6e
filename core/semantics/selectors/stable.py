"""The shortest stable selector for an element, for a column, or for a field within its records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from core.page.selectors import SHADOW
from core.page.snapshot import Node, Snapshot
from core.semantics.selectors.search import Candidate, SelectorSearch
from core.semantics.selectors.tree import ElementTree, Ids, as_ids, tree_of
from core.table.table import Record
from core.text.page_text import PageText

_MOST_ALTERNATIVES = 3


class Selector(Struct, frozen=True):
    alternatives: list[str]
    matches: list[int]

    @property
    def css(self) -> str:
        return ", ".join(self.alternatives)


def find_selector(page_text: PageText, elements: Sequence[Node]) -> Selector:
    """It is for the frame, and the side of a shadow boundary, where the first element is.

    If no selector gives just these elements, it matches others too.
    """
    first, page = elements[0], page_text.page
    tree = tree_of(page_text, first)
    own = [n for n in elements if (n.frame, n.in_shadow) == (first.frame, first.in_shadow)]
    if not first.in_shadow:
        return _search(tree, own)
    hosts = [next(up for up in page.ancestors(node) if not up.in_shadow) for node in own]
    outer = find_selector(page_text, hosts)
    inner = SelectorSearch(tree, as_ids(n.id for n in own), as_ids(outer.matches)).run()
    starts = [f"{css}{SHADOW}{_strip_root(inner).removeprefix('> ')}" for css in outer.alternatives]
    return Selector(starts, inner.matches.tolist())


def find_inner_selector(
    page_text: PageText, elements: Sequence[Node], roots: Sequence[Node]
) -> Selector:
    """What follows `:scope` to find these elements in the roots, whose descendants they are."""
    targets, outer = (as_ids(node.id for node in nodes) for nodes in (elements, roots))
    found = SelectorSearch(tree_of(page_text, elements[0]), targets, outer).run()
    return Selector([_strip_root(found)], found.matches.tolist())


def find_holders(page: Snapshot, record: Record, field: str) -> list[Node]:
    """The element that holds a record's value; for a list, that of each item."""
    sources = [page.nodes[number] for number in record.sources.get(field, ())]
    is_list = isinstance(record.values.get(field), list)
    groups = [[node] for node in sources] if is_list else [sources] if sources else []
    holders = (_element_around(page, group) for group in groups)
    return list({holder.id: holder for holder in holders if holder}.values())


def _element_around(page: Snapshot, nodes: list[Node]) -> Node | None:
    first, last = min(node.id for node in nodes), max(node.id for node in nodes)
    lineage = (page.nodes[first], *page.ancestors(page.nodes[first]))
    return next((node for node in lineage if node.is_element and node.contains(last)), None)


def _search(tree: ElementTree, elements: Sequence[Node]) -> Selector:
    """Elements of a few different kinds may need a selector for each."""
    whole = SelectorSearch(tree, targets := as_ids(node.id for node in elements)).run()
    for depth in (0, 1, 2, 4) if len(whole.matches) > len(targets) else ():
        kinds = _sort_by_kind(tree, elements, depth)
        if 1 < len(kinds) <= _MOST_ALTERNATIVES:
            parts = [SelectorSearch(tree, kind).run() for kind in kinds]
            if len(as_ids(n for part in parts for n in part.matches)) == len(targets):
                return Selector([*dict.fromkeys(p.css for p in parts)], targets.tolist())
    return Selector([whole.css], whole.matches.tolist())


def _sort_by_kind(tree: ElementTree, elements: Iterable[Node], depth: int) -> list[Ids]:
    kinds = defaultdict(list)
    for node in elements:
        lineage = zip(range(depth), tree.lineage(node), strict=False)
        kind = tuple((up.tag, *up.attrs.get("class", "").split()[:1]) for _, up in lineage)
        kinds[node.tag, kind].append(node.id)
    return list(map(as_ids, kinds.values()))


def _strip_root(found: Candidate) -> str:
    return found.css.removeprefix("* ")
