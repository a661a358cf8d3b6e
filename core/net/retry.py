"""What an answer means, and when to ask again."""

import asyncio
import time
from calendar import timegm
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http.client import responses

from core.jobs.crawl.model import Outcome

ATTEMPTS = 3
FIRST_BACK_OFF = 0.5  # seconds; it doubles
MAX_WAIT = 300  # seconds of Retry-After; a longer one leaves the host's URLs for a resumed crawl

_REDIRECTS = (301, 302, 303, 307, 308)
_DEAD = (400, 404, 410, 414)
_BUSY = (429, 503)


def judge(status: int, headers: Mapping[str, str]) -> Outcome:
    if status in _REDIRECTS and headers.get("Location"):
        return Outcome("redirect", status)
    if status < 300:
        return Outcome("ok", status)
    reason = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in _REDIRECTS:
        return Outcome("broken", status, reason="a redirect without a target")
    if headers.get("cf-mitigated") == "challenge":
        return Outcome("blocked", status, reason="a check for robots")
    if status in _BUSY:
        return Outcome("throttled", status, reason=reason)
    if status in _DEAD:
        return Outcome("broken", status, reason=reason)
    if status == 408 or status // 100 in (3, 5):
        return Outcome("failed", status, reason=reason)
    return Outcome("blocked", status, reason=reason)


def back_off(attempt: int, retry_after: str | None) -> float:
    """Seconds to wait after so many attempts. Retry-After holds seconds or a date."""
    asked, text = 0.0, (retry_after or "").strip()
    with suppress(ValueError, OverflowError):
        asked = float(text) if text.isdecimal() else _seconds_until(text)
    return max(asked, FIRST_BACK_OFF * 2.0 ** (attempt - 1))


def _seconds_until(date: str) -> float:
    return timegm(parsedate_to_datetime(date).utctimetuple()) - time.time()


class Pace:
    """The turns of the requests to one host."""

    def __init__(self, delay: float) -> None:
        self.delay = delay
        self._last = -float("inf")
        self._held_until = -float("inf")
        self._queue = asyncio.Lock()

    def hold(self, seconds: float) -> None:
        self._held_until = max(self._held_until, time.monotonic() + seconds)

    async def turn(self) -> bool:
        """Wait for the next turn. False if the host has asked for too long a rest."""
        async with self._queue:
            while (wait := max(self._last + self.delay, self._held_until) - time.monotonic()) > 0:
                if self._held_until - time.monotonic() > MAX_WAIT:
                    return False
                await asyncio.sleep(wait)
            self._last = time.monotonic()
            return True
