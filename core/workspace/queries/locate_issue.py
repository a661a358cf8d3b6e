"""Finding a crawl's finding again in the page that the window shows."""

from core.jobs.crawl.findings import Referrer
from core.jobs.crawl.links import links_at
from core.net.urls import without_session
from core.workspace.queries.analysis import PageAnalysis
from core.workspace.queries.nodes import Selected, selected, selected_by


def pinpoint(analysis: PageAnalysis, place: Referrer) -> Selected:
    """The element that holds the link or the hidden text; one on show, if there is a choice."""
    if place.selector:
        hidden = (run.element for run in analysis.runs if run.hidden and run.string == place.text)
        element = next(hidden, None)
        return (
            selected_by(analysis, place.selector)
            if element is None
            else selected(analysis, (element,))
        )
    holders = [
        node.id
        for node in analysis.page.nodes
        if node.attrs and place.link in map(without_session, links_at(analysis.page, node))
    ]
    holders.sort(key=lambda number: not analysis.page_text.present[number])
    return selected(analysis, tuple(holders[:1]))
