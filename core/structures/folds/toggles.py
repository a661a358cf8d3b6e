"""Controls that look as if they unfold a record, but do not declare it, and so are not pressed."""

import re

from core.page.snapshot import Node
from core.semantics.disclosures import is_popup
from core.semantics.grid import is_cell
from core.semantics.lexicon import fold
from core.structures.blocks import sample
from core.structures.folds.finding import folds_of
from core.structures.folds.pressing import UNFOLDS
from core.structures.folds.records import Records
from core.structures.pager.controls import Control, address_of, describe, is_scripted, tokens_of
from core.text.page_text import PageText
from core.text.visibility.fields import FIELDS

_MOST_NODES = 12  # of a control
_MOST_READ = 300  # nodes of a record
_ARROWS = ("chevron", "caret", "angle", "arrow", "triangle")
_SIGNS = re.compile("[+＋⊕⊞▸▶►▷▹▾▼▽⌄˅]")
_OPEN = frozenset(("expanded", "open", "opened"))
_OTHER_USES = """add basket buy cart comment download dropdown favorite favourite fullscreen gallery
    image like menu modal move order play popup quantity qty reply select share sort vote wishlist
    zoom downvote""".split()  # noqa: SIM905


def find_undeclared_toggles(page_text: PageText, records: Records) -> list[int]:
    """The indexes of some records that have one, if most do and no fold of theirs is known."""
    some = sample(range(len(records))) if is_scripted(page_text.page) else ()
    found: list[int] = []
    for tried, at in enumerate(some, 1):
        found += [at] * _has_toggle(page_text, records[at])
        if 2 * (tried - len(found)) >= len(some):
            return []
    if not found:
        return []
    folds = folds_of(page_text, records)
    return [] if folds.declared or folds.choose(()) or folds.find_unread(()) else found


def _has_toggle(page_text: PageText, record: tuple[int, ...]) -> bool:
    page, number = page_text.page, record[0] + 1
    if not _OPEN.isdisjoint(tokens_of(page.nodes[record[0]])):
        return False
    end = min(page.nodes[record[-1]].end, number + _MOST_READ)
    while number < end:
        node = page.nodes[number]
        if not page_text.present[number] or _acts(page_text, node) or _chooses(page_text, node):
            number = node.end
        elif node.end - node.id <= _MOST_NODES and _invites_click(node):
            if not address_of(page, node) and _unfolds(page_text, describe(page, node), record[0]):
                return True
            number = node.end
        else:
            number += 1
    return False


def _acts(page_text: PageText, node: Node) -> bool:
    """A form of nothing but icons does, as "Move down". One with words may hold the record."""
    return node.tag == "form" and not any(map(str.isalnum, page_text.text(node)))


def _chooses(page_text: PageText, node: Node) -> bool:
    """The arrow of a drop-down list, a menu or a number box is no toggle."""
    if not node.is_element:
        return False
    beside = page_text.page.elements_in(node) if not is_cell(node) else []
    has_field = node.end - node.id < 3 * _MOST_NODES and any(
        one.tag in FIELDS and one.attrs.get("type") not in ("checkbox", "hidden") for one in beside
    )
    return has_field or is_popup(node) or node.attrs.get("aria-haspopup", "false") != "false"


def _invites_click(node: Node) -> bool:
    is_control = node.tag in ("a", "button") or node.clickable or node.style.cursor == "pointer"
    return node.is_element and is_control and node.tag not in (*FIELDS, "label")


def _unfolds(page_text: PageText, control: Control, record: int) -> bool:
    if control.disabled or control.is_named(*_OTHER_USES):
        return False
    if any(node.tag in FIELDS for node in page_text.page.subtree(control.node)):
        return False
    is_named = control.is_named("expand", "expander", "twisty") or (
        control.is_named(*_ARROWS) and control.is_named("down")
    )
    if re.search(r"\w", shown := fold(page_text.text(control.node))) and control.labels[0].strip():
        return is_named and len(shown.split()) <= 3 and UNFOLDS.search(shown) is not None
    # Ahead of a record's words, where toggles stand, a plus or any arrow is sign enough.
    is_first = not any(map(str.isalnum, "".join(page_text.content[record : control.node.id])))
    is_sign = _SIGNS.fullmatch(control.labels[0].strip()) or control.is_named("plus", *_ARROWS)
    return is_named or (is_first and bool(is_sign) and not control.is_named("up"))
