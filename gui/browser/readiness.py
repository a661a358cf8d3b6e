"""Deciding when a page has finished: at once if it is static, after its data if it renders late."""

import logging
import time

from msgspec import Struct, convert

from core.errors import ErrorKind, PageError
from core.net.retry import http_error
from core.page.tab import LONG_TIMER, PICTURES
from gui.browser import faults
from gui.browser.connection import MAX_ELEMENTS, Connection
from gui.browser.devtools import ProtocolError
from gui.browser.worlds import Worlds

QUIET = 0.06  # seconds without a change, on a page with scripts
POLL = 0.02
# How long each kind of activity is waited for. Live pages keep some of it up for ever.
LIMIT_FOR_CHANGES = 1.0
LIMIT_FOR_PICTURES = 3.0
LIMIT_FOR_POLLS = 5.0
LIMIT_FOR_REQUESTS = 10.0
_SHORT_TIMER, _SHORTEST_POLL = 100, 1000  # milliseconds
_POLL_STEP = 500  # a poll that keeps time is set for a little less after each answer
_BARE_DOCUMENT = 3  # html, head and body
PAGE_TYPES = ("text/html", "application/xhtml+xml", "multipart/related", "image/svg+xml")
log = logging.getLogger(__name__)


class TooLarge(PageError):
    pass


class Status(Struct, frozen=True):
    url: str
    type: str
    http: int
    stage: str
    elements: int
    scripted: bool
    redirects: bool
    timers: list[int]  # their delays, in milliseconds
    lacks_pictures: bool
    quiet: float
    changes: int
    born: float


def statuses(
    worlds: Worlds, deadline: float, patience: float = 0, were_skipped: bool = False
) -> list[Status]:
    """One for each frame, the top one first."""
    answers = worlds.call_everywhere("status", deadline, patience * 1000, were_skipped)
    frames = convert(answers, list[Status])
    if sum(frame.elements for frame in frames) > MAX_ELEMENTS:
        raise TooLarge(f"The page has more than the limit of {MAX_ELEMENTS:,} elements.")
    return frames


def error_of(top: Status, connection: Connection) -> PageError | None:
    if top.http >= 400:
        return http_error(top.http, connection.network.retry_after)
    if top.url.startswith("chrome-error:"):
        return faults.network_error(connection.network.load_error)
    if top.type not in PAGE_TYPES:
        return PageError(f"This is {top.type}, not a web page.")
    if top.type == "multipart/related" and top.elements <= _BARE_DOCUMENT:
        return PageError("The MHTML file is damaged, or holds no page.")
    return None


class _Polls:
    """Timers that were set anew for some time and added nothing. No later wait is for them."""

    def __init__(self) -> None:
        self._known: set[tuple[float, int]] = set()  # by the birth of their document, and delay
        self._since: dict[tuple[float, int, int], float] = {}  # those, and the document's size

    def begin_wait(self) -> None:
        self._since = {}

    def list_other_delays(
        self, frames: list[Status], now: float, waited: float, patience: float
    ) -> list[int]:
        is_over, others = waited >= 2 * patience, []
        for frame, ms in ((one, ms) for one in frames for ms in one.timers):
            poll = frame.born, round(ms / _POLL_STEP) if ms >= _SHORTEST_POLL else 0
            idle = 1000 * (now - self._since.setdefault((*poll, frame.elements), now))
            if (is_over or waited >= LIMIT_FOR_POLLS) and idle > 1.5 * ms and ms >= _SHORTEST_POLL:
                self._known.add(poll)
            others += [ms] * (not is_over and poll not in self._known)
        return others


class Readiness:
    def __init__(self, connection: Connection, worlds: Worlds) -> None:
        self._connection, self._worlds = connection, worlds
        self.has_acted = False  # on this page, which may then change without a script
        self.awaits_skipped = False  # pictures, which are loaded after all
        self._polls = _Polls()

    def has_work(self, patience: float, deadline: float) -> bool:
        requests = self._connection.network.under_way(LIMIT_FOR_REQUESTS)
        frames = statuses(self._worlds, deadline, patience, self.awaits_skipped)
        delays = [ms for frame in frames for ms in frame.timers]
        is_changing = any(frame.scripted and frame.quiet < QUIET for frame in frames)
        return is_changing or bool(_list_work(frames, requests, delays, 0, patience))

    def wait(
        self, patience: float, deadline: float, excused: tuple[str, ...] | None = None
    ) -> list[Status]:
        """Where any activities are `excused`, so is the quiet spell after the last."""
        connection, network = self._connection, self._connection.network
        began = last_work = time.monotonic()
        document, awaited = 0.0, "changes"
        self._polls.begin_wait()
        while True:
            connection.news.clear()
            # Before the page is asked, or what a request ends in could fall between the two.
            now, requests = time.monotonic(), network.under_way(LIMIT_FOR_REQUESTS)
            try:
                frames = statuses(self._worlds, deadline, patience, self.awaits_skipped)
            except ProtocolError:  # the document was replaced under the question
                connection.news.wait(POLL)
                continue
            if frames[0].born != document:
                document, began = frames[0].born, now
            waited = now - began
            if frames[0].http == 407 and not network.is_navigating():  # that document never ends
                break
            is_parsing = frames[0].stage == "loading" or network.is_navigating()
            requests += network.under_way(LIMIT_FOR_REQUESTS)
            delays = self._polls.list_other_delays(frames, now, waited, patience)
            pending = ["the document"] * is_parsing
            pending += _list_work(frames, requests, delays, waited, patience)
            if reason := next((one for one in pending if not one.startswith(excused or ())), None):
                last_work, awaited = now, reason
                pause = POLL * (5 if requests else 1)  # the end of a request is news
            else:
                quiet = min(
                    (f.quiet for f in frames if f.scripted or self.has_acted), default=QUIET
                )
                if excused or quiet >= QUIET or now - last_work > LIMIT_FOR_CHANGES:
                    break
                pause = QUIET - quiet
            if now + 10 * POLL > deadline:
                if is_parsing:
                    connection.send("Page.stopLoading")
                    raise PageError(
                        "The server did not finish sending the page in time.", ErrorKind.NETWORK
                    )
                break
            connection.news.wait(pause)
        level = logging.INFO if waited > LIMIT_FOR_CHANGES else logging.DEBUG
        log.log(level, "Waited %.2f s for %s on %s", waited, awaited, frames[0].url)
        return frames


def _list_work(
    frames: list[Status], requests: list[str], delays: list[int], waited: float, patience: float
) -> list[str]:
    """The names of the activities that are pending, and still worth waiting for."""
    top, names = frames[0], []
    if requests and waited < LIMIT_FOR_REQUESTS:
        names.append("requests")
    names += [f"{LONG_TIMER} {ms} ms" if ms > _SHORT_TIMER else "timers" for ms in delays]
    if waited < patience and top.redirects:
        names.append("a refresh")
    is_incomplete = any(one.stage != "complete" or one.lacks_pictures for one in frames)
    return names + [PICTURES] * (is_incomplete and waited < LIMIT_FOR_PICTURES)
