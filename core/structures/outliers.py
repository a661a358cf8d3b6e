"""What stands in a list without being one of its records: adverts, pagers, headers, totals."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from core.semantics.grid import is_header_row, is_total_row
from core.semantics.markup import HEADINGS
from core.structures.blocks import Block
from core.structures.columns.build import Schema, Tabulation
from core.structures.columns.cells import Cell
from core.structures.columns.stats import ColumnStats
from core.structures.feature_index import FeatureIndex
from core.structures.search.siblings import units_in

ADVERT, HEADER, PAGER, UNLIKE = "an advert", "a header", "a pager", "unlike the records"
_ADVERT = re.compile(
    r"ads?|advert(?:isement)?|sponsored(?: \w+)?|promoted|anzeige|gesponsert|werbung|annonce"
    r"|sponsoris[ée]e?|publicité|anuncio|patrocinado|publicidad|sponsorizzato|advertentie"
    r"|gesponsord|reklama|реклама|广告|廣告|広告|スポンサー|광고|إعلان",
    re.IGNORECASE,
)


class Outlier(Struct, frozen=True):
    nodes: tuple[int, ...]
    reason: str
    text: str


def tabulate_records(
    index: FeatureIndex, blocks: Sequence[Block], schema: Schema
) -> tuple[Tabulation, list[tuple[Block, str]]]:
    """The records lined up, and the other blocks with the reason why each is none."""
    tabulation = Tabulation(index, blocks, schema)
    if unfit := _find_misfits(tabulation):
        fit = [block for at, block in enumerate(blocks) if at not in unfit]
        tabulation = Tabulation(index, fit, schema)
    return tabulation, [(blocks[at], reason) for at, reason in unfit.items()]


def _find_misfits(tabulation: Tabulation) -> dict[int, str]:
    """By index, the blocks that looked like records until their fields were lined up."""
    index, blocks = tabulation.index, tabulation.blocks
    usual = [one for one in tabulation.stats if one.fill >= 0.7 and one.variety]
    found = (
        {} if tabulation.headers else dict.fromkeys(_find_incomplete(usual, len(blocks)), UNLIKE)
    )
    adverts = [at for at, block in enumerate(blocks) if says_advert(index, block)]
    if 2 * len(adverts) < len(blocks):
        found |= dict.fromkeys(adverts, ADVERT)
    for at in (0, len(blocks) - 1):
        is_scant = sum(at in one.cells for one in usual) < 0.7 * len(usual)
        found |= {at: PAGER} if is_scant and _is_pager(index, blocks[at]) else {}
    if not any(tabulation.headers.values()) and _opens_with_header(usual, tabulation):
        found[0] = HEADER
    found = found if 2 * len(found) < len(blocks) else {}
    found |= dict.fromkeys(_find_copies(tabulation), "a copy")
    return found if len(found) < len(blocks) else {}


def _find_incomplete(usual: list[ColumnStats], count: int) -> list[int]:
    """Those without most of the usual fields. A title is enough, as a sold-out product has."""
    titles = [one for one in usual if one.is_headline or one.is_link]
    return [
        at
        for at in range(count if len(usual) > 1 else 0)
        if sum(at in one.cells for one in usual) < 0.4 * len(usual)
        and not any(at in one.cells for one in titles)
    ]


def _opens_with_header(usual: list[ColumnStats], tabulation: Tabulation) -> bool:
    """Whether the first has only words, where all others have figures or links."""
    count, is_table = len(tabulation.blocks), any(one.first.column >= 0 for one in usual)
    typed = [one for one in usual if one.type != "text" and one.fill >= min(0.9, 1 - 1.5 / count)]
    firsts = [one.cells[0] for one in typed if 0 in one.cells]
    is_telling = count > 3 and (len(typed) + is_table > 1 or any(f.is_text for f in typed))
    words = [cell.text for cell in tabulation.rows[0].values() if cell.sort == "text"]
    may_sort = is_table and any(f.is_text for f in typed) and all(len(w) < 30 for w in words)

    def suits_header(cell: Cell) -> bool:
        if cell.sort == "text":
            return not re.search(r"\d", cell.text)
        return may_sort and cell.sort == "url" and "?" in cell.text

    return is_telling and all(map(suits_header, firsts))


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


def find_neighbours(index: FeatureIndex, blocks: Sequence[Block]) -> list[tuple[Block, str]]:
    """The siblings between the records, and the one before and after them, each with its reason."""
    nodes, firsts = index.nodes, [block.first for block in blocks]
    ours = {number for block in blocks for number in block.nodes}
    found = []
    for parent in sorted({nodes[first].parent for first in firsts}):
        units = units_in(index, nodes[parent])
        inside = [at for at, unit in enumerate(units) if unit.first in ours]
        for unit in units[max(inside[0] - 1, 0) : inside[-1] + 2] if inside else ():
            holds_records = bisect_left(firsts, unit.first) < bisect_left(firsts, unit.end)
            if unit.first not in ours and not holds_records:
                found.append((unit, _reason(index, unit)))
    return found


def outlier_of(index: FeatureIndex, block: Block, reason: str) -> Outlier:
    text = index.page_text.text_between(block.first, min(block.end, block.first + 200))
    return Outlier(block.nodes, reason, text[:200])


def says_advert(index: FeatureIndex, block: Block) -> bool:
    texts = index.page_text.content[block.first : min(block.end, block.first + 300)]
    return any(1 < len(text) < 24 and _ADVERT.fullmatch(text.strip(" ·:[]()")) for text in texts)


def _reason(index: FeatureIndex, block: Block) -> str:
    node = index.nodes[block.first]
    is_heading = block.fields == 1 and block.shape & index.mask_of(HEADINGS)
    if is_heading or (node.tag == "tr" and is_header_row(index.page, node)):
        return HEADER
    if node.tag == "tr" and is_total_row(index.page_text, node):
        return "a total"
    if says_advert(index, block):
        return ADVERT
    return PAGER if _is_pager(index, block) else UNLIKE


def _is_pager(index: FeatureIndex, block: Block) -> bool:
    """Mostly numbers, which count upwards, and some of them links."""
    texts = index.page_text.content[block.first : min(block.end, block.first + 300)]
    numbers = [int(text) for text in texts if len(text) < 9 and text.strip().isdecimal()]
    counts_up = numbers == sorted(numbers) and any(b == a + 1 for a, b in pairwise(numbers))
    return counts_up and 2 * len(numbers) >= block.fields and bool(block.shape & index.bit("a"))
