"""Whether a hint holds for an element."""

import re
from functools import lru_cache

from core.page.snapshot import TEXT, Node
from core.templates.matching.elements import Elements
from core.templates.syntax.ast import Hint, TemplateLine

_AROUND_LABEL = " :：.-–—*#"


def is_satisfied(hint: Hint, node: Node, line: TemplateLine, elements: Elements) -> bool:
    match hint.kind:
        case "class":
            return hint.name in node.attrs.get("class", "").split()
        case "id":
            return node.attrs.get("id") == hint.name
        case "attribute":
            value = node.attrs.get(hint.name, node.attrs.get(hint.name.lower()))
            return value is not None and hint.value in ("", value, *value.split())
        case "in":
            return bool(elements.within(hint.name)[node.parent])
        case "not":
            return not elements.within(hint.name)[node.id]
        case "nth":
            return int(hint.name) in (elements.position[node.id], elements.position_from_end(node))
    return _is_labelled(node, label_key(hint.name), line.whole, elements)


def names_element(hint: Hint) -> bool:
    """Whether the hint says what an element is, so well that its tag may change."""
    return hint.kind in ("class", "id") or (hint.kind == "attribute" and bool(hint.value))


@lru_cache(maxsize=4096)
def label_key(text: str) -> str:
    """Labels are equal whatever their letter case, spacing and closing punctuation."""
    return " ".join(text.casefold().split()).strip(_AROUND_LABEL)


def _is_labelled(node: Node, label: str, whole: bool, elements: Elements) -> bool:
    """The label comes just before the text, or opens it, or heads its table column."""
    content = elements.page_text.content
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
        label_key(elements.page_text.text(parent))
        if (parent := elements.nodes[before.parent]).end <= node.id
        else None,
    ):
        return True
    return node.tag in ("td", "th") and label_key(elements.heading(node)) == label
