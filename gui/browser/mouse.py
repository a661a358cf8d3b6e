"""Clicking as a person does, with real input events, in whichever frame the control is."""

from contextlib import suppress

from gui.browser.connection import Connection
from gui.browser.devtools import Json, ProtocolError
from gui.browser.worlds import Worlds


def click(connection: Connection, worlds: Worlds, handle: int, deadline: float) -> None:
    """With the mouse where that hits nothing else; by script under a dialog or a banner."""
    contexts = worlds.contexts(deadline)
    context, node = worlds.find(handle, contexts, deadline)
    for block in ("nearest", "center"):
        point = worlds.call_with(context, "aim", deadline, [node], block)
        if point and point.pop("framed"):
            point = _aim_from_the_top(connection, worlds, context, node, deadline)
        if point:
            break
    else:
        worlds.call_with(context, "click", deadline, [node])
        return
    try:
        worlds.tell_everywhere("guard")
        worlds.call_with(context, "guard", deadline, [node])
        _press(connection, point, deadline)
    finally:
        worlds.tell_everywhere("unguard")
    with suppress(ProtocolError):  # it may have gone already
        worlds.call_with(context, "clickIfMissed", deadline, [node])


def _aim_from_the_top(
    connection: Connection, worlds: Worlds, context: int, node: str, deadline: float
) -> Json | None:
    """A framed node's middle in the viewport, unless something of an outer page lies over it."""
    with suppress(ProtocolError, IndexError):
        for _ in range(2):  # a frame that was out of sight takes no input until it has been drawn
            worlds.call_everywhere("nextFrame", deadline)
        quad = connection.call("DOM.getContentQuads", deadline, objectId=node)["quads"][0]
        x, y = sum(quad[::2]) / 4, sum(quad[1::2]) / 4
        view = connection.call("Page.getLayoutMetrics", deadline)["cssVisualViewport"]
        place = {"x": round(x + view["pageX"]), "y": round(y + view["pageY"])}
        found = connection.call("DOM.getNodeForLocation", deadline, **place)
        hit = worlds.resolve(found["backendNodeId"], context, deadline)
        if worlds.call_with(context, "holds", deadline, [node, hit]):
            return {"x": x, "y": y}
    return None


def _press(connection: Connection, point: Json, deadline: float) -> None:
    button = {"button": "left", "clickCount": 1, **point}
    replies = [
        connection.send("Input.dispatchMouseEvent", type=kind, **details)
        for kind, details in (
            ("mouseMoved", point),
            ("mousePressed", button),
            ("mouseReleased", button),
        )
    ]
    for reply in replies:
        connection.wait(reply, deadline)
    # Left where it is, the pointer would bring out what rows show only on hovering.
    connection.send("Input.dispatchMouseEvent", type="mouseMoved", x=-1, y=-1)
