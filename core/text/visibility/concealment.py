"""Why something on a page cannot be seen."""

from enum import StrEnum

from msgspec import Struct


class Category(StrEnum):
    SUSPICIOUS = "suspicious"
    COVERED = "covered"
    TRUNCATED = "truncated"
    SCREEN_READER = "screen reader"
    INTERFACE = "interface"  # menus, tabs, accordions: shown on a click or a hover


class Reason(StrEnum):
    NOT_DISPLAYED = "not displayed"
    CLOSED = "inside a closed widget"
    FALLBACK = "fallback content"
    UNSLOTTED = "not given a slot by its component"
    INVISIBLE = "made invisible"
    FADED = "faded out"
    BLURRED = "blurred beyond reading"
    MASKED = "masked out"
    BACK_FACE = "on a side that faces away"
    CLIPPED = "clipped away"
    CUT_SHORT = "cut short by its box"
    OFF_SCREEN = "placed where no scrolling reaches"
    LOCKED = "out of view on a page that cannot scroll"
    TINY = "too small to read"
    TRANSPARENT = "written in a transparent colour"
    SAME_COLOUR = "the same colour as its background"
    COVERED = "covered by another element"
    BEHIND_DIALOG = "behind a dialog or a fixed bar"


# Text hidden in these ways is the page's content all the same, and so it goes into records.
_STILL_CONTENT = (Reason.CUT_SHORT, Reason.LOCKED, Reason.BEHIND_DIALOG)


class Concealment(Struct, frozen=True, gc=False):
    reason: Reason
    category: Category
    culprit: int  # the element responsible
    property: str  # such as "display: none"
    by_pixels: bool = False  # records never depend on that closer look, which `detect` skips

    def spares_content(self) -> bool:
        return self.by_pixels or self.reason in _STILL_CONTENT
