import csv
import json
import os
import re
import signal
import subprocess
import sys
from itertools import chain
from threading import Event

import openpyxl
import pytest
from lxml import etree

from core.export import sitemap
from resources import EXAMPLES
from tests.conftest import MAIN
from tests.crawl.pages import links
from tests.systems import ENDINGS

SITE = {"/": "<title>=1+1</title>" + links("a?x&y", "gone", "http://b.example/"), "/a": "A"}


def test_json_lines_on_standard_output(pagelens, serve, home):
    site = serve(SITE)
    done = pagelens("crawl", site.removeprefix("http://"), "--concurrency", 2, "--delay", 0)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [row["status"] for row in rows] == [200, 200, 404, None]
    assert f"Broken link: {site}gone (HTTP 404 Not Found), on {site}" in done.stderr
    assert done.returncode == 0 and not list(home.rglob("*.sqlite"))


def test_every_format(pagelens, serve, tmp_path):
    site = serve(SITE)
    for urls, findings in (("u.txt", "f.csv"), ("u.xml", "f.json"), ("u.xlsx", "f.jsonl")):
        assert pagelens("crawl", site, "-o", urls, "--findings", findings).returncode == 0
    served = [site, f"{site}a?x&y"]
    assert (tmp_path / "u.txt").read_text().split() == served
    assert [loc.text for loc in etree.parse(tmp_path / "u.xml").iter("{*}loc")] == served
    sheet = openpyxl.load_workbook(tmp_path / "u.xlsx").active
    assert (sheet["B2"].value, sheet["G2"].value, sheet["G2"].data_type) == (200, "=1+1", "s")
    assert sheet["K4"].value == f"{site} (to gone)"
    (row,) = csv.DictReader((tmp_path / "f.csv").read_text("utf-8-sig").splitlines())
    assert (row["finding"], row["subject"], row["page"]) == ("broken link", f"{site}gone", site)
    assert json.loads((tmp_path / "f.json").read_text())["summary"]["complete"]


def test_a_large_sitemap_is_split(tmp_path, monkeypatch):
    monkeypatch.setattr(sitemap, "MAX_URLS", 2)
    sitemap.write_sitemap(tmp_path / "s.xml", [f"http://a.example/p/{n}" for n in range(3)])
    named = [loc.text for loc in etree.parse(tmp_path / "s.xml").iter("{*}loc")]
    assert named == ["http://a.example/s-1.xml", "http://a.example/s-2.xml"]
    assert "/p/2" in (tmp_path / "s-2.xml").read_text()


def test_a_recipe_and_the_visible_text_of_a_site(pagelens, serve, tmp_path):
    (tmp_path / "name.txt").write_text("h1{name}")
    options = ["--include", "products/.*mug", "--recipe", "name.txt", "--recipe-pages", "products"]
    files = ["--records", "records.json", "--visible-text", "text.json"]
    done = pagelens("crawl", f"{serve(EXAMPLES)}shop/", "--delay", 0, *options, *files)
    assert done.returncode == 0, done.stderr
    (record,) = json.loads((tmp_path / "records.json").read_text())["records"]
    assert record["name"] == "Morning Mug" and record["page_url"].endswith("morning-mug.html")
    strings = json.loads((tmp_path / "text.json").read_text())["records"]
    pages = {row["text"]: row["pages"] for row in strings}
    assert (pages["Add to basket"], pages["EX-MUG-101"]) == (2, 1)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["{}gone"], 1, "gone: HTTP 404 Not Found."),
        (["no such thing"], 2, "starts from a web address"),
        (["{}", "-o", "urls.doc"], 2, "Cannot tell the format"),
        (["{}", "-o", "no/urls.txt"], 1, "no such folder"),
        (["{}", "--records", "r.csv"], 2, "together"),
        (["{}", "--limit", "1"], 3, "beyond the limit of 1 URL"),
    ],
)
def test_faults(pagelens, serve, words, status, message):
    site = serve(SITE)
    done = pagelens("crawl", *(word.format(site) for word in words))
    assert done.returncode == status and message in done.stderr


