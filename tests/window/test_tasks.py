"""No exception off the window's thread vanishes, ends a thread or leaves anything stuck."""

import operator
from threading import Event

import pytest
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from core.jobs.collect.job import CollectJob
from core.logs import log_path
from core.workspace.queries.nodes import select_by_css
from gui.browser.tab import WebTab
from gui.window.site import results
from gui.window.tasks import Lane
from resources import EXAMPLES
from tests.jobs import sites
from tests.window.user import Planted

SHOP = EXAMPLES / "shop/index.html"
TOLD = "An unexpected error occurred (Planted). The log has the details."


def fail(*_):
    raise Planted


@pytest.mark.parametrize("where", ["work", "then"])
def test_an_exception_is_logged_and_shown_and_its_lane_goes_on(user, caplog, where):
    tasks, warnings, done = user.session.tasks, [], []
    user.session.warned.connect(warnings.append)
    for lane in Lane:
        tasks.run(lane, *((fail,) if where == "work" else (int, fail)))
        tasks.run(lane, int, done.append)
    user.until(lambda: len(done) == len(Lane))
    assert warnings == [TOLD] * len(Lane) and user.warning == TOLD
    assert caplog.text.count("raise Planted") == len(Lane)


def test_an_exception_in_the_worker_process_is_shown_and_is_in_the_log(user):
    user.open(SHOP)
    user.session.ask(operator.neg, then=fail)
    user.until(lambda: "TypeError" in user.warning)
    assert user.ask(select_by_css, ".price").nodes
    user.choose("Help", "Show Log")

    def log():
        dialogs = (d for d in user.window.findChildren(QDialog) if d.windowTitle() == "Log")
        return "".join(dialog.findChild(QPlainTextEdit).toPlainText() for dialog in dialogs)

    user.until(lambda: "bad operand type for unary -" in log())
    assert "Traceback" in log_path().read_text("utf-8")


def test_the_page_is_watched_on_after_an_exception(user, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(WebTab, "capture", fail)
        user.window.open(str(SHOP))
        user.until(lambda: user.warning == TOLD)
    user.open(EXAMPLES / "shop/page-2.html")
    assert len(user.rows) == 8


def test_a_run_that_raises_says_so_keeps_its_rows_and_can_go_on(user, serve, monkeypatch):
    user.open(serve(sites.shop(2)[0]))
    with monkeypatch.context() as patch:
        patch.setattr(CollectJob, "read_details", fail)
        user.collect()
    panel = user.window.collect.results
    assert TOLD in panel.receipt.verdict.text() and user.window.view.isEnabled()
    assert len(user.rows) == 10
    user.click(panel.resume_button)
    assert user.finish_run().complete


def test_a_crawl_is_read_again_after_an_exception(user, serve, monkeypatch):
    panel = user.window.site
    panel.address.setText(serve({"/": "<p>Hello</p>"}))
    with monkeypatch.context() as patch:
        patch.setattr(results, "summarise", fail)
        user.choose("Tools", "Crawl the Site")
        user.until(lambda: panel.problem.text() == TOLD)
    panel.results.refresh()
    user.until(lambda: panel.summary)


def test_a_slow_export_holds_up_neither_pointing_nor_sorting(user, tmp_path):
    user.open(SHOP)
    released, sorted_rows = Event(), []
    user.session.write(tmp_path / "slow.xlsx", lambda: released.wait(60))
    try:
        user.point_at("span.price")
        user.session.tasks.run(Lane.TABLES, list, sorted_rows.append)
        user.until(lambda: sorted_rows and user.session.document.selection.nodes)
    finally:
        released.set()
