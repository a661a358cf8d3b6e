"""What the user may ask of detection."""

from typing import Literal

from msgspec import Struct

Contents = Literal["none", "text", "parts"]


class Settings(Struct, frozen=True):
    min_records: int = 3
    min_size: float = 1.0  # per cent of one screen, for all of a structure's records together
    tolerance: float = 8.0  # pixels by which the edges of aligned records may differ
    require_link: bool = False
    within: int = 0  # the node to search in
    like: int | None = None  # a node; the items that are like it come first
    put_back: frozenset[int] = frozenset()  # outliers to keep, by their first node
    keep_outliers: bool = False
    contents: Contents = "none"  # what each record gives beside its fields
