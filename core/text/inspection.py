"""What the Inspector says about one node, and how a user moves between nodes."""

import re
from collections.abc import Iterator

from msgspec import Struct

from core.errors import BadInput
from core.page.geometry import Box
from core.page.selectors import Selectors
from core.page.snapshot import DOCUMENT, TEXT, Node, Snapshot
from core.text.page_text import PageText
from core.text.runs import TextRun
from core.text.visibility.concealment import Concealment
from core.text.visibility.paint import PICTURES
from core.text.visibility.pieces import NOT_TEXT

MAX_TEXT = 5000


class Details(Struct, frozen=True):
    trail: list[tuple[int, str]]  # from the top element down to the node, as ids and short names
    attributes: dict[str, str]
    box: Box | None
    text: str
    state: str  # "visible", "partly hidden" or "hidden"
    why: Concealment | None
    culprit: str
    xpath: str


def inspect(page_text: PageText, selectors: Selectors, node: Node) -> Details:
    page, whole = page_text.page, why_all_hidden(page_text, node)
    why = whole or next(filter(None, _judge_texts(page_text, node)), None)
    state = "hidden" if whole else "partly hidden" if why else "visible"
    lineage = [n for n in (node, *page.ancestors(node)) if n.tag != DOCUMENT]
    return Details(
        [(step.id, short_name(step)) for step in reversed(lineage)],
        node.attrs,
        node.box,
        page_text.text(node, hidden=state == "hidden")[:MAX_TEXT],
        state,
        why,
        short_name(page.nodes[why.culprit]) if why else "",
        selectors.xpath(node),
    )


def why_all_hidden(page_text: PageText, node: Node) -> Concealment | None:
    """None if any of its text can be seen or, if it has none, its box."""
    if None in _judge_texts(page_text, node):
        return None
    own = page_text.visibility.why_hidden(node) if node.is_element else None
    return own or next(_judge_texts(page_text, node), None)


def _judge_texts(page_text: PageText, node: Node) -> Iterator[Concealment | None]:
    inside = (page_text.visibility.pieces.get(number, ()) for number in range(node.id, node.end))
    return (piece.hidden for pieces in inside for piece in pieces if piece.text.strip())


def short_name(node: Node) -> str:
    if name := node.attrs.get("id"):
        return f"{node.tag}#{name[:24]}"
    return ".".join([node.tag, *(name[:24] for name in node.attrs.get("class", "").split()[:1])])


def neighbour(page: Snapshot, node: Node, direction: str) -> Node:
    """The element "up" (parent), "down" (first child), "left" or "right" (siblings), if any."""
    if direction == "up":
        return next((outer for outer in page.ancestors(node) if outer.is_element), node)
    if direction == "down":
        options = page.subtree(node)[1:]
    else:
        siblings = page.elements_in(page.nodes[max(node.parent, 0)])
        after = [sibling for sibling in siblings if sibling.id > node.id]
        options = after if direction == "right" else [s for s in siblings if s.id < node.id][::-1]
    return next((n for n in options if n.is_element and n.tag not in NOT_TEXT), node)


def element_at(page_text: PageText, handle: int, x: float, y: float) -> Node:
    """What a user means by pointing there, given the node that the browser would send a click to.

    That is often an empty link stretched over a whole card; the user means the text beneath.
    """
    page = page_text.page
    hit = next((node for node in page.nodes if node.handle == handle), None) if handle else None
    if hit and (hit.tag in PICTURES or (hit.is_element and hit.children)):
        return hit
    within = list(page.ancestors(hit))[:5][-1] if hit and hit.parent >= 0 else page.nodes[0]
    under = [
        node
        for node in page.subtree(within)
        if node.box
        and node.box.contains_point(x, y)
        and page_text.present[node.id]
        and node.tag[0] != ":"
    ]
    content = [node for node in under if node.tag == TEXT or node.tag in PICTURES]
    found = min(content or ([hit] if hit else under), key=_area, default=page.nodes[0])
    return next((node for node in (found, *page.ancestors(found)) if node.is_element), found)


def text_at(page: Snapshot, element: Node, x: float, y: float) -> Node | None:
    """The piece of the element's own text that is drawn at that point."""
    pieces = (page.nodes[number] for number in element.children)
    return next((n for n in pieces if any(line.box.contains_point(x, y) for line in n.lines)), None)


def search(selectors: Selectors, runs: list[TextRun], query: str) -> tuple[str, list[int]]:
    """How the query was read ("XPath", "CSS" or "text"), and the elements that it finds."""
    query = query.strip()
    if re.match(r"\(*\.?//?[\w*@]", query):
        return "XPath", [node.id for node in selectors.evaluate(query)]
    try:
        if found := selectors.select(query):
            return "CSS", [node.id for node in found]
    except BadInput:
        pass  # then it is text
    words = " ".join(query.casefold().split())
    return "text", list(dict.fromkeys(r.element for r in runs if words in r.string.casefold()))


def _area(node: Node) -> tuple[float, int]:
    return node.box.area if node.box else 0, -node.id
