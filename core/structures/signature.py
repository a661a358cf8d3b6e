"""A detected list, described without reference to any one snapshot. Recipes store this."""

from collections.abc import Collection, Sequence

from msgspec import Struct, field

from core.structures.blocks import Block, Group, Pattern, pattern_of, sample
from core.structures.columns.build import Schema, Tabulation
from core.structures.contents import with_contents
from core.structures.feature_index import FeatureIndex
from core.structures.outliers import Outlier, outlier_of
from core.structures.settings import Contents, Settings
from core.table.table import Table


class ListSignature(Struct, frozen=True):
    paths: tuple[str, ...]  # the tags above its records
    opener: str
    shape: tuple[str, ...]
    classes: tuple[str, ...] = field(name="marks")
    fields: int
    schema: Schema

    def pattern(self, index: FeatureIndex) -> Pattern:
        return Pattern(index.mask_of(self.shape), index.mask_of(self.classes), self.fields)


class KeptOutlier(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Outliers that the user wants as records. An empty member stands for any."""

    reason: str = ""
    text: str = ""


class DetectedList(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="list"):
    """A recipe's source. Without a signature, it is the page's main list."""

    contents: Contents = "none"
    tolerance: float = Settings().tolerance
    kept: tuple[KeptOutlier, ...] = ()
    signature: ListSignature | None = None

    def keeps(self, outlier: Outlier) -> bool:
        return any(
            k.reason in ("", outlier.reason) and k.text in ("", outlier.text) for k in self.kept
        )


def make_signature(index: FeatureIndex, group: Group, schema: Schema) -> ListSignature:
    pattern = pattern_of(group.blocks)
    paths = tuple(sorted({index.tree.tags_above(block.first) for block in sample(group.blocks)}))
    shape, classes = index.features_in(pattern.shape), index.features_in(pattern.class_bits)
    return ListSignature(paths, group.opener, shape, classes, pattern.fields, schema)


def describe_kept(
    outliers: Sequence[Outlier], put_back: Collection[int]
) -> tuple[KeptOutlier, ...]:
    """To put back all outliers of one reason is to want that kind on later pages too."""
    refused = {one.reason for one in outliers if one.nodes[0] not in put_back}
    wanted = (one for one in outliers if one.nodes[0] in put_back)
    return tuple(
        dict.fromkeys(KeptOutlier(o.reason, o.text * (o.reason in refused)) for o in wanted)
    )


def build_table(
    tabulation: Tabulation, odd: Sequence[tuple[Block, str]], source: DetectedList
) -> tuple[Table, Schema]:
    """The records, with those of the `odd` blocks and the contents that the source asks for."""
    index = tabulation.index
    table, schema = tabulation.finish()
    if kept := [b for b, why in odd if source.kept and source.keeps(outlier_of(index, b, why))]:
        blocks = sorted([*tabulation.blocks, *kept], key=lambda block: block.first)
        table, schema = Tabulation(index, blocks, schema).finish()
    return with_contents(index.page_text, table, source.contents), schema
