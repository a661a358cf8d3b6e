"""Headers that no markup declares, and that are known only once the fields are lined up."""

import re
from collections.abc import Sequence
from itertools import takewhile

from core.semantics.element_values import NO, YES, field_value
from core.semantics.grid import (
    FIGURE,
    is_header_cell,
)
from core.semantics.labels import label_key
from core.structures.blocks import Block, most, sample
from core.structures.columns.build import Tabulation
from core.structures.columns.cells import Cell
from core.structures.columns.stats import ColumnStats
from core.structures.feature_index import FeatureIndex
from core.table.values import kind_of_column
from core.text.visibility.fields import FIELDS

_LONGEST_UNIT = 12  # letters


def is_form_row(tabulation: Tabulation, at: int) -> bool:
    """A table's row for filtering or adding: mostly empty fields, where other rows have none."""
    index, blocks = tabulation.index, tabulation.blocks
    tags = {cell.owner.tag for cell in tabulation.rows[at].values()}
    if not (tabulation.headers and tags <= {*FIELDS, "button"}):
        return False

    def read_fields(block: Block) -> list[str]:
        inner = index.nodes[block.first : block.end]
        values = (field_value(index.page_text, node) for node in inner if node.tag in FIELDS)
        return [value for value in values if value is not None]

    own = read_fields(blocks[at])
    return 0 < len(own) <= 2 * own.count("") and not most(map(read_fields, sample(blocks)))


def find_repeated_headers(tabulation: Tabulation, is_first: bool) -> list[int]:
    """Those that say just what the header does, here or on an earlier page.

    `is_first` if the first block is the header.
    """
    rows = (row.values() for row in tabulation.rows)
    texts = [{label_key(cell.text) for cell in row if cell.sort == "text"} for row in rows]
    known = [*tabulation.headers.values()], [column.header for column in tabulation.start.grid]
    headers = [{*map(label_key, some)} - {""} for some in known]
    headers += texts[:1] if is_first else []
    return [at for at, own in enumerate(texts) if len(own) > 1 and own in headers]


def _may_give_units(tabulation: Tabulation) -> bool:
    """Whether the first row has short words only, and these only where the others have numbers."""
    texts = [one for one in tabulation.stats if one.is_text and 0 in one.cells]
    are_numbers = (kind_of_column(one.texts[1:]) in ("number", "price") for one in texts)
    are_short = all(len(one.cells[0].text) <= _LONGEST_UNIT for one in texts)
    return bool(texts) and are_short and all(are_numbers)


def count_headers_in_line(index: FeatureIndex, blocks: Sequence[Block]) -> int:
    """The single texts that share the first line, above records with a line each."""
    bare = list(takewhile(lambda block: block.fields == 1, blocks))
    boxes = [index.nodes[block.first].box for block in blocks[: len(bare) + 2]]
    tops = [round(box.top) for box in boxes if box]
    return len(bare) if len(bare) > 1 and len(set(tops[:-2])) == 1 and len(set(tops)) == 3 else 0


def opens_with_header(usual: list[ColumnStats], tabulation: Tabulation) -> bool:
    """Whether the first has only words, where all others have figures or links."""
    if any(tabulation.headers.values()) and not _may_give_units(tabulation):
        return False
    count, is_table = len(tabulation.blocks), any(one.first.column >= 0 for one in usual)
    typed = [one for one in usual if one.type != "text" or {*one.texts[1:]} <= {YES, NO}]
    typed = [one for one in typed if one.fill >= min(0.9, 1 - 1.5 / count)]
    is_telling = count > 3 and (len(typed) + is_table > 1 or any(f.is_text for f in typed))
    words = [cell.text for cell in tabulation.rows[0].values() if cell.sort == "text"]
    may_sort = is_table and any(f.is_text for f in typed) and all(len(w) < 30 for w in words)

    # Years may head columns of other figures; and a spreadsheet numbers its header row too.
    yearly = [one for one in typed if 0 in one.cells and _has_year_over_figures(one)]
    counting = [one for one in typed[:1] if one.texts[:2] == ["1", "2"] and typed[1:]]
    excused = yearly * (len(yearly) > 1) + [f for f in counting if is_header_cell(f.first.owner)]

    def suits_header(cell: Cell) -> bool:
        if cell.sort == "text":
            return not (re.search(r"\d", cell.text) or cell.text in (YES, NO))
        return may_sort and cell.sort == "url" and "?" in cell.text

    firsts = [one.cells[0] for one in typed if 0 in one.cells and one not in excused]
    return is_telling and all(map(suits_header, firsts))


def _has_year_over_figures(one: ColumnStats) -> bool:
    first, *others = one.texts
    return first.isdecimal() and not FIGURE.search(first) and most(map(FIGURE.search, others))
