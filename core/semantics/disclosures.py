"""Controls that declare that they show and hide content, and the content that is theirs."""

import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.index import per_page
from core.semantics.markup import split_words
from core.text.page_text import PageText
from core.text.visibility.pieces import NOT_TEXT

_CHOOSERS = ("combobox", "listbox", "menu", "menubar", "menuitem", "searchbox", "textbox")
_POPUP_ROLES = (*_CHOOSERS, "tooltip", "dialog", "alertdialog")
_POPUP_WORDS = frozenset(
    ("tooltip", "tip", "hint", "popover", "popup", "modal", "dropdown", "menu")
)
_CELLS = ("td", "th", "cell", "gridcell", "rowheader")
_REFERENCE = re.compile(r"#([\w:.-]+)")


def expansion_of(page: Snapshot, node: Node) -> bool | None:
    """Whether a disclosure is open; None for any other node, also one that opens a menu."""
    if node.tag == "summary":
        holder = page.nodes[node.parent]
        return "open" in holder.attrs if holder.tag == "details" else None
    attrs = node.attrs
    if attrs.get("aria-expanded") not in ("true", "false") or node.tag in ("input", "select"):
        return None
    is_chooser = attrs.get("aria-haspopup", "false") != "false" or attrs.get("role") in _CHOOSERS
    return None if is_chooser else attrs["aria-expanded"] == "true"


@per_page
def find_disclosures(page_text: PageText) -> list[int]:
    """Those on show, in document order. Of one within another, the inner one is the control."""
    page, found = page_text.page, list[int]()
    for node in page.nodes:
        may_be = node.tag == "summary" or "aria-expanded" in node.attrs
        if may_be and page_text.present[node.id] and expansion_of(page, node) is not None:
            outer = page.nodes[found[-1]] if found else None
            if outer and outer.contains(node.id) and not _is_tree_item(node):
                found.pop()
            found.append(node.id)
    return found


def _is_tree_item(node: Node) -> bool:
    return node.attrs.get("role") == "treeitem"


def is_popup(node: Node) -> bool:
    """Whether an element is a menu, a tooltip or a dialog."""
    attrs = node.attrs
    if node.tag in ("dialog", "menu") or "popover" in attrs or attrs.get("role") in _POPUP_ROLES:
        return True
    return not _POPUP_WORDS.isdisjoint(split_words(attrs.get("class", "")))


def written_in(page: Snapshot, node: Node) -> Iterator[Node]:
    """The texts in a node that are more than white space, on show or not."""
    number = node.id
    while number < node.end:
        inner = page.nodes[number]
        number = inner.end if inner.tag in NOT_TEXT else number + 1
        if inner.tag == TEXT and not inner.text.isspace():
            yield inner


def find_named_panel(page_text: PageText, control: Node) -> list[Node]:
    """The content that a disclosure names as its own."""
    page = page_text.page
    if control.tag == "summary":
        inner = (page.nodes[number] for number in page.nodes[control.parent].children)
        return [node for node in inner if node is not control and node.tag[0] != ":"]
    references = (_REFERENCE.fullmatch(value) for value in control.attrs.values())
    names = control.attrs.get("aria-controls", "").split() or [one[1] for one in references if one]
    named = (_elements_by_id(page_text).get((control.frame, name)) for name in names)
    return [node for node in named if node and not node.contains(control.id)]


def find_following_panel(
    page: Snapshot, control: Node, last: Node, fits: Callable[[Node], bool]
) -> list[Node]:
    """The first element that fits, after a control and up to the sibling of its record's end."""
    for outer in chain([control], page.ancestors(control)):
        is_record = outer.parent == last.parent
        if not (is_cell(outer) or outer.parent < 0):
            later = siblings_after(page, outer)
            for node in islice(later, 1 if outer is last else 6):
                if is_record and node.id > last.id and outer is not last:
                    break
                if next(written_in(page, node), None) and fits(node):
                    return [node]
        if is_record:
            break
    return []


def siblings_after(page: Snapshot, node: Node) -> Iterator[Node]:
    """The elements that follow a node within its parent."""
    number, end = node.end, page.nodes[node.parent].end
    while number < end:
        sibling = page.nodes[number]
        number = sibling.end
        if sibling.is_element:
            yield sibling


def is_cell(node: Node) -> bool:
    return node.tag in _CELLS or node.attrs.get("role") in _CELLS


def holds_children(page: Snapshot, node: Node, record: Node) -> bool:
    """Whether what a record folds away is more records, as in a tree, and no part of its own."""
    if any(map(_is_tree_item, page.nodes[node.id : min(node.end, node.id + 10)])):
        return True
    cells, own = (sum(map(is_cell, page.elements_in(one))) for one in (node, record))
    is_deeper = node.attrs.get("aria-level", "") > record.attrs.get("aria-level", "9")
    return cells == own > 2 or (is_deeper and cells != 1)


@per_page
def _elements_by_id(page_text: PageText) -> dict[tuple[int, str], Node]:
    nodes = reversed(page_text.page.nodes)
    return {(node.frame, node.attrs["id"]): node for node in nodes if "id" in node.attrs}
