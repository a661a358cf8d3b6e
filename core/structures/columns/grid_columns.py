"""Records that are the rows of a table, be it a <table> or one built of other elements."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.labels import LONGEST_LABEL
from core.structures.blocks import Block, sample
from core.structures.columns.cells import Cell
from core.structures.feature_index import FeatureIndex

_IN_LINE = 12  # pixels by which a header may stand off its column


def assign_columns(
    index: FeatureIndex, blocks: Sequence[Block], rows: list[list[Cell]]
) -> dict[int, str]:
    """Tell each cell its column, copy those that span several, and give the columns' headers."""
    if any(len(block.nodes) > 1 for block in blocks):
        return {}
    roots = [index.nodes[block.first] for block in blocks]
    if all(root.tag == "tr" for root in roots):
        return _from_grid(index, roots, rows)
    parts = [_side_by_side(index, root) for root in sample(roots)]
    edges = {tuple(round(part.box.left / 4) for part in some if part.box) for some in parts}
    if len(edges) > 1 or len(parts[0]) < 2:
        return {}
    for root, row in zip(roots, rows, strict=True):
        starts = [part.id for part in _side_by_side(index, root)]
        for cell in row:
            cell.column = bisect_right(starts, cell.sources[0]) - 1
    return _headers_above(index, roots[0], parts[0])


def _from_grid(index: FeatureIndex, roots: list[Node], rows: list[list[Cell]]) -> dict[int, str]:
    held: dict[int, list[Cell]] = defaultdict(list)  # by the id of a <td>
    for root, row in zip(roots, rows, strict=True):
        outside = [cell for cell in row if cell.owner is root]
        for cell in row:
            if cell.owner is not root:
                held[root.children[bisect_right(root.children, cell.sources[0]) - 1]].append(cell)
        spread = index.tree.grid_of(root).rows.get(root.id, {}).items()
        row[:] = outside + [replace(c, column=at) for at, td in spread for c in held[td.id]] or row
    return index.tree.grid_of(roots[0]).headers(index.page_text, roots[0].id)


def _side_by_side(index: FeatureIndex, root: Node) -> list[Node]:
    """The boxes into which an element is divided from one side to the other, empty ones too."""
    page, present = index.page, index.page_text.present
    while len(parts := [n for n in page.elements_in(root) if present[n.id] and n.box]) == 1:
        root = parts[0]
    boxes = [part.box for part in parts if part.box and part.style.display != "inline"]
    ordered = sorted(boxes, key=lambda box: box.left)
    in_a_row = all(a.right <= b.left + 1 for a, b in pairwise(ordered))
    return parts if in_a_row and len(boxes) == len(parts) else []


def _headers_above(index: FeatureIndex, root: Node, parts: list[Node]) -> dict[int, str]:
    """The texts of a row just before the first, if it is divided in the same places."""
    lefts = [part.box.left for part in parts if part.box]
    for node in reversed(index.nodes[max(root.id - 200, 0) : root.id]):
        if node.end <= root.id and len(index.kids.get(node.id, ())) > 1:
            above = _side_by_side(index, node)
            edges = [part.box.left for part in above if part.box]
            gaps = (abs(edge - left) for edge, left in zip(edges, lefts, strict=True))
            if len(edges) == len(lefts) and max(gaps) < _IN_LINE:
                texts = [index.page_text.text(part) for part in above]
                return dict(enumerate(texts)) if max(map(len, texts)) <= LONGEST_LABEL else {}
    return {}
