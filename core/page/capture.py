"""Turns Chromium's `DOMSnapshot.captureSnapshot` reply into a Snapshot."""

from __future__ import annotations

import gc
import re
from itertools import accumulate

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from core.page.columns import spread_over_columns
from core.page.dom_snapshot_schema import Document, Nodes, Rect, decode_reply
from core.page.frames import describe_unread_frames
from core.page.geometry import Box, around
from core.page.snapshot import (
    DOCUMENT,
    TEXT,
    Frame,
    Node,
    Notes,
    Response,
    Scrollport,
    Snapshot,
    TextBox,
)
from core.page.style import CONTENTS, UNRENDERED, Style, intern_style, pixels

SCROLLING = ("auto", "scroll")
_SKIPPED_TYPES = (7, 8, 10)  # processing instructions, comments and doctypes
_PSEUDO_RANK = {"::marker": -3, "::before": -2, "::first-letter": -1, "::after": 1}
_UNTYPED_INPUTS = ("checkbox", "radio", "file", "range", "color", "image")


class Extra(Struct, frozen=True):
    """What a page script has found out about an element, because Chromium does not report it."""

    scroll: tuple[float, float] = (0, 0)
    backdrop: tuple[str, str] | None = None  # the colour and filter behind a modal dialog
    ink: str = ""  # the colour of the placeholder that a field is showing
    first_line_ink: str = ""
    outline: float = 0  # how far a thick one reaches
    column_pitch: float = 0  # from one CSS column to the next
    ours: bool = False  # an overlay, which is no part of the page


class Capture(Struct, frozen=True):
    """A page as the browser reported it, not yet parsed. It may hold passwords: never store it."""

    reply: str
    scale: float  # reported pixels for each CSS pixel
    extras: dict[int, Extra]  # by handle
    responses: tuple[Response, ...] = ()
    gaps: tuple[str, ...] = ()  # those that only the browser knows of
    is_early: bool = False  # a frame has only just been asked for, so it may well be empty

    def snapshot(self) -> Snapshot:
        collecting = gc.isenabled()
        gc.disable()  # nothing here makes a cycle, and collecting would double the time
        try:
            page = _Builder(self).build()
            inks = {at: one.first_line_ink for at, one in self.extras.items() if one.first_line_ink}
            gaps = self.gaps + describe_unread_frames(page, self.is_early)
            notes = Notes(gaps=gaps, first_line_inks=inks)
            return replace(page, notes=notes, responses=self.responses)
        finally:
            if collecting:
                gc.enable()


