"""Blocks into a table of aligned, named columns."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from core.structures.blocks import Block
from core.structures.columns.alignment import SavedSlot, Slot, align
from core.structures.columns.cells import Cell, CellReader
from core.structures.columns.fields import Field
from core.structures.columns.grid_columns import into_columns
from core.structures.columns.inline_markup import Habits, text_habits
from core.structures.columns.labels import Labels, shared_texts
from core.structures.columns.multi_values import COLUMNS, gathered, repeat_habits
from core.structures.columns.naming import in_order, name_fields
from core.structures.columns.paragraphs import find_prose
from core.structures.columns.paths import Places
from core.structures.columns.sections import headings_of
from core.structures.feature_index import FeatureIndex
from core.table.table import Column, Record, Table
from core.table.transforms import unused_name


class Schema(Struct, frozen=True):
    """How a list was read, so that more of it can be read into the same columns."""

    habits: Habits = Habits()
    slots: tuple[SavedSlot, ...] = ()
    columns: tuple[Column, ...] = ()
    section: str = ""  # the name of the column of headings


class Tabulation:
    def __init__(self, outline: FeatureIndex, blocks: Sequence[Block], known: Schema) -> None:
        self.outline, self.blocks, self._known = outline, blocks, known
        self._slots = [Slot(list(s.signs), list(s.counts), s.column) for s in known.slots]
        places = Places(outline, blocks, known.habits.usual)
        habits, blended = text_habits(places, known.habits)
        prose, paragraphs = find_prose(places, habits.prose)
        reader = CellReader(places, habits, blended, paragraphs)
        rows = [reader.cells(members) for members in places.members]
        self.headers = into_columns(outline, blocks, rows)
        habits = replace(habits, shared=shared_texts(rows, habits.shared))
        rows = list(map(Labels(outline, rows, habits).taken_from, rows))
        repeats = repeat_habits(rows) | habits.repeats
        self._habits = replace(habits, prose=prose, repeats=repeats)
        crowded = {key for key, habit in repeats.items() if habit == COLUMNS}
        self.rows = align([gathered(row, repeats) for row in rows], self._slots, crowded)
        self.fields = self._fields()

    def finish(self) -> tuple[Table, Schema]:
        known = self._known
        taken = {column.name for column in known.columns}
        name_fields(self.fields, taken)
        new = [s.column for s in self._slots if s.column and s.column not in known.columns]
        order = [f.slot.column for f in self.fields if f.slot.column in new]
        columns = [*known.columns, *(order if self.headers else in_order(new))]
        records = list(map(_record, self.blocks, self.rows))
        look, headings = headings_of(self.outline, self.blocks, self._habits.heading)
        section = known.section
        if look and not section:
            section = unused_name("section", taken)
            columns.append(Column(section))
        for record, heading in zip(records, headings, strict=True):
            if heading:
                record.values[section] = self.outline.page_text.text(heading)
                record.sources[section] = (heading.id,)
        slots = tuple(SavedSlot(tuple(s.signs), tuple(s.counts), s.column) for s in self._slots)
        habits = replace(self._habits, heading=look)
        return Table(columns, records), Schema(habits, slots, tuple(columns), section)

    def _fields(self) -> list[Field]:
        cells: dict[Slot, dict[int, Cell]] = {slot: {} for slot in self._slots}
        for index, row in enumerate(self.rows):
            for slot, cell in row.items():
                cells[slot][index] = cell
        fields = [
            Field(slot, own, len(own) / len(self.rows), "") for slot, own in cells.items() if own
        ]
        unclaimed = dict(self.headers)
        for one in sorted(fields, key=lambda one: (not one.variety, -round(one.fill, 1))):
            if one.is_text:
                one.header = unclaimed.pop(one.first.column, "")
        return sorted(fields, key=lambda one: one.first.column)


def _record(block: Block, row: dict[Slot, Cell]) -> Record:
    named = [(slot.column.name, cell) for slot, cell in row.items() if slot.column]
    values = {name: cell.value for name, cell in named}
    return Record(block.nodes, dict(values), {name: cell.sources for name, cell in named})
