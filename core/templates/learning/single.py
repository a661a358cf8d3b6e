"""Finding the fields of a page that is one record."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile

from msgspec import Struct

from core.structures.table import Record
from core.templates.learning.finding import ENOUGH, Field
from core.templates.learning.spots import Spot

_SURE = 0.99  # with this confidence in the template's value, nothing else is looked at


class Finding(Struct, frozen=True):
    field: Field
    spots: list[Spot]  # one, unless the field is a list
    confidence: float
    by_template: bool


def find_all(fields: Sequence[Field], record: Record, firm: Collection[str]) -> list[Finding]:
    """The fields that are found with enough confidence. No two of them take the same text.

    `record` is what the template gave, and `firm` the fields for which all of its hints held.
    """
    found = [each for field in fields if (each := _find(field, record, field.name in firm))]
    kept: dict[object, Finding] = {}
    for each in sorted(found, key=lambda each: (not each.by_template, -each.confidence)):
        place = each.spots[0].first, each.spots[0].value
        if each.by_template or place not in kept:
            kept[each.field.name if place in kept else place] = each
    return list(kept.values())


def _find(field: Field, record: Record, firm: bool) -> Finding | None:
    given, describe = field.spot_in(record), field.survey.describe
    if given and firm and (chance := field.chances([describe(given)], 0)[0]) >= _SURE:
        return Finding(field, [given], chance, True)
    spots = field.line_up(0, len(field.survey.nodes), given)
    picked = spots.index(given) if given and firm else None
    chances = field.chances([describe(spot) for spot in spots], picked)
    by_value: dict[str, float] = defaultdict(float)  # a value shown twice has the chances of both
    for spot, chance in zip(spots, chances, strict=True):
        by_value[spot.value] += chance
    ranks = [(by_value[spot.value], chance) for spot, chance in zip(spots, chances, strict=True)]
    if not ranks or (best := max(ranks))[0] < ENOUGH:
        return None
    at = ranks.index(best)
    items = _list_from(spots[at:], field) if field.listed else [spots[at]]
    return Finding(field, items, best[0], given is not None and given.value == spots[at].value)


def _list_from(spots: list[Spot], field: Field) -> list[Spot]:
    """The first spot, and those in the same markup after it in its section."""
    first, describe = field.survey.describe(spots[0]), field.survey.describe
    section = takewhile(lambda spot: describe(spot).headings[-1:] == first.headings[-1:], spots)
    return [spot for spot in section if describe(spot).markup == first.markup]
