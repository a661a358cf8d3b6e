"""Working out how a site is searched: which box, set off how, and what its results look like."""

import logging
import re
from collections import Counter
from contextlib import suppress
from enum import IntEnum
from typing import NamedTuple

from core.errors import BadInput, PageError
from core.jobs.collect.inputs.judge import NONSENSE, Exchange, Verdict
from core.jobs.collect.inputs.looks import Look, subtract_lines
from core.jobs.collect.inputs.named import find_named
from core.jobs.collect.inputs.search_box import (
    SearchBox,
    describe_box,
    find_opener,
    find_search_boxes,
)
from core.jobs.collect.inputs.starter import Starter
from core.jobs.collect.inputs.stepper import StepFailed
from core.page.capture import Capture
from core.recipes.steps import Step
from core.structures.pager.controls import describe, is_shown
from core.structures.pager.safety import find_form
from core.table.cells import cell_text

_BOXES_TRIED = 3
_MOST_TRIALS = 5  # searches for the sake of seeing a longer list
_NO_BOX = "The page has no field that is plainly a search box. Name one, or record the steps."
log = logging.getLogger(__name__)


class _Effect(IntEnum):
    NONE = 0
    SOME = 1  # texts have changed, as they do when results come in an overlay
    ANSWERED = 2  # the list has changed, or the page


class _Trial(NamedTuple):
    effect: _Effect
    steps: tuple[Step, ...]
    exchange: Exchange


def set_up_search(starter: Starter) -> None:
    """Add the steps of a search. A term that matches nothing shows whether a box works."""
    url, own_steps = starter.plan.recipe.url, starter.plan.recipe.steps
    starter.steps = own_steps
    starter.prepare(url)
    boxes = _find_boxes(starter)
    if not boxes and (opener := find_opener(starter.tab.list_controls(["button", "link"]))):
        own_steps += (Step("click", opener.lasting_target),)
        starter.stepper.do(own_steps[-1], "")
        boxes = _find_boxes(starter)
    if not boxes:
        start = starter.judge.start
        raise (start and start.any_look.page.blocker) or StepFailed(_NO_BOX)
    rivals = _find_rivals(boxes)
    trials: list[_Trial] = []
    for box in boxes[:_BOXES_TRIED]:
        if trials:
            starter.steps = own_steps
            starter.prepare(url)
        trials.append(_try(starter, box))
        answered = sum(trial.effect == _Effect.ANSWERED for trial in trials)
        if answered > 1:  # a search in the wrong one would find nothing
            names = ", ".join(f"“{name}”" for name in map(_name, rivals[:6]))
            raise StepFailed(f"The page has several search boxes: {names}. Name the one to use.")
        if answered and len(trials) >= len(rivals):
            break
    effect, steps, exchange = max(trials, key=lambda trial: trial.effect)
    if not effect:
        raise StepFailed(f"{steps[0].sentence}: That does not search the list. Record the steps.")
    starter.steps, starter.judge.blank = (*own_steps, *steps), exchange.after
    log.info("The search: %s", "; ".join(step.sentence for step in steps))


def learn_results(starter: Starter, term: str, lines: list[str]) -> None:
    """A term has one or two hits, which make no list. Their words may have more."""
    judge = starter.judge
    assert judge.blank
    own = subtract_lines(lines, judge.blank.any_look.lines, term, NONSENSE)
    texts = [term, *sorted(own, key=len, reverse=True)]
    words = [word for text in texts for word in re.findall(r"[^\W\d_]{4,}", text.lower())]
    trials = [word for word in dict.fromkeys(words) if word != term.lower()]
    letters = [letter for letter, _ in Counter("".join(words)).most_common(1)]
    url, sizes = starter.plan.recipe.url, dict[str, int]()
    for trial in (*trials[: _MOST_TRIALS - 2], *letters, ""):
        try:
            answer = starter.start(url, trial, is_final=False)
        except PageError as error:
            log.info("The search for “%s” taught nothing: %s", trial, error)
            continue
        if judge.known:
            return
        sizes[trial] = len(answer.look.rows) * (answer.verdict == Verdict.UNCLEAR)
    if any(sizes.values()):  # a short list will have to do
        with suppress(PageError):
            starter.start(url, max(sizes, key=sizes.__getitem__), is_final=True)


