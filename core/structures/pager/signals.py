"""The signs that a control means "next" or "more": its words, names, arrow and address.

`weights` says what each is worth.
"""

import re
from collections.abc import Sequence
from typing import Literal

from core.structures.pager.controls import Control
from core.structures.pager.lexicon import ALL, BACK, LOAD, MORE, NEXT, PAGE, find_other_words
from core.structures.pager.position import Surroundings
from core.structures.pager.weights import WEIGHTS, Signals

Kind = Literal["next", "number", "more"]
_NEXT_NAMES = ("next", "forward", "fwd", "nxt", "nextpage")
_BACK_NAMES = ("prev", "previous", "back", "first", "last")


def read_control(
    control: Control, near: Surroundings, controls: Sequence[Control], is_familiar: bool
) -> tuple[Kind, Signals] | None:
    node, labels = control.node, control.labels
    says_next = any(map(NEXT.search, labels))
    if any(map(BACK.search, labels)) or (control.is_named(*_BACK_NAMES) and not says_next):
        return None
    is_after = near.is_after(node)
    more = _find_signs_of_more(control) if is_after else {}
    signs = more if any(more.values()) else {
        "declared next": control.has_rel("next"),
        "says next": any(NEXT.search(one) and _is_plain(one, PAGE) for one in labels),
        "onward icon": control.is_icon and _is_onward_icon(control, near, controls, is_familiar),
        "named next": control.is_named(*_NEXT_NAMES),
        "hints at next": says_next or (not control.is_icon and control.side > 0),
        "address alone": control.leads_on and is_after,
    }  # fmt: skip
    found = sorted((name for name in signs if signs[name]), key=lambda name: -WEIGHTS[name])
    if not found:
        return None
    numbers = sum(one.text.isdigit() for one in near.find_row(control, controls))
    in_pager = near.is_in_named_pager(node) or numbers > 1
    is_bare = control.is_icon and not (any(map(PAGE.search, labels)) or near.has_counter(node))
    is_stray = not (in_pager or control.leads_on)
    return "more" if signs is more else "next", {
        found[0]: 1,
        "second sign": len(found) > 1 + (found[0].startswith("says")),  # what says also hints
        "address leads on": control.leads_on,
        "in a pager": in_pager,
        "skips pages": any(PAGE.search("".join(re.findall(r"\d+ (\w+)", one))) for one in labels),
        "leads to another section": signs is more and is_stray and _leaves_section(control.href),
        "like a banner's arrow": is_bare and is_stray and (not is_after or near.has_caption(node)),
    }


def _find_signs_of_more(control: Control) -> dict[str, bool]:
    def loads_the_rest(label: str) -> bool:  # "Show next", "Show 10 of 20", "Show all"
        is_counted = not control.href and (re.search(r"\d", label) or ALL.search(label))
        return bool(LOAD.search(label) and (NEXT.search(label) or is_counted))

    return {
        "says more": any(MORE.search(one) and _is_plain(one, LOAD) for one in control.labels),
        "hints at more": any(MORE.search(one) or loads_the_rest(one) for one in control.labels),
    }


def _is_plain(label: str, telling: re.Pattern[str]) -> bool:
    return bool(telling.search(label)) or not find_other_words(label)


def _leaves_section(href: str) -> bool:
    """Whether an address has no query, and no number in its last step."""
    return bool(href) and not re.search(r"\?|[^/]/[^/]*\d[^/]*/?$", href)


def _is_onward_icon(
    control: Control, near: Surroundings, controls: Sequence[Control], is_familiar: bool
) -> bool:
    node, icons = control.node, [one for one in near.find_row(control, controls) if one.is_icon]
    icons = [one for one in icons if not one.is_double] or icons
    if (
        control.side and near.bar_of(node).style.direction != "rtl"
    ):  # there, fonts flip arrows at will
        return control.side > 0 and control in icons
    if len(icons) not in (2, 4) or icons[len(icons) // 2] is not control:  # first, back | on, last
        return control.side < 0 and icons == [control]
    # Icons without an arrow must stand around a counter, or beside it with the way back shut.
    between = near.page.nodes[icons[0].node.id : node.id]
    is_pair = near.is_in_named_pager(node) or any(re.search(r"\d", one.text) for one in between)
    is_pager = near.has_counter(node) and (is_pair or icons[0].disabled or is_familiar)
    return bool(control.side) or is_pager
