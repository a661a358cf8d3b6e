"""One page's DevTools connection as blocking calls with deadlines, for any thread but Qt's."""

import base64
import json
import os
import re
import signal
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Event
from typing import Any, ClassVar
from urllib.parse import urlsplit
from weakref import WeakSet

from PySide6.QtCore import QUrl
from PySide6.QtWebEngineCore import QWebEngineProfile

import resources
from core.errors import Cancelled, PageError
from core.page.source import path_of
from gui.browser import faults
from gui.browser.devtools import DevTools, Json
from gui.browser.network import NetworkLog
from gui.browser.page import GuardedPage
from gui.browser.prefetch import Prefetcher
from gui.browser.saved import relabel

# Bytes of answers that Chromium keeps for `read_body`, and of each request's own body.
_BUFFERS = {
    "maxTotalBufferSize": 30_000_000,
    "maxResourceBufferSize": 12_000_000,
    "maxPostDataSize": 65_536,
}
MAX_ELEMENTS = 400_000
_LOADS_PER_CLEAN_UP = 20
_BURIAL = 5.0  # seconds that Chromium may take to notice a killed renderer


class Overdue(PageError):
    """No reply came before the deadline."""


class Connection:
    """Create it on Qt's thread."""

    _open: ClassVar[WeakSet["Connection"]] = WeakSet()

    @classmethod
    def find_any(cls, profile: QWebEngineProfile) -> "Connection | None":
        """For questions about a whole profile, which Qt cannot answer."""
        return next((one for one in cls._open if one._profile is profile and not one.death), None)

    def __init__(self, page: GuardedPage, stopping: Event) -> None:
        self.page, self._profile = page, page.profile()
        self.stopping = stopping
        self.news = Event()  # set whenever something happens that may end a wait
        self._loads = 0
        self.network = NetworkLog()
        self.prefetcher = Prefetcher(self.send, self.network)
        self.listeners: dict[str, Callable[[Json], object]] = {}  # by event, on Qt's thread
        self.death = ""  # why the renderer is gone, until the next navigation
        self._process = 0
        self._is_buried = Event()  # unset between a kill and Chromium's notice of it
        self._is_buried.set()
        self.main_frame = ""
        self.frame_changes = 0  # it rises whenever a frame or its document comes or goes
        self.last_navigation = 0, ("", "")  # which of those changes it was; the frame and document
        self._mended_url = ""  # of the last saved page that was found to be cut short
        self._settings: dict[str, Json] = {}
        self._attach()
        start = f"{resources.script('outsize')}({MAX_ELEMENTS});"  # before frames are watched
        start += resources.script("timers") + resources.script("guards")
        self.keep("Page.enable")
        self.keep("Page.addScriptToEvaluateOnNewDocument", source=start)
        self.keep("Network.enable", **_BUFFERS)
        self.intercept()
        page.renderProcessPidChanged.connect(self._note_process)
        page.renderProcessTerminated.connect(lambda *_: self._die(self.death or faults.CRASHED))
        page.loadStarted.connect(self._revive)

    def intercept(self, series: str = "") -> None:
        """Saved pages; and for the prefetcher, addresses that are that one but for numbers."""
        patterns = [{"urlPattern": "file://*", "resourceType": "Document"}]
        patterns += [{"urlPattern": re.sub(r"[\d\\]+", "*", series)}] * bool(series)
        # Qt's interceptor hears of a redirect only once it is under way, so it cannot stop one.
        patterns = [{"urlPattern": "http*"}] if self.page.permits else patterns
        if self._settings.get("Fetch.enable") != {"patterns": patterns}:
            self.keep("Fetch.enable", patterns=patterns)

    def is_cut_short(self, url: str) -> bool:
        return url.partition("#")[0] == self._mended_url

    def send(self, method: str, **params: object) -> Future[str]:
        return self.devtools.request(method, params)

    def keep(self, method: str, **params: object) -> None:
        """Send a setting now, and again whenever the bridge has had to be rebuilt."""
        self._settings[method] = params
        self.send(method, **params)

    def wait(self, reply: Future[str], deadline: float) -> str:
        while not reply.done():
            if self.stopping.is_set():
                raise Cancelled
            if self.death:
                raise faults.error_for(self.death)
            if time.monotonic() > max(deadline, self.page.waits_until):
                raise Overdue("The page did not answer in time.")
            with suppress(TimeoutError):
                reply.exception(0.05)
        return reply.result()

    def call(self, method: str, deadline: float, **params: object) -> Any:
        return json.loads(self.wait(self.send(method, **params), deadline))

    def kill_renderer(self, reason: str) -> None:
        """The only sure way out of an endless script. The next load gets a new process."""
        self.death = reason
        if self._process:
            self._is_buried.clear()
            with suppress(OSError):
                os.kill(self._process, getattr(signal, "SIGKILL", signal.SIGTERM))

    def forget_death(self) -> None:
        """Before a load, which a kill that Chromium notices late would end as a crash."""
        self._is_buried.wait(_BURIAL)
        self._is_buried.set()
        self.death = ""

    def close(self) -> None:
        self._open.discard(self)
        self.devtools.fail_all("The tab was closed.")
        self.page.setDevToolsPage(None)  # type: ignore[arg-type]
        self.devtools.deleteLater()

    def _attach(self) -> None:
        self._open.add(self)
        self.frame_changes += 1
        self.devtools = DevTools(self.page, self._on_event)
        self.devtools.renderProcessTerminated.connect(self._reattach)
        for method, params in list(self._settings.items()):
            self.send(method, **params)

    def _reattach(self) -> None:
        self.devtools.fail_all(faults.CRASHED)
        self.close()
        self._attach()

    def _note_process(self, process: int) -> None:
        self._process = process

    def _die(self, reason: str) -> None:
        self.death, self._process = reason, 0
        self.frame_changes += 1
        self.network.clear()
        self.devtools.fail_all(reason)
        self._is_buried.set()
        self.news.set()

    def _revive(self) -> None:
        self.death = ""

    def _on_event(self, method: str, event: Json) -> None:
        # Qt does not announce the renderer that follows a dead one.
        self._process = self._process or self.page.renderProcessPid()
        if method.startswith("Network."):
            if event.get("type") == "Document":  # its frames may start before its own reply comes
                self.main_frame = self.main_frame or event.get("frameId", "")
            self.network.note(method, event, self.main_frame)
            if not method.startswith("Network.loading"):
                return
        elif listener := self.listeners.get(method):
            listener(event)
        elif method == "Page.domContentEventFired":
            self._count_load()
        elif method.startswith("Page.frame"):
            if frame := event.get("frame"):
                self.last_navigation = self.frame_changes + 1, (frame["id"], frame["loaderId"])
            self.frame_changes += 1
        elif method == "Page.windowOpen" and not event["userGesture"]:
            self.page.refuse_window(QUrl(event["url"]))  # Qt has, without a word
        elif method == "Fetch.requestPaused" and self.page.permits:
            if self.page.permits(event["request"]["method"], event["request"]["url"]):
                self.send("Fetch.continueRequest", requestId=event["requestId"])
            else:
                self.send("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
        elif method == "Fetch.requestPaused" and event["request"]["url"].startswith("http"):
            self.prefetcher.serve(event)
        elif method == "Fetch.requestPaused":
            self._serve_file(event["requestId"], event["request"]["url"])
        self.news.set()

    def _count_load(self) -> None:
        """The renderer keeps megabytes of each page that it has left, until it is told not to."""
        self._loads += 1
        if self._loads % _LOADS_PER_CLEAN_UP == 0:
            self.send("HeapProfiler.collectGarbage")

    def _serve_file(self, request: str, url: str) -> None:
        # Reading from a share logs in to its host, so that must be the one that the user named.
        is_trusted = urlsplit(url).netloc in ("", urlsplit(self.page.expected_url).netloc)
        label = relabel(path_of(url)) if is_trusted else None
        if label and label.was_cut_short:
            self._mended_url = url
        elif url == self._mended_url:
            self._mended_url = ""
        if label:
            self.send(
                "Fetch.fulfillRequest",
                requestId=request,
                responseCode=200,
                responseHeaders=[{"name": "Content-Type", "value": label.content_type}],
                body=base64.b64encode(label.body).decode(),
            )
        else:
            self.send("Fetch.continueRequest", requestId=request)
