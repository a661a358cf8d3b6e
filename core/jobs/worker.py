"""Running a job's heavy steps in another process, so that Qt's thread is never kept waiting."""

import gc
import os
import signal
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any, Protocol, Self, TypeVar

from core.errors import ErrorKind, PageError
from core.logs import start_logging

T = TypeVar("T")
CORES = min(os.cpu_count() or 1, 8)  # no job has more pages than that at hand
WORKER_DIED = "The analysis stopped unexpectedly, perhaps for lack of memory."


def start_worker(most: int = 1) -> ProcessPoolExecutor:
    """Processes for heavy analysis, which start as they are needed and never outlive this one."""
    return ProcessPoolExecutor(most, get_context("spawn"), initializer=prepare_worker)


class Compute(Protocol):
    def __call__(self, function: Callable[..., T], /, *args: Any) -> T: ...


def in_this_process(function: Callable[..., T], /, *args: Any) -> T:
    return function(*args)


class Worker:
    """A `Compute` with up to a process for each core. They are replaced if one dies."""

    def __init__(self, *functions: Callable[..., object]) -> None:
        """It imports the modules of these functions at once, to be ready for them."""
        self._pool = start_worker(CORES)
        self._pool.submit(id, functions)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def __call__(self, function: Callable[..., T], /, *args: Any) -> T:
        pool = self._pool
        try:
            return pool.submit(function, *args).result()
        except BrokenProcessPool as error:
            if pool is self._pool:
                self._pool = start_worker(CORES)
            raise PageError(WORKER_DIED, ErrorKind.ANALYSIS) from error


def prepare_worker() -> None:
    start_logging()
    gc.set_threshold(20_000, 2, 2)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl+C means

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    Thread(target=leave_with_parent, daemon=True).start()
