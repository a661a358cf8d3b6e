"""A template with what is known of its fields, to check them and recognise them by."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from core.table.table import Row
from core.templates.syntax.ast import Template
from core.templates.syntax.parser import parse


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """One is stored for each field, so these names are file format. Each candidate gets one too."""

    template: str = ""  # the lines that this was gathered for; an edit to them voids it
    example: str = ""
    # The words around it, in lower case.
    label: str = ""  # only if they plainly label it
    caption: str = ""  # the only other words in a box that it shares, before or after it
    before: tuple[str, ...] = ()  # nearest first
    after: str = ""
    headings: tuple[str, ...] = ()  # of the sections that it is in, nearest first
    agrees: tuple[str, ...] = ()  # where the page declares the same value: "title", "meta ..."
    fact: str = ""  # its name among the page's facts, if it is one
    # Prominence.
    font_size: float = 0
    larger: int = 0  # how many texts are set larger
    look: str = ""  # weight, slant, decoration and colour
    rank: int = 0  # of the heading that it is in: 1 for h1
    # Place.
    line_part: str = "all"  # of its line of text: "all", "start", "middle" or "end"
    breaks: int = 0  # between lines, inside it
    pieces: int | None = None  # of text. None, here and below, if an earlier release gathered it
    item: int = 0  # its place in a list, from 1
    twins_before: int = 0  # earlier texts in just the same markup
    twins_after: int | None = None
    follows_blank: bool | None = None  # an element like its own stands empty before it
    in_teaser: bool | None = None  # one of several like boxes that each open with a link
    region: str = ""  # "menu", "breadcrumb", "aside" or "footer"
    left: int = 0
    top: int = 0
    # Markup.
    names: str = ""  # its own classes, id and itemprop
    within: str = ""  # those of the elements around it, nearest first
    path: str = ""  # the tags down to it
    layout: str = ""  # a sample of all the page's names, to tell a redesign by
    frame: str = ""  # hashes of some texts of the header and footer with their styles, likewise


class Expected(Struct, frozen=True, forbid_unknown_fields=True):
    """What the template gave when it was made. A later run is judged against it."""

    records: int
    filled: dict[str, Annotated[float, Meta(ge=0, le=1)]]  # share of the records, by field
    sample: list[Row] = []  # the first rows, to compare a repair with
    url: str = ""  # of the page that gave them


class TemplateSource(
    Struct, frozen=True, omit_defaults=True, dict=True, tag_field="kind", tag="template"
):
    """A recipe's source."""

    template: str
    records: Literal["all", "one"] = "all"
    expected: Expected | None = None
    evidence: dict[str, Evidence] = {}  # by field

    @cached_property
    def parsed(self) -> Template:
        return parse(self.template)
