"""Leaving a site time between requests."""

import time
from threading import Event, Lock
from urllib.parse import urlsplit

from core.errors import Cancelled

POLITE_DELAY = 1.0  # seconds
_OWN_MACHINE = (None, "localhost", "127.0.0.1", "::1")


class Pace:
    """Spaces the requests to each host, over any number of threads.

    Without a given delay, other machines get the polite one and this machine gets none.
    """

    def __init__(self, delay: float | None, stopping: Event) -> None:
        self._delay, self._stopping = delay, stopping
        self._free_at: dict[str | None, float] = {}
        self._lock = Lock()

    def wait_for_turn(self, url: str) -> None:
        host = urlsplit(url).hostname
        usual = 0.0 if host in _OWN_MACHINE else POLITE_DELAY
        with self._lock:
            turn = max(time.monotonic(), self._free_at.get(host, 0.0))
            self._free_at[host] = turn + (usual if self._delay is None else self._delay)
        self.rest(turn - time.monotonic())

    def rest(self, seconds: float) -> None:
        if self._stopping.wait(max(seconds, 0)):
            raise Cancelled
