"""What all panels share: the page, the selection, the marks on the page and the table on show."""

from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from PySide6.QtCore import QObject, Signal

from core.errors import Cancelled, PagelensError
from core.page.overlays import AnchoredShapes, Overlay, OverlayStyle
from core.table.table import Table
from core.workspace.queries import nodes as node_queries
from core.workspace.queries.analysis import PageInfo
from core.workspace.queries.nodes import Selected
from gui.browser import overlay
from gui.browser.dispatch import Dispatcher
from gui.browser.follower import Follower
from gui.browser.tab import WebTab
from gui.window.analyst import Analyst
from gui.window.theme import SELECTION

T = TypeVar("T")


class Shown(NamedTuple):
    """The table in the Records panel."""

    table: Table
    origin: str  # which panel gave it: "structures", "template", "collect"
    export: Callable[[Path], None] | None = None  # if its file is to hold more than these rows


class Session(QObject):
    page_left = Signal()  # node ids of the last page mean nothing now
    page_changed = Signal(PageInfo)  # ask again: the worker holds a new snapshot
    selection_changed = Signal(Selected, object)  # and the panel that made it; None for the page
    pointed = Signal(Selected)  # the user clicked this node in Point mode
    table_changed = Signal(Shown)
    notified = Signal(str)  # news for the status bar
    warned = Signal(str)  # a fault, for the banner over the page

    def __init__(self, follower: Follower, parent: QObject) -> None:
        super().__init__(parent)
        self.follower = follower
        self.analyst = Analyst(self, lambda: self.selection.nodes)
        self.analyst.page_changed.connect(self._studied)
        self.analyst.page_failed.connect(self.warned)
        self.page: PageInfo | None = None
        self.selection = Selected()
        self.shown = Shown(Table([], []), "")
        self.hidden_layers: set[str] = set()
        self._marks: dict[str, list[AnchoredShapes]] = {}
        self._errands = ThreadPoolExecutor(1)
        self._dispatcher = Dispatcher(self)
        self._latest: dict[Hashable, object] = {}

    def ask(
        self,
        function: Callable[..., T],
        *args: object,
        then: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
        channel: Hashable = None,
    ) -> None:
        """Run `function(study, *args)` in the worker, and `then(result)` here.

        The function lives at the top of a module in `core`. Only the newest question of a
        channel, which by default is the function, is answered, unless the page is left first.
        """
        self.analyst.ask(channel or function, (function, *args), then, failed or self.warned.emit)

    def in_tab(
        self,
        errand: Callable[[WebTab], T],
        then: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        channel: Hashable = None,
    ) -> None:
        """Run a short `errand(tab)` off this thread. A newer one of its channel replaces it."""
        ticket = self._latest[channel] = object()

        def run() -> None:
            if channel is not None and self._latest[channel] is not ticket:
                return
            try:
                with suppress(Cancelled):
                    result = errand(self.follower.tab)
                    if then:
                        self._dispatcher.post(lambda: then(result))
            except PagelensError as error:
                message = str(error)
                if failed:
                    self._dispatcher.post(lambda: failed(message))

        self._errands.submit(run)

    def draw(self, layer: str, marks: list[Overlay]) -> None:
        """Replace the marks of a layer. The user can switch those in `overlays.LAYERS` off."""
        self.ask(
            node_queries.placed,
            marks,
            then=lambda groups: self.draw_placed(layer, groups),
            channel=("draw", layer),
        )

    def draw_placed(self, layer: str, groups: list[AnchoredShapes]) -> None:
        """As `draw`, for marks that `core.page.overlays.carry` has already placed in the worker."""
        if groups or self._marks.get(layer):
            self._marks[layer] = groups
            self._send(layer)

    def show_layer(self, layer: str, shown: bool) -> None:
        (self.hidden_layers.discard if shown else self.hidden_layers.add)(layer)
        if self._marks.get(layer):
            self._send(layer)

    def select(self, nodes: tuple[int, ...], origin: object = None, scroll: bool = True) -> None:
        """Outline these nodes, bring them into view and tell the other panels."""
        self.ask(node_queries.selected, nodes, then=lambda it: self.adopt(it, origin, scroll))

    def adopt(self, selection: Selected, origin: object = None, scroll: bool = False) -> None:
        self.selection = selection
        look = OverlayStyle.BRIGHT if selection.outlined == selection.nodes else OverlayStyle.DASHED
        self.draw(
            "selection", [Overlay(selection.outlined, SELECTION, look)] if selection.nodes else []
        )
        if scroll and selection.nodes:
            self.in_tab(
                lambda tab: overlay.scroll_to(tab, selection.handle, selection.box),
                channel="scroll",
            )
        self.selection_changed.emit(selection, origin)

    def show_table(
        self, table: Table, origin: str, export: Callable[[Path], None] | None = None
    ) -> None:
        self.shown = Shown(table, origin, export)
        self.table_changed.emit(self.shown)

    @contextmanager
    def examining(self, with_overlays: bool = False) -> Iterator[None]:
        """For errands that take pictures of the page: the user sees a still one meanwhile."""
        with self.follower.curtain():
            self.follower.tab.everywhere("showOverlay", with_overlays)
            try:
                yield
            finally:
                self.follower.tab.everywhere("showOverlay", True)

    def leave_page(self) -> None:
        self.analyst.drop_page()
        self.page, self.selection = None, Selected()
        self._marks.clear()
        self.page_left.emit()

    def close(self) -> None:
        self.analyst.close()
        self.follower.close()
        self._errands.shutdown(cancel_futures=True)

    def _studied(self, page: PageInfo) -> None:
        self.page = page
        self.selection = Selected(page.kept)
        self.select(page.kept, origin=self, scroll=False)
        self.page_changed.emit(page)

    def _send(self, layer: str) -> None:
        groups = [] if layer in self.hidden_layers else self._marks[layer]
        self.in_tab(lambda tab: overlay.draw(tab, layer, groups), channel=("draw", layer))
