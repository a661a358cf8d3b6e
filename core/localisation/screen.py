"""What a check needs of one screen. It knows no string table, so any can judge it later."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from core.export.report.kinds import Kind
from core.export.report.model import Picture
from core.page.geometry import Box


class Role(StrEnum):
    TEXT = "text"
    DATA = "data"  # whatever it says, as a field's value is
    TITLE = "title"  # of the page
    LABEL = "label"  # an alt, title or aria-label text
    OPTION = "option"  # of a closed drop-down
    HIDDEN = "hidden"


class Fragment(Struct, frozen=True, array_like=True, gc=False):
    """The text of one node within a string."""

    start: int
    box: Box | None


class Fault(Struct, frozen=True, gc=False):
    """Of the layout."""

    kind: Kind
    detail: str
    other: str = ""  # the text that it overlaps


class ScreenString(Struct, frozen=True, omit_defaults=True):
    text: str  # all of it, also what is cut off
    role: Role = Role.TEXT
    column: str = ""  # the same for its counterparts in the other records of a list
    fragments: tuple[Fragment, ...] = ()
    fault: Fault | None = None
    box: Box | None = None
    scroll_to: int = 0  # the handle to bring into view, if a pane has scrolled the box away
    picture: Picture | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.text, self.role, self.column, self.fault

    @property
    def joints(self) -> tuple[int, ...]:
        return tuple(fragment.start for fragment in self.fragments)

    def without_place(self) -> "ScreenString":
        fragments = tuple(Fragment(fragment.start, None) for fragment in self.fragments)
        return replace(self, box=None, scroll_to=0, fragments=fragments)


class Screen(Struct, frozen=True):
    url: str
    language: str  # as the page declares it
    extent: Box
    strings: list[ScreenString]
    data: list[str] = []  # texts that are data though they stand within strings, as code does

    def merge(self, later: "Screen | None" = None) -> "Screen":
        """Each string once, also those of a later look, and its place only with a picture."""
        strings: dict[object, ScreenString] = {}
        for string in self.strings + (later.strings if later else []):
            if string.picture or string.identity not in strings:
                strings[string.identity] = string if string.picture else string.without_place()
        data = dict.fromkeys(self.data + (later.data if later else []))
        return replace(later or self, strings=list(strings.values()), data=list(data))
