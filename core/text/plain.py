"""Visible text as a plain document that keeps paragraphs, list items and table rows apart."""

from core.page.snapshot import Node, Snapshot
from core.page.style import pixels
from core.text.page_text import is_block
from core.text.runs import TextRun

_PARAGRAPHS = frozenset(("p", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "blockquote"))


def plain_text(page: Snapshot, runs: list[TextRun]) -> str:
    parts: list[str] = []
    previous: TextRun | None = None
    marked: set[int] = set()
    for run in runs:
        if run.hidden is None:
            joint = _joint(page, previous, run) if previous else ""
            is_code = page.nodes[run.nodes[0]].style.white_space_collapse != "collapse"
            indent = run.indent * (is_code or joint[:1] in ("", "\n"))
            parts += [joint, _marker(page, run, marked), indent, run.text]
            previous = run
    return "".join([*parts, "\n"]) if parts else ""


def _joint(page: Snapshot, before: TextRun, after: TextRun) -> str:
    one, other = _block(page, before), _block(page, after)
    cell, next_cell = _cell(page, one), _cell(page, other)
    if cell and next_cell and cell is not next_cell and cell.parent == next_cell.parent:
        between = page.elements_in(page.nodes[cell.parent])
        return "\t" * max(1, sum(cell.id < n.id <= next_cell.id and bool(n.box) for n in between))
    if before.box and after.box:
        overlap = min(before.box.bottom, after.box.bottom) - max(before.box.top, after.box.top)
        if overlap > 0.5 * max(before.box.height, after.box.height):
            return " " if one is other else "\t"
        is_code = one.style.white_space_collapse == other.style.white_space_collapse == "preserve"
        if is_code and -overlap > pixels(other.style.font_size):  # a blank line
            return "\n\n"
    is_together = one is other or (cell is not None and cell is next_cell)
    return "\n\n" if {one.tag, other.tag} & _PARAGRAPHS and not is_together else "\n"


def _block(page: Snapshot, run: TextRun) -> Node:
    element = page.nodes[run.element]
    return next((n for n in (element, *page.ancestors(element)) if is_block(n)), element)


def _cell(page: Snapshot, node: Node) -> Node | None:
    """The table cell that a block is in, or nearly."""
    for _ in range(3):
        if node.style.display == "table-cell":
            return node
        node = page.nodes[max(node.parent, 0)]
    return None


def _marker(page: Snapshot, run: TextRun, marked: set[int]) -> str:
    """The bullet or number of a list item, before its first string only."""
    node = page.nodes[run.element]
    for _ in range(4):
        if node.style.display == "list-item":
            first = page.nodes[node.children[0]]
            if node.id in marked or first.tag != "::marker" or not first.text.strip():
                break
            marked.add(node.id)
            return f"{first.text.strip()} "
        node = page.nodes[max(node.parent, 0)]
    return ""
