"""Waiting for a list's next rows: for as long as they are on their way, and no longer."""

import logging
import time
from collections.abc import Callable

from core.jobs.collect.list_page import ListPage
from core.jobs.collect.sideways import reuse_sweep, sweep_sideways
from core.jobs.collect.traffic import Traffic
from core.net.throttle import Throttle
from core.page.capture import Capture
from core.page.tab import Tab
from core.structures.signature import ListSignature

# The longest timers that are waited for, in seconds. Each is tried only if the last fell short.
BRIEFLY, USUALLY, AT_MOST = 0.1, 2.5, 8.0
_POLL = 0.2
Test = Callable[[ListPage], bool]
log = logging.getLogger(__name__)


class Waiter:
    def __init__(
        self,
        tab: Tab,
        read: Callable[[Capture, ListSignature | None], ListPage],
        traffic: Traffic,
        throttle: Throttle,
        timeout: float,
    ) -> None:
        self._tab, self._read, self._traffic = tab, read, traffic
        self._throttle, self._timeout = throttle, timeout
        self._last: tuple[Capture, ListPage] | None = None
        self._always_busy = True  # some lists end in a spinner that never leaves
        self.gave_up = False  # the last wait ended while the page was still loading

    def look(self, patience: float) -> ListPage:
        self._tab.settle(patience)
        return self.look_now()

    def look_now(self) -> ListPage:
        capture = self._tab.capture()
        if self._last is None or self._last[0] != capture:
            page = self._read(capture, None)
            if page.across:
                known = self._last and reuse_sweep(self._last[1], page)
                page = known or sweep_sideways(self._tab, page, self._glance)
            self._last = capture, page
        return self._last[1]

    def _glance(self, signature: ListSignature | None) -> ListPage:
        self._tab.settle(BRIEFLY)
        return self._read(self._tab.capture(), signature)

    def look_afresh(self) -> ListPage:
        """The page may be as it was, but more is known of it."""
        self._last = None
        return self.look(BRIEFLY)

    def until(
        self, has_news: Test, looks_whole: Test, grace: float, longest: float = AT_MOST
    ) -> ListPage:
        """The page with new rows, or as it last was if none come.

        `grace` is for what cannot be seen coming, such as a socket's message or a slow poll.
        A page that has no such thing gets hardly any.
        """
        began, self.gave_up, traffic = time.monotonic(), False, self._traffic
        self._tab.settle(BRIEFLY)
        # With nothing to wait for, more patient looks would only capture the same page again.
        patience, *others = (
            sorted({BRIEFLY, USUALLY, longest}) if self._tab.has_work(longest) else [longest]
        )
        page, patiences = self.look_now(), iter(others)
        while True:
            is_new, is_whole = has_news(page) and not page.has_holes, looks_whole(page)
            is_awaited = traffic.is_waiting() and not (is_new and is_whole)
            if is_new and not is_awaited and (patience > BRIEFLY or (is_whole and not page.busy)):
                self._always_busy &= page.busy
                return page
            is_answered = traffic.find_failure() or (
                (p := traffic.last_payload(True)) and p.is_empty
            )
            if is_answered and not is_awaited and patience > BRIEFLY:
                return page
            if not (patience := next(patiences, 0)):
                is_coming = is_awaited or self._shows_loading(page)
                if grace > _POLL and (page.rows or page.notice) and self._tab.is_inert():
                    # Its last change may have come while it was being read.
                    grace, patience, page = _POLL, USUALLY, self.look_now()
                    continue
                limit = (
                    self._timeout if is_coming else grace if page.rows or page.notice else 2 * grace
                )
                if not page.scripted or time.monotonic() - began > limit:
                    self.gave_up = page.scripted and (
                        self._shows_loading(page) or traffic.is_waiting(True)
                    )
                    log.info(
                        "Waited %.1f s for %s",
                        time.monotonic() - began,
                        "a request" if is_awaited else "more rows",
                    )
                    return page
                self._throttle.sleep(min(_POLL, max(began + limit - time.monotonic(), 0)))
                patience = USUALLY
            page = self.look(patience)

    def _shows_loading(self, page: ListPage) -> bool:
        if page.rows:
            return page.has_holes or (page.busy and not self._always_busy)
        return page.busy and not page.blocker
