"""The workspace as panels get it: with signals, and with ways to the page and to its analysis."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace
from PySide6.QtCore import QObject, QPointF, Qt, Signal, SignalInstance
from PySide6.QtWebEngineCore import QWebEngineProfile

from core.errors import Cancelled, PagelensError
from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle
from core.page.tab import TabOptions
from core.wording import counted
from core.workspace.document import PageDocument
from core.workspace.queries import nodes as queries
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.nodes import Selection
from core.workspace.workspace import Workspace
from gui.browser import overlay
from gui.browser.tab import WebTab
from gui.browser.view import PageView
from gui.browser.watcher import PageWatcher
from gui.window.tabs.tab import BrowserTab
from gui.window.tabs.tabs import Tabs
from gui.window.tasks import Failed, Lane, Tasks
from gui.window.theme import SELECTION
from gui.window.worker_client import Query, WorkerClient

T = TypeVar("T")


class Session(QObject):
    """`view`, `watcher`, `worker` and `document` are those of the tab in front: never keep them."""

    changed = Signal()  # anything in the workspace
    page_left = Signal()  # node ids of the last page mean nothing now
    page_changed = Signal(PageInfo)  # ask again: the worker holds a new snapshot
    selection_changed = Signal(Selection, object)  # and the panel that made it; None for the page
    pointed = Signal(Selection)  # the user clicked this node in Point mode
    notified = Signal(str)  # news for the status bar
    warned = Signal(str)  # a fault, for the banner over the page
    recovered = Signal()  # the user has got on since the last fault
    drawn = Signal(str)  # the overlays of this layer have been sent to the page
    scrolled_to = Signal(QPointF)  # where the selection now is in the page's viewport
    closing = Signal()  # the last chance to save work and stop jobs

    def __init__(self, profile: QWebEngineProfile, options: TabOptions, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = Workspace(self.changed.emit)
        self.workspace.settings = options.settings
        self.tasks = Tasks(self, self.warned.emit)
        self.tabs = Tabs(profile, options, self.workspace, self.tasks)
        self.tabs.for_each(self._follow)
        self.tabs.switched.connect(self._return_to_page)
        self.pointed.connect(self.recovered)
        self.changed.connect(self._send_overlays)

    @property
    def view(self) -> PageView:
        return self.tabs.front.view

    @property
    def watcher(self) -> PageWatcher:
        return self.tabs.front.watcher

    @property
    def worker(self) -> WorkerClient:
        return self.tabs.front.worker

    @property
    def document(self) -> PageDocument:
        return self.workspace.document

    @property
    def page(self) -> PageInfo | None:
        return self.document.page

    @property
    def tab_options(self) -> TabOptions:
        return self.tabs.options

    def watch(self, part: Callable[[Workspace], object], then: Callable[[], object]) -> None:
        """Call `then` now, and whenever that part of the workspace has changed."""
        last = object()

        def check() -> None:
            nonlocal last
            before, last = last, part(self.workspace)
            if last != before:
                then()

        self.changed.connect(check)
        check()

    def ask(
        self,
        function: Callable[..., T],
        *args: object,
        then: Callable[[T], object],
        failed: Failed | None = None,
        channel: Hashable = None,
    ) -> None:
        """Run `function(analysis, *args)` in the worker, and `then(result)` here.

        The function lives at the top of a module in `core`. Only the newest query of a channel,
        which by default is the function, is answered, unless the page is left first.
        """
        query = Query((function, *args), then, failed or self.warned.emit)
        self.worker.ask(channel or function, query)

    def in_tab(
        self,
        work: Callable[[WebTab], T],
        then: Callable[[T], object] = lambda _: None,
        failed: Failed | None = None,
        channel: Hashable = None,
    ) -> None:
        """A short task in the page. Without `failed`, the watcher tells of the page's faults.

        One with a channel is about the page on show, so its result is dropped in another tab.
        """
        tab, harmless = self.tabs.front, (Cancelled,) if failed else (PagelensError,)

        def task() -> T:
            if tab.is_closed:
                raise Cancelled
            return work(tab.watcher.tab)

        def done(result: T) -> None:
            if channel is None or tab is self.tabs.front:
                then(result)

        self.tasks.run(Lane.PAGE, task, done, failed, channel and (tab, channel), harmless)

    def write(
        self,
        path: Path,
        writer: Callable[[], object],
        is_empty: bool = False,
        what: str = "",
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Write a file, and say how that went. An earlier file is worth more than an empty one."""

        def done(_: object) -> None:
            self.recovered.emit()
            self.notified.emit(f"Saved {what} to {path}" if what else f"Saved {path}")
            then()

        if is_empty and path.exists():
            self.warned.emit(f"There is nothing to export, so {path} is left as it was.")
        else:
            self.tasks.run(Lane.FILES, writer, done)

    def write_records(
        self, path: Path, writer: Callable[[], object], count: int, is_empty: bool
    ) -> None:
        """As `write`, for so many records of the table on show: a filter may leave some out."""
        run, table = self.workspace.held, self.workspace.table
        total = len(self.workspace.cleaned.table.records)
        what = counted(total, "record")
        if count != total:
            self.write(path, writer, is_empty, f"{count:,} of {what}")
        elif run and not is_empty and self.workspace.cleaning.is_current:
            self.write(path, writer, False, what, lambda: self.workspace.mark_exported(run, table))
        else:
            self.write(path, writer, is_empty, what)

    def draw(self, layer: str, overlays: list[Overlay]) -> None:
        """Replace the overlays of a layer."""
        self.draw_query(layer, queries.place_overlays, overlays)

    def draw_query(self, layer: str, function: Callable[..., Any], *args: object) -> None:
        """As `draw`, for overlays that a query makes and anchors in the worker."""
        self.ask(function, *args, then=partial(self.draw_anchored, layer), channel=("draw", layer))

    def draw_anchored(self, layer: str, groups: list[AnchoredShapes]) -> None:
        self.document.overlays[layer] = groups
        self._send_overlays()

    def outline_hidden(self) -> None:
        def show(found: tuple[int, list[AnchoredShapes]]) -> None:
            self.document.hidden_texts, self.document.overlays["hidden"] = found
            self.changed.emit()

        self.ask(queries.survey_hidden, then=show)

    def select(self, nodes: tuple[int, ...], sender: object = None, scroll: bool = True) -> None:
        """Outline these nodes, bring them into view and tell the other panels."""
        self.ask(queries.select, nodes, then=lambda it: self.set_selection(it, sender, scroll))

    def set_selection(self, it: Selection, sender: object = None, scroll: bool = False) -> None:
        self.document.selection = it
        look = OverlayStyle.BRIGHT if it.outlined == it.nodes else OverlayStyle.DASHED
        self.draw("selection", [Overlay(it.outlined, SELECTION, look)] if it.nodes else [])
        if scroll and it.nodes:
            move = partial(overlay.scroll_to, handle=it.handle, box=it.box)
            self.in_tab(
                move, lambda at: None if at is None else self.scrolled_to.emit(at), channel="scroll"
            )
        self.selection_changed.emit(it, sender)

    @contextmanager
    def examining(self, tab: WebTab, with_overlays: bool = False) -> Iterator[None]:
        """For tasks that take pictures of the page: the user sees a still one meanwhile."""
        watchers = (one.watcher for one in self.tabs.all if one.watcher.tab is tab)
        with next(watchers, self.watcher).frozen():
            tab.everywhere("showOverlay", with_overlays)
            try:
                yield
            finally:
                tab.everywhere("showOverlay", True)

    def leave_page(self) -> None:
        self.worker.drop_page()
        self.workspace.leave_page()
        self.page_left.emit()

    def close(self) -> None:
        self.closing.emit()
        self.tabs.stop()
        self.tasks.close()

    def _follow(self, tab: BrowserTab) -> None:
        def arrive() -> None:
            if tab is self.tabs.front:
                self.leave_page()
            elif not tab.is_closed:
                self.workspace.leave_page(tab.state)

        def tell(signal: SignalInstance, *args: object) -> None:
            if tab is self.tabs.front:
                signal.emit(*args)

        tab.watcher.arrived.connect(arrive)
        tab.worker.page_loaded.connect(self._take_page, Qt.ConnectionType.UniqueConnection)
        tab.fault_changed.connect(lambda: tell(self.recovered))
        tab.view.guarded.refused.connect(lambda news: tell(self.warned, news))

    def _return_to_page(self) -> None:
        """To the panels another tab is another page, though its worker has the answers ready."""
        self.page_left.emit()
        self.recovered.emit()
        if page := self.page:
            self.select(self.document.selection.nodes, self, scroll=False)
            self.page_changed.emit(replace(page, is_new=False))
            self.outline_hidden()

    def _take_page(self, page: PageInfo) -> None:
        if page.gaps and (page.is_new or not self.page or page.gaps != self.page.gaps):
            self.warned.emit(" ".join(page.gaps))
        self.workspace.show_page(page)
        self.select(page.kept, self, scroll=False)
        self.page_changed.emit(page)
        self.outline_hidden()  # last, so that the table is asked for first

    def _send_overlays(self) -> None:
        drawn = self.document.overlays
        for layer in {*drawn, *self.tabs.front.sent}:
            groups = drawn.get(layer, []) if self.workspace.shows_layer(layer) else []
            sent, self.tabs.front.sent[layer] = self.tabs.front.sent.get(layer), groups
            if groups is not sent and (groups or sent):
                self.in_tab(partial(overlay.draw, layer=layer, groups=groups), channel=layer)
                self.drawn.emit(layer)


class ClickQueue:
    """Queries of which each builds on the answer to the one before, however fast they come."""

    def __init__(
        self,
        session: Session,
        state: Callable[[], object],
        then: Callable[[Any], object],
        failed: Failed,
    ) -> None:
        """`state` gives each query its first argument, at the time that it is sent."""
        self._session, self._state, self._then, self._failed = session, state, then, failed
        self._waiting: list[tuple[Any, ...]] = []
        session.page_left.connect(self._waiting.clear)

    def add(self, function: Callable[..., object], *args: object) -> None:
        if self._session.page:
            self._waiting.append((function, *args))
            if len(self._waiting) == 1:
                self._send()

    def _send(self) -> None:
        def finish(handler: Callable[[Any], object], outcome: object) -> None:
            try:
                if self._state() == state:  # or else the user has changed it by other means
                    handler(outcome)
            finally:
                del self._waiting[:1]
                if self._waiting:
                    self._send()

        (function, *args), state = self._waiting[0], self._state()
        then, failed = partial(finish, self._then), partial(finish, self._failed)
        self._session.ask(function, state, *args, then=then, failed=failed, channel=self)
