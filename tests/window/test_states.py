"""The window never shows, offers or says what is not so, and never drops the user's work."""

import json

import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from core.jobs.store import stored_runs
from core.table.transforms import rename_column
from core.workspace.history import list_runs
from core.workspace.queries import nodes as node_queries
from gui.window.docks import fit_window
from resources import EXAMPLES
from tests.jobs import sites
from tests.jobs.interrupting import hold
from tests.window.test_site import SITE, crawl, finish
from tests.window.test_window import outline
from tests.window.user import User

SHOP = EXAMPLES / "shop/index.html"


def open_list(user, page):
    user.open(page)
    user.until(lambda: user.workspace.table.records)


def turn_wheel(user, notches):
    point, turn = QPointF(100, 100), QPoint(0, -120 * notches)
    buttons, keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QWheelEvent(point, point, QPoint(), turn, buttons, keys, Qt.ScrollPhase(0), False)
    QApplication.sendEvent(user.window.view.focusProxy(), event)


def test_rows_that_were_not_exported_outlast_any_number_of_runs(user, serve, tmp_path):
    user.open(serve(sites.shop(2)[0]))
    user.collect()
    for number in range(4):
        user.open(serve(sites.shop(1)[0]))
        user.collect()
        user.export("Records", tmp_path / f"{number}.json")
        user.until(lambda: user.workspace.run.is_exported)
    assert len(stored_runs("window")) == 4
    oldest = list_runs()[-1]
    assert oldest.title.endswith("10 rows, not exported")
    user.choose("Collect", "Show an Earlier Run", oldest.title)
    user.until(lambda: len(user.rows) == 10)


def test_switching_record_off_keeps_the_recording(user, serve, tmp_path):
    site, recorder = serve({"/a": "<p>First", "/b": "<p>Second"}), user.window.text.recorder
    for page, count in (("a", "1 string "), ("b", "2 strings")):
        user.open(site + page)
        user.choose("Tools", "Record")
        user.until(lambda count=count: count in recorder.count.text())
        user.choose("Tools", "Record")
    user.export("Recorded Text", tmp_path / "all.txt")
    assert (tmp_path / "all.txt").read_text().split() == ["First", "Second"]
    user.choose("Tools", "Discard the Recording")
    assert not recorder.export.isEnabled()


def test_with_site_in_front_export_offers_the_crawl(user, serve, tmp_path):
    panel = crawl(user, serve(SITE))
    finish(user, panel)
    user.click(export := user.window.export)
    assert export.choices.isVisible() and panel.exports["urls"] in export.choices.actions()
    export.choices.close()
    user.window.show_panel(user.window.structures)
    assert not export.isEnabled()  # this page has no list


def test_an_empty_crawl_replaces_no_file(user, serve, tmp_path):
    finish(user, crawl(user, serve({"/": "<p>Home", "/robots.txt": "User-agent: *\nDisallow: /"})))
    (path := tmp_path / "urls.txt").write_text("earlier")
    user.will_pick_file(path)
    user.choose("File", "Export", "Site", "URLs")
    user.until(lambda: "left as it was" in user.warning)
    assert path.read_text() == "earlier"


def test_a_crawl_may_be_told_that_a_link_is_no_action(user, serve):
    site = serve({"/": "<a href=/posts/1/delete>Delete</a>", "/posts/1/delete": "<p>An essay"})
    user.window.site.form.allow.setText("/posts/")
    finish(user, crawl(user, site))
    assert "/posts/1/delete" in site.requests


def test_the_status_bar_counts_what_was_written(user, tmp_path):
    open_list(user, SHOP)
    user.window.records.filter.setText("Morning Mug")
    user.export("Records", path := tmp_path / "some.json")
    user.until(lambda: user.window.status.news.text() == f"Saved 1 of 8 records to {path}")


def test_an_exported_receipt_has_the_columns_as_they_are_now(user, serve, tmp_path):
    user.open(serve(sites.shop(1)[0]))
    user.collect()
    user.edit_column(rename_column, "title", "product")
    user.export("Records", path := tmp_path / "rows.json")
    found = json.loads(path.read_bytes())
    assert list(found["receipt"]["fill_rates"]) == list(found["records"][0])
    assert "product" in found["records"][0]


def test_an_error_leaves_once_the_user_has_got_on_but_the_page_keeps_its_own(user, serve):
    open_list(user, serve(sites.shop(2)[0]))
    user.choose("Collect", "Choose Paging Control")
    user.click_page(".price")
    user.until(lambda: user.warning)
    assert user.collect().complete and not user.warning
    user.open(serve({"/": (404, {}, "<p>Not here")}))
    user.point_at("p")
    assert "404" in user.warning


