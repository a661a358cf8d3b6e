"""What a detected list may lack: entries that were left out, and content that was not read."""

from collections import Counter
from collections.abc import Container, Sequence
from itertools import islice

from msgspec import Struct

from core.page.capture import SCROLLING
from core.semantics.grid import cells_in, is_row
from core.semantics.urls import link_address, shape_of
from core.structures.blocks import block_of, join_blocks, likeness, pattern_of, sample
from core.structures.columns.build import Schema
from core.structures.feature_index import feature_index_of
from core.structures.folds.finding import folds_of
from core.structures.folds.groups import find_closed_groups, find_closed_parents, name_group
from core.structures.folds.panels import text_of
from core.structures.folds.pressing import find_closed
from core.structures.folds.records import Records
from core.structures.folds.toggles import find_undeclared_toggles
from core.structures.grids.spanning import is_plain
from core.structures.outliers import Outlier, OutlierReason
from core.structures.search.odd_records import may_be_row
from core.table.table import Table
from core.text.page_text import PageText

LEFT_OUT = "Left out as unlike the records, but it may be one"
HIDDEN_SLIDES = "A carousel has hidden slides that were not read"
CLOSED_GROUP = "A group of records is closed, and was not read"
UNDRAWN = "The list keeps room for rows that scrolling cannot reach, after"
HIDDEN = "Records have hidden text that was not read"
FOLDED = "Records have folded content that was not opened"
BETWEEN = "A row between the records was not read, and may be a remark or a heading"
_SIMILAR = 0.35  # the likeness to the records from which a block without links may be one
_QUOTED = 60  # letters
_SLIDE_LEVELS = 6  # from a record up to its carousel


class Doubts(Struct, frozen=True):
    """At most one sentence of each kind, which goes before its colon."""

    rows: list[str] = []
    columns: list[str] = []


def find_doubts(
    page_text: PageText, table: Table, left_out: Sequence[Outlier], schema: Schema
) -> Doubts:
    if not (records := tuple(record.nodes for record in table.records)):
        return Doubts()
    folds = folds_of(page_text, records)
    unlike = [
        one
        for one in left_out
        if one.reason == OutlierReason.UNLIKE and one.nodes[0] not in folds.roots
    ]
    entries = [one.text for one in unlike if _is_entry(page_text, one, records)]
    entries += _find_odd_rows(page_text, left_out, records, folds.roots)
    notes = _find_notes(page_text, table, unlike, schema)
    hidden = [text_of(fold.panel) for fold in folds.find_unread(schema.folded.kinds) if fold.panel]
    closed = [one.fold for one in find_closed(page_text, records) if one.is_sure]
    shut = [fold.record for fold in closed] or find_undeclared_toggles(page_text, records)
    titles = [page_text.text(page_text.page.nodes[records[at][0]]) for at in shut[:1]]
    groups = find_closed_groups(page_text, records) or find_closed_parents(page_text, records)
    return Doubts(
        _say(LEFT_OUT, entries)
        + _say(HIDDEN_SLIDES, _find_hidden_slides(page_text, records))
        + _say(CLOSED_GROUP, [name_group(page_text, one) for one in groups])
        + _say(UNDRAWN, _find_undrawn_rows(page_text, records)),
        _say(HIDDEN, hidden) + _say(FOLDED, titles) + _say(BETWEEN, notes),
    )


def is_news(doubt: str, known: Sequence[str]) -> bool:
    """Whether no doubt of its kind is known yet."""
    return all(one.partition(":")[0] != doubt.partition(":")[0] for one in known)


def _say(doubt: str, examples: list[str]) -> list[str]:
    return [f"{doubt}: “{text[:_QUOTED]}{'…' * (len(text) > _QUOTED)}”" for text in examples[:1]]


def _find_odd_rows(
    page_text: PageText, left_out: Sequence[Outlier], records: Records, read: Container[int]
) -> list[str]:
    index = feature_index_of(page_text)
    some = [index.nodes[record[0]] for record in (*sample(records), records[-1])]
    reasons = OutlierReason.UNLIKE, OutlierReason.HEADER, OutlierReason.TOTAL
    unsure = (one for one in left_out if one.reason in reasons)
    rows = (index.nodes[one.nodes[0]] for one in unsure if one.nodes[0] not in read)
    if len(records[0]) > 1 or not is_row(some[0]):
        return []
    return [page_text.text(row) for row in rows if is_row(row) and may_be_row(index, row, some)]


