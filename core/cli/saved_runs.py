"""What `run` and `collect --save` do once a saved job's rows are in."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from core.cli.compare import report_changes, tell_changes
from core.cli.terminal import say
from core.errors import BadInput
from core.jobs.collect.collection import Collection
from core.jobs.collect.plan import Limits, Plan
from core.jobs.receipt import Receipt
from core.jobs.saved import SavedJob, check_name, find_job, save_job
from core.jobs.store import JobStore
from core.page.tab import TabOptions
from core.table.compare.changes import Changes, Comparing
from core.table.dataset import Dataset
from core.workspace.history import CHANGES
from core.workspace.job_runs import compare_stored, list_baselines, open_job_run, prune_runs


@contextmanager
def saving_run(
    name: str,
    plan: Plan,
    limits: Limits,
    options: TabOptions,
    profile: bool,
    key: tuple[str, ...],
    files: Path | None,
    resume: bool,
) -> Iterator[JobStore]:
    """The job is saved once its run has a result, so that a mistyped address replaces none."""
    name, agent = check_name(name), options.settings.user_agent
    job = SavedJob(
        name=name,
        plan=plan,
        limits=limits,
        profile=profile,
        online=options.online,
        user_agent=agent,
        files=str(files.absolute()) if files else "",
    )
    if before := find_job(name):
        job = replace(job, comparing=before.comparing)
    with open_job_run(job, resume) as store:
        yield store
        if _has_result(store):
            save_job(job)
            say(f"Saved the job “{name}”. Repeat it with the run command.")
            conclude_run(job, store, choose_comparing(job.comparing, key, ()), None, prints=False)
        else:
            store.delete()


def choose_comparing(kept: Comparing, key: tuple[str, ...], ignore: tuple[str, ...]) -> Comparing:
    """An option that is given takes the place of what the job has kept, and "" clears that."""
    return Comparing(
        *(tuple(filter(None, one)) for one in (key or kept.key, ignore or kept.ignore))
    )


def conclude_run(
    job: SavedJob, store: JobStore, how: Comparing, output: Path | None, prints: bool
) -> None:
    """Compare it with the job's last one, and keep `how` if its columns exist."""
    rows = Collection(store)
    if _has_result(store):
        _keep_comparing(job, how, [column.name for column in rows.columns if column.enabled])
        baselines = list_baselines(job.name, store.path, rows.plan)
        if baselines:
            changes = compare_stored(baselines[0], store.path, rows.plan.recipe, how)
            store.put(CHANGES, changes.tally)
        else:
            changes = Changes(Dataset(), Dataset())
        if prints:
            report_changes(changes, output)
        if baselines:
            tell_changes(changes, f" with the run of {baselines[0].when}")
        else:
            say(f"This is the first run of “{job.name}”, so there is nothing to compare it with.")
    prune_runs(job.name)


def _has_result(store: JobStore) -> bool:
    receipt = store.get("receipt", Receipt) or Receipt()
    return receipt.complete or receipt.rows > 0


def _keep_comparing(job: SavedJob, how: Comparing, names: list[str]) -> None:
    kept = (*job.comparing.key, *job.comparing.ignore, *names)
    if unknown := [name for name in (*how.key, *how.ignore) if name not in kept]:
        raise BadInput(f"No column is named {unknown[0]}. There are: {', '.join(names)}.")
    if how != job.comparing:
        save_job(replace(find_job(job.name) or job, comparing=how))
