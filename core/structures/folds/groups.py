"""Disclosures that stand beside a list's records, and fold a whole group of them away."""

from bisect import bisect_left
from itertools import islice

from core.page.snapshot import Node
from core.semantics.disclosures import (
    expansion_of,
    find_disclosures,
    find_named_panel,
    is_popup,
    siblings_after,
    written_in,
)
from core.semantics.index import index_of, per_page
from core.structures.blocks import most, sample
from core.structures.folds.panels import cut_out
from core.structures.folds.records import WORDS, Fold, Records, RecordSpans
from core.text.page_text import PageText
from core.text.visibility.fields import FIELDS

_MOST_NODES = 200  # of a panel, among which a record starts
_LEVELS = 4  # from a control up to the row of its heading
_Build = tuple[str, str, tuple[str, ...]]


@per_page
def find_closed_groups(page_text: PageText, records: Records) -> list[Node]:
    """Their panels hold what is built like a record; or are empty, beside one that is open."""
    page, tree = page_text.page, index_of(page_text)
    spans, controls = RecordSpans(page_text, records), find_disclosures(page_text)
    inside = {one.id for at in range(len(records)) for one in spans.inside(controls, at)}
    beside = [page.nodes[number] for number in controls if number not in inside]
    beside = [one for one in beside if "tab" not in one.attrs.values()]  # as a role, or for scripts
    if not (closed := [one for one in beside if not expansion_of(page, one)]):
        return []
    starts = sorted(spans.starts)

    def kind_of(control: Node) -> tuple[str, str]:
        return control.tag, tree.tags_above(control.id)

    def holds_records(control: Node) -> bool:
        first, end = _reach_of(page_text, control)
        return bisect_left(starts, first) < bisect_left(starts, end)

    open_ones = [one for one in beside if expansion_of(page, one) and holds_records(one)]
    builds = {_describe(page_text, page.nodes[start]) for start in sample(starts)}

    def is_group(control: Node) -> bool:
        panel = find_named_panel(page_text, control)
        kin = [one for one in open_ones if kind_of(one) == kind_of(control)]
        if any(map(is_popup, panel)) or any(_is_level(one, control) for one in kin):
            return False  # a menu, or tabs
        if not any(next(written_in(page, root), None) for root in panel):
            return bool(kin)
        inner = (node for root in panel for node in page.nodes[root.id : root.end][:_MOST_NODES])
        return any(node.is_element and _describe(page_text, node) in builds for node in inner)

    return list(filter(is_group, closed))


def name_group(page_text: PageText, control: Node) -> str:
    """The control may be only an arrow before the name."""
    line = control, *islice(page_text.page.ancestors(control), _LEVELS)
    return next((text for one in line if WORDS.search(text := page_text.text(one))), "")


def _reach_of(page_text: PageText, control: Node) -> tuple[int, int]:
    """What an open control shows: its panel, or else what follows the row that it is in."""
    if panel := find_named_panel(page_text, control):
        return panel[0].id, panel[-1].end
    page = page_text.page
    line = control, *islice(page.ancestors(control), _LEVELS)
    later = (next(siblings_after(page, up), None) for up in line)
    worded = next((node for node in later if node and page_text.text(node)), None)
    return (worded.id, worded.end) if worded else (0, 0)


def _is_level(one: Node, other: Node) -> bool:
    return bool(one.box and other.box and abs(one.box.top - other.box.top) < 1)


def _describe(page_text: PageText, node: Node) -> _Build:
    """By markup alone, since what is folded away has no styles."""
    tags = tuple(one.tag for one in page_text.page.elements_in(node))
    name = node.attrs.get("class", "").strip().partition(" ")[0]
    return f"{node.tag} {index_of(page_text).tags_above(node.id)}", name, tags


def find_closed_parents(page_text: PageText, records: Records) -> list[Node]:
    """In a tree that declares nothing: records before hidden ones, with a sign of their own."""
    page, spans = page_text.page, RecordSpans(page_text, records)

    def hides_its_like(at: int) -> bool:
        own, after = spans.last(at), spans.after(at)
        if not after or page_text.present[after.id] or after.tag != own.tag:
            return False
        if not (
            len(page.elements_in(after)) == len(page.elements_in(own)) > 1
            and spans.is_hidden(after)
        ):
            return False
        # But not a form for editing it, nor its copy for narrow screens.
        hidden = Fold(at, "", False, cut_out(page_text, [after]))
        has_field = any(n.tag in FIELDS and n.attrs.get("type") != "checkbox" for n in hidden.panel)
        return bool(spans.new_words(hidden)) and not has_field

    def list_signs(at: int) -> set[tuple[str, str]]:
        inner = page.subtree(spans.last(at))[:_MOST_NODES]
        shown = (node for node in inner if node.is_element and page_text.present[node.id])
        handles = (n for n in shown if n.clickable or n.style.cursor == "pointer")
        bare = (node for node in handles if not WORDS.search(page_text.text(node)))
        return {(n.tag, n.attrs.get("class", "")) for n in bare if "aria-expanded" not in n.attrs}

    parents = [*filter(hides_its_like, range(len(records)))]
    if parents in ([], [len(records) - 1]):  # after the last come those of later pages
        return []
    signs = set.intersection(*map(list_signs, sample(parents)))
    leaves = sample(sorted(set(range(len(records))) - set(parents)))
    is_usual = most(signs <= list_signs(at) for at in leaves)
    return [spans.last(at) for at in parents] if signs and not is_usual else []
