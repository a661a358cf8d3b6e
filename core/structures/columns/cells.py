"""Each record as a row of cells: its texts, links and pictures in reading order."""

import re
from itertools import chain, islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node
from core.page.style import has_background
from core.semantics.element_values import (
    exact_time,
    text_with_breaks,
    trim_separators,
    value_of,
)
from core.semantics.grid import is_cell, is_row
from core.semantics.icons import is_drawn_as_icon, is_ligature
from core.semantics.markup import HEADINGS
from core.semantics.radios import find_radio_choices
from core.semantics.urls import has_picture, image_address, link_address
from core.structures.columns.inline_markup import BOTH, ReadingRules
from core.structures.columns.paths import FieldPath, FieldPaths
from core.structures.columns.wordless import OPERABLE, WordlessReader
from core.structures.feature_index import WORD, FeatureIndex
from core.structures.uncut import find_uncut_texts, read_uncut
from core.table.values import kind_of
from core.text.page_text import is_block
from core.text.visibility.fields import FIELDS

_SYMBOLS = re.compile(r"[★☆✓✔✗✘⭐\U0001f1e6-\U0001faff]")  # and emoji
_LOOSE_CENTS = re.compile(r"(?<=\d)(?: [.,]|[.,] )\d\d\b")
_JOINT = re.compile(r"\w[/\\._:@-]+[\w.]|[/\\][\w.]")
_PATH = re.compile(r"/\S")
# But no dash, which stands for nothing, and no glyph of an icon font.
_SIGNS = re.compile(r"(?![-–—−\s]*$)[^\w\ue000-\uf8ff]+")
_SIGN, _DIGITS = "[-+−–▲▼△▽↑↓<>≤≥~≈±] ?", r"\d[\d.,]*"
_NUMERAL = re.compile(rf"(?:{_SIGN})?{_DIGITS}(?: ?%|[kKMB+])?")  # "▼ 2%", "1.5M"
# As "3/12" and "5 kg" are.
_MEASURE = re.compile(rf"(?:{_SIGN}|\()?{_DIGITS} ?(?:/ ?{_DIGITS}|[^\d\s]{{1,12}})")
_SEPARATORS = tuple("·•|,;:›»>")
PUNCTUATION = "punctuation"  # the sort of a cell until it is known whether it is a value
_BOX_DEPTH = 2  # from a text up to its box
_LONGEST_STATE = 12  # letters of a switch or an icon
_LONGEST_FIGURE = 30  # letters of a price or a date


class Cell(Struct, gc=False):
    sort: str  # "text", "url", "image", "rating", "icon", "tooltip" or "time"
    value: str | list[str]
    sources: tuple[int, ...]
    owner: Node  # the element that it belongs to
    path: FieldPath
    label: str = ""
    column: int = -1  # in a table
    is_label_implied: bool = False  # by an icon or a unit

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else self.value[0]


