"""Rows with a single cell that reaches over a table's columns: headings, remarks and notes."""

from core.page.snapshot import Node
from core.semantics.grid import cells_in, is_row, span_of
from core.structures.feature_index import FeatureIndex


def find_spanning_cell(index: FeatureIndex, row: Node) -> Node | None:
    """The cell that is all that a row says, if it reaches over columns."""
    if not is_row(row):
        return None
    cell, *others = [one for one in cells_in(index.page, row) if index.fields[one.id]] or [row]
    return cell if span_of(cell, "colspan") > 1 and not others else None


def is_plain(index: FeatureIndex, row: Node) -> bool:
    """Whether a row says something, and is not mostly a link, as an advert or a tool is."""
    return 2 * index.linked_letters(row.id, row.end) < index.letters(row.id, row.end)
