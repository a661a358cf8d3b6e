"""A fact, a page's facts, and the recipe source that stands for them."""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from core.table.table import Column, ColumnType, Record, Table

Kind = Literal["product", "article", "page"]
_TELLING = 2  # facts that are labelled, declared or one of these
_OF_ONE_THING = ("address", "phone", "isbn")


class PageFacts(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag="facts"):
    """A recipe's source: the one record of whatever the page is about."""


class Origin(StrEnum):
    SHOWN = "shown"
    LABELLED = "labelled"
    JSON_LD = "json-ld"
    MICRODATA = "microdata"
    RDFA = "rdfa"
    META = "meta"
    MARKUP = "markup"  # an attribute, or the page's address


class Fact(Struct, frozen=True):
    value: str | list[str]
    nodes: tuple[int, ...]
    origin: Origin = Origin.SHOWN
    type: ColumnType = "text"


class Facts(Struct, frozen=True):
    kind: Kind
    by_name: dict[str, Fact]
    root: int = 0  # the node that stands for the whole record

    @property
    def origins(self) -> dict[str, str]:
        return {name: fact.origin.value for name, fact in self.by_name.items()}

    @property
    def is_slight(self) -> bool:
        """Whether nothing shows that the page is about one thing."""
        telling = (
            fact.origin not in (Origin.SHOWN, Origin.META) or name in _OF_ONE_THING
            for name, fact in self.by_name.items()
        )
        is_whole = self.kind != "page" and not self.by_name.keys().isdisjoint(
            ("price", "sku", "body")
        )
        return not is_whole and sum(telling) < _TELLING

    @property
    def table(self) -> Table:
        facts = self.by_name.items()
        sources = {name: fact.nodes for name, fact in facts}
        record = Record((self.root,), {name: fact.value for name, fact in facts}, sources)
        return Table([Column(name, fact.type) for name, fact in facts], [record] if facts else [])
