"""Running a job's heavy steps in another process, so that Qt's thread is never kept waiting."""

from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from typing import Any, Protocol, Self, TypeVar

from core.errors import PageError
from core.jobs.pages import WORKER_DIED, start_worker

T = TypeVar("T")


class Compute(Protocol):
    def __call__(self, function: Callable[..., T], /, *args: Any) -> T: ...


def in_this_process(function: Callable[..., T], /, *args: Any) -> T:
    return function(*args)


class Worker:
    """A `Compute` whose process is replaced if it dies."""

    def __init__(self) -> None:
        self._pool = start_worker()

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
                self._pool = start_worker()
            raise PageError(WORKER_DIED) from error
