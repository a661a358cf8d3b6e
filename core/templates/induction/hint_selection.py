"""Choosing the few, readable hints that tell some elements from the others."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, takewhile

from msgspec.structs import replace

from core.page.snapshot import Node
from core.semantics.grid import is_cell
from core.semantics.icon_labels import read_icon_label
from core.semantics.labels import as_label, column_header, label_of, words_before
from core.semantics.names import is_fleeting, is_generated
from core.templates.induction.accessors import read_alike, read_values
from core.templates.matching.elements import Elements, classes
from core.templates.matching.fields import text_pieces
from core.templates.syntax.ast import HINT_WORDS, Hint, TemplateLine, TextField
from core.templates.syntax.line_parser import ATTRIBUTE, WORD
from core.text.page_text import PageText

_MOST_HINTS = 4
_PLAIN_TAGS = ("div", "span")
_LONGEST_VALUE = 40
_SHAPES = (r"^\d", r"^\D", r"\d", r"\d$", r"\d{5}", "^[^,]+$")
_TELLING = re.compile(
    "itemprop|itemtype|property|role|rel|name|type|headers|colspan|aria-colindex|data-.*|.+-(?:field|id|key)"
)


def hints_for(
    line: TemplateLine,
    nodes: Sequence[Node],
    rivals: Sequence[Node],
    elements: Elements,
    *,
    floor: int,
    far: bool = False,
    counted: bool = True,
) -> tuple[Hint, ...]:
    """Hints that hold for every node, and rule out as many rivals as can be.

    `floor` is the depth above which containers say nothing, `far` asks for a hint that reaches
    any depth, and `counted` allows a position.
    """
    worth: dict[Hint, float] = {}
    passing: dict[Hint, set[int]] = {}  # the rivals for which it holds

    def offer(hints: Iterable[tuple[Hint, float]]) -> None:
        for hint, value in dict(hints).items():
            if hint not in passing and all(elements.satisfies(n, hint, line) for n in nodes):
                worth[hint] = value
                passing[hint] = {n.id for n in rivals if elements.satisfies(n, hint, line)}

    offer(_candidates(nodes, elements, floor, counted))
    left = {node.id for node in rivals}
    chosen: list[Hint] = []
    # Even without rivals on this page, one good name makes a line clearer and safer on the next.
    names = [h for h in worth if worth[h] >= 0.95 or (far and h.locates)]
    while left and len(chosen) < _MOST_HINTS:
        offer(_exclusions([node for node in rivals if node.id in left], elements, floor))
        best = max(worth, key=lambda hint: len(left - passing[hint]) * worth[hint], default=None)
        if best is None or left <= passing[best]:
            break
        chosen.append(best)
        left &= passing[best]
        if best.kind == "nth":  # a second position would only fit this page's chance counts
            worth = {hint: value for hint, value in worth.items() if hint.kind != "nth"}
    if names and not any(hint.locates for hint in chosen):
        chosen.insert(0, max(names, key=worth.__getitem__))
    return tuple(sorted(chosen, key=lambda hint: hint.kind in HINT_WORDS))


def add_type(
    line: TemplateLine,
    nodes: Sequence[Node],
    rivals: Sequence[Node],
    page_text: PageText,
    fewest: int,
) -> TemplateLine:
    """The line with a type that every node passes, if that rules out more of the rivals.

    A word needs `fewest` nodes to go by.
    """
    if not (line.text and rivals) or line.text.type or line.joined:
        return line
    text = " ".join(text_pieces(nodes[0], line, page_text))
    kinds = [("price", ""), ("number", ""), ("date", "")]
    if len(nodes) >= fewest:
        words = re.findall(r"[^\W\d]{3,}|(?<=\d )[^\W\d]{2}", text)[:5]  # or a unit
        singular = (word.removesuffix("s") for word in words if text[:1].isdigit())
        parts = [*re.findall(r"[%+(,@]", text), *words, *singular]
        kinds += [("with", part) for part in dict.fromkeys(parts)]
    if len(nodes) >= min(fewest, 2):
        kinds += [("pattern", shape) for shape in _SHAPES]
    options = [replace(line, text=TextField(line.text.name, *kind)) for kind in kinds]
    fitting = [line, *(each for each in options if read_alike(each, line, nodes, page_text))]
    return min(fitting, key=lambda each: sum(len(read_values(each, n, page_text)) for n in rivals))


def _candidates(
    nodes: Sequence[Node], elements: Elements, floor: int, counted: bool
) -> Iterator[tuple[Hint, float]]:
    """What is true of the first node, each with how well it tends to last."""
    node, page, content = nodes[0], elements.page, elements.page_text.content
    for mark, name in _names(node):
        yield Hint("class" if mark == "." else "id", name), _worth(name)
    for name, value in node.attrs.items():
        if _TELLING.fullmatch(name) and re.fullmatch(ATTRIBUTE, name):
            if value.strip() and len(value) <= _LONGEST_VALUE:
                lasting = name in ("itemprop", "data-testid", "data-test")
                yield Hint("attribute", name, value), _worth(value) * (1 if lasting else 0.7)
            yield Hint("attribute", name), 0.55
    if label := label_of(elements.page_text, node):
        is_header = is_cell(node) or column_header(elements.page_text, node)
        yield Hint("label", label), 1.01 if is_header else 0.99  # a header outlasts classes
    elif len(nodes) >= 3 and (before := words_before(elements.page_text, node.id)):
        text = as_label(content[before.id])
        if text and not re.search(r"\d", text):  # words before every value are nearly as good
            yield Hint("label", text), 0.4
    texts = (page.nodes[at] for at in range(node.id, node.end) if content[at].strip())
    if name := read_icon_label(elements.page_text, next(texts, node)):
        yield Hint("label", name), 0.6
    above = takewhile(lambda up: elements.depth[up.id] > floor, page.ancestors(node))
    for distance, container in enumerate(islice(above, 12)):
        near = 0.9 - distance / 100
        yield from ((Hint("in", mark + n), _worth(n) * near) for mark, n in _names(container))
        if re.fullmatch(WORD, container.tag):
            yield Hint("in", container.tag), near * (0.3 if container.tag in _PLAIN_TAGS else 0.8)
    if counted:
        yield Hint("nth", str(elements.position(node))), 0.45
        if (from_end := elements.index.position_from_end(node)) >= -2:
            yield Hint("nth", str(from_end)), 0.4


def _exclusions(
    rivals: Sequence[Node], elements: Elements, floor: int
) -> Iterator[tuple[Hint, float]]:
    """What is true of some rivals, to be ruled out."""
    kinds = {elements.kind(node): node for node in rivals}
    for rival in islice(kinds.values(), 8):
        for node in (rival, *islice(elements.page.ancestors(rival), 3)):
            if elements.depth[node.id] > floor:
                yield from ((Hint("not", mark + n), _worth(n) * 0.4) for mark, n in _names(node))
                if node.tag not in _PLAIN_TAGS and re.fullmatch(WORD, node.tag):
                    yield Hint("not", node.tag), 0.35


def _names(node: Node) -> list[tuple[str, str]]:
    names = [*((".", name) for name in classes(node)), ("#", node.attrs.get("id", ""))]
    usable = (each for each in names if re.fullmatch(WORD, each[1]) and len(each[1]) < 80)
    return [(mark, name) for mark, name in usable if mark == "." or not re.search(r"\d{4}", name)]


@lru_cache(maxsize=4096)
def _worth(name: str) -> float:
    return 0.3 if is_generated(name) else 0.5 if is_fleeting(name) else 1


def lasting_classes(node: Node) -> set[str]:
    return {name for name in classes(node) if _worth(name) == 1 and not re.search(r"\d", name)}