class _Builder:
    def __init__(self, capture: Capture) -> None:
        self.capture = capture
        reply = decode_reply(capture.reply)
        self.documents = reply.documents
        self.strings = [*reply.strings, ""]  # index -1 stands for the empty string
        self.styles: dict[bytes, Style] = {b"[]": Style(display="block")}
        self.nodes: list[Node] = []
        self.frames: list[Frame] = []

    def build(self) -> Snapshot:
        self._number(self._read_documents())
        self._close_subtrees()
        pitches = {
            at: one.column_pitch for at, one in self.capture.extras.items() if one.column_pitch
        }
        for node in (node for node in self.nodes if node.handle in pitches) if pitches else ():
            spread_over_columns(self.nodes, node, pitches[node.handle])
        viewport = self.nodes[0].box or Box(0, 0, 0, 0)
        return Snapshot(self.nodes, self.frames, round(viewport.width), round(viewport.height))

    def _read_documents(self) -> list[Node]:
        """Every node of every frame. Until `_number`, ids are positions in this list."""
        found: list[Node] = []
        pending: list[tuple[int, Node | None]] = [(0, None)]
        while pending:
            index, owner = pending.pop()
            document = self.documents[index]
            nodes = self._read_nodes(document, len(found))
            found += nodes
            self._read_layout(document, nodes, owner)
            self._read_state(document.nodes, nodes)
            self._read_extras(nodes, found)
            url, base, title = (self.strings[i] for i in _names(document))
            name = owner.attrs.get("name") or owner.attrs.get("id", "") if owner else ""
            self.frames.append(Frame(nodes[0].id, url, base, " ".join(title.split()), name))
            if owner:
                owner.children = [nodes[0].id]  # in place of its fallback text
            inner = document.nodes.content_document_index.by_node()
            pending += [(child, nodes[at]) for at, child in reversed(inner.items())]
        return found

    def _read_nodes(self, document: Document, first: int) -> list[Node]:
        raw, strings, frame = document.nodes, self.strings, len(self.frames)
        tags = {name: strings[name].lower() for name in set(raw.node_name)}
        nodes: list[Node] = []
        no_attrs: dict[str, str] = {}
        ours = {handle for handle, extra in self.capture.extras.items() if extra.ours}
        columns = raw.parent_index, raw.node_type, raw.node_name, raw.node_value
        for number, (parent, kind, name, value, handle, pairs) in enumerate(
            zip(*columns, raw.backend_node_id, raw.attributes, strict=True), first
        ):
            if kind == 3 or kind == 4:
                node = Node(number, -1, TEXT, no_attrs, frame, handle, UNRENDERED, [])
                node.text = strings[value]
            else:
                words = iter([strings[i] for i in pairs])
                attrs = dict(zip(words, words, strict=True)) if pairs else no_attrs
                node = Node(number, -1, tags[name], attrs, frame, handle, UNRENDERED, [])
            nodes.append(node)
            if parent >= 0 and kind not in _SKIPPED_TYPES and handle not in ours:
                nodes[parent].children.append(number)
        for index in {raw.parent_index[n.id - first] for n in nodes if n.tag[0] == ":"}:
            nodes[index].children.sort(key=lambda i: _PSEUDO_RANK.get(nodes[i - first].tag, 0))
        return nodes

    def _read_layout(self, document: Document, nodes: list[Node], owner: Node | None) -> None:
        layout, boxes, strings = document.layout, document.text_boxes, self.strings
        unit = 1 / self.capture.scale
        if owner and layout.bounds:
            unit *= _frame_scale(owner, layout.bounds[0][2] * unit, layout.bounds[0][3] * unit)
        scroll_x, scroll_y = document.scroll_offset_x * unit, document.scroll_offset_y * unit
        left, top = _content_corner(owner) if owner else (scroll_x, scroll_y)
        shift_x, shift_y = left - scroll_x, top - scroll_y

        def placed(rects: list[Rect]) -> list[Box]:
            return [
                Box(x := a * unit + shift_x, y := b * unit + shift_y, x + w * unit, y + h * unit)
                for a, b, w, h in rects
            ]

        offsets = []  # a node may have several rows, as generated content with a counter has
        rows = layout.node_index, layout.styles, placed(layout.bounds), layout.text
        for index, style, box, text, layer in zip(*rows, layout.paint_orders, strict=True):
            node = nodes[index]
            offsets.append(len(node.shown))
            if node.box is None:
                key = bytes(style)
                node.box, node.layer = box, layer
                node.style = self.styles.get(key) or self._new_style(key)
            if text >= 0:
                node.shown += strings[text]
                if node.tag[0] == ":" or node.style.text_security != "none":
                    node.text = node.shown

        lines: dict[int, list[TextBox]] = {}
        columns = boxes.layout_index, placed(boxes.bounds), boxes.start, boxes.length
        for row, box, start, length in zip(*columns, strict=True):
            start += offsets[row]
            lines.setdefault(layout.node_index[row], []).append(TextBox(box, start, start + length))
        for index, found in lines.items():
            node = nodes[index]
            node.lines = tuple(found) if node.shown.isascii() else _by_character(found, node.shown)

        if (size := nodes[0].box) is not None:
            opening = nodes[0].box = Box(left, top, left + size.width, top + size.height)
            content = document.content_width * unit, document.content_height * unit
            nodes[0].port = Scrollport(opening, scroll_x, scroll_y, *content)

    def _read_extras(self, nodes: list[Node], found: list[Node]) -> None:
        extras = self.capture.extras
        for node in [node for node in nodes if node.handle in extras] if extras else ():
            extra = extras[node.handle]
            if extra.ink and node.box:
                node.style = replace(node.style, color=extra.ink)
            if extra.outline and node.box:  # it paints much as a shadow's spread does
                node.style = replace(node.style, box_shadow=f"0px 0px 0px {extra.outline}px")
            if extra.backdrop:
                colour, blur = extra.backdrop
                style = Style(
                    "block", position="fixed", background_color=colour, backdrop_filter=blur
                )
                sheet = Node(len(found), -1, "::backdrop", {}, node.frame, node.handle, style, [])
                sheet.box, sheet.layer = nodes[0].box, node.layer - 1
                node.children.insert(0, sheet.id)
                found.append(sheet)

    def _new_style(self, key: bytes) -> Style:
        values = [self.strings[i] for i in msgspec.json.decode(key)]
        style = self.styles[key] = intern_style(Style(*values))
        return style

    def _read_state(self, raw: Nodes, nodes: list[Node]) -> None:
        for index, value in (raw.input_value.by_node() | raw.text_value.by_node()).items():
            field = nodes[index]
            if _is_secret(field):
                field.attrs = {k: v for k, v in field.attrs.items() if k != "value"}
            elif field.attrs.get("type", "").lower() not in _UNTYPED_INPUTS:
                field.text = self.strings[value]
            field.children = []  # a textarea's first text, which its value has replaced
        for index, value in raw.current_source.by_node().items():
            nodes[index].image = self.strings[value]
        for index in raw.input_checked.index + raw.option_selected.index:
            nodes[index].checked = True
        for index in raw.is_clickable.index:
            nodes[index].clickable = True
        for index in raw.shadow_root_type.index:
            nodes[index].in_shadow = True

    def _number(self, found: list[Node]) -> None:
        """Keep the nodes that matter, in reading order."""
        nodes, stack = self.nodes, [found[0]]
        while stack:
            node = stack.pop()
            node.id = number = len(nodes)
            nodes.append(node)
            if node.parent >= 0:
                nodes[node.parent].children.append(number)
            if node.children:
                children, node.children = node.children, []
                rendered = node.box is not None
                for index in reversed(children):
                    child = found[index]
                    if rendered and child.box is None and child.text.isspace():
                        continue  # indentation between blocks
                    child.parent = number
                    stack.append(child)
            if node.tag == DOCUMENT:
                self.frames[node.frame] = replace(self.frames[node.frame], root=number)

    def _close_subtrees(self) -> None:
        nodes = self.nodes
        for node in reversed(nodes):
            node.end = nodes[node.children[-1]].end if node.children else node.id + 1
            style = node.style
            if style is UNRENDERED or node.parent < 0:
                continue
            parent = nodes[node.parent]
            if parent.style is UNRENDERED and parent.frame == node.frame:
                parent.style = CONTENTS
            if node.children and (style.overflow_y in SCROLLING or style.overflow_x in SCROLLING):
                node.port = self._port(node)

    def _port(self, node: Node) -> Scrollport | None:
        if node.box is None:
            return None
        x, y = self.capture.extras.get(node.handle, Extra()).scroll
        inner = self.nodes[node.id : node.end]
        content = around([node.box.moved(-x, -y), *(n.box for n in inner if n.box and n.box.area)])
        return Scrollport(node.box, x, y, content.width, content.height) if content else None


