"""Comparing a document with what was sent for it, where the two may tell different stories."""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from html import unescape

from core.errors import ErrorKind, PageError
from core.page.capture import Capture
from gui.browser.connection import Connection
from gui.browser.devtools import ProtocolError
from gui.browser.readiness import Status
from gui.browser.worlds import Worlds

_FALLBACK_STATUSES = (403, 404)  # with which static hosts answer an application's own paths
_CHALLENGE_STATUSES = (403, 503)
_NOTABLE = 80  # characters
_NOT_TEXT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|noscript|template)\b.*?(?:</\1|\Z)[^<>]*>?|<[^<>]*>",
    re.IGNORECASE | re.DOTALL,
)
_CUT_SHORT = "The MHTML file is cut short, so part of the page may be missing."
_EMPTIED = (
    "The saved page's scripts removed much of its text, and could not fetch their data. "
    "Open the web address instead, or save the page as a single file (MHTML)."
)


class Doubts:
    def __init__(self, connection: Connection, worlds: Worlds) -> None:
        self._connection, self._worlds = connection, worlds
        self._excused: dict[float, str] = {}  # by the time at which the document was born

    def find(self, url: str, born: float, deadline: float) -> tuple[str, ...]:
        """Why the document on show may not be all that it seems."""
        doubts = [self._excused.get(born, ""), _CUT_SHORT * self._connection.is_cut_short(url)]
        requests = self._connection.network.data_requests() if url.startswith("file:") else []
        if any(request.has_failed for request in requests):
            sent, present = self._count_text(deadline)
            doubts.append(_EMPTIED * (sent - present > max(_NOTABLE, sent / 5)))
        return tuple(filter(None, doubts))

    def excuse(
        self, error: PageError, top: Status, capture: Callable[[], Capture], deadline: float
    ) -> None:
        """Raise the error, unless the page is an application that only came with its status."""
        if top.born in self._excused:
            return
        if top.http not in (*_FALLBACK_STATUSES, *_CHALLENGE_STATUSES) or not top.scripted:
            raise error
        from core.jobs.blockers import find_blocker
        from core.jobs.error_pages import has_own_content

        page = capture().snapshot()
        if blocker := find_blocker(page):
            is_challenge = blocker.kind == ErrorKind.CHALLENGE and top.http in _CHALLENGE_STATUSES
            if is_challenge and not error.retry_after:
                raise PageError(str(blocker), blocker.kind, top.http)
            raise error
        sent, present = self._count_text(deadline)
        is_drawn = present > 3 * sent + _NOTABLE
        if not (top.http in _FALLBACK_STATUSES and is_drawn and has_own_content(page, top.http)):
            raise error
        self._excused = {top.born: f"{error} What the page's scripts drew was read all the same."}

    def _count_text(self, deadline: float) -> tuple[int, int]:
        """Characters in the top document as it was sent, and as it is now; 0, 0 if unknown."""
        with suppress(ProtocolError):
            frame = self._connection.call("Page.getFrameTree", deadline)["frameTree"]["frame"]
            reply = self._connection.call(
                "Network.getResponseBody", deadline, requestId=frame["loaderId"]
            )
            html = reply["body"]
            html = b64decode(html).decode(errors="replace") if reply["base64Encoded"] else html
            sent = sum(map(len, unescape(_NOT_TEXT.sub("", html)).split()))
            return sent, sum(self._worlds.call_everywhere("countText", deadline)[:1])
        return 0, 0
