import json

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from core.recipes.file import load_recipe
from core.recipes.recipe import Recipe
from core.structures.facts.model import PageFacts
from core.workspace.queries.facts import make_facts_template, read_facts
from core.workspace.state import TEMPLATE
from tests.jobs import sites
from tests.structures.test_facts import PARAGRAPHS, STORY, product
from tests.window.test_collect import open_details, open_list

KETTLE = product(
    "<p class=price>€44.90</p><dl><dt>Weight<dd>2 kg<dt>Lid<dd>Glass<dt>Net price<dd>€44.90</dl>"
)


def open_page(user, tmp_path, html):
    (tmp_path / "page.html").write_text(f"<!doctype html>{html}", "utf-8")
    user.open(tmp_path / "page.html")
    return user.window.structures


def untick(user, *names):
    rates = user.window.structures.details.fill_rates
    for name in names:
        rates.topLevelItem(user.position_of(name)).setCheckState(0, Qt.CheckState.Unchecked)
        user.until(lambda: name not in user.rows[0])  # noqa: B023


def test_a_product_opens_as_its_facts_and_its_recipe_repeats_them(user, tmp_path, pagelens):
    panel = open_page(user, tmp_path, KETTLE)
    assert panel.ranking.item(0).text().startswith("This page, 8 facts\nCopper kettle")
    user.until(lambda: user.session.document.overlays.get("fields"))
    untick(user, "images", "lid")
    (row,) = user.rows
    assert (row["price"], row["weight"]) == ("€44.90", "2 kg")

    user.save_recipe(tmp_path / "kettle.toml")
    assert load_recipe(tmp_path / "kettle.toml").source == PageFacts()
    for command in ("extract", "collect"):
        done = pagelens(command, "kettle.toml")
        assert (done.returncode, json.loads(done.stdout)["records"]) == (0, [row])


def test_make_template_reads_the_ticked_facts_that_the_page_shows(user, tmp_path):
    open_page(user, tmp_path, KETTLE)
    untick(user, "images", "lid")
    user.window.recipes.make_template.trigger()
    user.until(lambda: user.workspace.source is TEMPLATE and user.rows)
    assert user.rows == [
        {"name": "Copper kettle", "price": "€44.90", "weight": "2 kg", "net_price": "€44.90"}
    ]
    (record,), nodes = user.workspace.table.records, user.ask(read_facts).by_name
    assert record.sources["price"] < nodes["weight"].nodes < record.sources["net_price"]


def test_make_template_drops_no_item_of_a_list_without_a_word(user, tmp_path):
    pictures = "<img src=/lid.jpg width=300 height=300>"
    open_page(
        user, tmp_path, KETTLE.replace("<dd>Glass", f"<dd><ul><li>Glass<li>Steel</ul>{pictures}")
    )
    _, news = user.ask(make_facts_template, Recipe(), user.ask(read_facts).table)
    assert "Only the first of several is read for: images." in news
    user.window.recipes.make_template.trigger()
    user.until(lambda: user.workspace.source is TEMPLATE and user.rows)
    assert user.rows[0]["lid"] == "Glass Steel"


def test_pointing_adds_to_the_proposed_facts_of_detail_pages(user, serve, tmp_path, pagelens):
    routes, _ = sites.shop(1)
    for number in range(5):
        note = f"<div><em class=motto>Made on day {number}</em></div><dl>"
        routes[f"/item/{number}"] = sites.item(number).replace("<dl>", note)
    panel = open_list(user, serve(routes))
    details = open_details(user)
    user.click_page(".motto")
    user.until(lambda: "motto" in details.sample.values)
    details.fields.topLevelItem(0).setText(0, "works")
    user.until(lambda: "works" in details.sample.values)
    user.click(panel.collect_button)
    assert user.finish_run().complete
    last = user.rows[-1]
    assert (last["works"], last["motto"], "name" in last) == ("Works 4", "Made on day 4", False)
    user.save_recipe(tmp_path / "shop.toml")
    assert json.loads(pagelens("collect", "shop.toml").stdout)["records"] == user.rows


def test_the_text_panel_lists_and_copies_the_main_content(user, tmp_path):
    open_page(
        user, tmp_path, f"<nav><a href=/>Home</a></nav><article><h1>Seals</h1>{STORY}</article>"
    )
    user.window.show_panel(panel := user.window.text)
    panel.content.switch.trigger()
    user.until(lambda: [item.text for item in panel.model.rows] == ["Seals", *PARAGRAPHS])
    panel.content.copy.trigger()
    user.until(lambda: QGuiApplication.clipboard().text().startswith("# Seals\n\nOn the first"))
