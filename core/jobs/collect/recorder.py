"""Entering what each look at a list found into the job's store, once and in order."""

import logging
from collections.abc import Sequence
from enum import Enum, auto
from itertools import accumulate, pairwise

from msgspec import Struct, field
from msgspec.structs import replace

from core.jobs.collect.dedupe import DuplicateStatus, judge
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.overlap import Overlap, find_overlap
from core.jobs.collect.replay import Replay
from core.jobs.collect.rows import RowTable
from core.jobs.receipt import Press, Receipt
from core.jobs.store import JobStore
from core.structures.doubts import UNDRAWN, is_news
from core.structures.grids.unread import describe_unread
from core.structures.pager.locate import PagingState
from core.structures.pager.total import ReportedTotal
from core.structures.signature import ListSignature
from core.table.table import DATA_PREFIX, Column, Row, Value
from core.wording import counted

_EQUAL_ROWS = "Equal rows meet at the edges of pages. They are kept, but may be repeats."
log = logging.getLogger(__name__)


class Progress(Struct, frozen=True):
    pages: int = 0
    repeats: int = 0


class Checkpoint(Struct, frozen=True):
    """The last page that has an address of its own, and how things stood before it."""

    url: str
    progress: Progress = field(default=Progress(), name="place")
    last_row: int = 0
    paging: PagingState = field(default=PagingState(), name="trail")


class ListState(Struct):
    """What is known of the list."""

    columns: list[Column] = []
    signature: ListSignature | None = field(default=None, name="known")
    language: str = ""
    totals: list[ReportedTotal] = field(default_factory=list, name="claims")
    # All the values of the columns that are off for never varying.
    constant: dict[str, list[Value]] = field(default_factory=dict, name="dull")
    warnings: list[str] = []
    gaps: list[str] = []  # doubts that the site's total would dispel
    unread: list[str] = []  # parts of pages, such as frames
    pressed: list[Press] = []
    starts_midway: bool = False  # as the user asked, so no total applies


class Batch(Enum):
    """What a look at the list brought."""

    NOTHING = auto()
    ROWS = auto()
    REPEATS = auto()
    FIRST_PAGE = auto()  # again


