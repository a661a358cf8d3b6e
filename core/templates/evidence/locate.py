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
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.columns import Slot, in_record, slots_of
from core.templates.evidence.locator import FieldLocator

ENOUGH = 0.4  # the least confidence at which a value is given
_SURE = 0.99  # with this confidence in the template's value, nothing else is looked at
_IN_A_RECORD = 2.0  # log odds: a record has far fewer texts than a page, so each is likelier


class FieldMatch(Struct, frozen=True):
    candidates: list[Candidate]  # one, unless the field is a list
    confidence: float
    by_template: bool


Column = list[FieldMatch | None]  # for each record


def locate_on_page(field: FieldLocator, record: Record, firm: bool) -> FieldMatch | None:
    """The field of a page that is one record. `firm`: the template found it with all its hints."""
    given, describe = field.candidate_in(record), field.features.describe
    if given and firm and (chance := _chances(field.scores([describe(given)], [0]))[0]) >= _SURE:
        return FieldMatch([given], chance, True)
    candidates = field.list_candidates(0, len(field.features.nodes), given)
    picked = [candidates.index(given)] if given and firm else []
    chances = _chances(field.scores([describe(candidate) for candidate in candidates], picked))
    return _best(field, candidates, _by_value(candidates, chances), chances, given)


def locate_in_list(field: FieldLocator, records: Sequence[Record]) -> Column:
    """The field of each record. A text is helped, or not, by how its like fare in the others."""
    given = [field.candidate_in(record) for record in records]
    slots = [slots_of(field, *pair) for pair in zip(records, given, strict=True)]
    seen = [
        in_record(field, candidate, record)
        for record, some in zip(records, slots, strict=True)
        for candidate in some.values()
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
    for some, own, candidate in zip(slots, chances, given, strict=True):
        blend = [fmean([usual[slot]] * 3 + [c]) for slot, c in zip(some, own, strict=True)]
        column.append(_best(field, list(some.values()), blend, own, candidate))
    return column


def resolve_conflicts(
    found: dict[str, Column], taken: Collection[Candidate] = ()
) -> dict[str, Column]:
    """Evidence does not give a field the text of another: the template's, or a likelier one's."""
    claims = sorted(
        (not each.by_template, -each.confidence, name, at, each.candidates[0].key)
        for name, column in found.items()
        for at, each in enumerate(column)
        if each
    )
    owners = Counter(candidate.key for candidate in taken)
    kept = {name: list(column) for name, column in found.items()}
    for by_evidence, _, name, at, key in claims:
        if by_evidence and owners[key]:
            kept[name][at] = None
        owners[key] += 1
    return kept


def _chances(scores: Iterable[float]) -> list[float]:
    odds = [exp(score) for score in scores]
    total = 1 + sum(odds)
    return [each / total for each in odds]


def _by_value(candidates: list[Candidate], chances: list[float]) -> list[float]:
    """A value that is shown twice has the chances of both."""
    totals: dict[str, float] = defaultdict(float)
    for candidate, chance in zip(candidates, chances, strict=True):
        totals[candidate.value] += chance
    return [totals[candidate.value] for candidate in candidates]


def _best(
    field: FieldLocator,
    candidates: list[Candidate],
    chances: list[float],
    ties: list[float],
    given: Candidate | None,
) -> FieldMatch | None:
    ranks = list(zip(chances, ties, strict=True))
    if not ranks or max(chances) < ENOUGH:
        return None
    at = ranks.index(max(ranks))
    items = _list_from(candidates[at:], field) if field.listed else [candidates[at]]
    return FieldMatch(items, chances[at], given is not None and given.value == candidates[at].value)


def _list_from(candidates: list[Candidate], field: FieldLocator) -> list[Candidate]:
    """The first spot, and those in the same markup after it in its section."""
    features = field.features
    headings, markup = (
        features.describe(candidates[0]).headings[-1:],
        features.markup(candidates[0]),
    )
    section = takewhile(
        lambda candidate: features.describe(candidate).headings[-1:] == headings, candidates
    )
    return [candidate for candidate in section if features.markup(candidate) == markup]
