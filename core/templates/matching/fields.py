"""Reading a field's value from an element, and checking its type."""

import re
from collections.abc import Callable, Mapping

from core.errors import BadInput, PagelensError
from core.page.snapshot import TEXT, Node
from core.semantics.element_values import (
    exact_time,
    name_of_icon,
    rating_of,
    text_with_breaks,
    trim_separators,
    value_of,
)
from core.semantics.icons import describe_icon
from core.semantics.stars import find_drawn_rating
from core.semantics.urls import has_picture, image_address, link_address
from core.structures.folds.panels import assemble, cut_out
from core.structures.uncut import read_uncut
from core.table.table import Value
from core.table.values import kind_of, kind_of_column
from core.templates.syntax.ast import TemplateLine, TextField
from core.text.page_text import PageText

Functions = Mapping[str, Callable[[str, Node], object]]

LINK_ATTRIBUTES = ("href", "src", "action", "poster", "cite", "data-src", "data-href")
# What detection reads from an element besides its text, under names that no attribute has.
READERS: dict[str, Callable[[PageText, Node], str | None]] = {
    "current": value_of,
    "exact": exact_time,
    "uncut": read_uncut,
    "icon": lambda page_text, node: name_of_icon(page_text, node) or describe_icon(page_text, node),
    "rating": lambda page_text, node: rating_of(node) or _count_stars(page_text, node),
}
_INT = re.compile(r"[-+]?[0-9]+(?:[eE]\+?[0-9]+)?")
_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE]-[0-9]+)")
_PATTERN_SECONDS = 1.0


def _count_stars(page_text: PageText, node: Node) -> str | None:
    return rating.value if (rating := find_drawn_rating(page_text, node)) else None


def text_pieces(node: Node, line: TemplateLine, page_text: PageText) -> list[str]:
    """The element's own texts, or with `whole` its one whole text. None of them is blank."""
    nodes = page_text.page.nodes
    if line.multiline and (line.whole or node.tag == TEXT):
        shown = not line.hidden
        texts = [
            text_with_breaks(page_text, node.id, node.end) if shown else _unfold(node, page_text)
        ]
    elif node.tag == TEXT:
        texts = [node.text if line.hidden else page_text.content[node.id]]
    elif line.whole:
        texts = [page_text.text(node, hidden=line.hidden)]
    else:
        own = [node.id, *(i for i in node.children if nodes[i].tag == TEXT)]
        texts = [nodes[i].text if line.hidden else page_text.content[i] for i in own]
    pieces = [text.strip() if line.multiline else " ".join(text.split()) for text in texts]
    pieces = list(filter(None, pieces))
    return (
        list(filter(None, map(trim_separators, pieces)))
        if line.trim and not line.joined
        else pieces
    )


def _unfold(node: Node, page_text: PageText) -> str:
    """The text as it would show if it were open, which is without its decoys."""
    if not (panel := cut_out(page_text, [node])):
        return ""
    opened, (root,) = assemble(page_text.page, [panel])
    return text_with_breaks(opened, root, opened.page.nodes[root].end)


def joined_text(
    nodes: list[Node], line: TemplateLine, texts: list[str], page_text: PageText
) -> str:
    """The texts of several nodes as one. Pieces that follow each other read as on the page."""
    runs: list[list[tuple[Node, str]]] = []
    is_plain = all(node.tag == TEXT for node in nodes) and not (line.text_type)
    for node, text in zip(nodes, texts, strict=True):
        if is_plain and runs and not any(page_text.content[runs[-1][-1][0].end : node.id]):
            runs[-1].append((node, text))
        else:
            runs.append([(node, text)])

    def read(run: list[tuple[Node, str]]) -> str:
        first, end = run[0][0].id, run[-1][0].end
        if not run[1:]:
            return run[0][1]
        if line.multiline and not line.hidden:
            return text_with_breaks(page_text, first, end)
        return page_text.text_between(first, end, line.hidden)

    whole = ("\n" if line.multiline else " ").join(map(read, runs))
    return trim_separators(whole) if line.trim else whole


def text_value(
    field: TextField, pieces: list[str], node: Node, page_text: PageText, functions: Functions
) -> Value:
    """The value, or None if the text is not of the field's type."""
    text = " ".join(pieces)
    match field.type:
        case "":
            passes = bool(text)
        case "int":
            passes = bool(_INT.fullmatch(text))
        case "float":
            passes = bool(_FLOAT.fullmatch(text))
        case "with":
            passes = field.argument in text
        case "parent":
            passes = page_text.page.nodes[node.parent].tag == field.argument.lower()
        case "func":
            passes = _call(functions, field.argument, text, node)
        case "str":
            passes = True
        case "empty":
            passes = not text
        case "pattern":
            return _search(field.argument, text)
        case "price":
            return text if kind_of_column([text]) == "price" else None
        case _:
            return text if kind_of(text) == field.type else None
    return (pieces if len(pieces) > 1 else text) if passes else None


def attribute_value(node: Node, attribute: str, page_text: PageText) -> str | None:
    """Addresses come out absolute. Some names also stand for what the element really has."""
    name = attribute if attribute in node.attrs else attribute.lower()
    value, page = node.attrs.get(name, "").strip(), page_text.page
    if name == "src" and (node.tag == "img" or not value):
        shows = node.tag in ("img", "picture", "video") or has_picture(node)
        return image_address(page, node) if shows else None
    if name == "href" and (node.tag == "a" or not value):
        return link_address(page, node) or value or None
    if name in READERS and not value:
        return READERS[name](page_text, node) or None
    return (page.resolve(node, value) if name in LINK_ATTRIBUTES else value) if value else None


def _search(pattern: str, text: str) -> str | None:
    """The pattern's first group if it has one, else the whole text."""
    import regex

    try:
        found = regex.search(pattern, text, timeout=_PATTERN_SECONDS)
    except TimeoutError:
        raise BadInput(f"The pattern {pattern} takes too long. Make it simpler.") from None
    if not found:
        return None
    return ((found[1] or "").strip() if found.re.groups else text) or None


def _call(functions: Functions, name: str, text: str, node: Node) -> bool:
    try:
        return bool(functions[name](text, node))
    except Exception as error:  # the user's own code
        raise PagelensError(f"The function {name} failed on {text[:40]!r}: {error!r}") from error


def items_of(value: Value) -> list[str]:
    return [value] if isinstance(value, str) else value or []
