"""The folded content of a list's records, as further columns."""

import re
from collections import defaultdict

from msgspec.structs import replace

from core.page.snapshot import Snapshot
from core.structures.blocks import Block
from core.structures.columns.build import FoldedSchema, Schema, Tabulation
from core.structures.feature_index import feature_index_of
from core.structures.folds.panels import Panel, assemble, join
from core.structures.folds.records import Fold
from core.table.table import Column, Table
from core.table.transforms import unused_name


def add_folded(
    page: Snapshot, table: Table, schema: Schema, folds: list[Fold]
) -> tuple[Table, Schema]:
    """The panels are lined up as a list of their own, so they shift none of the other columns."""
    if not folds:
        return table, schema
    by_record: dict[int, list[Panel]] = defaultdict(list)
    for fold in sorted(folds, key=lambda fold: (fold.record, fold.roots)):
        by_record[fold.record].append(fold.panel)
    page_text, roots = assemble(page, [join(panels) for panels in by_record.values()])
    index, nodes = feature_index_of(page_text), page_text.page.nodes
    blocks = [Block((root,), root, nodes[root].end, 0, 0, index.fields[root]) for root in roots]
    start = Schema(schema.folded.rules, schema.folded.slots, schema.columns)
    panels, learned = Tabulation(index, blocks, start).finish()
    columns = _rename_title(panels.columns, len(schema.columns))
    if (
        len(by_record) < len(table.records)
        and len(new := panels.columns[len(schema.columns) :]) == 1
    ):
        columns |= _as_details(new[0], columns)
    records = list(table.records)
    for at, panel in zip(by_record, panels.records, strict=True):
        for name, value in panel.values.items():
            sources = (nodes[number].handle for number in panel.sources[name])
            on_page = tuple(number for number in sources if number >= 0) or records[at].nodes
            records[at] = records[at].with_value(columns[name].name, value, on_page)
    slots = tuple(replace(s, column=s.column and columns[s.column.name]) for s in learned.slots)
    kinds = tuple(sorted({*schema.folded.kinds, *(fold.kind for fold in folds)}))
    folded = FoldedSchema(kinds, learned.rules, slots)
    return Table([*columns.values()], records), replace(
        schema, columns=(*columns.values(),), folded=folded
    )


def _as_details(only: Column, columns: dict[str, Column]) -> dict[str, Column]:
    """The same words in all panels still tell their records from those that have none."""
    name = unused_name("details", {column.name for column in columns.values()})
    is_constant = not only.enabled and only.type == "text"
    return {only.name: replace(only, name=name, enabled=True)} if is_constant else {}


def _rename_title(columns: list[Column], known: int) -> dict[str, Column]:
    """By their present names. The chief text of a panel is not the record's title."""
    taken = {column.name for column in columns}
    return {
        column.name: replace(column, name=unused_name("details", taken))
        if at >= known and re.fullmatch(r"title(_\d+)?", column.name)
        else column
        for at, column in enumerate(columns)
    }
