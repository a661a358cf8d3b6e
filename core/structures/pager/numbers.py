"""Pagers made of page numbers (1 2 3 … 7) or ranges (1–10, 11–20; A–H, I–P)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.structures.pager.controls import (
    Control,
    describe,
    is_scripted,
    is_shown,
    nodes_outside,
    text_in,
    tokens_of,
)
from core.structures.pager.lexicon import FILLERS, PAGE
from core.structures.pager.position import Surroundings
from core.structures.pager.weights import weigh

_NUMBERS = re.compile(r"\W*(\d{1,7})(?:\s*(?:[-–—~〜…]|\.\.+|to|bis)\s*(\d{1,7}))?\W*")
_LETTERS = re.compile(r"([^\W\d]) ?[-–—] ?([^\W\d])")
_AFTER_NUMBERS = 10**8  # where ranges of letters are counted
_CURRENT = {"active", "current", "selected", "cur", "curr", "on", "now", "here", "sel"}
_LEVELS = 4  # how far above a number its bar may be


class Entry(Struct, frozen=True):
    first: int
    last: int  # the same, unless it is a range
    control: Control
    pressable: bool


class Bar(Struct, frozen=True):
    node: Node
    entries: list[Entry]  # in rising order
    current: Entry | None
    is_plain: bool = False  # nothing shows that the numbers can be pressed

    @property
    def anchor(self) -> Node:
        """The part whose place counts."""
        return self.node if self.node.tag == "select" else self.entries[-1].control.node

    @property
    def following(self) -> Entry | None:
        after = self.current.last + 1 if self.current else None
        return next((one for one in self.entries if one.first == after and one.pressable), None)

    @property
    def has_later_pages(self) -> bool:
        if self.current is None or self.is_plain:
            return False
        return self.entries[-1].first > self.current.last

    def serves(self, near: Surroundings) -> bool:
        """The numbers of a carousel are not links; those of a filter or a rating have a caption."""
        node, are_links = self.anchor, any(entry.control.href for entry in self.entries)
        is_pager = near.is_in_named_pager(node) or (are_links and near.is_after(node))
        is_near = weigh(near.find_signals(node)) > (-4.5 if are_links else -2)
        return is_near and (is_pager or not near.has_caption(node))


def find_bars(
    page: Snapshot, records: Sequence[Node], controls: Sequence[Control], reached: int
) -> Iterator[Bar]:
    """`reached` is the number that was pressed last, for pagers that do not mark their place."""
    groups: defaultdict[int, list[Entry]] = defaultdict(list)
    for entry in _entries(page, records, controls):
        for level, parent in enumerate(page.ancestors(entry.control.node)):
            if level == _LEVELS or parent.contains(records[0].id):
                if level == 0:  # loose numbers, side by side with the list itself
                    groups[parent.id].append(entry)
                break
            groups[parent.id].append(entry)
    taken: set[int] = set()
    for holder in sorted(groups, key=lambda one: (-len(groups[one]), -one)):
        entries = sorted(groups[holder], key=lambda entry: entry.first)
        is_plain = not any(entry.pressable for entry in entries)
        if is_plain and _count_up(entries) and is_scripted(page):
            # A script may be listening for them further up.
            entries = [replace(one, pressable=one.control.node.is_element) for one in entries]
        elif is_plain:
            continue
        if taken.isdisjoint(one.control.node.id for one in entries) and _count_up(entries):
            taken.update(entry.control.node.id for entry in entries)
            yield Bar(page.nodes[holder], entries, _current(page, entries, reached), is_plain)
    yield from _find_drop_downs(page, records)


def _find_drop_downs(page: Snapshot, records: Sequence[Node]) -> Iterator[Bar]:
    """Drop-down lists of page numbers. Lists of other numbers lack a word or name that says so."""
    for node in page.nodes:
        if node.tag != "select" or not is_shown(node) or any(r.contains(node.id) for r in records):
            continue
        options = [describe(page, one) for one in page.subtree(node) if one.tag == "option"]
        entries = [Entry(*found, one, True) for one in options if (found := numbers_in(one.text))]
        around = page.nodes[node.parent]
        said = fold(text_in(page, around)) if not around.contains(records[0].id) else ""
        is_named = PAGE.search(f"{said} {' '.join(tokens_of(node))}")
        steps = {after.first - before.last for before, after in pairwise(entries)}
        if steps == {1} and entries[0].first == 1 and (is_named or entries[0].last > 1):
            current = next((one for one in entries if one.control.node.checked), entries[0])
            yield Bar(node, entries, current)


def numbers_in(text: str) -> tuple[int, int] | None:
    """
    >>> numbers_in("Page 3"), numbers_in("[11–20]"), numbers_in("3 stars")
    ((3, 3), (11, 20), None)
    """
    if letters := _LETTERS.fullmatch(text.strip()):
        first, last = (_AFTER_NUMBERS + ord(letter.lower()[0]) for letter in letters.groups())
        return first, last
    if len(text) > 40 or not re.search(r"\d", text):
        return None
    text = re.sub(r"(?<=\d),(?=\d{3})|\(current\)|第", "", fold(text))
    found = _NUMBERS.fullmatch(text) or _NUMBERS.fullmatch(FILLERS.sub("", PAGE.sub("", text)))
    if not found:
        return None
    ends = sorted(int(number) for number in found.groups() if number)
    return ends[0], ends[-1]


def are_page_numbers(spans: Sequence[tuple[int, int]]) -> bool:
    """Whether rising ranges count pages, unlike page sizes, prices and years."""
    steps = [after[0] - before[1] for before, after in pairwise(spans)]
    return 1 in steps and 0 not in steps and spans[0][0] not in range(1900, 2100)


def _entries(
    page: Snapshot, records: Sequence[Node], controls: Sequence[Control]
) -> Iterator[Entry]:
    for control in controls:
        if numbers := numbers_in(control.text):
            yield Entry(*numbers, control, not control.disabled)
    for node in nodes_outside(page, [*records, *(one.node for one in controls)], ("select",)):
        if node.tag == TEXT and is_shown(node) and (numbers := numbers_in(node.text)):
            parent = page.nodes[node.parent]
            alone = parent.end - parent.id <= 4 and not parent.contains(records[0].id)
            yield Entry(*numbers, describe(page, parent if alone else node), False)


def _count_up(entries: list[Entry]) -> bool:
    """Whether these are pages: on a line or two, unlike a calendar."""
    boxes = [entry.control.box for entry in entries]
    lines = {round(box.top / max(boxes[0].height, 12) / 1.5) for box in boxes}
    is_column_of_links = len({round(box.left) for box in boxes}) <= 2 and any(
        one.control.href for one in entries
    )
    is_compact = len(lines) <= max(2, len(entries) // 10) or is_column_of_links
    return is_compact and are_page_numbers([(one.first, one.last) for one in entries])


def _current(page: Snapshot, entries: list[Entry], reached: int) -> Entry | None:
    looks = Counter(_look(page, entry) for entry in entries)
    clues = (
        lambda entry: _is_declared_current(page, entry.control),
        lambda entry: not entry.pressable,
        lambda entry: not _CURRENT.isdisjoint(_class_words(page, entry.control.node)),
        lambda entry: entry.control.href == page.frames[entry.control.node.frame].url,
        lambda entry: entry.first == reached > 1,
        lambda entry: len(entries) > 2 and looks[_look(page, entry)] == 1,
        lambda entry: entry.first <= 1,
    )
    for clue in clues:
        if len(fitting := list(filter(clue, entries))) == 1:
            return fitting[0]
    return None


def _is_declared_current(page: Snapshot, control: Control) -> bool:
    nodes = (page.nodes[control.node.parent], *page.subtree(control.node))
    marks = ("aria-current", "aria-selected", "aria-pressed")
    return any(
        node.attrs.get(mark, "false") not in ("false", "") for node in nodes for mark in marks
    )


def _class_words(page: Snapshot, node: Node) -> set[str]:
    return tokens_of(node) | tokens_of(page.nodes[node.parent])


def _look(page: Snapshot, entry: Entry) -> tuple[str, ...]:
    style, outer = entry.control.node.style, page.nodes[entry.control.node.parent].style
    return style.color, style.background_color, style.font_weight, outer.background_color
