"""Many screens as one report, from the command."""

import json
import re
from base64 import b64decode

import pytest
from msgspec.structs import replace
from openpyxl import load_workbook

from core.localisation.check import Check
from core.localisation.recording import Recording
from core.localisation.review import review_screens
from core.text.report import TextItem

HEAD = "<!doctype html><html lang=de><meta charset=utf-8><p><a href=/>Start</a> › Loans"
PANE = (
    "<div style='height:99px;overflow:auto'><p style='margin:900px 0;background:red'>Sign out</div>"
)
SITE = {
    "/a": f"{HEAD}<p>Due in 3 days<p>&lt;b>Odd&lt;/b> 1 thing<h1>Long saw</h1>{PANE}",
    "/b": f"{HEAD}<p>Due in 5 days<p>&lt;b>Odd&lt;/b> 2 thing<input value='Long saw'>",
}


def test_each_problem_is_listed_once(survey, check):
    screens = [survey(html) for html in SITE.values()]
    report = review_screens(check, lambda: screens, "")
    found = [(f.kind, f.subject, f.key, f.file, len(f.occurrences)) for f in report.findings]
    assert found[:4] == [
        ("untranslated", "Loans", "nav.loans", "de.json", 2),
        ("untranslated", "Due in {days} days", "due", "de.json", 2),
        ("unmatched", "<b>Odd</b> 1 thing", "", "", 2),
        ("untranslated", "Sign out", "sign_out", "de.json", 1),
    ]
    assert {kind for kind, *_ in found[4:]} == {"not shown"}
    assert {"nav.tools", "member"} <= (unshown := {key for _, _, key, *_ in found[4:]})
    assert not {"nav.home", "nav.loans"} & unshown


def test_a_page_that_is_wholly_untranslated_counts_in_the_language_of_the_rest(survey, check):
    screens = [replace(survey(html), language="en") for html in ("<p>Tools", "<p>Werkzeuge")]
    assert review_screens(check, lambda: screens, "").findings[0].key == "nav.tools"
    assert "No translation was checked" in review_screens(check, lambda: screens[:1], "").notes[0]


def test_a_recording_is_judged_by_tables_that_come_later(survey, tables):
    recording = Recording()
    for html in ("<h1>Long saw</h1><p>Loans", "<input value='Long saw'><p>Other"):
        screen = survey(html)
        recording.add([TextItem(s.text, "", None, "", None) for s in screen.strings[:2]], screen)
    assert {item.status for item in recording.list_items(None)} == {None}
    statuses = {item.text: item.status for item in recording.list_items(Check([tables]))}
    assert statuses == {"Long saw": "data", "Loans": "untranslated", "Other": "unmatched"}


def test_the_command_gives_statuses(pagelens, serve, tables):
    document = json.loads(pagelens("text", serve(SITE) + "b", "--strings", tables).stdout)
    crumbs = document["visible"][0]
    assert (document["language"], crumbs["status"]) == ("de", "untranslated")
    assert crumbs["keys"] == ["nav.home", "nav.loans"]
    assert crumbs["parts"][0] == {"text": "Start", "status": "translated", "keys": ["nav.home"]}


def test_the_report_has_pictures_and_can_fail_a_build(pagelens, serve, tables, tmp_path):
    from PySide6.QtGui import QImage

    site, options = serve(SITE), ("--strings", tables, "--fail-on", "untranslated")
    done = pagelens("text", site + "a", site + "b", site + "gone", *options, "--findings", "r.html")
    assert (done.returncode, done.stdout) == (4, "")
    html = (tmp_path / "r.html").read_text("utf-8")
    assert "incomplete" in html and "<b>Odd" not in html and str(tmp_path) not in html
    pictures = [QImage.fromData(b64decode(data)) for data in re.findall('base64,([^"]+)', html)]
    assert len(pictures) == 4
    scrolled = pictures[2]  # its pane had to be scrolled
    assert scrolled.pixelColor(scrolled.width() - 9, scrolled.height() // 2).name() == "#ff0000"


def test_the_workbook_and_the_pages_text_from_one_run(pagelens, serve, tables, tmp_path):
    options = "--strings", tables, "--findings", "r.xlsx", "-o", "all.csv"
    assert pagelens("text", serve(SITE) + "b", *options).returncode == 0
    sheet = load_workbook(tmp_path / "r.xlsx")["Untranslated strings"]
    assert [row[0] for row in sheet.values] == ["Text", "Loans", "Due in {days} days"]
    assert "Start (translated)" in (tmp_path / "all.csv").read_text("utf-8-sig")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--strings", "locales", "--language", "ko"], "There are: de, en"),
        (["--fail-on", "untranslated"], "Add --strings"),
    ],
)
def test_a_check_that_could_find_nothing_is_refused(pagelens, tables, options, message):
    done = pagelens("text", "page.html", *options)
    assert done.returncode == 2 and message in done.stderr
