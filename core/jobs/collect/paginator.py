"""Going through a list in a tab: scroll, turn the page, and know when to stop."""

import math
import re
import time
from threading import Event

from core.jobs.blockers import was_diverted
from core.jobs.collect.dedupe import DuplicateStatus
from core.jobs.collect.list_page import TO_THE_END, ListPage, survey
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.recorder import Recorder
from core.jobs.collect.wait import AT_MOST, USUALLY, Watch
from core.jobs.receipt import Ending
from core.jobs.worker import Compute
from core.net.throttle import Throttle
from core.page.capture import Capture
from core.page.tab import Tab
from core.structures.pager.locate import Pager, PagingState
from core.structures.signature import DetectedList
from core.wording import counted

_GRACE_AFTER_CLICK = 3.0  # seconds
_GRACE_AFTER_SCROLL = 1.5
_PAGERS_TRIED = 3
_BARREN_PAGES = 3  # in a row, with nothing but repeats


class Halt(Exception):
    """The walk is over, for the reason given."""

    def __init__(self, ending: Ending, reason: str) -> None:
        super().__init__(reason)
        self.ending = ending


class Paginator:
    def __init__(
        self,
        tab: Tab,
        recorder: Recorder,
        plan: Plan,
        limits: Limits,
        stopping: Event,
        compute: Compute,
    ) -> None:
        def look_at(capture: Capture) -> ListPage:
            return compute(survey, capture, plan, recorder.shape.known, self._trail)

        self._tab, self.recorder, self._plan, self._limits = tab, recorder, plan, limits
        self._pace = Throttle(limits.delay, stopping)
        self._watch = Watch(tab, look_at, self._pace, limits.timeout)
        self._trail = recorder.checkpoint.trail
        self._clicked = False  # whether the last move was a click
        self._links_are_plain = False  # clicking one was the same as opening its address
        self._scrolling_pays: bool | None = None
        self._barren = 0
        self.deadline = math.inf
        self.trying = recorder.checkpoint.url  # the address to blame for a fault

    def begin(self, is_open: bool) -> None:
        """Read the first page; `is_open` if the tab already shows it."""
        if self.recorder.view:  # going on after a stop, perhaps in the middle of a move
            self._enter(self._await_rows(_GRACE_AFTER_SCROLL))
            return
        if not is_open:
            self._pace.wait_for_turn(self.trying)
            self._pace.retry(self.trying, lambda: self._tab.open(self.trying))
            self._tab.settle(AT_MOST)  # the first list seen is the one that is followed
        view = self._await_rows(_GRACE_AFTER_CLICK)
        is_guess = self._plan.recipe.source == DetectedList() and not self.recorder.shape.known
        if view.blocker and (not view.rows or (is_guess and was_diverted(self.trying, view.url))):
            raise view.blocker
        if not view.rows:
            raise Halt("list-lost", "The page shows no list to collect.")
        self._enter(self._from_the_top(view))

    def step(self) -> None:
        """Get the next rows, or raise Halt."""
        if self.recorder.is_cut_short:
            self._check_limits()
        if self._plan.recipe.collect.paging == "none":
            raise Halt("end", "Only this page was asked for.")
        if self._scroll():
            return
        pagers = self._view.paging.pagers[:_PAGERS_TRIED]
        if any(self._turn(pager) for pager in pagers):
            return
        # A batch may have failed to load. Pressing twice is safe only where rows are added.
        again = [pager for pager in self._view.paging.pagers[:1] if pager.kind == "more"]
        if again and not self.recorder.has_all() and self._turn(again[0]):
            return
        if self._view.paging.later_pages:
            raise Halt("failed", "The site shows later pages, but no way to them was found.")
        if pagers:
            raise Halt("nothing-new", "The paging control brought nothing new.")
        raise Halt("end", "The end of the list was reached.")

    @property
    def _view(self) -> ListPage:
        assert self.recorder.view
        return self.recorder.view

    def _scroll(self) -> bool:
        """Scroll until rows come or the end is reached. Beside a pager, only if that ever pays."""
        has_pager = bool(self._view.paging.pagers)
        if not self._view.scripted or (has_pager and self._scrolling_pays is False):
            return False
        self._clicked, has_moved = False, True
        while has_moved:
            before = self._view
            has_moved = any(self._tab.scroll(one.handle, one.screens) for one in before.scrolls)
            if has_pager and not has_moved:
                break
            grace = 0 if has_moved or self.recorder.has_all() else _GRACE_AFTER_SCROLL
            view = self._await_rows(grace, USUALLY if has_pager else AT_MOST)
            if [row.values for row in view.rows] != [row.values for row in before.rows]:
                self._scrolling_pays = True
            if self._has_news(view) or time.monotonic() > self.deadline:
                self._check_limits()
            if self._enter(view):
                if not self.recorder.recycles:
                    self._pace.wait_for_turn(view.url)
                return True
            has_pager = bool(view.paging.pagers)
        self._scrolling_pays = bool(self._scrolling_pays)
        return False

    def _turn(self, pager: Pager) -> bool:
        self._check_limits()
        before, trail = self._view, self._trail
        self.trying = pager.href or before.url
        self._pace.wait_for_turn(before.url)
        number = pager.number or trail.number + (pager.kind == "next")
        self._clicked, self._trail = True, PagingState(number, pager.signature)
        view, was_opened = self._press(pager)
        has_moved = was_opened or view.document != before.document
        if has_moved and not view.rows and not view.blocker and _is_same_title(view, before):
            raise Halt("end", "The next page was empty.")
        is_addressed = was_opened or (has_moved and view.url == pager.href)
        self._links_are_plain = is_addressed and view.url != before.url
        if self.recorder.recycles:
            view = self._from_the_top(view)
        if self._enter(view, is_checkpoint=self._links_are_plain):
            return True
        if before.url.startswith("file:") and pager.href.startswith("http"):
            raise Halt("failed", "The next page is on the web, and saved pages stay offline.")
        if has_moved:
            raise Halt("nothing-new", "The next page repeated the last one.")
        self._trail = trail
        return False

    def _press(self, pager: Pager) -> tuple[ListPage, bool]:
        """Click it, or open its address where that is the same and can be tried again."""
        ways = iter([bool(pager.href) and self._links_are_plain])

        def press() -> tuple[ListPage, bool]:
            opens = next(ways, True)
            self._tab.open(pager.href) if opens else self._tab.click(pager.handle)
            return self._await_rows(_GRACE_AFTER_CLICK), opens

        return self._pace.retry(pager.href, press) if pager.href else press()

    def _await_rows(self, grace: float, longest: float = AT_MOST) -> ListPage:
        view = self._watch.until(self._has_news, self._looks_whole, grace, longest)
        if self._watch.gave_up and view.rows:
            self._enter(view)
            raise Halt("failed", f"The page was still loading after {self._limits.timeout:g} s.")
        return view

    def _has_news(self, view: ListPage) -> bool:
        return self.recorder.has_news(view, scrolled=not self._clicked)

    def _looks_whole(self, view: ListPage) -> bool:
        """A page that is shorter than the last, or has lost its pager, may be half drawn."""
        return not self._clicked or (
            len(view.rows) >= len(self._view.rows) and bool(view.paging.pagers)
        )

    def _from_the_top(self, view: ListPage) -> ListPage:
        """A list that recycles its rows shows only those near the place that it is scrolled to."""
        if view.scripted and any(scroll.from_top for scroll in view.scrolls):
            for scroll in view.scrolls:
                self._tab.scroll(scroll.handle, -TO_THE_END)
            return self._watch.look(USUALLY)
        return view

    def _enter(self, view: ListPage, is_checkpoint: bool = False) -> bool:
        """Whether the view brought rows."""
        if not view.rows:
            if view.blocker:
                raise view.blocker
            raise Halt("list-lost", "The list is no longer on the page.")
        trail = self._trail if is_checkpoint and self._has_news(view) else None
        verdicts = self.recorder.enter(view, not self._clicked, trail)
        if verdicts is None:
            raise Halt("nothing-new", "The list began to repeat itself.")
        if verdicts:
            self._barren = self._barren + 1 if set(verdicts) == {DuplicateStatus.REPEAT} else 0
        if self._barren == _BARREN_PAGES:
            raise Halt("nothing-new", f"{counted(self._barren, 'page')} brought only repeats.")
        return bool(verdicts)

    def _check_limits(self) -> None:
        limits, recorder = self._limits, self.recorder
        if recorder.rows >= limits.rows:
            limit = counted(limits.rows, "row")
        elif recorder.place.pages >= limits.pages and not recorder.recycles:
            limit = counted(limits.pages, "page")
        elif time.monotonic() > self.deadline:
            limit = f"{limits.seconds:g} s"
        else:
            return
        raise Halt("limit", f"The limit of {limit} was reached.")


def _is_same_title(one: ListPage, other: ListPage) -> bool:
    first, second = (set(re.findall(r"[^\W\d]+", view.title)) for view in (one, other))
    return bool(first and second) and (first <= second or second <= first)
