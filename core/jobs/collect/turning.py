"""Getting to the page that a pager leads to as soon as is safe, and starting on the one after."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from core.jobs.collect.list_page import ListPage
from core.jobs.collect.wait import Test, Waiter
from core.jobs.haste import Approach, Haste
from core.net.throttle import Throttle
from core.net.urls import continue_series
from core.page.tab import LONG_TIMER, Tab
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
    def __init__(self, tab: Tab, waiter: Waiter, throttle: Throttle) -> None:
        self._tab, self._waiter, self._throttle = tab, waiter, throttle
        self.haste = Haste()
        self.may_look_ahead = False
        self._preloaded = ""

    def hurry(self, turn: Turn, press: Callable[[], object]) -> ListPage:
        def go() -> None:
            self._waiter.gave_up = False
            press()
            self._guess_ahead(turn)

        look, wait = partial(self._look, turn), partial(self._wait, turn)
        ignored = () if turn.opens else (LONG_TIMER,)  # rows that a click has brought end the wait
        way = Approach(go, look, wait, turn.read_rows, turn.is_ready, ignored)
        return self.haste.read(self._tab, way)

    def take_time(self, turn: Turn, press: Callable[[], object]) -> ListPage:
        if not self.haste.is_proven:  # or a long list would ask for all its pictures at once
            self.end_haste()
        self._preloaded = ""
        press()
        return self._wait(turn)

    def end_haste(self) -> None:
        self._tab.skip_pictures(False)
        self._preloaded = ""

    def wait_for_turn(self, page: ListPage, address: str) -> None:
        """To open that address, or else to click. What was loaded ahead has had its turn."""
        if not address or address != self._preloaded:
            self._throttle.wait_for_turn(page.url)
        self._preloaded = ""

    def _look(self, turn: Turn) -> ListPage:
        page = self._waiter.look_now()
        for onward in page.paging.pagers[:1]:
            if turn.opens and onward.signature == turn.pager.signature and turn.is_ready(page):
                self._preload(onward.href)
        return page

    def _wait(self, turn: Turn) -> ListPage:
        if turn.opens:
            self._tab.settle()
            self._tab.sweep()
        return self._waiter.until(turn.has_news, turn.is_whole, turn.grace)

    def _guess_ahead(self, turn: Turn) -> None:
        """Before the page has been read. The tab opens no address that the page does not offer."""
        if turn.opens and self.haste.is_proven:
            self._preload(continue_series(turn.before.url, turn.pager.href))

    def _preload(self, url: str) -> None:
        """Only if the host's turn has come: waiting for it would hold up the page on show."""
        is_wanted = url and self.may_look_ahead and not self._preloaded
        if is_wanted and self._tab.preload(url, lambda: not self._throttle.take_turn(url)):
            self._preloaded = url
