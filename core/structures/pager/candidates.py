"""The controls that may lead on or back, weighed by what they say and by where they stand."""

import logging
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.structures.pager.controls import Control
from core.structures.pager.lexicon import BY_AGE, FIRST
from core.structures.pager.numbers import Bar, numbers_in
from core.structures.pager.position import Surroundings
from core.structures.pager.safety import find_objection
from core.structures.pager.signals import ONWARD, Kind, Way, read_control
from core.structures.pager.weights import ENOUGH, Signals, weigh

log = logging.getLogger(__name__)


class Candidate(Struct, frozen=True):
    kind: Kind
    control: Control
    signals: Signals = {}
    number: int = 0  # of the page that it leads to, if known

    @property
    def score(self) -> float:
        return weigh(self.signals)

    def __str__(self) -> str:
        names = ", ".join(name for name, share in self.signals.items() if share)
        reason = (
            f"{self.score:.1f}: {names}" if names else f"the {self.kind} for page {self.number}"
        )
        return f"“{self.control.label}” ({reason})"


def read_controls(
    way: Way, controls: Sequence[Control], bars: Sequence[Bar], near: Surroundings, signature: str
) -> list[Candidate]:
    """Those that are strong enough, best first. `signature` is of the one that worked before."""
    found = []
    for control in controls:
        is_familiar = control.signature == signature
        if control.text.isdigit() or (bars and numbers_in(control.text)):
            continue
        if reading := read_control(control, way, near, controls, is_familiar):
            kind, signals = reading
            past = "worked before" if is_familiar else "another worked before"
            signals |= near.find_signals(control.node, bool(signals["in a pager"])) | {
                past: bool(signature) and way is ONWARD
            }
            if near.is_switched_off(control, controls):
                control = replace(control, disabled=True)
            found.append(Candidate(kind, control, signals, _find_ordinal(control, bars)))
    for weak in (one for one in found if one.score < ENOUGH):
        log.debug("Refused %s: too little speaks for it", weak)
    return sorted((one for one in found if one.score >= ENOUGH), key=lambda one: -one.score)


def read_bar(bar: Bar, controls: Sequence[Control]) -> Iterator[Candidate]:
    if entry := bar.following:
        yield Candidate("number", entry.control, number=bar.ordinal(entry))
    elif current := bar.current:
        # At the end of a block of numbers, an ellipsis leads to the next block.
        onward = (c for c in controls if current.control.node.id < c.node.id < bar.node.end)
        for control in [c for c in onward if c.text in ("…", "...") and not c.disabled][:1]:
            yield Candidate("number", control, number=bar.ordinal(current) + 1)


def find_ways_back(
    previous: Sequence[Candidate],
    bars: Sequence[Bar],
    controls: Sequence[Control],
    near: Surroundings,
) -> list[Candidate]:
    """The one that gets nearest to the first page comes first."""
    lowest = [
        Candidate("number", bar.entries[0].control, number=bar.ordinal(bar.entries[0]))
        for bar in bars
        if bar.current and bar.current is not bar.entries[0]
    ]
    firsts = [
        Candidate("next", control, number=1)
        for one in (*previous, *lowest)
        if one.control.node.box  # an option of a drop-down list has none
        for control in near.find_row(one.control, controls)
        if any(map(FIRST.search, control.labels)) and not near.is_switched_off(control, controls)
    ]
    return [*sorted(lowest + firsts, key=lambda one: one.number), *previous]


def are_reversed(
    onward: Sequence[Candidate], backward: Sequence[Candidate], number: int, last_number: int
) -> bool:
    """Whether "Older" leads to lower page numbers and "Newer" to higher ones."""
    older, newer = (
        [
            one
            for one in way
            if any(map(BY_AGE.search, one.control.labels)) and not one.control.disabled
        ]
        for way in (onward, backward)
    )
    if not number:
        return False
    if any(0 < one.number < number for one in older):
        return True
    is_higher = any(one.number > number or one.control.leads_on for one in newer)
    at_an_end = (older and not newer and 1 < number == last_number) or (
        newer and not older and 1 == number < last_number
    )
    return is_higher or bool(at_an_end)


def keep_safe(found: Iterable[Candidate], near: Surroundings) -> list[Candidate]:
    safe = []
    for one in found:
        if objection := find_objection(one.control, near):
            log.debug("Refused %s: %s", one, objection)
        else:
            safe.append(one)
    return safe


def _find_ordinal(control: Control, bars: Sequence[Bar]) -> int:
    """That of the page number with the same address."""
    twins = (
        bar.ordinal(one) for bar in bars for one in bar.entries if one.control.href == control.href
    )
    return next(twins, 0) if control.href else 0
