"""Finding the fields of a list. A column is judged as a whole, on a sample of the records."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from core.structures.blocks import sample
from core.structures.table import Record
from core.templates.learning.evidence import Evidence
from core.templates.learning.finding import ENOUGH, Field
from core.templates.learning.spots import Spot
from core.text.values import kind_of

# A place in a record: its markup, its label, and how many like it come first.
Slot = tuple[tuple[str, ...], str, int]
Cells = list[list[Spot]]  # for each record
_USUALLY = 0.6


class Found(Struct, frozen=True):
    field: Field
    confidence: float
    cells: Cells | None = None  # None if the template's own values stand


def column_evidence(field: Field, records: Sequence[Record]) -> Evidence | None:
    """That of a typical cell, less the words around it that other records do not share."""
    filled = [(spot, record) for record in records if (spot := field.spot_in(record))]
    cells = [_in_record(field, spot, record) for spot, record in sample(filled)]
    if not cells:
        return None
    usual = Counter(cell.markup for cell in cells).most_common(1)[0][0]
    alike = sorted((c for c in cells if c.markup == usual), key=lambda c: len(c.example))
    typical = alike[len(alike) // 2]
    words = Counter(text for cell in cells for text in {cell.label, cell.after, *cell.before})
    shared = {text for text, count in words.items() if count >= _USUALLY * len(cells)}
    return replace(
        typical,
        label=typical.label if typical.label in shared else "",
        before=typical.before[:1] if shared.issuperset(typical.before[:1]) else (),
        after=typical.after if typical.after in shared else "",
    )


def find_columns(
    fields: Sequence[Field], records: Sequence[Record], optional: Collection[str]
) -> list[Found]:
    """The fields that are found with enough confidence. No two of them take the same cells.

    The `optional` fields may be missing from every record without anything having changed.
    """
    found = {f.name: Found(f, 1) for f in fields if _is_unchanged(f, records, f.name in optional)}
    offers = [offer for f in fields if f.name not in found for offer in _offers(f, records)]
    taken = {place for each in found.values() for place in _places(each, records)}
    for offer in sorted(offers, key=lambda offer: -offer.confidence):
        places = _places(offer, records)
        if offer.field.name not in found and len(places & taken) < _USUALLY * len(places):
            found[offer.field.name] = offer
            taken |= places
    return list(found.values())


def _is_unchanged(field: Field, records: Sequence[Record], optional: bool) -> bool:
    spots = [spot for record in sample(records) if (spot := field.spot_in(record))]
    if not spots or (not optional and len(spots) < len(sample(records)) / 2):
        return optional and field.familiarity == 1
    known = field.known
    return any(
        (seen.path, seen.names, kind_of(seen.example))
        == (known.path, known.names, kind_of(known.example))
        and known.label in ("", seen.label)
        for seen in map(field.survey.describe, spots)
    ) or (field.familiarity == 1 and bool(field.line.hints) and field.line.strict)


def _offers(field: Field, records: Sequence[Record]) -> list[Found]:
    """The slots that may well be the field, and the template's own values if they may."""
    chances: dict[Slot | None, list[float]] = defaultdict(list)
    for record in sample(records):
        given = field.spot_in(record)
        slots = _slots(field, record, given)
        seen = [_in_record(field, spot, record) for spot in slots.values()]
        by_value: dict[str, float] = defaultdict(float)
        for spot, chance in zip(slots.values(), field.chances(seen, None), strict=True):
            by_value[spot.value] += chance
        for slot, spot in slots.items():
            chances[slot].append(by_value[spot.value])
        if given:
            chances[None].append(by_value[given.value])
    # Of two slots that are both likely, the one that more records have is the column.
    most = max((sum(each) for each in chances.values() if fmean(each) >= ENOUGH), default=0)
    if fmean(chances.get(None, [0])) >= ENOUGH and sum(chances[None]) >= 0.9 * most:
        return [Found(field, fmean(chances[None]))]
    return [
        Found(field, fmean(each), [_cell(field, record, slot) for record in records])
        for slot, each in chances.items()
        if slot and fmean(each) >= ENOUGH and sum(each) >= 0.9 * most
    ]


def like_cells(field: Field, spot: Spot, home: Record, records: Sequence[Record]) -> Cells:
    """For each record, what stands where the spot does in its own."""
    slot = next(slot for slot, other in _slots(field, home, spot).items() if other is spot)
    return [_cell(field, record, slot) for record in records]


def _cell(field: Field, record: Record, slot: Slot) -> list[Spot]:
    return [
        spot
        for other, spot in _slots(field, record, None).items()
        if other == slot or (field.listed and other[0] == slot[0])
    ]


def _slots(field: Field, record: Record, given: Spot | None) -> dict[Slot, Spot]:
    counts: Counter[tuple[tuple[str, ...], str]] = Counter()
    slots = {}
    end = field.survey.nodes[record.nodes[-1]].end
    for spot in field.line_up(record.nodes[0], end, given):
        seen = field.survey.describe(spot)
        key = seen.markup, seen.label if field.known.label else ""
        slots[(*key, counts[key])] = spot
        counts[key] += 1
    return slots


def _places(found: Found, records: Sequence[Record]) -> set[tuple[int, str]]:
    cells = found.cells or [[spot] for r in records if (spot := found.field.spot_in(r))]
    return {(spot.first, spot.value) for cell in cells for spot in cell}


def _in_record(field: Field, spot: Spot, record: Record) -> Evidence:
    """A cell's evidence, without what depends on which of the records it is in."""
    seen, box = field.survey.describe(spot), field.survey.nodes[record.nodes[0]].box
    left, top = (round(box.left), round(box.top)) if box else (seen.left, seen.top)
    blank = {"headings": (), "agrees": (), "item": 0, "twins_before": 0}
    return replace(seen, left=seen.left - left, top=seen.top - top, **blank)
