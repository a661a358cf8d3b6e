"""The table on show after its clean-up. A large one is cleaned elsewhere, and its top meanwhile."""

from collections.abc import Callable
from dataclasses import dataclass

from core.jobs.cleanup import LIST
from core.jobs.downloads.folder import DownloadFolder
from core.table.cleanup.editing import take_top
from core.table.cleanup.run import Cleaned, Cleanup, clean
from core.table.cleanup.step import Context
from core.table.table import Table


@dataclass(frozen=True, eq=False)
class CleanupTask:
    owner: object  # the run or page whose table it is; a run's table grows
    table: Table
    steps: Cleanup
    language: str
    files: DownloadFolder | None

    def continues(self, other: "CleanupTask") -> bool:
        """Whether it differs at most by the rows that have come since."""
        mine, theirs = ((one.steps, one.language, one.files) for one in (self, other))
        return self.owner is other.owner and mine == theirs

    def run(self, pause: Callable[[], object] = lambda: None, top: Table | None = None) -> Cleaned:
        def find_files(links: list[str]) -> dict[str, str]:
            found = (self.files.find(link) for link in context.paced(links)) if self.files else ()
            return {link: path for link, path in zip(links, found, strict=False) if path}

        context = Context(self.language, (LIST,), find_files, pause)
        return clean(top or self.table, self.steps, context)


class Cleaning:
    def __init__(self) -> None:
        self.task = CleanupTask(None, Table([], []), (), "", None)  # the one that is wanted
        self.result = Cleaned(self.task.table)
        self.is_whole = True  # or else the result has only the first rows
        self.is_current = True  # or else the task is yet to be run

    def want(self, task: CleanupTask) -> None:
        continues = task.continues(self.task)
        if continues and task.table is self.task.table:
            return
        self.task = task
        top = take_top(task.table, task.steps) if task.steps else task.table
        self.is_current = len(top.records) == len(task.table.records)
        if not task.steps:
            self.result, self.is_whole = Cleaned(task.table), True
        elif self.is_current or not (continues and self.result.table.records):
            self.result, self.is_whole = task.run(top=top), self.is_current

    def take(self, task: CleanupTask, result: Cleaned) -> None:
        if task.continues(self.task) and not self.is_current:
            self.result, self.is_whole, self.is_current = result, True, task is self.task
