"""One rendered page, captured once: every frame and shadow root as a single tree."""

from __future__ import annotations

from collections.abc import Iterator

from ada_url import join_url
from msgspec import Struct

from core.page.geometry import Box
from core.page.style import Style

TEXT = "#text"
DOCUMENT = "#document"


class TextBox(Struct, frozen=True, array_like=True, gc=False):
    """Where the characters `node.shown[start:stop]` are drawn."""

    box: Box
    start: int
    stop: int


class Scrollport(Struct, frozen=True, array_like=True, gc=False):
    """The opening through which a document or a scrollable element shows its content."""

    box: Box
    scroll_x: float  # negative when scrolled in a right-to-left box
    scroll_y: float
    content_width: float
    content_height: float


class Node(Struct, gc=False):
    """An element, a text, a pseudo-element or a document. Treat it as read-only.

    Ids are positions in `Snapshot.nodes`, in the order of the rendered tree: shadow content
    stands in its host, slotted content in its slot, and a frame's document in its frame element.
    """

    id: int
    parent: int  # -1 for the top document
    tag: str  # lower case, or "#text", "#document", "::before", "::after", "::marker", ...
    attrs: dict[str, str]
    frame: int
    handle: int  # names the live node to the tab that captured it
    style: Style  # a text has its parent's; display is "none" for whatever is not rendered
    children: list[int]
    end: int = 0  # the descendants are the ids from id + 1 up to, but without, this one
    text: str = ""  # of a text node as in the source; generated content; a field's value
    box: Box | None = None  # in page coordinates; None if not rendered or display: contents
    shown: str = ""  # `text` as laid out, after text-transform
    lines: tuple[TextBox, ...] = ()
    layer: int = 0  # paint order of the node's layer within its frame
    port: Scrollport | None = None
    image: str = ""  # the address that an <img> is showing now
    checked: bool = False  # a ticked box or a selected option
    clickable: bool = False  # a link, a field, or something with a click listener
    in_shadow: bool = False

    @property
    def is_element(self) -> bool:
        return self.tag[0] not in "#:"

    def contains(self, other: int) -> bool:
        """Whether the node with that id is this one or one of its descendants."""
        return self.id <= other < self.end


class Frame(Struct, frozen=True):
    root: int  # its "#document" node
    url: str
    base_url: str
    title: str
    name: str


class Notes(Struct, frozen=True):
    """What a closer look at the live page added, where styles and boxes could not tell."""

    # Lines and words, by node id and start, that left no trace in rendered pixels.
    illegible: frozenset[tuple[int, int]] = frozenset()
    unslotted: dict[int, str] = {}  # by shadow host: the text of children that no slot takes
    gaps: tuple[str, ...] = ()  # why the snapshot may lack part of the page, in sentences
    first_line_inks: dict[int, str] = {}  # by a block's handle: the colour of its ::first-line


class Response(Struct, frozen=True):
    """JSON that the page fetched. It may hold secrets: read it only with `decode_json`."""

    request: str  # its method and address
    body: str


class Snapshot(Struct, frozen=True):
    nodes: list[Node]
    frames: list[Frame]  # the top one first
    width: int  # of the viewport
    height: int
    notes: Notes = Notes()
    responses: tuple[Response, ...] = ()  # oldest first; only if they were asked for

    @property
    def url(self) -> str:
        return self.frames[0].url

    @property
    def title(self) -> str:
        return self.frames[0].title

    @property
    def extent(self) -> Box:
        """All of the page that can be scrolled to."""
        port = self.nodes[0].port
        return Box(0, 0, *((port.content_width, port.content_height) if port else (1, 1)))

    @property
    def language(self) -> str:
        """The language tag that the page declares, such as "pt-BR", or ""."""
        return next((node.attrs.get("lang", "") for node in self.elements_in(self.nodes[0])), "")

    def ancestors(self, node: Node) -> Iterator[Node]:
        """From the parent up to the top document, through frames."""
        while node.parent >= 0:
            node = self.nodes[node.parent]
            yield node

    def subtree(self, node: Node) -> list[Node]:
        return self.nodes[node.id : node.end]

    def elements_in(self, node: Node) -> list[Node]:
        """The child elements."""
        return [child for i in node.children if (child := self.nodes[i]).tag[0] not in "#:"]

    def resolve(self, node: Node, address: str) -> str:
        """An address as the browser would follow it from that node; unchanged if malformed."""
        try:
            return str(join_url(self.frames[node.frame].base_url, address))
        except ValueError:
            return address
