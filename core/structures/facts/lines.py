"""A page's visible text, cut where a block or a line break parts it."""

import re
from bisect import bisect_right
from itertools import islice
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.index import per_page
from core.semantics.labels import COLONS
from core.structures.facts.model import Fact
from core.text.page_text import PageText, is_block

FIGURE = re.compile(r"\d")


class Line(NamedTuple):
    """It may wrap on the screen, as a paragraph does."""

    ids: tuple[int, ...]  # of its texts
    block: Node
    text: str

    @property
    def first(self) -> int:
        return self.ids[0]

    @property
    def end(self) -> int:
        return self.ids[-1] + 1


@per_page
def lines_of(page_text: PageText) -> list[Line]:
    nodes, content, present = page_text.page.nodes, page_text.content, page_text.present
    blocks = {0: nodes[0]}
    groups: list[tuple[list[int], Node]] = []
    is_broken = True
    for node in nodes[1:]:
        if node.tag == "br" and node.box:
            is_broken = True
        elif present[node.id]:
            starts_block = is_block(node) and node.tag[0] != ":"
            block = blocks[node.id] = node if starts_block else blocks[node.parent]
            is_broken |= starts_block
            if content[node.id].strip():
                if is_broken or groups[-1][1] is not block:
                    groups.append(([], block))
                groups[-1][0].append(node.id)
                is_broken = False
    return [
        Line(tuple(ids), block, page_text.text_between(ids[0], ids[-1] + 1))
        for ids, block in groups
    ]


def read_value(page_text: PageText, first: int, end: int) -> str | list[str]:
    """The text of some nodes, without footnote marks. The items of a list stay apart, as do links
    that nothing separates; other lines are parted by line breaks."""
    lines, nodes = lines_of(page_text), page_text.page.nodes
    found = []
    start = bisect_right(lines, first, key=lambda line: line.end)
    for line in lines[start : bisect_right(lines, end - 1, key=lambda line: line.first)]:
        ids = [number for number in line.ids if first <= number < end]
        while len(ids) > 1 and _is_footnote_mark(page_text, ids[-1]):
            ids.pop()
        found += [ids] if ids else []
    texts = [i for ids in found for i in ids if page_text.content[i].strip() not in COLONS]
    items = [_nearest(page_text, number, "li") for number in texts]
    links = [_nearest(page_text, number, "a") for number in texts]
    for boxes in (items, links):
        if all(boxes) and len(apart := dict.fromkeys(boxes)) > 1:
            return [page_text.text(nodes[box]) for box in apart]
    return "\n".join(page_text.text_between(ids[0], ids[-1] + 1) for ids in found)


def _nearest(page_text: PageText, number: int, tag: str) -> int:
    """The element with that tag close around a node; or 0."""
    above = islice(page_text.page.ancestors(page_text.page.nodes[number]), 4)
    return next((node.id for node in above if node.tag == tag), 0)


def _is_footnote_mark(page_text: PageText, number: int) -> bool:
    above = list(islice(page_text.page.ancestors(page_text.page.nodes[number]), 3))
    is_raised = any(node.tag == "sup" for node in above)
    return is_raised and any("#" in node.attrs.get("href", "") for node in above)


def paragraphs(lines: list[Line]) -> Fact:
    ids = tuple(number for line in lines for number in line.ids)
    return Fact("\n\n".join(line.text for line in lines), ids)
