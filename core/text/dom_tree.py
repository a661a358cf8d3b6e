"""The page as a tree to browse, a few rows at a time however large it is."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

from core.page.snapshot import DOCUMENT, TEXT, Node
from core.text.inspection import why_all_hidden
from core.text.page_text import PageText

MOST_ROWS = 100  # under one row; more children come in ranges
_LONGEST = 80


class Branch(NamedTuple):
    """A node, or else a range of its children."""

    node: int
    start: int = 0
    stop: int = 0


class TreeRow(Struct, frozen=True):
    branch: Branch
    name: str
    has_rows: bool
    text: str = ""
    hidden: str = ""  # the reason
    handle: int = 0


class DomTree:
    def __init__(self, page_text: PageText) -> None:
        self._page_text, self._page = page_text, page_text.page
        self._children: dict[int, list[Node]] = {}

    def list_rows(self, branch: Branch) -> list[TreeRow]:
        node, rows = self._page.nodes[branch.node], []
        for part in self._divide(branch):
            if part.stop:
                name = f"{part.start + 1:,} to {part.stop:,}"
                rows.append(TreeRow(part, name, True, handle=node.handle))
            else:
                rows.append(self._describe(self._page.nodes[part.node]))
        return rows

    def find_path(self, node: Node) -> list[Branch]:
        """From the top document down to the node's row, or to the row that has its text."""
        path = [Branch(0)]
        while inner := next((b for b in self._divide(path[-1]) if self._holds(b, node.id)), None):
            path.append(inner)
        return path

    def find_again(self, branches: Iterable[Branch]) -> Iterator[Branch]:
        """Those of an earlier capture, given with handles in place of ids, that are still here."""
        wanted = list(branches)
        handles = {branch.node for branch in wanted}
        nodes = (n for n in reversed(self._page.nodes) if n.handle and n.handle in handles)
        ids = {node.handle: node.id for node in nodes}
        return (branch._replace(node=ids[branch.node]) for branch in wanted if branch.node in ids)

    def _divide(self, branch: Branch) -> list[Branch]:
        children = self._list_children(self._page.nodes[branch.node])
        start, stop, size = branch.start, min(branch.stop or len(children), len(children)), 1
        while stop - start > size * MOST_ROWS:
            size *= MOST_ROWS
        if size == 1:
            return [Branch(child.id) for child in children[start:stop]]
        return [Branch(branch.node, at, min(at + size, stop)) for at in range(start, stop, size)]

    def _holds(self, branch: Branch, number: int) -> bool:
        node = self._page.nodes[branch.node]
        if not branch.stop:
            return node.contains(number)
        children = self._list_children(node)
        return children[branch.start].id <= number < children[branch.stop - 1].end

    def _list_children(self, node: Node) -> list[Node]:
        """A text that is all of its element has no row of its own."""
        if node.id not in self._children:
            children = self._list_content(node)
            is_inline = len(children) == 1 and children[0].tag == TEXT
            self._children[node.id] = [] if is_inline else children
        return self._children[node.id]

    def _list_content(self, node: Node) -> list[Node]:
        children = (self._page.nodes[number] for number in node.children)
        return [n for n in children if n.is_element or n.tag == DOCUMENT or n.text.strip()]

    def _describe(self, node: Node) -> TreeRow:
        page, has_rows = self._page, bool(self._list_children(node))
        is_token = node.tag == "input" and node.attrs.get("type") == "hidden"
        text = (
            ""
            if has_rows or is_token
            else "".join(n.text for n in (node, *self._list_content(node)))
        )
        name = "" if node.tag == TEXT else node.tag
        if node.tag == DOCUMENT:
            text = page.frames[node.frame].url
        elif node.is_element:
            name += f"#{node.attrs['id']}" if node.attrs.get("id") else ""
            name += "".join(f".{word}" for word in node.attrs.get("class", "").split()[:3])
            if not node.in_shadow and any(page.nodes[n].in_shadow for n in node.children[:3]):
                text = f"#shadow-root {text}"
        why = why_all_hidden(self._page_text, node)
        name, text = (" ".join(words.strip()[:_LONGEST].split()) for words in (name, text))
        reason = why.reason.value if why else ""
        return TreeRow(Branch(node.id), name, has_rows, text, reason, node.handle)
