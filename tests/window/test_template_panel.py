"""The Template panel, used as a person would."""

import json
import shutil

import pytest
from PySide6.QtCore import Qt

import resources
from core.recipes.file import load_recipe
from core.table.transforms import rename_column
from core.workspace.state import TEMPLATE
from tests.structures.pages import each, site

SHOP = resources.EXAMPLES / "shop"
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def panel(user):
    user.open(SHOP / "index.html")
    user.choose("View", "Panel", "Template")
    user.rest()
    return user.window.template


def rows(user):
    user.rest()
    return user.window.records.table().rows()


def type_in(user, text):
    """At the end of the editor. Keys go to the list of completions while that is open."""
    editor = user.window.template.editor
    editor.setFocus()
    user.qtbot.keyClick(editor, Qt.Key.Key_End, CONTROL)
    for key in text:
        popup = editor.completer.popup()
        user.qtbot.keyClick(popup if popup.isVisible() else editor, key.replace("\n", "\r"))
    user.rest()


def save_as(user, path):
    user.will_pick_file(path)
    user.choose("File", "Save Recipe")
    user.until(lambda: path.exists() and load_recipe(path).source.evidence)


def test_point_at_a_price_edit_the_template_and_export(user, panel, tmp_path):
    user.point_at("span.price")
    assert rows(user)[:2] == [{"price": "£14.00"}, {"price": "£89.00"}]

    type_in(user, "\th2{name} whole anywhere")
    user.export("Records", path := tmp_path / "shop.json")
    records = json.loads(path.read_text("utf-8"))["records"]
    assert len(records) == 8
    assert records[:2] == [
        {"price": "£14.00", "name": "Morning Mug"},
        {"price": "£89.00", "name": "Reading Lamp"},
    ]


def test_typing_completes_counts_explains_and_survives_a_mistake(user, panel):
    editor = panel.editor
    type_in(user, "li.pro\n\n\tdel{was}\np{stars:flo\n}")
    assert editor.toPlainText() == "li.product\n  del{was}\n  p{stars:float}"
    good = rows(user)
    assert {line: badge.records for line, badge in editor.badges.items()} == {1: 8, 2: 2, 3: 8}
    scores = [each.score for each in user.session.document.preview.weakest_first]
    assert scores == sorted(scores) and scores[0] < scores[-1]
    assert panel.scores.lines.item(1, 0).text() == "was: the record has no del"

    type_in(user, "}")
    assert panel.message.text().startswith("Line 3, column 17")
    assert rows(user) == good
    user.qtbot.keyClick(editor, Qt.Key.Key_Backspace)
    assert rows(user) == good and not editor.problems


def test_a_click_corrects_a_field_and_undo_takes_it_back(user, panel):
    panel.editor.replace_text("li.product\n  span{cost}")
    panel.clicks.purpose.setCurrentText("A click corrects “cost”")
    user.point_at("del.old-price")
    assert [row["cost"] for row in rows(user)[:2]] == ["£14.00", "£111.00"]
    user.qtbot.keyClick(panel.editor, Qt.Key.Key_Z, CONTROL)
    assert rows(user)[1] == {"cost": "£89.00"}


def test_pointing_on_a_detail_page_makes_one_record(user, panel):
    user.open(SHOP / "products" / "morning-mug.html")
    user.point_at("h1")
    user.point_at("dl.facts dd")
    assert rows(user) == [{"title": "Morning Mug", "sku": "EX-MUG-101"}]
    user.open(SHOP / "products" / "reading-lamp.html")
    assert rows(user)[0]["title"] == "Reading Lamp"


def test_make_template_outlasts_a_change_of_the_page(user):
    user.open(SHOP / "index.html")
    capture = user.in_tab(lambda tab: tab.capture())
    user.choose("Tools", "Make Template")
    user.session.worker.load(capture)
    user.until(lambda: user.workspace.source is TEMPLATE)
    assert rows(user)[0]["title"] == "Morning Mug"


def test_renaming_a_column_renames_the_field(user, panel):
    panel.editor.replace_text("li.product  # a card\n  span{cost}\n")
    user.rest()
    user.workspace.set_columns(rename_column(user.workspace.columns, 0, "Unit price"))
    assert rows(user)[0] == {"Unit price": "£14.00"}
    assert panel.editor.toPlainText() == 'li.product  # a card\n  span{"Unit price"}\n'


def test_unsaved_work_comes_back_even_with_a_mistake(user, panel, start):
    type_in(user, "li{name")
    assert start().window.template.editor.toPlainText() == "li{name"


def test_a_recipe_is_saved_run_without_a_display_and_repaired(
    user, start, serve, pagelens, tmp_path
):
    site = shutil.copytree(resources.EXAMPLES, tmp_path / "site")
    user.open(f"{serve(site)}shop/index.html")
    detected = rows(user)
    user.choose("Tools", "Make Template")
    user.until(lambda: user.workspace.source is TEMPLATE)
    assert rows(user) == detected
    save_as(user, recipe := tmp_path / "shop.toml")

    def run():
        done = pagelens("extract", recipe)
        return done.returncode, json.loads(done.stdout)["records"], done.stderr

    assert run() == (0, detected, "")

    page = site / "shop" / "index.html"
    html = page.read_text("utf-8")
    for old, new in {"<li": "<section", "</li": "</section", '"product"': '"tile"'}.items():
        html = html.replace(f"{old} ", f"{new} ").replace(f"{old}>", f"{new}>")
    page.write_text(html, "utf-8")
    status, _, complaint = run()
    assert status == 3 and "price" in complaint

    user = start()
    panel = user.window.template
    user.choose("File", "Recent Recipes", "shop.toml")
    user.until(panel.repair.isVisible)
    title = panel.repair.rows.topLevelItem(0).child(0)
    assert [title.text(at) for at in range(3)] == ["title", "Morning Mug", "Morning Mug"]
    user.click(panel.repair.accept)
    assert rows(user) == detected
    assert run() == (0, detected, "")


def test_pointing_at_one_line_of_an_element_reads_that_line(user, panel, tmp_path):
    lines = "<p>{town}<br>Tel: 01632 96011{i}<br>{blurb}</p>"
    cards = each("<div><h3><a href=/{i}>{name}</a></h3>" + lines + "</div>")
    (page := tmp_path / "page.html").write_text(
        site(cards, "p { width: 130px; white-space: nowrap }"), "utf-8"
    )
    user.open(page)
    user.point_at("h3 + p")
    assert rows(user)[:2] == [{"tel": "Tel: 01632 960110"}, {"tel": "Tel: 01632 960111"}]
