import socket

import pytest

from core.jobs.crawl.findings import find_issues, find_occurrences
from core.jobs.crawl.options import CrawlOptions
from core.jobs.crawl.process import run_crawl
from core.jobs.crawl.results import url_rows
from core.jobs.crawl.summary import summarise
from core.jobs.crawl.tables import open_crawl
from core.net import private_hosts, retry
from core.page.source import take_password


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """The only host names that there are. Each maps to an address, or to a function giving one."""
    known = {}

    def look_up(host, port, *_, **__):
        address = host if host.startswith("127.") else known.get(host)
        if address is None:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        address = address() if callable(address) else address
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port or 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(retry, "FIRST_BACK_OFF", 0.01)
    return known


class Crawled(dict):
    """The rows of a crawl by URL, which is relative where it lies under the start address."""

    def __init__(self, store, site):
        super().__init__({row["url"].removeprefix(site): row for row in url_rows(store)})
        self.summary = summarise(store)
        self.findings = {
            finding: find_occurrences(store, finding) for finding in find_issues(store)
        }

    def having(self, result):
        return {url for url, row in self.items() if row["result"] == result}


@pytest.fixture
def crawl():
    def crawl(url, *, launch=None, resume=False, recipe=None, stop=lambda: False, **given):
        options = CrawlOptions(take_password(str(url)), **{"delay": 0} | given)
        with open_crawl(options, resume, recipe) as store:
            run_crawl(launch, store, options, stop)
            return Crawled(store, url)

    return crawl


@pytest.fixture
def inside(monkeypatch):
    """A socket that counts as private, while the tests' servers count as public.

    The test fails if anything connects to it.
    """
    monkeypatch.setattr(private_hosts, "is_public", lambda address: address == "127.0.0.1")
    with socket.create_server(("127.0.0.2", 0)) as listener:
        yield listener
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
