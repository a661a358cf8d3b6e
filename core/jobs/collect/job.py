"""The collect job: walk the list, read its detail pages, and account for both."""

import time
from collections.abc import Callable
from contextlib import closing, nullcontext
from functools import partial
from threading import Event

from msgspec.structs import replace

from core.errors import BadInput, Cancelled
from core.jobs.collect.collection import Collection
from core.jobs.collect.details import DetailPages
from core.jobs.collect.ending import Halt
from core.jobs.collect.paginator import Paginator
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.tab_ring import TabRing
from core.jobs.collect.walk import finish_walk
from core.jobs.pages.visits import Visits
from core.jobs.receipt import FINISHED, Receipt, fill_rates
from core.jobs.store import JobStore, open_job
from core.jobs.worker import Compute, in_this_process
from core.net.throttle import Throttle
from core.page.tab import Browser, TabOptions
from core.recipes.recipe import Collecting
from core.table.table import Column
from core.wording import counted

KIND = "collect"
_OTHER_LIST = (
    "The page showed another list when it was opened again, perhaps without your filters. "
    "Collect the list first, and then add its detail pages."
)

Report = Callable[[Receipt], None]


def open_collect(plan: Plan, resume: bool) -> JobStore:
    return open_job(KIND, lambda store: plan.is_same_job(store.get("plan", Plan) or Plan()), resume)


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
        self._paginator: Paginator | None = None
        self._details: DetailPages | None = None
        self._throttle, self._deadline = Throttle(limits.delay), 0.0
        self._visits = Visits(store)
        self._listing = store.get("listing", Receipt) or Receipt()
        with store.transaction():
            if (store.get("plan", Plan) or plan).recipe.collect != plan.recipe.collect:
                self._visits.clear()
            store.put("plan", plan)

    def run(
        self, browser: Browser, options: TabOptions, walk: Callable[[], None] | None = None
    ) -> Receipt:
        """`walk` calls `walk_list` with a tab of the caller's, in place of one of the browser's."""
        if recipe := self.plan.recipe.collect.details:
            throttle = self._throttle.stopped_by(browser.stopping)
            self._details = DetailPages(self.store, self.plan, self._compute, throttle)
            self._details.start(browser, recipe, options)
        with closing(self._details) if self._details else nullcontext():
            if walk:
                walk()
            else:
                open_tab = partial(browser.tab, options)
                with open_tab() as tab, closing(TabRing(tab, open_tab)) as ring:
                    self.walk_list(ring, browser.stopping)
            receipt = self.read_details()
        return self._account(receipt)

    def walk_list(self, tab: TabRing, stopping: Event, is_open: bool = False) -> None:
        """With `is_open` the tab shows the list: at its start, or where this job was stopped.

        A recipe with steps or inputs always begins at its own address.
        """
        self._deadline = time.monotonic() + self.limits.seconds
        if self._listing.evidence:  # an earlier run got the whole list
            return
        throttle = self._throttle.stopped_by(stopping)
        if self.plan.recipe.has_start:
            from core.jobs.collect.inputs.walks import InputWalks  # most runs have no use for it

            parts = tab, self.store, self.plan, self.limits, throttle, self._compute
            self._listing = InputWalks(*parts, self._tell).run()
            self.store.put("listing", self._listing)
            return
        if self._paginator is None or not is_open:
            self._paginator = Paginator(
                tab, self.store, self.plan, self.limits, throttle, self._compute
            )
        paginator = self._paginator
        paginator.deadline = self._deadline
        self._listing = finish_walk(
            paginator, is_open, lambda: self._tell(paginator.recorder.receipt())
        )
        self.store.put("listing", self._listing)

    def _tell(self, receipt: Receipt) -> None:
        if (how := self.plan.recipe.collect).details and receipt.rows:
            _require_link(how, (self.store.get("shape", ListState) or ListState()).columns)
            # Where pages have no address, a site may lose its place when another is opened.
            if self._details and {press.action for press in receipt.pressed} == {"opened"}:
                self._details.keep_up()
        self._report(receipt)

    def read_details(self) -> Receipt:
        """Those that are still missing, if any."""
        receipt = self._listing
        if not (self._details and receipt.rows) or receipt.ending in ("stopped", "login"):
            return receipt
        try:
            for done in self._details.finish():
                self._report(replace(receipt, ending="running", detail_pages=done))
                if time.monotonic() > self._deadline:
                    raise Halt("limit", f"The limit of {self.limits.seconds:g} s was reached.")
        except Cancelled:
            return replace(receipt, ending="stopped", reason="Stopped at the detail pages.")
        except Halt as halt:
            return replace(receipt, ending=halt.ending, reason=str(halt))
        return receipt

    def _account(self, receipt: Receipt) -> Receipt:
        rows = Collection(self.store)
        rates = fill_rates(rows.columns, rows)
        warnings = receipt.warnings + self._visits.warnings()
        if self.plan.recipe.wants_data and (lacking := rows.count_without_data()):
            warnings.append(f"No page data was found for {counted(lacking, 'row')}.")
        sample = "" if self.plan.recipe.has_start else self.plan.sample_link
        if sample and receipt.ending in FINISHED and sample not in rows.links():
            warnings.append(_OTHER_LIST)
        done = self._visits.done()
        if done and (empty := rows.find_empty_details()):
            warnings.append(f"No detail page gave {', '.join(empty)}.")
        failures = receipt.failures + self._visits.failures()
        receipt = replace(
            receipt,
            complete=bool(receipt.evidence)
            and receipt.ending in FINISHED
            and not (failures or warnings),
            detail_pages=done,
            fill_rates=rates,
            failures=failures,
            warnings=warnings,
        )
        self.store.put("receipt", receipt)
        return receipt


def _require_link(how: Collecting, columns: list[Column]) -> None:
    if all(column.name != how.link for column in columns):
        links = ", ".join(column.name for column in columns if column.type == "url")
        raise BadInput(f"No column is named {how.link}. Those with links: {links or 'none'}.")
