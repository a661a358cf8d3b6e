"""The stored runs of saved jobs: which are kept, and what has changed from one to the next."""

from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from core.jobs.collect.collection import Collection
from core.jobs.collect.plan import Plan
from core.jobs.downloads.folder import DownloadFolder
from core.jobs.saved import SavedJob, is_same_name, list_jobs, remove_job
from core.jobs.store import JobStore
from core.recipes.recipe import Recipe
from core.table.cleanup.cell_steps import Download
from core.table.compare.changes import Changes, Comparing, compare_runs
from core.table.dataset import Dataset
from core.workspace.draft import Draft
from core.workspace.history import JOB, StoredRun, delete_run, list_stored, open_run
from core.workspace.run import Run

RUNS_KEPT = 10  # of each job


class JobHistory(NamedTuple):
    job: SavedJob
    runs: list[StoredRun]  # newest first


def list_histories() -> list[JobHistory]:
    jobs = list_jobs()
    runs = list_stored() if jobs else []
    return [JobHistory(j, [run for run in runs if is_same_name(run.job, j.name)]) for j in jobs]


def list_runs_of(name: str) -> list[StoredRun]:
    """Newest first."""
    return [run for run in list_stored() if is_same_name(run.job, name)]


def open_job_run(job: SavedJob, resume: bool) -> JobStore:
    """The store of a new run or, to resume, that of the last one if it is unfinished."""
    for last in list_runs_of(job.name)[:1] if resume else ():
        if not last.is_complete and last.plan.is_same_job(job.plan):
            return JobStore(last.path)
    store = open_run()
    store.put(JOB, job.name)
    return store


def rejoin_job(run: Run, name: str) -> None:
    """A stored run gets the columns and the clean-up that its job has by now."""
    run.job = next((job for job in list_jobs() if is_same_name(job.name, name)), None)
    if run.job and run.job.plan.is_same_job(run.plan):
        run.draft = make_draft(run.job)


def make_draft(job: SavedJob) -> Draft:
    return Draft(job.plan.recipe, files=DownloadFolder(Path(job.files)) if job.files else None)


def prune_runs(name: str) -> None:
    """A run that found nothing pushes no other out, and goes once there is a newer one."""
    runs = list_runs_of(name)
    kept = [*runs[:1], *(run for run in runs[1:] if run.has_result)][:RUNS_KEPT]
    for run in runs:
        if run not in kept:
            delete_run(run.path)


def delete_job(name: str) -> None:
    remove_job(name)
    for run in list_runs_of(name):
        delete_run(run.path)


def list_baselines(name: str, path: Path, plan: Plan) -> list[StoredRun]:
    """The runs that this one can be compared with, the usual choice first.

    That is the last complete one: against an incomplete one, a row that had gone by then would
    never be reported.
    """
    runs = list_runs_of(name)
    began = next((run.began for run in runs if run.path == path), None)
    earlier = [
        run
        for run in runs
        if run.has_result and run.path != path and (not began or run.began < began)
    ]
    if plan.recipe.inputs.kind != "urls":  # whose first address is only one of many
        earlier = [run for run in earlier if run.url == plan.recipe.url]
    usual = next((run for run in earlier if run.is_complete), None)
    return sorted(earlier, key=lambda run: run is not usual)


def compare_stored(old: StoredRun, new: Path, recipe: Recipe, how: Comparing) -> Changes:
    """A key that the job has stored may since have been renamed or hidden."""
    runs = [_load_run(path, recipe) for path in (old.path, new)]
    # A column that says "In stock" in every row is hidden, until the day that one is not.
    shown = {name for _, names in runs for name in names}
    before, after = (_keep_columns(run, shown) for run, _ in runs)
    shared = before.columns.keys() & after.columns.keys()
    lost = [name for name in how.key if name not in shared]
    ignore = tuple(name for name in how.ignore if name in shared)
    changes = compare_runs(before, after, Comparing(() if lost else how.key, ignore))
    if lost and shared:
        changes.notes.insert(0, f"The key {lost[0]} is not a column of both runs.")
    was = old.plan.recipe
    if (was.inputs, was.steps) != (recipe.inputs, recipe.steps):
        changes.notes.insert(0, "The older run had other inputs or steps.")
    return changes


def _keep_columns(run: Dataset, names: set[str]) -> Dataset:
    """A run without rows may have any columns, or none."""
    kept = {name: cells for name, cells in run.columns.items() if name in names and cells}
    return Dataset(kept, run.is_complete)


def _load_run(path: Path, recipe: Recipe) -> tuple[Dataset, list[str]]:
    """All its columns, and the names of those on show.

    It gets today's columns and clean-up, so that an edit to those is not taken for a change.
    """
    cleanup = tuple(step for step in recipe.cleanup if not isinstance(step, Download))
    with JobStore(path, writing=False) as store:
        rows = Collection(store, edits=replace(recipe, cleanup=cleanup))
        is_complete = rows.account(rows.receipt).complete
        dataset = Dataset.of([column.name for column in rows.columns], rows, is_complete)
    return dataset, [column.name for column in rows.columns if column.enabled]
