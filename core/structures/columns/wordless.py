"""What the elements of a record say that have no text: icons, stars and generated words."""

import re
from functools import partial
from itertools import chain, islice

from core.page.snapshot import Node
from core.semantics.element_values import (
    caption_of_button,
    generated_text,
    name_of_icon,
    rating_of,
    value_of,
)
from core.semantics.grid import is_cell
from core.semantics.icons import LARGEST_ICON, describe_icon
from core.semantics.markup import CONTROLS
from core.semantics.stars import Rating, find_drawn_rating
from core.structures.feature_index import FeatureIndex
from core.text.visibility.fields import FIELDS

OPERABLE = CONTROLS.union(FIELDS)
_DASH = re.compile("[-–—−]+")
_MOST_FIELDS = 7  # of what holds five stars, and maybe a figure and a count
_ICON_DEPTH = 5  # from an icon up to its cell


class WordlessReader:
    def __init__(self, index: FeatureIndex, headed: set[int]) -> None:
        """`headed` are the cells under a header."""
        self.index, self.headed = index, headed
        self.page_text, self.page = index.page_text, index.page

    def read(self, node: Node) -> tuple[str, str]:
        """The sort of its value, and the value or ""."""
        if rating := rating_of(node):
            return "rating", rating
        if text := self._read_generated(node) or self._read_icon(node):
            return "text", text
        return "icon", self._name_badge(node)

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
        word, letters = self.page_text.text(node), self.index.letters(node.id, node.end)
        for up in islice(chain([node], self.page.ancestors(node)), _ICON_DEPTH):
            if up.tag in OPERABLE:
                return "icon", ""
            if self.index.letters(up.id, up.end) > letters:
                break
            if up.id in self.headed or is_cell(up):
                return "text", word
        return "icon", word

    def read_button(self, node: Node) -> str | None:
        """The words on an input that is a button, if it stands under a header."""
        above = islice(self.page.ancestors(node), _ICON_DEPTH)
        caption = caption_of_button(node)
        return caption if caption and any(up.id in self.headed for up in above) else None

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

    def find_cell(self, node: Node) -> Node | None:
        """The wordless cell around it. A control is in the way, but for a link under a header."""
        is_linked = False
        for up in islice(chain([node], self.page.ancestors(node)), _ICON_DEPTH):
            is_linked |= up.tag == "a"
            is_control = up.tag != "a" and (up.tag in OPERABLE or up.clickable)
            if is_control or self.index.letters(up.id, up.end):
                break
            if up.id in self.headed or is_cell(up):
                return up if up.id in self.headed or not is_linked else None
        return None
