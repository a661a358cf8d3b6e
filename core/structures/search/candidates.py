"""The groups of a page that may be lists, best first, and none of them twice."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice, pairwise
from statistics import median_high

from msgspec import Struct

from core.semantics.grid import is_header_row
from core.structures.blocks import RICH, Block, Group, block_of, box_of, regularity, sample
from core.structures.feature_index import FeatureIndex
from core.structures.search.expansion import expand
from core.structures.search.headlines import headline_groups
from core.structures.search.ranking import TITLE, Factor, estimate_score, factors_of, product
from core.structures.search.siblings import sibling_groups
from core.structures.search.zones import Zones
from core.structures.settings import Settings

_MOST_EXPANDED = 30
_MOST_LEVELS = 12  # between a chosen node and its record


class Candidate(Struct, frozen=True):
    group: Group
    factors: list[Factor]
    score: float


def find_candidates(index: FeatureIndex, zones: Zones, settings: Settings) -> list[Candidate]:
    groups = [g for g in _find_groups(index, zones, settings) if qualifies(index, g, settings)]
    rated = sorted((rate(index, zones, g) for g in groups), key=lambda one: -one.score)
    kept: list[Candidate] = []
    while rated:
        best = rated.pop(0)
        while rival := next((one for one in rated if _beats(index, one, best)), None):
            best = rated.pop(rated.index(rival))
        kept.append(best)
        rated = [one for one in rated if not are_overlapping(one.group, best.group)]
    return kept


def candidate_around(index: FeatureIndex, zones: Zones, number: int) -> Candidate | None:
    """The best group, of any size and shape, that has a block around the given node."""
    nodes, top = index.nodes, index.nodes[0]
    groups = []
    for node in islice(chain([nodes[number]], index.page.ancestors(nodes[number])), _MOST_LEVELS):
        if node.parent >= 0 and index.fields[node.id]:
            seeds = sibling_groups(index, nodes[node.parent])
            own = [seed for seed in seeds if any(b.first <= node.id < b.end for b in seed.blocks)]
            groups += [
                expand(index, zones, s, top) for s in own or [Group([block_of(index, node.id)])]
            ]
    lists = [group for group in groups if len(group.blocks) > 1]
    sound = [group for group in lists if regularity(group.blocks) >= 0.75] or lists
    rated = [rate(index, zones, group) for group in sound]
    return max(rated, key=lambda one: (len(one.group.blocks) > 2, one.score), default=None)


def rate(index: FeatureIndex, zones: Zones, group: Group) -> Candidate:
    factors = factors_of(index, zones, group)
    return Candidate(group, factors, product(factors))


def qualifies(index: FeatureIndex, group: Group, settings: Settings) -> bool:
    blocks, page = group.blocks, index.page
    if len(blocks) < settings.min_records:
        return False
    boxes = [box_of(page, block.nodes) for block in blocks[:200]]
    area = sum(box.area for box in boxes) * len(blocks) / len(boxes)
    edges = [(b.left, b.right, b.left + b.width / 2, b.top, b.top + b.height / 2) for b in boxes]
    aligned = set().union(*(_close(side, settings.tolerance) for side in zip(*edges, strict=True)))
    is_large = 100 * area >= settings.min_size * page.width * page.height
    return is_large and (len(blocks) == 1 or len(aligned) >= 0.7 * len(boxes))


def are_overlapping(one: Group, other: Group) -> bool:
    """Whether either lies mostly within the other."""
    return any(2 * _inside(a, b).total() > len(b.blocks) for a, b in ((one, other), (other, one)))


def _close(places: tuple[float, ...], tolerance: float) -> Iterator[int]:
    """The indexes of the places that have a neighbour."""
    order = sorted(range(len(places)), key=places.__getitem__)
    for before, after in pairwise(order):
        if places[after] - places[before] <= tolerance + 0.5:
            yield from (before, after)


def _find_groups(index: FeatureIndex, zones: Zones, settings: Settings) -> list[Group]:
    scope = index.nodes[settings.within]
    seeds = [
        group
        for parent, kids in index.kids.items()
        if len(kids) > 1 and scope.contains(parent)
        for group in sibling_groups(index, index.nodes[parent])
    ]
    groups: list[Group] = []
    taken: set[tuple[tuple[int, ...], str]] = set()
    for seed in sorted(seeds, key=lambda seed: -estimate_score(index, zones, seed)):
        if 2 * sum((block.nodes, seed.opener) in taken for block in seed.blocks) <= len(
            seed.blocks
        ):
            groups.append(expand(index, zones, seed, scope))
            taken.update((block.nodes, seed.opener) for block in groups[-1].blocks)
            if len(groups) == _MOST_EXPANDED:
                break
    return [*groups, *headline_groups(index, zones, scope)]


def _inside(outer: Group, inner: Group) -> Counter[int]:
    """For each outer block, by its index, the number of inner blocks in it."""
    counts: Counter[int] = Counter()
    if (
        inner.blocks[0].first >= outer.blocks[-1].end
        or inner.blocks[-1].end <= outer.blocks[0].first
    ):
        return counts
    firsts = [block.first for block in outer.blocks]
    for block in inner.blocks:
        at = bisect_right(firsts, block.first) - 1
        if at >= 0 and block.end <= outer.blocks[at].end:
            counts[at] += 1
    return counts


def _beats(index: FeatureIndex, rival: Candidate, best: Candidate) -> bool:
    """Whether a group with a lower score is the same list: more of it, or at a better level."""
    more, blocks = rival.group.blocks, best.group.blocks
    if rival.group.loose:
        if len(more) >= 3 * len(blocks) and 2 * rival.score >= best.score:
            return are_overlapping(rival.group, best.group)
    elif len(more) > len(blocks) and rival.score >= 0.9 * best.score:
        shared = {block.nodes for block in more} & {block.nodes for block in blocks}
        if len(shared) >= 0.8 * len(blocks) and regularity(more) >= 0.9:
            return True
    return best is _loser(index, rival, best) or best is _loser(index, best, rival)


def _loser(index: FeatureIndex, outer: Candidate, inner: Candidate) -> Candidate | None:
    """A group spread over the blocks of another is their fields, or they are its wrappers."""
    outers, inners = outer.group.blocks, inner.group.blocks
    counts = _inside(outer.group, inner.group)
    if len(counts) < max(2, len(outers) / 2):
        return None
    if _are_wrappers(index, outer.group, inner.group, counts):
        return outer if 5 * inner.score >= outer.score else None
    is_widened = outer.group.opener and len(counts) == len(inners)  # by their next siblings
    holds_all = counts.total() >= max(0.8 * len(inners), 1.6 * max(counts.values()))
    is_sound = (
        not outer.group.loose
        and regularity(outers) >= (0.5 if is_widened else 0.7)
        and 3 * outer.score >= inner.score
    )
    is_larger = _size(index, [outers[at] for at in counts]) > _size(index, inners)
    return inner if holds_all and is_sound and is_larger else None


def _are_wrappers(index: FeatureIndex, outer: Group, inner: Group, counts: Counter[int]) -> bool:
    """Whether the outer blocks hold several of the inner ones each, and at most a heading more."""
    firsts = [block.first for block in inner.blocks]
    fields = median_high(block.fields for block in sample(inner.blocks))
    spare = median_high(
        _spare_fields(index, block, inner, firsts)
        for block in sample([outer.blocks[at] for at in counts])
    )
    each, sizes = counts.total() / len(counts), set(counts.values())
    alike, tag = 0.7 if inner.loose else regularity(inner.blocks), index.nodes[firsts[0]].tag
    if len(sizes) == 1 and (
        (outer.opener and not spare and alike < 0.85) or (spare > 1 and each < 3)
    ):
        return False  # the parts of one record, such as the two legs of a flight
    if len(sizes) == 1 and _take_turns(inner.blocks, min(sizes)):
        return False
    if sum(count > 1 for count in counts.values()) < max(2, 0.2 * len(counts)):
        return False
    if each >= 2 and _are_entries(index, [outer.blocks[at] for at in counts], inner.blocks):
        return True
    recur = _open_alike(index, inner)
    if fields >= RICH:
        return spare <= (1 if recur else max(2, 0.25 * each * fields)) and alike >= 0.6
    if each < 1.5 or spare > 1 or recur:
        return False
    are_linked = sum(index.links(b.first, b.end) > 0 for b in inner.blocks) > 0.8 * len(firsts)
    if fields > 1:
        return are_linked or (
            alike > 0.9 and not index.links(outer.blocks[0].first, outer.blocks[0].end)
        )
    return are_linked and (len(sizes) > 2 or (each >= 4 and tag not in ("td", "th")))


def _take_turns(blocks: list[Block], period: int) -> bool:
    """Whether every so many of them are alike, as an author's box and a text are in each post."""
    turns = [blocks[start::period] for start in range(period)] if 1 < period <= 3 else []
    return bool(turns) and min(map(regularity, turns)) > regularity(blocks) + 0.1


