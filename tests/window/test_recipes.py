"""The window runs the recipe that it saves and copies, at every stage."""

import json
import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QSettings, Qt

from core.jobs.store import stored_runs
from core.table.transforms import rename_column, switch_column
from core.workspace.state import COLLECTED, LIST, TEMPLATE
from resources import EXAMPLES
from tests.jobs import sites
from tests.window.test_collect import teach

FORMATS = Path(__file__).parent.parent / "formats"


def records_of(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["records"]


@pytest.fixture
def preview(user):
    """The search example, with its advert put back, its full text, and edited columns."""
    user.open(EXAMPLES / "search/index.html")
    details = user.window.structures.details
    details.outliers.item(0).setCheckState(Qt.CheckState.Checked)
    details.controls.contents.setCurrentIndex(1)
    user.until(lambda: len(user.rows) == 9 and "full_text" in user.rows[0])
    user.edit_column(rename_column, "title", "heading")
    user.merge_columns("heading", "date")
    return user.rows


def test_collect_and_the_copied_command_keep_what_the_preview_showed(user, preview, pagelens):
    command = user.copy_command()
    user.collect()
    assert user.rows[:9] == preview
    assert records_of(pagelens(*command)) == user.rows


def test_a_detected_list_is_saved_and_opened(user, preview, start, pagelens, tmp_path):
    user.save_recipe(recipe := tmp_path / "list.toml")
    assert records_of(pagelens("extract", recipe)) == preview
    user = start()
    user.open(recipe)
    assert (user.workspace.source, user.rows) == (LIST, preview)
    assert user.window.structures.details.outliers.item(0).checkState() == Qt.CheckState.Checked


def test_unsaved_edits_to_a_list_can_be_opened_after_a_restart(preview, start):
    user = start()
    user.choose("File", "Recent Recipes", "The last edited list")
    user.until(lambda: user.rows == preview)


def test_a_recipe_whose_list_has_gone_says_so(user, serve, tmp_path):
    routes, _ = sites.shop(1)
    user.open(serve(routes))
    user.save_recipe(tmp_path / "list.toml")
    routes["/"] = sites.page("<h1>Closed for the winter</h1>")
    user.choose("File", "Recent Recipes", "list.toml")
    user.until(lambda: "list is not on this page" in user.window.structures.problem.text())


def test_edits_to_collected_columns_reach_the_recipe(user, start, serve, pagelens, tmp_path):
    user.open(site := serve(sites.shop(2)[0]))
    teach(user, ".maker", ".weight")
    user.collect()
    user.edit_column(rename_column, "maker", "works")
    user.merge_columns("title", "weight")
    user.edit_column(switch_column, "source_url", True)
    rows = user.rows
    assert rows[9] == {
        "title": f"{sites.title(9)} 10 kg",
        "url": f"{site}item/9",
        "price": "£12.50",
        "works": "Works 9",
        "source_url": f"{site}?page=2",
    }
    user.save_recipe(tmp_path / "shop.toml")
    assert records_of(pagelens(*user.copy_command())) == rows
    assert records_of(pagelens("collect", "shop.toml")) == rows

    user = start()
    user.window.show_start(False)
    user.choose("View", "Panel", "Collect")
    user.until(user.window.collect.results.show_rows.isEnabled)
    user.choose("Collect", "Show the Collected Rows")
    assert user.rows == rows


def test_a_command_leaves_the_runs_of_the_window_alone(user, serve, pagelens):
    user.open(site := serve(sites.shop(2)[0]))
    user.collect()
    assert records_of(pagelens(*user.copy_command(), "--resume")) == user.rows
    assert (len(stored_runs("window")), site.requests.count("/?page=2")) == (1, 2)


def test_retry_is_not_offered_for_a_page_that_has_gone(user, serve):
    routes, _ = sites.shop(1)
    del routes["/item/3"]
    user.open(serve(routes))
    teach(user, ".maker")
    assert [failure.status for failure in user.collect().failures] == [404]
    results = user.window.collect.results
    assert not results.resume.isEnabled() and results.resume_button.isHidden()


def test_a_new_recipe_leaves_a_way_back(user):
    user.open(EXAMPLES / "shop/index.html")
    user.choose("Tools", "Make Template")
    user.until(lambda: user.workspace.source is TEMPLATE and user.rows)
    user.merge_columns("title", "price")
    rows = user.rows
    user.choose("File", "New Recipe")
    assert user.rows != rows
    user.choose("File", "Back to the Unsaved Recipe")
    user.until(lambda: user.rows == rows)


def test_an_empty_table_never_replaces_a_file(user, tmp_path):
    (path := tmp_path / "rows.json").write_text("last week's rows")
    user.open(EXAMPLES / "shop/index.html")
    user.window.records.filter.setText("no such product")
    user.window.ask_save_path = lambda *_: path  # past the dialog's own question
    user.choose("File", "Export", "Records")
    assert "nothing to export" in user.warning and path.read_text() == "last week's rows"


def test_what_format_1_left_behind_opens(start, home):
    shutil.copy(FORMATS / "recipe-1.toml", home / "autosave.toml")
    store = shutil.copy(FORMATS / "collect-1-edited.sqlite", home)
    settings = QSettings(str(home / "window.ini"), QSettings.Format.IniFormat)
    settings.setValue("recent_recipes", json.dumps([str(FORMATS / "recipe-1.toml")]))
    settings.setValue("collect/store", str(store))
    settings.sync()
    user = start()
    assert user.window.template.name.text() == "recipe-1"
    user.window.show_start(False)
    user.choose("View", "Panel", "Collect")
    user.until(user.window.collect.results.show_rows.isEnabled)
    user.choose("Collect", "Show the Collected Rows")
    assert user.workspace.source is COLLECTED and len(user.rows) == user.workspace.run.receipt.rows
