"""`text --findings` and `--fail-on`: the pages that a command reads, as one report."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import replace

from core.cli.findings import judge_findings
from core.cli.output import Output
from core.cli.pages import read_sources
from core.cli.terminal import say
from core.errors import BadInput
from core.export.report.file import write_report
from core.export.report.kinds import LEGENDS, Kind
from core.jobs.pages.result import PageResult
from core.jobs.pages.runner import Task
from core.localisation.check import Check
from core.localisation.pictures import Photographer
from core.localisation.review import review_screens
from core.localisation.screen import Screen
from core.localisation.survey import survey_screen
from core.page.tab import Tab
from core.text.page_text import PageText
from core.text.runs import TextRun

FindRuns = Callable[[PageText], list[TextRun]]
_decode = partial(msgpack.decode, type=Screen)


class ReportRun:
    def __init__(
        self, check: Check, path: Path | None, fail_on: frozenset[Kind], output: Output | None
    ) -> None:
        """Without an `output`, the pages' text is not printed."""
        if fail_on and fail_on.isdisjoint(check.kinds):
            looked_for = ", ".join(kind.slug for kind in check.kinds)
            hint = "" if len(check.files) else " Add --strings for the translations."
            raise BadInput(f"--fail-on names nothing that this run looks for: {looked_for}.{hint}")
        self._check, self._path, self._fail_on, self._output = check, path, fail_on, output
        self._screens: list[bytes] = []
        self._doubts: list[str] = []

    def read(self, sources: Sequence[str], task: Task, profile: bool, find_runs: FindRuns) -> int:
        """Returns the exit status."""
        analyse = partial(_survey, task.analyse if self._output else None, find_runs)
        illustrate = partial(_illustrate, Photographer(self._check)) if self._path else None
        task = replace(task, analyse=analyse, illustrate=illustrate)
        write_pages = (self._output or Output(None)).write_pages
        status = read_sources(
            sources, task, profile, lambda results: write_pages(sources, self._keep(results))
        )
        if not self._screens:
            return status
        report = review_screens(
            self._check, lambda: map(_decode, self._screens), _decode(self._screens[0]).url
        )
        report.notes += self._doubts
        report.complete = not self._doubts
        if self._path:
            write_report(self._path, report)
        say(report.notes[0])
        for kind, findings in report.by_kind().items():
            say(f"{LEGENDS[kind].title}: {len(findings):,}")
        return judge_findings((one.kind for one in report.findings), self._fail_on, status)

    def _keep(self, results: Iterator[PageResult]) -> Iterator[PageResult]:
        for result in results:
            if doubt := result.failure.error if result.failure else result.warning:
                self._doubts.append(f"{result.url}: {doubt}")
            self._screens += [result.screen] if result.screen else []
            yield result


def _survey(
    analyse: Callable[[PageText], PageResult] | None, find_runs: FindRuns, page_text: PageText
) -> PageResult:
    screen = survey_screen(page_text, find_runs(page_text))
    result = analyse(page_text) if analyse else PageResult(document="")
    return replace(result, screen=msgpack.encode(screen))


def _illustrate(photographer: Photographer, tab: Tab, result: PageResult) -> PageResult:
    screen = photographer.illustrate(tab, _decode(result.screen))
    return replace(result, screen=msgpack.encode(screen.merge()))
