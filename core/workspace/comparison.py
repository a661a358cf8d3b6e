"""A saved job's run beside an earlier one, as the window shows them."""

from dataclasses import dataclass, field
from pathlib import Path

from core.jobs.collect.plan import Plan
from core.jobs.saved import SavedJob
from core.table.compare.changes import Changes
from core.table.compare.listing import Listing, list_changes
from core.workspace.history import StoredRun
from core.workspace.job_runs import compare_stored, list_baselines


@dataclass(frozen=True)
class Comparison:
    baselines: list[StoredRun] = field(default_factory=list)  # the usual one comes first
    since: StoredRun | None = None
    changes: Changes | None = None  # None for a job's first run
    listing: Listing = field(default_factory=Listing)


def compare_run(
    job: SavedJob, path: Path, plan: Plan, since: Path | None, with_same: bool
) -> Comparison:
    """With the run that is stored at `since`, or else with the usual one."""
    if not (baselines := list_baselines(job.name, path, plan)):
        return Comparison()
    old = next((run for run in baselines if run.path == since), baselines[0])
    changes = compare_stored(old, path, plan.recipe, job.comparing)
    return Comparison(baselines, old, changes, list_changes(changes, with_same))