@pytest.mark.parametrize("how", ENDINGS)
def test_an_interrupted_crawl_resumes(pagelens, serve, how):
    halfway = Event()
    routes = {f"/{n}": links(n + 1) for n in range(30)} | {"/30": "End"}
    routes["/15"] = lambda _: halfway.set() or links(16)
    site = serve(routes)
    words = [sys.executable, MAIN, "crawl", f"{site}0", "--delay", "0.05"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as first:
        assert halfway.wait(60)
        first.send_signal(how)
        assert (b"--resume" in first.communicate()[1]) == (how == signal.SIGINT)
    done = pagelens("crawl", f"{site}0", "--delay", 0, "--resume")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(row["status"], row["depth"]) for row in rows] == [(200, n) for n in range(31)]
    assert site.requests.count("/0") == 1


def test_records_are_typed_by_the_language_of_their_page(pagelens, serve, tmp_path):
    (tmp_path / "price.txt").write_text("p{price:price}")
    german = '<html lang="de"><p>1.299 €</p>' + links("en")
    site = serve({"/": german, "/en": '<html lang="en"><p>€1,299</p>'})
    pagelens("crawl", site, "--delay", 0, "--recipe", "price.txt", "--records", "r.csv")
    rows = csv.DictReader((tmp_path / "r.csv").read_text("utf-8-sig").splitlines())
    assert [row["price_number"] for row in rows] == ["1299", "1299"]


def test_a_plain_crawl_loads_neither_engine(pagelens, serve):
    done = pagelens("crawl", serve(SITE), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "core.jobs.crawl.run" in done.stderr
    assert not re.search(r"core\.(templates|structures|recipes)|PySide6", done.stderr)


def test_an_empty_result_replaces_no_file_but_no_findings_are_an_answer(pagelens, serve, tmp_path):
    (tmp_path / "name.txt").write_text("h1{name}")
    files = {"--records": "r.csv", "--visible-text": "t.csv", "--findings": "f.csv"}
    for name in (*files.values(), "s.xml"):
        (tmp_path / name).write_text("earlier")
    site = serve({"/": "<p></p>", "/a.txt": (200, {"Content-Type": "text/plain"}, "A")})
    done = pagelens("crawl", site, "--recipe", "name.txt", *chain(*files.items()))
    assert done.returncode == 3 and "r.csv is left as it was" in done.stderr
    assert pagelens("crawl", f"{site}a.txt", "-o", "s.xml").returncode == 3
    kept = {path.name for path in tmp_path.iterdir() if path.read_text() == "earlier"}
    assert kept == {"r.csv", "t.csv", "s.xml"}


@pytest.mark.parametrize(
    ("kinds", "status"), [("errors", 4), ("soft-404,hidden-text", 0), ("x", 2)]
)
def test_a_build_fails_on_the_chosen_kinds(pagelens, serve, tmp_path, kinds, status):
    done = pagelens("crawl", serve(SITE), "--fail-on", kinds, "--findings", "r.html")
    assert done.returncode == status
    assert status == 2 or "1 link was not checked" in (tmp_path / "r.html").read_text("utf-8")


def test_a_crawl_checks_translations_and_pictures_its_findings(pagelens, serve, tmp_path):
    entries = {"Save changes": "Änderungen sichern", "Reset password": "", "Goodbye": "Tschüss"}
    lines = "".join(f'\nmsgid "{source}"\nmsgstr "{text}"\n' for source, text in entries.items())
    head = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n'
    (tmp_path / "de.po").write_text(head + lines, "utf-8")
    page = "<html lang=de><p><a href=b>Änderungen sichern</a><p><button>Reset password</button>"
    site = serve({"/": page, "/b": page + "<p style='color: white'>cheap pills"})
    done = pagelens(
        "crawl", site, "--strings", "de.po", "--findings", "r.html", "--fail-on", "errors"
    )
    report = etree.HTML((tmp_path / "r.html").read_bytes())
    (untranslated,) = report.xpath("//*[@id='untranslated']//tr[td]")
    assert done.returncode == 4 and untranslated.xpath("string(.//strong)") == "Reset password"
    assert untranslated.xpath(".//li/a/@href") == [site, f"{site}b"]
    assert untranslated.xpath(".//img") and report.xpath("//*[@id='hidden-text']//img")
    assert report.xpath("string(//*[@id='not-shown']//strong)") == "Tschüss"


def test_a_sitemap_is_for_one_host_and_has_a_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(sitemap, "MAX_BYTES", 100)
    urls = [f"http://{host}.test/{n}" for n in range(3) for host in "ab"]
    sitemap.write_sitemap(tmp_path / "s.xml", urls)
    assert re.findall("<loc>(.*)</loc>", (tmp_path / "s.xml").read_text()) == [
        f"http://{host}.test/s-{n}.xml" for n, host in enumerate("aabb", 1)
    ]
