"""`run_pages` on a Dask cluster.

Qt needs a main thread, which a Dask task lacks, so each task renders in a child process.
"""

# mypy: disable-error-code="no-untyped-call, import-untyped"

import pickle
import subprocess
import sys
from collections.abc import Generator, Sequence
from itertools import islice

import msgspec

from core.errors import PagelensError
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task, run_pages
from core.jobs.receipt import Failure
from core.page.passwords import PASSWORDS
from core.page.tab import Browser, Launcher

_LARGEST_SHARE = 25  # URLs for one task: enough to pay for starting a browser
_CONNECT_SECONDS = 10
# -P keeps the worker's current folder, with whatever it holds, off the import path.
_CHILD = (sys.executable, "-P", "-c", f"import {__name__} as cluster; cluster.render_share()")


def run_pages_on_cluster(
    address: str, launch: Launcher, urls: Sequence[str], task: Task
) -> Generator[PageResult, None, None]:
    """Dask gives the share of a worker that dies to another."""
    try:
        import cloudpickle
        from distributed import Client, as_completed
    except ImportError as error:
        raise PagelensError('--scheduler needs Dask: pip install "pagelens[cluster]"') from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PagelensError(f"No Dask scheduler answers at {address}.") from error
    with client:
        slots = sum(client.nthreads().values())
        if not slots:
            raise PagelensError(f"The Dask scheduler at {address} has no workers.")
        size = min(_LARGEST_SHARE, len(urls) // (2 * slots) + 1)
        shares = (urls[start : start + size] for start in range(0, len(urls), size))
        job = cloudpickle.dumps((launch, task, PASSWORDS))
        running, sent = as_completed(loop=client.loop), {}

        def send(count: int) -> None:
            for share in islice(shares, count):
                future = client.submit(_read_share, job, share, pure=False)
                sent[future.key] = share
                running.add(future)

        send(4 * slots)
        for future in running:
            share = sent.pop(future.key)
            if future.cancelled():
                raise PagelensError(f"The Dask scheduler at {address} was lost.")
            try:
                yield from future.result()
            except Exception as error:  # whatever ended the task, on a machine that is not ours
                yield from _failed(share, f"The cluster could not read it: {error}")
            send(1)


def render_share() -> None:
    """The child process: a job on standard input, a line for each result on standard output."""
    job, urls = pickle.load(sys.stdin.buffer)
    launch, task, passwords = pickle.loads(job)
    PASSWORDS.update(passwords)
    output, sys.stdout = sys.stdout.buffer, sys.stderr  # a user's function may print

    def render(browser: Browser) -> None:
        for result in run_pages(browser, urls, task):
            output.write(msgspec.json.encode(result) + b"\n")
            output.flush()  # fails, and so ends this process, once the worker has gone

    launch(render)


def _read_share(job: bytes, urls: Sequence[str]) -> list[PageResult]:
    child = subprocess.run(_CHILD, input=pickle.dumps((job, urls)), capture_output=True)
    whole_lines = child.stdout.split(b"\n")[:-1]
    results = [msgspec.json.decode(line, type=PageResult) for line in whole_lines]
    missed = set(urls) - {result.url for result in results}
    cause = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    return results + _failed(sorted(missed), f"The worker's browser ended early. {cause}".strip())


def _failed(urls: Sequence[str], error: str) -> list[PageResult]:
    return [PageResult(url=url, failure=Failure(url, error)) for url in urls]
