"""The whole of a value that is shown cut short: in its tooltip, or behind "Read more"."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from core.page.snapshot import Node
from core.semantics.disclosures import is_popup, written_in
from core.semantics.index import per_page
from core.semantics.lexicon import fold
from core.semantics.urls import link_address
from core.structures.pager.lexicon import MORE
from core.table.values import kind_of
from core.text.page_text import PageText

_CUT = re.compile(r"(.*)(?:\.\.\.|…)(.*)")
_ROUNDED = re.compile(r"\d[\d.,]* ?[kKMB]\+?")
_ELLIPSIS = re.compile(r"\s*[(\[]?(?:\.\.\.|…)[)\]]?\s*$")
_MOST_NODES = 200  # of what holds a text and its rest
_LONGEST_SWITCH = 25  # letters of "Read more" and "Show less"
_SHORTEST_START = 12  # letters, from which another text opens with them by no chance


class Uncut(NamedTuple):
    text: str
    hidden: int  # the element with what is not on show


class _Hidden(NamedTuple):
    node: Node
    text: str
    words: list[Node]  # the texts on show beside it, but for switches
    offers_more: bool  # one of those switches does


def read_uncut(page_text: PageText, node: Node) -> str | None:
    if whole := find_uncut_texts(page_text).get(node.id):
        return whole.text
    return _read_tooltip(page_text, node) if "title" in node.attrs else None


def _read_tooltip(page_text: PageText, node: Node) -> str | None:
    """The tooltip that gives in full a text with an ellipsis, or a number such as "1.2M"."""
    text, tip = page_text.text(node), " ".join(node.attrs.get("title", "").split())
    cut = _CUT.fullmatch(text)
    is_cut = cut and tip.startswith(cut[1].rstrip(".… ")) and tip.endswith(cut[2].strip())
    is_rounded = _ROUNDED.fullmatch(text) and kind_of(tip) == "number"
    return tip if (is_cut or is_rounded) and tip not in ("", text) else None


@per_page
def find_uncut_texts(page_text: PageText) -> dict[int, Uncut]:
    """By the element that shows their start."""
    page, present, found = page_text.page, page_text.present, dict[int, Uncut]()
    for node in page.nodes:
        if not present[node.id] and node.children and present[node.parent] and node.box is None:
            parent = page.nodes[node.parent]
            if parent.end - parent.id <= _MOST_NODES and not is_popup(node):
                found |= _complete(page_text, parent, node)
    return found


def _complete(page_text: PageText, parent: Node, hidden: Node) -> dict[int, Uncut]:
    page, content = page_text.page, page_text.content
    rest = _join(page_text, written_in(page, hidden))
    if len(rest.split()) < 3:
        return {}
    shown = [text for text in written_in(page, parent) if content[text.id].strip()]
    words = [text for text in shown if not _is_switch(page_text, text)]
    found = _Hidden(hidden, rest, words, _offers_more(page_text, shown))
    return _as_copy(page_text, parent, found) or _as_rest(page_text, parent, found)


def _as_copy(page_text: PageText, parent: Node, hidden: _Hidden) -> dict[int, Uncut]:
    """If it says in full what the element before it starts to."""
    node, whole, words, offers_more = hidden
    before = (one for one in reversed(page_text.page.elements_in(parent)) if one.id < node.id)
    if not (short := next((one for one in before if any(one.contains(t.id) for t in words)), None)):
        return {}
    own = _join(page_text, (text for text in words if short.contains(text.id)))
    start = _ELLIPSIS.sub("", own).strip()
    is_cut = start != own.strip() or offers_more
    is_longer = _SHORTEST_START <= len(start) < len(whole) and whole.strip().startswith(start)
    return {short.id: Uncut(whole.strip(), node.id)} if is_cut and is_longer else {}


def _as_rest(page_text: PageText, parent: Node, hidden: _Hidden) -> dict[int, Uncut]:
    """If it ends the text of its parent."""
    node, rest, words, offers_more = hidden
    start = _ELLIPSIS.sub("", own := _join(page_text, (t for t in words if t.id < node.id)))
    after = "".join(text.text for text in words if text.id > node.id)
    is_cut = own != start or bool(after.strip()) or offers_more
    is_inside = node.tag == "span" and any(text.parent == parent.id for text in words)
    if is_cut and is_inside and start.strip() and not _ELLIPSIS.sub("", after).strip():
        return {parent.id: Uncut(_join_at_cut(start, own, rest), node.id)}
    return {}


def _join_at_cut(start: str, shown: str, rest: str) -> str:
    """A cut may fall inside a word, so only the page's own spaces part the two."""
    return (start + " " * shown[len(start) :].startswith(" ") + rest).replace("  ", " ").strip()


def _join(page_text: PageText, texts: Iterable[Node]) -> str:
    """As they are written, without their switches. A paragraph or a break starts a line."""
    nodes, joined, last = page_text.page.nodes, "", None
    for text in (one for one in texts if not _is_switch(page_text, one)):
        between = nodes[(last or text).id : text.id]
        is_parted = any(node.tag in ("br", "p", "div", "li") for node in between)
        is_spaced = any(node.text.isspace() for node in between)
        joined += ("\n" if is_parted else " " * is_spaced) + re.sub(r"\s+", " ", text.text)
        last = text
    return re.sub(" *\n *", "\n", re.sub(" +", " ", joined))


def _is_switch(page_text: PageText, text: Node) -> bool:
    """Whether it is the caption of a control that stays on the page."""
    page, holder = page_text.page, page_text.page.nodes[text.parent]
    is_control = holder.tag in ("a", "button", "label") or holder.clickable
    stays = holder.attrs.get("href") == "#" or not link_address(page, holder)
    return is_control and stays and len(text.text.strip()) <= _LONGEST_SWITCH


def _offers_more(page_text: PageText, shown: list[Node]) -> bool:
    return any(_is_switch(page_text, text) and MORE.search(fold(text.text)) for text in shown)
