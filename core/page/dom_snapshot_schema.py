"""The shape of Chromium's `DOMSnapshot.captureSnapshot` reply."""

import re

import msgspec
from msgspec import Raw, Struct

Rect = tuple[float, float, float, float]
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


class _Sparse(Struct):
    index: list[int] = []
    value: list[int] = []

    def by_node(self) -> dict[int, int]:
        return dict(zip(self.index, self.value, strict=True))


class Nodes(Struct, rename="camel"):
    parent_index: list[int]
    node_type: list[int]
    node_name: list[int]
    node_value: list[int]
    backend_node_id: list[int]
    attributes: list[list[int]]
    shadow_root_type: _Sparse
    text_value: _Sparse
    input_value: _Sparse
    input_checked: _Sparse
    option_selected: _Sparse
    content_document_index: _Sparse
    is_clickable: _Sparse
    current_source: _Sparse = msgspec.field(name="currentSourceURL")


class _Layout(Struct, rename="camel"):
    node_index: list[int]
    styles: list[Raw]
    bounds: list[Rect]
    text: list[int]
    paint_orders: list[int]


class _TextBoxes(Struct, rename="camel"):
    layout_index: list[int]
    bounds: list[Rect]
    start: list[int]
    length: list[int]


class Document(Struct, rename="camel"):
    title: int
    nodes: Nodes
    layout: _Layout
    text_boxes: _TextBoxes
    scroll_offset_x: float
    scroll_offset_y: float
    content_width: float
    content_height: float
    url: int = msgspec.field(name="documentURL")
    base_url: int = msgspec.field(name="baseURL")


class _Reply(Struct):
    documents: list[Document]
    strings: list[str]


def decode_reply(reply: str) -> _Reply:
    try:
        return msgspec.json.decode(reply, type=_Reply)
    except msgspec.DecodeError:  # scripts can leave half of a surrogate pair in a string
        whole = _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], reply)
        return msgspec.json.decode(whole, type=_Reply)
