"""Going through a list in a tab: from its first page, by scrolls and presses, to its end."""

import logging
import math
import re
import time
from collections.abc import Callable

from core.errors import BLOCKERS, ErrorKind, PageError
from core.jobs.blockers import was_diverted
from core.jobs.collect.ending import Halt, judge_end
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.navigator import LostPlace, Navigator
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.recorder import Batch, Recorder
from core.jobs.store import JobStore
from core.jobs.worker import Compute
from core.net.retry import is_transient
from core.net.throttle import Throttle
from core.page.tab import Tab
from core.structures.pager.locate import Pager, PagingState
from core.structures.pager.total import ReportedTotal
from core.structures.signature import DetectedList
from core.wording import counted

_PAGERS_TRIED = 3
_RESTARTS = 2  # from the checkpoint, without getting further
# Pages in a row without new rows. Past the end, numbered ones stay so; a cursor's may not.
_BARREN_PAGES, _BARREN_CURSORS = 3, 25
_PAST_THE_END = (400, 404, 410, 416)
_NOTHING_NEW = (
    "The paging control brought nothing new, but the page does not show itself to be the last."
)
log = logging.getLogger(__name__)


class Paginator:
    """`begin` and `step` raise Halt at the end, and PageError if the list cannot be followed."""

    def __init__(
        self,
        tab: Tab,
        store: JobStore,
        plan: Plan,
        limits: Limits,
        throttle: Throttle,
        compute: Compute,
    ) -> None:
        self._store, self._recipe, self._limits, self._throttle = (
            store,
            plan.recipe,
            limits,
            throttle,
        )
        recorder = Recorder(store, plan.recipe.url, limits.rows)
        self.navigator = Navigator(tab, plan, recorder, throttle, limits.timeout, compute)
        self.deadline = math.inf
        self._page: ListPage | None = None  # on show; it may have no rows
        self._scrolling_pays: bool | None = None
        self._barren: list[Batch] = []  # what the pages since the last new rows brought
        self._is_cursor_chain = False  # then an empty page hides nothing
        self._can_reopen = True  # the checkpoint; not a page that the user has set up by hand
        self._restarts, self._rows_at_restart = 0, 0

    @property
    def recorder(self) -> Recorder:
        return self.navigator.recorder

    def begin(self, is_open: bool) -> None:
        """Read the first page; `is_open` if the tab already shows it."""
        if self._page:
            self._recover(lambda: self._enter(self.navigator.look_again(self._has_news)))
        else:
            self._can_reopen = not is_open
            self._recover(lambda: self._enter(self._open_checkpoint(is_open)))

    def step(self) -> None:
        """Get the next rows."""
        self._recover(self._move_on)

    def _recover(self, action: Callable[[], object]) -> None:
        """If the action loses its place, go back to the checkpoint and let later steps catch up."""
        navigator = self.navigator
        if self.recorder.rows > self._rows_at_restart:
            self._restarts = 0
        can_reopen = self._can_reopen or bool(self.recorder.checkpoint.last_row)
        navigator.may_go_back = can_reopen and self._restarts < _RESTARTS
        try:
            action()
            return
        except (LostPlace, PageError) as lost:
            error = lost.error if isinstance(lost, LostPlace) else lost
            self._halt_if_past_end(error)
            is_wrong_guess = (
                navigator.has_guessed and error.kind not in BLOCKERS and not error.retry_after
            )
            may_pass = isinstance(lost, LostPlace) and is_transient(error.kind, error.status)
            if not (navigator.may_go_back and (may_pass or is_wrong_guess)):
                raise error from None
        if is_wrong_guess:
            navigator.trusts_links = navigator.has_guessed = False
        elif (delay := self._throttle.back_off(navigator.url, error, self._restarts + 1)) is None:
            raise error
        else:
            self._throttle.sleep(delay)
        self._restart(error)

    def _restart(self, error: PageError) -> None:
        log.info("Going back to %s: %s", self.recorder.checkpoint.url, error)
        self._restarts, self._rows_at_restart = self._restarts + 1, self.recorder.rows
        self.recorder.save()
        self.navigator.recorder = Recorder(self._store, self._recipe.url, self._limits.rows)
        self._page, self._barren = None, []

        def reopen() -> None:
            if not self.recorder.recognises(page := self._open_checkpoint(is_open=False)):
                raise error
            self._enter(page)

        self._recover(reopen)

    def _open_checkpoint(self, is_open: bool) -> ListPage:
        checkpoint = self.recorder.checkpoint
        self.navigator.paging = checkpoint.paging
        page = self.navigator.open(None if is_open else checkpoint.url)
        is_guess = self._recipe.source == DetectedList() and not self.recorder.state.signature
        if page.blocker and (
            not page.rows or (is_guess and was_diverted(checkpoint.url, page.url))
        ):
            raise page.blocker
        if not page.rows:
            raise Halt("list-lost", "The page shows no list to collect.")
        self.navigator.traffic.learn([row.values for row in page.rows])
        if not checkpoint.last_row and page.paging.is_later_page:
            if self._recipe.collect.start == "first":
                page = self._rewind(page)
            else:
                self.recorder.state.starts_midway = True
        if not checkpoint.last_row:
            self.navigator.paging = PagingState(page.paging.number or 1)
        return self.navigator.scroll_to_start(page)

    def _rewind(self, page: ListPage) -> ListPage:
        """Go to the first page of a list that has opened on a later one."""
        seen, start = [_contents(page)], page
        while page.paging.is_later_page and (back := page.paging.back):
            self._check_limits(len(seen))
            try:
                earlier = self.navigator.press(
                    back, page, lambda one: bool(one.rows) and _contents(one) != seen[-1]
                )
            except (PageError, LostPlace):
                if page.paging.number > 1 or not self._can_reopen:
                    raise
                earlier = None  # a Previous link on the first page, as some sites leave there
            if not (earlier and earlier.rows):
                page = self.navigator.open(page.url)
                break
            is_circle, page = _contents(earlier) in seen, earlier
            seen.append(_contents(page))
            if is_circle:
                break
        if page.paging.number > 1 or (page is start and not page.paging.back):
            self.recorder.note_gap(
                "The list opens after its first page, and no way back was found."
            )
        self.navigator.has_scrolled, self.navigator.has_guessed = True, False
        return page

    def _move_on(self) -> None:
        assert self._page
        if self.recorder.is_cut_short:
            self._check_limits()
        if self._recipe.collect.paging == "none":
            raise judge_end(self.recorder, self._page.paging, None, is_asked=True)
        if self._page.rows and self._scroll():
            return
        pagers = self._page.paging.pagers[:_PAGERS_TRIED]
        if any(self._turn(pager) for pager in pagers):
            return
        # Pressing twice is safe only where rows are added.
        again = [pager for pager in self._page.paging.pagers[:1] if pager.kind == "more"]
        if again and not self.recorder.find_total() and self._turn(again[0]):
            return
        is_cancelled = self.navigator.traffic.was_cancelled()
        dead_end = _NOTHING_NEW if self._page.paging.pagers else ""
        raise self._end(
            "The page gave up on its request for more rows." if is_cancelled else dead_end
        )

    def _scroll(self) -> bool:
        """Scroll until rows come or the end is reached. Beside a pager, only if that ever pays."""
        assert self._page
        if not self._page.scripted or (self._page.paging.pagers and self._scrolling_pays is False):
            return False
        has_moved, nudges = True, 0
        while has_moved or (nudges < _BARREN_PAGES and self._is_promised_more()):
            before, nudges = self._page, nudges + (not has_moved)
            page, has_moved = self.navigator.scroll(before, self._has_news, is_forced=not has_moved)
            if _contents(page) != _contents(before):
                self._scrolling_pays = True
            if self._has_news(page) or time.monotonic() > self.deadline:
                self._check_limits()
            if (batch := self._enter(page)) == Batch.ROWS:
                if not self.recorder.recycles:
                    self._throttle.wait_for_turn(page.url)
                return True
            if batch != Batch.NOTHING:
                self._barren.append(batch)
                self._halt_if_barren(_BARREN_PAGES)
                has_moved = True
            if not page.rows:
                break
        self._scrolling_pays = bool(self._scrolling_pays)
        return False

    def _is_promised_more(self) -> bool:
        assert self._page
        payload = self.navigator.traffic.last_payload()
        return bool(payload and payload.has_more and not self._page.paging.pagers)

    def _turn(self, pager: Pager) -> bool:
        """Whether pressing it led anywhere, if only to an empty or a repeated page."""
        self._check_limits()
        assert self._page
        navigator, before, state = self.navigator, self._page, self.navigator.paging
        if before.url.startswith("file:") and pager.href.startswith("http"):
            raise Halt("failed", "The next page is on the web, and saved pages stay offline.")
        navigator.paging = PagingState(
            pager.number or state.number + (pager.kind != "more"), pager.signature
        )
        page = navigator.press(pager, before, self._has_news)
        if navigator.is_addressed and not (self._barren or self._has_news(page)):
            if navigator.has_guessed:
                raise PageError("The next page repeated the last one.", ErrorKind.ERROR_PAGE)
            page = navigator.press(pager, before, self._has_news)  # an empty page may be a slip
        navigator.has_guessed = False
        batch = self._enter(
            navigator.scroll_to_start(page) if self.recorder.recycles else page, pager
        )
        self._check_sequence(before, page)
        if batch == Batch.ROWS:
            return True
        payload = navigator.traffic.last_payload(of_this_move=True)
        has_moved = page.document != before.document or page.paging.number != before.paging.number
        if not (has_moved or payload or batch != Batch.NOTHING or (before.rows and not page.rows)):
            navigator.paging = state
            return False
        if payload and payload.has_more is False:
            raise self._end()
        self._barren.append(
            batch
            if batch != Batch.NOTHING or not page.rows or (payload and payload.is_empty)
            else Batch.REPEATS
        )
        if not (page.rows or navigator.is_plainly_empty(page, before)):
            self.recorder.note_gap(f"No rows could be read on {page.url}")
        onward = next(iter(page.paging.pagers), None)
        is_cursor = bool(
            (payload and payload.has_more) or (onward and _is_cursor(pager.href, onward.href))
        )
        self._is_cursor_chain = is_cursor and Batch.REPEATS not in self._barren
        is_stuck = onward is None or (
            bool(onward.href) and onward.href in (page.url, pager.href) and not payload
        )
        self._halt_if_barren(
            1
            if is_stuck
            else _BARREN_CURSORS
            if is_cursor or page.paging.later_pages
            else _BARREN_PAGES
        )
        return True

    def _check_sequence(self, before: ListPage, page: ListPage) -> None:
        first, last = before.paging.number + 1, page.paging.number - 1
        if 1 < first <= last:
            self.recorder.note_gap(
                f"The pager skipped {counted(last - first + 1, 'page')} after page {first - 1}."
            )

    def _halt_if_barren(self, most: int) -> None:
        assert self._page
        paging, has_repeats = self._page.paging, Batch.REPEATS in self._barren
        if Batch.FIRST_PAGE in self._barren:
            raise self._end("The list led back to its first page, but had not shown its last.")
        if len(self._barren) < most:
            return
        # Past its end, a list that always offers a next page stays empty, or repeats its last one.
        is_clamped = (
            self.recorder.progress.pages > 1
            and self.recorder.has_distinct_rows
            and (paging.pagers or self.navigator.has_scrolled)
        )
        if has_repeats and not is_clamped:
            raise self._end(
                "The next page repeated the last one.", paging_holds=bool(paging.pagers)
            )
        if len(self._barren) >= _BARREN_CURSORS or (
            len(self._barren) > 1 and paging.is_last and paging.number
        ):
            raise self._end(
                f"The last {counted(len(self._barren), 'page')} had no rows.", paging_holds=False
            )
        raise self._end()

    def _halt_if_past_end(self, error: PageError) -> None:
        """Some sites answer with an error for the page after their last."""
        is_absent = error.status in _PAST_THE_END or error.kind == ErrorKind.NOT_FOUND
        last, recorder = self.recorder.page, self.recorder
        if not (is_absent and last) or last.paging.later_pages:
            return
        if recorder.find_total() or (recorder.ends_short and not recorder.receipt().is_short):
            self._page = last
            raise self._end()

    def _end(self, dead_end: str = "", paging_holds: bool = True) -> Halt:
        assert self._page
        if dead_end and not paging_holds:
            self.recorder.note_gap(dead_end)
            dead_end = ""
        return judge_end(
            self.recorder, self._page.paging, self.navigator.traffic.last_payload(), dead_end
        )

    def _has_news(self, page: ListPage) -> bool:
        return bool(self.recorder.find_new_rows(page, self.navigator.has_scrolled))

    def _enter(self, page: ListPage, pager: Pager | None = None) -> Batch:
        navigator, recorder, self._page = self.navigator, self.recorder, page
        if not page.rows:
            return Batch.NOTHING
        is_checkpoint = pager and navigator.is_addressed and not self._barren
        batch = recorder.enter(
            page, navigator.has_scrolled, navigator.paging if is_checkpoint else None
        )
        if payload := navigator.traffic.last_payload():
            totals = [
                ReportedTotal(total, True, "data")
                for total in payload.totals
                if total >= recorder.rows
            ]
            recorder.note_totals(
                totals
                + [
                    ReportedTotal(count, False, "data")
                    for count in payload.counts
                    if count > recorder.rows
                ]
            )
        if batch == Batch.ROWS and self._barren:
            if not self._is_cursor_chain:
                recorder.note_gap(
                    f"{counted(len(self._barren), 'page')} before {page.url} had no new rows."
                )
            self._barren = []
        return batch

    def _check_limits(self, pages: int = 0) -> None:
        limits, recorder = self._limits, self.recorder
        if recorder.rows >= limits.rows:
            limit = counted(limits.rows, "row")
        elif max(recorder.progress.pages, pages) >= limits.pages and not recorder.recycles:
            limit = counted(limits.pages, "page")
        elif time.monotonic() > self.deadline:
            limit = f"{limits.seconds:g} s"
        else:
            return
        raise Halt("limit", f"The limit of {limit} was reached.")


def _contents(page: ListPage) -> int:
    return hash(repr([row.values for row in page.rows]))


def _is_cursor(one: str, other: str) -> bool:
    """Whether two addresses differ by more than a page number or an offset.

    >>> _is_cursor("/?page=9", "/?page=10"), _is_cursor("/?after=k9Xa", "/?after=Zq2m")
    (False, True)
    """
    return re.sub(r"\b\d{1,7}\b", "", one) != re.sub(r"\b\d{1,7}\b", "", other)
