"""Amounts whose signs have cells of their own, so that the digits line up: | $ | (1,260 | ) |."""

import re
from itertools import pairwise

from core.page.snapshot import Node
from core.semantics.headers import Columns
from core.structures.columns.cells import Cell
from core.structures.feature_index import WORD
from core.text.page_text import PageText

_CURRENCY = "[A-Z]{0,2}[$¢£¥₠-₿]"
_OPENING = re.compile(rf"\(|\(?{_CURRENCY} ?\(?")
_CLOSING = re.compile(rf"\)|\)? ?(?:%|{_CURRENCY}) ?\)?")
_DIGITS = re.compile(r"[(\-−–]? ?\d[\d.,' ]*\)?")


def join_split_amounts(
    page_text: PageText, rows: list[Columns], held: dict[int, list[Cell]]
) -> set[int]:
    """Give the signs to their digits, in `held`. The result is the columns that had only signs."""
    signs: set[int] = set()
    others: set[int] = set()  # with values of their own
    worded = {number for number, cells in held.items() if any(WORD.search(c.text) for c in cells)}
    for row in rows:
        blank = {at: _text_of(page_text, one) for at, one in row.items() if one.id not in worded}
        marks = {at: text for at, text in blank.items() if text}
        for at in row if marks else ():
            cells = held[row[at].id]
            if len(cells) == 1 and _DIGITS.fullmatch(cells[0].text):
                taken = _take_signs(cells[0], at, row, marks)
                held.update({row[column].id: [] for column in taken})
                signs |= taken
    for row in rows if signs else ():
        spanning = {at for two in pairwise(row) if row[two[0]] is row[two[1]] for at in two}
        others |= {at for at, one in row.items() if one.id in worded and at not in spanning}
    return signs - others


def _take_signs(cell: Cell, at: int, row: Columns, marks: dict[int, str]) -> set[int]:
    taken = set()
    if _OPENING.fullmatch(marks.get(at - 1, "")):
        cell.value = marks.pop(at - 1) + cell.text
        taken.add(at - 1)
    after = marks.get(at + 1, "")
    opens_next = _OPENING.fullmatch(after) and at + 2 in row
    if _CLOSING.fullmatch(after) and not opens_next:
        cell.value = cell.text + marks.pop(at + 1)
        taken.add(at + 1)
    return taken


def _text_of(page_text: PageText, element: Node) -> str:
    return "".join(page_text.content[element.id : element.end]).strip()
