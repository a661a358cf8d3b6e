"""Texts of several paragraphs, such as the body of a comment, which are one value each."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from core.page.snapshot import TEXT, Node
from core.structures.columns.paths import Places
from core.structures.feature_index import HEADINGS
from core.text.page_text import is_block

_PARAGRAPHS = frozenset(("p", "blockquote", "pre", "ul", "ol"))
_ONE_TEXT = frozenset(("a", "td", "th", *HEADINGS))
_SENTENCE = 40  # letters


def find_prose(places: Places, known: dict[int, bool]) -> tuple[dict[int, bool], dict[int, int]]:
    """The keys of the places that hold prose; and by its first node, where each such text ends."""
    runs: dict[int, list[list[Node]]] = defaultdict(list)
    for block, members in zip(places.blocks, places.members, strict=True):
        children: dict[int, list[Node]] = defaultdict(list)
        for node in members[len(block.nodes) == 1 :]:  # a whole record is no paragraph
            if places.outline.fields[node.id] and _is_paragraph(places, node):
                children[node.parent].append(node)
        for parent, run in children.items():
            runs[places.of[parent].key].append(run)
    keys = {key: True for key, some in runs.items() if _is_prose(places, some)} | known
    ends = {run[0].id: run[-1].end for key in keys for run in runs.get(key, ())}
    return keys, ends | {node.children[0]: node.end for node in _broken_texts(places)}


def _broken_texts(places: Places) -> Iterator[Node]:
    """Titles and table cells that are mostly one text, but here are cut by <br> or plain spans."""
    fields, alike = places.outline.fields, defaultdict(list)
    for members in places.members:
        for node in members:
            if node.tag in _ONE_TEXT and fields[node.id]:
                left = round(node.box.left) if node.box and node.tag in ("td", "th") else 0
                alike[places.of[node.id].key, left].append(node)
    for nodes in alike.values():
        broken = [node for node in nodes if fields[node.id] > 1]
        if 2 * len(broken) <= len(nodes):
            for node in broken:
                inner = places.outline.nodes[node.id + 1 : node.end]
                if all(
                    one.tag in (TEXT, "br", "span") and "class" not in one.attrs for one in inner
                ):
                    yield node


def _is_paragraph(places: Places, node: Node) -> bool:
    if node.tag == TEXT:
        return True
    names = node.attrs.get("class", "").split()
    return node.tag in _PARAGRAPHS and not any(name in places.usual for name in names)


def _is_prose(places: Places, runs: list[list[Node]]) -> bool:
    """Whether the paragraphs are long, and some records have more of them and some fewer."""
    if len(runs) < 2 or all(len(run) == 1 for run in runs):
        return False
    outline = places.outline
    counts = Counter(_lines(places, run) for run in runs)
    if len(counts) < 2 or max(counts.values()) > 0.8 * len(runs):
        return False
    opens_plainly = sum(outline.opening[run[0].id].endswith("normal text") for run in runs)
    letters = sum(outline.letters(run[0].id, run[-1].end) for run in runs)
    per_line = letters / sum(lines * seen for lines, seen in counts.items())
    return 2 * opens_plainly > len(runs) and per_line >= _SENTENCE * (1 if len(counts) > 2 else 2)


def _lines(places: Places, run: list[Node]) -> int:
    """The number of paragraphs, be they elements or parted by <br>."""
    nodes, lines, is_open = places.outline.nodes, 0, False
    for number in nodes[run[0].parent].children:
        if run[0].id <= number <= run[-1].id:
            breaks = nodes[number].tag == "br" or is_block(nodes[number])
            has_text = places.outline.fields[number] > 0
            lines += has_text and (breaks or not is_open)
            is_open = not breaks and (is_open or has_text)
    return lines
