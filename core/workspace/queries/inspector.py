"""What the Inspector asks of the worker that holds the page: its tree, selectors and scripts."""

from typing import TYPE_CHECKING

from msgspec import Struct

from core.jobs.collect.plan import Plan
from core.page.snapshot import Node, Snapshot
from core.semantics.index import per_page
from core.table.table import Table
from core.table.transforms import Arrangement, fit_columns
from core.text.dom_tree import Branch, DomTree, TreeRow
from core.text.page_text import PageText
from core.workspace.queries.analysis import PageAnalysis

if TYPE_CHECKING:  # selectors need NumPy, which would slow the start of the window
    from core.export.scripts.script import Framework, Script


class Branches(Struct, frozen=True):
    rows: dict[Branch, list[TreeRow]]  # of the branches to open
    current: Branch | None = None


class Named(Struct, frozen=True):
    """A selector, and what it is meant for."""

    title: str
    css: str
    matches: int
    wanted: int
    frame: str  # the address of its document, unless that is the top one


def list_branch(analysis: PageAnalysis, branch: Branch) -> Branches:
    return Branches({branch: _tree_of(analysis.checked_text).list_rows(branch)})


def reveal_in_tree(
    analysis: PageAnalysis, number: int | None, opened: list[Branch], handle: int
) -> Branches:
    """The way to the node with the handle, or else the number, or else into the body.

    `opened` have handles in place of ids.
    """
    tree, page = _tree_of(analysis.checked_text), analysis.page
    if handle:
        number = next((branch.node for branch in tree.find_again([Branch(handle)])), number)
    if number is None:
        body = next((node for node in page.nodes if node.tag == "body"), page.nodes[0])
        path, current = tree.find_path(body), None
    else:
        *path, current = tree.find_path(page.nodes[number])
    branches = {Branch(0), *path, *(tree.find_again(opened) if opened else ())}
    return Branches({branch: tree.list_rows(branch) for branch in branches}, current)


def name_selection(
    analysis: PageAnalysis, number: int, chosen: int | None, columns: Arrangement
) -> list[Named]:
    """Selectors for the element, and for its column or its fellow records if it is in the table.

    That is the `chosen` list, or with None the template's.
    """
    from core.semantics.selectors.stable import find_selector

    page = analysis.page
    node = page.nodes[number]
    element = next((one for one in (node, *page.ancestors(node)) if one.is_element), None)
    if element is None:
        return []
    lists = (
        [analysis.extraction.fields]
        if chosen is None
        else [one.table for one in analysis.structures[chosen : chosen + 1]]
    )
    groups = [("Element", [element])]
    groups += filter(None, (_find_group(page, table, columns, node, element) for table in lists))
    named = []
    for title, elements in groups:
        selector = find_selector(analysis.page_text, elements)
        frame = page.frames[elements[0].frame].url if elements[0].frame else ""
        named.append(Named(title, selector.css, len(selector.matches), len(elements), frame))
    return named


def write_script_for(analysis: PageAnalysis, framework: "Framework", plan: Plan) -> "Script":
    from core.export.scripts.script import write_script

    return write_script(framework, plan.recipe, analysis.page_text, plan.functions_file)


def _find_group(
    page: Snapshot, table: Table, columns: Arrangement, node: Node, element: Node
) -> tuple[str, list[Node]] | None:
    from core.semantics.selectors.stable import find_holders

    around = [r for r in table.records if any(page.nodes[n].contains(node.id) for n in r.nodes)]
    if not around:
        return None
    record = max(around, key=lambda one: one.nodes[0])  # the innermost
    options = []
    for spec in fit_columns(columns, table.columns):
        for holder in (h for part in spec.parts for h in find_holders(page, record, part)):
            if holder.contains(element.id) or element.contains(holder.id):
                is_source = any(node.id in record.sources.get(part, ()) for part in spec.parts)
                distance = abs((holder.end - holder.id) - (element.end - element.id))
                options.append(((distance, not spec.column.enabled, not is_source), spec))
    if node.id == record.nodes[0] or not options:
        starts = (page.nodes[one.nodes[0]] for one in table.records)
        elements = [start for start in starts if start.is_element]
        return ("All records", elements) if elements and node.id in record.nodes else None
    spec = min(options, key=lambda option: option[0])[1]
    holders = (h for r in table.records for part in spec.parts for h in find_holders(page, r, part))
    return f"Column “{spec.column.name}”", list({one.id: one for one in holders}.values())


@per_page
def _tree_of(page_text: PageText) -> DomTree:
    return DomTree(page_text)
