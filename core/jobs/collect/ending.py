"""Why a walk is over, and whether there is evidence that the list is too.

Finding no way on is no such evidence.
"""

from collections.abc import Sequence

from core.jobs.collect.payload import Payload
from core.jobs.collect.recorder import Recorder
from core.jobs.receipt import Ending, Evidence
from core.structures.pager.locate import Paging

_REASONS: dict[Evidence | None, str] = {
    "total": "The rows match the site's total.",
    "last-page": "Every page was read, from the first to the last.",
    "data": "The site's last answer had no more.",
    "no-sign-of-more": "Nothing on the page or in its data suggests more.",
    "as-asked": "Only this page was asked for.",
    None: "No more rows could be reached.",
}
_UNSAFE = "“{}” may lead to more, but was not pressed. If it is safe, name it as the pager."


class Halt(Exception):
    """The walk is over, for the reason given."""

    def __init__(
        self,
        ending: Ending,
        reason: str,
        evidence: Evidence | None = None,
        doubts: Sequence[str] = (),
    ) -> None:
        super().__init__(reason)
        self.ending, self.evidence, self.doubts = ending, evidence, list(doubts)


def judge_end(
    recorder: Recorder,
    paging: Paging,
    payload: Payload | None,
    dead_end: str = "",
    is_asked: bool = False,
) -> Halt:
    """`dead_end` says how a control that offered more failed to give any."""
    recorder.close()
    ending: Ending = "nothing-new" if dead_end else "end"
    is_long = recorder.progress.pages > 1
    if recorder.find_total() and (is_long or not paging.later_pages):
        return Halt(ending, _REASONS["total"], "total")
    doubts, receipt = list(recorder.state.gaps), recorder.receipt()
    if receipt.is_short:
        doubts.append(f"The site claims {receipt.claimed_total:,} rows.")
    evidence: Evidence = "last-page" if is_long or paging.is_last else "no-sign-of-more"
    if is_asked:
        evidence = "as-asked"
    elif paging.later_pages:
        return Halt(
            "failed", "The site shows later pages, but they were not reached.", None, doubts
        )
    elif payload and payload.is_last:
        evidence = "data"
    elif payload and payload.has_more:
        doubts.append("The site's data says that there is more.")
    elif dead_end and not (paging.is_last or recorder.ends_short):
        doubts.append(dead_end)
    elif not paging.is_last:
        doubts += [_UNSAFE.format(label) for label in paging.doubts]
    return Halt(
        ending, _REASONS[None if doubts else evidence], None if doubts else evidence, doubts
    )
