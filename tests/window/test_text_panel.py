import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QToolButton

from core.page.capture import Capture
from core.page.style import PROPERTIES
from core.text.page_text import PageText
from resources import EXAMPLES
from tests.text.cases import CASES

APP = EXAMPLES / "app/index.html"


def listed(panel):
    return [finding.text for finding in panel.model.rows]


def choose(panel, facet, value):
    box = panel.filters[facet]
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def button_for(panel, action):
    return next(b for b in panel.findChildren(QToolButton) if b.defaultAction() is action)


@pytest.fixture
def panel(user):
    user.open(APP)
    user.window.show_panel(user.window.text)
    user.until(lambda: listed(user.window.text))
    user.rest()
    return user.window.text


def test_filter_search_and_copy(user, panel):
    choose(panel, "class", "suspicious")
    assert panel.filters["class"].currentText() == "Suspicious (2)"
    panel.search.setText("PARTNER")
    panel.copy.trigger()
    assert QGuiApplication.clipboard().text() == "Visit our partner for discount pallets"


def test_a_click_jumps_and_the_inspector_says_why(user, panel):
    panel.search.setText("cheap pallets")
    spot = panel.table.visualRect(panel.model.index(0, 0)).center()
    user.qtbot.mouseClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    inspector = user.window.inspector
    user.until(lambda: inspector.details)
    assert inspector.state.text() == "Hidden"
    assert "same colour" in inspector.reason.text()


def test_the_export_equals_the_command(user, pagelens, tmp_path):
    user.open(APP)
    user.export("Text", tmp_path / "text.json")
    exported = json.loads((tmp_path / "text.json").read_text())
    printed = json.loads(pagelens("text", APP, "--format", "json").stdout)
    for group in ("visible", "hidden"):
        assert [(f["text"], f["selector"]) for f in exported[group]] == [
            (f["text"], f["selector"]) for f in printed[group]
        ]


def test_unmatched_strings_exported_in_four_clicks(user, tmp_path):
    user.open(APP)
    panel, tabs = user.window.text, user.window.panels.tabBar()
    tab = tabs.tabRect(user.window.panels.indexOf(panel)).center()
    user.qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tab)
    user.will_pick_file(APP.with_name("strings.resx"))
    user.click(button_for(panel, panel.strings))
    user.until(lambda: panel.filters["status"].currentData() == "to fix")
    user.will_pick_file(path := tmp_path / "unmatched.txt")
    user.click(button_for(panel, panel.export))
    user.until(path.exists)
    unmatched = path.read_text().splitlines()
    assert "Export list" in unmatched
    assert not {"New order", "You have 2 orders to pack today."} & set(unmatched)


def test_a_malformed_string_table_names_its_line(user, panel, tmp_path):
    (tmp_path / "bad.json").write_text('{\n"a": "x",\n"b" "y"}')
    panel.tables.load([tmp_path / "bad.json"])
    user.until(lambda: "line 3" in user.warning)


def test_recording_gathers_every_screen(user, serve):
    site = serve({"/a": "<p>Same<p>First", "/b": "<p>Same<p>Second<p hidden>Never"})
    panel = user.window.text
    user.open(site + "a")
    user.choose("Tools", "Record")
    user.rest()
    user.open(site + "b")
    user.until(lambda: listed(panel) == ["Same", "First", "Second"])
    assert panel.model.rows[0].pages == [site + "a", site + "b"]


def test_tables_judge_what_was_recorded_before_them(user, serve, tmp_path):
    site = serve({"/a": "<p>Ja<p>Later", "/b": "<p>Oben<p>Loose words"})
    files = {
        "main/en.json": {"yes": "Yes", "later": "Later"},
        "main/de.json": {"yes": "Ja"},
        "main/fr.json": {"yes": "Oui", "later": "Later"},
        "more/de.json": {"top": "Oben"},
    }
    for name, texts in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(texts))
    panel = user.window.text
    user.open(site + "a")
    user.choose("Tools", "Record")
    user.until(lambda: any(s.picture for one in panel.recorder.screens for s in one.strings))
    user.open(site + "b")
    user.until(lambda: len(listed(panel)) == 4)
    user.until(lambda: any(string.picture for string in panel.recorder.screens[1].strings))
    user.will_pick_file(tmp_path / "main")
    user.choose("Tools", "Load a Folder of String Tables")
    user.until(lambda: listed(panel) == ["Later", "Oben", "Loose words"])
    panel.tables.load([tmp_path / "more/de.json"])
    user.until(lambda: listed(panel) == ["Later", "Loose words"])
    assert panel.tables.language.currentText() == "As on the page: German (de)"

    user.export("Localisation Report", tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "main/de.json" in html.replace("<wbr>", "") and html.count("data:image/png") == 2
    user.export("Recorded Text", tmp_path / "all.json")
    statuses = [one["status"] for one in json.loads((tmp_path / "all.json").read_text())["visible"]]
    assert statuses == ["translated", "untranslated", "translated", "unmatched"]

    panel.tables.language.setCurrentIndex(index := panel.tables.language.findData("fr"))
    panel.tables.language.activated.emit(index)
    user.until(lambda: "Later" not in listed(panel))
    user.choose("Tools", "Unload the String Tables")
    user.until(lambda: [item.status for item in panel.model.rows] == [None] * 4)


def test_a_report_on_the_page_on_show(user, tmp_path):
    user.open(APP)
    user.export("Localisation Report", tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "Returns awaiting inspection" in html and "data:image/png" in html


@pytest.mark.parametrize("name", ["picture", "on-a-picture", "displayed-on-scrolling"])
def test_the_panel_takes_the_same_closer_look(user, serve, name):
    user.open(serve({"/": f"<!doctype html>{CASES[name]}"}))
    user.window.show_panel(panel := user.window.text)
    user.until(lambda: [f.text for f in panel.model.rows if not f.reason] == ["SEEN"])


@pytest.mark.parametrize(
    "name",
    [
        "display",
        "details",
        "off-screen",
        "same-colour",
        "font-size",
        "opaque-box",
        "clip",
        "opacity",
    ],
)
def test_reveal_and_undo(user, serve, name):
    def as_it_is(tab):
        """A real capture would first undo the revealing."""
        asked = {"computedStyles": PROPERTIES, "includePaintOrder": True}
        reply = tab.connection.send("DOMSnapshot.captureSnapshot", **asked)
        return reply.result(20)

    def is_seen():
        page = Capture(user.in_tab(as_it_is), user.evaluate("devicePixelRatio"), {}).snapshot()
        pieces = PageText(page).visibility.pieces.values()
        return any("GONE" in p.text and not p.hidden for each in pieces for p in each)

    user.open(serve({"/": f"<!doctype html>{CASES[name]}"}))
    user.window.show_panel(panel := user.window.text)
    user.until(lambda: "GONE" in listed(panel))
    panel.table.selectRow(listed(panel).index("GONE"))
    user.rest()
    user.choose("Tools", "Reveal")
    user.until(is_seen)
    user.choose("Tools", "Reveal")
    user.until(lambda: not is_seen())
