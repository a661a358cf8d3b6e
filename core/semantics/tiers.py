"""Tables in which a record takes several rows, each under its own row of the header."""

from collections.abc import Sequence
from itertools import takewhile

from core.page.snapshot import Node
from core.semantics.grid import Grid, is_header_row, is_row
from core.semantics.header_text import read_header
from core.semantics.headers import Columns, Headers, is_filter_row
from core.semantics.index import index_of, per_page
from core.table.values import kind_of
from core.text.page_text import PageText

MOST_TIERS = 4
_FEWEST = 3  # records, whose values alternate by more than chance
_ENOUGH = 25
_COVERED = 0.7  # of a table's rows; the others may be headings or totals


def cut_into_tiers(page_text: PageText, rows: Sequence[Node]) -> list[list[Node]]:
    """The runs of rows that are divided as those of the header are."""
    heads = _heads_of(page_text, rows[0])
    wanted, runs, at = [[*_own_cells(page_text, row)] for row in heads], [], 0
    while heads and (run := rows[at : at + len(heads)]):
        fits = run[0].id > heads[-1].id and [[*_own_cells(page_text, r)] for r in run] == wanted
        runs += [[*run]] * fits
        at += len(run) if fits else 1
    return runs


def is_tiered(page_text: PageText, row: Node) -> bool:
    """Whether its table bears that out. A second row of headers may only give the units."""
    return bool(_heads_of(page_text, row)) and _has_tiers(
        page_text, index_of(page_text).grid_of(row)
    )


def read_tier_headers(page_text: PageText, row: Node) -> Headers:
    cells = join_tiers(page_text, _heads_of(page_text, row))
    return Headers({at: read_header(page_text, c) for at, c in cells.items()}, [*cells.values()])


def join_tiers(page_text: PageText, rows: Sequence[Node]) -> Columns:
    """Their cells, as if they were one row."""
    return dict(enumerate(cell for row in rows for cell in _own_cells(page_text, row).values()))


def _heads_of(page_text: PageText, row: Node) -> list[Node]:
    """The rows of its table's header, if there are several."""
    return _find_heads(page_text, index_of(page_text).grid_of(row)) if is_row(row) else []


@per_page
def _find_heads(page_text: PageText, grid: Grid) -> list[Node]:
    page = page_text.page
    rows = (page.nodes[number] for number in grid.rows)
    heads = [*takewhile(lambda row: is_header_row(page, row), rows)]
    cells = [_own_cells(page_text, row).values() for row in heads]
    if not 1 < len(heads) <= MOST_TIERS or len(cells[0]) == 1:  # which would be a title
        return []
    are_named = all(any(map(page_text.text, c)) and not is_filter_row(page, c) for c in cells)
    return heads if are_named else []


@per_page
def _has_tiers(page_text: PageText, grid: Grid) -> bool:
    heads = _find_heads(page_text, grid)
    rows = [page_text.page.nodes[number] for number in grid.rows][len(heads) :]
    runs = cut_into_tiers(page_text, rows) if rows else []
    if len(runs) < 2 or len(runs) * len(heads) < _COVERED * len(rows):
        return False
    are_divided_apart = len({(*_own_cells(page_text, row),) for row in heads}) > 1
    have_own_bodies = len({run[0].parent for run in runs}) == len(runs)
    return are_divided_apart or have_own_bodies or _alternate(page_text, runs[:_ENOUGH])


def _alternate(page_text: PageText, runs: Sequence[list[Node]]) -> bool:
    """Whether some column has one kind of value in the first rows, and others in the second."""

    def list_kinds(tier: int, column: int) -> list[tuple[str, bool, bool]]:
        cells = (_own_cells(page_text, run[tier])[column] for run in runs)
        return [_kind_of_cell(page_text, cell) for cell in cells if page_text.text(cell)]

    pairs = ((list_kinds(0, at), list_kinds(1, at)) for at in _own_cells(page_text, runs[0][0]))
    return any(min(len(a), len(b)) >= _FEWEST and set(a).isdisjoint(b) for a, b in pairs)


def _kind_of_cell(page_text: PageText, cell: Node) -> tuple[str, bool, bool]:
    text, has_link = page_text.text(cell), any(n.tag == "a" for n in page_text.page.subtree(cell))
    return kind_of(text), any(map(str.isdigit, text)), has_link


def _own_cells(page_text: PageText, row: Node) -> Columns:
    """By the column in which each starts, and without those that reach down into the row."""
    cells = index_of(page_text).grid_of(row).rows.get(row.id, {})
    return {at: c for at, c in cells.items() if row.contains(c.id) and cells.get(at - 1) is not c}
