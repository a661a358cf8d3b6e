"""A saved job's run beside an earlier one, as the window shows them.

Large runs are compared in another process: a thread would keep the window from drawing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from core.export.changes import write_changes
from core.jobs.collect.plan import Plan
from core.jobs.saved import SavedJob
from core.jobs.worker import Worker
from core.table.compare.listing import Listing, list_changes
from core.workspace.history import StoredRun
from core.workspace.job_runs import compare_stored, list_baselines

T = TypeVar("T")
_MOST_IN_PROCESS = 5000  # rows of both runs; starting a process takes longer than these


class Request(NamedTuple):
    job: SavedJob
    path: Path  # of the run's store
    plan: Plan
    rows: int
    since: Path | None  # None for the usual run
    with_same: bool


@dataclass(frozen=True)
class Comparison:
    request: Request
    baselines: list[StoredRun]  # the usual one comes first
    since: StoredRun
    tally: str
    count: int  # of the rows that differ
    key: list[str]
    names: list[str]  # of the columns that both have
    notes: list[str]
    listing: Listing


def compare_run(request: Request) -> Comparison | None:
    """None for a job's first run."""
    if not (baselines := list_baselines(request.job.name, request.path, request.plan)):
        return None
    since = next((run for run in baselines if run.path == request.since), baselines[0])
    return _compute(request.rows + since.rows, _compare, request, baselines, since)


def export_changes(comparison: Comparison, path: Path) -> None:
    """The runs are read again, since the window holds only the rows that it lists."""
    request, since = comparison.request, comparison.since
    _compute(request.rows + since.rows, _export, request, since, path)


def _compute(rows: int, function: Callable[..., T], *args: object) -> T:
    if rows <= _MOST_IN_PROCESS:
        return function(*args)
    with Worker() as worker:
        return worker(function, *args)


def _compare(request: Request, baselines: list[StoredRun], since: StoredRun) -> Comparison:
    found = compare_stored(since, request.path, request.plan.recipe, request.job.comparing)
    listing, names = list_changes(found, request.with_same), list(found.old_names)
    return Comparison(
        request, baselines, since, found.tally, found.count, found.key, names, found.notes, listing
    )


def _export(request: Request, since: StoredRun, path: Path) -> None:
    found = compare_stored(since, request.path, request.plan.recipe, request.job.comparing)
    write_changes(path, found, request.with_same)
