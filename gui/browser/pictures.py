"""Pictures of the page, and how much of a text reaches them: the difference that it makes."""

import base64
from collections.abc import Iterator

from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from core.errors import PageError
from core.page.geometry import Box, around
from gui.browser.connection import Connection, Overdue

BAND_GAP = 1500  # pixels without a box after which a new picture is cheaper than a longer one
BAND_HEIGHT = 6000
MAX_BANDS = 8
MAX_SIDE = 16000  # Chromium cannot draw a larger picture


class Undrawn(PageError):
    pass


def take(connection: Connection, area: Box, deadline: float) -> bytes:
    """A PNG with one pixel for each CSS pixel, times the screen's density."""
    view = connection.call("Page.getLayoutMetrics", deadline)["cssVisualViewport"]
    zoom = view.get("zoom", 1)
    screen = Box(0, 0, view["clientWidth"], view["clientHeight"]).moved(
        view["pageX"], view["pageY"]
    )
    area &= Box(0, 0, MAX_SIDE, MAX_SIDE).moved(area.left, area.top)
    clip = {name: side * zoom for name, side in area.as_json().items()} | {"scale": 1 / zoom}
    try:
        shot = connection.call(
            "Page.captureScreenshot",
            deadline,
            clip=clip,
            captureBeyondViewport=not screen.holds(area),
            optimizeForSpeed=True,
        )
    except Overdue:
        raise Undrawn("The page could not be drawn in time.") from None
    return base64.b64decode(shot["data"])


def bands(boxes: list[Box]) -> Iterator[tuple[Box, list[int]]]:
    """Areas to picture, each with the indexes of the boxes in it."""
    groups: list[list[int]] = []
    for index in sorted(range(len(boxes)), key=lambda index: boxes[index].top):
        top = boxes[index].top
        if (
            not groups
            or top - boxes[groups[-1][-1]].bottom > BAND_GAP
            or top - boxes[groups[-1][0]].top > BAND_HEIGHT
        ):
            groups.append([])
        groups[-1].append(index)
    for group in groups[:MAX_BANDS]:
        area = around(boxes[index] for index in group)
        if area and area.width < BAND_HEIGHT and area.height < 2 * BAND_HEIGHT:
            yield (
                Box(int(area.left), int(area.top), int(area.right) + 1, int(area.bottom) + 1),
                group,
            )


def differences(with_text: bytes, without: bytes, area: Box, boxes: list[Box]) -> list[int]:
    """For each box, the largest change of any colour channel between two pictures of an area."""
    image = QImage.fromData(with_text).convertToFormat(QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Difference)
        painter.drawImage(0, 0, QImage.fromData(without))
    scale = image.width() / area.width
    largest = []
    for box in (box.moved(-area.left, -area.top) for box in boxes):
        sides = (round(side * scale) for side in (box.left, box.top, box.width, box.height))
        part = image.copy(QRect(*sides) & image.rect()).convertToFormat(
            QImage.Format.Format_RGBX8888
        )
        channels = bytearray(part.constBits())
        del channels[3::4]
        largest.append(max(set(channels), default=0))
    return largest
