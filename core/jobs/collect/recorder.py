"""Entering what each look at a list found into the job's store, once and in order."""

from collections import defaultdict, deque
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from core.jobs.collect.dedupe import DuplicateStatus, Memory, judge
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.overlap import Overlap, find_overlap
from core.jobs.collect.plan import Plan
from core.jobs.collect.rows import RowTable
from core.jobs.receipt import Receipt
from core.jobs.store import JobStore
from core.structures.pager.locate import PagingState
from core.structures.pager.total import ReportedTotal
from core.structures.signature import ListSignature
from core.table.table import Column, Value

_GAP = "Scrolling skipped part of the list, so rows may be missing."


class Progress(Struct, frozen=True):
    """How far a run has come."""

    batches: int = 0
    pages: int = 0
    repeats: int = 0
    memory: Memory = Memory()


class Checkpoint(Struct, frozen=True):
    """The last page that has an address of its own, and how things stood before it."""

    url: str
    place: Progress = Progress()
    last_row: int = 0
    trail: PagingState = PagingState()


class ListState(Struct, frozen=True):
    """What is known of the list."""

    columns: list[Column] = []
    known: ListSignature | None = None
    language: str = ""
    claims: list[ReportedTotal] = []
    dull: dict[str, list[Value]] = {}  # all the values of columns that are off for never varying
    warnings: list[str] = []


