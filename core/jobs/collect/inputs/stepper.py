"""Doing a recipe's steps on the page. Each waits for its control, and checks what it has done."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from core.errors import ErrorKind, PageError
from core.jobs.collect.inputs.targets import find_matches, is_same_label, roles_like
from core.net.throttle import Throttle
from core.page.controls import PageControl
from core.page.tab import Tab
from core.recipes.steps import Step
from core.semantics.lexicon import essence

T = TypeVar("T")
GRACE = 3.0  # seconds, for what cannot be seen coming, such as a socket's message
POLL = 0.2
log = logging.getLogger(__name__)


class StepFailed(PageError):
    def __init__(self, message: str) -> None:
        super().__init__(message, ErrorKind.STEP)


class Stepper:
    def __init__(self, tab: Tab, throttle: Throttle, timeout: float) -> None:
        self._tab, self._throttle, self._timeout = tab, throttle, timeout
        self._url = ""

    def open(self, url: str) -> None:
        self._throttle.wait_for_turn(url)
        self._url = url
        self._tab.open(url)

    def do(self, step: Step, value: str) -> bool:
        """`value` is the input. Returns False if the page was already as the step would make it."""
        value = value if step.varies else step.value
        log.info("%s%s", step.sentence, f": “{value}”" * step.varies)
        try:
            has_acted = self._act(step, value)
        except StepFailed as error:
            raise StepFailed(f"{step.sentence}: {error}") from None
        try:
            self._tab.settle()
        except PageError as error:
            if not error.is_absence:  # which is how some sites say that they have found nothing
                raise
        return has_acted

    def list_options(self, step: Step) -> list[PageControl]:
        """Those of the step's drop-down. One that is not a <select> is opened for that."""
        dropdown = self._find(step)
        owner = self._reveal_options(dropdown)
        return self._await(lambda: self._options_of(owner), "It has no options.")

    def _act(self, step: Step, value: str) -> bool:
        if step.action == "dismiss" and not self._matches(step):
            return False
        control = self._find(step)
        if step.action in ("tick", "untick") and control.is_on == (step.action == "tick"):
            return False
        if step.action == "type":
            held = self._tab.type(control.handle, value)
            if essence(held).replace(" ", "") != essence(value).replace(" ", ""):
                raise StepFailed(f"The field took only “{held}”.")
            return control.value != held
        self._throttle.wait_for_turn(self._url)
        if step.action == "choose":
            return self._choose(control, value)
        if step.action == "enter":
            self._tab.press_enter(control.handle)
        else:
            self._tab.click(control.handle)
        return True

    def _choose(self, dropdown: PageControl, value: str) -> bool:
        owner = self._reveal_options(dropdown)

        def find_options() -> list[PageControl]:
            options = self._options_of(owner)
            exact = [one for one in options if one.target.label == value]
            return exact or [one for one in options if is_same_label(one.target.label, value)]

        option, *others = self._await(find_options, f"It has no option “{value}”.")
        if any(other.value != option.value for other in others):
            raise StepFailed(f"It has several options “{value}”.")
        if not (owner and option.is_on):
            self._tab.click(option.handle)
        return not option.is_on

    def _reveal_options(self, dropdown: PageControl) -> str:
        """Returns the owner that its options name."""
        if dropdown.type == "select":
            return dropdown.target.path
        self._tab.click(dropdown.handle)
        self._tab.settle()
        return ""

    def _options_of(self, owner: str) -> list[PageControl]:
        options = self._tab.list_controls(["option"])
        return [one for one in options if one.owner == owner and one.is_enabled and one.is_shown]

    def _matches(self, step: Step) -> list[PageControl]:
        return find_matches(self._tab.list_controls(roles_like(step.target.role)), step.target)

    def _find(self, step: Step) -> PageControl:
        control, *others = self._await(
            lambda: [one for one in self._matches(step) if one.is_enabled],
            "The page has no such control, or has switched it off.",
        )
        if others:
            raise StepFailed("The page has several such controls. Record the step again.")
        return control

    def _await(self, find: Callable[[], list[T]], failure: str) -> list[T]:
        """For as long as the page is at work, and a moment more."""
        began = last_work = time.monotonic()
        while not (found := find()):
            now = time.monotonic()
            if not all(request.is_done for request in self._tab.data_requests()):
                last_work = now
            if now - last_work > GRACE or now - began > self._timeout:
                raise StepFailed(failure)
            self._throttle.sleep(POLL)
            self._tab.settle()
        return found
