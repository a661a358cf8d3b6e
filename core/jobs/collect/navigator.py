"""One move in a list at a time: open, press or scroll, and get the page that it leads to.

A move that fails is retried here. What comes back is a page of the list, though perhaps an empty
or a repeated one; anything else raises.
"""

import logging
from functools import partial
from urllib.parse import parse_qs, urlsplit

from msgspec.structs import replace

from core.errors import ErrorKind, PageError
from core.jobs.blockers import was_diverted
from core.jobs.collect.ending import Halt
from core.jobs.collect.list_page import Expectation, ListPage, read_list_page
from core.jobs.collect.page_checks import check_next_page, check_notices
from core.jobs.collect.plan import Plan
from core.jobs.collect.recorder import Recorder
from core.jobs.collect.scrolling import TO_THE_END
from core.jobs.collect.standstills import Standstills
from core.jobs.collect.strides import Stride, Strider
from core.jobs.collect.tab_ring import TabRing
from core.jobs.collect.traffic import Traffic
from core.jobs.collect.turning import Turn, Turner
from core.jobs.collect.unfold import Unfolder
from core.jobs.collect.wait import AT_MOST, BRIEFLY, USUALLY, Test, Waiter
from core.jobs.receipt import Press
from core.jobs.worker import Compute
from core.net.throttle import Throttle
from core.page.capture import Capture
from core.page.responses import ResponseReader
from core.structures.pager.locate import Pager, PagingState
from core.structures.signature import ListSignature

GRACE_AFTER_PRESS = 3.0  # seconds
GRACE_AFTER_SCROLL = 1.5
_FULL_PAGE = 10  # rows
log = logging.getLogger(__name__)


class LostPlace(Exception):
    """A move failed and cannot be made again from here, only from the last checkpoint."""

    def __init__(self, error: PageError) -> None:
        self.error = error


