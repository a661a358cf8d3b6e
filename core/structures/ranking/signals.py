"""What a group of blocks shows of being the list that the user came for. See `weights`."""

import re
from collections.abc import Sequence
from math import log2
from statistics import fmean, median_high

from core.page.geometry import around
from core.semantics.grid import is_row
from core.semantics.headers import is_under_headers
from core.semantics.markup import HEADINGS
from core.semantics.regions import Region
from core.semantics.urls import DOCUMENT
from core.structures.blocks import Block, Group, box_of, count_in, in_view, most, regularity, sample
from core.structures.feature_index import FeatureIndex
from core.structures.ranking.weights import Signal, Signals, score_rank
from core.structures.search.siblings import is_bare_link
from core.structures.zones import CONTENT_REGIONS, zones_of

TITLE = 25  # letters; the links of menus are shorter
_PICTURE = 30  # the letters that one is worth
_ENOUGH_LETTERS = 200  # a record is worth no more for being longer
_INTRODUCTION = 600  # letters that may stand between a title and its list
_LOOSE = 0.65  # how alike records count as, if they only share a headline; less is "varied"
_MANY_LINKS = 8  # in one record
_SIDE_COLUMN = 0.35  # of the page's width
_COUNT = re.compile(r"[(\[] ?[\d,. ]+[)\]]|\d{1,3}")


def estimate_score(index: FeatureIndex, group: Group) -> float:
    """A first guess, quick enough for every group of siblings."""
    return score_rank(_quick_signals(index, group.blocks[:7], len(in_view(index, group.blocks))))


