"""Labels that name a value, and cells that repeat within a record."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from core.structures.columns.cells import Cell
from core.structures.columns.habits import Habits
from core.structures.outline import HEADINGS, Outline
from core.text.reading import is_block
from core.text.values import find_price, kind_of

_LONGEST_LABEL = 40
_LEADING_LABEL = re.compile(r"([^\W\d][^:：\d]{0,24})(?:: |：)\S")
_DIGIT = re.compile(r"\d")


def shared_texts(rows: list[list[Cell]], known: tuple[str, ...]) -> tuple[str, ...]:
    """The short texts, and openings like "Size: ", that many records have."""
    seen: Counter[str] = Counter()
    for row in rows:
        texts = [cell.text for cell in row if cell.sort == "text"]
        seen.update({*(t for t in texts if len(t) <= _LONGEST_LABEL), *map(_lead, texts)})
    enough = max(2, 0.3 * len(rows))
    return tuple(sorted({*known, *(text for text, count in seen.items() if count >= enough)}))


def labelled(outline: Outline, rows: list[list[Cell]], habits: Habits) -> list[list[Cell]]:
    """The rows without their labels, each of which is now known to the value that it names."""
    colons = Counter((cell.place.key, cell.text[-1] in ":：") for row in rows for cell in row)
    shared, glue, result = set(habits.shared), set(habits.glue), []
    naming = _naming_places(rows, shared)
    for row in rows:
        used = set()
        words = [cell for cell in row if cell.sort == "text"]
        for cell, following in zip(words, [*words[1:], None], strict=False):
            if id(cell) in used:
                continue
            is_shared = cell.text in shared
            if cell.text[-1] in ":：":  # a rare label stands where labels are usual
                is_shared |= 2 * colons[cell.place.key, True] >= colons[cell.place.key, False]
            is_label = cell.place.key in naming or _is_label(
                outline, cell, following, is_shared, glue
            )
            if is_label and not cell.label:
                used.add(id(cell))
                if (
                    following
                    and following.text[-1] not in ":："
                    and _are_together(outline, cell, following)
                ):
                    following.label = cell.text.rstrip(":： ")
            elif not cell.label and (lead := _lead(cell.text)) and lead in shared:
                cell.label = lead
            elif following and _is_unit(outline, cell, following, shared):
                used.add(id(following))
                cell.label = cell.label or following.text
        result.append([cell for cell in row if id(cell) not in used])
    return result


def _naming_places(rows: list[list[Cell]], shared: set[str]) -> set[int]:
    """Places that, several times in a record, put one of a few words before a sibling's value."""
    fits: Counter[tuple[int, bool]] = Counter()
    repeated: set[int] = set()
    for row in rows:
        words = [cell for cell in row if cell.sort == "text" and cell.column < 0]
        keys = Counter(cell.place.key for cell in words)
        repeated.update(key for key, count in keys.items() if count > 1)
        for cell, value in zip(words, [*words[1:], None], strict=False):
            is_word = cell.text in shared and not _DIGIT.search(cell.text)
            is_pair = (
                value and value.place != cell.place and value.owner.parent == cell.owner.parent
            )
            fits[cell.place.key, bool(is_word and is_pair and "a" not in cell.place.way)] += 1
    return {key for key in repeated if fits[key, True] > 4 * fits[key, False]}


def _lead(text: str) -> str:
    found = (":" in text or "：" in text) and _LEADING_LABEL.match(text)
    return found[1].strip() if found else ""


def _is_label(
    outline: Outline, cell: Cell, following: Cell | None, is_shared: bool, glue: set[str]
) -> bool:
    text = cell.text
    if len(text) > _LONGEST_LABEL:
        return False
    if text[-1] in ":：":
        return is_shared
    if following is None or not is_shared or _DIGIT.search(text):
        return False
    if cell.column < 0 and not {"dt", "th"}.isdisjoint(cell.place.way):
        return True
    between = outline.reading.content[cell.sources[-1] + 1 : following.sources[0] + 1]
    has_colon = "".join(between).lstrip().startswith((":", "："))
    return has_colon or (text in glue and cell.owner.holds(following.owner.id))


def _is_unit(outline: Outline, figure: Cell, word: Cell, shared: set[str]) -> bool:
    """Whether a word says what the number before it counts, as in <b>3</b> beds."""
    holder = figure.owner.parent
    is_pair = outline.fields[holder] == 2 and holder in (word.owner.id, word.owner.parent)
    is_word = word.text.isalpha() and not shared.isdisjoint((word.text, f"{word.text}s"))
    return is_pair and is_word and figure.column == word.column and kind_of(figure.text) == "number"