class CellReader:
    def __init__(
        self,
        paths: FieldPaths,
        rules: ReadingRules,
        blended: set[int],
        paragraphs: dict[int, int],
        headed: set[int],
    ) -> None:
        """`headed` are the cells under a header, whatever their markup."""
        self.paths, self.rules, self.blended, self.headed = paths, rules, blended, headed
        self.paragraphs, self.index = paragraphs, paths.index
        self.page_text, self.page = self.index.page_text, self.index.page
        self._wordless = WordlessReader(self.index, headed)
        self._uncut = find_uncut_texts(self.page_text)
        self._radios = find_radio_choices(self.page_text)

    def cells(self, members: list[Node]) -> list[Cell]:
        content, nodes = self.page_text.content, self.page.nodes
        cells: list[Cell] = []
        owners: dict[int, Node] = {}  # of the elements whose text is part of another's
        growing: Cell | None = None
        read_until = 0  # the end of the text that was last read as a whole
        held_until = 0  # the end of the last control or icon
        stars: set[int] = set()
        for node in members:
            if node.id < held_until:
                continue
            if node.id in stars:
                held_until = node.end
                continue
            if rating := self._wordless.count_stars(node):
                cells.append(Cell("rating", rating.value, (node.id,), node, self.paths.of[node.id]))
                stars = {star.id for star in rating.stars}
            if node.id >= read_until and (held := self._held(node, members)) is not None:
                cells += held
                growing, held_until = None, node.end
                continue
            if node.id >= read_until and (whole := self._whole(node, members)):
                cells.append(whole)
                growing, read_until = None, whole.sources[-1] + 1
            if node.tag[0] not in "#:":
                is_in_text = node.id in self.blended or node.id < read_until
                # Links in running text are no fields, but a record's first one is its address.
                if not (is_in_text and node.tag == "a" and any(c.sort == "url" for c in cells)):
                    cells += self._attributes(node)
                if node.id < read_until:
                    continue
                if node.tag == "br" or is_block(node):
                    growing = growing if node.tag == "br" and _is_title(growing) else None
                elif node.id in self.blended or node.parent in owners or self._is_joint(node):
                    owners[node.id] = owners.get(node.parent) or nodes[node.parent]
                    if self.rules.inlines.get(self.paths.of[node.id].key) == BOTH:
                        cells += filter(None, [self._text_of(node, node.id, node.end)])
            elif node.id >= read_until and node.tag == TEXT and content[node.id]:
                owner = owners.get(node.parent) or nodes[node.parent]
                if growing and growing.owner is owner:
                    growing.sources += (node.id,)
                else:
                    growing = Cell("text", "", (node.id,), owner, self.paths.of[owner.id])
                    cells.append(growing)
        cells = [cell for cell in cells if cell.sort != "text" or self._fill(cell)]
        cells.sort(key=lambda cell: cell.sort in ("time", "icon"))  # last, to shift no other
        return cells if any(cell.sort == "text" for cell in cells) else cells + _captions(cells)

    def _is_joint(self, node: Node) -> bool:
        """A sign that is marked up within a word, as the slashes of a path may be."""
        nodes, content = self.page.nodes, self.page_text.content
        if node.end != node.id + 2 or node.end == len(nodes):
            return False
        is_led = node.parent in (node.id - 1, nodes[node.id - 1].parent)
        around = content[node.id - 1][-1:] + content[node.id + 1] + content[node.end][:1]
        return is_led and node.parent == nodes[node.end].parent and bool(_JOINT.fullmatch(around))

    def _held(self, node: Node, members: list[Node]) -> list[Cell] | None:
        """The value of a control or an icon; None for any other node."""
        if node is members[0] or (node.tag[0] in "#:" and node.id not in self._radios):
            return None
        is_long = self.index.letters(node.id, node.end) > _LONGEST_STATE
        if is_long and not (node.tag in FIELDS or is_ligature(node) or node.id in self._radios):
            return None
        value, sort = self._wordless.read_button(node) or value_of(self.page_text, node), "text"
        if value is None and is_drawn_as_icon(self.page_text, node):
            sort, value = self._wordless.read_ligature(node)
        if value is None:
            return None
        return [Cell(sort, value, (node.id,), node, self.paths.of[node.id])] if value else []

    def _whole(self, node: Node, members: list[Node]) -> Cell | None:
        """The paragraphs that start at a node; or a price, date or measure in any styles."""
        if node.id in self.paragraphs:
            return self._text_of(self.page.nodes[node.parent], node.id, self.paragraphs[node.id])
        if len(node.children) < 2 or node is members[0] or is_row(node):
            return None
        is_source = node.tag == "code" and node.style.white_space_collapse == "preserve"
        if is_source and not self.index.links(node.id, node.end):
            return self._text_of(node, node.id, node.end)  # its colours mark no fields
        is_short = 0 < self.index.letters(node.id, node.end) <= _LONGEST_FIGURE
        text = self.page_text.text(node) if is_short else ""
        if kind_of(text) in ("price", "date") or kind_of(_LOOSE_CENTS.sub("", text)) == "price":
            return self._text_of(node, node.id, node.end)
        is_in_grid = is_cell(node) or node.id in self.headed
        is_measure = _NUMERAL.fullmatch(text) or (is_in_grid and _MEASURE.fullmatch(text))
        if is_measure and OPERABLE.isdisjoint(one.tag for one in self.page.subtree(node)):
            pieces = filter(str.strip, self.page_text.content[node.id : node.end])
            if is_in_grid or len([*pieces]) > 1:
                return self._text_of(node, node.id, node.end)
        return None

    def _text_of(self, owner: Node, first: int, end: int) -> Cell | None:
        sources = tuple(number for number in range(first, end) if self.page_text.content[number])
        return Cell("text", "", sources, owner, self.paths.of[owner.id]) if sources else None

    def _fill(self, cell: Cell) -> bool:
        if cell.value:
            return True
        first, last = cell.sources[0], cell.sources[-1]
        if first == last and "\n" not in self.page.nodes[first].text:
            text = self.page_text.content[first].strip()
        else:
            text = text_with_breaks(self.page_text, first, last + 1)
            if "\n" in text and _is_one_line(cell, " ".join(text.split())):
                text = self.page_text.text_between(first, last + 1)
        if _SIGNS.fullmatch(text):
            is_term = self.index.fields[first] > 0
            is_value = is_term or _SYMBOLS.search(text) or self._wordless.find_cell(cell.owner)
            if is_value or (cell.owner.end == cell.owner.id + 2 and text not in _SEPARATORS):
                cell.value, cell.sort = text, "text" if is_value else PUNCTUATION
                return True
        if (trimmed := trim_separators(text)) != text and not self._is_signed(text, first):
            text = text if self._fills_cell(cell, text) else trimmed
        cell.value = text
        return bool(WORD.search(text) or _SYMBOLS.search(text))

    def _fills_cell(self, cell: Cell, text: str) -> bool:
        """Whether it is all that stands under a header, so that its signs part it from nothing."""
        around = self._wordless.find_headed_cell(cell.owner)
        is_all = around is not None and self.page_text.text(around) == text
        return is_all and not text.startswith("— ")  # an indent

    def _is_signed(self, text: str, first: int) -> bool:
        """The dash of "- $63" and the slash of "/usr" count, unless they part words on a line."""
        is_negative = text[:2] in ("- ", "– ") and kind_of(text) in ("price", "number")
        if not (is_negative or _PATH.match(text)):
            return False
        nodes, content = self.page.nodes, self.page_text.content
        earlier = next((nodes[i] for i in reversed(range(first)) if content[i].strip()), None)
        return earlier is None or self.page_text.break_between(earlier, nodes[first]) is not None

    def _attributes(self, node: Node) -> list[Cell]:
        has_more = node.attrs or node.id in self.headed or node.id in self._uncut
        if not has_more and node.style.background_image == "none":
            return []
        found = [] if node.attrs.get("href") == "#" else [("url", link_address(self.page, node))]
        if node.tag == "img" or node.style.background_image != "none" or not node.children:
            found.append(("image", (has_picture(node) and image_address(self.page, node)) or None))
        if not self.index.letters(node.id, node.end):
            found.append(self._wordless.read(node))
        else:
            found.append(("tooltip", read_uncut(self.page_text, node)))
        found.append(("time", exact_time(self.page_text, node)))
        path = self.paths.of[node.id]
        return [Cell(sort, value, (node.id,), node, path) for sort, value in found if value]


