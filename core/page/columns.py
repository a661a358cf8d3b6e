"""Puts the lines of a paragraph that flows through CSS columns where they are drawn.

Chromium reports all of them as if they were in the paragraph's first column.
"""

from core.page.geometry import Box, around
from core.page.snapshot import Node, TextBox
from core.page.style import pixels


def spread_over_columns(nodes: list[Node], container: Node, pitch: float) -> None:
    """`pitch` leads from one column to the next."""
    paragraphs: dict[int, list[Node]] = {}
    for node in nodes[container.id : container.end]:
        if node.lines:
            block = nodes[node.parent]
            while block.style.display in ("inline", "contents"):
                block = nodes[block.parent]
            paragraphs.setdefault(block.id, []).append(node)
    if box := container.box:
        for texts in paragraphs.values():
            _spread(texts, box.top + pixels(container.style.padding_top), pitch)


def _spread(texts: list[Node], top: float, pitch: float) -> None:
    column, row = 0, list[Box]()
    rise = min(0, top - texts[0].lines[0].box.top)  # later columns start at the top
    for node in texts:
        lines = []
        for line in node.lines:
            box = line.box
            if row and _starts_column(box, row):
                column, row = column + 1, []
            elif row and box.top > row[0].top + row[0].height / 2:
                row = []
            row.append(box)
            lines.append(
                TextBox(box.moved(column * pitch, rise * bool(column)), line.start, line.stop)
            )
        if column:
            node.lines, node.box = tuple(lines), around(line.box for line in lines)


def _starts_column(box: Box, row: list[Box]) -> bool:
    """It is above the line before it or, in columns of one line, on top of it."""
    is_above = box.bottom < row[0].top + min(box.height, row[0].height) / 4
    return is_above or any(box.top == one.top and (box & one).width > 2 for one in row)
