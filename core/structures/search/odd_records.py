"""Neighbours that look unlike a list's records, and are records all the same."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence

from core.page.snapshot import Node
from core.semantics.disclosures import find_disclosures
from core.semantics.grid import cells_in, is_header_cell, is_header_or_total, is_row, span_of
from core.semantics.headers import find_row_headers
from core.semantics.labels import COLONS
from core.semantics.urls import link_address, shape_of
from core.structures.blocks import Block, block_of, most, pattern_of, sample
from core.structures.feature_index import FeatureIndex
from core.structures.search.siblings import units_in
from core.table.values import kind_of

_DIGIT = re.compile(r"\d")
_FEWEST_COLUMNS = 3
_FEWEST_RECORDS = 4  # from which it is known what they have in common


def with_odd_records(index: FeatureIndex, blocks: Sequence[Block]) -> Sequence[Block]:
    if not (free := _list_free_neighbours(index, blocks)):
        return blocks
    tests = [_test_open_items(index, blocks)]
    if len(blocks) >= _FEWEST_RECORDS and all(len(b.all_nodes) == 1 for b in sample(blocks)):
        is_grid = is_row(index.nodes[blocks[0].first])
        tests.append(_test_rows(index, blocks, free) if is_grid else _test_twins(index, blocks))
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
        if not (is_twin and len(unit.nodes) == 1 and ((is_bare and is_between) or is_as_full)):
            return False
        return _list_link_shapes(index, [node]) <= _list_link_shapes(index, roots)  # or an advert

    return fits


def _list_link_shapes(index: FeatureIndex, roots: list[Node]) -> set[object]:
    links = (node for root in roots for node in index.page.subtree(root) if node.tag == "a")
    return {shape_of(url) for node in links if (url := link_address(index.page, node))}


def _test_rows(
    index: FeatureIndex, blocks: Sequence[Block], free: list[Block]
) -> Callable[[Block], bool]:
    """A row may have another font; or start as the others do, and say "Cancelled" over the rest."""
    page_text, rows = index.page_text, [index.nodes[block.first] for block in sample(blocks)]
    starts = {_describe_start(index, row) for row in rows} - {None}
    classes, width = {row.attrs.get("class") for row in rows}, index.width_of(rows[0])
    has_headers = _has_headers(index, rows[0])
    have_figures = most(_DIGIT.search(page_text.text(row)) for row in rows)
    others = [row for unit in free if is_row(row := index.nodes[unit.first])]
    others = [row for row in others if not is_header_or_total(page_text, row)]
    texts = {
        row.id: [*filter(None, map(page_text.text, cells_in(index.page, row)))] for row in others
    }
    openings = Counter(some[0] for some in texts.values() if some)

    def may_head(row: Node) -> bool:
        """Or close the table: it has only a name, or a count or a sum beside that."""
        return len(texts[row.id]) == 1 or any(map(_DIGIT.search, texts[row.id][1:]))

    headings = {index.width_of(row) for row in others if row.id < rows[0].id and may_head(row)}

    def fits(unit: Block) -> bool:
        if width < _FEWEST_COLUMNS or not (own := texts.get(unit.first)):
            return False
        if index.width_of(row := index.nodes[unit.first]) == width:
            is_like = not have_figures or any(map(_DIGIT.search, own))
            return has_headers and 2 * len(own) > width and is_like
        is_doubtful = row.id > blocks[-1].first or index.width_of(row) in headings
        is_doubtful |= len(own) == 1 and row.attrs.get("class") not in classes
        if (is_doubtful and may_head(row)) or openings[own[0]] > 1:
            return False
        return _describe_start(index, row) in starts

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
