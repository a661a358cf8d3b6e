"""How deep each record lies in a thread or a tree."""

import re
from collections.abc import Sequence
from itertools import pairwise

from core.page.geometry import Box
from core.semantics.disclosures import find_disclosures
from core.semantics.markup import split_words
from core.structures.blocks import Block
from core.structures.feature_index import FeatureIndex

_LEAST_INDENT, _MOST_INDENT = 10, 80  # pixels for each level
_SLACK, _MARK = 3, 5  # pixels; the second is what a typed character counts for
_MARKS = re.compile(r"[ \t\n]*((?:\xa0|— )+)[^\W\d]")


def find_depths(
    index: FeatureIndex, blocks: Sequence[Block], saved: str = ""
) -> tuple[list[int], str]:
    """From 0: as the records declare it, lie within each other, or are indented.

    Also gives the indentation, if that told. Passed back as `saved`, it tells the depths in a part
    of the tree that shows no root.
    """
    levels = [index.nodes[block.first].attrs.get("aria-level", "") for block in blocks]
    if all(level.isdecimal() and len(level) < 4 for level in levels):
        least = min(1, *map(int, levels))
        if index.nodes[blocks[0].first].attrs.get("role") != "heading":
            return [int(level) - least for level in levels], ""
    depths, indentation = _read_nesting(index, blocks), ""
    if not any(depths):
        depths, indentation = _read_indents(index, blocks, saved)
    is_tree = any(depths) and not _is_featured(index, blocks, depths)
    return (depths, indentation) if is_tree else ([0] * len(blocks), "")


def _read_nesting(index: FeatureIndex, blocks: Sequence[Block]) -> list[int]:
    depths, ends = [], list[int]()
    for block in blocks:
        while ends and ends[-1] <= block.first:
            ends.pop()
        depths.append(len(ends))
        ends.append(index.nodes[block.first].end)
    return depths


def _read_indents(
    index: FeatureIndex, blocks: Sequence[Block], saved: str
) -> tuple[list[int], str]:
    """The steps by which their first words move in, if each is at most one more than the last."""
    boxes: list[Box] = []
    typed: list[int] = []  # the width of the spaces or dashes that each starts with
    for block in blocks:
        text = next((index.nodes[at] for at in index.texts_from(block.first, 1)), None)
        if text is None or text.id >= block.end or not text.lines:
            return [], ""
        boxes.append(text.lines[0].box)
        typed.append(_MARK * len(marks[1]) if (marks := _MARKS.match(text.text)) else 0)
    first = index.nodes[blocks[0].first]
    is_rtl, frame = first.style.direction == "rtl", index.nodes[first.parent].box or boxes[0]
    edges = [frame.right - box.right if is_rtl else box.left - frame.left for box in boxes]
    edges = [edge + width for edge, width in zip(edges, typed, strict=True)]
    if saved and (depths := _count_steps(edges, *map(float, saved.split()))):
        return depths, saved
    step = min((edge - edges[0] for edge in edges if edge - edges[0] > _SLACK), default=0)
    if not _LEAST_INDENT <= step <= _MOST_INDENT or any(a.top >= b.top for a, b in pairwise(boxes)):
        return [], ""
    depths = _count_steps(edges, edges[0], step)
    is_tree = depths and all(b <= a + 1 for a, b in pairwise(depths))
    ends = [box.left if is_rtl else box.right for box in boxes]
    middles = [box.left + box.width / 2 for box in boxes]
    is_ragged = all(max(side) - min(side) > _SLACK for side in (ends, middles))
    if is_tree and is_ragged and (any(typed) or _is_nested(index, blocks, depths)):
        return depths, f"{edges[0]:.1f} {step:.1f}"
    return [], ""


def _count_steps(edges: list[float], start: float, step: float) -> list[int]:
    """None at all, unless each edge is a whole number of them from the start."""
    counts = [round((edge - start) / step) for edge in edges]
    misses = (abs(start + count * step - edge) for edge, count in zip(edges, counts, strict=True))
    return counts if min(counts) >= 0 and max(misses) < _SLACK else []


def _is_nested(index: FeatureIndex, blocks: Sequence[Block], depths: list[int]) -> bool:
    """One step may be no more than an icon that some records have, so it needs another sign."""
    if max(depths) > 1:
        return True
    parent, child = (blocks[depths.index(1) + offset] for offset in (-1, 0))
    above = [len(index.tree.tags_above(block.first)) for block in (parent, child)]
    controls = find_disclosures(index.page_text)
    is_open = "expanded" in split_words(index.nodes[parent.first].attrs.get("class", ""))
    return above[1] > above[0] or is_open or any(parent.first <= at < parent.end for at in controls)


def _is_featured(index: FeatureIndex, blocks: Sequence[Block], depths: list[int]) -> bool:
    """Whether the only parent stands ahead of the list in a frame of its own, and is no root."""
    if 1 not in depths[1:3] or sum(a < b for a, b in pairwise(depths)) > 1 or depths[0]:
        return False
    first, second = (index.nodes[blocks[depths.index(1) + offset].first] for offset in (-1, 0))
    own, others = (set(node.attrs.get("class", "").split()) for node in (first, second))
    is_like = first.tag == second.tag and (not own.isdisjoint(others) or not (own or others))
    return first.parent != second.parent and not is_like and depths.count(1) > 2
