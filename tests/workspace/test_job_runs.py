import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from core.errors import PagelensError
from core.export.reading import read_table
from core.jobs.collect.dedupe import DuplicateStatus
from core.jobs.collect.plan import Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.rows import RowTable
from core.jobs.receipt import Receipt
from core.jobs.saved import SavedJob, list_jobs, load_job, save_job
from core.recipes.recipe import Recipe
from core.table.compare.changes import Comparing
from core.table.table import Column
from core.table.transforms import ColumnSpec
from core.workspace.comparison import Request, compare_run, export_changes
from core.workspace.history import delete_runs, list_runs, open_run
from core.workspace.job_runs import (
    RUNS_KEPT,
    compare_stored,
    list_baselines,
    list_runs_of,
    open_job_run,
    prune_runs,
)

PLAN = Plan(Recipe(url="https://shop.example/"))
JOB = SavedJob(name="Shop", plan=PLAN)


def store_run(titles, complete=True, plan=PLAN, price="£1"):
    with open_job_run(JOB, resume=False) as store:
        store.put("plan", plan)
        store.put(
            "shape", ListState(columns=[Column("title"), Column("price", enabled=price != "£1")])
        )
        store.put("receipt", Receipt(complete=complete, rows=len(titles)))
        for title in titles:
            RowTable(store).put(None, {"title": title, "price": price}, 1, DuplicateStatus.NEW, "")
        prune_runs(JOB.name)
        return store.path


def test_recent_runs_are_kept_and_failures_push_none_out():
    save_job(JOB)
    paths = [store_run(["Mug"]) for _ in range(RUNS_KEPT + 2)]
    assert [run.path for run in list_runs_of("shop")] == paths[::-1][:RUNS_KEPT]
    failures = [store_run([], complete=False) for _ in range(RUNS_KEPT)]
    open_run().close()
    delete_runs()
    assert [run.path for run in list_runs_of("shop")] == [
        failures[-1],
        *paths[::-1][: RUNS_KEPT - 1],
    ]


def test_the_runs_of_a_job_that_is_gone_are_earlier_runs_like_any():
    path = store_run(["Mug"])
    assert [run.path for run in list_runs()] == [path]
    save_job(JOB)
    assert list_runs() == []


def test_a_run_is_compared_with_the_last_complete_one_of_its_page():
    first, second = store_run(["Mug"]), store_run(["Mug"], complete=False)
    store_run(["Hat"], plan=Plan(Recipe(url="https://other.example/")))
    third, _ = store_run(["Mug"]), store_run(["Mug"])
    assert [run.path for run in list_baselines("Shop", third, PLAN)] == [first, second]


def test_an_edit_to_the_columns_is_no_change():
    store_run(["Mug", "Rug"])
    (old,), new = list_runs_of("Shop"), store_run(["Rug", "Mug"])
    recipe = replace(PLAN.recipe, columns=(ColumnSpec(Column("product"), ("title",)),))
    changes = compare_stored(old, new, recipe, Comparing(key=("title",)))
    assert (changes.key, changes.tally) == (["product"], "no changes")
    assert changes.notes == ["The key title is not a column of both runs."]


def test_a_column_that_was_hidden_while_it_said_nothing_is_compared():
    store_run(["Mug"])
    (old,), new = list_runs_of("Shop"), store_run(["Mug"], price="£2")
    assert compare_stored(old, new, PLAN.recipe, Comparing()).changed == {0: ["price"]}


def test_a_large_run_is_compared_and_exported_by_another_process(tmp_path):
    store_run(["Mug", "Rug"])
    comparison = compare_run(Request(JOB, store_run(["Rug", "Vase"]), PLAN, 10**6, None, False))
    assert comparison.since is comparison.baselines[0]
    export_changes(comparison, tmp_path / "changes.csv")
    for table in (comparison.listing.table, read_table(tmp_path / "changes.csv")):
        assert (table.texts("change"), table.texts("title")) == (
            ["added", "removed"],
            ["Vase", "Mug"],
        )


def test_any_name_stays_in_the_folder_and_the_day_s_link_is_not_kept(home):
    names = ["a/../../b", "a b", "a-b", "価格"]
    for name in names:
        save_job(SavedJob(name=name, plan=replace(PLAN, sample_link="https://shop.example/1")))
    assert {job.name: job.plan for job in list_jobs()} == dict.fromkeys(names, PLAN)
    assert {path.parent for path in home.rglob("*.json")} == {home / "saved"}


def test_a_job_of_format_1_opens_and_a_newer_one_is_refused(home):
    save_job(JOB)
    (path,) = home.glob("saved/*.json")
    shutil.copy(Path(__file__).parents[1] / "formats/job-1.json", path)
    job = load_job("Shop")
    assert (job.comparing, job.limits.pages) == (Comparing(("url",), ("rating",)), 5)
    assert job.plan.recipe.columns[0].column.name == "product" and job.plan.recipe.source.signature
    path.write_text('{"version": 2}')
    with pytest.raises(PagelensError, match="newer Pagelens"):
        load_job("Shop")
