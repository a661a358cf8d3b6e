"""The rate of a crawl over time, as bars that are stacked by result."""

import time
from collections.abc import Mapping

import numpy as np
import pyqtgraph
from PySide6.QtWidgets import QWidget

from gui.window.site.looks import COLOURS
from gui.window.theme import colour
from gui.window.widgets import column

BARS = 48
FIRST_STEP = 0.55  # seconds to a bar; any fewer, and the batches of the store show as a ripple
_ANSWERS = [result for result in COLOURS if result not in ("skipped", "queued")]


class RateChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Chart of URLs per second, by result")
        self.setToolTip("URLs per second, coloured by result")
        self.setFixedHeight(76)
        self.hide()  # until there is a bar
        self._plot = pyqtgraph.PlotWidget(background=None, enableMenu=False)
        self._plot.setStyleSheet("background: transparent")
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.hideAxis("bottom")
        self._plot.getAxis("left").setWidth(46)
        self._bars = [
            pyqtgraph.BarGraphItem(x0=[], height=[], width=0.75, brush=COLOURS[r], pen=(0, 0, 0, 0))
            for r in _ANSWERS
        ]
        for bars in self._bars:
            self._plot.addItem(bars)
        self.setLayout(column(self._plot))
        self.restart()

    def restart(self) -> None:
        self._samples: list[list[float]] = []  # the time, and the total of each result by then
        self._step = FIRST_STEP
        self.recolour()

    def recolour(self) -> None:
        axis = self._plot.getAxis("left")
        axis.setPen(colour("line"))
        axis.setTextPen(colour("muted"))

    def add(self, totals: Mapping[str, int]) -> None:
        now = time.monotonic()
        if self._samples and now - self._samples[-1][0] < self._step:
            return
        self._samples.append([now, *(totals.get(result, 0) for result in _ANSWERS)])
        if len(self._samples) > BARS:  # the whole crawl stays in view, in wider steps
            self._samples = self._samples[::2]
            self._step = (now - self._samples[0][0]) / len(self._samples)
        self._draw()

    def _draw(self) -> None:
        changes = np.diff(np.array(self._samples), axis=0).clip(0)
        rates = changes[:, 1:] / changes[:, :1]
        tops = rates.cumsum(axis=1)
        for bars, height, top in zip(self._bars, rates.T, tops.T, strict=True):
            bars.setOpts(x0=np.arange(len(top)) + 0.25, y0=top - height, height=height)
        self.setVisible(bool(tops.any()))
        peak = float(np.ceil(tops.max(initial=1)))
        self._plot.setXRange(0, max(len(tops), BARS // 4), padding=0)
        self._plot.setYRange(0, peak, padding=0.14)
        self._plot.getAxis("left").setTicks([[(0, "0"), (peak, f"{peak:.0f}/s")]])
