"""A column of the old run beside the same column of the new one, and when two cells are equal."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from unicodedata import normalize

from core.errors import BadInput
from core.table.compare.ages import differs_by_age, is_time_span, mask_ages
from core.table.compare.links import has_links, is_opaque, strip_visits
from core.table.compare.retyped import is_same_value, read_values
from core.table.dataset import Dataset
from core.table.values import kind_of_column, plain

_SAMPLE = 50
_TYPED = re.compile(r"(.+) (number|currency|iso)")
_TYPED_FROM = {"number": ("price", "number"), "currency": ("price",), "iso": ("date", "number")}
_OF_RUN = re.compile(r"(?:row_)*(?:source_url|collected_at)")
_AGE_NAME = re.compile(r"\b(?:age|ago|date|posted|published|created|updated|activity|seen)\b")
_BEFORE_FORMULA = re.compile(r"'(?=\s*[-=+@])")  # CSV adds it, and a spreadsheet may keep it
_MOMENT = re.compile(r"\d:\d\d:\d\d|^1\d{9}(?:\d{3})?$")


class ColumnPair:
    def __init__(self, name: str, old_name: str, old: Dataset, new: Dataset) -> None:
        self.name, self.old_name = name, old_name
        self.old, self.new = old.texts(old_name), new.texts(name)
        self.sample = sample_of(self.old) + sample_of(self.new)
        # JSON holds the objects of which other formats have only a text.
        kinds = {
            _has_objects(cells)
            for cells in (old.columns[old_name], new.columns[name])
            if any(cells)
        }
        self.is_comparable = len(kinds) < 2
        self.has_links = has_links(self.sample)
        if self.has_links:
            self.old, self.new = strip_visits(self.old, self.new)
        self._is_retyped = old_name in old.retyped or name in new.retyped
        self._has_values = any(map(read_values, self.sample))

    @property
    def is_about_run(self) -> bool:
        """Where and when a row was read says nothing about the row."""
        return bool(_OF_RUN.fullmatch(self.name))

    def is_same(self, old: str, new: str) -> bool:
        old, new = _tidy(old), _tidy(new)
        if old == new or is_same_value(old, new, self._is_retyped):
            return True
        return differs_by_age(old, new)

    def changes_by_itself(self, differing: Sequence[tuple[str, str]], compared: int) -> bool:
        """Whether it is a clock, a token or an age without "ago", going by how its cells differ."""
        cells = [cell for pair in differing[:_SAMPLE] for cell in pair]
        share = len(differing) / compared if compared > 2 else 0
        if all(map(is_time_span, cells)):
            return share > 0.5 or bool(_AGE_NAME.search(self.name.lower().replace("_", " ")))
        return share == 1 and all(_MOMENT.search(cell) or is_opaque(cell) for cell in cells)

    @cached_property
    def identities(self) -> tuple[list[str], list[str]]:
        """The cells of both runs, spelled alike wherever they are the same."""
        old, new = self.old, self.new
        if any(mask_ages(text) != text for text in self.sample):
            old, new = list(map(mask_ages, old)), list(map(mask_ages, new))
        before, after = set(old), set(new)
        gone = {form: text for text in sorted(before - after) for form in self._forms(text)}
        spelling = {
            text: gone[form]
            for text in (after - before if gone else ())
            for form in self._forms(text)
            if form in gone and self.is_same(gone[form], text)
        }
        return old, [spelling.get(text, text) for text in new] if spelling else new

    def _forms(self, text: str) -> Iterable[Hashable]:
        return (self._has_values and read_values(text)) or (_tidy(text),)


def add_rare_columns(dataset: Dataset, other: Dataset) -> Dataset:
    """With empty ones for the other's that few rows fill: a run has no column for "Sold out" until
    something is. One that most rows fill was more likely added by the user, or renamed.
    """
    present = set(map(fold_name, dataset.columns))
    rare = {
        name: [None] * len(dataset)
        for name in list_own_columns(other)
        if fold_name(name) not in present
        and 0 < sum(map(bool, other.columns[name])) <= len(other) / 2
    }
    return replace(dataset, columns=dataset.columns | rare)


def pair_columns(old: Dataset, new: Dataset) -> tuple[list[ColumnPair], list[str], list[str]]:
    """Those that both have; then the names that only the old has, and those only in the new."""
    before, after = list_own_columns(old), list_own_columns(new)
    pairs = []
    for find in (str, fold_name):
        by_name = {find(name): name for name in before}
        for name in list(after):
            if (old_name := by_name.pop(find(name), None)) is not None:
                pairs.append(ColumnPair(name, old_name, old, new))
                before.remove(old_name)
                after.remove(name)
    lone = ([name for name in names if not _OF_RUN.fullmatch(name)] for names in (before, after))
    return pairs, next(lone), next(lone)


def find_pair(name: str, pairs: Sequence[ColumnPair]) -> ColumnPair:
    for find in (str, fold_name):
        if found := next((pair for pair in pairs if find(pair.name) == find(name)), None):
            return found
    shared = ", ".join(pair.name for pair in pairs)
    raise BadInput(f"No column to compare is named {name}. There are: {shared}.")


def list_own_columns(dataset: Dataset) -> list[str]:
    """Without those that an export derives, as price_number from price; part_number is none."""

    by_folded = {fold_name(name): cells for name, cells in dataset.columns.items()}

    def is_derived(name: str) -> bool:
        if not (found := _TYPED.fullmatch(fold_name(name))) or found[1] not in by_folded:
            return False
        pairs = zip(by_folded[found[1]], dataset.columns[name], strict=True)
        sources = (str(source) for source, cell in pairs if cell not in (None, ""))
        return not len(dataset) or kind_of_column(islice(sources, _SAMPLE)) in _TYPED_FROM[found[2]]

    return [name for name in dataset.columns if not is_derived(name)]


def fold_name(name: str) -> str:
    """As people retype a heading."""
    return " ".join(name.replace("_", " ").split()).casefold()


def sample_of(texts: Iterable[str]) -> list[str]:
    return list(islice(filter(None, texts), _SAMPLE))


def _has_objects(cells: Iterable[object]) -> bool:
    first = next(filter(None, cells), None)
    return isinstance(first[0] if isinstance(first, list) else first, dict)


def _tidy(text: str) -> str:
    if "'" in text:
        text = _BEFORE_FORMULA.sub("", text)
    return " ".join(text.split()) if text.isascii() else plain(normalize("NFC", text))
