"""The groups of a page that may be lists, best first, and none of them twice."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.index import per_page
from core.structures.blocks import Group, block_of, box_of, count_in, most, regularity
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.grids.frozen import join_frozen
from core.structures.grids.upright import upright_groups
from core.structures.ranking.signals import estimate_score, find_signals
from core.structures.ranking.weights import Signals, score_rank
from core.structures.search.expansion import expand
from core.structures.search.featured import with_featured
from core.structures.search.headlines import headline_groups
from core.structures.search.nesting import (
    are_fields,
    are_in_cells,
    are_wrappers,
    count_inside,
    find_own_tables,
)
from core.structures.search.odd_records import with_whole_table
from core.structures.search.siblings import sibling_groups
from core.structures.settings import Settings
from core.text.page_text import PageText

_MOST_EXPANDED = 30
_CROWD = 200  # like blocks, from which they are not gone through again for each seed among them
_MOST_LEVELS = 12  # between a chosen node and its record
_ALIGNED = 0.7  # of a list's records are in line with another
# The share of the best score that a rival needs in order to win: if it is more of the same list,
# many more headlines, the records around those fields, or the records within those wrappers.
_AS_LONGER, _AS_HEADLINES, _AS_OUTER, _AS_INNER = 0.9, 1 / 2, 1 / 3, 1 / 5


class Candidate(Struct, frozen=True):
    group: Group
    signals: Signals
    score: float


def find_candidates(index: FeatureIndex, settings: Settings) -> list[Candidate]:
    found = _find_groups(index.page_text, settings.within)
    groups = [group for group in found if _qualifies(index, group, settings)]
    rated = sorted((_rate(index, group) for group in groups), key=lambda one: -one.score)
    kept: list[Candidate] = []
    while rated:
        best = rated.pop(0)
        while rival := next((one for one in rated if _beats(index, one, best)), None):
            best = rated.pop(rated.index(rival))
        tables = find_own_tables(index, best.group, [one.group for one in rated])
        if 2 * _count_fields(tables) > _count_fields([best.group]):
            continue  # it only frames them
        kept.append(best)
        own = {*map(id, tables)}
        for taken in _with_parts(best.group):
            rated = [one for one in rated if id(one.group) in own or not _overlap(one.group, taken)]
    return kept


def _count_fields(groups: list[Group]) -> int:
    return sum(block.fields for group in groups for block in group.blocks)


def candidate_around(index: FeatureIndex, number: int) -> Candidate | None:
    """The best group, of any size and shape, that has a block around the given node."""
    nodes, groups = index.nodes, []
    for node in islice(chain([nodes[number]], index.page.ancestors(nodes[number])), _MOST_LEVELS):
        if node.parent >= 0 and index.fields[node.id]:
            seeds = sibling_groups(index, nodes[node.parent])
            own = [seed for seed in seeds if any(b.first <= node.id < b.end for b in seed.blocks)]
            own = own or [Group([block_of(index, node.id)])]
            groups += [expand(index, seed, nodes[0])[0] for seed in own]
    lists = [group for group in _complete_rows(index, groups) if len(group.blocks) > 1]
    sound = [group for group in lists if regularity(group.blocks) >= 0.75] or lists
    rated = [_rate(index, group) for group in sound]
    return max(rated, key=lambda one: (len(one.group.blocks) > 2, one.score), default=None)


@per_page
def _find_groups(page_text: PageText, within: int) -> list[Group]:
    index = feature_index_of(page_text)
    scope = index.nodes[within]
    parents = (at for at, kids in index.kids.items() if len(kids) > 1 and scope.contains(at))
    seeds = [group for at in parents for group in sibling_groups(index, index.nodes[at])]
    groups = list(islice(_expand_best(index, seeds, scope), _MOST_EXPANDED))
    groups = [with_featured(index, group) if not within else group for group in groups]
    groups = [with_whole_table(index, group, scope) for group in groups]
    groups += headline_groups(index, scope)
    for table, upright in upright_groups(index, scope):
        groups = [upright, *(group for group in groups if not _is_within(group, table))]
    return _complete_rows(index, groups)


def _expand_best(index: FeatureIndex, seeds: list[Group], scope: Node) -> Iterator[Group]:
    """A seed in a crowd that another has found too scattered, as authors are, stays as it is."""
    taken: set[tuple[tuple[int, ...], str]] = set()
    scattered: set[tuple[tuple[int, ...], str]] = set()
    for seed in sorted(seeds, key=lambda seed: -estimate_score(index, seed)):
        keys = [(block.nodes, seed.opener) for block in seed.blocks]
        if most(key in taken for key in keys):
            continue
        is_scattered = most(key in scattered for key in keys)
        group, alike = (seed, []) if is_scattered else expand(index, seed, scope)
        taken.update((block.nodes, seed.opener) for block in group.blocks)
        if len(alike) > max(_CROWD, 10 * len(group.blocks)):
            scattered.update((block.nodes, seed.opener) for block in alike)
        yield group


def _is_within(group: Group, node: Node) -> bool:
    return node.contains(group.blocks[0].first) and node.contains(group.blocks[-1].first)


def _complete_rows(index: FeatureIndex, groups: list[Group]) -> list[Group]:
    """With their frozen columns, which are then no lists of their own."""
    joined = (replace(group, blocks=join_frozen(index, group.blocks)) for group in groups)
    return [group for group in joined if group.blocks]


def _rate(index: FeatureIndex, group: Group) -> Candidate:
    signals = find_signals(index, group)
    return Candidate(group, signals, score_rank(signals))


def _qualifies(index: FeatureIndex, group: Group, settings: Settings) -> bool:
    blocks, page = group.blocks, index.page
    if len(blocks) < settings.min_records:
        return False
    boxes = [box_of(page, block.all_nodes) for block in blocks[:200]]
    size = sum(box.area for box in boxes) * len(blocks) / len(boxes) / page.width / page.height
    if 3 * count_in(index.plain_letters, blocks) > index.plain_letters(0, len(index.nodes)):
        size = max(size, 1)  # however small it is drawn, there is little else
    edges = [(b.left, b.right, b.left + b.width / 2, b.top, b.top + b.height / 2) for b in boxes]
    aligned = set().union(*(_close(side, settings.tolerance) for side in zip(*edges, strict=True)))
    is_aligned = len(blocks) == 1 or len(aligned) >= _ALIGNED * len(boxes)
    return is_aligned and 100 * size >= settings.min_size


def _close(edges: tuple[float, ...], tolerance: float) -> Iterator[int]:
    """The indexes of the edges that have a neighbour."""
    for before, after in pairwise(sorted(range(len(edges)), key=edges.__getitem__)):
        if edges[after] - edges[before] <= tolerance + 0.5:
            yield from (before, after)


def _with_parts(group: Group) -> list[Group]:
    """The group, and the parts of its blocks as another."""
    parts = sorted((p for block in group.blocks for p in block.parts), key=lambda p: p.first)
    return [group, Group(parts)] if parts else [group]


def _overlap(one: Group, other: Group) -> bool:
    """Whether either lies mostly within the other."""
    pairs = (one, other), (other, one)
    return any(2 * count_inside(outer, inner).total() > len(inner.blocks) for outer, inner in pairs)


def _beats(index: FeatureIndex, rival: Candidate, best: Candidate) -> bool:
    """Whether a group with a lower score is the same list: more of it, or at a better level."""
    more, blocks = rival.group.blocks, best.group.blocks
    if rival.group.loose:
        if len(more) >= 3 * len(blocks) and rival.score >= _AS_HEADLINES * best.score:
            return _overlap(rival.group, best.group)
    elif len(more) > len(blocks) and rival.score >= _AS_LONGER * best.score:
        shared = {block.nodes for block in more} & {block.nodes for block in blocks}
        if len(shared) >= 0.8 * len(blocks) and regularity(more) >= 0.9:
            return True
    return best is _loser(index, rival, best) or best is _loser(index, best, rival)


def _loser(index: FeatureIndex, outer: Candidate, inner: Candidate) -> Candidate | None:
    """A group spread over the blocks of another is their fields, or they are its wrappers."""
    counts = count_inside(outer.group, inner.group)
    if len(counts) < max(2, len(outer.group.blocks) / 2):
        return None
    if are_in_cells(index, outer.group, inner.group, counts):
        return inner
    if are_wrappers(index, outer.group, inner.group, counts):
        return outer if inner.score >= _AS_INNER * outer.score else None
    may_win = outer.score >= _AS_OUTER * inner.score
    return inner if may_win and are_fields(index, outer.group, inner.group, counts) else None
