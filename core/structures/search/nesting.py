"""Of two groups, one inside the other: which has the records, and which wrappers or fields."""

from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise
from statistics import median_high

from core.semantics.grid import is_cell, is_header_row, is_row, table_around
from core.semantics.headers import are_of_one_kind, is_under_headers
from core.semantics.urls import link_address, shape_of
from core.structures.blocks import RICH, Block, Group, count_in, most, regularity, sample
from core.structures.feature_index import FeatureIndex
from core.structures.grids.layout import lay_out
from core.structures.ranking.signals import TITLE, is_headed_table

_LOOSE = 0.7  # how alike blocks count as here, if they only share a headline


def count_inside(outer: Group, inner: Group) -> Counter[int]:
    """For each outer block, by its index, the number of inner blocks in it."""
    outers, inners = outer.blocks, inner.blocks
    if inners[0].first >= outers[-1].end or inners[-1].end <= outers[0].first:
        return Counter()
    firsts = [block.first for block in outers]
    holders = ((bisect_right(firsts, block.first) - 1, block.end) for block in inners)
    return Counter(at for at, end in holders if at >= 0 and end <= outers[at].end)


def are_in_cells(index: FeatureIndex, outer: Group, inner: Group, counts: Counter[int]) -> bool:
    """Whether the outer blocks are rows under headers, and the inner ones part of what they say."""
    if is_row(index.nodes[inner.blocks[0].first]):
        return False
    if inner.opener and not outer.opener:  # several cells each, which like headers would repeat
        names = [*filter(None, lay_out(index, sample(outer.blocks)).headers.texts.values())]
        if len(set(names)) == len(names) > 2:
            return True
    return is_headed_table(index, outer) and most(
        _spare_fields(index, outer.blocks[at], inner.blocks) for at in sample([*counts])
    )


def are_fields(index: FeatureIndex, outer: Group, inner: Group, counts: Counter[int]) -> bool:
    """Whether the inner blocks are spread over regular outer ones, which hold more than them."""
    holders, inners = [outer.blocks[at] for at in counts], inner.blocks
    is_widened = outer.opener and len(counts) == len(inners)  # by their next siblings
    sizes = [count_in(index.letters, b) + sum(one.fields for one in b) for b in (holders, inners)]
    return (
        counts.total() >= max(0.8 * len(inners), 1.6 * max(counts.values()))
        and not outer.loose
        and regularity(outer.blocks) >= (0.5 if is_widened else 0.7)
        and sizes[0] > sizes[1]
    )


def are_wrappers(index: FeatureIndex, outer: Group, inner: Group, counts: Counter[int]) -> bool:
    """Whether the outer blocks hold several records each, and at most a heading more."""
    if sum(count > 1 for count in counts.values()) < max(2, 0.2 * len(counts)):
        return False
    holders, inners = [outer.blocks[at] for at in counts], inner.blocks
    each, sizes = counts.total() / len(counts), set(counts.values())
    spare = median_high(_spare_fields(index, block, inners) for block in sample(holders))
    are_bodies = index.nodes[holders[0].first].tag == "tbody" and not inner.opener
    if are_bodies and max(sizes) > 2 and is_headed_table(index, inner):
        return True
    alike = _LOOSE if inner.loose else regularity(inners)
    # Records fill their wrappers as they come; the parts of a record are a fixed, unlike set.
    are_unlike = outer.opener and not spare and alike < 0.85
    are_parts = len(sizes) == 1 and (
        are_unlike or (spare > 1 and each < 3) or _alternate(inner, *sizes)
    )
    are_parts = are_parts or (len(sizes) == 1 and _have_labels(index, inner, *sizes))
    if (inner.loose or not are_parts) and each >= 2 and _are_entries(index, holders, inners):
        return True
    if are_parts:
        return False
    fields, recur = median_high(b.fields for b in sample(inners)), _open_alike(index, inners)
    if fields >= RICH:
        return spare <= (1 if recur else max(2, 0.25 * each * fields)) and alike >= 0.6
    are_linked = sum(index.links(b.first, b.end) > 0 for b in inners) > 0.8 * len(inners)
    if fields > 1:
        are_records = are_linked or (alike > 0.9 and not count_in(index.links, outer.blocks[:1]))
    else:
        are_cells = is_cell(index.nodes[inners[0].first])
        are_many = each >= 4 or (each >= 3 and spare == 1 and _lead_to_like_pages(index, inners))
        are_records = are_linked and (len(sizes) > 2 or (are_many and not are_cells))
    return are_records and each >= 1.5 and spare <= 1 and not recur


