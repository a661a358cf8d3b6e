"""The headings that divide one list into sections."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.grid import is_row, is_total_row
from core.semantics.markup import COUNT_BADGE, HEADINGS
from core.structures.blocks import Block
from core.structures.feature_index import FeatureIndex, font_of
from core.structures.grids.spanning import find_spanning_cell
from core.text.page_text import is_block

_LONGEST = 100  # letters of a heading
_TITLES = (*HEADINGS, "caption", "legend", "summary")
_GROUP_ROW = "group row"  # the look of a heading that is a row of the records' table
_COUNT = re.compile(r"(?i)\b(?:page|seite|página)\W+\d|\d ?(?:[-–/]|of|to) ?\d+\b(?![-/])")
_MOST_TEXTS = 6  # of a heading
_LOOK_BACK = 300  # nodes before a record, among which its heading may be


class Level(NamedTuple):
    look: str  # of its headings
    headings: list[Node | None]  # the one that each record is under


def headings_of(
    index: FeatureIndex, blocks: Sequence[Block], saved: tuple[str, str], apart: Container[int]
) -> tuple[Level, Level]:
    """Those of the sections, and of the groups that the sections are in. None is in `apart`."""
    found: dict[str, dict[int, Node]] = defaultdict(dict)
    for at, block in enumerate(blocks):
        start = max(blocks[at - 1].end if at else 0, block.first - _LOOK_BACK)
        for look, node in _headings_in(index, start, block.first, is_first=not at):
            if node.id not in apart:
                found[look][at] = node
    looks = [look for look, by_record in found.items() if _divides(index, by_record, len(blocks))]
    looks = [look for look in looks if _stands_out(look) or _are_twins(index, found[look])]

    def rank(look: str) -> tuple[int, bool]:
        return len(found[look]), look == _GROUP_ROW

    inner = max(looks, key=rank, default="")
    if found.get(saved[0]) or not inner:
        inner = saved[0] or _find_lone_look(index, blocks, found)
    around = (look for look in looks if _stand_over(found[look], found[inner]))
    outer = saved[1] or max(around, key=rank, default="")
    return _spread(inner, found, len(blocks)), _spread(outer, found, len(blocks))


def _stands_out(look: str) -> bool:
    return look == _GROUP_ROW or look.endswith("bold") or look.partition(" ")[0] in _TITLES


def _are_twins(index: FeatureIndex, by_record: dict[int, Node]) -> bool:
    """Whether plain lines have one class and one place, unlike a count and a lone advert."""
    nodes = by_record.values()
    return len({(node.attrs.get("class"), index.tree.tags_above(node.id)) for node in nodes}) == 1


def _stand_over(outer: dict[int, Node], inner: dict[int, Node]) -> bool:
    return outer.keys() < inner.keys() and all(outer[at].end <= inner[at].id for at in outer)


def _spread(look: str, found: dict[str, dict[int, Node]], count: int) -> Level:
    current, headings = None, []
    for at in range(count):
        current = found[look].get(at, current)
        headings.append(current)
    return Level(look, headings)


def _headings_in(
    index: FeatureIndex, first: int, end: int, is_first: bool
) -> list[tuple[str, Node]]:
    """Those that are marked or bold, or else a line that stands alone or right over the list."""
    if not index.letters(first, max(first, end)):
        return []
    found = []
    texts = [node for node in index.nodes[first:end] if index.letters(node.id, node.id + 1)]
    for text in texts:
        holder = next(n for n in index.page.ancestors(text) if is_block(n) or n.parent < 0)
        holder = holder if holder.end <= end else text
        row = _find_row(index, text, first, end)
        if row and (cell := _find_group_cell(index, row)):
            found.append((_GROUP_ROW, cell))
        elif row and (text is not index.first_text(row.id) or is_total_row(index.page_text, row)):
            continue  # of a row of headers, only the first may name its group
        font = font_of(text.style)
        stands_out = holder.tag in _TITLES or (font.endswith("bold") and not index.linked[text.id])
        is_alone = len(texts) == 1 or (is_first and text is texts[-1])
        if (stands_out or is_alone) and index.letters(holder.id, holder.end) <= _LONGEST:
            found.append((f"{holder.tag} {font}", holder))
    return found


def _find_row(index: FeatureIndex, text: Node, first: int, end: int) -> Node | None:
    around = takewhile(lambda node: node.id >= first, islice(index.page.ancestors(text), 6))
    return next((row for row in around if is_row(row) and row.end <= end), None)


def _find_group_cell(index: FeatureIndex, row: Node) -> Node | None:
    is_short = index.letters(row.id, row.end) <= _LONGEST
    is_in_body = index.nodes[row.parent].tag != "thead"
    return find_spanning_cell(index, row) if is_short and is_in_body else None


def read_heading(index: FeatureIndex, heading: Node) -> str:
    """Up to a button, or a badge that counts its records. Neither is part of a name."""
    page_text, texts = index.page_text, index.texts_from(heading.id, _MOST_TEXTS)
    for text in filter(heading.contains, texts[1:]):
        badge = index.nodes[index.nodes[text].parent]
        is_apart = badge.id > texts[0] and COUNT_BADGE.search(badge.attrs.get("class", ""))
        is_button = badge.id > texts[0] and badge.tag == "button"
        if is_button or (is_apart and page_text.text(badge).strip("()[]").isdecimal()):
            return page_text.text_between(heading.id, badge.id)
    return page_text.text(heading)


def _find_lone_look(
    index: FeatureIndex, blocks: Sequence[Block], found: dict[str, dict[int, Node]]
) -> str:
    """A page may lie wholly in one section. Its heading then stands right before the records."""
    before = index.texts_before(blocks[0].first, 1)
    holder = index.nodes[blocks[0].first].parent
    for look, by_record in sorted(found.items(), key=lambda pair: pair[0] != _GROUP_ROW):
        heading = by_record.get(0)
        if heading is None or len(by_record) > 1:
            continue
        text = read_heading(index, heading)
        if _COUNT.search(text) or (look != _GROUP_ROW and text.startswith(f"{len(blocks)} ")):
            continue  # the title of this page of the list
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
