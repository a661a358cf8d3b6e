"""Cells that share a path in one record: the items of a list, paragraphs, or separate fields."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from core.semantics.element_values import text_with_breaks, trim_separators
from core.semantics.markup import HEADINGS
from core.structures.blocks import most
from core.structures.columns.cells import Cell, is_boxed
from core.structures.columns.labels import fold_label
from core.structures.columns.vocabulary import name_in_markup
from core.structures.feature_index import FeatureIndex
from core.table.values import find_price
from core.text.page_text import PageText, is_block

LIST, JOINED, COLUMNS = "list", "joined", "columns"
_DIGIT = re.compile(r"\d")
_FIGURES = re.compile(r"[\W\d]+")
_PARAGRAPH = 60  # letters
_MOST_FIELDS = 30  # with one path, unless all records have as many

CellGroup = list[Cell]


def repeat_key(cell: Cell, sort: str = "") -> str:
    sign = f" {fold_label(cell.label)}" if cell.is_label_implied else ""
    return f"{cell.path.key} {cell.column} {sort or cell.sort}{sign}"


def learn_repeats(index: FeatureIndex, rows: list[list[Cell]]) -> dict[str, str]:
    """For each path that holds several cells in some record, what these are."""
    groups: dict[str, list[CellGroup]] = defaultdict(list)
    runs = (run for row in rows for run in _labelled_runs(row))
    labelled = {_run_key(run): LIST for run in runs if len(run) > 1}
    for row in rows:
        listed = {id(c) for run in _listed_runs(row, labelled) for c in run}
        for key, group in _group_cells([c for c in row if id(c) not in listed]).items():
            groups[key].append(group)
    found = {key: _classify(index, some) for key, some in groups.items() if max(map(len, some)) > 1}
    found |= dict.fromkeys(_find_fields_of_items(groups, found), LIST)
    for key in found:
        if (cell := groups[key][0][0]).sort == "url":  # links are a list if their texts are
            is_long = found[key] == LIST and max(map(len, groups[key])) > _MOST_FIELDS
            is_list = is_long or found.get(repeat_key(cell, "text")) == LIST
            found[key] = LIST if is_list else COLUMNS
    return found | labelled


def _find_fields_of_items(groups: dict[str, list[CellGroup]], found: dict[str, str]) -> list[str]:
    """The paths whose texts take turns, as the names and prices of an order's lines do."""
    by_counts: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for key in found:
        if all(cell.sort == "text" and not cell.label for some in groups[key] for cell in some):
            by_counts[tuple(map(len, groups[key]))].append(key)

    def take_turns(keys: list[str]) -> bool:
        records = zip(*(groups[key] for key in keys), strict=True)
        items = ([*zip(*record, strict=True)] for record in records)
        places = ([[cell.sources[0] for cell in item] for item in some] for some in items)
        return all(max(one) < min(after) for some in places for one, after in pairwise(some))

    return [
        key
        for counts, keys in by_counts.items()
        if len(set(counts)) > 2 or any(found[one] == LIST for one in keys)
        if len(keys) > 1 and take_turns(keys)
        for key in keys
    ]


def gather_repeats(page_text: PageText, row: list[Cell], repeats: dict[str, str]) -> list[Cell]:
    """The row with each list, and each text of several paragraphs, as one cell."""
    if not repeats:
        return row
    runs, gone = _listed_runs(row, repeats), set[int]()
    listed = {id(cell) for run in runs for cell in run}
    listed |= {id(link) for link in _find_lone_links(row, repeats)}
    groups = _group_cells([cell for cell in row if id(cell) not in listed])
    gathered = [(repeats.get(key, COLUMNS), group) for key, group in groups.items()]
    for repeat, group in [*gathered, *((LIST, run) for run in runs)]:
        if repeat != COLUMNS:
            texts, longest = [cell.text for cell in group], max(group, key=lambda c: len(c.text))
            group[0].value = texts if repeat == LIST else _join(page_text, group)
            if repeat == JOINED:  # it looks like its longest part, and not like a date before that
                group[0].owner, group[0].path = longest.owner, longest.path
            group[0].sources = tuple(source for cell in group for source in cell.sources)
            gone.update(map(id, group[1:]))
    return [cell for cell in row if id(cell) not in gone]


