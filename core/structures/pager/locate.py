"""What a page says about the rest of its list, and the safe ways to it."""

import logging
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node, Snapshot
from core.structures.pager.boxes import find_box
from core.structures.pager.candidates import (
    Candidate,
    are_reversed,
    find_ways_back,
    keep_safe,
    read_bar,
    read_controls,
)
from core.structures.pager.controls import Control, controls_outside, describe
from core.structures.pager.counters import find_lines, read_progress
from core.structures.pager.doubts import find_doubts, find_doubts_after
from core.structures.pager.numbers import find_bars
from core.structures.pager.position import Surroundings, find_stand_in
from core.structures.pager.signals import BACKWARD, ONWARD, Kind

log = logging.getLogger(__name__)


class PagingState(Struct, frozen=True, rename={"signature": "mark"}):
    """What paging so far has taught. Job stores keep it."""

    number: int = 1  # of the page that was reached last
    signature: str = ""  # of the control that led there


class Pager(Struct, frozen=True):
    kind: Kind  # a "box" is a field: type `number` into it and press Enter
    node: int
    handle: int
    label: str
    href: str  # empty unless opening it is the same as pressing it
    signature: str  # the same for its like on the next page
    number: int  # the ordinal of the page that it leads to; 0 if unknown


class Paging(Struct, frozen=True, kw_only=True):
    pagers: list[Pager] = []  # safe ways on, best first
    back: Pager | None = None  # the best safe way towards the first page, from a later one
    is_later_page: bool = False  # it shows that it is not the first
    number: int = 0  # this page's ordinal, if it shows it
    last_number: int = 0  # the highest page that it shows or states
    is_last: bool = False  # it shows itself to be the last
    later_pages: bool = False  # its numbers show that the list goes on, with or without a way
    doubts: list[str] = []  # labels of controls that may lead on, but are not safe to press


START = PagingState()


def find_paging(page: Snapshot, records: Sequence[Node], state: PagingState = START) -> Paging:
    """`records` are the nodes of the list. Without any, the control that worked last is sought."""
    controls = list(controls_outside(page, records))
    nodes = records or find_stand_in(page, controls, state.signature)
    return (
        _Pagers(Surroundings(page, nodes), records, controls, state).read() if nodes else Paging()
    )


def find_chosen_paging(
    page: Snapshot, records: Sequence[Node], chosen: Sequence[Node], state: PagingState = START
) -> Paging:
    """Paging by what the user pointed at: one control, or a bar of page numbers."""
    controls, found = list(controls_outside(page, records)), find_paging(page, records, state)
    for bar in find_bars(page, records, controls, state.number):
        if any(node.contains(bar.node.id) for node in chosen):
            pagers = [_as_pager(page, one) for one in read_bar(bar, controls)]
            return replace(found, pagers=pagers, later_pages=bar.has_later_pages, doubts=[])
    shown = [node for node in chosen if node.box]
    for node in shown:
        inside = (c for c in controls if c.node.contains(node.id) or node.contains(c.node.id))
        control = next(inside, None) or describe(page, node)
        if not control.disabled:
            pager = _as_pager(page, Candidate("next", control))
            same = [one for one in found.pagers if one.node == pager.node]
            # The page's numbers say nothing of a control that may even lead against them.
            return replace(found, pagers=same, doubts=[]) if same else Paging(pagers=[pager])
    return Paging(is_last=bool(shown))


