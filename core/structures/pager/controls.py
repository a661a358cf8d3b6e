"""The things on a page that can be pressed, and all that they say about themselves."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

from core.page.geometry import Box
from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.semantics.markup import split_words
from core.structures.pager.lexicon import (
    ACTIONS,
    BACKWARD_ARROWS,
    FORWARD_ARROWS,
    LOAD,
    MORE,
    NEXT,
    simplify,
)
from core.table.values import plain

PAGE_PARAMETER = r"(?:\bp|pg|page\w?|seite|pagina)[-_=/]?"  # before the number, in an address
_MOST_NODES = 24  # a control is a small thing
_FIELDS = ("select", "option", "textarea", "label", "summary")
_SPOKEN = ("aria-label", "title", "alt", "data-tooltip", "data-original-title")
_NAMING = ("class", "id", "name", "rel", "part", "icon", "onclick")
_OFF = {"disabled", "inactive", "unavailable"}
_CURRENT = {"active", "current", "selected", "cur", "curr", "on", "now", "here", "sel"}
_SHAPES = ("arrow", "chevron", "angle", "caret", "triangle", "navigate")
# Icon fonts draw a name such as "chevron_right", and some icons have their name for a label.
_ICON_NAME = re.compile(
    rf"\b(?:{'|'.join(_SHAPES)}|keyboard|expand|first|last)_\w+"
    rf"|^(?:(?:{'|'.join(_SHAPES)}|double)[- ])*(?:left|right)$"
)


class Control(Struct, frozen=True):
    node: Node
    text: str  # all that is written in it, also for screen readers only
    label: str  # what a person would call it
    labels: list[str]  # folded, and without the names of icons: its text, then its tooltips
    tokens: frozenset[str]  # the words in its class names, ids and icon names
    href: str  # absolute; empty unless it leads to another address
    leads_on: bool  # that address is the page's own, with the following page number
    disabled: bool

    @property
    def box(self) -> Box:
        assert self.node.box
        return self.node.box

    @property
    def signature(self) -> str:
        """What it has in common with its like on other pages, whatever the number or letter."""
        label = re.sub(r"^[^\W\d](?:\W+[^\W\d])?$", "A", self.label)
        return re.sub(r"\d+", "0", f"{self.node.tag} {self.node.attrs.get('id')} {label}")

    @property
    def is_icon(self) -> bool:
        is_narrow = self.box.width <= 4 * self.box.height or self.text != self.labels[0]
        return is_narrow and not re.search(r"\w|\.\.\.", self.labels[0])

    @property
    def is_double(self) -> bool:
        signs = self.labels[0].replace(" ", "")
        return len(signs) > 1 or signs in tuple("»«≫≪⟫⟪") or self.is_named("double")

    @property
    def side(self) -> int:
        """1 for an arrow to the right, -1 for one to the left, else 0."""
        signs, is_shape = set(self.labels[0][-1:]), self.is_named(*_SHAPES)
        is_right = signs & set(FORWARD_ARROWS) or (is_shape and self.is_named("right", "forward"))
        is_left = signs & set(BACKWARD_ARROWS) or (is_shape and self.is_named("left", "before"))
        return bool(is_right) - bool(is_left)

    def is_named(self, *words: str) -> bool:
        return not self.tokens.isdisjoint(words)

    def has_rel(self, word: str) -> bool:
        return word in self.node.attrs.get("rel", "").lower().split()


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
    said = [
        _without_hints(page, node, parts),
        *(plain(p.attrs[name]) for p in parts for name in _SPOKEN if name in p.attrs),
    ]
    for name in node.attrs.get("aria-labelledby", "").split():
        said += [text_in(page, one) for one in page.nodes if one.attrs.get("id") == name]
    said = said[:1] + [text for text in said[1:] if text]
    labels, icons = zip(*map(_read_label, said), strict=True)
    href = address_of(page, node)
    return Control(
        node,
        said[0],
        label=next((text for text in said if re.search(r"\w", text)), said[0]),
        labels=list(labels),
        tokens=frozenset().union(*icons, *map(tokens_of, parts)),
        href=href,
        leads_on=is_following_address(page.frames[node.frame].url, href),
        disabled=node.style.cursor == "not-allowed" or any(map(_is_off, parts)),
    )


def address_of(page: Snapshot, node: Node) -> str:
    """Empty unless it leads to another address."""
    href = node.attrs.get("href", "").strip()
    href = page.resolve(node, href) if href and not href.startswith("#") else ""
    return href if href.startswith(("http:", "https:", "file:")) else ""


@lru_cache(maxsize=4096)  # a site's menus are on each of its pages
def _read_label(text: str) -> tuple[str, frozenset[str]]:
    """The text folded, and apart from it the words of the icons that it names."""
    icons = " ".join(f"arrow {name}" for name in _ICON_NAME.findall(text))
    return simplify(fold(_ICON_NAME.sub("", text))), frozenset(split_words(icons))


def _without_hints(page: Snapshot, node: Node, parts: list[Node]) -> str:
    """Its text, but for a description such as "To load more, press Enter"."""
    text, names = text_in(page, node), node.attrs.get("aria-describedby", "").split()
    for hint in (text_in(page, part) for part in parts if part.attrs.get("id") in names):
        if MORE.search(words := fold(hint)) and LOAD.search(words) and not ACTIONS.search(words):
            text = text.replace(hint, "").strip()
    return text


def is_following_address(here: str, there: str) -> bool:
    """Whether an address is this one with a page number that is one higher.

    >>> [is_following_address("a/p3", to) for to in ("a/p4", "a/p9")]
    [True, False]
    """
    here, there = here.partition("#")[0], there.partition("#")[0]
    if re.sub(r"\d+", "0", here) != re.sub(r"\d+", "0", there):  # the first page has no number
        names = re.findall(rf"({PAGE_PARAMETER})2(?!\d)", there, re.I)
        return any(not re.search(f"{name}[2-9]", here) for name in names)
    pairs = zip(re.findall(r"\d+", here), re.findall(r"\d+", there), strict=True)
    return [int(new[-9:]) - int(old[-9:]) for old, new in pairs if new != old] == [1]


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
        names.append((address or "").rpartition("/")[2][:80])
    return set(split_words(" ".join([node.tag, *names])))


def is_scripted(page: Snapshot) -> bool:
    return any(node.tag == "script" for node in page.nodes)


def is_shown(node: Node) -> bool:
    return bool(node.box and node.box.area and node.style.visibility == "visible")


def is_marked_current(page: Snapshot, node: Node) -> bool:
    nodes = (page.nodes[node.parent], *page.subtree(node))
    marks = ("aria-current", "aria-selected", "aria-pressed")
    return any(one.attrs.get(mark, "") not in ("false", "") for one in nodes for mark in marks)


def is_named_current(page: Snapshot, node: Node) -> bool:
    return not _CURRENT.isdisjoint(tokens_of(node) | tokens_of(page.nodes[node.parent]))


def _is_control(page: Snapshot, node: Node) -> bool:
    if not node.is_element or node.end - node.id > _MOST_NODES or not is_shown(node):
        return False
    if node.tag == "input":
        return node.attrs.get("type", "").lower() in ("button", "submit", "image")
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
    text = fold(page.nodes[node.id + 1].text.strip()[:30])
    return len(text) < 30 and bool(NEXT.match(text) or (MORE.search(text) and LOAD.search(text)))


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


def _is_off(node: Node) -> bool:
    # A class such as "disabled:opacity-50" holds only under its condition.
    classes = " ".join(name for name in node.attrs.get("class", "").split() if ":" not in name)
    is_declared = "disabled" in node.attrs or node.attrs.get("aria-disabled") == "true"
    return is_declared or not _OFF.isdisjoint(split_words(classes))
