"""Opening, switching and closing tabs."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtWebEngineCore import QWebEngineNewWindowRequest, QWebEngineProfile

from core.page.tab import TabOptions
from core.workspace.tab import TabState
from core.workspace.workspace import Workspace
from gui.browser.headless import dispose
from gui.browser.profile import is_sealed, profile_for
from gui.browser.view import PageView
from gui.window.tabs.tab import BrowserTab
from gui.window.tasks import Lane, Tasks
from gui.window.worker_client import WorkerClient

_BEHIND = QWebEngineNewWindowRequest.DestinationType.InNewBackgroundTab


class Tabs(QObject):
    opened = Signal(BrowserTab)
    leaving = Signal()  # the tab in front is about to go behind another
    switched = Signal()
    changed = Signal()  # which tabs there are, which is in front, or how one of them looks

    def __init__(
        self, profile: QWebEngineProfile, options: TabOptions, workspace: Workspace, tasks: Tasks
    ) -> None:
        super().__init__(tasks)
        self.profile, self._options = profile, options
        self._workspace, self._tasks = workspace, tasks
        self.all: list[BrowserTab] = []
        self._closing: list[BrowserTab] = []
        self.front = self._add(PageView(profile, options.online), workspace.tab)
        self.front.set_in_front(True)

    @property
    def options(self) -> TabOptions:
        size, settings = self._workspace.viewport, self._workspace.settings
        return replace(self._options, width=size.width, height=size.height, settings=settings)

    @property
    def of_run(self) -> BrowserTab | None:
        return next((tab for tab in self.all if tab.state is self._workspace.run_tab), None)

    def is_busy(self, tab: BrowserTab) -> bool:
        return tab.state is self._workspace.busy_tab

    def for_each(self, set_up: Callable[[BrowserTab], object]) -> None:
        """Those that are open, and those to come."""
        self.opened.connect(set_up)
        for tab in self.all:
            set_up(tab)

    def set_online(self, online: bool) -> None:
        self._options = replace(self._options, online=online)
        for tab in self.all:
            tab.view.guarded.let_online(online)

    def open(self, shows_start: bool = False) -> BrowserTab:
        tab = self._add(PageView(self.profile, self._options.online), TabState())
        tab.shows_start = shows_start
        self.show(tab)
        return tab

    def make_room(self, url: str) -> BrowserTab:
        """The tab in front, ready for this address. It is a new one if a run had the last."""
        if self.is_busy(self.front):
            self.open()
        if not self.suits(url):
            self._replace_front(profile_for(url, self.profile, self._options.online))
        return self.front

    def suits(self, url: str) -> bool:
        """Whether the tab in front has the profile that this address needs."""
        profile = profile_for(url, self.profile, self._options.online)
        return is_sealed(profile) == self.front.view.guarded.is_sealed

    def show(self, tab: BrowserTab) -> None:
        if tab is not self.front:
            self.leaving.emit()
            self.front.set_in_front(False)
            self.front = tab
            self._workspace.show_tab(tab.state)
            self.switched.emit()
            tab.set_in_front(True)
            self.changed.emit()

    def close(self, tab: BrowserTab) -> None:
        """Not while a run has it. There is always one left."""
        if tab.is_closed or self.is_busy(tab):
            return
        if self.all == [tab]:
            self.open(shows_start=True)
        elif tab is self.front:
            at = self.all.index(tab)
            beside = self.all[at + 1] if tab is not self.all[-1] else self.all[at - 1]
            self.show(tab.opener if tab.opener and tab.opener in self.all else beside)
        self._remove(tab)

    def stop(self) -> None:
        for tab in self.all + self._closing:
            tab.worker.close()
            tab.watcher.close()

    def dispose_pages(self) -> None:
        dispose(*(tab.view.guarded for tab in self.all + self._closing))

    def _add(
        self,
        view: PageView,
        state: TabState,
        after: BrowserTab | None = None,
        worker: WorkerClient | None = None,
    ) -> BrowserTab:
        worker = worker or WorkerClient(self._tasks, lambda: state.document.selection.nodes)
        tab = BrowserTab(view, self.options, worker, state)
        tab.opener = after
        tab.set_in_front(False)
        tab.changed.connect(self.changed)
        view.guarded.window_wanted.connect(partial(self._open_window, tab))
        view.guarded.windowCloseRequested.connect(partial(self.close, tab))
        family = [at for at, one in enumerate(self.all) if after and after in (one, one.opener)]
        self.all.insert(family[-1] + 1 if family else len(self.all), tab)
        self.opened.emit(tab)
        self.changed.emit()
        return tab

    def _open_window(self, opener: BrowserTab, request: QWebEngineNewWindowRequest) -> None:
        """A saved page's window is loaded afresh, since its guards must be there from the start."""
        if self.is_busy(opener):
            return
        url, online = request.requestedUrl().toEncoded().toStdString(), self._options.online
        view = PageView(profile_for(url, self.profile, online), online)
        if not (is_saved := opener.view.guarded.request_filter.saved):
            view.guarded.adopt(request)
        tab = self._add(view, TabState(), opener)
        if is_saved:
            tab.watcher.open(url)
        if request.destination() != _BEHIND:
            self.show(tab)

    def _replace_front(self, profile: QWebEngineProfile) -> None:
        """A page cannot change its profile, so another takes over all that its tab had."""
        old = self.front
        old.worker.drop_page()
        self._workspace.leave_page()
        tab = self._add(PageView(profile, self._options.online), old.state, old, old.worker)
        tab.opener, tab.earlier, tab.shows_start = None, old.addresses, old.shows_start
        self.show(tab)
        self._remove(old)

    def _remove(self, tab: BrowserTab) -> None:
        tab.is_closed = True
        self.all.remove(tab)
        self._closing.append(tab)
        tab.watcher.tab.connection.stopping.set()  # never kill a renderer: its opener may share it
        self._tasks.run(Lane.PAGE, lambda: None, lambda _: self._dispose(tab))  # after its tasks
        self.changed.emit()

    def _dispose(self, tab: BrowserTab) -> None:
        self._closing.remove(tab)
        if all(other.worker is not tab.worker for other in self.all):
            tab.worker.close()
        tab.watcher.close()
        dispose(tab.view.guarded, tab.view)
