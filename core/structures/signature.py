"""A list, described without reference to any one snapshot."""

from msgspec import Struct

from core.structures.blocks import Group, Pattern, pattern_of, sample
from core.structures.columns.build import Schema
from core.structures.feature_index import FeatureIndex
from core.table.transforms import Arrangement


class ListSignature(Struct, frozen=True):
    paths: tuple[str, ...]  # the tags above its records
    opener: str
    shape: tuple[str, ...]
    marks: tuple[str, ...]
    fields: int
    schema: Schema
    arrangement: Arrangement = ()  # the user's changes to the columns

    def pattern(self, outline: FeatureIndex) -> Pattern:
        return Pattern(outline.mask_of(self.shape), outline.mask_of(self.marks), self.fields)


def make_signature(outline: FeatureIndex, group: Group, schema: Schema) -> ListSignature:
    pattern = pattern_of(group.blocks)
    paths = tuple(sorted({outline.path(block.first) for block in sample(group.blocks)}))
    shape, marks = outline.features_in(pattern.shape), outline.features_in(pattern.marks)
    return ListSignature(paths, group.opener, shape, marks, pattern.fields, schema)
