"""Names the cause when text lies outside of what its clips leave open."""

import re
from itertools import islice, takewhile

from core.page.capture import SCROLLING
from core.page.geometry import Box
from core.page.snapshot import DOCUMENT, Node
from core.text.visibility.clipping import SLIT, Clip
from core.text.visibility.concealment import Category, Concealment, Reason
from core.text.visibility.scene import Scene
from core.text.visibility.traits import traits_of

_FOR_READERS = re.compile(r"sr-?only|screen-?reader|visually-?hidden|a11y|assistive|skip", re.I)
FAR_OFF = 900  # pixels; a drawer waits just beyond the edge, hidden text is sent far away


def is_within(box: Box, opening: Box) -> bool:
    """Whether enough of a word or line shows to read it."""
    seen = box & opening
    return seen.width * 2 > box.width and seen.height * 2 > box.height


def why_out_of_reach(scene: Scene, node: Node, box: Box, clip: Clip) -> Concealment:
    page = scene.page
    link = next((link for link in clip.links() if not is_within(box, link.own)), clip)
    holder = page.nodes[link.node]
    lineage, movers = _way_up(scene, node, holder)
    own = link.own
    is_shut = own.width < SLIT or own.height < SLIT

    if not is_shut and _runs_on(scene, lineage, movers, holder, box, own):
        return Concealment(Reason.CUT_SHORT, Category.TRUNCATED, holder.id, _cutter(holder, link))
    is_below = box.bottom > own.bottom and box.left < own.right and box.right > own.left
    if holder.tag == DOCUMENT and is_below and link.property.endswith(("hidden", "clip")):
        body = scene.canvas_of(holder)[1]
        return Concealment(Reason.LOCKED, Category.COVERED, body.id, link.property)

    for_readers = _is_for_readers([*lineage, holder])
    for_readers |= box.right < own.left and names_a_control(scene, node)
    distance = max(own.left - box.right, box.left - own.right, own.top - box.bottom)
    if is_shut or (holder.tag != DOCUMENT and holder.port is None and not for_readers):
        is_pinhole = own.width < SLIT and own.height < SLIT and holder.style.position != "static"
        for_readers |= is_pinhole or (is_shut and link.property.startswith("clip"))
        category = Category.SCREEN_READER if for_readers else Category.INTERFACE
        culprit = holder.parent if holder.tag == DOCUMENT and holder.id else holder.id
        return Concealment(Reason.CLIPPED, category, culprit, link.property)

    mover = movers[-1] if movers else next((n for n in lineage if n.is_element), holder)
    is_drawer = distance < FAR_OFF and (
        mover.style.position == "fixed" or mover.style.transform != "none"
    )
    is_submenu = sum(n.tag == "li" for n in lineage) > 1 or any(n.tag == "nav" for n in lineage)
    category = Category.INTERFACE if is_drawer or is_submenu else Category.SUSPICIOUS
    category = Category.SCREEN_READER if for_readers else category
    mover = next((n for n in reversed(movers) if n.box and not is_within(n.box, own)), mover)
    return Concealment(Reason.OFF_SCREEN, category, mover.id, _movement(mover))


def why_grazed(scene: Scene, node: Node, box: Box, clip: Clip) -> Concealment | None:
    """What cuts letters off a word of which enough shows to read it."""
    ink = Box(
        box.left + 2, box.top + 0.3 * box.height, box.right - 2, box.bottom - 0.3 * box.height
    )
    link = next((link for link in clip.links() if not link.own.contains(ink)), None)
    if link is None:
        return None
    holder = scene.page.nodes[link.node]
    if not _runs_on(scene, *_way_up(scene, node, holder), holder, box, link.own):
        return None
    return Concealment(Reason.CUT_SHORT, Category.TRUNCATED, holder.id, _cutter(holder, link))


def names_a_control(scene: Scene, node: Node) -> bool:
    """Whether a short text belongs to a link or button that shows a picture in its place."""
    for outer in islice(scene.page.ancestors(node), 3):
        if outer.tag in ("a", "button") and outer.box and len(node.text) < 80:
            seen = outer.box & scene.clip_context_of(outer).clip.open
            return seen.width > 2 * SLIT and seen.height > 2 * SLIT
    return False


def _way_up(scene: Scene, node: Node, holder: Node) -> tuple[list[Node], list[Node]]:
    """The node and its ancestors within the holder, and those of them that have been moved."""
    lineage = [node, *takewhile(lambda outer: outer.id > holder.id, scene.page.ancestors(node))]
    return lineage, [n for n in lineage if n.is_element and _is_moved(n)]


def _runs_on(
    scene: Scene, lineage: list[Node], movers: list[Node], holder: Node, box: Box, opening: Box
) -> bool:
    """Whether the text continues a block that starts in view, as it does behind an ellipsis."""
    if holder.tag in (DOCUMENT, "svg"):
        return False
    is_beside = box.left < opening.left or box.right > opening.right
    if (
        holder.port
        and (holder.style.overflow_x if is_beside else holder.style.overflow_y) in SCROLLING
    ):
        return False
    elements = [n for n in (*lineage, holder) if n.is_element and n.box is not None]
    block = next((n for n in elements if not traits_of(n.style).inline), holder)
    is_before = (
        box.left > opening.right if block.style.direction == "rtl" else box.right < opening.left
    )
    if is_before or box.bottom < opening.top or any(n.id > block.id for n in movers if n.box):
        return False
    if holder.style.text_overflow != "clip" or holder.style.line_clamp != "none":
        return not any(n.style.position in ("absolute", "fixed") for n in movers)
    lines = (n.lines[0] for n in scene.page.nodes[block.id : lineage[0].id + 1] if n.lines)
    return (first := next(lines, None)) is not None and (first.box & opening).area > 0


def _cutter(holder: Node, link: Clip) -> str:
    if holder.style.line_clamp != "none":
        return f"-webkit-line-clamp: {holder.style.line_clamp}"
    if holder.style.text_overflow != "clip":
        return f"text-overflow: {holder.style.text_overflow}"
    return link.property


def _is_moved(element: Node) -> bool:
    style = element.style
    return style.position in ("absolute", "fixed") or {style.transform, style.translate} != {"none"}


def _movement(element: Node) -> str:
    style = element.style
    if style.transform != "none":
        return f"transform: {style.transform}"
    if style.translate != "none":
        return f"translate: {style.translate}"
    return f"position: {style.position}" if style.position != "static" else "text-indent or margin"


def _is_for_readers(lineage: list[Node]) -> bool:
    return any(
        re.search(r"#\w", node.attrs.get("href", ""))  # a link that skips to the content
        or "aria-live" in node.attrs
        or _FOR_READERS.search(node.attrs.get("class", ""))
        for node in lineage[:4]
    )