def _find_lone_links(row: list[Cell], repeats: dict[str, str]) -> list[Cell]:
    """Those that are like a list's but hold no item of it, as a title before its authors."""
    links = [c for c in row if c.sort == "url" and repeats.get(repeat_key(c, "text")) == LIST]
    texts = (
        [c for c in row if c.sort == "text" and repeats.get(repeat_key(c)) != LIST] if links else []
    )
    return [link for link in links if any(link.owner.contains(text.owner.id) for text in texts)]


def _join(page_text: PageText, group: CellGroup) -> str:
    """Parts that follow each other read as they do on the page."""
    sources = [source for cell in group for source in cell.sources]
    shown = (
        number for number in range(sources[0], sources[-1]) if page_text.content[number].strip()
    )
    if len(group) == 1 or any(cell.label for cell in group) or not set(sources).issuperset(shown):
        return "\n".join(cell.text for cell in group)
    return trim_separators(text_with_breaks(page_text, sources[0], sources[-1] + 1))


def _labelled_runs(row: list[Cell]) -> list[CellGroup]:
    """Each label's value with the like elements that follow it, as in "Tags: red blue"."""
    runs: list[CellGroup] = []
    is_open = False
    for cell in row:
        if cell.sort != "text":
            continue
        if cell.is_label_implied:
            is_open = False
        elif cell.label:
            is_open = cell.owner.tag in ("a", "li") or (
                cell.owner.tag == "span" and "class" in cell.owner.attrs
            )
            runs += [[cell]] * is_open
        elif is_open := is_open and _is_next_item(runs[-1][-1], cell):
            runs[-1].append(cell)
    return runs


def _is_next_item(item: Cell, cell: Cell) -> bool:
    is_sibling = item.owner.parent == cell.owner.parent and item.owner is not cell.owner
    return is_sibling and item.path == cell.path and not find_price(cell.text)


def _run_key(run: CellGroup) -> str:
    return f"{repeat_key(run[0])} {fold_label(run[0].label)}"


def _listed_runs(row: list[Cell], repeats: dict[str, str]) -> list[CellGroup]:
    """The labelled runs that are lists, and for each the addresses of its items."""
    runs = [run for run in _labelled_runs(row) if _run_key(run) in repeats]
    links = {cell.owner.id: cell for cell in row if cell.sort == "url"} if runs else {}
    addresses = [[links[c.owner.id] for c in run if c.owner.id in links] for run in runs]
    for run, cells in zip(runs, addresses, strict=True):
        for cell in cells:
            cell.label = run[0].label  # which keeps them apart from other links with that path
    return runs + [cells for cells in addresses if cells]


def _group_cells(row: list[Cell]) -> dict[str, CellGroup]:
    groups: dict[str, CellGroup] = {}
    for cell in row:
        groups.setdefault(repeat_key(cell), []).append(cell)
    return groups


def _classify(index: FeatureIndex, groups: list[CellGroup]) -> str:
    first, counts = groups[0][0], Counter(map(len, groups))
    varies = len(counts) > 2 or (len(counts) == 2 and max(counts.values()) <= 0.8 * len(groups))
    if any(cell.label for group in groups for cell in group[1:]):
        return COLUMNS
    if most(_stand_apart(group) for group in groups if len(group) > 1):
        return COLUMNS
    if varies and max(counts) > _MOST_FIELDS and min(counts) < max(counts) / 2:
        return LIST
    if first.sort != "text":
        return LIST if varies and most(map(_are_of_one_height, groups)) else COLUMNS
    share_cell = first.column >= 0 and most(map(_are_side_by_side, groups))
    if _are_tags(index, groups, varies, share_cell):
        return LIST
    ends = [sum(len(group[at].text) for group in groups) / len(groups) for at in (0, -1)]
    if min(ends) > _PARAGRAPH and len(counts) > 1:
        return JOINED
    if max(ends) > 2.5 * min(ends) or not _could_be_items(groups, share_cell):
        return COLUMNS
    is_seldom = counts[1] > 0.75 * len(groups) and first.owner.tag not in ("a", "li")
    is_named = any(name[0] == "." or name in ("a", "li") for name in first.path.own)
    is_list = (varies and is_named and not is_seldom) or len(counts) > 3 or _wander(groups)
    return LIST if is_list else COLUMNS


