"""Lines that end in an ellipsis, after which Chromium reports no further line of the same text."""

from collections.abc import Iterator

from core.page.geometry import Box
from core.page.snapshot import Node, Snapshot, TextBox
from core.page.style import pixels
from core.text.visibility.clipping import FAR, ClipContext
from core.text.visibility.traits import traits_of


def find_unreported(node: Node, text: str, last: TextBox) -> Iterator[TextBox]:
    """The lines after the last one that is reported, as near as the text's own box tells."""
    rest, box = text[last.stop :], node.box
    if box is None or box.bottom < last.box.bottom + 2 or not rest.strip():
        return
    if node.style.white_space_collapse == "collapse" or not rest.startswith("\n"):
        yield TextBox(Box(box.left, last.box.bottom, box.right, box.bottom), last.stop, len(text))
        return
    lines = rest[1:].rstrip("\n").split("\n")
    start, pitch = last.stop + 1, (box.bottom - last.box.bottom) / len(lines)
    advance = last.box.width / max(last.stop - last.start, 1)
    for index, line in enumerate(lines, 1):
        place = Box(box.left, last.box.top, box.left + advance * len(line), last.box.bottom)
        yield TextBox(place.moved(0, index * pitch), start, start + len(line))
        start += len(line) + 1


def before_ellipsis(page: Snapshot, node: Node, line: Box, place: ClipContext) -> ClipContext:
    """The place of a line that may be too long, less the room that its ellipsis takes."""
    block = next(outer for outer in page.ancestors(node) if not _is_plain_inline(outer))
    style = block.style
    clamp = next(
        (n for n in (block, page.nodes[block.parent]) if n.style.line_clamp != "none"), None
    )
    if block.box is None or not (
        clamp or (style.text_overflow != "clip" and traits_of(style).overflow)
    ):
        return place
    inset, room = (
        pixels(style.padding_left) + pixels(style.border_left_width),
        pixels(style.font_size),
    )
    left, right = block.box.left + inset, block.box.right - inset
    if not clamp and left - 1 <= line.left and line.right <= right + 1:
        return place
    sides = (left + room, FAR) if style.direction == "rtl" else (-FAR, right - room)
    return place.within(Box(sides[0], -FAR, sides[1], FAR), (clamp or block).id, "an ellipsis")


def _is_plain_inline(node: Node) -> bool:
    return node.style.display in ("inline", "contents")
