"""From a group of siblings to the whole list: over rows, batches and sections, and down threads."""

from bisect import bisect_left
from itertools import groupby

from core.page.geometry import around
from core.page.snapshot import Node
from core.semantics.grid import are_like_widths, is_header_or_total, is_row
from core.semantics.headers import are_of_one_kind, share_headers
from core.semantics.markup import HEADINGS
from core.structures.blocks import (
    ALIKE,
    RICH,
    Block,
    Group,
    block_of,
    box_of,
    count_in,
    join_blocks,
    likeness,
    overlap,
    pattern_of,
    sample,
    share,
    unwrap_row,
)
from core.structures.feature_index import FeatureIndex
from core.structures.grids.frozen import find_frozen_beside
from core.structures.grids.spanning import is_heading_row
from core.structures.search.siblings import SEPARATED, blocks_in, sibling_key
from core.structures.zones import zones_of

_ENOUGH = 0.65  # of a pattern's features, that a block must have
_CLOSE = 0.75  # the overlap in features that makes up for another size or place


def expand(index: FeatureIndex, seed: Group, scope: Node) -> tuple[Group, list[Block]]:
    """The whole list; and all like blocks, of which some may stand too far off to be part of it."""
    expansion = _Expansion(index, seed, scope)
    if not (others := expansion.find_others()):
        return seed, []
    return Group(expansion.join(others), seed.opener), others


def _find_fold(nodes: list[Node]) -> str:
    """Whether a disclosure among them is open, as ARIA says it; "" if there is none."""
    for node in nodes:
        if node.tag == "details":
            return "true" if "open" in node.attrs else "false"
        if "aria-expanded" in node.attrs:
            return node.attrs["aria-expanded"]
    return ""


