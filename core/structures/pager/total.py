"""How many records a page says that its list has."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from core.page.snapshot import Node, Snapshot
from core.semantics.grid import is_row, read_index
from core.structures.pager.controls import (
    controls_outside,
    is_marked_current,
    is_named_current,
    tokens_of,
)
from core.structures.pager.counters import (
    COUNT,
    Line,
    find_lines,
    is_year,
    read_page_counter,
    read_progress,
    read_range,
    read_text,
)
from core.structures.pager.lexicon import (
    FOUND,
    LOAD,
    MORE,
    NEXT,
    NOT_RECORDS,
    OF,
    PAGE,
    PART_ONLY,
    PREVIOUS,
    RESULTS,
    ROUGHLY,
    TOTAL,
    find_other_words,
)
from core.structures.pager.numbers import find_bars
from core.structures.pager.position import Surroundings
from core.structures.pager.weights import weigh

_PART = re.compile(rf"({COUNT})(\D{{1,60}})({COUNT})")
_BREAK = re.compile(r"[\d|·•]")  # what lies beyond is not about this number
_QUOTED = re.compile(r"""["“„«「].*["”“»」]""", re.DOTALL)
_BASKET = {"cart", "minicart", "basket", "bag", "wishlist"}
_FARTHEST = -5  # as the weight of a place: a count there needs the pages to bear it out


class ReportedTotal(Struct, frozen=True):
    """Job stores keep it."""

    total: int
    sure: bool  # else it is a number near the list, which counts only if the rows confirm it
    origin: Literal["page", "aria", "data"] = "page"  # "data" is the answer to a request


def find_totals(page: Snapshot, records: Sequence[Node], shown: int) -> list[ReportedTotal]:
    """Totals such as those of "1–10 of 34", "39 results" and aria-rowcount, surest first."""
    if not records:
        return []
    near, lines = Surroundings(page, records), find_lines(page, records)
    lines_near = [line for line in lines if _may_count_list(line, near)]
    declared = list(_read_aria(near, records, shown))
    if not (lines_near or declared):
        return []
    number, pages = _count_pages(near, records, lines, shown)
    # The totals that the pages bear out, if this one is full.
    fitting = range((pages - 1) * shown + 1, pages * shown + 1) if 0 < number < pages else range(0)
    forms = Counter(re.sub(r"\d+", "", text) for text in {line.text for line in lines})
    totals, ranged = [], set()
    for line in lines_near:
        is_beside, is_range = near.is_beside(line.node), read_range(line.text, shown)
        is_option = line.node.tag == "a" or forms[re.sub(r"\d+", "", line.text)] > 1
        for found in totals_in(line.text, shown, near.is_in_named_pager(line.digits)):
            is_plausible = is_range or (found.total >= fitting.start and not is_option)
            is_sure = bool(found.sure and is_beside and is_plausible) or found.total in fitting
            if is_beside or is_sure or found.sure:
                totals.append(replace(found, sure=is_sure))
            if is_sure and is_range:
                ranged.add(found.total)
    totals += (replace(one, sure=one.sure and pages <= 1) for one in declared)
    return _settle([one for one in totals if one.total >= shown + (pages > 1)], ranged)


def totals_in(text: str, shown: int, in_pager: bool = False) -> Iterator[ReportedTotal]:
    """What one line says of a list of which `shown` records are on the page.

    >>> [(one.total, one.sure) for one in totals_in("1–10 of 1,034", 10)]
    [(1034, True)]
    """
    text = _QUOTED.sub("", "\n".join(map(read_text, text.splitlines())))
    if span := read_range(text, shown):
        # With more records than the range has, it counts something else, such as groups.
        yield ReportedTotal(span.total, span.is_exact and span.last - span.first + 1 >= shown)
        return
    if NOT_RECORDS.search(text):
        return
    counter = read_page_counter(text, shown) or ()
    part = _PART.search(text)
    if part and not counter and int(part[1]) == shown <= int(part[3]) and not is_year(int(part[3])):
        joint = find_other_words(OF.sub("", part[2]))
        is_of = bool(OF.search(part[2]) or "/" in part[2] or RESULTS.search(text))
        is_plain = (is_of and not joint and not PAGE.search(text)) or TOTAL.search(
            text[part.end(1) :]
        )
        yield ReportedTotal(int(part[3]), bool(is_plain) and not ROUGHLY.search(text))
        return
    for found in re.finditer(COUNT, text):
        if int(found[0]) not in counter:
            yield from _read_count(
                text[: found.start()], int(found[0]), text[found.end() :], in_pager
            )


def _settle(totals: list[ReportedTotal], ranged: set[int]) -> list[ReportedTotal]:
    """Totals that disagree cannot all be this list's. One that ends a range is the likeliest."""
    trusted = ranged or {one.total for one in totals if one.sure}
    totals = [replace(one, sure=one.sure and trusted == {one.total}) for one in totals]
    surest: dict[int, ReportedTotal] = {}
    for one in sorted(totals, key=lambda one: not one.sure):
        surest.setdefault(one.total, one)
    return list(surest.values())


