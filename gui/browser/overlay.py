"""Sends overlays to the frames that they belong in."""

from collections import defaultdict
from contextlib import suppress

from msgspec import to_builtins
from PySide6.QtCore import QPointF

from core.page.geometry import Box
from core.page.overlays import AnchoredShapes
from gui.browser.devtools import ProtocolError
from gui.browser.tab import WebTab

MAX_ANCHORS = 150  # each costs a round trip, and a little at every scroll


def draw(tab: WebTab, layer: str, groups: list[AnchoredShapes]) -> None:
    """Replace the overlays of one layer. It blocks, so call it off Qt's thread."""
    with tab.step() as deadline:
        contexts = tab.worlds.contexts(deadline)
        by_frame: defaultdict[int, list[tuple[str, AnchoredShapes]]] = defaultdict(list)
        for group in sorted(groups, key=lambda group: -len(group.shapes))[:MAX_ANCHORS]:
            with suppress(ProtocolError):
                context, node = tab.worlds.find(
                    group.handle or _document(tab, deadline), contexts, deadline
                )
                by_frame[context].append((node, group))
        for context in contexts:
            nodes = [node for node, _ in by_frame[context]]
            contents = to_builtins(
                [(group.scrolls, group.shapes) for _, group in by_frame[context]]
            )
            with suppress(ProtocolError):
                tab.worlds.call_with(context, "draw", deadline, nodes, layer, contents)


def node_under(tab: WebTab, x: float, y: float) -> tuple[int, float, float]:
    """The handle of the node at a point of the viewport, and that point in page coordinates."""
    with tab.step() as deadline:
        viewport = tab.connection.call("Page.getLayoutMetrics", deadline)["cssVisualViewport"]
        x, y = x + viewport["pageX"], y + viewport["pageY"]
        found = tab.connection.call(
            "DOM.getNodeForLocation",
            deadline,
            x=round(x),
            y=round(y),
            ignorePointerEventsNone=False,
        )
    return found["backendNodeId"], x, y


def scroll_to(tab: WebTab, handle: int, box: Box | None) -> QPointF | None:
    """Gives where the node then starts in the viewport."""
    with tab.step() as deadline:
        if handle:
            tab.worlds.call_on(handle, "show", deadline)
            found = tab.connection.call("DOM.getContentQuads", deadline, backendNodeId=handle)
            return next((QPointF(*quad[:2]) for quad in found["quads"]), None)
        if box:  # of a saved snapshot
            script = f"scrollTo(0, {box.top} - innerHeight / 3), scrollY"
            reply = tab.connection.call("Runtime.evaluate", deadline, expression=script)
            return QPointF(box.left, box.top - reply["result"]["value"])
    return None


def is_out_of_sight(tab: WebTab, layer: str, band: tuple[float, float]) -> bool:
    """Whether the layer has overlays, and none between those two heights of the viewport."""
    answers = tab.everywhere("isInSight", layer, *band)
    return False in answers and True not in answers


def _document(tab: WebTab, deadline: float) -> int:
    """Overlays of a saved snapshot name no live node: they go on the picture that stands for it."""
    handle: int = tab.connection.call("DOM.getDocument", deadline, depth=0)["root"]["backendNodeId"]
    return handle
