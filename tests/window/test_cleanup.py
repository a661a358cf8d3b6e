"""Clean-up in the real window."""

import json
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.jobs.collect.plan import Plan
from core.recipes.file import load_recipe
from core.recipes.recipe import Recipe
from core.table.table import Column, Record, Table
from core.table.transforms import rename_column, switch_column
from core.workspace.draft import Draft
from core.workspace.run import Run
from core.workspace.state import COLLECTED, TEMPLATE
from resources import EXAMPLES

Key = Qt.Key
PLACES = ["Thomasville, GA 31792", "New York, NY 10001", "Remote", "St. Paul, MN 55101"]


@pytest.fixture
def shop(user):
    user.open(EXAMPLES / "shop/index.html")
    return user


def show_rows(user, **cells):
    """As if a run had collected them."""
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    table = Table(list(map(Column, cells)), [Record((), row, {}) for row in rows])
    user.window.show_start(False)
    user.workspace.show_run(Run(Plan(), Draft(Recipe()), table))
    user.workspace.activate(COLLECTED)


def cells(user, name):
    return [row.get(name) for row in user.rows]


def listed(user):
    steps = user.window.records.cleanup.steps
    return [steps.list.item(at).text() for at in range(steps.list.count()) if steps.isVisible()]


def test_an_address_is_split_by_typing_its_parts(user):
    show_rows(user, place=PLACES, n=list("1234"))
    editor = user.clean_up("place", "Split by Example")
    for part, name in ("thomasville", "city"), ("GA", "state"), ("31792", "zip"):
        user.qtbot.keyClicks(editor.form.part, part)
        editor.form.name.setText(name)
        user.until(lambda: not editor.form.is_busy)
        assert "1 cell did not fit: “Remote”" in editor.news.text()
        user.click(editor.apply if name == "zip" else editor.another)
    assert [list(row.values()) for row in user.rows[1:3]] == [
        [PLACES[1], "New York", "NY", "10001", "2"],
        ["Remote", None, None, None, "3"],
    ]
    assert not editor.isVisible() and len(listed(user)) == 3

    steps = user.window.records.cleanup.steps
    steps.list.setCurrentRow(0)
    steps.edit.trigger()
    user.click(editor.misfit)
    user.qtbot.keyClicks(editor.form.part, "Remote")
    user.qtbot.keyClick(editor.form.part, Key.Key_Return)  # before it has been learned
    user.until(lambda: not editor.isVisible())
    assert cells(user, "city") == ["Thomasville", "New York", "Remote", "St. Paul"]


def test_a_part_that_the_cell_lacks_is_refused(user):
    show_rows(user, place=PLACES)
    editor = user.clean_up("place", "Split by Example")
    user.qtbot.keyClicks(editor.form.part, "Tulsa")
    user.until(lambda: not editor.form.is_busy)
    assert "“Tulsa” is not a part" in editor.news.text() and not editor.apply.isEnabled()
    user.qtbot.keyClick(editor.form.part, Key.Key_Escape)
    assert user.workspace.draft.recipe == Recipe() and not user.window.records.undo.isEnabled()


def test_each_step_previews_at_once_is_listed_and_is_one_undo(user):
    show_rows(
        user, who=["Ann | Oslo", "Bo | Ulm", "Ann | Oslo"], team=["(A)", "", ""], n=["1 kg"] * 3
    )
    before, records = user.rows, user.window.records
    assert not records.cleanup.steps.isVisible() and not records.cleanup.editor.isVisible()

    editor = user.clean_up("who", "Split at")
    assert cells(user, "who_2") == ["Oslo", "Ulm", "Oslo"]
    user.qtbot.keyClicks(user.clean_up("who_2", "Replace").form.text, "Ulm")
    assert cells(user, "who_2") == ["Oslo", None, "Oslo"]
    user.qtbot.keyClicks(editor.form.by, "Bonn")
    user.qtbot.keyClicks(user.clean_up("team", "Trim").form.characters, "()")
    user.clean_up("team", "Fill Down")
    user.clean_up("n", "Change Type")
    user.clean_up("who_1", "Merge With", "team").form.separator.setCurrentText(" of ")
    user.clean_up("who_2", "Drop Duplicates")
    user.click(editor.apply)
    user.edit_column(switch_column, "who", False)
    user.edit_column(rename_column, "who_2", "town")
    after = user.rows
    assert after == [
        {"who_1": "Ann of A", "town": "Oslo", "n": "1"},
        {"who_1": "Bo of A", "town": "Bonn", "n": "1"},
    ]
    assert user.workspace.columns[-1].column.type == "number"
    assert listed(user)[-1] == "Drop duplicates by town\n1 row removed"

    for _ in range(9):
        user.choose("Edit", "Undo Table")
    assert user.rows == before and not records.undo.isEnabled() and not listed(user)
    for _ in range(9):
        user.choose("Edit", "Redo Table")
    assert user.rows == after

    records.cleanup.steps.list.setCurrentRow(0)
    records.cleanup.steps.remove.trigger()  # and with it, the steps that need its columns
    assert user.rows == [{"team": "A", "n": "1"}] * 3 and len(listed(user)) == 3


