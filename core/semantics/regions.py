"""The parts of a page that its markup declares, or that its classes and ids suggest."""

from collections.abc import Iterable
from enum import StrEnum

from core.page.snapshot import Node


class Region(StrEnum):
    """Recipes store these words."""

    CONTENT = ""  # nothing says otherwise
    MAIN = "main"
    DIALOG = "dialog"
    MENU = "menu"
    BREADCRUMB = "breadcrumb"
    HEADER = "header"
    FOOTER = "footer"
    FILTERS = "filters"
    ASIDE = "aside"
    CAROUSEL = "carousel"
    CALENDAR = "calendar"


_MARKUP = {  # its tags, its roles, and the words of its classes and ids
    Region.MAIN: ("main", "main", ""),
    Region.DIALOG: ("dialog", "dialog alertdialog", "cookie cookies consent gdpr modal popup"),
    Region.MENU: (
        "nav select",
        "navigation menu menubar toolbar",
        "nav navbar navigation menu submenu megamenu mainmenu topmenu dropdown pagination",
    ),
    Region.BREADCRUMB: ("", "", "breadcrumb breadcrumbs"),
    Region.HEADER: ("header", "banner", ""),
    Region.FOOTER: ("footer", "contentinfo", "footer"),
    Region.FILTERS: ("", "", "filter filters facet facets refinement refinements"),
    Region.ASIDE: (
        "aside",
        "complementary",
        "sidebar aside related recommended recommendations similar",
    ),
    Region.CAROUSEL: ("", "", "carousel slider slideshow lightbox"),
    Region.CALENDAR: ("", "", "calendar datepicker"),
}
_BY_TAG, _BY_ROLE, REGION_BY_WORD = (
    {word: region for region, lists in _MARKUP.items() for word in lists[at].split()}
    for at in range(3)
)


def declared_region(node: Node) -> Region:
    """The one that an element starts, by its role or tag."""
    return _BY_ROLE.get(node.attrs.get("role", "")) or _BY_TAG.get(node.tag, Region.CONTENT)


def regions_of(node: Node, words: Iterable[str]) -> list[Region]:
    """Those that the words of an element's names suggest, then the one that it declares."""
    return [*filter(None, map(REGION_BY_WORD.get, words)), declared_region(node)]
