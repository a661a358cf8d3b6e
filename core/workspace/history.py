"""The stored runs of the window and of saved jobs.

Rows that were never exported are deleted only by the user, or by the bound on a saved job's runs.
"""

import logging
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from core.errors import PagelensError
from core.jobs.collect.plan import Plan
from core.jobs.collect.rows import RowTable
from core.jobs.receipt import Receipt
from core.jobs.saved import is_same_name, list_jobs
from core.jobs.store import JobStore, is_in_use, open_job, stored_runs
from core.wording import counted

KIND = "window"  # of job store; not a plain command's, which would resume or delete these runs
# In a store:
EXPORTED = "exported"  # whether its rows, as they are now, are in a file
JOB = "job"  # the name of the saved job that it is a run of
CHANGES = "changes"  # since that job's run before, in words
log = logging.getLogger(__name__)


class StoredRun(NamedTuple):
    path: Path
    plan: Plan
    rows: int
    is_complete: bool
    is_exported: bool
    began: datetime
    job: str
    changes: str

    @property
    def url(self) -> str:
        return self.plan.recipe.url

    @property
    def has_result(self) -> bool:
        """No rows is one too, if the site has none."""
        return self.is_complete or self.rows > 0

    @property
    def when(self) -> str:
        return f"{self.began:%d %b %H:%M}"

    @property
    def outcome(self) -> str:
        if not self.has_result:
            return "no result"
        return counted(self.rows, "row") + ", incomplete" * (not self.is_complete)

    @property
    def title(self) -> str:
        if self.job:
            return f"{self.when}  {self.outcome}" + f": {self.changes}" * bool(self.changes)
        site = self.url.partition("://")[2]
        site = f"…{site[-50:]}" if len(site) > 50 else site
        note = "" if self.is_exported else ", not exported"
        return f"{self.when}  {site}: {counted(self.rows, 'row')}{note}"


def open_run() -> JobStore:
    """A new store. Of those that nothing would be lost with, only the last few stay."""
    return open_job(KIND, _is_spare, resume=False)


def list_stored() -> list[StoredRun]:
    """Newest first."""
    runs = []
    for path in reversed(stored_runs(KIND)):
        try:
            runs.append(_describe(path))
        except (PagelensError, ValueError) as error:
            log.warning("Passing over a stored run: %s", error)
    return runs


def list_runs() -> list[StoredRun]:
    """Those of no saved job, newest first, without any that a window has open."""
    jobs = list_jobs()
    runs = (r for r in list_stored() if not any(is_same_name(r.job, job.name) for job in jobs))
    return [run._replace(job="") for run in runs if not is_in_use(run.path)]


def delete_runs() -> None:
    for run in list_runs():
        delete_run(run.path)


def delete_run(path: Path) -> None:
    with suppress(PagelensError):  # a window or a command has it open
        JobStore(path).delete()


def _describe(path: Path) -> StoredRun:
    began = datetime.fromtimestamp(int(path.stem.split("-")[-1]) / 1e9).astimezone()
    with JobStore(path, writing=False) as store:
        plan, receipt = (
            store.get("plan", Plan) or Plan(),
            store.get("receipt", Receipt) or Receipt(),
        )
        rows = receipt.rows if receipt.complete else RowTable(store).count()
        job, changes = (store.get(name, str) or "" for name in (JOB, CHANGES))
        is_exported = bool(store.get(EXPORTED, bool))
        return StoredRun(path, plan, rows, receipt.complete, is_exported, began, job, changes)


def _is_spare(store: JobStore) -> bool:
    return not store.get(JOB, str) and (
        bool(store.get(EXPORTED, bool)) or not RowTable(store).count()
    )