class Navigator:
    def __init__(
        self,
        tab: TabRing,
        plan: Plan,
        recorder: Recorder,
        throttle: Throttle,
        timeout: float,
        compute: Compute,
    ) -> None:
        responses = ResponseReader(tab)

        def read(capture: Capture, signature: ListSignature | None) -> ListPage:
            holder = self.recorder.page.holder if self.recorder.page else ""
            signature = signature or self.recorder.state.signature
            opened = self._unfolder.panels, self._unfolder.values
            expected = Expectation(signature, self.paging, holder, *opened)
            if plan.offers_data or plan.recipe.wants_data:
                capture = responses.attach(capture)
            return compute(read_list_page, capture, plan, expected)

        self._tab, self.recorder, self._throttle, self._timeout = tab, recorder, throttle, timeout
        self._unfolder = Unfolder(tab, plan, throttle, compute)
        self.traffic = Traffic(tab, plan.recipe.url)
        self._waiter = Waiter(tab, read, self.traffic, throttle, timeout)
        self.paging: PagingState = recorder.checkpoint.paging
        self.url = recorder.checkpoint.url  # the address to blame for a failure
        self.has_scrolled = True  # in the last move, as against pressing
        self.is_addressed = False  # the address of the page on show leads back to it
        self.may_go_back = True  # to the checkpoint, to make up for a batch that was skipped
        self.trusts_links = True  # until opening one has proved less than clicking it
        self.has_guessed = False  # the last link was opened, with nothing to show that that will do
        self._failed_request = ""
        self.turner = Turner(tab, self._waiter, self.traffic, throttle)
        self._strider = Strider(tab, self.traffic)
        self.standstills = Standstills()  # the walks of one run share theirs
        self._has_open_move = False  # a stride has made the next one already

    def open(self, url: str | None) -> ListPage:
        """Where a walk starts. With no address, that is the page on show."""
        self.has_scrolled, self.is_addressed, self._has_open_move = True, url is not None, False

        def look() -> ListPage:
            return self._wait(lambda page: bool(page.rows), lambda _: False, GRACE_AFTER_PRESS)

        def load() -> ListPage:
            self.turner.end_haste()
            if url:
                self._throttle.wait_for_turn(url)
                self._tab.open(url)
            page = look()
            # The first list seen is followed, and a lesser one may come before the page's own.
            is_evident = len(page.rows) >= _FULL_PAGE and page.paging.pagers and not page.busy
            if url and not is_evident and self._tab.has_work(AT_MOST):
                self._tab.settle(AT_MOST)
                page = look()
            if not page.rows and not page.blocker:
                self._check_requests(page, has_news=False, is_whole=False)
                check_notices(page, None)
            return page

        self.url, self._failed_request = url or self.url, ""
        return self._throttle.retry(url, load) if url else load()

    def press(
        self, pager: Pager, before: ListPage, has_news: Test, may_hurry: bool = False
    ) -> ListPage:
        self.url, self.has_scrolled = pager.href or before.url, False
        if before.url.startswith("file:") and pager.href.startswith("http"):
            raise Halt("failed", "The list continues on the web, and saved pages stay offline.")
        can_open = bool(pager.href) and not before.is_framed
        opens = can_open and self.trusts_links and self._is_plain_link(pager, before)
        self.has_guessed = opens and before.scripted and self.recorder.progress.pages <= 1
        page, is_retry = before, False

        def act() -> None:
            nonlocal page
            if opens or not is_retry:
                self._act(pager, before, opens)
            elif not has_news(page := self._waiter.look(USUALLY)):  # it may have retried by itself
                redrawn = (one for one in page.paging.pagers if one.signature == pager.signature)
                self._act(next(redrawn, pager), before, opens=False)

        def attempt() -> ListPage:
            nonlocal page, opens, is_retry
            is_settled = self.recorder.find_total() or (opens and self.traffic.is_served_whole)
            turn = Turn(before, pager, opens, has_news, 0 if is_settled else GRACE_AFTER_PRESS)
            make = self.turner.hurry if may_hurry and not is_retry else self.turner.take_time
            try:
                page = self._finish_wait(make(turn, act), has_news)
                self._check_page(page, before, has_news(page), turn.is_whole(page))
            except PageError as error:
                has_navigated = page is before or page.document != before.document
                opens |= can_open and has_navigated
                if not opens and (has_navigated or not page.rows):  # the control has gone
                    raise LostPlace(error) from error
                raise
            finally:
                is_retry = True
            return page

        page = self._throttle.retry(self.url, attempt)
        if doubt := self.turner.haste.take_doubt():
            self.recorder.warn(doubt)
        is_new = page.document != before.document
        seconds = self._tab.document_request().seconds if is_new else self.traffic.answer_time()
        self._throttle.note_answer(before.url, seconds)
        has_navigated = is_new and page.url == pager.href
        self.is_addressed = (opens or has_navigated) and page.url != before.url
        return page

    def scroll(
        self, before: ListPage, has_news: Test, is_forced: bool = False
    ) -> tuple[ListPage, bool]:
        """The page one step further, and whether there was room to move."""
        self.url, self.has_scrolled, has_pager = before.url, True, bool(before.paging.pagers)
        has_moved, is_retry = False, is_forced

        def attempt() -> ListPage:
            nonlocal has_moved, is_retry
            if self._has_open_move:
                has_moved, self._has_open_move = True, False
            elif is_retry:
                self.traffic.start_move()
                self._nudge(before)
            else:
                self.traffic.start_move()
                has_moved = any(
                    self._tab.scroll(s.handle, s.screens, s.sideways) for s in before.scrolls
                )
            is_retry = True
            is_known = self.recorder.find_total() or self.standstills.vouch_for(before)
            is_done = has_moved or has_pager or is_known
            grace = GRACE_AFTER_SCROLL * (not is_done)
            longest = USUALLY if has_pager or before.paging.is_last else AT_MOST
            page = self._wait(has_news, lambda _: True, grace, longest)
            self._check_page(page, before, has_news(page), is_whole=True)
            if has_news(page) or not is_done:
                self.standstills.note(before, has_news(page))
            return page

        page = self._throttle.retry(self.url, attempt)
        if has_news(page):
            self._throttle.note_answer(before.url, self.traffic.answer_time())
        return page, has_moved

    def stride(
        self, before: ListPage, pager: Pager | None, batch: int, most: int
    ) -> tuple[ListPage, Stride] | None:
        """Many moves like the last, if the list allows. An open move must be the next one made."""
        if (batches := min(self._strider.begin(before, batch), most)) < 1:
            return None
        if pager:

            def click(handle: int) -> None:
                self._act(replace(pager, handle=handle), before, opens=False)

            stride = self._strider.press(pager.handle, batches, click)
        else:
            take_turn = partial(self._throttle.wait_for_turn, before.url)
            stride = self._strider.scroll(before, batches, take_turn)
        if not (stride.sizes or stride.has_open_move):
            return None
        self._waiter.gave_up = False
        page = self._finish_wait(self._waiter.look(BRIEFLY), bool) if stride.sizes else before
        self._has_open_move = stride.has_open_move
        return page, stride

    def scroll_to_start(self, page: ListPage) -> ListPage:
        """A list that recycles its rows shows only those near the place that it is scrolled to."""
        if page.scripted and any(scroll.offset for scroll in page.scrolls):
            for scroll in page.scrolls:
                self._tab.scroll(scroll.handle, -TO_THE_END, scroll.sideways)
            return self._waiter.look(USUALLY)
        return page

    def look_again(self, has_news: Test) -> ListPage:
        """After a stop, perhaps in the middle of a move."""
        self._has_open_move = False
        return self._wait(has_news, lambda _: False, GRACE_AFTER_SCROLL)

    def _is_plain_link(self, pager: Pager, page: ListPage) -> bool:
        """Whether its address will do. A script may keep filters that the address lacks."""
        if not page.scripted or (self.is_addressed and self.recorder.progress.pages > 1):
            return True
        here, there = (parse_qs(urlsplit(url).query).keys() for url in (page.url, pager.href))
        return (
            self.is_addressed
            and pager.kind != "more"
            and here <= there
            and not self.traffic.feeds_list
        )

    def _act(self, pager: Pager, page: ListPage, opens: bool) -> None:
        if self._has_open_move:
            self._has_open_move = False
            return
        self.turner.wait_for_turn(page, pager.href * opens)
        self.traffic.start_move()
        label = "" if pager.kind in ("number", "box") else pager.label or "→"
        press = Press("opened" if opens else "typed" if pager.kind == "box" else "clicked", label)
        log.info("%s “%s” on %s", press.action.capitalize(), pager.label, page.url)
        self.recorder.note_press(press)
        if opens:
            self.turner.open(pager.href, page)
        elif pager.kind == "box":
            self._tab.submit(pager.handle, str(pager.number))
        else:
            self._tab.click(pager.handle)

    def _nudge(self, page: ListPage) -> None:
        """Away and back, since a list asks for more only as its end comes into view."""
        for screens in (-2, 2):
            for scroll in page.scrolls:
                self._tab.scroll(scroll.handle, screens, scroll.sideways)
            if screens < 0:
                self._tab.settle(0)

    def _wait(
        self, has_news: Test, is_whole: Test, grace: float, longest: float = AT_MOST
    ) -> ListPage:
        return self._finish_wait(self._waiter.until(has_news, is_whole, grace, longest), has_news)

    def _finish_wait(self, page: ListPage, has_news: Test) -> ListPage:
        self.recorder.note_unread(page)
        if self._waiter.gave_up:
            still_loading = f"was still loading after {self._timeout:g} s."
            if not has_news(page):
                raise LostPlace(PageError(f"The page {still_loading}", ErrorKind.NETWORK))
            self.recorder.note_gap(f"{page.url} {still_loading}")
        return self._unfolder.unfold(page, self._waiter.look_afresh, self.recorder.note_press)

    def _check_page(self, page: ListPage, before: ListPage, has_news: bool, is_whole: bool) -> None:
        is_new_blocker = not before.blocker or was_diverted(self.url, page.url)
        if page.blocker and is_new_blocker and not page.rows:
            raise page.blocker
        if has_news and (is_whole or not self.traffic.find_failure()):
            self.traffic.learn(self.recorder.find_new_rows(page, self.has_scrolled))
        self._check_requests(page, has_news, is_whole)
        if not (has_news and self.has_scrolled):
            check_next_page(page, before, self.url, self.paging.number, self.traffic.last_payload())

    def _check_requests(self, page: ListPage, has_news: bool, is_whole: bool) -> None:
        if not (failure := self.traffic.find_failure(surely=has_news and is_whole)):
            return
        request, error = failure
        is_stuck, self._failed_request = request.id == self._failed_request, request.id
        if not (has_news or is_stuck):
            raise error
        if self.may_go_back or not has_news:
            raise LostPlace(error)
        self.traffic.excuse(request)
        self.recorder.note_gap(f"A request for rows on {page.url} failed. {error}")
