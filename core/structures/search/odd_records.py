"""Neighbours that look unlike a list's records, and are records all the same."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence

from core.page.snapshot import Node
from core.semantics.disclosures import find_disclosures
from core.semantics.grid import (
    are_like_widths,
    cells_in,
    is_header_or_total,
    is_header_row,
    is_row,
    is_total_row,
    span_of,
)
from core.semantics.headers import is_under_headers, share_headers
from core.semantics.labels import COLONS
from core.semantics.urls import link_address, shape_of
from core.structures.blocks import Block, Group, block_of, most, pattern_of, sample
from core.structures.feature_index import FeatureIndex
from core.structures.grids.spanning import is_heading_row
from core.structures.search.entries import find_like_boxes, make_entry_test, make_item_test
from core.structures.search.siblings import units_in
from core.table.values import kind_of

_DIGIT = re.compile(r"\d")
_WIDE = 3  # columns, from which rows are told by their number
_FEWEST_RECORDS = 4  # from which it is known what they have in common


def with_whole_table(index: FeatureIndex, group: Group, scope: Node) -> Group:
    """Under headers, a well-filled row is a record in any font and in any of the table's bodies.

    So is one of a like table beside it.
    """
    page_text, blocks = index.page_text, group.blocks
    rows = [index.nodes[block.first] for block in sample(blocks)]
    if group.opener or not all(map(is_row, rows)) or (width := index.width_of(rows[0])) < _WIDE:
        return group
    if not is_under_headers(page_text, rows[0]):
        return group
    have_figures = most(_DIGIT.search(page_text.text(row)) for row in rows)

    starts = {_describe_start(index, row) for row in rows} - {None}

    def count_columns(row: Node) -> int:
        return len(index.tree.grid_of(row).rows.get(row.id, {}))

    def fits(row: Node) -> bool:
        if count_columns(row) != count_columns(rows[0]) or is_header_or_total(page_text, row):
            return False
        texts, own = _list_texts(index, row), index.width_of(row)
        if own == width and _describe_start(index, row) in starts:
            return not is_heading_row(index, row)
        is_full = 2 * len(texts) > own and are_like_widths(own, width) and own >= _WIDE
        return is_full and (not have_figures or any(map(_DIGIT.search, texts)))

    path = index.tree.tags_above(rows[0].id)
    alike = (at for at in index.by_tag[rows[0].tag] if index.tree.tags_above(at) == path)
    others = {at for at in alike if share_headers(page_text, rows[0], index.nodes[at])}
    others = {*others, *index.tree.grid_of(rows[0]).rows} - {block.first for block in blocks}
    more = [block_of(index, at) for at in others if scope.contains(at) and fits(index.nodes[at])]
    return Group(sorted([*blocks, *more], key=lambda block: block.first)) if more else group


def with_odd_records(index: FeatureIndex, blocks: Sequence[Block]) -> Sequence[Block]:
    nodes = index.nodes
    parents = {nodes[block.first].parent for block in blocks}
    free = _list_free_units(index, blocks, parents)
    boxes = find_like_boxes(index, parents) if len(parents) > 1 else set()
    cousins = _list_free_units(index, blocks, boxes)
    if not (free or cousins):
        return blocks
    tests, more = [_test_open_items(index, blocks)], list[Block]()
    if all(len(block.all_nodes) == 1 for block in sample(blocks)):
        is_entry = make_entry_test(index, blocks)
        tests += [is_entry, make_item_test(index, blocks)]
        more += filter(is_entry, cousins)
        if len(blocks) >= _FEWEST_RECORDS:
            is_grid = is_row(nodes[blocks[0].first])
            tests.append(_test_rows(index, blocks, free) if is_grid else _test_twins(index, blocks))
    more += [unit for unit in free if any(test(unit) for test in tests)]
    return sorted([*blocks, *more], key=lambda block: block.first) if more else blocks


def _list_free_units(
    index: FeatureIndex, blocks: Sequence[Block], parents: set[int]
) -> list[Block]:
    """Their children that neither are nor hold a record."""
    firsts = [block.first for block in blocks]
    ours = {number for block in blocks for number in block.all_nodes}
    units = (u for at in parents for u in units_in(index, index.nodes[at]) if u.first not in ours)
    return [u for u in units if bisect_left(firsts, u.first) == bisect_left(firsts, u.end)]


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
    shapes = _list_link_shapes(index, roots)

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
        if not (is_twin and len(unit.nodes) == 1):
            return False
        return ((is_bare and is_between) or is_as_full) and _list_link_shapes(
            index, [node]
        ) <= shapes

    return fits


def _list_link_shapes(index: FeatureIndex, roots: list[Node]) -> set[object]:
    links = (node for root in roots for node in index.page.subtree(root) if node.tag == "a")
    return {shape_of(url) for node in links if (url := link_address(index.page, node))}


def _test_rows(
    index: FeatureIndex, blocks: Sequence[Block], free: list[Block]
) -> Callable[[Block], bool]:
    """A row may start as the others do, and then end, or say "Cancelled" over the rest."""
    page_text, rows = index.page_text, [index.nodes[block.first] for block in sample(blocks)]
    starts = {_describe_start(index, row) for row in rows} - {None}
    classes, width = {row.attrs.get("class") for row in rows}, index.width_of(rows[0])
    others = [row for unit in free if is_row(row := index.nodes[unit.first])]
    others = [row for row in others if not is_header_or_total(page_text, row)]
    sideways = {start for start in starts if start and start[1] == "th"}
    named = {
        row.id
        for row in others
        if index.width_of(row) == width < _WIDE and _describe_start(index, row) in sideways
    }
    others = [row for row in others if index.width_of(row) != width]
    texts = {row.id: _list_texts(index, row) for row in others}
    openings = Counter(some[0] for some in texts.values() if some)

    def may_head(row: Node) -> bool:
        """Or close the table: it has only a name, or a count or a sum beside that."""
        return len(texts[row.id]) == 1 or any(map(_DIGIT.search, texts[row.id][1:]))

    headings = {index.width_of(row) for row in others if row.id < rows[0].id and may_head(row)}

    def fits(unit: Block) -> bool:
        if width < _WIDE or not (own := texts.get(unit.first)):
            return unit.first in named  # by a header down the side, whatever its value
        row = index.nodes[unit.first]
        is_doubtful = row.id > blocks[-1].first or index.width_of(row) in headings
        is_doubtful |= len(own) == 1 and row.attrs.get("class") not in classes
        if (is_doubtful and may_head(row)) or openings[own[0]] > 1:
            return False
        return _describe_start(index, row) in starts

    return fits


def may_be_row(index: FeatureIndex, row: Node, records: Sequence[Node]) -> bool:
    """Whether one that was left out has a first value like those of the records, and no span."""
    cells, texts = cells_in(index.page, row), _list_texts(index, row)
    is_last = row.id > records[-1].id
    if is_total_row(index.page_text, row):  # a plain "Total" among them may be one more category
        is_open = not (is_last or "".join(texts[:1]).lower().startswith("sub"))
    else:
        is_open = any(map(_DIGIT.search, texts[1:])) or (is_last and is_heading_row(index, row))
    if not is_open:
        return False
    if is_header_row(index.page, row):  # or it is only written in header cells
        is_between = records[0].id < row.id < records[-1].id
        kinds = {tuple(map(kind_of, _list_texts(index, one))) for one in records}
        return is_between and tuple(map(kind_of, texts)) in kinds - {("text",) * len(texts)}
    starts = {_describe_start(index, one) for one in records} - {None}
    return _describe_start(index, row) in starts and all(span_of(c, "colspan") < 2 for c in cells)


def _list_texts(index: FeatureIndex, row: Node) -> list[str]:
    return [*filter(None, map(index.page_text.text, cells_in(index.page, row)))]


def _describe_start(index: FeatureIndex, row: Node) -> tuple[int, str, str, str] | None:
    """The place, look and kind of a row's first value, unless that spans columns or is a label."""
    for at, cell in enumerate(cells_in(index.page, row)):
        if span_of(cell, "colspan") > 1:
            break
        if text := index.page_text.text(cell):
            is_label = text.endswith(COLONS)
            return None if is_label else (at, cell.tag, index.opening[cell.id], kind_of(text))
    return None
