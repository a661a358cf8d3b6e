"""Rows that are cut in pieces, so that some columns stay in place while the others scroll."""

from collections.abc import Iterator, Sequence
from itertools import islice

from core.page.capture import SCROLLING
from core.page.geometry import Box
from core.page.snapshot import Node, Snapshot
from core.semantics.grid import find_declared_grid, is_row
from core.semantics.index import per_page
from core.structures.blocks import Block, attach_parts, block_of
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.text.page_text import PageText

_MOST_LEVELS = 7  # between the rows and the element that holds all their pieces
_TOUCH = 3  # pixels
_Pane = dict[int, Node]  # the rows in one container, by their top edge


def join_frozen(index: FeatureIndex, blocks: list[Block]) -> list[Block]:
    """The blocks with their other pieces as parts; none if they are themselves such pieces."""
    middle = blocks[len(blocks) // 2]
    holder = index.nodes[middle.first].parent
    if len(middle.nodes) > 1 or not (panes := _find_panes(index.page_text, holder)):
        return blocks
    own = _pane_of(index.page, index.nodes[holder])
    if max([own, *panes], key=_rank) is not own:
        return []

    def parts_of(block: Block) -> list[Block]:
        box = index.nodes[block.first].box
        rows = (_row_at(pane, box.top) for pane in panes if box)
        return [block_of(index, row.id) for row in rows if row]

    rows = (block for block in blocks if index.nodes[block.first].parent == holder)
    return [attach_parts(block, parts_of(block)) for block in rows]


def find_frozen_beside(index: FeatureIndex, holder: Node) -> list[Node]:
    """The elements that hold the other pieces of the rows in this one."""
    rows = (next(iter(pane.values())) for pane in _find_panes(index.page_text, holder.id))
    return [index.nodes[row.parent] for row in rows]


def find_scroller(page: Snapshot, row: Node) -> Node | None:
    """The nearest element that moves the row sideways."""
    above = islice(page.ancestors(row), _MOST_LEVELS)
    return next((n for n in above if n.port and n.port.content_width > n.port.box.width + 1), None)


@per_page
def _find_panes(page_text: PageText, holder: int) -> list[_Pane]:
    """The other containers whose rows are level with those of this one."""
    page, index = page_text.page, feature_index_of(page_text)
    rows = [page.nodes[number] for number in index.kids[holder][:2]]
    if not all(row.box for row in rows) or not _are_stacked([row.box for row in rows if row.box]):
        return []
    grid = find_declared_grid(page, rows[0]) if is_row(rows[0]) else None
    own: _Pane = {}
    found = []
    for other in _holders_beside(index, page.nodes[holder]):
        own, pane = own or _pane_of(page, page.nodes[holder]), _pane_of(page, other)
        pairs = [(row, twin) for top, row in own.items() if (twin := _row_at(pane, top))]
        if not pairs or len(pairs) < 0.9 * max(len(own), len(pane)):
            continue
        row, twin = pairs[0]
        is_declared = grid and is_row(twin) and grid.contains(twin.id)
        if is_declared or _is_frozen(page, row, twin) or _is_frozen(page, twin, row):
            found.append(pane)
    return found


def _holders_beside(index: FeatureIndex, holder: Node) -> Iterator[Node]:
    page, count = index.page, len(index.kids[holder.id])
    for inner in islice([holder, *page.ancestors(holder)][:-1], _MOST_LEVELS):
        siblings = index.kids[inner.parent]
        others = [i for i in siblings if i != inner.id] if len(siblings) <= 12 else []
        waiting = [(page.nodes[i], 0) for i in others if _are_level(page.nodes[i], inner)]
        while waiting:
            node, depth = waiting.pop()
            kids = index.kids.get(node.id, [])
            if kids and 0.5 * count <= len(kids) <= 1.1 * count:
                yield node
            if depth < _MOST_LEVELS and len(kids) <= 3:
                waiting += [(page.nodes[kid], depth + 1) for kid in kids]


def _is_frozen(page: Snapshot, row: Node, scrolling: Node) -> bool:
    """Whether the row stands at an edge of the opening through which the other one scrolls."""
    scroller = find_scroller(page, scrolling) or _find_upright_scroller(page, scrolling)
    if not (scroller and scroller.box and row.box) or scroller.contains(row.id):
        return False
    edges = (scroller.box.left, scroller.box.right)
    touches = any(abs(a - b) <= _TOUCH for a in (row.box.left, row.box.right) for b in edges)
    return touches and row.box.left < scroller.box.right + _TOUCH and row.tag == scrolling.tag


def _find_upright_scroller(page: Snapshot, row: Node) -> Node | None:
    """Where all columns fit, a grid's body only moves up and down."""
    above = islice(page.ancestors(row), _MOST_LEVELS) if is_row(row) else ()
    return next((n for n in above if n.is_element and n.style.overflow_x in SCROLLING), None)


def _are_stacked(boxes: Sequence[Box]) -> bool:
    return all(abs(box.left - boxes[0].left) < 1 for box in boxes)


def _are_level(one: Node, other: Node) -> bool:
    if not (one.box and other.box):
        return False
    return one.box.top < other.box.bottom - _TOUCH and other.box.top < one.box.bottom - _TOUCH


def _pane_of(page: Snapshot, holder: Node) -> _Pane:
    rows = page.elements_in(holder)
    return {round(row.box.top): row for row in rows if row.box and row.box.height > _TOUCH}


def _row_at(pane: _Pane, top: float) -> Node | None:
    return next(filter(None, (pane.get(round(top) + off) for off in (0, -1, 1))), None)


def _rank(pane: _Pane) -> tuple[float, int]:
    """The widest piece stands for the row, as that stays the same while columns come and go."""
    row = next(iter(pane.values()))
    return round(row.box.width) if row.box else 0, -row.id
