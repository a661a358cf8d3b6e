"""The columns of a grid whose cells hold running text, with markup that marks no fields."""

from collections import defaultdict
from collections.abc import Container
from itertools import groupby

from msgspec.structs import replace

from core.semantics.element_values import text_with_breaks
from core.structures.columns.cells import Cell
from core.structures.columns.paths import FieldPath
from core.text.page_text import PageText

_MANY = 6  # builds of a cell, from which they are no longer a few fields that may be missing


def find_ragged(rows: list[list[Cell]], headed: Container[int]) -> tuple[int, ...]:
    """Those whose cells are built in many ways, and often come back to markup that they had."""
    builds: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    for row in rows:
        for column, cells in _texts_by_column(row, headed).items():
            builds[column].append(tuple(key for key, _ in groupby(c.path.key for c in cells)))
    return tuple(
        column
        for column, some in builds.items()
        if len({build for build in some if len(set(build)) < len(build)})
        >= max(_MANY, len(some) / 5)
    )


def join_ragged(page_text: PageText, row: list[Cell], columns: Container[int]) -> list[Cell]:
    gone: set[int] = set()
    for first, *others in _texts_by_column(row, columns).values():
        sources = tuple(source for cell in (first, *others) for source in cell.sources)
        text = text_with_breaks(page_text, sources[0], sources[-1] + 1) if others else first.value
        whole = replace(first, value=text, sources=sources, path=FieldPath())
        row = [whole if cell is first else cell for cell in row]
        gone.update(map(id, others))
    return [cell for cell in row if id(cell) not in gone]


def _texts_by_column(row: list[Cell], columns: Container[int]) -> dict[int, list[Cell]]:
    texts = defaultdict(list)
    for cell in (one for one in row if one.column in columns and one.sort == "text"):
        texts[cell.column].append(cell)
    return texts
