"""A page's visible text, cut where a block or a line break parts it."""

from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.index import per_page
from core.structures.facts.model import Fact
from core.text.page_text import PageText, is_block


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


def paragraphs(lines: list[Line]) -> Fact:
    ids = tuple(number for line in lines for number in line.ids)
    return Fact("\n\n".join(line.text for line in lines), ids)
