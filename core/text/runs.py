"""Joins a page's pieces of text into the strings that a person would call separate."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from core.page.geometry import Box, around
from core.page.snapshot import TEXT, Node
from core.text.counters import are_tiles, is_counter
from core.text.page_text import PageText, is_block
from core.text.visibility.concealment import Category, Concealment, Reason
from core.text.visibility.fields import FIELDS
from core.text.visibility.pieces import NOT_TEXT, Piece, is_blank, strip_undrawn
from core.text.visibility.traits import traits_of

_CONTROLS = (*FIELDS, "button")


class TextRun(Struct, gc=False):
    text: str  # may hold line breaks; `string` does not
    nodes: list[int]
    element: int  # the innermost element that holds all of it
    box: Box | None
    hidden: Concealment | None = None
    kind: str = "text"  # or "link" and "image", for hidden ones that have no text
    indent: str = ""  # of its first line, where the page keeps white space

    @property
    def string(self) -> str:
        return " ".join(self.text.split())


class _Part(Struct, gc=False):
    node: Node
    piece: Piece
    item: int  # the link, control or inline box that it is in, if any; else 0
    gap: str = ""  # the white space before it


def find_runs(page_text: PageText) -> list[TextRun]:
    """Visible and hidden strings, in reading order."""
    runs: list[TextRun] = []
    for parts in _paragraphs(page_text):
        visible = [part for part in parts if part.piece.hidden is None]
        runs += [_run(page_text, group) for group in _split_items(page_text, visible)]
        if len(visible) < len(parts):
            for hidden, group in groupby(parts, lambda part: part.piece.hidden):
                if hidden is not None:
                    runs += [_run(page_text, g) for g in _split_items(page_text, list(group))]
    return _without_overprints(runs) + list(_hidden_without_text(page_text))


def _paragraphs(page_text: PageText) -> Iterator[list[_Part]]:
    """The parts of each stretch of inline content."""
    nodes, pieces = page_text.page.nodes, page_text.visibility.pieces
    parts: list[_Part] = []
    last: Node | None = None  # the last visible text
    gap, is_broken = "", False
    counter: Node | None = None  # the last one; no block within it breaks the line
    stack = [(0, 0)]  # a negative id stands for the end of a block
    while stack:
        number, item = stack.pop()
        if number < 0:
            is_broken, gap = True, gap and " "
            continue
        node = nodes[number]
        if node.tag != TEXT:
            if node.tag in NOT_TEXT or node.tag == "::marker":
                continue
            is_counted = counter is not None and counter.contains(number)
            is_boxed = node.style.display.startswith("inline-")
            if not is_counted and is_counter(page_text.visibility, node):
                counter = node
            is_apart = (is_block(node) and not is_counted) or node.tag in _CONTROLS
            if node.tag == "br":
                if node.box or last is None:
                    gap = gap + "\n" if _keeps_spaces(node) else "\n"
            elif is_apart and not _interrupts_in_vain(page_text, node):
                is_broken, item, gap = True, 0, gap and " "
                stack.append((-1, 0))
            elif not item and (node.tag == "a" or is_boxed):
                item = number
            stack += [(child, item) for child in reversed(_in_reading_order(nodes, node))]
        for piece in pieces.get(number, ()):
            text = strip_undrawn(piece.text)
            if text[:1].isspace():
                gap = _widen(gap, node, text.removesuffix(text.lstrip()), is_broken or not parts)
            if is_blank(text):
                continue
            is_visible = piece.hidden is None
            touches = is_visible and not gap and last is not None and _touch(page_text, last, node)
            if is_broken and parts and not touches:
                yield parts
                parts = []
            parts.append(
                _Part(node, piece, item, gap or ("" if touches or not is_visible else " "))
            )
            is_broken = False
            if is_visible:
                last = node
            if text[-1].isspace():
                gap = _spacing(node, text.removeprefix(text.rstrip()))
            elif is_visible:
                gap = ""
    if parts:
        yield parts


def _keeps_spaces(node: Node) -> bool:
    return node.style.white_space_collapse in ("preserve", "break-spaces")


def _spacing(node: Node, space: str) -> str:
    """White space as the node shows it."""
    if node.style.white_space_collapse == "collapse":
        return " "
    return space if _keeps_spaces(node) else "\n" * space.count("\n") or " "


def _widen(gap: str, node: Node, space: str, starts_block: bool) -> str:
    """The gap with the white space that a text starts with. Indentation follows a line break."""
    if starts_block and "\n" not in gap and (_keeps_spaces(node) or "\xa0\xa0" in space):
        gap = "\n"
    if "\xa0" in space and "\n" in gap:
        return gap + " " * len(space.strip("\n\t "))
    more = _spacing(node, space)
    return gap + more if _keeps_spaces(node) or more != " " else gap or more


def _touch(page_text: PageText, before: Node, after: Node) -> bool:
    if before is after:
        return True
    controls = (page_text.page.nodes[node.parent].tag == "button" for node in (before, after))
    is_control = before.parent != after.parent and any(controls)
    if before.id > after.id or is_control:
        return False
    return page_text.touch(before, after) or are_tiles(page_text.visibility, before, after)


def _interrupts_in_vain(page_text: PageText, node: Node) -> bool:
    """A block that is out of the flow and out of sight does not split the sentence around it."""
    if node.style.position not in ("absolute", "fixed") and node.style.display != "none":
        return False
    if (
        node.tag == "option"
        or node.end - node.id > 3
        or page_text.page.nodes[node.parent].box is None
    ):
        return False
    pieces = page_text.visibility.pieces
    return all(piece.hidden for i in range(node.id, node.end) for piece in pieces.get(i, ()))


def _in_reading_order(nodes: list[Node], parent: Node) -> list[int]:
    """Flex and grid containers may show their children in another order than the source's."""
    if len(parent.children) < 2 or not traits_of(parent.style).arranges:
        return parent.children
    placed = [
        (box, number)
        for number in parent.children
        if (box := nodes[number].box)
        and box.area
        and nodes[number].style.position not in ("absolute", "fixed")
    ]
    rows: list[list[tuple[Box, int]]] = []
    for box, number in sorted(placed, key=lambda pair: pair[0].top):
        if not rows or box.top >= min(other.bottom for other, _ in rows[-1][-4:]) - 1:
            rows.append([])
        rows[-1].append((box, number))
    sign = -1 if parent.style.direction == "rtl" else 1
    shown = (n for row in rows for _, n in sorted(row, key=lambda pair: sign * round(pair[0].left)))
    movable = {number for _, number in placed}
    return [next(shown) if number in movable else number for number in parent.children]


