"""The frame around the page. It lays the page out at a set size, and scales that to fit."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from core.recipes.recipe import Viewport
from gui.browser.view import PageView

ZOOMS = (0.5, 0.67, 0.8, 1.0, 1.25, 1.5, 2.0, 3.0)
SCALES = (0.25, 5.0)  # all that Chromium allows
LEAST_FIT = 0.6  # smaller text cannot be read, so a narrower frame scrolls
_STEP = 8  # pixels of width, so that the usual size scales to a whole height too


class PageViewport(QScrollArea):
    """Neither panels nor zoom change the page's size in CSS pixels, and so its layout.

    Where the frame is lower than that, it pans over the page before the page itself scrolls.
    """

    def __init__(self) -> None:
        super().__init__()
        self._deck = QWidget()
        self._front: PageView | None = None
        self._size = Viewport()
        self._is_whole = False
        self.zoom = 1.0  # of the scale at which the page just fits
        self.setWidget(self._deck)
        self.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def add(self, view: PageView) -> None:
        view.setParent(self._deck)
        view.pan = self._pan
        view.zoomed.connect(self.step_zoom)
        view.urlChanged.connect(self._fit)
        self._fit()
        view.show()

    def show_view(self, view: PageView | None) -> None:
        """The others are moved aside. A hidden one would stop drawing, and stall its job."""
        self._front = view
        self._fit()

    def set_size(self, size: Viewport) -> None:
        self._size = size
        self._fit()

    def step_zoom(self, steps: int) -> None:
        """Zoom in or out by so many steps; with none, fit the page again."""
        index = ZOOMS.index(self.zoom) + steps if steps else ZOOMS.index(1)
        self.zoom = ZOOMS[min(max(index, 0), len(ZOOMS) - 1)]
        self._fit()

    def show_whole(self, is_whole: bool) -> None:
        """For Find, which leaves a match where it is, though that be outside the frame."""
        self._is_whole = is_whole
        self._fit()

    def rewind(self) -> None:
        self.verticalScrollBar().setValue(0)

    def reveal(self, point: QPointF) -> None:
        """Pan to a point of the page's viewport, given in CSS pixels."""
        spot = (point * self._scale).toPoint()
        self.ensureVisible(spot.x(), spot.y(), 60, 60)

    @property
    def in_sight(self) -> tuple[float, float]:
        """The top and bottom of the part of the page's viewport that is on show, in CSS pixels."""
        top = self.verticalScrollBar().value()
        bottom = min(top + self.viewport().height(), self._deck.height())
        return top / self._scale, bottom / self._scale

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # Chromium hands a key back once the page has had it. A script sent sooner can overtake it.
        if self._front and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._front.locate_focus(self.reveal)
        super().keyReleaseEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    @property
    def _scale(self) -> float:
        return self._deck.width() / self._size.width

    def _pan(self, pixels: int) -> bool:
        bar = self.verticalScrollBar()
        before = bar.value()
        bar.setValue(before + pixels)
        return bar.value() != before

    def _fit(self) -> None:
        size, room = self._size, self.maximumViewportSize()
        across, down = room.width() / size.width, room.height() / size.height
        scale = min(across, down) if self._is_whole else max(across, LEAST_FIT)
        scale = min(scale, 1.0) * self.zoom
        width = round(min(max(scale, SCALES[0]), SCALES[1]) * size.width)
        width -= 0 if width == size.width else width % _STEP
        height = -(-width * size.height // size.width)
        self._deck.resize(width, height)
        for view in self._deck.findChildren(PageView):
            view.setGeometry(0 if view is self._front else -2 * width, 0, width, height)
            view.setZoomFactor(width / size.width)
