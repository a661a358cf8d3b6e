"""The line at the foot of the window: what was found, what is going on, and what just happened."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from core.wording import counted
from gui.window.session import Session
from gui.window.widgets import label, named

NEWS_MILLISECONDS = 6000


class Status(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self._session = session
        self._hidden: int | None = None
        self._columns = 0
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
        session.table_changed.connect(self._summarise)
        session.page_left.connect(lambda: self.count_hidden(None))
        session.analyst.busy_changed.connect(lambda busy: self.set_busy("analysis", busy))

    def count_hidden(self, count: int | None) -> None:
        self._hidden = count
        self._summarise()

    def count_columns(self, count: int) -> None:
        self._columns = count
        self._summarise()

    def set_busy(self, work: str, busy: bool) -> None:
        (self._busy.add if busy else self._busy.discard)(work)
        if not self._busy:
            self._patience.stop()
            self._progress.hide()
        elif not self._patience.isActive():
            self._patience.start()

    def _announce(self, news: str) -> None:
        self.news.setText(news)
        self._fading.start()

    def _summarise(self) -> None:
        table, parts = self._session.shown.table, []
        if table.records:
            parts += [
                counted(len(table.records), "record"),
                counted(self._columns, "column"),
            ]
        if self._hidden is not None:
            parts.append(counted(self._hidden, "hidden text"))
        self.summary.setText(", ".join(parts))
