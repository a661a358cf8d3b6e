"""Whether a control may be pressed: nothing that it says may speak of anything but this list."""

import re

from core.page.snapshot import Node, Snapshot
from core.semantics.actions import Action, find_action, find_link_action
from core.semantics.lexicon import fold
from core.semantics.markup import split_words
from core.semantics.urls import site_of
from core.structures.pager import lexicon
from core.structures.pager.controls import (
    PAGE_PARAMETER,
    Control,
    describe,
    is_following_address,
    text_in,
)
from core.structures.pager.everyday import EVERYDAY
from core.structures.pager.lexicon import BACK, LOAD, MORE, NEXT, PAGE, find_other_words
from core.structures.pager.position import Surroundings

_POSITIONS = {"page", "offset", "pos", "start", "skip", "cursor"}  # in the names of fields


def find_objection(control: Control, near: Surroundings) -> str:
    """Why it must not be pressed, for the log; empty if nothing speaks against it."""
    page, node, labels = near.page, control.node, control.labels
    worded = [label for label in labels if re.search(r"\w", label)]
    if control.href and labels[0] in worded and not find_other_words(labels[0]):
        worded = labels[:1]  # a link's tooltip often names the page that it leads to
    for label in worded:
        if _names_something_else(label, near) or not (
            _is_about_paging(label) or _is_vouched_for(control, label)
        ):
            return f"it says “{label}”"
    if not worded and control.is_named(*lexicon.ACTION_ICONS):
        return "its icon is that of an action"
    if node.attrs.get("aria-haspopup", "false") != "false":
        return "it opens a menu"
    here = page.frames[node.frame].url
    if control.href and here.startswith("http") and site_of(control.href) != site_of(here):
        return "it leaves the site"
    form = find_form(page, node) if _submits(node) else None
    target = node.attrs.get("formaction") or (form and form.attrs.get("action")) or here
    target = control.href or page.resolve(node, target)
    if "download" in node.attrs or _names_action(target, here):
        return "its address names an action"
    action = find_link_action("", "", [*node.attrs.items(), *(form.attrs.items() if form else ())])
    if action is Action.METHOD and not control.href:
        is_plain = worded and not any(map(find_other_words, worded))
        if is_plain and (is_following_address(here, target) or _is_in_pager(control, near)):
            return ""
    return f"it {action}" if action else ""


def may_enter(page: Snapshot, field: Node) -> bool:
    """Whether Enter in a field for a page number is safe: it presses the form's first button."""
    if (form := find_form(page, field)) is None:
        return True
    parts = [one for one in page.subtree(form) if one.attrs.get("type", "").lower() != "hidden"]
    buttons = [one for one in parts if _submits(one)]
    attrs = [*form.attrs.items(), *(buttons[0].attrs.items() if buttons else ())]
    said = lexicon.GO.sub("", " ".join(describe(page, buttons[0]).labels)) if buttons else ""
    here = page.frames[field.frame].url
    targets = [
        page.resolve(form, value) for name, value in attrs if name in ("action", "formaction")
    ]
    if lexicon.ACTIONS.search(said) or any(_names_action(target, here) for target in targets):
        return False
    fields = [one for one in parts if one.tag in ("input", "textarea") and one not in buttons]
    is_plainly_pager = fields == [field] and not find_other_words(said)
    return is_plainly_pager or not find_link_action("", "", attrs)


def find_form(page: Snapshot, node: Node) -> Node | None:
    if name := node.attrs.get("form"):
        return next((one for one in page.nodes if one.attrs.get("id") == name), None)
    return next((up for up in page.ancestors(node) if up.tag == "form"), None)


def sends_position(page: Snapshot, node: Node) -> bool:
    """Whether it submits a form with only hidden fields, of which one is a place in a list."""
    form = find_form(page, node) if _submits(node) else None
    inner = page.subtree(form) if form else []
    fields = [one for one in inner if "name" in one.attrs and not _submits(one)]
    names = {word for one in fields for word in split_words(one.attrs["name"])}
    return all(one.attrs.get("type") == "hidden" for one in fields) and bool(names & _POSITIONS)


def _is_in_pager(control: Control, near: Surroundings) -> bool:
    """A wizard's button says "Next" too, so one that posts needs a second sign."""
    page, node = near.page, control.node
    if any(PAGE.search(one) or (LOAD.search(one) and MORE.search(one)) for one in control.labels):
        return True
    bar = near.bar_of(node)
    said = "" if near.holds_list(bar) else fold(text_in(page, bar))
    is_among_numbers = re.search(r"\d \d+ \d", said) and (NEXT.search(said) or BACK.search(said))
    return bool(
        control.is_named("page")
        or sends_position(page, node)
        or (is_among_numbers and not lexicon.ACTIONS.search(said))
        or near.is_in_named_pager(node)
    )


def _submits(node: Node) -> bool:
    kind = node.attrs.get("type", "submit" if node.tag == "button" else "").lower()
    return node.tag in ("button", "input") and kind in ("submit", "image")


def _names_something_else(label: str, near: Surroundings) -> bool:
    """An action, one other thing ("Next step"), or another list ("More comments")."""
    lists = lexicon.SIDE_LISTS.findall(label)
    return bool(
        lexicon.ACTIONS.search(label)
        or (lexicon.ONE_THING.search(label) and not (MORE.search(label) or PAGE.search(label)))
        or not all(word[: max(len(word) - 2, 4)] in near.subject for word in lists)
    )


def _is_about_paging(label: str) -> bool:
    """Other words may only name the records, as in "Load more teapots"."""
    others = find_other_words(label)
    if not others:
        return True
    starts_well = not label.startswith(others[0]) or LOAD.fullmatch(label.split()[-1])
    if MORE.search(label):
        return bool(starts_well) and len(others) <= (3 if LOAD.search(label) else 2)
    if PAGE.search(label):
        return len(others) <= 2
    return bool(starts_well and (NEXT.search(label) or BACK.search(label))) and len(others) == 1


def _is_vouched_for(control: Control, label: str) -> bool:
    """A link may have words of any language, if its address is that of the following page."""
    if control.href and control.has_rel("next"):
        return True
    counts_pages = control.side > 0 or re.search(rf"{PAGE_PARAMETER}\d", control.href, re.I)
    is_known = EVERYDAY.search(" ".join(find_other_words(label)))
    return control.leads_on and bool(counts_pages) and not is_known


def _names_action(there: str, here: str) -> bool:
    """Whatever the list's own address has too is no action, nor is a token that is its cursor.

    >>> [_names_action(f"/a?do=audit&{rest}", "/a?do=audit") for rest in ("p=2", "delete=7")]
    [False, True]
    """
    (path, _, query), (own_path, _, own) = there.partition("?"), here.partition("?")
    new = {pair for pair in query.split("&") if not pair.startswith("token=")} - {*own.split("&")}
    return find_action(f"{'' if path == own_path else path}?{'&'.join(new)}") is not None
