"""One tab: its view, the watcher of its page, and the process that analyses that page."""

from PySide6.QtCore import QObject, Signal

from core.page.overlays import AnchoredShapes
from core.page.tab import TabOptions
from core.workspace.tab import TabState
from gui.browser import faults
from gui.browser.view import PageView
from gui.browser.watcher import PageWatcher
from gui.window.worker_client import WorkerClient


class BrowserTab(QObject):
    changed = Signal()  # its title, its address or whether it is loading
    fault_changed = Signal()

    def __init__(
        self, view: PageView, options: TabOptions, worker: WorkerClient, state: TabState
    ) -> None:
        super().__init__(view)
        self.view, self.state, self.watcher = view, state, PageWatcher(view, options)
        self.worker = worker
        self.earlier: list[str] = []  # the addresses in the history of tabs that it has replaced
        self.opener: BrowserTab | None = None
        self.sent: dict[str, list[AnchoredShapes]] = {}  # the overlays that the page has
        self.fault = ""  # it holds until the next page
        self.is_blank = True  # it has never had a page
        self.shows_start = self.is_loading = self.is_closed = False
        self.watcher.arrived.connect(self._arrive)
        self.watcher.failed.connect(self.set_fault)
        self.worker.page_failed.connect(self.set_fault)
        view.loadStarted.connect(lambda: self._set_loading(True))
        view.loadFinished.connect(lambda: self._set_loading(False))
        view.titleChanged.connect(self.changed)
        view.urlChanged.connect(self.changed)

    @property
    def title(self) -> str:
        is_new = self.shows_start or self.view.url().toString() in ("", "about:blank")
        return "New Tab" if is_new else self.view.title()

    @property
    def addresses(self) -> list[str]:
        """Its history, up to the page on show."""
        history = self.view.history()
        items = history.items()[: history.currentItemIndex() + 1]
        urls = (item.url().toEncoded().toStdString() for item in items)
        return [*self.earlier, *(url for url in urls if url not in ("", "about:blank"))]

    def set_fault(self, fault: str) -> None:
        if fault != faults.NOT_A_PAGE:  # here a download is saved
            self.fault = fault
            self.fault_changed.emit()

    def set_in_front(self, is_in_front: bool) -> None:
        """Behind another, its page is neither captured again nor analysed."""
        self.watcher.is_paused = not is_in_front
        (self.worker.resume if is_in_front else self.worker.suspend)()

    def _arrive(self) -> None:
        if self.is_closed:  # another tab may have its worker now
            return
        self.is_blank = False
        self.watcher.is_paused = self.worker.is_suspended
        self.worker.drop_page()
        self.set_fault("")

    def _set_loading(self, is_loading: bool) -> None:
        self.is_loading = is_loading
        self.changed.emit()
