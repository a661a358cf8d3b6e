"""The one throttle: whose turn it is at each host, for any number of threads or tasks."""

import logging
import math
import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from itertools import count
from threading import Event, Lock
from typing import TypeVar
from urllib.parse import urlsplit

from core.errors import Cancelled, ErrorKind, PageError
from core.net.retry import BUSY, MAX_WAIT, is_transient, retry_delay

T = TypeVar("T")

POLITE_DELAY, SHORTEST_DELAY, LONGEST_DELAY = 1.0, 0.25, 10.0  # seconds
_QUICK = 0.5  # seconds for an answer
_EASING = 0.75  # of the delay, after each answer that allows a shorter one
_OWN_MACHINE = (None, "localhost", "127.0.0.1", "::1")
log = logging.getLogger(__name__)


@dataclass
class _Host:
    delay: float
    shortest: float | None = None  # that the delay may become; None if it is fixed
    quickest: float = math.inf  # of its answers
    last_turn: float = -math.inf
    held_until: float = -math.inf


class Throttle:
    """Without a given delay, this machine gets none, and others one that follows their answers."""

    def __init__(self, delay: float | None, stopping: Event | None = None) -> None:
        self._delay, self._stopping = delay, stopping or Event()
        self._hosts: dict[str, _Host] = {}
        self._lock = Lock()

    def stopped_by(self, stopping: Event) -> "Throttle":
        """The same throttle, for threads that have another signal to stop."""
        twin = copy(self)
        twin._stopping = stopping
        return twin

    def take_turn(self, url: str) -> float:
        """Zero if the turn is taken; else the seconds after which to ask again."""
        with self._lock:
            host, now = self._host(url), time.monotonic()
            if host.held_until - now > MAX_WAIT:
                raise PageError(
                    "The server asks for a long rest.", ErrorKind.HTTP, BUSY[0], math.inf
                )
            if (wait := max(host.last_turn + host.delay, host.held_until) - now) <= 0:
                host.last_turn = now
            return max(wait, 0)

    def wait_for_turn(self, url: str) -> None:
        while wait := self.take_turn(url):
            self.sleep(wait)

    def slow_down(self, url: str, delay: float) -> None:
        host = self._host(url)
        host.delay, host.shortest = (
            max(host.delay, delay),
            host.shortest and max(host.shortest, delay),
        )

    def note_answer(self, url: str, seconds: float) -> None:
        """The delay comes down little by little, and goes up at once."""
        host = self._host(url)
        if host.shortest is None:
            return
        host.quickest = min(host.quickest, seconds or math.inf)
        wanted = SHORTEST_DELAY if seconds < _QUICK else POLITE_DELAY
        if seconds > 2 * host.quickest + _QUICK:
            wanted = min(max(seconds, POLITE_DELAY), LONGEST_DELAY)
        host.delay = max(wanted, host.shortest, host.delay * _EASING)

    def back_off(self, url: str, error: PageError, attempt: int) -> float | None:
        """The retry policy's delay. A server that says it is busy gets a rest from everyone."""
        delay = retry_delay(error, attempt)
        if error.status in BUSY:
            host, rest = self._host(url), max(delay or 0, error.retry_after)
            host.held_until = max(host.held_until, time.monotonic() + rest)
        if (host := self._host(url)).shortest and is_transient(error.kind, error.status):
            if error.status in BUSY:  # the pace that was refused is not tried again
                host.shortest = max(host.shortest, min(2 * host.delay, 2 * POLITE_DELAY))
            host.delay = max(host.delay, min(max(2 * host.delay, POLITE_DELAY), LONGEST_DELAY))
        verdict = "giving up" if delay is None else f"retrying in {delay:g} s"
        log.info("Attempt %d at %s failed, %s: %s", attempt, url, verdict, error)
        return delay

    def retry(self, url: str, action: Callable[[], T]) -> T:
        """Call the action, and again for as long as the retry policy allows."""
        attempts = count(1)
        while True:
            try:
                return action()
            except PageError as error:
                if (delay := self.back_off(url, error, next(attempts))) is None:
                    raise
            self.sleep(delay)

    def sleep(self, seconds: float) -> None:
        if self._stopping.wait(seconds):
            raise Cancelled

    def _host(self, url: str) -> _Host:
        name = url.partition("://")[2].partition("/")[0].rpartition("@")[2]
        if name not in self._hosts:
            is_fixed = self._delay is not None or urlsplit(url).hostname in _OWN_MACHINE
            host = _Host(self._delay or 0) if is_fixed else _Host(POLITE_DELAY, SHORTEST_DELAY)
            self._hosts.setdefault(name, host)
        return self._hosts[name]
