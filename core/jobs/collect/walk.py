"""Taking a walk to its end, whatever ends it."""

import logging
from collections.abc import Callable

from msgspec.structs import replace

from core.errors import BLOCKERS, BadInput, Cancelled
from core.jobs.collect.ending import Halt
from core.jobs.collect.paginator import Paginator
from core.jobs.receipt import Failure, Receipt

log = logging.getLogger(__name__)


def finish_walk(paginator: Paginator, is_open: bool, report: Callable[[], object]) -> Receipt:
    """`report` is called after each batch of rows. The rows so far are kept, whatever happens."""
    failures = []
    try:
        paginator.begin(is_open)
        while True:
            report()
            paginator.step()
    except Halt as error:
        halt = error
    except Cancelled:
        halt = Halt("stopped", "Stopped before the end of the list.")
    except BadInput:
        raise
    except Exception as error:
        failure = Failure.of(paginator.navigator.url, error)
        halt = Halt("login" if failure.kind in BLOCKERS else "failed", failure.error)
        failures = [failure] * (halt.ending == "failed")
    log.info("The walk ended (%s): %s %s", halt.ending, halt, " ".join(halt.doubts))
    paginator.navigator.turner.end_haste()
    paginator.recorder.save()
    receipt = paginator.recorder.receipt()
    doubts = halt.doubts if halt.doubts or halt.evidence else paginator.recorder.state.gaps
    return replace(
        receipt,
        evidence=halt.evidence,
        ending=halt.ending,
        reason=str(halt),
        failures=failures,
        warnings=receipt.warnings + doubts,
    )
