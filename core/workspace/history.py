"""The window's stored runs. Rows that were never exported are deleted only by the user."""

import logging
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from core.errors import PagelensError
from core.jobs.collect.plan import Plan
from core.jobs.collect.rows import RowTable
from core.jobs.store import JobStore, is_in_use, open_job, stored_runs
from core.wording import counted

KIND = "window"  # of job store; not a command's, which would resume or delete these runs
EXPORTED = "exported"  # in a store: whether its rows, as they are now, are in a file
log = logging.getLogger(__name__)


class StoredRun(NamedTuple):
    path: Path
    url: str
    rows: int
    is_exported: bool
    began: datetime

    @property
    def title(self) -> str:
        site = self.url.partition("://")[2]
        site = f"…{site[-50:]}" if len(site) > 50 else site
        note = "" if self.is_exported else ", not exported"
        return f"{self.began:%d %b %H:%M}  {site}: {counted(self.rows, 'row')}{note}"


def open_run() -> JobStore:
    """A new store. Of those that nothing would be lost with, only the last few stay."""
    return open_job(KIND, _is_spare, resume=False)


def list_runs() -> list[StoredRun]:
    """Newest first, without those that a window has open."""
    runs = []
    for path in reversed(stored_runs(KIND)):
        try:
            if not is_in_use(path):
                runs.append(_describe(path))
        except (PagelensError, ValueError) as error:
            log.warning("Passing over a stored run: %s", error)
    return runs


def delete_runs() -> None:
    for path in stored_runs(KIND):
        with suppress(PagelensError):  # a window has it open
            JobStore(path).delete()


def _describe(path: Path) -> StoredRun:
    began = datetime.fromtimestamp(int(path.stem.split("-")[-1]) / 1e9).astimezone()
    with JobStore(path, writing=False) as store:
        url = (store.get("plan", Plan) or Plan()).recipe.url
        return StoredRun(path, url, RowTable(store).count(), bool(store.get(EXPORTED, bool)), began)


def _is_spare(store: JobStore) -> bool:
    return bool(store.get(EXPORTED, bool)) or not RowTable(store).count()
