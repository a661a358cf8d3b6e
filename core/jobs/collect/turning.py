"""Getting to the page that a pager leads to as soon as is safe, and starting on those after."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import urlsplit

from core.jobs.collect.list_page import ListPage
from core.jobs.collect.tab_ring import TabRing
from core.jobs.collect.traffic import Traffic
from core.jobs.collect.wait import Test, Waiter
from core.jobs.haste import Approach, Haste
from core.net.throttle import Throttle
from core.net.urls import continue_series
from core.page.network import DataRequest
from core.page.tab import LONG_TIMER
from core.structures.pager.locate import Pager
from core.table.table import Row


class Turn(NamedTuple):
    before: ListPage
    pager: Pager
    opens: bool  # the pager's address, in place of a click
    has_news: Test
    grace: float

    def is_whole(self, page: ListPage) -> bool:
        """A page that is shorter than the last, or has lost its pager, may be half drawn."""
        has_paging = bool(page.paging.pagers) or page.paging.is_last
        return has_paging and len(page.rows) >= len(self.before.rows)

    def read_rows(self, page: ListPage) -> list[Row]:
        """None while the last page is still on show, or it would pass for this one half drawn."""
        return [row.values for row in page.rows] if self.has_news(page) else []

    def is_ready(self, page: ListPage) -> bool:
        return self.has_news(page) and self.is_whole(page) and not (page.has_holes or page.busy)


class Turner:
    def __init__(self, tab: TabRing, waiter: Waiter, traffic: Traffic, throttle: Throttle) -> None:
        self._tab, self._waiter, self._traffic, self._throttle = tab, waiter, traffic, throttle
        self.haste = Haste()
        self.reach = 0  # the pages that may be asked for beyond the one that is turned to
        self._is_series = False  # the last link had the address that those before it foretold
        self._answer_time = 0.0  # of the last document or request for rows, in seconds
        self._prefetching_pays = True

    def hurry(self, turn: Turn, press: Callable[[], object]) -> ListPage:
        def go() -> None:
            self._waiter.gave_up = False
            foretold = None if turn.opens else self._traffic.foretell()
            press()
            if foretold:
                self._prefetch_after(*foretold)
            following = continue_series(turn.before.url, turn.pager.href)
            if turn.opens and self.haste.is_proven and not self._tab.has_ahead(following):
                self._load_if_linked(following)

        look, wait = partial(self._look, turn), partial(self._wait, turn)
        ignored = () if turn.opens else (LONG_TIMER,)  # rows that a click has brought end the wait
        way = Approach(go, look, wait, turn.read_rows, turn.is_ready, ignored)
        return self.haste.read(self._tab, way)

    def take_time(self, turn: Turn, press: Callable[[], object]) -> ListPage:
        if not self.haste.is_proven:  # or a long list would ask for all its pictures at once
            self.end_haste()
        self._forget_ahead()
        press()
        return self._wait(turn)

    def end_haste(self) -> None:
        self._tab.skip_pictures(False)
        self._forget_ahead()

    def wait_for_turn(self, page: ListPage, address: str) -> None:
        """To open that address, or else to click. What was loaded ahead has had its turn."""
        foretold = None if address else self._traffic.foretell()
        is_prefetched = foretold and self._tab.has_prefetched(foretold[1])
        if not (is_prefetched or self._tab.has_ahead(address)):
            self._forget_ahead()
            self._throttle.wait_for_turn(page.url)

    def open(self, url: str, before: ListPage) -> None:
        await_document = self._tab.request(url, before.url if before.url.startswith("http") else "")
        if self._is_series and self.haste.is_proven and self.reach > 1:
            self._load_series(before.url, url, self._tab.has_ahead, self._tab.load_ahead)
        await_document()
        self._answer_time = self._tab.document_request().seconds

    def _look(self, turn: Turn) -> ListPage:
        page = self._waiter.look_now()
        for onward in page.paging.pagers[:1]:
            if turn.opens and onward.signature == turn.pager.signature and turn.is_ready(page):
                is_foretold = onward.href == continue_series(turn.before.url, turn.pager.href)
                self._is_series = self._load_if_linked(onward.href) and is_foretold
        return page

    def _wait(self, turn: Turn) -> ListPage:
        if turn.opens:
            self._tab.settle()
            self._tab.sweep()
        return self._waiter.until(turn.has_news, turn.is_whole, turn.grace)

    def _load_if_linked(self, url: str) -> bool:
        """Only if the host's turn has come: waiting for it would hold up the page on show."""
        if not (url and self.reach and (referrer := self._tab.find_referrer(url))):
            return False
        if not self._tab.has_ahead(url) and not self._throttle.take_turn(url):
            self._tab.forget_ahead()
            self._tab.load_ahead(url, referrer)
        return True

    def _prefetch_after(self, last: DataRequest, asked: str) -> None:
        """The page may leave an answer unused, as where each request has a header of its own."""
        self._prefetching_pays &= not self._tab.has_prefetched(last.url)
        self._answer_time, tab = last.seconds, self._tab
        is_own_site = urlsplit(asked)[:2] == urlsplit(tab.document_request().url)[:2]

        def prefetch(url: str, _referrer: str) -> None:
            tab.prefetch(url, last)

        if self._prefetching_pays and is_own_site:
            self._load_series(last.url, asked, tab.has_prefetched, prefetch)

    def _load_series(
        self, before: str, url: str, has: Callable[[str], bool], load: Callable[[str, str], None]
    ) -> None:
        """No page links to these yet, so only if the answers, and not the pace, are slow."""
        for _ in range(self.reach):
            before, url = url, continue_series(before, url)
            if not url:
                return
            if not has(url):
                if (wait := self._throttle.take_turn(url)) > self._answer_time / 2:
                    return
                if wait:
                    self._throttle.wait_for_turn(url)
                load(url, before)

    def _forget_ahead(self) -> None:
        self._tab.forget_ahead()
        self._tab.forget_prefetched()
        self._is_series = False
