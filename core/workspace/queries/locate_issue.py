"""Finding a crawl's issue again in the page that the window shows."""

from core.export.report.model import Occurrence
from core.jobs.crawl.live_links import links_at
from core.net.urls import without_session
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.nodes import Selection, select, select_by_css


def locate_issue(analysis: PageAnalysis, place: Occurrence) -> Selection:
    """The element that holds the link or the hidden text; one on show, if there is a choice."""
    if place.selector:
        hidden = (run.element for run in analysis.runs if run.hidden and run.string == place.text)
        element = next(hidden, None)
        return (
            select_by_css(analysis, place.selector)
            if element is None
            else select(analysis, (element,))
        )
    holders = [
        node.id
        for node in analysis.page.nodes
        if node.attrs and place.link in map(without_session, links_at(analysis.page, node))
    ]
    holders.sort(key=lambda number: not analysis.page_text.present[number])
    return select(analysis, tuple(holders[:1]))
