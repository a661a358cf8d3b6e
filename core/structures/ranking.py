"""How likely a group is to be what the user came for, as a product of factors with reasons."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from core.page.geometry import around
from core.structures.blocks import Block, Group, box_of, middle, regularity, sample
from core.structures.outline import HEADINGS, Outline
from core.structures.zones import CONTENT, MAIN, Zones

_ENOUGH_LETTERS = 200  # a record is worth no more for being longer
_TITLE = 25  # letters; the links of menus are shorter


class Factor(NamedTuple):
    weight: float
    reason: str  # empty if it is not worth telling


def product(factors: Sequence[Factor]) -> float:
    return math.prod(factor.weight for factor in factors)


def promise(outline: Outline, zones: Zones, group: Group) -> float:
    """A first guess at the score, quick enough for every group of siblings."""
    some = group.blocks[:7]
    size = len(group.blocks) ** 0.8 * _letters(outline, some)
    weight: float = size * _richness(outline, some).weight
    return weight * (1 if zones.landmark(some[0].first) in (CONTENT, MAIN) else 0.3)


def factors_of(outline: Outline, zones: Zones, group: Group) -> list[Factor]:
    some, count = sample(group.blocks), len(group.blocks)
    alike = regularity(group.blocks)
    return [
        Factor(count**0.8 * _letters(outline, some) / 100, f"{count:,} records"),
        _richness(outline, some),
        Factor(alike**2, "very alike" if alike > 0.85 else "unlike" if alike < 0.7 else ""),
        _zone(zones, some[len(some) // 2]),
        _place(outline, some),
        _controls(outline, some),
    ]


def _letters(outline: Outline, blocks: Sequence[Block]) -> float:
    picture = outline.bit("picture")
    sizes = (outline.letters(b.first, b.end) + (30 if b.shape & picture else 0) for b in blocks)
    return sum(min(size, _ENOUGH_LETTERS) for size in sizes) / len(blocks)


def _richness(outline: Outline, blocks: Sequence[Block]) -> Factor:
    fields = middle(block.fields for block in blocks)
    letters = sum(outline.letters(block.first, block.end) for block in blocks)
    linked = sum(outline.linked_letters(block.first, block.end) for block in blocks)
    if linked > 0.9 * letters and letters < _TITLE * fields * len(blocks):
        extras = outline.mask_of(("picture", *HEADINGS))
        if 2 * sum(bool(block.shape & extras) for block in blocks) <= len(blocks):
            return Factor(0.15, "only short links, like a menu")
    if fields == 1:
        return Factor(0.4, "one link each") if 2 * linked > letters else Factor(0.1, "plain text")
    return Factor(0.6, "") if fields == 2 else Factor(1, "several fields each")


def _zone(zones: Zones, block: Block) -> Factor:
    landmark, hint = zones.landmark(block.first), zones.hint(block.first)
    if landmark not in (CONTENT, MAIN):
        return Factor(0.1, f"in {landmark}")
    weight = 1.3 if landmark == MAIN else 1
    if hint:
        return Factor(0.35 * weight, f"seems to be in {hint}")
    return Factor(weight, landmark and f"in {landmark}")


def _place(outline: Outline, blocks: Sequence[Block]) -> Factor:
    page = outline.page
    area = around(box_of(page, block.nodes) for block in blocks)
    holder = next((n for n in page.ancestors(page.nodes[blocks[0].first]) if _is_wide(n)), None)
    area = around([area, holder.box if holder else None])
    if area and area.width < 0.35 * page.width and not area.left < page.width / 2 < area.right:
        return Factor(0.3, "in a narrow side column")
    return Factor(1, "")


def _is_wide(node) -> bool:
    return node.style.display in ("block", "flex", "grid") and node.box is not None


def _controls(outline: Outline, blocks: Sequence[Block]) -> Factor:
    def is_option(block: Block) -> bool:
        inner = outline.nodes[block.first : block.end]
        return block.fields < 4 and any(
            node.tag in ("input", "select", "textarea") for node in inner
        )

    if 2 * sum(map(is_option, blocks)) > len(blocks):
        return Factor(0.2, "the fields of a form")
    return Factor(1, "")
