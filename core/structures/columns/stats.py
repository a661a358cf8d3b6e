"""A slot together with its cells: what can be said of a column before it has a name."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from core.semantics.markup import HEADINGS
from core.structures.blocks import most, sample
from core.structures.columns.alignment import Slot
from core.structures.columns.cells import Cell
from core.table.table import ColumnType
from core.table.values import kind_of_column

_SENTENCE = re.compile(r"(?:[^\W\d_]{4}[.。]|\.\.\.|…)$")
_TYPES: dict[str, ColumnType] = {"url": "url", "image": "image"}


@dataclass(eq=False)
class ColumnStats:
    slot: Slot
    cells: dict[int, Cell]  # by the index of the record
    fill: float
    header: str = ""

    @cached_property
    def first(self) -> Cell:
        some = sample(list(self.cells.values()))
        kinds = Counter((cell.path, cell.label) for cell in some)
        return max(some, key=lambda cell: kinds[cell.path, cell.label])

    @cached_property
    def texts(self) -> list[str]:
        return [cell.text for cell in sample(list(self.cells.values()))]

    @cached_property
    def variety(self) -> float:
        """The share of the values that differ; 0 for a constant."""
        distinct = len({str(cell.value) for cell in self.cells.values()})
        return distinct / len(self.cells) if distinct > 1 or len(self.cells) == 1 else 0.0

    @cached_property
    def type(self) -> ColumnType:
        return _TYPES.get(self.first.sort) or kind_of_column(self.texts)

    @cached_property
    def length(self) -> float:
        return sum(map(len, self.texts)) / len(self.texts)

    @property
    def is_filled(self) -> bool:
        """Whether nearly all records have it, and differ in it."""
        return self.fill >= 0.8 and self.variety > 0

    @property
    def is_text(self) -> bool:
        return self.first.sort == "text"

    @property
    def is_headline(self) -> bool:
        return self.is_text and not HEADINGS.isdisjoint(self.first.path.steps)

    @property
    def is_link(self) -> bool:
        return self.is_text and ("a" in self.first.path.steps or self.first.owner.clickable)

    @property
    def has_figures(self) -> bool:
        """Whether it holds prices, dates, counts, codes or addresses, and not just words."""
        figures = (len(text) < 50 and re.search(r"\d", text) for text in self.texts)
        return self.is_text and self.variety > 0 and most(figures)

    @property
    def is_prose(self) -> bool:
        """Long texts, or sentences, which on some page may all be short."""
        is_paragraph = self.first.owner.tag == "p" and not self.has_figures
        are_sentences = most(
            _SENTENCE.search(text) or (is_paragraph and text.count(" ") > 4) for text in self.texts
        )
        return self.type == "text" and (self.length > 50 or (are_sentences and self.variety > 0))

    @property
    def is_list(self) -> bool:
        return isinstance(self.first.value, list)

    def contains(self, other: Self) -> bool:
        """Whether this field's element is around the other's, in most records that have this."""
        pairs = ((self.cells[at], other.cells.get(at)) for at in sample(list(self.cells)))
        return most(inner and outer.owner.contains(inner.sources[0]) for outer, inner in pairs)

    def repeats(self, other: Self) -> bool:
        """Whether it says nothing that the other does not."""
        is_named_apart = (self.header, self.first.label) != (other.header, other.first.label)
        if self.first.sort != other.first.sort or (self.is_text and is_named_apart):
            return False
        if self.type in ("number", "date") and self.first.path != other.first.path:
            return False  # likes and views, or two dates, that may differ on the next page
        theirs = other.cells
        return all(at in theirs and theirs[at].value == own.value for at, own in self.cells.items())
