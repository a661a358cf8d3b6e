"""A crawl in a process of its own, for the window, which watches it through the job store."""

import gc
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

from core.jobs.crawl.options import CrawlOptions
from core.jobs.store import JobStore
from core.jobs.worker import start_worker
from core.logs import explain
from core.page.passwords import PASSWORDS, Password
from core.page.tab import Launcher

DIED = "The crawl stopped unexpectedly. What it had found is kept."


class CrawlProcess:
    def __init__(self, store: Path, options: CrawlOptions, launch: Launcher) -> None:
        far_end, self._line = Pipe(duplex=False)
        self._worker = start_worker()
        self._outcome = self._worker.submit(_run, store, options, launch, far_end, PASSWORDS)

    @property
    def running(self) -> bool:
        return not self._outcome.done()

    def stop(self) -> None:
        with suppress(OSError):  # it has ended by itself
            self._line.send_bytes(b"stop")

    def close(self) -> str:
        """Stop the crawl, wait for its last batch, and say what went wrong, if anything did."""
        self.stop()
        try:
            self._outcome.result()
        except Exception as error:
            message = explain(error)
            return DIED if isinstance(error, BrokenProcessPool) else message
        finally:
            self._line.close()
            self._worker.shutdown(wait=False)
        return ""


def run_crawl(
    launch: Launcher,
    store: JobStore,
    options: CrawlOptions,
    stopping: Callable[[], bool],
    report: Callable[[int, int], object] = lambda _done, _total: None,
) -> None:
    """Each mode is imported only when it runs: the window needs neither."""
    if options.render:
        from core.jobs.crawl.render import crawl_rendered

        launch(lambda b: crawl_rendered(b, store, options, stopping, report), options.login)
    else:
        from core.jobs.crawl.run import Crawl

        gc.freeze()  # the collector need not walk through all the imported code again and again
        gc.set_threshold(20_000)
        Crawl(store, options).run(stopping, report)


def _run(
    path: Path,
    options: CrawlOptions,
    launch: Launcher,
    line: Connection,
    passwords: dict[str, Password],
) -> None:
    PASSWORDS.update(passwords)
    with JobStore(path) as store:
        run_crawl(launch, store, options, line.poll)
