"""A menu of what was opened lately, kept in the settings."""

from collections.abc import Callable
from functools import partial

from msgspec import DecodeError, json
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

MOST = 10


class RecentMenu(QMenu):
    def __init__(
        self, parent: QMenu, title: str, settings: QSettings, key: str, go: Callable[[str], object]
    ) -> None:
        super().__init__(title, parent)
        self._settings, self._key, self._go = settings, key, go
        try:
            stored = json.decode(str(settings.value(key, "[]")), type=list[tuple[str, str] | str])
        except DecodeError:
            stored = []
        self._list([(one, "") if isinstance(one, str) else one for one in stored])

    def remember(self, address: str, title: str) -> None:
        self._list([(address, title), *(one for one in self.entries if one[0] != address)])
        self._settings.setValue(self._key, json.encode(self.entries).decode())

    def _list(self, entries: list[tuple[str, str]]) -> None:
        self.entries = entries[:MOST]  # each is an address and a title
        self.clear()
        self.setEnabled(bool(entries))
        for address, title in self.entries:
            text = (title[:70] or address[-70:]).replace("&", "&&")
            self.addAction(text, partial(self._go, address))
