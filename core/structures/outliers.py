"""What stands in a list without being one of its records: adverts, pagers, headers, totals."""

import logging
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import lru_cache
from itertools import groupby

from msgspec import Struct

from core.semantics.grid import (
    is_row,
    is_total_row,
    names_total,
    says_headers,
)
from core.semantics.lexicon import compile_words, fold
from core.semantics.markup import HEADINGS
from core.semantics.urls import shape_of
from core.structures.blocks import Block
from core.structures.columns.build import Schema, Tabulation
from core.structures.columns.paths import FieldPath
from core.structures.columns.stats import ColumnStats
from core.structures.feature_index import FeatureIndex
from core.structures.grids.spanning import is_heading_row
from core.structures.header_blocks import (
    count_headers_in_line,
    find_repeated_headers,
    is_form_row,
    opens_with_header,
)
from core.structures.pager.numbers import are_page_numbers, numbers_in
from core.structures.search.odd_records import with_odd_records
from core.structures.search.siblings import units_in

_ADVERT = compile_words(
    """ad ads advert advertisement sponsored sponsored_* promoted anzeige gesponsert werbung annonce
    sponsorisé sponsorisée publicité anuncio patrocinado publicidad sponsorizzato advertentie
    gesponsord reklama реклама 广告 廣告 広告 スポンサー 광고 إعلان"""
)
_USUAL = 0.7  # of the records have a usual field, and a whole record has so many of those
_FEW = 6  # records
_MOST_READ = 300  # nodes of a block
log = logging.getLogger(__name__)


class OutlierReason(StrEnum):
    """Recipes store these words."""

    ADVERT = "an advert"
    COPY = "a copy"
    HEADER = "a header"
    PAGER = "a pager"
    TOTAL = "a total"
    UNLIKE = "unlike the records"


class Outlier(Struct, frozen=True):
    nodes: tuple[int, ...]
    reason: OutlierReason
    text: str


def tabulate_records(
    index: FeatureIndex, blocks: Sequence[Block], schema: Schema
) -> tuple[Tabulation, dict[Block, OutlierReason]]:
    """The records lined up, and the misfits: blocks that looked like records until then."""
    blocks = with_odd_records(index, blocks)
    tabulation = Tabulation(index, blocks, schema)
    if misfits := {blocks[at]: reason for at, reason in _find_misfits(tabulation).items()}:
        tabulation = Tabulation(index, [block for block in blocks if block not in misfits], schema)
    return tabulation, misfits


def find_outliers(
    index: FeatureIndex, blocks: Sequence[Block], misfits: dict[Block, OutlierReason]
) -> dict[Outlier, Block]:
    """The misfits among the blocks and the siblings beside them, in document order."""
    blocks = with_odd_records(index, blocks)
    reasons = misfits | {unit: _reason(index, unit) for unit in _find_neighbours(index, blocks)}
    outliers = {}
    for block in sorted(reasons, key=lambda block: block.nodes):
        text = index.page_text.text_between(block.first, min(block.end, block.first + 200))
        outliers[Outlier(block.nodes, reasons[block], text[:200])] = block
        log.debug("Node %d is no record, but %s", block.first, reasons[block])
    return outliers


def _leads_up(tabulation: Tabulation, at: int) -> bool:
    """Whether it is the way out of a folder's listing, whose entries all lie deeper."""
    links = [[c.text for c in row.values() if c.sort == "url"] for row in tabulation.rows[:_FEW]]
    if len(links) < at + 2 or len(set(links[at])) != 1 or not (up := links[at][0]).endswith("/"):
        return False
    has_figures = any(
        re.search(r"\d", c.text) for c in tabulation.rows[at].values() if c.sort == "text"
    )
    are_deeper = all(some and some[0].startswith(up) and some[0] != up for some in links[at + 1 :])
    here, owners = tabulation.index.page.url, (c.owner for c in tabulation.rows[at].values())
    is_above = here.startswith(up) and "/" in here[len(up) :]
    is_above |= any(owner.attrs.get("href") in ("..", "../") for owner in owners)  # at the top too
    return are_deeper and not has_figures and is_above


def _find_misfits(tabulation: Tabulation) -> dict[int, OutlierReason]:
    index, blocks = tabulation.index, tabulation.blocks
    usual = [one for one in tabulation.stats if one.fill >= _USUAL and one.variety]
    incomplete = [] if tabulation.headers else _find_incomplete(usual, len(blocks))
    found = dict.fromkeys(incomplete, OutlierReason.UNLIKE)
    adverts = [at for at, block in enumerate(blocks) if says_advert(index, block)]
    if 2 * len(adverts) < len(blocks):
        is_headed = any(tabulation.headers.values())
        plain = (at for at in adverts if not _is_entry(usual, at, is_headed))
        found |= dict.fromkeys(plain, OutlierReason.ADVERT)
    for at in (0, len(blocks) - 1):
        is_scant = sum(at in one.cells for one in usual) < _USUAL * len(usual)
        found |= {at: OutlierReason.PAGER} if is_scant and _is_pager(index, blocks[at]) else {}
        found |= {at: OutlierReason.HEADER} if is_form_row(tabulation, at) else {}
    found |= {at: OutlierReason.PAGER for at in (0, 1) if _leads_up(tabulation, at)}
    if opens_with_header(usual, tabulation) or _opens_with_title(usual, blocks):
        found[0] = OutlierReason.HEADER
    found |= dict.fromkeys(range(count_headers_in_line(index, blocks)), OutlierReason.HEADER)
    repeated = find_repeated_headers(tabulation, found.get(0) == OutlierReason.HEADER)
    found |= {len(blocks) - 1: OutlierReason.TOTAL} if _ends_with_total(tabulation) else {}
    found = found if 2 * len(found) < len(blocks) else {}
    found |= dict.fromkeys(repeated, OutlierReason.HEADER)
    found |= dict.fromkeys(_find_copies(tabulation), OutlierReason.COPY)
    return found if len(found) < len(blocks) else {}


