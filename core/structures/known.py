"""A list, described without reference to any one snapshot."""

from msgspec import Struct

from core.structures.arrangement import Arrangement
from core.structures.blocks import Group, Pattern, pattern_of, sample
from core.structures.columns.tabulation import Schema
from core.structures.outline import Outline


class Known(Struct, frozen=True):
    paths: tuple[str, ...]  # the tags above its records
    opener: str
    shape: tuple[str, ...]
    marks: tuple[str, ...]
    fields: int
    schema: Schema
    arrangement: Arrangement = ()  # the user's changes to the columns

    def pattern(self, outline: Outline) -> Pattern:
        return Pattern(outline.mask_of(self.shape), outline.mask_of(self.marks), self.fields)


def described(outline: Outline, group: Group, schema: Schema) -> Known:
    pattern = pattern_of(group.blocks)
    paths = tuple(sorted({outline.path(block.first) for block in sample(group.blocks)}))
    shape, marks = outline.features_in(pattern.shape), outline.features_in(pattern.marks)
    return Known(paths, group.opener, shape, marks, pattern.fields, schema)
