import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from core.export.reading import read_table
from core.jobs.saved import list_jobs, load_job
from core.table.transforms import rename_column
from core.workspace.job_runs import list_runs_of
from tests.jobs import sites
from tests.jobs.changing import Shop
from tests.systems import split_command
from tests.window.jobs import answer, changes_on_show, run_again, save_job

CHANGES = [
    ("added", sites.title(20)),
    ("removed", sites.title(0)),
    ("changed: price", sites.title(7)),
]


@pytest.fixture
def shop():
    return Shop()


@pytest.fixture
def saved(user, serve, shop):
    user.open(serve(shop.routes))
    user.collect()
    save_job(user, "Mug & co")
    return user


def test_nothing_shows_before_it_applies(user, serve, shop):
    window = user.window
    assert not window.area.start_page.jobs.buttons
    user.open(serve(shop.routes))
    window.show_panel(window.collect)
    assert not window.jobs.save_button.isVisible()
    user.collect()
    assert window.jobs.save_button.isVisible() and not window.jobs.again_button.isVisible()
    save_job(user, "Shop")
    assert window.jobs.again_button.isVisible() and not window.jobs.save_button.isVisible()
    assert not window.changes.tabs.isVisible()


def test_a_job_runs_again_from_the_start_page_in_one_click(saved, start, shop, tmp_path):
    shop.move_on()
    user = start()
    listed = user.window.area.start_page.jobs
    user.until(lambda: listed.buttons)
    assert listed.results["Mug & co"].endswith("12 rows")
    run_again(user, listed.buttons["Mug & co"])
    assert changes_on_show(user) == CHANGES

    model = user.window.changes.view.changes
    names = list(model.listing.table.columns)
    new, old = (model.index(2, names.index(name)) for name in ("price", "price_before"))
    assert (new.data(), old.data(), old.column() - new.column()) == ("£1.00", "£10.50", 1)
    assert old.data(Qt.ItemDataRole.FontRole).strikeOut()
    colours = {model.index(at, 1).data(Qt.ItemDataRole.BackgroundRole).name() for at in range(3)}
    assert len(colours) == 3

    user.will_pick_file(path := tmp_path / "changes.xlsx")
    user.click(user.window.export)
    user.until(path.exists)
    assert read_table(path).texts("change") == ["added", "removed", "changed"]
    user.choose("View", "Changes", "With Unchanged Rows")
    user.until(lambda: model.rowCount() == 13)
    user.choose("View", "Changes", "Show the Changes")
    assert user.window.records.isVisible() and len(user.rows) == 12

    user = start()
    listed = user.window.area.start_page.jobs
    user.until(lambda: listed.results)
    assert listed.results["Mug & co"].endswith("12 rows: 1 added, 1 removed, 1 changed")


def test_edits_and_the_key_are_the_job_s_and_cron_shares_its_runs(saved, shop, pagelens):
    user, window = saved, saved.window
    user.edit_column(rename_column, "title", "product")
    shop.move_on()
    run_again(user, window.jobs.again_button)  # the pages are in the browser's cache
    assert changes_on_show(user, "product") == CHANGES
    user.choose("View", "Changes", "Key", "product")
    user.choose("View", "Changes", "Ignore", "price")
    user.until(lambda: load_job("Mug & co").comparing.ignore == ("price",))
    user.until(lambda: changes_on_show(user, "product") == CHANGES[:2])

    del shop.prices[1]
    user.choose("Collect", "Copy as Command")
    found = json.loads(pagelens(*split_command(QApplication.clipboard().text())[1:3]).stdout)
    assert (found["key"], [row["product"] for row in found["removed"]]) == (
        "product",
        [sites.title(1)],
    )
    assert len(list_runs_of("Mug & co")) == 3


def test_an_incomplete_run_removes_nothing(saved, shop):
    shop.broken_page = 3
    run_again(saved, saved.window.jobs.again_button)
    assert changes_on_show(saved) == [("not reached", sites.title(n)) for n in (10, 11)]
    assert "incomplete" in saved.window.changes.notes.text()


def test_an_earlier_run_is_shown_and_the_job_deleted(saved, shop):
    user, window = saved, saved.window
    run_again(user, window.jobs.again_button)
    assert window.changes.tally.text() == "No changes" and window.records.isVisible()
    user.until(lambda: window.area.start_page.jobs.results["Mug & co"].endswith("no changes"))
    first = list_runs_of("Mug & co")[-1]
    menu = window.jobs.menu.actions()[0].menu()
    next(entry for entry in menu.actions() if entry.text() == first.title).trigger()
    user.until(lambda: user.workspace.run.path == first.path and len(user.rows) == 12)
    assert not window.changes.tabs.isVisible()
    user.choose("Collect", "Saved Jobs", "Mug", "Delete")
    answer(user, "Delete")
    user.until(lambda: not window.area.start_page.jobs.buttons)
    assert (list_jobs(), list_runs_of("Mug & co")) == ([], [])
    user.until(lambda: user.session.page)
    user.rest()
    assert (user.workspace.run.path, len(user.rows)) == (first.path, 12)


def test_a_name_in_use_is_asked_about(saved, serve):
    other = serve(Shop(4).routes)
    saved.open(other)
    saved.collect()
    saved.will_answer("mug & CO")
    saved.click(saved.window.jobs.save_button)
    answer(saved, "Cancel")
    assert load_job("Mug & co").plan.recipe.url != other
    saved.will_answer("Mug & co")
    saved.click(saved.window.jobs.save_button)
    answer(saved, "Replace")
    assert [job.plan.recipe.url for job in list_jobs()] == [other]
