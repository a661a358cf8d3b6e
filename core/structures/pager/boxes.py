"""Pagers that are a field for a page number: "Page [2] of 7 [Go]"."""

import re
from collections.abc import Sequence

from core.page.snapshot import TEXT, Node
from core.semantics.lexicon import fold
from core.structures.pager.controls import Control, describe, is_shown, nodes_outside, tokens_of
from core.structures.pager.lexicon import OF, PAGE, PART_ONLY, RESULTS
from core.structures.pager.position import Surroundings
from core.structures.pager.safety import may_enter

_OTHER_NAMES = {"size", "per", "limit", "rows", "count", "qty", "quantity", "amount", "q", "query"}
_WIDEST = 200  # pixels


def find_box(near: Surroundings, records: Sequence[Node]) -> Control | None:
    """Its text is the number that it holds, if any."""
    for node in nodes_outside(near.page, records, ()):
        if node.tag == "input" and _takes_number(node) and near.is_beside(node):
            control = describe(near.page, node)
            if (
                _asks_for_page(control, near)
                and not control.disabled
                and may_enter(near.page, node)
            ):
                return control
    return None


def _takes_number(node: Node) -> bool:
    is_field = node.attrs.get("type", "text").lower() in ("text", "number", "tel")
    is_small = is_shown(node) and node.box is not None and node.box.width <= _WIDEST
    is_open = "readonly" not in node.attrs and node.attrs.get("role") not in (
        "combobox",
        "searchbox",
    )
    return is_field and is_small and is_open and bool(re.fullmatch(r"\d{0,7}", node.text.strip()))


def _asks_for_page(control: Control, near: Surroundings) -> bool:
    node = control.node
    bar = near.bar_of(node)
    texts = [one for one in near.page.subtree(bar) if one.tag == TEXT and one.text.strip()]
    texts = [
        one
        for one in texts
        if one.box and one.box.top < control.box.bottom and control.box.top < one.box.bottom
    ]
    before = next((fold(one.text) for one in reversed(texts) if one.id < node.id), "")
    after = next((fold(one.text).strip() for one in texts if one.id > node.id), "")
    own = " ".join([*control.labels[1:], fold(node.attrs.get("placeholder", ""))])
    said = f"{own} {' '.join(before.split()[-3:])} {' '.join(after.split()[:2])}"
    if PART_ONLY.search(said) or RESULTS.search(said) or _OTHER_NAMES & tokens_of(node):
        return False
    has_total = bool(control.text and (OF.match(after) or re.match(r"/ ?\d", after)))
    says_page = PAGE.search(f"{own} {' '.join(before.split()[-2:])}") or PAGE.fullmatch(after)
    is_named = "page" in tokens_of(node) and bool(control.text)
    return bool(says_page) or is_named or (has_total and near.is_in_named_pager(node))
