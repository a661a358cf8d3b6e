"""Columns that are lined up with spaces, as in a server's listing of a folder."""

import re
from collections import defaultdict

from msgspec.structs import replace

from core.page.snapshot import Snapshot
from core.structures.blocks import most
from core.structures.columns.cells import Cell

_GAP = re.compile(r"(?<![.!?\s])\s{2,}|\s{3,}|\t")  # typists put two spaces after a sentence
_FEWEST_ROWS = 3


def find_padded(page: Snapshot, rows: list[list[Cell]]) -> tuple[int, ...]:
    """The keys of the paths whose texts have gaps in most records. Prose has them at times."""
    pieces: dict[int, list[int]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row if cell.sort == "text"):
        if cell.owner.style.white_space_collapse == "preserve":
            pieces[cell.path.key].append(len(_split(page, cell)))
    enough = max(_FEWEST_ROWS, len(rows) / 2)
    return tuple(k for k, ns in pieces.items() if len(ns) >= enough and most(n > 1 for n in ns))


def split_padded(page: Snapshot, row: list[Cell], keys: tuple[int, ...]) -> list[Cell]:
    cells: list[Cell] = []
    for cell in row:
        texts = _split(page, cell) if cell.path.key in keys and cell.sort == "text" else []
        cells += [replace(cell, value=text) for text in texts] if len(texts) > 1 else [cell]
    return cells


def _split(page: Snapshot, cell: Cell) -> list[str]:
    """Nothing for more than one line, or for a text that is partly hidden."""
    text = page.nodes[cell.sources[0]].text.strip()
    is_plain = len(cell.sources) == 1 and "\n" not in text
    is_whole = "".join(text.split()).strip("-") == "".join(cell.text.split()).strip("-")
    return [one for one in _GAP.split(text) if one != "-"] if is_plain and is_whole else []