def _find_notes(
    page_text: PageText, table: Table, unlike: list[Outlier], schema: Schema
) -> list[str]:
    """Rows between the records that were read neither as a remark nor as a heading."""
    index, starts = feature_index_of(page_text), [record.nodes[0] for record in table.records]
    first, last = min(starts), max(starts)
    names = schema.section, schema.group
    headings = {n for one in table.records for name in names for n in one.sources.get(name, ())}
    rows = (index.nodes[one.nodes[0]] for one in unlike if first < one.nodes[0] < last)
    unread = (row for row in rows if headings.isdisjoint(range(row.id, row.end)))
    return [page_text.text(row) for row in unread if is_row(row) and is_plain(index, row)]


def _find_hidden_slides(page_text: PageText, records: Records) -> list[str]:
    """The texts of what may be further slides, beside the one that holds the records."""
    page = page_text.page
    first = page.nodes[records[0][0]]
    tracks = {node.id for node in islice(page.ancestors(first), _SLIDE_LEVELS)}
    unread = (slide for slide in page_text.hidden_slides.unread if slide.parent in tracks)
    texts = [page_text.text(slide, hidden=True) for slide in unread]
    line = islice((first, *page.ancestors(first)), _SLIDE_LEVELS)
    is_lazy = any(page_text.hidden_slides.has_empty_slides(slide) for slide in line)
    return texts or [f"those after {page_text.text(first)}"] * is_lazy


def _find_undrawn_rows(page_text: PageText, records: Records) -> list[str]:
    """The last record, if room is kept after it in a box that only a script can scroll."""
    page = page_text.page
    rows = (page.nodes[record[-1]] for record in records)
    fields = feature_index_of(page_text).fields  # a spacer has none
    last = max(rows, key=lambda row: row.box.bottom if row.box and fields[row.id] else 0)
    room = page.nodes[last.parent].box
    if not (last.box and room):
        return []
    above = [node for node in page.ancestors(last) if node.is_element]
    openings = [node.box for node in above[:_SLIDE_LEVELS] if node.style.overflow_y != "visible"]
    ports = [node.port for node in above if node.port and node.style.overflow_y in SCROLLING]
    is_kept = any(box and 0 < box.height < room.bottom - last.box.bottom for box in openings[:1])
    can_scroll = any(port.content_height > port.box.height + 1 for port in ports)
    return [page_text.text(last)] if is_kept and not can_scroll else []


def _is_entry(page_text: PageText, outlier: Outlier, records: Records) -> bool:
    """Whether it leads to a page like those of the records, or else is built much as they are."""
    index, nodes = feature_index_of(page_text), page_text.page.nodes
    node, some = nodes[outlier.nodes[0]], sample(records)
    if all(nodes[record[0]].tag != node.tag for record in some) or len(outlier.nodes) < len(
        some[0]
    ):
        return False
    page = page_text.page
    if is_row(node) and len(cells_in(page, node)) == 1 < len(cells_in(page, nodes[some[0][0]])):
        return False  # the heading of a group, or a note
    links = [_links_in(page_text, record) for record in some]
    uses = Counter(link for own in links for link in own)
    shapes = Counter(
        shape for own in links for shape in {shape_of(link) for link in own if uses[link] == 1}
    )
    usual = {shape for shape, count in shapes.items() if count > 0.7 * len(some)}
    block = join_blocks([block_of(index, number) for number in outlier.nodes])
    pattern = pattern_of([join_blocks([block_of(index, n) for n in record]) for record in some])
    if usual:
        own = {link for link in _links_in(page_text, outlier.nodes) if shape_of(link) in usual}
        is_new = bool(own) and all(own.isdisjoint(_links_in(page_text, one)) for one in records)
        return is_new and len(own) <= len(usual) + 1 and block.fields >= min(2, pattern.fields)
    is_as_full = block.fields >= max(2, 0.6 * pattern.fields)
    return (
        is_as_full
        and likeness(block, pattern) >= _SIMILAR
        and not _links_in(page_text, outlier.nodes)
    )


def _links_in(page_text: PageText, roots: Sequence[int]) -> set[str]:
    page = page_text.page
    inner = (node for root in roots for node in page.subtree(page.nodes[root])[:300])
    links = (
        link_address(page, node) for node in inner if node.tag == "a" and page_text.present[node.id]
    )
    return {link for link in links if link and link.partition("#")[0] != page.url.partition("#")[0]}
