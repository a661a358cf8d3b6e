"""Finding the same list again: on its own page, on a later one, or after more of it has loaded."""

import logging
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from core.semantics.grid import is_header_or_total, is_row
from core.semantics.headers import find_row_headers
from core.semantics.labels import label_key
from core.semantics.markup import HEADINGS
from core.semantics.notices import read_notice
from core.structures.blocks import Block, Group, Pattern, likeness, overlap, pattern_of, share
from core.structures.columns.build import Schema, Tabulation
from core.structures.columns.paths import are_renamed
from core.structures.contents import with_contents
from core.structures.feature_index import FeatureIndex, feature_index_of
from core.structures.grids.frozen import join_frozen
from core.structures.grids.spanning import find_spanning_cell
from core.structures.outliers import Outlier, find_outliers, tabulate_records
from core.structures.ranking.main_list import why_not_main
from core.structures.ranking.table_signals import find_table_signals
from core.structures.ranking.weights import Signal
from core.structures.search.candidates import candidate_around, find_candidates
from core.structures.search.entries import find_like_boxes
from core.structures.search.siblings import blocks_in
from core.structures.settings import Settings
from core.structures.signature import DetectedList, ListSignature, build_table, digest_of
from core.table.table import Table
from core.text.page_text import PageText

# The likeness to its signature that a list needs: in its old place, anywhere, to end the search.
_ALIKE, _MOVED, _SAME = 0.6, 0.8, 0.9
_FEW = 8  # records, below which their likeness to the others may be chance
_AS_GOOD = 0.15  # of lists whose likeness differs by less, the one that ranks higher wins
log = logging.getLogger(__name__)


def relocate(
    page_text: PageText, source: DetectedList
) -> tuple[Table, DetectedList, list[Outlier]]:
    """The list's records, the source with any columns that are new, and what was left out."""
    assert source.signature
    index, signature = feature_index_of(page_text), source.signature
    blocks = _find_blocks(index, signature, source.tolerance)
    is_unchanged = bool(blocks) and signature.digest == digest_of(index, blocks)
    if len(blocks) < _FEW and not is_unchanged:
        blocks = _with_kin(index, signature, blocks)
    if not blocks:
        empty = Table([*signature.schema.columns], [])
        return with_contents(page_text, empty, source.contents), source, []
    # Saved columns may take a doubtful cell otherwise than new ones did. So the very records that
    # they were made from are read as they were then, provided that this gives those columns.
    for start in (Schema(), signature.schema) if is_unchanged else (signature.schema,):
        tabulation, misfits = tabulate_records(index, blocks, start)
        outliers = find_outliers(index, blocks, misfits)
        table, schema = build_table(tabulation, outliers, source)
        if schema == signature.schema:
            break
    left_out = [one for one in outliers if not source.keeps(one)]
    return table, replace(source, signature=replace(signature, schema=schema)), left_out


def choose_group(
    index: FeatureIndex, groups: Iterable[Group], signature: ListSignature, least: float = _ALIKE
) -> Group | None:
    """Of groups in the order of their rank, the one that is the signature's list, in its place."""
    pattern, tree = signature.pattern(index), index.tree
    rated = [
        (likeness(pattern_of(group.blocks), pattern), group)
        for group in groups
        if group.opener == signature.opener
        and any(tree.tags_above(block.first) in signature.paths for block in group.blocks[:30])
    ]
    least = max([least, *(alike - _AS_GOOD for alike, _ in rated)])
    fitting = [group for alike, group in rated if alike >= least]
    if start := tree.node_at(signature.start):
        fitting.sort(key=lambda group: abs(group.blocks[0].first - start))
    return next(iter(fitting), None)


def _find_blocks(index: FeatureIndex, signature: ListSignature, tolerance: float) -> list[Block]:
    for groups, least in _searches(index, signature, tolerance):
        if group := choose_group(index, groups, signature, least):
            return group.blocks
    pattern = signature.pattern(index)
    moved = (g.blocks for g in groups if likeness(pattern_of(g.blocks), pattern) >= _MOVED)
    if (found := _stragglers(index, signature, pattern)) or not signature.classes:
        return found
    return next(moved, []) or _find_renamed(index, signature, tolerance)


