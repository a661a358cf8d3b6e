"""The tabs beneath the ranking: the chosen structure's columns and outliers, the plot, options."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QTabWidget

from core.structures.detect import Structure
from core.workspace.queries.structures import PlotPoint
from core.workspace.state import LIST
from gui.window.fill_rates import FillRates
from gui.window.session import Session
from gui.window.structures.controls import Controls
from gui.window.widgets import GAP, EmptyState, column, holding, label, named, plain_tip

if TYPE_CHECKING:
    from gui.window.structures.plot import Plot

_OUTLIERS, _PLOT = 1, 2  # tabs


class Details(QTabWidget):
    picked = Signal(PlotPoint)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setAccessibleName("Details of the chosen structure")
        self.fill_rates, self.controls = FillRates(session, LIST), Controls()
        self.outliers = named(QListWidget(), "Outliers")
        self.outliers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        advice = label("These are left out of the table. Tick one to put it back.", "muted", True)
        listed = holding(column(advice, self.outliers))
        self._empty = EmptyState(listed, "check", "Nothing is left out of this list.")
        self._plot: Plot | None = None
        self._plot_place = column()
        rates = EmptyState(self.fill_rates, "columns", "Click a list above to see its columns.")
        session.changed.connect(lambda: rates.show_content(session.workspace.source is LIST))
        pages = {
            "Columns": column(rates),
            "Outliers": column(self._empty),
            "Plot": self._plot_place,
            "Options": column(self.controls, None),
        }
        for title, layout in pages.items():
            layout.setContentsMargins(0, GAP, 0, 0)
            self.addTab(holding(layout), title)

    @property
    def plot(self) -> Plot | None:
        """While its tab is in front. It is made only then, because pyqtgraph loads slowly."""
        if self.currentIndex() != _PLOT:
            return None
        if self._plot is None:
            from gui.window.structures.plot import Plot

            self._plot = Plot()
            self._plot.picked.connect(self.picked)
            self._plot_place.addWidget(self._plot)
        return self._plot

    def list_outliers(self, structure: Structure | None) -> None:
        outliers, left_out = (structure.outliers, structure.left_out) if structure else ([], [])
        with QSignalBlocker(self.outliers):
            current = self.outliers.currentRow()
            self.outliers.clear()
            for outlier in outliers:
                text = f"{outlier.reason.capitalize()}: {outlier.text or 'a picture'}"
                item = QListWidgetItem(text, self.outliers)
                item.setCheckState(Qt.CheckState(2 * (outlier not in left_out)))
                item.setToolTip(plain_tip(text))
            self.outliers.setCurrentRow(current)
        self.setTabText(_OUTLIERS, f"Outliers ({len(outliers)})" if outliers else "Outliers")
        self._empty.show_content(outliers)
