"""The one throttle: whose turn it is at each host, for any number of threads or tasks."""

import logging
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from threading import Event, Lock
from typing import TypeVar
from urllib.parse import urlsplit

from core.errors import Cancelled, ErrorKind, PageError
from core.net.retry import BUSY, MAX_WAIT, retry_delay

T = TypeVar("T")

POLITE_DELAY = 1.0  # seconds
_OWN_MACHINE = (None, "localhost", "127.0.0.1", "::1")
log = logging.getLogger(__name__)


@dataclass
class _Host:
    delay: float
    last_turn: float = -math.inf
    held_until: float = -math.inf


class Throttle:
    """Without a given delay, other machines get the polite one and this machine gets none."""

    def __init__(self, delay: float | None, stopping: Event | None = None) -> None:
        self._delay, self._stopping = delay, stopping or Event()
        self._hosts: dict[str, _Host] = {}
        self._lock = Lock()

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
        host.delay = max(host.delay, delay)

    def back_off(self, url: str, error: PageError, attempt: int) -> float | None:
        """The retry policy's delay. A server that says it is busy gets a rest from everyone."""
        delay = retry_delay(error, attempt)
        if error.status in BUSY:
            host, rest = self._host(url), max(delay or 0, error.retry_after)
            host.held_until = max(host.held_until, time.monotonic() + rest)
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
            usual = 0.0 if urlsplit(url).hostname in _OWN_MACHINE else POLITE_DELAY
            self._hosts.setdefault(name, _Host(usual if self._delay is None else self._delay))
        return self._hosts[name]
