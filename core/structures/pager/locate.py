"""Finding the control that leads to more of a list, without being told.

A control is weighed by what it says and by where it stands, and is offered only if it is safe.
"""

import logging
from collections.abc import Iterator, Sequence

from msgspec import Struct

from core.page.snapshot import Node, Snapshot
from core.structures.pager.controls import Control, controls_outside, describe
from core.structures.pager.numbers import Bar, find_bars, numbers_in
from core.structures.pager.position import Surroundings
from core.structures.pager.safety import find_objection
from core.structures.pager.signals import Kind, read_control
from core.structures.pager.total import counts_later_pages
from core.structures.pager.weights import ENOUGH, Signals, weigh

log = logging.getLogger(__name__)


class PagingState(Struct, frozen=True, rename={"signature": "mark"}):
    """What paging so far has taught. Job stores keep it."""

    number: int = 1  # of the page that was reached last
    signature: str = ""  # of the control that led there


class Pager(Struct, frozen=True):
    kind: Kind
    node: int
    handle: int
    label: str
    href: str  # where it leads, if it is a link
    signature: str  # the same for its like on the next page
    number: int  # of the page that it leads to, in a numbered pager; else 0


class Paging(Struct, frozen=True):
    pagers: list[Pager] = []  # best first
    later_pages: bool = False  # the page numbers show that the list goes on


class _Candidate(Struct, frozen=True):
    kind: Kind
    control: Control
    signals: Signals = {}
    number: int = 0

    def as_pager(self) -> Pager:
        one, node = self.control, self.control.node
        return Pager(
            self.kind, node.id, node.handle, one.label, one.href, one.signature, self.number
        )

    def __str__(self) -> str:
        names = ", ".join(name for name, share in self.signals.items() if share)
        return f"“{self.control.label}” ({weigh(self.signals):.1f}: {names})"


START = PagingState()


def find_paging(page: Snapshot, records: Sequence[Node], state: PagingState = START) -> Paging:
    """`records` are the nodes of the list."""
    near, controls = Surroundings(page, records), list(controls_outside(page, records))
    bars = [bar for bar in find_bars(page, records, controls, state.number) if bar.serves(near)]
    found = [*_read_controls(controls, near, state, bool(bars))]
    found += [one for bar in bars for one in _read_bar(bar, near, controls)]
    found = sorted((one for one in found if _accept(one, near)), key=lambda c: -weigh(c.signals))
    # A Next that is switched off means the end: weaker guesses would lead astray.
    end = max((weigh(one.signals) for one in found if one.control.disabled), default=0)
    found = [one for one in found if weigh(one.signals) > end or one.number]
    if found:
        log.info("The pager is %s", found[0])
    is_stuck = not found and state == START and counts_later_pages(near, records)
    later = is_stuck or any(bar.has_later_pages for bar in bars)
    return Paging([one.as_pager() for one in found], later)


def find_chosen_paging(
    page: Snapshot, records: Sequence[Node], chosen: Sequence[Node], state: PagingState = START
) -> Paging:
    """Paging by what the user pointed at: one control, or a bar of page numbers."""
    controls = list(controls_outside(page, records))
    for bar in find_bars(page, records, controls, state.number):
        if any(node.contains(bar.node.id) for node in chosen):
            found = _read_bar(bar, Surroundings(page, records), controls)
            return Paging([one.as_pager() for one in found], bar.has_later_pages)
    for node in chosen:
        inside = (c for c in controls if c.node.contains(node.id) or node.contains(c.node.id))
        control = next(inside, None) or describe(page, node)
        if node.box and not control.disabled:
            return Paging([_Candidate("next", control).as_pager()])
    return Paging()


def _read_controls(
    controls: Sequence[Control], near: Surroundings, state: PagingState, has_bars: bool
) -> Iterator[_Candidate]:
    for control in controls:
        is_familiar = control.signature == state.signature
        is_page_number = control.text.isdigit() or (has_bars and numbers_in(control.text))
        if not is_page_number and (reading := read_control(control, near, controls, is_familiar)):
            kind, signals = reading
            past = "worked before" if is_familiar else "another worked before"
            signals |= near.find_signals(control.node) | {past: bool(state.signature)}
            yield _Candidate(kind, control, signals)


def _read_bar(bar: Bar, near: Surroundings, controls: Sequence[Control]) -> Iterator[_Candidate]:
    if entry := bar.following:
        signals = {name: share / 2 for name, share in near.find_signals(bar.anchor).items()}
        signals |= {"following number": 1, "may not be pressable": bar.is_plain}
        yield _Candidate("number", entry.control, signals, entry.first)
    elif current := bar.current:
        # At the end of a block of numbers, an ellipsis leads to the next block.
        onward = (c for c in controls if current.control.node.id < c.node.id < bar.node.end)
        for control in [c for c in onward if c.text in ("…", "...") and not c.disabled][:1]:
            yield _Candidate("number", control, {"ellipsis": 1}, current.last + 1)


def _accept(found: _Candidate, near: Surroundings) -> bool:
    is_weak = weigh(found.signals) < ENOUGH
    objection = "too little speaks for it" if is_weak else find_objection(found.control, near)
    if objection:
        log.debug("Refused %s: %s", found, objection)
    return not objection
