"""Records that are known by their title alone, and the boxes of a list in which they may stand."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import takewhile

from core.page.snapshot import Node
from core.semantics.markup import HEADINGS
from core.semantics.urls import link_address, shape_of
from core.structures.blocks import Block, most, sample
from core.structures.feature_index import FeatureIndex

_HEADING = 100  # letters
_MOST_NODES = 100  # of a record, among which its title is


def find_like_boxes(index: FeatureIndex, parents: set[int]) -> set[int]:
    """The list's other rows, columns or sections, with at most a heading from one to the next."""
    first = index.nodes[min(parents)]
    path, names = index.tree.tags_above(first.id), first.attrs.get("class")
    tagged = (index.nodes[at] for at in reversed(index.by_tag[first.tag]))
    runs: list[list[Node]] = []
    for box in (one for one in tagged if one.attrs.get("class") == names):
        if index.tree.tags_above(box.id) == path:
            is_next = runs and index.letters(runs[-1][-1].end, box.id) <= _HEADING
            runs += [] if is_next else [[]]
            runs[-1].append(box)
    ids = ({box.id for box in run} for run in runs)
    return {at for run in ids if run & parents for at in run} - parents


def make_entry_test(index: FeatureIndex, blocks: Sequence[Block]) -> Callable[[Block], bool]:
    """One in a box like theirs, whose title is like theirs and leads to a page of their kind."""
    roots = [index.nodes[block.first] for block in sample(blocks)]
    classes = set.intersection(*(set(root.attrs.get("class", "").split()) for root in roots))
    titles = Counter(one for root in roots for one in set(_list_titles(index, root).values()))
    usual = {title for title, count in titles.items() if count > 0.8 * len(roots)}

    @cache
    def list_taken() -> set[str]:
        return {url for block in blocks for url in _list_titles(index, index.nodes[block.first])}

    def fits(unit: Block) -> bool:
        node = index.nodes[unit.first]
        is_twin = node.tag == roots[0].tag and classes <= set(node.attrs.get("class", "").split())
        if not (usual and is_twin and len(unit.nodes) == 1):
            return False
        own = [url for url, title in _list_titles(index, node).items() if title in usual]
        return 0 < len(own) <= len(usual) and list_taken().isdisjoint(own)

    return fits


def _list_titles(index: FeatureIndex, root: Node) -> dict[str, tuple[object, str]]:
    """By their address, the links with a heading in or around them: its shape, and that tag."""
    inner, titles = index.page.subtree(root)[:_MOST_NODES], dict[str, tuple[object, str]]()
    for heading in (node for node in inner if node.tag in HEADINGS):
        links = (
            a for a in inner if a.tag == "a" and (a.contains(heading.id) or heading.contains(a.id))
        )
        for url in filter(None, (link_address(index.page, link) for link in links)):
            titles[url] = shape_of(url), heading.tag
    return titles


def make_item_test(index: FeatureIndex, blocks: Sequence[Block]) -> Callable[[Block], bool]:
    """An item after the first of theirs that opens as they do, with a link to their host."""

    def describe(block: Block) -> tuple[str | None, str] | None:
        node = index.nodes[block.first]
        if node.tag != "li" or not index.letters(node.id, node.end):
            return None
        around = index.page.ancestors(index.first_text(node.id))
        links = (up for up in takewhile(lambda up: up is not node, around) if up.tag == "a")
        url = next((link_address(index.page, link) for link in links), None)
        return (node.attrs.get("class"), "".join(url.split("/")[2:3])) if url else None

    some = sample(blocks)
    kinds, looks = set(map(describe, some)), {index.opening[block.first] for block in some}
    usual = kinds - {None} if len(kinds) == 1 and most(one.fields > 1 for one in some) else set()

    def fits(unit: Block) -> bool:
        # A link alone may head a section, or lead to more.
        is_plain = unit.first < blocks[-1].first and index.opening[unit.first] in looks
        is_later = blocks[0].first < unit.first
        return is_later and (unit.fields > 1 or is_plain) and describe(unit) in usual

    return fits
