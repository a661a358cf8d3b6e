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
from core.structures.columns.labels import fold_label
from core.table.values import kind_of
from core.text.page_text import PageText
from core.text.visibility.fields import FIELDS

Saved = set[tuple[int, str]]  # the key of the path and the label of each field of earlier pages
Places = dict[tuple[int, int, str], dict[int, list[Cell]]]  # by path, column and sort; by record
Groups = Collection[list[Cell]]
Read = Callable[[Cell], str]
_MEASURE = re.compile(r"\d[\d.,]*[kKM+]? ([^\W\d]{1,12}\.?(?: [^\W\d]{1,8})?)")
_RARE_ICONS = 2  # that the fullest record lacks


def take_captions(page_text: PageText, rows: list[list[Cell]], saved: set[str]) -> list[list[Cell]]:
    """The rows without their controls' labels, each of which is now known to its control.

    Only one that all records have names a control. "On" and "Off" say its state once more.
    """
    pairs = [pair for row in rows for pair in _pair_controls(page_text, row)]
    words = {caption.text for _, caption in pairs if as_label(caption.text)}
    uses = Counter(cell.text for cell in chain(*rows) if cell.text in words) if words else {}
    enough = max(2, 0.9 * len(rows))
    names = {text for text, n in uses.items() if n >= enough or fold_label(as_label(text)) in saved}
    for control, caption in pairs:
        control.label = as_label(caption.text) * (caption.text in names)
    return [[c for c in row if c.label or c.text not in names] for row in rows] if names else rows


def _pair_controls(page_text: PageText, row: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    page, texts = page_text.page, [cell for cell in row if cell.sort == "text"]
    for at, cell in enumerate(texts):
        if cell.owner.tag in FIELDS or (cell.text in (YES, NO) and cell.owner.id in cell.sources):
            near = (*texts[at + 1 : at + 2], *texts[max(at - 1, 0) : at])
            own = (one for one in near if is_label_of(page, page.nodes[one.sources[0]], cell.owner))
            yield from [(cell, caption) for caption in own][:1]


def label_by_signs(page_text: PageText, rows: list[list[Cell]], saved: Saved) -> None:
    """Where only an icon or a unit tells apart the values that share a place, as beds and baths."""
    places: Places = defaultdict(lambda: defaultdict(list))
    for at, row in enumerate(rows):
        for cell in (one for one in row if one.sort in ("text", "url") and not one.label):
            places[cell.path.key, cell.column, cell.sort][at].append(cell)
    read_icon = partial(_read_icon, page_text)
    for cell, _ in _find_signed(places, saved, read_icon, _learn_icons):
        cell.label = read_icon(cell)  # also one that no earlier page had
        cell.is_signed = bool(cell.label)
    for cell, known in _find_signed(places, saved, _read_unit, _learn_units):
        if not cell.label and fold_label(unit := _read_unit(cell)) in known:
            cell.label, cell.is_signed = unit, True


def _find_signed(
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
    """No record has one twice, as it may an arrow; and none has one word, as a portrait has."""
    texts: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        names = [fold_label(read(cell)) for cell in group]
        if "" in names or len(set(names)) < len(names):
            return set()
        for name, cell in zip(names, group, strict=True):
            texts[name].append(cell.text)
    are_few = len(texts) <= max(map(len, groups)) + _RARE_ICONS
    are_values = most(len(set(some)) > 1 or some[0].isdecimal() for some in texts.values())
    return set(texts) if are_few and are_values else set()


def _learn_units(read: Read, groups: Groups) -> set[str]:
    """Those that recur, once in a record. Two that never meet measure one thing, as kB and MB."""
    own = [Counter(fold_label(unit) for cell in group if (unit := read(cell))) for group in groups]
    uses = Counter(chain(*own))
    usual = {unit for unit, count in uses.items() if count >= max(2, 0.3 * len(groups))}
    usual -= {unit for some in own for unit, count in some.items() if count > 1}
    return {unit for unit in usual if usual <= set().union(*(s for s in own if unit in s))}


def _read_icon(page_text: PageText, cell: Cell) -> str:
    return read_icon_label(page_text, page_text.page.nodes[cell.sources[0]])


def _read_unit(cell: Cell) -> str:
    measure = _MEASURE.fullmatch(cell.text)
    return measure[1] if measure and kind_of(cell.text) in ("text", "number") else ""
