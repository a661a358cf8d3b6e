"""Which text of a record is a field's value, and how likely that is.

Every candidate gets a score, the weighted sum of its signals. A score is the log of the odds
against the field being absent, so the candidates' probabilities add up to less than one.
"""

import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, islice, takewhile
from math import exp

from msgspec import Struct

from core.table.table import Record
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.columns import Slot, in_record, slots_of
from core.templates.evidence.features import PageFeatures
from core.templates.evidence.locator import FieldLocator

_ENOUGH = 0.3  # the least confidence at which a value is given
_ENOUGH_ALONE = 0.5  # for one that neither the template nor the page speaks for
_LIKELY = 0.6  # with less, a value is suspect whatever speaks for it
_FIRM = 0.9  # for the template's value to stand, though it seems to have taken the place of another
_SURE = 0.99  # with this confidence in the template's value, nothing else is looked at
_IN_A_RECORD = 2.0  # log odds: a record has far fewer texts than a page, so each is likelier
_Rank = tuple[float, float]  # a confidence, and what breaks a tie
log = logging.getLogger(__name__)


class FieldMatch(Struct, frozen=True):
    items: list[Candidate]  # one, unless the field is a list
    confidence: float
    by_template: bool
    is_confirmed: bool = True  # by the template, or by what the page says of it


FieldMatches = dict[str, list[FieldMatch | None]]  # by field, for each record


def locate_on_page(field: FieldLocator, record: Record, firm: bool) -> FieldMatch | None:
    """The field of a page that is one record. `firm`: the template found it with all its hints."""
    given, describe = field.candidate_in(record), field.features.describe
    if given and firm and (chance := _chances(field.scores([describe(given)], [0]))[0]) >= _SURE:
        return FieldMatch([given], chance, True)
    candidates = field.list_candidates(0, len(field.features.nodes), given)
    picked = [candidates.index(given)] if given and firm else []
    chances = _chances(field.scores(list(map(describe, candidates)), picked))
    ranks = list(zip(_by_value(candidates, chances), chances, strict=True))
    return _choose(field, candidates, ranks, given, is_single=True)


def locate_in_list(field: FieldLocator, records: Sequence[Record]) -> list[FieldMatch | None]:
    """The field of each record. A text is helped, or not, by how its like fare in the others."""
    given = [field.candidate_in(record) for record in records]
    slots = [slots_of(field, *pair) for pair in zip(records, given, strict=True)]
    cells = [list(some.values()) for some in slots]
    seen = [in_record(field, cell, records[at]) for at, some in enumerate(cells) for cell in some]
    scores = (score + _IN_A_RECORD for score in field.scores(seen, None))
    chances = [_by_value(some, _chances(islice(scores, len(some)))) for some in cells]
    by_slot: dict[Slot, list[float]] = defaultdict(list)
    for slot, chance in zip(chain(*slots), chain(*chances), strict=True):
        by_slot[slot].append(chance)
    usual = {slot: sum(each) / (len(each) + 0.5) for slot, each in by_slot.items()}
    ranks = (
        [(0.75 * usual[slot] + 0.25 * own, own) for slot, own in zip(*pair, strict=True)]
        for pair in zip(slots, chances, strict=True)
    )
    return [_choose(field, *each) for each in zip(cells, ranks, given, strict=True)]


def resolve_conflicts(found: FieldMatches, taken: Iterable[Candidate] = ()) -> FieldMatches:
    """Evidence does not give a field the text of another: the template's, or a likelier one's."""
    claims = sorted(
        (not each.by_template, -each.confidence, name, at, each.items[0].key)
        for name, column in found.items()
        for at, each in enumerate(column)
        if each
    )
    owned = {each.key for each in taken}
    kept = {name: list(column) for name, column in found.items()}
    for by_evidence, _, name, at, key in claims:
        if by_evidence and key in owned:
            kept[name][at] = None
        owned.add(key)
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


def _choose(
    field: FieldLocator,
    candidates: list[Candidate],
    ranks: list[_Rank],
    given: Candidate | None,
    is_single: bool = False,
) -> FieldMatch | None:
    if not ranks or (best := max(ranks))[0] < _ENOUGH:
        return None
    at = ranks.index(best)
    items = _list_from(candidates[at:], field.features) if field.listed else [candidates[at]]
    seen = field.features.describe(items[0])
    is_own = given and given.value == items[0].value
    is_firm = is_own and best[0] >= _FIRM and field.regimes[0] >= 0.5
    if is_single and not is_firm and field.refutes(seen):
        log.debug("%s: node %d has only taken its place", field.name, items[0].node.id)
        return None
    if is_own and is_single and best[0] < _LIKELY and field.is_redesigned:
        return FieldMatch(items, best[0], False, is_confirmed=False)  # its line may hold by chance
    if is_own:
        return FieldMatch(items, best[0], by_template=True)
    is_named = field.confirms(seen)
    # Words beside it that do not name the field say that it is something else.
    is_doubtful = not is_named and (best[0] < _ENOUGH_ALONE or bool(seen.label or seen.caption))
    log.debug("%s: node %d, %.2f, named: %s", field.name, items[0].node.id, best[0], is_named)
    if is_doubtful:
        return None
    return FieldMatch(items, best[0], False, is_confirmed=is_named and best[0] >= _LIKELY)


def _list_from(candidates: list[Candidate], features: PageFeatures) -> list[Candidate]:
    """The first candidate, and those in the same markup after it in its section."""
    first, describe = candidates[0], features.describe
    heading = describe(first).headings[-1:]
    section = takewhile(lambda each: describe(each).headings[-1:] == heading, candidates)
    return [each for each in section if features.markup(each) == features.markup(first)]
