"""The signs that a control means "next", "more" or "previous": its words, names, arrow and address.

`weights` says what each is worth.
"""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from core.structures.pager.controls import Control, is_following_address
from core.structures.pager.lexicon import (
    ALL,
    BACK,
    BY_AGE,
    ENDS,
    LOAD,
    MORE,
    NEXT,
    PAGE,
    PERIOD,
    PREVIOUS,
    RETURN,
    find_other_words,
)
from core.structures.pager.position import Surroundings
from core.structures.pager.safety import sends_position
from core.structures.pager.weights import WEIGHTS, Signals

Kind = Literal["next", "number", "more", "box"]


class Way(NamedTuple):
    """How a control says that it leads one page on, or one page back."""

    words: re.Pattern[str]
    vague_words: re.Pattern[str] | None
    names: tuple[str, ...]
    rel: str
    side: int


ONWARD = Way(NEXT, None, ("next", "forward", "fwd", "nxt", "nextpage"), "next", 1)
BACKWARD = Way(PREVIOUS, RETURN, ("prev", "previous", "prevpage"), "prev", -1)


def read_control(
    control: Control, way: Way, near: Surroundings, controls: Sequence[Control], is_familiar: bool
) -> tuple[Kind, Signals] | None:
    node, labels = control.node, control.labels
    here, is_after = near.page.frames[node.frame].url, near.is_after(node)
    fits_address = control.leads_on if way is ONWARD else is_following_address(control.href, here)
    signs = _find_signs_of_more(control) if way is ONWARD and is_after else {}
    kind: Kind = "more" if any(signs.values()) else "next"
    if not signs.get("says more") and _leads_elsewhere(control, way):
        return None
    if kind == "next":
        said = [label for label in labels if way.words.search(label)]
        is_vague = way.vague_words and any(map(way.vague_words.search, labels))
        signs = {
            "declares its way": control.has_rel(way.rel),
            "says its way": any(_is_plain(one, PAGE) or BY_AGE.match(one) for one in said),
            "icon for its way": control.is_icon
            and _is_icon_for(way, control, near, controls, is_familiar),
            "named for its way": control.is_named(*way.names),
            "hints at its way": bool(said or is_vague)
            or (not control.is_icon and control.side == way.side),
            "address alone": fits_address and is_after and node.tag == "a",
        }
    found = sorted((name for name in signs if signs[name]), key=lambda name: -WEIGHTS[name])
    if not found:
        return None
    row = near.find_row(control, controls)
    in_pager = near.is_in_named_pager(node) or sum(one.text.isdigit() for one in row) > 1
    in_pager |= sends_position(near.page, node)
    if way is BACKWARD:
        in_pager |= near.has_counter(node) or any(NEXT.search(one.labels[0]) for one in row)
    names_unit = any(PAGE.search(label) or PERIOD.search(label) for label in labels)
    is_bare = control.is_icon and not (names_unit or near.has_counter(node))
    is_stray = not (in_pager or fits_address)
    group = near.branch_of(node)[:3][-1]
    is_lone = sum(group.contains(one.node.id) for one in controls) == len(row) == 1
    is_aimless = not is_after or near.has_caption(node) or (way is BACKWARD and is_lone)
    return kind, {
        found[0]: 1,
        "second sign": len(found) > 1 + found[0].startswith("says"),  # what says also hints
        "address fits": fits_address,
        "in a pager": in_pager,
        "skips pages": any(PAGE.search("".join(re.findall(r"\d+ (\w+)", one))) for one in labels),
        "leads to another section": kind == "more" and is_stray and _leaves_section(control.href),
        "like a banner's arrow": is_bare and is_stray and is_aimless,
    }


def _leads_elsewhere(control: Control, way: Way) -> bool:
    """The other way, or to an end of the list."""
    other_words, other = (BACK, BACKWARD) if way is ONWARD else (NEXT, ONWARD)
    if any(other_words.search(label) or ENDS.search(label) for label in control.labels):
        return True
    is_named = control.is_named(*other.names, "first", "last", *(["back"] * (way is ONWARD)))
    return is_named and not any(map(way.words.search, control.labels))


def _find_signs_of_more(control: Control) -> dict[str, bool]:
    def loads_the_rest(label: str) -> bool:  # "Show next", "Show 10 of 20", "Show all"
        is_counted = not control.href and (re.search(r"\d", label) or ALL.search(label))
        is_size = PAGE.search(label)  # "Show 100 per page"
        return bool(LOAD.search(label) and (NEXT.search(label) or (is_counted and not is_size)))

    return {
        "says more": any(MORE.search(one) and _is_plain(one, LOAD) for one in control.labels),
        "hints at more": any(MORE.search(one) or loads_the_rest(one) for one in control.labels),
    }


def _is_plain(label: str, telling: re.Pattern[str]) -> bool:
    return bool(telling.search(label)) or not find_other_words(label)


def _leaves_section(href: str) -> bool:
    """Whether an address has no query, and no number in its last step."""
    return bool(href) and not re.search(r"\?|[^/]/[^/]*\d[^/]*/?$", href)


def _is_icon_for(
    way: Way, control: Control, near: Surroundings, controls: Sequence[Control], is_familiar: bool
) -> bool:
    node, icons = control.node, [one for one in near.find_row(control, controls) if one.is_icon]
    icons = [one for one in icons if not one.is_double] or icons
    is_mirrored = near.bar_of(node).style.direction == "rtl"  # there, fonts flip arrows at will
    if control.side and not is_mirrored:
        return control.side == way.side and control in icons
    if len(icons) not in (2, 4):
        return control.side == -way.side and icons == [control]
    back, on = icons[len(icons) // 2 - 1 :][:2]  # first, back | on, last
    # Icons without an arrow must stand around a counter, or beside it with the way back shut.
    between = near.page.nodes[back.node.id : on.node.id]
    is_pair = near.is_in_named_pager(node) or any(re.search(r"\d", one.text) for one in between)
    is_pager = near.has_counter(node) and (is_pair or back.disabled or is_familiar)
    return control is (on if way is ONWARD else back) and (bool(control.side) or is_pager)
