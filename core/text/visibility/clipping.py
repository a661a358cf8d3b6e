"""Where content can be seen, given the boxes that clip it and those that scroll it."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from core.page.capture import SCROLLING
from core.page.geometry import Box
from core.page.snapshot import Node, Scrollport
from core.page.style import Style, pixels

FAR = 1e9
EVERYWHERE = Box(-FAR, -FAR, FAR, FAR)
_NEAR_TOP = 10.0
SLIT = 4.0  # nothing can be read through an opening narrower than this


class Clip(Struct, frozen=True, gc=False):
    """One link in the chain of everything that limits where a node can be seen."""

    open: Box  # what this link and all outer ones leave
    own: Box = EVERYWHERE
    node: int = 0
    property: str = ""
    outer: Clip | None = None

    def within(self, own: Box, node: int, property: str) -> Clip:
        return Clip(self.open & own, own, node, property, self)

    def links(self) -> Iterator[Clip]:
        link: Clip | None = self
        while link is not None:
            yield link
            link = link.outer


class Space(Struct, eq=False, gc=False):
    """Things that move together when the user scrolls."""

    node: int
    outer: Space | None = None
    opening: Box = EVERYWHERE  # in the outer space
    travel: Box = Box(0, 0, 0, 0)  # how far scrolling moves its content, in each direction
    is_resting: bool = False  # of a sticky box: it has yet to move, and then only hides more


class ClipContext(Struct, frozen=True, gc=False):
    clip: Clip
    space: Space
    pinned: bool = False  # fixed to its viewport

    def within(self, own: Box, node: int, property: str) -> ClipContext:
        return ClipContext(self.clip.within(own, node, property), self.space, self.pinned)


def overflow_box(box: Box, style: Style) -> Box:
    margin = pixels(style.overflow_clip_margin.split()[-1]) if style.overflow_x == "clip" else 0
    across, down = pixels(style.border_left_width) - margin, pixels(style.border_top_width) - margin
    if 2 * across > box.width or 2 * down > box.height:  # the borders are uneven
        return box
    return Box(box.left + across, box.top + down, box.right - across, box.bottom - down)


def inside_overflow(
    place: ClipContext, node: Node, opening: Box, x: str, y: str, flow: Style
) -> ClipContext:
    """The place of a box's content, given its `overflow-x` and `overflow-y`."""
    seen = opening & place.clip.open
    port = node.port
    can_scroll = port is not None and seen.width >= SLIT and seen.height >= SLIT
    scrolls_x, scrolls_y = (can_scroll and value in SCROLLING for value in (x, y))
    left, right = (-FAR, FAR) if x == "visible" else (opening.left, opening.right)
    top, bottom = (-FAR, FAR) if y == "visible" else (opening.top, opening.bottom)
    property = f"overflow: {y}" if x == y else f"overflow: {x} {y}"
    if port is None or not (scrolls_x or scrolls_y):
        return place.within(Box(left, top, right, bottom), node.id, property)

    travel = _travel(port, flow)
    if not scrolls_x:
        travel = Box(0, travel.top, 0, travel.bottom)
    if not scrolls_y:
        travel = Box(travel.left, 0, travel.right, 0)
    # Scrolling brings content to the part of the opening that shows, whatever clips the rest.
    reach = reach_of(seen, travel)
    space = Space(node.id, place.space, seen, travel)
    return ClipContext(Clip(reach, reach, node.id, property), space, place.pinned)


def is_resting(bar: Box, space: Space) -> bool:
    """Whether a sticky box is at the top of an unscrolled space, or in one that cannot scroll."""
    travel = space.travel
    is_at_top = travel.bottom == 0 and abs(bar.top - space.opening.top) < _NEAR_TOP
    return travel.width == 0 and (travel.height == 0 or is_at_top)


def reach_of(box: Box, travel: Box) -> Box:
    """All the content that scrolling can bring into a box."""
    left, right = box.left - travel.right, box.right - travel.left
    return Box(left, box.top - travel.bottom, right, box.bottom - travel.top)


def sweep_area(box: Box, space: Space) -> Box:
    """Everywhere in the outer space that scrolling can show a box of this one."""
    travel = space.travel
    return space.opening & Box(
        box.left + travel.left,
        box.top + travel.top,
        box.right + travel.right,
        box.bottom + travel.bottom,
    )


def _travel(port: Scrollport, flow: Style) -> Box:
    """Scrolling starts from the corner where the writing, or a reversed flex flow, starts."""
    reverse = flow.flex_direction if "flex" in flow.display else ""
    if flow.writing_mode == "horizontal-tb":
        from_right = (flow.direction == "rtl") != (reverse == "row-reverse")
    else:
        from_right = flow.writing_mode.endswith("rl")
    spare_x = max(port.content_width - port.box.width, abs(port.scroll_x))
    spare_y = max(port.content_height - port.box.height, abs(port.scroll_y))
    right = port.scroll_x + (spare_x if from_right else 0)
    down = port.scroll_y + (spare_y if reverse == "column-reverse" else 0)
    return Box(right - spare_x, down - spare_y, right, down)
