"""Sharing the window's logins with commands, and forgetting them."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QDateTime, QObject, QTimer, QUrl, Signal
from PySide6.QtNetwork import QNetworkCookie
from PySide6.QtWebEngineCore import QWebEngineProfile

from core.errors import PagelensError
from core.net.cookies import Cookie, load_cookies, profile_folder, save_cookies
from gui.browser.profile import open_profile
from gui.browser.tab import WebTab

_SITE_STORAGE = ("Local Storage", "IndexedDB")  # where applications keep their tokens
_DAY = 86_400
_COPY = "borrowed-"
_SAVE_DELAY = 200  # milliseconds; cookies come in bursts


class LoginKeeper(QObject):
    """Keeps the copy of a profile's cookies that commands read."""

    failed = Signal(str)

    def __init__(self, profile: QWebEngineProfile) -> None:
        super().__init__(profile)
        self._profile = profile
        self._folder = Path(profile.persistentStoragePath())
        self._cookies: dict[tuple[str, str, str], Cookie] = {}
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_DELAY)
        self._saving.timeout.connect(self.save)
        if not profile.isOffTheRecord():
            with suppress(PagelensError):  # a damaged copy is replaced by the next login
                self._cookies = {_key(cookie): cookie for cookie in load_cookies(self._folder)}
        profile.cookieStore().cookieAdded.connect(self._add)
        profile.cookieStore().cookieRemoved.connect(self._remove)

    @property
    def cookies(self) -> list[Cookie]:
        return list(self._cookies.values())

    def save(self) -> None:
        self._saving.stop()
        try:
            if not self._profile.isOffTheRecord():
                save_cookies(self._folder, self.cookies)
        except PagelensError as error:
            self.failed.emit(str(error))

    def forget(self) -> None:
        self._profile.cookieStore().deleteAllCookies()
        self._profile.clearHttpCache()
        self._profile.clearAllVisitedLinks()
        if not self._profile.isOffTheRecord():
            _remove_copies(self._folder, older_than=0)
        self._cookies.clear()
        self.save()

    def _add(self, cookie: QNetworkCookie) -> None:
        plain = _plain(cookie)
        self._cookies[_key(plain)] = plain
        self._save_soon()

    def _remove(self, cookie: QNetworkCookie) -> None:
        self._cookies.pop(_key(_plain(cookie)), None)
        self._save_soon()

    def _save_soon(self) -> None:
        if not self._saving.isActive():
            self._saving.start()


def forget_site_storage(tab: WebTab) -> None:
    """Qt has no call for local storage and databases. To Chromium, no real origin means all."""
    with tab.step() as deadline:
        tab.connection.call("Storage.clearDataForOrigin", deadline, origin="*", storageTypes="all")


@contextmanager
def borrow_profile() -> Iterator[QWebEngineProfile]:
    """A profile with a copy of the window's logins. What sites then store in it is thrown away."""
    folder = profile_folder()
    cookies = load_cookies(folder)
    _remove_copies(folder, older_than=_DAY)
    with TemporaryDirectory(prefix=_COPY, dir=folder, ignore_cleanup_errors=True) as copy:
        for name in _SITE_STORAGE:
            # An open window may be replacing files; the databases recover from what is there.
            with suppress(OSError):
                shutil.copytree(folder / name, Path(copy, name))
        profile = open_profile(Path(copy), lasting=False)
        _give_cookies(profile, cookies)
        yield profile


def _remove_copies(folder: Path, older_than: float) -> None:
    """A command that is killed leaves its copy, and Chromium may write into one as it exits."""
    for copy in folder.glob(f"{_COPY}*"):
        with suppress(OSError):
            if time.time() - copy.stat().st_mtime >= older_than:
                shutil.rmtree(copy)


def _give_cookies(profile: QWebEngineProfile, cookies: list[Cookie]) -> None:
    for cookie in cookies:
        live = QNetworkCookie(cookie.name.encode("latin-1"), cookie.value.encode("latin-1"))
        if cookie.domain.startswith("."):  # without a domain it goes to its own host alone
            live.setDomain(cookie.domain)
        live.setPath(cookie.path)
        live.setSecure(cookie.secure)
        live.setHttpOnly(cookie.http_only)
        live.setSameSitePolicy(QNetworkCookie.SameSite[cookie.same_site])
        scheme = "https" if cookie.secure else "http"
        origin = QUrl(f"{scheme}://{cookie.domain.lstrip('.')}{cookie.path}")
        profile.cookieStore().setCookie(live, origin)


def _plain(cookie: QNetworkCookie) -> Cookie:
    expiry: QDateTime = cookie.expirationDate()
    return Cookie(
        name=bytes(cookie.name().data()).decode("latin-1"),
        value=bytes(cookie.value().data()).decode("latin-1"),
        domain=cookie.domain(),
        path=cookie.path(),
        secure=cookie.isSecure(),
        http_only=cookie.isHttpOnly(),
        same_site=cookie.sameSitePolicy().name,
        expires=None if cookie.isSessionCookie() else expiry.toSecsSinceEpoch(),
    )


def _key(cookie: Cookie) -> tuple[str, str, str]:
    return cookie.domain, cookie.path, cookie.name