class _Pagers:
    """All the controls, page numbers and counters around one list."""

    def __init__(
        self,
        near: Surroundings,
        records: Sequence[Node],
        controls: list[Control],
        state: PagingState,
    ) -> None:
        self.near, self.controls, self.state = near, controls, state
        bars = (
            bar for bar in find_bars(near.page, records, controls, state.number) if bar.serves(near)
        )
        self.bars = sorted(bars, key=lambda bar: bar.is_alphabet)  # a letter may have several pages
        self.marked = [bar for bar in self.bars if bar.is_marked]
        self.counted = read_progress(find_lines(near.page, records), near, controls, len(records))
        self.box = find_box(near, records)
        self.number, self.last_number = self._find_numbers()
        self.onward, self.backward = (
            read_controls(way, controls, self.bars, near, state.signature)
            for way in (ONWARD, BACKWARD)
        )
        if are_reversed(self.onward, self.backward, self.number, self.last_number):
            self.onward, self.backward = self.backward, self.onward

    def read(self) -> Paging:
        page, safe = self.near.page, keep_safe(self.onward, self.near)
        # A Next that is switched off means the end: weaker guesses would lead astray.
        shut = [one for one in safe if one.control.disabled]
        ways = self._add_numbers([one for one in safe if not shut or one.score > shut[0].score])
        doubts = [] if shut else self._find_doubts(safe)
        later_pages = bool(self.counted.has_later) or any(bar.has_later_pages for bar in self.bars)
        looks_last = any(one.kind == "next" for one in shut) or bool(self.marked and not doubts)
        is_last = not later_pages and (self.counted.has_later is False or (looks_last and not ways))
        if self.box and not is_last:
            ways.append(Candidate("box", self.box, number=(self.number or self.state.number) + 1))
        if ways:
            log.info("The pager is %s", ways[0])
        is_later_page, back = self._look_back()
        return Paging(
            pagers=[_as_pager(page, one) for one in ways],
            back=_as_pager(page, back) if back else None,
            is_later_page=is_later_page,
            number=self.number,
            last_number=self.last_number,
            is_last=is_last,
            later_pages=later_pages,
            doubts=doubts,
        )

    def _find_numbers(self) -> tuple[int, int]:
        """This page's ordinal and the highest one, each from the most direct source."""
        counted, box = self.counted, self.box
        numbers = [counted.number if counted.last_number else 0]
        numbers += [bar.ordinal(bar.current) for bar in self.marked if bar.current]
        numbers += [int(box.text) if box and box.text.isdecimal() else 0, counted.number]
        bars = [bar for bar in self.bars if bar.current and not bar.is_plain]
        highest = bars[0].ordinal(bars[0].entries[-1]) if bars else 0
        return next(filter(None, numbers), 0), counted.last_number or highest

    def _add_numbers(self, worded: list[Candidate]) -> list[Candidate]:
        """Next may jump to the following block, so a number goes first unless they agree."""
        after = self.number + 1 if self.number else 0
        first: list[Candidate] = []
        last: list[Candidate] = []
        for bar in self.bars:
            is_sure = bar.is_marked and bar.following and not (bar.is_plain or bar.is_alphabet)
            (first if is_sure else last).extend(keep_safe(read_bar(bar, self.controls), self.near))
        if first:
            first = [one for one in worded if one.number == first[0].number] + first
        elif not last:
            worded = [
                replace(one, number=one.number or after) if one.kind == "next" else one
                for one in worded
            ]
        ways: dict[str | int, Candidate] = {}
        for one in first + worded + last:
            ways.setdefault(one.control.href or one.control.node.id, one)
        return list(ways.values())

    def _find_doubts(self, safe: list[Candidate]) -> list[str]:
        refused = [one.control for one in self.onward if one not in safe]
        # Where the pager is plain to see, a button in unknown words is for something else.
        has_pager = safe or self.marked or self.counted.last_number or self.backward
        others = [] if has_pager else [one for one in self.controls if one not in refused]
        doubts = list(find_doubts(refused, others, self.near))
        for bar in () if safe else self.marked:
            doubts += find_doubts_after(bar, self.controls, self.near)
        return list(dict.fromkeys(one.label for one in doubts))

    def _look_back(self) -> tuple[bool, Candidate | None]:
        """Whether there are earlier pages, and the best way to them."""
        previous = [one for one in keep_safe(self.backward, self.near) if not one.control.disabled]
        is_counted = self.number or self.counted.has_earlier is not None
        # Some sites leave Previous switched on, so numbers have the last word.
        has_earlier = self.number > 1 or self.counted.has_earlier if is_counted else previous
        if not (has_earlier or any(bar.current is not bar.entries[0] for bar in self.marked)):
            return False, None
        ways = keep_safe(find_ways_back(previous, self.bars, self.controls, self.near), self.near)
        ways += [Candidate("box", self.box, number=1)] if self.box else []
        return True, next(iter(ways), None)


def _as_pager(page: Snapshot, found: Candidate) -> Pager:
    control, node = found.control, found.control.node
    is_here = control.href.partition("#")[0] == page.frames[node.frame].url.partition("#")[0]
    href = "" if is_here or "onclick" in node.attrs else control.href
    label = "Page" if found.kind == "box" else control.label
    return Pager(found.kind, node.id, node.handle, label, href, control.signature, found.number)