def test_steps_hold_on_later_pages_in_runs_and_in_a_template(shop, tmp_path):
    user, records = shop, shop.window.records
    records.view.go_to(1, 0)
    gone = user.rows[1]["title"]
    user.choose("Edit", "Delete Rows")
    user.qtbot.keyClicks(user.clean_up("title", "Split by Example").form.part, "Mug")
    user.until(lambda: not records.cleanup.editor.form.is_busy)
    user.clean_up("price", "Keep Rows").form.value.setText("£20")
    user.click(records.cleanup.editor.apply)
    first = user.rows

    user.open(EXAMPLES / "shop/page-2.html")
    assert all(row["title"].endswith(row["title_part"]) for row in user.rows)
    user.open(EXAMPLES / "shop/index.html")
    user.choose("Tools", "Make Template")
    user.until(lambda: user.workspace.source is TEMPLATE and user.rows)
    user.edit_column(rename_column, "price", "cost")
    user.until(lambda: "{cost" in user.workspace.draft.recipe.source.template and user.rows)
    assert [list(row.values()) for row in user.rows] == [list(row.values()) for row in first]

    assert user.collect().complete
    user.export("Records", tmp_path / "out.json")
    done = json.loads((tmp_path / "out.json").read_text("utf-8"))
    rows, receipt = done["records"], done["receipt"]
    assert all(float(row["cost"][1:]) >= 20 and row["title"] != gone for row in rows)
    assert receipt["complete"] and receipt["rows"] == receipt["claimed_total"] == 24
    assert receipt["rows_removed"] == 24 - len(rows) > 1
    assert (
        f"{24 - len(rows)} removed by clean-up" in user.window.collect.results.receipt.tally.text()
    )
    user.until(lambda: user.workspace.run.is_exported)


def test_files_go_only_where_the_user_has_said(start, serve, tmp_path):
    user, site = start(), serve(EXAMPLES)
    (folder := tmp_path / "pictures").mkdir()
    user.open(f"{site}shop/index.html")
    user.will_pick_file(folder)
    user.clean_up("image", "Download Files")
    user.until(lambda: all(cells(user, "image_file")))
    user.collect()
    user.until(lambda: len(user.rows) == 24 and all(cells(user, "image_file")))
    for row in user.rows:
        original = EXAMPLES / row["image"].removeprefix(site)
        assert Path(row["image_file"]).parent == folder
        assert Path(row["image_file"]).read_bytes() == original.read_bytes()
    user.save_recipe(tmp_path / "shop.toml")
    assert "pictures" not in (tmp_path / "shop.toml").read_text("utf-8")
    assert load_recipe(tmp_path / "shop.toml").downloads_files

    user = start()
    user.open(tmp_path / "shop.toml")
    user.collect()
    assert not any(cells(user, "image_file")) and "without a file" in listed(user)[0]
    user.will_pick_file(folder)
    user.click(user.window.notice.button)
    user.until(lambda: all(cells(user, "image_file")))


def test_a_large_table_is_previewed_by_its_top_and_exported_whole(user):
    show_rows(user, place=[f"Town {n}, GA" for n in range(20_000)])
    editor = user.clean_up("place", "Split at")
    assert cells(user, "place_2")[0] == "GA" and "in the first rows" in editor.news.text()
    user.window.records.view.clearSelection()
    user.choose("Edit", "Copy Records")
    user.until(lambda: QApplication.clipboard().text().count("\tGA") == 20_000)
    assert editor.news.text().startswith("40,000 cells changed")


def test_rows_that_came_last_are_cleaned_before_they_are_copied(user):
    show_rows(user, n=[f"{n} kg" for n in range(5000)])
    user.clean_up("n", "Change Type")
    user.until(lambda: len(user.rows) == 5000)
    run = user.workspace.run
    run.table = Table(run.table.columns, [*run.table.records, Record((), {"n": "7000 kg"}, {})])
    user.session.changed.emit()
    user.window.records.view.clearSelection()
    QApplication.clipboard().clear()
    user.choose("Edit", "Copy Records")
    user.until(QApplication.clipboard().text)
    assert QApplication.clipboard().text().splitlines()[-2:] == ["4999", "7000"]


def test_a_step_that_is_being_typed_does_not_stay_behind_in_another_table(shop):
    editor, draft = shop.clean_up("title", "Split at"), shop.workspace.draft
    assert draft.recipe.cleanup
    show_rows(shop, n=["1"])
    assert not editor.isVisible() and not draft.recipe.cleanup and not draft.undoable


def test_the_facts_of_a_page_are_cleaned_up_too(user):
    user.open(EXAMPLES / "shop/products/morning-mug.html")
    user.clean_up("price", "Change Type")
    user.clean_up("name", "Split at")
    user.open(EXAMPLES / "shop/products/camp-mug.html")
    assert user.rows[0]["name_1"] == "Camp" and user.rows[0]["price"][0].isdigit()
