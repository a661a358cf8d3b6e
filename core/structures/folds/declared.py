"""The folds that have a control which declares itself."""

from collections import Counter
from collections.abc import Callable, Iterator

from core.page.snapshot import Node
from core.semantics.disclosures import (
    expansion_of,
    find_disclosures,
    find_following_panel,
    find_named_panel,
    holds_children,
)
from core.semantics.index import index_of, per_page
from core.structures.blocks import most, sample
from core.structures.folds.panels import Panel, cut_out, is_blank
from core.structures.folds.records import Fold, RecordSpans
from core.text.page_text import PageText


@per_page
def opened_on(page_text: PageText) -> dict[str, Panel]:
    """By key: the panels that were seen by opening them. A caller that has any adds them."""
    return {}


def find_declared(spans: RecordSpans) -> Iterator[Fold]:
    page_text, page, keys = spans.page_text, spans.page, Counter[str]()
    controls = find_disclosures(page_text)
    found = [list(spans.inside(controls, at)) for at in range(len(spans.records)) if controls]
    closed = [(at, c) for at, some in enumerate(found) for c in some if not expansion_of(page, c)]
    # Where closed records end at their control, what follows it in an open one is its panel.
    ends_early = most(not _follow(spans, at, c, _is_below(spans, c)) for at, c in sample(closed))
    for at, some in enumerate(found):
        done, paths = 0, Counter[str]()
        for control in some:
            roots = _find_panel(spans, at, control, ends_early) if control.id >= done else None
            if roots is None:
                continue
            path, numbers = _path_to(spans, at, control), tuple(root.id for root in roots)
            paths[path] += 1
            kind, done = f"{path} {paths[path]}", max([done, *(root.end for root in roots)])
            name = f"{kind} {spans.shown_text(at, numbers)}"
            keys[name] += 1
            key, is_open = f"{name} {keys[name]}", bool(expansion_of(page, control))
            panel = opened_on(page_text).get(key) or cut_out(page_text, roots)
            yield Fold(at, kind, is_open, [] if is_blank(panel) else panel, numbers, control, key)


def _find_panel(spans: RecordSpans, at: int, control: Node, ends_early: bool) -> list[Node] | None:
    """None if the control is open on records of the list."""
    roots, is_open = find_named_panel(spans.page_text, control), expansion_of(spans.page, control)
    if not roots and (ends_early or not is_open):
        fits = _is_below(spans, control) if is_open else spans.is_hidden
        roots = _follow(spans, at, control, fits)
    if any(spans.end(root.id) < root.end or root.id in spans.starts for root in roots):
        return None
    return [] if any(holds_children(spans.page, r, spans.first(at)) for r in roots) else roots


def _follow(spans: RecordSpans, at: int, control: Node, fits: Callable[[Node], bool]) -> list[Node]:
    found = find_following_panel(spans.page, control, spans.last(at), fits)
    return [node for node in found if node.id not in spans.starts]


def _is_below(spans: RecordSpans, control: Node) -> Callable[[Node], bool]:
    top = control.box.bottom - 2 if control.box else 0
    return lambda node: not spans.is_hidden(node) and bool(node.box and node.box.top >= top)


def _path_to(spans: RecordSpans, at: int, control: Node) -> str:
    """The tags on the way from a control up to its record."""
    tags_above = index_of(spans.page_text).tags_above
    steps, outside = (tags_above(node.id).split() for node in (control, spans.first(at)))
    return " ".join([control.tag, *steps[: len(steps) - len(outside)]])
