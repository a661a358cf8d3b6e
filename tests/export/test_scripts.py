"""Generated scripts are run, and give the table."""

import ast
import html
import json
import os
import shutil
import subprocess
import sys

import pytest

from core.export.scripts.script import write_script
from core.recipes.read import read_page
from core.recipes.recipe import Collecting, Recipe
from core.table.table import Column
from core.table.transforms import ColumnSpec
from core.templates.evidence.model import TemplateSource
from resources import EXAMPLES

NO_CHROMIUM = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
both = pytest.mark.parametrize(
    "framework", [pytest.param("playwright", marks=NO_CHROMIUM), "scrapy"]
)
# Neither of them listens on a port or looks up a name.
SCRAPY_SETTINGS = ("TELNETCONSOLE_ENABLED=0", "REMOTE_CONTROL_ENABLED=0", "COOKIES_ENABLED=0")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def run(tmp_path):
    def run(framework, source):
        words = [sys.executable, path := tmp_path / "rows_script.py"]
        if framework == "scrapy":
            words[1:1] = ["-m", "scrapy", "runspider", "-o", "-:jsonl", "-L", "ERROR"]
            words += [f"-s{setting}" for setting in SCRAPY_SETTINGS]
        path.write_text(source.replace(".launch(", f".launch(args=[{LOOPBACK_ONLY!r}], "), "utf-8")
        options = {"capture_output": True, "encoding": "utf-8", "timeout": 150}
        done = subprocess.run(words, cwd=tmp_path, env=os.environ | {"PYTHONUTF8": "1"}, **options)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return [json.loads(line) for line in done.stdout.split("\n") if line]

    return run


def rows_of(read, recipe, *urls):
    return [row for url in urls for row in read_page(recipe, read(url)).table.rows()]


def listing(row, after="", numbers=range(1, 6)):
    rows = "".join(row.replace("@", str(number)) for number in numbers)
    return f"<!doctype html><main><h1>Stock</h1><ul class=stock>{rows}</ul>{after}</main>"


BACKGROUND = "<p style='height: 60px; background: url(/@.png)'></p></li>"
ITEM = "<li class=item><a class=title href=/item/@>Garden chair @</a> <p class=price>£@.50</p></li>"


@both
def test_the_shop_with_edited_columns(framework, read, serve, run):
    site = serve(EXAMPLES / "shop")
    columns = (
        ColumnSpec(Column("prices"), ("price", "old_price"), True),
        ColumnSpec(Column("product"), ("title",)),
        ColumnSpec(Column("links", "url"), ("url", "image"), True),
        ColumnSpec(Column("rating", enabled=False), ("rating",), True),
    )
    recipe = Recipe(source=read_page(Recipe(), read(site)).source, columns=columns)
    script = write_script(framework, recipe, read(site))
    rows = run(framework, script.source)
    assert rows == rows_of(read, recipe, site, f"{site}page-2.html", f"{site}page-3.html")
    assert (len(rows), list(rows[0]), script.gaps) == (24, ["prices", "product", "links"], [])
    assert rows[1]["prices"] == "£89.00 £111.00"
    assert script.source.count("\n") < 70


@both
def test_a_template_with_lists_labels_and_records_of_two_elements(framework, read, serve, run):
    entry = (
        "<dt><a href='paper/@'>Paper <em>@</em>b</a></dt>"
        "<dd><p class=by>Author: Writer @<br>Room @</p><i class=tag>a@</i> <i class=tag>b@</i></dd>"
    )
    page = listing(entry).replace("<ul", "<base href=/archive/><dl").replace("</ul", "</dl")
    site = serve({"/": page})
    detected = write_script(framework, Recipe(), read(site))
    assert (run(framework, detected.source), detected.gaps) == (rows_of(read, Recipe(), site), [])

    recipe = Recipe(source=TemplateSource("dd\n  p{lines} whole\n  i{tags} list"))
    written = write_script(framework, recipe, read(site))
    rows = run(framework, written.source)
    assert rows == rows_of(read, recipe, site) and rows[0]["tags"] == ["a1", "b1"]


