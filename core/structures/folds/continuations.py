"""The rows that span a table under some of its records, and go on with them, as remarks do."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import takewhile

from core.page.snapshot import Node
from core.page.style import pixels
from core.semantics.disclosures import siblings_after
from core.semantics.grid import is_row, is_total_row
from core.semantics.markup import is_bold
from core.structures.blocks import most
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.folds.panels import cut_out
from core.structures.folds.records import WORDS, Fold, RecordSpans
from core.structures.grids.spanning import find_spanning_cell, is_plain
from core.structures.outliers import is_advert_label

_SENTENCE = 5  # words
_OFTEN = 0.25  # of the records, which is more than headings follow


def find_continuations(
    spans: RecordSpans, saved: Collection[str], taken: Collection[int]
) -> Iterator[Fold]:
    """Outside the panels in `taken`. Rows like one that opens the table are headings instead."""
    if not spans.records or not is_row(spans.first(0)):
        return
    index, found = feature_index_of(spans.page_text), defaultdict[str, dict[int, Node]](dict)
    leading = _find_leading(index, spans)
    for at in range(len(spans.records)):
        later = (row for row in siblings_after(spans.page, spans.last(at)) if index.fields[row.id])
        for row in takewhile(lambda row: _may_continue(index, spans, row), later):
            kind = _kind_of(index, row)
            # Without a class, a page that opens with the last one's remark has no heading either.
            is_heading = (kind, _class_of(row)) in leading
            if row.id not in taken and not (is_heading and (kind not in saved or _class_of(row))):
                found[kind].setdefault(at, row)
    for kind, rows in found.items():
        if kind in saved or _continue(index, spans, rows):
            for at, row in rows.items():
                yield Fold(at, kind, True, cut_out(spans.page_text, [row]), (row.id,))


def _may_continue(index: FeatureIndex, spans: RecordSpans, row: Node) -> bool:
    is_other = row.id in spans.starts or is_total_row(spans.page_text, row)
    return not is_other and find_spanning_cell(index, row) is not None


def _kind_of(index: FeatureIndex, row: Node) -> str:
    cell = find_spanning_cell(index, row) or row
    font = index.opening[row.id].rpartition(" ")[0]
    return " ".join(["row", cell.tag, font, *cell.attrs.get("class", "").split()[:1]])


def _class_of(row: Node) -> str:
    """Its first, unless that only stripes or numbers it."""
    return re.sub(r"\d+|odd|even", "", "".join(row.attrs.get("class", "").split()[:1]))


def _find_leading(index: FeatureIndex, spans: RecordSpans) -> set[tuple[str, str]]:
    """The kinds and classes of the rows that come before the first record of a table's body."""
    firsts = {spans.nodes[start].parent: start for start in sorted(spans.starts, reverse=True)}
    above = (
        index.nodes[kid]
        for body, first in firsts.items()
        for kid in takewhile(first.__gt__, index.kids.get(body, ()))
    )
    return {
        (_kind_of(index, row), _class_of(row)) for row in above if find_spanning_cell(index, row)
    }


def _continue(index: FeatureIndex, spans: RecordSpans, rows: dict[int, Node]) -> bool:
    """Such a row may also be an advert, a pager, a footnote or the next group's heading."""
    texts = [spans.page_text.text(row) for row in rows.values()]
    at, row = next(iter(rows.items()))
    (size, bold), (usual, _) = _font_of(index, row), _font_of(index, spans.first(at))
    stands_out, is_last = bold or size > usual, len(spans.records) - 1 in rows
    if len(rows) == 1:
        return not (stands_out or is_last) and is_plain(index, row) and _are_sentences(texts)
    if len(set(texts)) <= max(1, len(texts) / 4):  # the same words head no groups
        return not stands_out and is_plain(index, row) and not is_advert_label(texts[0])
    if is_last:  # there it can head nothing
        return True
    if stands_out:
        return False
    return size < usual or len(rows) >= _OFTEN * len(spans.records) or _are_sentences(texts)


def _font_of(index: FeatureIndex, row: Node) -> tuple[float, bool]:
    style = index.first_text(row.id).style
    return pixels(style.font_size), is_bold(style)


def _are_sentences(texts: Sequence[str]) -> bool:
    return most(len(WORDS.findall(text[:200])) >= _SENTENCE for text in texts)