def find_own_tables(index: FeatureIndex, outer: Group, others: list[Group]) -> list[Group]:
    """The tables in the blocks, if their headers differ, as the panels of a dashboard do.

    Or if the blocks are those very tables, and have headers.
    """
    tables = [group for group in others if is_row(index.nodes[group.blocks[0].first])]
    tables = [group for group in tables if count_inside(outer, group)]
    rows = [index.nodes[group.blocks[0].first] for group in tables]
    roots = {number for block in outer.blocks for number in block.nodes}
    own = (row for row in rows if table_around(index.page, row).id in roots)
    if any(is_under_headers(index.page_text, row) for row in own):
        return tables
    return [] if all(are_of_one_kind(index.page_text, *pair) for pair in pairwise(rows)) else tables


def _alternate(group: Group, period: int) -> bool:
    """Whether every so many blocks are more alike than they all are."""
    turns = [group.blocks[start::period] for start in range(period)] if period <= 3 else []
    return bool(turns) and min(map(regularity, turns)) > regularity(group.blocks) + 0.1


def _have_labels(index: FeatureIndex, group: Group, period: int) -> bool:
    """Whether rows open with the same header cells in each block, as those of a form do."""
    if is_headed_table(index, group):
        return False
    firsts = [index.page.elements_in(index.nodes[block.first])[:1] for block in group.blocks]
    labels = [index.page_text.text(first[0]) for first in firsts if first and first[0].tag == "th"]
    return len(labels) == len(firsts) and labels[:-period] == labels[period:]


def _are_entries(index: FeatureIndex, outers: list[Block], inners: list[Block]) -> bool:
    """Whether the inner blocks have linked titles, and are most of what the outer ones hold."""
    text_between, links = index.page_text.text_between, count_in(index.links, inners)
    texts = [text_between(b.first, min(b.end, b.first + 30)) for b in sample(inners)]
    return (
        len(set(texts)) == len(texts)
        and count_in(index.linked_letters, inners) >= TITLE * 0.8 * links > 0
        and links >= 0.9 * max(len(inners), count_in(index.links, outers))
        and count_in(index.letters, inners) >= 0.7 * count_in(index.letters, outers)
    )


def _lead_to_like_pages(index: FeatureIndex, blocks: list[Block]) -> bool:
    """Unlike a title, its author and its category."""
    links = (node for block in blocks[:30] for node in index.nodes[block.first : block.end])
    urls = (link_address(index.page, node) for node in links if node.tag == "a")
    return len({shape_of(url) for url in urls if url}) == 1


def _spare_fields(index: FeatureIndex, block: Block, inners: list[Block]) -> int:
    """Those of a block that are neither in the inner blocks nor in the header of their table."""
    start, stop = (bisect_left(inners, n, key=lambda b: b.first) for n in (block.first, block.end))
    first = inners[start].first
    rows = (n for n in index.nodes[block.first : first] if is_row(n) and n.end <= first)
    headers = sum(index.fields[row.id] for row in rows if is_header_row(index.page, row))
    return block.fields - headers - sum(one.fields for one in inners[start:stop])


def _open_alike(index: FeatureIndex, blocks: list[Block]) -> bool:
    """Whether the blocks start with the same few words, as labels and tags do."""
    worded = (block for block in blocks[:100] if index.letters(block.first, block.end))
    texts = [index.page_text.content[index.first_text(block.first).id] for block in worded]
    return len(set(texts)) < 0.6 * len(texts)
