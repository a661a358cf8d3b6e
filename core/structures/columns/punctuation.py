"""Texts with no letter or digit, which are values in some places and ornament in others."""

from collections import Counter
from itertools import chain

from msgspec.structs import replace

from core.structures.columns.cells import PUNCTUATION, Cell


def settle_punctuation(rows: list[list[Cell]], saved: set[int]) -> list[list[Cell]]:
    """A sign such as "/" is a value where it stands alone in the place of other records' words.

    `saved` has the keys of the paths of earlier pages' fields.
    """
    if all(cell.sort != PUNCTUATION for row in rows for cell in row):
        return rows
    filled = [{cell.path.key for cell in row if cell.sort == "text"} for row in rows]
    usual = saved | {key for key, n in Counter(chain(*filled)).items() if 2 * n > len(rows)}
    return [
        [
            replace(cell, sort="text") if cell.sort == PUNCTUATION else cell
            for cell in row
            if cell.sort != PUNCTUATION or (cell.path.key in usual and cell.path.key not in own)
        ]
        for row, own in zip(rows, filled, strict=True)
    ]
