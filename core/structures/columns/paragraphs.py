"""Texts of several paragraphs, such as the body of a comment, which are one value each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise, takewhile

from core.page.snapshot import TEXT, Node
from core.semantics.grid import is_cell, is_data_cell
from core.semantics.labels import column_header, leading_label
from core.semantics.markup import HEADINGS
from core.structures.blocks import most, sample
from core.structures.columns.paths import FieldPaths
from core.structures.feature_index import font_of
from core.text.page_text import is_block

_PARAGRAPHS = frozenset(("p", "blockquote", "pre", "ul", "ol"))
_IN_PROSE = _PARAGRAPHS | {"a", "b", "code", "em", "i", "strong"}
_ONE_TEXT = frozenset(("a", *HEADINGS))
_PIECES = frozenset((TEXT, "br", "span"))
_LINES = _PIECES | {"p", "div", "ul", "ol", "li", "::marker"}
_SENTENCE = 40  # letters
_PAUSES, _CUTS = " \n\t\xa0,;|·", 3
_STOPS = tuple(".!?…。！？")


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
    ends = dict(span for key in keys for span in _spans_of(paths, groups.get(key, [])))
    return keys, ends | {node.children[0]: node.end for node in _broken_texts(paths)}


def _spans_of(paths: FieldPaths, groups: list[list[Node]]) -> Iterator[tuple[int, int]]:
    """A few texts open or close with what others have in their midst, such as a link."""
    nodes, content = paths.index.nodes, paths.index.page_text.content

    def kind(node: Node) -> tuple[str, str]:
        return node.tag, node.attrs.get("class", "")

    def is_blank(node: Node) -> bool:
        return not any(map(str.strip, content[node.id : node.end]))

    def may_belong(node: Node) -> bool:
        """What other texts have in their midst, a listing, or any box of a definition."""
        has_listing = any(one.tag == "pre" for one in nodes[node.id : node.end])
        is_part = is_block(node) and (has_listing or nodes[node.parent].tag == "dd")
        return kind(node) in inner or is_blank(node) or is_part

    def edge(numbers: Iterable[int]) -> list[Node]:
        run = takewhile(may_belong, (nodes[i] for i in numbers))
        return [node for node in run if node.id in paths.of and not is_blank(node)]

    inside = (node for group in groups for node in nodes[group[0].id : group[-1].end])
    inner = {kind(node) for node in inside if node.tag in _IN_PROSE}
    edges = []
    for group in groups:
        siblings = nodes[group[0].parent].children
        before, after = siblings.index(group[0].id), siblings.index(group[-1].id) + 1
        edges.append([*edge(reversed(siblings[:before])), *edge(siblings[after:])])
    counts = Counter(one for found in edges for one in set(map(kind, found)))
    for group, found in zip(groups, edges, strict=True):
        is_rare = all(3 * counts[kind(node)] <= len(groups) for node in found)
        parts = [*group, *found] if is_rare else group
        yield min(node.id for node in parts), max(node.end for node in parts)


def _broken_texts(paths: FieldPaths) -> Iterator[Node]:
    """Titles and table cells that are one text, though cut into lines or plain spans.

    That is so if most others like them are in one piece, or if one header names all the lines.
    A formula is one text whatever its markup.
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
        if is_headed and not is_rare and most(_is_formula(paths, node) for node in sample(broken)):
            yield from broken
            continue
        for node in broken if is_rare or is_headed else ():
            inner = paths.index.nodes[node.id + 1 : node.end]
            if _are_plain(inner, _LINES if is_headed else _PIECES, not is_rare):
                yield node


def _is_formula(paths: FieldPaths, cell: Node) -> bool:
    """Whether markup cuts its text where nothing parts it, as in <b>max(</b>load<b>)</b>=2."""
    texts = [one for one in paths.index.page.subtree(cell) if one.lines and one.text.strip(_PAUSES)]
    touching = (
        not (one.text[-1].isspace() or other.text[0].isspace())
        and abs(one.lines[-1].box.right - other.lines[0].box.left) < 1
        for one, other in pairwise(texts)
    )
    return sum(touching) >= _CUTS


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
    if len(counts) > 1 and all(_is_sentence(paths, node) for one in sample(groups) for node in one):
        return True
    quotes = sum(any(node.tag in ("blockquote", "pre") for node in one) for one in groups)
    if 0 < quotes < 0.8 * len(groups) and most(any(n.tag == "p" for n in one) for one in groups):
        return True
    if len(counts) < 2 or max(counts.values()) > 0.8 * len(groups):
        return False
    opens_plainly = sum(index.opening[group[0].id].endswith("normal text") for group in groups)
    letters = sum(index.letters(group[0].id, group[-1].end) for group in groups)
    per_line = letters / sum(lines * seen for lines, seen in counts.items())
    return 2 * opens_plainly > len(groups) and per_line >= _SENTENCE * (1 if len(counts) > 2 else 2)


def _is_sentence(paths: FieldPaths, node: Node) -> bool:
    """However short: a field in a paragraph of its own seldom has a full stop, or bullets."""
    if node.tag in ("ul", "ol"):
        before = paths.index.nodes[paths.index.kids[node.parent][0]]
        return before.tag == "p" and any(
            n.tag == "::marker" for n in paths.index.page.subtree(node)
        )
    return node.tag == "p" and paths.index.page_text.text(node).endswith(_STOPS)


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
