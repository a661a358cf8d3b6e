"""Getting from the start page to an input's list: the steps, and the wait for the page's answer."""

import logging
import re
import time
from collections.abc import Sequence
from urllib.parse import unquote_plus

from msgspec.structs import replace

from core.errors import ErrorKind, PageError
from core.jobs.collect.inputs.judge import Answer, Exchange, Judge, Verdict
from core.jobs.collect.inputs.looks import Look, Moment, share_with, texts_of
from core.jobs.collect.inputs.stepper import GRACE, POLL, Stepper
from core.jobs.collect.list_page import ListPage
from core.jobs.collect.plan import Plan
from core.jobs.collect.traffic import Traffic
from core.jobs.worker import Compute
from core.net.throttle import Throttle
from core.page.tab import Tab
from core.recipes.steps import Step
from core.semantics.lexicon import fold
from core.structures.signature import DetectedList, ListSignature

_LONG_TIMERS = 8.0  # seconds; waited for only while the page has not answered
_LOST_SHARE = 0.3  # of the rows that have the term, from the first page to a later one
log = logging.getLogger(__name__)


class Starter:
    """Each input begins on a freshly opened start page, so the last one's rows are gone."""

    def __init__(
        self, tab: Tab, plan: Plan, throttle: Throttle, timeout: float, compute: Compute
    ) -> None:
        self.tab, self.plan, self.compute = tab, replace(plan, offers_data=False), compute
        self._throttle, self._timeout = throttle, timeout
        self.stepper = Stepper(tab, throttle, timeout)
        self.steps: Sequence[Step] = plan.recipe.steps
        source = plan.recipe.source
        self._own = source.signature if isinstance(source, DetectedList) else None
        self.judge = Judge(self._own, isinstance(source, DetectedList) and not self._own)
        self.guess: ListSignature | None = None  # the start page's list, which results may share
        self.last: Moment | None = None
        self._is_prompt = False  # the site has had its rows there at the first look
        self._term = ""  # the last that was typed

    def start(self, url: str, value: str, is_final: bool) -> Answer:
        """Leave the tab on the answer. A site that fails for a moment is asked again."""

        def attempt() -> Answer:
            exchange = self.ask(self.prepare(url), value)
            return self.judge.judge(exchange, is_final)

        answer = self._throttle.retry(url, attempt)
        log.info("The answer to “%s”: %s", value, answer.verdict.name.lower())
        if answer.verdict == Verdict.ROWS and not answer.doubt:
            self.judge.known = answer.look.page.signature
        return answer

    def has_lost_term(self, first: Look, page: ListPage) -> bool:
        """Whether a pager has led from the results to the whole list, with no trace of the term."""
        term = self._term
        if not term or share_with(term, texts_of(page)) > first.share_with(term) - _LOST_SHARE:
            return False
        fields = (one.value for one in self.tab.list_controls(["field"]))
        trace = re.compile(rf"(?<!\w){re.escape(fold(term))}(?!\w)")
        texts = unquote_plus(page.url), *fields, *page.texts
        return not any(trace.search(fold(text)) for text in texts)

    def prepare(self, url: str) -> Sequence[Step]:
        """Open the page and do the steps before the one that varies. Returns the rest."""
        self.last = None
        self.stepper.open(url)
        last = max(len(self.steps) - 1, 0)
        split = next((at for at, step in enumerate(self.steps) if step.varies), None)
        if split is None:
            split = last if self.plan.recipe.inputs.kind == "" else len(self.steps)
        for step in self.steps[:split]:
            self.stepper.do(step, "")
        return self.steps[split:]

    def survey(self) -> Look:
        """Take the page on show as the start page. A recipe's list that it has is only a guess."""
        self.judge.start = start = self._capture()
        look = start.read(self._own)
        if look.rows and look.page.signature:
            self.guess, self.judge.may_detect = look.page.signature, True
            self.judge.known = None if self.judge.known is self._own else self.judge.known
        return look

    def ask(self, steps: Sequence[Step], value: str, before: Moment | None = None) -> Exchange:
        """Do the steps from the page on show, and wait for their effect."""
        judge, traffic = self.judge, Traffic(self.tab, self.plan.recipe.url)
        if steps and not judge.start:
            self.survey()
            before = judge.start
        expected = judge.known or self.guess
        before = before or (self._capture() if steps else judge.start)
        old = before.read(expected) if before else None
        if steps and old:
            traffic.learn([row.values for row in old.page.rows])
            traffic.start_move()
        earlier = {request.id for request in self.tab.data_requests()}
        has_acted = [self.stepper.do(step, value) for step in steps]
        varied = next((step for step in steps if step.varies), None)
        self._term = term = value if varied and varied.action == "type" else ""
        is_idle = bool(steps) and not (term or (varied and has_acted[0]))
        after = self._await(old, expected, term, traffic, earlier, is_idle and not any(has_acted))
        look = after.read(expected)
        is_fresh = bool(look.rows) and not (old and old.rows == look.rows)
        if not is_fresh and (failure := traffic.find_failure()) and not failure[1].is_absence:
            raise failure[1]
        is_new_page = old is None or old.page.document != look.page.document
        has_asked = any(request.id not in earlier for request in self.tab.data_requests())
        return Exchange(
            term, before, after, expected, is_new_page or has_asked, bool(steps), is_idle
        )

    def _await(
        self,
        old: Look | None,
        expected: ListSignature | None,
        term: str,
        traffic: Traffic,
        earlier: set[str],
        is_idle: bool,
    ) -> Moment:
        began, is_first = time.monotonic(), True
        while True:
            is_coming = traffic.is_waiting() or self._is_sending(term, earlier)
            is_inert, moment = not is_first and self.tab.is_inert(), self._capture()
            look, waited = moment.read(expected), time.monotonic() - began
            is_busy = old is not None and (
                look.spinners > old.spinners or (bool(look.rows) and look.page.busy > old.page.busy)
            )
            is_new_page = old is None or old.page.document != look.page.document
            has_changed = old is None or is_new_page or is_idle or look.rows != old.rows
            # A script may say "No results" while it is still at work, until it has proved quick.
            has_answer = bool(look.rows) or (
                self._is_prompt and self.judge.says_nothing(look, term)
            )
            self._is_prompt |= has_changed and bool(look.rows) and is_first
            is_first = False
            if not (is_coming or (is_busy and not (is_new_page and has_answer))):
                is_over = is_inert or waited > GRACE
                if (has_changed and has_answer) or is_over or not look.page.scripted:
                    return moment
            elif waited > self._timeout:
                if has_changed and look.rows and not is_coming:
                    return moment
                raise PageError(
                    f"The page was still loading after {self._timeout:g} s.", ErrorKind.NETWORK
                )
            self._throttle.sleep(POLL)
            self._settle()

    def _is_sending(self, term: str, earlier: set[str]) -> bool:
        """The search may be another host's."""
        requests = (one for one in self.tab.data_requests() if one.id not in earlier)
        waiting = (unquote_plus(one.url + one.post_data) for one in requests if not one.is_done)
        return bool(term) and any(term in text for text in waiting)

    def _settle(self) -> None:
        try:
            self.tab.settle(_LONG_TIMERS)
        except PageError as error:
            if not error.is_absence:
                raise

    def _capture(self) -> Moment:
        capture = self.tab.capture()
        if self.last is None or self.last.capture != capture:
            self.last = Moment(capture, self.plan, self.compute)
        return self.last
