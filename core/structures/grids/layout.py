"""Which cell of each record stands in which column: by tags, by roles or by geometry."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, takewhile

from msgspec import Struct, field

from core.page.snapshot import Node
from core.semantics.css_grid import list_css_headers
from core.semantics.disclosures import siblings_after
from core.semantics.grid import cells_in, is_cell, is_row, read_index
from core.semantics.header_text import THIN, read_header
from core.semantics.headers import Columns, Headers, find_headers_above, find_row_headers
from core.semantics.tiers import cut_into_tiers, join_tiers, read_tier_headers
from core.structures.blocks import Block, most, sample, unwrap_row
from core.structures.feature_index import FeatureIndex
from core.structures.grids.spanning import find_spanning_cell


class Layout(Struct, frozen=True):
    rows: list[Columns] = []  # one for each record; none if the records are no grid
    headers: Headers = field(default_factory=Headers)

    @property
    def columns(self) -> Columns:
        """The first cell of each column."""
        return {at: cell for row in reversed(self.rows) for at, cell in row.items()}

    def list_headed_cells(self) -> set[int]:
        headed = [at for at, text in self.headers.texts.items() if text]
        return {row[at].id for row in self.rows for at in headed if at in row}


_Pane = dict[int, list[Node]]  # by record: its row there, or its cells if they have none


def lay_out(index: FeatureIndex, blocks: Sequence[Block]) -> Layout:
    nodes = index.nodes
    rows = [[nodes[number] for number in block.nodes] for block in blocks]
    if not any(block.parts for block in blocks):
        return _lay_out_pane(index, rows)
    if blocks[0].parts and is_cell(rows[0][0]) and is_row(nodes[rows[0][0].parent]):
        return _lay_out_upright(index, blocks)
    panes: dict[int, _Pane] = defaultdict(dict)
    for at, block in enumerate(blocks):
        for part in block.parts:
            panes[nodes[part.first].parent].setdefault(at, []).append(nodes[part.first])
    own = panes.pop(rows[0][0].parent, {})
    main = {at: [*row, *own.get(at, [])] for at, row in enumerate(rows)}
    return _join_panes(index, main, list(panes.values()))


def _lay_out_pane(index: FeatureIndex, rows: list[list[Node]]) -> Layout:
    if tiered := _lay_out_tiers(index, rows):
        return tiered
    if any(len(row) > 1 for row in rows):
        return _lay_out_siblings(index, rows)
    return _lay_out_rows(index, [row[0] for row in rows])


def _lay_out_tiers(index: FeatureIndex, records: list[list[Node]]) -> Layout | None:
    page_text = index.page_text
    if records[0][0].tag == "tbody":
        records = [index.page.elements_in(record[0]) or record for record in records]
    if not most(cut_into_tiers(page_text, rows) for rows in sample(records)):
        return None
    headers = read_tier_headers(page_text, records[0][0])
    return Layout([join_tiers(page_text, rows) for rows in records], headers)


def _lay_out_rows(index: FeatureIndex, roots: list[Node]) -> Layout:
    page, page_text = index.page, index.page_text
    if unwrap_row(index, roots[0]) is not roots[0]:
        roots = [unwrap_row(index, root) for root in roots]
    roots = [_find_leading_row(index, root) for root in roots]
    if all(root.tag == "tr" for root in roots):
        rows = [index.tree.grid_of(root).rows.get(root.id, {}) for root in roots]
        return Layout(rows, find_row_headers(page_text, roots[0]))
    declared = cells_in(page, roots[0]) if is_row(roots[0]) else []
    some = roots if declared else sample(roots)  # some rows may have drawn more cells than others
    parts = [_side_by_side(index, root) for root in some]
    edges = {tuple(round(part.box.left / 4) for part in row if part.box) for row in parts}
    is_regular = len(edges) == 1 and len(parts[0]) > 1
    if is_regular and {cell.id for cell in declared} <= {part.id for part in parts[0]}:
        layout = Layout([dict(enumerate(_side_by_side(index, root))) for root in roots])
    elif declared:
        layout = _by_position([cells_in(page, root) for root in roots])
    else:
        is_regular, layout = False, _by_position([_wide_parts(index, root) for root in some])
        if not find_headers_above(page_text, roots[0], layout.columns).texts:
            return Layout()
        layout = _by_position([_wide_parts(index, root) for root in roots])
    headers = find_headers_above(page_text, roots[0], layout.columns)
    is_grid = is_regular or headers.texts or len(layout.columns) > 1
    return Layout(layout.rows, headers) if is_grid else Layout()


def _find_leading_row(index: FeatureIndex, root: Node) -> Node:
    """Of a record that is a table's body: its row with columns, if any others only span them."""
    rows = index.page.elements_in(root) if root.tag == "tbody" else []
    own = [row for row in rows if index.fields[row.id] and not find_spanning_cell(index, row)]
    return own[0] if len(own) == 1 else root


def _lay_out_siblings(index: FeatureIndex, rows: list[list[Node]]) -> Layout:
    """Cells with no row around them, placed one by one or by a CSS grid, which may have headers."""
    first = rows[0][0]
    holder = index.nodes[first.parent]
    if all(cell.style.position == "absolute" for cell in rows[0]):
        layout = _by_position([_with_empty_cells(index, row) for row in rows])
        return Layout(layout.rows, find_headers_above(index.page_text, first, layout.columns))
    if holder.style.display != "grid":
        return Layout()
    above = [node for node in index.page.elements_in(holder) if node.id < first.id and node.box]
    above = list_css_headers(index.page_text, holder.id) or above
    head, *body = _by_position([above, *rows]).rows
    if len(head) < len(above) or any(not row.keys() <= head.keys() for row in body):
        return Layout()
    texts = {at: read_header(index.page_text, cell) for at, cell in head.items()}
    return Layout(body, Headers(texts, above))


