"""A page's requests, as the protocol's Network events tell of them."""

import re
import time
from typing import NamedTuple

from msgspec.structs import replace

from core.page.network import DataRequest
from gui.browser.devtools import Json

PAGE = "Page"  # the top frame's document
PREFETCH_MARK = "#pagelens-prefetch"  # ends the address of a request that is not the page's
_OF_THE_BROWSER = re.compile("user-agent|referer|origin|cookie|accept-language|sec-.*")
_AWAITED = ("Document", "XHR", "Fetch", "Script", "Stylesheet")
_DATA = ("Document", "XHR", "Fetch")
_MOST_REMEMBERED = 300
_UNREAD_AFTER = 0.25  # seconds
_STALLED_AFTER = 30.0  # seconds without data, in an answer that is not yet whole
_ENDED_AFTER = 2.5  # seconds without data, in an answer that does not tell its length


def own_headers(headers: dict[str, str]) -> dict[str, str]:
    """Of a request's, those that the browser would not have added by itself."""
    own = ((name.lower(), value) for name, value in headers.items())
    return {
        k: v for k, v in own if not _OF_THE_BROWSER.fullmatch(k) and (k, v) != ("accept", "*/*")
    }


class _InFlight(NamedTuple):
    kind: str
    url: str
    started: float
    # Chromium never ends an uncacheable fetch whose answer the script leaves unread.
    is_unread_at: float = float("inf")
    missing: int | None = None  # bytes of such an answer, if it tells its length


class NetworkLog:
    """Qt's thread writes it, and any thread may read it. A new document starts it afresh."""

    def __init__(self) -> None:
        self.load_error = self.retry_after = ""  # of the last document
        self.document = DataRequest("", "GET", "")
        self._is_answered = False
        self._in_flight: dict[str, _InFlight] = {}
        self._data: dict[str, DataRequest] = {}
        self._prefetch_times: dict[str, float] = {}

    def clear(self) -> None:
        self._in_flight.clear()

    def is_navigating(self) -> bool:
        return any(one.kind == PAGE for one in list(self._in_flight.values()))

    def is_loading_frame(self, longest: float) -> bool:
        now, requests = time.monotonic(), list(self._in_flight.values())
        return any(one.kind == "Document" and now < one.started + longest for one in requests)

    def awaits_server(self) -> bool:
        """Then a page that does not answer is not frozen, only between two documents."""
        return self.is_navigating() and not self._is_answered

    def under_way(self, longest: float) -> list[str]:
        """The addresses of the requests that may change the page, unless they take so long."""
        now, requests = time.monotonic(), list(self._in_flight.values())
        return [one.url for one in requests if now < min(one.started + longest, one.is_unread_at)]

    def data_requests(self) -> list[DataRequest]:
        now = time.monotonic()
        live = {key for key, one in list(self._in_flight.items()) if now < one.is_unread_at}
        return [replace(one, is_done=one.id not in live) for one in list(self._data.values())]

    def note_time(self, request_id: str, seconds: float) -> None:
        """How long the server took over an answer that was fetched ahead."""
        self._prefetch_times[request_id] = seconds

    def note(self, method: str, event: Json, main_frame: str) -> None:
        request_id = event["requestId"]
        known = self._in_flight.get(request_id)
        if method == "Network.requestWillBeSent":
            self._start(event, main_frame == event.get("frameId"))
        elif method == "Network.responseReceivedExtraInfo":  # the bridge passes on no others
            self._update(request_id, sets_cookie=True)
        elif known is None:
            return
        elif method == "Network.responseReceived":
            self._answer(request_id, known, event["response"])
        elif method == "Network.dataReceived":
            self._receive(request_id, known, event["encodedDataLength"] or event["dataLength"])
        else:
            self._in_flight.pop(request_id, None)
            error = event.get("errorText", "")
            self._update(request_id, network_error=error, is_cancelled="ABORTED" in error)
            if known.kind == PAGE:
                self.load_error = error

    def _start(self, event: Json, is_top: bool) -> None:
        request_id, kind, request = event["requestId"], event.get("type"), event["request"]
        is_ours = request.get("urlFragment") == PREFETCH_MARK
        if kind not in _AWAITED or is_ours or not event["loaderId"]:
            return
        if kind == "Document" and is_top:
            kind, self._in_flight, self._is_answered = PAGE, {}, False
        self._in_flight[request_id] = _InFlight(kind, request["url"], time.monotonic())
        if kind in _DATA and request_id not in self._data:  # else it is being redirected
            self._data[request_id] = DataRequest(
                request_id,
                request["method"],
                request["url"],
                request.get("postData", ""),
                own_headers(request["headers"]),
            )
            if len(self._data) > _MOST_REMEMBERED:
                del self._data[next(iter(self._data))]

    def _answer(self, request_id: str, known: _InFlight, response: Json) -> None:
        headers = {name.lower(): value for name, value in response["headers"].items()}
        timing = response.get("timing", {})  # the server's share, whatever kept the page busy
        seconds = max(timing.get("receiveHeadersEnd", 0) - timing.get("sendStart", 0), 0) / 1000
        seconds = self._prefetch_times.pop(request_id, seconds)
        self._update(request_id, status=response["status"], headers=headers, seconds=seconds)
        if known.kind == PAGE:
            self._is_answered = True
            self.document = DataRequest(request_id, "GET", known.url, seconds=seconds)
            self.retry_after, self._data = headers.get("retry-after", ""), {}
        elif known.kind == "Fetch" and "no-store" in headers.get("cache-control", ""):
            length = headers.get("content-length", "")
            self._in_flight[request_id] = known._replace(
                is_unread_at=time.monotonic() + _UNREAD_AFTER,
                missing=int(length[:18]) if length.isdecimal() else None,
            )

    def _receive(self, request_id: str, known: _InFlight, size: int) -> None:
        """Data is announced whether or not the script reads it."""
        if known.is_unread_at < float("inf"):
            missing = None if known.missing is None else known.missing - size
            wait = (
                _ENDED_AFTER
                if missing is None
                else _STALLED_AFTER
                if missing > 0
                else _UNREAD_AFTER
            )
            self._in_flight[request_id] = known._replace(
                is_unread_at=time.monotonic() + wait, missing=missing
            )

    def _update(self, request_id: str, **changes: object) -> None:
        if request := self._data.get(request_id):
            self._data[request_id] = replace(request, **changes)
