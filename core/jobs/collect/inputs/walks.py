"""One walk for each input, each in its own section of the job's store."""

import logging
import time
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from core.errors import BLOCKERS, BadInput, Cancelled, ErrorKind, PageError
from core.jobs.collect.dedupe import DuplicateStatus
from core.jobs.collect.ending import Halt
from core.jobs.collect.inputs.account import NOT_REACHED, UNFINISHED, add_up, outcome_of
from core.jobs.collect.inputs.choices import find_link_list, list_links, set_up_options
from core.jobs.collect.inputs.hit import HIT_COLUMNS, read_hit
from core.jobs.collect.inputs.judge import Answer, Verdict
from core.jobs.collect.inputs.looks import Look, with_signature
from core.jobs.collect.inputs.pictures import save_picture
from core.jobs.collect.inputs.search import doubt_search, learn_results, set_up_search
from core.jobs.collect.inputs.starter import Starter
from core.jobs.collect.inputs.stepper import StepFailed
from core.jobs.collect.paginator import Paginator
from core.jobs.collect.plan import Input, Limits, Plan
from core.jobs.collect.recorder import ListState, Recorder, widen
from core.jobs.collect.rows import RowTable
from core.jobs.collect.standstills import Standstills
from core.jobs.collect.tab_ring import TabRing
from core.jobs.collect.walk import finish_walk
from core.jobs.receipt import Failure, Receipt
from core.jobs.store import JobStore
from core.jobs.worker import Compute
from core.net.throttle import Throttle
from core.page.source import locate
from core.recipes.recipe import Collecting, Recipe
from core.recipes.steps import fit_steps
from core.semantics.actions import surely_acts
from core.wording import counted

_MOST_FAILED_STEPS = 5  # inputs in a row; then the steps are wrong, not the inputs
_NOTHING = Receipt(evidence="no-results", ending="end", reason="The site has no results.")
_HIT = Receipt(
    evidence="one-hit", ending="end", reason="It led straight to its one hit.", pages=1, rows=1
)
log = logging.getLogger(__name__)