def _captions(cells: list[Cell]) -> list[Cell]:
    """A record that is only a picture goes by the picture's alternative text."""
    pictures = ((cell, cell.owner.attrs.get("alt", "").strip()) for cell in cells)
    return [replace(cell, sort="text", value=alt) for cell, alt in pictures if alt][:1]


def _is_title(cell: Cell | None) -> bool:
    """A line break in a heading only makes it look better."""
    return cell is not None and cell.owner.tag in (*HEADINGS, "th")


def _is_one_line(cell: Cell, text: str) -> bool:
    """A title, a price or a date, however it is laid out."""
    is_title = _is_title(cell) or cell.owner.tag == "a"
    return is_title or kind_of(text) != "text" or kind_of(_LOOSE_CENTS.sub("", text)) == "price"


def find_own_box(index: FeatureIndex, cell: Cell) -> Node | None:
    """The coloured box that it has to itself, as a tag or a badge has."""
    wrappers = islice(index.page.ancestors(cell.owner), _BOX_DEPTH)
    own = takewhile(lambda node: index.fields[node.id] == 1, wrappers)
    inner = takewhile(lambda node: not is_cell(node), chain([cell.owner], own))
    return next((node for node in inner if has_background(node.style)), None)


def is_boxed(index: FeatureIndex, cell: Cell) -> bool:
    return find_own_box(index, cell) is not None
