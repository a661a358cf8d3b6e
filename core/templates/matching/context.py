"""Fields that no element holds, since they say where a record stands among the others."""

from collections.abc import Sequence
from functools import cached_property

from core.semantics.element_values import YES
from core.structures.blocks import Block
from core.structures.columns.context import find_parents
from core.structures.columns.depth import find_depths
from core.structures.columns.sections import headings_of, read_heading
from core.structures.feature_index import feature_index_of
from core.structures.outliers import says_advert
from core.table.table import Record, Table, Value
from core.templates.syntax.ast import AttributeField
from core.text.page_text import PageText

DEPTH, SPONSORED, PARENT = "depth", "sponsored", "parent:"  # the last is followed by a field
HEADINGS = ("section", "group")  # the one that a record is under, and the one over that


def is_contextual(field: AttributeField) -> bool:
    return field.attribute in (DEPTH, SPONSORED, *HEADINGS) or field.attribute.startswith(PARENT)


class Context:
    def __init__(self, page_text: PageText, records: list[Record]) -> None:
        self._page_text, self._records = page_text, records

    def read(self, attribute: str) -> Sequence[Value] | None:
        """A value for each record; None if the name is that of an ordinary attribute."""
        if attribute == DEPTH:
            return [str(depth) for depth in self._depths]
        if attribute == SPONSORED:
            index = feature_index_of(self._page_text)
            return [YES if says_advert(index, block) else None for block in self._blocks]
        if attribute in HEADINGS:
            index = feature_index_of(self._page_text)
            level = headings_of(index, self._blocks, ("", ""), ())[HEADINGS.index(attribute)]
            return [read_heading(index, one) if one else None for one in level.headings]
        if attribute.startswith(PARENT):
            key = attribute.removeprefix(PARENT)
            return find_parents(Table([], self._records), self._depths, key)
        return None

    def fill(self, fields: Sequence[AttributeField]) -> list[Record]:
        """The records with these fields of the first line. A real attribute comes first."""
        records = self._records
        for field in fields if records else ():
            if values := self.read(field.attribute):
                records = [
                    one
                    if field.name in one.values
                    else one.with_value(
                        field.name, value, one.nodes * (field.attribute not in HEADINGS)
                    )
                    for one, value in zip(records, values, strict=True)
                ]
        return records

    def find_fields(self, names: list[str]) -> list[AttributeField]:
        """Those of a detected table's columns that are of this kind."""
        fields = []
        for name in names:
            if all(r.sources.get(name, r.nodes) == r.nodes for r in self._records):
                options = (DEPTH, SPONSORED, *(PARENT + key for key in names if key.isidentifier()))
                fields += self.find_field(name, options)
        return fields

    def find_field(self, name: str, attributes: Sequence[str]) -> list[AttributeField]:
        """With the first of the attributes that gives the column, if any does."""
        values = [record.values.get(name) for record in self._records]
        fitting = [one for one in attributes if any(values) and self.read(one) == values]
        return [AttributeField(name, one) for one in fitting[:1]]

    @cached_property
    def _blocks(self) -> list[Block]:
        nodes, spans = self._page_text.page.nodes, (record.nodes for record in self._records)
        return [Block(own, own[0], nodes[own[-1]].end, 0, 0, 0) for own in spans]

    @cached_property
    def _depths(self) -> list[int]:
        return find_depths(feature_index_of(self._page_text), self._blocks)[0]
