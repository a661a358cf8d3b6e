"""How likely a group is to be what the user came for, as a product of factors with reasons."""

import math
import re
from collections.abc import Sequence
from statistics import median_high
from typing import NamedTuple

from core.page.geometry import around
from core.semantics.markup import HEADINGS
from core.structures.blocks import Block, Group, box_of, regularity, sample
from core.structures.feature_index import FeatureIndex
from core.structures.search.siblings import is_bare_link
from core.structures.search.zones import CONTENT, MAIN, Zones

PICTURE = 30  # the letters that one is worth
_ENOUGH_LETTERS = 200  # a record is worth no more for being longer
TITLE = 25  # letters; the links of menus are shorter
_NEAR = 25  # texts before or after a list, among which its pager or its count may be
_INTRODUCTION = 600  # letters
_FILE = re.compile(r"\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|zip)(?:$|[?#])", re.IGNORECASE)
_LOOSE = 0.65  # how alike records count as, if they only share a headline
_COUNT = re.compile(r"[(\[] ?[\d,. ]+[)\]]|\d{1,3}")
_NUMBER = re.compile(r"(?<![\w.,:/])\d+(?![\d.,:/%])")


class Factor(NamedTuple):
    weight: float
    reason: str = ""  # empty if it is not worth telling


NEUTRAL = Factor(1.0)
MENU = Factor(0.08, "only short links, like a menu")
FORM = Factor(0.2, "the fields of a form")
PAGED = Factor(1.6, "has a pager")
COUNTED = Factor(1.6, "as many as the page announces")


def product(factors: Sequence[Factor]) -> float:
    return math.prod(factor.weight for factor in factors)


def reasons_in(factors: Sequence[Factor]) -> list[str]:
    """The weightiest first."""
    told = [factor for factor in factors if factor.reason]
    return [one.reason for one in sorted(told, key=lambda one: -abs(one.weight - 1))]


def estimate_score(index: FeatureIndex, zones: Zones, group: Group) -> float:
    """A first guess at the score, quick enough for every group of siblings."""
    some = group.blocks[:7]
    weight = _amount(index, some, len(group.blocks)).weight * _richness(index, some).weight
    return weight * (1 if zones.landmark(some[0].first) in (CONTENT, MAIN) else 0.3)


