"""What the elements of a record say that have no text: icons, stars and generated words."""

import re
from functools import partial
from itertools import chain, islice

from core.page.snapshot import Node
from core.page.style import has_background
from core.semantics.element_values import (
    caption_of_button,
    generated_text,
    name_of_icon,
    rating_of,
    value_of,
)
from core.semantics.grid import is_cell
from core.semantics.icons import LARGEST_ICON, bar_length, describe_icon
from core.semantics.markup import CONTROLS
from core.semantics.stars import Rating, find_drawn_rating
from core.structures.feature_index import FeatureIndex
from core.text.visibility.fields import FIELDS

OPERABLE = CONTROLS.union(FIELDS)
_DASH = re.compile("[-–—−]+")
_CLEAR = "rgba(0, 0, 0, 0)"
_MOST_FIELDS = 7  # of what holds five stars, and maybe a figure and a count
_CELL_DEPTH = 5  # from a value up to its cell


class WordlessReader:
    def __init__(self, index: FeatureIndex, headed: set[int]) -> None:
        """`headed` are the cells under a header."""
        self.index, self.headed = index, headed
        self.page_text, self.page = index.page_text, index.page

    def read(self, node: Node) -> tuple[str, str]:
        """The sort of its value, and the value or ""."""
        if rating := rating_of(node):
            return "rating", rating
        if text := self._read_generated(node) or self._read_icon(node) or self._read_bar(node):
            return "text", text
        return "icon", self._name_badge(node) or self._read_dot(node)

    def count_stars(self, node: Node) -> Rating | None:
        """Unless an attribute puts the rating into words."""
        if not node.children or self.index.fields[node.id] > _MOST_FIELDS:
            return None
        if not (rating := find_drawn_rating(self.page_text, node)):
            return None
        near = chain(islice(self.page.ancestors(node), 2), [node])
        return None if any(map(rating_of, near)) else rating

    def read_ligature(self, node: Node) -> tuple[str, str]:
        """Its sort and value. It is a text only where it is all that its cell says."""
        word = self.page_text.text(node)
        way = self._climb(node, self.index.letters(node.id, node.end))
        is_alone = self._is_cell(way[-1])
        holders = way if is_alone else [*way, self.page.nodes[way[-1].parent]]
        if any(up.tag in OPERABLE for up in holders):
            return "icon", ""
        return "text" if is_alone else "icon", word

    def read_button(self, node: Node) -> str | None:
        """The words on an input that is a button, if it stands under a header."""
        caption = caption_of_button(node)
        return caption if caption and self.find_headed_cell(node) else None

    def _read_generated(self, node: Node) -> str:
        """Unless its neighbours have such words before their values, as labels."""
        if not (text := generated_text(self.page_text, node)) or name_of_icon(self.page_text, node):
            return ""
        filled = (self.page.nodes[number] for number in self.index.kids.get(node.parent, ()))
        alike = (one for one in filled if one.tag == node.tag)
        return "" if any(generated_text(self.page_text, one) for one in alike) else text

    def _read_icon(self, node: Node) -> str:
        """Only where that is all that a grid's cell says."""
        name, describe = (partial(read, self.page_text) for read in (name_of_icon, describe_icon))
        if not (cell := self.find_cell(node)) or not (name(node) or describe(node)):
            return ""
        inner = self.page.subtree(cell)
        is_dash = _DASH.fullmatch(self.page_text.text(cell))  # whatever a screen reader says
        if is_dash or any(value_of(self.page_text, one) for one in inner):
            return ""
        read = name if any(map(name, inner)) else describe
        shown = (one for one in self.page.subtree(node)[1:] if self.page_text.present[one.id])
        return "" if any(map(read, shown)) else read(node)

    def _name_badge(self, node: Node) -> str:
        """An icon beside words, such as "Verified", if it has a name and is no button."""
        if not (node.box and max(node.box.width, node.box.height) <= LARGEST_ICON):
            return ""
        if not (name := name_of_icon(self.page_text, node)):
            return ""
        for up in chain([node], self.page.ancestors(node)):
            if up.tag in OPERABLE or up.clickable or up.attrs.get("role") == "button":
                return ""
            if self.index.letters(up.id, up.end):
                return name
            if up is not node and name_of_icon(self.page_text, up):
                break
        return ""

    def _read_bar(self, node: Node) -> str:
        """Its length, outside a grid too."""
        if self.index.fields[node.parent] or not (self._is_mark(node) and bar_length(node)):
            return ""
        has_track = self.page.nodes[node.parent].style.background_color != _CLEAR
        return describe_icon(self.page_text, node) if has_track else ""

    def _read_dot(self, node: Node) -> str:
        """Its colour. Several in a row count slides."""
        if not (node.box and node.box.width == node.box.height and self._is_mark(node)):
            return ""
        siblings = self.page.elements_in(self.page.nodes[node.parent])
        is_alone = sum(map(self._is_mark, siblings[:_MOST_FIELDS])) < 2
        return describe_icon(self.page_text, node) if is_alone else ""

    def _is_mark(self, node: Node) -> bool:
        """A patch of colour. Under a header, it counts only as all that its cell says."""
        is_patch = not (node.children or node.clickable) and has_background(node.style)
        return is_patch and not self.find_headed_cell(node)

    def find_cell(self, node: Node) -> Node | None:
        """The wordless cell around it. A control is in the way; under a header, only a button."""
        way = self._climb(node, 0)
        if not (way and self._is_cell(cell := way[-1])):
            return None
        controls = (up for up in way if up.tag in OPERABLE or up.clickable)
        are_values = (cell.id in self.headed and not _is_button(up) for up in controls)
        return cell if all(are_values) else None

    def find_headed_cell(self, node: Node) -> Node | None:
        near = islice(chain([node], self.page.ancestors(node)), _CELL_DEPTH)
        return next((up for up in near if up.id in self.headed), None)

    def _climb(self, node: Node, letters: int) -> list[Node]:
        """It and the elements around it with no more than so many letters, as far as a cell."""
        way: list[Node] = []
        for up in islice(chain([node], self.page.ancestors(node)), _CELL_DEPTH):
            if self.index.letters(up.id, up.end) > letters or (way and self._is_cell(way[-1])):
                break
            way.append(up)
        return way

    def _is_cell(self, node: Node) -> bool:
        return node.id in self.headed or is_cell(node)


def _is_button(node: Node) -> bool:
    """Or a field. An icon with a tooltip listens for clicks too."""
    return (node.tag in OPERABLE and node.tag != "a") or node.attrs.get("role") == "button"
