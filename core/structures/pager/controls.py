"""The things on a page that can be pressed, and all that they say about themselves."""

import re
from collections.abc import Container, Iterator, Sequence

from msgspec import Struct

from core.page.geometry import Box
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.structures.pager.lexicon import LOAD, MORE, NEXT
from core.table.values import plain

_MOST_NODES = 24  # a control is a small thing
_FIELDS = ("select", "option", "textarea", "label", "summary")
_BUTTON_TYPES = ("button", "submit", "image")
_SPOKEN = ("aria-label", "title", "alt", "data-tooltip", "data-original-title")
_NAMING = ("class", "id", "name", "rel", "part", "icon", "onclick")
_TOKEN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_OFF = {"disabled", "inactive", "unavailable"}


class Control(Struct, frozen=True):
    node: Node
    text: str  # all that is written in it, also for screen readers only
    spoken: tuple[str, ...]  # its labels and tooltips
    tokens: frozenset[str]  # the words in its class names, ids and icon names
    href: str  # absolute; empty unless it leads to another address
    disabled: bool

    @property
    def box(self) -> Box:
        assert self.node.box
        return self.node.box

    @property
    def submits(self) -> bool:
        """Whether it would send a form that it belongs to."""
        kind = self.node.attrs.get("type", "submit").lower()
        return self.node.tag in ("button", "input") and kind != "button"

    def has_rel(self, word: str) -> bool:
        return word in self.node.attrs.get("rel", "").lower().split()

    @property
    def label(self) -> str:
        """What a person would call it."""
        texts = (self.text, *self.spoken)
        return next((text for text in texts if re.search(r"\w", text)), self.text)


def controls_outside(page: Snapshot, records: Sequence[Node]) -> Iterator[Control]:
    """Links, buttons and whatever acts as one, other than those within the records."""
    scripted, after = is_scripted(page), 0
    for node in nodes_outside(page, records, _FIELDS):
        if node.id >= after and (
            _is_control(page, node) or (scripted and _is_only_worded(page, node))
        ):
            after = node.end
            yield describe(page, node)


def nodes_outside(page: Snapshot, parts: Sequence[Node], tags: Container[str]) -> Iterator[Node]:
    """All but these parts of the page and the elements with these tags."""
    skipped, index = {part.id for part in parts}, 0
    while index < len(page.nodes):
        node = page.nodes[index]
        if index in skipped or node.tag in tags:
            index = node.end
        else:
            index += 1
            yield node


def describe(page: Snapshot, node: Node) -> Control:
    parts = [part for part in page.subtree(node) if part.is_element] + _wrappers(page, node)
    tokens = frozenset().union(*map(tokens_of, parts))
    disabled = (
        any("disabled" in p.attrs or p.attrs.get("aria-disabled") == "true" for p in parts)
        or any(_OFF & _state_words(part) for part in parts)
        or node.style.cursor == "not-allowed"
    )
    said = [part.attrs.get(name, "") for part in parts for name in _SPOKEN]
    said += [_text_by_id(page, name) for name in node.attrs.get("aria-labelledby", "").split()]
    spoken = tuple(plain(text) for text in said if text)
    return Control(node, text_in(page, node), spoken, tokens, _address(page, node), disabled)


def text_in(page: Snapshot, node: Node) -> str:
    texts = (
        part.text or part.attrs.get("value", "")
        for part in page.subtree(node)
        if part.tag in (TEXT, "input", "::before", "::after")
        and page.nodes[part.parent].tag not in ("style", "script")
    )
    return plain(" ".join(texts))


def tokens_of(node: Node) -> set[str]:
    """The words that the page's author used for an element: "btnNext" gives btn and next."""
    names = [
        f"{name} {value[:80]}" if name.startswith("data-") else value[:200]
        for name, value in node.attrs.items()
        if name in _NAMING or name.startswith("data-")
    ]
    if node.tag in ("use", "img"):
        address = node.attrs.get("href") or node.attrs.get("xlink:href") or node.attrs.get("src")
        names.append((address or "")[-40:].rpartition("/")[2])
    return {token.lower() for token in _TOKEN.findall(" ".join([node.tag, *names]))}


def is_scripted(page: Snapshot) -> bool:
    return any(node.tag == "script" for node in page.nodes)


def is_shown(node: Node) -> bool:
    return bool(node.box and node.box.area and node.style.visibility == "visible")


def _is_control(page: Snapshot, node: Node) -> bool:
    if not node.is_element or node.end - node.id > _MOST_NODES or not is_shown(node):
        return False
    if node.tag == "input":
        return node.attrs.get("type", "").lower() in _BUTTON_TYPES
    if _is_declared(node):
        return True
    # A bar that listens for the clicks on its parts is not itself a control.
    inner = [part for part in page.subtree(node)[1:] if part.is_element]
    if any(part.clickable or _is_declared(part) for part in inner):
        return False
    if sum(bool(re.search(r"\d", part.text)) for part in page.subtree(node)) > 2:
        return False
    if node.style.cursor == "pointer":
        return True
    if any(part.style.cursor == "pointer" for part in inner):
        return False
    return node.clickable or (len(inner) < 3 and not tokens_of(node).isdisjoint(("next", "more")))


def _is_only_worded(page: Snapshot, node: Node) -> bool:
    """A script may listen for clicks on the whole page, and then only its words give it away."""
    if node.end - node.id != 2 or node.tag not in ("div", "span", "li") or not is_shown(node):
        return False
    text = page.nodes[node.id + 1].text.strip()
    if not 1 < len(text) < 30:
        return False
    text = fold(text)
    return bool(NEXT.match(text) or (MORE.search(text) and LOAD.search(text)))


def _text_by_id(page: Snapshot, name: str) -> str:
    return next((text_in(page, node) for node in page.nodes if node.attrs.get("id") == name), "")


def _is_declared(node: Node) -> bool:
    return node.tag in ("a", "button") or node.attrs.get("role") in ("button", "link")


def _wrappers(page: Snapshot, node: Node) -> list[Node]:
    """The elements that hold nothing but this one, such as the <li> around a link."""
    wrappers: list[Node] = []
    for parent in page.ancestors(node):
        if len(wrappers) == 2 or len(parent.children) > 5 or len(page.elements_in(parent)) > 1:
            break
        wrappers.append(parent)
    return wrappers


def _state_words(node: Node) -> set[str]:
    """Class words that hold now, unlike the "disabled:opacity-50" of utility style sheets."""
    classes = (name for name in node.attrs.get("class", "").split() if ":" not in name)
    return {token.lower() for name in classes for token in _TOKEN.findall(name)}


def _address(page: Snapshot, node: Node) -> str:
    href = node.attrs.get("href", "").strip()
    address = page.resolve(node, href) if href and not href.startswith("#") else ""
    return address if address.startswith(("http:", "https:", "file:")) else ""
