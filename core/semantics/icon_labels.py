"""The icon or the tooltip that says what a bare value is, as a bed does before "3"."""

import re
from itertools import islice
from pathlib import PurePosixPath

from core.page.snapshot import Node
from core.semantics.element_values import name_of_icon
from core.semantics.grid import is_cell
from core.semantics.icons import LARGEST_ICON, describe_icon, is_drawn_as_icon
from core.semantics.markup import CONTROLS
from core.text.page_text import PageText

_MOST_NODES, _MOST_LEVELS = 20, 3  # of what holds the value and its icon
_NAME = re.compile(r"[^\W\d][^\d]{0,24}|icon [\da-f]{4}")


def read_icon_label(page_text: PageText, node: Node) -> str:
    """That of a text; or, for a link that has no words, what its icon is called."""
    if node.tag == "a" and node.end - node.id <= _MOST_NODES and not page_text.text(node):
        inner = (_name_icon(page_text, one) for one in page_text.page.subtree(node))
        names = [name_of_icon(page_text, node), *inner]
    else:
        names = _list_names_around(page_text, node) if node.tag != "a" else []
    own = page_text.content[node.id].strip().casefold()
    return next((name for name in names if _NAME.fullmatch(name) and name.casefold() != own), "")


def _list_names_around(page_text: PageText, text: Node) -> list[str]:
    """From the elements that hold only that text, and from an icon right before them."""
    page, holders = page_text.page, [text]
    for up in islice(page.ancestors(text), _MOST_LEVELS):
        if is_cell(up) or up.end - up.id > _MOST_NODES or not _holds_only(page_text, up, text):
            break
        holders.append(up)
    outer = holders[-1]
    earlier = page.nodes[max(outer.parent, outer.id - _MOST_NODES) : outer.id]
    siblings = (n for n in earlier if n.parent == outer.parent and (n.box or n.lines))
    before = [node for node in siblings if node.is_element or node.text.strip()][-1:]
    inside = dict.fromkeys(number for up in holders for number in range(up.id, up.end))
    near = [page.nodes[number] for number in inside]  # the nearest first
    near += (node for node in before if _holds_only(page_text, node, text))
    controls = [node for node in near if node.tag in CONTROLS and not node.contains(text.id)]
    near = [node for node in near if not any(one.contains(node.id) for one in controls)]
    tips = (holder.attrs.get("title", "").strip() for holder in holders)
    return [*tips, *(_name_icon(page_text, n) for n in near if not n.contains(text.id))]


def _holds_only(page_text: PageText, node: Node, text: Node) -> bool:
    nodes, others = page_text.page.nodes, (n for n in range(node.id, node.end) if n != text.id)
    worded = (nodes[number] for number in others if re.search(r"\w", page_text.content[number]))
    return all(is_drawn_as_icon(page_text, nodes[one.parent]) for one in worded)


def _name_icon(page_text: PageText, node: Node) -> str:
    # Until its file has come, a picture is as wide as the words that stand in for it.
    width = node.box.width if node.box and node.tag != "img" else 0
    is_small = node.box and max(width, node.box.height) <= LARGEST_ICON
    if not (node.is_element and (is_small or node.style.display == "contents")):
        return ""
    if is_drawn_as_icon(page_text, node):
        return page_text.text(node)
    file = PurePosixPath(node.attrs.get("src", "")[:300].partition("?")[0]).stem
    return name_of_icon(page_text, node) or describe_icon(page_text, node) or file
