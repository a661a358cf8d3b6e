"""The line at the foot of the window: what was found, what is going on, and what just happened."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from core.wording import counted
from core.workspace.state import Activity
from gui.window.session import Session
from gui.window.widgets import label, named

NEWS_MILLISECONDS = 6000


class Status(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._session = session
        self._busy: set[str] = set()
        self.summary, self.news = label(), label()
        self.news.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._progress = named(QProgressBar(maximum=0, textVisible=False), "Working")
        self._progress.setFixedWidth(110)
        self.addWidget(self.summary)
        self.addWidget(self.news, 1)
        self.addPermanentWidget(self._progress)
        self._progress.hide()
        # Quick work would only make the bar flicker.
        self._patience = QTimer(self, singleShot=True, interval=200)
        self._patience.timeout.connect(self._progress.show)
        self._fading = QTimer(self, singleShot=True, interval=NEWS_MILLISECONDS)
        self._fading.timeout.connect(self.news.clear)
        session.notified.connect(self._announce)
        session.changed.connect(self._summarise)
        session.tabs.for_each(lambda tab: tab.worker.busy_changed.connect(self._follow_tab))
        session.tabs.changed.connect(self._follow_tab)

    def set_busy(self, work: str, busy: bool) -> None:
        (self._busy.add if busy else self._busy.discard)(work)
        if not self._busy:
            self._patience.stop()
            self._progress.hide()
        elif not self._patience.isActive():
            self._patience.start()

    def _follow_tab(self) -> None:
        tab = self._session.tabs.front
        self.set_busy("page", tab.is_loading or tab.worker.is_busy)

    def _announce(self, news: str) -> None:
        self.news.setText(news)
        self._fading.start()

    def _summarise(self) -> None:
        workspace, parts = self._session.workspace, []
        if records := workspace.cleaned.table.records:
            columns = sum(spec.column.enabled for spec in workspace.columns)
            rows = counted(len(records), "record") if workspace.cleaning.is_whole else "Cleaning up"
            parts += [rows, counted(columns, "column")]
        if (hidden := workspace.document.hidden_texts) is not None:
            parts.append(counted(hidden, "hidden text"))
        self.summary.setText(", ".join(parts))
        self.set_busy("collect", workspace.activity is Activity.COLLECTING)
