"""Which text of a record is a field's value, and how likely that is.

Every candidate gets a score, the weighted sum of its signals. A score is the log of the odds
against the field being absent, so the candidates' probabilities add up to less than one.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, takewhile
from math import exp
from statistics import fmean

from msgspec import Struct

from core.table.table import Record
from core.templates.evidence.candidates import Spot
from core.templates.evidence.columns import Slot, in_record, slots_of
from core.templates.evidence.field import Field

ENOUGH = 0.4  # the least confidence at which a value is given
_SURE = 0.99  # with this confidence in the template's value, nothing else is looked at
_IN_A_RECORD = 2.0  # log odds: a record has far fewer texts than a page, so each is likelier


class Finding(Struct, frozen=True):
    spots: list[Spot]  # one, unless the field is a list
    confidence: float
    by_template: bool


Column = list[Finding | None]  # for each record


def on_page(field: Field, record: Record, firm: bool) -> Finding | None:
    """The field of a page that is one record. `firm`: the template found it with all its hints."""
    given, describe = field.spot_in(record), field.survey.describe
    if given and firm and (chance := _chances(field.scores([describe(given)], [0]))[0]) >= _SURE:
        return Finding([given], chance, True)
    spots = field.line_up(0, len(field.survey.nodes), given)
    picked = [spots.index(given)] if given and firm else []
    chances = _chances(field.scores([describe(spot) for spot in spots], picked))
    return _best(field, spots, _by_value(spots, chances), chances, given)


def in_list(field: Field, records: Sequence[Record]) -> Column:
    """The field of each record. A text is helped, or not, by how its like fare in the others."""
    given = [field.spot_in(record) for record in records]
    slots = [slots_of(field, *pair) for pair in zip(records, given, strict=True)]
    seen = [
        in_record(field, spot, record)
        for record, some in zip(records, slots, strict=True)
        for spot in some.values()
    ]
    scores = (score + _IN_A_RECORD for score in field.scores(seen, []))
    chances = [
        _by_value(list(some.values()), _chances(islice(scores, len(some)))) for some in slots
    ]
    by_slot: dict[Slot, list[float]] = defaultdict(list)
    for some, own in zip(slots, chances, strict=True):
        for slot, chance in zip(some, own, strict=True):
            by_slot[slot].append(chance)
    usual = {slot: sum(each) / (len(each) + 0.5) for slot, each in by_slot.items()}
    column = []
    for some, own, spot in zip(slots, chances, given, strict=True):
        blend = [fmean([usual[slot]] * 3 + [c]) for slot, c in zip(some, own, strict=True)]
        column.append(_best(field, list(some.values()), blend, own, spot))
    return column


def without_conflicts(found: dict[str, Column], taken: Collection[Spot] = ()) -> dict[str, Column]:
    """Evidence does not give a field the text of another: the template's, or a likelier one's."""
    claims = sorted(
        (not each.by_template, -each.confidence, name, at, each.spots[0].place)
        for name, column in found.items()
        for at, each in enumerate(column)
        if each
    )
    owners = Counter(spot.place for spot in taken)
    kept = {name: list(column) for name, column in found.items()}
    for by_evidence, _, name, at, place in claims:
        if by_evidence and owners[place]:
            kept[name][at] = None
        owners[place] += 1
    return kept


def _chances(scores: Iterable[float]) -> list[float]:
    odds = [exp(score) for score in scores]
    total = 1 + sum(odds)
    return [each / total for each in odds]


def _by_value(spots: list[Spot], chances: list[float]) -> list[float]:
    """A value that is shown twice has the chances of both."""
    totals: dict[str, float] = defaultdict(float)
    for spot, chance in zip(spots, chances, strict=True):
        totals[spot.value] += chance
    return [totals[spot.value] for spot in spots]


def _best(
    field: Field, spots: list[Spot], chances: list[float], ties: list[float], given: Spot | None
) -> Finding | None:
    ranks = list(zip(chances, ties, strict=True))
    if not ranks or max(chances) < ENOUGH:
        return None
    at = ranks.index(max(ranks))
    items = _list_from(spots[at:], field) if field.listed else [spots[at]]
    return Finding(items, chances[at], given is not None and given.value == spots[at].value)


def _list_from(spots: list[Spot], field: Field) -> list[Spot]:
    """The first spot, and those in the same markup after it in its section."""
    survey = field.survey
    headings, markup = survey.describe(spots[0]).headings[-1:], survey.markup(spots[0])
    section = takewhile(lambda spot: survey.describe(spot).headings[-1:] == headings, spots)
    return [spot for spot in section if survey.markup(spot) == markup]
