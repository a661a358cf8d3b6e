"""Making steps from what the user points at, and keeping the columns in line with the steps."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise

from msgspec.structs import replace

from core.errors import BadInput
from core.table.cells import cell_text
from core.table.cleanup.cell_steps import ChangeType, Download, Merge, compile_text
from core.table.cleanup.row_steps import DeleteRows, key_of
from core.table.cleanup.run import AnyStep, Cleanup, clean, clean_columns
from core.table.cleanup.step import Context, texts_of
from core.table.table import Column, ColumnType, Record, Table, identifying_columns
from core.table.transforms import Arrangement, ColumnSpec, unused_name
from core.table.values import is_relative_time, kind_of_column

MOST_DELETED = 1000  # rows in one step, since the recipe has to list them
MOST_PARTS = 20
_SEPARATORS = ("\n", "|", "·", "•", ";", " – ", " — ", " - ", " > ", " › ", ",", "/", ":", " ")
_OF_THE_RUN = ("source_url", "collected_at")
_TOP_CHARACTERS = 60_000
_SAMPLE = 40  # rows, from which a new column's type is told


def add_step(steps: Cleanup, step: AnyStep, specs: Arrangement) -> Cleanup:
    """Before any downloads. A column that joins fields by itself is merged by a step first."""
    merged = {name for one in steps if isinstance(one, Merge) for name in one.fields[1:]}
    joins = (
        Merge(parts)
        for spec in specs
        if spec.parts[0] in step.reads
        if len(parts := tuple(part for part in spec.parts if part not in merged)) > 1
    )
    return tuple(sorted((*steps, *joins, step), key=lambda one: isinstance(one, Download)))


def remove_step(steps: Cleanup, index: int) -> Cleanup:
    """With the later steps that need what it adds."""
    gone, kept = set(steps[index].adds), list(steps[:index])
    for step in steps[index + 1 :]:
        if gone.isdisjoint(step.reads):
            kept.append(step)
        elif isinstance(step, DeleteRows) and not gone.issuperset(step.reads):
            left = [name not in gone for name in step.fields]
            rows = tuple(tuple(compress(row, left)) for row in step.rows)
            kept.append(replace(step, fields=tuple(compress(step.fields, left)), rows=rows))
        else:
            gone.update(step.adds)
    return tuple(kept)


def follow_steps(specs: Arrangement, table: Table, old: Cleanup, new: Cleanup) -> Arrangement:
    """The arrangement for other steps: with the columns that they add, merge and give a type."""
    before, after = ({c.name: c for c in clean_columns(table.columns, s)} for s in (old, new))
    merged = _find_merged(new)
    gone = {name for step in old for name in step.adds} - {n for step in new for n in step.adds}
    gone.update(*_find_merged(old).values(), *merged.values())
    retyped = {s.reads[0] for s in new if isinstance(s, ChangeType | Merge) and s not in old}
    retyped |= {name for name in before if name in after and before[name].type != after[name].type}
    kept = []
    for spec in specs:
        if own := [part for part in spec.parts if part not in gone]:
            is_retyped = own[0] in retyped and own[0] in after
            column = replace(spec.column, type=after[own[0]].type) if is_retyped else spec.column
            parts = (*own, *(name for part in own for name in merged.get(part, ())))
            kept.append(replace(spec, column=column, parts=parts))
    covered = {part for spec in kept for part in spec.parts}
    if lacking := [column for name, column in after.items() if name not in covered]:
        sample = clean(take_top(table, new, _SAMPLE), new, Context()).table
        for column in lacking:
            _insert(kept, column, _tell_type(column, sample, new), (*old, *new))
    return tuple(kept)


def take_top(table: Table, steps: Cleanup, most: int = 300) -> Table:
    """As many of the first rows as these steps can clean in no time."""
    fields, top = {name for step in steps for name in step.reads}, table.records[:most]
    sizes = (sum(len(cell_text(one.values.get(name))) for name in fields) for one in top)
    count = sum(total <= _TOP_CHARACTERS for total in accumulate(sizes))
    return Table(table.columns, top[: max(count, 1)])


def find_needed(specs: Arrangement, steps: Cleanup, link: str = "") -> Arrangement:
    """The columns on show, and the hidden ones that steps or detail pages depend on."""
    needed = {link, *(name for step in steps for name in (*step.reads, *step.adds))}
    return tuple(spec for spec in specs if spec.column.enabled or needed.intersection(spec.parts))


def propose_separator(cells: Sequence[str]) -> str:
    """The strongest one that most cells have. A comma within a number is none.

    >>> propose_separator(["Ulm, BW 89073", "Bonn, NW 53111"]), propose_separator(["1,200 km"])
    (',', ' ')
    """
    for separator in _SEPARATORS:
        sought = ", " if separator == "," and any(map(_has_grouped_digits, cells)) else separator
        if 2 * sum(sought in cell for cell in cells) > len(cells):
            return sought
    return ","


def count_parts(cells: Sequence[str], separator: str) -> int:
    """The most that any cell has."""
    split = compile_text(separator).split
    return max([2, *(len(split(cell.strip(), MOST_PARTS - 1)) for cell in cells)])


def list_cells(records: Sequence[Record], name: str, most: int = 300) -> list[str]:
    """Texts of a field, from all over the table."""
    some = records[:: len(records) // most + 1]
    return [text for record in some for text in texts_of(record.values.get(name))]


def describe_deletion(
    table: Table, chosen: Sequence[Record], shown: Arrangement, context: Context
) -> DeleteRows:
    """A row with a link of its own is known by its texts, so that it goes at any price too."""
    if len(chosen) > MOST_DELETED:
        raise BadInput(f"To remove more than {MOST_DELETED:,} rows, use Keep Rows Where.")
    columns = [replace(spec.column, name=spec.parts[0]) for spec in shown]
    columns = identifying_columns([c for c in columns if c.name not in _OF_THE_RUN]) or columns
    lasting = [
        column
        for column in columns
        if not any(map(is_relative_time, list_cells(table.records, column.name, 20)))
    ]
    links = ((one.name,) for one in lasting if one.type == "url")
    if any(_is_unique(table, link, context) for link in links):
        lasting = [column for column in lasting if column.type in ("text", "url")]
    for some in filter(None, (lasting, columns)):
        fields = tuple(column.name for column in some)
        keys = [key_of(record, fields) for record in chosen]
        counts = Counter(key_of(record, fields) for record in context.paced(table.records))
        if sum(counts[key] for key in set(keys)) == len(keys):
            return DeleteRows(fields, tuple(dict.fromkeys(keys)))
    return DeleteRows(fields, tuple(keys), once=True)


def _is_unique(table: Table, fields: tuple[str, ...], context: Context) -> bool:
    keys = {key_of(record, fields) for record in context.paced(table.records)}
    return len(keys) == len(table.records) and ("",) not in keys


def _has_grouped_digits(cell: str) -> bool:
    return any(a[-1:].isdigit() and b[:1].isdigit() for a, b in pairwise(cell.split(",")))


def _find_merged(steps: Cleanup) -> dict[str, list[str]]:
    """For each field that others have been merged into, those."""
    merged: dict[str, list[str]] = {}
    for step in steps:
        for name in step.fields[1:] if isinstance(step, Merge) else ():
            merged.setdefault(step.reads[0], []).extend([name, *merged.pop(name, ())])
    return merged


def _tell_type(column: Column, sample: Table, steps: Cleanup) -> ColumnType:
    if not any(column.name in step.adds for step in steps):
        return column.type
    return kind_of_column(list_cells(sample.records, column.name))


def _insert(specs: list[ColumnSpec], column: Column, kind: ColumnType, steps: Cleanup) -> None:
    """After the column that it comes from, and the others that came from there."""
    origins = {step.reads[0] for step in steps if column.name in (*step.adds, *step.reads[1:])}
    kin = origins | {name for step in steps if step.reads[0] in origins for name in step.adds}
    at = max((at for at, one in enumerate(specs, 1) if kin & set(one.parts)), default=len(specs))
    name = unused_name(column.name, {spec.column.name for spec in specs})
    specs.insert(at, ColumnSpec(replace(column, name=name, type=kind), (column.name,)))
