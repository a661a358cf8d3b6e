"""Rows that are cut in pieces, so that some columns stay in place while the others scroll."""

from collections.abc import Iterator, Sequence
from itertools import islice

from core.page.capture import SCROLLING
from core.page.geometry import Box, around
from core.page.snapshot import Node, Snapshot
from core.semantics.grid import ROW_INDEX, find_declared_grid, is_cell, is_row
from core.semantics.index import per_page
from core.structures.blocks import Block, attach_parts, block_of, join_blocks
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.text.page_text import PageText

GRID_LEVELS = 7  # from rows up to the element that holds all their pieces, or shows them
_MOST_PANES, _MOST_COLUMNS = 12, 100  # side by side; a grid may have a box for each column
_TOUCH = 3  # pixels
_Piece = list[Node]  # of a row: one element, or cells that are placed one by one
_Pane = dict[int, _Piece]  # those in one container, by their top edge


def join_frozen(index: FeatureIndex, blocks: list[Block]) -> list[Block]:
    """The blocks with their other pieces as parts; none if they are themselves such pieces."""
    middle = blocks[len(blocks) // 2]
    first = index.nodes[middle.first]
    opening = index.nodes[(start := blocks[-1].first) : min(start + GRID_LEVELS, blocks[-1].end)]
    if any(is_indexed_column(index.page, node) for node in opening):
        return []
    if middle.parts or (len(middle.nodes) > 1 and not _is_placed(first)):
        return blocks
    if not (panes := _find_panes(index.page_text, first.parent)):
        return blocks
    own = _pane_of(index.page, index.nodes[first.parent])
    if len(middle.nodes) == 1 < len(next(iter(own.values()))):  # cells, and not yet rows
        return blocks
    if max([own, *panes], key=_rank) is not own:
        return []

    rows: dict[int, Block] = {}  # cells that are drawn later may come anywhere in the tree
    for block in blocks:
        if (node := index.nodes[block.first]).parent == first.parent and node.box:
            rows.setdefault(round(node.box.top), block)

    def complete(block: Block, top: int) -> Block:
        level = [node.id for node in _piece_at(own, top) if node.id in block.nodes] or block.nodes
        others = (node.id for pane in (own, *panes) for node in _piece_at(pane, top))
        parts = [block_of(index, number) for number in others if number not in level]
        return attach_parts(join_blocks([block_of(index, number) for number in level]), parts)

    return [complete(block, top) for top, block in rows.items()]


def find_frozen_beside(index: FeatureIndex, holder: Node) -> list[Node]:
    """The elements that hold the other pieces of the rows in this one."""
    pieces = (next(iter(pane.values())) for pane in _find_panes(index.page_text, holder.id))
    return [index.nodes[piece[0].parent] for piece in pieces]


def find_scroller(page: Snapshot, row: Node) -> Node | None:
    """The nearest element that moves the row sideways. Some only clip it, and a script does."""
    above = list(islice(page.ancestors(row), GRID_LEVELS))
    ports = (n for n in above if n.port and n.port.content_width > n.port.box.width + 1)
    if (real := next(ports, None)) or not (is_row(row) or ROW_INDEX in row.attrs):
        return real
    width = 0.0
    for inner, outer in zip([row, *above], above, strict=False):
        width = max(width, inner.box.width if inner.box else 0)
        if outer.style.overflow_x == "hidden" and outer.box and width > outer.box.width + _TOUCH:
            return outer
    return None


@per_page
def _find_panes(page_text: PageText, holder: int) -> list[_Pane]:
    """The other containers whose rows are level with those of this one."""
    page, index = page_text.page, feature_index_of(page_text)
    rows = [page.nodes[number] for number in index.kids[holder][:2]]
    boxes = [row.box for row in rows if row.box]
    if len(boxes) < len(rows) or not (_are_stacked(boxes) or all(map(_is_placed, rows))):
        return []
    own: _Pane = {}
    found = []
    for other in _holders_beside(index, page.nodes[holder], rows[0]):
        own, pane = own or _pane_of(page, page.nodes[holder]), _pane_of(page, other)
        pairs = [(mine[0], twin[0]) for top, mine in own.items() if (twin := _piece_at(pane, top))]
        if pairs and len(pairs) >= 0.9 * max(len(own), len(pane)) and _are_one_row(page, *pairs[0]):
            found.append(pane)
    return found


def is_indexed_column(page: Snapshot, box: Node) -> bool:
    """Whether it holds cells of which ARIA says that they are of different rows."""
    if not (box.children and is_cell(page.nodes[box.children[0]])):
        return False
    return len({cell.attrs.get(ROW_INDEX) for cell in page.elements_in(box)[:2]} - {None}) == 2


def _holders_beside(index: FeatureIndex, holder: Node, row: Node) -> Iterator[Node]:
    page, is_column = index.page, is_indexed_column(index.page, holder)
    count = len(_pane_of(page, holder) if _is_placed(row) else index.kids[holder.id])
    most = _MOST_COLUMNS if is_column else _MOST_PANES
    for inner in islice([holder, *page.ancestors(holder)][:-1], GRID_LEVELS):
        siblings = index.kids[inner.parent]
        others = [i for i in siblings if i != inner.id] if len(siblings) <= most else []
        waiting = [(page.nodes[i], 0) for i in others if _may_be_level(page.nodes[i], inner)]
        while waiting:
            node, depth = waiting.pop()
            kids = index.kids.get(node.id, [])
            if is_column and is_indexed_column(page, node):
                yield node
                continue
            is_loose = bool(kids) and _is_placed(page.nodes[kids[0]])
            if count / 2 <= len(kids) and (len(kids) <= 1.1 * count or is_loose):
                yield node
            if depth < GRID_LEVELS and (len(kids) <= 3 or is_column):
                waiting += [(page.nodes[kid], depth + 1) for kid in kids]


def _are_one_row(page: Snapshot, row: Node, twin: Node) -> bool:
    has_index = row.attrs.get(ROW_INDEX) == twin.attrs.get(ROW_INDEX, "")
    grid = find_declared_grid(page, row) if has_index or (is_row(row) and is_row(twin)) else None
    is_declared = grid is not None and grid.contains(twin.id)
    return is_declared or _is_frozen(page, row, twin) or _is_frozen(page, twin, row)


def _is_frozen(page: Snapshot, row: Node, scrolling: Node) -> bool:
    """Whether the row touches, or lies over, the opening through which the other one scrolls."""
    scroller = find_scroller(page, scrolling) or _find_upright_scroller(page, scrolling)
    if not (scroller and scroller.box and row.box) or scroller.contains(row.id):
        return False
    left, right = scroller.box.left - _TOUCH, scroller.box.right + _TOUCH
    return left <= row.box.right and row.box.left < right and row.tag == scrolling.tag


def _find_upright_scroller(page: Snapshot, row: Node) -> Node | None:
    """Where all columns fit, a grid's body only moves up and down."""
    above = islice(page.ancestors(row), GRID_LEVELS) if is_row(row) else ()
    return next((n for n in above if n.is_element and n.style.overflow_x in SCROLLING), None)


def _are_stacked(boxes: Sequence[Box]) -> bool:
    return all(abs(box.left - boxes[0].left) < 1 for box in boxes)


def _is_placed(node: Node) -> bool:
    return node.style.position == "absolute"


def _may_be_level(one: Node, other: Node) -> bool:
    """A box that holds only placed elements has no height, and says nothing of where they are."""
    if not (one.box and other.box):
        return False
    overlap = min(one.box.bottom, other.box.bottom) - max(one.box.top, other.box.top)
    return overlap > _TOUCH or not (one.box.height and other.box.height)


def _pane_of(page: Snapshot, holder: Node) -> _Pane:
    pane: _Pane = {}
    for node in page.elements_in(holder):
        if node.box and node.box.height > _TOUCH:
            top = round(node.box.top)
            pane[top] = [*pane.get(top, []), node] if _is_placed(node) else [node]
    return pane


def _piece_at(pane: _Pane, top: float) -> _Piece:
    return next(filter(None, (pane.get(round(top) + off) for off in (0, -1, 1))), [])


def _rank(pane: _Pane) -> tuple[float, int]:
    """The widest piece stands for the row, as that stays the same while columns come and go."""
    piece = next(iter(pane.values()))
    box = around(node.box for node in piece if node.box)
    return round(box.width) if box else 0, -piece[0].id