def _find_renamed(index: FeatureIndex, signature: ListSignature, tolerance: float) -> list[Block]:
    """The page's main list, if it differs only in its place and its generated class names."""
    if not are_renamed(index, [name[1:] for name in signature.classes]):
        return []
    wanted = signature.pattern(index)
    for best in find_candidates(index, Settings(2, 0, tolerance))[:1]:
        blocks, found = best.group.blocks, pattern_of(best.group.blocks)
        is_same = (
            (best.group.opener, found.fields) == (signature.opener, wanted.fields)
            and overlap(found.shape, wanted.shape) >= _SAME
            and found.class_bits.bit_count() == len(signature.classes)
        )
        if is_same:
            tabulation = Tabulation(index, blocks, signature.schema)
            signals = best.signals | find_table_signals(tabulation)
            is_main = Signal.SUGGESTIONS not in signals and not why_not_main(tabulation, signals)
            if is_main and all(one.slot.column for one in tabulation.stats if one.is_filled):
                log.info("The list has moved, and its classes have new names")
                return blocks
    return []


def _searches(
    index: FeatureIndex, signature: ListSignature, tolerance: float
) -> Iterator[tuple[list[Group], float]]:
    """The very search that found the list; then for lists of any size; then on the whole page."""
    within, like = index.tree.node_at(signature.within), index.tree.node_at(signature.like)
    if like and (candidate := candidate_around(index, like)):
        yield [candidate.group], _SAME
    settings = Settings(signature.min_records, signature.min_size, tolerance, within=within)
    yield [one.group for one in find_candidates(index, settings)], _SAME
    for scope in dict.fromkeys((within, 0)):
        any_size = replace(settings, min_records=2, min_size=0, within=scope)
        yield [one.group for one in find_candidates(index, any_size)], _ALIKE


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
    found.sort(key=lambda block: block.first)
    return (found and join_frozen(index, found)) or found


def _with_kin(index: FeatureIndex, signature: ListSignature, blocks: list[Block]) -> list[Block]:
    """On a short page, records that lack fields are known by their place and their markup."""
    if signature.opener or any(block.parts for block in blocks):
        return blocks
    parents = {index.nodes[block.first].parent for block in blocks}
    if not parents:
        paths = signature.paths
        parents = {at for at, kids in index.kids.items() if index.tree.tags_above(kids[0]) in paths}
    elif not (signature.start or signature.within):  # or a like list may stand beside it
        parents |= find_like_boxes(index, parents)
    units = (unit for parent in parents for unit in blocks_in(index, index.nodes[parent], ""))
    kin = {unit.first: unit for unit in units if _is_kin(index, signature, unit)}
    found = kin | {block.first: block for block in blocks}
    return [found[first] for first in sorted(found)]


def _is_kin(index: FeatureIndex, signature: ListSignature, block: Block) -> bool:
    page_text, node = index.page_text, index.nodes[block.first]
    is_linked = index.links(block.first, block.end) > 0 and "a" in signature.shape
    is_aside = is_header_or_total(page_text, node) or find_spanning_cell(index, node)
    if len(block.nodes) > 1 or is_aside or not (is_linked or block.fields > 1):
        return False
    if read_notice(index.first_text(node.id).text):
        return False
    saved = {column.header for column in signature.schema.grid} - {""}
    if saved and is_row(node):
        return saved == {*map(label_key, find_row_headers(page_text, node).texts.values())} - {""}
    names = {f".{name}" for name in node.attrs.get("class", "").split()}
    titles = index.features_in(block.shape & index.mask_of(HEADINGS))
    is_titled = is_linked and bool(titles) and {*titles} <= {*signature.shape}
    is_named = not names.isdisjoint(signature.classes)
    return (is_named and names <= {*signature.classes}) or (is_titled and (is_named or not names))


def _fit(index: FeatureIndex, block: Block, pattern: Pattern) -> float:
    node = index.nodes[block.first]
    is_note = block.fields == 1 < pattern.fields and find_spanning_cell(index, node)
    if is_note or is_header_or_total(index.page_text, node):
        return 0
    # Classes that occur only once have no bits, but in a lone record all of them do.
    inner = index.nodes[block.first : block.end]
    classes = (f".{name}" for one in inner for name in one.attrs.get("class", "").split())
    bits = index.mask_of(name for name in classes if name in index.bits)
    has_classes = share(pattern.class_bits, bits) >= 0.5
    return likeness(replace(block, class_bits=bits), pattern) if has_classes else 0
