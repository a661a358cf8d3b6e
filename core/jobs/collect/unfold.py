"""Opening what the records on show have folded away, where the document does not have it yet."""

import logging
from collections.abc import Callable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from core.errors import ErrorKind, PageError
from core.jobs.collect.groups import GroupOpener
from core.jobs.collect.lineage import Lineage
from core.jobs.collect.list_page import ListPage, Unopened
from core.jobs.collect.plan import Plan
from core.jobs.receipt import Press
from core.jobs.worker import Compute
from core.net.throttle import Throttle
from core.page.capture import Capture
from core.page.snapshot import Node
from core.page.tab import Tab
from core.recipes.whole_records import read_values_in
from core.semantics.disclosures import (
    expansion_of,
    find_following_panel,
    find_named_panel,
    holds_children,
    is_popup,
)
from core.semantics.index import index_of
from core.structures.folds.panels import Panel, cut_out, is_blank
from core.table.table import Row
from core.text.page_text import PageText

_MOST_MISSES = 2  # of one kind of control that has never shown content, before it is let be
_PATIENCE = 0.1, 2.5  # seconds: the longest timers that are waited for, one after the other
log = logging.getLogger(__name__)


class Opened(Struct, frozen=True):
    """What pressing a disclosure brought."""

    outcome: Literal["panel", "rows", "nothing", "left"]
    panel: Panel = []
    closer: int | None = None  # the handle of the control, if it is open
    values: Row = {}  # that a template's lines read in the panel


class Unfolder:
    """A panel is opened, kept and closed again, so that the list keeps its look and a page that
    shows one panel at a time gives them all. The rows of a tree stay open."""

    def __init__(self, tab: Tab, plan: Plan, throttle: Throttle, compute: Compute) -> None:
        self._tab, self._plan, self._throttle, self._compute = tab, plan, throttle, compute
        self.panels: dict[str, Panel] = {}  # by key, of the records on show
        self.values: dict[str, Row] = {}  # likewise
        self._with_panels: set[str] = set()  # the kinds that have shown one, and no rows
        self._lineage, self._groups = Lineage(), GroupOpener(tab, throttle)
        self._tried: set[str] = set()
        self._misses: dict[str, int] = {}  # by kind
        self._asks_site = True  # the last press made a request

    def unfold(
        self, page: ListPage, look: Callable[[], ListPage], note: Callable[[Press], None]
    ) -> ListPage:
        """The page with all that could be opened. Each look must be given `panels` and `values`."""
        page = self._groups.open_all(page, look, note)
        if page.rows and self._forget_others(page):
            page = look()
        while one := next((each for each in page.unopened if self._is_due(each, page)), None):
            self._tried.add(one.key)
            opened = self._open(one, page, note)
            if opened.outcome == "left":
                raise PageError(f"Pressing “{one.label}” left the list.", ErrorKind.ERROR_PAGE)
            log.debug("Pressing “%s” on %s showed %s", one.label, page.url, opened.outcome)
            misses = self._misses.get(one.kind, 0)
            self._misses[one.kind] = (
                misses + 1 if opened.outcome == "nothing" and misses >= 0 else -1
            )
            if opened.outcome == "panel":
                self.panels[one.key], self.values[one.key] = opened.panel, opened.values
                self._with_panels.add(one.kind)
            if opened.outcome != "rows" and opened.closer is not None:
                note(Press("clicked", one.label))
                self._tab.click(opened.closer)
            page = look()
        return self._lineage.add_parents(self._groups.add_closed(page))

    def _is_due(self, one: Unopened, page: ListPage) -> bool:
        if one.kind in self._with_panels and not page.wants_panels:
            return False
        return one.key not in self._tried and self._misses.get(one.kind, 0) < _MOST_MISSES

    def _forget_others(self, page: ListPage) -> bool:
        """Whether panels were forgotten that a record on another page has taken for its own."""
        kept = self._tried.intersection(page.folds)
        is_other_page = 2 * len(kept) < len(self._tried)
        self._tried = set() if is_other_page else kept
        self.panels = {key: panel for key, panel in self.panels.items() if key in self._tried}
        self.values = {key: self.values[key] for key in self.panels}
        return is_other_page and bool(kept)

    def _open(self, one: Unopened, page: ListPage, note: Callable[[Press], None]) -> Opened:
        if self._asks_site:
            self._throttle.wait_for_turn(page.url)
        before = [request.id for request in self._tab.data_requests()[-1:]]
        note(Press("clicked", one.label))
        self._tab.click(one.target)
        for patience in _PATIENCE:
            self._tab.settle(patience)
            opened = self._compute(read_opened, self._tab.capture(), one, page.document, self._plan)
            if opened.outcome != "nothing":
                break
        self._asks_site = before != [request.id for request in self._tab.data_requests()[-1:]]
        return opened


def read_opened(capture: Capture, one: Unopened, document: int, plan: Plan) -> Opened:
    page_text = PageText(page := capture.snapshot())
    if page.nodes[0].handle != document:
        return Opened("left")
    control, last, target = (_find_again(page_text, *place) for place in one.places)
    if not expansion_of(page, control):
        return Opened("nothing")

    def is_new(node: Node) -> bool:
        return (text := page_text.text(node)) != "" and text not in one.shown

    roots = find_named_panel(page_text, control) or find_following_panel(
        page, control, last, is_new
    )
    if any(holds_children(page, root, last) or _is_record(root, last) for root in roots):
        return Opened("rows")
    panel = [] if any(map(is_popup, roots)) else cut_out(page_text, roots)
    if is_blank(panel):
        return Opened("nothing", closer=target.handle)
    values = read_values_in(roots, plan.recipe.source, page_text, plan.functions_file)
    return Opened("panel", [replace(node, handle=-1) for node in panel], target.handle, values)


def _is_record(node: Node, record: Node) -> bool:
    is_row = node.tag == "tr" or node.attrs.get("role") == "row"
    names = [one.attrs.get("class", "").split()[:1] for one in (node, record)]
    return not is_row and node.parent == record.parent and names[0] == names[1] != []


def _find_again(page_text: PageText, handle: int, address: str) -> Node:
    """A page may have drawn its list anew."""
    nodes = page_text.page.nodes
    same = (node for node in nodes if node.handle == handle and node.is_element)
    return next(same, None) or nodes[index_of(page_text).node_at(address)]
