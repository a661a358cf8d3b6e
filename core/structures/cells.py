"""Each record as a row of cells: its texts, links and pictures in reading order."""

import re

from msgspec import Struct

from core.page.snapshot import Node
from core.structures.addresses import has_picture, image_address, link_address
from core.structures.habits import Habits
from core.structures.outline import WORD
from core.structures.places import Place, Places
from core.structures.ratings import rating_of
from core.text.reading import is_block
from core.text.values import kind_of

_EDGES = re.compile(r"^(?:[|·•,;/›»)\]]|[-–—:.] |\s)+|(?:[|·•,;(\[]| [-–—/]|\s)+$")
_SYMBOLS = re.compile(r"[★☆✓✔✗✘⭐]")
_LONGEST_FIGURE = 30  # letters of a price or a date


class Cell(Struct, gc=False):
    sort: str  # "text", "url", "image", "rating" or "tooltip"
    value: str | list[str]
    sources: tuple[int, ...]
    owner: Node  # the element that it belongs to
    place: Place
    label: str = ""
    column: int = -1  # in a table

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else self.value[0]


class CellReader:
    def __init__(self, places: Places, habits: Habits, blended: set[int]) -> None:
        self.places, self.habits, self.blended = places, habits, blended
        self.outline = places.outline
        self.reading, self.page = self.outline.reading, self.outline.page

    def cells(self, members: list[Node]) -> list[Cell]:
        content, nodes, place_of = self.reading.content, self.page.nodes, self.places.of
        cells: list[Cell] = []
        owners: dict[int, Node] = {}
        growing: Cell | None = None
        whole: Node | None = None  # the element whose text is all one value
        for node in members:
            if whole and node.id >= whole.end:
                whole = None
            if node.tag[0] not in "#:":
                if whole is None and node is not members[0] and self._is_one_value(node):
                    whole = node
                if whole and whole is not node:
                    owners[node.id] = whole
                elif node.id in self.blended:
                    owners[node.id] = owners.get(node.parent) or nodes[node.parent]
                elif node.tag == "br" or is_block(node):
                    growing = growing if node.tag == "br" and self._is_title(growing) else None
                if node.attrs or node.style.background_image != "none":
                    cells += self._attributes(node)
            elif content[node.id] and (node.tag[0] == "#" or whole):
                owner = owners.get(node.parent) or nodes[node.parent]
                if growing and growing.owner is owner:
                    growing.sources += (node.id,)
                else:
                    growing = Cell(
                        "text",
                        "",
                        (node.id,),
                        owner,
                        place_of[node.id if owner.id < members[0].id else owner.id],
                    )
                    cells.append(growing)
        return [cell for cell in cells if cell.sort != "text" or self._fill(cell)]

    def _fill(self, cell: Cell) -> bool:
        first, last = cell.sources[0], cell.sources[-1]
        if first == last:
            text = self.reading.content[first].strip()
        else:
            text = self.reading.text_between(first, last + 1)
        if not (text[:1].isalnum() and text[-1:].isalnum()):
            text = _EDGES.sub("", text) if len(text) < 2000 else text
        cell.value = text
        return bool(WORD.search(text) or _SYMBOLS.search(text))

    def _is_title(self, cell: Cell | None) -> bool:
        """A line break in a heading only makes it look better."""
        return cell is not None and cell.owner.tag in ("h1", "h2", "h3", "h4", "th")

    def _is_one_value(self, node: Node) -> bool:
        """Paragraphs of one text; or a price or a date, however its parts are styled."""
        if self.habits.prose.get(self.places.of[node.id].key):
            return True
        outline = self.outline
        if len(node.children) < 2 or not 0 < outline.letters(node.id, node.end) <= _LONGEST_FIGURE:
            return False
        return node.tag != "tr" and kind_of(self.reading.text(node)) in ("price", "date")

    def _attributes(self, node: Node) -> list[Cell]:
        found = [("url", link_address(self.page, node))]
        if node.tag == "img" or node.style.background_image != "none" or not node.children:
            found.append(("image", (has_picture(node) and image_address(self.page, node)) or None))
        if not self.outline.letters(node.id, node.end):
            found.append(("rating", rating_of(node)))
        elif "title" in node.attrs:
            found.append(("tooltip", self._uncut(node)))
        place = self.places.of[node.id]
        return [Cell(sort, value, (node.id,), node, place) for sort, value in found if value]

    def _uncut(self, node: Node) -> str | None:
        """The tooltip that gives in full a text which ends in an ellipsis."""
        text, tip = self.reading.text(node), " ".join(node.attrs["title"].split())
        start = text.rstrip(".… ")
        return (
            tip if text.endswith(("...", "…")) and tip.startswith(start) and tip != text else None
        )