def find_signals(index: FeatureIndex, group: Group) -> Signals:
    some, zones = sample(group.blocks), zones_of(index.page_text)
    alike = _LOOSE if group.loose else regularity(group.blocks)
    if all(is_bare_link(index, block) for block in some):  # whatever their fonts
        alike = 1
    middle = some[len(some) // 2].first
    is_inside = zones.landmark(middle) in CONTENT_REGIONS
    shown = in_view(index, group.blocks)
    signals = _quick_signals(index, some, len(shown)) | _layout(index, sample(shown))
    signals |= _place_by_title(index, group.blocks) | {Signal.UNLIKE: -log2(max(alike, 0.01))}
    hint = zones.hint(middle)
    is_form = most(_is_form_field(index, block) for block in some)
    # A table may be edited in place, and may stand in the form that filters it.
    if (is_form or hint == Region.FILTERS) and is_headed_table(index, group):
        is_form, hint = False, Region.CONTENT if hint == Region.FILTERS else hint
    if Signal.MENU in signals and is_headed_table(index, group):
        signals[Signal.SEVERAL_FIELDS] = signals.pop(Signal.MENU)  # the others may be icons
    holds = {
        Signal.VARIED: alike < _LOOSE,
        Signal.IN_MAIN: zones.landmark(middle) == Region.MAIN,
        Signal.SEEMS_OUTSIDE: is_inside and bool(hint),
        Signal.DOCUMENTS: _lead_to_files(index, some),
        Signal.FORM: is_form,
    }
    return signals | {signal: 1 for signal in holds if holds[signal]}


def size_of(index: FeatureIndex, block: Block) -> int:
    """In letters."""
    has_picture = block.shape & index.bit("picture")
    return count_in(index.letters, [block]) + (_PICTURE if has_picture else 0)


def _quick_signals(index: FeatureIndex, some: Sequence[Block], count: int) -> Signals:
    size = fmean([min(size_of(index, block), _ENOUGH_LETTERS) for block in some])
    signals = {Signal.RECORDS: log2(count), Signal.LETTERS: log2(max(size, 1) / 100)}
    if zones_of(index.page_text).landmark(some[len(some) // 2].first) not in CONTENT_REGIONS:
        signals[Signal.OUTSIDE] = 1
    return signals | {_classify_records(index, some): 1}


def _classify_records(index: FeatureIndex, blocks: Sequence[Block]) -> Signal:
    fields, count = median_high(block.fields for block in blocks), len(blocks)
    letters, links = count_in(index.letters, blocks), count_in(index.links, blocks)
    linked = count_in(index.linked_letters, blocks)
    are_links = letters - linked < 8 * count and 2 * linked > letters
    are_short = letters < TITLE * max(links, count) and not _lead_to_files(index, blocks)
    if are_short and are_links and not most(_is_card(index, block) for block in blocks):
        return Signal.MENU
    if are_short and fields == 2 and most(_is_facet(index, block) for block in blocks):
        return Signal.MENU
    if links >= _MANY_LINKS * count and 0.4 * letters < linked < 16 * links:
        return Signal.HEADED_LINKS if _has_linked_heading(index, blocks[-1]) else Signal.SHORT_LINKS
    if are_short and most(_is_link_box(index, block) for block in blocks):
        return Signal.MENU
    if fields == 1:
        is_link = links > 0.8 * count and 2 * linked >= letters
        return Signal.ONE_LINK if is_link else Signal.PLAIN_TEXT
    return Signal.TWO_FIELDS if fields == 2 else Signal.SEVERAL_FIELDS


def _is_card(index: FeatureIndex, block: Block) -> bool:
    """Whether a block of nothing but links has more to it than an entry of a menu."""
    links = index.links(block.first, block.end)
    if is_row(index.nodes[block.first]) or links <= 1:
        return block.fields > 1 or block.shape & index.mask_of(HEADINGS) > 0
    return links <= 4 and block.shape & index.mask_of(("picture", *HEADINGS)) > 0


def _has_linked_heading(index: FeatureIndex, block: Block) -> bool:
    headings = (node for node in index.nodes[block.first : block.end] if node.tag in HEADINGS)
    return any(index.linked_letters(node.id, node.end) for node in headings)


def _is_link_box(index: FeatureIndex, block: Block) -> bool:
    """A heading over nothing but links, as in the columns of a footer."""
    links, first_text = index.links(block.first, block.end), index.texts_from(block.first, 1)
    is_headed = not any(index.linked[number] for number in first_text)
    is_record = block.shape & index.bit("picture") or is_row(index.nodes[block.first])
    return links >= 3 and block.fields == links + 1 and is_headed and not is_record


def _is_facet(index: FeatureIndex, block: Block) -> bool:
    """A link with the number of things that it leads to."""
    texts = index.texts_before(block.end, 2)
    is_counted = len(texts) == 2 and _COUNT.fullmatch(index.page_text.content[texts[1]].strip())
    return bool(is_counted) and index.linked[texts[0]] and not is_row(index.nodes[block.first])


def _is_form_field(index: FeatureIndex, block: Block) -> bool:
    is_card = block.shape & (index.bit("picture") | index.mask_of(HEADINGS))
    if is_card and index.links(block.first, block.end):
        return False
    inner = index.nodes[block.first : min(block.end, block.first + 200)]
    fields = [n for n in inner if n.tag in ("input", "select", "textarea") and n.box is not None]
    is_ticked_off = [field.attrs.get("type") for field in fields] == ["checkbox"]
    has_action = any(n.tag == "button" and "aria-expanded" not in n.attrs for n in inner)
    if is_ticked_off and (has_action or block.fields + is_row(inner[0]) > 2):
        return False  # a task, or a row that can be chosen; a filter has only a name and a count
    return 3 * len(fields) >= block.fields and index.letters(block.first, block.end) < 100


def is_headed_table(index: FeatureIndex, group: Group) -> bool:
    return is_under_headers(index.page_text, index.nodes[group.blocks[0].first])


def _lead_to_files(index: FeatureIndex, blocks: Sequence[Block]) -> bool:
    """Menus lead to pages; a list that leads to files is what its page offers."""
    inner = (index.nodes[block.first : min(block.end, block.first + 60)] for block in blocks)
    links = ([node.attrs.get("href", "") for node in some if node.tag == "a"] for some in inner)
    return most(any(map(DOCUMENT.search, some)) for some in links)


def _place_by_title(index: FeatureIndex, blocks: Sequence[Block]) -> Signals:
    titles = [n for n in index.by_tag["h1"] if not index.linked_letters(n, index.nodes[n].end)]
    if len(titles) != 1:
        return {}
    title, first, end, whole = titles[0], blocks[0].first, blocks[-1].end, index.nodes[0]
    if title >= end:
        return {Signal.ABOVE_TITLE: 1}
    if title >= blocks[0].end and len(blocks) < 8:
        return {Signal.AROUND_TITLE: 1}
    # The less else the element holds that has both the title and the list, the nearer they are.
    above = index.page.ancestors(index.nodes[title])
    both = next((node for node in above if node.contains(first) and end <= node.end), whole)
    beside, rest = (index.letters(n.id, n.end) - index.letters(first, end) for n in (both, whole))
    is_under = index.links(title, first) < 3 and index.letters(title, first) < _INTRODUCTION
    signals = {Signal.WITH_TITLE: 1 - beside / (rest + 1)}
    return signals | {Signal.UNDER_TITLE: 1} if is_under else signals


def _layout(index: FeatureIndex, blocks: Sequence[Block]) -> Signals:
    page = index.page
    boxes = [box_of(page, block.all_nodes) for block in blocks]
    area = around(boxes) or boxes[0]
    if max(box.top for box in boxes) - area.top < median_high(box.height for box in boxes) / 2:
        is_cut = area.width > page.width or len(boxes) > 6
        return {Signal.CAROUSEL if is_cut else Signal.ONE_ROW: 1}
    above = page.ancestors(page.nodes[blocks[0].first])
    holder = next((n.box for n in above if n.style.display in ("block", "flex", "grid")), None)
    area = around([area, holder]) or area
    is_aside = not area.left < page.width / 2 < area.right
    return {Signal.SIDE_COLUMN: 1} if is_aside and area.width < _SIDE_COLUMN * page.width else {}
