"""Going through a list in a tab: scroll, turn the page, wait for new rows, know when to stop."""

import math
import re
import time
from collections.abc import Callable
from threading import Event

from core.errors import PageError
from core.jobs.collect.ledger import Ledger
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.repeats import Verdict
from core.jobs.collect.survey import TO_THE_END, View, survey
from core.jobs.gates import was_diverted
from core.jobs.pace import Pace
from core.jobs.receipt import Ending
from core.page.tab import Tab
from core.structures.pager.finding import Pager, Trail
from core.wording import counted

Surveyor = Callable[..., View]  # `survey`, perhaps run in another process

# The longest timers waited for, in seconds. The next is tried only while no rows have come.
_PATIENCE = (0.1, 2.5, 8.0)
_GRACE_AFTER_CLICK = 3.0  # for what cannot be seen coming, such as a socket's message
_GRACE_AFTER_SCROLL = 1.0
_POLL = 0.2
_RETRY_DELAYS = (1.0, 4.0)
_PAGERS_TRIED = 3
_BARREN_PAGES = 3  # in a row, with nothing but repeats


class Halt(Exception):
    """The walk is over, for the reason given."""

    def __init__(self, ending: Ending, reason: str) -> None:
        super().__init__(reason)
        self.ending = ending


class Walk:
    def __init__(
        self,
        tab: Tab,
        ledger: Ledger,
        plan: Plan,
        limits: Limits,
        stopping: Event,
        surveyor: Surveyor = survey,
    ) -> None:
        self._tab, self.ledger, self._plan, self._limits = tab, ledger, plan, limits
        self._surveyor, self._pace = surveyor, Pace(limits.delay, stopping)
        self.deadline = math.inf
        self._trail = ledger.checkpoint.trail
        self._last_look: tuple[str, View] | None = None
        self._clicked = False  # whether the last move was a click
        self._links_are_plain = False  # clicking one was the same as opening its address
        self._scrolling_pays: bool | None = None
        self._always_busy = True  # some lists end in a spinner that never leaves
        self._barren = 0
        self.trying = ledger.checkpoint.url  # the address to blame for a fault

    def begin(self, is_open: bool) -> None:
        """Read the first page; `is_open` if the tab already shows it."""
        if self.ledger.view:  # going on after a stop, perhaps in the middle of a move
            self._enter(self._await_rows(_GRACE_AFTER_SCROLL))
            return
        if not is_open:
            self._pace.wait_for_turn(self.trying)
            self._tab.open(self.trying)
            self._tab.settle(_PATIENCE[-1])  # the first list seen is the one that is followed
        view = self._await_rows(_GRACE_AFTER_CLICK)
        is_guess = not (self._plan.recipe or self.ledger.shape.known)
        if view.gate and (not view.rows or (is_guess and was_diverted(self.trying, view.url))):
            raise Halt("login", view.gate)
        if not view.rows:
            raise Halt("list-lost", "The page shows no list to collect.")
        self._enter(self._from_the_top(view))

    def step(self) -> None:
        """Get the next rows, or raise Halt."""
        if self.ledger.is_cut_short:
            self._check_limits()
        if self._plan.how.paging == "none":
            raise Halt("end", "Only this page was asked for.")
        if self._scroll():
            return
        pagers = self._view.paging.pagers[:_PAGERS_TRIED]
        if any(self._turn(pager) for pager in pagers):
            return
        if self._last_look and self._last_look[1].busy and not self._always_busy:
            raise Halt("failed", f"The page was still loading after {self._limits.timeout:g} s.")
        if self._view.paging.later_pages:
            raise Halt("failed", "The pager shows later pages, but they could not be reached.")
        if pagers:
            raise Halt("nothing-new", "The paging control brought nothing new.")
        raise Halt("end", "The end of the list was reached.")

    @property
    def _view(self) -> View:
        assert self.ledger.view
        return self.ledger.view

    def _scroll(self) -> bool:
        has_pager = bool(self._view.paging.pagers)
        if not self._view.scripted or (has_pager and self._scrolling_pays is False):
            return False
        self._clicked = False
        at_end = False
        while not at_end:
            at_end = not any(
                self._tab.scroll(one.handle, one.screens) for one in self._view.scrolls
            )
            if at_end and has_pager:
                break
            before = [row.values for row in self._view.rows]
            grace = _GRACE_AFTER_SCROLL if at_end and not self._has_all() else 0
            view = self._await_rows(grace, thorough=not has_pager or bool(self._scrolling_pays))
            if view.rows and [row.values for row in view.rows] != before:
                self._scrolling_pays = True
            if self.ledger.has_news(view, scrolled=True):
                self._check_limits()
            if self._enter(view):
                if not self.ledger.recycles:
                    self._pace.wait_for_turn(view.url)
                return True
            if time.monotonic() > self.deadline:
                self._check_limits()
        self._scrolling_pays = bool(self._scrolling_pays)
        return False

    def _turn(self, pager: Pager) -> bool:
        self._check_limits()
        before = self._view
        self.trying = pager.href or before.url
        self._pace.wait_for_turn(before.url)
        self._clicked, trail = True, self._trail
        self._trail = Trail(pager.number or trail.number + 1, pager.mark)
        view, was_opened = self._press(pager)
        has_moved = was_opened or view.document != before.document
        if has_moved and not view.rows and not view.gate and _is_same_title(view, before):
            raise Halt("end", "The next page was empty.")
        is_addressed = (
            has_moved and (was_opened or view.url == pager.href) and view.url != before.url
        )
        self._links_are_plain = is_addressed
        if self.ledger.recycles:
            view = self._from_the_top(view)
        if self._enter(view, is_checkpoint=is_addressed):
            return True
        if has_moved:
            raise Halt("nothing-new", "The next page repeated the last one.")
        self._trail = trail
        return False

    def _press(self, pager: Pager) -> tuple[View, bool]:
        """Click it, or open its address where that is the same and can be tried again."""
        opens = bool(pager.href) and self._links_are_plain
        delays = iter(_RETRY_DELAYS)
        while True:
            try:
                self._tab.open(pager.href) if opens else self._tab.click(pager.handle)
                return self._await_rows(_GRACE_AFTER_CLICK), opens
            except PageError as error:
                is_refusal = re.search(r"HTTP 4(?!08|29)", str(error))
                if not pager.href or is_refusal or (delay := next(delays, None)) is None:
                    raise
                self._pace.rest(delay)
                opens = True

    def _await_rows(self, grace: float, thorough: bool = True) -> View:
        """Look until new rows have come, or until nothing suggests that they will."""
        began = time.monotonic()
        for patience in _PATIENCE if thorough else _PATIENCE[:2]:
            self._tab.settle(patience)
            view = self._look()
            if self._has_news(view) and (patience != _PATIENCE[0] or self._looks_whole(view)):
                return view
        while not self._has_news(view) and view.scripted:
            is_coming = view.busy and not (self._always_busy and view.rows)
            is_coming |= bool(grace and self.ledger.view and not view.rows and not view.gate)
            if time.monotonic() - began > (self._limits.timeout if is_coming else grace):
                break
            self._pace.rest(_POLL)
            self._tab.settle(_PATIENCE[1])
            view = self._look()
        return view

    def _look(self) -> View:
        capture = self._tab.capture()
        state = f"{capture.scrolled}{capture.reply}"
        if self._last_look is None or self._last_look[0] != state:
            known = self.ledger.shape.known
            self._last_look = state, self._surveyor(capture, self._plan, known, self._trail)
        return self._last_look[1]

    def _has_news(self, view: View) -> bool:
        return self.ledger.has_news(view, scrolled=not self._clicked)

    def _looks_whole(self, view: View) -> bool:
        """A page that is shorter than the last, or has lost its pager, may be half drawn."""
        last = self.ledger.view
        is_less = last and (len(view.rows) < len(last.rows) or not view.paging.pagers)
        return not view.busy and not (self._clicked and is_less)

    def _from_the_top(self, view: View) -> View:
        """A list that recycles its rows shows only those near the place that it is scrolled to."""
        if view.scripted and any(scroll.from_top for scroll in view.scrolls):
            for scroll in view.scrolls:
                self._tab.scroll(scroll.handle, -TO_THE_END)
            self._tab.settle(_PATIENCE[1])
            return self._look()
        return view

    def _enter(self, view: View, is_checkpoint: bool = False) -> bool:
        """Whether the view brought rows."""
        if not view.rows:
            if view.gate:
                raise Halt("login", view.gate)
            raise Halt("list-lost", "The list is no longer on the page.")
        trail = self._trail if is_checkpoint and self._has_news(view) else None
        verdicts = self.ledger.enter(view, not self._clicked, trail)
        if verdicts is None:
            raise Halt("nothing-new", "The list began to repeat itself.")
        if verdicts:
            self._always_busy &= view.busy
            self._barren = self._barren + 1 if set(verdicts) == {Verdict.REPEAT} else 0
        if self._barren == _BARREN_PAGES:
            raise Halt("nothing-new", f"{counted(self._barren, 'page')} brought only repeats.")
        return bool(verdicts)

    def _has_all(self) -> bool:
        return any(c.sure and c.total == self.ledger.rows for c in self.ledger.shape.claims)

    def _check_limits(self) -> None:
        limits, ledger = self._limits, self.ledger
        for is_reached, limit in (
            (ledger.rows >= limits.rows, counted(limits.rows, "row")),
            (
                ledger.place.pages >= limits.pages and not ledger.recycles,
                counted(limits.pages, "page"),
            ),
            (time.monotonic() > self.deadline, f"{limits.seconds:g} s"),
        ):
            if is_reached:
                raise Halt("limit", f"The limit of {limit} was reached.")


def _is_same_title(one: View, other: View) -> bool:
    first, second = (set(re.findall(r"[^\W\d]+", view.title)) for view in (one, other))
    return bool(first and second) and (first <= second or second <= first)
