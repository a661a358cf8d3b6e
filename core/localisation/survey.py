"""From a page to its `Screen`."""

from collections.abc import Iterator

from core.localisation.layout import find_faults
from core.localisation.places import find_columns, is_given_value, is_literal
from core.localisation.screen import Fragment, Role, Screen, ScreenString
from core.page.geometry import Box
from core.page.snapshot import Node
from core.text.page_text import PageText
from core.text.report import LABELS, find_labels, find_rest
from core.text.runs import TextRun
from core.text.visibility.concealment import Reason
from core.text.visibility.reach import is_within


def survey_screen(page_text: PageText, runs: list[TextRun]) -> Screen:
    """A string for each run, then one for each label, then the title."""
    page = page_text.page
    runs = [*runs, *find_labels(page_text)]
    columns, faults = find_columns(page_text, runs), find_faults(page_text, runs)
    strings = []
    for index, run in enumerate(runs):
        # What is cut off at once has no visible run, though a stump of it shows.
        role = _role_of(page_text, run, is_seen=run.hidden is None or index in faults)
        text = _whole_text(page_text, run, find_rest(page, runs, index))
        fragments = tuple(_find_fragments(page_text, run, text)) if len(run.nodes) > 1 else ()
        box, element = None, page.nodes[run.element]
        if role is Role.TEXT and run.box:
            box = run.box & page_text.visibility.scene.states[run.nodes[0]].flow.clip.open
        is_away = box is not None and _is_scrolled_away(page_text, element, box)
        place = columns.get(index, ""), fragments, faults.get(index), box
        strings.append(ScreenString(text, role, *place, element.handle * is_away))
    inline = (page.nodes[number] for run in runs if len(run.nodes) > 1 for number in run.nodes)
    data = [node.text.strip() for node in inline if is_literal(page, node)]
    strings.append(ScreenString(page.title, Role.TITLE))
    return Screen(page.url, page.language, page.extent, strings, data)


def _role_of(page_text: PageText, run: TextRun, is_seen: bool) -> Role:
    page = page_text.page
    element = page.nodes[run.element]
    if run.kind in LABELS:
        return Role.LABEL
    if run.kind != "text" or is_literal(page, element) or is_given_value(page, element, run.string):
        return Role.DATA
    if is_seen:
        return Role.TEXT
    is_option = run.hidden and run.hidden.reason is Reason.CLOSED and element.tag == "option"
    return Role.OPTION if is_option else Role.HIDDEN


def _whole_text(page_text: PageText, run: TextRun, rest: TextRun | None) -> str:
    pieces = page_text.visibility.pieces
    if run.kind == "text" and (rest or any(len(pieces.get(n, ())) > 1 for n in run.nodes)):
        nodes = [*run.nodes, *(rest.nodes if rest else ())]
        if not page_text.page.nodes[nodes[0]].is_element:
            return page_text.text_between(min(nodes), max(nodes) + 1, hidden=True) or run.text
        return "".join(piece.text for piece in pieces[nodes[0]])
    return run.text


def _find_fragments(page_text: PageText, run: TextRun, text: str) -> Iterator[Fragment]:
    position = 0
    for node in (page_text.page.nodes[number] for number in run.nodes):
        own = " ".join((node.shown or node.text).split())
        if own and (start := text.find(own, position)) >= 0:
            yield Fragment(start, node.box)
            position = start + len(own)


def _is_scrolled_away(page_text: PageText, element: Node, box: Box) -> bool:
    space = page_text.visibility.scene.clip_context_of(element).space
    while space.outer is not None:
        if space.node > 0 and not is_within(box, space.opening):
            return True
        space = space.outer
    return False
