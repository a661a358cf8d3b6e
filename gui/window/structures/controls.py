"""The live controls of detection. `pagelens detect` has an option for each."""

from typing import TypeVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from core.structures.settings import Settings
from core.structures.signature import DetectedList
from gui.window.widgets import GAP, button, choice_box, named, row

W = TypeVar("W", bound=QWidget)
_CONTENTS = {"none": "Its fields", "text": "Also its full text", "parts": "Also all its parts"}


class Controls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(GAP - 2)
        self.min_records = self._add(
            "Minimum records", QSpinBox(minimum=2, maximum=9999), "Ignore lists with fewer records"
        )
        self.min_size = self._add(
            "Minimum size",
            QDoubleSpinBox(suffix=" % of a screen", decimals=1, maximum=9999),
            "Ignore lists whose records together cover less",
        )
        self.tolerance = self._add(
            "Alignment tolerance",
            QSpinBox(suffix=" px", maximum=999),
            "How far the edges of records may be out of line",
        )
        self.contents = self._add(
            "Each record gives",
            choice_box("", _CONTENTS),
            "Its parts are its links, images and texts in order",
        )
        self.require_link = QCheckBox("Require a link")
        self.require_link.setToolTip("Ignore lists whose records have no links")
        self.within = QCheckBox("Start from the selected node")
        self.within.setToolTip("Search only in what you have pointed at")
        self._form.addRow(self.require_link)
        self._form.addRow(
            row(self.within, None, button("Reset", self.reset, "link", "Use the defaults"))
        )
        self.reset()
        for box in (self.min_records, self.min_size, self.tolerance):
            box.valueChanged.connect(self.changed)
        self.contents.currentIndexChanged.connect(self.changed)
        self.require_link.toggled.connect(self.changed)

    @property
    def settings(self) -> Settings:
        return Settings(
            min_records=self.min_records.value(),
            min_size=self.min_size.value(),
            tolerance=self.tolerance.value(),
            require_link=self.require_link.isChecked(),
            contents=self.contents.currentData(),
        )

    def reset(self) -> None:
        defaults = Settings()
        self.min_records.setValue(defaults.min_records)
        self.min_size.setValue(defaults.min_size)
        self.show_source(DetectedList())
        self.require_link.setChecked(False)
        self.within.setChecked(False)

    def show_source(self, source: DetectedList) -> None:
        self.tolerance.setValue(int(source.tolerance))
        self.contents.setCurrentIndex(self.contents.findData(source.contents))

    def _add(self, name: str, control: W, tip: str) -> W:
        control.setToolTip(tip)
        self._form.addRow(name, named(control, name))
        return control
