"""Whether a hint holds for an element."""

import re

from core.page.snapshot import TEXT, Node
from core.semantics.labels import AROUND_LABEL, column_header, label_key, words_before
from core.templates.matching.elements import Elements
from core.templates.syntax.ast import Hint, TemplateLine
from core.text.page_text import PageText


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
            return int(hint.name) in (
                elements.position(node),
                elements.index.position_from_end(node),
            )
    return _is_labelled(node, label_key(hint.name), line.whole, elements.page_text)


def names_element(hint: Hint) -> bool:
    """Whether the hint says what an element is, so well that its tag may change."""
    return hint.kind in ("class", "id") or (hint.kind == "attribute" and bool(hint.value))


def _is_labelled(node: Node, label: str, whole: bool, page_text: PageText) -> bool:
    """The label comes just before the text, or opens it, or heads its table column."""
    content = page_text.content
    inside = range(node.id, node.end) if whole or node.tag == TEXT else node.children
    first = next((i for i in inside if content[i].strip()), None)
    if first is not None:
        if label_key(content[first]) == label:  # this is the label, unless a value follows
            return any(content[i].strip(AROUND_LABEL) for i in inside if i > first)
        if re.match(rf"{re.escape(label)}\s*[:：]", label_key(content[first])):
            return True
    if before := words_before(page_text, node.id if first is None else first):
        holder = page_text.page.nodes[before.parent]
        whole_text = page_text.text(holder) if holder.end <= node.id else content[before.id]
        if label in (label_key(content[before.id]), label_key(whole_text)):
            return True
    return node.tag in ("td", "th") and label_key(column_header(page_text, node)) == label
