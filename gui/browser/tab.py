"""The one driver behind the window and the commands: `core.page.tab.Tab` on QtWebEngine."""

import json
import math
import time
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from threading import Event
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

import resources
from core.errors import ErrorKind, PageError
from core.page.capture import Capture, Extra
from core.page.controls import PageControl, Role
from core.page.geometry import Box
from core.page.network import DataRequest
from core.page.settings import BrowserSettings
from core.page.style import PROPERTIES
from core.page.tab import Likeness, PixelProbe, Scroll, TabOptions
from gui.browser import faults, keyboard, mouse, pictures, readiness
from gui.browser.connection import Connection, Overdue
from gui.browser.devtools import ProtocolError
from gui.browser.doubts import Doubts
from gui.browser.page import GuardedPage
from gui.browser.profile import present_as
from gui.browser.worlds import Worlds

PATIENCE = 2.5  # seconds: the longest timer that a loading page is waited for
_PARSING = 0.2  # seconds that a page gets to show its links
_SWEEP_SHARE = 0.6  # of a step's time
_MAX_PANE_STOPS = 8
_UNSWEPT = (
    "Scrolling was still bringing text out when the time was up, so some may be missing. "
    "A longer timeout would read more."
)


class _Facts(NamedTuple):
    """What `prepare` in page.js tells of a frame."""

    url: str
    born: float
    scale: float  # CSS zoom on a frame changes that frame's
    stilled: int
    is_unswept: bool
    extras: list[Extra]


