"""The user's changes to a table's columns, as plain data that fits later rows too.

An arrangement never changes; each edit gives a new one, so to undo is to go back to the last.
"""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.errors import BadInput
from core.table.table import Column, ColumnType, Record, Row, Table, Value


class ColumnSpec(Struct, frozen=True):
    """One column as the user wants it."""

    column: Column
    parts: tuple[str, ...]  # the original columns that it shows; several once merged
    is_switched: bool = False  # the user has decided whether it shows; else the source does

    def value(self, row: Row) -> Value:
        if len(self.parts) == 1:
            return row.get(self.parts[0])
        return join_values(map(row.get, self.parts), self.column.type)


Arrangement = tuple[ColumnSpec, ...]


def join_values(values: Iterable[Value], kind: ColumnType, separator: str = " ") -> Value:
    """Texts make one text; lists or addresses make a list."""
    filled = [value for value in values if value]
    if len(filled) < 2:
        return filled[0] if filled else None
    items = [item for v in filled for item in ([v] if isinstance(v, str) else v)]
    is_text = kind not in ("url", "image") and all(isinstance(v, str) for v in filled)
    return separator.join(items) if is_text else items


def fit_columns(arrangement: Arrangement, columns: Sequence[Column]) -> Arrangement:
    """The specs that apply to these columns, and at the end one for each column that has none."""
    by_name, specs = {column.name: column for column in columns}, []
    for spec in arrangement:
        if first := next((by_name[part] for part in spec.parts if part in by_name), None):
            enabled = spec.column.enabled if spec.is_switched else first.enabled
            column = replace(spec.column, enabled=enabled, language=first.language)
            specs.append(replace(spec, column=column))
    covered = {part for spec in specs for part in spec.parts}
    taken = {spec.column.name for spec in specs}
    added = [
        ColumnSpec(replace(column, name=unused_name(column.name, taken)), (column.name,))
        for column in columns
        if column.name not in covered
    ]
    return (*specs, *added)


def arrange(table: Table, arrangement: Arrangement) -> Table:
    if not arrangement:
        return table
    specs = fit_columns(arrangement, table.columns)
    records = [
        Record(record.nodes, arrange_row(record.values, specs), _sources(record, specs))
        for record in table.records
    ]
    return Table([spec.column for spec in specs], records)


def arrange_row(row: Row, specs: Iterable[ColumnSpec]) -> Row:
    return {c.column.name: value for c in specs if (value := c.value(row)) is not None}


def rename_column(arrangement: Arrangement, index: int, name: str) -> Arrangement:
    name = " ".join(name.split())
    if not name:
        raise BadInput("A column needs a name.")
    if any(at != index and c.column.name == name for at, c in enumerate(arrangement)):
        raise BadInput(f"There is already a column called {name}.")
    return _with_column(arrangement, index, replace(arrangement[index].column, name=name))


def switch_column(arrangement: Arrangement, index: int, enabled: bool) -> Arrangement:
    return _with_column(
        arrangement, index, replace(arrangement[index].column, enabled=enabled), True
    )


def move_column(arrangement: Arrangement, index: int, to: int) -> Arrangement:
    specs = list(arrangement)
    specs.insert(to, specs.pop(index))
    return tuple(specs)


def merge_columns(arrangement: Arrangement, indexes: Sequence[int]) -> Arrangement:
    """One column, with the name and the place of the first."""
    chosen = [arrangement[index] for index in indexes]
    types = {spec.column.type for spec in chosen}
    column = Column(chosen[0].column.name, types.pop() if len(types) == 1 else "text")
    whole = ColumnSpec(column, tuple(part for spec in chosen for part in spec.parts), True)
    return tuple(whole if c is chosen[0] else c for c in arrangement if c not in chosen[1:])


def unused_name(name: str, taken: set[str]) -> str:
    """The name, numbered if need be. It is added to `taken`."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(free)
    return free


def _with_column(
    arrangement: Arrangement, index: int, column: Column, switched: bool = False
) -> Arrangement:
    spec = ColumnSpec(column, arrangement[index].parts, switched or arrangement[index].is_switched)
    return (*arrangement[:index], spec, *arrangement[index + 1 :])


def _sources(record: Record, specs: Arrangement) -> dict[str, tuple[int, ...]]:
    return {
        spec.column.name: nodes
        for spec in specs
        if (nodes := tuple(node for part in spec.parts for node in record.sources.get(part, ())))
    }
