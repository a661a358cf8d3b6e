"""The limits and pace of the window's runs."""

from typing import cast

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout

from core.jobs.collect.plan import Limits
from core.net.throttle import POLITE_DELAY

_USUAL = Limits()


class LimitsForm:
    def __init__(self, form: QFormLayout, settings: QSettings) -> None:
        self._settings, self._form = settings, form
        self._boxes: dict[str, QDoubleSpinBox] = {}
        self.pages = self._number("pages", "Most &pages", _USUAL.pages, 1, 10**7)
        self.rows = self._number("rows", "Most &rows", _USUAL.rows, 1, 10**8)
        self.minutes = self._number("minutes", "Most &minutes", _USUAL.seconds / 60, 1, 10**6)
        self.delay = self._number("delay", "&Seconds between requests", POLITE_DELAY, 0, 3600, 1)
        self.delay.valueChanged.connect(self._explain_delay)
        self._explain_delay()
        self._kept = {key: box.value() for key, box in self._boxes.items()}

    def keep(self) -> None:
        for key, box in self._boxes.items():
            self._kept[key] = box.value()
            self._settings.setValue(f"collect/{key}", box.value())

    def revert(self) -> None:
        for key, box in self._boxes.items():
            box.setValue(self._kept[key])

    def read(self, timeout: float) -> Limits:
        delay = None if self.delay.value() == POLITE_DELAY else self.delay.value()
        pages, rows = int(self.pages.value()), int(self.rows.value())
        return Limits(pages, rows, self.minutes.value() * 60, delay, timeout)

    def _explain_delay(self) -> None:
        is_usual = self.delay.value() == POLITE_DELAY
        self.delay.setSuffix(" at first, then as the server allows" * is_usual)

    def _number(
        self, key: str, title: str, usual: float, least: float, most: float, decimals: int = 0
    ) -> QDoubleSpinBox:
        box = QDoubleSpinBox(minimum=least, maximum=most, decimals=decimals)
        box.setGroupSeparatorShown(True)
        box.setValue(cast(float, self._settings.value(f"collect/{key}", usual, float)))
        self._boxes[key] = box
        self._form.addRow(title, box)
        return box