class WebTab:
    """Create it on Qt's thread, with a page that is in a shown view; use it from another."""

    def __init__(
        self,
        page: GuardedPage,
        options: TabOptions,
        stopping: Event,
        scripts: tuple[str, ...] = ("page", "sweep", "controls"),
    ) -> None:
        self.options = options
        self.connection = Connection(page, stopping)
        self.worlds = Worlds(self.connection, scripts)
        self._doubts = Doubts(self.connection, self.worlds)
        self._readiness = readiness.Readiness(self.connection, self.worlds)
        self._skips_pictures = False
        self.apply_settings(options.settings)

    def apply_settings(self, settings: BrowserSettings) -> None:
        """The language and the user agent, from the next load on. Call it on Qt's thread."""
        self.options = replace(self.options, settings=settings)
        present_as(self.connection.page.profile(), settings)
        # The profile's would do, but for Intl, and for another tab's with a recipe's language.
        self.connection.keep("Emulation.setLocaleOverride", locale=settings.locale)
        self.connection.keep(
            "Emulation.setUserAgentOverride",
            userAgent=settings.user_agent,
            acceptLanguage=",".join(settings.languages),
        )

    def open(self, url: str, referrer: str = "") -> None:
        deadline = time.monotonic() + self.options.timeout
        self.begin(url, referrer)
        self._settle(PATIENCE, deadline)
        self.sweep()

    def begin(self, url: str, referrer: str = "") -> None:
        self.request(url, referrer)()

    def request(self, url: str, referrer: str = "") -> Callable[[], None]:
        self.connection.forget_death()
        self.connection.page.expected_url = url
        self.connection.network.clear()
        self.forget_prefetched()
        self._readiness.has_acted = False
        self._readiness.awaits_skipped = False
        reply = self.connection.send("Page.navigate", url=url, referrer=referrer)
        return partial(self._await_document, reply)

    def find_referrer(self, url: str) -> str:
        question, referrer = f"{resources.script('referrer')}({json.dumps(url)})", None
        reply = self.connection.send("Runtime.evaluate", expression=question, awaitPromise=True)
        with suppress(PageError, TimeoutError):
            referrer = json.loads(reply.result(_PARSING))["result"].get("value")
        return referrer if isinstance(referrer, str) else ""

    def prefetch(self, url: str, like: DataRequest) -> None:
        self.connection.intercept(url)
        with suppress(ProtocolError), self.step() as deadline:
            self.connection.prefetcher.fetch(url, like, self.worlds.contexts(deadline)[0])

    def has_prefetched(self, url: str) -> bool:
        return url in self.connection.prefetcher

    def forget_prefetched(self) -> None:
        self.connection.prefetcher.forget()
        self.connection.intercept()

    def settle(self, patience: float = PATIENCE) -> None:
        self._settle(patience, time.monotonic() + self.options.timeout)

    def has_work(self, patience: float) -> bool:
        with suppress(ProtocolError), self.step() as deadline:
            return self._readiness.has_work(patience, deadline)
        return True  # the document was replaced under the question

    def is_inert(self) -> bool:
        with suppress(ProtocolError):
            is_loading = self.connection.network.under_way(math.inf) or self.has_work(0)
            return not is_loading and all(self.everywhere("isInert"))
        return False

    def glance(self, excused: tuple[str, ...]) -> int:
        frames = self._settle(PATIENCE, time.monotonic() + self.options.timeout, excused)
        return hash(tuple((frame.born, frame.changes) for frame in frames))

    def skip_pictures(self, skip: bool) -> None:
        if skip != self._skips_pictures:
            self._skips_pictures, self._readiness.awaits_skipped = skip, not skip
            self.connection.page.skip_pictures(skip)
            # Those in memory would still show, and hide from a trial that the rows depend on them.
            for is_emptied in (True, False) * skip:
                self.connection.send("Network.setCacheDisabled", cacheDisabled=is_emptied)

    def sweep(self, thorough: bool = False) -> None:
        if (
            any(self.everywhere("sweep", thorough, self.options.timeout * _SWEEP_SHARE))
            and thorough
        ):
            self.settle()

    def capture(self) -> Capture:
        with self.worlds.turn, self.step() as deadline:
            is_early = self.is_awaiting_frame()
            frames = self.worlds.call_everywhere("prepare", deadline, nodes=True)
            reply = self.connection.send(
                "DOMSnapshot.captureSnapshot", computedStyles=PROPERTIES, includePaintOrder=True
            )
            facts = [msgspec.json.decode(text["value"], type=_Facts) for text, _ in frames]
            if any(one.stilled for one in facts):
                self.worlds.tell_everywhere("resume")  # it is answered after the capture
            extras: dict[int, Extra] = {}
            for one, (_, elements) in zip(facts, frames, strict=True):
                extras |= zip(_handles(elements), one.extras, strict=True)
            taken = self.connection.wait(reply, deadline)
            gaps = self._doubts.find(facts[0].url, facts[0].born, deadline)
            gaps += (_UNSWEPT,) * any(one.is_unswept for one in facts)
            return Capture(taken, facts[0].scale, extras, gaps=gaps, is_early=is_early)

    def is_awaiting_frame(self) -> bool:
        longest = min(readiness.LIMIT_FOR_REQUESTS, self.options.timeout / 2)
        return self.connection.network.is_loading_frame(longest)

    def click(self, handle: int) -> None:
        self.connection.page.refuse_new_windows()  # a real click entitles adverts to open them
        with self._acting() as deadline:
            mouse.click(self.connection, self.worlds, handle, deadline)

    def submit(self, handle: int, text: str) -> None:
        self._act(handle, "select")
        with self.step() as deadline:
            self.connection.call("Input.insertText", deadline, text=text)
            keyboard.press_enter(self.connection, deadline)

    def type(self, handle: int, text: str) -> str:
        with self._acting() as deadline:
            return keyboard.type_over(self.connection, self.worlds, handle, text, deadline)

    def press_enter(self, handle: int) -> None:
        self.connection.page.refuse_new_windows()
        with self._acting() as deadline:
            self.worlds.call_on(handle, "takeKeys", deadline)
            keyboard.press_enter(self.connection, deadline)

    def list_controls(self, roles: Sequence[Role]) -> list[PageControl]:
        with self.worlds.turn, self.step() as deadline:
            frames = self.worlds.call_everywhere("listControls", deadline, roles, nodes=True)
        return [
            replace(control, handle=handle)
            for text, elements in frames
            for control, handle in zip(
                msgspec.json.decode(text["value"], type=list[PageControl]),
                _handles(elements),
                strict=True,
            )
        ]

    def scroll(self, handle: int, screens: float, sideways: bool = False) -> bool:
        return bool(self._act(handle, "scroll", screens, sideways))

    def describe(self, handle: int) -> Likeness:
        with self.step() as deadline:
            return Likeness(*self.worlds.call_on(handle, "describe", deadline))

    def find_like(self, likeness: Likeness) -> tuple[int, int | None]:
        with self.step() as deadline:
            count, found = self.worlds.call_everywhere("findLike", deadline, *likeness, nodes=True)[
                0
            ]
        return count["value"], next(iter(_handles(found)), None)

    def document_request(self) -> DataRequest:
        return self.connection.network.document

    def data_requests(self) -> list[DataRequest]:
        return self.connection.network.data_requests()

    def read_body(self, request: DataRequest) -> str | None:
        with suppress(ProtocolError), self.step() as deadline:
            reply = self.connection.call("Network.getResponseBody", deadline, requestId=request.id)
            body: str = reply["body"]
            return b64decode(body).decode(errors="replace") if reply["base64Encoded"] else body
        return None

    def show(self, handle: int) -> None:
        self._act(handle, "show")

    def picture(self, area: Box) -> bytes:
        with self.worlds.turn, self.step() as deadline:
            return pictures.take(self.connection, area, deadline)

    def pictures(self, areas: list[Box]) -> list[bytes]:
        crops: dict[int, bytes] = {}
        for area, inner in pictures.bands([PixelProbe(area, False) for area in areas]):
            crops |= pictures.Band(area, inner, self.picture(area)).crops()
        return [crops.get(index, b"") for index in range(len(areas))]

    def ink(self, probes: list[PixelProbe]) -> list[int | None]:
        stops: dict[Scroll | None, list[int]] = {None: []}
        for index, probe in enumerate(probes):
            stops.setdefault(probe.scroll, []).append(index)
        inks: dict[int, int] = {}
        with self.worlds.turn, suppress(pictures.Undrawn):  # then the styles have the last word
            for scroll, own in list(stops.items())[: 1 + _MAX_PANE_STOPS]:
                with suppress(ProtocolError), self._scrolled(scroll):  # the pane may have gone
                    found = self._measure_ink([probes[index] for index in own])
                    inks |= {own[position]: ink for position, ink in found.items()}
        return [inks.get(index) for index in range(len(probes))]

    def lay_out(self, handles: list[int]) -> None:
        for handle in handles:
            with suppress(ProtocolError), self.step() as deadline:
                self.worlds.call_on(handle, "layOut", deadline)

    def light_children(self, hosts: list[int]) -> list[dict[int, str]]:
        send = self.connection.send
        replies = [send("DOM.describeNode", backendNodeId=host, depth=8) for host in hosts]
        found: list[dict[int, str]] = [{} for _ in hosts]
        with self.step() as deadline:
            for texts, reply in zip(found, replies, strict=True):
                with suppress(ProtocolError):  # the host has gone since the capture
                    host = json.loads(self.connection.wait(reply, deadline))["node"]
                    texts |= {c["backendNodeId"]: _text_in(c) for c in host.get("children", [])}
        return found

    def everywhere(self, function: str, *args: object) -> list[Any]:
        """Call a function of the page script in every frame."""
        with self.worlds.turn, self.step() as deadline:
            return self.worlds.call_everywhere(function, deadline, *args)

    @contextmanager
    def step(self, deadline: float | None = None) -> Iterator[float]:
        """Yield a deadline, and name the cause if the page misses it."""
        try:
            yield deadline or time.monotonic() + self.options.timeout
        except readiness.TooLarge as error:
            self.connection.kill_renderer(str(error))
            raise
        except Overdue:
            if self.connection.network.awaits_server():
                self.connection.send("Page.stopLoading")
                raise self._silence() from None
            self.connection.kill_renderer(faults.FROZEN)
            raise PageError(faults.FROZEN) from None

    def _await_document(self, request: Future[str]) -> None:
        try:
            deadline = time.monotonic() + self.options.timeout
            reply = json.loads(self.connection.wait(request, deadline))
        except Overdue:
            if not self.connection.network.awaits_server() and self.connection.main_frame:
                self.connection.kill_renderer(faults.FROZEN)
            self.connection.send("Page.stopLoading")
            raise self._silence() from None
        self.connection.main_frame = reply["frameId"]
        self.worlds.forget()  # the reply may overtake the news of the document
        if reply.get("isDownload"):
            raise PageError(faults.NOT_A_PAGE)
        if (code := reply.get("errorText")) and "HTTP_RESPONSE_CODE" not in code:
            raise faults.network_error(code)

    def _measure_ink(self, probes: list[PixelProbe]) -> dict[int, int]:
        inks: dict[int, int] = {}
        bands = [pictures.Band(*band, self.picture(band[0])) for band in pictures.bands(probes)]
        for band in bands:
            inks |= band.evident()
        if unclear := [band for band in bands if not band.probes.keys() <= inks.keys()]:
            try:
                self.everywhere("drawText", False)
                for band in unclear:
                    inks |= band.differences(self.picture(band.area))
            finally:
                self.worlds.tell_everywhere("drawText", True)
        return inks

    @contextmanager
    def _scrolled(self, scroll: Scroll | None) -> Iterator[None]:
        def move(sign: int) -> None:
            if scroll:
                with self.step() as deadline:
                    way = sign * scroll.across, sign * scroll.down
                    self.worlds.call_on(scroll.handle, "scrollBy", deadline, *way)

        move(1)
        try:
            yield
        finally:
            move(-1)

    def _settle(
        self, patience: float, deadline: float, excused: tuple[str, ...] | None = None
    ) -> list[readiness.Status]:
        with self.step(deadline):
            frames = self._readiness.wait(patience, deadline, excused)
        if error := readiness.error_of(frames[0], self.connection):
            with self.step() as deadline:
                self._doubts.excuse(error, frames[0], self.capture, deadline)
        return frames

    def _act(self, handle: int, action: str, *args: object) -> Any:
        with self._acting() as deadline:
            return self.worlds.call_on(handle, action, deadline, *args)

    @contextmanager
    def _acting(self) -> Iterator[float]:
        self._readiness.has_acted = True
        with self.step() as deadline:
            self.worlds.call_everywhere("act", deadline)
            yield deadline

    def _silence(self) -> PageError:
        return PageError(
            f"The server did not answer within {self.options.timeout:g} s.", ErrorKind.NETWORK
        )


def _text_in(node: Any) -> str:
    if node["localName"] in ("script", "style", "template"):
        return ""
    own = node["nodeValue"] if node["nodeType"] == 3 else ""
    return " ".join([own, *map(_text_in, node.get("children", []))])


def _handles(nodes: Any) -> list[int]:
    return [node["value"]["backendNodeId"] for node in nodes["value"]]