def _read_count(before: str, count: int, after: str, in_pager: bool) -> Iterator[ReportedTotal]:
    """A number on its own: "39 results", "Total 128", "List (180)", "60 teapots"."""
    before, after = _BREAK.split(before)[-1].strip(), _BREAK.split(after)[0].strip()
    words = f"{before} {after}"
    is_labelled = bool(re.search(rf"(?:{RESULTS.pattern}|{FOUND.pattern})\s*[:(]$", before))
    is_of_records = is_labelled or bool(RESULTS.search(" ".join(after.split()[:2])))
    is_partial = any(one.search(words) for one in (PART_ONLY, LOAD, MORE, NEXT, PREVIOUS))
    is_measure = re.match(r"[%/€$£-]", after) or before.endswith(("-", "–", "/"))
    if is_partial or is_measure or not re.search(r"[^\W\d]", words):
        return
    if is_year(count) and not (is_of_records or TOTAL.search(words)):
        return
    is_terse = len(find_other_words(TOTAL.sub("", FOUND.sub("", words)))) <= 2
    is_rough = ROUGHLY.search(words) or after.startswith("+")
    # Under a table, "Total 128" may as well be the sum of a column.
    is_total = in_pager and TOTAL.search(words) and not PAGE.search(words)
    yield ReportedTotal(count, bool((is_of_records or is_total) and is_terse and not is_rough))


def _may_count_list(line: Line, near: Surroundings) -> bool:
    """Neither a basket's count nor a facet's. A link counts if it is the open tab, or names it."""
    page, node = near.page, line.node
    if weigh(near.find_signals(node)) <= _FARTHEST or node.tag == "button":
        return False
    if any(
        _BASKET & tokens_of(up) or _is_choice(page, up) for up in near.branch_of(line.digits)[:5]
    ):
        return False
    if node.tag == "a":
        is_named = any(word in near.subject for word in re.findall(r"[^\W\d]{4,}", line.text))
        return is_named or is_marked_current(page, node) or is_named_current(page, node)
    return True


def _is_choice(page: Snapshot, node: Node) -> bool:
    kinds = (part.attrs.get("type") for part in page.elements_in(node))
    return node.tag in ("label", "li") and any(kind in ("checkbox", "radio") for kind in kinds)


def _count_pages(
    near: Surroundings, records: Sequence[Node], lines: Sequence[Line], shown: int
) -> tuple[int, int]:
    """This page's number and the highest one; 0 if the page does not show it."""
    controls = list(controls_outside(near.page, records))
    progress = read_progress(lines, near, controls, shown)
    for bar in () if progress.last_number else find_bars(near.page, records, controls, 1):
        if bar.current and not bar.is_alphabet and bar.serves(near):
            return bar.ordinal(bar.current), bar.ordinal(bar.entries[-1])
    return progress.number, progress.last_number


def _read_aria(near: Surroundings, records: Sequence[Node], shown: int) -> Iterator[ReportedTotal]:
    """A count that equals the records on show may be that of this page alone."""
    page, first = near.page, records[0]
    own = [first, *page.elements_in(first)[:1], page.nodes[first.parent]]
    sizes = [size for node in own if (size := read_index(node, "aria-setsize"))]
    if sizes and not any(read_index(one, "aria-level") > 1 for one in records):
        yield ReportedTotal(sizes[0], sizes[0] > shown, "aria")
    grid = next((up for up in page.ancestors(first) if "aria-rowcount" in up.attrs), None)
    if grid and (count := read_index(grid, "aria-rowcount")):
        rows = [one for one in page.subtree(grid) if is_row(one)]
        headers = [row for row in rows if _is_header(page, row)]
        # Only the rows' own indices tell whether the count includes the header, as it should.
        above = max((read_index(row, "aria-rowindex") for row in headers), default=0)
        is_known = (above or not headers) and not any(
            "aria-expanded" in row.attrs or page.nodes[row.parent].tag == "tfoot" for row in rows
        )
        total = count - (above or len(headers))
        yield ReportedTotal(total, bool(is_known) and total > shown, "aria")
        if not is_known:
            yield ReportedTotal(count, False, "aria")


def _is_header(page: Snapshot, row: Node) -> bool:
    roles = (one.attrs.get("role") for one in page.subtree(row))
    return page.nodes[row.parent].tag == "thead" or "columnheader" in roles
