"""Columns that say where a record stands: its depth and parent in a tree, and who paid for it."""

from collections.abc import Container, Sequence
from operator import itemgetter

from msgspec.structs import replace

from core.semantics.element_values import YES
from core.structures.blocks import Block
from core.structures.columns.build import Schema
from core.structures.columns.depth import find_depths
from core.structures.feature_index import FeatureIndex
from core.structures.outliers import is_advert_label, says_advert
from core.table.table import Column, ColumnType, Table, Value
from core.table.transforms import unused_name

PARENT_KEY = "parent key"  # among the added columns: the one whose values name a parent
_FEW = 3  # records
_INDENTATION = "indentation"  # also kept there: how the levels of a tree are indented


def add_context(
    index: FeatureIndex,
    blocks: Sequence[Block],
    put_back: Container[Block],
    table: Table,
    schema: Schema,
) -> tuple[Table, Schema]:
    """`put_back` are the outliers among the blocks, which the user knows for what they are."""
    depths, indentation = find_depths(index, blocks, schema.added.get(_INDENTATION, ""))
    if indentation:
        schema = replace(schema, added=schema.added | {_INDENTATION: indentation})
    if any(depths) or "depth" in schema.added:
        key = schema.added.get(PARENT_KEY) or _find_key(table)
        table, schema = _add(table, schema, "depth", [str(depth) for depth in depths], "number")
        if key:
            schema = replace(schema, added=schema.added | {PARENT_KEY: key})
            table, schema = _add(table, schema, "parent", find_parents(table, depths, key))
    paid = [block not in put_back and says_advert(index, block) for block in blocks]
    paid = _without_namesakes(table, paid) if any(paid) else paid
    if any(paid) and (2 * sum(paid) < len(paid) or "sponsored" in schema.added):
        labels = [record.values.get("sponsored") for record in table.records]
        if any(labels) and all(is_advert_label(str(label)) for label in labels if label):
            schema = replace(schema, added={"sponsored": "sponsored"} | schema.added)
        table, schema = _add(table, schema, "sponsored", [YES if one else None for one in paid])
    return table, schema


def _without_namesakes(table: Table, paid: list[bool]) -> list[bool]:
    """Such a word among values that all differ is one of them, as "AD" is among countries."""
    for column in table.columns:
        values = [str(record.values.get(column.name)) for record in table.records]
        if len(set(values)) == len(values) > _FEW:
            paid = [one and not is_advert_label(v) for one, v in zip(paid, values, strict=True)]
    return paid


def _find_key(table: Table) -> str:
    """The first column that tells all records apart; a short text is better than an address."""
    keys = []
    for column in table.enabled_columns:
        values = [record.values.get(column.name) for record in table.records]
        if all(isinstance(value, str) for value in values) and len(set(values)) == len(values):
            is_long = max(len(str(value)) for value in values) > 100
            is_figure = column.type in ("date", "image", "price")
            keys.append(((is_figure, is_long, column.type == "url"), column.name))
    return min(keys, key=itemgetter(0))[1] if keys else ""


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
