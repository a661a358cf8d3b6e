"""Snapshots in files: a zip of the nodes, with a picture of the page for the window to show."""

import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from msgspec import Struct

from core.errors import PageError
from core.files import replacing
from core.page.geometry import Box
from core.page.json_data import decode_json
from core.page.snapshot import Frame, Node, Notes, Response, Scrollport, Snapshot, TextBox
from core.page.style import Style, intern_style

SUFFIX = ".pagelens"
VERSION = 1
MAX_UNPACKED_BYTES = 1_000_000_000


class _StoredNode(Struct, omit_defaults=True, gc=False):
    parent: int
    tag: str
    style: int
    frame: int = 0
    attrs: dict[str, str] = {}
    text: str = ""
    box: Box | None = None
    shown: str = ""
    lines: tuple[TextBox, ...] = ()
    layer: int = 0
    port: Scrollport | None = None
    image: str = ""
    checked: bool = False
    clickable: bool = False
    in_shadow: bool = False


class _Header(Struct):
    version: int


class _Stored(_Header):
    width: int
    height: int
    frames: list[Frame]
    styles: list[Style]
    nodes: list[_StoredNode]
    notes: Notes
    responses: tuple[Response, ...] = ()


_PLAIN_FIELDS = [name for name in _StoredNode.__struct_fields__ if name != "style"]


def save_snapshot(
    path: Path, page: Snapshot, picture: bytes = b"", with_data: bool = False
) -> None:
    styles: dict[Style, int] = {}
    nodes = [
        _StoredNode(style=styles.setdefault(node.style, len(styles)), **_plain_fields(node))
        for node in page.nodes
    ]
    stored = _Stored(VERSION, page.width, page.height, page.frames, [*styles], nodes, page.notes)
    if with_data:
        stored.responses = tuple(
            Response(one.request, json.dumps(decode_json(one.body)[0])) for one in page.responses
        )
    with replacing(path) as stream, ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr("snapshot.json", msgspec.json.encode(stored))
        archive.writestr("page.png", picture, ZIP_STORED)


def load_snapshot(path: Path) -> Snapshot:
    data = _member(path, "snapshot.json")
    try:
        if msgspec.json.decode(data, type=_Header).version > VERSION:
            raise PageError(f"{path} was saved by a newer Pagelens. Upgrade to open it.")
        stored = msgspec.json.decode(data, type=_Stored)
        return Snapshot(
            _nodes(stored),
            stored.frames,
            stored.width,
            stored.height,
            stored.notes,
            stored.responses,
        )
    except (msgspec.DecodeError, IndexError) as error:
        raise _damaged(path) from error


def load_picture(path: Path) -> bytes:
    """The PNG of the page, or nothing if it was saved without one."""
    return _member(path, "page.png")


def _nodes(stored: _Stored) -> list[Node]:
    styles = list(map(intern_style, stored.styles))
    nodes = [
        Node(number, handle=0, style=styles[node.style], children=[], **_plain_fields(node))
        for number, node in enumerate(stored.nodes)
    ]
    if nodes[0].parent != -1 or any(not 0 <= node.parent < node.id for node in nodes[1:]):
        raise IndexError("the nodes are not a tree")
    for node in nodes[1:]:
        nodes[node.parent].children.append(node.id)
    for node in reversed(nodes):
        node.end = nodes[node.children[-1]].end if node.children else node.id + 1
    return nodes


def _plain_fields(node: Node | _StoredNode) -> dict[str, Any]:
    return {name: getattr(node, name) for name in _PLAIN_FIELDS}


def _member(path: Path, name: str) -> bytes:
    try:
        with ZipFile(path) as archive:
            if archive.getinfo(name).file_size > MAX_UNPACKED_BYTES:
                raise PageError(f"{path} unpacks to more than the limit of 1 GB.")
            return archive.read(name)
    except (BadZipFile, KeyError, EOFError, zlib.error) as error:
        raise _damaged(path) from error
    except OSError as error:
        raise PageError(f"Cannot read {path}: {error.strerror}.") from error


def _damaged(path: Path) -> PageError:
    return PageError(f"{path} is cut short, damaged or not a Pagelens snapshot.")
