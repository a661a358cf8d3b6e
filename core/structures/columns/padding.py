"""Texts that hold several columns: lined up with spaces, or each led by an icon."""

import re
from collections import defaultdict

from msgspec.structs import replace

from core.page.snapshot import Snapshot
from core.semantics.element_values import trim_separators
from core.semantics.icon_labels import read_icon_label
from core.structures.blocks import most
from core.structures.columns.cells import Cell
from core.text.page_text import PageText

_GAP = re.compile(r"(?<![.!?\s])\s{2,}|\s{3,}|\t")  # typists put two spaces after a sentence
_FEWEST_ROWS = 3
_LONGEST = 60  # letters after an icon


def find_padded(page_text: PageText, rows: list[list[Cell]]) -> tuple[int, ...]:
    """The keys of the paths whose texts have gaps in most records. Prose has them at times."""
    pieces: dict[int, list[int]] = defaultdict(list)
    for cell in (cell for row in rows for cell in row if cell.sort == "text"):
        if cell.sources[1:] or cell.owner.style.white_space_collapse == "preserve":
            pieces[cell.path.key].append(len(_split(page_text, cell)))
    enough = max(_FEWEST_ROWS, len(rows) / 2)
    return tuple(k for k, ns in pieces.items() if len(ns) >= enough and most(n > 1 for n in ns))


def split_padded(page_text: PageText, row: list[Cell], keys: tuple[int, ...]) -> list[Cell]:
    cells: list[Cell] = []
    for cell in row:
        parts = _split(page_text, cell) if cell.path.key in keys and cell.sort == "text" else []
        cells += parts if len(parts) > 1 else [cell]
    return cells


def _split(page_text: PageText, cell: Cell) -> list[Cell]:
    if cell.sources[1:]:
        return _split_at_icons(page_text, cell)
    if cell.owner.style.white_space_collapse != "preserve":
        return []
    return [replace(cell, value=text) for text in _split_at_gaps(page_text.page, cell)]


def _split_at_gaps(page: Snapshot, cell: Cell) -> list[str]:
    """Nothing for more than one line, or for a text that is partly hidden."""
    text = page.nodes[cell.sources[0]].text.strip()
    is_whole = "".join(text.split()).strip("-") == "".join(cell.text.split()).strip("-")
    return [one for one in _GAP.split(text) if one != "-"] if is_whole and "\n" not in text else []


def _split_at_icons(page_text: PageText, cell: Cell) -> list[Cell]:
    texts = {at: text for at in cell.sources if (text := trim_separators(page_text.content[at]))}
    nodes = (page_text.page.nodes[at] for at in texts)
    if all(len(texts[n.id]) <= _LONGEST and read_icon_label(page_text, n) for n in nodes):
        return [replace(cell, value=text, sources=(at,)) for at, text in texts.items()]
    return []
