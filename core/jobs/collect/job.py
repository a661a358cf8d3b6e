"""The collect job: walk the list, read its detail pages, and account for both."""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from threading import Event

from msgspec.structs import replace

from core.errors import BLOCKERS, BadInput, Cancelled, ErrorKind
from core.jobs.collect.collection import Collection
from core.jobs.collect.ending import Halt
from core.jobs.collect.paginator import Paginator
from core.jobs.collect.plan import Limits, Plan
from core.jobs.collect.recorder import ListState
from core.jobs.collect.walk import finish_walk
from core.jobs.pages.extract import extract_page
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task, run_pages
from core.jobs.pages.visits import Visits
from core.jobs.receipt import FINISHED, Failure, Receipt, fill_rates
from core.jobs.store import JobStore, open_job
from core.jobs.worker import Compute, in_this_process
from core.net.throttle import Throttle
from core.page.tab import Browser, Tab, TabOptions
from core.recipes.recipe import Collecting
from core.semantics.actions import surely_acts
from core.table.table import Column
from core.templates.evidence.model import TemplateSource
from core.wording import counted

KIND = "collect"
_MOST_REFUSALS = 3  # detail pages in a row that ask for a login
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
        self._deadline = 0.0
        self._visits = Visits(store)
        self._listing = store.get("listing", Receipt) or Receipt()
        with store.transaction():
            if (store.get("plan", Plan) or plan).recipe.collect != plan.recipe.collect:
                self._visits.clear()
            store.put("plan", plan)

    def run(self, browser: Browser, options: TabOptions) -> Receipt:
        with browser.tab(options) as tab:
            self.walk_list(tab, browser.stopping)
        return self.read_details(browser, options)

    def walk_list(self, tab: Tab, stopping: Event, is_open: bool = False) -> None:
        """With `is_open` the tab shows the list: at its start, or where this job was stopped.

        A recipe with steps or inputs always begins at its own address.
        """
        self._deadline = time.monotonic() + self.limits.seconds
        if self._listing.evidence:  # an earlier run got the whole list
            return
        throttle = Throttle(self.limits.delay, stopping)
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
        self._report(receipt)

    def read_details(self, browser: Browser, options: TabOptions) -> Receipt:
        """Read the detail pages that are still missing, if any, and draw up the receipt."""
        receipt, recipe = self._listing, self.plan.recipe.collect.details
        if recipe and receipt.rows and receipt.ending not in ("stopped", "login"):
            if isinstance(recipe.source, TemplateSource):
                recipe = replace(recipe, source=replace(recipe.source, records="one"))
            read = partial(extract_page, recipe, self.plan.functions_file)
            task = Task(
                read,
                options,
                delay=self.limits.delay,
                with_data=recipe.wants_data,
                expects_records=True,
                is_long_run=True,
            )
            try:
                self._visit_links(browser, task)
            except Cancelled:
                receipt = replace(receipt, ending="stopped", reason="Stopped at the detail pages.")
            except Halt as halt:
                receipt = replace(receipt, ending=halt.ending, reason=str(halt))
        return self._account(receipt)

    def _visit_links(self, browser: Browser, task: Task) -> None:
        urls = []
        for url in self._visits.plan(Collection(self.store).links()):
            if surely_acts(url):
                refusal = Failure(
                    url, "Not opened: the link may change something.", ErrorKind.UNSAFE
                )
                self._visits.record(PageResult(url=url, failure=refusal))
            else:
                urls.append(url)
        done, refusals = self._visits.done(), 0
        with closing(run_pages(browser, urls, task, self._compute)) as results:
            for result in results:
                self._visits.record(result)
                done += not (failure := result.failure)
                self._report(replace(self._listing, ending="running", detail_pages=done))
                refusals = refusals + 1 if failure and failure.kind in BLOCKERS else 0
                if failure and refusals == _MOST_REFUSALS:
                    raise Halt("login", failure.error)
                if time.monotonic() > self._deadline:
                    raise Halt("limit", f"The limit of {self.limits.seconds:g} s was reached.")

    def _account(self, receipt: Receipt) -> Receipt:
        rows = Collection(self.store)
        rates = fill_rates(rows.columns, rows)
        warnings = receipt.warnings + self._visits.warnings()
        if self.plan.recipe.wants_data and (lacking := rows.count_without_data()):
            warnings.append(f"No page data was found for {counted(lacking, 'row')}.")
        sample = self.plan.sample_link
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
