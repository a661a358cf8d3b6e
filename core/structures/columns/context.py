"""Columns that say where a record stands: its depth and parent in a tree, and who paid for it."""

from collections.abc import Container, Sequence
from itertools import pairwise

from msgspec.structs import replace

from core.page.geometry import Box
from core.semantics.disclosures import find_disclosures
from core.semantics.element_values import YES
from core.structures.blocks import Block
from core.structures.columns.build import Schema
from core.structures.feature_index import FeatureIndex
from core.structures.outliers import is_advert_label, says_advert
from core.table.table import Column, ColumnType, Table, Value
from core.table.transforms import unused_name

PARENT_KEY = "parent key"  # among the added columns: the one whose values name a parent
_LEAST_INDENT, _MOST_INDENT = 10, 80  # pixels for each level


def add_context(
    index: FeatureIndex,
    blocks: Sequence[Block],
    put_back: Container[Block],
    table: Table,
    schema: Schema,
) -> tuple[Table, Schema]:
    """`put_back` are the outliers among the blocks, which the user knows for what they are."""
    depths = find_depths(index, blocks)
    if any(depths) or "depth" in schema.added:
        key = schema.added.get(PARENT_KEY) or _find_key(table)
        table, schema = _add(table, schema, "depth", [str(depth) for depth in depths], "number")
        if key:
            schema = replace(schema, added=schema.added | {PARENT_KEY: key})
            table, schema = _add(table, schema, "parent", find_parents(table, depths, key))
    paid = [block not in put_back and says_advert(index, block) for block in blocks]
    if any(paid) and (2 * sum(paid) < len(paid) or "sponsored" in schema.added):
        labels = [record.values.get("sponsored") for record in table.records]
        if any(labels) and all(is_advert_label(str(label)) for label in labels if label):
            schema = replace(schema, added={"sponsored": "sponsored"} | schema.added)
        table, schema = _add(table, schema, "sponsored", [YES if one else None for one in paid])
    return table, schema


def find_depths(index: FeatureIndex, blocks: Sequence[Block]) -> list[int]:
    """From 0: as the records declare it, lie within each other, or are indented."""
    levels = [index.nodes[block.first].attrs.get("aria-level", "") for block in blocks]
    if all(level.isdecimal() and len(level) < 4 for level in levels):
        least = min(1, *map(int, levels))
        if index.nodes[blocks[0].first].attrs.get("role") != "heading":
            return [int(level) - least for level in levels]
    depths, ends = [], list[int]()
    for block in blocks:
        while ends and ends[-1] <= block.first:
            ends.pop()
        depths.append(len(ends))
        ends.append(index.nodes[block.first].end)
    depths = depths if any(depths) else _read_indents(index, blocks) or depths
    # A first record that is set apart from all the others is featured, and no root of theirs.
    is_featured = len(depths) > 3 and depths == [0, *[1] * (len(depths) - 1)]
    return [0] * len(depths) if is_featured else depths


def _read_indents(index: FeatureIndex, blocks: Sequence[Block]) -> list[int]:
    """The steps by which their first words move in, if each is at most one more than the last."""
    boxes: list[Box] = []
    for block in blocks:
        text = next((index.nodes[at] for at in index.texts_from(block.first, 1)), None)
        if text is None or text.id >= block.end or not text.lines:
            return []
        boxes.append(text.lines[0].box)
    is_rtl = index.nodes[blocks[0].first].style.direction == "rtl"
    edges = [-box.right if is_rtl else box.left for box in boxes]
    indents = [edge - edges[0] for edge in edges]
    step = min((indent for indent in indents if indent > 3), default=0)
    if not _LEAST_INDENT <= step <= _MOST_INDENT or any(a.top >= b.top for a, b in pairwise(boxes)):
        return []
    depths = [round(indent / step) for indent in indents]
    is_even = all(abs(one - depth * step) < 3 for one, depth in zip(indents, depths, strict=True))
    is_tree = min(depths) == 0 and all(b <= a + 1 for a, b in pairwise(depths))
    ends = [box.left if is_rtl else box.right for box in boxes]
    middles = [box.left + box.width / 2 for box in boxes]
    is_ragged = all(max(side) - min(side) > 3 for side in (ends, middles))
    return depths if is_even and is_tree and is_ragged and _is_nested(index, blocks, depths) else []


def _is_nested(index: FeatureIndex, blocks: Sequence[Block], depths: list[int]) -> bool:
    """One step may be no more than an icon that some records have, so it needs another sign."""
    if max(depths) > 1:
        return True
    parent, child = (blocks[depths.index(1) + offset] for offset in (-1, 0))
    above = [len(index.tree.tags_above(block.first)) for block in (parent, child)]
    controls = find_disclosures(index.page_text)
    return above[1] > above[0] or any(parent.first <= at < parent.end for at in controls)


def _find_key(table: Table) -> str:
    """The first column that tells all records apart; a short text is better than an address."""
    keys = []
    for column in table.enabled_columns:
        values = [record.values.get(column.name) for record in table.records]
        if all(isinstance(value, str) for value in values) and len(set(values)) == len(values):
            is_long = max(len(str(value)) for value in values) > 100
            keys.append((column.type in ("date", "image", "price"), is_long, column.name))
    return min(keys, key=lambda key: key[:2])[2] if keys else ""


def find_parents(table: Table, depths: list[int], key: str) -> list[Value]:
    parents: list[Value] = []
    latest: dict[int, Value] = {}
    for record, depth in zip(table.records, depths, strict=True):
        parents.append(latest.get(depth - 1))
        latest = {at: latest[at] for at in latest if at < depth} | {depth: record.values.get(key)}
    return parents


def _add(
    table: Table, schema: Schema, role: str, values: Sequence[Value], type: ColumnType = "text"
) -> tuple[Table, Schema]:
    name = schema.added.get(role) or unused_name(role, {column.name for column in table.columns})
    columns = {column.name: column for column in table.columns} | {name: Column(name, type)}
    records = [
        record.with_value(name, value, record.nodes)
        for record, value in zip(table.records, values, strict=True)
    ]
    slots = tuple(
        replace(slot, column=columns[name]) if slot.column and slot.column.name == name else slot
        for slot in schema.slots
    )
    added = schema.added | {role: name}
    return Table([*columns.values()], records), replace(
        schema, slots=slots, columns=(*columns.values(),), added=added
    )
