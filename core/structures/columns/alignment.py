"""Lines up the cells of all records, so that each field has one slot and a gap shifts nothing."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from core.semantics.markup import HEADINGS
from core.structures.columns import weights
from core.structures.columns.cells import Cell
from core.structures.columns.labels import fold_label
from core.structures.columns.multi_values import repeat_key
from core.structures.columns.paths import FieldPath
from core.structures.feature_index import font_of
from core.table.table import Column
from core.table.values import find_price, kind_of

_MOST_SIGNATURES = 12  # that a slot remembers
_MOST_SLOTS = 400
_REACH = 80  # in a record of more cells, so far from where it is due does a cell look for its slot
SMALL, LARGE = "small", "large"  # kinds of picture
_LOGO = 48  # pixels of height
_WORDED = frozenset(("text", "figure"))  # kinds of cell
_TOKEN = re.compile(r"[^\W\d]+|\d+|[^\w\s]")
_DIGIT = re.compile(r"\d")


class CellSignature(Struct, frozen=True, cache_hash=True, array_like=True, gc=False):
    """All that alignment knows of a cell. Most cells of one field have the same."""

    sort: str
    path: FieldPath
    column: int
    label: str
    font: str
    colour: str
    kind: str
    keywords: tuple[str, ...]  # where one path holds several fields: the words that recur
    opens: bool  # it is the first of its sort in the record


class Slot(Struct, eq=False):
    counts: dict[CellSignature, int]  # of the cells that it has taken
    column: Column | None = None  # once it is named

    @property
    def first(self) -> CellSignature:
        return next(iter(self.counts))


class SavedSlot(Struct, frozen=True, array_like=True):
    signatures: tuple[CellSignature, ...]
    counts: tuple[int, ...]
    column: Column | None

    def restore(self) -> Slot:
        return Slot(dict(zip(self.signatures, self.counts, strict=True)), self.column)


def align(
    rows: list[list[Cell]], slots: list[Slot], crowded: set[str], is_renamed: bool = False
) -> list[dict[Slot, Cell]]:
    """Each row's cells by slot. New slots are added to `slots`, in their place.

    `crowded` has the repeat keys of the paths that hold several fields. With `is_renamed`, the
    slots know the classes by other names.
    """
    signed = _sign_cells(rows, crowded)
    counts = Counter(signed)
    aligner = _Aligner(slots, list(counts), is_renamed)
    order = sorted(counts, key=lambda signatures: -len(signatures) * counts[signatures] ** 0.5)
    chosen = {signatures: aligner.place(signatures, counts[signatures]) for signatures in order}
    merged = aligner.merge(list(chosen.values()))
    return [
        {merged.get(slot, slot): c for slot, c in zip(chosen[signatures], row, strict=True) if slot}
        for signatures, row in zip(signed, rows, strict=True)
    ]


def _sign_cells(rows: list[list[Cell]], crowded: set[str]) -> list[tuple[CellSignature, ...]]:
    tokens: dict[int, set[str]] = {}
    # Classes that few records have may still tell the cells of a crowded path apart.
    counts = (Counter(c.path for c in row if repeat_key(c) in crowded) for row in rows if crowded)
    repeated = {path for some in counts for path, count in some.items() if count > 1}
    for row in rows:
        met: Counter[str] = Counter()
        for cell in row:
            if (key := repeat_key(cell)) in crowded and cell.path in repeated:
                met[key] += 1
                tokens[id(cell)] = {*_tokens(cell), f"number {met[key]}"}
    seen = Counter(token for found in tokens.values() for token in found)
    least = max(2, 0.08 * len(rows)) if len(rows) > 2 else 1
    interned: dict[CellSignature, CellSignature] = {}
    openers = {id(c) for row in rows for c in {cell.sort: cell for cell in reversed(row)}.values()}

    def signature(cell: Cell) -> CellSignature:
        is_text, style = cell.sort == "text", cell.owner.style
        found = tokens.get(id(cell))
        keywords = ("", *sorted(token for token in found if seen[token] >= least)) if found else ()
        look = (font_of(style), style.color, _kind(cell.text)) if is_text else ("", "", _size(cell))
        label, opens = fold_label(cell.label), id(cell) in openers
        new = CellSignature(cell.sort, cell.path, cell.column, label, *look, keywords, opens)
        return interned.setdefault(new, new)

    return [tuple(map(signature, row)) for row in rows]


def _size(cell: Cell) -> str:
    """That of a picture, where it is sure: one that has not loaded may take no room."""
    box, is_sized = cell.owner.box, cell.owner.image or "height" in cell.owner.attrs
    if not (cell.sort == "image" and box and is_sized):
        return ""
    return SMALL if box.height <= _LOGO else LARGE if box.height >= 2 * _LOGO else ""


def _tokens(cell: Cell) -> set[str]:
    text = cell.text.casefold()
    if cell.sort != "text":
        return {*re.findall(r"[a-z]+", text[:200].partition("//")[2])[:8], "/"}
    if (kind := kind_of(cell.text)) in ("price", "date"):
        return {kind}
    words = ["0" * min(len(w), 5) if w[0].isdigit() else w for w in _TOKEN.findall(text[:80])]
    size = f"length {len(text).bit_length() // 2}"
    return {size} if len(text) > 60 else {size, *words, f"^{words[0]}", f"{words[-1]}$"}


@lru_cache(maxsize=1024)
def _kind(text: str) -> str:
    if len(text) > 40 or not _DIGIT.search(text):
        return "text"
    kind = kind_of(text)
    return kind if kind != "text" else "price" if find_price(text) else "figure"


class _Traits(Struct, frozen=True, gc=False):
    """A signature made quick to compare: its path as a number, and its sets as bits."""

    path: int
    steps: int
    own: int
    keywords: int
    rows: int  # that have its path
    heading: str


class _Aligner:
    def __init__(
        self, slots: list[Slot], rows: Sequence[tuple[CellSignature, ...]], is_renamed: bool
    ) -> None:
        self.slots, self._is_renamed = slots, is_renamed
        seen = [(n, signature, slot) for slot in slots for signature, n in slot.counts.items()]
        seen.sort(key=lambda one: one[0])
        self.homes = {signature: slot for _, signature, slot in seen if not signature.keywords}
        self.rows_with: dict[tuple[FieldPath, int, str], int] = defaultdict(int)  # as bits
        for at, row in enumerate(rows[:2000]):
            for signature in row:
                self.rows_with[signature.path, signature.column, signature.sort] |= 1 << at
        self._bits: dict[str, int] = {}
        self._places: dict[FieldPath, int] = {}
        self._traits = lru_cache(None)(self._work_out_traits)
        self._likeness = lru_cache(None)(self._signature_likeness)

    def place(self, signatures: tuple[CellSignature, ...], count: int) -> list[Slot | None]:
        chosen: list[Slot | None] = []
        for signature in signatures:
            home = self.homes.get(signature)
            chosen.append(None if home in chosen else home)
        if None in chosen:
            self._match(signatures, chosen)
        after = -1
        for at, signature in enumerate(signatures):
            slot = chosen[at]
            if slot is None and len(self.slots) < _MOST_SLOTS + 2 * max(signature.column, 0):
                slot = chosen[at] = Slot({})
                self.slots.insert(after + 1, slot)
            if slot:
                after = self.slots.index(slot)
                self._remember(slot, signature, count)
        return chosen

    def merge(self, rows: list[list[Slot | None]]) -> dict[Slot, Slot]:
        """Join the slots that no record fills both of, if their cells are as good as the same."""
        filled: dict[Slot | None, int] = defaultdict(int)  # as bits
        for at, row in enumerate(rows):
            for slot in row:
                filled[slot] |= 1 << at
        sharing = Counter((slot.first.sort, slot.first.column) for slot in self.slots)
        merged: dict[Slot, Slot] = {}
        kept: list[Slot] = []
        for slot in sorted(
            self.slots, key=lambda slot: (not slot.column, -sum(slot.counts.values()))
        ):
            is_alone = sharing[slot.first.sort, slot.first.column] == 2
            free = (one for one in kept if not filled[one] & filled[slot])
            twins = (one for one in free if _are_twins(one, slot, is_alone))
            if slot.column or not (twin := next(twins, None)):
                kept.append(slot)
                continue
            merged[slot] = twin
            filled[twin] |= filled[slot]
            self.slots.remove(slot)
            for signature, count in slot.counts.items():
                self._remember(twin, signature, count)
        return merged

    def _remember(self, slot: Slot, signature: CellSignature, count: int) -> None:
        if signature in slot.counts or len(slot.counts) < _MOST_SIGNATURES:
            slot.counts[signature] = slot.counts.get(signature, 0) + count
        if not signature.keywords:
            self.homes.setdefault(signature, slot)

    def _match(self, signatures: tuple[CellSignature, ...], chosen: list[Slot | None]) -> None:
        """Give the homeless cells the free slots that suit them best, keeping both in order."""
        position = {slot: at for at, slot in enumerate(self.slots)}
        taken = set(chosen)
        free = [slot for slot in self.slots if slot not in taken]
        takers: dict[tuple[str, int], list[int]] = defaultdict(list)
        for index, slot in enumerate(free):
            takers[slot.first.sort, slot.first.column].append(index)
        # For each number of free slots passed: the best total so far, and its pairs.
        best: list[tuple[float, tuple[tuple[int, Slot], ...]]] = [(0.0, ())] * (len(free) + 1)
        low = -1
        for at, signature in enumerate(signatures):
            if (home := chosen[at]) is not None:
                low = position[home]
                continue
            high = next((position[s] for s in chosen[at:] if s), len(self.slots))
            due, fits = at * len(self.slots) / len(signatures), {}
            reach = _REACH if signature.keywords and len(signatures) > _REACH else math.inf
            for index in takers[signature.sort, signature.column]:
                if abs((place := position[free[index]]) - due) < reach:
                    fit = self._fit(signature, free[index])
                    fit += weights.OUT_OF_ORDER * (not low < place < high)
                    if fit >= weights.ENOUGH:
                        fits[index] = fit
            row = best[: min(fits, default=len(free)) + 1]
            for index in range(len(row) - 1, len(free)):
                option = row[-1] if row[-1][0] >= best[index + 1][0] else best[index + 1]
                if index in fits and (total := best[index][0] + fits[index]) > option[0] + 1e-9:
                    option = total, (*best[index][1], (at, free[index]))
                row.append(option)
            best = row
        for at, slot in best[-1][1]:
            chosen[at] = slot

    def _fit(self, signature: CellSignature, slot: Slot) -> float:
        total, best, likeness = 0.0, -math.inf, self._likeness
        for other, count in slot.counts.items():
            fit = likeness(signature, other)
            total, best = total + fit * count, fit if fit > best else best
        familiarity = weights.SEEN_BEFORE * (signature in slot.counts)
        return (total / sum(slot.counts.values()) + best) / 2 + familiarity

    def _work_out_traits(self, signature: CellSignature) -> _Traits:
        path = signature.path
        steps, own, keywords = map(self._as_bits, (path.steps, path.own, signature.keywords[1:]))
        place = self._places.setdefault(path, len(self._places))
        rows = self.rows_with[path, signature.column, signature.sort]
        return _Traits(place, steps, own, keywords, rows, _heading(path))

    def _as_bits(self, words: tuple[str, ...]) -> int:
        return sum({self._bits.setdefault(word, 1 << len(self._bits)) for word in words})

    def _signature_likeness(self, one: CellSignature, other: CellSignature) -> float:
        here, there = one.path, other.path
        if here.struck != there.struck and not _WORDED.issuperset((one.kind, other.kind)):
            return 0.0  # a former price, unlike a task that is done, is another field
        if {one.kind, other.kind} == {SMALL, LARGE} and one.keywords and other.keywords:
            return 0.0  # a logo does not stand in for a missing photo
        if one.label and other.label:
            return weights.SAME_LABEL * (one.label == other.label)
        ours, theirs = self._traits(one), self._traits(other)
        is_former = self._is_renamed and not theirs.rows
        is_crowded = bool(one.keywords and other.keywords)
        if ours.path == theirs.path or (is_former and here.tags == there.tags):
            alike = weights.SAME_PATH
        elif ours.rows & theirs.rows and not is_crowded:
            return 0.0  # some record has both paths, so they are two fields
        else:
            alike = weights.SHARED_STEPS * _shared(ours.steps, theirs.steps)
            alike += weights.SHARED_OWN_STEPS * _shared(ours.own, theirs.own)
            place = weights.SAME_PATH_KEY * (here.key == there.key)
            alike += place + weights.SAME_GRID_COLUMN * (one.column >= 0)
        looks = weights.SAME_FONT * (one.font == other.font)
        alike += looks + weights.SAME_COLOUR * (one.colour == other.colour)
        if one.kind == other.kind or one.sort != "text":
            is_typed = one.kind in ("price", "date")
            alike += weights.BOTH_PRICES_OR_DATES if is_typed else weights.SAME_KIND
        elif {one.kind, other.kind} != {"text", "figure"}:
            alike += weights.OTHER_KIND
        if is_crowded:
            shared = _shared(ours.keywords, theirs.keywords)
            alike += weights.SHARED_KEYWORDS * shared + weights.CROWDED
        if one.opens and other.opens:
            alike += weights.BOTH_FIRST_IN_CROWD if is_crowded else weights.BOTH_FIRST
        alike += weights.SAME_HEADING * (ours.heading == theirs.heading != "")
        return alike + weights.ONE_LABEL * (one.label != other.label)


def _shared(one: int, other: int) -> float:
    """The share of the bits in either that are in both."""
    return (one & other).bit_count() / (one | other).bit_count() if one or other else 0.5


def _are_twins(slot: Slot, other: Slot, is_alone: bool) -> bool:
    """Two prices, dates or headlines with much the same markup; or values of one label or header.

    `is_alone` if their column of a grid has no third slot of their sort.
    """
    a, b = slot.first, other.first
    if (a.sort, a.column, a.label) != (b.sort, b.column, b.label) or a.path.struck != b.path.struck:
        return False
    if a.label or (
        a.column >= 0 and (is_alone or (a.path == b.path and not a.keywords + b.keywords))
    ):
        return True
    is_typed = a.kind == b.kind and a.kind in ("price", "date")
    is_headline = _heading(a.path) == _heading(b.path) != "" and a.path.own == b.path.own
    same_words = not (a.keywords and b.keywords) or _overlap(a.keywords[1:], b.keywords[1:]) >= 0.5
    return (is_typed or is_headline) and same_words and _overlap(a.path.own, b.path.own) >= 0.5


@lru_cache(maxsize=1024)
def _heading(path: FieldPath) -> str:
    return next((step for step in path.steps if step in (*HEADINGS, "dt")), "")


@lru_cache(maxsize=8192)
def _overlap(one: tuple[str, ...], other: tuple[str, ...]) -> float:
    either = {*one, *other}
    return len(set(one).intersection(other)) / len(either) if either else 0.5
