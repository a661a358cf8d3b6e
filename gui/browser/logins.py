"""Sharing the window's logins with commands, and forgetting them."""

import json
import shutil
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from PySide6.QtCore import QDateTime, QObject, QTimer, QUrl, Signal
from PySide6.QtNetwork import QNetworkCookie
from PySide6.QtWebEngineCore import QWebEngineProfile

from core.errors import PagelensError
from core.net.cookies import Cookie, load_cookies, profile_folder, save_cookies
from gui.browser.connection import Connection
from gui.browser.devtools import Json, ProtocolError
from gui.browser.profile import open_profile
from gui.browser.tab import WebTab

_SITE_STORAGE = ("Local Storage", "IndexedDB")  # where applications keep their tokens
_PAIR = ("name", "value")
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
        self._cookies: dict[object, Cookie] = {}
        self._saving = QTimer(self, singleShot=True, interval=_SAVE_DELAY)
        self._saving.timeout.connect(self.save)
        self._saving.timeout.connect(self._ask_for_details)
        if not profile.isOffTheRecord():
            with suppress(PagelensError):  # a damaged copy is replaced by the next login
                self._cookies = {cookie.key: cookie for cookie in load_cookies(self._folder)}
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
        known = self._cookies.get(plain.key, plain)
        self._cookies[plain.key] = replace(plain, same_site=known.same_site)
        self._save_soon()

    def _remove(self, cookie: QNetworkCookie) -> None:
        """From every partition, since Qt does not say which. The others' come back with details."""
        gone = _plain(cookie).key[:3]
        self._cookies = {key: one for key, one in self._cookies.items() if one.key[:3] != gone}
        self._save_soon()

    def _ask_for_details(self) -> None:
        """Qt tells neither SameSite nor partitions. Any page's DevTools connection does."""
        connection = Connection.find_any(self._profile)
        if connection and not self._profile.isOffTheRecord():
            connection.send("Network.getAllCookies").add_done_callback(self._take_details)

    def _take_details(self, reply: Future[str]) -> None:
        if reply.exception() or self._saving.isActive():  # the tab has closed, or this is stale
            return
        listed = [_from_protocol(one) for one in json.loads(reply.result())["cookies"]]
        before = dict(self._cookies)
        for cookie in listed:  # Qt has told of a partitioned one as if it were not
            self._cookies.pop(replace(cookie, partition="", is_embedded=False).key, None)
        for cookie in listed:
            known = before.get(cookie.key, cookie)
            is_garbled = not (cookie.partition or known.value.isascii())  # unless it is UTF-8
            self._cookies[cookie.key] = replace(cookie, value=known.value) if is_garbled else cookie
        if self._cookies != before:
            self.save()

    def _save_soon(self) -> None:
        if not self._saving.isActive():
            self._saving.start()


def forget_site_storage(tab: WebTab) -> None:
    """Qt has no call for local storage and databases. To Chromium, no real origin means all."""
    with tab.step() as deadline:
        tab.connection.call("Storage.clearDataForOrigin", deadline, origin="*", storageTypes="all")


@contextmanager
def borrow_profile() -> Iterator[tuple[QWebEngineProfile, list[Cookie]]]:
    """A profile with a copy of the window's logins, and the cookies that only a tab can add to it.

    What sites then store in it is thrown away.
    """
    folder = profile_folder()
    cookies = load_cookies(folder)
    _remove_copies(folder, older_than=_DAY)
    with TemporaryDirectory(prefix=_COPY, dir=folder, ignore_cleanup_errors=True) as copy:
        for name in _SITE_STORAGE:
            # An open window may be replacing files; the databases recover from what is there.
            with suppress(OSError):
                shutil.copytree(folder / name, Path(copy, name))
        profile = open_profile(Path(copy), lasting=False)
        _give_cookies(profile, [one for one in cookies if one.name and not one.partition])
        yield profile, [one for one in cookies if one.partition or not one.name]


def add_cookies(tab: WebTab, cookies: list[Cookie]) -> None:
    with tab.step() as deadline:
        for cookie in cookies:
            with suppress(ProtocolError):  # one that Chromium no longer accepts
                tab.connection.call("Network.setCookie", deadline, **_to_protocol(cookie))


def read_cookies(tab: WebTab) -> list[Cookie]:
    with tab.step() as deadline:
        listed = tab.connection.call("Network.getAllCookies", deadline)["cookies"]
    return list(map(_from_protocol, listed))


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
        profile.cookieStore().setCookie(live, QUrl(_url_of(cookie)))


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


def _from_protocol(cookie: Json) -> Cookie:
    name, value = (cookie[part].encode(errors="replace").decode("latin-1") for part in _PAIR)
    partition = cookie.get("partitionKey", {})
    return Cookie(
        name,
        value,
        cookie["domain"],
        cookie["path"],
        cookie["secure"],
        cookie["httpOnly"],
        same_site=cookie.get("sameSite", "Default").replace("None", "None_"),
        expires=None if cookie["session"] else int(cookie["expires"]),
        partition=partition.get("topLevelSite", ""),
        is_embedded=partition.get("hasCrossSiteAncestor", False),
    )


def _to_protocol(cookie: Cookie) -> Json:
    texts = (
        text.encode("latin-1").decode(errors="replace") for text in (cookie.name, cookie.value)
    )
    given: Json = dict(zip(_PAIR, texts, strict=True))
    given |= {"url": _url_of(cookie), "path": cookie.path}
    given |= {"secure": cookie.secure, "httpOnly": cookie.http_only}
    if cookie.domain.startswith("."):
        given["domain"] = cookie.domain
    if cookie.same_site != "Default":
        given["sameSite"] = cookie.same_site.rstrip("_")
    if cookie.partition:
        given["partitionKey"] = {
            "topLevelSite": cookie.partition,
            "hasCrossSiteAncestor": cookie.is_embedded,
        }
    return given


def _url_of(cookie: Cookie) -> str:
    return f"{'https' if cookie.secure else 'http'}://{cookie.domain.lstrip('.')}{cookie.path}"
