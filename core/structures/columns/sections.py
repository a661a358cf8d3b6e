"""The headings that divide one list into sections."""

from collections import defaultdict
from collections.abc import Sequence

from core.page.snapshot import Node
from core.semantics.markup import HEADINGS
from core.structures.blocks import Block
from core.structures.feature_index import FeatureIndex, font_of
from core.text.page_text import is_block

_LONGEST = 100  # letters of a heading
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
    look = saved or max(looks, key=lambda look: len(found[look]), default="")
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
        font = font_of(text.style)
        stands_out = holder.tag in HEADINGS or (font.endswith("bold") and not index.linked[text.id])
        if (stands_out or len(texts) == 1) and index.letters(holder.id, holder.end) <= _LONGEST:
            found.append((f"{holder.tag} {font}", holder))
    return found


def _divides(index: FeatureIndex, by_record: dict[int, Node], count: int) -> bool:
    texts = {index.page_text.text(node) for node in by_record.values()}
    return 0 in by_record and len(texts) > max(1, len(by_record) / 2) and len(by_record) < count
