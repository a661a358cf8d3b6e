"""A list's records as the search for folds sees them, and the folds themselves."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from msgspec import Struct

from core.page.snapshot import Node
from core.semantics.disclosures import siblings_after, written_in
from core.structures.blocks import most
from core.structures.folds.panels import Panel, text_of
from core.text.page_text import PageText
from core.text.visibility.concealment import Category

Records = tuple[tuple[int, ...], ...]  # the nodes of each
WORDS = re.compile(r"[\u3040-\u9fff]{1,2}|\w+")


class Fold(Struct, frozen=True):
    record: int  # its index
    kind: str  # the same for its like in the other records
    is_open: bool
    panel: Panel  # empty if the document lacks it
    roots: tuple[int, ...] = ()  # the panel's nodes on the page
    control: Node | None = None  # if one declares itself
    key: str = ""  # names it from one look at the page to the next

    @property
    def words(self) -> set[str]:
        return set(WORDS.findall(text_of(self.panel).casefold()))


class RecordSpans:
    def __init__(self, page_text: PageText, records: Records) -> None:
        self.page_text, self.page, self.nodes = page_text, page_text.page, page_text.page.nodes
        self.records, self.starts = records, {record[0] for record in records}
        self._ordered = sorted(self.starts)

    def first(self, at: int) -> Node:
        return self.nodes[self.records[at][0]]

    def last(self, at: int) -> Node:
        return self.nodes[self.records[at][-1]]

    def after(self, at: int) -> Node | None:
        """The element that follows a record."""
        return next(siblings_after(self.page, self.last(at)), None)

    def end(self, root: int) -> int:
        """A record ends where the next begins, also if that is a reply inside it."""
        at = bisect_right(self._ordered, root)
        return min([self.nodes[root].end, *self._ordered[at : at + 1]])

    def inside(self, numbers: list[int], at: int) -> Iterator[Node]:
        """Of nodes in document order, those in a record."""
        for root in self.records[at]:
            span = slice(bisect_left(numbers, root), bisect_left(numbers, self.end(root)))
            yield from (self.nodes[number] for number in numbers[span])

    def shown_text(self, at: int, without: Sequence[int]) -> str:
        content = self.page_text.content
        skipped = {number for root in without for number in range(root, self.nodes[root].end)}
        inner = (number for root in self.records[at] for number in range(root, self.end(root)))
        return " ".join(content[n].strip() for n in inner if content[n] and n not in skipped)

    def new_words(self, fold: Fold) -> set[str]:
        """Those of a panel that its record does not show."""
        return fold.words - set(WORDS.findall(self.shown_text(fold.record, fold.roots).casefold()))

    def is_hidden(self, node: Node) -> bool:
        """Whether all of its text is, and in a way that a click or the pointer may undo."""
        content, pieces = self.page_text.content, self.page_text.visibility.pieces
        texts = [text.id for text in written_in(self.page, node)]
        if not texts or any(content[number].strip() for number in texts):
            return False
        reasons = (pieces[number][0].hidden for number in texts if number in pieces)
        return most(one and one.category == Category.INTERFACE for one in reasons)
