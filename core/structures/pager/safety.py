"""Whether a control may be pressed: nothing that it says may speak of anything but this list."""

import re
from urllib.parse import parse_qsl, urlsplit

from core.page.snapshot import Node, Snapshot
from core.semantics.lexicon import fold
from core.semantics.markup import split_words
from core.semantics.urls import site_of
from core.structures.pager import lexicon
from core.structures.pager.controls import Control, tokens_of
from core.structures.pager.lexicon import LOAD, MORE, NEXT, PAGE, find_other_words
from core.structures.pager.position import Surroundings

_METHODS = ("post", "put", "patch", "delete")
_COMMANDS = ("action", "act", "do", "op", "cmd", "task", "_method")  # names of query parameters


def find_objection(control: Control, near: Surroundings) -> str:
    """Why it must not be pressed, for the log; empty if nothing speaks against it."""
    page, node, labels = near.page, control.node, control.labels
    worded = [label for label in labels if re.search(r"\w", label)]
    if control.href and labels[0] in worded and not find_other_words(labels[0]):
        worded = labels[:1]  # a link's tooltip often names the page that it leads to
    is_vouched_for = bool(control.href) and (control.leads_on or control.has_rel("next"))
    for label in worded:
        if _names_something_else(label, near) or not (is_vouched_for or _is_about_paging(label)):
            return f"it says “{label}”"
    if not worded and control.is_named(*lexicon.ACTION_ICONS):
        return "its icon is that of an action"
    if node.attrs.get("aria-haspopup", "false") != "false":
        return "it opens a menu"
    if "download" in node.attrs or any("confirm" in name for name in node.attrs):
        return "it downloads something, or asks first"
    here = page.frames[node.frame].url
    if control.href and here.startswith("http") and site_of(control.href) != site_of(here):
        return "it leaves the site"
    submits = node.tag in ("button", "input") and node.attrs.get("type", "").lower() != "button"
    form = find_form(page, node) if submits else None
    target = node.attrs.get("formaction") or (form.attrs.get("action", "") if form else "")
    if _find_actions(control.href or page.resolve(node, target)) - _find_actions(here):
        return "its address names an action"
    if _declares_method(node) and node.tag == "a":
        return "it is a link that declares another method"
    if _declares_method(form or node) or _declares_method(node):
        return (
            ""
            if _is_surely_paging(control, worded, near)
            else "it would post, and is not plainly a pager"
        )
    return ""


def find_form(page: Snapshot, node: Node) -> Node | None:
    if name := node.attrs.get("form"):
        return next((one for one in page.nodes if one.attrs.get("id") == name), None)
    return next((up for up in page.ancestors(node) if up.tag == "form"), None)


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
    return bool(starts_well and NEXT.search(label)) and len(others) == 1


def _is_surely_paging(control: Control, labels: list[str], near: Surroundings) -> bool:
    """A wizard's button says "Next" too, so that takes a second sign."""
    if not labels or any(map(find_other_words, labels)):
        return False
    return (
        any(PAGE.search(one) or (LOAD.search(one) and MORE.search(one)) for one in labels)
        or "page" in tokens_of(control.node)
        or near.is_in_named_pager(control.node)
    )


def _declares_method(node: Node) -> bool:
    """As method="post" does, and the data-method and x-post="/address" that scripts read."""
    return any(
        value.strip().lower() in _METHODS
        if name.endswith("method")
        else name.rpartition("-")[2] in _METHODS and value.startswith(("/", "?", "http"))
        for name, value in node.attrs.items()
    )


def _find_actions(url: str) -> set[str]:
    """
    >>> sorted(_find_actions("https://a.test/cart/add?action=emptyTrash&q=delete&_wpnonce=1"))
    ['add', 'empty', 'nonce']
    """
    try:
        parts = urlsplit(url)
    except ValueError:
        return {url}
    query = parse_qsl(parts.query, keep_blank_values=True)
    names = [*parts.path.split("/"), *(name for name, _ in query)]
    commands = [value for name, value in query if name.lower() in _COMMANDS]
    verbs = {word for name in names for word in split_words(name)[:1]} & lexicon.ADDRESS_ACTIONS
    verbs |= {split_words(one)[0] for one in commands if _is_foreign(" ".join(split_words(one)))}
    return verbs | set(re.findall("nonce|csrf|xsrf", fold(" ".join(name for name, _ in query))))


def _is_foreign(command: str) -> bool:
    return not {*find_other_words(command)} <= {"list", "index", "search", "browse", "get"}
