"""Deciding when a page has finished: at once if it is static, after its data if it renders late."""

import logging
import time

from msgspec import Struct, convert

from core.errors import ErrorKind, PageError
from core.net.retry import http_error
from gui.browser import faults
from gui.browser.connection import Connection
from gui.browser.devtools import ProtocolError
from gui.browser.worlds import Worlds

QUIET = 0.06  # seconds without a change, on a page with scripts
POLL = 0.02
# How long each kind of activity is waited for. Live pages keep some of it up for ever.
LIMIT_FOR_CHANGES = 1.0
LIMIT_FOR_PICTURES = 3.0
LIMIT_FOR_REQUESTS = 10.0
MAX_ELEMENTS = 400_000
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
    timers: bool
    quiet: float
    changes: int
    born: float


def statuses(worlds: Worlds, deadline: float, patience: float = 0) -> list[Status]:
    """One for each frame, the top one first."""
    frames = convert(worlds.call_everywhere("status", deadline, patience * 1000), list[Status])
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


def wait_until_ready(
    connection: Connection, worlds: Worlds, patience: float, deadline: float, acted: bool
) -> list[Status]:
    began = last_work = time.monotonic()
    document, awaited = 0.0, "changes"
    while True:
        connection.news.clear()
        now = time.monotonic()
        try:
            frames = statuses(worlds, deadline, patience)
        except ProtocolError:  # the document was replaced under the question
            connection.news.wait(POLL)
            continue
        if frames[0].born != document:
            document, began = frames[0].born, now
        waited = now - began
        if (
            frames[0].http == 407 and not connection.network.is_navigating()
        ):  # that document never ends
            break
        is_parsing = frames[0].stage == "loading" or connection.network.is_navigating()
        pending = {
            "the document": is_parsing,
            "requests": waited < LIMIT_FOR_REQUESTS
            and connection.network.is_waiting(LIMIT_FOR_REQUESTS),
            "timers": waited < 2 * patience and any(frame.timers for frame in frames),
            "a refresh": waited < patience and frames[0].redirects,
            "pictures": waited < LIMIT_FOR_PICTURES and any(f.stage != "complete" for f in frames),
        }
        if reason := next(filter(pending.get, pending), None):
            last_work, awaited = now, reason
        else:
            quiet = min((f.quiet for f in frames if f.scripted or acted), default=QUIET)
            if quiet >= QUIET or now - last_work > LIMIT_FOR_CHANGES:
                break
        if now + 10 * POLL > deadline:
            if is_parsing:
                connection.send("Page.stopLoading")
                raise PageError(
                    "The server did not finish sending the page in time.", ErrorKind.NETWORK
                )
            break
        connection.news.wait(POLL)
    level = logging.INFO if waited > LIMIT_FOR_CHANGES else logging.DEBUG
    log.log(level, "Waited %.2f s for %s on %s", waited, awaited, frames[0].url)
    return frames