class _Expansion:
    def __init__(self, index: FeatureIndex, seed: Group, scope: Node) -> None:
        self.index, self.seed, self.scope = index, seed, scope
        self.nodes, self.pattern = index.nodes, pattern_of(seed.blocks)
        self.model = max(sample(seed.blocks), key=lambda block: likeness(block, self.pattern))
        root = self.nodes[self.model.first]
        self.parent, self.tag = self.nodes[root.parent], root.tag
        self.path, self.zones = index.tree.tags_above(root.id), zones_of(index.page_text)
        self.largest = max(block.fields for block in seed.blocks)
        self.row = unwrap_row(index, root) if len(self.model.nodes) == 1 else root
        self.width = index.width_of(self.row) if is_row(self.row) else 0
        is_linked = index.opening[root.id].endswith("link")
        self.headline = self.pattern.shape & index.mask_of(HEADINGS) if is_linked else 0
        self.is_link_list = is_linked and self.pattern.fields <= 2 and not self.pattern.class_bits
        self.box = box_of(index.page, self.model.nodes)
        self.area = around(box_of(index.page, b.nodes) for b in sample(seed.blocks)) or self.box
        self.linked_share = self._linked_share(seed.blocks)

    def find_others(self) -> list[Block]:
        own = {block.first for block in self.seed.blocks}
        others = [b for b in self._look_alikes() if b.first not in own and self._belongs(b)]
        for pane in find_frozen_beside(self.index, self.parent) if others else ():
            others = [b for b in others if b.end <= pane.id or pane.end <= b.first]
        return others

    def join(self, others: list[Block]) -> list[Block]:
        own = self.seed.blocks
        return self._keep_nearby(self._untangle([*own, *others], {block.first for block in own}))

    def _look_alikes(self) -> list[Block]:
        """A quick sieve, ahead of the closer look of `_belongs`."""
        index, nodes, scope, wanted = self.index, self.nodes, self.scope, self.pattern.shape
        tagged = [i for i in index.by_tag[self.tag] if scope.id < i < scope.end]
        if self.seed.opener or len(self.model.nodes) > 1:
            return self._blocks_opened_by(tagged)
        needed, shape = _ENOUGH * wanted.bit_count(), index.shape
        alike = [i for i in tagged if (shape[i] & wanted).bit_count() >= needed]
        if self.pattern.fields == 1:  # so little is like anything, unless it is in the same place
            alike = [i for i in alike if index.tree.tags_above(i) == self.path]
        else:
            alike = [i for i in alike if index.fields[i] > 1]
        alike += [i for i in tagged if self._is_like_linked(i)] if self.is_link_list else []
        siblings = (i for i in index.kids[self.parent.id] if nodes[i].tag == self.tag)
        return [block_of(index, i) for i in {*alike, *siblings}]

    def _is_like_linked(self, number: int) -> bool:
        """In a list of links, a remark such as a file's size follows only some of them."""
        is_slight = self.index.fields[number] <= 2 and self._opens_alike(number)
        return is_slight and self.index.tree.tags_above(number) == self.path

    def _is_like_headed(self, node: Node) -> bool:
        """Whether it opens with the same linked heading and has no other, whatever follows."""
        index = self.index
        if not self.headline or index.shape[node.id] & self.headline != self.headline:
            return False
        inner = (one for one in index.page.subtree(node) if index.fields[one.id])
        return self._opens_alike(node.id) and sum(one.tag in HEADINGS for one in inner) == 1

    def _is_unfolded(self, block: Block) -> bool:
        """Whether it is open where the others are closed, as one item of an accordion is."""
        blocks = block, self.model
        if len(block.nodes) > 1 or not self._opens_alike(block.first):
            return False
        heads = [
            self.nodes[one.first : self.index.first_text(one.first).id]
            for one in blocks
            if self.index.letters(one.first, one.end)
        ]
        return [_find_fold(head) for head in heads] == ["true", "false"]

    def _blocks_opened_by(self, ids: list[int]) -> list[Block]:
        index, opener = self.index, self.seed.opener
        found: list[Block] = []
        key = sibling_key(index, self.model)
        openers = (i for i in ids if sibling_key(index, block_of(index, i)) == key)
        parents = {self.nodes[i].parent for i in openers}
        for parent in parents - {self.parent.id} if opener else parents:
            if index.tree.tags_above(self.nodes[parent].children[0]) == self.path:
                found += blocks_in(index, self.nodes[parent], opener)
        is_loose = opener in ("", SEPARATED)
        return [b for b in found if not is_loose or sibling_key(index, b) == key]

    def _belongs(self, block: Block) -> bool:
        node, index = self.nodes[block.first], self.index
        row = unwrap_row(index, node)
        if is_header_or_total(index.page_text, row) or is_heading_row(index, row):
            return False
        is_like_row = (
            are_like_widths(index.width_of(row), self.width) if is_row(row) else not self.width
        )
        if not (is_like_row or self.seed.opener):  # so rows and their batches are never mixed
            return False
        is_sibling = node.parent == self.parent.id
        if self.width and not (is_sibling or are_of_one_kind(index.page_text, row, self.row)):
            return False
        if is_sibling and len(block.nodes) == 1 and self._is_like_headed(node):
            return True
        if is_sibling and self._is_unfolded(block):
            return True
        if self.is_link_list and not block.class_bits and self._is_like_linked(node.id):
            return self._stands_with(block)
        alike = overlap(block.shape, self.pattern.shape) if self._opens_alike(node.id) else 0
        if block.fields > 1 and alike >= _CLOSE and self._is_nested(block):
            return not self.width or index.width_of(row) == self.width  # or else it lays a cell out
        is_huge = block.fields > 4 * self.largest  # a long thread, or what holds the whole list
        if (is_huge and alike < 0.5) or (3 * block.fields < self.pattern.fields and alike < _CLOSE):
            return False
        return self._fits_as_sibling(block) if is_sibling else self._fits_from_afar(block)

    def _fits_as_sibling(self, block: Block) -> bool:
        pattern = self.pattern
        if len(self.seed.blocks) < 3:  # two blocks make no pattern to be lenient about
            return likeness(block, pattern) >= ALIKE
        if (features := share(pattern.shape, block.shape)) >= _ENOUGH:
            has_classes = share(pattern.class_bits, block.class_bits) >= 0.5
            return (pattern.fields >= RICH and has_classes) or likeness(block, pattern) >= ALIKE
        # A record with little in it, such as a sold-out product. Its fields will be checked later.
        own, usual = (self.index.own_class_bits(self.nodes[b.first]) for b in (block, self.model))
        is_twin = own == usual and features >= (0.35 if own else 0.5)
        return is_twin and min(pattern.fields, block.fields) > 1 and block.fields <= self.largest

    def _fits_from_afar(self, block: Block) -> bool:
        node, pattern = self.nodes[block.first], self.pattern
        classes, is_rich = share(pattern.class_bits, block.class_bits), pattern.fields >= RICH
        has_classes = pattern.class_bits.bit_count() > 1
        lacks_classes = classes < 0.5 and (has_classes or not is_rich)
        if lacks_classes or share(pattern.shape, block.shape) < _ENOUGH:
            return False
        if is_row(node) and self.index.width_of(node) != self.width:
            return False
        alike = overlap(block.shape, pattern.shape)
        is_named_alike = is_rich and has_classes and classes >= 0.7
        if is_named_alike and (alike >= 0.5 or self._opens_alike(node.id)):
            fits = True
        elif self.index.tree.tags_above(block.first) == self.path:
            fits = alike >= 0.6 and likeness(block, pattern) >= ALIKE
        else:
            fits = pattern.fields > 1 and alike >= _CLOSE and self._is_on_like_path(block)
        return fits and self._stands_with(block)

    def _opens_alike(self, number: int) -> bool:
        return self.index.opening[number] == self.index.opening[self.model.first]

    def _is_nested(self, block: Block) -> bool:
        """Whether it is in or around one of the first blocks, as in a thread of replies."""
        blocks = self.seed.blocks
        at = bisect_left(blocks, block.first, key=lambda one: one.first)
        is_inside = at > 0 and block.first < blocks[at - 1].end
        return is_inside or (at < len(blocks) and blocks[at].first < block.end)

    def _is_on_like_path(self, block: Block) -> bool:
        """Whether the way to it takes the same turns as that to the seed, more or fewer times."""
        mine, its = self.path.split(), self.index.tree.tags_above(block.first).split()
        return mine[0] == its[0] and len(set(mine) ^ set(its)) <= 1

    def _stands_with(self, block: Block) -> bool:
        """In the same part of the page, and not in a side column of another width."""
        if self.zones.landmark(block.first) != self.zones.landmark(self.model.first):
            return False
        box = box_of(self.index.page, block.nodes)
        is_in_line = box.left < self.area.right and box.right > self.area.left
        is_drawn_above = (
            block.first > self.seed.blocks[-1].first and box.bottom <= self.area.top + 1
        )
        if self.width and is_in_line and is_drawn_above:
            return False  # a header that comes last, so as to lie on top
        if is_in_line or abs(box.width - self.box.width) <= 0.1 * self.box.width:
            return True
        row = self.nodes[block.first]
        return (
            bool(self.width) and is_row(row) and share_headers(self.index.page_text, row, self.row)
        )

    def _untangle(self, blocks: list[Block], own: set[int]) -> list[Block]:
        """Of blocks inside one another keep the better; or both, if one is a reply to the other."""
        kept: list[Block] = []  # last first
        for block in sorted(blocks, key=lambda block: -block.first):
            start = len(kept)
            while start and kept[start - 1].first < block.end:
                start -= 1
            inner = kept[start:]
            if not inner or self._is_replied_to(block, inner[-1]):
                kept.append(block)
            elif replies := self._find_replies(block, inner):
                kept[start:] = [*replies, block]
            elif self._is_better(block, inner, own):
                kept[start:] = [block]
        return kept[::-1]

    def _find_replies(self, block: Block, inner: list[Block]) -> list[Block]:
        """Those after its own parts, such as a byline, which may look like records too."""
        bits = [self.index.own_class_bits(self.nodes[one.first]) for one in (block, *inner)]
        replies = [one for one, own in zip(inner, bits[1:], strict=True) if own == bits[0] != 0]
        return replies if replies and self._is_replied_to(block, replies[-1]) else []

    def _is_replied_to(self, block: Block, reply: Block) -> bool:
        index = self.index
        ahead = range(block.first, reply.first)
        own = [block_of(index, i) for i in ahead if self.nodes[i].end <= reply.first]
        leaves = sum(part.fields for part in own if part.first not in index.kids)
        roots = [index.own_class_bits(self.nodes[one.first]) for one in (block, reply)]
        # A reply's own replies swell it, so its size is no measure where a class names them all.
        is_named = roots[0] == roots[1] != 0
        return bool(
            leaves >= max(2, 0 if is_named else min(self.pattern.fields, reply.fields) / 3)
            and index.opening[block.first] == index.opening[reply.first]
            and share(self.pattern.shape & reply.shape, join_blocks(own).shape) >= _ENOUGH
            and overlap(block.shape, reply.shape) >= 0.5
            and (roots[0] & roots[1] or roots[0] == roots[1])
        )

    def _is_better(self, block: Block, inner: list[Block], own: set[int]) -> bool:
        if block.first in own:  # unless it is a batch among single records
            is_batch = 2 * sum(one.fields for one in inner) > block.fields > 2 * self.pattern.fields
            return not (is_batch and len(inner) > 1)
        three = block, inner[0], self.model
        outer, own_class, usual = (self.index.own_class_bits(self.nodes[b.first]) for b in three)
        if block.fields == inner[0].fields and own_class == usual != outer:
            return False  # a mere wrapper, as around an only reply
        is_closer = likeness(block, self.pattern) >= likeness(inner[0], self.pattern)
        return is_closer and len(inner) == 1 and inner[0].first not in own

    def _keep_nearby(self, blocks: list[Block]) -> list[Block]:
        """Widen to one ancestor after another, for as long as records fill what that adds."""
        firsts = [block.first for block in blocks]
        low, high = bisect_left(firsts, self.parent.id), bisect_left(firsts, self.parent.end)
        for outer in self.index.page.ancestors(self.parent):
            start, stop = bisect_left(firsts, outer.id), bisect_left(firsts, outer.end)
            if low == high:
                low, high = start, stop
            if start < low and self._fills(blocks[start:low], firsts[start], firsts[low]):
                low = start
            if stop > high:
                end = max(block.end for block in blocks[high:stop])
                high = stop if self._fills(blocks[high:stop], blocks[high - 1].end, end) else high
            if (low, high) != (start, stop):
                break
        return blocks[low:high]

    def _is_another_list(self, blocks: list[Block]) -> bool:
        """One by one, slight records resemble anything. A whole batch shows what it is."""
        if len(blocks) < 4:
            return False
        if abs(self._linked_share(blocks) - self.linked_share) > 0.5:
            return True
        theirs, section = pattern_of(blocks), self.nodes[max(self.parent.parent, 0)]
        if min(theirs.fields, self.pattern.fields) >= RICH:
            return False
        if (theirs.shape ^ self.pattern.shape) & self.index.bit("picture"):
            return True
        return theirs.fields != self.pattern.fields and not section.contains(blocks[0].first)

    def _linked_share(self, blocks: list[Block]) -> float:
        index, some = self.index, sample(blocks)
        return count_in(index.linked_letters, some) / (count_in(index.letters, some) or 1)

    def _fills(self, blocks: list[Block], first: int, end: int) -> bool:
        """Records that are mere lines may only have headings between them; others, adverts too."""
        batches = ([*some] for _, some in groupby(blocks, lambda b: self.nodes[b.first].parent))
        if sum(len(batch) for batch in batches if self._is_another_list(batch)) > len(blocks) / 5:
            return False
        rows = (self.nodes[block.first] for block in (blocks[0], blocks[-1]))
        if self.width and all(share_headers(self.index.page_text, row, self.row) for row in rows):
            return True
        filled = count_in(self.index.letters, blocks)
        between = self.index.letters(first, end) - filled
        if self.pattern.fields == 1:
            has_title = any(first <= title < end for title in self.index.by_tag["h1"])
            return between <= 40 + filled and not has_title
        seed = count_in(self.index.letters, self.seed.blocks)
        return between <= 80 + 2 * filled + seed / 2 * (self.pattern.fields >= RICH)
