"""Several tabs that stand for one, so that a list's next pages load while this one is read."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from core.page.tab import Tab


class TabRing:
    """As a `Tab`, it is the one in front. Going to an address brings the one that has it there."""

    def __init__(self, home: Tab, open_tab: Callable[[], AbstractContextManager[Tab]]) -> None:
        self._home = self._front = home
        self._open_tab, self._opened = open_tab, ExitStack()
        self._ahead: dict[str, tuple[Tab, Callable[[], None]]] = {}  # by address, in their order
        self._idle: list[Tab] = []
        self._skips_pictures, self._url = False, ""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._front, name)

    def has_ahead(self, url: str) -> bool:
        return url in self._ahead

    def load_ahead(self, url: str, referrer: str) -> None:
        tab = self._idle.pop() if self._idle else self._opened.enter_context(self._open_tab())
        tab.skip_pictures(self._skips_pictures)
        self._ahead[url] = tab, tab.request(url, referrer)

    def forget_ahead(self) -> None:
        self._idle += [tab for tab, _ in self._ahead.values()]
        self._ahead = {}

    def open(self, url: str, referrer: str = "") -> None:
        """A list starts in the first tab."""
        self.forget_ahead()
        self._bring_to_front(self._home)
        self._home.open(url, referrer)

    def request(self, url: str, referrer: str = "") -> Callable[[], None]:
        self._url = url
        if url not in self._ahead:
            self.forget_ahead()
            return self._front.request(url, referrer)
        tab, await_document = self._ahead.pop(url)
        self._bring_to_front(tab)
        return await_document

    def skip_pictures(self, skip: bool) -> None:
        self._skips_pictures = skip
        self._front.skip_pictures(skip)

    def bring_home(self) -> None:
        """Have the first tab, which a user may be watching, go to the page in front."""
        if self._front is not self._home:
            self._home.skip_pictures(False)
            self._home.request(self._url)

    def close(self) -> None:
        """All but the first tab, after which the ring can be used again."""
        self._front, self._ahead, self._idle = self._home, {}, []
        self._home.forget_prefetched()
        self._opened.close()

    def _bring_to_front(self, tab: Tab) -> None:
        self._idle = [one for one in (*self._idle, self._front) if one is not tab]
        self._front = tab
        tab.skip_pictures(self._skips_pictures)