def _are_tags(index: FeatureIndex, groups: list[CellGroup], varies: bool, share_cell: bool) -> bool:
    """Boxed words side by side. In a grid's cell, any boxes or links: its header names them all."""
    first, several = groups[0][0], [group for group in groups if len(group) > 1]
    are_boxed = most(is_boxed(index, group[0]) for group in groups)
    are_linked = varies and first.owner.tag in ("a", "img")
    if share_cell and (are_linked or are_boxed):
        return True
    # A digit may be part of a word, as in "py3". That of "2 beds" is another elsewhere.
    figures = {cell.text for group in groups for cell in group if _DIGIT.search(cell.text)}
    stems = {_FIGURES.sub("", text).removesuffix("s") for text in figures}
    are_words = len(stems - {""}) == len(figures)
    is_named = name_in_markup(first.path) == "tags"
    return (is_named or (are_boxed and varies and are_words)) and most(
        map(_are_side_by_side, several)
    )


def _are_of_one_height(group: CellGroup) -> bool:
    """Unlike a photo and a logo. One alone says nothing against it."""
    heights = [cell.owner.box.height for cell in group if cell.owner.box] or [0]
    return group[0].sort != "image" or max(heights) <= 1.5 * min(heights)


def _stand_apart(group: CellGroup) -> bool:
    """Whether only a later one has a named box around it, as the author after a title has."""
    first, second = (cell.path.steps[: -len(cell.path.own) or None] for cell in group[:2])
    return len(first) < len(second) and group[0].owner.tag == "a"


def _are_side_by_side(group: CellGroup) -> bool:
    """Each in an element of its own. The items of a flex box are blocks, but level."""
    owners = [cell.owner for cell in group]
    is_level = len({round(owner.box.top) for owner in owners[:2] if owner.box}) == 1
    return (is_level or not is_block(owners[0])) and all(a is not b for a, b in pairwise(owners))


def _could_be_items(groups: list[CellGroup], share_cell: bool) -> bool:
    """Whether the cells are all of a kind, and marked up one by one."""
    first, steps = groups[0][0], groups[0][0].path.steps
    if find_price(first.text) or "dt" in steps or not HEADINGS.isdisjoint(steps):
        return False
    are_lines = most(one.owner is other.owner for group in groups for one, other in pairwise(group))
    is_item = "li" in steps or "a" in steps or share_cell
    if are_lines or (is_block(first.owner) and not is_item):
        return False
    figures = [_DIGIT.search(cell.text) is not None for group in groups for cell in group]
    if sum(figures) < 0.85 * len(figures):
        return sum(figures) <= 0.15 * len(figures)
    units = {_FIGURES.sub("", cell.text) for cell in max(groups, key=len)}
    return len(units) == 1  # unlike "3 beds" and "2 baths"


def _wander(groups: list[CellGroup]) -> bool:
    """A field shifts when another is missing, but only an item moves as seen from both ends."""
    from_start: dict[str, set[int]] = defaultdict(set)
    from_end: dict[str, set[int]] = defaultdict(set)
    for group in groups:
        for at, cell in enumerate(group):
            from_start[cell.text].add(at)
            from_end[cell.text].add(len(group) - at)
    return any(len(from_start[text]) > 1 and len(from_end[text]) > 1 for text in from_start)