def _are_together(outline: Outline, label: Cell, value: Cell) -> bool:
    """Whether the value is beside the label, which is not so if the label's own is missing."""
    holder = label.owner
    while not holder.holds(value.sources[0]):
        is_pair = is_block(holder) and holder is not label.owner and len(holder.children) > 1
        if is_pair or holder.tag == "tr":
            return False
        holder = outline.nodes[holder.parent]
    return True


def repeat_key(cell: Cell) -> int:
    return (
        cell.place.key * 4096
        + (cell.column + 1) * 4
        + ("text", "url", "image", cell.sort).index(cell.sort)
    )


def repeat_habits(rows: list[list[Cell]]) -> dict[int, str]:
    """For the places that hold several cells in one record: what these are."""
    runs: dict[int, list[list[Cell]]] = defaultdict(list)
    for row in rows:
        for key, run in _runs(row).items():
            runs[key].append(run)
    found = {key: _habit(some) for key, some in runs.items() if any(len(run) > 1 for run in some)}
    for key in found:  # the links of a list of texts are a list too
        if key % 4 == 1:
            found[key] = "list" if found.get(key - 1) == "list" else "columns"
    return found


def gathered(row: list[Cell], repeats: dict[int, str]) -> list[Cell]:
    """The row with each list, and each text of several paragraphs, as one cell."""
    gone: set[int] = set()
    for key, run in _runs(row).items():
        if (habit := repeats.get(key, "columns")) != "columns":
            texts = [cell.text for cell in run]
            run[0].value = texts if habit == "list" else " ".join(texts)
            run[0].sources = tuple(source for cell in run for source in cell.sources)
            gone.update(map(id, run[1:]))
    return [cell for cell in row if id(cell) not in gone] if gone else row


def _runs(row: list[Cell]) -> dict[int, list[Cell]]:
    runs: dict[int, list[Cell]] = {}
    for cell in row:
        runs.setdefault(repeat_key(cell), []).append(cell)
    return runs


def _habit(runs: list[list[Cell]]) -> str:
    cells = [cell for run in runs for cell in run]
    first, counts = cells[0], Counter(map(len, runs))
    varies = len(counts) > 2 or (len(counts) == 2 and max(counts.values()) <= 0.8 * len(runs))
    if any(cell.label for run in runs for cell in run[1:]):
        return "columns"
    if first.sort != "text":
        return "list" if varies else "columns"
    lengths = [sum(len(run[at].text) for run in runs) / len(runs) for at in (0, -1)]
    if min(lengths) > 60 and len(counts) > 1:
        return "joined"
    pairs = [pair for run in runs for pair in pairwise(run)]
    has_figures = sum(_DIGIT.search(cell.text) is not None for cell in cells) / len(cells)
    is_uniform = not 0.15 < has_figures < 0.85 and max(lengths) < 2.5 * min(lengths)
    are_lines = 2 * sum(one.owner is other.owner for one, other in pairs) > len(pairs)
    is_itemised = "li" in first.place.way or "a" in first.place.way or not is_block(first.owner)
    if (
        are_lines
        or not is_uniform
        or find_price(first.text)
        or (has_figures > 0.5 and _have_own_words(runs))
    ):
        return "columns"
    if not HEADINGS.isdisjoint(first.place.way) or "dt" in first.place.way:
        return "columns"
    places = defaultdict(set)
    for run in runs:
        for at, cell in enumerate(run):
            places[cell.text].add((at, len(run) - at))
    # A field may shift when another is missing, but only an item is now first and now last.
    wanders = any(
        len(seen) > 1 and len({at for at, _ in seen}) > 1 and len({back for _, back in seen}) > 1
        for seen in places.values()
    )
    is_seldom = counts[1] > 0.75 * len(runs) and first.owner.tag not in ("a", "li")
    is_named = not is_seldom and any(
        name[0] == "." or name in ("a", "li") for name in first.place.own
    )
    return (
        "list"
        if is_itemised and (wanders or (varies and is_named) or len(counts) > 3)
        else "columns"
    )


def _have_own_words(runs: list[list[Cell]]) -> bool:
    """Whether figures come with a different word each, as in "3 beds", "2 baths"."""
    longest = max(runs, key=len)
    return len({re.sub(r"[\W\d]+", "", cell.text) for cell in longest}) > 1
