"""The pages in a row that have brought no new rows: how many to try, and what they mean.

Past its end, a list that always offers a next page stays empty, or repeats its last one.
"""

import re

from core.jobs.collect.list_page import ListPage
from core.jobs.collect.payload import Payload
from core.jobs.collect.recorder import Batch, Recorder
from core.semantics.lexicon import fold
from core.structures.pager.lexicon import PERIOD
from core.structures.pager.locate import Pager
from core.wording import counted

FEW = 3  # numbered pages past the end stay barren
_MANY = 25  # a cursor, or a pager that shows later pages, may well lead to rows again


class BarrenStretch:
    def __init__(self) -> None:
        self._batches: list[Batch] = []
        self._most = FEW
        self._is_cursor = self._is_period = self._has_delivery = False

    def __bool__(self) -> bool:
        return bool(self._batches)

    @property
    def is_over(self) -> bool:
        return len(self._batches) >= self._most or Batch.FIRST_PAGE in self._batches

    def add_scroll(self, batch: Batch, is_delivery: bool) -> None:
        """Rows that a recycling list only draws again are no delivery."""
        self._batches.append(batch)
        self._has_delivery |= is_delivery

    def add_page(self, batch: Batch, pager: Pager, page: ListPage, payload: Payload | None) -> None:
        """The page that pressing the pager has led to."""
        is_same = batch == Batch.NOTHING and page.rows and not (payload and payload.is_empty)
        self._batches.append(Batch.REPEATS if is_same else batch)
        self._has_delivery = True
        onward = next(iter(page.paging.pagers), None)
        has_cursor = onward is not None and _differ_by_cursor(pager.href, onward.href)
        self._is_cursor = has_cursor or bool(payload and payload.has_more)
        self._is_period = bool(PERIOD.search(fold(pager.label)))
        if payload and payload.has_more is False:
            self._most = FEW  # it ends here, so a repeat cannot prove itself the list's habit
        elif onward is None or (
            not payload and onward.href and onward.href in (page.url, pager.href)
        ):
            self._most = 1
        else:
            self._most = _MANY if self._is_cursor or page.paging.later_pages else FEW

    def end_with_rows(self, recorder: Recorder, page: ListPage) -> None:
        """A cursor cannot pass over rows, but a page number can."""
        if self._batches and (not self._is_cursor or Batch.REPEATS in self._batches):
            pages = counted(len(self._batches), "page")
            recorder.note_gap(f"{pages} before {page.url} had no new rows.")
        self._batches, self._most, self._has_delivery = [], FEW, False

    def end_list(self, recorder: Recorder, page: ListPage, was_scrolled: bool) -> str:
        """Notes the doubts that nothing on the page can dispel. Returns the dead end, if any."""
        count, paging = len(self._batches), page.paging
        if Batch.FIRST_PAGE in self._batches:
            return "The list led back to its first page, but had not shown its last."
        if Batch.REPEATS in self._batches and (self._has_delivery or self.is_over):
            repeated = "The next page repeated the last one."
            if not (self.is_over and (paging.pagers or was_scrolled)):  # it was to be a new one
                recorder.note_gap(repeated)
            elif recorder.progress.pages == 1 or not recorder.has_distinct_rows:
                return repeated
        elif count >= _MANY or (
            count > 1 and (self._is_period or (paging.is_last and paging.number))
        ):
            recorder.note_gap(f"The last {counted(count, 'page')} had no rows, but later ones may.")
        return ""


def _differ_by_cursor(one: str, other: str) -> bool:
    """Whether two addresses differ by more than a page number or an offset.

    >>> _differ_by_cursor("/?page=9", "/?page=10"), _differ_by_cursor("/?after=k9X", "/?after=Zq2")
    (False, True)
    """
    return re.sub(r"\b\d{1,7}\b", "", one) != re.sub(r"\b\d{1,7}\b", "", other)
