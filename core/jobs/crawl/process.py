"""A crawl in a process of its own, for the window, which watches it through the job store."""

from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path

from core.errors import PagelensError
from core.jobs.crawl.options import CrawlOptions
from core.jobs.store import JobStore
from core.jobs.worker import start_worker
from core.page.tab import Launcher

DIED = "The crawl stopped unexpectedly. What it had found is kept."


class CrawlProcess:
    def __init__(self, store: Path, options: CrawlOptions, launch: Launcher) -> None:
        far_end, self._line = Pipe(duplex=False)
        self._worker = start_worker()
        self._outcome = self._worker.submit(_run, store, options, launch, far_end)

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
        except PagelensError as error:
            return str(error)
        except BrokenProcessPool:
            return DIED
        finally:
            self._line.close()
            self._worker.shutdown(wait=False)
        return ""


def _run(path: Path, options: CrawlOptions, launch: Launcher, line: Connection) -> None:
    stopping = line.poll
    with JobStore(path) as store:
        if options.render:
            from core.jobs.crawl.render import crawl_rendered

            launch(lambda browser: crawl_rendered(browser, store, options, stopping), options.login)
        else:
            from core.jobs.crawl.run import crawl

            crawl(store, options, stopping)
