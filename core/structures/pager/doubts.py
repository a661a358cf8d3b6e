"""Controls at the end of a list that may lead on, but are not safe to press."""

import re
from collections.abc import Iterator, Sequence

from core.semantics.notices import Notice, read_notice
from core.semantics.regions import Region, regions_of
from core.structures.pager.controls import Control, is_scripted, is_shown, tokens_of
from core.structures.pager.everyday import EVERYDAY, KNOWN_LANGUAGES
from core.structures.pager.lexicon import (
    ACTIONS,
    BACK,
    GO,
    LOAD,
    MORE,
    ONE_THING,
    SIDE_LISTS,
    find_other_words,
)
from core.structures.pager.numbers import Bar
from core.structures.pager.position import Surroundings
from core.structures.pager.safety import find_form

_MOST_WORDS = 5
# So many rows away, or the rest. Neither says which way is on.
_STEP = re.compile(r"[-+−]\d+0|\.{3}|…")


def find_doubts(
    refused: Sequence[Control], others: Sequence[Control], near: Surroundings
) -> Iterator[Control]:
    """`refused` look like a way on but are not safe; `others` are the rest of the controls."""
    for control in refused:
        loads_more = any(LOAD.search(one) and MORE.search(one) for one in control.labels)
        may_be_ours = loads_more and not any(map(ACTIONS.search, control.labels))
        is_clear = _says_something_else(control) and not (
            may_be_ours and near.is_beside(control.node)
        )
        if not (is_clear or control.disabled):
            yield control
    for control in others:
        if _STEP.fullmatch(control.text) and control.href and _is_right_below(control, near):
            if not _says_it_has_ended(near):
                yield control
        elif _is_right_below(control, near) and _may_load(control, near):
            is_named = (
                control.is_named("loadmore", "showmore") or {"load", "more"} <= control.tokens
            )
            is_lone = near.find_row(control, others) == [control]
            if (is_named and not any(map(ACTIONS.search, control.labels))) or (
                is_lone and _is_unknown(control, near)
            ):
                yield control


def find_doubts_after(bar: Bar, controls: Sequence[Control], near: Surroundings) -> list[Control]:
    """Unknown words after the highest page number may lead to the next block of numbers."""
    if bar.following:
        return []
    after = (one for one in controls if bar.anchor.end <= one.node.id < bar.node.end)
    live = (
        one
        for one in after
        if not (near.holds_list(bar.node) or near.is_switched_off(one, controls))
    )
    return [one for one in live if find_other_words(one.labels[0]) and _is_unknown(one, near)][:1]


def _says_it_has_ended(near: Surroundings) -> bool:
    texts = (one for one in near.page.nodes if one.text and is_shown(one) and near.is_after(one))
    return any(read_notice(one.text) is Notice.NO_RESULTS and near.is_beside(one) for one in texts)


def _says_something_else(control: Control) -> bool:
    if not any(re.search(r"\w", label) for label in control.labels):
        return True  # only the name of its icon can have forbidden it
    words = " ".join(word for label in control.labels for word in find_other_words(label))
    said = " ".join(control.labels)
    return bool(EVERYDAY.search(words)) or any(
        one.search(said) for one in (ACTIONS, GO, ONE_THING, SIDE_LISTS)
    )


def _is_unknown(control: Control, near: Surroundings) -> bool:
    """Whether it has a few words, which could mean "more" for all that the lexicon knows."""
    words = re.findall(r"[^\W\d]{2,}", control.label)
    if not 0 < len(words) <= _MOST_WORDS or any(map(BACK.search, control.labels)):
        return False
    is_known = near.page.language.lower().partition("-")[0] in KNOWN_LANGUAGES
    return not (is_known or _says_something_else(control))


def _is_right_below(control: Control, near: Surroundings) -> bool:
    node = control.node
    if (
        control.disabled
        or control.box.top < near.box.bottom - 2
        or any(near.find_signals(node).values())
    ):
        return False
    return not any(
        up.style.position == "fixed" or Region.FOOTER in regions_of(up, tokens_of(up))
        for up in near.branch_of(node)[1:]
    )


def _may_load(control: Control, near: Surroundings) -> bool:
    """Whether it runs a script, or asks for this same page with another query."""
    page, node = near.page, control.node
    if control.side < 0 or control.is_named("prev", "previous", "top"):
        return False
    if control.href:
        path, _, query = control.href.partition("#")[0].partition("?")
        return bool(query) and path == re.split("[?#]", page.frames[node.frame].url)[0]
    if "aria-expanded" in node.attrs or node.attrs.get("aria-haspopup", "false") != "false":
        return False
    form = find_form(page, node)
    if (
        form
        and not near.holds_list(form)
        and any(_is_field(one.tag, one.attrs) for one in page.subtree(form))
    ):
        return False
    is_button = node.tag in ("button", "input") or node.attrs.get("role") == "button"
    is_jump = len(node.attrs.get("href", "")) > 1 and not node.attrs["href"].startswith(
        "javascript:"
    )
    is_live = "onclick" in node.attrs or is_scripted(page) or form is not None
    return is_live and not is_jump and (is_button or node.style.cursor == "pointer")


def _is_field(tag: str, attrs: dict[str, str]) -> bool:
    is_passive = attrs.get("type", "").lower() in ("hidden", "submit", "button", "image")
    return tag in ("input", "select", "textarea") and not is_passive
