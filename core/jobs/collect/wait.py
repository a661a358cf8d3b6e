"""Waiting for a list's next rows: for as long as they are on their way, and no longer."""

import time
from collections.abc import Callable

from core.jobs.collect.list_page import ListPage
from core.net.throttle import Throttle
from core.page.capture import Capture
from core.page.tab import Tab

# The longest timers that are waited for, in seconds. Each is tried only if the last fell short.
BRIEFLY, USUALLY, AT_MOST = 0.1, 2.5, 8.0
_POLL = 0.2


class Watch:
    def __init__(
        self, tab: Tab, survey: Callable[[Capture], ListPage], pace: Throttle, timeout: float
    ) -> None:
        self._tab, self._survey, self._pace, self._timeout = tab, survey, pace, timeout
        self._last: tuple[Capture, ListPage] | None = None
        self._has_had_rows = False
        self._always_busy = True  # some lists end in a spinner that never leaves
        self.gave_up = False  # the last wait ended while the page was still loading

    def look(self, patience: float) -> ListPage:
        self._tab.settle(patience)
        capture = self._tab.capture()
        if self._last is None or self._last[0] != capture:
            self._last = capture, self._survey(capture)
        return self._last[1]

    def until(
        self,
        has_news: Callable[[ListPage], bool],
        looks_whole: Callable[[ListPage], bool],
        grace: float,
        longest: float = AT_MOST,
    ) -> ListPage:
        """The view with new rows, or the last one if none come.

        `grace` is for what cannot be seen coming, such as a socket's message or a slow poll.
        """
        began, self.gave_up = time.monotonic(), False
        view = self.look(BRIEFLY)
        if has_news(view) and looks_whole(view) and not (view.busy or view.has_holes):
            return self._accepted(view)
        for patience in sorted({USUALLY, longest}):
            if has_news(view := self.look(patience)) and not view.has_holes:
                return self._accepted(view)
        while view.scripted:
            is_coming = self._is_coming(view)
            if time.monotonic() - began > (self._timeout if is_coming else grace):
                self.gave_up = is_coming
                break
            self._pace.sleep(_POLL)
            if has_news(view := self.look(USUALLY)) and not view.has_holes:
                return self._accepted(view)
        return view

    def _is_coming(self, view: ListPage) -> bool:
        if view.rows:
            return view.has_holes or (view.busy and not self._always_busy)
        return not view.blocker and (view.busy or self._has_had_rows)

    def _accepted(self, view: ListPage) -> ListPage:
        self._has_had_rows = True
        self._always_busy &= view.busy
        return view
