"""Groups of like blocks among the children of one element."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from core.page.snapshot import TEXT, Node
from core.semantics.css_grid import list_css_headers
from core.semantics.grid import are_like_widths, cells_in, is_header_or_total, is_header_row, is_row
from core.semantics.headers import find_row_headers
from core.semantics.markup import HEADINGS
from core.semantics.tiers import cut_into_tiers, is_tiered
from core.structures.blocks import (
    ALIKE,
    Block,
    Group,
    block_of,
    box_of,
    count_in,
    join_blocks,
    likeness,
    most,
    regularity,
    sample,
)
from core.structures.feature_index import FeatureIndex
from core.structures.grids.spanning import find_spanning_cell, is_heading_row
from core.text.page_text import is_block

SEPARATED = "separated"  # the opener of blocks that are parted by rules or blank lines
ROWS = "rows"  # that of the rows of a grid, in which each cell is an element of its own
TIERS = "tiers"  # that of records which take as many rows as their header does
_BY_CLASS = "."
_UNIFORM = 0.9
_RIVALS = 6  # a block is compared with so many of the first clusters and of the last


def sibling_groups(index: FeatureIndex, parent: Node) -> Iterator[Group]:
    units = units_in(index, parent)
    if len(units) < 2 or (is_row(parent) and is_header_row(index.page, parent)):
        return
    if is_tiered(index.page_text, index.nodes[units[-1].first]):
        blocks = blocks_in(index, parent, TIERS)
        yield from [Group(blocks, TIERS)] * (len(blocks) > 1)
        return
    tags = (
        Counter(index.nodes[unit.first].tag for unit in units) if parent.tag == "dl" else Counter()
    )
    for blocks in _clusters(index, units):
        # A few definitions are the fields of their term; only many are a list under a heading.
        are_fields = (
            index.nodes[blocks[0].first].tag == "dd"
            and 1 < tags["dt"] < tags["dd"] <= 2 * tags["dt"]
        )
        if len(blocks) > 1 and not are_fields:
            yield Group(blocks)
    if len(units) > 3 and (group := _best_segmentation(index, units)):
        yield group


def blocks_in(index: FeatureIndex, parent: Node, opener: str) -> list[Block]:
    """The children of an element, cut in the way of a group with that opener."""
    units = units_in(index, parent)
    return list(map(join_blocks, _segments(index, units, opener))) if opener and units else units


def units_in(index: FeatureIndex, parent: Node) -> list[Block]:
    """The children that have something to read; where <br> makes lines, the lines."""
    nodes, kids = index.nodes, index.kids.get(parent.id, [])
    if len(kids) == len(parent.children) or all(nodes[i].tag != "br" for i in parent.children):
        return [] if _is_prose(index, parent, kids) else [block_of(index, i) for i in kids]
    lines: list[list[Block]] = [[]]
    for number in parent.children:
        node = nodes[number]
        stands_alone = node.tag == "br" or (is_block(node) and node.box is not None)
        lines += [[]] * stands_alone
        if index.fields[number]:
            lines[-1] = [*lines[-1], block_of(index, number)]
            lines += [[]] * stands_alone
    return [join_blocks(line) for line in lines if line]


def sibling_key(index: FeatureIndex, unit: Block, by_class: bool = False) -> str:
    """Equal for siblings that play the same part in their records."""
    node = index.nodes[unit.first]
    if by_class:
        return _BY_CLASS + node.attrs.get("class", "").strip().partition(" ")[0]
    if node.tag == "tr":  # recipes store these keys
        return f"tr {len(cells_in(index.page, node))} {index.opening[node.id]}"
    return node.tag if node.tag in ("dt", "dd") else f"{node.tag} {index.opening[node.id]}"


def _segments(index: FeatureIndex, units: list[Block], opener: str) -> list[list[Block]]:
    """The units cut into segments, each from one opener up to the next."""
    if opener == TIERS:
        rows = index.page.elements_in(index.nodes[index.nodes[units[0].first].parent])
        tiers = cut_into_tiers(index.page_text, rows) if rows else []
        return [[block_of(index, row.id) for row in tier] for tier in tiers]
    if opener in (SEPARATED, ROWS):
        is_cut = _are_parted if opener == SEPARATED else _wraps
        starts = [0, *(i + 1 for i, two in enumerate(pairwise(units)) if is_cut(index, *two))]
        runs = [units[start:stop] for start, stop in pairwise([*starts, len(units)])]
        return _without_headings(index, runs) if opener == ROWS else runs
    keys = [sibling_key(index, unit, opener.startswith(_BY_CLASS)) for unit in units]
    starts = [at for at, key in enumerate(keys) if key == opener]
    if opener == "dt":  # several terms may share a definition
        starts = [at for at in starts if not (at and _are_synonyms(index, *units[at - 1 : at + 1]))]
    spans = list(pairwise([*starts, len(units)]))
    seen = Counter(key for start, stop in spans for key in set(keys[start:stop]))
    longest = max((stop - start for start, stop in spans[:-1]), default=len(units))
    segments = []
    for start, stop in spans:
        is_last = stop == len(units) and len(spans) > 1
        for at in range(start + 1, stop):
            is_rare = seen[keys[at]] <= max(1, len(spans) // 2) < len(spans)
            is_heading = is_rare and _is_heading(index, units[at], units[start])
            if is_heading or (is_last and (seen[keys[at]] == 1 or at - start >= longest)):
                stop = at
                break
        segments.append(units[start:stop])
    return segments


def _are_synonyms(index: FeatureIndex, before: Block, term: Block) -> bool:
    """Whether a term follows another, with not even an empty definition between them."""
    between = index.nodes[before.end : term.first]
    return index.nodes[before.first].tag == "dt" and all(node.tag != "dd" for node in between)


def _without_headings(index: FeatureIndex, lines: list[list[Block]]) -> list[list[Block]]:
    """The lines of a CSS grid under its headers, but for those that reach across the columns."""
    headers = list_css_headers(index.page_text, index.nodes[lines[0][0].first].parent)
    if not headers:
        return lines
    width = box_of(index.page, [headers[0].id, headers[-1].id]).width
    below = (line for line in lines if line[0].first >= headers[-1].end)
    return [line for line in below if box_of(index.page, line[0].nodes).width < width]


def _is_prose(index: FeatureIndex, parent: Node, kids: list[int]) -> bool:
    nodes = index.nodes
    return (
        parent.style.white_space_collapse == "collapse"
        and any(nodes[kid].tag == TEXT for kid in kids)
        and not any(is_block(nodes[kid]) for kid in kids)
    )


def _clusters(index: FeatureIndex, units: list[Block]) -> list[list[Block]]:
    clusters: list[list[Block]] = []
    by_key: dict[object, list[Block]] = {}
    for unit in units:
        node = index.nodes[unit.first]
        if is_header_or_total(index.page_text, node) or is_heading_row(index, node):
            continue
        width = index.width_of(node) if is_row(node) else 0
        # Wide rows belong together, however many of their cells are empty.
        key = width if width > 2 else (unit.shape, unit.class_bits, unit.fields, width)
        if key not in by_key:
            rivals = clusters[:_RIVALS] + clusters[_RIVALS:][-_RIVALS:]
            fits = [_fit(index, unit, width, cluster) for cluster in rivals]
            if fits and max(fits) >= ALIKE:
                by_key[key] = rivals[fits.index(max(fits))]
            else:
                clusters.append(by_key.setdefault(key, []))
        by_key[key].append(unit)
    return clusters


def _fit(index: FeatureIndex, unit: Block, width: int, cluster: list[Block]) -> float:
    first = index.nodes[cluster[0].first]
    if width and is_row(first) and not are_like_widths(width, index.width_of(first)):
        return 0
    is_same_tag = first.tag == index.nodes[unit.first].tag
    if is_same_tag and is_bare_link(index, unit) and is_bare_link(index, cluster[0]):
        return 1  # whoever edits a list of links by hand makes some of them bold or small
    return max(likeness(unit, cluster[0]), likeness(unit, cluster[-1]))


def is_bare_link(index: FeatureIndex, unit: Block) -> bool:
    is_linked = unit.fields == 1 and index.opening[unit.first].endswith("link")
    return is_linked and not (unit.class_bits or unit.shape & index.mask_of(HEADINGS))


def _best_segmentation(index: FeatureIndex, units: list[Block]) -> Group | None:
    """Records of several siblings: the most regular way to cut the units into such."""
    best, best_quality = None, 0.0
    for opener in _openers(index, units):
        segments = _segments(index, units, opener)
        longer = [segment for segment in segments if len(segment) > 1]
        is_heading = opener.partition(" ")[0] in (*HEADINGS, "dt")
        least = max(2, (0.25 if is_heading else 0.6) * len(segments))
        if len(longer) < least or _is_more_of_the_same(index, longer, opener):
            continue
        if most(
            is_header_or_total(index.page_text, index.nodes[one[0].first]) for one in sample(longer)
        ):
            continue
        if _are_continued_rows(index, sample(longer)) or _are_groups(index, sample(longer)):
            continue
        blocks = [join_blocks(segment) for segment in segments]
        quality = regularity(blocks) * sum(map(len, segments)) / len(units) * len(segments) ** 0.2
        quality *= 1.25 if is_heading or opener in (SEPARATED, ROWS) else 1
        quality *= 0.75 if most(_starts_mid_line(index, one) for one in sample(longer)) else 1
        quality *= 0.75 if _is_out_of_step(index, units, segments) else 1
        if quality > 1.03 * best_quality:  # of equally good cuts, the one that starts first
            best, best_quality = Group(blocks, opener), quality
    return best


def _are_continued_rows(index: FeatureIndex, segments: Sequence[list[Block]]) -> bool:
    """Rows under headers are records by themselves. What spans the table below is read apart."""
    rows = [index.nodes[unit.first] for segment in segments for unit in segment]
    if not all(map(is_row, rows)):
        return False
    plain = [row for row in rows if not find_spanning_cell(index, row)]
    if not 0 < len(plain) < len(rows) or len({index.width_of(row) for row in plain}) > 1:
        return False
    return any(find_row_headers(index.page_text, plain[0]).texts.values())


def _are_groups(index: FeatureIndex, segments: Sequence[list[Block]]) -> bool:
    """Whether each has several like, wide rows after its first, which heads or sums them."""

    def is_group(units: list[Block]) -> bool:
        are_many = len(units) > (1 if units and is_row(index.nodes[units[0].first]) else 2)
        return are_many and all(u.fields > 2 for u in units) and regularity(units) > _UNIFORM

    return most(is_group(segment[1:]) for segment in segments)


def _is_out_of_step(index: FeatureIndex, units: list[Block], segments: list[list[Block]]) -> bool:
    """Whether what the last segment lacks stands before the first, as in a cut that is late."""
    if len(segments) < 3:
        return False
    usual, last = ([sibling_key(index, unit) for unit in one] for one in segments[-2:])
    start, lacking = units.index(segments[0][0]), usual[len(last) :]
    before = [sibling_key(index, unit) for unit in units[max(start - len(lacking), 0) : start]]
    return bool(lacking) and before == lacking


def _starts_mid_line(index: FeatureIndex, segment: list[Block]) -> bool:
    """Whether it joins the words at the end of one line to the start of the next."""
    first, second = (index.nodes[unit.first] for unit in segment[:2])
    if not (first.lines and second.box) or first.style.white_space_collapse == "collapse":
        return False
    line = first.lines[0].box
    return second.box.top >= line.bottom - 2 and second.box.left < line.left


def _openers(index: FeatureIndex, units: list[Block]) -> list[str]:
    counts = Counter(sibling_key(index, unit) for unit in units)
    are_plain = sum(unit.fields == 1 for unit in units) >= 0.7 * len(units)
    if are_plain and max(counts.values()) >= 0.7 * len(units):  # only classes can tell them apart
        counts.update(sibling_key(index, unit, by_class=True) for unit in units)
    frequent = {key for key, count in counts.most_common(6) if 1 < count <= 0.8 * len(units)}
    first = index.nodes[units[0].first]
    is_grid = (
        index.nodes[first.parent].style.display == "grid" or first.style.position == "absolute"
    )
    return [*[ROWS] * (are_plain and is_grid), SEPARATED, *filter(frequent.__contains__, counts)]


def _is_more_of_the_same(index: FeatureIndex, segments: list[list[Block]], opener: str) -> bool:
    """Whether the units after an opener are just records that start differently."""
    if opener == SEPARATED:
        return False
    nodes, some = index.nodes, sample(segments)
    if opener == ROWS:
        is_headed = list_css_headers(index.page_text, nodes[some[0][0].first].parent)
        return not is_headed and most(
            len({unit.shape for unit in segment}) == 1 for segment in some
        )
    if opener.startswith(_BY_CLASS):  # stripes have texts of one length, and fields do not
        sizes = [count_in(index.letters, (segment[at] for segment in some)) for at in (0, 1)]
        return max(sizes) < 1.8 * min(sizes)
    keeps_time = max(Counter(map(len, some)).values()) >= max(3, 0.8 * len(some))
    return most(
        nodes[one.first].tag == nodes[other.first].tag
        and (_are_mirrored(one, other) or likeness(one, other) >= (0.8 if keeps_time else ALIKE))
        and min(one.fields, other.fields) > 1
        for one, other, *_ in some
    )


def _are_mirrored(one: Block, other: Block) -> bool:
    """Whether they hold the same things, as the left and right entries of a timeline do."""
    return one.shape == other.shape and one.fields == other.fields > 2


def _are_parted(index: FeatureIndex, before: Block, after: Block) -> bool:
    tags = [node.tag for node in index.nodes[before.end : after.first] if node.box]
    return "hr" in tags or tags.count("br") > 1


def _wraps(index: FeatureIndex, before: Block, after: Block) -> bool:
    return box_of(index.page, after.nodes).top >= box_of(index.page, before.nodes).bottom - 1


def _is_heading(index: FeatureIndex, unit: Block, opener: Block) -> bool:
    """Whether it heads more than the opener does."""
    tag, other = index.nodes[unit.first].tag, index.nodes[opener.first].tag
    return tag in HEADINGS and (other not in HEADINGS or tag < other)
