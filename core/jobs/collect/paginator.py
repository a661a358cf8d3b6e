"""Going through a list in a tab: from its first page, by scrolls and presses, to its end."""

import logging
import math
import time
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from core.errors import BLOCKERS, Crashed, ErrorKind, PageError
from core.jobs.blockers import was_diverted
from core.jobs.collect.barren import FEW, BarrenStretch
from core.jobs.collect.ending import Halt, judge_end
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.navigator import LostPlace, Navigator
from core.jobs.collect.page_checks import is_plainly_empty
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.recorder import Batch, Recorder
from core.jobs.collect.rewind import rewind
from core.jobs.collect.tab_ring import TabRing
from core.jobs.store import JobStore
from core.jobs.worker import Compute
from core.net.retry import is_transient
from core.net.throttle import Throttle
from core.structures.pager.locate import Pager, PagingState
from core.structures.signature import DetectedList
from core.wording import counted

_PAGERS_TRIED = 3
_MOST_AHEAD = 2  # pages, which makes three documents at once
_RESTARTS = 2  # from the checkpoint, without getting further
_NOTHING_NEW = "The pager brought nothing new, but the page does not show itself to be the last."
log = logging.getLogger(__name__)


class Paginator:
    """`begin` and `step` raise Halt at the end, and PageError if the list cannot be followed."""

    def __init__(
        self,
        tab: TabRing,
        store: JobStore,
        plan: Plan,
        limits: Limits,
        throttle: Throttle,
        compute: Compute,
    ) -> None:
        self._store, self._recipe = store, plan.recipe
        self._limits, self._throttle = limits, throttle
        recorder = Recorder(store, plan.recipe.url, limits.rows)
        self.navigator = Navigator(tab, plan, recorder, throttle, limits.timeout, compute)
        self.deadline = math.inf
        self._page: ListPage | None = None  # on show; it may have no rows
        self._scrolling_pays: bool | None = None
        self._barren = BarrenStretch()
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
            has_crashed = isinstance(error, Crashed)
            if not (navigator.may_go_back and (may_pass or is_wrong_guess or has_crashed)):
                raise error from None
        if has_crashed:
            navigator.has_guessed = False
        elif is_wrong_guess:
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
        self._page, self._barren = None, BarrenStretch()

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
                page = rewind(self.navigator, page, self._check_limits)
            else:
                self.recorder.state.starts_midway = True
        if not checkpoint.last_row:
            self.navigator.paging = PagingState(page.paging.number or 1)
        return self.navigator.scroll_to_start(page)

    def _move_on(self) -> None:
        assert self._page
        if self.recorder.is_cut_short:
            self._check_limits()
        if self._recipe.collect.paging == "none":
            raise judge_end(self.recorder, self._page.paging, None, is_asked=True)
        if self._stride() or (self._page.rows and self._scroll()):
            return
        pagers = self._page.paging.pagers[:_PAGERS_TRIED]
        if any(self._turn(pager) for pager in pagers):
            return
        # Pressing twice is safe only where rows are added.
        again = [pager for pager in self._page.paging.pagers[:1] if pager.kind == "more"]
        if again and not self.recorder.find_total() and self._turn(again[0]):
            return
        raise self._end(_NOTHING_NEW if self._page.paging.pagers else "")

    def _stride(self) -> bool:
        """Let a list that only grows do so many times. False if an ordinary move must follow."""
        before, recorder, navigator = self._page, self.recorder, self.navigator
        if not (before and (batch := recorder.growth)):
            return False
        pager = next(iter(before.paging.pagers), None)
        is_pressed = pager and pager.signature == navigator.paging.signature
        if not (is_pressed and not self._scrolling_pays if pager else navigator.has_scrolled):
            return False
        self._check_limits()
        pages = self._limits.pages - recorder.progress.pages
        most = min(pages, (self._limits.rows - recorder.rows) // batch) - 1
        if not (made := navigator.stride(before, pager, batch, most)):
            return False
        page, (sizes, has_open_move) = made
        if has_open_move:  # as it was before that move
            shown = page.rows[: len(before.rows) + sum(sizes)]
            page = replace(page, rows=shown, paging=before.paging)
        if (last := self._enter(page, sizes=sizes)) in (Batch.REPEATS, Batch.FIRST_PAGE):
            self._barren.add_scroll(last, is_delivery=True)
        return last == Batch.ROWS and not has_open_move

    def _scroll(self) -> bool:
        """Scroll until rows come or the end is reached. Beside a pager, only if that ever pays."""
        assert self._page
        is_paged = self._page.paging.pagers or self.navigator.paging.number > 1
        if not self._page.scripted or (is_paged and self._scrolling_pays is False):
            return False
        has_moved, nudges = True, 0
        while has_moved or (nudges < FEW and self._is_promised_more()):
            before, nudges = self._page, nudges + (not has_moved)
            page, has_moved = self.navigator.scroll(before, self._has_news, is_forced=not has_moved)
            if page.contents != before.contents:
                self._scrolling_pays = True
            if self._has_news(page) or time.monotonic() > self.deadline:
                self._check_limits()
            if (batch := self._enter(page)) == Batch.ROWS:
                if not self.recorder.recycles:
                    self._throttle.wait_for_turn(page.url)
                return True
            if batch != Batch.NOTHING:
                payload = self.navigator.traffic.last_payload(of_this_move=True)
                self._barren.add_scroll(batch, bool(payload) or not self.recorder.recycles)
                self._halt_if_barren()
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
        number = pager.number or state.number + (pager.kind != "more")
        navigator.paging = PagingState(number, pager.signature)
        may_hurry = not (self._scrolling_pays or before.across or self._barren)
        navigator.turner.reach = self._count_pages_ahead(before)
        page = navigator.press(pager, before, self._has_news, may_hurry)
        if navigator.is_addressed and not (self._barren or self._has_news(page)):
            if navigator.has_guessed:
                raise PageError("The next page repeated the last one.", ErrorKind.ERROR_PAGE)
            page = navigator.press(pager, before, self._has_news)  # an empty page may be a slip
        navigator.has_guessed = False
        page = navigator.scroll_to_start(page) if self.recorder.recycles else page
        batch = self._enter(page, may_be_checkpoint=navigator.is_addressed)
        if (last := before.paging.number) and (skipped := page.paging.number - last - 1) > 0:
            self.recorder.note_gap(f"The pager skipped {counted(skipped, 'page')} after {last}.")
        if batch == Batch.ROWS:
            return True
        payload = navigator.traffic.last_payload(of_this_move=True)
        has_moved = page.document != before.document or page.paging.number != before.paging.number
        if not (has_moved or payload or batch != Batch.NOTHING or (before.rows and not page.rows)):
            navigator.paging = state
            return False
        if not (page.rows or is_plainly_empty(page, before, payload)):
            self.recorder.note_gap(f"No rows could be read on {page.url}")
        self._barren.add_page(batch, pager, page, payload)
        if payload and payload.has_more is False:
            raise self._end()
        self._halt_if_barren()
        return True

    def _count_pages_ahead(self, page: ListPage) -> int:
        """How many beyond the next may be asked for: none past a limit, or past the known end."""
        recorder, paging = self.recorder, page.paging
        totals = [one.total for one in recorder.state.totals if one.sure]
        rows = min(self._limits.rows, max(totals, default=self._limits.rows)) - recorder.rows
        left = [self._limits.pages - recorder.progress.pages, -(-rows // max(len(page.rows), 1))]
        left += [paging.last_number - paging.number] * (paging.last_number > paging.number > 0)
        most = 1 if self._recipe.collect.details else _MOST_AHEAD  # those have the other documents
        return max(min(most, min(left) - 1), 0)

    def _halt_if_barren(self) -> None:
        if self._barren.is_over:
            raise self._end()

    def _halt_if_past_end(self, error: PageError) -> None:
        """Some sites answer with an error for the page after their last."""
        last, recorder = self.recorder.page, self.recorder
        if not (error.is_absence and last) or last.paging.later_pages:
            return
        if recorder.find_total() or (recorder.ends_short and not recorder.receipt().is_short):
            self._page = last
            raise self._end()

    def _end(self, dead_end: str = "") -> Halt:
        assert self._page
        traffic, was_scrolled = self.navigator.traffic, self.navigator.has_scrolled
        dead_end = self._barren.end_list(self.recorder, self._page, was_scrolled) or dead_end
        if traffic.was_cancelled():
            dead_end = "The page gave up on its request for more rows."
        elif traffic.has_unshown_rows():
            self.recorder.note_gap("The site sent more rows than the page has shown.")
        return judge_end(self.recorder, self._page.paging, traffic.last_payload(), dead_end)

    def _has_news(self, page: ListPage) -> bool:
        return bool(self.recorder.find_new_rows(page, self.navigator.has_scrolled))

    def _enter(
        self, page: ListPage, may_be_checkpoint: bool = False, sizes: Sequence[int] = ()
    ) -> Batch:
        navigator, recorder, self._page = self.navigator, self.recorder, page
        if not page.rows:
            return Batch.NOTHING
        paging = navigator.paging if may_be_checkpoint and not self._barren else None
        batch = recorder.enter(page, navigator.has_scrolled, paging, sizes)
        if payload := navigator.traffic.last_payload():
            recorder.note_totals(payload.find_totals(recorder.rows))
        if batch == Batch.ROWS:
            log.debug("%s so far", counted(recorder.rows, "row"))
            self._barren.end_with_rows(recorder, page)
        return batch

    def _check_limits(self) -> None:
        limits, recorder = self._limits, self.recorder
        if recorder.rows >= limits.rows:
            limit = counted(limits.rows, "row")
        elif recorder.progress.pages >= limits.pages and not recorder.recycles:
            limit = counted(limits.pages, "page")
        elif time.monotonic() > self.deadline:
            limit = f"{limits.seconds:g} s"
        else:
            return
        raise Halt("limit", f"The limit of {limit} was reached.")
