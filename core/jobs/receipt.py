"""The account of a run: what it got, what it missed, and why it stopped."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from msgspec import Struct

from core.errors import BLOCKERS, BadInput, ErrorKind, PageError
from core.logs import explain
from core.net.retry import is_transient
from core.table.cleanup.run import Outcome
from core.table.table import Column, Row
from core.wording import counted

Ending = Literal[
    "running", "end", "nothing-new", "limit", "stopped", "login", "list-lost", "failed"
]
Evidence = Literal[
    "total",
    "last-page",
    "data",
    "no-sign-of-more",
    "as-asked",
    "no-results",
    "one-hit",
    "each-input",
]
InputOutcome = Literal["rows", "no-results", "incomplete", "failed", "waiting"]
FINISHED: tuple[Ending, ...] = ("end", "nothing-new")
_MENDABLE = (*BLOCKERS, ErrorKind.ANALYSIS, ErrorKind.STEP)


class Failure(Struct, frozen=True):
    url: str
    error: str
    kind: ErrorKind = ErrorKind.NETWORK
    status: int | None = None
    picture: str | None = None  # the file that shows the page on which a step failed

    @classmethod
    def of(cls, url: str, error: Exception) -> Self:
        if isinstance(error, PageError):
            return cls(url, explain(error), error.kind, error.status)
        kind = ErrorKind.BAD_INPUT if isinstance(error, BadInput) else ErrorKind.ANALYSIS
        return cls(url, explain(error), kind)

    @property
    def may_pass(self) -> bool:
        """With time, or once the user has logged in or mended a function."""
        return is_transient(self.kind, self.status) or self.kind in _MENDABLE


class Press(Struct, frozen=True):
    action: Literal["clicked", "opened", "typed"]
    control: str  # its label; empty for a page number
    times: int = 1


class InputResult(Struct, frozen=True):
    """What one search term, address, option or link has given."""

    input: str
    outcome: InputOutcome
    rows: int
    pages: int
    claimed_total: int | None
    reason: str


class Receipt(Struct, frozen=True, kw_only=True):
    complete: bool = False
    evidence: Evidence | None = None  # that the list has no more rows
    ending: Ending = "running"
    reason: str = "The run was interrupted."  # what a store says if its run was killed
    pages: int = 0
    rows: int = 0  # that were read
    rows_removed: int = 0  # of those, by clean-up
    claimed_total: int | None = None
    repeats_dropped: int = 0
    detail_pages: int = 0
    files: int = 0  # that are in the folder for downloads
    fill_rates: dict[str, float] = {}
    pressed: list[Press] = []
    inputs: list[InputResult] = []
    cleanup: list[Outcome] = []
    failures: list[Failure] = []
    warnings: list[str] = []

    @property
    def is_short(self) -> bool:
        return self.rows < (self.claimed_total or 0)

    @property
    def can_resume(self) -> bool:
        """Whether resuming has anything to try that may go otherwise."""
        has_ended = self.ending in (*FINISHED, "failed")
        is_left = any(one.outcome == "waiting" for one in self.inputs)
        return not has_ended or is_left or any(failure.may_pass for failure in self.failures)

    @property
    def cleanup_notes(self) -> list[str]:
        """On the steps that did more than change cells, but gave no cause for a warning."""
        notable = (one for one in self.cleanup if one.removed or one.misfits or one.missing)
        return [str(one) for one in notable if not one.is_suspect]

    @property
    def presses(self) -> str:
        """
        >>> Receipt(pressed=[Press("opened", "Next", 6), Press("clicked", "Load more")]).presses
        'Opened “Next” 6 times; clicked “Load more” once.'
        """
        parts = "; ".join(
            f"{one.action} {f'“{one.control[:40]}”' if one.control else 'a page number'} "
            + ("once" if one.times == 1 else f"{one.times:,} times")
            for one in self.pressed
        )
        return parts and f"{parts[0].upper()}{parts[1:]}."

    @property
    def tally(self) -> str:
        """
        >>> Receipt(rows=39, claimed_total=39, pages=7).tally
        '39 of 39 rows from 7 pages'
        """
        rows = counted(self.rows, "row")
        if self.claimed_total is not None:
            rows = f"{self.rows:,} of {counted(self.claimed_total, 'row')}"
        parts = [f"{rows} from {counted(self.pages, 'page')}"]
        if self.repeats_dropped:
            parts.append(f"{counted(self.repeats_dropped, 'repeat')} dropped")
        if self.rows_removed:
            parts.append(f"{self.rows_removed:,} removed by clean-up")
        if self.detail_pages:
            parts.append(counted(self.detail_pages, "detail page"))
        if self.files:
            parts.append(counted(self.files, "file"))
        if self.failures:
            parts.append(f"{len(self.failures):,} failed")
        return ", ".join(parts)


def fill_rates(columns: Sequence[Column], rows: Iterable[Row]) -> dict[str, float]:
    """The share of the rows in which each column has a value; 1 only if all have."""
    filled = {column.name: 0 for column in columns if column.enabled}
    total = 0
    for row in rows:
        total += 1
        for name in filled:
            filled[name] += bool(row.get(name))
    return {name: count * 1000 // max(total, 1) / 1000 for name, count in filled.items()}
