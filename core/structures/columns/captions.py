"""Labels that are not words before a value: a control's own, an icon's name, and a unit."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain

from core.semantics.element_values import NO, YES, is_label_of
from core.semantics.icon_labels import read_icon_label
from core.semantics.labels import as_label
from core.structures.blocks import most
from core.structures.columns.cells import Cell
from core.structures.columns.labels import fold_label, keep_order
from core.table.values import kind_of
from core.text.page_text import PageText
from core.text.visibility.fields import FIELDS

Saved = set[tuple[int, str]]  # the key of the path and the label of each field of earlier pages
Places = dict[tuple[int, int, str], dict[int, list[Cell]]]  # by path, column and sort; by record
Groups = Collection[list[Cell]]
Read = Callable[[Cell], str]
_MEASURE = re.compile(r"\d[\d.,]*[kKM+]? ([^\W\d]{1,12}\.?(?: [^\W\d]{1,8})?)")
_MOST_SIGNS = 1.7  # times those of the fullest record


def take_captions(page_text: PageText, rows: list[list[Cell]], saved: set[str]) -> list[list[Cell]]:
    """The rows without their controls' labels, each of which is now known to its control.

    Only one that all records have names a control. "On" and "Off" say its state once more.
    """
    pairs = [pair for row in rows for pair in _pair_controls(page_text, row)]
    captions = {_identify(caption) for _, caption in pairs if as_label(caption.text)}
    if not captions:
        return rows
    uses = Counter(one for one in map(_identify, chain(*rows)) if one in captions)
    enough = max(2, 0.9 * len(rows))
    names = {one for one, n in uses.items() if n >= enough or fold_label(as_label(one[0])) in saved}
    for control, caption in pairs:
        control.label = as_label(caption.text) * (_identify(caption) in names)
    return [[cell for cell in row if _identify(cell) not in names] for row in rows]


def _identify(cell: Cell) -> tuple[str, int, int]:
    return cell.text, cell.path.key, cell.column


def _pair_controls(page_text: PageText, row: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    page, texts = page_text.page, [cell for cell in row if cell.sort == "text"]
    for at, cell in enumerate(texts):
        if cell.owner.tag in FIELDS or (cell.text in (YES, NO) and cell.owner.id in cell.sources):
            near = (*texts[at + 1 : at + 2], *texts[max(at - 1, 0) : at])
            own = (one for one in near if is_label_of(page, page.nodes[one.sources[0]], cell.owner))
            yield from [(cell, caption) for caption in own][:1]


def add_implied_labels(page_text: PageText, rows: list[list[Cell]], saved: Saved) -> None:
    """Where only an icon or a unit tells apart the values that share a place, as beds and baths."""
    places: Places = defaultdict(lambda: defaultdict(list))
    for at, row in enumerate(rows):
        for cell in (one for one in row if one.sort in ("text", "url") and not one.label):
            places[cell.path.key, cell.column, cell.sort][at].append(cell)
    read_icon = partial(_read_icon, page_text)
    for cell, _ in _find_marked(places, saved, read_icon, _learn_icons):
        cell.label = read_icon(cell)  # also one that no earlier page had
        cell.is_label_implied = bool(cell.label)
    for cell, known in _find_marked(places, saved, _read_unit, _learn_units):
        if not cell.label and fold_label(unit := _read_unit(cell)) in known:
            cell.label, cell.is_label_implied = unit, True


def _find_marked(
    places: Places, saved: Saved, read: Read, learn: Callable[[Read, Groups], set[str]]
) -> Iterator[tuple[Cell, set[str]]]:
    """The cells of the places where signs name fields, each with the names that are known."""
    longest = {place: max(groups.values(), key=len) for place, groups in places.items()}
    known = {(key, label) for key, label in saved if label}
    for place, cells in longest.items():
        if not saved and cells[1:] and any(map(read, cells)):
            known |= {(place[0], name) for name in learn(read, places[place].values())}
    for (key, column, sort), cells in longest.items() if known else ():
        # A value that stands alone in a grid's cell has another path than several have.
        own = {name for other, name in known if other == key or column >= 0 or cells[1:]}
        if not own.isdisjoint(fold_label(read(cell)) for cell in cells):
            yield from ((cell, own) for cell in chain(*places[key, column, sort].values()))


def _learn_icons(read: Read, groups: Groups) -> set[str]:
    """Unlike arrows, they keep their order; and unlike portraits, they go with various words."""
    names = [[fold_label(read(cell)) for cell in group] for group in groups]
    texts = _list_texts(names, groups)
    are_values = most(len(some) > 1 or min(some).isdecimal() for some in texts.values())
    is_whole = "" not in texts and len(texts) <= _MOST_SIGNS * max(map(len, groups))
    return set(texts) if is_whole and are_values and keep_order(names) else set()


def _learn_units(read: Read, groups: Groups) -> set[str]:
    """Those that recur with various figures. Two that never meet, as kB and MB, are one field."""
    names = [[fold_label(read(cell)) for cell in group] for group in groups]
    texts, own = _list_texts(names, groups), [[*filter(None, some)] for some in names]
    if len(texts) > _MOST_SIGNS * max(map(len, groups)) or not keep_order(own):
        return set()
    uses, enough = Counter(chain(*own)), max(2, 0.3 * len(groups))
    usual = {unit for unit, count in uses.items() if count >= enough and len(texts[unit]) > 1}
    return {unit for unit in usual if usual <= set().union(*(s for s in own if unit in s))}


def _list_texts(names: list[list[str]], groups: Groups) -> dict[str, set[str]]:
    texts = defaultdict(set)
    for name, cell in zip(chain(*names), chain(*groups), strict=True):
        texts[name].add(cell.text)
    return texts


def _read_icon(page_text: PageText, cell: Cell) -> str:
    return read_icon_label(page_text, page_text.page.nodes[cell.sources[0]])


def _read_unit(cell: Cell) -> str:
    measure = _MEASURE.fullmatch(cell.text)
    return measure[1] if measure and kind_of(cell.text) in ("text", "number") else ""
