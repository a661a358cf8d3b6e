"""What the Text panel asks of the worker that holds the page."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from core.text.report import Reporter, TextItem
from core.workspace.queries.analysis import PageAnalysis

if TYPE_CHECKING:
    from core.localisation.screen import Screen


class Listing(NamedTuple):
    elements: list[int]  # of each item
    items: list[TextItem]
    screen: Screen | None = None  # its first strings are those of the items


def list_strings(analysis: PageAnalysis, labels: bool, main: bool, surveyed: bool) -> Listing:
    reporter = Reporter(analysis.checked_text)
    runs = analysis.main_runs if main else analysis.runs
    elements, items = [run.element for run in runs], reporter.findings(runs)
    for node, label in reporter.labels() if labels else ():
        elements.append(node.id)
        items.append(label)
    return Listing(elements, items, survey_page(analysis, main) if surveyed else None)


def survey_page(analysis: PageAnalysis, main: bool = False) -> Screen:
    from core.localisation.survey import survey_screen

    return survey_screen(analysis.checked_text, analysis.main_runs if main else analysis.runs)
