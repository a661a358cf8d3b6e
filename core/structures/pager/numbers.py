"""Pagers made of page numbers (1 2 3 … 7), ranges (1–10, 11–20; A–H, I–P) or letters."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.structures.pager.controls import (
    Control,
    describe,
    is_marked_current,
    is_named_current,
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
_LETTERS = re.compile(r"\W*([^\W\d])(?: ?[-–—] ?([^\W\d]))?\W*")
_AFTER_NUMBERS = 10**8  # where letters are counted
_LEVELS = 4  # how far above a number its bar may be


class Entry(Struct, frozen=True):
    first: int
    last: int  # the same, unless it is a range
    control: Control
    pressable: bool

    @property
    def is_letter(self) -> bool:
        return self.first >= _AFTER_NUMBERS


class Bar(Struct, frozen=True, dict=True):
    node: Node
    entries: list[Entry]  # in rising order; only the current one may not be pressable
    current: Entry | None
    is_marked: bool  # the page shows which is current; else that is a guess
    is_plain: bool = False  # nothing shows that the numbers can be pressed

    @property
    def anchor(self) -> Node:
        """The part whose place counts."""
        return self.node if self.node.tag == "select" else self.entries[-1].control.node

    @property
    def is_alphabet(self) -> bool:
        return self.entries[0].is_letter

    @property
    def following(self) -> Entry | None:
        after = self.ordinal(self.current) + 1 if self.current else None
        return next((one for one in self.entries if self.ordinal(one) == after), None)

    @property
    def has_later_pages(self) -> bool:
        return bool(self.current and not self.is_plain and self.current is not self.entries[-1])

    def ordinal(self, entry: Entry) -> int:
        """Which page it is: 3 for "3", for "21–30", and for the third letter that has a page."""
        return self._ordinals[entry.first]

    @cached_property
    def _ordinals(self) -> dict[int, int]:
        firsts, size = (
            [one.first for one in self.entries],
            self.entries[0].last - self.entries[0].first + 1,
        )
        if self.is_alphabet or size < 1 or any((first - 1) % size for first in firsts):
            return {first: rank for rank, first in enumerate(firsts, 1)}
        return {first: (first - 1) // size + 1 + (firsts[0] == 0) for first in firsts}

    def serves(self, near: Surroundings) -> bool:
        """The numbers of a carousel are not links; those of a filter or a rating have a caption."""
        node, are_links = self.anchor, any(entry.control.href for entry in self.entries)
        is_pager = near.is_in_named_pager(node) or (are_links and near.is_after(node))
        is_pager |= any(PAGE.search(one) for entry in self.entries for one in entry.control.labels)
        is_near = weigh(near.find_signals(node, are_links)) > (-4.5 if are_links else -2)
        return is_near and (is_pager or self.is_alphabet or not near.has_caption(node))


def find_bars(
    page: Snapshot, records: Sequence[Node], controls: Sequence[Control], reached: int
) -> Iterator[Bar]:
    """`reached` is the page that was asked for last, for pagers that do not mark their place."""
    taken: set[int] = set()
    for holder, group in _group_entries(page, records, controls):
        is_plain = not any(entry.pressable for entry in group)
        if is_plain and is_scripted(page):  # a script may be listening for them further up
            group = [replace(one, pressable=one.control.node.is_element) for one in group]
        row = _drop_sizes(list(_drop_counts(group)))
        entries = sorted(row, key=lambda entry: entry.first)
        if entries not in (row, row[::-1]) and not entries[0].is_letter:
            continue
        nodes = {one.control.node.id for one in entries}
        if any(one.pressable for one in entries) and taken.isdisjoint(nodes) and _count_up(entries):
            taken |= nodes
            current, is_marked = _find_current(page, records, entries, reached)
            pages = [one for one in entries if one.pressable or one is current]
            yield Bar(holder, pages, current, is_marked, is_plain)
    yield from _find_drop_downs(page, records)


def numbers_in(text: str) -> tuple[int, int] | None:
    """
    >>> numbers_in("Page 3"), numbers_in("[11–20]"), numbers_in("3 stars")
    ((3, 3), (11, 20), None)
    """
    if len(text) > 40 or not re.search(r"\d", text):
        return None
    text = re.sub(r"(?<=\d),(?=\d{3})|第", "", fold(text))
    found = _NUMBERS.fullmatch(text) or _NUMBERS.fullmatch(FILLERS.sub("", PAGE.sub("", text)))
    if not found:
        return None
    ends = sorted(int(number) for number in found.groups() if number)
    return ends[0], ends[-1]


def are_page_numbers(spans: Sequence[tuple[int, int]]) -> bool:
    """Whether rising ranges count pages, unlike page sizes, prices and years."""
    steps = [after[0] - before[1] for before, after in pairwise(spans)]
    return 1 in steps and 0 not in steps and spans[0][0] not in range(1900, 2100)


def _read_span(text: str) -> tuple[int, int] | None:
    if letters := _LETTERS.fullmatch(text.strip().upper()):
        return _AFTER_NUMBERS + ord(letters[1]), _AFTER_NUMBERS + ord(letters[2] or letters[1])
    return numbers_in(text)


def _group_entries(
    page: Snapshot, records: Sequence[Node], controls: Sequence[Control]
) -> list[tuple[Node, list[Entry]]]:
    """The numbers, or the letters, under each element near them; the largest group first."""
    start = records[0].id if records else -1
    entries = [
        Entry(*span, one, not one.disabled) for one in controls if (span := _read_span(one.text))
    ]
    for node in nodes_outside(page, [*records, *(one.node for one in controls)], ("select",)):
        if node.tag == TEXT and is_shown(node) and (span := _read_span(node.text)):
            parent = page.nodes[node.parent]
            is_alone = parent.end - parent.id <= 4 and not parent.contains(start)
            entries.append(Entry(*span, describe(page, parent if is_alone else node), False))
    groups: defaultdict[tuple[int, bool], list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.control.node.id):
        for level, parent in enumerate(page.ancestors(entry.control.node)):
            if level == 0 or not parent.contains(start):  # loose ones may stand beside the list
                groups[parent.id, entry.is_letter].append(entry)
            if level == _LEVELS - 1 or parent.contains(start):
                break
    order = sorted(groups, key=lambda key: (-len(groups[key]), -key[0]))
    return [(page.nodes[key[0]], groups[key]) for key in order]


def _drop_counts(group: list[Entry]) -> Iterator[Entry]:
    """A number that is mere text is a page only in its place in the row: "30 pages" is not."""
    linked = {one.first for one in group if one.pressable}
    for at, entry in enumerate(group):
        beside = [one for one in group[max(at - 1, 0) : at + 2] if one.pressable]
        is_in_place = any(1 in (one.first - entry.last, entry.first - one.last) for one in beside)
        is_in_place |= len(beside) == 2 and beside[0].first < entry.first < beside[1].first
        is_count = _is_worded(entry) and not any(map(_is_worded, beside))
        if (
            entry.pressable
            or entry.is_letter
            or (is_in_place and not is_count and entry.first not in linked)
        ):
            yield entry


def _drop_sizes(row: list[Entry]) -> list[Entry]:
    """One number on its own may be the last page. Several are page sizes: 10, 20, 50."""
    firsts, lasts = {one.first for one in row}, {one.last for one in row}
    apart = (one for one in row if one.last + 1 not in firsts and one.first - 1 not in lasts)
    lone = {one.first for one in apart if one.first > 1 and not one.is_letter}
    return [one for one in row if one.first not in lone] if len(lone) > 1 else row


def _is_worded(entry: Entry) -> bool:
    return bool(re.fullmatch(r"\d+ ?[^\W\d]+", entry.control.text))


def _count_up(entries: list[Entry]) -> bool:
    """Whether these are pages: on a line or two, unlike a calendar."""
    boxes = [entry.control.box for entry in entries]
    lines = {round(box.top / max(boxes[0].height, 12) / 1.5) for box in boxes}
    are_links = any(one.control.href for one in entries)
    is_column = are_links and len({round(box.left) for box in boxes}) <= 2
    is_compact = len(lines) <= max(2, len(entries) // 10) or is_column
    is_run = len(entries) > 2 or entries[0].last > entries[0].first or entries[0].first <= 1
    is_run |= are_links and not entries[0].is_letter
    return is_compact and is_run and are_page_numbers([(one.first, one.last) for one in entries])


def _find_current(
    page: Snapshot, records: Sequence[Node], entries: list[Entry], reached: int
) -> tuple[Entry | None, bool]:
    """The entry of this page, and whether the page marks it."""
    looks = Counter(_look(page, entry) for entry in entries)
    marks: list[Callable[[Entry], bool]] = [
        lambda entry: is_marked_current(page, entry.control.node),
        lambda entry: not entry.pressable,
        lambda entry: is_named_current(page, entry.control.node),
        lambda entry: entry.control.href == page.frames[entry.control.node.frame].url,
    ]
    guesses: list[Callable[[Entry], bool]] = [
        lambda entry: entry.first == reached > 1,
        lambda entry: len(entries) > 2 and looks[_look(page, entry)] == 1,
        lambda entry: entry.first <= 1,
    ]
    if records and all(one.is_letter and one.first == one.last for one in entries):
        # An alphabet may as well filter, or lead within, a list that has all the letters.
        texts = [fold(text_in(page, record)) for record in records]
        entries = [one for one in entries if _is_initial(fold(one.control.text), texts)]
        marks.append(lambda entry: all(t.startswith(fold(entry.control.text)) for t in texts))
        guesses = []
    for clue in marks + guesses:
        if len(fitting := list(filter(clue, entries))) == 1:
            return fitting[0], clue in marks
    return None, False


def _is_initial(letter: str, texts: list[str]) -> bool:
    """Whether it starts a word in many records; one record may be several nodes."""
    initial = re.compile(rf"\b{re.escape(letter.strip('[]() '))}")
    return 2 * sum(bool(initial.search(text)) for text in texts) >= len(texts)


def _look(page: Snapshot, entry: Entry) -> tuple[str, ...]:
    style, outer = entry.control.node.style, page.nodes[entry.control.node.parent].style
    return style.color, style.background_color, style.font_weight, outer.background_color


def _find_drop_downs(page: Snapshot, records: Sequence[Node]) -> Iterator[Bar]:
    """Drop-down lists of page numbers. Lists of other numbers lack a word or name that says so."""
    for node in nodes_outside(page, records, ()):
        if node.tag != "select" or not is_shown(node):
            continue
        options = [describe(page, one) for one in page.subtree(node) if one.tag == "option"]
        entries = [Entry(*span, one, True) for one in options if (span := _read_span(one.text))]
        around = page.nodes[node.parent]
        said = "" if records and around.contains(records[0].id) else fold(text_in(page, around))
        is_named = PAGE.search(f"{said} {' '.join(tokens_of(node))}")
        steps = {after.first - before.last for before, after in pairwise(entries)}
        if steps == {1} and entries[0].first == 1 and (is_named or entries[0].last > 1):
            current = next((one for one in entries if one.control.node.checked), entries[0])
            yield Bar(node, entries, current, is_marked=True)
