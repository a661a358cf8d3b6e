"""Pictures of the page, and how much of a text reaches them: the difference that it makes."""

import base64
import math
from collections.abc import Iterator

from PySide6.QtCore import QBuffer, QRect
from PySide6.QtGui import QImage, QPainter

from core.errors import PageError
from core.page.geometry import Box, around
from core.page.tab import PixelProbe
from core.text.visibility.colour import LEGIBLE
from gui.browser.connection import Connection, Overdue

BAND_GAP = 1500  # pixels without a box after which a new picture is cheaper than a longer one
BAND_HEIGHT = 6000
MAX_BANDS = 8
STARK = 80  # levels of 255; a gradient does not change so much within a line of text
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
            captureBeyondViewport=not screen.contains(area),
            optimizeForSpeed=True,
        )
    except Overdue:
        raise Undrawn("The page could not be drawn in time.") from None
    return base64.b64decode(shot["data"])


def bands(probes: list[PixelProbe]) -> Iterator[tuple[Box, dict[int, PixelProbe]]]:
    """Areas to picture, each with the probes in it, by their index."""
    groups: list[dict[int, PixelProbe]] = []
    start = end = -math.inf
    for index, probe in sorted(enumerate(probes), key=lambda pair: pair[1].box.top):
        if probe.box.top - end > BAND_GAP or probe.box.top - start > BAND_HEIGHT:
            groups.append({})
            start = probe.box.top
        groups[-1][index], end = probe, probe.box.bottom
    for group in groups[:MAX_BANDS]:
        area = around(probe.box for probe in group.values())
        if area and area.width < BAND_HEIGHT and area.height < 2 * BAND_HEIGHT:
            yield (
                Box(int(area.left), int(area.top), int(area.right) + 1, int(area.bottom) + 1),
                group,
            )


class Band:
    """The picture of one area, with its text."""

    def __init__(self, area: Box, probes: dict[int, PixelProbe], picture: bytes) -> None:
        self.area, self.probes = area, probes
        self._image = QImage.fromData(picture).convertToFormat(QImage.Format.Format_RGB32)

    def evident(self) -> dict[int, int]:
        """Where one picture tells: in a flat spot, or in a stark one that nothing covers."""
        inks = {}
        for index, probe in self.probes.items():
            spread = max(
                max(levels) - min(levels) for levels in self._levels(self._image, probe.box)
            )
            if spread < LEGIBLE or (spread > STARK and not probe.covered):
                inks[index] = spread
        return inks

    def differences(self, without_text: bytes) -> dict[int, int]:
        """The largest change that each text makes to any colour channel."""
        image = self._image.copy()
        with QPainter(image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Difference)
            painter.drawImage(0, 0, QImage.fromData(without_text))
        return {
            index: max(map(max, self._levels(image, probe.box)))
            for index, probe in self.probes.items()
        }

    def crops(self) -> dict[int, bytes]:
        """A PNG of each probe's box."""
        crops = {}
        for index, probe in self.probes.items():
            buffer = QBuffer()
            self._cut(self._image, probe.box).save(buffer, "PNG")  # type: ignore[call-overload]
            crops[index] = bytes(buffer.data().data())
        return crops

    def _levels(self, image: QImage, box: Box) -> list[set[int]]:
        """The values of red, of green and of blue that occur in a box of the page."""
        part = self._cut(image, box)
        part.convertTo(QImage.Format.Format_RGBX8888)
        pixels = bytes(part.constBits())
        return [set(pixels[channel::4]) for channel in range(3)]

    def _cut(self, image: QImage, box: Box) -> QImage:
        box, scale = box.moved(-self.area.left, -self.area.top), image.width() / self.area.width
        left, top, width, height = (
            round(side * scale) for side in (box.left, box.top, box.width, box.height)
        )
        return image.copy(QRect(left, top, width or 1, height or 1) & image.rect())
