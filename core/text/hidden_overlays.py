"""Where to mark what is hidden, without burying the page in overlays."""

from collections import defaultdict

from core.page.overlays import Overlay, OverlayStyle
from core.page.snapshot import Node
from core.text.page_text import PageText
from core.text.runs import TextRun
from core.text.visibility.concealment import Category, Concealment, Reason

COLOURS = {
    Category.SUSPICIOUS: "#d55e00",
    Category.COVERED: "#aa4499",
    Category.TRUNCATED: "#b08900",
    Category.SCREEN_READER: "#2a9d8f",
    Category.INTERFACE: "#7b8494",
}
_IN_PLACE = (Reason.SAME_COLOUR, Reason.TRANSPARENT, Reason.COVERED, Reason.MASKED, Reason.BLURRED)
_CELL = 48  # pixels; at most one dot goes into each square of this size


def hidden_overlays(page_text: PageText, runs: list[TextRun]) -> list[Overlay]:
    """An outline where concealed text lies; a dot where the thing has no place on the page."""
    overlays: list[Overlay] = []
    dots: defaultdict[tuple[int, int], list[tuple[Category, Node]]] = defaultdict(list)
    labelled: set[Reason] = set()
    for run in runs:
        why = run.hidden
        if why is None or why.reason in (Reason.BEHIND_DIALOG, Reason.LOCKED):
            continue  # the dialog is plain to see, and the page behind it would be all overlays
        if _has_place(run, why):
            label = why.reason.value if why.reason not in labelled else ""
            labelled.add(why.reason)
            overlays.append(
                Overlay((run.nodes[0],), COLOURS[why.category], OverlayStyle.DASHED, label, run.box)
            )
        elif box := (anchor := anchor_of(page_text, page_text.page.nodes[run.element])).box:
            dots[int(box.right // _CELL), int(box.top // _CELL)].append((why.category, anchor))
    for found in dots.values():
        category, anchor = min(found, key=lambda pair: list(Category).index(pair[0]))
        label = f"{len(found)} hidden" if category is Category.SUSPICIOUS else ""
        overlays.append(Overlay((anchor.id,), COLOURS[category], OverlayStyle.DOT, label))
    return overlays


def anchor_of(page_text: PageText, node: Node) -> Node:
    """The node itself if it is on show, or else its nearest ancestor that is."""
    for candidate in (node, *page_text.page.ancestors(node)):
        box = candidate.box
        if (
            box
            and box.width > 3
            and box.height > 3
            and not page_text.visibility.why_hidden(candidate)
        ):
            return candidate
    return page_text.page.nodes[0]


def _has_place(run: TextRun, why: Concealment) -> bool:
    return why.reason in _IN_PLACE and run.box is not None and run.box.area > 0
