"""Sharing the parsing of pages among the cores, once a crawl has enough of it to do."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import TypeVar

from core.jobs.worker import CORES, start_worker

T = TypeVar("T")

WORTH_A_PROCESS = 2**19  # bytes, of all pages so far
_WORTH_SENDING = 2**11  # bytes of one page
_PROCESSES = min(CORES - 1, 3)  # more would wait for the crawl's own
_QUEUED = 14  # pages for each; any further one is read here


class Readers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._bytes, self._room = 0, _PROCESSES * _QUEUED

    async def read(self, size: int, read: Callable[[], T]) -> T:
        """`read` and its result must be picklable."""
        self._bytes += size
        if self._room and size >= _WORTH_SENDING and self._bytes >= WORTH_A_PROCESS:
            self._pool = self._pool or start_worker(_PROCESSES)
            self._room -= 1
            try:
                with suppress(BrokenProcessPool):
                    return await asyncio.wrap_future(self._pool.submit(read))
            finally:
                self._room += 1
        return read()

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