def _split_items(page_text: PageText, parts: list[_Part]) -> list[list[_Part]]:
    """A row of links or badges is so many strings; a sentence with links in it is one."""
    if len(parts) < 2 or any(not p.item and any(map(str.isalnum, p.piece.text)) for p in parts):
        return [parts] if parts else []
    groups = [[parts[0]]]
    for part in parts[1:]:
        if part.item != groups[-1][-1].item and (part.gap or part.piece.hidden):
            groups.append([])
        groups[-1].append(part)
    return groups


def _run(page_text: PageText, parts: list[_Part]) -> TextRun:
    nodes = page_text.page.nodes
    text = "".join(part.gap + _text_of(part) for part in parts).strip()
    _, is_new_line, indent = parts[0].gap.rpartition("\n")
    ids = list(dict.fromkeys(part.node.id for part in parts))
    first, last = min(ids), max(ids)
    element = nodes[first]
    while element.parent >= 0 and not (element.is_element and element.end > last):
        element = nodes[element.parent]
    box = around(part.piece.box for part in parts)
    return TextRun(
        text, ids, element.id, box, parts[0].piece.hidden, indent=indent * bool(is_new_line)
    )


def _text_of(part: _Part) -> str:
    text = strip_undrawn(part.piece.text)
    if part.node.style.white_space_collapse == "collapse":
        return " ".join(text.split())
    if _keeps_spaces(part.node):
        return text.strip()
    return "\n".join(" ".join(line.split()) for line in text.strip().split("\n"))


def _without_overprints(runs: list[TextRun]) -> list[TextRun]:
    """Text drawn twice in one place, for a shadow or an outline, is read once."""
    kept, places = [], dict[str, Box]()
    for run in runs:
        if run.hidden is None and run.box is not None:
            earlier = places.get(run.text)
            if earlier is not None and (earlier & run.box).area > 0.6 * run.box.area:
                continue
            places[run.text] = run.box
        kept.append(run)
    return kept


def _hidden_without_text(page_text: PageText) -> Iterator[TextRun]:
    page, visibility = page_text.page, page_text.visibility
    for host, text in page.notes.unslotted.items():
        why = Concealment(Reason.UNSLOTTED, Category.INTERFACE, host, "no matching <slot>")
        yield TextRun(text, [host], host, None, why)
    for node in page.nodes:
        if node.tag == "img" or (node.tag == "a" and "href" in node.attrs):
            inside = range(node.id, node.end)
            texts = (piece.text for i in inside for piece in visibility.pieces.get(i, ()))
            if any(text.strip() for text in texts):
                continue
            hidden = visibility.why_hidden(node) or _why_speck(page_text, node)
            if hidden and not any(outer.tag in NOT_TEXT for outer in page.ancestors(node)):
                address = page.resolve(
                    node, node.attrs.get("src" if node.tag == "img" else "href", "")
                )
                kind = "image" if node.tag == "img" else "link"
                yield TextRun(address[:2000], [node.id], node.id, node.box, hidden, kind)


def _why_speck(page_text: PageText, node: Node) -> Concealment | None:
    """A tracking pixel, or a link with nothing to click on."""
    boxes = [inner.box for inner in page_text.page.subtree(node) if inner.box]
    if not boxes or any(box.width > 2 or box.height > 2 for box in boxes if box.area):
        return None
    is_unloaded = node.tag == "img" and not boxes[0].area and "width" not in node.attrs
    if is_unloaded or node.attrs.get("href", "").startswith(("#", "javascript:")):
        return None
    category = Category.SUSPICIOUS if not node.children else Category.INTERFACE
    return Concealment(Reason.TINY, category, node.id, "width and height")
