"""The headings that divide one list into sections."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice, takewhile

from core.page.snapshot import Node
from core.semantics.grid import is_cell, is_row
from core.semantics.markup import HEADINGS
from core.structures.blocks import Block
from core.structures.feature_index import FeatureIndex, font_of
from core.text.page_text import is_block

_LONGEST = 100  # letters of a heading
_GROUP_ROW = "group row"  # the look of a heading that is a row of the records' table
_COUNT = re.compile(r"(?i)\b(?:page|seite|página)\W+\d|\d ?(?:[-–/]|of|to) ?\d+\b(?![-/])")
_LOOK_BACK = 300  # nodes before a record, among which its heading may be


def headings_of(
    index: FeatureIndex, blocks: Sequence[Block], saved: str
) -> tuple[str, list[Node | None]]:
    """How the headings look, and the one that each record is under."""
    found: dict[str, dict[int, Node]] = defaultdict(dict)
    for at, block in enumerate(blocks):
        start = blocks[at - 1].end if at else 0
        for look, node in _headings_in(index, max(start, block.first - _LOOK_BACK), block.first):
            found[look][at] = node
    looks = [look for look, by_record in found.items() if _divides(index, by_record, len(blocks))]
    look = max(looks, key=lambda look: (len(found[look]), look == _GROUP_ROW), default="")
    if found.get(saved) or not look:
        look = saved or _find_lone_look(index, blocks, found)
    current, headings = None, []
    for at in range(len(blocks)):
        current = found[look].get(at, current)
        headings.append(current)
    return look, headings


def _headings_in(index: FeatureIndex, first: int, end: int) -> list[tuple[str, Node]]:
    """Those that are marked or bold, or else a line that stands alone."""
    if not index.letters(first, max(first, end)):
        return []
    found = []
    texts = [node for node in index.nodes[first:end] if index.letters(node.id, node.id + 1)]
    for text in texts:
        holder = next(n for n in index.page.ancestors(text) if is_block(n) or n.parent < 0)
        holder = holder if holder.end <= end else text
        if (row := _find_group_row(index, text, first, end)) is not None:
            found.append((_GROUP_ROW, row))
        font = font_of(text.style)
        stands_out = holder.tag in HEADINGS or (font.endswith("bold") and not index.linked[text.id])
        if (stands_out or len(texts) == 1) and index.letters(holder.id, holder.end) <= _LONGEST:
            found.append((f"{holder.tag} {font}", holder))
    return found


def _find_group_row(index: FeatureIndex, text: Node, first: int, end: int) -> Node | None:
    """The cell around a text, if it is all that a table's row says, and reaches over columns."""
    around = takewhile(lambda node: node.id >= first, islice(index.page.ancestors(text), 5))
    cell = next((node for node in around if _span_of(node)), None)
    if cell is None or cell.end > end or _span_of(cell) < 2:
        return None
    letters, row = index.letters(cell.id, cell.end), index.nodes[cell.parent]
    is_in_body = index.nodes[row.parent].tag != "thead"
    return cell if is_in_body and index.letters(row.id, row.end) == letters <= _LONGEST else None


def _span_of(node: Node) -> int:
    """Of a table's cell; 0 for any other node."""
    span = node.attrs.get("colspan") or node.attrs.get("aria-colspan", "")
    return int(span[:4]) if span.isdecimal() else int(is_cell(node))


def _find_lone_look(
    index: FeatureIndex, blocks: Sequence[Block], found: dict[str, dict[int, Node]]
) -> str:
    """A page may lie wholly in one section. Its heading then stands right before the records."""
    before = index.texts_before(blocks[0].first, 1)
    holder = index.nodes[blocks[0].first].parent
    for look, by_record in sorted(found.items(), key=lambda pair: pair[0] != _GROUP_ROW):
        heading = by_record.get(0)
        if heading is None or len(by_record) > 1 or _COUNT.search(index.page_text.text(heading)):
            continue
        near = (holder, index.nodes[holder].parent, index.nodes[index.nodes[holder].parent].parent)
        is_marked = heading.tag in HEADINGS and heading.tag != "h1" and heading.parent in near
        is_last = any(map(heading.contains, before))
        if (look == _GROUP_ROW and is_last) or (
            is_marked and (is_last or is_row(index.nodes[blocks[0].first]))
        ):
            return look
    return ""


def is_evident(look: str, headings: list[Node | None]) -> bool:
    """Whether they surely head sections. One heading may also be the title of the whole list."""
    return look == _GROUP_ROW or len({heading.id for heading in headings if heading}) > 1


def _divides(index: FeatureIndex, by_record: dict[int, Node], count: int) -> bool:
    texts = {index.page_text.text(node) for node in by_record.values()}
    return 0 in by_record and len(texts) > max(1, len(by_record) / 2) and len(by_record) < count
