"""The window's shell: opening pages, overlays, pointing, exporting and surviving faults."""

import json
import os
from threading import Event

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QGuiApplication, QImage
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QComboBox, QLineEdit

from core.page.archive import load_snapshot
from core.workspace.queries import nodes as node_queries
from gui.window.theme import SELECTION
from resources import EXAMPLES
from tests.systems import KILL

SHOP = EXAMPLES / "shop/index.html"
Key = Qt.Key


def titles(user):
    return [row["title"] for row in user.workspace.table.rows()]


def outline(user):
    """The box, in CSS pixels of the viewport, around the selection's colour on the screen."""
    image = user.window.view.grab().toImage().convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    wanted = QColor(SELECTION).getRgb()[2::-1]
    ys, xs = np.nonzero(np.abs(pixels[..., :3].astype(int) - wanted).max(axis=2) < 50)
    sides = (xs.min(), ys.min(), xs.max(), ys.max()) if len(xs) else ()
    return [side / user.window.view.zoomFactor() for side in sides]


def is_aligned(user, script):
    real = json.loads(user.evaluate(f"JSON.stringify({script})"))
    return outline(user) == pytest.approx(real, abs=4)


def test_an_example_opens_with_its_records_in_the_table(user):
    with user.wait_for(user.session.page_changed):
        user.click(user.window.area.start_page.cards["shop"])
    user.until(lambda: user.workspace.table.records)
    assert titles(user)[:2] == ["Morning Mug", "Reading Lamp"]
    assert user.evaluate("innerWidth") == 1280
    assert user.window.status.summary.text().startswith("8 records")


def test_results_follow_links_history_and_changes(user):
    user.open(SHOP)
    first = titles(user)
    user.click_page("a[rel=next]")
    user.until(lambda: user.workspace.table.records and titles(user) != first)
    user.choose("Go", "Back")
    user.until(lambda: user.workspace.table.records and titles(user) == first)
    user.evaluate("document.querySelector('.product').remove(), 1")
    user.until(lambda: titles(user) == first[1:])


def test_a_dropped_file_opens(user):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(SHOP)])
    keys, buttons = Qt.KeyboardModifier.NoModifier, Qt.MouseButton.LeftButton
    with user.wait_for(user.session.page_changed):
        user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, buttons, keys))
    assert user.session.page.url == SHOP.as_uri()


def test_find_in_page(user):
    user.open(SHOP)
    user.choose("Edit", "Find in Page")
    user.window.area.find_bar.box.setText("Add to basket")
    user.until(lambda: user.window.area.find_bar.count.text() == "1 of 8")


TARGET = "<p id=a style='width:200px;height:50px;margin:90px'>target</p><div style='height:3000px'></div>"


@pytest.mark.parametrize(
    ("page", "element", "scroll"),
    [
        (TARGET, "a", "scrollTo(0, 40)"),
        (f"<html dir=rtl>{TARGET}<div style='width:3000px'>wide</div>", "a", "scrollTo(-60, 40)"),
        (f"<div id=s style='height:300px;overflow:auto'>{TARGET}</div>", "a", "s.scrollTo(0, 40)"),
        (f"<div style='position:fixed'>{TARGET}</div><p style='height:3000px'>", "a", "scrollTo(0, 900)"),
        (f"<div style='height:3000px'><div style='position:sticky;top:0;height:0'>{TARGET}</div></div>", "a", "scrollTo(0, 900)"),
        (f"<body style='margin:0'><iframe style='border:0' width=600 height=300 srcdoc=\"{TARGET}\"></iframe>", "frames[0].a", "frames[0].scrollTo(0, 40)"),
    ],
    ids=["page", "right-to-left", "scroller", "fixed", "sticky", "frame"],
)  # fmt: skip
def test_overlays_stay_aligned(user, serve, page, element, scroll):
    strict = {"Content-Security-Policy": "default-src 'none'; style-src-attr 'unsafe-inline'"}
    user.open(serve({"/": (200, strict, f"<!doctype html>{page}")}))
    rect = f"(r => [r.left, r.top, r.right, r.bottom])({element}.getBoundingClientRect())"
    user.session.set_selection(user.ask(node_queries.select_by_css, "#a"))
    user.until(lambda: is_aligned(user, rect))
    user.evaluate(f"{scroll}, 1")
    user.until(lambda: is_aligned(user, rect))
    user.window.resize(1200, 700)
    user.window.area.viewport.step_zoom(1)
    user.until(lambda: is_aligned(user, rect) and user.evaluate("innerWidth") == 1280)


