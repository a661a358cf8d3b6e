"""Cells that share a place in one record: the items of a list, paragraphs, or separate fields."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from core.structures.columns.cells import Cell
from core.structures.feature_index import HEADINGS
from core.table.values import find_price
from core.text.page_text import is_block

LIST, JOINED, COLUMNS = "list", "joined", "columns"
_DIGIT = re.compile(r"\d")
_PARAGRAPH = 60  # letters

Run = list[Cell]


def repeat_key(cell: Cell, sort: str = "") -> str:
    return f"{cell.place.key} {cell.column} {sort or cell.sort}"


def repeat_habits(rows: list[list[Cell]]) -> dict[str, str]:
    """For each place that holds several cells in some record, what these are."""
    runs: dict[str, list[Run]] = defaultdict(list)
    for row in rows:
        for key, run in _runs(row).items():
            runs[key].append(run)
    found = {key: _habit(some) for key, some in runs.items() if any(run[1:] for run in some)}
    for key in found:
        if (cell := runs[key][0][0]).sort == "url":  # links are a list if their texts are
            found[key] = LIST if found.get(repeat_key(cell, "text")) == LIST else COLUMNS
    return found


def gathered(row: list[Cell], repeats: dict[str, str]) -> list[Cell]:
    """The row with each list, and each text of several paragraphs, as one cell."""
    gone: set[int] = set()
    for key, run in _runs(row).items() if repeats else ():
        if (habit := repeats.get(key, COLUMNS)) != COLUMNS:
            texts = [cell.text for cell in run]
            run[0].value = texts if habit == LIST else " ".join(texts)
            run[0].sources = tuple(source for cell in run for source in cell.sources)
            gone.update(map(id, run[1:]))
    return [cell for cell in row if id(cell) not in gone]


def _runs(row: list[Cell]) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    for cell in row:
        runs.setdefault(repeat_key(cell), []).append(cell)
    return runs


def _habit(runs: list[Run]) -> str:
    first, counts = runs[0][0], Counter(map(len, runs))
    varies = len(counts) > 2 or (len(counts) == 2 and max(counts.values()) <= 0.8 * len(runs))
    if any(cell.label for run in runs for cell in run[1:]):
        return COLUMNS
    if first.sort != "text":
        return LIST if varies else COLUMNS
    ends = [sum(len(run[at].text) for run in runs) / len(runs) for at in (0, -1)]
    if min(ends) > _PARAGRAPH and len(counts) > 1:
        return JOINED
    if max(ends) > 2.5 * min(ends) or not _could_be_items(runs):
        return COLUMNS
    is_seldom = counts[1] > 0.75 * len(runs) and first.owner.tag not in ("a", "li")
    is_named = any(name[0] == "." or name in ("a", "li") for name in first.place.own)
    is_list = (varies and is_named and not is_seldom) or len(counts) > 3 or _wander(runs)
    return LIST if is_list else COLUMNS


def _could_be_items(runs: list[Run]) -> bool:
    """Whether the cells are all of a kind, and marked up one by one."""
    first, way = runs[0][0], runs[0][0].place.way
    if find_price(first.text) or "dt" in way or not HEADINGS.isdisjoint(way):
        return False
    pairs = [pair for run in runs for pair in pairwise(run)]
    are_lines = 2 * sum(one.owner is other.owner for one, other in pairs) > len(pairs)
    if are_lines or (is_block(first.owner) and "li" not in way and "a" not in way):
        return False
    figures = [_DIGIT.search(cell.text) is not None for run in runs for cell in run]
    if sum(figures) < 0.85 * len(figures):
        return sum(figures) <= 0.15 * len(figures)
    units = {re.sub(r"[\W\d]+", "", cell.text) for cell in max(runs, key=len)}
    return len(units) == 1  # unlike "3 beds" and "2 baths"


def _wander(runs: list[Run]) -> bool:
    """A field shifts when another is missing, but only an item moves as seen from both ends."""
    from_start: dict[str, set[int]] = defaultdict(set)
    from_end: dict[str, set[int]] = defaultdict(set)
    for run in runs:
        for at, cell in enumerate(run):
            from_start[cell.text].add(at)
            from_end[cell.text].add(len(run) - at)
    return any(len(from_start[text]) > 1 and len(from_end[text]) > 1 for text in from_start)
