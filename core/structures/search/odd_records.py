"""Neighbours that look unlike a list's records, and are records all the same."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from core.page.snapshot import Node
from core.semantics.disclosures import find_disclosures
from core.semantics.grid import cells_in, is_header_cell, is_header_or_total, is_row, span_of
from core.semantics.headers import find_row_headers
from core.semantics.labels import COLONS
from core.structures.blocks import Block, block_of, most, pattern_of, sample
from core.structures.feature_index import FeatureIndex
from core.structures.search.siblings import units_in
from core.table.values import kind_of

_FEWEST_COLUMNS = 3
_FEWEST_RECORDS = 4  # from which it is known what they have in common


def with_odd_records(index: FeatureIndex, blocks: Sequence[Block]) -> Sequence[Block]:
    if not (free := _list_free_neighbours(index, blocks)):
        return blocks
    tests = [_test_open_items(index, blocks)]
    if len(blocks) >= _FEWEST_RECORDS and all(len(b.all_nodes) == 1 for b in sample(blocks)):
        is_grid = is_row(index.nodes[blocks[0].first])
        tests.append((_test_rows if is_grid else _test_twins)(index, blocks))
    more = [unit for unit in free if any(test(unit) for test in tests)]
    return sorted([*blocks, *more], key=lambda block: block.first) if more else blocks


def _list_free_neighbours(index: FeatureIndex, blocks: Sequence[Block]) -> list[Block]:
    """The siblings that hold no record; under headers, also the other rows of the table."""
    nodes, firsts = index.nodes, [block.first for block in blocks]
    ours = {number for block in blocks for number in block.all_nodes}
    parents = {nodes[first].parent for first in firsts}
    units = {unit.first: unit for parent in parents for unit in units_in(index, nodes[parent])}
    if _has_headers(index, nodes[firsts[0]]):
        rows = index.tree.grid_of(nodes[firsts[0]]).rows.keys() - units.keys()
        units |= {row: block_of(index, row) for row in rows}
    free = (unit for first, unit in units.items() if first not in ours)
    return [u for u in free if bisect_left(firsts, u.first) == bisect_left(firsts, u.end)]


def _has_headers(index: FeatureIndex, row: Node) -> bool:
    return is_row(row) and any(map(is_header_cell, find_row_headers(index.page_text, row).cells))


def _test_open_items(index: FeatureIndex, blocks: Sequence[Block]) -> Callable[[Block], bool]:
    """An item of an accordion looks unlike the others while it is open, but has their control."""
    controls = find_disclosures(index.page_text)

    def kind_of_item(block: Block) -> str:
        at = bisect_left(controls, block.first)
        if at == len(controls) or controls[at] >= block.end or len(block.nodes) > 1:
            return ""
        return f"{index.nodes[block.first].tag} {index.tree.tags_above(controls[at])}"

    kinds = set(map(kind_of_item, sample(blocks)))
    return lambda unit: "" not in kinds and kind_of_item(unit) in kinds


def _test_twins(index: FeatureIndex, blocks: Sequence[Block]) -> Callable[[Block], bool]:
    """One with their classes may lack its link, or all but its name."""
    some = sample(blocks)
    roots, fields = [index.nodes[block.first] for block in some], pattern_of(some).fields

    def fits(unit: Block) -> bool:
        node = index.nodes[unit.first]
        is_between = blocks[0].first < unit.first < blocks[-1].first
        names = node.attrs.get("class")
        is_twin = most(
            r.attrs.get("class") == names and (names or r.tag == node.tag) for r in roots
        )
        opens_alike = most(index.opening[root.id] == index.opening[node.id] for root in roots)
        is_bare = bool(names) and opens_alike and unit.fields < fields
        is_as_full = 1 < fields == unit.fields and (is_between or bool(names))
        return is_twin and len(unit.nodes) == 1 and ((is_bare and is_between) or is_as_full)

    return fits


def _test_rows(index: FeatureIndex, blocks: Sequence[Block]) -> Callable[[Block], bool]:
    """A row may have another font; or start as the others do, and say "Cancelled" over the rest."""
    rows = [index.nodes[block.first] for block in sample(blocks)]
    starts = {_describe_start(index, row) for row in rows} - {None}
    classes, width = {row.attrs.get("class") for row in rows}, index.width_of(rows[0])
    has_headers = _has_headers(index, rows[0])

    def fits(unit: Block) -> bool:
        row = index.nodes[unit.first]
        if width < _FEWEST_COLUMNS or not is_row(row) or is_header_or_total(index.page_text, row):
            return False
        filled = sum(bool(index.page_text.text(cell)) for cell in cells_in(index.page, row))
        if index.width_of(row) == width:
            return has_headers and 2 * filled > width
        may_head = unit.first < rows[0].id or row.attrs.get("class") not in classes
        return (filled > 1 or not may_head) and _describe_start(index, row) in starts

    return fits


def _describe_start(index: FeatureIndex, row: Node) -> tuple[int, str, str, str] | None:
    """The place, look and kind of a row's first value, unless that spans columns or is a label."""
    for at, cell in enumerate(cells_in(index.page, row)):
        if span_of(cell, "colspan") > 1:
            break
        if text := index.page_text.text(cell):
            is_label = text.endswith(COLONS)
            return None if is_label else (at, cell.tag, index.opening[cell.id], kind_of(text))
    return None
