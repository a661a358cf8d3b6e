"""The receipt of a run with inputs, made of the receipts of their walks."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from core.jobs.collect.ending import Halt
from core.jobs.receipt import FINISHED, Ending, Failure, InputOutcome, InputResult, Press, Receipt
from core.recipes.steps import Inputs

UNFINISHED: tuple[Ending, ...] = ("running", "stopped", "login", "limit")
OUTCOMES: dict[InputOutcome, str] = {
    "rows": "with rows",
    "no-results": "with no results",
    "incomplete": "incomplete",
    "failed": "failed",
    "waiting": "not reached",
}
NOT_REACHED = Receipt(reason="Not reached.")


def outcome_of(receipt: Receipt) -> InputOutcome:
    if receipt.evidence and not receipt.warnings:
        return "rows" if receipt.rows else "no-results"
    if receipt.rows:
        return "incomplete"
    return "waiting" if receipt.ending in UNFINISHED else "failed"


def add_up(
    inputs: Inputs,
    control: str,
    values: Sequence[str],
    receipts: Sequence[Receipt],
    halt: Halt | None,
) -> Receipt:
    """`control` is the label of what took the inputs.

    `halt` is what ended the run before all the inputs were tried.
    """
    if not inputs.kind:
        return replace(receipts[0], ending=halt.ending, reason=str(halt)) if halt else receipts[0]
    pairs = list(zip(values, receipts, strict=True))
    outcomes, presses = Counter(map(outcome_of, receipts)), Counter[Press]()
    for press in (press for receipt in receipts for press in receipt.pressed):
        presses[replace(press, times=1)] += press.times
    said = ", ".join(f"{outcomes[one]:,} {OUTCOMES[one]}" for one in OUTCOMES if outcomes[one])
    place = f" in “{control[:40]}”" * bool(control)
    summary = f"{inputs.count(len(values))}{place}: {said}." if values else ""
    is_over = all(one.ending in FINISHED for one in receipts)
    return Receipt(
        evidence="each-input" if all(one.evidence for one in receipts) and not halt else None,
        ending=halt.ending if halt else "end" if is_over else "failed",
        reason=f"{halt or ''} {summary}".strip(),
        pages=sum(one.pages for one in receipts),
        rows=sum(one.rows for one in receipts),
        repeats_dropped=sum(one.repeats_dropped for one in receipts),
        pressed=[replace(press, times=times) for press, times in presses.items()],
        failures=[_name(failure, value) for value, one in pairs for failure in one.failures],
        warnings=[f"“{value}”: {text}" for value, one in pairs for text in _doubts(one)],
        inputs=[_describe(value, one) for value, one in pairs],
    )


def _name(failure: Failure, value: str) -> Failure:
    return (
        failure if value == failure.url else replace(failure, error=f"“{value}”: {failure.error}")
    )


def _doubts(receipt: Receipt) -> list[str]:
    is_explained = receipt.evidence or receipt.warnings or receipt.failures
    return receipt.warnings if is_explained or receipt.ending in UNFINISHED else [receipt.reason]


def _describe(value: str, receipt: Receipt) -> InputResult:
    reason = " ".join([receipt.reason, *receipt.warnings])
    counts = receipt.rows, receipt.pages, receipt.claimed_total
    return InputResult(value, outcome_of(receipt), *counts, reason)
