"""Telling the cells of a grid their columns, which go by their headers from page to page."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.grid import read_index
from core.semantics.labels import label_key
from core.structures.columns.cells import Cell
from core.structures.grids.layout import Layout
from core.structures.grids.split_amounts import join_split_amounts
from core.text.page_text import PageText


class GridColumn(Struct, frozen=True, array_like=True):
    """What a column is known by."""

    header: str
    index: int  # its ARIA index, if the header is missing or shared; or else 0
    twins: int  # the columns before it that are known by the same


def assign_columns(
    page_text: PageText, layout: Layout, rows: list[list[Cell]], saved: Sequence[GridColumn]
) -> tuple[dict[int, str], tuple[GridColumn, ...]]:
    """Tell each cell its column, and copy those that span several.

    Gives the columns' headers, and all the columns so far, each at its number.
    """
    if not layout.rows:
        return {}, tuple(saved)
    held: dict[int, list[Cell]] = defaultdict(list)  # by the id of the element
    for elements, row in zip(layout.rows, rows, strict=True):
        _distribute(sorted(elements.values(), key=lambda one: one.id), row, held)
    signs = join_split_amounts(page_text, layout.rows, held)
    numbers, known = _number_columns(_describe(layout), saved)
    for elements, row in zip(layout.rows, rows, strict=True):
        spread = sorted((numbers[at], one.id) for at, one in elements.items() if at not in signs)
        row += [replace(cell, column=number) for number, one in spread for cell in held[one]]
    return {numbers[at]: text for at, text in layout.headers.texts.items() if at in numbers}, known


def _distribute(elements: list[Node], row: list[Cell], held: dict[int, list[Cell]]) -> None:
    """Move the cells of a row to the elements that they are in."""
    starts = [element.id for element in elements]
    outside: list[Cell] = []
    for cell in row:
        at = bisect_right(starts, cell.sources[0]) - 1
        is_inside = at >= 0 and elements[at].contains(cell.sources[0])
        (held[starts[at]] if is_inside else outside).append(cell)
    row[:] = outside


def _describe(layout: Layout) -> list[GridColumn]:
    cells, described = layout.columns, []
    headers = [label_key(layout.headers.texts.get(at, "")) for at in range(max([-1, *cells]) + 1)]
    counts, seen = Counter(headers), Counter[tuple[str, int]]()
    for at, header in enumerate(headers):
        is_telling = header and counts[header] == 1
        index = 0 if is_telling or at not in cells else read_index(cells[at], "aria-colindex")
        described.append(GridColumn(header, index, seen[header, index]))
        seen[header, index] += 1
    return described


def _number_columns(
    found: list[GridColumn], saved: Sequence[GridColumn]
) -> tuple[dict[int, int], tuple[GridColumn, ...]]:
    """Columns keep the numbers that they had. Without headers to go by, their places decide."""
    known, numbers = list(saved), {column: at for at, column in enumerate(saved)}
    has_moved = any(numbers.get(one, at) != at for at, one in enumerate(found) if one.header)
    shares_header = any(one.header and one in numbers for one in found)
    is_unnamed = not all(any(c.header or c.index for c in some) for some in (found, saved))
    if is_unnamed or (not shares_header and len(found) == len(saved) and not found[-1].index):
        return {at: at for at in range(len(found))}, (*saved, *found[len(saved) :])
    for at, column in enumerate(found):
        if column not in numbers:
            is_free = not has_moved and at < len(saved) and saved[at] not in found
            is_same = is_free and _is_reworded(saved[at].header, column.header)
            numbers[column] = at if is_same else len(known)
            known += [column] * (not is_same)
    return {at: numbers[column] for at, column in enumerate(found)}, tuple(known)


def _is_reworded(one: str, other: str) -> bool:
    """Whether a header only has another sort mark or count.

    >>> _is_reworded("name ▲", "name"), _is_reworded("title 1-9 of 30", "title 10-18 of 30")
    (True, True)
    >>> _is_reworded("title 1-1 of 1 page here", "title 1-5 of 5 pages here")
    True
    >>> _is_reworded("net", "tax"), _is_reworded("week 1", "week 9")
    (False, False)
    """
    # What follows a range counts records, in words that change with their number.
    one, other = (re.sub(r"\d+ ?[-–] ?\d+ \D+ \d.*", "", text) for text in (one, other))
    words = [re.findall(r"[^\W\d_]+", text) for text in (one, other)]
    numbers = [re.findall(r"\d+", text) for text in (one, other)]
    is_series = len(numbers[0]) == len(numbers[1]) == 1 and numbers[0] != numbers[1]
    shorter, longer = sorted(words, key=len)
    return bool(shorter) and longer[: len(shorter)] == shorter and not is_series
