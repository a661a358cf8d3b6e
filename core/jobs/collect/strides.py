"""Letting a long list grow by many batches between two readings of it.

A reading costs as much as the list is long, so reading after each batch would be quadratic. Here
each batch is only counted, and the list is read again when it has doubled.
"""

from collections.abc import Callable
from typing import NamedTuple

from core.jobs.collect.list_page import ListPage
from core.jobs.collect.scrolling import STEP
from core.jobs.collect.traffic import Traffic
from core.jobs.collect.wait import BRIEFLY, USUALLY
from core.page.tab import Likeness, Tab

_LONG = 100  # rows
_MOST_OTHERS = 3  # elements among the rows, such as a heading or a spinner
_MOST_BATCHES = 250  # whose requests are all still remembered


class Stride(NamedTuple):
    sizes: list[int]  # of the batches that came
    has_open_move: bool  # a last one has been made, whose rows have not come


class Strider:
    def __init__(self, tab: Tab, traffic: Traffic) -> None:
        self._tab, self._traffic = tab, traffic
        self._row: Likeness | None = None
        self._count = 0

    def begin(self, page: ListPage, batch: int) -> int:
        """How many batches of that size may go unread. None may unless rows can be counted."""
        if len(page.rows) < _LONG or page.is_framed or page.across or page.has_holes:
            return 0
        self._row = self._tab.describe(page.rows[0].handle)
        self._count, first = self._tab.find_like(self._row)
        is_countable = first is not None and 0 <= self._count - len(page.rows) <= _MOST_OTHERS
        return min(len(page.rows) // batch, _MOST_BATCHES) * is_countable

    def scroll(self, page: ListPage, batches: int, take_turn: Callable[[], object]) -> Stride:
        has_pictures = any(column.type == "image" for column in page.columns)

        def step() -> bool:
            return any(
                self._tab.scroll(one.handle, STEP if has_pictures else one.screens, one.sideways)
                for one in page.scrolls
            )

        def move() -> bool:
            take_turn()
            self._traffic.start_move()
            while step():
                self._tab.settle(BRIEFLY)
                if self._count_new_rows() or self._traffic.find_failure():
                    break
            return True

        return self._repeat(move, batches)

    def press(self, handle: int, batches: int, click: Callable[[int], object]) -> Stride:
        control = self._tab.describe(handle)

        def move() -> bool:
            if (found := self._tab.find_like(control)[1]) is not None:
                click(found)
            return found is not None

        return self._repeat(move, batches * (self._tab.find_like(control)[1] == handle))

    def _repeat(self, move: Callable[[], bool], batches: int) -> Stride:
        sizes: list[int] = []
        while len(sizes) < batches and move():
            for patience in (BRIEFLY, USUALLY):
                self._tab.settle(patience)
                if size := self._count_new_rows():
                    break
            if not size or self._traffic.is_waiting() or self._traffic.find_failure():
                return Stride(sizes, has_open_move=True)
            self._traffic.note_shown()
            self._count += size
            sizes.append(size)
        return Stride(sizes, has_open_move=False)

    def _count_new_rows(self) -> int:
        """By so many rows. A list that has begun to drop its first ones must be read at once."""
        assert self._row
        count, first = self._tab.find_like(self._row)
        return 0 if first is None else max(count - self._count, 0)
