"""The tab bar, which appears with the second tab, and the commands on tabs."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QTabBar

from gui.window.session import Session
from gui.window.shell import Shell
from gui.window.tabs.tab import BrowserTab
from gui.window.theme import icon
from gui.window.widgets import action, named, plain_tip, row, tool_button


class TabStrip(QFrame):
    def __init__(self, session: Session, shell: Shell) -> None:
        super().__init__()
        self._session, self._tabs = session, session.tabs
        self._listed: list[BrowserTab] = []
        self.bar = named(QTabBar(expanding=False, elideMode=Qt.TextElideMode.ElideRight), "Tabs")
        self.bar.currentChanged.connect(lambda at: self._tabs.show(self._listed[at]))
        new = action(self, "New &Tab", partial(self._tabs.open, shows_start=True), "plus", "Ctrl+T")
        close = action(self, "C&lose Tab", lambda: self._close(self._tabs.front), keys="Ctrl+W")
        self._steps = [
            action(self, "&Next Tab", partial(self._step, 1), keys="Ctrl+Tab"),
            action(self, "Pre&vious Tab", partial(self._step, -1), keys="Ctrl+Shift+Tab"),
        ]
        shell.menu("Go").addSeparator()
        shell.menu("Go").addActions([new, close, *self._steps])
        self.setProperty("role", "tabs")
        self.setLayout(layout := row(self.bar, new, None, gap=2))
        layout.setContentsMargins(0, 0, 0, 1)  # room for the line below
        self._tabs.changed.connect(self._list)
        session.watch(lambda it: it.busy_tab, self._list)

    def _close(self, tab: BrowserTab) -> None:
        if self._tabs.is_busy(tab):
            self._session.notified.emit("This tab is collecting. Stop that first.")
        self._tabs.close(tab)

    def _step(self, steps: int) -> None:
        tabs = self._tabs.all
        self._tabs.show(tabs[(tabs.index(self._tabs.front) + steps) % len(tabs)])

    def _list(self) -> None:
        tabs, bar = self._tabs.all, self.bar
        with QSignalBlocker(bar):
            if tabs != self._listed:
                self._listed = list(tabs)
                while bar.count():
                    bar.removeTab(0)
                for tab in tabs:
                    self._append(tab)
            for at, tab in enumerate(tabs):
                is_busy = self._tabs.is_busy(tab)
                title = f"Collecting: {tab.title}" if is_busy else tab.title
                short = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 200)
                bar.setTabText(at, short.replace("&", "&&"))
                bar.setTabToolTip(at, plain_tip(title))
                bar.setTabIcon(at, icon("stack-simple", "accent") if is_busy else QIcon())
            bar.setCurrentIndex(tabs.index(self._tabs.front))
        self.setVisible(len(tabs) > 1)
        for step in self._steps:
            step.setEnabled(len(tabs) > 1)

    def _append(self, tab: BrowserTab) -> None:
        cross = tool_button(close := action(self, "Close Tab", partial(self._close, tab), "x"))
        close.setParent(cross)
        cross.setIconSize(cross.iconSize() * 0.66)
        cross.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.setTabButton(self.bar.addTab(""), QTabBar.ButtonPosition.RightSide, cross)
