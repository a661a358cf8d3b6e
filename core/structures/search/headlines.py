"""Lists whose records share little but a linked headline, as on the front page of a newspaper."""

from collections import defaultdict
from collections.abc import Iterator

from core.page.snapshot import Node
from core.semantics.markup import HEADINGS
from core.structures.blocks import Block, Group, block_of
from core.structures.feature_index import FeatureIndex
from core.structures.zones import zones_of

_FEWEST = 6


def headline_groups(index: FeatureIndex, scope: Node) -> Iterator[Group]:
    zones = zones_of(index.page_text)
    for tag in sorted(HEADINGS):
        kinds: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number in reversed(index.by_tag[tag]):
            if scope.contains(number):
                names = index.nodes[number].attrs.get("class", "").split()
                shared = (name for name in names if index.class_counts[name] > 1)
                name = max(shared, key=index.class_counts.__getitem__, default="")
                kinds[name, zones.landmark(number) + zones.hint(number)].append(number)
        for headings in kinds.values():
            if len(headings) >= _FEWEST:
                bounds = [-1, *headings, len(index.nodes)]
                cards = [_card(index, *bounds[at : at + 3]) for at in range(len(headings))]
                linked = [card for card in cards if index.links(card.first, card.end)]
                if len(linked) >= max(_FEWEST, 0.8 * len(cards)):
                    yield Group(linked, loose=True)


def _card(index: FeatureIndex, before: int, heading: int, after: int) -> Block:
    """The largest element around a headline that holds no other, nor a heading of higher rank."""
    node = index.nodes[heading]
    higher = index.mask_of(tag for tag in HEADINGS if tag < node.tag)
    for outer in index.page.ancestors(node):
        if outer.contains(before) or outer.contains(after) or index.shape[outer.id] & higher:
            break
        node = outer
    return block_of(index, node.id)
