"""The process that holds a tab's page and answers queries about it."""

import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

from core.errors import Cancelled, PagelensError
from core.jobs.worker import WORKER_DIED, prepare_worker
from core.logs import explain
from core.workspace.queries.analysis import Analyses, PageSource

log = logging.getLogger(__name__)


class PageWorker:
    """Its calls block, one at a time. If the process dies, a new one takes the page over."""

    def __init__(self) -> None:
        self._is_closed, self._is_new = False, True
        self._start()

    def call(self, page: PageSource | None, function: Callable[..., Any], *args: object) -> Any:
        """`function(analyses, *args)`, where the analyses include that of the `page`."""
        for _ in range(2):  # give up on what kills it twice
            try:
                if page and self._is_new:
                    self._exchange(Analyses.load, page, None, ())
                self._is_new = False
                return self._exchange(function, *args)
            except (EOFError, OSError):
                if self._is_closed:
                    raise Cancelled from None
                log.warning("The analysis process has died; starting another")
                self._start()
        raise PagelensError(WORKER_DIED)

    def close(self) -> None:
        self._is_closed = True
        self._process.kill()

    def _start(self) -> None:
        context, self._is_new = get_context("spawn"), True
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def _exchange(self, function: Callable[..., Any], *args: object) -> Any:
        self._pipe.send((function, args))
        result, fault = self._pipe.recv()
        if fault:
            raise PagelensError(fault)
        return result


def _serve(pipe: Connection) -> None:
    prepare_worker()
    analyses = Analyses()
    with suppress(EOFError, OSError):  # the window has gone
        while request := pipe.recv_bytes():
            try:
                function, args = pickle.loads(request)
                reply = pickle.dumps((function(analyses, *args), ""))
            except Exception as error:
                reply = pickle.dumps((None, explain(error)))
            pipe.send_bytes(reply)