@both
def test_page_text_stays_text(framework, read, serve, run, tmp_path):
    attack = "\"'''\"\"\"); open('planted', 'w') # ${url} {x} \\ \u202e"
    names = ["coding: utf-7\nopen('planted', 'w')\r\u2028", attack, "\nopen('planted', 'w')", "\\"]
    row = (
        f'<li class=item><a data-kind="{html.escape(attack)}" href=/item/@>Chair @ {html.escape(attack)}</a>'
        '<p class="it\'s$">£@.50</p><p>Note @</p></li>'
    )
    row = row.replace("</li>", BACKGROUND)
    pager = f"<nav><a rel=next href=/2>{html.escape(attack)}</a></nav>"
    site = serve({"/": listing(row, pager), "/2": listing(row)})
    found = read_page(Recipe(), read(site))
    fields = sorted((one.name for one in found.table.columns), key=lambda name: name != "image")
    columns = tuple(ColumnSpec(Column(n), (f,)) for n, f in zip(names, fields, strict=False))
    recipe = Recipe(source=found.source, columns=columns)
    script = write_script(framework, recipe, read(site))
    expected = rows_of(read, recipe, site, f"{site}2")
    assert all(row.pop(names[0]) for row in expected)  # left out, and named in a comment
    assert run(framework, script.source) == expected
    assert attack in expected[0] and "\u202e" not in script.source
    assert not (tmp_path / "planted").exists()


def test_a_dash_is_no_value(read, serve, run):
    notes = ["Dented", "-", "Keep dry", "-", "Sold as seen"]
    rows = (f"<tr><td>Chair {n}<td>£{n}.50<td class=note>{note}" for n, note in enumerate(notes))
    site = serve({"/": f"<table><tr><th>Name<th>Price<th>Note{''.join(rows)}</table>"})
    rows = run("scrapy", write_script("scrapy", Recipe(), read(site)).source)
    assert rows == rows_of(read, Recipe(), site) and rows[1]["note"] is None


def numbered(page):
    links = (f"<a href=/?p={n}>{n}</a> " if n != page else f"<b>{n}</b> " for n in (1, 2, 3))
    return f"<p class=paginator>{''.join(links)}</p>"


def worded(page):
    back = f"<a class=step href=/?p={page - 1}>Previous</a>" * (page > 1)
    return f"<nav>{back} {f'<a class=step href=/?p={page + 1}>Next</a>' * (page < 3)}</nav>"


@pytest.mark.parametrize("pager", [numbered, worded])
def test_a_pager_is_followed_wherever_its_link_stands(pager, read, serve, run):
    site = serve(
        {f"/?p={n}": listing(ITEM, pager(n), range(n * 10, n * 10 + 5)) for n in (1, 2, 3)}
    )
    script = write_script("scrapy", Recipe(), read(f"{site}?p=1"))
    assert run("scrapy", script.source) == rows_of(
        read, Recipe(), *(f"{site}?p={n}" for n in (1, 2, 3))
    )
    assert "later page" in write_script("scrapy", Recipe(), read(f"{site}?p=2")).gaps[0]


@pytest.mark.parametrize(
    ("page", "how", "gap"),
    [
        (listing(ITEM, "<button>Load more</button>"), Collecting(), "only this page"),
        (listing(ITEM), Collecting(paging="scroll"), "only this page"),
        (listing(ITEM), Collecting(link="url", details=Recipe()), "detail pages"),
        (listing(ITEM.replace("</li>", BACKGROUND)), Collecting(), '"image"'),
    ],
    ids=["button", "scrolling", "details", "column"],
)
def test_a_comment_says_what_is_missing(read, page, how, gap):
    script = write_script("playwright", Recipe(collect=how), read(page))
    comments = " ".join(line[2:] for line in script.source.split("\n") if line.startswith("#"))
    assert len(script.gaps) == 1 and gap in script.gaps[0] and script.gaps[0] in comments


@NO_CHROMIUM
def test_only_a_browser_reads_a_shadow_tree(read, serve, run):
    page = listing(ITEM).replace("<ul", "<x-list><template shadowrootmode=open><ul")
    site = serve({"/": page.replace("</ul>", "</ul></template></x-list>")})
    script = write_script("playwright", Recipe(), read(site))
    assert run("playwright", script.source) == rows_of(read, Recipe(), site)
    refusal = write_script("scrapy", Recipe(), read(site))
    assert "shadow tree" in refusal.source and ast.parse(refusal.source).body == []


def test_a_spider_fails_aloud_on_a_list_that_scripts_build(read, serve, run):
    site = serve(
        {"/": f"<body><script>document.body.innerHTML = {json.dumps(listing(ITEM))}</script>"}
    )
    with pytest.raises(AssertionError, match="use Playwright"):
        run("scrapy", write_script("scrapy", Recipe(), read(site)).source)
