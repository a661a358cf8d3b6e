"""Real parts for every test: Chromium, servers on loopback, and the installed command.

With `-p no:pytest-qt`, Qt is never loaded, and only the tests that need no browser run.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from core.page.passwords import PASSWORDS
from core.page.tab import TabOptions
from core.text.page_text import PageText
from tests.servers import serving

# No name is ever looked up, in this process or in a command that it starts.
os.environ["QTWEBENGINE_CHROMIUM_FLAGS"] = (
    '--host-resolver-rules="MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.*"'
)
for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
    del os.environ[name]
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")
MAIN = Path(__file__).parent.parent / "main.py"
QT_FIXTURES = {"qapp", "qtbot", "browser", "pagelens"}


def has_qt(config):
    return config.pluginmanager.has_plugin("pytest-qt")


def pytest_configure(config):
    if has_qt(config):
        from PySide6.QtCore import QCoreApplication, Qt

        from gui.browser.engine import configure

        configure(screen=False)
        # A test cannot fill in the system's own.
        QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    else:
        sys.modules["PySide6"] = None  # importing it fails


def pytest_ignore_collect(collection_path, config):
    return (collection_path.name in ("browser", "window", "parity") and not has_qt(config)) or None


def pytest_collection_modifyitems(config, items):
    if not has_qt(config):
        items[:] = [item for item in items if QT_FIXTURES.isdisjoint(item.fixturenames)]


def run_beside_qt(job):
    from gui.browser import headless

    return headless.run_beside_qt(job)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty data folder, in place of the user's."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PAGELENS_HOME", str(folder))
    PASSWORDS.clear()  # an earlier test's server may have had the same port
    return folder


@pytest.fixture(scope="session")
def browser(qapp):
    from gui.browser.headless import HeadlessBrowser

    browser = HeadlessBrowser()
    yield browser
    browser.close()


@pytest.fixture(scope="session")
def drive(browser):
    """`drive(job, **options)` runs `job(tab)` off Qt's thread, in a new tab, for its result."""

    def drive(job, **options):
        def in_tab():
            with browser.tab(TabOptions(**options)) as tab:
                if "timeout" in options:  # it is for the page, not for a renderer's slow start
                    tab.connection.call("Page.getFrameTree", time.monotonic() + 60)
                return job(tab)

        return run_beside_qt(in_tab)

    return drive


@pytest.fixture(scope="session")
def shared_tab(browser):
    stack = ExitStack()
    yield run_beside_qt(lambda: stack.enter_context(browser.tab(TabOptions())))
    run_beside_qt(stack.close)


@pytest.fixture(scope="session")
def render(shared_tab, tmp_path_factory):
    """`render(html or Path or URL)` gives the page's Snapshot."""

    def render(page, look=lambda tab: tab.capture().snapshot()):
        if isinstance(page, str) and not page.startswith(("http://", "https://")):
            html, page = page, tmp_path_factory.mktemp("page") / "page.html"
            page.write_text(html if html.startswith("<!") else f"<!doctype html>{html}", "utf-8")

        def job():
            shared_tab.open(page.as_uri() if isinstance(page, Path) else page)
            return look(shared_tab)

        return run_beside_qt(job)

    return render


@pytest.fixture(scope="session")
def read(render):
    """`read(html or Path)` gives the page's PageText."""
    return cache(lambda page: PageText(render(page)))


@pytest.fixture
def serve():
    """`serve(folder or routes)` starts a server for this test; see `tests.servers.serving`."""
    with ExitStack() as stack:
        yield lambda site: stack.enter_context(serving(site))


@pytest.fixture
def pagelens(tmp_path):
    """`pagelens(*args)` runs the real command in `tmp_path`, and gives the finished process."""

    def run(*args, **options):
        words = [sys.executable, MAIN, *map(str, args)]
        return subprocess.run(
            words, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=150, **options
        )

    return run