def _with_empty_cells(index: FeatureIndex, row: list[Node]) -> list[Node]:
    """Those after the last one that is filled, which are no part of the record."""
    top = row[-1].box.top if row[-1].box else None
    later = siblings_after(index.page, row[-1])
    return [*row, *takewhile(lambda cell: cell.box and cell.box.top == top, later)]


def _lay_out_upright(index: FeatureIndex, blocks: Sequence[Block]) -> Layout:
    page, nodes = index.page, index.nodes
    rows = [dict(enumerate(nodes[piece.first] for piece in block.pieces)) for block in blocks]
    if blocks[0].parts[0].first < blocks[0].first:
        return Layout()  # pictures above their captions
    sides = {at: cells_in(page, nodes[cell.parent])[0] for at, cell in rows[0].items()}
    texts = {at: read_header(index.page_text, cell) for at, cell in sides.items()}
    return Layout(rows, Headers(texts, [*sides.values()]))


def _join_panes(index: FeatureIndex, main: _Pane, frozen: list[_Pane]) -> Layout:
    """The frozen columns come before or after the others, and replace those that they cover."""
    rows: list[Columns] = [{} for _ in main]
    texts: dict[int, str] = {}
    cells: list[Node] = []
    taken: dict[tuple[str, int], int] = {}  # the columns so far, by header and ARIA index
    count, start = 0, _left_of(index, main[0][0])

    def place(pane: _Pane) -> tuple[bool, bool, float]:
        left = _left_of(index, next(iter(pane.values()))[0])
        return pane is not main and left > start, pane is main, left

    for pane in sorted([main, *frozen], key=place):
        layout = _lay_out_pane(index, list(pane.values()))
        layout = (
            layout if layout.rows else _lay_out_column(index, [row[0] for row in pane.values()])
        )
        cells += layout.headers.cells
        earlier = dict(taken)
        for at, cell in sorted(layout.columns.items()):
            header = layout.headers.texts.get(at, "")
            key = header, read_index(cell, "aria-colindex")
            number = taken[key] = earlier.get(key, count) if any(key) else count
            count, texts[number] = max(count, number + 1), header
            for record, row in zip(pane, layout.rows, strict=True):
                if at in row and (index.fields[row[at].id] or number not in rows[record]):
                    rows[record][number] = row[at]
    return Layout(rows, Headers(texts if any(texts.values()) else {}, cells))


def _lay_out_column(index: FeatureIndex, cells: list[Node]) -> Layout:
    top = cells[0]
    headers = find_headers_above(index.page_text, top, {0: top}, fewest=1)
    first = index.page.elements_in(index.nodes[top.parent])[0]
    if not headers.texts and first.end <= top.id and index.fields[first.id] == 1:
        headers = Headers({0: read_header(index.page_text, first)}, [first])
    return Layout([{0: cell} for cell in cells], headers)


def _left_of(index: FeatureIndex, row: Node) -> float:
    """Where the row comes into view, however far it has been scrolled."""
    clipping = (up for up in index.page.ancestors(row) if up.style.overflow_x != "visible")
    return max([node.box.left for node in (row, next(clipping, row)) if node.box], default=0)


def _by_position(rows: list[list[Node]]) -> Layout:
    """Cells are of one column if they have one ARIA index, or else one left edge."""
    is_indexed = all("aria-colindex" in cell.attrs for row in rows for cell in row)

    def place(cell: Node) -> float:
        if is_indexed:
            return THIN * read_index(cell, "aria-colindex")
        return cell.box.left if cell.box else 0

    places = sorted({place(cell) for row in rows for cell in row})
    numbers = dict.fromkeys(places[:1], 0)
    for before, after in pairwise(places):
        numbers[after] = numbers[before] + (after - before >= THIN / 2)
    return Layout([{numbers[place(cell)]: cell for cell in row} for row in rows])


def _parts_of(index: FeatureIndex, root: Node) -> list[Node]:
    page, present = index.page, index.page_text.present
    while len(parts := [n for n in page.elements_in(root) if present[n.id] and n.box]) == 1:
        root = parts[0]
    return parts


def _side_by_side(index: FeatureIndex, root: Node) -> list[Node]:
    """The boxes into which an element is divided from one side to the other, empty ones too."""
    parts = _parts_of(index, root)
    boxes = [part.box for part in parts if part.box and part.style.display != "inline"]
    ordered = sorted(boxes, key=lambda box: box.left)
    in_a_row = all(a.right <= b.left + 1 for a, b in pairwise(ordered))
    if all(part.style.position == "absolute" for part in parts):  # drawn in any order
        parts.sort(
            key=lambda part: part.box.left if part.box else 0, reverse=root.style.direction == "rtl"
        )
    return parts if in_a_row and len(boxes) == len(parts) else []


def _wide_parts(index: FeatureIndex, root: Node) -> list[Node]:
    """The same without handles and fillers. Sticky cells may lie over the others."""
    parts = [part for part in _parts_of(index, root) if part.box and part.box.width >= THIN]
    lefts = {round(part.box.left) for part in parts if part.box and part.style.display != "inline"}
    return parts if len(lefts) == len(parts) else []