def doubt_search(starter: Starter) -> list[str]:
    """No term has had a result. The search should at least find what the start page lists."""
    assert starter.judge.start
    page = starter.judge.start.read(starter.guess).page
    texts = [one.name for one in page.columns if one.enabled and one.type == "text"]
    texts.sort(key=lambda name: name not in ("title", "name"))
    cells = [cell_text(row.values.get(name)) for name in texts for row in page.rows[:1]]
    words = [max(cell.split(), key=len) for cell in cells if cell.strip()][:_MOST_TRIALS]
    for word in words:
        with suppress(PageError):
            if starter.start(starter.plan.recipe.url, word, True).verdict != Verdict.NOTHING:
                return []
    return [f"The search does not even find “{word}”, which the page lists." for word in words[:1]]


def _find_boxes(starter: Starter) -> list[SearchBox]:
    look = starter.survey()
    controls = starter.tab.list_controls(["field", "button"])
    if name := starter.plan.recipe.inputs.control:
        fields = [one for one in controls if one.target.role == "field"]
        if not (field := find_named(starter, fields, name)):
            raise BadInput(f"The page has no field “{name}”.")
        return [describe_box(field, controls)]
    return find_search_boxes(controls, look.page.url, has_list=bool(look.rows))


def _find_rivals(boxes: list[SearchBox]) -> list[SearchBox]:
    """Such as a filter above each column. A box that the page merely has twice is no rival."""
    best, rank = [box for box in boxes if box.rank == boxes[0].rank], boxes[0].rank
    has_own_forms = len({box.field.form for box in best}) == len(best)
    is_repeated = len(set(map(_name, best))) == 1 or (rank.is_general and has_own_forms)
    return best[:1] if is_repeated and rank.is_of_all_columns else best


def _name(box: SearchBox) -> str:
    return box.field.target.label or box.field.target.name


def _try(starter: Starter, box: SearchBox) -> _Trial:
    done, before, trials = 0, None, []
    for steps in box.ways:
        exchange = starter.ask(steps[done:], NONSENSE, before)
        done, before = len(steps), exchange.before
        assert before
        old, new = (moment.read(exchange.expected) for moment in (before, exchange.after))
        has_left = old.page.document != new.page.document
        says_more = NONSENSE in new.page.url or not set(new.lines) <= set(old.lines)
        has_reacted = old.rows != new.rows or (has_left and says_more and not old.rows)
        effect = _Effect.ANSWERED if has_reacted else _Effect(says_more)
        if has_reacted and not exchange.was_answered and _is_of_one_page(starter, old, exchange):
            effect = _Effect.NONE
        trials.append(_Trial(effect, steps, exchange))
        if has_reacted or has_left:
            break
    return max(reversed(trials), key=lambda trial: trial.effect)


def _is_of_one_page(starter: Starter, start: Look, exchange: Exchange) -> bool:
    """Whether a box has only hidden the rows on show, while the server's pager offers more."""
    handles = [pager.handle for pager in start.page.paging.pagers[:1]]
    if not handles or exchange.after.read(exchange.expected).rows:
        return False
    return starter.compute(_still_leads_on, exchange.after.capture, handles[0])


def _still_leads_on(capture: Capture, handle: int) -> bool:
    page = capture.snapshot()
    shown = [node for node in page.nodes if node.handle == handle and is_shown(node)]
    controls = (describe(page, node) for node in shown)
    return any(not one.disabled and (one.href or find_form(page, one.node)) for one in controls)
