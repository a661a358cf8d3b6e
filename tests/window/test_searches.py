"""Searches, steps and other inputs, set up and run in the real window."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel

import resources
from core.page.controls import Target
from core.recipes.file import load_recipe, save_recipe
from core.recipes.recipe import Recipe
from core.recipes.steps import Step
from core.workspace.state import Activity
from gui.window.collect.steps import LOGIN, RECORDING
from tests.jobs.searchable import (
    ITEMS,
    ROOMS,
    asked,
    catalogue,
    expected,
    matching,
    page,
    paged,
    shop,
    shorten_waits,
)

SHOP = resources.EXAMPLES / "shop" / "index.html"
CONSENT = """<div style="position: fixed; bottom: 0; background: white">We use cookies.
<button id=ok onclick="this.parentNode.remove(); sessionStorage.ok = 1">Accept</button></div>
<script>if (sessionStorage.ok) document.querySelector("#ok").parentNode.remove()</script>"""
FORM = f"""<form action=/find><label>Name <input id=n name=n class=a1></label>
<label>Room <select id=room name=room><option value="">Any<option>{"<option>".join(ROOMS)}</select></label>
<label><input id=all type=checkbox name=all> Also sold out</label><button id=go>Show</button></form>"""


@pytest.fixture(autouse=True)
def without_luck(monkeypatch):
    shorten_waits(monkeypatch)


def lookup(request):
    query = {name: asked(request, name) for name in ("n", "room", "all")}
    items = [one for one in matching(query["n"]) if query["room"] in ("", one["room"])]
    return page(paged(items if query["all"] else [], request, **query), "")


def pairs(user, column="search"):
    return [(row[column], row["title"]) for row in user.rows]


def listed(view):
    return [view.list.item(at).text() for at in range(view.list.count())]


def record(user):
    user.choose("Collect", "Record Steps")
    user.until(lambda: user.window.notice.message.text() == RECORDING)
    return user.window.collect.start.steps


def type_on_page(user, css, text):
    user.click_page(css)
    user.until(lambda: user.evaluate(f"document.activeElement.matches({css!r})"))
    user.qtbot.keyClicks(user.window.view.focusProxy(), text)
    user.until(lambda: user.evaluate(f"document.querySelector({css!r}).value") == text)


def test_searches_in_the_example_shop_and_the_same_by_command(user, pagelens):
    user.open(SHOP)
    start = user.window.collect.start
    assert start.isHidden()
    user.choose("Collect", "Collect for Each", "Search Term")
    user.click(user.window.collect.collect_button)
    assert start.inputs.message.text() == "Give at least one search term."
    start.inputs.text.setPlainText("mug\n\nsofa\nkitchen\nmug\n")
    assert start.inputs.message.text().startswith("3 search terms. The list: passed over 1 repeat")
    receipt = user.collect()
    found = [("mug", "Morning Mug"), ("mug", "Camp Mug"), ("kitchen", "Kitchen Clock")]
    assert (pairs(user), receipt.complete) == (found, True)
    tree = user.window.collect.results.receipt.inputs.tree
    assert [tree.topLevelItem(at).text(1) for at in range(3)] == ["2 rows", "No results", "1 row"]
    assert json.loads(pagelens(*user.copy_command()).stdout)["records"] == user.rows

    user.click(start.edit)
    start.inputs.text.setPlainText("lamp")
    assert user.collect().rows == 3


def test_terms_from_a_file_and_from_a_column(user, serve, tmp_path):
    (file := tmp_path / "terms.csv").write_text("Nr;Search term\n1;easel\n2;\n", "utf-8-sig")
    user.open(serve(shop()))
    user.choose("Collect", "Collect for Each", "Search Term")
    inputs = user.window.collect.start.inputs
    user.will_pick_file(file)
    user.click(inputs.from_file)
    user.until(lambda: inputs.text.toPlainText() == "easel")
    assert "1 row with nothing there" in inputs.message.text()
    inputs.columns.aboutToShow.emit()
    next(one for one in inputs.columns.actions() if one.text().endswith("title")).trigger()
    terms = ("easel", *(one["name"] for one in ITEMS[:10]))
    user.until(lambda: user.workspace.plan.recipe.inputs.values == terms)
    inputs.remove.trigger()
    assert not user.workspace.plan.recipe.has_start
    user.click(user.window.notice.button)
    assert user.workspace.plan.recipe.inputs.values == terms


def test_steps_are_recorded_edited_tested_and_run_for_each_term(user, serve, tmp_path):
    site = serve(routes := {"/": page(FORM + CONSENT, ""), "/find": lookup})
    user.open(site)
    steps = record(user)
    user.click_page("#ok")
    user.until(lambda: steps.list.count() == 1)
    user.click_page("#all")
    type_on_page(user, "#n", "kettle")
    user.qtbot.keyClick(user.window.view.focusProxy(), Qt.Key.Key_Tab)
    user.qtbot.keyClick(user.window.view.focusProxy(), Qt.Key.Key_Down)
    user.until(lambda: steps.list.count() == 4)
    user.click_page("#go")
    user.arrive("/find")
    user.click(user.window.notice.button)
    assert listed(steps) == [
        "1. Dismiss the consent dialog with “Accept”, if it shows",
        "2. Tick “Also sold out”",
        "3. Type “kettle” in “Name”",
        "4. Choose “Garden” in “Room”",
        "5. Click “Show”",
    ]
    steps.list.setCurrentRow(3)
    steps.delete.trigger()
    steps.list.setCurrentRow(2)
    steps.up.trigger()
    steps.vary.trigger()
    assert listed(steps)[1:3] == ["2. Type each term in “Name”", "3. Tick “Also sold out”"]
    user.window.collect.start.inputs.text.appendPlainText("zinc\nsofa")

    routes["/"] = page(f"<div>{FORM.replace(' id=', ' lang=').replace('a1', 'b2')}</div>", "")
    steps.test.trigger()
    user.until(lambda: steps.message.text() == "All the steps worked.")
    user.arrive("/find")
    assert user.collect().complete
    assert pairs(user) == expected("kettle", "zinc")
    user.save_recipe(file := tmp_path / "lookup.toml")
    recipe = load_recipe(file)
    assert (recipe.url, len(recipe.steps), recipe.inputs.values) == (
        site,
        4,
        ("kettle", "zinc", "sofa"),
    )


def test_a_login_is_left_out_of_the_steps(user, serve, home):
    login = """<form onsubmit="return false"><input id=who><input id=secret type=password>
    <button id=eye type=button onclick="secret.type = 'text'; secret.id = 'shown'">Show</button></form>
    <p><button id=more>More</button></p>"""
    user.open(serve({"/": catalogue("", login)}))
    steps = record(user)
    type_on_page(user, "#who", "ann")
    user.click_page("#eye")
    user.until(lambda: user.evaluate("!!document.querySelector('#shown')"))
    user.qtbot.keyClick(user.window.view.focusProxy(), Qt.Key.Key_Backtab)
    user.qtbot.keyClicks(user.window.view.focusProxy(), "hunter2")
    user.until(lambda: user.evaluate("shown.value") == "hunter2")
    assert steps.message.text() == LOGIN
    user.click_page("#more")
    user.until(steps.list.count)
    assert listed(steps) == ["1. Click “More”"]


def test_the_steps_of_a_recipe_are_shown_before_they_run(user, serve, tmp_path):
    site = serve({"/": page("<button onclick='fetch(`/act`)'>Open</button>", "")})
    steps = Step("click", Target("button", "Open")), Step("click", Target("button", "Show"))
    save_recipe(Recipe(url=str(site), steps=steps), file := tmp_path / "theirs.toml")
    user.open(file)
    user.click(user.window.collect.collect_button)
    view = user.window.collect.start.steps
    assert view.isVisible() and listed(view) == ["1. Click “Open”", "2. Click “Show”"]
    assert user.workspace.activity is Activity.IDLE and "/act" not in site.requests
    user.click(user.window.notice.button)
    assert not user.finish_run().complete and "/act" in site.requests
    results = user.window.collect.results.receipt.inputs
    user.click(results.picture)
    assert any(not one.pixmap().isNull() for one in results.findChild(QDialog).findChildren(QLabel))


def rooms_site():
    def stock(request):
        room = asked(request, "room")
        links = "".join(f"<li><a id={one} href='?room={one}'>{one}</a>" for one in ROOMS)
        options = "".join(f"<option>{one}" for one in ROOMS)
        form = f"<form><select name=room aria-label=Room onchange=form.submit()><option value=''>Any{options}</select></form>"
        items = [one for one in ITEMS if room in ("", one["room"])]
        return page(f"<aside><ul>{links}</ul></aside>{form}{paged(items, request, room=room)}", "")

    return {"/": stock}


BY_ROOM = [(room, one["name"]) for room in ROOMS for one in ITEMS if one["room"] == room]


def test_each_option_and_each_link(user, serve):
    user.open(site := serve(rooms_site()))
    inputs = user.window.collect.start.inputs
    user.choose("Collect", "Collect for Each", "Option")
    user.until(lambda: inputs.control.findText("Room") > 0)
    user.qtbot.keyClick(inputs.control, Qt.Key.Key_Down)
    assert user.collect().complete and pairs(user, "option") == BY_ROOM

    user.open(site)
    user.choose("Collect", "Collect for Each", "Link")
    user.point_at("#Kitchen")
    user.until(lambda: inputs.message.text() == "3 links on this page: Garden, Kitchen, Attic")
    assert user.collect().complete and pairs(user, "list") == BY_ROOM


def test_each_address_from_an_empty_window(user, serve):
    site = serve(rooms_site())
    user.choose("Collect", "Collect for Each", "Address")
    user.window.collect.start.inputs.text.setPlainText(
        "\n".join(f"{site}?room={one}" for one in ROOMS)
    )
    assert user.collect().complete
    assert pairs(user, "start_url") == [(f"{site}?room={room}", name) for room, name in BY_ROOM]
