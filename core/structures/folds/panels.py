"""Folded content, cut out of its page so that it reads the same whether it was open or closed."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from core.page.geometry import Box
from core.page.snapshot import TEXT, Node, Snapshot
from core.page.style import UNRENDERED
from core.semantics.disclosures import is_cell, is_popup, written_in
from core.semantics.index import per_page
from core.semantics.lexicon import fold
from core.structures.pager.lexicon import LOADING
from core.text.hidden_slides import declares_hidden
from core.text.page_text import PageText
from core.text.visibility.pieces import NOT_TEXT, strip_undrawn

# Nodes without boxes, in document order. Ids and parents count within the panel, where -1 is the
# parent of the outermost ones. A handle is the id of the node on its page.
Panel = list[Node]

_SPACES = re.compile(r"\s+")
_NOWHERE = Box(0, 0, 0, 0)  # a grid has only the rows and cells that have a box
_MOST_NODES = 5000


def cut_out(page_text: PageText, roots: Sequence[Node]) -> Panel:
    """What the nodes show when they are open: no menus, tooltips, decoys or unspoken labels."""
    page, panel = page_text.page, Panel()
    texts = [text.id for root in roots for text in written_in(page, root)]
    is_open = any(page_text.content[number].strip() for number in texts)
    for root in roots:
        places, number = {root.parent: -1}, root.id
        while number < root.end and len(panel) < _MOST_NODES:
            node = page.nodes[number]
            holds_all = bool(texts) and node.contains(texts[0]) and node.contains(texts[-1])
            if _is_left_out(page_text, node, is_open, node is root or holds_all):
                number = node.end
                continue
            places[number], number = len(panel), number + 1
            is_frame = holds_all and (node.tag == "tr" or is_cell(node)) and node.id < root.id + 4
            copy = _copy(node, len(panel), places[node.parent], "div" if is_frame else node.tag)
            if (
                is_open
                and node.tag == TEXT
                and page_text.content[node.id].split() != node.text.split()
            ):
                copy.text = page_text.content[node.id]
            panel.append(copy)
    return panel


def cut_out_labelled(page_text: PageText, header: Node, cell: Node) -> Panel:
    """A table's cell as a term and its definition."""
    label = " ".join(page_text.text(header, hidden=True).split()).rstrip(":")
    term = _copy(header, 0, -1, "dt")
    term.attrs = {}
    words = replace(_copy(header, 1, 0, TEXT), attrs={}, text=f"{label}:")
    value = cut_out(page_text, [cell])
    value[0].tag, value[0].attrs = "dd", {}
    return join([[term, words], value])


def join(panels: Iterable[Panel]) -> Panel:
    joined = Panel()
    for panel in panels:
        start = len(joined)
        joined += [
            replace(node, id=node.id + start, parent=node.parent + start * (node.parent >= 0))
            for node in panel
        ]
    return joined


def text_of(panel: Panel) -> str:
    return " ".join(" ".join(node.text for node in panel).split())


def is_blank(panel: Panel) -> bool:
    """Whether it says nothing, or only that it is loading."""
    text = text_of(panel)
    return not text or (len(text) < 30 and LOADING.match(fold(text)) is not None)


def assemble(page: Snapshot, panels: Sequence[Panel]) -> tuple[PageText, list[int]]:
    """A page of nothing but the panels, and the element around each."""
    document = replace(page.nodes[0], children=[])
    nodes, roots = [document, Node(1, 0, "div", {}, 0, -1, UNRENDERED, [])], []
    # A closed panel has no styles, and the open ones must look like it.
    is_styled = all(panel[0].style != UNRENDERED for panel in panels)
    for panel in panels:
        roots.append(root := len(nodes))
        nodes.append(Node(root, 1, "div", {}, panel[0].frame, -1, UNRENDERED, []))
        for node in panel:
            style = node.style if is_styled else UNRENDERED
            place = {"id": root + 1 + node.id, "parent": root + 1 + node.parent}
            box = _NOWHERE if node.tag in ("tr", "td", "th") else None
            nodes.append(replace(node, **place, style=style, box=box, children=[]))
    for node in nodes[1:]:
        nodes[node.parent].children.append(node.id)
    for node in reversed(nodes):
        node.end = nodes[node.children[-1]].end if node.children else node.id + 1
    page_text = PageText(Snapshot(nodes, page.frames, page.width, page.height))
    page_text.content = [_SPACES.sub(" ", strip_undrawn(node.text)) for node in nodes]
    page_text.present = [node.tag != TEXT or bool(node.text.strip()) for node in nodes]
    return page_text, roots


def _copy(node: Node, number: int, parent: int, tag: str) -> Node:
    attrs = node.attrs if parent >= 0 or node.tag in ("a", "img") else {}  # which tell its state
    copy = Node(number, parent, tag, attrs, node.frame, node.id, node.style, [])
    copy.text, copy.image, copy.checked = node.text, node.image, node.checked
    return copy


def _is_left_out(page_text: PageText, node: Node, is_open: bool, is_wrapper: bool) -> bool:
    if node.tag in NOT_TEXT or node.tag[0] == ":":
        return True
    if is_wrapper or node.tag in (TEXT, "option", "optgroup", "br"):
        return False
    if is_open:
        return not page_text.present[node.id]
    attrs, parent = node.attrs, page_text.page.nodes[node.parent]
    return (
        (node.box is None and node.style.display == "none" and parent.box is not None)
        or declares_hidden(node)
        or is_popup(node)
        or not _hiding_classes(page_text).isdisjoint(attrs.get("class", "").split())
    )


@per_page
def _hiding_classes(page_text: PageText) -> set[str]:
    """Those that only ever stand on elements whose text is hidden, though their parents are not."""
    page, present, content = page_text.page, page_text.present, page_text.content
    hiding, showing = set[str](), set[str]()
    for node in page.nodes:
        if (names := node.attrs.get("class")) and present[node.parent]:
            if present[node.id] and (node.end - node.id != 2 or content[node.id + 1].strip()):
                showing.update(names.split())
            elif node.end - node.id == 2:
                hiding.update(names.split())
    return hiding - showing
