"""Which closed disclosures may be pressed for content that the document does not have yet."""

import re
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.actions import find_link_action
from core.semantics.lexicon import compile_words, fold
from core.semantics.markup import HEADINGS
from core.structures.folds.finding import folds_of
from core.structures.folds.records import Fold, Records
from core.structures.pager import lexicon
from core.structures.pager.controls import describe, tokens_of
from core.structures.pager.safety import find_form
from core.text.page_text import PageText

UNFOLDS = compile_words(
    """expand* unfold collapsed disclos* detail* détail* detalle* detalhe* dettagli* szczegół*
    children child_rows sub_rows subrows aufklappen ausklappen erweitern développer déplier
    déployer ampliar desplegar espandi uitvouwen uitklappen rozwiń развернуть раскрыть подробн*""",
    "展開 展开 詳細 详情 펼치기 자세히",
)
_NEUTRAL = compile_words(
    "toggle open row item entry record node panel content section info information for this read"
    " add plus zeile ligne fila linha riga rij строку",
    "行",
)
_TOGGLE_NAMES = frozenset(
    "toggle toggler expand expander chevron caret switcher twisty collapsed contracted".split()  # noqa: SIM905
)
_ROWS = ("row", "treeitem")
_LARGEST_TOGGLE = 60  # pixels


class Closed(NamedTuple):
    """A fold whose content is not in the document."""

    fold: Fold
    target: Node | None  # what to press; None if that is not safe
    label: str
    is_sure: bool  # that it hides content, and not perhaps a menu


def find_closed(page_text: PageText, records: Records) -> list[Closed]:
    found: list[Closed] = []
    for folds in folds_of(page_text, records).declared.values():
        labels = {page_text.text(fold.control) for fold in folds if fold.control}
        are_varied = len(labels) > max(1, len(folds) / 2)
        for one in folds:
            if one.control and not (one.is_open or one.panel):
                record = page_text.page.nodes[records[one.record][0]]
                found += filter(None, [_judge(page_text, one, one.control, record, are_varied)])
    return sorted(found, key=lambda closed: closed.fold.record)


def find_group_opener(page_text: PageText, control: Node) -> Node | None:
    """What to press for a closed group, if that is safe. Its label is the group's name."""
    if not (target := _find_target(page_text, control)):
        return None
    said = describe(page_text.page, target)
    is_action = said.is_named(*lexicon.ACTION_ICONS) or any(map(_gives_order, said.labels))
    return None if is_action or said.href or said.disabled or _sends(page_text, target) else target


def _is_row(control: Node) -> bool:
    return control.tag == "tr" or control.attrs.get("role") in _ROWS


def _find_target(page_text: PageText, control: Node) -> Node | None:
    """A click in the middle of a row, or of anything with controls in it, might hit one."""
    is_crowded = _is_row(control) or any(map(_acts, page_text.page.subtree(control)[1:]))
    return _find_toggle(page_text, control) if is_crowded else control


def _judge(
    page_text: PageText, one: Fold, control: Node, record: Node, are_varied: bool
) -> Closed | None:
    page, text, is_row = page_text.page, page_text.text(control), _is_row(control)
    if not (target := _find_target(page_text, control)):
        return Closed(one, None, text, is_row)
    said = describe(page, target)
    own = set(re.findall(r"\w+", fold(page_text.text(record).replace(said.text, "", 1))))
    others = [word for label in said.labels for word in _other_words(label) if word not in own]
    around = (control, page.nodes[control.parent], *page.subtree(control))
    is_headline = any(node.tag in HEADINGS for node in around)
    is_title = are_varied and (is_headline or 2 * len(text) >= len(page_text.text(record)))
    is_title = is_title and not any(map(_gives_order, said.labels))
    if others and not is_title and lexicon.ACTIONS.search(" ".join(others)):
        return None  # such as "More actions"
    is_sure = (
        is_title
        or is_row
        or control.tag == "summary"
        or any(map(UNFOLDS.search, (*said.labels, *said.tokens)))
    )
    is_action = said.is_named(*lexicon.ACTION_ICONS, "menu", "dropdown") and not is_title
    is_safe = (is_title or not others) and not (is_action or said.href or said.disabled)
    is_safe = is_safe and not _sends(page_text, target)
    label = "+" if is_title or own & set(re.findall(r"\w+", fold(said.label))) else said.label
    return Closed(one, target if is_safe else None, label or "+", is_sure and not said.disabled)


def _other_words(label: str) -> list[str]:
    return lexicon.find_other_words(_NEUTRAL.sub(" ", UNFOLDS.sub(" ", label)))


def _gives_order(label: str) -> bool:
    """
    >>> [_gives_order(text) for text in ("delete amber lamp", "order 17", "how do i cancel?")]
    [True, False, False]
    """
    words = re.findall(r"[^\W\d]+", label)
    ends = words[:1] + (words[-1:] if len(words) < 4 else [])
    return any(lexicon.ACTIONS.fullmatch(word) for word in ends if word not in ("order", "payment"))


def _acts(node: Node) -> bool:
    is_control = node.tag in ("button", "input", "select") or "href" in node.attrs
    return (is_control and node.tag != "use") or node.attrs.get("role") in ("button", "link")


def _find_toggle(page_text: PageText, control: Node) -> Node | None:
    """The arrow that opens a row: small, named as such, and ahead of its words."""
    for node in page_text.page.subtree(control)[1:]:
        if any(map(str.isalnum, page_text.content[node.id])):
            break
        is_small = node.box and 0 < max(node.box.width, node.box.height) < _LARGEST_TOGGLE
        is_shown = node.is_element and is_small and page_text.present[node.id]
        if is_shown and not _TOGGLE_NAMES.isdisjoint(tokens_of(node)) and node.tag != "input":
            return node
    return None


def _sends(page_text: PageText, target: Node) -> bool:
    """Whether a click would also submit a form, follow a link, or be a request of its own."""
    page = page_text.page
    is_submit = target.tag == "button" and target.attrs.get("type", "submit").lower() != "button"
    links = (up.attrs.get("href", "#") for up in page.ancestors(target) if up.tag == "a")
    return bool(
        (is_submit and find_form(page, target))
        or any(not link.startswith(("#", "javascript:")) for link in links)
        or find_link_action("", "", target.attrs.items())
    )
