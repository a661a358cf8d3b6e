"""Rows of badges that come and go, which are one list though each has markup of its own."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from zlib import crc32

from core.page.snapshot import Node
from core.semantics.lexicon import FIELD_BY_WORD
from core.structures.columns.cells import Cell, find_own_box
from core.structures.columns.noise import is_button
from core.structures.columns.paths import FieldPath, FieldPaths
from core.structures.columns.vocabulary import name_in_markup
from core.table.values import kind_of

_STEADY = 0.8  # of the records have a badge that is a field, such as a status
_MARK = ".tags"


def find_badge_rows(paths: FieldPaths, rows: list[list[Cell]]) -> tuple[str, ...]:
    """Their places. In a grid's cell two kinds of badge are enough: one header names them."""
    found: dict[str, list[list[Cell]]] = defaultdict(list)
    for row in rows:
        for place, (_, cells) in _group_badges(paths, row).items():
            found[place].append(cells)

    def are_one_list(groups: list[list[Cell]]) -> bool:
        cells = [cell for group in groups for cell in group]
        names = {name_in_markup(cell.path) for cell in cells} & FIELD_BY_WORD.keys()
        is_in_grid = cells[0].column >= 0
        texts = Counter(path for path, _ in {(cell.path, cell.text) for cell in cells})
        varied = {path for path, count in texts.items() if count > 1}
        counts = (Counter(cell.path for cell in group) for group in groups)
        single = Counter(path for some in counts for path, count in some.items() if count == 1)
        steady = {path for path, count in single.items() if count >= _STEADY * len(rows)}
        return (
            len(texts) >= (2 if is_in_grid else 3)
            and len({len(group) for group in groups}) > 1
            and not (steady & varied if is_in_grid else steady or names - {"tags"})
            and all(kind_of(cell.text) == "text" and not cell.label for cell in cells)
        )

    return tuple(place for place, groups in found.items() if are_one_list(groups))


def mark_as_tags(paths: FieldPaths, row: list[Cell], places: Container[str]) -> None:
    """Give the badges in those places, and their links, one path."""
    for place, (holder, cells) in _group_badges(paths, row).items():
        if place in places:
            above, owners = paths.of[holder.id], {cell.owner.id for cell in cells}
            key = crc32(_MARK.encode(), above.key)
            for cell in (one for one in row if one.owner.id in owners):
                cell.path = FieldPath(key, key, (*above.steps, _MARK), (_MARK,))


def _group_badges(paths: FieldPaths, row: list[Cell]) -> dict[str, tuple[Node, list[Cell]]]:
    groups: dict[str, tuple[Node, list[Cell]]] = {}
    for cell, holder in _list_badges(paths, row):
        place = f"{paths.of[holder.id].key} {cell.column}"
        groups.setdefault(place, (holder, []))[1].append(cell)
    return groups


def _list_badges(paths: FieldPaths, row: list[Cell]) -> Iterator[tuple[Cell, Node]]:
    for cell in (one for one in row if one.sort == "text"):
        box = find_own_box(paths.index, cell)
        if box and box.parent in paths.of and not is_button(box):
            yield cell, paths.index.nodes[box.parent]