class InputWalks:
    """Input n has section n + 1. The store's own columns are those of all the sections."""

    def __init__(
        self,
        tab: TabRing,
        store: JobStore,
        plan: Plan,
        limits: Limits,
        throttle: Throttle,
        compute: Compute,
        report: Callable[[Receipt], None],
    ) -> None:
        steps = fit_steps(plan.recipe.steps, plan.recipe.inputs)
        plan = replace(plan, recipe=replace(plan.recipe, steps=steps))
        self._tab, self._store, self._plan, self._limits = tab, store, plan, limits
        self._throttle, self._compute, self._report = throttle, compute, report
        self._recipe, self._deadline = plan.recipe, time.monotonic() + limits.seconds
        self._starter = Starter(tab, plan, throttle, limits.timeout, compute)
        self._state = store.get("shape", ListState) or ListState()
        self._inputs = store.get("inputs", list[Input]) or []
        self._receipts: list[Receipt] = []
        self._rows = self._pages = self._failed_steps = 0
        self._standstills = Standstills()
        self._unclear: dict[int, Look] = {}  # by input

    def run(self) -> Receipt:
        """Go on with the inputs that earlier runs have left."""
        self._load_receipts()
        halt, failures, doubts = None, [], []
        try:
            self._throttle.retry(self._recipe.url, self._set_up)
            waiting = (at for at, one in enumerate(self._receipts) if not one.evidence)
            self._walk_all(
                sorted(waiting, key=lambda at: outcome_of(self._receipts[at]) == "failed")
            )
            self._walk_unclear()
            if self._starter.judge.blank and not self._rows:
                doubts = doubt_search(self._starter)
        except Halt as error:
            halt = error
        except Cancelled:
            halt = Halt("stopped", "Stopped before the end.")
        except BadInput:
            raise
        except Exception as error:  # no input can start
            failed = self._explain(self._recipe.url, error)
            halt, failures = Halt(failed.ending, failed.reason), failed.failures
        values = [one.value for one in self._inputs]
        varied = (
            step.target.label or step.target.name for step in self._starter.steps if step.varies
        )
        receipt = add_up(self._recipe.inputs, next(varied, ""), values, self._receipts, halt)
        doubts += self._store.get("input doubts", list[str]) or []
        failures, doubts = receipt.failures + failures, doubts + receipt.warnings
        return replace(receipt, failures=failures, warnings=doubts)

    def _set_up(self) -> None:
        recipe, starter, kind = self._recipe, self._starter, self._recipe.inputs.kind
        if kind not in ("options", "links"):
            values = dict.fromkeys(recipe.inputs.values if kind else [""])
            self._keep_inputs([Input(value, value * (kind == "urls")) for value in values])
        if kind == "terms" and not any(step.varies for step in recipe.steps):
            set_up_search(starter)
        elif kind == "options":
            self._keep_inputs(set_up_options(starter))
        elif kind == "links":
            self._set_up_links()
        if not self._inputs:
            raise BadInput(f"There is no {recipe.inputs.noun} to collect a list for.")
        starter.judge.known = self._state.signature or starter.judge.known

    def _set_up_links(self) -> None:
        """The list of links is walked as any other. The recipe's steps lead to it."""
        starter, section = self._starter, self._store.section(0)
        starter.steps = self._recipe.steps
        starter.prepare(self._recipe.url)
        start, starter.steps = starter.survey(), ()
        if not self._inputs:
            links = find_link_list(starter)
            how = Collecting("auto" if links.is_main else "none")
            plan = Plan(Recipe(url=start.page.url, source=links.source, collect=how))
            paginator = self._make_paginator(section, plan, Limits(timeout=self._limits.timeout))
            receipt = finish_walk(paginator, True, lambda: None)
            if receipt.ending in UNFINISHED:
                raise Halt(receipt.ending, receipt.reason)
            table = RowTable(section)
            rows = list(table.after())
            doubts = [] if receipt.evidence else receipt.warnings or [receipt.reason]
            bare = [row.values.get(links.words) for row in rows if not row.values.get(links.link)]
            doubts += [f"“{words}” is no link, and was left out." for words in bare[:5] if words]
            with self._store.transaction():
                self._keep_inputs(list_links(links, (row.values for row in rows)))
                self._store.put("input doubts", [f"The list of links: {text}" for text in doubts])
                table.delete(row.id for row in rows)
        urls = {one.url for one in self._inputs}
        if any(str(value) in urls for row in start.page.rows for value in row.values.values()):
            starter.guess = None  # that is the list of links itself

    def _keep_inputs(self, inputs: list[Input]) -> None:
        if not self._inputs:
            self._inputs = inputs
            self._store.put("inputs", inputs)
            self._load_receipts()

    def _load_receipts(self) -> None:
        self._receipts = []
        for index in range(len(self._inputs)):
            section = self._store.section(index + 1)
            self._receipts.append(section.get("receipt", Receipt) or NOT_REACHED)
        self._rows = sum(one.rows for one in self._receipts)
        self._pages = sum(one.pages for one in self._receipts)

    def _walk_all(self, indexes: Iterable[int], is_final: bool = False) -> None:
        for index in indexes:
            if not (receipt := self._walk_one(index, is_final)):
                continue
            before, self._receipts[index] = self._receipts[index], receipt
            self._rows += receipt.rows - before.rows
            self._pages += receipt.pages - before.pages
            self._store.section(index + 1).put("receipt", receipt)
            self._tell(index, self._rows, self._pages)
            if receipt.ending in UNFINISHED:
                raise Halt(receipt.ending, self._find_limit() or receipt.reason)
            has_failed_step = any(one.kind == ErrorKind.STEP for one in receipt.failures)
            self._failed_steps = (self._failed_steps + 1) * (has_failed_step and not is_final)
            if self._failed_steps == _MOST_FAILED_STEPS:
                raise Halt("failed", f"The steps failed {_MOST_FAILED_STEPS} times in a row.")

    def _walk_unclear(self) -> None:
        """By now another input may have shown what the list of results looks like."""
        judge = self._starter.judge
        indexes = sorted(self._unclear, key=lambda at: -len(self._unclear[at].rows))
        for index in indexes[: 1 if judge.blank and not judge.known else 0]:
            learn_results(self._starter, self._inputs[index].value, self._unclear[index].lines)
        self._walk_all(indexes, is_final=True)

    def _walk_one(self, index: int, is_final: bool) -> Receipt | None:
        """None if the page's answer can be told only later."""
        if limit := self._find_limit(self._receipts[index]):
            raise Halt("limit", limit)
        one, judge = self._inputs[index], self._starter.judge
        url = one.url or self._recipe.url
        judge.turn_to(url)
        can_learn = judge.may_detect and not judge.known and (judge.blank or self._inputs[1:])
        try:
            url = self._check_address(url)
            answer = self._starter.start(url, one.value, is_final or not can_learn)
            if answer.verdict == Verdict.UNCLEAR and can_learn and not is_final:
                self._unclear[index] = answer.look
                return None
            return self._take(index, answer)
        except (Cancelled, BadInput):
            raise
        except Exception as error:  # the other inputs may well work
            failed, before = self._explain(url, error), self._receipts[index]
            return replace(failed, rows=before.rows, pages=before.pages)

    def _take(self, index: int, answer: Answer) -> Receipt:
        section, page = self._store.section(index + 1), answer.look.page
        if answer.verdict == Verdict.ROWS:
            receipt = self._walk(index, answer)
            return replace(receipt, warnings=receipt.warnings + [answer.doubt] * bool(answer.doubt))
        if answer.verdict == Verdict.UNCLEAR:
            raise StepFailed(answer.doubt)
        table, row = RowTable(section), None
        if answer.verdict == Verdict.HIT:
            signature, value = self._starter.judge.known, self._inputs[index].value
            columns = self._state.columns or [
                *(signature.schema.columns if signature else HIT_COLUMNS)
            ]
            if not (row := self._compute(read_hit, self._tab.capture(), value, columns)):
                raise StepFailed(f"The search led to {page.url}, which is no result.")
            self._state.columns = columns
        with self._store.transaction():
            table.delete([stored.id for stored in table.after()])  # of an earlier try
            if row:
                table.put(None, row, 1, DuplicateStatus.NEW, page.url)
                self._store.put("shape", self._state)
        return _HIT if row else _NOTHING

    def _walk(self, index: int, answer: Answer) -> Receipt:
        own, limits = self._receipts[index], self._limits
        rows, pages = self._rows - own.rows, self._pages - own.pages  # of the other inputs
        limits = replace(limits, rows=limits.rows - rows, pages=limits.pages - pages)
        plan = with_signature(self._plan, answer.look.page.signature)
        plan = replace(plan, recipe=replace(plan.recipe, url=answer.look.page.url))
        paginator = self._make_paginator(self._store.section(index + 1), plan, limits)

        first_unfiltered: list[int] = []

        def report() -> None:
            recorder = paginator.recorder
            if recorder.page and self._starter.has_lost_term(answer.look, recorder.page):
                first_unfiltered.append(recorder.progress.pages)
                raise Halt("failed", "The list's later pages are not filtered by the term.")
            self._merge(recorder, is_sure=not answer.doubt)
            self._tell(index, rows + recorder.rows, pages + recorder.progress.pages)

        # The steps were done all the same: a later page's address may count on their session.
        is_midway = bool(paginator.recorder.checkpoint.last_row)
        receipt = finish_walk(paginator, not is_midway, report)
        self._merge(paginator.recorder, is_sure=not answer.doubt)
        for number in first_unfiltered:
            table = RowTable(self._store.section(index + 1))
            table.delete([row.id for row in table.after() if row.page >= number])
            receipt = replace(receipt, rows=table.count(), pages=number - 1)
        return receipt

    def _make_paginator(self, section: JobStore, plan: Plan, limits: Limits) -> Paginator:
        paginator = Paginator(self._tab, section, plan, limits, self._throttle, self._compute)
        paginator.deadline, paginator.navigator.standstills = self._deadline, self._standstills
        return paginator

    def _merge(self, recorder: Recorder, is_sure: bool) -> None:
        state, page = self._state, recorder.page
        if page:
            state.language = state.language or page.language
            state.columns, state.constant = widen(state, page)
            if is_sure:  # with its columns, so that the next input's have the same names
                self._starter.judge.known = state.signature = recorder.state.signature
            self._store.put("shape", state)

    def _tell(self, index: int, rows: int, pages: int) -> None:
        receipt, inputs = Receipt(rows=rows, pages=pages), self._recipe.inputs
        self._store.put("receipt", receipt)
        where = f"{inputs.noun.capitalize()} {index + 1:,} of {len(self._inputs):,}"
        self._report(replace(receipt, reason=where))

    def _find_limit(self, own: Receipt | None = None) -> str:
        """`own` is what the input at hand has from an earlier run."""
        limits, own = self._limits, own or Receipt()
        if self._rows - own.rows >= limits.rows:
            limit = counted(limits.rows, "row")
        elif self._pages - own.pages >= limits.pages:
            limit = counted(limits.pages, "page")
        elif time.monotonic() > self._deadline:
            limit = f"{limits.seconds:g} s"
        else:
            return ""
        return f"The limit of {limit} was reached."

    def _check_address(self, url: str) -> str:
        kind = self._recipe.inputs.kind
        if kind == "links":  # a web page cannot send the browser to a file
            allowed = ("http:", "https:", *["file:"] * self._recipe.url.startswith("file:"))
            if surely_acts(url) or not url.startswith(allowed):
                raise PageError("Not opened: the link may change something.", ErrorKind.UNSAFE)
        return locate(url).url if kind == "urls" else url

    def _explain(self, url: str, error: Exception) -> Receipt:
        failure = Failure.of(url, error)
        log.info("Failed at %s: %s", url, failure.error)
        if failure.kind in BLOCKERS:
            return Receipt(ending="login", reason=failure.error)
        if failure.kind == ErrorKind.STEP:
            failure = replace(failure, picture=save_picture(self._tab, self._recipe.viewport))
        return Receipt(ending="failed", reason=failure.error, failures=[failure])
