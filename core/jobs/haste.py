"""Taking a page without its pictures, once pages like it have shown that they make no difference.

Until then each page is a trial: it is read early, and again when all of it has come. Requests and
timers are never excused on such evidence, since one that was idle there may fill a value elsewhere.
"""

import logging
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from core.page.tab import PICTURES, Tab
from core.table.table import Row

T = TypeVar("T")

_MOST_LOOKS = 3
CHANGED_LATE = "Values changed after a page had seemed whole, so earlier pages may have old ones."
log = logging.getLogger(__name__)


class Approach(NamedTuple, Generic[T]):
    """How to get to one page, and to read it."""

    go: Callable[[], object]
    look: Callable[[], T]  # at the page as it is
    wait: Callable[[], T]  # until it has settled, and then look
    rows_of: Callable[[T], Sequence[Row]]
    is_whole: Callable[[T], bool]
    ignored: tuple[str, ...] = ()  # the activities that `wait` does not wait for either

    def take_time(self) -> T:
        self.go()
        return self.wait()


class _Proof(NamedTuple):
    rows: int
    filled: set[str]  # the columns with a value in every row
    pages: int  # that have borne it out


class Haste:
    """For one kind of page, in any number of tabs. So many `trials` must succeed first."""

    def __init__(self, trials: int = 1, is_off: bool = False) -> None:
        self._trials, self._is_off = trials, is_off
        self._proof: _Proof | None = None
        self._lock = Lock()
        self._has_hurried = self._has_erred = False

    @property
    def is_proven(self) -> bool:
        return self._proof is not None and self._proof.pages >= self._trials

    def read(self, tab: Tab, way: Approach[T]) -> T:
        is_off, proof = self._is_off, self._proof if self.is_proven else None
        tab.skip_pictures(not is_off)
        if is_off:
            return way.take_time()
        way.go()
        early, is_still = _look_until_still(tab, (PICTURES, *way.ignored), way)
        rows = way.rows_of(early)
        is_full = proof and len(rows) >= proof.rows and _find_filled(rows) >= proof.filled
        if is_full and is_still and way.is_whole(early):
            self._has_hurried = True
            return early
        if not is_full:
            tab.skip_pictures(False)
        late = way.wait()
        with self._lock:
            if not self._is_off and way.rows_of(late) and (proof or way.is_whole(late)):
                self._learn(rows, way.rows_of(late))
        return late

    def take_doubt(self) -> str:
        """Once, if a page has shown that others may have been taken too early."""
        has_erred, self._has_erred = self._has_erred, False
        return CHANGED_LATE * has_erred

    def _learn(self, early: Sequence[Row], late: Sequence[Row]) -> None:
        old = self._proof or _Proof(len(late), _find_filled(late), 0)
        if early == late:
            self._proof = _Proof(old.rows, old.filled & _find_filled(late), old.pages + 1)
            log.info("The page was whole without its pictures")
        elif not self._has_hurried or (
            len(early) == len(late) and _find_filled(early) >= old.filled  # it would have passed
        ):
            log.info("The page was not whole without its pictures")
            self._has_erred |= self._has_hurried
            self._is_off, self._proof = True, None


def _look_until_still(tab: Tab, excused: tuple[str, ...], way: Approach[T]) -> tuple[T, bool]:
    """A reading, and whether its rows stayed as they were for as long as reading them took."""
    state, last = tab.glance(excused), None
    for _ in range(_MOST_LOOKS):
        found, before, state = way.look(), state, tab.glance(excused)
        if state == before or way.rows_of(found) == last:
            return found, True
        last = way.rows_of(found)
    return found, False


def _find_filled(rows: Sequence[Row]) -> set[str]:
    return {name for name in rows[0] if all(row.get(name) for row in rows)} if rows else set()