def test_overlays_change_neither_layout_nor_results(user):
    measures = "document.documentElement.scrollHeight + ' ' + document.documentElement.scrollWidth"
    user.open(SHOP)
    user.until(lambda: user.evaluate("document.documentElement.children.length") == 3)
    before, size = user.session.page.nodes, user.evaluate(measures)
    with user.wait_for(user.session.page_changed):
        user.evaluate("document.body.className = 'changed'")
    assert user.session.page.nodes == before
    for layer in ("Structures", "Fields", "Hidden", "Template"):
        user.choose("View", "Overlays", layer)
    user.rest()
    assert user.evaluate(measures) == size


def test_pointing_selects_without_triggering_and_the_arrows_move(user):
    user.open(SHOP)
    inspector = user.window.inspector
    user.window.show_panel(inspector)
    user.evaluate("clicks = 0, addEventListener('mousedown', () => clicks++, true), 1")
    user.point_at(".product .title a")
    user.until(lambda: inspector.details)
    assert (inspector.text.toPlainText(), inspector.state.text()) == ("Morning Mug", "Visible")
    assert (user.evaluate("clicks"), user.session.page.url) == (0, SHOP.as_uri())
    for key, name in (
        (Key.Key_Up, "h2.title"),
        (Key.Key_Right, "p.prices"),
        (Key.Key_Down, "span.price"),
    ):
        user.qtbot.keyClick(user.window.view.focusProxy(), key)
        user.until(lambda name=name: inspector.details.trail[-1][1] == name)
    with user.wait_for(user.session.notified):
        user.click(inspector.selectors.element.button)
    css = json.dumps(QGuiApplication.clipboard().text())
    user.click(inspector.copy_xpath)
    xpath = json.dumps(QGuiApplication.clipboard().text())
    assert user.evaluate(f"document.querySelector({css}).textContent") == "£14.00"
    assert user.evaluate(f"document.evaluate({xpath}, document, null, 2).stringValue") == "£14.00"


def test_pointing_sees_through_a_stretched_link(user, serve):
    style = "<style>div{position:relative}a::after{content:'';position:absolute;inset:0}</style>"
    user.open(serve({"/": f"{style}<div><a href=/x>Name</a><p><b>£5</b></p></div>"}))
    user.point_at("b")
    assert user.session.document.selection.nodes == user.ask(node_queries.select_by_css, "b").nodes


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("li.product", "8 matches, read as CSS"),
        ("//li[h2]", "8 matches, read as XPath"),
        ("morning mug", "1 match, read as text"),
        ("//li[", "not valid XPath"),
    ],
)
def test_search(user, query, answer):
    user.open(SHOP)
    user.window.inspector.query.setText(query)
    user.until(lambda: answer in user.window.inspector.found.text())


