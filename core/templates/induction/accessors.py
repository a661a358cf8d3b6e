"""How to read a given value: a line without tag or hints, and the node that it reads."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from core.errors import PagelensError
from core.page.snapshot import TEXT, Node
from core.semantics.element_values import exact_time, text_with_breaks, value_of
from core.semantics.labels import COLONS
from core.semantics.markup import HEADINGS
from core.semantics.stars import find_drawn_rating
from core.semantics.urls import link_address
from core.structures.uncut import read_uncut
from core.table.table import Value
from core.templates.evidence.candidates import Candidate
from core.templates.evidence.features import names_of
from core.templates.matching.fields import attribute_value, text_pieces, text_value
from core.templates.syntax.ast import TemplateLine, TextField, attribute_line, text_line
from core.text.page_text import PageText

Accessor = tuple[TemplateLine, Node]
_NEAR = 5  # levels above the element that was pointed at
_MOST_INSIDE = 30  # nodes


def read_values(line: TemplateLine, node: Node, page_text: PageText) -> list[Value]:
    values: list[Value] = [attribute_value(node, f.attribute, page_text) for f in line.attributes]
    if line.text:
        pieces = text_pieces(node, line, page_text)
        values.append(text_value(line.text, pieces, node, page_text, {}))
    return [value for value in values if value]


def read_alike(one: TemplateLine, two: TemplateLine, nodes: Sequence[Node], text: PageText) -> bool:
    return all(read_values(one, node, text) == read_values(two, node, text) for node in nodes)


def accessor_at(node: Node, name: str, page_text: PageText) -> Accessor:
    """For what a person means by pointing at an element."""
    node = node if node.is_element else page_text.page.nodes[node.parent]
    if control := control_at(node, page_text):
        return attribute_line(name, "current"), control
    for near in (node, *islice(page_text.page.ancestors(node), _NEAR)):
        rating = find_drawn_rating(page_text, near)
        if rating and any(node.contains(s.id) or s.contains(node.id) for s in rating.stars):
            return attribute_line(name, "rating"), near
    text, own_text = page_text.text(node), read_values(text_line(name), node, page_text)
    if text:
        has_label = own_text and text.removesuffix(str(own_text[0])).rstrip().endswith(COLONS)
        line = text_line(name, whole=not has_label)
        is_title = node.tag in (*HEADINGS, "a")
        has_lines = not is_title and "\n" in text_with_breaks(page_text, node.id, node.end)
        return replace(line, multiline=line.whole and has_lines), node
    for attribute in ("rating", "src", "href", "title", "aria-label"):
        for inner in page_text.page.subtree(node):
            if inner.is_element and attribute_value(inner, attribute, page_text):
                return attribute_line(name, attribute), inner
    raise PagelensError("That element has no text, picture or link. Point at a value.")


def control_at(node: Node, page_text: PageText) -> Node | None:
    """The input, switch or yes/no icon that the node is part of, or that is all it holds."""
    page, text = page_text.page, page_text.text(node)
    around = [node, *islice(page.ancestors(node), _NEAR)][::-1]
    inside = (one for one in page.subtree(node)[:_MOST_INSIDE] if page_text.text(one) == text)
    shown = (one for one in chain(around, inside) if one.is_element and page_text.present[one.id])
    return next((one for one in shown if value_of(page_text, one) is not None), None)


def companions_at(node: Node, name: str, page_text: PageText) -> Iterator[Accessor]:
    """What goes with the value that was pointed at: its link's address, exact time and whole."""
    page, text = page_text.page, page_text.text(node)
    inside = [one for one in page.subtree(node)[:_MOST_INSIDE] if page_text.text(one) == text]
    near = [one for one in (*inside, *islice(page.ancestors(node), _NEAR)) if one.is_element]
    if link := next((one for one in near if one.tag == "a" and link_address(page, one)), None):
        yield attribute_line(f"{name}_url", "href"), link
    if moment := next((one for one in near if exact_time(page_text, one)), None):
        yield attribute_line(f"{name}_exact", "exact"), moment
    if cut := next((one for one in near if read_uncut(page_text, one)), None):
        yield attribute_line(f"full_{name}", "uncut"), cut


def accessor_for(
    candidate: Candidate, field: TemplateLine, name: str, page_text: PageText
) -> Accessor:
    """For a candidate's value, read as `field` read the one of that name if that works."""
    node, nodes = candidate.node, page_text.page.nodes
    if attribute := field.attribute_of(name):
        return replace(attribute_line(name, attribute), hidden=field.hidden), node
    own, whole = (text_line(name, whole, field.hidden) for whole in (False, True))
    if node.tag == TEXT:
        plain = [(own, nodes[node.parent]), (own, node), (whole, nodes[node.parent])]
    else:
        plain = [(whole, _holder(candidate, nodes))]
    typed = [(replace(line, text=field.text), at) for line, at in plain]
    value = candidate.value
    exact = keep_exact(typed, value, page_text) or fit_accessors(plain, value, page_text)
    return (exact or keep_exact([(own, node)], value, page_text) or plain)[0]


def fit_accessors(plain: list[Accessor], value: str, page_text: PageText) -> list[Accessor]:
    """Those that give the value as they are or with `trim`; failing that, with a pattern."""
    trimming = [(replace(line, trim=True), node) for line, node in plain if line.text]
    if exact := keep_exact(plain + trimming, value, page_text):
        return exact
    cutting = [
        (replace(line, text=TextField(line.text.name, "pattern", pattern)), node)
        for line, node in plain
        if line.text
        for pattern in _patterns(value, " ".join(text_pieces(node, line, page_text)))
    ]
    return keep_exact(cutting, value, page_text)


def keep_exact(accessors: list[Accessor], value: str, page_text: PageText) -> list[Accessor]:
    return [each for each in accessors if read_values(*each, page_text) == [value]]


def _patterns(value: str, text: str) -> Iterator[str]:
    """By the words next to the value or, where those recur, by counting words."""
    before, found, after = text.partition(value)
    if found:
        last = "".join(re.findall(r"\S+\s*$", before[-30:]))
        start = ("^" if last == before else "") + _literal(last)
        end = _literal(re.findall(r"^\s*\S+", after[:30])[0]) if after.strip() else "$"
        yield f"{start}(.+?){end}"
        yield rf"^(?:\S+ ){{{len(before.split())}}}(\S+(?: \S+){{{value.count(' ')}}})"


def _literal(text: str) -> str:
    escaped = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)
    return re.sub(r"\d+", r"\\d+", escaped)


def _holder(candidate: Candidate, nodes: list[Node]) -> Node:
    """Prose and headings are read from their block: on another page, a part may be marked up."""
    node = candidate.node
    if candidate.value.count(" ") > 2 or candidate.outer.tag in HEADINGS:
        while node is not candidate.outer and node.style.display == "inline":
            if node.tag == "a" or names_of(node):
                break
            node = nodes[node.parent]
    return node
