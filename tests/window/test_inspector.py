"""The Inspector's tree, selectors and scripts, and the manual."""

import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QGuiApplication, QTextDocument

from core.table.transforms import rename_column
from core.workspace.queries import nodes as node_queries
from gui.window.help import PAGE_BY_PANEL
from gui.window.manual import Manual, render_page
from resources import EXAMPLES, MANUAL

SHOP = EXAMPLES / "shop" / "index.html"
Key = Qt.Key


@pytest.fixture
def inspector(user):
    user.window.show_inspector()
    return user.window.inspector


def select(user, css):
    with user.wait_for(user.session.selection_changed):
        user.session.select(user.ask(node_queries.select_by_css, css).nodes)
    user.rest()


def path_of(item):
    return [*path_of(item.parent()), item.text(0)] if item else []


def count_rows(item):
    return 1 + sum(count_rows(item.child(at)) for at in range(item.childCount()))


def copy(user, *entry):
    with user.wait_for(user.session.notified):
        user.choose("Edit", *entry)
    return QGuiApplication.clipboard().text()


def test_selectors_for_a_cell_its_column_and_the_records(user, inspector):
    user.open(SHOP)
    user.edit_column(rename_column, "price", "cost")
    select(user, ".product:nth-child(2) .price")
    element, group = inspector.selectors.element, inspector.selectors.group
    assert (element.css.text(), element.count.text()) == ("li:nth-child(2) .price", "1 match")
    assert (group.title.text(), group.count.text()) == ("Column “cost”", "8 matches")
    assert copy(user, "Copy Column Selector") == group.css.text() == ".price"
    select(user, ".product")
    assert (group.title.text(), group.css.text()) == ("All records", ".product")
    select(user, "h1")
    assert (copy(user, "Copy CSS Selector"), group.isVisible()) == ("h1", False)


def test_the_code_is_for_the_table_on_show(user):
    user.open(SHOP)
    user.edit_column(rename_column, "price", "cost")
    for entry, word in (("Playwright", "sync_playwright"), ("Scrapy", "scrapy.Spider")):
        source = copy(user, "Copy Table as Code", entry)
        assert word in source and '"cost": text(record, ".price")' in source
    assert user.warning == ""


def test_the_tree_follows_the_selection_and_the_keys_move_it(user, inspector):
    user.open(SHOP)
    tree = inspector.tree
    user.until(lambda: tree.findItems("main.wrap", Qt.MatchFlag.MatchRecursive))
    user.point_at(".product .price")
    user.rest()

    def press(key):
        """Just as a new capture has come, and before the tree is drawn anew."""
        pressed = []

        def at_once():
            user.session.page_changed.disconnect(at_once)
            pressed.append(user.qtbot.keyClick(tree, key))

        user.session.page_changed.connect(at_once)
        user.session.watcher.refresh()
        user.until(lambda: pressed)
        user.rest()

    assert path_of(tree.currentItem())[-3:] == ["li.product", "p.prices", "span.price £14.00"]
    for key, name in ((Key.Key_Down, "p.rating"), (Key.Key_Left, "li.product")):
        press(key)
        user.until(lambda name=name: inspector.details.trail[-1][1] == name)
    for key in (Key.Key_Left, Key.Key_Down, Key.Key_Right):
        press(key)
    user.until(lambda: tree.currentItem().childCount() == 5)
    user.until(lambda: inspector.text.toPlainText().startswith("Reading Lamp"))


def test_the_tree_marks_hidden_nodes_through_frames_and_shadow_roots(user, inspector, serve):
    inner = "<div id=host><template shadowrootmode=open><b>Seen</b><i hidden>&lt;u>Unseen</i></template></div>"
    user.open(serve({"/": "<iframe src=/inner></iframe>", "/inner": inner}))
    select(user, "#host >>> i")
    item = inspector.tree.currentItem()
    assert path_of(item)[2:] == [
        "iframe",
        f"#document {user.session.page.url}inner",
        "html",
        "body",
        "div#host #shadow-root",
        "i <u>Unseen",
    ]
    assert "Hidden" in item.toolTip(0) and not item.icon(0).isNull()
    assert not (item.parent().row.hidden or item.parent().child(0).row.hidden)


def test_a_long_list_comes_in_ranges_and_stays_open_when_the_page_changes(user, inspector, serve):
    user.open(serve({"/": f"<h1>Log</h1><div hidden>{'<br>' * 12_000}<b>End</b></div>"}))
    tree = inspector.tree
    select(user, "b")
    assert path_of(tree.currentItem())[3:] == ["10,001 to 12,001", "12,001 to 12,001", "b End"]
    assert count_rows(tree.invisibleRootItem()) < 50
    select(user, "h1")
    with user.wait_for(user.session.page_changed):
        user.evaluate("document.body.prepend(document.createElement('hr'), 'New'), 1")
    user.until(lambda: tree.findItems("New", Qt.MatchFlag.MatchRecursive))
    user.rest()
    assert tree.currentItem().text(0) == "h1 Log"
    assert tree.findItems("b End", Qt.MatchFlag.MatchRecursive)[0].parent().isExpanded()


def test_f1_opens_the_page_for_the_panel_in_front(user):
    def press_f1():
        user.choose("Help", "Manual")
        return user.window.findChild(Manual).view

    assert press_f1().source().fileName() == "tour.md"
    user.open(SHOP)
    for at in range(user.window.panels.count()):
        user.window.panels.setCurrentIndex(at)
        page = PAGE_BY_PANEL[user.window.panels.tabText(at)]
        view = press_f1()
        assert view.source() == QUrl(f"manual:/{page}")
        assert (view.verticalScrollBar().value() > 0) == ("#" in page)
    view.anchorClicked.emit(QUrl("tour.md#pointing"))
    assert view.toPlainText().startswith("A tour") and view.verticalScrollBar().value() > 0
    picture = view.document().resource(
        QTextDocument.ResourceType.ImageResource, QUrl("pictures/site.png")
    )
    assert 0 < picture.width() <= view.viewport().width()
    view.backward()
    assert view.toPlainText().startswith("Collecting")


def test_every_link_of_the_manual_leads_to_a_heading_in_it():
    pages = {path.name: render_page(path.read_text("utf-8")) for path in MANUAL.glob("*.md")}
    links = [
        name * link.startswith("#") + link
        for name, page in pages.items()
        for link in re.findall(r'<a href="(?!https?:)([^"]*)"', page)
    ]
    places = {
        f"{name}#{at}" for name in pages for at in re.findall(r'<h\d id="([^"]*)"', pages[name])
    }
    assert {*links, *PAGE_BY_PANEL.values()} - {*pages, *places} == set()
