"""Labels that are not words before a value: a control's own, and the name of an icon."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain

from core.semantics.element_values import NO, YES, is_label_of
from core.semantics.icon_labels import read_icon_label
from core.semantics.labels import as_label
from core.structures.blocks import most
from core.structures.columns.cells import Cell
from core.structures.columns.labels import fold_label
from core.text.page_text import PageText
from core.text.visibility.fields import FIELDS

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


def label_by_icons(
    page_text: PageText, rows: list[list[Cell]], saved: set[tuple[int, str]]
) -> None:
    """Where only icons tell apart the texts that share a place, as beds and baths are.

    `saved` has the key of the path and the label of each field of earlier pages.
    """
    places: dict[tuple[int, int], dict[int, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for at, row in enumerate(rows):
        for cell in (one for one in row if one.sort == "text" and not one.label):
            places[cell.path.key, cell.column][at].append(cell)
    read = partial(_read_icon, page_text)
    longest = {place: max(groups.values(), key=len) for place, groups in places.items()}
    known = {(key, label) for key, label in saved if label}
    for place, cells in longest.items():
        if not saved and cells[1:] and all(map(read, cells)):
            known |= {(place[0], name) for name in _learn_icons(page_text, places[place].values())}
    for (key, column), cells in longest.items() if known else ():
        # A value that stands alone in a grid's cell has another path than several have.
        own = {name for other, name in known if other == key or column >= 0 or cells[1:]}
        if not own.isdisjoint(fold_label(read(cell)) for cell in cells):
            for cell in chain(*places[key, column].values()):
                cell.label = read(cell)


def _learn_icons(page_text: PageText, groups: Collection[list[Cell]]) -> set[str]:
    """No record has one twice, as it may an arrow; and none has one word, as a portrait has."""
    texts: dict[str, list[str]] = defaultdict(list)
    for group in groups:
        names = [fold_label(_read_icon(page_text, cell)) for cell in group]
        if "" in names or len(set(names)) < len(names):
            return set()
        for name, cell in zip(names, group, strict=True):
            texts[name].append(cell.text)
    are_few = len(texts) <= max(map(len, groups)) + _RARE_ICONS
    are_values = most(len(set(some)) > 1 or some[0].isdecimal() for some in texts.values())
    return set(texts) if are_few and are_values else set()


def _read_icon(page_text: PageText, cell: Cell) -> str:
    return read_icon_label(page_text, page_text.page.nodes[cell.sources[0]])