class Recorder:
    """A resumed run starts again at the checkpoint, and passes over the rows that it has."""

    def __init__(self, store: JobStore, plan: Plan, most_rows: int) -> None:
        self._store, self.table, self._most_rows = store, RowTable(store), most_rows
        self.checkpoint = store.get("checkpoint", Checkpoint) or Checkpoint(plan.recipe.url)
        self.shape = store.get("shape", ListState) or ListState()
        self.place = self.checkpoint.place
        self.rows = self.table.count()
        self.view: ListPage | None = None  # the last that was entered
        self.recycles = False
        self.is_cut_short = False
        self._ids: list[int | None] = []  # of the view's rows in the store; None for repeats
        self._had: defaultdict[str, deque[int]] = defaultdict(deque)
        for key, row_id in self.table.keys_after(self.checkpoint.last_row):
            self._had[key].append(row_id)
        self._last_row = self.checkpoint.last_row
        self.table.unsee_after(self.place.batches)

    def has_news(self, view: ListPage, scrolled: bool) -> bool:
        return len(self._overlap(view, scrolled).earlier) < len(view.rows)

    def has_all(self) -> bool:
        return any(claim.sure and claim.total == self.rows for claim in self.shape.claims)

    def enter(
        self, view: ListPage, scrolled: bool, trail: PagingState | None = None
    ) -> list[DuplicateStatus] | None:
        """The verdicts on the rows that came, or None if they all came before just like this.

        With a `trail`, the view's address leads back to it, so it becomes the checkpoint.
        """
        overlap = self._overlap(view, scrolled)
        fresh = [index for index in range(len(view.rows)) if index not in overlap.earlier]
        ids = self._refresh(view, overlap)
        self._learn(view, overlap, scrolled)
        verdicts: list[DuplicateStatus] | None = []
        with self._store.transaction():
            if trail:
                self.checkpoint = Checkpoint(view.url, self.place, self._last_row, trail)
                self._store.put("checkpoint", self.checkpoint)
            if fresh:
                verdicts = self._add(view, fresh, overlap.recycled, ids)
            self._store.put("shape", self.shape)
            self._store.put("receipt", self.receipt())
        self.view, self._ids = view, ids
        return verdicts

    def receipt(self) -> Receipt:
        claims = (c.total for c in self.shape.claims if c.sure or c.total == self.rows)
        return Receipt(
            pages=self.place.pages,
            rows=self.rows,
            claimed_total=next(claims, None),
            repeats_dropped=self.place.repeats,
            warnings=self.shape.warnings,
        )

    def close(self) -> None:
        """The end of the list has been reached."""
        turns = None if self.place.memory.has_alike_rows else self.place.pages - 1
        dropped = self.table.drop_doubtful(turns, self.receipt().claimed_total)
        self.rows -= dropped
        self.place = replace(self.place, repeats=self.place.repeats + dropped)
        if any(self._had.values()):
            self.warn("The list changed between the runs of this job.")

    def warn(self, warning: str) -> None:
        if warning not in self.shape.warnings:
            self.shape = replace(self.shape, warnings=[*self.shape.warnings, warning])

    def _overlap(self, view: ListPage, scrolled: bool) -> Overlap:
        return find_overlap(self.view.rows if self.view else [], view.rows, view.columns, scrolled)

    def _add(
        self, view: ListPage, fresh: list[int], recycled: bool, ids: list[int | None]
    ) -> list[DuplicateStatus] | None:
        batch = [view.rows[index].values for index in fresh]
        found = judge(batch, self.shape.columns, self.place.memory, self.table.is_seen, recycled)
        repeats = found.verdicts.count(DuplicateStatus.REPEAT)
        self.place = Progress(
            self.place.batches + 1,
            self.place.pages + (repeats < len(batch) and not recycled),
            self.place.repeats + repeats,
            found.memory,
        )
        self.table.mark_seen([*found.keys, found.fingerprint], self.place.batches)
        for index, row, key, verdict in zip(fresh, batch, found.keys, found.verdicts, strict=True):
            if verdict == DuplicateStatus.REPEAT:
                continue
            if self._had.get(key):
                ids[index] = self._had[key].popleft()
            elif self.rows < self._most_rows:
                ids[index] = self.table.add(row, self.place.pages, key, verdict, view.url)
                self.rows += 1
            else:
                self.is_cut_short = True
            self._last_row = max(self._last_row, ids[index] or 0)
        return None if found.seen_before else found.verdicts

    def _refresh(self, view: ListPage, overlap: Overlap) -> list[int | None]:
        """Store what rows have gained since they were entered, such as a late picture."""
        ids: list[int | None] = [None] * len(view.rows)
        for index, earlier in overlap.earlier.items():
            assert self.view
            row_id = ids[index] = self._ids[earlier]
            old, new = self.view.rows[earlier].values, view.rows[index].values
            if row_id and old != new:
                self.table.update(row_id, old | new)
        return ids

    def _learn(self, view: ListPage, overlap: Overlap, scrolled: bool) -> None:
        self.recycles |= overlap.recycled
        shape = self.shape
        if not shape.columns:
            shape = replace(shape, language=view.language, claims=view.claims)
        columns, dull = _widened(shape, view)
        self.shape = replace(shape, columns=columns, dull=dull, known=view.known)
        if view.warning and not shape.columns:  # later pages may rightly lack a field
            self.warn(view.warning)
        if scrolled and self.view and not overlap.earlier and _leaves_gap(self.view, view):
            self.warn(_GAP)


def _widened(shape: ListState, view: ListPage) -> tuple[list[Column], dict[str, list[Value]]]:
    """The columns so far with any new ones.

    Detection switches off a column that is rare on a page, or says the same throughout. If other
    pages give it other values, it tells rows apart after all, and is switched on.
    """
    columns = {column.name: column for column in shape.columns}
    dull = dict(shape.dull)
    for column in view.columns:
        name = column.name
        values = list({str(v): v for row in view.rows for v in [row.values.get(name)]}.values())
        if name not in columns:
            columns[name] = column
            is_rare = 3 * sum(name in row.values for row in view.rows) < len(view.rows)
            if view.known and not column.enabled and (is_rare or len(values) == 1):
                dull[name] = [None] if shape.columns else values
        if name in dull and any(value not in dull[name] for value in values):
            del dull[name]
            columns[name] = replace(columns[name], enabled=True)
    return list(columns.values()), dull


def _leaves_gap(before: ListPage, now: ListPage) -> bool:
    pitch = max((two.top - one.top for one, two in pairwise(before.rows)), default=0)
    return 0 < 2.5 * pitch < now.rows[0].top - before.rows[-1].top
