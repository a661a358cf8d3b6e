"""Every candidate block as a point, in the colour of its structure. Importing this is slow."""

from collections.abc import Callable, Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QWidget

from core.page.geometry import Box
from core.workspace.queries.structures import PlotPoint
from gui.window.theme import colour, series
from gui.window.widgets import column, label, named, row

# The two axes, and where a block goes on them.
_VIEWS: dict[str, tuple[str, str, Callable[[Box], tuple[float, float]]]] = {
    "By place on the page": ("Left", "Top", lambda box: (box.left, box.top)),
    "By size": ("Width", "Height", lambda box: (box.width, box.height)),
}


class Plot(QWidget):
    picked = Signal(PlotPoint)

    def __init__(self) -> None:
        super().__init__()
        self.points: list[PlotPoint] = []
        self._chosen = 0
        self._selected: tuple[int, ...] = ()
        self.axes = named(QComboBox(), "What the plot shows")
        self.axes.addItems(list(_VIEWS))
        self.axes.currentIndexChanged.connect(self._reframe)
        self.canvas = named(pyqtgraph.PlotWidget(enableMenu=False), "Plot of the candidate blocks")
        self.canvas.setToolTip(
            "Click a point to select it on the page. Drag to pan, scroll to zoom."
        )
        self.canvas.showGrid(x=True, y=True, alpha=0.12)
        self.scatter = pyqtgraph.ScatterPlotItem(antialias=True)
        self.scatter.sigClicked.connect(self._pick)
        self.canvas.addItem(self.scatter)
        legend = label("● record    ✕ outlier", "muted")
        self.setLayout(column(row(self.axes, None, legend), self.canvas))

    def plot(self, points: list[PlotPoint]) -> None:
        self.points = points
        self._reframe()

    def highlight(self, chosen: int, selected: tuple[int, ...]) -> None:
        """`selected` is the lineage of the selected node."""
        self._chosen, self._selected = chosen, selected
        self.draw()

    def draw(self) -> None:
        across, down, place = _VIEWS[self.axes.currentText()]
        self.canvas.setBackground(colour("base"))
        for side, name in ("bottom", across), ("left", down):
            axis = self.canvas.getAxis(side)
            axis.setPen(colour("disabled"))
            axis.setTextPen(colour("muted"))
            axis.setLabel(f"{name} (px)")
            axis.enableAutoSIPrefix(False)
        points = sorted(self.points, key=lambda point: point.structure == self._chosen)
        brushes = {index: self._brush(index) for index in {point.structure for point in points}}
        plain, ring = pyqtgraph.mkPen(None), pyqtgraph.mkPen(colour("text"), width=2)
        self.scatter.setData(
            x=[place(point.box)[0] for point in points],
            y=[place(point.box)[1] for point in points],
            data=points,
            symbol=["x" if point.is_outlier else "o" for point in points],
            size=[12 if point.structure == self._chosen else 9 for point in points],
            brush=[brushes[point.structure] for point in points],
            pen=[ring if point.nodes[0] in self._selected else plain for point in points],
        )

    def _brush(self, structure: int) -> Any:
        tint = QColor(series(structure))
        tint.setAlpha(230 if structure == self._chosen else 130)
        return pyqtgraph.mkBrush(tint)

    def _reframe(self) -> None:
        self.draw()
        self.canvas.invertY(self.axes.currentIndex() == 0)
        self.canvas.autoRange(padding=0.08)

    def _pick(self, _: object, points: Sequence[Any], __: object) -> None:
        self.picked.emit(points[0].data())
