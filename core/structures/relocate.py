"""Finding the same list again, on a later page or after more of it has loaded."""

from msgspec.structs import replace

from core.semantics.grid import is_body_row
from core.structures.blocks import Block, Group, Pattern, likeness, pattern_of, share
from core.structures.contents import with_contents
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.outliers import Outlier, find_neighbours, outlier_of, tabulate_records
from core.structures.search.candidates import find_candidates
from core.structures.search.siblings import blocks_in
from core.structures.search.zones import Zones
from core.structures.settings import Settings
from core.structures.signature import DetectedList, ListSignature, build_table
from core.table.table import Table
from core.text.page_text import PageText

_ALIKE, _ALIKE_ELSEWHERE = 0.6, 0.8


def relocate(
    page_text: PageText, source: DetectedList
) -> tuple[Table, DetectedList, list[Outlier]]:
    """The list's records, the source with any columns that are new, and what was left out."""
    assert source.signature
    index, signature = feature_index_of(page_text), source.signature
    if not (blocks := _blocks(index, signature, source.tolerance)):
        return (
            with_contents(page_text, Table([*signature.schema.columns], []), source.contents),
            source,
            [],
        )
    tabulation, odd = tabulate_records(index, blocks, signature.schema)
    odd += find_neighbours(index, blocks)
    table, schema = build_table(tabulation, odd, source)
    left_out = [one for pair in odd if not source.keeps(one := outlier_of(index, *pair))]
    return table, replace(source, signature=replace(signature, schema=schema)), left_out


def _blocks(index: FeatureIndex, signature: ListSignature, tolerance: float) -> list[Block]:
    any_size = Settings(min_records=2, min_size=0, tolerance=tolerance)
    pattern = signature.pattern(index)
    groups = [one.group for one in find_candidates(index, Zones(index), any_size)]
    rated = [(likeness(pattern_of(group.blocks), pattern), group) for group in groups]
    in_place = [
        (alike, group)
        for alike, group in rated
        if alike >= _ALIKE
        and group.opener == signature.opener
        and _is_in_place(index, group, signature)
    ]
    if in_place:
        best = max(alike for alike, _ in in_place)
        return next(group.blocks for alike, group in in_place if alike >= best - 0.15)
    moved = (
        group.blocks for alike, group in rated if alike >= _ALIKE_ELSEWHERE and signature.classes
    )
    return _stragglers(index, signature, pattern) or next(moved, [])


def _is_in_place(index: FeatureIndex, group: Group, signature: ListSignature) -> bool:
    return any(index.tree.tags_above(block.first) in signature.paths for block in group.blocks[:30])


def _stragglers(index: FeatureIndex, signature: ListSignature, pattern: Pattern) -> list[Block]:
    """Records too few to be found as a list, such as the one on the last page."""
    options: list[tuple[float, list[Block]]] = []
    for parent, kids in index.kids.items():
        may_hold = share(pattern.shape, index.shape[parent]) >= _ALIKE
        if may_hold and index.tree.tags_above(kids[0]) in signature.paths:
            blocks = blocks_in(index, index.nodes[parent], signature.opener)
            fits = {block: _fit(index, block, pattern) for block in blocks}
            options.append((max(fits.values(), default=0), [b for b in fits if fits[b] >= _ALIKE]))
    best = max((fit for fit, _ in options), default=0)
    found = [block for fit, blocks in options if fit >= best - 0.1 for block in blocks]
    return sorted(found, key=lambda block: block.first)


def _fit(index: FeatureIndex, block: Block, pattern: Pattern) -> float:
    node = index.nodes[block.first]
    if node.tag == "tr" and not is_body_row(index.page_text, node):
        return 0
    # Classes that occur only once have no bits, but in a lone record all of them do.
    inner = index.nodes[block.first : block.end]
    classes = (f".{name}" for one in inner for name in one.attrs.get("class", "").split())
    class_bits = index.mask_of(name for name in classes if name in index.bits)
    return likeness(replace(block, class_bits=class_bits), pattern) * (
        share(pattern.class_bits, class_bits) >= 0.5
    )
