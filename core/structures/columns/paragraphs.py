"""Texts of several paragraphs, such as the body of a comment, which are one value each."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from core.page.snapshot import TEXT, Node
from core.semantics.grid import is_cell, is_data_cell
from core.semantics.labels import column_header, leading_label
from core.semantics.markup import HEADINGS
from core.structures.columns.paths import FieldPaths
from core.structures.feature_index import font_of
from core.text.page_text import is_block

_PARAGRAPHS = frozenset(("p", "blockquote", "pre", "ul", "ol"))
_ONE_TEXT = frozenset(("a", *HEADINGS))
_PIECES = frozenset((TEXT, "br", "span"))
_LINES = _PIECES | {"p", "div", "ul", "ol", "li", "::marker"}
_SENTENCE = 40  # letters


def find_prose(paths: FieldPaths, saved: dict[int, bool]) -> tuple[dict[int, bool], dict[int, int]]:
    """The keys of the paths that hold prose; and by its first node, where each such text ends."""
    groups: dict[int, list[list[Node]]] = defaultdict(list)
    for block, members, end in zip(paths.blocks, paths.members, paths.ends, strict=True):
        children: dict[int, list[Node]] = defaultdict(list)
        for node in members[len(block.nodes) == 1 :]:  # a whole record is no paragraph
            if paths.index.fields[node.id] and node.end <= end and _is_paragraph(paths, node):
                children[node.parent].append(node)
        for parent, group in children.items():
            groups[paths.of[parent].key].append(group)
    keys = {key: True for key, some in groups.items() if _is_prose(paths, some)} | saved
    ends = {group[0].id: group[-1].end for key in keys for group in groups.get(key, ())}
    return keys, ends | {node.children[0]: node.end for node in _broken_texts(paths)}


def _broken_texts(paths: FieldPaths) -> Iterator[Node]:
    """Titles and table cells that are one text, though cut into lines or plain spans.

    That is so if most others like them are in one piece, or if one header names all the lines.
    """
    page_text, fields, alike = paths.index.page_text, paths.index.fields, defaultdict(list)
    for members in paths.members:
        for node in members:
            if fields[node.id] and (node.tag in _ONE_TEXT or is_cell(node)):
                left = round(node.box.left) if node.box and is_cell(node) else 0
                alike[paths.of[node.id].key, left].append(node)
    for nodes in alike.values():
        broken = [node for node in nodes if fields[node.id] > 1]
        is_rare = 2 * len(broken) <= len(nodes)
        is_headed = broken and is_data_cell(nodes[0]) and column_header(page_text, broken[0])
        for node in broken if is_rare or is_headed else ():
            inner = paths.index.nodes[node.id + 1 : node.end]
            if _are_plain(inner, _LINES if is_headed else _PIECES, not is_rare):
                yield node


def _are_plain(nodes: list[Node], tags: frozenset[str], must_be_even: bool) -> bool:
    """Whether nothing sets any of them apart: no class, and if so asked no label or other look."""
    texts = [node for node in nodes if node.tag == TEXT]
    looks = {(font_of(node.style), node.style.color) for node in texts if node.text.strip()}
    is_even = len(looks) == 1 and not any(leading_label(node.text.strip()) for node in texts)
    is_bare = all(node.tag in tags and "class" not in node.attrs for node in nodes)
    return is_bare and (is_even or not must_be_even)


def _is_paragraph(paths: FieldPaths, node: Node) -> bool:
    if node.tag == TEXT:
        return True
    names = node.attrs.get("class", "").split()
    return node.tag in _PARAGRAPHS and not any(name in paths.usual for name in names)


def _is_prose(paths: FieldPaths, groups: list[list[Node]]) -> bool:
    """Whether the paragraphs are long, and some records have more of them and some fewer."""
    if len(groups) < 2 or all(len(group) == 1 for group in groups):
        return False
    index = paths.index
    counts = Counter(_lines(paths, group) for group in groups)
    if len(counts) < 2 or max(counts.values()) > 0.8 * len(groups):
        return False
    opens_plainly = sum(index.opening[group[0].id].endswith("normal text") for group in groups)
    letters = sum(index.letters(group[0].id, group[-1].end) for group in groups)
    per_line = letters / sum(lines * seen for lines, seen in counts.items())
    return 2 * opens_plainly > len(groups) and per_line >= _SENTENCE * (1 if len(counts) > 2 else 2)


def _lines(paths: FieldPaths, group: list[Node]) -> int:
    """The number of paragraphs, be they elements or parted by <br>."""
    nodes, lines, is_open = paths.index.nodes, 0, False
    for number in nodes[group[0].parent].children:
        if group[0].id <= number <= group[-1].id:
            breaks = nodes[number].tag == "br" or is_block(nodes[number])
            has_text = paths.index.fields[number] > 0
            lines += has_text and (breaks or not is_open)
            is_open = not breaks and (is_open or has_text)
    return lines
