"""Whether a hint holds for an element."""

import re
from functools import lru_cache

from core.page.snapshot import TEXT, Node
from core.templates.elements import Elements
from core.templates.language import Hint, Line

_AROUND_LABEL = " :：.-–—*#"


def holds(hint: Hint, node: Node, line: Line, elements: Elements) -> bool:
    match hint.kind:
        case "class":
            return hint.name in node.attrs.get("class", "").split()
        case "id":
            return node.attrs.get("id") == hint.name
        case "attribute":
            value = node.attrs.get(hint.name, node.attrs.get(hint.name.lower()))
            return value is not None and hint.value in ("", value, *value.split())
        case "in":
            return any(selects(hint.name, above) for above in elements.page.ancestors(node))
        case "not":
            around = (node, *elements.page.ancestors(node))
            return not any(selects(hint.name, each) for each in around)
        case "nth":
            return elements.position[node.id] == int(hint.name)
    return _is_labelled(node, label_key(hint.name), line.whole, elements)


def names_element(hint: Hint) -> bool:
    """Whether the hint says what an element is, so well that its tag may change."""
    return hint.kind in ("class", "id") or (hint.kind == "attribute" and bool(hint.value))


def selects(selector: str, node: Node) -> bool:
    """For the selectors that `in` and `not` take: a tag, classes and an id."""
    tag, parts = _split(selector)
    return tag in ("", node.tag) and all(
        name in node.attrs.get("class" if mark == "." else "id", "").split() for mark, name in parts
    )


@lru_cache(maxsize=256)
def _split(selector: str) -> tuple[str, list[tuple[str, str]]]:
    return re.split("[.#]", selector)[0].lower(), re.findall(r"([.#])([^.#]+)", selector)


def label_key(text: str) -> str:
    """Labels are equal whatever their letter case, spacing and closing punctuation."""
    return " ".join(text.casefold().split()).strip(_AROUND_LABEL)


def _is_labelled(node: Node, label: str, whole: bool, elements: Elements) -> bool:
    """The label comes just before the text, or opens it, or heads its table column."""
    content = elements.reading.content
    inside = range(node.id, node.end) if whole or node.tag == TEXT else node.children
    first = next((i for i in inside if content[i].strip()), None)
    if first is not None:
        if label_key(content[first]) == label:  # this is the label, unless a value follows
            return any(content[i].strip(_AROUND_LABEL) for i in inside if i > first)
        if re.match(rf"{re.escape(label)}\s*[:：]", label_key(content[first])):
            return True
    before = elements.words_before(node.id if first is None else first)
    if before and label in (
        label_key(content[before.id]),
        label_key(elements.reading.text(parent))
        if (parent := elements.nodes[before.parent]).end <= node.id
        else None,
    ):
        return True
    return node.tag in ("td", "th") and label_key(column_heading(node, elements)) == label


def column_heading(cell: Node, elements: Elements) -> str:
    """The text of the heading above this cell in its table's first row, or ""."""
    page = elements.page
    row = page.nodes[cell.parent]
    table = next((node for node in page.ancestors(row) if node.tag == "table"), None)
    if table is None:
        return ""
    first = next(
        (page.nodes[i] for i in range(table.id, row.id) if page.nodes[i].tag == "tr"), None
    )
    column = sum(_span(other) for other in page.elements_in(row) if other.id < cell.id)
    headings = page.elements_in(first) if first else []
    if (
        first
        and page.nodes[first.parent].tag != "thead"
        and headings[-1:]
        and headings[-1].tag != "th"
    ):
        return ""
    for heading in headings:
        column -= _span(heading)
        if column < 0:
            return elements.reading.text(heading)
    return ""


def _span(cell: Node) -> int:
    span = cell.attrs.get("colspan", "")
    return int(span[:4]) if span.isdecimal() else 1
