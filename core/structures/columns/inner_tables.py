"""Tables inside the records, such as a product's sizes. Each of their columns gives a list."""

from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.grid import is_header_row, is_total_row
from core.semantics.header_text import read_header
from core.semantics.headers import Columns
from core.structures.blocks import most, sample
from core.structures.columns.cells import Cell
from core.structures.columns.paths import FieldPaths
from core.structures.feature_index import FeatureIndex


class InnerTable:
    def __init__(self, index: FeatureIndex, node: Node, key: int) -> None:
        self.index, self.key = index, key
        first = next((one for one in index.page.subtree(node) if one.tag == "tr"), None)
        grid = index.tree.grid_of(first).rows if first else {}
        rows = [index.nodes[number] for number in grid if index.fields[number]]
        heads = [row for row in rows[:1] if is_header_row(index.page, row)]
        self.head: Columns = grid[heads[0].id] if heads else {}
        body = (row for row in rows[len(heads) :] if not is_total_row(index.page_text, row))
        self.rows = [grid[row.id] for row in body]

    def take_columns(self, row: list[Cell]) -> Iterator[Cell]:
        """Out of a record's cells. Each list has an item for each row, and so they stay in step."""
        elements = (cell for cells in (self.head, *self.rows) for cell in cells.values())
        holders = {n: cell.id for cell in elements for n in range(cell.id, cell.end)}
        held: dict[tuple[int, str], list[Cell]] = defaultdict(list)
        for cell in (one for one in row if one.sources[0] in holders):
            held[holders[cell.sources[0]], cell.sort].append(cell)
        row[:] = [cell for cell in row if cell.sources[0] not in holders]
        sorts = dict.fromkeys(sort for _, sort in held)
        for column in sorted({at for cells in self.rows for at in cells}):
            ids = [cells[column].id if column in cells else -1 for cells in self.rows]
            for sort in sorts:
                if any(items := [held[number, sort] for number in ids]):
                    yield self._join(column, items)

    def _join(self, column: int, items: list[list[Cell]]) -> Cell:
        cells, header = [cell for item in items for cell in item], self.head.get(column)
        most_parts = None if cells[0].sort == "text" else 1
        key = crc32(str(column).encode(), self.key)
        return replace(
            cells[0],
            value=[" ".join(cell.text for cell in item[:most_parts]) for item in items],
            sources=tuple(dict.fromkeys(source for cell in cells for source in cell.sources)),
            path=replace(cells[0].path, digest=key, key=key),
            label=read_header(self.index.page_text, header) if header else "",
        )


def find_inner_tables(paths: FieldPaths) -> list[list[InnerTable]]:
    """By record."""
    index = paths.index
    start, end = paths.blocks[0].first, paths.ends[-1]
    has_any = any(start < number < end for number in index.by_tag["table"])
    return [
        [
            InnerTable(index, node, paths.of[node.id].key)
            for node in (members[1:] if has_any else ())
            if node.tag == "table" and "table" not in paths.of[node.parent].steps
        ]
        for members in paths.members
    ]


def learn_inner_tables(tables: list[list[InnerTable]]) -> dict[int, bool]:
    """By key, those with columns, and whether these are lists. Others only lay a record out."""
    alike: dict[int, list[InnerTable]] = defaultdict(list)
    for table in (one for own in tables for one in own if one.rows):
        alike[table.key].append(table)
    counts = {key: max(len(table.rows) for table in some) for key, some in alike.items()}
    return {key: counts[key] > 1 for key, some in alike.items() if _have_columns(some)}


def take_columns(row: list[Cell], tables: list[InnerTable], learned: dict[int, bool]) -> list[Cell]:
    return [
        cell if learned[table.key] else replace(cell, value="\n".join(cell.value))
        for table in tables
        if table.key in learned
        for cell in table.take_columns(row)
    ]


def _have_columns(tables: list[InnerTable]) -> bool:
    index, counts = tables[0].index, {len(table.rows) for table in tables}
    if most(len({cell.id for cell in table.head.values()}) > 1 for table in tables):
        cells = (cell for table in sample(tables) for cell in table.rows[0].values())
        return max(counts) > 1 or all(index.fields[cell.id] <= 1 for cell in cells)
    rows = [row for table in sample(tables) for row in table.rows[:5]]
    looks = {tuple(index.opening[cell.id] for cell in row.values()) for row in rows}
    firsts = {index.page_text.text(row[min(row)]) for row in rows}
    return len(counts) > 1 and len(looks) == 1 < len(rows[0]) and 2 * len(firsts) > len(rows)
