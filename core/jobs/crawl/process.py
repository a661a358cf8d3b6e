"""A crawl in a process of its own, for the window, which watches it through the job store."""

import signal
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path

from core.crawl.options import CrawlOptions
from core.errors import PagelensError
from core.jobs.store import JobStore
from core.page.tab import Launcher

_PATIENCE = 3.0  # seconds for a stopped crawl to write its last batch


class CrawlProcess:
    def __init__(self, store: Path, options: CrawlOptions, launch: Launcher) -> None:
        context = get_context("spawn")
        self._line, far_end = context.Pipe()
        self._process = context.Process(target=_run, args=(store, options, launch, far_end))
        self._process.daemon = True
        self._process.start()
        far_end.close()

    @property
    def running(self) -> bool:
        return self._process.is_alive()

    def stop(self) -> None:
        with suppress(OSError):  # it has ended by itself
            self._line.send_bytes(b"stop")

    def close(self) -> str:
        """End the process, and say what went wrong in it, if anything did."""
        self.stop()
        self._process.join(_PATIENCE)
        self._process.kill()
        self._process.join()
        with self._line, suppress(EOFError, OSError):
            if self._line.poll():
                return self._line.recv_bytes().decode()
        return (
            "The crawl stopped unexpectedly. What it found is kept."
            if self._process.exitcode
            else ""
        )


def _run(path: Path, options: CrawlOptions, launch: Launcher, line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides what Ctrl+C does
    stopping = line.poll  # also true once the window's process is gone
    try:
        with JobStore(path) as store:
            if options.render:
                from core.jobs.crawl.render import crawl_rendered

                launch(lambda b: crawl_rendered(b, store, options, stopping), options.login)
            else:
                from core.jobs.crawl.run import crawl

                crawl(store, options, stopping)
    except PagelensError as error:
        line.send_bytes(str(error).encode())
    if line.poll():  # closing a pipe with something unread in it would lose the message
        with suppress(EOFError, OSError):
            line.recv_bytes()
