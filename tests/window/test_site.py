import csv
import json
from threading import Event

import psutil
import pytest
from PySide6.QtCore import Qt

from core.jobs.crawl.process import DIED
from core.workspace.queries import nodes as node_queries
from tests.crawl.pages import links

SPAM = '<p id=spam style="position: absolute; left: -9999px">cheap pills</p>'
SITE = {
    "/": "<title>Home</title><h1>Home</h1>" + links("docs/a", "docs/b"),
    "/docs/a": '<title>Zebra</title><p style="height:200vh">Top</p><a id=dead href=gone>Prices</a>',
    "/docs/b": f"<title>&lt;b&gt;Ant</title><p>Welcome</p>{SPAM}",
}


def outline(item):
    """What the tree shows under an item."""
    children = (item.child(index) for index in range(item.childCount()))
    return {child.text(0): outline(child) or child.text(1) for child in children}


def line(tree, text):
    return tree.findItems(text, Qt.MatchFlag.MatchRecursive)[0]


def double_click(user, view, area):
    for press in (user.qtbot.mouseClick, user.qtbot.mouseDClick):
        press(view.viewport(), Qt.MouseButton.LeftButton, pos=area.center())


def finish(user, panel):
    user.until(lambda: panel.summary and panel.start.isEnabled())


def crawl(user, site):
    panel = user.window.site
    user.open(site)
    panel.form.delay.setValue(0)
    user.choose("Tools", "Crawl the Site")
    return panel


def test_broken_links_and_suspicious_hidden_text_in_three_clicks(user, serve, tmp_path):
    site = serve(SITE)
    user.open(site)
    panel, tabs = user.window.site, user.window.panels.tabBar()
    tab = tabs.tabRect(user.window.panels.indexOf(panel)).center()
    user.qtbot.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tab)
    user.click(panel.rendered)
    user.click(panel.start_button)
    finish(user, panel)
    tree = panel.results.findings
    shown = outline(tree.invisibleRootItem())
    assert tree.isVisible() and list(shown) == ["Broken links", "Suspicious hidden text"]
    assert shown["Broken links"] == {"/docs/gone": "404 Not Found"}
    assert list(shown["Suspicious hidden text"]) == ["cheap pills"]

    for text, page, css in ("/docs/gone", "docs/a", "#dead"), ("cheap pills", "docs/b", "#spam"):
        with user.wait_for(user.session.page_changed):
            double_click(user, tree, tree.visualItemRect(line(tree, text)))
        user.until(lambda: user.session.document.selection.nodes)
        assert user.session.page.url == site + page
        assert (
            user.session.document.selection.nodes == user.ask(node_queries.select_by_css, css).nodes
        )

    user.will_pick_file(path := tmp_path / "repairs.csv")
    user.choose("File", "Export", "Site", "Findings")
    user.until(path.exists)
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert [(row["page"], row["text"]) for row in rows] == [
        (f"{site}docs/a", "Prices"),
        (f"{site}docs/b", "cheap pills"),
    ]


def test_the_tree_and_the_table(user, serve):
    site = serve(SITE)
    finish(user, panel := crawl(user, site))
    results, rows = panel.results, panel.results.table.model()
    results.tabs.setCurrentIndex(1)
    user.until(results.tree.topLevelItemCount)
    assert outline(line(results.tree, site)) == {"/": "200", "docs": "3 URLs, 1 broken"}
    (docs := line(results.tree, "docs")).setExpanded(True)
    user.until(lambda: outline(docs) == {"a": "200", "b": "200", "gone": "404"})

    def listed():
        return [rows.index(row, 0).data() for row in range(rows.rowCount())]

    results.tabs.setCurrentIndex(2)
    user.until(lambda: listed() == ["/", "/docs/a", "/docs/b", "/docs/gone"])
    results.table.selectRow(1)
    results.table.horizontalHeader().setSortIndicator(2, Qt.SortOrder.DescendingOrder)
    user.until(lambda: listed() == ["/docs/a", "/", "/docs/b", "/docs/gone"])
    assert results.table.currentIndex().data() == "/docs/a"
    assert "&lt;b&gt;Ant" in rows.index(2, 2).data(Qt.ItemDataRole.ToolTipRole)
    results.result.setCurrentText("Broken")
    user.until(lambda: listed() == ["/docs/gone"])
    results.result.setCurrentIndex(0)
    results.search.setText("ZEBRA")
    user.until(lambda: listed() == ["/docs/a"])
    double_click(user, results.table, results.table.visualRect(rows.index(0, 0)))
    user.until(lambda: user.session.page and user.session.page.title == "Zebra")


