"""A browser without a window: Qt keeps the main thread and the job runs beside it."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from threading import Event
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, QObject, Qt
from PySide6.QtWebEngineCore import QWebEngineProfile
from PySide6.QtWebEngineWidgets import QWebEngineView

from core.net.cookies import Cookie
from core.page.passwords import trying_alone
from core.page.tab import Browser, TabOptions
from gui.browser.dispatch import Dispatcher
from gui.browser.engine import on_interrupt, start_application
from gui.browser.logins import add_cookies, borrow_profile, read_cookies
from gui.browser.page import GuardedPage
from gui.browser.profile import is_sealed, open_profile, profile_for
from gui.browser.tab import WebTab

T = TypeVar("T")
PEEPHOLE = 32  # pixels of the view; the page is laid out at full size, but only these are painted


def dispose(*objects: QObject) -> None:
    """Delete Qt objects now and in this order, which QtWebEngine cares about."""
    for thing in objects:
        thing.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class HeadlessBrowser:
    """Create and close it on Qt's thread; use its tabs from any other."""

    def __init__(self, profile: QWebEngineProfile | None = None) -> None:
        self.stopping = Event()
        self.dispatcher = Dispatcher()
        self.profile = profile or open_profile(None)

    @contextmanager
    def tab(self, options: TabOptions) -> Iterator[WebTab]:
        tab = _RenewingTab(self, options)
        try:
            yield tab
        finally:
            self.dispatcher.call(tab.close)

    def list_cookies(self) -> list[Cookie]:
        with self.tab(TabOptions()) as tab:
            return read_cookies(tab)

    def close(self) -> None:
        dispose(self.profile)


class _RenewingTab(WebTab):
    """It gets a fresh page after its renderer's death, and to change profile."""

    def __init__(self, browser: HeadlessBrowser, options: TabOptions) -> None:
        self._browser, self.options = browser, options
        browser.dispatcher.call(lambda: self._create(browser.profile))

    def open(self, url: str, referrer: str = "") -> None:
        with trying_alone(url):
            super().open(url, referrer)

    def request(self, url: str, referrer: str = "") -> Callable[[], None]:
        skips_pictures = self._skips_pictures
        self._browser.dispatcher.call(lambda: self._renew(url))
        self.skip_pictures(skips_pictures)
        return super().request(url, referrer)

    def close(self) -> None:
        self.connection.close()
        dispose(self.connection.page, self._view)

    def _renew(self, url: str) -> None:
        profile = profile_for(url, self._browser.profile, self.options.online)
        if self.connection.death or is_sealed(profile) != self.connection.page.is_sealed:
            self.close()
            self._create(profile)

    def _create(self, profile: QWebEngineProfile) -> None:
        # Only a shown view has a size, runs animation frames and leaves timers unthrottled.
        self._view = QWebEngineView()
        self._view.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        page = GuardedPage(profile, self._view, self.options.online)
        page.restrict(self.options.permits)
        self._view.setPage(page)
        self._view.resize(PEEPHOLE, PEEPHOLE)
        self._view.show()
        super().__init__(page, self.options, self._browser.stopping)
        size = {"width": self.options.width, "height": self.options.height}
        self.connection.keep(
            "Emulation.setDeviceMetricsOverride",
            **size,
            screenWidth=size["width"],
            screenHeight=size["height"],
            deviceScaleFactor=0,
            mobile=False,
            dontSetVisibleSize=True,
        )


def run_beside_qt(job: Callable[[], T]) -> T:
    """Run blocking code in a thread while this one, Qt's, handles events."""
    loop = QEventLoop()
    dispatcher = Dispatcher(loop)
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(job)
        outcome.add_done_callback(lambda _: dispatcher.post(loop.quit))
        loop.exec()
    return outcome.result()


def run_headless(job: Callable[[Browser], T], profile: bool = False, network: bool = True) -> T:
    app = start_application(screen=False, network=network)
    with ExitStack() as stack:
        borrowed, cookies = stack.enter_context(borrow_profile()) if profile else (None, [])
        browser = HeadlessBrowser(borrowed)

        def run() -> T:
            if cookies:
                with browser.tab(TabOptions()) as tab:
                    add_cookies(tab, cookies)
            return job(browser)

        on_interrupt(app, browser.stopping.set)
        try:
            return run_beside_qt(run)
        finally:
            browser.close()
