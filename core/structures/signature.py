"""A detected list, described without reference to any one snapshot. Recipes store this."""

from collections.abc import Collection, Sequence
from zlib import crc32

from msgspec import Struct, field
from msgspec.structs import replace

from core.structures.blocks import Block, Group, Pattern, pattern_of, sample
from core.structures.columns.build import Schema, Tabulation
from core.structures.columns.context import add_context
from core.structures.contents import with_contents
from core.structures.feature_index import FeatureIndex
from core.structures.folds.finding import folds_of
from core.structures.folds.reading import add_folded
from core.structures.outliers import Outlier, OutlierReason
from core.structures.settings import Contents, Settings
from core.table.table import Table


class ListSignature(Struct, frozen=True, omit_defaults=True):
    paths: tuple[str, ...]  # the tags above its records
    opener: str
    shape: tuple[str, ...]
    classes: tuple[str, ...] = field(name="marks")
    fields: int
    schema: Schema
    # The settings of the search that found it. Nodes are given as by `PageIndex.address_of`.
    min_records: int = Settings().min_records
    min_size: float = Settings().min_size
    within: str = ""
    like: str = ""
    start: str = ""  # its first node, if a list that looks the same ranked higher
    digest: int = 0  # of the records that the schema was made from

    def pattern(self, index: FeatureIndex) -> Pattern:
        return Pattern(index.mask_of(self.shape), index.mask_of(self.classes), self.fields)


class KeptOutlier(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Outliers that the user wants as records. An empty member stands for any."""

    reason: OutlierReason | None = None
    text: str = ""


class DetectedList(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="list"):
    """A recipe's source. Without a signature, it is the page's main list."""

    contents: Contents = "none"
    tolerance: float = Settings().tolerance
    kept: tuple[KeptOutlier, ...] = ()
    signature: ListSignature | None = None

    def keeps(self, outlier: Outlier) -> bool:
        return any(
            k.reason in (None, outlier.reason) and k.text in ("", outlier.text) for k in self.kept
        )


def make_signature(
    index: FeatureIndex, group: Group, schema: Schema, settings: Settings
) -> ListSignature:
    pattern = pattern_of(group.blocks)
    paths = tuple(sorted({index.tree.tags_above(block.first) for block in sample(group.blocks)}))
    shape, classes = index.features_in(pattern.shape), index.features_in(pattern.class_bits)
    within, like = (index.tree.address_of(node or 0) for node in (settings.within, settings.like))
    search = settings.min_records, settings.min_size, within, like
    look = paths, group.opener, shape, classes, pattern.fields
    return ListSignature(*look, schema, *search, "", digest_of(index, group.blocks))


def digest_of(index: FeatureIndex, blocks: Sequence[Block]) -> int:
    text = "".join(index.page_text.content[blocks[0].first : blocks[-1].end])
    return crc32(text.encode(errors="replace"))


def describe_kept(outliers: Collection[Outlier], settings: Settings) -> tuple[KeptOutlier, ...]:
    """To put back all outliers of one reason is to want that kind on later pages too."""
    refused = {one.reason for one in outliers if one.nodes[0] not in settings.put_back}
    wanted = (one for one in outliers if one.nodes[0] in settings.put_back)
    kept = (KeptOutlier(one.reason, one.text if one.reason in refused else "") for one in wanted)
    return (KeptOutlier(),) if settings.keep_outliers else tuple(dict.fromkeys(kept))


def build_table(
    tabulation: Tabulation, outliers: dict[Outlier, Block], source: DetectedList
) -> tuple[Table, Schema]:
    """The records, with the outliers and the contents that the source asks for."""
    index, start = tabulation.index, tabulation.start
    kept = [block for outlier, block in outliers.items() if source.keeps(outlier)]
    blocks = sorted([*tabulation.blocks, *kept], key=lambda block: block.first)
    records = tuple(block.nodes for block in blocks)
    folds = folds_of(index.page_text, records).choose(start.folded.kinds)
    panels = (index.nodes[root] for fold in folds if fold.is_open for root in fold.roots)
    if apart := {number for panel in panels for number in range(panel.id, panel.end)}:
        tabulation = Tabulation(index, tabulation.blocks, start, apart)
    table, schema = tabulation.finish()
    if kept:
        table, schema = Tabulation(index, blocks, schema, apart).finish()
    schema = replace(schema, folded=start.folded, added=start.added)
    table, schema = add_folded(index.page, table, schema, folds)
    table, schema = add_context(index, blocks, set(kept), table, schema)
    return with_contents(index.page_text, table, source.contents), schema
