"""Blocks into a table of aligned, named columns."""

from collections.abc import Container, Sequence

from msgspec import Struct, field
from msgspec.structs import replace

from core.semantics.grid import is_cell
from core.semantics.labels import COLONS
from core.structures.blocks import Block
from core.structures.columns.alignment import SavedSlot, Slot, align
from core.structures.columns.badges import find_badge_rows, mark_as_tags
from core.structures.columns.captions import add_implied_labels, take_captions
from core.structures.columns.cells import Cell, CellReader
from core.structures.columns.grid_columns import GridColumn, assign_columns
from core.structures.columns.inline_markup import ReadingRules, learn_inline_rules
from core.structures.columns.inner_tables import find_inner_tables, learn_inner_tables, take_columns
from core.structures.columns.labels import Labels, shared_texts
from core.structures.columns.multi_values import COLUMNS, gather_repeats, learn_repeats
from core.structures.columns.naming import in_order, name_columns
from core.structures.columns.padding import find_padded, split_padded
from core.structures.columns.paragraphs import find_prose
from core.structures.columns.paths import FieldPaths
from core.structures.columns.punctuation import settle_punctuation
from core.structures.columns.ragged import find_ragged, join_ragged
from core.structures.columns.sections import Level, headings_of, is_evident, read_heading
from core.structures.columns.stats import ColumnStats
from core.structures.feature_index import FeatureIndex
from core.structures.grids.layout import Layout, lay_out
from core.table.table import Column, Record, Table
from core.table.transforms import unused_name

_MOST_CELLS = 1000  # of a record, in which a list counts as one
Rows = list[list[Cell]]


class FoldedSchema(Struct, frozen=True):
    """How the content that the records fold away was read."""

    kinds: tuple[str, ...] = ()
    rules: ReadingRules = ReadingRules()
    slots: tuple[SavedSlot, ...] = ()


class Schema(Struct, frozen=True):
    """How a list was read, so that more of it can be read into the same columns."""

    rules: ReadingRules = field(default=ReadingRules(), name="habits")
    slots: tuple[SavedSlot, ...] = ()
    columns: tuple[Column, ...] = ()
    section: str = ""  # the name of the column of headings
    group: str = ""  # and of the headings over those
    grid: tuple[GridColumn, ...] = ()  # if the records are the rows of one
    folded: FoldedSchema = FoldedSchema()
    added: dict[str, str] = {}  # the names of the columns that no cell fills, by their role


