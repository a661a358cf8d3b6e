"""A collect run, as the window shows it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from msgspec.structs import replace

from core.jobs.collect.plan import Plan
from core.jobs.receipt import Receipt
from core.jobs.saved import SavedJob
from core.table.table import Table
from core.table.transforms import Arrangement
from core.workspace.draft import Draft, template_of


class RunPage(Enum):
    """How the page in the tab stands to a run that has ended."""

    AWAITED = auto()  # the next one is the page that the run has left open
    AS_LEFT = auto()
    LOGIN = auto()  # the user is getting past a login, over any number of pages
    OTHER = auto()


@dataclass(eq=False)
class Run:
    started_with: Plan
    draft: Draft  # where edits to its table go
    table: Table = field(default_factory=lambda: Table([], []))  # without those edits
    receipt: Receipt = field(default_factory=Receipt)
    language: str = ""
    fault: str = ""
    page: RunPage = RunPage.OTHER
    is_exported: bool = False  # all of its rows, since it last went on
    path: Path | None = None  # of its store
    job: SavedJob | None = None  # that it is a run of
    changes: str = ""  # since that job's run before, in words

    @property
    def plan(self) -> Plan:
        columns, cleanup = self.draft.edits
        recipe = replace(self.started_with.recipe, columns=columns, cleanup=cleanup)
        return replace(self.started_with, recipe=recipe)

    @property
    def is_stopped_in_tab(self) -> bool:
        return self.receipt.ending == "stopped" and self.page in (RunPage.AWAITED, RunPage.AS_LEFT)

    def ends_with(self, shown: Table) -> bool:
        """Whether these are the rows that it read last."""
        if template_of(self.started_with.recipe).template:  # its values are not those of a list
            return self.page is not RunPage.OTHER
        last = {str(value) for one in self.table.records[-500:] for value in one.values.values()}
        values = [str(value) for one in shown.records[-3:] for value in one.values.values()]
        return sum(value in last for value in values) > 0.9 * len(values)


def find_detail_links(table: Table, columns: Arrangement) -> dict[str, tuple[str, str]]:
    """For each field of links, its column's name and its first address. Varied ones come first."""
    names = {part: s.column.name for s in columns if s.column.enabled for part in s.parts}
    links = {
        column.name: [
            link
            for record in table.records[:50]
            if isinstance(link := record.values.get(column.name), str)
            and link.startswith(("http:", "https:", "file:"))
        ]
        for column in table.columns
        if column.type == "url" and column.name in names
    }
    fields = sorted(filter(links.get, links), key=lambda name: -len(set(links[name])))
    return {name: (names[name], links[name][0]) for name in fields}
