"""Finding a crawl's finding again in the page that the window shows."""

from core.crawl.links import links_at
from core.crawl.urls import without_session
from core.jobs.crawl.findings import Place
from core.jobs.window.questions import Selected, selected, selected_by
from core.jobs.window.study import Study


def pinpoint(study: Study, place: Place) -> Selected:
    """The element that holds the link or the hidden text; one on show, if there is a choice."""
    if place.selector:
        hidden = (run.element for run in study.runs if run.hidden and run.string == place.text)
        element = next(hidden, None)
        return (
            selected_by(study, place.selector) if element is None else selected(study, (element,))
        )
    holders = [
        node.id
        for node in study.page.nodes
        if node.attrs and place.link in map(without_session, links_at(study.page, node))
    ]
    holders.sort(key=lambda number: not study.reading.present[number])
    return selected(study, tuple(holders[:1]))