def _are_entries(index: FeatureIndex, outers: list[Block], inners: list[Block]) -> bool:
    """Whether the inner blocks have linked titles, and are most of what the outer ones hold."""

    def total(count: Callable[[int, int], int], blocks: list[Block]) -> int:
        return sum(count(block.first, block.end) for block in blocks)

    texts = {
        index.page_text.text_between(b.first, min(b.end, b.first + 30)) for b in sample(inners)
    }
    return (
        len(texts) == len(sample(inners))
        and total(index.linked_letters, inners) >= TITLE * 0.8 * total(index.links, inners) > 0
        and total(index.links, inners) >= 0.9 * max(len(inners), total(index.links, outers))
        and total(index.letters, inners) >= 0.7 * total(index.letters, outers)
    )


def _spare_fields(index: FeatureIndex, block: Block, inner: Group, firsts: list[int]) -> int:
    """Those of a block that are neither in the inner blocks nor in the header of their table."""
    held = inner.blocks[bisect_left(firsts, block.first) : bisect_left(firsts, block.end)]
    before = index.nodes[block.first : held[0].first]
    rows = (node for node in before if node.tag == "tr" and node.end <= held[0].first)
    headers = sum(index.fields[row.id] for row in rows if is_header_row(index.page, row))
    return block.fields - headers - sum(one.fields for one in held)


def _open_alike(index: FeatureIndex, group: Group) -> bool:
    """Whether the blocks start with the same few words, as labels and tags do."""
    worded = (block for block in group.blocks[:100] if index.letters(block.first, block.end))
    texts = [index.page_text.content[index.texts_from(block.first, 1)[0]] for block in worded]
    return len(set(texts)) < 0.6 * len(texts)


def _size(index: FeatureIndex, blocks: list[Block]) -> int:
    return sum(index.letters(block.first, block.end) + block.fields for block in blocks)