def test_a_second_window_leaves_the_first_ones_run_alone(user, serve, qtbot):
    routes, _ = sites.shop(3)
    site, asked = serve(routes), hold(routes, "/?page=2")
    open_list(user, site)
    user.click(user.window.collect.collect_button)
    user.until(asked.is_set)
    other = User(qtbot)
    try:
        other.window.show_start(False)
        other.choose("View", "Panel", "Collect")
        assert not other.window.notice.isVisible() and not other.warning
        assert not other.window.collect.results.resume.isEnabled()
    finally:
        other.leave()


def test_the_first_window_fits_a_small_screen_and_the_page_stays_legible(user):
    open_list(user, SHOP)
    size = fit_window(QSize(1440, 900))
    user.window.resize(size)
    assert user.window.size() == size and size.height() <= 830
    user.window.resize(900, 600)
    room = user.window.area.viewport
    user.until(lambda: user.window.size() == QSize(900, 600) and room.width() > 520)
    assert room.height() > 300 and user.window.view.zoomFactor() >= 0.6


def test_the_layout_does_not_follow_the_panels(user):
    def has_usual_size():
        return user.evaluate("innerWidth + 'x' + innerHeight") == "1280x800"

    open_list(user, SHOP)
    assert user.session.page.viewport == (1280, 800)
    for entry in ("Records", "Side Panels"):
        before = user.window.area.size()
        next(a for a in user.window.menu("View").actions() if a.text() == entry).trigger()
        user.until(lambda before=before: user.window.area.size() != before and has_usual_size())


def test_the_foot_of_the_viewport_can_be_reached(user, serve):
    user.open(serve({"/": "<!doctype html><p>Top<p id=foot style='position:fixed;bottom:0'>Foot"}))
    room = user.window.area.viewport
    assert room.in_sight[1] < 750
    turn_wheel(user, 9)
    assert room.in_sight[1] == pytest.approx(800)
    turn_wheel(user, -9)
    assert room.in_sight[0] == 0
    user.session.select(user.ask(node_queries.select_by_css, "#foot").nodes)
    user.until(lambda: room.in_sight[1] == pytest.approx(800))


def test_keys_and_find_reach_the_foot_of_the_viewport(user, serve):
    user.open(serve({"/": "<!doctype html><a href=/x style='position:fixed;bottom:0'>Foot</a>"}))
    room, proxy = user.window.area.viewport, user.window.view.focusProxy()
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_Tab):
        user.qtbot.keyClick(proxy, key)
        user.until(lambda: room.in_sight[1] == pytest.approx(800))
        room.rewind()
    user.choose("Edit", "Find in Page")
    user.until(lambda: room.in_sight == pytest.approx((0, 800)))
    user.until(lambda: user.evaluate("innerWidth + 'x' + innerHeight") == "1280x800")


@pytest.mark.parametrize("position", ["sticky", "fixed"])
def test_overlays_pass_under_a_header(user, serve, position):
    page = f"""<!doctype html><body style="margin:0;height:3000px">
        <div style="position:fixed;inset:0;z-index:-1;background:#eee"></div>
        <form style="position:{position};top:0;height:100px;width:100%;background:#fff">
            <input name=contains></form>
        <p id=a style="margin:200px;height:150px">target"""
    user.open(serve({"/": page}))
    user.session.set_selection(user.ask(node_queries.select_by_css, "#a"))
    user.until(lambda: outline(user))
    user.evaluate("scrollTo(0, a.offsetTop - 40), 1")
    user.until(lambda: outline(user)[1::2] == pytest.approx([100, 190], abs=4))


def test_only_the_chosen_list_is_outlined(user):
    open_list(user, EXAMPLES / "search/index.html")
    user.rest()
    document = user.session.document
    shapes = [shape for group in document.overlays["structures"] for shape in group.shapes]
    assert len(document.lists.structures) > 1 and len({shape.colour for shape in shapes}) == 1


def test_a_list_out_of_sight_is_offered(user, serve):
    rows = sites.listing(map(sites.row, range(8)), "")
    open_list(user, serve({"/": f"<!doctype html><div style='height:2000px'>Welcome</div>{rows}"}))
    signpost = user.window.signpost
    user.until(signpost.isVisible)
    assert signpost.text() == "Scroll to the 8 records"
    user.click(signpost)
    user.until(lambda: not signpost.isVisible() and user.evaluate("scrollY") > 1000)


def test_long_template_lines_wrap(user):
    open_list(user, SHOP)
    user.window.show_panel(panel := user.window.template)
    panel.editor.setPlainText("li" + ".a-very-long-class" * 12)
    user.until(lambda: panel.editor.document().firstBlock().lineCount() > 1)
    assert not panel.editor.horizontalScrollBar().maximum()
