"""The collect job: walk the list, read its detail pages, and account for both."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from threading import Event

from msgspec.structs import replace

from core.errors import BadInput, Cancelled, PageError
from core.jobs.blockers import GATES
from core.jobs.collect.collection import Collection
from core.jobs.collect.paginator import Halt, Paginator
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.recorder import Recorder
from core.jobs.pages.runner import Found, Task, read_pages
from core.jobs.pages.visits import Visits
from core.jobs.receipt import FINISHED, Failure, Receipt, fill_rates
from core.jobs.store import JobStore
from core.jobs.worker import Compute, in_this_process
from core.page.snapshot import Snapshot
from core.page.tab import Browser, Tab, TabOptions
from core.recipes.recipe import Collecting, Recipe
from core.table.table import Column
from core.templates.apply import apply_recipe
from core.text.page_text import PageText

KIND = "collect"
_MOST_REFUSALS = 3  # detail pages in a row that ask for a login
_OTHER_LIST = (
    "The page showed another list when it was opened again, perhaps without your filters. "
    "Collect the list first, and then add its detail pages."
)
Report = Callable[[Receipt], None]


class CollectJob:
    """Each stage stores as it goes, and takes up what an earlier run on the store left undone."""

    def __init__(
        self,
        store: JobStore,
        plan: Plan,
        limits: Limits,
        report: Report = lambda receipt: None,
        compute: Compute = in_this_process,
    ) -> None:
        self.store, self.plan, self.limits = store, plan, limits
        self._report, self._compute = report, compute
        self._walk: Paginator | None = None
        self._deadline = 0.0
        self._visits = Visits(store)
        self._listing = store.get("listing", Receipt) or Receipt()
        with store.transaction():
            if (store.get("plan", Plan) or plan).how.details != plan.how.details:
                self._visits.clear()
            store.put("plan", plan)

    def run(self, browser: Browser, options: TabOptions) -> Receipt:
        with browser.tab(options) as tab:
            self.walk_list(tab, browser.stopping)
        return self.read_details(browser, options)

    def walk_list(self, tab: Tab, stopping: Event, is_open: bool = False) -> None:
        """With `is_open` the tab shows the list: at its start, or where this job was stopped."""
        self._deadline = time.monotonic() + self.limits.seconds
        if self._is_listed():
            return
        if self._walk is None or not is_open:
            recorder = Recorder(self.store, self.plan, self.limits.rows)
            self._walk = Paginator(tab, recorder, self.plan, self.limits, stopping, self._compute)
        walk, failures = self._walk, []
        walk.deadline = self._deadline
        try:
            walk.begin(is_open)
            _require_link(self.plan.how, walk.recorder.shape.columns)
            while True:
                self._report(walk.recorder.receipt())
                walk.step()
        except Halt as error:
            halt = error
        except Cancelled:
            halt = Halt("stopped", "Stopped before the end of the list.")
        except PageError as error:
            halt, failures = Halt("failed", str(error)), [Failure(walk.trying, str(error))]
        with self.store.transaction():
            if halt.ending in FINISHED:
                walk.recorder.close()
            self._listing = replace(
                walk.recorder.receipt(), ending=halt.ending, reason=str(halt), failures=failures
            )
            self.store.put("listing", self._listing)

    def read_details(self, browser: Browser, options: TabOptions) -> Receipt:
        """Read the detail pages that are still missing, if any, and draw up the receipt."""
        receipt, recipe = self._listing, self.plan.how.details
        if recipe and receipt.rows and receipt.ending not in ("stopped", "login"):
            task = Task(partial(_read_detail, recipe), options, delay=self.limits.delay)
            try:
                self._visit_links(browser, task)
            except Cancelled:
                receipt = replace(receipt, ending="stopped", reason="Stopped at the detail pages.")
            except Halt as halt:
                receipt = replace(receipt, ending=halt.ending, reason=str(halt))
        return self._account(receipt)

    def _is_listed(self) -> bool:
        """Whether an earlier run got the whole list."""
        return self._listing.ending in FINISHED and not self._listing.is_short

    def _visit_links(self, browser: Browser, task: Task) -> None:
        rows = Collection(self.store)
        urls = self._visits.plan(filter(None, map(rows.link_of, rows)))
        done, refusals = self._visits.done(), 0
        with closing(read_pages(browser, urls, task, self._compute)) as outcomes:
            for outcome in outcomes:
                self._visits.record(outcome)
                done += not outcome.error
                self._report(replace(self._listing, ending="running", detail_pages=done))
                refusals = refusals + 1 if outcome.error in GATES else 0
                if refusals == _MOST_REFUSALS:
                    raise Halt("login", outcome.error)
                if time.monotonic() > self._deadline:
                    raise Halt("limit", f"The limit of {self.limits.seconds:g} s was reached.")

    def _account(self, receipt: Receipt) -> Receipt:
        rows = Collection(self.store)
        rates = fill_rates(rows.columns, rows)
        warnings = list(receipt.warnings)
        if receipt.is_short and receipt.ending in FINISHED:
            warnings.append(f"The site claims {receipt.claimed_total:,} rows.")
        witness = self.plan.witness
        if witness and receipt.ending in FINISHED and witness not in map(rows.link_of, rows):
            warnings.append(_OTHER_LIST)
        done = self._visits.done()
        if done and (empty := [name for name in rows.detail_names if rates.get(name) == 0]):
            warnings.append(f"No detail page gave {', '.join(empty)}.")
        failures = receipt.failures + self._visits.failures()
        receipt = replace(
            receipt,
            complete=receipt.ending in FINISHED and not (failures or warnings),
            detail_pages=done,
            fill_rates=rates,
            failures=failures,
            warnings=warnings,
        )
        self.store.put("receipt", receipt)
        return receipt


def _require_link(how: Collecting, columns: list[Column]) -> None:
    if how.details and all(column.name != how.link for column in columns):
        links = ", ".join(column.name for column in columns if column.type == "url")
        raise BadInput(f"No column is named {how.link}. Those with links: {links or 'none'}.")


def _read_detail(recipe: Recipe, page: Snapshot) -> Found:
    table = apply_recipe(replace(recipe, records="one"), PageText(page)).table
    return Found(table.columns, table.rows())
