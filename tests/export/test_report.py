import base64
import csv
import json

import lxml.html
import openpyxl
import pytest

from core.errors import BadInput
from core.export.report import html
from core.export.report.file import write_report
from core.export.report.kinds import LEGENDS, Kind, parse_kinds
from core.export.report.model import Finding, Occurrence, Picture, Report, merge_findings
from core.page.geometry import Box

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
PICTURE = Picture(PNG, Box(100, 100, 300, 200), Box(150, 125, 250, 150))
SITE = "https://a.example/"


def report_of(*findings, **more):
    return Report("Site audit", SITE, list(findings), [Kind.BROKEN_LINK, Kind.SOFT_404], **more)


def gone(name, pages=1):
    places = [Occurrence(f"{SITE}{n}", "Prices", SITE + name) for n in range(pages)]
    return Finding(Kind.BROKEN_LINK, SITE + name, "HTTP 404 Not Found", places)


def untranslated(page="a", picture=PICTURE):
    places = [Occurrence(SITE + page, "Save", selector="#save")]
    return Finding(Kind.UNTRANSLATED, "Save", "", places, "save", "de.po", picture=picture)


def as_page(tmp_path, report):
    write_report(tmp_path / "r.html", report)
    return lxml.html.parse(tmp_path / "r.html").getroot()


def test_the_page_sums_up_and_puts_the_worst_first(tmp_path):
    chain = Finding(Kind.REDIRECT_CHAIN, f"{SITE}old")
    report = report_of(chain, untranslated(), gone("x", 5), notes=["3 links were not checked."])
    page = as_page(tmp_path, report)
    sections = [section.get("id") for section in page.iter("section")]
    assert sections == ["summary", "broken-link", "untranslated", "redirect-chain"]
    summary = " ".join(page.get_element_by_id("summary").text_content().split())
    assert "2 errors and 1 warning" in summary and "0 Soft 404s" in summary
    assert "3 links were not checked." in summary and "incomplete" not in summary
    assert len(page.cssselect("#broken-link li")) == 5
    assert page.cssselect("img")[0].get("src").endswith(base64.b64encode(PNG).decode())
    assert page.cssselect("figure span")[0].get("style").startswith("left:25.00%;top:25.00%")


def test_page_text_stays_text_in_the_page_and_the_workbook(tmp_path):
    evil = "=1+1\"><script>alert(1)</script><img src='//x.example'>{{ 7 * 7 }}"
    place = Occurrence("javascript:alert(1)", evil, evil, evil)
    findings = [Finding(kind, evil, evil, [place], evil, evil) for kind in Kind]
    report = Report(evil, evil, findings, [], {evil: 1}, [evil])
    page = as_page(tmp_path, report)
    assert not page.cssselect("script, img, link, [src]")
    assert all(link.get("href").startswith("#") for link in page.iter("a"))
    assert page.cssselect("strong")[0].text_content() == evil
    write_report(tmp_path / "r.xlsx", report)
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert book.sheetnames[2:] == [LEGENDS[kind].title for kind in Kind]
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}


def test_the_page_says_what_it_leaves_to_the_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(html, "MAX_FINDINGS", 2)
    page = as_page(tmp_path, report_of(gone("a", 57), gone("b"), gone("c"), complete=False))
    text = page.text_content()
    assert "The other 7 are" in text and "The other 1 are" in text and "is incomplete" in text


def test_the_workbook_begins_with_a_row_for_each_repair(tmp_path):
    write_report(tmp_path / "r.xlsx", report_of(gone("x", 5), untranslated()))
    book = openpyxl.load_workbook(tmp_path / "r.xlsx")
    assert book.sheetnames == ["Findings", "Summary", "Broken links", "Untranslated strings"]
    assert book.active.max_row == 7
    assert ("Soft 404s", 0, None, None) in book["Summary"].values
    assert list(book["Untranslated strings"].values)[1][:4] == ("Save", None, "save", "de.po")
    assert b"xl/media/image1.png" in (tmp_path / "r.xlsx").read_bytes()


def test_tables_have_keys_and_files_only_where_there_are_some(tmp_path):
    write_report(tmp_path / "r.csv", report_of(gone("x")))
    names = next(csv.reader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines()))
    assert names == ["finding", "subject", "detail", "page", "text", "selector"]
    write_report(tmp_path / "r.json", report_of(untranslated()), {"ok": 3})
    written = json.loads((tmp_path / "r.json").read_text())
    assert written["summary"] == {"ok": 3, "complete": True}
    assert written["records"][0]["key"] == "save"


def test_a_problem_on_many_pages_is_one_finding():
    (one,) = merge_findings([untranslated("a", None), untranslated("b"), untranslated("a")])
    assert [place.page for place in one.occurrences] == [f"{SITE}a", f"{SITE}b"]
    assert one.picture == PICTURE


def test_kinds_are_named_singly_or_by_severity():
    assert parse_kinds(["soft-404, Hidden text", "cut-off"]) == {
        Kind.SOFT_404,
        Kind.HIDDEN_TEXT,
        Kind.CUT_OFF,
    }
    assert Kind.HIDDEN_TEXT not in parse_kinds(["errors"]) < parse_kinds(["warnings"])
    with pytest.raises(BadInput, match="broken-link"):
        parse_kinds(["brokn"])
