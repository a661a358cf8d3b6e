"""A page boiled down to what tells records apart: how much each node holds, and of what sort.

What a node holds is a set of features, kept as the bits of one number, so that comparing two
subtrees takes the same short time whatever their size. Features ignore <div> and <span>, hidden
nodes and classes. Classes have bits of their own.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import accumulate, islice

from core.page.snapshot import TEXT, Node
from core.page.style import Style
from core.semantics.index import index_of, per_page
from core.semantics.markup import is_bold
from core.semantics.urls import has_picture
from core.text.page_text import PageText, is_block

WORD = re.compile(r"[^\W_]")
ANONYMOUS = frozenset(
    ("div", "span", "bdi", "bdo", "section", "font", "center", "tbody", "slot", "picture")
)
_DIGIT = re.compile(r"\d")
_PROSE = 24  # letters of an element's own text, from which its inline children are mere emphasis
_BITS = 4096
_TERM_DEPTH = 4


class FeatureIndex:
    def __init__(self, page_text: PageText) -> None:
        self.page_text, self.page, self.nodes = page_text, page_text.page, page_text.page.nodes
        self.tree = index_of(page_text)
        size = len(self.nodes)
        self.bits: dict[str, int] = {}
        # All by node id, and for the whole subtree:
        self.shape = [0] * size
        self.class_bits = [0] * size
        self.fields = [0] * size  # pictures and separate texts; 0 if there is nothing to read
        self.opening = [""] * size  # how the first of them looks
        self.kids: dict[int, list[int]] = {}  # the children that have fields
        self.by_tag: dict[str, list[int]] = defaultdict(list)
        self.linked = [False] * size
        self._shown = [node for node in self.nodes if page_text.present[node.id]]
        self._letters = [0] * size
        for node in self._shown[1:]:
            self.linked[node.id] = self.linked[node.parent] or node.tag == "a"
        self._ascend()
        linked = (count * flag for count, flag in zip(self._letters, self.linked, strict=True))
        self._linked_before = list(accumulate(linked, initial=0))
        self._letters_before = list(accumulate(self._letters, initial=0))
        self._links = [node.id for node in self._shown if node.tag == "a"]
        self.texts = self.by_tag[TEXT][::-1]  # those with words, in order

    def letters(self, first: int, end: int) -> int:
        return self._letters_before[end] - self._letters_before[first]

    def linked_letters(self, first: int, end: int) -> int:
        return self._linked_before[end] - self._linked_before[first]

    def plain_letters(self, first: int, end: int) -> int:
        return self.letters(first, end) - self.linked_letters(first, end)

    def links(self, first: int, end: int) -> int:
        return bisect_left(self._links, end) - bisect_left(self._links, first)

    def texts_before(self, number: int, count: int) -> list[int]:
        at = bisect_left(self.texts, number)
        return self.texts[max(at - count, 0) : at]

    def texts_from(self, number: int, count: int) -> list[int]:
        at = bisect_left(self.texts, number)
        return self.texts[at : at + count]

    def first_text(self, number: int) -> Node:
        """From that node on, or else that node: a field's value has letters, and is no text."""
        return self.nodes[next(iter(self.texts_from(number, 1)), number)]

    def bit(self, feature: str) -> int:
        return self.bits.get(feature) or self.bits.setdefault(feature, 1 << len(self.bits) % _BITS)

    def mask_of(self, features: Iterable[str]) -> int:
        return sum({self.bit(feature) for feature in features})

    def features_in(self, mask: int) -> tuple[str, ...]:
        return tuple(sorted(feature for feature, bit in self.bits.items() if bit & mask))

    @cached_property
    def class_counts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for names, count in Counter(n.attrs.get("class", "") for n in self._shown).items():
            for name in names.split():
                counts[name] += count
        return counts

    def width_of(self, row: Node) -> int:
        """The number of cells in a table's row, with those that reach down into it."""
        return len({cell.id for cell in self.tree.grid_of(row).rows.get(row.id, {}).values()})

    def _is_term(self, text: Node) -> bool:
        """Whether it is all of a definition's term, which may be a sign such as "..."."""
        if not (signs := self.page_text.content[text.id].strip()):
            return False
        around = islice(self.page.ancestors(text), _TERM_DEPTH)
        return any(up.tag == "dt" and self.page_text.text(up) == signs for up in around)

    def _ascend(self) -> None:
        content, fields, kids = self.page_text.content, self.fields, self.kids
        class_bits_of = lru_cache(None)(self._class_bits_of)
        for node in reversed(self._shown):
            number = node.id
            if number in kids:
                kids[number].reverse()
                self._gather(node, kids[number])
            elif content[number]:
                if node.tag[0] == ":" or not (WORD.search(content[number]) or self._is_term(node)):
                    continue
                self._add_text(node, content[number])
            if node.tag != TEXT and has_picture(node) and (node.tag == "img" or not fields[number]):
                self.shape[number] |= self.bit("picture")
                fields[number], self.opening[number] = 1, "picture"
            if fields[number]:
                if names := node.attrs.get("class"):
                    self.class_bits[number] |= class_bits_of(names)
                self.by_tag[node.tag].append(number)
                kids.setdefault(node.parent, []).append(number)
        kids.pop(-1, None)

    def own_class_bits(self, node: Node) -> int:
        return self._class_bits_of(node.attrs.get("class", ""))

    def _class_bits_of(self, names: str) -> int:
        """A class that occurs only once, as a random one does, says nothing."""
        return self.mask_of(f".{name}" for name in names.split() if self.class_counts[name] > 1)

    def _add_text(self, node: Node, text: str) -> None:
        number, bit, font = node.id, self.bit, font_of(node.style)
        look = f"{font} {'link' if self.linked[number] else 'text'}"
        is_figure = len(text) < 30 and _DIGIT.search(text) is not None
        self.shape[number] = bit(font) | bit(look) | bit(f"{font} {node.style.color}")
        self.shape[number] |= bit("figure") if is_figure and not self.linked[number] else 0
        self.fields[number], self.opening[number] = 1, look
        self._letters[number] = letters_in(text)

    def _gather(self, node: Node, kids: list[int]) -> None:
        shape = class_bits = fields = 0
        if len(kids) > 1 and sum(self._letters[kid] for kid in kids) >= _PROSE:
            kids = self._without_emphasis(node, kids)
        for kid in kids:
            shape |= self.shape[kid]
            class_bits |= self.class_bits[kid]
            fields += self.fields[kid]
        if node.tag not in ANONYMOUS:
            shape |= self.bit(node.tag)
        self.shape[node.id], self.class_bits[node.id], self.fields[node.id] = (
            shape,
            class_bits,
            fields,
        )
        self.opening[node.id] = self.opening[kids[0]]

    def _without_emphasis(self, node: Node, kids: list[int]) -> list[int]:
        """Of running text, only what opens a line and the first plain words."""
        kept, wanted, is_line_start = [], set(kids), True
        has_words = False
        for number in node.children:
            child = self.nodes[number]
            if child.tag == "br" or is_block(child):
                is_line_start, has_words = True, False
                kept += [number] if number in wanted else []
            elif number in wanted:
                if is_line_start or child.tag == "img" or (child.tag == TEXT and not has_words):
                    kept.append(number)
                is_line_start, has_words = False, has_words or child.tag == TEXT
        return kept


@lru_cache(maxsize=4096)
def font_of(style: Style) -> str:
    return f"{style.font_size} {'bold' if is_bold(style) else 'normal'}"


def letters_in(text: str) -> int:
    """The length of a text, in which a Chinese, Japanese or Korean character counts double."""
    return len(text) * (1 if text.isascii() or len(text.encode()) < 2.2 * len(text) else 2)


feature_index_of = per_page(FeatureIndex)
