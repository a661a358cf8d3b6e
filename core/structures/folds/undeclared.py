"""Hidden content that no control declares: sentences, and the columns that do not fit a table."""

from collections.abc import Collection, Iterator
from itertools import chain

from core.page.snapshot import Node
from core.semantics.disclosures import holds_children, is_cell, written_in
from core.semantics.index import per_page
from core.structures.blocks import most
from core.structures.folds.panels import cut_out, cut_out_labelled
from core.structures.folds.records import WORDS, Fold, RecordSpans
from core.text.page_text import PageText, is_block

_SENTENCE = 5  # words


def find_sentences(spans: RecordSpans, declared: Collection[int]) -> Iterator[Fold]:
    """Those in the records or right after them, outside the panels in `declared`."""
    page_text, page, blocks = spans.page_text, spans.page, _find_hidden_blocks(spans.page_text)
    for at in range(len(spans.records) if blocks else 0):
        last, after = spans.last(at), spans.after(at)
        is_detail = after and not page_text.present[after.id] and _is_other(after, last)
        for node in chain(spans.inside(blocks, at), [after] if after and is_detail else []):
            if is_cell(node) or not (_has_sentence(page_text, node) and spans.is_hidden(node)):
                continue
            is_declared = any(up.id in declared for up in chain([node], page.ancestors(node)))
            if not (is_declared or holds_children(page, node, last)):
                yield Fold(at, _look_of(node), False, cut_out(page_text, [node]), (node.id,))


def find_open_like(spans: RecordSpans, closed: list[Fold]) -> Iterator[Fold]:
    """The panels of the same kind that are on show in the other records."""
    kind, others = closed[0].kind, set(range(len(spans.records))) - {one.record for one in closed}
    for at in sorted(others) if "." in kind else ():
        inner = spans.nodes[spans.first(at).id + 1 : spans.end(spans.last(at).id)]
        alike = (one for one in (*inner, spans.after(at)) if one and _look_of(one) == kind)
        if node := next(alike, None):
            yield Fold(at, kind, True, cut_out(spans.page_text, [node]), (node.id,))


def follows_handle(spans: RecordSpans, fold: Fold) -> bool:
    """Whether what comes before a panel invites a click, and leads to no other page."""
    page, panel, handle = spans.page, spans.nodes[fold.roots[0]], spans.last(fold.record)
    if panel.id < handle.end:
        before = [one for one in page.elements_in(spans.nodes[panel.parent]) if one.id < panel.id]
        if not before:
            return False
        handle = before[-1]
    links = (up for up in chain([handle], page.ancestors(handle)) if up.tag == "a")
    return handle.style.cursor == "pointer" and all(map(_stays, links))


def _stays(link: Node) -> bool:
    return link.attrs.get("href", "#").strip().lower().startswith(("#", "javascript:"))


def find_cut_columns(spans: RecordSpans) -> Iterator[Fold]:
    """The cells of a table's columns that are hidden with their headers, to make it fit."""
    page_text, rows = spans.page_text, [spans.nodes[record[0]] for record in spans.records]
    headers = _headers_of(spans, rows[0]) if rows and all(r.tag == "tr" for r in rows) else []
    for place, header in enumerate(headers):
        if header.style.display != "none" or not spans.is_hidden(header):
            continue
        whole = enumerate(map(spans.page.elements_in, rows))
        cells = ((at, some[place]) for at, some in whole if len(some) == len(headers))
        folds = [
            Fold(at, f"column {place}", False, cut_out(page_text, [cell]), (cell.id,))
            for at, cell in cells
            if spans.is_hidden(cell)
        ]
        for fold in () if most(_is_copy(spans, fold) for fold in folds) else folds:
            panel = cut_out_labelled(page_text, header, spans.nodes[fold.roots[0]])
            yield Fold(fold.record, fold.kind, False, panel, fold.roots)


def _headers_of(spans: RecordSpans, row: Node) -> list[Node]:
    page, width = spans.page, len(spans.page.elements_in(row))
    table = next((up for up in page.ancestors(row) if up.tag == "table"), row)
    above = (page.elements_in(one) for one in page.nodes[table.id : row.id] if one.tag == "tr")
    fitting = (cells for cells in above if len(cells) == width)
    return next((cells for cells in fitting if most(cell.tag == "th" for cell in cells)), [])


def _is_copy(spans: RecordSpans, fold: Fold) -> bool:
    """Whether a cell is for narrow screens, and says again what others do; or holds buttons."""
    has_button = any(node.tag == "button" for node in fold.panel)
    return has_button or 3 * len(spans.new_words(fold)) < len(fold.words)


@per_page
def _find_hidden_blocks(page_text: PageText) -> list[int]:
    """The outermost elements that are not on show."""
    present = page_text.present
    return [
        node.id
        for node in page_text.page.nodes
        if not present[node.id] and node.children and present[node.parent] and is_block(node)
    ]


def _has_sentence(page_text: PageText, node: Node) -> bool:
    texts = written_in(page_text.page, node)
    return any(len(WORDS.findall(text.text[:200])) >= _SENTENCE for text in texts)


def _look_of(node: Node) -> str:
    return ".".join([node.tag, *node.attrs.get("class", "").split()[:1]])


def _is_other(node: Node, record: Node) -> bool:
    """Whether a hidden sibling is not just another record, which a filter or a pager hides."""
    return _look_of(node) != _look_of(record) or len(node.children) < len(record.children) / 2
