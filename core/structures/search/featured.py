"""A list's first record, where it is shown above the others in a frame of its own."""

from core.page.snapshot import Node
from core.semantics.markup import HEADINGS
from core.structures.blocks import RICH, Group, block_of, overlap, pattern_of, sample, share
from core.structures.feature_index import FeatureIndex

_BETWEEN = 60  # letters of a heading between it and the others
_ALIKE = 0.6


def with_featured(index: FeatureIndex, group: Group) -> Group:
    blocks, nodes = group.blocks, index.nodes
    if group.opener or len(blocks) < 3 or not _is_headlined(index, nodes[blocks[0].first]):
        return group
    pattern, model, levels = pattern_of(blocks), nodes[blocks[0].first], 0
    while len(kids := index.kids.get(model.id, [])) == 1:
        model, levels = nodes[kids[0]], levels + 1
    node = _find_before(index, model, blocks[0].first) if pattern.fields >= RICH else None
    if node is None or not _is_headlined(index, node):
        return group
    tags = index.mask_of({one.tag for one in index.page.subtree(model) if index.fields[one.id]})
    titles = {_title_of(index, block.first) for block in sample(blocks)}
    is_record = (
        share(tags & pattern.shape & index.shape[model.id], index.shape[node.id]) >= _ALIKE
        and share(pattern.class_bits & index.class_bits[model.id], index.class_bits[node.id]) >= 0.5
        and 2 * index.fields[node.id] > pattern.fields
        and _title_of(index, node.id) not in titles
        and not _has_twin(index, node)
    )
    if not is_record:
        return group
    while levels and index.kids[node.parent] == [node.id]:
        node, levels = nodes[node.parent], levels - 1
    return Group([block_of(index, node.id), *blocks])


def _find_before(index: FeatureIndex, model: Node, first: int) -> Node | None:
    """The smallest headlined element with the model's tag that ends just before the list."""
    for text in reversed(index.texts_before(first, 3)):
        for node in index.page.ancestors(index.nodes[text]):
            if node.end > first:
                break
            is_near = index.letters(node.end, first) <= _BETWEEN
            is_whole = index.fields[node.id] > 1 and _is_headlined(index, node)
            if is_near and is_whole and node.tag == model.tag:
                return node
    return None


def _is_headlined(index: FeatureIndex, node: Node) -> bool:
    """Whether its first words are a link in a heading."""
    if not index.shape[node.id] & index.mask_of(HEADINGS) or not index.letters(node.id, node.end):
        return False
    text = index.first_text(node.id)
    return index.linked[text.id] and any(up.tag in HEADINGS for up in index.page.ancestors(text))


def _title_of(index: FeatureIndex, number: int) -> str:
    return "".join(index.page_text.content[text].strip() for text in index.texts_from(number, 1))


def _has_twin(index: FeatureIndex, node: Node) -> bool:
    """Whether it is the last of another list."""
    while len(kids := index.kids[node.parent]) == 1:
        node = index.nodes[node.parent]
    before = [kid for kid in kids if kid < node.id][-1:]
    return any(overlap(index.shape[kid], index.shape[node.id]) >= _ALIKE for kid in before)
