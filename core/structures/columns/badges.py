"""Rows of badges that come and go, which are one list though each has markup of its own."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from zlib import crc32

from core.page.snapshot import Node
from core.semantics.lexicon import FIELD_BY_WORD
from core.structures.columns.cells import Cell, find_own_box
from core.structures.columns.noise import looks_like_button
from core.structures.columns.paths import FieldPath, FieldPaths
from core.structures.columns.vocabulary import name_in_markup
from core.table.values import kind_of

_STEADY = 0.8  # of the records have a badge that is a field, such as a status
_MARK = ".tags"


def find_badge_rows(paths: FieldPaths, rows: list[list[Cell]]) -> tuple[str, ...]:
    """Their places."""
    found: dict[str, list[list[Cell]]] = defaultdict(list)
    for row in rows:
        for place, (_, cells) in _group_badges(paths, row).items():
            found[place].append(cells)

    return tuple(place for place, groups in found.items() if _are_one_list(groups, len(rows)))


def _are_one_list(groups: list[list[Cell]], records: int) -> bool:
    cells = [cell for group in groups for cell in group]
    texts = Counter(path for path, _ in {(cell.path, cell.text) for cell in cells})
    steady = _find_steady(groups, records)
    if cells[0].column >= 0:  # one header names them all; and a flag always says the same
        may_be = len(texts) > 1 and all(texts[path] == 1 for path in steady)
    else:
        names = {name_in_markup(path) for path in texts} & FIELD_BY_WORD.keys()
        counts = (Counter(cell.path for cell in group) for group in groups)
        repeated = {path for some in counts for path, count in some.items() if count > 1}
        has_field = any(count > 1 and path not in repeated for path, count in texts.items())
        may_be = len(texts) > 2 and not (steady or has_field) and names <= {"tags"}
    are_words = all(kind_of(cell.text) == "text" and not cell.label for cell in cells)
    return may_be and are_words and len({len(group) for group in groups}) > 1


def _find_steady(groups: list[list[Cell]], records: int) -> set[FieldPath]:
    """Those that most records have once, and in one place from either end."""
    places = Counter(
        (cell.path, place)
        for group, counts in ((one, Counter(cell.path for cell in one)) for one in groups)
        for at, cell in enumerate(group)
        if counts[cell.path] == 1
        for place in (at, at - len(group))
    )
    return {path for (path, _), count in places.items() if count >= _STEADY * records}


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
        if box and box.parent in paths.of and not looks_like_button(box):
            yield cell, paths.index.nodes[box.parent]
