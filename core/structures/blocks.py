"""Blocks, which may turn out to be records, and how alike they are."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import and_
from statistics import median_high
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from core.page.geometry import Box, around
from core.page.overlays import extent_of
from core.page.snapshot import Node, Snapshot
from core.semantics.grid import is_row
from core.structures.feature_index import FeatureIndex

T = TypeVar("T")
ALIKE = 0.55  # the likeness from which two blocks are of one list
RICH = 3  # fields, from which a block's shape alone says what it is
_SAMPLE = 25


class Block(Struct, frozen=True, gc=False):
    """One node, or several siblings in a row."""

    nodes: tuple[int, ...]
    first: int
    end: int
    shape: int
    class_bits: int
    fields: int
    parts: tuple[Block, ...] = ()  # what else belongs to it, elsewhere in the tree

    @property
    def pieces(self) -> list[Block]:
        """Itself and its parts, in document order."""
        return sorted([self, *self.parts], key=lambda piece: piece.first)

    @property
    def all_nodes(self) -> tuple[int, ...]:
        return (*self.nodes, *(part.first for part in self.parts))


class Pattern(Struct, frozen=True, gc=False):
    """What most blocks of a group have in common."""

    shape: int
    class_bits: int
    fields: int


class Group(Struct, frozen=True):
    blocks: list[Block]  # in document order
    opener: str = ""  # of blocks made of several siblings: the label of the first
    loose: bool = False  # the blocks share a headline, and perhaps no more


def block_of(index: FeatureIndex, number: int) -> Block:
    shape, class_bits, fields = index.shape[number], index.class_bits[number], index.fields[number]
    return Block((number,), number, index.nodes[number].end, shape, class_bits, fields)


def join_blocks(blocks: Sequence[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    shape = class_bits = 0
    for block in blocks:
        shape |= block.shape
        class_bits |= block.class_bits
    nodes = tuple(number for block in blocks for number in block.nodes)
    return Block(
        nodes, blocks[0].first, blocks[-1].end, shape, class_bits, sum(b.fields for b in blocks)
    )


def attach_parts(block: Block, parts: Sequence[Block]) -> Block:
    whole = join_blocks([block, *parts])
    return replace(whole, nodes=block.nodes, end=block.end, parts=tuple(parts))


def unwrap_row(index: FeatureIndex, root: Node) -> Node:
    """The ARIA row that is all there is in the element, or else the element."""
    node = root
    while not is_row(node) and len(kids := index.kids.get(node.id, [])) == 1:
        node = index.nodes[kids[0]]
    return node if node.attrs.get("role") == "row" else root


def box_of(page: Snapshot, nodes: Iterable[int]) -> Box:
    return around([extent_of(page, page.nodes[number]) for number in nodes]) or Box(0, 0, 0, 0)


def likeness(one: Block | Pattern, other: Block | Pattern) -> float:
    """From 0 to 1. Classes count for a third at most, so that they never decide alone."""
    alike = overlap(one.shape, other.shape)
    if one.class_bits or other.class_bits:
        alike = (2 * alike + overlap(one.class_bits, other.class_bits)) / 3
    sizes = (one.fields + 1) / (other.fields + 1)
    return alike * min(1.0, 0.5 + min(sizes, 1 / sizes))


def overlap(one: int, other: int) -> float:
    return 1.0 if one == other else (one & other).bit_count() / (one | other).bit_count()


def share(wanted: int, found: int) -> float:
    """How many of the wanted features are there."""
    return (wanted & found).bit_count() / wanted.bit_count() if wanted else 1.0


def pattern_of(blocks: Sequence[Block]) -> Pattern:
    some = sample(blocks)
    shape, class_bits = _in_most([b.shape for b in some]), _in_most([b.class_bits for b in some])
    return Pattern(shape, class_bits, median_high(block.fields for block in some))


def regularity(blocks: Sequence[Block]) -> float:
    some, pattern = sample(blocks), pattern_of(blocks)
    return sum(likeness(block, pattern) for block in some) / len(some)


def sample(items: Sequence[T]) -> Sequence[T]:
    """A few, from all over. The step is odd, so that it never keeps time with stripes."""
    return items[:: len(items) // _SAMPLE | 1]


def count_in(count: Callable[[int, int], int], blocks: Iterable[Block]) -> int:
    """Adds up the index's `letters` or `links`, say."""
    return sum([count(one.first, one.end) for block in blocks for one in (block, *block.parts)])


def in_view(index: FeatureIndex, blocks: Sequence[Block]) -> Sequence[Block]:
    """Without a carousel's other slides, which make it no larger a part of its page."""
    aside, hidden = index.page_text.slides.waiting, index.page_text.hidden_slides.nodes
    if not (aside or hidden):
        return blocks
    return [one for one in blocks if one.first not in aside and one.first not in hidden] or blocks


def most(answers: Iterable[object]) -> bool:
    """Whether more than half are true."""
    votes = list(map(bool, answers))
    return 2 * sum(votes) > len(votes)


def _in_most(masks: list[int]) -> int:
    """The bits that more than half of the masks have."""
    common = reduce(and_, masks)
    votes: dict[int, int] = {}
    for mask in masks:
        mask ^= common
        while mask:
            lowest = mask & -mask
            votes[lowest] = votes.get(lowest, 0) + 1
            mask ^= lowest
    return common | sum(bit for bit, count in votes.items() if 2 * count > len(masks))