def test_picture_and_snapshot(user, tmp_path):
    user.open(SHOP)
    rows, extent = user.workspace.table.rows(), user.session.page.extent
    user.export("Picture", tmp_path / "page.png")
    picture = QImage(tmp_path / "page.png")
    assert picture.width() == pytest.approx(1280, abs=2)
    assert picture.height() == pytest.approx(extent.height, abs=2)

    user.will_pick_file(saved := tmp_path / "shop.pagelens")
    user.choose("File", "Save Snapshot")
    user.until(saved.exists)
    assert load_snapshot(saved).title == user.session.page.title
    user.open(saved)
    assert not user.session.page.is_live
    assert user.workspace.table.rows() == rows
    user.window.show_panel(inspector := user.window.inspector)
    user.point_at("span.price")
    user.until(lambda: inspector.text.toPlainText() == "£14.00")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{folder}/missing.html", "no such file"),
        ("{folder}/notes.txt", "not an HTML page"),
        ("http://nowhere.invalid/", "host name is unknown"),
        ("{site}missing", "HTTP 404"),
        ("{site}silent", "did not answer"),
        ("{site}dialog", "dialog was dismissed: <b>Hello"),
        ("{site}endless", "never finished"),
    ],
)
def test_a_fault_is_named_and_the_next_page_loads(start, serve, tmp_path, source, message):
    released = Event()
    (tmp_path / "notes.txt").write_text("plain words")
    site = serve(
        {
            "/silent": lambda _: released.wait() and None,
            "/dialog": "<script>alert('<b>Hello')</script>",
            "/endless": "<script>for (;;);</script>",
        }
    )
    user = start(timeout=3)
    user.window.open(source.format(folder=tmp_path, site=site))
    user.until(lambda: message in user.warning)
    released.set()
    user.open(SHOP)
    user.until(lambda: user.session.page and user.session.page.url == SHOP.as_uri())
    user.rest()  # the faulty page may have been analysed first
    assert (len(titles(user)), user.warning) == (8, "")


def test_a_crashed_renderer_leaves_the_work_in_place(user):
    user.open(SHOP)
    os.kill(user.window.view.page().renderProcessPid(), KILL)
    user.until(lambda: "crashed" in user.warning)
    assert len(titles(user)) == 8
    with user.wait_for(user.session.page_changed):
        user.choose("Go", "Reload")
    assert user.warning == ""


def test_a_killed_worker_is_replaced(user):
    user.open(SHOP)
    for child in psutil.Process().children():
        if "spawn_main" in " ".join(child.cmdline()):
            child.kill()
    assert user.ask(node_queries.select_by_css, ".price").nodes
    assert user.warning == ""


def test_navigating_during_analysis_shows_the_last_page(user, serve):
    site = serve({"/": "<ul>" + "<li><a href=/x>Item</a> <i>text</i>" * 4000})
    with user.wait_for(user.session.watcher.captured):
        user.window.open(site)
    user.window.open(str(SHOP))
    user.until(lambda: user.session.page and user.session.page.url == SHOP.as_uri())
    user.rest()
    assert titles(user)[0] == "Morning Mug"


def test_layout_and_recent_pages_come_back(start, serve):
    site = serve({"/": "<title>Remembered</title>"})
    user = start()
    user.open(site)
    user.choose("View", "Panel", "Inspector")
    user.choose("View", "Theme", "Dark")
    user = start()
    assert user.window.panels.currentWidget() is user.window.inspector
    assert user.window.palette().window().color().lightness() < 80
    with user.wait_for(user.session.page_changed):
        user.choose("File", "Open Recent", "Remembered")


def test_every_control_has_a_name(user):
    user.open(SHOP)
    nameless = set()
    for index in range(user.window.panels.count()):
        user.window.panels.setCurrentIndex(index)
        user.rest()
        for kind in (QAbstractButton, QLineEdit, QComboBox, QAbstractItemView):
            for widget in user.window.findChildren(kind):
                is_part = isinstance(
                    widget.parent(), QLineEdit | QAbstractItemView
                ) or widget.parent().inherits("QAbstractSpinBox")
                words = widget.accessibleName() or (kind is QAbstractButton and widget.text())
                if widget.isVisible() and widget.isEnabled() and not is_part and not words:
                    nameless.add((user.window.panels.tabText(index), type(widget).__name__))
    assert not nameless