def _names(document: Document) -> tuple[int, int, int]:
    return document.url, document.base_url, document.title


def _inset(style: Style) -> tuple[float, float]:
    return (
        pixels(style.border_left_width) + pixels(style.padding_left),
        pixels(style.border_top_width) + pixels(style.padding_top),
    )


def _content_corner(owner: Node) -> tuple[float, float]:
    box, (across, down) = owner.box or Box(0, 0, 0, 0), _inset(owner.style)
    return box.left + across, box.top + down


def _frame_scale(owner: Node, width: float, height: float) -> float:
    """How much a transform has scaled a frame, whose own coordinates know nothing of that."""
    across, down = _inset(owner.style)
    if owner.box is None or not (width and height):
        return 1
    x, y = owner.box.width / (width + 2 * across), owner.box.height / (height + 2 * down)
    return x if abs(x - y) < 0.03 < abs(x - 1) else 1


def _is_secret(field: Node) -> bool:
    """A password, also while a "show password" button has made it a text field."""
    names = " ".join(field.attrs.get(name, "") for name in ("type", "autocomplete", "name", "id"))
    is_button = field.attrs.get("type", "").lower() in ("submit", "button", "reset")
    named = re.search("passw(or)?d|passphrase", names, re.IGNORECASE) is not None
    return (named and not is_button) or field.style.text_security != "none"


def _by_character(lines: list[TextBox], text: str) -> tuple[TextBox, ...]:
    """Chromium counts UTF-16 units, of which an emoji takes two."""
    if max(text) <= "\uffff":
        return tuple(lines)
    units = accumulate((2 if char > "\uffff" else 1 for char in text), initial=0)
    index = {unit: position for position, unit in enumerate(units)}
    return tuple(
        TextBox(line.box, index.get(line.start, 0), index.get(line.stop, len(text)))
        for line in lines
    )
