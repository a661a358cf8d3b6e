"""Rows and columns, as detection and templates both give them."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

ColumnType = Literal["text", "url", "image", "price", "number", "date"]
Value = str | list[str] | None
Row = dict[str, Value]
DATA_PREFIX = "data."  # of the fields that come from a page's JSON, not from what it shows


class Column(Struct, frozen=True, omit_defaults=True):
    name: str
    type: ColumnType = "text"
    enabled: bool = True
    language: str = ""  # of its values, if they come from other pages than the table's own


def identifying_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that tell rows apart. Pictures and the page's data may come later than their row."""
    shown = [column for column in columns if not column.name.startswith(DATA_PREFIX)]
    return [column for column in shown if column.type != "image"] or shown


class Record(Struct, frozen=True, gc=False):  # in no cycle, and too many to look through
    nodes: tuple[int, ...]  # the sibling nodes that make up the record
    values: Row  # by column name; absent where the record lacks the field
    sources: dict[str, tuple[int, ...]]  # the nodes that each value was read from
    parts: tuple[int, ...] = ()  # its nodes elsewhere in the tree, such as its frozen cells

    def with_value(self, name: str, value: Value, sources: tuple[int, ...] = ()) -> "Record":
        """A copy with this value for the field; with None, a copy without the field."""
        copy = Record(self.nodes, self.values | {name: value}, self.sources | {name: sources})
        if value is None:
            del copy.values[name], copy.sources[name]
        return copy


class Table(Struct, frozen=True):
    columns: list[Column]
    records: list[Record]

    @property
    def enabled_columns(self) -> list[Column]:
        return [column for column in self.columns if column.enabled]

    def fill_rate(self, name: str) -> float:
        """The share of the records that have a value for the field."""
        filled = sum(record.values.get(name) is not None for record in self.records)
        return filled / (len(self.records) or 1)

    def rows(self) -> list[Row]:
        """Plain rows, each with every enabled column."""
        names = [column.name for column in self.enabled_columns]
        return [{name: record.values.get(name) for name in names} for record in self.records]