@pytest.mark.parametrize("how", ["pause", "kill"])
def test_a_crawl_resumes_after_a_restart(start, serve, tmp_path, how):
    asked, released = Event(), Event()
    site = serve(SITE | {"/docs/b": lambda _: asked.set() or (released.wait(60) and "Late")})
    user = start()
    user.open(site)
    before = psutil.Process().children()
    panel = crawl(user, site)
    user.until(lambda: asked.is_set() and panel.summary and panel.summary.pages == 2)
    if how == "pause":
        user.click(panel.pause_button)
    else:
        (worker,) = (
            child
            for child in set(psutil.Process().children()) - set(before)
            if "--multiprocessing-fork" in child.cmdline()
        )
        worker.kill()
    finish(user, panel)
    assert panel.problem.text() == (DIED if how == "kill" else "")
    released.set()

    user = start()
    user.open(site)
    user.window.show_panel(panel := user.window.site)
    user.until(panel.resume_button.isVisible)
    user.click(panel.resume_button)
    finish(user, panel)
    assert panel.status.text().endswith("3 pages, 1 broken. Every link was checked.")
    assert site.requests.count("/docs/a") == 1
    user.will_pick_file(path := tmp_path / "urls.txt")
    user.choose("File", "Export", "Site", "URLs")
    user.until(path.exists)
    assert path.read_text().split() == [site, f"{site}docs/a", f"{site}docs/b"]


def test_rendering_is_suggested_and_a_recipe_gives_records(user, serve, tmp_path):
    start = f"<body><script>document.body.innerHTML = '{links('docs/b')}'</script>"
    finish(user, panel := crawl(user, serve(SITE | {"/": start})))
    (recipe := tmp_path / "greeting.txt").write_text("p{greeting}")
    panel.form.recipe.setText(str(recipe))
    panel.form.recipe_pages.setText("docs")
    user.click(panel.hint)
    finish(user, panel)
    user.will_pick_file(path := tmp_path / "records.json")
    user.choose("File", "Export", "Site", "The Recipe")
    user.until(path.exists)
    assert [row["greeting"] for row in json.loads(path.read_text())["records"]] == ["Welcome"]


def test_the_previous_crawl_is_kept_and_no_findings_replace_no_file(user, serve, tmp_path):
    finish(user, panel := crawl(user, serve(SITE)))
    finish(user, crawl(user, serve({"/": "<p>All is well</p>"})))
    (path := tmp_path / "findings.csv").write_text("last week's findings")
    user.window.ask_save_path = lambda *_: path  # past the dialog's own question
    user.choose("File", "Export", "Site", "Findings")
    user.until(lambda: "left as it was" in user.warning)
    assert path.read_text() == "last week's findings"
    user.choose("Tools", "Show the Previous Crawl")
    user.until(lambda: panel.status.text().endswith("3 pages, 1 broken. Every link was checked."))


def test_faults_appear_in_the_panel(user, serve):
    site, panel = serve(SITE), user.window.site
    user.choose("Tools", "Crawl the Site")
    assert panel.problem.isVisible() and "web address" in panel.problem.text()
    panel.address.setText(f"{site}missing")
    panel.form.exclude.setText("(")
    user.click(panel.start_button)
    assert "not a regular expression" in panel.problem.text()
    panel.form.exclude.clear()
    user.click(panel.start_button)
    finish(user, panel)
    assert panel.problem.isVisible() and "HTTP 404" in panel.problem.text()


def test_a_missing_anchor_is_shown_in_place_and_the_report_is_a_page(user, serve, tmp_path):
    page = "<a href=a#here>Here</a> <a id=bad href=a#lost>Lost</a> <a href=//b.example>Away</a>"
    site = serve({"/": page + "<a href=c>C</a>", "/a": "<p id=here>", "/c": "<h1>Not found</h1>"})
    finish(user, panel := crawl(user, site))
    tree = panel.results.findings
    assert list(outline(tree.invisibleRootItem())) == ["Soft 404s", "Missing anchors"]
    assert "1 link was not checked" in panel.status.text()
    with user.wait_for(user.session.page_changed):
        double_click(user, tree, tree.visualItemRect(line(tree, "/a#lost")))
    user.until(lambda: user.session.document.selection.nodes)
    assert (
        user.session.document.selection.nodes == user.ask(node_queries.select_by_css, "#bad").nodes
    )
    user.will_pick_file(path := tmp_path / "audit.html")
    user.choose("File", "Export", "Site", "Findings")
    user.until(path.exists)
    assert "2 errors" in path.read_text("utf-8")