def factors_of(index: FeatureIndex, zones: Zones, group: Group) -> list[Factor]:
    some = sample(group.blocks)
    alike = _LOOSE if group.loose else regularity(group.blocks)
    if all(is_bare_link(index, block) for block in some):  # whatever their fonts
        alike = 1
    return [
        _amount(index, some, len(group.blocks)),
        _richness(index, some),
        Factor(alike**2, "very alike" if alike > 0.85 else "varied" if alike < 0.7 else ""),
        _zone(zones, some[len(some) // 2]),
        _layout(index, some),
        _order(index, group.blocks),
        _documents(index, some),
        _controls(index, some),
    ]


def surroundings(index: FeatureIndex, blocks: Sequence[Block]) -> list[Factor]:
    """What the page says just before and after a list."""
    before = index.texts_before(blocks[0].first, _NEAR)
    after = index.texts_from(blocks[-1].end, _NEAR)
    content, count = index.page_text.content, str(len(blocks))
    pages = {content[i].strip() for i in after if index.linked[i]}
    is_paged = {"2", "3"} <= pages or {"1", "3"} <= pages or {"1", "2"} <= pages
    claims = (text for i in before[-8:] if not index.linked[i] and 5 < len(text := content[i]) < 60)
    is_counted = any(count in _NUMBER.findall(text) for text in claims)
    return [PAGED] if is_paged else [COUNTED] if is_counted else []


def _amount(index: FeatureIndex, some: Sequence[Block], count: int) -> Factor:
    picture = index.bit("picture")
    sizes = (index.letters(b.first, b.end) + (PICTURE if b.shape & picture else 0) for b in some)
    return Factor(count**0.8 * sum(min(size, _ENOUGH_LETTERS) for size in sizes) / len(some) / 100)


def _richness(index: FeatureIndex, blocks: Sequence[Block]) -> Factor:
    fields = median_high(block.fields for block in blocks)
    letters = sum(index.letters(block.first, block.end) for block in blocks)
    linked = sum(index.linked_letters(block.first, block.end) for block in blocks)
    links = sum(index.links(block.first, block.end) for block in blocks)
    are_links = letters - linked < 8 * len(blocks) and 2 * linked > letters
    are_short = letters < TITLE * max(links, len(blocks))
    are_short = are_short and _documents(index, blocks) is NEUTRAL
    if are_links and are_short and 2 * sum(_is_card(index, b) for b in blocks) <= len(blocks):
        return MENU
    if fields == 2 and are_short and 2 * sum(_is_facet(index, b) for b in blocks) > len(blocks):
        return MENU
    if links >= 8 * len(blocks) and 0.4 * letters < linked < 16 * links:
        return Factor(
            0.7 if _has_linked_heading(index, blocks[-1]) else 0.15, "full of short links"
        )
    if are_short and 2 * sum(_is_link_box(index, block) for block in blocks) > len(blocks):
        return MENU
    if fields == 1:
        is_link = links > 0.8 * len(blocks) and 2 * linked >= letters
        return Factor(0.4, "one link each") if is_link else Factor(0.1, "plain text")
    return Factor(0.6) if fields == 2 else Factor(1, "several fields each")


def _is_card(index: FeatureIndex, block: Block) -> bool:
    """Whether a block of nothing but links has more to it than an entry of a menu."""
    links = index.links(block.first, block.end)
    if index.nodes[block.first].tag == "tr" or links <= 1:
        return block.fields > 1 or block.shape & index.mask_of(HEADINGS) > 0
    return links <= 4 and block.shape & index.mask_of(("picture", *HEADINGS)) > 0


def _has_linked_heading(index: FeatureIndex, block: Block) -> bool:
    headings = (node for node in index.nodes[block.first : block.end] if node.tag in HEADINGS)
    return any(index.linked_letters(node.id, node.end) for node in headings)


def _is_link_box(index: FeatureIndex, block: Block) -> bool:
    """A heading over nothing but links, as in the columns of a footer."""
    links, first_text = index.links(block.first, block.end), index.texts_from(block.first, 1)
    is_headed = not any(index.linked[number] for number in first_text)
    has_picture = block.shape & index.bit("picture")
    is_row = index.nodes[block.first].tag == "tr"
    return links >= 3 and block.fields == links + 1 and is_headed and not (has_picture or is_row)


def _is_facet(index: FeatureIndex, block: Block) -> bool:
    """A link with the number of things that it leads to."""
    texts = index.texts_before(block.end, 2)
    is_counted = len(texts) == 2 and _COUNT.fullmatch(index.page_text.content[texts[1]].strip())
    return bool(is_counted) and index.linked[texts[0]] and index.nodes[block.first].tag != "tr"


def _order(index: FeatureIndex, blocks: Sequence[Block]) -> Factor:
    titles = [n for n in index.by_tag["h1"] if not index.linked_letters(n, index.nodes[n].end)]
    if len(titles) != 1:
        return NEUTRAL
    if titles[0] >= blocks[-1].end:
        return Factor(0.5, "above the page's title")
    if titles[0] >= blocks[0].end and len(blocks) < 8:
        return Factor(0.2, "the parts of the page, around its title")
    first = blocks[0].first
    near = _nearness(index, titles[0], first, blocks[-1].end)
    if index.links(titles[0], first) < 3 and index.letters(titles[0], first) < _INTRODUCTION:
        return Factor(1.3 + 0.7 * near, "right under the page's title")
    return Factor(1 + 0.7 * near)


def _nearness(index: FeatureIndex, title: int, first: int, end: int) -> float:
    """From 0 to 1: higher, the less else the element holds that has both the title and the list."""
    whole, own = index.nodes[0], index.letters(first, end)
    above = index.page.ancestors(index.nodes[title])
    both = next((node for node in above if node.contains(first) and end <= node.end), whole)
    beside, elsewhere = (index.letters(node.id, node.end) - own for node in (both, whole))
    return 1 - beside / (elsewhere + 1)


def _documents(index: FeatureIndex, blocks: Sequence[Block]) -> Factor:
    """Menus lead to pages; a list that leads to files is what its page offers."""

    def has_file(block: Block) -> bool:
        inner = index.nodes[block.first : min(block.end, block.first + 60)]
        return any(_FILE.search(node.attrs.get("href", "")) for node in inner if node.tag == "a")

    return (
        Factor(2, "links to documents") if 2 * sum(map(has_file, blocks)) > len(blocks) else NEUTRAL
    )


def _zone(zones: Zones, block: Block) -> Factor:
    landmark, hint = zones.landmark(block.first), zones.hint(block.first)
    if landmark not in (CONTENT, MAIN):
        return Factor(0.1, f"in {landmark}")
    weight = 1.3 if landmark == MAIN else 1
    if hint:
        return Factor(0.35 * weight, f"seems to be in {hint}")
    return Factor(weight, landmark and f"in {landmark}")


def _layout(index: FeatureIndex, blocks: Sequence[Block]) -> Factor:
    page = index.page
    boxes = [box_of(page, block.nodes) for block in blocks]
    area = around(boxes) or boxes[0]
    if max(box.top for box in boxes) - area.top < median_high(int(box.height) for box in boxes) / 2:
        is_cut = area.width > page.width or len(boxes) > 6
        return Factor(0.4, "a carousel") if is_cut else Factor(0.7, "a single row")
    above = page.ancestors(page.nodes[blocks[0].first])
    holder = next((n.box for n in above if n.style.display in ("block", "flex", "grid")), None)
    area = around([area, holder]) or area
    if area.width < 0.35 * page.width and not area.left < page.width / 2 < area.right:
        return Factor(0.3, "in a narrow side column")
    return NEUTRAL


def _controls(index: FeatureIndex, blocks: Sequence[Block]) -> Factor:
    def is_option(block: Block) -> bool:
        inner = index.nodes[block.first : min(block.end, block.first + 200)]
        fields = sum(n.tag in ("input", "select", "textarea") and n.box is not None for n in inner)
        is_pictured = block.shape & index.bit("picture") and index.links(block.first, block.end)
        return (
            not is_pictured
            and 3 * fields >= block.fields
            and index.letters(block.first, block.end) < 100
        )

    if 2 * sum(map(is_option, blocks)) > len(blocks):
        return FORM
    return NEUTRAL
