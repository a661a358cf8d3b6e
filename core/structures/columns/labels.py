"""The labels of a list, which are known by recurring, and are no values themselves."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from core.semantics.element_values import NO, YES
from core.semantics.grid import FIGURE, is_cell, is_row
from core.semantics.labels import COLONS, LONGEST_LABEL, as_label, leading_label
from core.structures.blocks import most
from core.structures.columns.cells import Cell, is_boxed
from core.structures.columns.inline_markup import ReadingRules
from core.structures.feature_index import FeatureIndex
from core.table.values import kind_of
from core.text.page_text import is_block
from core.text.visibility.fields import FIELDS

_REPLY = re.compile("re|fwd?|aw|wg|sv", re.IGNORECASE)  # opens a subject, and labels nothing
_DIGIT = re.compile(r"\d")


def shared_texts(rows: list[list[Cell]], saved: tuple[str, ...]) -> tuple[str, ...]:
    """The short texts, and openings like "Size: ", that many records have."""
    seen: Counter[str] = Counter()
    for row in rows:
        texts = [cell.text for cell in row if cell.sort == "text"]
        seen.update({*(t for t in texts if len(t) <= LONGEST_LABEL), *map(leading_label, texts)})
    enough = max(2, 0.3 * len(rows))
    return tuple(sorted({*saved, *(text for text, n in seen.items() if text and n >= enough)}))


class Labels:
    def __init__(
        self,
        index: FeatureIndex,
        rows: list[list[Cell]],
        rules: ReadingRules,
        headed: Container[int],
        saved: Container[str],
    ) -> None:
        """`headed` are the columns with a header, and `saved` the labels of earlier pages."""
        self._headed, self._saved = headed, saved
        self._index, self._shared, self._glue = index, set(rules.shared), set(rules.glue)
        texts = [cell for row in rows for cell in row if cell.sort == "text"]
        # A rare label is known by standing where labels that recur do.
        seen = Counter((cell.path.key, cell.text) for cell in texts if cell.text.endswith(COLONS))
        self._colon_paths = {key for (key, _), count in seen.items() if count > 1}
        self._term_paths = _find_term_paths(texts, self._shared)
        self._prefixed = _find_prefixed(rows)
        self._label_paths = self._paths_of_bare_labels(rows)

    def take_labels(self, row: list[Cell]) -> list[Cell]:
        """The row without its labels, each of which is now known to the value that it names."""
        used: set[int] = set()
        for cell, following in _texts_with_next(row):
            if cell.label or id(cell) in used:
                continue
            if not self._is_under_header(cell, following) and self._is_label(cell, following):
                used.add(id(cell))
                if following and self._are_together(cell, following):
                    following.label = as_label(cell.text)
            elif (lead := leading_label(cell.text)) in self._shared and not _is_tag(
                self._index, cell
            ):
                is_prefix = (
                    _place_of(cell) in self._prefixed and fold_label(lead) not in self._saved
                )
                cell.label = "" if is_prefix or _REPLY.fullmatch(lead) else lead
            elif following and self._is_unit(cell, following):
                used.add(id(following))
                cell.label = following.text
        labelled = {cell.owner.id: cell.label for cell in row if cell.label}
        for link in (cell for cell in row if cell.sort == "url" and labelled):
            link.label = labelled.get(link.owner.id, "")
        return [cell for cell in row if id(cell) not in used]

    def _is_under_header(self, cell: Cell, following: Cell | None) -> bool:
        """There, a link is a value, and so is a cell's last text."""
        is_last = not following or following.column != cell.column
        return cell.column in self._headed and (is_last or cell.owner.tag == "a")

    def _paths_of_bare_labels(self, rows: list[list[Cell]]) -> set[int]:
        """Those that, several times in a record, put one of a few words before a sibling."""
        fits: Counter[tuple[int, bool]] = Counter()
        repeated: set[int] = set()
        # Words that no markup tells from their figures may be values too, as two teams are.
        unmarked: dict[int, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for at, row in enumerate(rows):
            pairs = [pair for pair in _texts_with_next(row) if not self._is_under_header(*pair)]
            keys = Counter(cell.path.key for cell, _ in pairs)
            repeated.update(key for key, count in keys.items() if count > 1)
            taken = None
            for cell, value in pairs:
                is_word = self._is_shared_word(cell) and "a" not in cell.path.steps
                is_beside = value is not None and self._holder_of(value) == self._holder_of(cell)
                is_pair = is_word and is_beside and value is not None and _differ(cell, value)
                fits[cell.path.key, is_pair] += cell is not taken
                taken = value if is_pair else None
                if taken and (taken.path == cell.path or cell.column >= 0):
                    unmarked[cell.path.key][at].append(cell.text)
        likely = (key for key in repeated if fits[key, True] > 4 * fits[key, False])
        return {key for key in likely if keep_order(unmarked[key].values())}

    def _holder_of(self, cell: Cell) -> int:
        """Its element's parent; or the row, if that is a cell with nothing else."""
        parent = self._index.nodes[cell.owner.parent]
        return (
            parent.parent if is_cell(parent) and self._index.fields[parent.id] == 1 else parent.id
        )

    def _is_shared_word(self, cell: Cell) -> bool:
        is_value = cell.text in (YES, NO) or cell.owner.tag in FIELDS
        return cell.text in self._shared and not (is_value or _DIGIT.search(cell.text))

    def _is_label(self, cell: Cell, following: Cell | None) -> bool:
        text, key = cell.text, cell.path.key
        if len(text) > LONGEST_LABEL:
            return False
        if text.endswith(COLONS):
            return text in self._shared or key in self._colon_paths
        if key in self._term_paths:
            return True
        if following is None or not self._is_shared_word(cell):
            return key in self._label_paths and kind_of(text) == "text"
        is_term = "dt" in cell.path.steps or (cell.column < 0 and "th" in cell.path.steps)
        is_term = is_term and "dt" not in following.path.steps
        between = self._index.page_text.content[cell.sources[-1] + 1 : following.sources[0] + 1]
        return (
            is_term
            or key in self._label_paths
            or "".join(between).lstrip().startswith(COLONS)
            or (text in self._glue and cell.owner.contains(following.owner.id))
        )

    def _is_unit(self, figure: Cell, word: Cell) -> bool:
        """Whether a word says what the number before it counts, as in <b>3</b> beds."""
        holder, text = figure.owner.parent, word.text
        is_pair = self._index.fields[holder] == 2 and holder in (word.owner.id, word.owner.parent)
        is_word = text.isalpha() and text not in (YES, NO)
        is_word = is_word and not self._shared.isdisjoint((text, f"{text}s"))
        is_apart = figure.column != word.column
        is_apart |= figure.owner.tag == "li" or not FIGURE.search(figure.text)  # "2019", "Diesel"
        return is_pair and is_word and not is_apart and kind_of(figure.text) == "number"

    def _are_together(self, label: Cell, value: Cell) -> bool:
        """Whether the value is the label's, which it is not if the label's own is missing."""
        holder = label.owner
        while not holder.contains(value.sources[0]):
            is_pair = is_block(holder) and holder is not label.owner and len(holder.children) > 1
            if is_pair or is_row(holder):
                return False
            holder = self._index.nodes[holder.parent]
        return not (value.text.endswith(COLONS) or value.path.key in self._term_paths)


def fold_label(label: str) -> str:
    return label.casefold().removesuffix("s")


def keep_order(records: Iterable[list[str]]) -> bool:
    """Whether all records have their words in one order, and none twice."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for before, after in {pair for words in records for pair in pairwise(words)}:
        order.add(after, before)
    try:
        order.prepare()
    except CycleError:
        return False
    return True


def _place_of(cell: Cell) -> tuple[int, int]:
    return cell.path.key, cell.column


def _find_term_paths(texts: list[Cell], shared: set[str]) -> set[int]:
    """Those of the terms of a definition list within the records, where the same words recur."""
    terms: dict[int, list[str]] = defaultdict(list)
    for cell in texts:
        if cell.owner.tag == "dt" and "dl" in cell.path.steps and not _DIGIT.search(cell.text):
            terms[cell.path.key].append(cell.text)
    recurring = (key for key, some in terms.items() if len(set(some)) <= 0.6 * len(some))
    return {
        *recurring,
        *(key for key, some in terms.items() if most(map(shared.__contains__, some))),
    }


def _find_prefixed(rows: list[list[Cell]]) -> set[tuple[int, int]]:
    """The places with one text in a record, which opens now with "Fix: " and now otherwise."""
    leads: dict[tuple[int, int], list[str]] = defaultdict(list)
    crowded: set[tuple[int, int]] = set()
    for row in rows:
        texts = [cell for cell in row if cell.sort == "text"]
        crowded.update(at for at, count in Counter(map(_place_of, texts)).items() if count > 1)
        for cell in texts:
            leads[_place_of(cell)].append(fold_label(leading_label(cell.text)))
    mixed = (at for at, some in leads.items() if max(Counter(some).values()) < 0.9 * len(some))
    return set(mixed) - crowded


def _differ(label: Cell, value: Cell) -> bool:
    """As a word and a figure in elements of their own; or, outside a grid, in their markup."""
    if label.column != value.column or value.owner is label.owner:
        return False
    return kind_of(value.text) != "text" or (label.column < 0 and value.path != label.path)


def _is_tag(index: FeatureIndex, cell: Cell) -> bool:
    """A box in a grid's cell is one value, also where it reads "key: value"."""
    return cell.column >= 0 and is_boxed(index, cell)


def _texts_with_next(row: list[Cell]) -> Iterator[tuple[Cell, Cell | None]]:
    texts = [cell for cell in row if cell.sort == "text"]
    return zip(texts, [*texts[1:], None], strict=False)