class Recorder:
    """A resumed run starts again at the checkpoint, and renews the rows that it has."""

    def __init__(self, store: JobStore, url: str, most_rows: int) -> None:
        self._store, self._table, self._most_rows = store, RowTable(store), most_rows
        self.checkpoint = store.get("checkpoint", Checkpoint) or Checkpoint(url)
        self.state = store.get("shape", ListState) or ListState()
        self.progress = self.checkpoint.progress
        self.rows = self._table.count()
        self.page: ListPage | None = None  # the last that was entered
        self.growth = 0  # the rows of the last batch, if they were added after all the others
        self.recycles = self.is_cut_short = False
        self._ids: list[int | None] = []  # of that page's rows in the store; None for repeats
        self._keys: set[tuple[str, str]] = set()  # of the rows since the last press
        self._last_overlap: tuple[ListPage | None, ListPage, bool, Overlap] | None = None
        self._last_row = self.checkpoint.last_row
        self._replay = replay = Replay(self._table.after(), self.state.columns, self._last_row)
        self._memory, self._seen, self._first = replay.memory, replay.seen, replay.first_fingerprint
        self._sizes = [len(replay.memory.last_batch)] * bool(
            self._last_row
        )  # of batches, as they change

    @property
    def ends_short(self) -> bool:
        """Whether all batches were of one size, but for a smaller last one."""
        return not self.recycles and len(self._sizes) == 2 and self._sizes[1] < self._sizes[0]

    @property
    def has_distinct_rows(self) -> bool:
        return bool(self._memory.own_column) or len(set(self._memory.last_batch)) > 1

    def find_new_rows(self, page: ListPage, scrolled: bool) -> list[Row]:
        earlier = self._overlap(page, scrolled).earlier
        return [row.values for index, row in enumerate(page.rows) if index not in earlier]

    def recognises(self, page: ListPage) -> bool:
        """Whether the page shows the rows that were stored at the checkpoint."""
        rows = [row.values for row in page.rows]
        found = judge(rows, self.state.columns, self._memory, ())
        known = sum(map(self._replay.expects, rows, found.keys, found.identities))
        return self.rows == 0 or known >= 0.9 * min(len(rows), self.rows) - self.progress.repeats

    def find_total(self) -> ReportedTotal | None:
        """The total that the rows match. On one page, a mere number nearby proves nothing."""
        sure = [one.total for one in self.state.totals if one.sure]
        matches = (one for one in self.state.totals if one.total == self.rows)
        is_long = self.progress.pages > 1 or self.recycles
        return next(
            (one for one in matches if is_long or (one.sure and one.total == max(sure))), None
        )

    def enter(
        self,
        page: ListPage,
        scrolled: bool,
        paging: PagingState | None = None,
        sizes: Sequence[int] = (),
    ) -> Batch:
        """With `paging`, the page's address leads back to it, so it becomes the checkpoint.

        `sizes` are those of the batches in which the new rows came, if there were several.
        The result is then that of the last.
        """
        overlap = self._overlap(page, scrolled)
        fresh = [index for index in range(len(page.rows)) if index not in overlap.earlier]
        before = Checkpoint(page.url, self.progress, self._last_row, paging or PagingState())
        with self._store.transaction():
            ids = self._refresh(page, overlap)
            self._learn(page, overlap, scrolled)
            parts = [fresh[a:b] for a, b in pairwise([0, *accumulate(sizes[:-1]), len(fresh)])]
            batches = [self._add(page, part, overlap, ids) for part in parts if part]
            batch = batches[-1] if batches else Batch.NOTHING
            if any(one != two == Batch.ROWS for one, two in pairwise(batches)):
                self.note_gap(f"A batch in the middle of {page.url} had no new rows.")
            if paging and batch == Batch.ROWS:
                self.checkpoint = before
                self._store.put("checkpoint", before)
            self.save()
        has_all = self.page and len(overlap.earlier) == len(self.page.rows) <= min(fresh, default=0)
        self.growth = len(parts[-1]) if has_all and set(batches) == {Batch.ROWS} else 0
        self.page, self._ids = page, ids
        if not scrolled:
            self._keys.clear()
        self._keys.update(pair for row in page.rows for pair in row.keys.items())
        return batch

    def save(self) -> None:
        with self._store.transaction():
            self._store.put("shape", self.state)
            self._store.put("receipt", self.receipt())

    def receipt(self) -> Receipt:
        totals = self.state.totals
        total = self.find_total() or next((one for one in totals if one.sure), None)
        return Receipt(
            pages=self.progress.pages,
            rows=self.rows,
            claimed_total=total.total if total else None,
            repeats_dropped=self.progress.repeats,
            pressed=self.state.pressed,
            warnings=self.state.warnings + self.state.unread,
        )

    def close(self) -> None:
        """The end of the list has been reached, so equal rows can be settled."""
        self._table.delete(self._replay.superseded)
        self.rows = self._table.count()
        self._note_undrawn()
        if self._replay.may_have_gap:
            self.note_gap("The list changed between the runs of this job, so rows may be missing.")
        at_seams, alike = map(self._table.count, (DuplicateStatus.AT_SEAM, DuplicateStatus.ALIKE))
        sure = [one for one in self.state.totals if one.sure]
        if at_seams and len({one.total for one in sure}) > 1:  # a list that grows repeats rows
            self.state.totals = sure[:1]
            self.note_gap(_EQUAL_ROWS)
            return
        total = self.receipt().claimed_total
        for least, count in (DuplicateStatus.AT_SEAM, at_seams), (DuplicateStatus.ALIKE, alike):
            if count and self.rows - count == total:
                log.info("Dropped %s: the total leaves no room", counted(count, "equal row"))
                self.rows -= self._table.delete_equal(least)
                self.progress = replace(self.progress, repeats=self.progress.repeats + count)
                return
        is_pattern = at_seams == alike > 0 and not self._memory.has_alike_rows
        if is_pattern or (alike and total and self.rows > total):
            self.note_gap(_EQUAL_ROWS)

    def note_gap(self, doubt: str) -> None:
        log.info("Doubt: %s", doubt)
        self.state.gaps = list(dict.fromkeys([*self.state.gaps, doubt]))

    def warn(self, doubt: str) -> None:
        """Unlike a gap, it is not dispelled by the site's total."""
        self.state.warnings = list(dict.fromkeys([*self.state.warnings, doubt]))

    def note_unread(self, page: ListPage) -> None:
        self.state.unread = list(dict.fromkeys([*self.state.unread, *page.gaps]))[:10]

    def note_press(self, press: Press) -> None:
        counts = {(one.action, one.control): one.times for one in self.state.pressed}
        key = press.action, press.control
        counts[key] = counts.get(key, 0) + 1
        self.state.pressed = [Press(*key, times) for key, times in counts.items()]

    def note_totals(self, totals: list[ReportedTotal]) -> None:
        """A total that falls is ignored: rows that leave a list make others slip past a walk."""
        most = max((one.total for one in self.state.totals if one.sure), default=0)
        is_first = not any(one.origin == new.origin for one in self.state.totals for new in totals)
        news = [
            one for one in totals if is_first or (one.sure and one.total > max(most, self.rows))
        ]
        self.state.totals = [] if self.state.starts_midway else [*self.state.totals, *news][:20]

    def _overlap(self, page: ListPage, scrolled: bool) -> Overlap:
        """Each look is asked about several times."""
        before, known = self.page.rows if self.page else [], self._last_overlap
        if not (known and known[0] is self.page and known[1] is page and known[2] == scrolled):
            found = find_overlap(before, page.rows, page.columns, scrolled)
            known = self._last_overlap = self.page, page, scrolled, found
        return known[3]

    def _add(
        self, page: ListPage, fresh: list[int], overlap: Overlap, ids: list[int | None]
    ) -> Batch:
        rows, recycled = [page.rows[index].values for index in fresh], overlap.recycled
        found = judge(rows, self.state.columns, self._memory, self._seen, recycled)
        has_total = any(one.sure for one in self.state.totals)
        for at, index in enumerate(fresh) if recycled and overlap.key else ():
            # A row with a key of its own is no repeat, unless a link or a number says otherwise.
            is_own = (overlap.key, page.rows[index].keys[overlap.key]) not in self._keys
            if is_own and (has_total or not found.identities[at]):
                found.statuses[at] = min(found.statuses[at], DuplicateStatus.ALIKE)
        is_first_again = found.fingerprint == self._first and self.progress.pages > 1
        self._memory, self._first = found.memory, self._first or found.fingerprint
        self._seen |= {*found.keys, found.fingerprint}
        kept = [
            at
            for at, status in enumerate(found.statuses)
            if status != DuplicateStatus.REPEAT
            and not self._replay.is_earlier(found.identities[at])
        ]
        if repeats := len(rows) - len(kept):
            log.info("Dropped %s on %s: they came before", counted(repeats, "row"), page.url)
        self.progress = Progress(
            self.progress.pages + bool(kept and not recycled), self.progress.repeats + repeats
        )
        if found.overlaps:
            self.note_gap(_EQUAL_ROWS)
        for at in kept:
            old = self._replay.claim(rows[at], found.keys[at], found.identities[at])
            if old is None and self.rows >= self._most_rows:
                self.is_cut_short = True
                continue
            row_id = self._table.put(
                old, rows[at], self.progress.pages, found.statuses[at], page.url
            )
            ids[fresh[at]], self._last_row = row_id, max(self._last_row, row_id)
            self.rows += old is None
        if kept and (self._sizes[-1:] != [len(rows)] or len(self._sizes) == 2):
            self._sizes = [*self._sizes, len(rows)][:3]
        return Batch.ROWS if kept else Batch.FIRST_PAGE if is_first_again else Batch.REPEATS

    def _refresh(self, page: ListPage, overlap: Overlap) -> list[int | None]:
        """Store what rows have gained since they were entered, such as a late picture."""
        ids: list[int | None] = [None] * len(page.rows)
        for index, earlier in overlap.earlier.items():
            assert self.page
            row_id = ids[index] = self._ids[earlier]
            old, new = self.page.rows[earlier].values, page.rows[index].values
            if row_id and old != new:
                self._table.update(row_id, old | new)
        return ids

    def _note_undrawn(self) -> None:
        """As a page is left. Until then, the wheel may reach the rows that it keeps room for."""
        for doubt in self.page.doubts.rows if self.page else ():
            if doubt.startswith(UNDRAWN) and is_news(doubt, self.state.gaps):
                self.note_gap(doubt)

    def _learn(self, page: ListPage, overlap: Overlap, scrolled: bool) -> None:
        self.recycles |= overlap.recycled
        state = self.state
        if not state.columns:  # later pages may rightly lack a field
            state.language, state.warnings = page.language, [page.warning] * bool(page.warning)
        if page.unread and not (self.page and self.page.unread):
            self.warn(describe_unread(page.unread))
        state.warnings += [one for one in page.doubts.columns if is_news(one, state.warnings)]
        if not scrolled:
            self._note_undrawn()
        for doubt in page.doubts.rows:
            if is_news(doubt, [*state.gaps, UNDRAWN]):
                self.note_gap(doubt)
        self.note_totals([one for one in page.totals if one.sure or not state.columns])
        state.columns, state.constant = widen(state, page)
        state.signature = page.signature
        if scrolled and self.page and not overlap.earlier and _leaves_gap(self.page, page):
            self.note_gap("Scrolling skipped part of the list, so rows may be missing.")


def widen(state: ListState, page: ListPage) -> tuple[list[Column], dict[str, list[Value]]]:
    """The columns so far with any new ones.

    Detection switches off a column that is rare on a page, or says the same throughout. If other
    pages give it other values, it tells rows apart after all, and is switched on.
    """
    columns = {column.name: column for column in state.columns}
    constant = dict(state.constant)
    for column in page.columns:
        name = column.name
        values = list({str(v): v for row in page.rows for v in [row.values.get(name)]}.values())
        if name not in columns:
            columns[name] = column
            is_rare = 3 * sum(name in row.values for row in page.rows) < len(page.rows)
            is_off = page.signature and not column.enabled and not name.startswith(DATA_PREFIX)
            if is_off and (is_rare or len(values) == 1):
                constant[name] = [None] if state.columns else values
        if name in constant and any(value not in constant[name] for value in values):
            del constant[name]
            columns[name] = replace(columns[name], enabled=True)
    return list(columns.values()), constant


def _leaves_gap(before: ListPage, now: ListPage) -> bool:
    pitch = max((two.top - one.top for one, two in pairwise(before.rows)), default=0)
    return 0 < 2.5 * pitch < now.rows[0].top - before.rows[-1].top