class Tabulation:
    def __init__(
        self,
        index: FeatureIndex,
        blocks: Sequence[Block],
        schema: Schema,
        apart: Container[int] = (),
    ) -> None:
        """The nodes in `apart` are not read."""
        self.index, self.blocks, self.start, self._apart = index, blocks, schema, apart
        self._slots = [slot.restore() for slot in schema.slots]
        # Columns that were saved by their place alone would shift behind frozen ones.
        is_frozen = blocks[0].parts and not is_cell(index.nodes[blocks[0].first])
        if is_by_place := is_frozen and self._slots and not schema.grid:
            blocks = [replace(block, parts=()) for block in blocks]
        paths = FieldPaths(index, blocks, schema.rules.usual)
        # Values that were saved without a column of a grid would not be known again with one.
        is_gridless = self._slots and all(slot.first.column < 0 for slot in self._slots)
        self.layout = Layout() if is_gridless else lay_out(index, blocks)
        self._rules = schema.rules  # each stage learns its own, unless earlier pages have
        rows = self._read_cells(paths)
        self.headers, grid = assign_columns(index.page_text, self.layout, rows, schema.grid)
        self._grid = () if is_by_place else grid
        lists = self._take_inner_tables(paths, rows)
        rows = self._gather_repeats(paths, self._take_labels(self._join_running_text(rows)))
        crowded = {key for key, repeat in self._rules.repeats.items() if repeat == COLUMNS}
        rows = [row + own for row, own in zip(rows, lists, strict=True)]
        self.rows = align(rows, self._slots, crowded, paths.is_renamed)
        self.stats = self._column_stats()

    def _read_cells(self, paths: FieldPaths) -> Rows:
        page_text = self.index.page_text
        rules, blended = learn_inline_rules(paths, self._rules)
        prose, paragraphs = find_prose(paths, rules.prose)
        reader = CellReader(paths, rules, blended, paragraphs, self.layout.list_headed_cells())
        rows = [reader.cells(members) for members in paths.members]
        rows = [[cell for cell in row if cell.sources[0] not in self._apart] for row in rows]
        rows = settle_punctuation(rows, {slot.first.path.key for slot in self._slots})
        padded = rules.padded if self._slots else find_padded(page_text, rows)
        self._rules = replace(rules, prose=prose, padded=padded)
        return [split_padded(page_text, row, padded) for row in rows] if padded else rows

    def _take_inner_tables(self, paths: FieldPaths, rows: Rows) -> Rows:
        """The lists that their columns give. Their cells leave the rows."""
        tables = find_inner_tables(paths)
        inner = self._rules.tables if self._slots else learn_inner_tables(tables)
        self._rules = replace(self._rules, tables=inner)
        return [take_columns(row, own, inner) for row, own in zip(rows, tables, strict=True)]

    def _join_running_text(self, rows: Rows) -> Rows:
        ragged = self._rules.ragged if self._slots else find_ragged(rows, self._headed)
        self._rules = replace(self._rules, ragged=ragged)
        return [join_ragged(self.index.page_text, row, ragged) for row in rows] if ragged else rows

    def _take_labels(self, rows: Rows) -> Rows:
        self._rules = replace(self._rules, shared=shared_texts(rows, self._rules.shared))
        page_text, saved = self.index.page_text, {slot.first.label for slot in self._slots}
        rows = take_captions(page_text, rows, saved)
        labels = Labels(self.index, rows, self._rules, self._headed, saved)
        rows = list(map(labels.take_labels, rows))
        add_implied_labels(
            page_text, rows, {(s.first.path.key, s.first.label) for s in self._slots}
        )
        return rows

    def _gather_repeats(self, paths: FieldPaths, rows: Rows) -> Rows:
        badges = self._rules.badges if self._slots else find_badge_rows(paths, rows)
        for row in rows if badges else ():
            mark_as_tags(paths, row, badges)
        repeats = learn_repeats(self.index, rows) | self._rules.repeats
        self._rules = replace(self._rules, badges=badges, repeats=repeats)
        return [gather_repeats(self.index.page_text, row, repeats)[:_MOST_CELLS] for row in rows]

    @property
    def _headed(self) -> set[int]:
        return {column for column, text in self.headers.items() if text}

    def finish(self) -> tuple[Table, Schema]:
        schema = self.start
        taken = {column.name for column in schema.columns}
        saved = self._rules.heading, self._rules.outer_heading
        levels = inner, outer = headings_of(self.index, self.blocks, saved, self._apart)
        self._forget_section_headers(inner)
        name_columns(self.index, self.stats, taken)
        new = [s.column for s in self._slots if s.column and s.column not in schema.columns]
        order = [f.slot.column for f in self.stats if f.slot.column in new]
        columns = [*schema.columns, *(order if self.headers else in_order(new))]
        records = list(map(_record, self.blocks, self.rows))
        names = {"section": schema.section, "group": schema.group}
        for role, (look, headings) in zip(names, levels, strict=True):
            if look and not names[role]:
                names[role] = unused_name(role, taken)
                columns.append(Column(names[role], enabled=is_evident(look, headings)))
            for record, heading in zip(records, headings, strict=True):
                if heading:
                    record.values[names[role]] = read_heading(self.index, heading)
                    record.sources[names[role]] = (heading.id,)
        slots = tuple(SavedSlot((*s.counts,), (*s.counts.values(),), s.column) for s in self._slots)
        rules = replace(self._rules, heading=inner.look, outer_heading=outer.look)
        schema = Schema(rules, slots, tuple(columns), names["section"], names["group"], self._grid)
        return Table(columns, records), schema

    def _forget_section_headers(self, sections: Level) -> None:
        """A header that is another in each of several tables names their rows, and no column."""
        first, cells = sections.headings[0], self.layout.headers.cells
        if first and is_evident(*sections) and any(cell.contains(first.id) for cell in cells):
            name = read_heading(self.index, first)
            for one in (one for one in self.stats if one.header == name):
                one.header = ""

    def _column_stats(self) -> list[ColumnStats]:
        cells: dict[Slot, dict[int, Cell]] = {slot: {} for slot in self._slots}
        for at, row in enumerate(self.rows):
            for slot, cell in row.items():
                cells[slot][at] = cell
        stats = [ColumnStats(s, own, len(own) / len(self.rows)) for s, own in cells.items() if own]
        unclaimed = dict(self.headers)

        def claim(one: ColumnStats) -> tuple[bool, bool, float]:
            """The header's own word, and what a colon follows, only lead up to its value."""
            end = one.first.sources[-1] + 1
            leads = "".join(self.index.page_text.content[end : end + 1]).startswith(COLONS)
            is_echo = one.texts[0] == self.headers.get(one.first.column)
            return not one.variety, is_echo or (leads and one.variety < 0.5), -round(one.fill, 1)

        for one in sorted(stats, key=claim):
            if one.is_text:
                one.header = unclaimed.pop(one.first.column, "")
        return sorted(stats, key=lambda one: (self._is_below_columns(one), one.first.column))

    def _is_below_columns(self, one: ColumnStats) -> bool:
        at, cell = next(iter(one.cells.items()))
        ends = [own.end for own in self.layout.rows[at].values()] if self.layout.rows else []
        return cell.column < 0 and bool(ends) and cell.sources[0] >= max(ends)


def _record(block: Block, row: dict[Slot, Cell]) -> Record:
    named = [(slot.column.name, cell) for slot, cell in row.items() if slot.column]
    values = {name: cell.value for name, cell in named}
    sources = {name: cell.sources for name, cell in named}
    return Record(block.nodes, dict(values), sources, tuple(part.first for part in block.parts))
