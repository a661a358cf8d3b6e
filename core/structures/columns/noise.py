"""Which columns start switched off: constants, rarities, and the links of actions."""

import re
from itertools import chain, islice, takewhile

from core.page.snapshot import Node, Snapshot
from core.semantics.element_values import NO, YES, caption_of_button
from core.semantics.grid import is_cell
from core.semantics.icons import LARGEST_ICON
from core.semantics.markup import CONTROLS
from core.semantics.urls import DOCUMENT
from core.structures.blocks import most
from core.structures.columns.stats import ColumnStats
from core.text.visibility.fields import FIELDS

_ICON_DEPTH = 3  # from an icon up to what listens for clicks on it
_BUTTON = re.compile("btn|button", re.IGNORECASE)
_SAYS = re.compile(r"[\w★☆⭐]")
_FIGURE = re.compile(r"\W?\d")
_ACTION = re.compile("&|add|cart|basket")
_STATE = re.compile(r"(?i)\b(?:status|state)\b")  # in a header
_STATUS = re.compile("stock|availab|status|condition|deliver")


def find_noise(
    page: Snapshot, columns: list[ColumnStats], links: dict[ColumnStats, ColumnStats | None]
) -> set[ColumnStats]:
    """`links` gives the column of each link's text."""
    rare = set(filter(_is_rare, columns))
    # An action's link is each record's own. That to the only owner or host is the same in all.
    shared = {text for link, text in links.items() if text and _is_shared_value(text, link)}
    off = {one for one in columns if _is_noise(page, one)} - shared
    off |= rare if len(rare) > 3 else set()
    off |= {one for one in columns if one.first.sort == "icon" and _only_goes_with(one, columns)}
    off |= {one for one in columns if one.first.sort == "image" and _only_shows_words(one, columns)}
    return off | {
        link for link, caption in links.items() if not _is_useful_link(link, caption, off)
    }


def _is_shared_value(text: ColumnStats, link: ColumnStats) -> bool:
    is_worded = text.first.sources != (text.first.owner.id,)
    return bool(text.header) and is_worded and not (link.variety or _acts(text))


def _only_goes_with(icon: ColumnStats, columns: list[ColumnStats]) -> bool:
    """Whether an icon labels a text, or is each record's own, as a portrait is."""
    texts = (one for one in columns if one.is_text and one.cells.keys() == icon.cells.keys())
    return icon.variety > 0.7 or (not icon.variety and any(texts))


def _only_shows_words(picture: ColumnStats, columns: list[ColumnStats]) -> bool:
    """Whether it is the icon of a word such as "Browse", which may be dim in some records."""
    words, box = picture.first.owner.attrs.get("alt"), picture.first.owner.box
    is_small = box is not None and box.height <= LARGEST_ICON
    if is_small and picture.is_list and any(one.first.is_label_implied for one in columns):
        return True  # the icons that name those
    is_icon = is_small and picture.variety < 0.5
    return is_icon and any(f.is_text and not f.variety and f.texts[0] == words for f in columns)


def _is_rare(one: ColumnStats) -> bool:
    if one.header or one.first.path.struck:
        return False
    return one.fill < (0.05 if one.first.label else 0.3 if len(one.cells) == 1 else 0.12)


def _is_noise(page: Snapshot, one: ColumnStats) -> bool:
    """The same in all records, like "Add to basket". A badge that only some have says something."""
    cell, owner = one.first, one.first.owner
    is_icon = cell.sources == (owner.id,)
    if one.header and "a" in cell.path.steps and is_icon:
        return not 0 < one.variety < 0.5  # a linked icon: a state, or else "Edit" or "Edit 12"
    if one.header and _STATE.search(one.header):
        return False
    is_value = one.variety or cell.text in (YES, NO) or owner.tag in FIELDS
    if is_icon and cell.column >= 0 and not is_value:
        around = takewhile(lambda up: not is_cell(up), chain([owner], page.ancestors(owner)))
        if any(up.clickable for up in islice(around, _ICON_DEPTH)):
            return True
    if one.header and (one.variety or (owner.tag in FIELDS and not caption_of_button(owner))):
        return False
    if one.is_text and _FIGURE.match(cell.text) and (one.header or is_cell(owner)):
        return False  # a count or a size, which happens to be the same throughout
    is_sign = not (one.header or any(map(_SAYS.search, one.texts)))
    if is_sign and (cell.column >= 0 or not one.variety):
        return True  # such as the sign that opens a row, or the emoji before a label
    if _acts(one) and one.is_text and one.variety < 0.25 and not one.has_figures:
        return True
    if one.variety or one.type in ("price", "date") or cell.sort == "rating":
        return False
    is_in_control = one.fill > 0.6 and not CONTROLS.isdisjoint(cell.path.steps[-4:])
    if cell.sort == "icon":
        return one.fill > 0.9
    if not one.is_text or is_in_control or owner.clickable or owner.tag in CONTROLS:
        return True
    is_status = _STATUS.search(" ".join((*cell.path.steps[-3:], cell.text)))
    return one.fill > 0.9 and not (one.header or cell.label or is_status)


def _acts(one: ColumnStats) -> bool:
    """As a button does, or a link that is made to serve as one."""
    owner, href = one.first.owner, one.first.owner.attrs.get("href", "")
    is_scripted = href[:1] == "#" or ("#" in href and one.length < 10 and one.texts[0].islower())
    is_styled = one.is_link and _BUTTON.search(" ".join(one.first.path.own)) is not None
    return owner.tag == "button" or bool(caption_of_button(owner)) or is_scripted or is_styled


def looks_like_button(node: Node) -> bool:
    return node.tag in CONTROLS - {"a"} or _BUTTON.search(node.attrs.get("class", "")) is not None


def is_control(one: ColumnStats) -> bool:
    return one.is_link or not CONTROLS.isdisjoint(one.first.path.steps[-4:])


def _is_useful_link(link: ColumnStats, caption: ColumnStats | None, off: set[ColumnStats]) -> bool:
    """Not that of a button such as "Reply", nor, but for files, one of a list or in a text."""
    if link.is_list or link.fill < 0.3 or (caption and caption.is_list):
        return link.is_list and link.variety > 0.9 and most(map(DOCUMENT.search, link.texts))
    if link.first.text.startswith("tel:"):
        return caption is None
    if not (caption or ((box := link.first.owner.box) and box.area)):
        return False  # in a menu that is folded away
    return (caption is not None and caption not in off) or _leaves_page(link)


def _leaves_page(link: ColumnStats) -> bool:
    """Whether it seems to lead to a page or a file of each record's own, and not to an action."""
    is_action = any("#" in text or _ACTION.search(text.partition("?")[2]) for text in link.texts)
    return link.variety > 0.9 and not is_action
