"""Taking a page as soon as it is whole, once pages like it have shown what need not be awaited.

Until then each page is a trial: it is read early, without its pictures, and again when all of it
has come. Only what was pending between two equal readings is excused on later pages.
"""

import logging
from collections.abc import Callable, Sequence
from threading import Lock
from typing import Generic, NamedTuple, TypeVar

from core.page.tab import FOREIGN_REQUEST, LONG_TIMER, PICTURES, Tab
from core.table.table import Row

T = TypeVar("T")

# What a trial leaves out, until one succeeds. After the last, every page is waited for.
_TRIALS = [(PICTURES, LONG_TIMER, FOREIGN_REQUEST), (PICTURES,), (LONG_TIMER, FOREIGN_REQUEST), ()]
_QUIET_SPELL = "a quiet spell"  # a glance never waits for that
_MOST_LOOKS = 3
_CHANGED_LATE = "Values changed after a page had seemed whole, so earlier pages may have old ones."
log = logging.getLogger(__name__)


class Approach(NamedTuple, Generic[T]):
    """How to get to one page, and to read it."""

    go: Callable[[], object]
    look: Callable[[], T]  # at the page as it is
    wait: Callable[[], T]  # until it has settled, and then look
    rows_of: Callable[[T], Sequence[Row]]
    is_whole: Callable[[T], bool]

    def take_time(self) -> T:
        self.go()
        return self.wait()


class _Proof(NamedTuple):
    excused: tuple[str, ...]
    rows: int
    filled: set[str]  # the columns with a value in every row
    pages: int  # that have borne it out


class Haste:
    """For one kind of page, in any number of tabs. So many `trials` must succeed first."""

    def __init__(self, trials: int = 1) -> None:
        self._trials, self._kind = trials, 0
        self._proof: _Proof | None = None
        self._lock = Lock()
        self._has_hurried = self._has_erred = False

    @property
    def is_proven(self) -> bool:
        return self._proof is not None and self._proof.pages >= self._trials

    def read(self, tab: Tab, way: Approach[T]) -> T:
        kind, proof = self._kind, self._proof if self.is_proven else None
        excused = proof.excused if proof else _TRIALS[kind]
        tab.skip_pictures(PICTURES in excused)
        if not excused:
            return way.take_time()
        way.go()
        tab.take_activities()
        early, is_still = _look_until_still(tab, excused, way)
        rows = way.rows_of(early)
        is_full = proof and len(rows) >= proof.rows and _find_filled(rows) >= proof.filled
        if is_full and is_still and way.is_whole(early):
            self._has_hurried = True
            return early
        if not is_full:
            tab.skip_pictures(False)
        late = way.wait()
        with self._lock:
            if kind == self._kind and way.rows_of(late) and (proof or way.is_whole(late)):
                self._learn(rows, way.rows_of(late), tab.take_activities())
        return late

    def take_doubt(self) -> str:
        """Once, if a page has shown that others may have been taken too early."""
        has_erred, self._has_erred = self._has_erred, False
        return _CHANGED_LATE * has_erred

    def _learn(self, early: Sequence[Row], late: Sequence[Row], activities: set[str]) -> None:
        tried = _TRIALS[self._kind]
        old = self._proof or _Proof((_QUIET_SPELL,), len(late), _find_filled(late), 0)
        if early == late:
            harmless = {name for name in (*activities, PICTURES) if name.startswith(tried)}
            excused = tuple(sorted(harmless.union(old.excused)))
            self._proof = _Proof(excused, old.rows, old.filled & _find_filled(late), old.pages + 1)
            log.info("The page was whole without %s", ", ".join(excused))
        elif not self._has_hurried or (
            len(early) == len(late) and _find_filled(early) >= old.filled  # it would have passed
        ):
            log.info("The page was not whole without %s", ", ".join(tried))
            self._has_erred |= self._has_hurried
            self._kind, self._proof, self._has_hurried = self._kind + 1, None, False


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