def _ends_with_total(tabulation: Tabulation) -> bool:
    *others, last = tabulation.blocks
    first = next((cell.text for cell in tabulation.rows[-1].values() if cell.sort == "text"), "")
    return names_total(first) and all(last.fields < block.fields for block in others)


def _is_entry(usual: list[ColumnStats], at: int, is_headed: bool) -> bool:
    """Whether a sponsored block has the fields of the others, and leads to a page like theirs."""
    is_linked = any(
        one.first.sort == "url" and one.variety > 0.9 and at in one.cells for one in usual
    )
    enough = 0.5 if is_headed or is_linked else 0.8
    is_full = len(usual) > 1 and sum(at in one.cells for one in usual) > enough * len(usual)
    return is_full and not _leads_elsewhere(usual, at)


def _leads_elsewhere(usual: list[ColumnStats], at: int) -> bool:
    for one in usual:
        if one.first.sort == "url" and at in one.cells and one.variety > 0.9:
            shape, count = Counter(map(shape_of, one.texts)).most_common(1)[0]
            if count > 0.6 * len(one.texts) and shape != shape_of(one.cells[at].text):
                return True
    return False


def _find_incomplete(usual: list[ColumnStats], count: int) -> list[int]:
    """Those without most of the usual fields. A title is enough, as a sold-out product has."""
    titles = [one for one in usual if one.is_headline or one.is_link]
    name = next((one for one in usual if one.is_text), None)

    def has_title(at: int) -> bool:
        own = name.cells.get(at) if name and not titles else None
        is_name = own and name and own.path == name.first.path != FieldPath()
        return bool(is_name) or any(at in one.cells for one in titles)

    return [
        at
        for at in range(count if len(usual) > 1 else 0)
        if sum(at in one.cells for one in usual) < 0.4 * len(usual) and not has_title(at)
    ]


def _opens_with_title(usual: list[ColumnStats], blocks: Sequence[Block]) -> bool:
    """Whether the first is only the start of a record, and leads to another kind of page."""
    is_stub = len(blocks[0].nodes) == 1 and all(len(block.nodes) > 1 for block in blocks[1:])
    return is_stub and _leads_elsewhere(usual, 0)


def _find_copies(tabulation: Tabulation) -> list[int]:
    """Those of a list that the page has twice, as for narrow screens and for wide ones."""
    nodes, blocks = tabulation.index.nodes, tabulation.blocks
    parents: dict[tuple[str, ...], int] = {}
    copies = []
    for at, (block, row) in enumerate(zip(blocks, tabulation.rows, strict=True)):
        parent, values = nodes[block.first].parent, tuple(cell.text for cell in row.values())
        if parents.setdefault(values, parent) != parent:
            copies.append(at)
    return copies if 0.4 * len(blocks) <= len(copies) <= 2 * len(parents) else []


def _find_neighbours(index: FeatureIndex, blocks: Sequence[Block]) -> Iterator[Block]:
    """The siblings between the records, and the one before and after them."""
    nodes, firsts = index.nodes, [block.first for block in blocks]
    ours = {number for block in blocks for number in block.nodes}
    for parent in {nodes[first].parent for first in firsts}:
        units = units_in(index, nodes[parent])
        inside = [at for at, unit in enumerate(units) if unit.first in ours]
        for unit in units[max(inside[0] - 1, 0) : inside[-1] + 2] if inside else ():
            has_records = bisect_left(firsts, unit.first) < bisect_left(firsts, unit.end)
            if unit.first not in ours and not has_records:
                yield unit


def _reason(index: FeatureIndex, block: Block) -> OutlierReason:
    node = index.nodes[block.first]
    is_heading = block.fields == 1 and block.shape & index.mask_of(HEADINGS)
    is_heading = is_heading or is_heading_row(index, node)
    if is_heading or (is_row(node) and says_headers(index.page_text, node)):
        return OutlierReason.HEADER
    if is_row(node) and is_total_row(index.page_text, node):
        return OutlierReason.TOTAL
    if says_advert(index, block):
        return OutlierReason.ADVERT
    return OutlierReason.PAGER if _is_pager(index, block) else OutlierReason.UNLIKE


def says_advert(index: FeatureIndex, block: Block) -> bool:
    texts = index.page_text.content[block.first : min(block.end, block.first + _MOST_READ)]
    return any(is_advert_label(text) for text in texts if 1 < len(text) < 24)


@lru_cache(maxsize=4096)
def is_advert_label(text: str) -> bool:
    return _ADVERT.fullmatch(fold(text).strip(" ·:[]()")) is not None


def _is_pager(index: FeatureIndex, block: Block) -> bool:
    texts = [n for n in index.texts_from(block.first, 40) if n < block.end]
    return 2 * count_page_numbers(index, texts) >= block.fields


def count_page_numbers(index: FeatureIndex, texts: Sequence[int]) -> int:
    """The most of these texts in a row that number pages, some of them as links."""
    spans = {text: numbers_in(index.page_text.content[text]) for text in texts}
    counts = [0]
    for _, group in groupby(texts, lambda text: spans[text] is None):
        bar = {text: span for text in group if (span := spans[text])}
        if any(index.linked[text] for text in bar) and are_page_numbers([*bar.values()]):
            counts.append(len(bar))
    return max(counts)
