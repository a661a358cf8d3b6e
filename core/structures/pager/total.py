"""How many records a page says that its list has."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from core.page.snapshot import TEXT, Node, Snapshot
from core.semantics.lexicon import fold
from core.structures.pager.controls import is_shown, nodes_outside, text_in
from core.structures.pager.lexicon import PAGE, RESULTS
from core.structures.pager.position import Surroundings

_COUNT = re.compile(r"(?<![\d.,:/$€£])(?:\d{1,3}(?:[,. ']\d{3})+|\d+)(?![.,:]?\d)")
_RANGE = re.compile(r"(?<!\d)(\d+) ?(?:[-–—~〜]|[^\W\d]{1,4}) ?(?=(\d+))")
_PART_OF = re.compile(r"\d ?(?:/|out of|[^\W\d]{1,5}) ?\d")
_PER_PAGE = re.compile(r"\b(?:per|pro|par|por|je|top|last|latest|more)\b")
_LONGEST = 100


class ReportedTotal(Struct, frozen=True):
    total: int
    sure: bool  # else it is a number near the list, which counts only if the rows confirm it


def find_totals(page: Snapshot, records: Sequence[Node], shown: int) -> list[ReportedTotal]:
    """Totals such as those of "1–10 of 34" and "39 results", surest first."""
    near = Surroundings(page, records)
    totals = [
        found
        for block in _lines_with_digits(page, records)
        if near.is_beside(block)
        for found in totals_in(fold(text_in(page, block)), shown)
        if found.total >= shown
    ]
    return sorted(dict.fromkeys(totals), key=lambda found: not found.sure)


def counts_later_pages(near: Surroundings, records: Sequence[Node]) -> bool:
    """Whether something like "Page 1 of 7" stands by the list."""
    for line in _lines_with_digits(near.page, records):
        text = fold(text_in(near.page, line))
        counts = re.findall(r"\d{1,9}", text)
        is_counter = len(counts) == 2 and _PART_OF.search(text) and not _PER_PAGE.search(text)
        if is_counter and PAGE.search(text) and near.is_beside(line):
            return int(counts[0]) < int(counts[1])
    return False


def _lines_with_digits(page: Snapshot, records: Sequence[Node]) -> list[Node]:
    lines: dict[int, Node] = {}
    for node in nodes_outside(page, records, ("a", "button", "select")):
        if node.tag == TEXT and is_shown(node) and re.search(r"\d", node.text):
            line = next(up for up in page.ancestors(node) if up.style.display != "inline")
            if line.end - line.id > 16:
                line = node
            lines[line.id] = line
    return list(lines.values())


def totals_in(text: str, shown: int) -> Iterator[ReportedTotal]:
    """
    >>> list(totals_in("1–10 of 1,034", 10))
    [ReportedTotal(total=1034, sure=True)]
    """
    if len(text) > _LONGEST:
        return
    text = _COUNT.sub(lambda count: re.sub(r"\D", "", count[0]), text)
    counts = [int(count) for count in _COUNT.findall(text)]
    spans = [abs(int(last) - int(first)) + 1 for first, last in _RANGE.findall(text)]
    if len(counts) == 3 and shown in spans:
        yield ReportedTotal(max(counts), True)
    elif len(counts) == 2 and shown == min(counts) < max(counts) and not PAGE.search(text):
        yield ReportedTotal(max(counts), bool(_PART_OF.search(text)))
    elif len(counts) == 1:
        after = text.partition(str(counts[0]))[2].lstrip()
        yield ReportedTotal(counts[0], bool(RESULTS.match(after)) and not _PER_PAGE.search(text))
    else:
        yield from (ReportedTotal(count, False) for count in counts)
