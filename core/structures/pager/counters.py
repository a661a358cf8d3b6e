"""The lines beside a list that say which part of it this is: "Page 2 of 7", "31–40 of 60"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.structures.pager.controls import Control, is_shown, nodes_outside
from core.structures.pager.lexicon import NOT_RECORDS, OF, PAGE, RESULTS, ROUGHLY, TO
from core.structures.pager.position import Surroundings

COUNT = r"(?<![\da-z.,:$€£#])\d{1,9}(?![.,:]?\d)"
_GROUPED = re.compile(r"(?<![\d.,])\d{1,3}(?:[,. '’]\d{3})+(?![.,]?\d)")
_SPAN = rf"(?P<first>{COUNT})\s*(?P<to>[-–—~〜]|[^\W\d]{{1,7}})\s*(?P<last>{COUNT})"
_RANGES = (
    re.compile(rf"{_SPAN}(?P<joint>\D{{1,25}})(?P<total>{COUNT})"),
    re.compile(rf"(?P<total>{COUNT})(?P<joint>\D{{1,25}}){_SPAN}"),
)
_PART = rf"({COUNT})\s*(?:/|{OF.pattern}|[^\W\d]{{1,4}})\s*({COUNT})"
_BARE = re.compile(rf"({COUNT})\s*(?:/|{OF.pattern})\s*({COUNT})")
_PAGE_OF = re.compile(rf"(?:{PAGE.pattern})[\s:.]*{_PART}")
_OF_PAGES = re.compile(rf"{_PART}\s*(?:{PAGE.pattern})|(\d+)\s*[页頁]\W*共\s*(\d+)\s*[页頁]")
_PAGE_ALONE = re.compile(rf"\W*(?:{PAGE.pattern})[\s:.]*({COUNT})\W*")
_LONGEST = 120  # characters
_MOST_NODES = 24  # of a line that is put together from several boxes


class Line(NamedTuple):
    node: Node
    digits: Node  # the first text in it that has a number
    text: str  # folded, without the separators of thousands; a line break parts its nodes


class Range(NamedTuple):
    first: int
    last: int
    total: int
    is_exact: bool  # unlike "of about 1,000"


class Progress(NamedTuple):
    """All that the counters say; 0 for what they do not."""

    number: int = 0
    last_number: int = 0
    has_earlier: bool | None = None
    has_later: bool | None = None


def find_lines(page: Snapshot, records: Sequence[Node]) -> list[Line]:
    """The short texts outside the records that have a number. A link or a button is its own."""
    texts: defaultdict[int, list[Node]] = defaultdict(list)
    for node in nodes_outside(page, records, ("select", "textarea")):
        is_text = node.tag == TEXT or (node.tag == "input" and node.text.isdecimal())
        if is_text and node.text.strip() and is_shown(node):
            block = next(up for up in page.ancestors(node) if _starts_line(up))
            texts[block.id].append(node)
    for number in list(texts):  # "Page", "2", "of" and "7" may each have a box
        block = page.nodes[number]
        parent, parts = page.nodes[block.parent], texts[number]
        is_fragment = len(parts) == 1 and len(parts[0].text.split()) <= 2
        if is_fragment and block.tag not in ("a", "button") and _is_one_line(parent):
            texts[parent.id] += texts.pop(number)
    lines = []
    for number, parts in texts.items():
        parts.sort(key=lambda part: part.id)
        counts = [part for part in parts if re.search(r"\d", part.text)]
        if counts and len(text := "\n".join(map(_read_part, parts))) <= _LONGEST:
            lines.append(Line(page.nodes[number], counts[0], text))
    return lines


def read_text(text: str) -> str:
    """
    >>> read_text(" Über 1.034  Treffer")
    'uber 1034 treffer'
    """
    text = " ".join(fold(text[: 10 * _LONGEST]).split())
    return _GROUPED.sub(lambda count: re.sub(r"\D", "", count[0]), text)


def read_range(text: str, shown: int) -> Range | None:
    """
    >>> read_range("31–40 of 60", 10), read_range("1–7 march 2025", 7)
    (Range(first=31, last=40, total=60, is_exact=True), None)
    """
    for found in filter(None, (pattern.search(text) for pattern in _RANGES)):
        first, last, total = (int(found[name]) for name in ("first", "last", "total"))
        joint, noun = found["joint"], text[found.end() :].strip()
        has_word = re.search(r"[^\W\d]", joint) and not is_year(total)
        counts_these = last - first + 1 == shown or RESULTS.search(joint)
        is_joined = OF.search(joint) or "/" in joint or (has_word and counts_these)
        is_span = (
            TO.fullmatch(found["to"]) or not found["to"].isalpha() or last - first + 1 == shown
        )
        if is_joined and is_span and first <= last <= total and not NOT_RECORDS.match(noun):
            is_rough = ROUGHLY.search(joint) or text[found.end("total") :].startswith("+")
            return Range(first, last, total, not is_rough)
    return None


def read_page_counter(text: str, shown: int) -> tuple[int, int] | None:
    """
    >>> read_page_counter("seite 2 von 7", 10), read_page_counter("1-10 of 30 pages", 10)
    ((2, 7), None)
    """
    found = _PAGE_OF.search(text)
    if not found and not read_range(text, shown):
        found = _OF_PAGES.search(text)
        found = None if found and found[1] == str(shown) else found  # its records are pages
    numbers = [int(number) for number in found.groups() if number] if found else [0, 0]
    return (numbers[0], numbers[1]) if 0 < numbers[0] <= numbers[1] else None


def read_progress(
    lines: Sequence[Line], near: Surroundings, controls: Sequence[Control], shown: int
) -> Progress:
    lines = [line for line in lines if near.is_beside(line.node) and line.node.tag != "a"]
    for number, last in _find_page_counters(lines, near, controls, shown):
        return Progress(number, last, number > 1, number < last)
    for span in filter(None, (read_range(line.text, shown) for line in lines)):
        has_later, size = span.last < span.total, span.last - span.first + 1
        before, rest = divmod(span.first - 1, size)
        is_regular = span.first == 1 or (has_later and not rest)  # a last page may be short
        number = before + 1 if is_regular else 0
        return Progress(number, 0, span.first > 1, has_later if span.is_exact else None)
    for found in filter(None, (_PAGE_ALONE.fullmatch(line.text) for line in lines)):
        return Progress(int(found[1]), 0, int(found[1]) > 1)
    return Progress()


def is_year(count: int) -> bool:
    return 1900 <= count < 2100


def _find_page_counters(
    lines: Sequence[Line], near: Surroundings, controls: Sequence[Control], shown: int
) -> Iterator[tuple[int, int]]:
    yield from filter(None, (read_page_counter(line.text, shown) for line in lines))
    for line in lines:  # a bare "2 / 7" counts pages only within a pager
        found = _BARE.fullmatch(line.text)
        if found and 0 < int(found[1]) <= int(found[2]) and not is_year(int(found[2])):
            bar = near.bar_of(line.digits)
            arrows = sum(bar.contains(one.node.id) for one in controls)
            is_named = near.is_in_named_pager(line.digits) and int(found[1]) != shown
            if is_named or (arrows > 1 and not near.holds_list(bar)):
                yield int(found[1]), int(found[2])


def _read_part(node: Node) -> str:
    """A field's label comes before its value."""
    return read_text(f"{node.attrs.get('aria-label') or node.attrs.get('title', '')} {node.text}")


def _starts_line(node: Node) -> bool:
    return node.tag in ("a", "button") or not node.style.display.startswith(("inline", "contents"))


def _is_one_line(node: Node) -> bool:
    is_row = node.style.display.endswith("flex") and node.style.flex_direction == "row"
    return is_row and node.end - node.id <= _MOST_NODES
