"""Marks to draw over a page, and where they go so that they scroll with what they mark."""

from enum import StrEnum
from itertools import islice

from msgspec import Struct

from core.page.geometry import Box, around
from core.page.snapshot import DOCUMENT, Node, Snapshot


class OverlayStyle(StrEnum):
    BRIGHT = "bright"  # the chosen list, the selection
    FAINT = "faint"  # a template's records
    FILL = "fill"  # a field or a match, like a highlighter pen
    DASHED = "dashed"  # something left out or hidden
    DOT = "dot"  # at the corner of the place where something without a box would be


class Overlay(Struct, frozen=True, gc=False):
    """One box around all of its nodes."""

    nodes: tuple[int, ...]
    colour: str
    look: OverlayStyle = OverlayStyle.BRIGHT
    label: str = ""
    box: Box | None = None  # in place of the nodes' own


class OverlayShape(Struct, frozen=True, array_like=True, gc=False):
    box: Box  # from the corner of its carrier's content
    colour: str
    look: OverlayStyle
    label: str


class AnchoredShapes(Struct, frozen=True):
    """Shapes that move with one live node: a document, a scrolling box or a fixed element."""

    handle: int
    scrolls: bool
    shapes: list[OverlayShape]


def anchor_overlays(page: Snapshot, marks: list[Overlay]) -> list[AnchoredShapes]:
    nodes = page.nodes
    groups: dict[tuple[int, bool], AnchoredShapes] = {}
    for mark in marks:
        box = mark.box or around(extent_of(page, nodes[number]) for number in mark.nodes)
        if box is None:
            continue
        if mark.look is OverlayStyle.FILL:
            box = _uncut_part(page, nodes[mark.nodes[0]], box)
        carrier, scrolls = _carrier(page, nodes[mark.nodes[0]])
        corner, port = carrier.box or box, carrier.port
        box = box.moved(-corner.left, -corner.top)
        if port and scrolls:
            box = box.moved(port.scroll_x, port.scroll_y)
        if (key := (carrier.id, scrolls)) not in groups:
            groups[key] = AnchoredShapes(carrier.handle, scrolls, [])
        groups[key].shapes.append(OverlayShape(box, mark.colour, mark.look, mark.label))
    return list(groups.values())


def extent_of(page: Snapshot, node: Node) -> Box | None:
    """A node's box or, if its content has floated out of it or it has none, its content's."""
    if node.box and node.box.area:
        return node.box
    return around(inner.box for inner in page.subtree(node) if inner.box and inner.box.area)


def _uncut_part(page: Snapshot, node: Node, box: Box) -> Box:
    """Text behind an ellipsis has a box that runs on over its neighbours."""
    for outer in islice(page.ancestors(node), 3):
        if outer.box and outer.style.overflow_x in ("hidden", "clip") and (box & outer.box).area:
            return box & outer.box
    return box


def _carrier(page: Snapshot, node: Node) -> tuple[Node, bool]:
    is_saved = not node.handle  # a saved snapshot is shown as one picture
    while node.parent >= 0 and not is_saved:
        if node.is_element and node.style.position in ("fixed", "sticky"):
            return node, False
        node = page.nodes[node.parent]
        if node.tag == DOCUMENT or (node.port and node.tag not in ("html", "body")):
            return node, True
    return page.nodes[0], True
