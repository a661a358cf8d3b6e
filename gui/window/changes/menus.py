"""The choices of a comparison: with which run, by which key, and without which columns."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtWidgets import QMenu, QWidget

from core.table.compare.changes import Comparing
from core.workspace.comparison import Comparison


class ComparisonMenus:
    def __init__(
        self,
        parent: QWidget,
        choose_run: Callable[[Path], object],
        choose: Callable[[Comparing], object],
    ) -> None:
        self._choose_run, self._choose = choose_run, choose
        self._comparison: Comparison | None = None
        self._how = Comparing()
        self.since = QMenu("Compare &With", parent)
        self.key = QMenu("&Key", parent)
        self.ignore = QMenu("&Ignore", parent)
        for menu in (self.since, self.key, self.ignore):
            menu.aboutToShow.connect(self._list_choices)

    def show(self, comparison: Comparison, how: Comparing) -> None:
        self._comparison, self._how = comparison, how
        self.since.menuAction().setIconText(f"Since {comparison.since.when}")
        words = " + ".join(comparison.key)[:30].replace("&", "&&") or "none"
        self.key.menuAction().setIconText(f"Key: {words}")

    def _list_choices(self) -> None:
        comparison, how = self._comparison, self._how
        if comparison is None:
            return
        for menu in (self.since, self.key, self.ignore):
            menu.clear()
        for run in sorted(comparison.baselines, key=lambda run: run.began, reverse=True):
            _add(
                self.since, run.title, run is comparison.since, partial(self._choose_run, run.path)
            )
        names = comparison.names
        key = tuple(name for name in how.key if name in names)
        _add(
            self.key, "Find It Automatically", not key, partial(self._choose, replace(how, key=()))
        )
        self.key.addSeparator()
        for name in names:
            other = replace(how, key=_switch(key, name))
            _add(self.key, name, name in key, partial(self._choose, other))
            other = replace(how, ignore=_switch(how.ignore, name))
            _add(self.ignore, name, name in how.ignore, partial(self._choose, other))


def _add(menu: QMenu, text: str, is_chosen: bool, choose: Callable[[], object]) -> None:
    entry = menu.addAction(text.replace("&", "&&"))
    entry.setCheckable(True)
    entry.setChecked(is_chosen)
    entry.triggered.connect(lambda: choose())


def _switch(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(one for one in names if one != name) if name in names else (*names, name)
